import { megabytes } from '../../core/cost/allowance.ts';
import { InputError } from '../../core/errors.ts';
import { PAGE_LIMITS, REPLAY_LIMITS, UNASKED_SECONDS } from '../../core/limits.ts';
import { firstTrialOf, type Step, trialsOfStep, unrun } from '../../core/study/study.ts';
import type { Trial } from '../../core/study/trial.ts';
import { costFromStart } from '../../experiment/cost.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import type { ViewState } from '../../experiment/view-state.ts';
import { loadObjective } from '../../objectives/registry.ts';
import type { Audit } from './known.ts';
import type { LinkContents } from './read.ts';
import { digestOf, replayStep } from './replay.ts';

export interface OpenedLink {
  experiment: Experiment;
  viewState: ViewState;
  /** Present when the replay missed the digest. Show it. */
  warning?: string;
}

const MISSED_DIGEST =
  'Replaying this link gave different trials from the ones its sender saw. It may have been altered or made by another version. Ask for the experiment file to see the original trials.';

/** What there is to say before a replay that takes more than a few seconds. */
export interface SlowReplay {
  seconds: number;
  /** Where the study is larger than a run may make one. */
  caution?: string;
  /** Where it cannot be replayed at all. */
  refusal?: string;
}

export function slowReplay({ outline, replays }: LinkContents): SlowReplay | undefined {
  const { seconds, bytes } = costFromStart(outline, replays);
  if (seconds <= UNASKED_SECONDS) return undefined;
  const least = costFromStart(outline, replays, true).bytes;
  if (least > REPLAY_LIMITS.bytes) {
    const refusal = `this link's trials would come to about ${megabytes(least)}, and the limit is ${megabytes(REPLAY_LIMITS.bytes)}; ask for a link with fewer trials, epochs or workers`;
    return { seconds, refusal };
  }
  if (bytes <= PAGE_LIMITS.bytes) return { seconds };
  const caution = `They may come to ${megabytes(bytes)}, above the limit of ${megabytes(PAGE_LIMITS.bytes)} for a run in the page, so memory may run out.`;
  return { seconds, caution };
}

/** Each trial waits for `onProgress`, whose experiment has stand-ins for all but the `done` trials replayed so far. */
export async function replayLink(
  link: LinkContents,
  onProgress?: (experiment: Experiment, done: number) => Promise<unknown>,
): Promise<OpenedLink & Omit<Audit, 'experiment'>> {
  const { outline, replays, digest, viewState } = link;
  const refusal = slowReplay(link)?.refusal;
  if (refusal) throw new InputError(refusal);
  const experiment = { ...outline, trials: [...outline.trials] };
  const { trials } = experiment;
  let done = 0;
  const objective = replays.some((count) => count > 0) && (await loadObjective(outline));
  for (const [index, count] of replays.entries()) {
    if (!objective || count === 0) continue;
    await replayStep(outline, objective, {
      index,
      count,
      before: trials.slice(0, firstTrialOf(trials, index)),
      shouldStop: onProgress && (() => onProgress(experiment, done).then(() => false)),
      onChange: (_, trial) => {
        if (!trial || trial.state === 'running') return;
        trials[trial.number] = trial;
        done++;
      },
    });
  }
  const found = digestOf(trials);
  const warning = (digest ?? found) !== found && { warning: MISSED_DIGEST };
  return { experiment, viewState, replayed: replays, digest: found, ...warning };
}

/** What there is of a link whose replay was stopped after the trials `done`. Running it goes on from there. */
export function stoppedReplay({ outline, replays }: LinkContents, done: readonly Trial[]): Experiment {
  const replayed = new Map(done.map((trial) => [trial.number, trial]));
  const gap = outline.trials.find(
    ({ number, step }) =>
      number - firstTrialOf(outline.trials, step) < replays[step] && !replayed.has(number),
  );
  const trials = outline.trials.slice(0, gap?.number).map((trial) => replayed.get(trial.number) ?? trial);
  const steps = outline.steps.map((step, index): Step => {
    if (!gap || index < gap.step) return { ...step, ...(gap && { ended: step.ended ?? 'stopped' }) };
    if (step.ended === undefined) return step;
    return { ...unrun(step), trials: trialsOfStep(outline.trials, index).length };
  });
  return { ...outline, steps, trials };
}
