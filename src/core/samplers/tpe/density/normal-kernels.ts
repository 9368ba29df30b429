import { scratch, withRoom } from '../../../columns.ts';
import { clamp, log } from '../../../maths.ts';
import type { Random } from '../../../random.ts';
import { sortIndices } from '../sorted.ts';
import type { NumericAxis } from './axis.ts';
import type { Changes } from './changes.ts';
import { drawTruncated } from './draw-normal.ts';
import type { Bandwidth, Kernels } from './kernels.ts';
import { LOG_SQRT_2PI, logNormalMass } from './normal.ts';
import { writeWideGaps } from './wide-gaps.ts';

const PRIOR_CENTRE = 0.5;
const PRIOR_SIGMA = 1;

const spareGaps = scratch(Float64Array);

/**
 * Truncated normals on a continuous range. A trial that comes or goes changes only its neighbours' σ, so the
 * sorted order and every other kernel's normaliser are kept.
 */
export class NormalKernels implements Kernels {
  // These have room to spare; `count` trials and then the prior are in use.
  centres = new Float64Array(0);
  /** 1 / σ, since multiplying is quicker than dividing. */
  precisions = new Float64Array(0);
  logScales = new Float64Array(0);
  /** The trials' kernels by centre, ties in trial order. */
  private order = new Int32Array(0);
  /** A crowd that is fitted once, to be looked at, is never sorted. */
  private isSorted = true;
  protected count = 0;
  private least = Number.NaN;
  private most = Number.NaN;
  private scale = 1;
  private logWidth = Number.NaN;
  /** The untruncated peak for the last precision met; most kernels share the narrowest σ. */
  private peakPrecision = Number.NaN;
  private logPeak = Number.NaN;

  constructor(
    public axis: NumericAxis,
    private readonly changes?: Changes,
  ) {}

  reset(trials: readonly number[], column: Float64Array): void {
    const count = trials.length;
    const hadAsMany = this.count === count;
    this.count = count;
    this.reserve(count + 1);
    const { centres } = this;
    for (let index = 0; index < count; index++) centres[index] = column[trials[index]];
    // New bounds seldom change the order.
    this.isSorted &&= hadAsMany && this.isInOrder();
    this.logWidth = log(this.axis.width);
    this.peakPrecision = Number.NaN;
    this.centres[this.count] = PRIOR_CENTRE;
    this.precisions.fill(Number.NaN);
    this.setSigma(this.count, PRIOR_SIGMA);
    this.least = Number.NaN;
  }

  insert(index: number, centre: number): void {
    this.reserve(this.count + 2);
    this.sort();
    const { centres, precisions, logScales, order, count } = this;
    if (index < count) this.renumberFrom(index, 1);
    for (let k = count; k >= index; k--) {
      centres[k + 1] = centres[k];
      precisions[k + 1] = precisions[k];
      logScales[k + 1] = logScales[k];
    }
    centres[index] = centre;
    precisions[index] = Number.NaN;
    const rank = this.rankOf(index);
    order.copyWithin(rank + 1, rank, this.count++);
    order[rank] = index;
    this.refit(rank - 1, rank + 2);
  }

  remove(index: number): void {
    this.sort();
    const rank = this.rankOf(index);
    this.order.copyWithin(rank, rank + 1, this.count--);
    this.renumberFrom(index, -1);
    for (const column of [this.centres, this.precisions, this.logScales])
      column.copyWithin(index, index + 1, this.count + 2);
    this.refit(rank - 1, rank + 1);
  }

  settle({ least, most, scale = 1 }: Bandwidth): void {
    if (least === this.least && most === this.most && scale === this.scale) return;
    this.least = least;
    this.most = most;
    this.scale = scale;
    this.changes?.addFrom(0);
    if (least < most) this.refitAll();
    else for (let index = 0; index < this.count; index++) this.setSigma(index, scale * most);
  }

  addLogDensities(coordinate: number, from: number, to: number, sums: Float64Array): void {
    const { centres, precisions, logScales } = this;
    for (let k = from; k < to; k++) {
      const z = (coordinate - centres[k]) * precisions[k];
      sums[k] += logScales[k] - 0.5 * z * z;
    }
  }

