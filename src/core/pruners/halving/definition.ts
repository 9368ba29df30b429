// Asynchronous successive halving (Li et al., 2020), as Optuna's `SuccessiveHalvingPruner` applies it.

import { count } from '../../schema/fields.ts';
import { partitionPoint } from '../../sorted.ts';
import { signOf, type Trial } from '../../study/trial.ts';
import type { Check, Ladder, Pruner, PrunerDefinition, PrunerStage, ShouldPrune } from '../definition.ts';
import { Standings } from '../standings.ts';

export interface HalvingOptions {
  kind: 'halving';
  minResource: number;
  reductionFactor: number;
}

export class HalvingPruner implements Pruner {
  /** By the step of each rung: every trial that reached it, whatever became of it then. */
  private readonly standings = new Standings();
  private readonly sign: number;

  constructor(
    private readonly stage: PrunerStage,
    private readonly ladder: Ladder,
  ) {
    this.sign = signOf(stage.directions[0]);
  }

  ladderOf(): Ladder {
    return this.ladder;
  }

  add({ number, intermediate = [] }: Trial): void {
    // One report can pass several rungs, so only judging it again tells which of them the trial reached.
    const judge = this.follow(number, number - this.stage.step.workers, ({ rung, value }) => {
      if (rung && !Number.isNaN(value)) this.standings.add(rung.step, number, this.sign * value);
    });
    for (const [step, value] of intermediate) judge(step, value);
  }

  follow(_number: number, newest: number, onCheck?: (check: Check) => void): ShouldPrune {
    let rung = this.ladder.first;
    let [step, value] = [-Infinity, Number.NaN];
    return (reportedStep, reportedValue) => {
      // The furthest report counts, and of two at one step the first.
      if (reportedStep > step) [step, value] = [reportedStep, reportedValue];
      while (step >= rung) {
        const check = this.check(rung, newest, step, value);
        onCheck?.(check);
        if (!Number.isNaN(value)) rung *= this.ladder.factor;
        if (check.stops) return true;
      }
      return false;
    };
  }

  /** The best 1 / `factor` of the trials at a rung go on, and at least one does. A tie goes on too. */
  private check(rung: number, newest: number, step: number, value: number): Check {
    const peers = this.standings.at(rung, newest);
    const kept = Math.max(1, Math.floor((peers.length + 1) / this.ladder.factor));
    const rank = 1 + partitionPoint(peers, ({ loss }) => !(this.sign * value <= loss));
    return {
      step,
      value,
      cut: peers.length > 0 ? this.sign * peers[kept - 1].loss : undefined,
      peers: peers.length,
      rung: { step: rung, rank, kept },
      stops: Number.isNaN(value) || rank > kept,
    };
  }
}

export const halving: PrunerDefinition<HalvingOptions> = {
  name: 'Successive halving',
  blurb:
    'Compares trials at rungs that lie ever further apart, and lets only the best few climb to the next.',
  defaults: { kind: 'halving', minResource: 3, reductionFactor: 3 },
  settings: {
    minResource: { schema: count(1, Number.MAX_SAFE_INTEGER), label: 'First rung', hint: 'min_resource' },
    reductionFactor: { schema: count(2, 1000), label: 'Reduction factor', hint: 'reduction_factor' },
  },
  create: (stage, { minResource, reductionFactor }) =>
    new HalvingPruner(stage, { first: minResource, factor: reductionFactor }),
  inOptuna: ({ minResource, reductionFactor }) => ({
    use: 'SuccessiveHalvingPruner',
    keywords: { min_resource: minResource, reduction_factor: reductionFactor },
  }),
  // Only the few reports at rungs are compared.
  seconds: (_, trials) => 2e-10 * trials,
};
