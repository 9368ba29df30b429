import { InputError } from '../core/errors.ts';
import { counted, toJson } from '../core/format.ts';
import { isPlainObject } from '../core/schema/fields.ts';
import { parseWith } from '../core/schema/refusal.ts';
import { attrsSchema } from '../core/schema/study.ts';
import { finishedSince, lastFailures } from '../core/steps/failures.ts';
import type { Evaluation, Outcome } from '../core/steps/objective.ts';
import { hasResult, type Trial as StoredTrial } from '../core/study/trial.ts';

interface FullResult {
  value: number | number[];
  /** Each is met when at most 0. */
  constraints?: number[];
  /** Kept with the trial, as JSON. */
  attrs?: Record<string, unknown>;
}

/** A value; one value per direction; either with constraints or attrs; or `'pruned'`. */
export type Result = number | number[] | FullResult | 'pruned';

const KEYS = ['value', 'constraints', 'attrs'];

const isFull = (result: Result): result is FullResult => isPlainObject(result);

/** Throws on an unknown key. Any other wrong shape becomes a value that is not a number, which fails the trial. */
export function evaluationOf(result: Result): Evaluation {
  if (result === 'pruned') return result;
  if (result === undefined)
    throw new InputError('the result is undefined, not a number; is a return missing?');
  if (!isFull(result)) return { values: Array.isArray(result) ? [...result] : [result] };
  const unknown = Object.keys(result).find((key) => !KEYS.includes(key));
  if (unknown !== undefined)
    throw new InputError(`the result has the unknown key "${unknown}"; use value, constraints or attrs`);
  const { value, constraints, attrs } = result;
  return {
    values: [value].flat(),
    constraints: [constraints ?? []].flat(),
    attrs: attrs === undefined ? attrs : parseWith(attrsSchema, JSON.parse(toJson(attrs) ?? 'null'), 'attrs'),
  };
}

/** Whether an outcome has the wrong shape. NaN is a number here: it is one way to say that a trial failed. */
export function isMalformed(outcome: Outcome, objectives: number): boolean {
  if (outcome === 'pruned' || 'error' in outcome) return false;
  const { values, constraints = [] } = outcome;
  const wrongCount = values.length !== objectives && !values.some(Number.isNaN);
  return wrongCount || [...values, ...constraints].some((value) => typeof value !== 'number');
}

/** Why `optimize` rejects when its objective keeps failing. `cause` is what the objective threw, if it did. */
export class FailingError extends Error {
  override name = 'FailingError';
}

/**
 * Throws if the trials added to `before` end in too many failures, or all failed. One failure alone says
 * little where the objective has worked before.
 */
export function requireWorking(
  before: readonly StoredTrial[],
  after: readonly StoredTrial[],
  maxFailures: number,
  causes: ReadonlyMap<number, unknown>,
): void {
  const finished = finishedSince(before, after);
  const failures = lastFailures(finished);
  const last = failures.at(-1);
  if (!last || maxFailures === Infinity) return;
  const noneWorked = failures.length === finished.length && (failures.length > 1 || !after.some(hasResult));
  if (failures.length < maxFailures && !noneWorked) return;
  throw new FailingError(
    `${counted(failures.length, 'trial')} in a row failed, and trial ${last.number} with: ${last.error}`,
    { cause: causes.get(last.number) },
  );
}
