import { addSorted, lexicographic } from '../../sorted.ts';
import {
  type Direction,
  furthestReport,
  isFeasible,
  lossOf,
  signOf,
  type Trial,
  violationOf,
} from '../../study/trial.ts';
import { Fronts } from './pareto.ts';

export function lossesOf({ values = [] }: Trial, directions: readonly Direction[]): number[] {
  return values.map((value, objective) => signOf(directions[objective]) * value);
}

/** Feasible trials by value; pruned ones by how far they got, then their last report; infeasible ones last. */
function sortKey(trial: Trial, directions: readonly Direction[]): number[] {
  const violation = violationOf(trial);
  if (violation > 0) return [2, violation, 0];
  if (trial.state === 'complete') return [0, lossOf(trial, directions), 0];
  const [step, value] = furthestReport(trial) ?? [-Infinity, 0];
  return [1, -step, Number.isNaN(value) ? Infinity : signOf(directions[0]) * value];
}

/** Complete and pruned trials from best to worst, kept in order as they arrive. Ties go to the earlier trial. */
export class Ranking {
  size = 0;
  /** The feasible trials, when there are several objectives. */
  private readonly fronts = new Fronts();
  private readonly rest: number[] = [];
  /** By trial number, what the rest are sorted by. */
  private readonly keys: number[][] = [];

  constructor(private readonly directions: readonly Direction[]) {}

  add(trials: readonly Trial[]): void {
    const { directions, keys } = this;
    const others: number[] = [];
    for (const trial of trials) {
      const { number } = trial;
      if (directions.length > 1 && isFeasible(trial))
        this.fronts.add({ number, losses: lossesOf(trial, directions) });
      else {
        keys[number] = sortKey(trial, directions);
        others.push(number);
      }
    }
    addSorted(this.rest, others, (a, b) => lexicographic(keys[a], keys[b]) || a - b);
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
}
