import { trialBytes } from '../core/cost/estimate.ts';
import { parseWith, refuse } from '../core/schema/refusal.ts';
import { STUDY_FIELDS, trialProblems, withValuesAsDeclared } from '../core/schema/study.ts';
import type { Trial } from '../core/study/trial.ts';
import type { Experiment } from './experiment.ts';
import { parseExperiment } from './schema.ts';

/** An experiment, told by how it differs from one whose trials are known. Workers, reloads and following all use it. */
export interface Delta<Plan = Omit<Experiment, 'trials'>> {
  plan: Plan;
  count: number;
  /** In order of their numbers. */
  changed: Trial[];
}

/** A trial counts as unchanged only if it is the same object. */
export function deltaTo({ trials, ...plan }: Experiment, known: readonly Trial[] = []): Delta {
  return { plan, count: trials.length, changed: trials.filter((trial, number) => trial !== known[number]) };
}

/** Copying this much to another thread takes a few tens of milliseconds. */
const BATCH_BYTES = 1_000_000;

/** The same in at least one batch, since copying a message between threads blocks the page. */
export function deltasTo(experiment: Experiment, known?: readonly Trial[]): Delta[] {
  const delta = deltaTo(experiment, known);
  const batches: Trial[][] = [[]];
  let bytes = 0;
  for (const trial of delta.changed) {
    if (bytes >= BATCH_BYTES) {
      batches.push([]);
      bytes = 0;
    }
    batches[batches.length - 1].push(trial);
    bytes += trialBytes(trial);
  }
  return batches.map((changed) => ({ ...delta, changed }));
}

/** Where no trial has changed, the list stays the same object, and so do the caches that it keys. */
export function withDelta(known: Trial[], { plan, count, changed }: Delta): Experiment {
  const trials = changed.length === 0 && count === known.length ? known : known.slice(0, count);
  for (const trial of changed) trials[trial.number] = trial;
  return { ...plan, trials };
}

/** For a delta from outside. It is as strict as `parseExperiment`, but the known trials have passed before. */
export function parseDelta(known: Trial[], { plan, count, changed }: Delta<unknown>): Experiment {
  const experiment = withDelta(known, {
    plan: parseExperiment(plan),
    count,
    changed: parseWith(STUDY_FIELDS.trials, changed),
  });
  for (const problem of trialProblems(experiment)) refuse(problem);
  return withValuesAsDeclared(experiment);
}
