import { withRoom } from '../../../columns.ts';
import type { Bandwidth } from '../kernels.ts';
import { logNormalMass } from '../normal.ts';
import { IncrementalKernels } from './incremental-kernels.ts';

/** As a share of σ. On a finer grid, distances seldom repeat. */
const FINEST_CELL = 0.01;
const MEMO_BITS = 15;
/** Recent [middle, width, log mass] triples. Trials on a grid repeat the same few distances and σ. */
const memo = new Float64Array(3 << MEMO_BITS);
const key = new Float64Array(1);
const keyWords = new Int32Array(key.buffer);

/** `logNormalMass`, for the cells of a grid. */
function cachedLogMass(middle: number, width: number): number {
  if (width < FINEST_CELL) return logNormalMass(middle, width);
  // By its bits, since equal distances on a grid differ in the last one and would keep evicting each other.
  key[0] = middle + width * Math.PI;
  const slot = 3 * (Math.imul(keyWords[0] ^ keyWords[1], 2654435761) >>> (32 - MEMO_BITS));
  if (memo[slot] !== middle || memo[slot + 1] !== width) {
    memo[slot] = middle;
    memo[slot + 1] = width;
    memo[slot + 2] = logNormalMass(middle, width);
  }
  return memo[slot + 2];
}

const SLOTS = 1024;

/** Truncated normals on a discrete range: a value has the mass of the cell that rounds to it. */
export class SteppedKernels extends IncrementalKernels {
  /** One kernel for each distinct centre and σ, and each kernel's place in that list. */
  private distinct: number[] | undefined;
  private places = new Int32Array(0);
  /** Their log masses at one coordinate, which a marginal asks about again. */
  private table = new Float64Array(0);
  private tabled = Number.NaN;

  override settle(bandwidth: Bandwidth): void {
    super.settle(bandwidth);
    this.distinct = undefined;
    this.tabled = Number.NaN;
  }

  override addLogDensities(coordinate: number, sums: Float64Array): void {
    if (coordinate !== this.tabled) this.tabulate(coordinate);
    const { table, places, count } = this;
    for (let k = 0; k <= count; k++) sums[k] += table[places[k]];
  }

  protected override logScaleOf(_precision: number, logMassInRange: number): number {
    return -logMassInRange;
  }

  private tabulate(coordinate: number): void {
    this.distinct ??= this.findDistinct();
    const { distinct, centres, precisions, logScales } = this;
    const { middle, width } = this.axis.cellAround(coordinate);
    this.table = withRoom(this.table, distinct.length, Float64Array);
    for (let place = 0; place < distinct.length; place++) {
      const k = distinct[place];
      this.table[place] =
        logScales[k] + cachedLogMass(Math.abs(middle - centres[k]) * precisions[k], width * precisions[k]);
    }
    this.tabled = coordinate;
  }

  private findDistinct(): number[] {
    const { centres, precisions, count } = this;
    this.places = withRoom(this.places, count + 1, Int32Array);
    const distinct = [0];
    const lastInSlot = new Int32Array(SLOTS);
    for (let k = 0; k <= count; k++) {
      const slot = (centres[k] * SLOTS) & (SLOTS - 1);
      const other = distinct[lastInSlot[slot]];
      if (centres[other] !== centres[k] || precisions[other] !== precisions[k])
        lastInSlot[slot] = distinct.push(k) - 1;
      this.places[k] = lastInSlot[slot];
    }
    return distinct;
  }
}
