import { requireExplainable } from '../cost/allowance.ts';
import { InputError } from '../errors.ts';
import { trialRandom } from '../random.ts';
import type { Decision } from '../samplers/registry.ts';
import { createSampler } from '../samplers/registry.ts';
import type { Study } from '../study/study.ts';
import { asRunning, type Trial } from '../study/trial.ts';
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

function decide(
  study: Study,
  index: number,
  number: number,
  pending: readonly number[],
  spent?: Decision,
): Explanation {
  const stage = stageOf(study, index);
  const earlier = study.trials.slice(0, number);
  const from = (seen: Trial[], seed: number): Decision =>
    createSampler(stage).explain(seen, trialRandom(seed, number, 'sampler'), spent);
  const { sampled } = study.trials.at(number) ?? study.trials.at(-1) ?? {};
  if (sampled && stage.step.ended === 'imported') {
    const [running, seed] = [new Set(pending), sampled.seed ?? study.seed];
    const seen = earlier.map((trial) =>
      asSampled(stage, trial, trial.state === 'running' || running.has(trial.number)),
    );
    const decision = from(seen, seed);
    return {
      number,
      stage,
      seen,
      decision: decision.suggestion === 'wait' ? from(givenUpOn(seen), seed) : decision,
    };
  }
  requireExplainable(stage, study, number);
  for (const running of pending) earlier[running] = asRunning(earlier[running]);
  return { number, stage, seen: earlier, decision: from(earlier, study.seed) };
}

/** What step `index` would suggest after the study's last trial. */
export function explainNextIn(study: Study, index: number, spent?: Decision): Explanation {
  const pending = pendingWindow(study, index);
  for (;;) {
    const explanation = decide(study, index, study.trials.length, pending, spent);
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
      decision.suggestion === 'exhausted' ||
      (decision.form === 'parzen' && decision.fallback === 'exhausted');
    if (!exhausted) return explanation;
  }
  return explainNextIn(study, study.steps.length - 1);
}

/**
 * Runs the code that suggested trial `number` on the history it saw. `number` may be the next trial's. Giving up a
 * `spent` decision saves time and memory.
 */
export function explainTrial(study: Study, number: number, spent?: Decision): Explanation {
  const count = study.trials.length;
  if (!Number.isInteger(number) || number < 0 || number > count) {
    throw new InputError(`there is no trial ${number}; choose one from 0 to ${count} (the next trial)`);
  }
  if (number === count) return explainNext(study);
  const { step, pending = [] } = study.trials[number];
  return decide(study, step, number, pending, spent);
}
