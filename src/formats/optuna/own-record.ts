// Our own records in an Optuna study are JSON text in its system attributes.

import type * as z from 'zod/mini';
import { readJson } from '../../core/space/value.ts';
import type { StoredTrial } from './stored-study.ts';

/** Undefined for one that comes from a newer release, or is damaged, as when a spreadsheet cuts a long cell short. */
export function readRecord<T>(schema: z.ZodMiniType<T>, text: unknown): T | undefined {
  try {
    return typeof text === 'string' ? schema.safeParse(readJson(text)).data : undefined;
  } catch {
    return undefined;
  }
}

/** Reads the record that trials have under `key`, and parses it again only once its text has changed. */
export function recordReader<T>(
  key: string,
  schema: z.ZodMiniType<T>,
): (trial: StoredTrial) => T | undefined {
  const known = new WeakMap<StoredTrial, { text: string; record?: T }>();
  return (trial) => {
    const text = trial.attributes.get(key);
    if (typeof text !== 'string') return undefined;
    if (known.get(trial)?.text !== text) known.set(trial, { text, record: readRecord(schema, text) });
    return known.get(trial)?.record;
  };
}
