import * as z from 'zod/mini';
import { LIMITS } from '../core/limits.ts';
import type { PrunerOptions } from '../core/pruners/registry.ts';
import type { SamplerOptions } from '../core/samplers/options.ts';
import { count, isPlainObject, list, withKind } from '../core/schema/fields.ts';
import { parseWith, WORDING } from '../core/schema/refusal.ts';
import { prunerSchema, samplerSchema } from '../core/schema/step.ts';
import type { Step } from '../core/study/study.ts';

export const MAX_ENTRANTS = 20;
export const MOST_EPOCHS = 10_000_000;

/** One way to run the experiment. What it leaves out stays as each step has it. */
export interface Entrant {
  name: string;
  sampler?: SamplerOptions;
  pruner?: PrunerOptions | { kind: 'none' };
  history?: Step['history'];
  widen?: boolean;
}

/** Every entrant runs on seeds 0 to `seeds` − 1. */
export interface RaceSetup {
  entrants: Entrant[];
  seeds: number;
  /** What every entrant gets the same number of. By default epochs if they differ by pruner, and otherwise trials. */
  equal?: 'trials' | 'epochs';
  /** How many epochs that is. By default, what the plan's trials would take without a pruner. */
  epochs?: number;
}

/** Its refusals are those of a step's pruner. */
const entrantPrunerSchema = z.pipe(
  z.transform(withKind),
  z.transform((input, { issues }): NonNullable<Entrant['pruner']> => {
    if (input === null || (isPlainObject(input) && input.kind === 'none')) return { kind: 'none' };
    const { data, error } = prunerSchema.safeParse(input, WORDING);
    for (const issue of error?.issues ?? []) issues.push({ ...issue, input: undefined });
    return data ?? z.NEVER;
  }),
);

const entrantSchema = z.strictObject({
  name: z.string().check(
    z.maxLength(100, 'the limit for a name is 100 characters'),
    z.refine((name) => name.trim() !== '', 'give the entrant a name'),
  ),
  sampler: z.optional(z.pipe(z.transform(withKind), samplerSchema)),
  pruner: z.optional(entrantPrunerSchema),
  history: z.optional(z.enum(['all', 'step'])),
  widen: z.optional(z.boolean()),
});

export const raceSetupSchema = z.strictObject({
  entrants: list(entrantSchema, MAX_ENTRANTS, 'entrants', 'add at least one entrant').check(
    z.superRefine((entrants, context) => {
      const names = entrants.map(({ name }) => name);
      const twice = names.find((name, index) => names.indexOf(name) < index);
      if (twice !== undefined) context.addIssue(`two entrants are called "${twice}"; rename or remove one`);
    }),
  ),
  seeds: count(1, LIMITS.raceSeeds),
  equal: z.optional(z.enum(['trials', 'epochs'])),
  epochs: z.optional(count(1, MOST_EPOCHS)),
});

export function parseRaceSetup(input: unknown): RaceSetup {
  return parseWith(raceSetupSchema, input);
}

/** A sampler's settings may stand in the entrant itself: `{kind: "tpe", gamma: 0.25, history: "step"}`. */
function withSamplerNested(entrant: unknown): unknown {
  if (!isPlainObject(entrant) || !('kind' in entrant)) return entrant;
  const { name, pruner, history, widen, ...sampler } = entrant;
  return { name, pruner, history, widen, sampler };
}

/** The entrants of a file, for `parseRaceSetup` to check: a list of them, or an object of them by name. */
export function listedEntrants(file: unknown): unknown[] {
  if (!isPlainObject(file)) return [file].flat().map(withSamplerNested);
  if (Array.isArray(file.entrants)) return listedEntrants(file.entrants);
  return Object.entries(file).map(([name, entrant]) =>
    withSamplerNested(isPlainObject(entrant) ? { name, ...entrant } : { name, sampler: entrant }),
  );
}
