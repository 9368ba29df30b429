import * as z from 'zod/mini';
import { InputError } from '../../core/errors.ts';
import { SAMPLER_KINDS, traitsOf } from '../../core/samplers/options.ts';
import { byName, withKind } from '../../core/schema/fields.ts';
import { parseWith } from '../../core/schema/refusal.ts';
import { parameterSchema, samplerSchema } from '../../core/schema/step.ts';
import { directionsSchema, trialNumber } from '../../core/schema/study.ts';
import { asSearched } from '../../formats/optuna/flexible-record.ts';
import { OutsideStudy, type Proposal, type Revision } from './outside-study.ts';
import { givenSchema, type SentTrial, SentTrials, sentTrialsSchema } from './sent-trials.ts';

const openSchema = z.strictObject({
  sampler: z.pipe(z.transform(withKind), samplerSchema),
  seed: z.nullish(z.int('must be a whole number below 9e15')),
  directions: z._default(directionsSchema, ['minimize']),
});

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

  private updated(trials: SentTrial[]): OutsideStudy {
    if (!this.study) throw new InputError('no study is open; send {"op": "open", …} first');
    const objectives = this.study.directions.length;
    this.study.update(trials.map((trial) => asSearched(this.sent.read(trial, objectives))));
    return this.study;
  }
}
