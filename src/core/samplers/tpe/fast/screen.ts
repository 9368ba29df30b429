import { indexOfHighest } from '../../../sorted.ts';
import type { Point } from '../axis.ts';
import type { ParzenMixture } from '../mixture.ts';
import { BLOCK, MOST_KERNELS, type VectorUnit } from './vector-unit.ts';

/** The log of an empty sum. −Infinity would give NaN when taken from itself. */
const NOTHING = -1e30;

const BYTES = Float32Array.BYTES_PER_ELEMENT;
/** The relative error of one operation in single precision, with some to spare. */
const ROUNDING = 1e-7;
/** The error of one call of `addKernels`, from its two series and from adding up. */
const CALL_ERROR = 1e-4;
/** A kernel this far below the log of the sum is lost in it, however heavy. */
const REACH = 40;

// The columns. After these, each continuous axis has its centres, its precisions and perhaps its log scales.
const WEIGHTS = 0;
const LOG_SCALES = 1;
const BASES = 2;
const FIRST_AXIS = 3;

/** A term of the score: the joint density, or that along one axis: a run of the continuous axes, and some discrete ones. */
interface Term {
  isJoint: boolean;
  /** The weight of its log l − log g in the score. */
  share: number;
  from: number;
  to: number;
  discreteAxes: readonly number[];
}

/** A copy of a mixture in the vector unit's cells, with a column for each quantity and a row for each kernel. */
class Float32Mixture {
  /** The kernels, padded to whole blocks. */
  rows = 0;
  private start = 0;
  private capacity = 0;
  private readonly columnsPerAxis: number;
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

  /** The first cell after its own. */
  get end(): number {
    return this.cellOf(FIRST_AXIS + this.columnsPerAxis * this.mixture.kernels.continuous.length);
  }

  /** Catches up with the mixture, in the cells from `start` on. Unless they are `intact`, all are written anew. */
  update(start: number, intact: boolean): void {
    const { size, rawWeights, kernels } = this.mixture;
    const { changes } = kernels;
    this.rows = BLOCK * Math.ceil(size / BLOCK);
    if (!intact || start !== this.start || size > this.capacity) {
      this.start = start;
      // An odd number of blocks keeps the columns from competing for the same lines of the cache.
      if (size > this.capacity) this.capacity = BLOCK * (Math.ceil((1.5 * size) / BLOCK) | 1);
      this.unit.reserve(this.end);
      this.unit.cells.fill(0, start, this.end);
      changes.addFrom(0);
    }
    if (changes.from === 0) {
      this.precision = 0;
      this.logScale = 0;
    }
    for (const row of changes.single) if (row < changes.from) this.copyRows(row, row + 1);
    if (changes.from < size) this.copyRows(changes.from, size);
    if (changes.from <= size) this.pad(size);
    changes.clear();
    rawWeights.writeTo(this.unit.cells, this.cellOf(WEIGHTS));
  }

  /** Adds rows `from` to `to` to the log of a weighted sum. The point's continuous coordinates begin at `cell`. */
  addRows(sofar: number, term: Term, point: Point, cell: number, from: number, to: number): number {
    const { capacity, columnsPerAxis } = this;
    const centres = FIRST_AXIS + columnsPerAxis * term.from;
    const isMixed = term.discreteAxes.length > 0;
    if (isMixed) this.writeBases(term, point, from, to);
    const bases = isMixed ? BASES : term.isJoint ? LOG_SCALES : centres + 2;
    return this.unit.addKernels(
      sofar,
      BYTES * (to - from),
      BYTES * (this.cellOf(WEIGHTS) + from),
      BYTES * (this.cellOf(bases) + from),
      BYTES * (this.cellOf(centres) + from),
      BYTES * capacity,
      BYTES * capacity * columnsPerAxis,
      BYTES * (cell + term.from),
      BYTES * (cell + term.to),
    );
  }

  /**
   * How far `logSum` can be from the truth. The squares of a kernel that matters add up to at most `squares`.
   * Rounding a coordinate in [0, 1] shifts each z by its precision, and every later operation costs a share of them.
   */
  errorOf(logSum: number, { from, to }: Term): number {
    const axes = to - from;
    const calls = 8 + this.rows / MOST_KERNELS;
    const squares = this.logScale + Math.abs(logSum) + REACH;
    const shifts = 4 * this.precision * Math.sqrt(axes * squares);
    const error = calls * CALL_ERROR + ROUNDING * (shifts + (2 * axes + calls + 12) * squares);
    // Beyond this, a kernel out of reach might be rounded into it.
    return error < 1 ? error : Infinity;
  }

