import pow from '@stdlib/math-base-special-pow';
import { formatValue } from '../../core/format.ts';
import type { Value } from '../../core/space/parameter.ts';
import { isText, structureOf } from '../../core/space/value.ts';
import type { ArithmeticOperator, ComparisonOperator } from './syntax.ts';

export function shown(value: Value): string {
  return isText(value) ? JSON.stringify(value) : formatValue(value);
}

/** A parameter's value as a formula computes with it: a float is just a number. */
export function operandOf(value: Value): Value {
  const structure = structureOf(value);
  return structure?.kind === 'float' ? structure.number : value;
}

export function toNumber(value: Value): number {
  if (typeof value === 'number') return value;
  if (typeof value === 'boolean') return Number(value);
  if (structureOf(value))
    throw new Error(`${shown(value)} is not a number; a formula cannot compute with a list or a tuple`);
  throw new Error(`${shown(value)} is not a number; compare it instead: 1 if x == ${shown(value)} else 0`);
}

/** Unlike in JavaScript, NaN is true and an empty list is false. */
export function isTrue(value: Value): boolean {
  const structure = structureOf(value);
  if (structure && 'items' in structure) return structure.items.length > 0;
  return Boolean(value) || Number.isNaN(value);
}

export function equal(a: Value, b: Value): boolean {
  return (typeof a === 'boolean' ? Number(a) : a) === (typeof b === 'boolean' ? Number(b) : b);
}

export function less(a: Value, b: Value): boolean {
  return typeof a === 'string' && typeof b === 'string' ? a < b : toNumber(a) < toNumber(b);
}

export const COMPARISONS: Record<ComparisonOperator, (a: Value, b: Value) => boolean> = {
  '<': less,
  '<=': (a, b) => less(a, b) || equal(a, b),
  '>': (a, b) => less(b, a),
  '>=': (a, b) => less(b, a) || equal(a, b),
  '==': equal,
  '!=': (a, b) => !equal(a, b),
  is: (a, b) => a === b,
  'is not': (a, b) => a !== b,
};

export function divide(a: number, b: number): number {
  if (b === 0) throw new Error('division by zero');
  return a / b;
}

/** The result has the divisor's sign. */
function modulo(a: number, b: number): number {
  if (b === 0) throw new Error('modulo by zero');
  const remainder = a % b;
  return remainder !== 0 && remainder < 0 !== b < 0 ? remainder + b : remainder;
}

/** From the exact remainder: `floor(a / b)` would make `1 // 0.1` ten, where Python has nine. */
function floorDivide(a: number, b: number): number {
  const remainder = a % b;
  const quotient = divide(a - remainder, b) - Number(remainder !== 0 && remainder < 0 !== b < 0);
  return -Math.round(-quotient);
}

export const ARITHMETIC: Record<ArithmeticOperator, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': divide,
  '//': floorDivide,
  '%': modulo,
};

function unsignedPower(size: number, exponent: number): number {
  if (size === 1 && !Number.isNaN(exponent)) return 1;
  // pow may be one bit out, which would make `10**-4 == 1e-4` false.
  return size === 10 && Number.isSafeInteger(exponent) ? Number(`1e${exponent}`) : pow(size, exponent);
}

export function power(base: number, exponent: number): number {
  if (base === 1 || exponent === 0) return 1;
  const sign = base < 0 && Math.abs(exponent % 2) === 1 ? -1 : 1;
  const result = sign * unsignedPower(Math.abs(base), exponent);
  if (!Number.isFinite(base) || !Number.isFinite(exponent)) return result;
  const isComplex = base < 0 && !Number.isInteger(exponent);
  if (Number.isFinite(result) && !isComplex) return result;
  if (base === 0) throw new Error('division by zero: 0 to a negative power');
  const text = `${base < 0 ? `(${shown(base)})` : shown(base)} ** ${shown(exponent)}`;
  throw new Error(`${text} ${isComplex ? 'is a complex number' : 'overflows'}`);
}
