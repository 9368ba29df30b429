// Sizes are in bytes of the experiment file. In memory a trial takes two to three times as much.

import { extremesOf, type Parameter, type Value } from '../space/parameter.ts';
import type { Trial } from '../study/trial.ts';

export const BYTES = { trial: 70, number: 20, report: 27, pending: 6 };

const valueBytes = (value: Value): number =>
  typeof value === 'string' ? value.length + 2 : String(value).length;

const entryBytes = (name: string, value: number): number => name.length + 4 + value;

export const heldBytes = (name: string, value: Value): number =>
  entryBytes(name, typeof value === 'number' ? BYTES.number : valueBytes(value));

/** What a parameter adds to each trial, on average. */
export function parameterBytes(name: string, parameter: Parameter): number {
  if (parameter.type === 'float') return entryBytes(name, BYTES.number);
  const values = extremesOf(parameter);
  return entryBytes(name, values.reduce((sum: number, value) => sum + valueBytes(value), 0) / values.length);
}

/** All of a trial but its parameters. */
export function resultBytes({ values, constraints, intermediate, pending, error, attrs }: Trial): number {
  return (
    BYTES.trial +
    BYTES.number * ((values?.length ?? 0) + (constraints?.length ?? 0)) +
    BYTES.report * (intermediate?.length ?? 0) +
    BYTES.pending * (pending?.length ?? 0) +
    (error?.length ?? 0) +
    (attrs ? JSON.stringify(attrs).length : 0)
  );
}

export function trialBytes(trial: Trial): number {
  let bytes = resultBytes(trial);
  for (const name in trial.params) bytes += heldBytes(name, trial.params[name]);
  return bytes;
}

/** Copying this much to another thread or to storage takes a few tens of milliseconds. */
export const BATCH_BYTES = 1_000_000;

/** The trials in order, in lists that are quick to copy. There is always at least one list. */
export function* inBatches(trials: readonly Trial[]): Generator<Trial[]> {
  let [from, bytes] = [0, 0];
  for (let at = 0; at < trials.length; at++) {
    if (bytes >= BATCH_BYTES) {
      yield trials.slice(from, at);
      [from, bytes] = [at, 0];
    }
    bytes += trialBytes(trials[at]);
  }
  yield trials.slice(from);
}
