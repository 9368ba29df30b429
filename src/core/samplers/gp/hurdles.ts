import type { Point } from '../../gp/coding.ts';
import { fitProcess } from '../../gp/fit.ts';
import { type GaussianProcess, logChanceBelow } from '../../gp/process.ts';
import { clamp, log, quantile } from '../../maths.ts';
import type { Trial } from '../../study/trial.ts';
import type { ModelledTrial } from './history.ts';

/** Something that a trial must clear to count. Its process is at most 0 where the trial does. */
export interface Hurdle {
  kind: 'finishing' | 'constraint';
  process: GaussianProcess;
}

/** More broken constraints than this share one model, of the worst of them. */
const MOST_CONSTRAINT_MODELS = 4;

/** Keeps each sign, and tames the values that are far beyond the usual size. */
function tamed(values: number[]): number[] {
  const sizes = Float64Array.from(values, Math.abs).filter((size) => size > 0 && size < Infinity);
  const usual = sizes.length > 0 ? quantile(sizes.sort(), 0.5) : 1;
  return values.map((value) => {
    const share = Number.isNaN(value) ? 100 : clamp(value / usual, -100, 100);
    // A constraint that is 0 wherever it holds would otherwise have an even chance there.
    return share === 0 ? -0.5 : log(share + Math.sqrt(share * share + 1));
  });
}

/** A model for each way in which some trial has fallen short. */
export function fitHurdles(
  placed: readonly ModelledTrial[],
  isChoice: readonly boolean[],
  hasValue: (trial: Trial) => boolean,
): Hurdle[] {
  const fit = (kind: Hurdle['kind'], members: ModelledTrial[], targets: number[]): Hurdle => ({
    kind,
    process: fitProcess({ isChoice, points: members.map(({ point }) => point), targets }),
  });
  const ended = placed.filter(({ trial }) => trial.state !== 'running');
  const outcomes = ended.map(({ trial }) => (hasValue(trial) ? -1 : 1));
  const complete = ended.filter(({ trial }) => trial.state === 'complete');
  const count = Math.max(0, ...complete.map(({ trial }) => trial.constraints?.length ?? 0));
  const broken = Array.from({ length: count }, (_, at) =>
    tamed(complete.map(({ trial }) => trial.constraints?.[at] ?? 0)),
  ).filter((values) => values.some((value) => value > 0));
  const modelled =
    broken.length > MOST_CONSTRAINT_MODELS
      ? [complete.map((_, index) => Math.max(...broken.map((values) => values[index])))]
      : broken;
  return [
    ...(outcomes.includes(1) ? [fit('finishing', ended, outcomes)] : []),
    ...modelled.map((values) => fit('constraint', complete, values)),
  ];
}

/** The log of the chance that a trial at `point` clears them all. */
export function logChanceAt(hurdles: readonly Hurdle[], point: Point): number {
  let total = 0;
  for (const { process } of hurdles) {
    const { mean, sd } = process.predict(point);
    const { variance, noise } = process.hyperparameters;
    total += logChanceBelow({ mean, sd: Math.sqrt(sd * sd + variance * noise) }, 0);
  }
  return total;
}
