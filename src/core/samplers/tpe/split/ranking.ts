import { withRoom } from '../../../columns.ts';
import {
  type Direction,
  furthestReport,
  isFeasible,
  lossOf,
  signOf,
  type Trial,
  violationOf,
} from '../../../study/trial.ts';
import { addSorted, sortIndices } from '../sorted.ts';
import { Fronts } from './fronts.ts';

const LONG_LIST = 500;

export function lossesOf({ values = [] }: Trial, directions: readonly Direction[]): number[] {
  return values.map((value, objective) => signOf(directions[objective]) * value);
}

/** Complete and pruned trials from best to worst, kept in order as they arrive. Ties go to the earlier trial. */
export class Ranking {
  size = 0;
  /** The feasible trials, when there are several objectives. */
  private readonly fronts = new Fronts();
  private readonly rest: number[] = [];
  /** By trial number, the three keys that the rest are sorted by. */
  private tiers = new Int32Array(0);
  private losses = new Float64Array(0);
  private lastReports = new Float64Array(0);

  constructor(private readonly directions: readonly Direction[]) {}

  /** `trials` ascend. */
  add(trials: readonly Trial[]): void {
    const { directions } = this;
    const others: number[] = [];
    this.reserve(1 + (trials.at(-1)?.number ?? 0));
    for (const trial of trials) {
      const { number } = trial;
      if (directions.length > 1 && isFeasible(trial))
        this.fronts.add({ number, losses: lossesOf(trial, directions) });
      else {
        this.writeKeys(trial);
        others.push(number);
      }
    }
    addSorted(this.rest, this.byLoss(others), (a, b) => this.compare(a, b));
    this.size += trials.length;
  }

  /** The best `count` trials, best first. */
  best(count: number): number[] {
    const numbers = this.fronts.best(count);
    for (let index = 0; numbers.length < count; index++) numbers.push(this.rest[index]);
    return numbers;
  }

  /** Every trial, beginning with the best `count`. */
  all(count: number): number[] {
    const rest = this.rest.slice();
    if (rest.length === this.size) return rest;
    return [...new Set([...this.best(count), ...this.fronts.all(), ...rest])];
  }

  /** Nearly their final order, from which a long list is sorted several times sooner. */
  private byLoss(numbers: number[]): number[] {
    if (numbers.length < LONG_LIST) return numbers;
    const losses = new Float64Array(numbers.length).map((_, at) => this.losses[numbers[at]]);
    if (!losses.every((loss) => Math.abs(loss) < 1e300)) return numbers;
    const order = new Int32Array(numbers.length);
    sortIndices(order, losses);
    return numbers.map((_, rank) => numbers[order[rank]]);
  }

  private reserve(trials: number): void {
    if (trials <= this.tiers.length) return;
    this.tiers = withRoom(this.tiers, trials, Int32Array);
    this.losses = withRoom(this.losses, trials, Float64Array);
    this.lastReports = withRoom(this.lastReports, trials, Float64Array);
  }

  /** Feasible trials by value; pruned ones by how far they got, then their last report; infeasible ones last. */
  private writeKeys(trial: Trial): void {
    const { number } = trial;
    const violation = violationOf(trial);
    if (violation > 0) {
      this.tiers[number] = 2;
      this.losses[number] = violation;
    } else if (trial.state === 'complete') {
      this.losses[number] = lossOf(trial, this.directions);
    } else {
      const [step, value] = furthestReport(trial) ?? [-Infinity, 0];
      this.tiers[number] = 1;
      this.losses[number] = -step;
      this.lastReports[number] = Number.isNaN(value) ? Infinity : signOf(this.directions[0]) * value;
    }
  }

  private compare(a: number, b: number): number {
    const { tiers, losses, lastReports } = this;
    if (tiers[a] !== tiers[b]) return tiers[a] - tiers[b];
    if (losses[a] !== losses[b]) return losses[a] < losses[b] ? -1 : 1;
    if (lastReports[a] !== lastReports[b]) return lastReports[a] < lastReports[b] ? -1 : 1;
    return a - b;
  }
}
