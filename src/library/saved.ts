import * as z from 'zod/mini';
import { InputError } from '../core/errors.ts';
import { toJson } from '../core/format.ts';
import { LIMITS } from '../core/limits.ts';
import { list } from '../core/schema/fields.ts';
import { withLatest } from '../core/schema/latest.ts';
import { parseWith, refuse } from '../core/schema/refusal.ts';
import { stepSchema } from '../core/schema/step.ts';
import { migratedStudy, STUDY_FIELDS, trialProblems, withValuesAsDeclared } from '../core/schema/study.ts';
import type { Params } from '../core/space/parameter.ts';
import { dataOf } from '../core/space/value.ts';
import type { Step, Study } from '../core/study/study.ts';
import type { Direction, Trial } from '../core/study/trial.ts';
import { withValues } from './hand-over.ts';

/** JSON cannot hold the non-finite numbers, so they are saved as "Infinity", "-Infinity" and "NaN". */
type Measure = number | string;

interface SavedTrial extends Omit<Trial, 'values' | 'constraints' | 'intermediate'> {
  values?: Measure[];
  constraints?: Measure[];
  intermediate?: [step: number, value: Measure][];
}

/** An experiment file: the playground and the `parzen` command open it too. */
export interface SavedStudy {
  version: 1;
  seed: number;
  directions: Direction[];
  defaults: Params;
  steps: Step[];
  trials: SavedTrial[];
}

export function save(study: Study): SavedStudy {
  return JSON.parse(toJson(withValues({ version: 1, ...study }, dataOf)));
}

/** The other keys of an experiment file are no concern of the library's, and are dropped. */
const savedSchema = z.object({ ...STUDY_FIELDS, steps: list(stepSchema, LIMITS.steps, 'steps') });

/** Takes the seed, the directions, the defaults, the trials and the steps that have begun. */
export function restore(saved: SavedStudy): Study {
  if (saved?.version !== 1) {
    throw new InputError(
      'this is not a saved study; pass what study.toJSON() returned, parsed if it is text',
    );
  }
  const read = parseWith(savedSchema, migratedStudy(withLatest(saved)));
  const { trials, steps, ...plan } = withValuesAsDeclared(read);
  for (const problem of trialProblems({ ...plan, steps, trials })) refuse(problem);
  return { ...plan, steps: steps.slice(0, (trials.at(-1)?.step ?? -1) + 1), trials };
}
