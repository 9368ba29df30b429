// Every value of a float range is a float, so in memory it needs no tag, and samplers and plots meet plain numbers.
// Reading a study takes those tags off, and whatever hands values to a file or a program puts them back.

import { mapValues, own } from '../records.ts';
import { contains, type Parameter, type Params, type Value } from '../space/parameter.ts';
import { floatValue, numberOf, plainValue } from '../space/value.ts';
import { parameterNames, type Step, type Study } from './study.ts';
import type { Trial } from './trial.ts';

type Steps = readonly Pick<Step, 'space'>[];

/** The parameter's latest declaration up to step `index`, or else its first one. Defaults go by step 0. */
export function declarationAt(steps: Steps, index: number, name: string): Parameter | undefined {
  const declares = ({ space }: Steps[number]): boolean => Object.hasOwn(space, name);
  let at = Math.min(index, steps.length - 1);
  while (at >= 0 && !declares(steps[at])) at--;
  return own((at >= 0 ? steps[at] : steps.find(declares))?.space ?? {}, name);
}

/** Changes each value. It returns the same object if none changes. */
export function withEachValue(params: Params, change: (value: Value, name: string) => Value): Params {
  const changes = (name: string): boolean => !Object.is(change(params[name], name), params[name]);
  return Object.keys(params).some(changes) ? mapValues(params, change) : params;
}

/** Changes the values of float ranges. */
function inFloatRanges(params: Params, steps: Steps, index: number, change: (value: Value) => Value): Params {
  return withEachValue(params, (value, name) => {
    const changed = change(value);
    return changed !== value && declarationAt(steps, index, name)?.type === 'float' ? changed : value;
  });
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

/** Changes the defaults and each trial's values, given their step. What does not change stays the same object. */
export function withEachParams<T extends Study>(
  study: T,
  change: (params: Params, index: number, trial?: Trial) => Params,
): T {
  const trials = study.trials.map((trial) => {
    const params = change(trial.params, trial.step, trial);
    return params === trial.params ? trial : { ...trial, params };
  });
  const areSame = trials.every((trial, number) => trial === study.trials[number]);
  return { ...study, defaults: change(study.defaults, 0), trials: areSame ? study.trials : trials };
}

/** An edit may take away a parameter's last float range. Its default and the values in its trials stay floats. */
export function withFloatsKept<T extends Study>(before: Study, after: T): T {
  const rangesOf = ({ steps }: Study, name: string): Parameter[] =>
    steps.flatMap(({ space }) => own(space, name) ?? []);
  const orphans = parameterNames(before).filter(
    (name) =>
      rangesOf(before, name).some(({ type }) => type === 'float') &&
      rangesOf(after, name).every(({ type }) => type === 'categorical'),
  );
  if (orphans.length === 0) return after;
  const kept = (params: Params, index: number): Params => {
    const floats = withFloats(params, before.steps, index);
    const isKept = (name: string): boolean =>
      own(floats, name) !== own(params, name) &&
      !rangesOf(after, name).some((range) => contains(range, params[name]));
    const names = orphans.filter(isKept);
    return names.length === 0
      ? params
      : mapValues(params, (value, name) => (names.includes(name) ? floats[name] : value));
  };
  return withEachParams(after, kept);
}

/** The declaration's own way to write a value: `1` for `1.0`, or the reverse, where it has only one of the two. */
export function asDeclared(parameter: Parameter | undefined, value: Value): Value {
  const number = numberOf(value);
  if (!parameter || number === undefined) return value;
  if (parameter.type !== 'categorical') return number;
  const { choices } = parameter;
  return choices.includes(value) ? value : (choices.find((choice) => numberOf(choice) === number) ?? value);
}
