import * as z from 'zod/mini';
import { counted, formatNumber } from '../../../core/format.ts';
import type { Params } from '../../../core/space/parameter.ts';
import type { Trial } from '../../../core/study/trial.ts';

/** Where today's XGBoost has other defaults than a trial has. */
export const UNTUNED: Params = { max_bin: 256 };

const heldOutSchema = z.object({
  rows: z.number(),
  tuned: z.number(),
  untuned: z.number(),
  untunedInFolds: z.number(),
  beyondNoise: z.boolean(),
});

/** Worked out for the best trial alone, once it has been chosen, and kept in its `attrs`. */
export type HeldOut = z.output<typeof heldOutSchema>;

export function heldOutOf(trial: Trial): HeldOut | undefined {
  return heldOutSchema.safeParse(trial.attrs?.heldOut).data;
}

/** The number of rounds that gave the trial its value. */
export function bestRound({ intermediate, values }: Trial): number | undefined {
  return intermediate?.find(([, value]) => value === values?.[0])?.[0];
}

/** The table of results: a heading row, and a row for each model. */
export function heldOutTable(trial: Trial, scores: HeldOut): string[][] {
  const row = (model: string, ...values: number[]): string[] => [
    model,
    ...values.map((value) => formatNumber(value)),
  ];
  return [
    ['Model', 'Cross-validated', `On ${counted(scores.rows, 'held-out row')}`],
    row('Untuned (XGBoost’s defaults)', scores.untunedInFolds, scores.untuned),
    row(`Tuned (trial ${trial.number})`, trial.values?.[0] ?? Number.NaN, scores.tuned),
  ];
}

export function heldOutSentence({ tuned, untuned, beyondNoise }: HeldOut): string {
  if (tuned === untuned) return 'On rows that no trial saw, tuning changed nothing.';
  const share = formatNumber((100 * Math.abs(tuned - untuned)) / untuned, 2);
  const noise = beyondNoise ? 'more than chance would explain' : 'which could be chance';
  return `On rows that no trial saw, tuning ${tuned < untuned ? 'lowered' : 'raised'} the error by ${share}%, ${noise}.`;
}
