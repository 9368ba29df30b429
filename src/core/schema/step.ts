import * as z from 'zod/mini';
import { LIMITS } from '../limits.ts';
import { mapValues } from '../records.ts';
import type { Setting } from '../samplers/definition.ts';
import {
  SAMPLER_DEFAULTS,
  SAMPLER_KINDS,
  type SamplerInput,
  type SamplerKind,
  type SamplerOptions,
} from '../samplers/options.ts';
import { SAMPLERS } from '../samplers/registry.ts';
import { withHighOnGrid } from '../space/lattice.ts';
import type { Limits } from '../space/parameter.ts';
import { parameterProblem } from '../space/problems.ts';
import { ENDINGS } from '../study/study.ts';
import { byName, choicesSchema, count, positiveSchema, rejected } from './fields.ts';

const declaration = {
  when: z.optional(byName(choicesSchema)),
  moving: z.optional(z.boolean()),
  idle: z.optional(z.boolean()),
};

const limitsSchema = z.custom<Limits>(
  (input) =>
    Array.isArray(input) && input.length === 2 && input.every((end) => end === null || Number.isFinite(end)),
  'must be [min, max], each a finite number, or null for no limit',
);

export const parameterSchema = z.pipe(
  z.discriminatedUnion('type', [
    z.strictObject({
      type: z.enum(['float', 'int']),
      low: z.number(),
      high: z.number(),
      typedHigh: z.optional(z.number()),
      log: z.optional(z.boolean()),
      step: z.optional(z.number()),
      around: z.optional(z.number()),
      limits: z.optional(limitsSchema),
      guessed: z.optional(z.boolean()),
      ...declaration,
    }),
    z.strictObject({
      type: z.literal('categorical'),
      choices: choicesSchema,
      ...declaration,
    }),
  ]),
  z.transform((parameter, payload) => {
    const problem = parameterProblem(parameter);
    return problem ? rejected(payload, problem.message) : withHighOnGrid(parameter);
  }),
);

function optionsSchema(kind: SamplerKind): z.ZodMiniObject {
  const settings: Record<string, Setting<unknown>> = SAMPLERS[kind].settings;
  const defaults = new Map(Object.entries(SAMPLERS[kind].defaults));
  const fields = mapValues(settings, ({ schema }, key) =>
    defaults.has(key) ? z._default(schema, defaults.get(key)) : z.optional(schema),
  );
  return z.strictObject({ kind: z.literal(kind), ...fields });
}

const [firstKind, ...otherKinds] = SAMPLER_KINDS.map(optionsSchema);

// Each definition's type holds its settings to its options; the compiler cannot follow that through a loop.
export const samplerSchema = z.discriminatedUnion('kind', [
  firstKind,
  ...otherKinds,
]) as z.ZodMiniType as z.ZodMiniType<SamplerOptions, SamplerInput>;

export const prunerSchema = z.strictObject({
  kind: z.literal('median'),
  startupTrials: z._default(count(0, LIMITS.trials), 5),
  warmupSteps: z._default(count(0, Number.MAX_SAFE_INTEGER), 0),
});

export const stepSchema = z.strictObject({
  name: z.optional(z.string()),
  space: byName(parameterSchema),
  sampler: z._default(samplerSchema, SAMPLER_DEFAULTS.tpe),
  trials: z.optional(count(0, LIMITS.trials)),
  seconds: z.optional(positiveSchema),
  pruner: z.optional(prunerSchema),
  workers: z._default(count(1, LIMITS.workers), 1),
  history: z._default(z.enum(['all', 'step']), 'all'),
  hold: z._default(z.enum(['best', 'in-range']), 'best'),
  widen: z.optional(z.boolean()),
  widened: z.optional(z.string()),
  mends: z.optional(
    z.array(z.strictObject({ reason: z.string(), change: z.string(), caution: z.optional(z.string()) })),
  ),
  ended: z.optional(z.enum(ENDINGS)),
  elapsed: z.optional(z.number().check(z.gte(0, 'must be at least 0'))),
});
