// Several rows may be one trial: its reports at growing budgets, or its folds. Tables and Keras Tuner both have these.

import { counted, formatNumber } from '../core/format.ts';
import { mean, sum } from '../core/maths.ts';
import { groupedBy } from '../core/records.ts';
import { numberOf } from '../core/space/value.ts';
import { type Direction, signOf } from '../core/study/trial.ts';
import type { StoredTrial } from './optuna/stored-study.ts';

/** A row, read as if it were a whole trial. */
export interface Part {
  trial: StoredTrial;
  /** The same for all parts of one trial. */
  key: string;
  step?: number;
  fold?: string;
}

export const resultOf = ({ values }: StoredTrial, objective = 0): number => values?.[objective] ?? Number.NaN;

const isMeasured = ({ trial }: Part): boolean => !Number.isNaN(resultOf(trial));

/** A step or a fold that comes again belongs to a repeat. Each trial takes the place of its last part. */
function gathered(parts: Part[], keyOf: (part: Part) => string, slotOf: (part: Part) => unknown): Part[][] {
  const places = new Map(parts.map((part, at) => [part, at]));
  const trials = [...groupedBy(parts, keyOf).values()].flatMap((alike) => {
    const repeats: Map<unknown, Part>[] = [];
    for (const part of alike) {
      const slots = repeats.findLast((taken) => !taken.has(slotOf(part)));
      if (slots) slots.set(slotOf(part), part);
      else repeats.push(new Map([[slotOf(part), part]]));
    }
    return repeats.map((slots) => [...slots.values()]);
  });
  const placeOf = (trial: Part[]): number => places.get(trial[trial.length - 1]) ?? 0;
  return trials.sort((a, b) => placeOf(a) - placeOf(b));
}

/** One trial for each curve: its last part that has a result, with the others as its reports. */
export function joinedSteps(parts: Part[]): Part[] {
  const curves = gathered(
    parts,
    ({ key, fold }) => `${key}\n${fold}`,
    ({ step }) => step,
  );
  return curves.map((unsorted) => {
    const curve = unsorted.toSorted((a, b) => Number(a.step) - Number(b.step));
    const [final, measured] = [curve[curve.length - 1], curve.filter(isMeasured)];
    const last = final.trial.attributes.has('fail_reason') ? final : (measured.at(-1) ?? final);
    const reports = new Map(
      measured.flatMap(({ step, trial }) => (step === undefined ? [] : [[step, resultOf(trial)]])),
    );
    const times = curve.flatMap(({ trial }) => trial.seconds ?? []);
    const isRunningTotal = times.every((time, at) => at === 0 || time > times[at - 1]);
    return {
      ...last,
      trial: { ...last.trial, reports, seconds: isRunningTotal ? times.at(-1) : sum(times) },
    };
  });
}

/** One trial for each set of folds, with their means. One that lacks a fold is pruned, since its mean does not compare. */
export function joinedFolds(parts: Part[]): Part[] {
  const sets = gathered(
    parts,
    ({ key }) => key,
    ({ fold }) => fold,
  );
  const usual = [...groupedBy(sets, ({ length }) => length).values()].sort(
    (a, b) => b.length - a.length,
  )[0][0];
  return sets.map((folds) => {
    const trials = folds.map(({ trial }) => trial);
    const last = trials.find(({ state }) => state !== 'complete') ?? trials[trials.length - 1];
    const means = <Key, T>(mapOf: (trial: StoredTrial) => Map<Key, T> | undefined): Map<Key, T | number> =>
      new Map(
        [...(mapOf(last) ?? [])].map(([key, value]) => {
          const numbers = trials
            .map((trial) => mapOf(trial)?.get(key))
            .filter((one) => typeof one === 'number');
          return [key, new Set(numbers).size > 1 ? mean(numbers) : value];
        }),
      );
    const trial: StoredTrial = {
      ...last,
      state: last.state === 'complete' && folds.length < usual.length ? 'pruned' : last.state,
      values: last.values?.map((_, objective) => mean(trials.map((one) => resultOf(one, objective)))),
      reports: means(({ reports }) => reports),
      attrs: means(({ attrs }) => attrs),
      seconds: last.seconds && sum(trials.map(({ seconds = 0 }) => seconds)),
    };
    return { ...folds[0], trial };
  });
}

export interface Budgets {
  /** What the reports' steps count. */
  name: string;
  /** Otherwise trials may have ended by themselves, as with early stopping. */
  isScheduled: boolean;
  /** The tool, if its best trial is the best at any budget. */
  comparedBy?: string;
}

const lastStep = ({ reports }: StoredTrial): number => [...reports.keys()].at(-1) ?? Number.NaN;

/** Where the number of epochs is itself tuned, each trial has a full budget of its own. */
function ownLimit(trials: readonly StoredTrial[]): (trial: StoredTrial) => number {
  for (const name of [...trials[0].params.keys()].filter((key) => /epoch|iter|step|round/i.test(key))) {
    const limit = ({ params }: StoredTrial): number => numberOf(params.get(name)) ?? Number.NaN;
    const spare = trials.reduce((least, trial) => Math.min(least, limit(trial) - lastStep(trial)), Infinity);
    // Epochs may be counted from 0.
    if (spare === 0 || spare === 1) return (trial) => limit(trial) - spare;
  }
  return () => Infinity;
}

/** A scheduler stops trials at a few rungs, or lets several reach one end. */
function looksScheduled(trials: readonly StoredTrial[]): boolean {
  const ends = [...groupedBy(trials, lastStep)].sort(([a], [b]) => b - a);
  return ends[0][1].length > 1 || ends.every(([end], at) => at < 2 || ends[at - 1][0] >= 1.8 * end);
}

/** The trials, with those that were stopped short of the full budget as pruned. */
export function withShortPruned(
  trials: readonly StoredTrial[],
  direction: Direction,
  { name, isScheduled, comparedBy }: Budgets,
  notes: Set<string>,
): StoredTrial[] {
  const ended = trials.filter(({ state, reports }) => state === 'complete' && reports.size > 0);
  if (ended.length === 0) return [...trials];
  const sign = signOf(direction);
  const [full, limitOf] = [
    ended.reduce((most, trial) => Math.max(most, lastStep(trial)), 0),
    ownLimit(ended),
  ];
  const hadPeaked = ({ reports }: StoredTrial): boolean => {
    const losses = [...reports.values()].map((value) => sign * value);
    return losses.slice(0, -2).some((loss) => losses.slice(-2).every((later) => later >= loss));
  };
  const short = ended.filter((trial) => lastStep(trial) < Math.min(full, limitOf(trial)));
  const pruned = new Set(
    isScheduled ? short : looksScheduled(ended) ? short.filter((trial) => !hadPeaked(trial)) : [],
  );
  const shortOf = `short of ${name} = ${formatNumber(full)}`;
  if (pruned.size < short.length)
    notes.add(
      `Counted as complete: ${counted(short.length - pruned.size, 'trial')} that ended ${shortOf}, as with early stopping.`,
    );
  const best = ended.reduce((leader, trial) =>
    sign * resultOf(trial) < sign * resultOf(leader) ? trial : leader,
  );
  if (comparedBy && pruned.delete(best))
    notes.add(
      `${comparedBy}'s own best trial stopped ${shortOf}. It counts as complete, so that the best is the same here.`,
    );
  if (pruned.size > 0)
    notes.add(`Counted as pruned: ${counted(pruned.size, 'trial')} that stopped ${shortOf}.`);
  return trials.map((trial) => (pruned.has(trial) ? { ...trial, state: 'pruned' } : trial));
}
