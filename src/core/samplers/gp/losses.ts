import { log, quantile } from '../../maths.ts';
import type { Random } from '../../random.ts';
import type { Direction, Trial } from '../../study/trial.ts';
import { lossesOf } from '../tpe/ranking.ts';

/** The share of the weighted sum, which keeps a trial from winning that another beats in every objective. */
const AUGMENTATION = 0.05;

/** Uniform over all weights that sum to 1. */
export function drawWeights(objectives: number, random: Random): number[] {
  const drawn = Array.from({ length: objectives }, () => -log(1 - random()) + Number.EPSILON);
  const total = drawn.reduce((sum, weight) => sum + weight);
  return drawn.map((weight) => weight / total);
}

/**
 * One loss for each complete trial. Several objectives are blended by their largest weighted shortfall, as in
 * ParEGO (Knowles 2006). A shortfall is 0 at the objective's best, and 1 at its worst among the others' best trials.
 */
export function blendedLosses(
  trials: readonly Trial[],
  directions: readonly Direction[],
  weights: readonly number[],
): number[] {
  const rows = trials.map((trial) => lossesOf(trial, directions));
  if (directions.length === 1) return rows.map(([loss]) => loss);
  const leaders = directions.map((_, at) => rows.reduce((best, row) => (row[at] < best[at] ? row : best)));
  const shortfalls = directions.map((_, at) => {
    const finite = Float64Array.from(rows, (row) => row[at] / 2)
      .filter(Number.isFinite)
      .sort();
    const best = finite.at(0) ?? 0;
    const span =
      Math.max(...leaders.map((row) => row[at] / 2 - best), 0) || quantile(finite, 0.5) - best || 1;
    return rows.map((row) => (weights[at] * Math.max(row[at] / 2 - best, 0)) / span);
  });
  return rows.map((_, index) => {
    const parts = shortfalls.map((column) => column[index]);
    return Math.max(...parts) + AUGMENTATION * parts.reduce((sum, part) => sum + part);
  });
}
