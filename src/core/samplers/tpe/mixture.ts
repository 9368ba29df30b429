import { decay } from '../../decay.ts';
import { log } from '../../maths.ts';
import type { Random } from '../../random.ts';
import { own } from '../../records.ts';
import { contains, type Params, type Value } from '../../space/parameter.ts';
import type { KernelAxis, Point } from './axis.ts';
import type { Mixture } from './decision.ts';
import { KernelProduct } from './fast/kernel-product.ts';
import type { Bandwidth } from './kernels.ts';

/** The newest trials of a group that have their full weight. */
const FRESH_TRIALS = 25;

/** A mixture's weights before they are normalised: one per trial, in trial order, and last the prior's. */
export class RawWeights {
  readonly total: number;
  readonly least: number;
  private readonly oldest: number;
  private readonly rise: number;

  /** Without a list, the newest 25 of the `count` trials weigh 1, and older ones rise to that from 1 / count. */
  constructor(
    private readonly count: number,
    private readonly prior: number,
    private readonly listed?: readonly number[],
  ) {
    const older = Math.max(count - FRESH_TRIALS, 0);
    this.oldest = older > 0 ? 1 / count : 1;
    this.rise = older > 1 ? (1 - this.oldest) / (older - 1) : 0;
    const ramp = older * (this.oldest + (this.rise * (older - 1)) / 2);
    this.total = prior + (listed?.reduce((sum, weight) => sum + weight, 0) ?? ramp + count - older);
    this.least = Math.min(
      prior,
      listed?.reduce((least, weight) => Math.min(least, weight), prior) ?? this.oldest,
    );
  }

  /** Writes them all, from `start` on. */
  writeTo(cells: Float32Array, start: number): void {
    const { count, oldest, rise, listed } = this;
    const older = Math.max(count - FRESH_TRIALS, 0);
    if (listed) cells.set(listed, start);
    else
      for (let index = 0; index < count; index++)
        cells[start + index] = index < older ? oldest + index * rise : 1;
    cells[start + count] = this.prior;
  }

  at(index: number): number {
    if (index === this.count) return this.prior;
    if (this.listed !== undefined) return this.listed[index];
    return index < this.count - FRESH_TRIALS ? this.oldest + index * this.rise : 1;
  }
}

/** Kernels that together add less than e^−23, about 1e-10, of a density are skipped. */
const NEGLIGIBLE = 23;

/** A Parzen estimator that follows its group of trials from one decision to the next. */
export class ParzenMixture implements Mixture {
  readonly kernels: KernelProduct;
  rawWeights = new RawWeights(0, 1);
  private logTotal = 0;
  /** How far below the largest so far a log kernel may lie and still matter. */
  private reach = 0;
  private readonly blank: Point;
  private normalised: number[] | undefined;

  constructor(private readonly axes: readonly KernelAxis[]) {
    this.kernels = new KernelProduct(axes);
    this.blank = axes.map(() => Number.NaN);
  }

  /** `trials` ascend, and each axis's column is by trial number. */
  fit(
    trials: number[],
    columns: readonly Float64Array[],
    rawWeights: RawWeights,
    bandwidthOf: (axis: number) => Bandwidth,
  ): void {
    this.kernels.fit(trials, columns, bandwidthOf);
    this.rawWeights = rawWeights;
    this.logTotal = log(rawWeights.total);
    this.reach = NEGLIGIBLE + this.logTotal - log(rawWeights.least);
    this.normalised = undefined;
  }

  get trials(): number[] {
    return this.kernels.trials;
  }

  /** How many kernels there are, the prior included. */
  get size(): number {
    return this.kernels.trials.length + 1;
  }

  get weights(): number[] {
    const { rawWeights } = this;
    this.normalised ??= Array.from(
      { length: this.size },
      (_, index) => rawWeights.at(index) / rawWeights.total,
    );
    return this.normalised;
  }

  sigmas(name: string): number[] | undefined {
    return this.kernels.along[this.axes.findIndex((axis) => axis.name === name)]?.sigmas();
  }

  kernelLogDensities(
    name: string,
    value: Value,
    into: Float64Array = new Float64Array(this.size),
  ): Float64Array {
    const sums = into.fill(0);
    const index = this.axes.findIndex((axis) => axis.name === name);
    if (index < 0) return sums;
    if (!contains(this.axes[index].parameter, value)) return sums.fill(-Infinity);
    this.kernels.along[index].addLogDensities(this.axes[index].coordinateOf(value), sums);
    return sums;
  }

  logDensity(params: Params): number {
    const point: Point = [];
    const given: number[] = [];
    for (const [index, axis] of this.axes.entries()) {
      const value = own(params, axis.name);
      point.push(axis.coordinateOf(value));
      if (value === undefined) continue;
      if (!contains(axis.parameter, value)) return -Infinity;
      given.push(index);
    }
    return given.length === point.length ? this.logDensityAt(point) : this.logMarginalAt(point, given);
  }

  logDensityAt(point: Point): number {
    return this.logWeightedSum(this.kernels.sumAlongAll(point));
  }

  /** With every axis but `axes` integrated out. */
  logMarginalAt(point: Point, axes: readonly number[]): number {
    return this.logWeightedSum(this.kernels.sumAlong(axes, point));
  }

  /** Picks one kernel by weight and draws from it. */
  draw(random: Random): Point {
    const { rawWeights } = this;
    let index = this.size - 1;
    for (let left = random() * rawWeights.total - rawWeights.at(index); left >= 0 && index > 0; )
      left -= rawWeights.at(--index);
    return this.drawFrom(index, random);
  }

  /** Every parameter from one kernel, not yet rounded to any grid. */
  drawFrom(index: number, random: Random): Point {
    const { along } = this.kernels;
    const point = this.blank.slice();
    for (let axis = 0; axis < along.length; axis++) point[axis] = along[axis].draw(index, random);
    return point;
  }

  private logWeightedSum(logKernels: Float64Array): number {
    const { rawWeights, reach } = this;
    // The sum so far is `sum` · e^`shift`.
    let shift = -Infinity;
    let sum = 0;
    for (let k = this.size - 1; k >= 0; k--) {
      const logKernel = logKernels[k];
      const shortfall = shift - logKernel;
      if (shortfall >= reach) continue;
      if (shortfall >= 0) {
        sum += rawWeights.at(k) * decay(shortfall);
      } else {
        sum = sum * decay(-shortfall) + rawWeights.at(k);
        shift = logKernel;
      }
    }
    return shift + (sum === 1 ? 0 : log(sum)) - this.logTotal;
  }
}
