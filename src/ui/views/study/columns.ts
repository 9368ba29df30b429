import { attributeColumns, type Column } from '../../../analysis/attributes.ts';
import { stateRole } from '../../../analysis/roles.ts';
import { formatValue } from '../../../core/format.ts';
import { own } from '../../../core/records.ts';
import type { Value } from '../../../core/space/parameter.ts';
import { numberOf } from '../../../core/space/value.ts';
import { parameterNames, type Study } from '../../../core/study/study.ts';
import { type Trial, violationOf } from '../../../core/study/trial.ts';
import { resultOf } from '../../../drawing/figures/trials/trial-set.ts';
import { objectiveName } from '../../../experiment/experiment.ts';
import type { STATES } from '../../../experiment/view-state.ts';

export const resultId = (objective: number): string => `value ${objective}`;

export function stateOf(trial: Trial): (typeof STATES)[number] {
  return stateRole(trial) === 'infeasible' ? 'infeasible' : trial.state;
}

export function columnsOf(study: Study): Column[] {
  const { steps, directions, trials } = study;
  const ifAny = (
    id: string,
    title: string,
    read: Column['read'],
    kind: Column['kind'] = 'other',
  ): Column[] => (trials.some((trial) => read(trial) !== undefined) ? [{ id, title, kind, read }] : []);
  const attributes = attributeColumns(trials);
  return [
    { id: 'number', title: 'trial', kind: 'other', read: (trial) => trial.number },
    ...attributes.filter(({ kind }) => kind !== 'attribute'),
    ...(steps.length > 1 ? ifAny('step', 'step', (trial) => trial.step + 1) : []),
    { id: 'state', title: 'state', kind: 'other', read: stateOf },
    ...directions.map(
      (_, objective): Column => ({
        id: resultId(objective),
        title: objectiveName(study, objective),
        kind: 'result',
        read: (trial) => (Number.isNaN(resultOf(trial, objective)) ? undefined : resultOf(trial, objective)),
      }),
    ),
    ...ifAny('violation', 'violation', (trial) => trial.constraints && violationOf(trial)),
    ...ifAny('seconds', 'duration (s)', (trial) => trial.seconds, 'duration'),
    ...parameterNames(study).map(
      (name): Column => ({
        id: `parameter ${name}`,
        title: name,
        kind: 'parameter',
        read: (trial) => own(trial.params, name),
      }),
    ),
    ...attributes.filter(({ kind }) => kind === 'attribute'),
    ...ifAny('started', 'started', (trial) => trial.started?.replace('T', ' ')),
    ...ifAny('error', 'why it failed', (trial) => trial.error),
  ];
}

/** The column's values in order, if it has from two to `most` of them. */
export function choicesIn(trials: readonly Trial[], { read }: Column, most: number): Value[] {
  const values = new Set<Value>();
  for (const trial of trials) {
    const value = read(trial);
    if (value !== undefined && values.add(value).size > most) return [];
  }
  return values.size > 1 ? [...values].sort(compare) : [];
}

const collator = new Intl.Collator('en', { numeric: true });

function compare(a: Value, b: Value): number {
  const [x, y] = [numberOf(a), numberOf(b)];
  if (x !== undefined && y !== undefined) return x - y || 0;
  if (x !== undefined || y !== undefined) return x !== undefined ? -1 : 1;
  return a === b ? 0 : collator.compare(formatValue(a), formatValue(b));
}

/** Trials without a value come last in either direction; equal ones keep their order. */
export function sortedTrials(trials: readonly Trial[], { read }: Column, descending: boolean): Trial[] {
  return trials
    .map((trial) => ({ trial, value: read(trial) }))
    .sort(({ value: a }, { value: b }) => {
      if (a === undefined || b === undefined) return +(a === undefined) - +(b === undefined);
      return descending ? compare(b, a) : compare(a, b);
    })
    .map(({ trial }) => trial);
}
