import { log } from '../../../maths.ts';
import type { ChoiceKernels, NormalKernels } from '../kernels.ts';
import type { ParzenMixture } from '../mixture.ts';
import { BLOCK, MOST_KERNELS, type VectorUnit } from './vector-unit.ts';

/** The log of an empty sum. −Infinity would give NaN when taken from itself. */
export const NOTHING = -1e30;
/** A point has its coordinate along each axis, and on a grid half the width of its cell. */
export const CELLS_PER_AXIS = 2;

const BYTES = Float32Array.BYTES_PER_ELEMENT;
/** The relative error of one operation in single precision, with some to spare. */
const ROUNDING = 1e-7;
/** The error of one call of `addKernels`, from its two series and from adding up. */
const CALL_ERROR = 1e-4;
/** The kernels that it skips, over all calls, count for at most this share of the sum… */
const SKIPPED = 1e-4;
/** …or e times that, where rounding has hidden some. */
const SKIP_ERROR = 3e-4;
/** The error of a log mass along one grid: 1.7e-4 from the fit, 7e-5 from widening a cell, and the rest rounding. */
export const CELL_ERROR = 4e-4;
/** A kernel this far below the log of the sum is lost in it, however heavy. */
const REACH = 40;

// The columns. After these, each axis has its centres, its precisions and perhaps its log scales.
const WEIGHTS = 0;
const LOG_SCALES = 1;
const FIRST_AXIS = 2;

/**
 * A term of the score: the joint density, or that along one axis. The axes are taken in the order continuous, choices,
 * grids, and the term's run of them begins at `from`, reaches the other two kinds at `choices` and `grids`, and ends at `to`.
 */
export interface Term {
  isJoint: boolean;
  /** The weight of its log l − log g in the score. */
  share: number;
  from: number;
  choices: number;
  grids: number;
  to: number;
}

/**
 * A copy of a mixture in the vector unit's cells, with a column for each quantity and a row for each kernel. Its sums
 * leave out a constant, and along a grid also the width of the point's cell, which cancels between l and g.
 */
export class Float32Mixture {
  /** The kernels, padded to whole blocks. */
  rows = 0;
  private start = 0;
  private capacity = 0;
  private readonly columnsPerAxis: number;
  /** A kernel may be skipped if it lies this far below the log of the sum so far, or below another kernel. */
  private belowSum = 0;
  private belowKernel = 0;
  /** The largest of any kernel, which set how much is lost to rounding. */
  private precision = Number.NaN;
  private logScale = Number.NaN;

  constructor(
    private readonly unit: VectorUnit,
    private readonly mixture: ParzenMixture,
    withMarginals: boolean,
  ) {
    this.columnsPerAxis = withMarginals ? 3 : 2;
  }

  /** How many cells it needs for the mixture as that now is. The number never falls. */
  room(): number {
    const { size, kernels } = this.mixture;
    // An odd number of blocks keeps the columns from competing for the same lines of the cache.
    if (size > this.capacity) this.capacity = BLOCK * (Math.ceil((1.5 * size) / BLOCK) | 1);
    return this.capacity * (FIRST_AXIS + this.columnsPerAxis * kernels.along.length);
  }

  /** Takes the cells from `start` on, which the next update fills. */
  moveTo(start: number): void {
    this.start = start;
    this.mixture.kernels.changes.addFrom(0);
  }

  /** Catches up with the mixture. */
  update(): void {
    const { size, rawWeights, kernels } = this.mixture;
    const { changes } = kernels;
    this.rows = BLOCK * Math.ceil(size / BLOCK);
    if (changes.from === 0) {
      this.precision = 0;
      this.logScale = 0;
    }
    // The prior's row follows the smoothing of choices, which no change tells of.
    changes.addFrom(size - 1);
    for (const row of changes.single) if (row < changes.from) this.copyRows(row, row + 1);
    this.copyRows(changes.from, size);
    this.pad(size);
    changes.clear();
    rawWeights.writeTo(this.unit.cells, this.cellOf(WEIGHTS));
    for (let place = 0; place < kernels.choices.length; place++) {
      const [other, own] = kernels.choices[place].logMasses;
      const losses = this.centresOf(kernels.continuous.length + place) + this.capacity;
      this.unit.cells.fill(own - other, losses, losses + size);
    }
    this.belowSum = log(rawWeights.total / SKIPPED);
    this.belowKernel = this.belowSum - log(rawWeights.least);
  }

  /** Adds rows `from` to `to` to the log of a weighted sum, for the point that begins at `cell`. */
  addRows(sofar: number, term: Term, cell: number, from: number, to: number): number {
    const { capacity } = this;
    const centres = this.centresOf(term.from);
    return this.unit.addKernels(
      sofar,
      sofar - this.belowSum,
      this.belowKernel,
      BYTES * (to - from),
      BYTES * (this.cellOf(WEIGHTS) + from),
      BYTES * ((term.isJoint ? this.cellOf(LOG_SCALES) : centres + 2 * capacity) + from),
      BYTES * (centres + from),
      BYTES * capacity,
      BYTES * capacity * this.columnsPerAxis,
      BYTES * (cell + CELLS_PER_AXIS * term.from),
      BYTES * (cell + CELLS_PER_AXIS * term.choices),
      BYTES * (cell + CELLS_PER_AXIS * term.grids),
      BYTES * (cell + CELLS_PER_AXIS * term.to),
    );
  }

