import { perObject } from '../core/records.ts';
import type { Params as StoredParams, Value as StoredValue } from '../core/space/parameter.ts';
import { structureOf } from '../core/space/value.ts';
import type { Trial as StoredTrial } from '../core/study/trial.ts';
import type { Params, ParamsOf, Space, Value } from './declare.ts';

export interface Trial extends Omit<StoredTrial, 'params'> {
  /** Tuned and held values alike. */
  params: Params;
}

/** JavaScript has one kind of number, and arrays for both lists and tuples. */
function nativeValue(value: StoredValue): Value {
  const structure = structureOf(value);
  if (!structure) return value;
  return structure.kind === 'float' ? structure.number : structure.items.map(nativeValue);
}

/** Plain data with each whole float, list and tuple in it converted. The parts that have none are not copied. */
export function withValues<T>(data: T, convert: (value: StoredValue) => unknown = nativeValue): T {
  if (typeof data === 'string') return convert(data) as T;
  if (typeof data !== 'object' || data === null) return data;
  const isArray = Array.isArray(data);
  if (!isArray && Object.getPrototypeOf(data) !== Object.prototype) return data;
  const before = Object.values(data);
  const after = before.map((part) => withValues(part, convert));
  if (after.every((part, at) => Object.is(part, before[at]))) return data;
  return (isArray ? after : Object.fromEntries(Object.keys(data).map((key, at) => [key, after[at]]))) as T;
}

// The samplers read the study's trials again and again, so the caller must have no way to change them.

// Every engine has it, though the language does not.
declare function structuredClone<T>(value: T): T;

export const copyOf = (trial: StoredTrial): Trial => structuredClone(withValues(trial));

function deeplyFrozen<T>(value: T): T {
  if (Object.isFrozen(value)) return value;
  for (const part of Object.values(value ?? {})) deeplyFrozen(part);
  return Object.freeze(value);
}

/** For the whole list of trials, where copies would make every look at its length slow. */
export const frozen = perObject((trial: StoredTrial): Trial => deeplyFrozen(withValues(trial)));

/** The sampler drew the values from `S`, which the compiler cannot follow. */
export const paramsFor = <S extends Space, Held>(params: StoredParams): ParamsOf<S, Held> =>
  ({ ...withValues(params) }) as ParamsOf<S, Held>;
