// What the best result is measured against.

import { trialName } from '../core/format.ts';
import type { Study } from '../core/study/study.ts';
import type { Trial } from '../core/study/trial.ts';
import type { ViewState } from '../experiment/view-state.ts';
import type { Column } from './attributes.ts';

export type BaselineChoice = NonNullable<ViewState['baseline']>;

export interface Baseline {
  value: number;
  /** What to call it in a sentence. */
  label: string;
  /** Its trial's number, if it is a trial's result. */
  trial?: number;
}

interface RankedTrials {
  study: Study;
  objective?: number;
  columns: Column[];
  /** Best first. */
  ranked: Trial[];
}

const BASELINE = /base[-_ ]?line/i;

/** The attributes that may hold a baseline's result. */
export function baselineColumns({ columns, ranked }: RankedTrials): Column[] {
  return columns.filter(
    ({ kind, read }) => kind === 'attribute' && ranked.length > 0 && typeof read(ranked[0]) === 'number',
  );
}

/** A trial that the user's code marked as the baseline, or an attribute named so. */
export function markedBaseline(set: RankedTrials): BaselineChoice | undefined {
  const complete = set.study.trials.filter(({ state }) => state === 'complete');
  const marks = ([name, value]: [string, unknown]): boolean =>
    value === true ? BASELINE.test(name) : typeof value === 'string' && BASELINE.test(value);
  const marked = complete.filter(({ attrs = {} }) => Object.entries(attrs).some(marks));
  if (marked.length > 0 && marked.length < complete.length)
    return { source: 'trial', trial: marked[0].number };
  const [column, rival] = baselineColumns(set).filter(({ title }) => BASELINE.test(title));
  const fits = column && !rival && set.study.directions.length === 1;
  return fits ? { source: column.id } : undefined;
}

/** The same, or else the first complete trial. */
export function likelyBaseline(set: RankedTrials): BaselineChoice {
  const first = set.study.trials.find(({ state }) => state === 'complete');
  return markedBaseline(set) ?? { source: 'trial', trial: first?.number };
}

export function baselineOf(
  set: RankedTrials,
  { source, trial, value }: BaselineChoice,
): Baseline | undefined {
  if (source === 'value') return value === undefined ? undefined : { value, label: 'the baseline' };
  const column = baselineColumns(set).find(({ id }) => id === source);
  if (column) return { value: Number(column.read(set.ranked[0])), label: column.title };
  const chosen = set.study.trials[trial ?? -1];
  return chosen?.state === 'complete'
    ? { value: Number(chosen.values?.[set.objective ?? 0]), label: trialName(chosen), trial: chosen.number }
    : undefined;
}
