import type { Column } from '../../../analysis/attributes.ts';
import { stateRole } from '../../../analysis/roles.ts';
import { sortedBy } from '../../../analysis/statistics.ts';
import { parameterNames, type Study } from '../../../core/study/study.ts';
import { isFeasible, signOf, type Trial } from '../../../core/study/trial.ts';
import { resultOf, type TrialSet } from '../../../drawing/figures/trials/trial-set.ts';
import type { ViewState } from '../../../experiment/view-state.ts';
import { columnsOf, stateOf } from './columns.ts';

/** What the user has chosen to look at. */
export type Filter = NonNullable<ViewState['filter']>;

export const NO_FILTER: Filter = {
  hidden: [],
  objective: 0,
  logObjective: false,
  parameterScale: 'declared',
};

/** The trials that pass a filter, with the best tenth as the good ones. */
export interface FilteredTrials extends TrialSet<Study> {
  names: string[];
  columns: Column[];
  /** The trials that have the choices asked for, whatever their state or rank. */
  chosen: Trial[];
  /** The feasible ones among those, best first. */
  ranked: Trial[];
}

const MOST_BEST = 25;

/** A trial passes with any of a column's values. A column that the study no longer has is passed over. */
function withChoices(trials: Trial[], columns: readonly Column[], only: Filter['only'] = []): Trial[] {
  return columns.reduce((kept, { id, read }) => {
    const wanted: unknown[] = only.flatMap(([column, value]) => (column === id ? [value] : []));
    return wanted.length > 0 ? kept.filter((trial) => wanted.includes(read(trial))) : kept;
  }, trials);
}

export function filtered(study: Study, filter: Filter): FilteredTrials {
  const { objective, hidden, top, logObjective, parameterScale } = filter;
  const sign = signOf(study.directions[objective]);
  const columns = columnsOf(study);
  const chosen = withChoices(study.trials, columns, filter.only);
  const ranked = sortedBy(chosen.filter(isFeasible), (trial) => sign * resultOf(trial, objective));
  const best = new Set(ranked.slice(0, Math.min(Math.ceil(ranked.length / 10), MOST_BEST)));
  const candidates = top === undefined ? chosen : ranked.slice(0, top).sort((a, b) => a.number - b.number);
  return {
    study,
    objective,
    logResults: logObjective,
    logParameters: parameterScale === 'declared' ? undefined : parameterScale === 'log',
    names: parameterNames(study),
    trials: candidates.filter((trial) => !hidden.includes(stateOf(trial))),
    columns,
    chosen,
    ranked,
    roleOf: (trial) => stateRole(trial) ?? (best.has(trial) ? 'below' : 'plain'),
  };
}
