import type { Column } from '../../../analysis/attributes.ts';
import type { Baseline } from '../../../analysis/baseline.ts';
import {
  counted,
  formatCount,
  formatDuration,
  formatNumber,
  formatPercent,
  trialName,
} from '../../../core/format.ts';
import { directionByName } from '../../../core/metric-names.ts';
import { numberOf } from '../../../core/space/value.ts';
import { type Direction, signOf, type Trial } from '../../../core/study/trial.ts';
import { resultOf } from '../../../drawing/figures/trials/trial-set.ts';
import { objectiveName } from '../../../experiment/experiment.ts';
import type { FilteredTrials } from './filter.ts';

/** "How far did we beat the baseline?" */
export function baselineAnswer(
  { study, ranked, objective = 0 }: FilteredTrials,
  { value, label }: Baseline,
): string {
  const best = ranked.at(0);
  if (!best) return 'No trial is complete and feasible.';
  const leadOf = (trial: Trial): number =>
    signOf(study.directions[objective]) * (value - resultOf(trial, objective));
  const lead = leadOf(best);
  const subject = `The best ${objectiveName(study, objective)}, ${formatNumber(resultOf(best, objective))} in ${trialName(best)},`;
  if (!(Math.abs(lead) > 0)) return `${subject} is no better than ${label}.`;
  const share = Math.abs(lead / value);
  const margin = `${label} (${formatNumber(value)}) by ${formatNumber(Math.abs(lead), 3)}${Number.isFinite(share) ? `, or ${formatPercent(share)}` : ''}`;
  if (lead < 0) return `${subject} falls short of ${margin}.`;
  const better = ranked.filter((trial) => leadOf(trial) > 0);
  const first = better.reduce((a, b) => (a.number < b.number ? a : b));
  return `${subject} beats ${margin}. ${formatCount(better.length)} of ${counted(ranked.length, 'trial')} beat it; the first was ${trialName(first)}.`;
}

interface NearBest {
  /** The worst result that is still nearly as good. */
  limit: number;
  /** The trial that does best by the column, of those within the limit. */
  trial: Trial;
  words: string;
}

/** "What is nearly as good but faster?", or smaller, or whatever else the column measures. */
export function nearBestOf(
  { study, ranked, objective = 0 }: FilteredTrials,
  column: Column,
  withinPercent: number,
): NearBest | undefined {
  const best = ranked.at(0);
  if (!best || !Number.isFinite(resultOf(best, objective))) return undefined;
  const sign = signOf(study.directions[objective]);
  const limit =
    resultOf(best, objective) + (sign * Math.abs(resultOf(best, objective)) * withinPercent) / 100;
  const near = ranked.filter((trial) => sign * resultOf(trial, objective) <= sign * limit);
  const measured = near.filter((trial) => numberOf(column.read(trial)) !== undefined);
  if (measured.length === 0) return undefined;
  const timed = column.kind === 'duration';
  const way: Direction = (!timed && directionByName(column.title, [])) || 'minimize';
  const costOf = (trial: Trial): number => signOf(way) * Number(numberOf(column.read(trial)));
  const trial = measured.reduce((a, b) => (costOf(b) < costOf(a) ? b : a));
  const amount = (of: Trial): string =>
    (timed ? formatDuration : formatNumber)(Number(numberOf(column.read(of))));
  const result = (of: Trial): string => formatNumber(resultOf(of, objective));
  const excels = timed
    ? 'is the fastest'
    : `has the ${way === 'minimize' ? 'lowest' : 'highest'} ${column.title}`;
  const saying = (words: string): NearBest => ({ limit, trial, words });
  if (near.length === 1)
    return saying(`No other trial is that near the best, ${trialName(best)} (${amount(best)}).`);
  const opening = `Of these ${counted(near.length, 'trial')},`;
  if (trial === best)
    return saying(`${opening} the best, ${trialName(best)}, also ${excels}: ${amount(best)}.`);
  const against = measured.includes(best) ? ` against ${amount(best)} for the best` : '';
  return saying(
    `${opening} ${trialName(trial)} ${excels}: ${amount(trial)}${against}. Its ${objectiveName(study, objective)} is ${result(trial)} against ${result(best)}.`,
  );
}
