import { withRoom } from '../../../columns.ts';
import { clamp } from '../../../maths.ts';
import type { NumericAxis } from '../axis.ts';
import { type Bandwidth, type Kernels, NormalKernels } from '../kernels.ts';

/** Past this many, copying every kernel is about as quick as keeping track. */
const MOST_SINGLE = 256;

/** Beyond any index, and unlike Infinity a small integer, which engines index by more quickly. */
const NONE = 1e9;

/** The kernels that have changed since a copy of them last caught up. */
export class Changes {
  /** All from this index on… */
  from = 0;
  /** …and these. */
  single: number[] = [];

  add(index: number): void {
    if (index >= this.from) return;
    if (this.single.length < MOST_SINGLE) this.single.push(index);
    else this.from = 0;
  }

  addFrom(index: number): void {
    this.from = Math.min(this.from, index);
  }

  clear(): void {
    this.from = NONE;
    this.single = [];
  }
}

/**
 * Keeps normal kernels up to date. A trial that comes or goes changes only its neighbours' σ, so the sorted order
 * and every other kernel's normaliser are kept.
 */
export class IncrementalKernels extends NormalKernels implements Kernels {
  /** The trials' kernels by centre, ties in trial order. */
  private order = new Int32Array(0);
  /** Sorting is put off, because kernels that all have one σ can do without it. */
  private isSorted = true;
  private least = Number.NaN;
  private most = Number.NaN;
  private scale = 1;

  constructor(
    axis: NumericAxis,
    private readonly changes?: Changes,
  ) {
    super(axis);
  }

  reset(trials: readonly number[], column: Float64Array): void {
    const count = trials.length;
    const hadAsMany = this.count === count;
    this.count = count;
    this.reserve(count + 1);
    const { centres } = this;
    for (let index = 0; index < count; index++) centres[index] = column[trials[index]];
    // New bounds seldom change the order.
    this.isSorted &&= hadAsMany && this.isInOrder();
    this.precisions.fill(Number.NaN);
    this.placePrior();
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
    if (least < most) this.refit(0, this.count);
    else for (let index = 0; index < this.count; index++) this.setSigma(index, scale * most);
  }

  private reserve(kernels: number): void {
    if (kernels <= this.centres.length) return;
    this.centres = withRoom(this.centres, kernels, Float64Array);
    this.precisions = withRoom(this.precisions, kernels, Float64Array);
    this.logScales = withRoom(this.logScales, kernels, Float64Array);
    this.order = withRoom(this.order, kernels, Int32Array);
  }

  private sort(): void {
    if (this.isSorted) return;
    const { order, centres, count } = this;
    for (let index = 0; index < count; index++) order[index] = index;
    order.subarray(0, count).sort((a, b) => centres[a] - centres[b] || a - b);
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
    this.sort();
    const { order, count, least, most, scale } = this;
    for (let rank = Math.max(fromRank, 0); rank < Math.min(toRank, count); rank++)
      this.setSigma(order[rank], scale * clamp(this.gapAt(order, rank), least, most));
  }

  protected override setSigma(index: number, sigma: number): void {
    if (1 / sigma === this.precisions[index]) return;
    super.setSigma(index, sigma);
    this.changes?.add(index);
  }
}
