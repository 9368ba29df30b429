// The tree-structured Parzen estimator (Bergstra et al. 2011; Watanabe 2023). After some random trials, each decision:
//
// 1. splits the trials into the best few, "below", and the rest, "above" (split.ts);
// 2. fits a density to each part, l and g, with a kernel on every trial (mixture.ts and kernels.ts);
// 3. draws candidates from l;
// 4. picks the candidate with the highest l / g.
//
// The code in fast/ gives the same answers sooner, and is not needed to follow the algorithm.

import type { Random } from '../../random.ts';
import { groupedBy, own } from '../../records.ts';
import { indexOfHighest, isSameList } from '../../sorted.ts';
import {
  extremesOf,
  type Parameter,
  type Params,
  type Space,
  sameRange,
  type Value,
} from '../../space/parameter.ts';
import { assemble, type Stage } from '../../steps/stage.ts';
import type { Trial } from '../../study/trial.ts';
import type { Sampler, Suggestion } from '../definition.ts';
import type { ParzenOptions } from '../options.ts';
import { uniformPoint } from '../points.ts';
import { type KernelAxis, kernelAxisOf, Locations, NumericAxis, type Point } from './axis.ts';
import type { Candidate, Model, TpeDecision } from './decision.ts';
import { Screen } from './fast/screen.ts';
import { vectorUnit } from './fast/vector-unit.ts';
import { ParzenMixture, RawWeights } from './mixture.ts';
import type { Group, Rules } from './rules.ts';
import type { EstimatorOptions } from './settings.ts';
import { History, type Split } from './split.ts';

interface GroupPick {
  estimator: Estimator;
  /** Only where it is to be explained. */
  candidates?: Candidate[];
}

export interface Proposal {
  params: Params;
  /** In the order they were picked; none during start-up. */
  picks: GroupPick[];
  remarks?: Pick<TpeDecision, 'probe' | 'fallback'>;
}

/** The values picked so far, by name. */
export type Picked = ReadonlyMap<string, Value>;

export function pickedValue(picked: Picked, name: string, parameter: Parameter): Value {
  const value = picked.get(name);
  // A range of one point is in no model.
  return value === undefined ? extremesOf(parameter)[0] : value;
}

const isSameGroup = (a: Group, b: Group): boolean =>
  a === b || (a.role === b.role && isSameList(a.names, b.names));

const winnerOf = (candidates: Candidate[]): number => indexOfHighest(candidates.map(({ score }) => score));

function modelOf({ estimator, candidates = [] }: GroupPick): Model {
  const { group, below, above } = estimator;
  const winner = candidates.length > 0 ? winnerOf(candidates) : null;
  return { ...group, below, above, candidates, winner };
}

export class TpeSampler implements Sampler<TpeDecision> {
  protected history: History;
  /** By the first name of their group. */
  private estimators = new Map<string, Estimator>();
  /** Every candidate is then scored, and screening them first would only cost memory. */
  private isExplaining = false;

  constructor(
    protected readonly stage: Stage,
    protected readonly options: ParzenOptions,
    private readonly rules: Rules,
  ) {
    this.history = new History(rules, options, stage.directions);
  }

  suggest(trials: readonly Trial[], random: Random): Suggestion {
    this.isExplaining = false;
    this.history.update(trials);
    const { params, remarks } = this.propose(trials, random);
    return remarks?.fallback === 'exhausted' ? 'exhausted' : params;
  }

  protected propose(trials: readonly Trial[], random: Random): Proposal {
    if (this.isStartingUp()) return { params: uniformPoint(this.stage, random), picks: [] };
    return this.pickByGroup(trials, (estimator) => estimator.draw(this.options.candidates, random));
  }

  protected isStartingUp(): boolean {
    return this.history.finished < this.options.startupTrials;
  }

  /** Fits and picks the joint group, and then each other group when one of its parameters proves active. */
  protected pickByGroup(
    trials: readonly Trial[],
    draw: (estimator: Estimator, picked: Picked) => Point[],
  ): Proposal {
    const groups = this.rules.groups(trials);
    const split = this.history.split();
    const picked = new Map<string, Value>();
    const picks: GroupPick[] = [];
    const pickGroup = (group: Group): void => {
      const estimator = this.fitted(group, split);
      const drawn = draw(estimator, picked);
      const points = this.stage.narrow ? drawn.map((point) => this.allowed(estimator, picked, point)) : drawn;
      const candidates = this.isExplaining ? points.map((point) => estimator.score(point)) : undefined;
      const values = estimator.valuesAt(
        points[candidates ? winnerOf(candidates) : estimator.winnerAmong(points)],
      );
      for (let axis = 0; axis < values.length; axis++) picked.set(group.names[axis], values[axis]);
      picks.push({ estimator, candidates });
    };
    if (groups.at(0)?.role === 'joint') pickGroup(groups[0]);
    const params = assemble(this.stage, (name, parameter) => {
      const group = picked.has(name) ? undefined : groups.find(({ names }) => names.includes(name));
      if (group) pickGroup(group);
      return pickedValue(picked, name, parameter);
    });
    return { params, picks };
  }

