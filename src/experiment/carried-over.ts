// The carry-over code goes on in a copy of a study, which begins with the trials that fit the new ranges.

import { firstTrialOf } from '../core/study/study.ts';
import type { Experiment } from './experiment.ts';

/** How the name of such a copy ends, now or in the first release. */
export const COPY = /-(fixed|mended)-[0-9a-f]{6}$/;

/** The names of the steps with the copied trials, and of the first one after them. */
export const [BEFORE_FIX, AFTER_FIX] = ['before the fix', 'after the fix'];

export function copiedTrials({ steps, trials }: Experiment): number {
  return firstTrialOf(trials, steps.findLastIndex(({ name }) => name === BEFORE_FIX) + 1);
}
