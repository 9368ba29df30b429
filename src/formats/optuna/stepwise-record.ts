// What Python's stepwise tuners leave in an Optuna study. See docs/formats.md.

import * as z from 'zod/mini';
import { LIMITS } from '../../core/limits.ts';
import { count, list, paramsSchema } from '../../core/schema/fields.ts';
import { stepSchema } from '../../core/schema/step.ts';
import { trialNumber } from '../../core/schema/study.ts';
import { originOf } from '../../core/study/study.ts';
import type { Layout } from './layout.ts';
import { readRecord } from './own-record.ts';
import { recordedStretches } from './sampler-record.ts';
import { STEP_RECORD, type StoredStudy, type StoredTrial } from './stored-study.ts';
import { rangesOf, type Stretch } from './stretches.ts';

/** The class names of Optuna's own objects that a step runs on. */
export const optunaObjectsSchema = z.object({
  sampler: z.optional(z.string()),
  pruner: z.optional(z.string()),
});

const stepsRecordSchema = z.object({
  version: z.literal(1),
  seed: z.int(),
  defaults: paramsSchema,
  /** The steps that have begun. */
  steps: list(stepSchema, LIMITS.steps, 'steps'),
  /** One for each of `steps`. */
  optuna: z.array(optunaObjectsSchema),
  /** Digests, by name, of whatever else decides a trial's value. */
  objective: z.record(z.string(), z.string()),
});

const stepRecordSchema = z.object({
  step: count(0, LIMITS.steps - 1),
  /** Its number among the plan's trials, which leave out lost trials and those that the tuner did not make. */
  place: trialNumber,
  /** It repeats a lost trial, and takes that one's place. */
  again: z.optional(z.boolean()),
  seed: z.int(),
  params: paramsSchema,
  pending: z.optional(list(trialNumber, LIMITS.trials, 'trials')),
  worker: z.string(),
  /** In seconds since 1970. */
  began: z.number(),
});

export type StepsRecord = z.output<typeof stepsRecordSchema>;
export type StepRecord = z.output<typeof stepRecordSchema>;

export const readStepsRecord = (text: unknown): StepsRecord | undefined =>
  readRecord(stepsRecordSchema, text);
export const readStepRecord = (text: unknown): StepRecord | undefined => readRecord(stepRecordSchema, text);

/** Optuna allows a name one kind of range, so a step that needs another stores its values under a name like this. */
const SECOND_NAME = / \(step \d+\)$/;

/** The trial with the values that its step tuned and held. It keeps only the ranges that the objective itself asked for. */
export function asPlanned<T extends StoredTrial>(trial: T, { plan }: StoredStudy): T {
  const record = plan && readStepRecord(trial.attributes.get(STEP_RECORD));
  if (!record || record.step >= plan.steps.length) return trial;
  const { step, seed, pending, params } = record;
  const isExtra = ([name]: [string, unknown]): boolean =>
    !Object.hasOwn(params, name) && !SECOND_NAME.test(name);
  const ranges = new Map([...trial.ranges].filter(isExtra));
  const isOurs = !plan.optuna.at(step)?.sampler && ranges.size === 0;
  return {
    ...trial,
    params: new Map([...Object.entries(params), ...[...trial.params].filter(isExtra)]),
    ranges,
    planned: { step, pending, ...(isOurs && { seed }) },
  };
}

/** A tuner's steps as it recorded them. Trials that were added some other way are divided by what they show. */
export function plannedLayout({ plan }: StoredStudy, trials: readonly StoredTrial[]): Layout | undefined {
  if (!plan || !trials.some(({ planned }) => planned)) return undefined;
  const runs: { index?: number; trials: StoredTrial[] }[] = [];
  for (const trial of trials) {
    const last = runs.at(-1);
    // A worker that died at once has left a trial that tells nothing.
    const index = trial.planned?.step ?? (trial.params.size === 0 ? (last ? last.index : 0) : undefined);
    if (last && last.index === index) last.trials.push(trial);
    else runs.push({ index, trials: [trial] });
  }
  const notes = new Set<string>();
  const stretches = runs.flatMap(({ index, trials }): Stretch[] => {
    if (index === undefined) return recordedStretches(trials, notes);
    const { space, sampler, pruner, widen, widened, widenedFrom } = plan.steps[index];
    const { name } = plan.steps[originOf(plan.steps, index)];
    const stated = Object.entries({ name, pruner, widen, widened, widenedFrom });
    return [
      {
        trials,
        space: { ...space, ...Object.fromEntries(rangesOf(trials)) },
        sampler: plan.optuna.at(index)?.sampler ? undefined : sampler,
        step: Object.fromEntries(stated.filter(([, value]) => value !== undefined)),
      },
    ];
  });
  const names = [...new Set(stretches.flatMap(({ space }) => Object.keys(space)))];
  return { names, stretches, notes, evidence: trials.length };
}
