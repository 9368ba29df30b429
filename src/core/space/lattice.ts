import { clamp } from '../maths.ts';
import { type NumericParameter, type Parameter, spacingOf, type Value } from './parameter.ts';

/** The values of a discrete parameter, in order, without listing them. */
export interface Lattice<T extends Value = Value> {
  size: number;
  at(index: number): T;
  /** The index of the nearest value; -1 for a value that is not among the choices. */
  nearest(value: T): number;
}

function decimalPlaces(value: number): number {
  if (Number.isInteger(value)) return 0;
  const [digits, exponent] = value.toExponential().split('e');
  return Math.max(0, (digits.split('.')[1]?.length ?? 0) - Number(exponent));
}

/** Counts in whole units of the last decimal place, so that 0 to 0.3 by 0.1 ends on exactly 0.3. */
export function steppedLattice(low: number, high: number, step: number): Lattice<number> {
  const places = Math.max(decimalPlaces(low), decimalPlaces(step));
  const scale = Number(`1e${places}`);
  const exact = places <= 22 && Math.max(Math.abs(low), Math.abs(high)) * scale <= Number.MAX_SAFE_INTEGER;
  const [first, stride, unit] = exact
    ? [Math.round(low * scale), Math.round(step * scale), scale]
    : [low, step, 1];
  const unclamped = (index: number): number => (first + index * stride) / unit;
  const rounded = Math.round((high - low) / step);
  // A step such as 1/3 has no exact decimal form, so its last point may miss `high` by a rounding error.
  const last = unclamped(rounded) - high > step * 1e-9 ? rounded - 1 : rounded;
  return {
    size: last + 1,
    at: (index) => Math.min(unclamped(index), high),
    nearest: (value) => clamp(Math.round((value - low) / step), 0, last),
  };
}

export function listLattice(values: readonly Value[]): Lattice {
  return { size: values.length, at: (index) => values[index], nearest: (value) => values.indexOf(value) };
}

/** Undefined for a continuous range. */
export function numericLattice(parameter: NumericParameter): Lattice<number> | undefined {
  const step = spacingOf(parameter);
  return step === undefined ? undefined : steppedLattice(parameter.low, parameter.high, step);
}

/** Undefined for a continuous range of more than one point. */
export function latticeOf(parameter: Parameter): Lattice | undefined {
  if (parameter.type === 'categorical') return listLattice(parameter.choices);
  return (
    numericLattice(parameter) ?? (parameter.low === parameter.high ? listLattice([parameter.low]) : undefined)
  );
}

/** The value itself if the range allows it, or else the nearest that it does; of choices, the first. */
export function nearestIn(range: Parameter, value: Value): Value {
  if (range.type === 'categorical') return range.choices.includes(value) ? value : range.choices[0];
  const inside = clamp(Number(value), range.low, range.high);
  const lattice = numericLattice(range);
  return lattice ? lattice.at(lattice.nearest(inside)) : inside;
}

/** As in Optuna, a `high` that is off the step's grid is lowered onto it. A `typedHigh` lasts while it is the cause. */
export function withHighOnGrid(parameter: Parameter): Parameter {
  if (parameter.type === 'categorical') return parameter;
  const { typedHigh, ...range } = parameter;
  const lowered = (high: number): number => {
    const lattice = numericLattice({ ...range, high });
    return lattice ? lattice.at(lattice.size - 1) : high;
  };
  const high = lowered(range.high);
  const isCause = typedHigh !== undefined && typedHigh > high && lowered(typedHigh) === high;
  return { ...range, high, ...(isCause && { typedHigh }) };
}
