import { clamp } from '../../../maths.ts';
import { indexOfHighest } from '../../../sorted.ts';
import type { Point } from '../axis.ts';
import type { ParzenMixture } from '../mixture.ts';
import { CELLS_PER_AXIS, Float32Mixture, NOTHING, type Term } from './float32-mixture.ts';
import type { KernelProduct } from './kernel-product.ts';
import { BLOCK, MOST_KERNELS, type VectorUnit } from './vector-unit.ts';

const FIRST_BATCH = 2 * BLOCK;
/** A candidate's twin is looked for among this many, since a value that repeats much is drawn early. */
const MOST_COMPARED = 24;

function termsOf({ along, continuous, choices }: KernelProduct, marginalShare: number): Term[] {
  const term = (isJoint: boolean, from: number, to: number): Term => ({
    isJoint,
    share: isJoint ? 1 : marginalShare,
    from,
    choices: clamp(continuous.length, from, to),
    grids: clamp(continuous.length + choices.length, from, to),
    to,
  });
  const marginals = marginalShare === 0 ? [] : along.map((_, place) => term(false, place, place + 1));
  return [term(true, 0, along.length), ...marginals];
}

/**
 * Rules out candidates by scores in single precision, each with a bound on its error. g is summed from the newest
 * trial back, and only grows, so most candidates are out long before it is whole.
 */
export class Screen {
  private readonly terms: Term[];
  private readonly below: Float32Mixture;
  private readonly above: Float32Mixture;
  private readonly kernels: KernelProduct;
  /** How many of the unit's cells it has, and from which era. The points come last, with room for the most so far. */
  private allotted = 0;
  private era = 0;
  private firstPointCell = 0;
  private mostPoints = 0;
  // By candidate, and kept between decisions: making them anew costs more than a small decision's arithmetic.
  /** l's part of the score, and its error. */
  private gains = new Float64Array(0);
  private gainErrors = new Float64Array(0);
  /** Bounds on the score, but for a constant that all share. The lower one holds once g is whole. */
  private upperBounds = new Float64Array(0);
  private lowerBounds = new Float64Array(0);
  // By candidate and term.
  /** Where its sums are kept. Candidates with the same values along a term's axes share them. */
  private slots = new Int32Array(0);
  private belowSums = new Float64Array(0);
  /** g so far, which has the rows from `firstRows` on. */
  private aboveSums = new Float64Array(0);
  private firstRows = new Int32Array(0);

