import * as z from 'zod/mini';
import { LIMITS } from '../limits.ts';
import { mapValues, own } from '../records.ts';
import { withSamplerParams } from '../samplers/options.ts';
import type { Condition, Params, Value } from '../space/parameter.ts';
import { NON_FINITE, plainValue } from '../space/value.ts';
import type { PlanProblem } from '../steps/plan-problems.ts';
import { asDeclared, declarationAt, withEachParams, withEachValue, withoutFloats } from '../study/floats.ts';
import type { Step, Study } from '../study/study.ts';
import type { Json, Trial } from '../study/trial.ts';
import { byName, count, isPlainObject, list, paramsSchema, withShortcut } from './fields.ts';
import { parameterSchema } from './step.ts';

const measureSchema = z.pipe(
  z.custom<number | string>(
    (input) => typeof input === 'number' || NON_FINITE.includes(input),
    'expected a number, "Infinity", "-Infinity" or "NaN"',
  ),
  z.transform((input) => Number(input)),
);

const reportSchema = withShortcut(z.tuple([z.number(), measureSchema]), (input) =>
  Array.isArray(input) && input.length === 2 && Number.isFinite(input[0]) && typeof input[1] === 'number'
    ? ([input[0], input[1]] satisfies [number, number])
    : undefined,
);

function isJson(input: unknown, depth: number): boolean {
  if (typeof input !== 'object') return ['string', 'number', 'boolean'].includes(typeof input);
  return input === null || (depth > 0 && Object.values(input).every((item) => isJson(item, depth - 1)));
}

export const attrsSchema = z.custom<Record<string, Json>>(
  (input) => isPlainObject(input) && isJson(input, LIMITS.attrDepth),
  `must be an object of JSON values, nested at most ${LIMITS.attrDepth} deep`,
);

export const trialNumber = count(0, LIMITS.trials - 1);

export const trialSchema = z.strictObject({
  number: trialNumber,
  step: count(0, LIMITS.steps - 1),
  state: z.enum(['complete', 'pruned', 'failed', 'running']),
  params: paramsSchema,
  values: z.optional(list(measureSchema, LIMITS.objectives, 'objectives')),
  constraints: z.optional(list(measureSchema, LIMITS.choices, 'constraints')),
  intermediate: z.optional(list(reportSchema, LIMITS.trials, 'reported values')),
  rungs: z.optional(count(1, LIMITS.trials)),
  error: z.optional(z.string()),
  pending: z.optional(list(trialNumber, LIMITS.trials, 'trials')),
  ranges: z.optional(byName(parameterSchema)),
  own: z.optional(z.boolean()),
  sampled: z.optional(
    z.strictObject({
      seed: z.optional(z.int('must be a whole number')),
      fixed: z.optional(paramsSchema),
      proposed: z.optional(paramsSchema),
      added: z.optional(list(z.string(), LIMITS.parameters, 'parameters')),
    }),
  ),
  attrs: z.optional(attrsSchema),
  started: z.optional(
    z.iso.datetime({ offset: true, local: true, error: 'expected a time such as "2026-01-31T09:30:00Z"' }),
  ),
  seconds: z.optional(z.number().check(z.gte(0, 'must be at least 0'))),
});

export const directionSchema = z.enum(['minimize', 'maximize']);

export const directionsSchema = list(
  directionSchema,
  LIMITS.objectives,
  'objectives',
  'give one direction for each objective',
);

/** What an experiment file and the library's saved study have in common, besides their steps. */
export const STUDY_FIELDS = {
  seed: z._default(z.int('must be a whole number'), 0),
  directions: z._default(directionsSchema, ['minimize']),
  defaults: z._default(paramsSchema, {}),
  trials: z._default(list(trialSchema, LIMITS.trials, 'trials'), []),
};

