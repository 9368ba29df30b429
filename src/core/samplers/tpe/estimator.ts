import type { Random } from '../../random.ts';
import { own } from '../../records.ts';
import { type Params, type Space, sameRange, type Value } from '../../space/parameter.ts';
import type { Candidate } from './decision.ts';
import { type KernelAxis, kernelAxisOf, NumericAxis, type Point } from './density/axis.ts';
import { Locations } from './density/locations.ts';
import { Masses } from './density/masses.ts';
import { ParzenMixture } from './density/mixture.ts';
import type { Group, Rules } from './rules.ts';
import { Screen } from './screen/screen.ts';
import { vectorUnit } from './screen/vector-unit.ts';
import { indexOfHighest, lexicographic } from './sorted.ts';
import type { History, Split } from './split/history.ts';

/** l and g for one group of parameters, fitted to the trials that have them all. */
export class Estimator {
  readonly axes: KernelAxis[];
  readonly below: ParzenMixture;
  readonly above: ParzenMixture;
  readonly locations: Locations;
  private readonly screen: Screen | null;
  private fittedBelow: number[] | undefined;

  constructor(
    readonly group: Group,
    space: Space,
    private readonly bandwidth: Rules['bandwidth'],
    protected readonly priorWeight: number,
    /** The share of each parameter's own log l − log g in the score. */
    private readonly marginalShare = 0,
  ) {
    this.axes = group.names.map((name) => kernelAxisOf(name, space[name]));
    this.locations = new Locations(this.axes);
    this.below = new ParzenMixture(this.axes);
    this.above = new ParzenMixture(this.axes);
    const unit = vectorUnit();
    this.screen = unit && new Screen(unit, this.below, this.above, marginalShare);
  }

  fit({ params }: History, { below, above, belowWeights }: Split): void {
    this.locations.extend(params);
    this.fitMixture(this.above, above);
    if (below !== this.fittedBelow) this.fitMixture(this.below, below, belowWeights);
    this.fittedBelow = below;
  }

  /** Follows numeric ranges to their new bounds. False, and no longer of use, after any other change. */
  moveTo(space: Space): boolean {
    const { axes, locations } = this;
    for (const [index, old] of axes.entries()) {
      const parameter = space[old.name];
      if (sameRange(old.parameter, parameter)) continue;
      const axis = kernelAxisOf(old.name, parameter);
      if (!(old instanceof NumericAxis && axis instanceof NumericAxis)) return false;
      if (old.step !== axis.step || !old.parameter.log !== !axis.parameter.log) return false;
      axes[index] = axis;
      locations.remeasure(index);
      for (const { kernels } of [this.below, this.above])
        kernels.moveAxis(index, axis, locations.columns[index]);
      this.fittedBelow = undefined;
    }
    return true;
  }

  draw(count: number, random: Random): Point[] {
    const drawn: Point[] = [];
    while (drawn.length < count) drawn.push(this.rounded(this.below.draw(random)));
    return drawn;
  }

  valuesAt(point: Point): Value[] {
    return this.axes.map((axis, index) => axis.valueAt(point[index]));
  }

  score(point: Point): Candidate {
    const params = Object.fromEntries(
      this.valuesAt(point).map((value, axis) => [this.axes[axis].name, value]),
    );
    const [logBelow, logAbove] = [this.below.logDensityAt(point), this.above.logDensityAt(point)];
    const candidate = { params, logBelow, logAbove, score: logBelow - logAbove };
    if (this.marginalShare === 0) return candidate;
    let sum = 0;
    for (let axis = 0; axis < point.length; axis++)
      sum += this.below.logMarginalAt(point, [axis]) - this.above.logMarginalAt(point, [axis]);
    const marginalScore = this.marginalShare * sum;
    return { ...candidate, marginalScore, score: candidate.score + marginalScore };
  }

  /** The index of the point with the highest `score`. */
  winnerAmong(points: readonly Point[]): number {
    const shortlist = this.screen?.shortlist(points) ?? [...points.keys()];
    // On a grid, what is left is often one point drawn several times.
    const first = points[shortlist[0]];
    const rivals = shortlist.filter(
      (index, place) => place === 0 || lexicographic(points[index], first) !== 0,
    );
    return rivals.length === 1
      ? rivals[0]
      : rivals[indexOfHighest(rivals.map((index) => this.score(points[index]).score))];
  }

  /** Moves a point onto the grids of the discrete ranges. */
  rounded(point: Point): Point {
    for (const axis of this.below.kernels.discreteAxes) point[axis] = this.axes[axis].rounded(point[axis]);
    return point;
  }

  private fitMixture(mixture: ParzenMixture, group: number[], weights?: Split['belowWeights']): void {
    const { priorWeight, locations } = this;
    const trials = locations.having(group);
    const listed = weights && trials.map((trial) => weights.get(trial) ?? 0);
    const masses = new Masses(trials.length, priorWeight, listed);
    const bandwidth = this.bandwidth(trials.length, priorWeight, this.axes.length);
    mixture.fit(trials, locations.columns, masses, () => bandwidth);
  }

  locate(params: Params): Point {
    return this.axes.map((axis) => axis.coordinateOf(own(params, axis.name)));
  }
}
