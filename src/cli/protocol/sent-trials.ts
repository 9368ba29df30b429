import * as z from 'zod/mini';
import { InputError } from '../../core/errors.ts';
import { toJson } from '../../core/format.ts';
import { LIMITS } from '../../core/limits.ts';
import { byName, keepingFloats, list, paramsSchema } from '../../core/schema/fields.ts';
import { parseWith } from '../../core/schema/refusal.ts';
import { parameterSchema } from '../../core/schema/step.ts';
import { trialNumber } from '../../core/schema/study.ts';
import type { Parameter } from '../../core/space/parameter.ts';
import { asDeclared } from '../../core/study/floats.ts';
import type { Started } from '../../formats/optuna/import-study.ts';
import { emptyTrial, FLEXIBLE_RECORD, SAMPLER_RECORD } from '../../formats/optuna/stored-study.ts';
import { measure } from '../exec/answer.ts';

export const givenSchema = z.nullish(keepingFloats(byName(z.unknown())));

export const trialSchema = z.strictObject({
  number: trialNumber,
  state: z.enum(['running', 'complete', 'pruned', 'failed']),
  params: z._default(paramsSchema, {}),
  ranges: z._default(byName(z.unknown()), {}),
  values: z.nullish(list(measure, LIMITS.objectives, 'objectives')),
  constraints: z._default(z.record(z.string(), measure), {}),
  reports: z._default(list(z.tuple([z.number(), measure]), LIMITS.trials, 'reported values'), []),
  queued: givenSchema,
  record: z.nullish(z.string()),
  flexible: z.optional(z.string()),
});

export type SentTrial = z.output<typeof trialSchema>;

export const sentTrialsSchema = z._default(list(trialSchema, LIMITS.trials, 'trials'), []);

/** Reads the trials that the other program sends, as an import would read them from its storage. */
export class SentTrials {
  /** Trials that share a range share the object, as they do in an import. */
  private readonly ranges = new Map<string, Parameter>();

  rangeOf(name: string, input: unknown): Parameter {
    const key = toJson(input);
    const range = this.ranges.get(key) ?? parseWith(parameterSchema, input, name);
    this.ranges.set(key, range);
    return range;
  }

  read(sent: SentTrial, objectives: number): Started {
    const { number, params, ranges, values, constraints, reports, queued, record, flexible } = sent;
    if (sent.state === 'complete' && values?.length !== objectives)
      throw new InputError(`trial ${number} is complete, so it needs "values", one for each direction`);
    const state = sent.state === 'complete' && values?.some(Number.isNaN) ? 'failed' : sent.state;
    const rangeless = Object.keys(params).find((name) => !Object.hasOwn(ranges, name));
    if (rangeless !== undefined)
      throw new InputError(`trial ${number} has no range for "${rangeless}"; add it to "ranges"`);
    const declared = new Map(Object.keys(params).map((name) => [name, this.rangeOf(name, ranges[name])]));
    return {
      ...emptyTrial(number, state),
      state,
      params: new Map([...declared].map(([name, range]) => [name, asDeclared(range, params[name])])),
      ranges: declared,
      values: values ?? undefined,
      reports: new Map(reports),
      attributes: new Map<string, unknown>([
        [SAMPLER_RECORD, record],
        [FLEXIBLE_RECORD, flexible],
        ['fixed_params', queued],
        ...Object.entries(constraints).map(([name, value]) => [`constraints:${name}`, value] as const),
      ]),
    };
  }
}