  private cellOf(column: number): number {
    return this.start + column * this.capacity;
  }

  private copyRows(from: number, to: number): void {
    const { capacity, columnsPerAxis } = this;
    const { cells } = this.unit;
    const { continuous } = this.mixture.kernels;
    const sums = this.cellOf(LOG_SCALES);
    let sharpest = this.precision;
    let extent = 0;
    for (let row = from; row < to; row++) cells[sums + row] = 0;
    for (let axis = 0; axis < continuous.length; axis++) {
      const { centres, precisions, logScales } = continuous[axis];
      const column = this.cellOf(FIRST_AXIS + columnsPerAxis * axis);
      let largest = 0;
      for (let row = from; row < to; row++) {
        const precision = precisions[row] * Math.SQRT1_2;
        const logScale = logScales[row];
        cells[column + row] = centres[row];
        cells[column + capacity + row] = precision;
        if (columnsPerAxis > 2) cells[column + 2 * capacity + row] = logScale;
        cells[sums + row] += logScale;
        if (precision > sharpest) sharpest = precision;
        if (Math.abs(logScale) > largest) largest = Math.abs(logScale);
      }
      extent += largest;
    }
    this.precision = sharpest;
    this.logScale = Math.max(this.logScale, extent);
  }

  /** Makes the rows that fill the last block add nothing. */
  private pad(size: number): void {
    const { cells } = this.unit;
    const blank = (column: number): void => {
      for (let row = size; row < this.rows; row++) cells[this.cellOf(column) + row] = NOTHING;
    };
    blank(LOG_SCALES);
    blank(BASES);
    if (this.columnsPerAxis > 2)
      for (let column = FIRST_AXIS + 2; this.cellOf(column) < this.end; column += 3) blank(column);
    for (let row = size; row < this.rows; row++) cells[this.cellOf(WEIGHTS) + row] = 0;
  }

  /** The discrete axes are summed exactly, and join the part of each kernel that no coordinate changes. */
  private writeBases({ isJoint, discreteAxes }: Term, point: Point, from: number, to: number): void {
    const { kernels, size } = this.mixture;
    const { cells } = this.unit;
    const end = Math.min(to, size);
    const sums = kernels.sumAlong(discreteAxes, point, from, end);
    const bases = this.cellOf(BASES);
    const logScales = this.cellOf(LOG_SCALES);
    for (let row = from; row < end; row++)
      cells[bases + row] = sums[row] + (isJoint ? cells[logScales + row] : 0);
  }
}

const FIRST_BATCH = 2 * BLOCK;

function termsOf({ kernels }: ParzenMixture, marginalShare: number): Term[] {
  const { continuousAxes, discreteAxes } = kernels;
  const joint = { isJoint: true, share: 1, from: 0, to: continuousAxes.length, discreteAxes };
  if (marginalShare === 0) return [joint];
  const marginal = (from: number, to: number, axes: number[]): Term => ({
    isJoint: false,
    share: marginalShare,
    from,
    to,
    discreteAxes: axes,
  });
  return [
    joint,
    ...continuousAxes.map((_, place) => marginal(place, place + 1, [])),
    ...discreteAxes.map((axis) => marginal(0, 0, [axis])),
  ];
}

/**
 * Rules out candidates by scores in single precision, each with a bound on its error. g is summed from the newest
 * trial back, and only grows, so most candidates are out long before it is whole.
 */
export class Screen {
  private readonly id = Symbol();
  private readonly terms: Term[];
  private readonly below: Float32Mixture;
  private readonly above: Float32Mixture;
  private readonly continuousAxes: readonly number[];
  private points: readonly Point[] = [];
  private firstPointCell = 0;
  // By candidate, and kept between decisions: making them anew costs more than a small decision's arithmetic.
  /** l's part of the score, and its error. */
  private gains = new Float64Array(0);
  private gainErrors = new Float64Array(0);
  /** g so far, for each term. */
  private logSums = new Float64Array(0);
  /** Bounds on the score, but for a constant that all share. The lower one holds once g is whole. */
  private upperBounds = new Float64Array(0);
  private lowerBounds = new Float64Array(0);

