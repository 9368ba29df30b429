import * as z from 'zod/mini';
import { toJson } from '../../../core/format.ts';

// One entry for each part, so that two tabs never overwrite each other's progress.
const PREFIX = 'parzen-lesson:';

/** Storage may be blocked or full. Progress then lasts as long as the page, which is no reason to stop a lesson. */
function ifPossible<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

export function keptKeys(): string[] {
  const keys = ifPossible(() => Object.keys(localStorage)) ?? [];
  return keys.filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
}

export function kept<T>(key: string, schema: z.ZodMiniType<T>): T | undefined {
  return ifPossible(() => z.parse(schema, JSON.parse(localStorage.getItem(PREFIX + key) ?? '')));
}

/** Without a value, the entry is removed. */
export function keep(key: string, value?: unknown): void {
  ifPossible(() =>
    value ? localStorage.setItem(PREFIX + key, toJson(value)) : localStorage.removeItem(PREFIX + key),
  );
}