  constructor(
    private readonly unit: VectorUnit,
    below: ParzenMixture,
    above: ParzenMixture,
    marginalShare: number,
  ) {
    this.terms = termsOf(below.kernels, marginalShare);
    this.below = new Float32Mixture(unit, below, marginalShare !== 0);
    this.above = new Float32Mixture(unit, above, marginalShare !== 0);
    this.kernels = below.kernels;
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
      this.addAbove(index, begun);
    }
    // The likeliest winner goes first, to set a high bar for the rest.
    const likeliest = indexOfHighest(upperBounds);
    let bar = -Infinity;
    for (let turn = 0; turn < points.length; turn++) {
      const index = (likeliest + turn) % points.length;
      let left = begun;
      while (left > 0 && !(upperBounds[index] < bar)) {
        left = Math.max(left - Math.min(2 * (rows - left), MOST_KERNELS), 0);
        this.addAbove(index, left);
      }
      if (left === 0 && lowerBounds[index] > bar) bar = lowerBounds[index];
    }
    const kept: number[] = [];
    for (let index = 0; index < points.length; index++) if (!(upperBounds[index] < bar)) kept.push(index);
    return kept;
  }

  private load(points: readonly Point[]): void {
    const { unit, below, above } = this;
    this.mostPoints = Math.max(this.mostPoints, points.length);
    const mixtureCells = below.room() + above.room();
    const needed = mixtureCells + this.mostPoints * CELLS_PER_AXIS * this.kernels.along.length;
    if (needed !== this.allotted || this.era !== unit.era) {
      const start = unit.allot(needed);
      below.moveTo(start);
      above.moveTo(start + below.room());
      this.firstPointCell = start + mixtureCells;
      this.allotted = needed;
      this.era = unit.era;
    }
    below.update();
    above.update();
    for (let index = 0; index < points.length; index++) this.write(points[index], this.cellOf(index));
    if (this.gains.length !== points.length) {
      const slots = points.length * this.terms.length;
      this.gains = new Float64Array(points.length);
      this.gainErrors = new Float64Array(points.length);
      this.upperBounds = new Float64Array(points.length);
      this.lowerBounds = new Float64Array(points.length);
      this.slots = new Int32Array(slots);
      this.belowSums = new Float64Array(slots);
      this.aboveSums = new Float64Array(slots);
      this.firstRows = new Int32Array(slots);
    }
    this.aboveSums.fill(NOTHING);
    this.firstRows.fill(above.rows);
  }

  private write(point: Point, start: number): void {
    const { continuousAxes, choiceAxes, gridAxes, grids } = this.kernels;
    const { cells } = this.unit;
    let cell = start;
    for (let place = 0; place < continuousAxes.length; place++, cell += CELLS_PER_AXIS)
      cells[cell] = point[continuousAxes[place]];
    for (let place = 0; place < choiceAxes.length; place++, cell += CELLS_PER_AXIS)
      cells[cell] = point[choiceAxes[place]];
    for (let place = 0; place < gridAxes.length; place++, cell += CELLS_PER_AXIS) {
      const { middle, width } = grids[place].axis.cellAround(point[gridAxes[place]]);
      cells[cell] = middle;
      cells[cell + 1] = width / 2;
    }
  }

  private cellOf(index: number): number {
    return this.firstPointCell + index * CELLS_PER_AXIS * this.kernels.along.length;
  }

  /** The first candidate that has the same cells as this one along the term's axes, and may be itself. */
  private twinOf(index: number, term: Term): number {
    if (term.from < term.choices) return index;
    const { cells } = this.unit;
    const own = this.cellOf(index);
    const end = CELLS_PER_AXIS * term.to;
    for (let twin = 0; twin < Math.min(index, MOST_COMPARED); twin++) {
      const other = this.cellOf(twin);
      let cell = CELLS_PER_AXIS * term.from;
      while (cell < end && cells[own + cell] === cells[other + cell]) cell++;
      if (cell === end) return twin;
    }
    return index;
  }

  private sumBelow(index: number): void {
    const { below, terms, belowSums } = this;
    const cell = this.cellOf(index);
    let gain = 0;
    let error = 0;
    for (let place = 0; place < terms.length; place++) {
      const term = terms[place];
      const twin = this.twinOf(index, term);
      const slot = twin * terms.length + place;
      this.slots[index * terms.length + place] = slot;
      if (twin === index) {
        belowSums[slot] = NOTHING;
        for (let from = 0; from < below.rows; from += MOST_KERNELS)
          belowSums[slot] = below.addRows(
            belowSums[slot],
            term,
            cell,
            from,
            Math.min(from + MOST_KERNELS, below.rows),
          );
      }
      gain += term.share * belowSums[slot];
      error += term.share * below.errorOf(belowSums[slot], term);
    }
    this.gains[index] = gain;
    this.gainErrors[index] = error;
  }

  /** Takes g back to row `from`. Every candidate goes by the same batches, so a twin may have done so already. */
  private addAbove(index: number, from: number): void {
    const { above, terms, aboveSums, firstRows } = this;
    const cell = this.cellOf(index);
    let score = this.gains[index];
    let error = this.gainErrors[index];
    for (let place = 0; place < terms.length; place++) {
      const term = terms[place];
      const slot = this.slots[index * terms.length + place];
      if (firstRows[slot] > from) {
        aboveSums[slot] = above.addRows(aboveSums[slot], term, cell, from, firstRows[slot]);
        firstRows[slot] = from;
      }
      score -= term.share * aboveSums[slot];
      error += term.share * above.errorOf(aboveSums[slot], term);
    }
    this.upperBounds[index] = score + error;
    this.lowerBounds[index] = score - error;
  }
}
