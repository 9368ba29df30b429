import { stateRole } from '../../../analysis/roles.ts';
import { formatValue, toJson } from '../../../core/format.ts';
import { LIMITS } from '../../../core/limits.ts';
import { own } from '../../../core/records.ts';
import { isPlainObject } from '../../../core/schema/fields.ts';
import type { Value } from '../../../core/space/parameter.ts';
import { numberOf } from '../../../core/space/value.ts';
import { parameterNames, type Study } from '../../../core/study/study.ts';
import { attributeNames, type Json, type Trial, violationOf } from '../../../core/study/trial.ts';
import { resultOf } from '../../../drawing/figures/trials/trial-set.ts';
import { objectiveName } from '../../../experiment/experiment.ts';
import type { STATES } from '../../../experiment/view-state.ts';

/** Something that trials have, to list, sort, filter or plot them by. */
export interface Column {
  /** Unique, even where a parameter is called "state". Links hold it. */
  id: string;
  title: string;
  kind: 'result' | 'parameter' | 'attribute' | 'duration' | 'other';
  read(trial: Trial): Value | undefined;
}

const MOST_KEYS = 30;

export const resultId = (objective: number): string => `value ${objective}`;

export function stateOf(trial: Trial): (typeof STATES)[number] {
  return stateRole(trial) === 'infeasible' ? 'infeasible' : trial.state;
}

const asCell = (value: Json | undefined): Value | undefined =>
  typeof value === 'object' && value !== null ? toJson(value) : value;

/** An attribute that is an object, such as a dict of metrics, gets a column for each key. */
function attributeColumns(trials: readonly Trial[]): Column[] {
  return attributeNames(trials)
    .slice(0, LIMITS.parameters)
    .flatMap((name): Column[] => {
      const whole = ({ attrs = {} }: Trial): Json | undefined => own(attrs, name);
      const values = trials.map(whole).filter((value) => value !== undefined);
      const keys = values.every(isPlainObject)
        ? [...new Set(values.flatMap((value) => Object.keys(Object(value))))]
        : [];
      if (keys.length === 0 || keys.length > MOST_KEYS)
        return [
          { id: `attribute ${name}`, title: name, kind: 'attribute', read: (trial) => asCell(whole(trial)) },
        ];
      return keys.map((key) => ({
        id: `key ${toJson([name, key])}`,
        title: `${name}.${key}`,
        kind: 'attribute',
        read: (trial) => asCell(own<Json>(Object(whole(trial)), key)),
      }));
    });
}

export function columnsOf(study: Study): Column[] {
  const { steps, directions, trials } = study;
  const ifAny = (
    id: string,
    title: string,
    read: Column['read'],
    kind: Column['kind'] = 'other',
  ): Column[] => (trials.some((trial) => read(trial) !== undefined) ? [{ id, title, kind, read }] : []);
  return [
    { id: 'number', title: 'trial', kind: 'other', read: (trial) => trial.number },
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
    ...attributeColumns(trials),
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

/** Whether it has numbers that differ. */
export function isMeasured(trials: readonly Trial[], { read }: Column): boolean {
  let first: number | undefined;
  return trials.some((trial) => {
    const number = numberOf(read(trial));
    first ??= number;
    return number !== undefined && number !== first;
  });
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
