import { mapValues, own } from '../records.ts';
import { nearestIn } from '../space/lattice.ts';
import {
  type Condition,
  isActive,
  type Parameter,
  type Params,
  parentsFirst,
  type Space,
  type Value,
} from '../space/parameter.ts';
import { firstTrialOf, originOf, type Step, type Study } from '../study/study.ts';
import type { Direction } from '../study/trial.ts';
import { heldValueFinder, latestDeclarations, type Restate, resolveAround, restater } from './holding.ts';

/** A parameter that the step tunes, or holds at one value. */
export type Slot = { name: string; when?: Condition } & ({ parameter: Parameter } | { held: Value });

/** A step as its sampler meets it, with everything worked out that is fixed when the step begins. */
export interface Stage {
  index: number;
  /** The planned step that this one carries on, which is `index` unless bounds have moved by themselves. */
  origin: number;
  step: Step;
  seed: number;
  directions: readonly Direction[];
  defaults: Params;
  firstTrial: number;
  /** The step's space, with `around` worked out. */
  space: Space;
  /** Each parameter's latest declaration, in this step or an earlier one. */
  declared: ReadonlyMap<string, Parameter>;
  /** Tuned and held parameters by name, parents before the parameters that depend on them. */
  slots: Slot[];
  restate: Restate;
  /** For one trial alone (see narrowing.ts): the smaller range, if any, that the values `chosen` so far leave to `name`. */
  narrow?(name: string, chosen: readonly [string, Value][]): Parameter | undefined;
  /** For one trial alone: the values that are settled before the sampler is asked. */
  fixed?: Params;
  /** For one trial alone: the earlier trials that lie too far from its fixed values to be read. */
  far?: ReadonlySet<number>;
  /** The value that a range with `around` is centred on. */
  centreOf(name: string): Value | undefined;
  /** The space of an earlier step, with `around` worked out. */
  earlierSpace(index: number): Space;
  earlierStage(index: number): Stage;
}

/** Reads only the trials before the step, so the answer is the same before, during and after it. `previous` only saves time. */
export function stageOf(study: Study, index: number, previous?: Stage): Stage {
  const { seed, directions, defaults, steps } = study;
  const firstTrial = firstTrialOf(study.trials, index);
  const declared =
    previous?.index === index - 1
      ? new Map([...previous.declared, ...Object.entries(steps[index].space)])
      : latestDeclarations(steps, index);
  const heldValue = heldValueFinder(study, index, declared);
  const space = resolveAround(steps[index].space, heldValue);
  const conditions = new Map<string, Condition | undefined>(
    Object.keys(defaults).map((name) => [name, undefined]),
  );
  const restate = restater(steps, index, declared);
  // A condition from an earlier step may name the choice 1.0 of a parent that is now a float range.
  const restated = (when: Condition): Condition =>
    mapValues(when, (values, parent) => values.map((value) => restate(parent, value)));
  for (const [name, { when }] of declared) conditions.set(name, when && restated(when));
  const first = study.trials.at(firstTrial);
  // What a sampler inside Optuna was not asked to choose, the user or the objective chose, and nothing held.
  const carried = (name: string): Value | undefined =>
    !first || (first.sampled && (first.own || first.sampled.added?.includes(name)))
      ? undefined
      : own(first.params, name);

  const slots = parentsFirst(conditions, (name) => own(space, name)?.after).flatMap((name): Slot[] => {
    const when = conditions.get(name);
    const parameter = own(space, name);
    if (parameter) return [{ name, when, parameter }];
    // Another program holds nothing of its own accord: an imported step has only what its trials carry.
    const held = steps[index].ended === 'imported' ? carried(name) : heldValue(name);
    return held === undefined ? [] : [{ name, when, held }];
  });
  return {
    index,
    origin: originOf(steps, index),
    step: steps[index],
    seed,
    directions,
    defaults,
    firstTrial,
    space,
    declared,
    slots,
    restate,
    centreOf: heldValue,
    earlierSpace: (earlier) => resolveAround(steps[earlier].space, heldValueFinder(study, earlier)),
    earlierStage: (earlier) => stageOf(study, earlier),
  };
}

export function heldParams(stage: Stage): Params {
  return Object.fromEntries(stage.slots.flatMap((slot) => ('held' in slot ? [[slot.name, slot.held]] : [])));
}

/**
 * A whole trial's parameters. `pick` is asked for each active tuned parameter, parents first. If the trial is
 * `allowed` less than the whole range, a pick outside that is moved into it.
 */
export function assemble(
  stage: Stage,
  pick: (name: string, parameter: Parameter, allowed: Parameter) => Value,
): Params {
  const entries: [string, Value][] = [];
  for (const slot of stage.slots) {
    if (slot.when && !isActive(slot.when, entries)) continue;
    const allowed = stage.narrow?.(slot.name, entries);
    const value = 'held' in slot ? slot.held : pick(slot.name, slot.parameter, allowed ?? slot.parameter);
    entries.push([slot.name, allowed ? nearestIn(allowed, value) : value]);
  }
  return Object.fromEntries(entries);
}
