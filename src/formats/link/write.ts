import type { Step } from '../../core/study/study.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { DEFAULT_VIEW_STATE, type ViewState } from '../../experiment/view-state.ts';
import { agreeingIn, joinedAudit, type Piece, piecesOf } from './audit.ts';
import { toFragment } from './fragment.ts';
import { type Audit, carriedTrials } from './known.ts';
import { sendable } from './private-text.ts';
import { auditBySeal } from './seal.ts';

export interface WrittenLink {
  /** From the `#` on. */
  fragment: string;
  /** How many trials travel in it. */
  carried: number;
  /** The names of the text attributes that stayed behind. */
  leftOut: string[];
}

/** The audit must have finished. `picked` names text attributes. */
export function writeLink(audit: Audit, viewState: ViewState, picked: readonly string[] = []): WrittenLink {
  const { experiment, viewState: place, leftOut } = sendable(audit.experiment, viewState, picked);
  const { trials: _trials, ...plan } = experiment;
  const runs = carriedTrials({ ...audit, experiment }).map((carried, index) => ({
    replay: audit.replayed[index],
    carried: carried.map(({ number: _number, step: _step, ...trial }) => trial),
  }));
  // A time that no limit reads would only make two links to the same trials differ.
  const steps = plan.steps.map((step, index): Step => {
    const timed = step.seconds !== undefined || plan.budget?.seconds !== undefined;
    return timed || runs[index].carried.length > 0 ? step : { ...step, elapsed: undefined };
  });
  return {
    fragment: toFragment({
      experiment: { ...plan, steps },
      runs,
      digest: audit.digest,
      place,
    }),
    carried: runs.reduce((sum, run) => sum + run.carried.length, 0),
    leftOut,
  };
}

/** Each piece begins by fitting the trials before it, which must stay the smaller part of it. */
const LEAST_IN_PIECE = 500;
const MOST_PIECES = 24;

/** Without a seal, it is as much work as running the steps that the link can leave out. `audit` may share that work out. */
export async function linkTo(
  experiment: Experiment,
  viewState: ViewState = DEFAULT_VIEW_STATE,
  picked: readonly string[] = [],
  audit = (pieces: Piece[]): Promise<number[]> =>
    Promise.all(pieces.map((piece) => agreeingIn(experiment, piece))),
): Promise<WrittenLink> {
  const bySeal = auditBySeal(experiment);
  if (bySeal) return writeLink(bySeal, viewState, picked);
  const pieces = piecesOf(
    experiment,
    Math.max(LEAST_IN_PIECE, Math.ceil(experiment.trials.length / MOST_PIECES)),
  );
  return writeLink(joinedAudit(experiment, pieces, await audit(pieces)), viewState, picked);
}
