import { messageOf } from '../core/errors.ts';
import { Refusal } from '../core/schema/refusal.ts';

/** The file's keys, as a message gives them, and what the page calls the same things. */
const WORDS: [RegExp, (match: string, step: string) => string][] = [
  [/^steps\[(\d+)\]\S*: /, (_, step) => `in step ${Number(step) + 1}, `],
  [/this step's space/, () => 'that step'],
  [/to "defaults"/, () => 'to the default values in Steps'],
  [/"trials" or "seconds"/, () => 'a number of trials or of seconds'],
  [/give it "trials"/, () => 'give it a number of trials'],
  [/a "step"/, () => 'a step'],
  [/^"when" names/, () => 'a condition names'],
];

/** An error for someone who is looking at fields, and has never seen the file. */
export function inPageWords(error: unknown): string {
  const message = error instanceof Refusal ? error.problem.message : messageOf(error);
  return WORDS.reduce((text, [key, words]) => text.replace(key, words), message);
}
