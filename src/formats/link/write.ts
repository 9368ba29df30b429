import { failedInOwnCode } from '../../core/steps/failures.ts';
import type { Step } from '../../core/study/study.ts';
import type { Trial } from '../../core/study/trial.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { DEFAULT_PLACE, type Place } from '../../experiment/place.ts';
import { auditTrials } from './audit.ts';
import { toFragment } from './fragment.ts';
import { type Audit, carriedTrials } from './known.ts';

export interface WrittenLink {
  /** From the `#` on. */
  fragment: string;
  /** How many trials travel in it. */
  carried: number;
}

/** The openings of reasons that are all this program's own words. */
const OWN_WORDS =
  /^(the command (exited with code \d+|was killed by SIG\w+|timed out after [\d.]+ s)|the objective is (NaN|not a number))/;

/** Why the user's own code failed is told in what it printed or threw, and that may hold a path or a password. */
function withoutOutput(trial: Trial): Trial {
  if (trial.error === undefined || !failedInOwnCode(trial)) return trial;
  return { ...trial, error: OWN_WORDS.exec(trial.error)?.[0] ?? 'the reason is left out of links' };
}

/** The audit must have finished. Its experiment need have only the trials that travel. */
export function writeLink(audit: Audit, place: Place): WrittenLink {
  // A short command could be guessed from its digest, with any password in it.
  const { trials: _trials, commandDigest: _staysHere, ...plan } = audit.experiment;
  const runs = carriedTrials(audit).map((carried, index) => ({
    replay: audit.replayed[index],
    carried: carried.map(withoutOutput).map(({ number: _number, step: _step, ...trial }) => trial),
  }));
  // A time that no limit reads would only make two links to the same trials differ.
  const steps = plan.steps.map((step, index): Step => {
    const timed = step.seconds !== undefined || plan.budget?.seconds !== undefined;
    return timed || runs[index].carried.length > 0 ? step : { ...step, elapsed: undefined };
  });
  return {
    fragment: toFragment({ experiment: { ...plan, steps }, runs, digest: audit.digest, place }),
    carried: runs.reduce((sum, run) => sum + run.carried.length, 0),
  };
}

/** The link from the `#` on. Takes as long as running the steps that it can leave out. */
export async function linkTo(experiment: Experiment, place: Place = DEFAULT_PLACE): Promise<WrittenLink> {
  return writeLink(await auditTrials(experiment), place);
}