  /**
   * How far `logSum` can be from the truth. The losses of a kernel that matters add up to at most `losses`. Rounding a
   * coordinate in [0, 1] or the edge of a cell shifts each z by 2.4 roundings of its precision, and the loss by 2z
   * times that, or 2z + 1.2 on a grid. Every later operation costs a share of the losses.
   */
  errorOf(logSum: number, term: Term): number {
    const axes = term.to - term.from;
    const grids = term.to - term.grids;
    const calls = Math.min(this.rows / BLOCK, 8 + this.rows / MOST_KERNELS);
    const losses = this.logScale + Math.abs(logSum) + REACH;
    const shifts = 5 * this.precision * (Math.sqrt(axes * losses) + grids);
    const discrete = term.choices < term.to ? SKIP_ERROR + grids * CELL_ERROR : 0;
    const error = calls * CALL_ERROR + discrete + ROUNDING * (shifts + (2 * axes + calls + 12) * losses);
    // Beyond this, a kernel out of reach might be rounded into it.
    return error < 1 ? error : Infinity;
  }

  private cellOf(column: number): number {
    return this.start + column * this.capacity;
  }

  private centresOf(place: number): number {
    return this.cellOf(FIRST_AXIS + this.columnsPerAxis * place);
  }

  private copyRows(from: number, to: number): void {
    const { continuous, choices, grids } = this.mixture.kernels;
    const { cells } = this.unit;
    const sums = this.cellOf(LOG_SCALES);
    for (let row = from; row < to; row++) cells[sums + row] = 0;
    let place = 0;
    let extent = 0;
    for (const kernels of continuous) extent += this.copyNormals(kernels, false, place++, from, to);
    for (const kernels of choices) extent += this.copyChoices(kernels, place++, from, to);
    for (const kernels of grids) extent += this.copyNormals(kernels, true, place++, from, to);
    this.logScale = Math.max(this.logScale, extent);
  }

  /** Gives the size of the largest log scale. */
  private copyNormals(
    kernels: NormalKernels,
    isGrid: boolean,
    place: number,
    from: number,
    to: number,
  ): number {
    const { centres, precisions, logScales } = kernels;
    const { capacity, columnsPerAxis } = this;
    const { cells } = this.unit;
    const column = this.centresOf(place);
    const sums = this.cellOf(LOG_SCALES);
    let largest = 0;
    let precision = Number.NaN;
    let logPeak = 0;
    for (let row = from; row < to; row++) {
      if (precisions[row] !== precision) {
        precision = precisions[row];
        // A grid's own log scales are for masses, and these are for densities.
        if (isGrid) logPeak = log(precision);
        this.precision = Math.max(this.precision, precision * Math.SQRT1_2);
      }
      const logScale = logScales[row] + logPeak;
      cells[column + row] = centres[row];
      cells[column + capacity + row] = precision * Math.SQRT1_2;
      if (columnsPerAxis > 2) cells[column + 2 * capacity + row] = logScale;
      cells[sums + row] += logScale;
      if (Math.abs(logScale) > largest) largest = Math.abs(logScale);
    }
    return largest;
  }

  /** A trial's own choice counts as 0. The prior has no choice of its own, and its log scale makes up for the loss. */
  private copyChoices(
    { centres, choices, logMasses }: ChoiceKernels,
    place: number,
    from: number,
    to: number,
  ): number {
    const { capacity, columnsPerAxis } = this;
    const { cells } = this.unit;
    const column = this.centresOf(place);
    const sums = this.cellOf(LOG_SCALES);
    const priorScale = to > centres.length ? -log(choices) - logMasses[0] : 0;
    for (let row = from; row < to; row++) {
      const isPrior = row === centres.length;
      const logScale = isPrior ? priorScale : 0;
      cells[column + row] = isPrior ? -1 : centres[row];
      if (columnsPerAxis > 2) cells[column + 2 * capacity + row] = logScale;
      cells[sums + row] += logScale;
    }
    return Math.abs(priorScale);
  }

  /** Makes the rows that fill the last block add nothing. */
  private pad(size: number): void {
    const { cells } = this.unit;
    const marginals = this.columnsPerAxis > 2 ? this.mixture.kernels.along.length : 0;
    for (let row = size; row < this.rows; row++) {
      cells[this.cellOf(WEIGHTS) + row] = 0;
      cells[this.cellOf(LOG_SCALES) + row] = NOTHING;
      for (let place = 0; place < marginals; place++)
        cells[this.centresOf(place) + 2 * this.capacity + row] = NOTHING;
    }
  }
}
