import { sha256 } from '@noble/hashes/sha2.js';
import { utf8ToBytes } from '@noble/hashes/utils.js';
import { base64urlnopad } from '@scure/base';
import { toJson } from '../../core/format.ts';
import { REPLAY_LIMITS } from '../../core/limits.ts';
import { sortedNames } from '../../core/records.ts';
import { plainValue } from '../../core/space/value.ts';
import type { Objective } from '../../core/steps/objective.ts';
import { type RunOptions, runStudy } from '../../core/steps/run.ts';
import { type Step, unrun } from '../../core/study/study.ts';
import type { Trial } from '../../core/study/trial.ts';
import type { Experiment } from '../../experiment/experiment.ts';

export interface StepReplay extends Pick<RunOptions, 'onChange' | 'shouldStop'> {
  index: number;
  /** How many trials the step is to have. */
  count: number;
  /** Every trial before the first to replay. */
  before: Trial[];
}

/**
 * Runs one step again, to a count of trials whatever limit first ended it. Returns `before` and the new trials.
 * Its moves are steps in the link already, so the rule that made them is free to change.
 */
export async function replayStep(
  experiment: Experiment,
  objective: Objective,
  { index, count, before, ...options }: StepReplay,
): Promise<Trial[]> {
  const steps = experiment.steps.map(
    (step, other): Step =>
      other === index
        ? { ...unrun(step), trials: count, seconds: undefined, widen: false }
        : { ...step, ended: step.ended ?? 'stopped' },
  );
  const study = { ...experiment, budget: undefined, steps, trials: before };
  return (await runStudy(study, objective, { ...options, limits: REPLAY_LIMITS })).trials;
}

const DIGEST_BYTES = 6;

/** Part of the v1 format. It leaves out why a trial failed, so that a later release may word that better, and counts 1.0 as 1. */
function canonical(trial: Trial): string {
  const { number, step, state, params, values, constraints, intermediate, pending } = trial;
  const named = sortedNames(params).map((name) => [name, plainValue(params[name])]);
  return toJson([number, step, state, named, values, constraints, intermediate, pending]);
}

/** What a trial holds besides its canonical form. */
export const recordsOf = ({ error, attrs, started, seconds }: Trial): string =>
  toJson([error, attrs, started, seconds]);

export function sameTrial(a: Trial, b: Trial): boolean {
  return a === b || (recordsOf(a) === recordsOf(b) && canonical(a) === canonical(b));
}

/** Tells a replay that went differently from one that did not. It is no signature. */
export function digestOf(trials: readonly Trial[]): string {
  const hash = sha256.create();
  for (const trial of trials) hash.update(utf8ToBytes(canonical(trial)));
  return base64urlnopad.encode(hash.digest().subarray(0, DIGEST_BYTES));
}
