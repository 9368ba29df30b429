import { InputError } from '../errors.ts';
import { counted, formatCount, formatDuration } from '../format.ts';
import { LIMITS, MOST_EXPLAINED, WORK_LIMITS, type WorkLimits } from '../limits.ts';
import { firstFailing } from '../maths.ts';
import { definitionOf } from '../samplers/registry.ts';
import type { Effort } from '../steps/objective.ts';
import type { Stage } from '../steps/stage.ts';
import { firstTrialOf, type Study } from '../study/study.ts';
import type { Trial } from '../study/trial.ts';
import {
  type Cost,
  costOf,
  countsAhead,
  forgottenBy,
  type Rates,
  ratesOf,
  resultBytes,
  stepBytes,
  studyBytes,
  UNKNOWN_EFFORT,
} from './estimate.ts';

export const megabytes = (bytes: number): string => `${formatCount(Math.ceil(bytes / 1e6))} MB`;

export const roughTime = (seconds: number): string => formatDuration(seconds, 2);

/** The first limit that the cost passes, with the fix. */
export function excessOf(cost: Cost, limits = WORK_LIMITS): string | undefined {
  if (cost.trials > LIMITS.trials)
    return `the steps come to ${counted(cost.trials, 'trial')}, and the limit for a study is ${formatCount(LIMITS.trials)}; give them fewer, or set a budget`;
  if (cost.bytes > limits.bytes)
    return `the study would grow to about ${megabytes(cost.bytes)}, and the limit is ${megabytes(limits.bytes)}; use fewer trials, parameters, epochs or workers${limits.elsewhere ?? ''}`;
  if (cost.trialSeconds > limits.trialSeconds)
    return `one trial would take about ${roughTime(cost.trialSeconds)} of computing, and the limit is ${roughTime(limits.trialSeconds)}; use fewer candidates, trials, parameters or epochs`;
  if (cost.seconds > limits.seconds)
    return `this would take about ${roughTime(cost.seconds)} of computing, and the limit is ${roughTime(limits.seconds)}; use fewer trials, candidates, parameters or epochs`;
  return undefined;
}

/** Why the rest of the plan is too much to run, where that is sure beforehand. */
export function excessAhead(study: Study, effort = UNKNOWN_EFFORT, limits = WORK_LIMITS): string | undefined {
  const counts = countsAhead(study);
  if (counts.every((count) => count === 0)) return undefined;
  return excessOf(costOf(study, ratesOf(study, effort, true), counts), limits);
}

export function requireAffordable(study: Study, effort?: Effort, limits?: WorkLimits): void {
  const excess = excessAhead(study, effort, limits);
  if (excess) throw new InputError(excess);
}

/** Holds a study to the limits as it grows: a clock, a pruner or the user's code may decide how large it gets. */
export class Allowance {
  private readonly rates: Rates[];
  private bytes: number;
  /** By step: how many earlier trials make one trial too slow. */
  private readonly tooMany: number[];

  constructor(
    study: Study,
    effort = UNKNOWN_EFFORT,
    private readonly limits = WORK_LIMITS,
  ) {
    this.rates = ratesOf(study, effort, true);
    this.bytes = studyBytes(study, this.rates);
    this.tooMany = this.rates.map(({ seconds }) =>
      firstFailing(LIMITS.trials + 1, (earlier) => seconds(earlier) <= limits.trialSeconds),
    );
  }

  /** `trial` is new, or has taken the place of `before`. */
  count(trial: Trial, before?: Trial): void {
    this.bytes +=
      resultBytes(trial) + (before ? -resultBytes(before) : this.rates[trial.step].parameterBytes);
  }

  /** A moved bound has added a step after `index`. */
  countMove({ steps }: Study, index: number): void {
    this.rates.splice(index, 0, this.rates[index]);
    this.tooMany.splice(index, 0, this.tooMany[index]);
    this.bytes += stepBytes(steps[index]);
  }

  /** Why step `index` may have no further trial. */
  refusal(study: Study, index: number): InputError | undefined {
    const { bytes, trialSeconds, elsewhere = '' } = this.limits;
    const { length } = study.trials;
    if (this.bytes > bytes)
      return new InputError(
        `at ${counted(length, 'trial')} the study has reached the limit of ${megabytes(bytes)}; go on in a new study, with fewer reports, attributes or workers${elsewhere}`,
      );
    if (length - forgottenBy(study, index, firstTrialOf(study.trials, index)) >= this.tooMany[index])
      return new InputError(
        `at ${counted(length, 'trial')}, one trial has reached the limit of ${roughTime(trialSeconds)} of computing; go on with fewer candidates or parameters`,
      );
    return undefined;
  }
}

/** A decision is explained whole, and with no way to stop. */
export function requireExplainable(stage: Stage, study: Study, number: number): void {
  const { sampler } = stage.step;
  const definition = definitionOf(sampler);
  const points = definition.pointsWeighed?.(sampler, stage.space) ?? 0;
  if (points * stage.slots.length > MOST_EXPLAINED) {
    throw new InputError(
      `this decision weighs ${counted(points, 'point')} of ${counted(stage.slots.length, 'parameter')}, and the limit for an explanation is ${formatCount(MOST_EXPLAINED)} values; use fewer parameters, choices or candidates`,
    );
  }
  const earlier = number - forgottenBy(study, stage.index, stage.firstTrial);
  const seconds = definition.seconds?.(sampler, stage.space, stage.directions.length, true)(earlier) ?? 0;
  if (seconds > WORK_LIMITS.trialSeconds) {
    throw new InputError(
      `this decision would take about ${roughTime(seconds)} of computing, and the limit is ${roughTime(WORK_LIMITS.trialSeconds)}; use fewer candidates, or look at an earlier trial`,
    );
  }
}