  constructor(
    private readonly unit: VectorUnit,
    below: ParzenMixture,
    above: ParzenMixture,
    marginalShare: number,
  ) {
    this.terms = termsOf(below, marginalShare);
    this.below = new Float32Mixture(unit, below, marginalShare !== 0);
    this.above = new Float32Mixture(unit, above, marginalShare !== 0);
    this.continuousAxes = below.kernels.continuousAxes;
  }

  /** The indices, ascending, of the points that may have the highest score. Usually there is one. */
  shortlist(points: readonly Point[]): number[] {
    this.load(points);
    const { upperBounds, lowerBounds } = this;
    const { rows } = this.above;
    // With marginals, a part of g rules out too few candidates to pay for the further calls.
    const begun = Math.max(rows - (this.terms.length > 1 ? MOST_KERNELS : FIRST_BATCH), 0);
    for (let index = 0; index < points.length; index++) {
      this.sumBelow(index);
      this.addAbove(index, begun, rows);
    }
    // The likeliest winner goes first, to set a high bar for the rest.
    const likeliest = indexOfHighest(upperBounds);
    let bar = -Infinity;
    for (let turn = 0; turn < points.length; turn++) {
      const index = (likeliest + turn) % points.length;
      let left = begun;
      while (left > 0 && !(upperBounds[index] < bar)) {
        const from = Math.max(left - Math.min(2 * (rows - left), MOST_KERNELS), 0);
        this.addAbove(index, from, left);
        left = from;
      }
      if (left === 0 && lowerBounds[index] > bar) bar = lowerBounds[index];
    }
    const kept: number[] = [];
    for (let index = 0; index < points.length; index++) if (!(upperBounds[index] < bar)) kept.push(index);
    return kept;
  }

  private load(points: readonly Point[]): void {
    const { unit, below, above, continuousAxes } = this;
    const intact = unit.lastWriter === this.id;
    unit.lastWriter = this.id;
    below.update(MOST_KERNELS, intact);
    above.update(below.end, intact);
    this.points = points;
    this.firstPointCell = above.end;
    unit.reserve(this.cellOf(points.length));
    const { cells } = unit;
    for (let index = 0, cell = this.firstPointCell; index < points.length; index++) {
      const point = points[index];
      for (let axis = 0; axis < continuousAxes.length; axis++) cells[cell++] = point[continuousAxes[axis]];
    }
    if (this.gains.length !== points.length) {
      this.gains = new Float64Array(points.length);
      this.gainErrors = new Float64Array(points.length);
      this.upperBounds = new Float64Array(points.length);
      this.lowerBounds = new Float64Array(points.length);
      this.logSums = new Float64Array(points.length * this.terms.length);
    }
    this.logSums.fill(NOTHING);
  }

  private cellOf(index: number): number {
    return this.firstPointCell + index * this.continuousAxes.length;
  }

  private sumBelow(index: number): void {
    const { below, terms } = this;
    const point = this.points[index];
    const cell = this.cellOf(index);
    let gain = 0;
    let error = 0;
    for (let place = 0; place < terms.length; place++) {
      const term = terms[place];
      let logSum = NOTHING;
      for (let from = 0; from < below.rows; from += MOST_KERNELS)
        logSum = below.addRows(logSum, term, point, cell, from, Math.min(from + MOST_KERNELS, below.rows));
      gain += term.share * logSum;
      error += term.share * below.errorOf(logSum, term);
    }
    this.gains[index] = gain;
    this.gainErrors[index] = error;
  }

  private addAbove(index: number, from: number, to: number): void {
    const { above, terms, logSums } = this;
    const point = this.points[index];
    const cell = this.cellOf(index);
    let score = this.gains[index];
    let error = this.gainErrors[index];
    for (let place = 0, slot = index * terms.length; place < terms.length; place++, slot++) {
      const term = terms[place];
      const logSum = above.addRows(logSums[slot], term, point, cell, from, to);
      logSums[slot] = logSum;
      score -= term.share * logSum;
      error += term.share * above.errorOf(logSum, term);
    }
    this.upperBounds[index] = score + error;
    this.lowerBounds[index] = score - error;
  }
}
