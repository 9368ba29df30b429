// What a study's learning curves say of its results.

import { evenSample, quantile } from '../core/maths.ts';
import { ascending, partitionPoint } from '../core/sorted.ts';
import { bestTrial, type Direction, lossOf, type Report, signOf, type Trial } from '../core/study/trial.ts';
import { rankCorrelation } from './statistics.ts';

/** A trial's finite reports as losses, in order of step. It has at least one. */
export interface Curve {
  trial: Trial;
  losses: Report[];
}

/** How alike the complete trials rank by their reports at a step, and by their results. */
export interface Agreement {
  step: number;
  correlation: number;
  trials: number;
}

/** A rank correlation of fewer trials is mostly chance. */
export const LEAST_RANKED = 5;
const MOST = { complete: 200, pruned: 400, steps: 40 };

export const lastStepOf = ({ losses }: Curve): number => losses[losses.length - 1][0];

/** The latest report by `step`, or else the first. */
export const lossAt = ({ losses }: Curve, step: number): number =>
  losses[Math.max(partitionPoint(losses, ([at]) => at <= step) - 1, 0)][1];

/** The curves of a study with one objective, or an even sample of them that has the best trial's. */
export class Curves {
  readonly complete: Curve[];
  /** Without those that were stopped at the last step, or by a report of NaN. */
  readonly pruned: Curve[];
  readonly best?: Curve;
  /** Those at which a complete trial reported, ascending. */
  readonly steps: number[];

  constructor(
    trials: readonly Trial[],
    private readonly directions: readonly Direction[],
  ) {
    const sign = signOf(directions[0]);
    const curvesOf = (some: Iterable<Trial>): Curve[] =>
      [...some].flatMap((trial) => {
        const reports = (trial.intermediate ?? []).filter(([, value]) => Number.isFinite(value));
        const losses = reports.map(([step, value]): Report => [step, sign * value]);
        return losses.length > 0 ? [{ trial, losses: losses.sort(([a], [b]) => a - b) }] : [];
      });
    const reporting = directions.length === 1 ? trials.filter((trial) => trial.intermediate?.length) : [];
    const finished = reporting.filter((trial) => trial.state === 'complete');
    const best = bestTrial(finished, directions);
    const sample = new Set([...evenSample(finished, MOST.complete), ...(best ? [best] : [])]);
    this.complete = curvesOf([...sample].sort((a, b) => a.number - b.number));
    this.best = this.complete.find(({ trial }) => trial === best);
    const steps = new Set<number>();
    for (const { losses } of this.complete) for (const [step] of losses) steps.add(step);
    this.steps = [...steps].sort(ascending);
    const stopped = reporting.filter(
      ({ state, intermediate }) => state === 'pruned' && Number.isFinite(intermediate?.at(-1)?.[1]),
    );
    this.pruned = curvesOf(evenSample(stopped, MOST.pruned)).filter((curve) => lastStepOf(curve) < this.last);
  }

  get last(): number {
    return this.steps.at(-1) ?? -Infinity;
  }

  /** The step by which half of the pruned trials had been stopped. */
  get usualStop(): number | undefined {
    return this.pruned.map(lastStepOf).sort(ascending)[this.pruned.length >> 1];
  }

  resultOf({ trial }: Curve): number {
    return lossOf(trial, this.directions);
  }

  /** The curves that are known as far as `step`. A complete trial that ended sooner stays at its last report. */
  reaching(step: number): Curve[] {
    return [...this.complete, ...this.pruned.filter((curve) => lastStepOf(curve) >= step)];
  }

  /** The step that is about this share of the way through the reports. */
  stepAtShare(share: number): number {
    return this.steps[Math.max(Math.round(share * this.steps.length) - 1, 0)];
  }

  /** Where the complete trials stand at `step`, as a median. */
  usualLossAt(step: number): number {
    return quantile(this.complete.map((curve) => lossAt(curve, step)).sort(ascending), 0.5);
  }

  agreementAt(step: number): Agreement {
    const { complete } = this;
    const correlation = rankCorrelation(
      complete.map((curve) => lossAt(curve, step)),
      complete.map((curve) => this.resultOf(curve)),
    );
    return { step, correlation, trials: complete.length };
  }

  /** At the first steps, where pruners do most, and at an even sample of the rest. Empty if too few trials finished. */
  agreements(): Agreement[] {
    const { steps, complete } = this;
    if (complete.length < LEAST_RANKED || steps.length < 2) return [];
    const chosen = new Set([...steps.slice(0, 10), ...evenSample(steps, MOST.steps), this.last]);
    return [...chosen].sort(ascending).map((step) => this.agreementAt(step));
  }
}

/** Whether enough trials finished, with two reports or more, to say how well those predict results. */
export const hasAgreements = (trials: readonly Trial[], directions: readonly Direction[]): boolean =>
  directions.length === 1 &&
  trials.filter(({ state, intermediate = [] }) => state === 'complete' && intermediate.length > 1).length >=
    LEAST_RANKED;

/** From this correlation on, reports are a fair guide to results. */
export const RELIABLE = 0.7;

/** The first step from which on the reports are a fair guide. */
export function reliableFrom(agreements: readonly Agreement[]): number | undefined {
  return agreements.at(agreements.findLastIndex(({ correlation }) => correlation < RELIABLE) + 1)?.step;
}
