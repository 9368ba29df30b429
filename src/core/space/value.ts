// To scikit-learn, `max_features` 1.0 is all features and 1 is one, and `(64, 64)` is a network's shape. JavaScript has
// one kind of number, and compares lists by identity. So in memory such a value is a "tagged" string: a character that
// Unicode reserves for internal use, then the JSON that a file has for it. Every value is thus a primitive, which `===`
// compares, a `Map` takes as a key and a worker can be sent. Only this file knows the tag.

import { LIMITS } from '../limits.ts';
import type { Value } from './parameter.ts';

const TAG = '\uFDD0';

/** What a tagged value stands for. A float is tagged only if JSON would not show it to be one. */
export type Structure = { kind: 'float'; number: number } | { kind: 'list' | 'tuple'; items: Value[] };

/** A value as plain data, which is how code states it. JSON text may write `{"float": 1}` as `1.0`. */
export type ValueData =
  | Value
  | readonly ValueData[]
  | { readonly tuple: readonly ValueData[] }
  | { readonly float: number | string };

const hasTag = (value: unknown): value is string => typeof value === 'string' && value[0] === TAG;

/** From 1e21 on, JSON has an exponent, which already makes a number a float. */
const looksLikeInt = (number: number): boolean => Number.isInteger(number) && Math.abs(number) < 1e21;

/** The number as a float, even if it is whole or not finite. */
export function floatValue(number: number): Value {
  if (!Number.isFinite(number)) return `${TAG}{"float":"${number}"}`;
  return looksLikeInt(number) ? `${TAG}${number}.0` : number;
}

export function sequenceValue(kind: 'list' | 'tuple', items: readonly Value[]): Value {
  const list = `[${items.map((item) => (structureOf(item) ? String(item).slice(1) : JSON.stringify(item))).join(',')}]`;
  return TAG + (kind === 'list' ? list : `{"tuple":${list}}`);
}

/** The finite number that a value is, whether an int or a float. */
export function numberOf(value: unknown): number | undefined {
  if (typeof value === 'number') return value;
  const number = hasTag(value) && value.endsWith('.0') ? Number(value.slice(1)) : Number.NaN;
  return Number.isNaN(number) ? undefined : number;
}

/** A whole float as the number that it is, and any other value unchanged. */
export const plainValue = (value: Value): Value => numberOf(value) ?? value;

/** Sorts values that are all numbers. */
export const byNumber = (a: Value, b: Value): number => Number(numberOf(a)) - Number(numberOf(b));

/** Undefined unless every value is a number. */
export function numbersIn(values: readonly Value[]): number[] | undefined {
  const numbers = values.map(numberOf);
  return numbers.every((number) => number !== undefined) ? numbers : undefined;
}

/** Undefined for a plain number, text, a boolean or None. */
export function structureOf(value: unknown): Structure | undefined {
  if (!hasTag(value)) return undefined;
  const number = numberOf(value);
  if (number !== undefined) return floatValue(number) === value ? { kind: 'float', number } : undefined;
  try {
    const structure = structureIn(readJson(value.slice(1)), LIMITS.attrDepth);
    return structure && taggedValue(structure) === value ? structure : undefined;
  } catch {
    // It is text that merely begins with the tag.
    return undefined;
  }
}

export const isFloat = (value: Value): boolean =>
  typeof value === 'number' ? !looksLikeInt(value) : structureOf(value)?.kind === 'float';

/** Whether the value is a string to the user too. */
export const isText = (value: unknown): boolean => typeof value === 'string' && !structureOf(value);

function taggedValue(structure: Structure): Value {
  return structure.kind === 'float'
    ? floatValue(structure.number)
    : sequenceValue(structure.kind, structure.items);
}

/** JSON has no way to write these numbers, so files hold them as strings. */
export const NON_FINITE: unknown[] = ['Infinity', '-Infinity', 'NaN'];

function structureIn(data: unknown, depth: number): Structure | undefined {
  if (typeof data !== 'object' || data === null || depth === 0) return undefined;
  const [[key, content] = [], ...others] = Array.isArray(data) ? [['list', data]] : Object.entries(data);
  if (others.length > 0) return undefined;
  if (key === 'float' && (typeof content === 'number' || NON_FINITE.includes(content)))
    return { kind: 'float', number: Number(content) };
  if (!Array.isArray(content) || !(key === 'tuple' || content === data)) return undefined;
  const items = Array.from(withFloatsAsWritten(content), (item) =>
    typeof item === 'number' && !Number.isFinite(item) ? floatValue(item) : valueFrom(item, depth - 1),
  );
  return items.every((item) => item !== undefined)
    ? { kind: key === 'tuple' ? key : 'list', items }
    : undefined;
}

