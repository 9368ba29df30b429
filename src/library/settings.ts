import * as z from 'zod/mini';
import type { PrunerInput, PrunerKind } from '../core/pruners/registry.ts';
import {
  SAMPLER_KINDS,
  type SamplerInput,
  type SamplerKind,
  type SamplerOptions,
} from '../core/samplers/options.ts';
import { isPlainObject, withKind } from '../core/schema/fields.ts';
import { parseWith, refuse } from '../core/schema/refusal.ts';
import { samplerSchema, stepSchema } from '../core/schema/step.ts';
import type { Step } from '../core/study/study.ts';
import type { Space } from './declare.ts';

/** A sampler's name, or its name with the settings that differ from its defaults. */
export type SamplerChoice = SamplerKind | SamplerInput;

export interface StepOptions {
  /** Overrides the study's sampler. */
  sampler?: SamplerChoice;
  /** `step` forgets the trials from before this space. */
  history?: Step['history'];
  /** Moves a bound that the search presses on, up to its `limits`. Go on passing the first space. */
  widen?: boolean;
}

export interface RunSettings extends StepOptions {
  /** How many trials are evaluated at a time. The result does not depend on which finishes first. */
  workers?: number;
  pruner?: PrunerKind | PrunerInput;
}

/** The keys that a call takes. Their values are checked as part of the step that they make. */
const later = z.optional(z.unknown());

/** @internal */
export const askSchema = z.strictObject({
  sampler: later,
  history: stepSchema.shape.history,
  widen: stepSchema.shape.widen,
});

/** @internal */
export const functionSchema = z.custom((input) => typeof input === 'function', 'must be a function');

/** @internal */
export const optimizeSchema = z.strictObject({
  ...askSchema.shape,
  workers: stepSchema.shape.workers,
  pruner: later,
  trials: stepSchema.shape.trials,
  seconds: stepSchema.shape.seconds,
  signal: z.optional(z.custom(isPlainObject, 'must be an object')),
  onTrial: z.optional(functionSchema),
  maxFailures: z.optional(
    z.custom<number>(
      (input) => input === Infinity || (Number.isInteger(input) && Number(input) >= 1),
      'must be a whole number above 0, or Infinity',
    ),
  ),
});

const kindSchema = z.enum(SAMPLER_KINDS);

export function samplerOf(choice: unknown, ...path: string[]): SamplerOptions {
  if (typeof choice === 'string') parseWith(kindSchema, choice, ...path);
  return parseWith(samplerSchema, withKind(choice), ...path);
}

/** A step with no trials yet, sharing nothing with the caller's objects. */
export function stepFrom(space: Space, settings: RunSettings, usual: SamplerOptions): Step {
  // A file's message would speak of a "type", which code never writes.
  for (const [name, parameter] of Object.entries(isPlainObject(space) ? space : {})) {
    if (parameter?.type === undefined)
      refuse({
        path: ['space', name],
        message: 'declare it with float(low, high), int(low, high) or choice([...])',
      });
  }
  const { sampler, pruner, workers, history, widen } = settings;
  const step = parseWith(stepSchema, {
    space,
    sampler: sampler === undefined ? usual : samplerOf(sampler, 'sampler'),
    pruner: withKind(pruner),
    workers,
    history,
    widen,
  });
  // Drops the keys that are undefined, as saving would.
  return JSON.parse(JSON.stringify(step));
}
