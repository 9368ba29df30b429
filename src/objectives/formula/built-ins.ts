import atan from '@stdlib/math-base-special-atan';
import cos from '@stdlib/math-base-special-cos';
import hypot from '@stdlib/math-base-special-hypot';
import log1p from '@stdlib/math-base-special-log1p';
import log2 from '@stdlib/math-base-special-log2';
import log10 from '@stdlib/math-base-special-log10';
import sin from '@stdlib/math-base-special-sin';
import tan from '@stdlib/math-base-special-tan';
import tanh from '@stdlib/math-base-special-tanh';
import { counted } from '../../core/format.ts';
import { exp, log } from '../../core/maths.ts';
import { type Random, standardNormal } from '../../core/random.ts';
import { mapValues, own } from '../../core/records.ts';
import type { Value } from '../../core/space/parameter.ts';
import { divide, less, power, shown, toNumber } from './operators.ts';
import { closestName } from './spelling.ts';

// A double has no digits beyond these, on either side of the point.
const MOST_DIGITS = 324;
const FEWEST_DIGITS = -309;

/** Python's `round(x)`: a tie goes to the even number. */
function roundHalfEven(value: number): number {
  const nearest = Math.round(value);
  return nearest - value === 0.5 && nearest % 2 !== 0 ? nearest - 1 : nearest;
}

/** Python's `round(x, digits)`, in exact arithmetic: 2.675 is stored just below the tie, so it gives 2.67. */
function roundToDigits(value: number, digits: number): number {
  if (!Number.isFinite(value) || digits >= MOST_DIGITS) return value;
  if (digits <= FEWEST_DIGITS) return 0;
  let [whole, doublings] = [Math.abs(value), 0];
  for (; !Number.isInteger(whole); doublings++) whole *= 2;
  const scale = BigInt(`1${'0'.repeat(Math.abs(digits))}`);
  const numerator = BigInt(whole) * (digits > 0 ? scale : 1n);
  const denominator = (digits < 0 ? scale : 1n) << BigInt(doublings);
  const quotient = numerator / denominator;
  const excess = 2n * (numerator % denominator) - denominator;
  const roundsUp = excess > 0n || (excess === 0n && quotient % 2n === 1n);
  return Math.sign(value) * Number(`${roundsUp ? quotient + 1n : quotient}e${-digits}`);
}

interface BuiltIn {
  takes: [least: number, most: number];
  /** Without `random`, noise is left out. */
  apply(operands: Value[], random?: Random): Value;
}

const unary = (compute: (x: number) => number): BuiltIn => ({
  takes: [1, 1],
  apply: ([x]) => compute(toNumber(x)),
});

/** Like Python's `math`, fails where the plain function would turn a good number into NaN or an infinity. */
function strict(name: string, compute: (x: number) => number): (x: number) => number {
  return (x) => {
    const result = compute(x);
    if (Number.isNaN(result) ? Number.isNaN(x) : Number.isFinite(result) || !Number.isFinite(x))
      return result;
    throw new Error(`${name}(${shown(x)}) ${result === Infinity ? 'overflows' : 'is undefined'}`);
  };
}

function whole(name: string, compute: (x: number) => number): (x: number) => number {
  return (x) => {
    if (!Number.isFinite(x)) throw new Error(`${name}(${shown(x)}) has no whole value`);
    return compute(x);
  };
}

const strictLog = strict('log', log);
const roundToWhole = whole('round', roundHalfEven);

function round([value, digits = null]: Value[]): number {
  if (digits === null) return roundToWhole(toNumber(value));
  const places = toNumber(digits);
  if (!Number.isInteger(places))
    throw new Error(`round needs a whole number of digits, not ${shown(digits)}`);
  return strict('round', (x) => roundToDigits(x, places))(toNumber(value));
}

const NON_FINITE: Record<string, number> = { inf: Infinity, '+inf': Infinity, '-inf': -Infinity, nan: NaN };

/** Reads text too: `float("inf")` is the usual way to write it, and CSV files have choices such as "0.5". */
function toFloat([value]: Value[]): number {
  if (typeof value !== 'string') return toNumber(value);
  const text = value.trim().toLowerCase().replace('infinity', 'inf');
  return /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/.test(text)
    ? Number(text)
    : (own(NON_FINITE, text) ?? toNumber(value));
}

function noise([spread]: Value[], random?: Random): number {
  const sd = toNumber(spread);
  return random ? sd * standardNormal(random) : 0;
}

const REAL_FUNCTIONS = { sqrt: Math.sqrt, exp, log2, log10, log1p, sin, cos, tan, tanh, atan };

export const FUNCTIONS: Record<string, BuiltIn> = {
  abs: unary(Math.abs),
  min: { takes: [2, Infinity], apply: (operands) => operands.reduce((a, b) => (less(b, a) ? b : a)) },
  max: { takes: [2, Infinity], apply: (operands) => operands.reduce((a, b) => (less(a, b) ? b : a)) },
  round: { takes: [1, 2], apply: round },
  floor: unary(whole('floor', Math.floor)),
  ceil: unary(whole('ceil', Math.ceil)),
  int: unary(whole('int', Math.trunc)),
  float: { takes: [1, 1], apply: toFloat },
  ...mapValues(REAL_FUNCTIONS, (compute, name) => unary(strict(name, compute))),
  log: {
    takes: [1, 2],
    apply: ([x, base]) => divide(strictLog(toNumber(x)), base === undefined ? 1 : strictLog(toNumber(base))),
  },
  hypot: { takes: [1, Infinity], apply: (operands) => operands.map(toNumber).reduce(distance, 0) },
  pow: { takes: [2, 2], apply: ([base, exponent]) => power(toNumber(base), toNumber(exponent)) },
  noise: { takes: [1, 1], apply: noise },
};

/** An infinite side wins even over NaN. */
function distance(a: number, b: number): number {
  return a === Infinity || Math.abs(b) === Infinity ? Infinity : hypot(a, b);
}

const CONSTANTS: Record<string, number> = { pi: Math.PI, e: Math.E, inf: Infinity, nan: NaN };

export const FUNCTION_NAMES: readonly string[] = Object.keys(FUNCTIONS);
export const CONSTANT_NAMES: readonly string[] = Object.keys(CONSTANTS);

export function withoutModule(name: string): string {
  return name.replace(/^(?:math|np|numpy)\./, '');
}

export function constantNamed(name: string): number | undefined {
  return own(CONSTANTS, withoutModule(name));
}

export function unknownFunctionMessage(name: string): string {
  if (/\bsuggest_/.test(name))
    return 'parameters are declared with their ranges; remove this call and use the name';
  const meant = closestName(name.slice(name.lastIndexOf('.') + 1), FUNCTION_NAMES);
  const fix = meant
    ? `did you mean ${meant}?`
    : `to multiply, add *, or use one of ${FUNCTION_NAMES.join(', ')}`;
  return `"${name}" is not a function; ${fix}`;
}

/** Why this built-in cannot be called with that many values. */
export function arityProblem(name: string, count: number): string | undefined {
  const [least, most] = FUNCTIONS[name].takes;
  if (count >= least && count <= most) return undefined;
  const [bound, limit, fix] =
    count < least ? ['at least ', least, 'add what is missing'] : ['at most ', most, 'remove the rest'];
  return `${name} takes ${least === most ? '' : bound}${counted(limit, 'value')}, not ${count}; ${fix}`;
}
