import * as z from 'zod/mini';
import { InputError } from '../core/errors.ts';
import { parseWith } from '../core/schema/refusal.ts';
import { directionSchema, directionsSchema, STUDY_FIELDS } from '../core/schema/study.ts';
import type { Direction } from '../core/study/trial.ts';
import type { Params } from './declare.ts';
import { restore, type SavedStudy } from './saved.ts';
import { type SamplerChoice, samplerOf } from './settings.ts';
import { Tuner } from './tuner.ts';

export interface StudyOptions<Held extends Params = Params> {
  /** The same seed gives the same trials, in every JavaScript engine. Default 0. */
  seed?: number;
  /** Default `minimize`. */
  direction?: Direction;
  /** In place of `direction`, for two to four objectives. */
  directions?: Direction[];
  /** Default `tpe`. */
  sampler?: SamplerChoice;
  /** The value of each parameter until a space tunes it. */
  defaults?: Held;
}

const resumeSchema = z.strictObject({ sampler: z.optional(z.unknown()) });

const createSchema = z.strictObject({
  seed: STUDY_FIELDS.seed,
  directions: z.optional(directionsSchema),
  defaults: STUDY_FIELDS.defaults,
  direction: z.optional(directionSchema),
  ...resumeSchema.shape,
});

export function createStudy<Held extends Params = Record<never, never>>(
  options: StudyOptions<Held> = {},
): Tuner<Held> {
  const {
    seed,
    direction,
    directions,
    sampler = 'tpe',
    defaults,
  } = parseWith(createSchema, options, 'options');
  if (direction && directions) throw new InputError('options: give direction or directions, not both');
  const study = { seed, directions: directions ?? [direction ?? 'minimize'], defaults };
  return new Tuner({ ...study, steps: [], trials: [] }, samplerOf(sampler, 'options', 'sampler'));
}

/** Goes on from `study.toJSON()`, with the sampler of its last step unless another is given. */
export function resumeStudy<Held extends Params = Record<never, never>>(
  saved: SavedStudy,
  options: Pick<StudyOptions, 'sampler'> = {},
): Tuner<Held> {
  const study = restore(saved);
  const { sampler = study.steps.at(-1)?.sampler ?? 'tpe' } = parseWith(resumeSchema, options, 'options');
  return new Tuner(study, samplerOf(sampler, 'options', 'sampler'));
}