/** Reads `ValueData`. Undefined for anything else. */
export function valueFrom(data: unknown, depth: number = LIMITS.attrDepth): Value | undefined {
  if (data === null || typeof data === 'string' || typeof data === 'boolean') return data;
  if (typeof data === 'number') return Number.isFinite(data) ? data : undefined;
  const structure = structureIn(data, depth);
  return structure && taggedValue(structure);
}

/** The data that `valueFrom` reads as this value. */
export function dataOf(value: Value): ValueData {
  const structure = structureOf(value);
  if (!structure) return value;
  if (structure.kind === 'float')
    return { float: Number.isFinite(structure.number) ? structure.number : String(structure.number) };
  const items = structure.items.map(dataOf);
  return structure.kind === 'list' ? items : { tuple: items };
}

/** As Python writes it. `scalar` words whatever is no list, tuple or whole float, and so is given `Infinity` too. */
export function inPythonSyntax(value: Value, scalar: (value: Value) => string): string {
  const structure = structureOf(value);
  if (!structure) return scalar(value);
  if (structure.kind === 'float')
    return Number.isFinite(structure.number) ? `${structure.number}.0` : scalar(structure.number);
  const items = structure.items.map((item) => inPythonSyntax(item, scalar)).join(', ');
  if (structure.kind === 'list') return `[${items}]`;
  return `(${items}${structure.items.length === 1 ? ',' : ''})`;
}

/** For a program that knows nothing of our files. JSON has no tuples, and Python reads a bare `Infinity`. */
export function plainJson(value: Value): string {
  const structure = structureOf(value);
  if (!structure) return JSON.stringify(value);
  if (structure.kind === 'float') return inPythonSyntax(value, String);
  return `[${structure.items.map(plainJson).join(',')}]`;
}

/** On a list or object from `readJson`: the keys of the whole numbers that were written as floats. */
const FLOAT_KEYS = Symbol('float keys');

type Container = { [key: string]: unknown; [FLOAT_KEYS]?: Set<string> };

const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`;
const MAY_BE_WHOLE_FLOAT = /(?<![\w.+-])-?\d+(?:\.0+|(?:\.\d+)?[eE]\+?\d+)(?![\deE])/;
const STRING_OR_FLOAT = new RegExp(`${STRING}|${MAY_BE_WHOLE_FLOAT.source}`, 'g');

/** Puts back each number that `readJson` wrapped, and notes where it stands. */
function unwrap(container: Container): void {
  for (const key of Object.keys(container)) {
    const member = container[key];
    if (typeof member !== 'object' || member === null) continue;
    if (!(TAG in member)) {
      unwrap(member as Container);
      continue;
    }
    container[key] = member[TAG];
    if (!container[FLOAT_KEYS]) Object.defineProperty(container, FLOAT_KEYS, { value: new Set() });
    container[FLOAT_KEYS]?.add(key);
  }
}

/**
 * Gives what `parse` gives, but `withFloatsAsWritten` can tell `1.0` from `1` in it. So the schema decides where that matters:
 * `1.0` is a choice of its own, and as a range's `high` it is just a number.
 */
export function readJson(text: string, parse: (text: string) => unknown = JSON.parse): unknown {
  if (!MAY_BE_WHOLE_FLOAT.test(text)) return parse(text);
  const wrapped = text.replace(STRING_OR_FLOAT, (token) =>
    token[0] !== '"' && looksLikeInt(Number(token)) ? `{"${TAG}":${token}}` : token,
  );
  let root: Container;
  try {
    root = { data: parse(wrapped) };
  } catch {
    // The error should quote the text as it was written.
    return parse(text);
  }
  unwrap(root);
  return root.data;
}

/** A list or object from `readJson`, with a tag on each member that the text wrote as a whole float. */
export function withFloatsAsWritten<T>(data: T): T {
  const floatKeys = typeof data === 'object' && (data as Container | null)?.[FLOAT_KEYS];
  if (!floatKeys) return data;
  const copy = (Array.isArray(data) ? [...data] : { ...data }) as Container;
  for (const key of floatKeys) copy[key] = floatValue(Number(copy[key]));
  return copy as T;
}

const TAGGED_STRING = new RegExp(String.raw`(?<!\\)(?="${TAG})${STRING}(?!:)`, 'g');

/** The output of `JSON.stringify`, with each tagged value as a file has it, or as `write` words it. */
export function withoutTags(json: string, write = (value: string): string => value.slice(1)): string {
  if (!json.includes(TAG)) return json;
  return json.replace(TAGGED_STRING, (token) => {
    const value: string = JSON.parse(token);
    return structureOf(value) ? write(value) : token;
  });
}
