import * as z from 'zod/mini';
import { LIMITS } from '../limits.ts';
import { withMinTrials } from '../pruners/median/definition.ts';
import { PRUNERS, type PrunerInput, type PrunerOptions } from '../pruners/registry.ts';
import { mapValues } from '../records.ts';
import type { Setting } from '../samplers/definition.ts';
import { SAMPLER_DEFAULTS, type SamplerInput, type SamplerOptions } from '../samplers/options.ts';
import { SAMPLERS } from '../samplers/registry.ts';
import { withHighOnGrid } from '../space/lattice.ts';
import type { Limits } from '../space/parameter.ts';
import { parameterProblem } from '../space/problems.ts';
import { ENDINGS } from '../study/study.ts';
import { byName, choicesSchema, count, list, positiveSchema, rejected } from './fields.ts';

const declaration = {
  when: z.optional(byName(choicesSchema)),
  moving: z.optional(z.boolean()),
  after: z.optional(list(z.string(), LIMITS.parameters, 'parameters')),
  idle: z.optional(z.boolean()),
};

export const limitsSchema = z.custom<Limits>(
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

/** The options of every kind in a registry. The compiler checks each definition, but cannot follow it through a loop. */
function optionsSchema<Options, Input>(
  registry: Record<string, { defaults: object; settings: Record<string, Setting<unknown>> }>,
): z.ZodMiniType<Options, Input> {
  const [first, ...others] = Object.entries(registry).map(([kind, definition]) => {
    const defaults = new Map(Object.entries(definition.defaults));
    const fields = mapValues(definition.settings, ({ schema }, key) =>
      defaults.has(key) ? z._default(schema, defaults.get(key)) : z.optional(schema),
    );
    return z.strictObject({ kind: z.literal(kind), ...fields });
  });
  return z.discriminatedUnion('kind', [first, ...others]) as z.ZodMiniType as z.ZodMiniType<Options, Input>;
}

export const samplerSchema = optionsSchema<SamplerOptions, SamplerInput>(SAMPLERS);

export const prunerSchema = z.pipe(
  z.transform((input: PrunerInput) => withMinTrials(input) as PrunerInput),
  optionsSchema<PrunerOptions, PrunerInput>(PRUNERS),
);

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
  widenedFrom: z.optional(byName(parameterSchema)),
  mends: z.optional(
    z.array(z.strictObject({ reason: z.string(), change: z.string(), caution: z.optional(z.string()) })),
  ),
  ended: z.optional(z.enum(ENDINGS)),
  optunaSampler: z.optional(z.string()),
  elapsed: z.optional(z.number().check(z.gte(0, 'must be at least 0'))),
});
