import type { Point } from '../density/axis.ts';
import type { ParzenMixture } from '../density/mixture.ts';
import { indexOfHighest } from '../sorted.ts';
import { NOTHING, RoughMixture, type View } from './rough-mixture.ts';
import { BLOCK, MOST_KERNELS, type VectorUnit } from './vector-unit.ts';

const FIRST_BATCH = 2 * BLOCK;

function viewsOf({ kernels }: ParzenMixture, marginalShare: number): View[] {
  const { continuousAxes, discreteAxes } = kernels;
  const joint = { isJoint: true, share: 1, from: 0, to: continuousAxes.length, discreteAxes };
  if (marginalShare === 0) return [joint];
  const marginal = (from: number, to: number, axes: number[]): View => ({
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
  private readonly name = Symbol();
  private readonly views: View[];
  private readonly below: RoughMixture;
  private readonly above: RoughMixture;
  private readonly continuousAxes: readonly number[];
  private points: readonly Point[] = [];
  private firstPointCell = 0;
  // By candidate, and kept between decisions: making them anew costs more than a small decision's arithmetic.
  /** l's part of the score, and its error. */
  private gains = new Float64Array(0);
  private gainErrors = new Float64Array(0);
  /** g so far, for each view. */
  private logSums = new Float64Array(0);
  /** The score is at most its ceiling and, once g is whole, at least its floor, but for a constant that all share. */
  private ceilings = new Float64Array(0);
  private floors = new Float64Array(0);

  constructor(
    private readonly unit: VectorUnit,
    below: ParzenMixture,
    above: ParzenMixture,
    marginalShare: number,
  ) {
    this.views = viewsOf(below, marginalShare);
    this.below = new RoughMixture(unit, below, marginalShare !== 0);
    this.above = new RoughMixture(unit, above, marginalShare !== 0);
    this.continuousAxes = below.kernels.continuousAxes;
  }

  /** The indices, ascending, of the points that may have the highest score. Usually there is one. */
  shortlist(points: readonly Point[]): number[] {
    this.load(points);
    const { ceilings, floors } = this;
    const { rows } = this.above;
    // With marginals, a part of g rules out too few candidates to pay for the further calls.
    const begun = Math.max(rows - (this.views.length > 1 ? MOST_KERNELS : FIRST_BATCH), 0);
    for (let index = 0; index < points.length; index++) {
      this.sumBelow(index);
      this.addAbove(index, begun, rows);
    }
    // The likeliest winner goes first, to set a high bar for the rest.
    const favourite = indexOfHighest(ceilings);
    let bar = -Infinity;
    for (let turn = 0; turn < points.length; turn++) {
      const index = (favourite + turn) % points.length;
      let left = begun;
      while (left > 0 && !(ceilings[index] < bar)) {
        const from = Math.max(left - Math.min(2 * (rows - left), MOST_KERNELS), 0);
        this.addAbove(index, from, left);
        left = from;
      }
      if (left === 0 && floors[index] > bar) bar = floors[index];
    }
    const kept: number[] = [];
    for (let index = 0; index < points.length; index++) if (!(ceilings[index] < bar)) kept.push(index);
    return kept;
  }

  private load(points: readonly Point[]): void {
    const { unit, below, above, continuousAxes } = this;
    const intact = unit.tenant === this.name;
    unit.tenant = this.name;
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
      this.ceilings = new Float64Array(points.length);
      this.floors = new Float64Array(points.length);
      this.logSums = new Float64Array(points.length * this.views.length);
    }
    this.logSums.fill(NOTHING);
  }

  private cellOf(index: number): number {
    return this.firstPointCell + index * this.continuousAxes.length;
  }

  private sumBelow(index: number): void {
    const { below, views } = this;
    const point = this.points[index];
    const cell = this.cellOf(index);
    let gain = 0;
    let error = 0;
    for (let place = 0; place < views.length; place++) {
      const view = views[place];
      let logSum = NOTHING;
      for (let from = 0; from < below.rows; from += MOST_KERNELS)
        logSum = below.addRows(logSum, view, point, cell, from, Math.min(from + MOST_KERNELS, below.rows));
      gain += view.share * logSum;
      error += view.share * below.errorOf(logSum, view);
    }
    this.gains[index] = gain;
    this.gainErrors[index] = error;
  }

  private addAbove(index: number, from: number, to: number): void {
    const { above, views, logSums } = this;
    const point = this.points[index];
    const cell = this.cellOf(index);
    let score = this.gains[index];
    let error = this.gainErrors[index];
    for (let place = 0, slot = index * views.length; place < views.length; place++, slot++) {
      const view = views[place];
      const logSum = above.addRows(logSums[slot], view, point, cell, from, to);
      logSums[slot] = logSum;
      score -= view.share * logSum;
      error += view.share * above.errorOf(logSum, view);
    }
    this.ceilings[index] = score + error;
    this.floors[index] = score - error;
  }
}
