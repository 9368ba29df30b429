import { roundSize } from '../../../core/format.ts';
import { mapValues } from '../../../core/records.ts';
import { latticeOf } from '../../../core/space/lattice.ts';
import type { NumericParameter, Parameter, Space, Value } from '../../../core/space/parameter.ts';
import { floatValue, numberOf, numbersIn } from '../../../core/space/value.ts';
import { asChoice } from '../../../core/study/floats.ts';
import type { Option } from '../../controls/Select.tsx';

export const TYPES: Option<Parameter['type']>[] = [
  { value: 'float', label: 'float' },
  { value: 'int', label: 'int' },
  { value: 'categorical', label: 'choices' },
];

/** A range as the user gave it: if a step lowers `high`, the field still shows it, and another step starts from it. */
export const asTyped = (parameter: Parameter): Parameter =>
  parameter.type === 'categorical' ? parameter : { ...parameter, typedHigh: parameter.high };

/** The nearest thing to `parameter` of another type. Choices that are not numbers have none, nor has a log range up to 1 as an int. */
export function asType(parameter: Parameter, type: Parameter['type']): Parameter | undefined {
  const { when } = parameter;
  const values =
    parameter.type === 'categorical'
      ? parameter.choices
      : [parameter.low, parameter.typedHigh ?? parameter.high];
  if (type === 'categorical')
    return { type, choices: [...new Set(values)].map((value) => asChoice(parameter, value)), when };
  const numbers = numbersIn(values);
  if (!numbers) return undefined;
  const [low, high] = [Math.min(...numbers), Math.max(...numbers)];
  const { log, limits }: Partial<NumericParameter> = parameter.type === 'categorical' ? {} : parameter;
  if (type === 'float') return { type, low, high, log, limits, when };
  if (log && low < 1 && high <= 1) return undefined;
  return {
    type,
    low: Math.max(Math.floor(low), log ? 1 : -Infinity),
    high: Math.ceil(high),
    log,
    limits,
    when,
  };
}

function withSteps({ low, high, log, limits, when }: NumericParameter): Parameter {
  if (!log) return asTyped({ type: 'float', low, high, step: roundSize((high - low) / 20), limits, when });
  // A log range cannot have a step, but its round values can be choices.
  const choices = [low];
  for (let value = high; value > low && choices.length < 1000; value = roundSize(value * 0.9))
    choices.push(value);
  return { type: 'categorical', choices: choices.sort((a, b) => a - b).map(floatValue), when };
}

/** The space with every continuous range made discrete, as hill climbing needs. */
export function discretised(space: Space): Space {
  return mapValues(space, (parameter) =>
    parameter.type === 'categorical' || latticeOf(parameter) ? parameter : withSteps(parameter),
  );
}

/** A range to propose for a parameter that has so far had one value. */
export function rangeAbout(value: Value): Parameter | undefined {
  if (typeof value === 'boolean') return { type: 'categorical', choices: [false, true] };
  const number = numberOf(value);
  if (number === undefined) return { type: 'categorical', choices: [value] };
  return number === 0
    ? undefined
    : { type: 'float', low: Math.min(0, 2 * number), high: Math.max(0, 2 * number) };
}
