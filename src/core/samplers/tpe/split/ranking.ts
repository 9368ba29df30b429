import {
  type Direction,
  furthestReport,
  isFeasible,
  lossOf,
  signOf,
  type Trial,
  violationOf,
} from '../../../study/trial.ts';
import { withRoom } from '../density/columns.ts';
import { addSorted } from '../sorted.ts';
import { Fronts } from './fronts.ts';

export function lossesOf({ values = [] }: Trial, directions: readonly Direction[]): number[] {
  return values.map((value, objective) => signOf(directions[objective]) * value);
}

const KEYS = 3;

/** Complete and pruned trials from best to worst, kept in order as they arrive. Ties go to the earlier trial. */
export class Ranking {
  size = 0;
  /** The feasible trials, when there are several objectives. */
  private readonly fronts = new Fronts();
  private readonly rest: number[] = [];
  /** By trial number, what the rest are sorted by. */
  private keys = new Float64Array(0);

  constructor(private readonly directions: readonly Direction[]) {}

  /** `trials` ascend. */
  add(trials: readonly Trial[]): void {
    const { directions } = this;
    const others: number[] = [];
    this.keys = withRoom(this.keys, KEYS * (1 + (trials.at(-1)?.number ?? 0)), Float64Array);
    for (const trial of trials) {
      const { number } = trial;
      if (directions.length > 1 && isFeasible(trial))
        this.fronts.add({ number, losses: lossesOf(trial, directions) });
      else {
        this.writeKeys(trial);
        others.push(number);
      }
    }
    addSorted(this.rest, others, this.compare);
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

  /** Feasible trials by value; pruned ones by how far they got, then their last report; infeasible ones last. */
  private writeKeys(trial: Trial): void {
    const { keys, directions } = this;
    const first = KEYS * trial.number;
    const violation = violationOf(trial);
    if (violation > 0) keys.set([2, violation], first);
    else if (trial.state === 'complete') keys[first + 1] = lossOf(trial, directions);
    else {
      const [step, value] = furthestReport(trial) ?? [-Infinity, 0];
      keys.set([1, -step, Number.isNaN(value) ? Infinity : signOf(directions[0]) * value], first);
    }
  }

  private readonly compare = (a: number, b: number): number => {
    const { keys } = this;
    for (let key = 0; key < KEYS; key++) {
      if (keys[KEYS * a + key] !== keys[KEYS * b + key])
        return keys[KEYS * a + key] < keys[KEYS * b + key] ? -1 : 1;
    }
    return a - b;
  };
}
