import { clamp, exp, log } from '../maths.ts';
import { type Random, randomIndex } from '../random.ts';
import { perObject } from '../records.ts';
import { numericLattice } from './lattice.ts';
import { type NumericParameter, type Parameter, spacingOf, type Value } from './parameter.ts';

/** The line on which a numeric range is sampled: widened by half a step at each end, then logged if log. */
export interface Scale {
  a: number;
  b: number;
  toPosition(value: number): number;
  /** The nearest value that the range allows. */
  toValue(position: number): number;
}

const identity = (value: number): number => value;

export function scaleOf(parameter: NumericParameter): Scale {
  const { low, high } = parameter;
  const margin = (spacingOf(parameter) ?? 0) / 2;
  const lattice = numericLattice(parameter);
  const [toPosition, fromPosition] = parameter.log ? [log, exp] : [identity, identity];
  return {
    a: toPosition(low - margin),
    b: toPosition(high + margin),
    toPosition,
    toValue: lattice
      ? (position) => lattice.at(lattice.nearest(fromPosition(position)))
      : (position) => clamp(fromPosition(position), low, high),
  };
}

/** Laying out a grid costs more than drawing from it. */
const keptScaleOf = perObject(scaleOf);

/** Uniform over the choices or the range, in log space for a log range. */
export function drawUniform(parameter: Parameter, random: Random): Value {
  if (parameter.type === 'categorical')
    return parameter.choices[randomIndex(random, parameter.choices.length)];
  const { a, b, toValue } = keptScaleOf(parameter);
  return toValue(a + random() * (b - a));
}
