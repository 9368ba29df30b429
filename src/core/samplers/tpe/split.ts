import { ascending, isSameList, partitionPoint } from '../../sorted.ts';
import type { Params } from '../../space/parameter.ts';
import { Arrivals, type Direction, isFeasible, type Trial } from '../../study/trial.ts';
import { contributionWeights, LEAST_WEIGHT } from './pareto.ts';
import { lossesOf, Ranking } from './ranking.ts';
import type { Rules } from './rules.ts';
import { type EstimatorOptions, goodCount } from './settings.ts';

/** Both lists are ascending trial numbers. */
export interface Split {
  below: number[];
  above: number[];
  /** With several objectives, the weight of each trial below; otherwise age decides. */
  belowWeights?: ReadonlyMap<number, number>;
}

/** A step's history as TPE reads it. Each trial is read once, when it starts, and ranked once, when it ends. */
export class History {
  /** By trial number; undefined for a trial that is left out. */
  readonly params: (Params | undefined)[] = [];
  readonly outOfRange: number[] = [];
  /** The complete and pruned trials, in range or not. */
  finished = 0;
  /** Ranked last for the next decision. */
  setAside: ReadonlySet<number> = new Set();
  private trials: readonly Trial[] = [];
  private readonly arrivals = new Arrivals();
  private readonly ranking: Ranking;
  /** As of the last split, and `above` with the trials that have arrived since. */
  private best: number[] = [];
  private below: number[] = [];
  private belowWeights: Split['belowWeights'];
  private readonly above: number[] = [];

  constructor(
    public rules: Rules,
    private readonly options: EstimatorOptions,
    private readonly directions: readonly Direction[],
  ) {
    this.ranking = new Ranking(directions);
  }

  update(trials: readonly Trial[]): void {
    const { constantLiar } = this.options;
    this.trials = trials;
    for (let number = this.params.length; number < trials.length; number++) {
      const use = this.rules.useOf(trials[number]);
      this.params[number] = use?.params;
      if (use?.outOfRange) this.outOfRange.push(number);
      if (use?.params && constantLiar) this.above.push(number);
    }
    const rankable: Trial[] = [];
    for (const trial of this.arrivals.finishedIn(trials)) {
      const { number, state } = trial;
      if (state !== 'failed' && (this.params[number] || this.isOutOfRange(number))) this.finished++;
      if (!this.params[number]) continue;
      if (state !== 'failed') rankable.push(trial);
      const counts = state !== 'failed' || this.rules.failures === 'bad';
      // Under the constant liar it joined when it started.
      if (counts && !constantLiar) this.joinAbove(number);
      if (!counts && constantLiar) this.leaveAbove(number);
    }
    this.ranking.add(rankable);
    if (this.rules.setAside)
      this.setAside = this.rules.setAside(trials, () => this.ranking.all(0), this.params) ?? new Set();
  }

  /** The usable complete and pruned trials, best first. */
  ranked(): number[] {
    const { setAside } = this;
    const all = this.ranking.all(this.belowCount());
    return setAside.size > 0 ? [...all.filter((number) => !setAside.has(number)), ...setAside] : all;
  }

  /** `below` is the same list until the best trials change, so that its fit can be kept. `above` changes in place. */
  split(): Split {
    const count = this.belowCount();
    const best = this.setAside.size > 0 ? this.ranked().slice(0, count) : this.ranking.best(count);
    if (!isSameList(best, this.best)) {
      const [was, is] = [new Set(this.best), new Set(best)];
      for (const number of was) if (!is.has(number)) this.joinAbove(number);
      for (const number of is) if (!was.has(number)) this.leaveAbove(number);
      this.best = best;
      this.below = best.toSorted(ascending);
      this.belowWeights = this.weigh(this.below);
    }
    return { below: this.below, above: this.above, belowWeights: this.belowWeights };
  }

  private isOutOfRange(number: number): boolean {
    return this.outOfRange[partitionPoint(this.outOfRange, (other) => other < number)] === number;
  }

  private placeAbove(number: number): number {
    return partitionPoint(this.above, (other) => other < number);
  }

  private joinAbove(number: number): void {
    this.above.splice(this.placeAbove(number), 0, number);
  }

  private leaveAbove(number: number): void {
    this.above.splice(this.placeAbove(number), 1);
  }

  private belowCount(): number {
    return goodCount(this.options, this.ranking.size - this.setAside.size);
  }

  private weigh(below: readonly number[]): Split['belowWeights'] {
    if (this.directions.length === 1) return undefined;
    if (this.rules.paretoWeights === 'equal') return new Map(below.map((number) => [number, 1]));
    const weights = new Map(below.map((number) => [number, LEAST_WEIGHT]));
    const feasible = below.map((number) => this.trials[number]).filter(isFeasible);
    const shares = contributionWeights(feasible.map((trial) => lossesOf(trial, this.directions)));
    for (const [index, { number }] of feasible.entries()) weights.set(number, shares[index]);
    return weights;
  }
}
