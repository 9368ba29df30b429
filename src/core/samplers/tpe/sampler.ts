import type { Random } from '../../random.ts';
import type { Parameter, Params, Value } from '../../space/parameter.ts';
import { assemble, type Stage } from '../../steps/stage.ts';
import type { Trial } from '../../study/trial.ts';
import type { ParzenOptions } from '../options.ts';
import { uniformPoint } from '../points.ts';
import type { Sampler, Suggestion } from '../sampler.ts';
import type { Candidate, Model, TpeDecision } from './decision.ts';
import type { Point } from './density/axis.ts';
import { scaled } from './density/kernels.ts';
import { Estimator } from './estimator.ts';
import type { Group, Rules } from './rules.ts';
import { indexOfHighest, isSameList } from './sorted.ts';
import { History, type Split } from './split/history.ts';

/** One group's pick. */
interface Contest {
  estimator: Estimator;
  /** Only where it is to be explained. */
  candidates?: Candidate[];
}

export interface Proposal {
  params: Params;
  /** In the order they were picked; none during start-up. */
  contests: Contest[];
  remarks?: Pick<TpeDecision, 'probe' | 'fallback'>;
}

/** The values picked so far, by name. */
export type Picked = ReadonlyMap<string, Value>;

export function pickedValue(picked: Picked, name: string, parameter: Parameter): Value {
  const value = picked.get(name);
  if (value !== undefined) return value;
  // A range of one point is in no model.
  return parameter.type === 'categorical' ? parameter.choices[0] : parameter.low;
}

const isSameGroup = (a: Group, b: Group): boolean =>
  a === b || (a.role === b.role && isSameList(a.names, b.names));

const winnerOf = (candidates: Candidate[]): number => indexOfHighest(candidates.map(({ score }) => score));

function contestedModel({ estimator, candidates = [] }: Contest): Model {
  const { group, below, above } = estimator;
  const winner = candidates.length > 0 ? winnerOf(candidates) : null;
  return { ...group, below, above, candidates, winner };
}

/** Split, fit, draw and pick (Bergstra et al. 2011; Watanabe 2023). */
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

  inherit(earlier: Sampler<unknown>): void {
    if (!(earlier instanceof TpeSampler) || JSON.stringify(earlier.options) !== JSON.stringify(this.options))
      return;
    this.history = earlier.history;
    this.history.rules = this.rules;
    this.estimators = earlier.estimators;
    for (const [name, estimator] of this.estimators)
      if (!estimator.moveTo(this.stage.space)) this.estimators.delete(name);
  }

  suggest(trials: readonly Trial[], random: Random): Suggestion {
    this.isExplaining = false;
    this.history.update(trials);
    const { params, remarks } = this.propose(trials, random);
    return remarks?.fallback === 'exhausted' ? 'exhausted' : params;
  }

  explain(trials: readonly Trial[], random: Random): TpeDecision {
    const { history } = this;
    this.isExplaining = true;
    history.update(trials);
    const { params, contests, remarks } = this.propose(trials, random);
    const split = history.split();
    const startup = this.isStartingUp();
    for (const group of startup ? this.rules.groups(trials) : []) {
      if (group.role !== 'joint' && !Object.hasOwn(params, group.names[0])) continue;
      contests.push({ estimator: this.fitted(group, split) });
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
      models: contests.map(contestedModel),
      ...remarks,
    };
  }

  protected propose(trials: readonly Trial[], random: Random): Proposal {
    if (this.isStartingUp()) return { params: uniformPoint(this.stage, random), contests: [] };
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
    const contests: Contest[] = [];
    const pickGroup = (group: Group): void => {
      const estimator = this.fitted(group, split);
      const points = draw(estimator, picked);
      const candidates = this.isExplaining ? points.map((point) => estimator.score(point)) : undefined;
      const values = estimator.valuesAt(
        points[candidates ? winnerOf(candidates) : estimator.winnerAmong(points)],
      );
      for (let axis = 0; axis < values.length; axis++) picked.set(group.names[axis], values[axis]);
      contests.push({ estimator, candidates });
    };
    if (groups.at(0)?.role === 'joint') pickGroup(groups[0]);
    const params = assemble(this.stage, (name, parameter) => {
      const group = picked.has(name) ? undefined : groups.find(({ names }) => names.includes(name));
      if (group) pickGroup(group);
      return pickedValue(picked, name, parameter);
    });
    return { params, contests };
  }

  protected createEstimator(group: Group): Estimator {
    const { kernelWidth, priorWeight } = this.options;
    return new Estimator(group, this.stage.space, scaled(this.rules.bandwidth, kernelWidth), priorWeight);
  }

  private fitted(group: Group, split: Split): Estimator {
    const kept = this.estimators.get(group.names[0]);
    const isCurrent = kept !== undefined && isSameGroup(kept.group, group);
    const estimator = isCurrent ? kept : this.createEstimator(group);
    this.estimators.set(group.names[0], estimator);
    estimator.fit(this.history, split);
    return estimator;
  }
}