  draw(index: number, random: Random): number {
    return drawTruncated(this.centres[index], 1 / this.precisions[index], random);
  }

  sigmas(): number[] {
    return Array.from(
      this.precisions.subarray(0, this.count + 1),
      (precision) => this.axis.width / precision,
    );
  }

  /** The part of a kernel's log density that does not depend on the point. */
  protected logScaleOf(precision: number, logMassInRange: number): number {
    if (precision !== this.peakPrecision) {
      this.peakPrecision = precision;
      this.logPeak = log(precision) - this.logWidth - LOG_SQRT_2PI;
    }
    return this.logPeak - logMassInRange;
  }

  private reserve(kernels: number): void {
    if (kernels <= this.centres.length) return;
    this.centres = withRoom(this.centres, kernels, Float64Array);
    this.precisions = withRoom(this.precisions, kernels, Float64Array);
    this.logScales = withRoom(this.logScales, kernels, Float64Array);
    this.order = withRoom(this.order, kernels, Int32Array);
  }

  private sort(): void {
    if (!this.isSorted) sortIndices(this.order, this.centres.subarray(0, this.count));
    this.isSorted = true;
  }

  private isInOrder(): boolean {
    const { order, centres, count } = this;
    for (let rank = 1; rank < count; rank++) {
      const [a, b] = [order[rank - 1], order[rank]];
      if (centres[a] > centres[b] || (centres[a] === centres[b] && a > b)) return false;
    }
    return true;
  }

  /** `partitionPoint` with no callback, and no branch but for ties: each would be guessed wrong half the time. */
  private rankOf(index: number): number {
    const { centres, order } = this;
    const centre = centres[index];
    let low = 0;
    for (let left = this.count; left > 0; left >>= 1) {
      const other = order[low + (left >> 1)];
      const isBefore = centres[other] === centre ? Number(other < index) : Number(centres[other] < centre);
      low += isBefore * ((left + 1) >> 1);
    }
    return low;
  }

  private renumberFrom(index: number, shift: number): void {
    const { order, count } = this;
    // The mask is all ones from `index` on. A branch here would be guessed wrong half the time.
    for (let rank = 0; rank < count; rank++) order[rank] += shift & ((index - 1 - order[rank]) >> 31);
  }

  private refit(fromRank: number, toRank: number): void {
    const { order, count } = this;
    for (let rank = Math.max(fromRank, 0); rank < Math.min(toRank, count); rank++)
      this.setSigma(order[rank], this.sigmaFor(this.gapAt(rank)));
  }

  /** In the order of memory, which for many kernels is far quicker than that of their centres. */
  private refitAll(): void {
    const { order, count } = this;
    const gaps = spareGaps(count);
    if (this.isSorted || !writeWideGaps(gaps, this.centres.subarray(0, count), this.least)) {
      this.sort();
      for (let rank = 0; rank < count; rank++) gaps[order[rank]] = this.gapAt(rank);
    }
    for (let index = 0; index < count; index++) this.setSigma(index, this.sigmaFor(gaps[index]));
  }

  private sigmaFor(gap: number): number {
    return this.scale * clamp(gap, this.least, this.most);
  }

  private gapAt(rank: number): number {
    const { order, centres, count } = this;
    const centre = centres[order[rank]];
    if (count === 1) return Math.max(centre, 1 - centre);
    const before = rank > 0 ? centre - centres[order[rank - 1]] : 0;
    const after = rank + 1 < count ? centres[order[rank + 1]] - centre : 0;
    return Math.max(before, after);
  }

  private setSigma(index: number, sigma: number): void {
    const precision = 1 / sigma;
    if (precision === this.precisions[index]) return;
    this.precisions[index] = precision;
    const logMassInRange = logNormalMass((0.5 - this.centres[index]) * precision, precision);
    this.logScales[index] = this.logScaleOf(precision, logMassInRange);
    this.changes?.add(index);
  }
}
