import type { Step } from '../../core/study/study.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { DEFAULT_VIEW_STATE, type ViewState } from '../../experiment/view-state.ts';
import { auditTrials } from './audit.ts';
import { toFragment } from './fragment.ts';
import { type Audit, carriedTrials } from './known.ts';
import { sendable } from './private-text.ts';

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

/** The link from the `#` on. Takes as long as running the steps that it can leave out. */
export async function linkTo(
  experiment: Experiment,
  viewState: ViewState = DEFAULT_VIEW_STATE,
  picked: readonly string[] = [],
): Promise<WrittenLink> {
  return writeLink(await auditTrials(experiment), viewState, picked);
}
