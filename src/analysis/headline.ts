// What a study opens with, in Study, in Steps and in the report.

import {
  counted,
  formatCount,
  formatNumber,
  formatValue,
  listed,
  rangeText,
  trialName,
} from '../core/format.ts';
import { lexicographic } from '../core/sorted.ts';
import { isGuessed, isSinglePoint, type Parameter } from '../core/space/parameter.ts';
import { withFloats } from '../core/study/floats.ts';
import { parameterNames } from '../core/study/study.ts';
import { isFeasible, leadingTrial, signOf, type Trial } from '../core/study/trial.ts';
import { type Experiment, objectiveName } from '../experiment/experiment.ts';
import { tally } from './statistics.ts';

/** "52 complete", "3 failed": only the states that occur. */
export function stateCounts(trials: readonly Trial[]): string[] {
  const counts = tally(trials.map(({ state }) => state));
  return (['complete', 'pruned', 'failed', 'running'] as const)
    .filter((state) => counts.has(state))
    .map((state) => `${formatCount(counts.get(state) ?? 0)} ${state}`);
}

export function countsLine(study: Experiment): string {
  const { trials, directions, steps } = study;
  const states = stateCounts(trials);
  return [
    states.length > 1
      ? `${counted(trials.length, 'trial')} (${states.join(', ')})`
      : counted(trials.length, trials.length > 0 ? `${trials[0].state} trial` : 'trial'),
    counted(parameterNames(study).length, 'parameter'),
    ...(steps.length > 1 ? [counted(steps.length, 'step')] : []),
    listed(directions.map((direction, index) => `${direction} ${objectiveName(study, index)}`)),
  ].join(' · ');
}

type Named = [name: string, text: string];

export interface BestResult {
  trial: Trial;
  /** What the value is, such as "Best accuracy". */
  label: string;
  value: string;
  /** The trial's results in any other objectives. */
  others: Named[];
  params: Named[];
}

/** By one objective. Where no trial meets the constraints, it is the one that comes nearest. */
export function bestResult(study: Experiment, objective = 0, digits = 4): BestResult | undefined {
  const { trials, directions, steps } = study;
  // The other objectives break a tie, so that the trial is on the Pareto front.
  const order = [objective, ...directions.keys()];
  const lossesOf = ({ values = [] }: Trial): number[] =>
    order.map((at) => signOf(directions[at]) * values[at]);
  const leader = leadingTrial(trials, directions);
  if (!leader) return undefined;
  const trial = trials.reduce(
    (best, other) => (isFeasible(other) && lexicographic(lossesOf(other), lossesOf(best)) < 0 ? other : best),
    leader,
  );
  const values = (trial.values ?? []).map(
    (value, index): Named => [objectiveName(study, index), formatNumber(value)],
  );
  const params = withFloats(trial.params, steps, trial.step);
  const [name, value] = values[objective];
  return {
    trial,
    label: isFeasible(trial)
      ? `Best ${directions.length > 1 || study.names ? name : 'value'}`
      : 'No trial meets the constraints; the nearest',
    value,
    others: values.toSpliced(objective, 1),
    params: parameterNames(study)
      .filter((key) => Object.hasOwn(params, key))
      .map((key) => [key, formatValue(params[key], digits)]),
  };
}

/** With enough digits to tell it from its peers, since values that differ must not read the same. */
export function valueText(value: number, peers: readonly number[]): string {
  const tellsApart = (digits: number): boolean =>
    new Set(peers.map((peer) => formatNumber(peer, digits))).size === new Set(peers).size;
  return formatNumber(value, [4, 5, 6, 8, 12].find(tellsApart) ?? 17);
}

/** For a study that has trials, and no complete one. */
export function whyNoResult(trials: readonly Trial[]): string {
  const failed = trials.findLast(({ error }) => error !== undefined);
  return failed ? `${trialName(failed, 'Trial')} failed: ${failed.error}` : 'No trial is complete.';
}

export function declarationText(range: Parameter): string {
  if (range.type === 'categorical') return rangeText(range);
  if (isSinglePoint(range)) return `held at ${formatNumber(range.low)}`;
  const { log, step } = range;
  return [rangeText(range), log && 'log', step && `step ${formatNumber(step)}`, isGuessed(range) && 'guessed']
    .filter(Boolean)
    .join(', ');
}
