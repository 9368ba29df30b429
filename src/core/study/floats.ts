// Every value of a float range is a float, so in memory it needs no tag, and samplers and plots meet plain numbers.
// Reading a study takes those tags off, and whatever hands values to a file or a program puts them back.

import { mapValues, own } from '../records.ts';
import type { Parameter, Params, Value } from '../space/parameter.ts';
import { floatValue, numberOf, plainValue } from '../space/value.ts';
import type { Step } from './study.ts';

type Steps = readonly Pick<Step, 'space'>[];

/** The parameter's latest declaration up to step `index`, or else its first one. Defaults go by step 0. */
export function declarationAt(steps: Steps, index: number, name: string): Parameter | undefined {
  const declares = ({ space }: Steps[number]): boolean => Object.hasOwn(space, name);
  let at = Math.min(index, steps.length - 1);
  while (at >= 0 && !declares(steps[at])) at--;
  return own((at >= 0 ? steps[at] : steps.find(declares))?.space ?? {}, name);
}

/** Changes the values of float ranges. It returns the same object if none changes. */
function inFloatRanges(params: Params, steps: Steps, index: number, change: (value: Value) => Value): Params {
  const changes = (name: string): boolean =>
    change(params[name]) !== params[name] && declarationAt(steps, index, name)?.type === 'float';
  if (!Object.keys(params).some(changes)) return params;
  return mapValues(params, (value, name) => (changes(name) ? change(value) : value));
}

const asFloat = (value: Value): Value => (typeof value === 'number' ? floatValue(value) : value);

/** One of a parameter's values, as it must be written once no float range vouches for it. */
export const asChoice = (parameter: Parameter | undefined, value: Value): Value =>
  parameter?.type === 'float' ? asFloat(value) : value;

/** The values of step `index` as they leave for a file or a program. */
export const withFloats = (params: Params, steps: Steps, index: number): Params =>
  inFloatRanges(params, steps, index, asFloat);

/** The values of step `index` as memory holds them. */
export const withoutFloats = (params: Params, steps: Steps, index: number): Params =>
  inFloatRanges(params, steps, index, plainValue);

/** The declaration's own way to write a value: `1` for `1.0`, or the reverse, where it has only one of the two. */
export function asDeclared(parameter: Parameter | undefined, value: Value): Value {
  const number = numberOf(value);
  if (!parameter || number === undefined) return value;
  if (parameter.type !== 'categorical') return number;
  const { choices } = parameter;
  return choices.includes(value) ? value : (choices.find((choice) => numberOf(choice) === number) ?? value);
}