/** A condition or a start names a value that is declared elsewhere, so there `1` may stand for `1.0`. */
function stepAsDeclared({ steps, defaults }: Study, index: number): Step {
  const declared = (name: string, value: Value): Value =>
    asDeclared(
      declarationAt(steps, index, name) ?? { type: 'categorical', choices: [own(defaults, name) ?? null] },
      value,
    );
  const condition = (when: Condition): Condition =>
    mapValues(when, (values, parent) => values.map((value) => declared(parent, value)));
  const { space, sampler } = steps[index];
  return {
    ...steps[index],
    space: mapValues(space, (one) => (one.when ? { ...one, when: condition(one.when) } : one)),
    sampler: withSamplerParams(sampler, (params) =>
      mapValues(params, (value, name) => declared(name, value)),
    ),
  };
}

/** Other programs write an int as `10.0`. Only a default, or a trial that the user gave, can really lie outside its declaration. */
function paramsAsDeclared({ steps, defaults }: Study, params: Params, index: number): Params {
  return withEachValue(params, (value, name) => {
    const isWholeFloat = plainValue(value) !== value;
    if (!isWholeFloat || (value === own(defaults, name) && !own(steps[index]?.space ?? {}, name)))
      return value;
    return asDeclared(declarationAt(steps, index, name), value);
  });
}

/** A study that has just been read, as memory holds it. */
export function withValuesAsDeclared<T extends Study>(study: T): T {
  const steps = study.steps.map((_, index) => stepAsDeclared(study, index));
  return withEachParams({ ...study, steps }, (params, index, trial) =>
    withoutFloats(trial && !trial.own ? paramsAsDeclared(study, params, index) : params, steps, index),
  );
}

function trialProblem(
  { steps, directions, trials }: Study,
  trial: Trial,
  index: number,
): [string, string] | undefined {
  if (trial.number !== index)
    return ['number', `trials are numbered in order from 0, so this must be ${index}`];
  if (trial.step >= steps.length) return ['step', `there is no step ${trial.step}; steps count from 0`];
  if (index > 0 && trial.step < trials[index - 1].step)
    return ['step', 'trials must be in the order of their steps'];
  if (trial.pending?.some((number) => number >= index))
    return ['pending', 'only earlier trials can be pending'];
  if (trial.state !== 'complete') return undefined;
  if (trial.values?.length !== directions.length) {
    return ['values', `a complete trial needs ${directions.length} value(s), one for each direction`];
  }
  return trial.values.some(Number.isNaN)
    ? ['values', 'a trial whose value is NaN must have the state "failed"']
    : undefined;
}

/** Faults in how the trials fit their study. */
export function* trialProblems(study: Study): Generator<PlanProblem> {
  for (const [index, trial] of study.trials.entries()) {
    const problem = trialProblem(study, trial, index);
    if (problem) yield { path: ['trials', index, problem[0]], message: problem[1] };
  }
}

const hasEntries = (input: unknown): boolean =>
  typeof input === 'object' && input !== null && Object.keys(input).length > 0;

/** Every release writes all of a step's settings. People leave such settings out. */
function isWritten(step: unknown): step is Record<string, unknown> {
  return isPlainObject(step) && ['sampler', 'workers', 'history'].every((key) => key in step);
}

/** 0.1.0 had no `hold`. */
export function isFromFirstRelease(step: unknown): step is Record<string, unknown> {
  return isWritten(step) && !('hold' in step) && step.ended !== 'imported';
}

/** Before `minTrials`, the median pruner judged against a single curve. */
function withOldPruner(step: unknown): unknown {
  if (!isWritten(step) || !isPlainObject(step.pruner)) return step;
  const { pruner } = step;
  const isOld = 'startupTrials' in pruner && 'warmupSteps' in pruner && !('minTrials' in pruner);
  return isOld ? { ...step, pruner: { ...pruner, minTrials: 1 } } : step;
}

/**
 * A study that an earlier release began goes on under that release's rules for held values and for pruning, so it
 * replays, resumes and is explained to the same trials. Without defaults the rules for held values agree. `input`
 * has not been checked yet.
 */
export function migratedStudy(input: unknown): unknown {
  if (!isPlainObject(input) || !Array.isArray(input.steps) || !hasEntries(input.trials)) return input;
  const withOldHold = (step: unknown): unknown =>
    hasEntries(input.defaults) && isFromFirstRelease(step) ? { ...step, hold: 'in-range' } : step;
  return { ...input, steps: input.steps.map(withOldHold).map(withOldPruner) };
}
