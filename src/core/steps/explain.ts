import { requireExplainable } from '../cost/allowance.ts';
import { InputError } from '../errors.ts';
import { trialRandom } from '../random.ts';
import { createSampler, type Decision } from '../samplers/registry.ts';
import type { Study } from '../study/study.ts';
import { asRunning, type Trial } from '../study/trial.ts';
import { narrowedStage, pinned } from './narrowing.ts';
import { asSampled, givenUpOn } from './sampled.ts';
import { limitReached, openSteps, pendingWindow } from './schedule.ts';
import { type Stage, stageOf } from './stage.ts';

export interface Explanation {
  number: number;
  stage: Stage;
  /** The earlier trials as the sampler saw them, with the pending ones running. */
  seen: Trial[];
  decision: Decision;
}

function decideAsSampled(
  study: Study,
  stage: Stage,
  number: number,
  pending: readonly number[],
  seed: number,
): Explanation {
  const seen = study.trials
    .slice(0, number)
    .map((trial) => asSampled(stage, trial, trial.state === 'running' || pending.includes(trial.number)));
  const narrowed = narrowedStage(stage, seen, pinned(study.trials.at(number)?.sampled?.fixed ?? {}));
  const from = (trials: Trial[]): Decision =>
    createSampler(narrowed).explain(trials, trialRandom(seed, number, 'sampler'));
  const first = from(seen);
  const decision = first.suggestion === 'wait' ? from(givenUpOn(seen)) : first;
  // Plots cross the whole of each range.
  return { number, stage: { ...narrowed, narrow: undefined }, seen, decision };
}

function decide(study: Study, index: number, number: number, pending: readonly number[]): Explanation {
  const stage = stageOf(study, index);
  const { sampled } = study.trials.at(number) ?? study.trials.at(-1) ?? {};
  if (sampled && stage.step.ended === 'imported')
    return decideAsSampled(study, stage, number, pending, sampled.seed ?? study.seed);
  requireExplainable(stage, study, number);
  const seen = study.trials.slice(0, number);
  for (const running of pending) seen[running] = asRunning(seen[running]);
  const decision = createSampler(stage).explain(seen, trialRandom(study.seed, number, 'sampler'));
  return { number, stage, seen, decision };
}

/** What step `index` would suggest after the study's last trial. */
export function explainNextIn(study: Study, index: number): Explanation {
  const pending = pendingWindow(study, index);
  for (;;) {
    const explanation = decide(study, index, study.trials.length, pending);
    if (explanation.decision.suggestion !== 'wait' || pending.shift() === undefined) return explanation;
  }
}

/** The next trial's decision, in the first step with room or else the last. */
export function explainNext(study: Study): Explanation {
  for (const index of openSteps(study)) {
    if (limitReached(study, index)) continue;
    const explanation = explainNextIn(study, index);
    const { decision } = explanation;
    const exhausted =
      decision.suggestion === 'exhausted' || ('fallback' in decision && decision.fallback === 'exhausted');
    if (!exhausted) return explanation;
  }
  return explainNextIn(study, study.steps.length - 1);
}

/** Runs the code that suggested trial `number` on the history it saw. `number` may be the next trial's. */
export function explainTrial(study: Study, number: number): Explanation {
  const count = study.trials.length;
  if (!Number.isInteger(number) || number < 0 || number > count) {
    throw new InputError(`there is no trial ${number}; choose one from 0 to ${count} (the next trial)`);
  }
  if (number === count) return explainNext(study);
  const { step, pending = [] } = study.trials[number];
  return decide(study, step, number, pending);
}
