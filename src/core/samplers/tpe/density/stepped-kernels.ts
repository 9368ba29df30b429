import { logNormalMass } from './normal.ts';
import { NormalKernels } from './normal-kernels.ts';

const MEMO_SLOTS = 1024;

/** Truncated normals on a discrete range: a value has the mass of the cell that rounds to it. */
export class SteppedKernels extends NormalKernels {
  /** Recent [middle, width, log mass] triples. Trials on a grid repeat the same few distances and σ. */
  private readonly memo = new Float64Array(3 * MEMO_SLOTS);

  override addLogDensities(coordinate: number, from: number, to: number, sums: Float64Array): void {
    const { centres, precisions, logScales, memo } = this;
    const { middle: cellMiddle, width: cellWidth } = this.axis.cellAround(coordinate);
    for (let k = from; k < to; k++) {
      const offset = cellMiddle - centres[k];
      const middle = Math.abs(offset) * precisions[k];
      const width = cellWidth * precisions[k];
      // By the signed offset: equal distances to the left and right differ in the last bit, and would share a slot.
      const slot = 3 * (((offset + 1) * MEMO_SLOTS + width * 104729.73) & (MEMO_SLOTS - 1));
      if (memo[slot] !== middle || memo[slot + 1] !== width) {
        memo[slot] = middle;
        memo[slot + 1] = width;
        memo[slot + 2] = logNormalMass(middle, width);
      }
      sums[k] += logScales[k] + memo[slot + 2];
    }
  }

  protected override logScaleOf(_precision: number, logMassInRange: number): number {
    return -logMassInRange;
  }
}
