import erfcx from '@stdlib/math-base-special-erfcx';
import { decay } from '../decay.ts';
import { erf, exp, log } from '../maths.ts';
import type { Point } from './coding.ts';

export interface Hyperparameters {
  /** One per dimension. */
  lengths: number[];
  /** What the function is expected to be far from any point, and its variance there. */
  mean: number;
  variance: number;
  /** The variance of an observation's noise, as a share of `variance`. */
  noise: number;
}

/** A normal prediction of the function's value, without the noise of observing it. */
export interface Prediction {
  mean: number;
  sd: number;
}

/** The posterior of a Gaussian process: Rasmussen and Williams (2006), algorithm 2.1, one observation at a time. */
export class GaussianProcess {
  private count = 0;
  // Flat lists, since `predict` is most of a sampler's time.
  /** The points' coordinates, by dimension. */
  private readonly columns: number[][];
  /** The Cholesky factor L of the points' correlations, row by row, and L⁻¹(targets − mean). */
  private readonly lower: number[] = [];
  private readonly whitened: number[] = [];
  /** L⁻¹ times the correlations of the last point predicted. */
  private readonly solved: number[] = [];
  private readonly weights: number[];
  private readonly widest: number[];

  constructor(
    isChoice: readonly boolean[],
    readonly hyperparameters: Hyperparameters,
  ) {
    this.weights = hyperparameters.lengths.map((length) => 1 / (length * length));
    this.widest = isChoice.map(widestGap);
    this.columns = isChoice.map(() => []);
  }

  observe(point: Point, target: number, noise: number = this.hyperparameters.noise): void {
    const { variance } = this.hyperparameters;
    const { mean, sd } = this.predict(point);
    const diagonal = Math.sqrt((sd * sd) / variance + noise);
    for (const [axis, column] of this.columns.entries()) column.push(point[axis]);
    this.lower.push(...this.solved, diagonal);
    this.whitened.push((target - mean) / diagonal);
    this.solved.push(0);
    this.count++;
  }

  predict(point: Point): Prediction {
    const { count, columns, lower, whitened, weights, widest, solved } = this;
    for (let i = 0; i < count; i++) solved[i] = 0;
    for (let axis = 0; axis < columns.length; axis++) {
      const column = columns[axis];
      const [here, weight, most] = [point[axis], weights[axis], widest[axis]];
      for (let i = 0; i < count; i++) solved[i] += weight * squaredGap(here, column[i], most);
    }
    for (let i = 0; i < count; i++) solved[i] = matern(solved[i]);
    let { mean } = this.hyperparameters;
    let unexplained = 1;
    for (let i = 0, row = 0; i < count; row += ++i) {
      // Two sums, so that one addition need not wait for the last.
      let even = 0;
      let odd = 0;
      let j = 0;
      for (; j + 3 < i; j += 4) {
        even += lower[row + j] * solved[j] + lower[row + j + 2] * solved[j + 2];
        odd += lower[row + j + 1] * solved[j + 1] + lower[row + j + 3] * solved[j + 3];
      }
      for (; j < i; j++) even += lower[row + j] * solved[j];
      const share = (solved[i] - even - odd) / lower[row + i];
      solved[i] = share;
      mean += share * whitened[i];
      unexplained -= share * share;
    }
    return { mean, sd: Math.sqrt(this.hyperparameters.variance * Math.max(unexplained, 1e-14)) };
  }
}

/** Any two different choices are 1 apart. */
export const widestGap = (isChoice: boolean): number => (isChoice ? 1 : Infinity);

export function squaredGap(a: number, b: number, widest: number): number {
  return Math.min((a - b) * (a - b), widest);
}

/** The Matérn 5/2 correlation at a squared distance, in length scales. */
export function matern(squared: number): number {
  const r = Math.sqrt(5 * squared);
  return (1 + r + (r * r) / 3) * decay(r);
}

/** Times one dimension's share of `squared`, this is the slope of `matern` in the log of that length scale. */
export function maternSlope(squared: number): number {
  const r = Math.sqrt(5 * squared);
  return (5 / 3) * (1 + r) * decay(r);
}

const SQRT_2PI = Math.sqrt(2 * Math.PI);

/** The log of the chance that the value is below `level`. */
export function logChanceBelow({ mean, sd }: Prediction, level: number): number {
  const z = ((level - mean) / sd) * Math.SQRT1_2;
  return z > -1 ? log((1 + erf(z)) / 2) : log(erfcx(-z) / 2) - z * z;
}

/**
 * The log of how far below `level` the value is expected to be, counting 0 where it is above. The log still has
 * a slope where the improvement itself rounds to 0 (Ament et al. 2023).
 */
export function logImprovement({ mean, sd }: Prediction, level: number): number {
  const z = (level - mean) / sd;
  if (z > -1) return log(sd * (exp((-z * z) / 2) / SQRT_2PI + (z * (1 + erf(z * Math.SQRT1_2))) / 2));
  const rest = z > -1e4 ? 1 / SQRT_2PI + (z * erfcx(-z * Math.SQRT1_2)) / 2 : 1 / (SQRT_2PI * z * z);
  return log(sd * rest) - (z * z) / 2;
}
