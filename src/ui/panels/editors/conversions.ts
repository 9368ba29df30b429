import { formatValue } from '../../../core/format.ts';
import type { NumericParameter, Parameter, Value } from '../../../core/space/parameter.ts';
import { numberOf, numbersIn } from '../../../core/space/value.ts';
import { asChoice } from '../../../core/study/floats.ts';
import type { Option } from '../../controls/choices.tsx';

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

/** A range to propose for a parameter that has so far had one value. */
export function rangeAbout(value: Value): Parameter | undefined {
  if (typeof value === 'boolean') return { type: 'categorical', choices: [false, true] };
  const number = numberOf(value);
  if (number === undefined) return { type: 'categorical', choices: [value] };
  return number === 0
    ? undefined
    : { type: 'float', low: Math.min(0, 2 * number), high: Math.max(0, 2 * number) };
}

export const conditionTexts = ({ when = {} }: Parameter): string[] =>
  Object.entries(when).map(
    ([parent, values]) => `only when ${parent} is ${values.map((value) => formatValue(value)).join(' or ')}`,
  );
