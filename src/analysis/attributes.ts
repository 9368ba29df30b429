import { toJson } from '../core/format.ts';
import { LIMITS } from '../core/limits.ts';
import { own } from '../core/records.ts';
import { isPlainObject } from '../core/schema/fields.ts';
import type { Value } from '../core/space/parameter.ts';
import { numberOf } from '../core/space/value.ts';
import { attributeNames, type Json, RUN, type Trial } from '../core/study/trial.ts';

/** Something that trials have, to list, sort, filter or plot them by. */
export interface Column {
  /** Unique, even where a parameter is called "state". Links hold it. */
  id: string;
  title: string;
  kind: 'result' | 'parameter' | 'attribute' | 'duration' | 'other';
  read(trial: Trial): Value | undefined;
}

const MOST_KEYS = 30;

const asCell = (value: Json | undefined): Value | undefined =>
  typeof value === 'object' && value !== null ? toJson(value) : value;

/** An attribute that is an object, such as a dict of metrics, gets a column for each key. */
export function attributeColumns(trials: readonly Trial[]): Column[] {
  return attributeNames(trials)
    .slice(0, LIMITS.parameters)
    .flatMap((name): Column[] => {
      const whole = ({ attrs = {} }: Trial): Json | undefined => own(attrs, name);
      const values = trials.map(whole).filter((value) => value !== undefined);
      const keys = values.every(isPlainObject)
        ? [...new Set(values.flatMap((value) => Object.keys(Object(value))))]
        : [];
      // A run's number is no measure to plot or compare.
      const kind = name === RUN ? 'other' : 'attribute';
      if (keys.length === 0 || keys.length > MOST_KEYS)
        return [{ id: `attribute ${name}`, title: name, kind, read: (trial) => asCell(whole(trial)) }];
      return keys.map((key) => ({
        id: `key ${toJson([name, key])}`,
        title: `${name}.${key}`,
        kind: 'attribute',
        read: (trial) => asCell(own<Json>(Object(whole(trial)), key)),
      }));
    });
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
