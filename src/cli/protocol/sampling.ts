import * as z from 'zod/mini';
import { InputError } from '../../core/errors.ts';
import { toJson } from '../../core/format.ts';
import { LIMITS } from '../../core/limits.ts';
import { SAMPLER_KINDS, traitsOf } from '../../core/samplers/options.ts';
import { byName, keepingFloats, list, paramsSchema, withKind } from '../../core/schema/fields.ts';
import { parseWith } from '../../core/schema/refusal.ts';
import { parameterSchema, samplerSchema } from '../../core/schema/step.ts';
import { directionsSchema, trialNumber } from '../../core/schema/study.ts';
import type { Parameter } from '../../core/space/parameter.ts';
import { asDeclared } from '../../core/study/floats.ts';
import { asSearched } from '../../formats/optuna/flexible-record.ts';
import type { Started } from '../../formats/optuna/import-study.ts';
import { emptyTrial, FLEXIBLE_RECORD, SAMPLER_RECORD } from '../../formats/optuna/stored-study.ts';
import { measure } from '../exec/answer.ts';
import { OutsideStudy, type Proposal, type Revision } from './outside-study.ts';

const openSchema = z.strictObject({
  sampler: z.pipe(z.transform(withKind), samplerSchema),
  seed: z.nullish(z.int('must be a whole number below 9e15')),
  directions: z._default(directionsSchema, ['minimize']),
});

const givenSchema = z.nullish(keepingFloats(byName(z.unknown())));

const trialSchema = z.strictObject({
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

export const sentTrialsSchema = z._default(list(trialSchema, LIMITS.trials, 'trials'), []);

const news = { number: trialNumber, trials: sentTrialsSchema };
const proposeSchema = z.strictObject({
  ...news,
  fixed: givenSchema,
  ranges: z.nullish(byName(parameterSchema)),
});
const valueRequestSchema = z.strictObject({ ...news, name: z.string(), range: z.unknown() });

/** The requests that serve a study which the other program runs. */
export class Sampling {
  private study?: OutsideStudy;
  private readonly sent = new SentTrials();

  open(request: unknown): object {
    const { sampler, directions, seed } = parseWith(openSchema, request);
    if (traitsOf(sampler).plansAhead) {
      const others = SAMPLER_KINDS.filter((kind) => !traitsOf({ kind }).plansAhead);
      throw new InputError(
        `"${sampler.kind}" has to know the whole space beforehand; run it in a plan, or use one of ${others.join(', ')}`,
      );
    }
    this.study = new OutsideStudy(sampler, directions, seed ?? undefined);
    return { sampler };
  }

  propose(request: unknown): Proposal {
    const { number, trials, fixed, ranges } = parseWith(proposeSchema, request);
    return this.updated(trials).propose(number, fixed, ranges ?? undefined);
  }

  value(request: unknown): Revision {
    const { number, trials, name, range } = parseWith(valueRequestSchema, request);
    return this.updated(trials).valueFor(number, name, this.sent.rangeOf(name, range));
  }

  private updated(trials: z.output<typeof trialSchema>[]): OutsideStudy {
    if (!this.study) throw new InputError('no study is open; send {"op": "open", …} first');
    const objectives = this.study.directions.length;
    this.study.update(trials.map((trial) => asSearched(this.sent.read(trial, objectives))));
    return this.study;
  }
}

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

  read(sent: z.output<typeof trialSchema>, objectives: number): Started {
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
