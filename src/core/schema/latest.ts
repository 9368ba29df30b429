// A run of quick trials cannot afford to write its whole file for each one. So it ends the file with the key `latest`,
// a string of spaces, and writes each change over the next few of them. No character of a change means anything in a
// JSON string, so the file is valid whichever of its bytes have reached a reader or the disk.

import * as z from 'zod/mini';
import { toJson } from '../format.ts';
import { readJson } from '../space/value.ts';
import type { Step } from '../study/study.ts';
import type { Trial } from '../study/trial.ts';
import { isPlainObject } from './fields.ts';
import { refuse } from './refusal.ts';

export interface Change {
  /** Those that are new or were running, in order, as a file has them. */
  trials: Trial[];
  /** By index, how far steps have got. It holds nothing of the plan, so a later edit of that stands. */
  steps: [number, Pick<Step, 'elapsed' | 'ended'>][];
}

/** `encodeURI` leaves neither this nor a space. */
const END = '|';

export const changeText = (change: Change): string => encodeURI(toJson(change)) + END;

const objectSchema = z.custom<Record<string, unknown>>(isPlainObject);
const changeSchema = z.object({
  trials: z.array(objectSchema),
  steps: z.array(z.tuple([z.int(), objectSchema])),
});

function refuseLatest(cause: string): never {
  const message = `this holds the last trials of a run, and ${cause}; undo any edit, or remove this key to do without them`;
  return refuse({ path: ['latest'], message });
}

function changeIn(text: string): z.output<typeof changeSchema> {
  try {
    return z.parse(changeSchema, readJson(decodeURI(text)));
  } catch {
    return refuseLatest('it cannot be read');
  }
}

/** A file's content, with the changes in `latest` made. `input` has not been checked yet. */
export function withLatest(input: unknown): unknown {
  if (!isPlainObject(input) || typeof input.latest !== 'string') return input;
  const { latest, ...study } = input;
  const [trials, steps] = [study.trials, study.steps].map((list): unknown[] =>
    Array.isArray(list) ? [...list] : [],
  );
  // A space has yet to be written over, so only the changes that end before the first one are whole.
  const [written] = latest.split(' ', 1);
  for (const change of written.split(END).slice(0, -1).map(changeIn)) {
    for (const trial of change.trials) {
      const { number } = trial;
      if (typeof number !== 'number' || number > trials.length)
        refuseLatest('"trials" lacks some that came before them');
      trials[number] = trial;
    }
    for (const [index, progress] of change.steps) {
      const step = steps[index];
      if (!isPlainObject(step)) refuseLatest('"steps" lacks their step');
      steps[index] = { ...step, ...progress };
    }
  }
  return { ...study, steps, trials };
}
