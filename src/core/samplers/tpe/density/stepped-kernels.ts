import { withRoom } from '../../../columns.ts';
import type { Bandwidth } from './kernels.ts';
import { recalledLogMass } from './mass-memo.ts';
import { NormalKernels } from './normal-kernels.ts';

const SLOTS = 1024;
/** From so many kernels on, it pays to find those that are alike. */
const CROWD = 128;

/** Truncated normals on a discrete range: a value has the mass of the cell that rounds to it. */
export class SteppedKernels extends NormalKernels {
  /** Kernels that stand for others with their centre and σ, and each kernel's place in that list. */
  private examples: number[] | undefined;
  private places = new Int32Array(0);
  /** The examples' log masses at one coordinate, which is asked about for one run of kernels after another. */
  private table = new Float64Array(0);
  private tabled = Number.NaN;

  override settle(bandwidth: Bandwidth): void {
    super.settle(bandwidth);
    this.examples = undefined;
    this.tabled = Number.NaN;
  }

  override addLogDensities(coordinate: number, from: number, to: number, sums: Float64Array): void {
    if (coordinate !== this.tabled && to - from >= CROWD) this.tabulate(coordinate, to - from);
    if (coordinate === this.tabled) {
      const { table, places } = this;
      for (let k = from; k < to; k++) sums[k] += table[places[k]];
    } else {
      const { middle, width } = this.axis.cellAround(coordinate);
      for (let k = from; k < to; k++) sums[k] += this.logMassOf(k, middle, width);
    }
  }

  protected override logScaleOf(_precision: number, logMassInRange: number): number {
    return -logMassInRange;
  }

  private logMassOf(kernel: number, cellMiddle: number, cellWidth: number): number {
    const precision = this.precisions[kernel];
    const middle = Math.abs(cellMiddle - this.centres[kernel]) * precision;
    return this.logScales[kernel] + recalledLogMass(middle, cellWidth * precision);
  }

  /** Does nothing if there are more examples than `most`. */
  private tabulate(coordinate: number, most: number): void {
    this.examples ??= this.findExamples();
    const { examples } = this;
    if (examples.length > most) return;
    const { middle, width } = this.axis.cellAround(coordinate);
    this.table = withRoom(this.table, examples.length, Float64Array);
    for (let place = 0; place < examples.length; place++)
      this.table[place] = this.logMassOf(examples[place], middle, width);
    this.tabled = coordinate;
  }

  private findExamples(): number[] {
    const { centres, precisions, count } = this;
    this.places = withRoom(this.places, count + 1, Int32Array);
    const examples = [0];
    const lastInSlot = new Int32Array(SLOTS);
    for (let k = 0; k <= count; k++) {
      const slot = (centres[k] * SLOTS) & (SLOTS - 1);
      const other = examples[lastInSlot[slot]];
      if (centres[other] !== centres[k] || precisions[other] !== precisions[k])
        lastInSlot[slot] = examples.push(k) - 1;
      this.places[k] = lastInSlot[slot];
    }
    return examples;
  }
}
