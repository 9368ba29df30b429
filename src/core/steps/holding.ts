import { InputError } from '../errors.ts';
import { clamp, tidy } from '../maths.ts';
import { mapValues, own } from '../records.ts';
import { numericLattice } from '../space/lattice.ts';
import {
  type Condition,
  contains,
  isActive,
  type NumericParameter,
  type Parameter,
  type Params,
  type Space,
  type Value,
} from '../space/parameter.ts';
import { numberOf } from '../space/value.ts';
import { asDeclared } from '../study/floats.ts';
import { firstTrialOf, originOf, type Step, type Study } from '../study/study.ts';
import { leadingTrial, type Trial } from '../study/trial.ts';

export type Declarations = ReadonlyMap<string, Parameter>;

/** Each parameter's latest declaration, up to and including step `index`. */
export function latestDeclarations(steps: readonly Step[], index: number): Map<string, Parameter> {
  return new Map(steps.slice(0, index + 1).flatMap((step) => Object.entries(step.space)));
}

/** Gives an earlier value of a parameter as a step would write it. */
export type Restate = (name: string, value: Value) => Value;

/** Once a parameter has had a float range, that range's `1` and the choice `1.0` are one value. */
export function restater(steps: readonly Step[], index: number, declared: Declarations): Restate {
  const hadFloatRange = (name: string): boolean =>
    steps.some(({ space }, at) => at <= index && own(space, name)?.type === 'float');
  return (name, value) => {
    const restated = asDeclared(declared.get(name), value);
    return restated !== value && hadFloatRange(name) ? restated : value;
  };
}

/** A parameter that the trial lacks does not count against it, and nor does one at its value in `allowed`. */
export function withinAll(
  trial: Trial,
  ranges: readonly [string, Parameter][],
  allowed: Params = {},
  restate?: Restate,
): boolean {
  return ranges.every(([name, parameter]) => {
    const value = own(trial.params, name);
    if (value === undefined || contains(parameter, value) || value === own(allowed, name)) return true;
    return restate !== undefined && contains(parameter, restate(name, value));
  });
}

/** The defaults that step `index` may hold whatever the ranges, so that a step that beats nothing changes nothing. */
function standingDefaults({ steps, defaults }: Study, index: number): Params {
  return steps[index].hold === 'best' ? defaults : {};
}

/**
 * The best of `trials` within every parameter's latest range, so that narrowing and pinning last. A step may
 * move its own ranges away from every trial; then only the held parameters' ranges count.
 */
function incumbentAmong(
  trials: readonly Trial[],
  study: Study,
  index: number,
  declared: Declarations,
): Trial | undefined {
  const ranges = [...declared];
  const heldRanges = ranges.filter(([name]) => !Object.hasOwn(study.steps[index].space, name));
  const defaults = standingDefaults(study, index);
  const restate = restater(study.steps, index, declared);
  const bestWithin = (limits: typeof ranges): Trial | undefined =>
    leadingTrial(trials, study.directions, (trial) => withinAll(trial, limits, defaults, restate));
  return bestWithin(ranges) ?? bestWithin(heldRanges) ?? bestWithin([]);
}

/** Reads the value of `name` that a trial offers to step `index`, if any. */
function offerOf(
  study: Study,
  index: number,
  name: string,
  when?: Condition,
): (trial: Trial) => Value | undefined {
  const defaults = standingDefaults(study, index);
  const usual = own(defaults, name);
  if (usual === undefined) return ({ params }) => own(params, name);
  const tuned = own(study.steps[index].space, name);
  return ({ params }) => {
    const predates = !Object.hasOwn(params, name) && isActive(when, { ...defaults, ...params });
    const value = predates ? usual : own(params, name);
    // A default such as -1 or None for "no limit" is no centre to search around.
    return tuned && value === usual && !contains(tuned, value) ? undefined : value;
  };
}

/** Finds the value at which a step would hold a parameter. Does no work until asked. `known`: its latest declarations. */
export function heldValueFinder(
  study: Study,
  step: number,
  known?: Declarations,
): (name: string) => Value | undefined {
  let found: { index: number; declared: Declarations; earlier: Trial[]; incumbent?: Trial } | undefined;
  return (name) => {
    if (!found) {
      const index = originOf(study.steps, step);
      const declared = known && index === step ? known : latestDeclarations(study.steps, index);
      const earlier = study.trials.slice(0, firstTrialOf(study.trials, index));
      found = { index, declared, earlier, incumbent: incumbentAmong(earlier, study, index, declared) };
    }
    const { index, declared, earlier, incumbent } = found;
    const offer = offerOf(study, index, name, declared.get(name)?.when);
    const hasIt = (trial: Trial): boolean => offer(trial) !== undefined;
    const source =
      incumbent && hasIt(incumbent)
        ? incumbent
        : incumbentAmong(earlier.filter(hasIt), study, index, declared);
    const value = source ? offer(source) : own(study.defaults, name);
    return value === undefined ? value : restater(study.steps, index, declared)(name, value);
  };
}

function narrowedAround({ around = 0, ...parameter }: NumericParameter, value: number): NumericParameter {
  const centre = clamp(value, parameter.low, parameter.high);
  // 0.7 + 0.08 is 0.7799999999999999 in binary; users mean 0.78.
  const inside = (bound: number): number => clamp(tidy(bound), parameter.low, parameter.high);
  const [low, high] = [inside(centre - around), inside(centre + around)];
  const lattice = numericLattice(parameter);
  if (!lattice) return { ...parameter, low, high };
  const [nearLow, nearHigh] = [lattice.nearest(low), lattice.nearest(high)];
  const first = lattice.at(nearLow) < low ? nearLow + 1 : nearLow;
  const last = lattice.at(nearHigh) > high ? nearHigh - 1 : nearHigh;
  if (first <= last) return { ...parameter, low: lattice.at(first), high: lattice.at(last) };
  const only = lattice.at(lattice.nearest(centre));
  return { ...parameter, low: only, high: only };
}

export function resolveAround(space: Space, heldValue: (name: string) => Value | undefined): Space {
  if (!Object.values(space).some((parameter) => 'around' in parameter)) return space;
  return mapValues(space, (parameter, name) => {
    if (parameter.type === 'categorical' || parameter.around === undefined) return parameter;
    const value = numberOf(heldValue(name));
    if (value === undefined) {
      throw new InputError(
        `"${name}" has no best value to search around; give it a default, or tune it in an earlier step`,
      );
    }
    return narrowedAround(parameter, value);
  });
}