  /** The whole trial that a candidate would give, with the first value for each parameter that is still to be picked. */
  protected paramsWith(estimator: Estimator, earlier: Picked, point: Point): Params {
    const picked = new Map(earlier);
    for (const [axis, value] of estimator.valuesAt(point).entries())
      picked.set(estimator.axes[axis].name, value);
    return assemble(this.stage, (name, parameter) => pickedValue(picked, name, parameter));
  }

  /** A candidate is scored where the trial would really go, so that its free values suit the fixed ones. */
  private allowed(estimator: Estimator, picked: Picked, point: Point): Point {
    const params = this.paramsWith(estimator, picked, point);
    const isActive = estimator.group.names.every((name) => Object.hasOwn(params, name));
    return isActive ? estimator.rounded(estimator.locate(params)) : point;
  }

  protected createEstimator(group: Group): Estimator {
    return new Estimator(group, this.stage.space, this.options, this.rules.bandwidth);
  }

  private fitted(group: Group, split: Split): Estimator {
    const kept = this.estimators.get(group.names[0]);
    const isCurrent = kept !== undefined && isSameGroup(kept.group, group);
    const estimator = isCurrent ? kept : this.createEstimator(group);
    this.estimators.set(group.names[0], estimator);
    estimator.fit(this.history, split);
    return estimator;
  }

  explain(trials: readonly Trial[], random: Random): TpeDecision {
    const { history } = this;
    this.isExplaining = true;
    history.update(trials);
    const { params, picks, remarks } = this.propose(trials, random);
    const split = history.split();
    const startup = this.isStartingUp();
    for (const group of startup ? this.rules.groups(trials) : []) {
      if (group.role !== 'joint' && !Object.hasOwn(params, group.names[0])) continue;
      picks.push({ estimator: this.fitted(group, split) });
    }
    // The decision now owns these mixtures, and a later trial must not refit them.
    this.estimators.clear();
    return {
      form: 'parzen',
      kind: this.options.kind,
      suggestion: params,
      startup,
      finished: history.finished,
      ranked: history.ranked(),
      below: split.below,
      above: [...split.above],
      outOfRange: [...history.outOfRange],
      ...(history.setAside.size > 0 && { flat: [...history.setAside] }),
      models: picks.map(modelOf),
      ...remarks,
    };
  }

  inherit(earlier: Sampler<unknown>): void {
    if (!(earlier instanceof TpeSampler) || JSON.stringify(earlier.options) !== JSON.stringify(this.options))
      return;
    this.history = earlier.history;
    this.history.rules = this.rules;
    this.estimators = earlier.estimators;
    for (const [name, estimator] of this.estimators)
      if (!estimator.moveTo(this.stage.space)) this.estimators.delete(name);
  }
}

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
    protected readonly options: EstimatorOptions,
    private readonly bandwidth: Rules['bandwidth'],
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

  private fitMixture(mixture: ParzenMixture, group: number[], weights?: Split['belowWeights']): void {
    const { locations } = this;
    const { priorWeight, kernelWidth } = this.options;
    const trials = locations.having(group);
    const listed = weights && trials.map((trial) => weights.get(trial) ?? 0);
    const rawWeights = new RawWeights(trials.length, priorWeight, listed);
    const bandwidth = { scale: kernelWidth, ...this.bandwidth(trials.length, priorWeight, this.axes.length) };
    mixture.fit(trials, locations.columns, rawWeights, () => bandwidth);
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

  /** The index of the point with the highest `score`. The screen only saves scoring those that cannot be it. */
  winnerAmong(points: readonly Point[]): number {
    const shortlist = this.screen?.shortlist(points) ?? [...points.keys()];
    if (shortlist.length === 1) return shortlist[0];
    // On a grid, what is left is often a point or two, each drawn several times.
    const rivals = Array.from(
      groupedBy(shortlist, (index) => points[index].join()).values(),
      ([first]) => first,
    );
    return rivals.length === 1
      ? rivals[0]
      : rivals[indexOfHighest(rivals.map((index) => this.score(points[index]).score))];
  }

  /** Moves a point onto the grids of the discrete ranges. */
  rounded(point: Point): Point {
    for (const axis of this.below.kernels.gridAxes) point[axis] = this.axes[axis].rounded(point[axis]);
    return point;
  }

  locate(params: Params): Point {
    return this.axes.map((axis) => axis.coordinateOf(own(params, axis.name)));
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
}
