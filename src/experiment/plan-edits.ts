import { InputError } from '../core/errors.ts';
import { counted } from '../core/format.ts';
import { own, without } from '../core/records.ts';
import { stepSchema } from '../core/schema/step.ts';
import type { Params, Value } from '../core/space/parameter.ts';
import {
  adopted,
  type Budget,
  firstTrialOf,
  parameterNames,
  type Step,
  unrunSteps,
} from '../core/study/study.ts';
import { modelName } from '../objectives/xgboost/catalogue.ts';
import { type DatasetName, taskOf } from '../objectives/xgboost/datasets.ts';
import { xgboostOf } from '../objectives/xgboost/definition.ts';
import { modelValues } from '../objectives/xgboost/parameters.ts';
import { isSame } from './compare.ts';
import {
  goOnFrom,
  hasOutsideResults,
  type StepChange,
  stepReached,
  trialsIn,
  USUAL_TRIALS,
} from './edits.ts';
import type { Experiment } from './experiment.ts';
import { offeredOnly } from './model-plans.ts';
import { withOwnTrialsOf } from './own-trials.ts';
import { withStartInRange } from './parameter-edits.ts';
import type { Preset } from './presets.ts';
import { defineExperiment } from './schema.ts';

// Edits to the list of steps. Each step builds on those before it, so a change undoes the run from there on.

/** The experiment as it stood when step `index` was about to begin. */
function rewoundTo(experiment: Experiment, index: number): Experiment {
  const sized = (step: Step, position: number): Step => {
    // An imported step never said how many trials it wanted.
    const trials = step.trials ?? (step.ended === 'imported' ? trialsIn(experiment, position) : undefined);
    return { ...step, ...(trials !== undefined && { trials }) };
  };
  const { steps, trials } = experiment;
  const reopened = unrunSteps(steps.map(sized).slice(index));
  return {
    ...experiment,
    steps: [...steps.slice(0, index), ...reopened],
    trials: trials.slice(0, firstTrialOf(trials, index)),
  };
}

/**
 * Undoes the run from step `index` on, and then changes the list of steps. The step that runs next was step `next`
 * before the change.
 */
function rearranged(
  experiment: Experiment,
  index: number,
  change: (steps: Step[]) => Step[],
  next = index,
): Experiment {
  const rewound = rewoundTo(experiment, index);
  return withOwnTrialsOf(experiment, { ...rewound, steps: change(rewound.steps) }, next);
}

/**
 * A new name drops no trials, and nor does more room for the step that ran last. Results from outside always
 * stay: the change goes into a new step after them.
 */
export function changeStep(experiment: Experiment, index: number, change: StepChange): Experiment {
  const { steps } = experiment;
  const [step, reached, count] = [steps[index], stepReached(experiment), trialsIn(experiment, index)];
  const changed = change(step);
  const isAllIn = (part: Partial<Step>): boolean => isSame({ ...step, ...part }, changed);
  if (isAllIn({ name: changed.name })) return { ...experiment, steps: steps.with(index, changed) };
  const isLimit = isAllIn({ trials: changed.trials, seconds: changed.seconds });
  const hasRoom =
    (changed.trials ?? Infinity) >= count && (changed.seconds ?? Infinity) >= (step.elapsed ?? 0);
  if (isLimit && hasRoom && index === reached && step.ended !== 'imported') {
    const later = rewoundTo(experiment, index + 1);
    return { ...later, steps: later.steps.with(index, { ...changed, ended: undefined }) };
  }
  const fitted: StepChange = (one) => withStartInRange(change(one));
  if (index > reached || !hasOutsideResults(experiment))
    return rearranged(experiment, index, (rewound) => rewound.with(index, fitted(rewound[index])));
  if (changed.trials === step.trials || changed.trials === undefined)
    return goOnFrom(experiment, index, fitted);
  const trials = changed.trials - count;
  if (trials < 1)
    throw new InputError(`this step has ${counted(count, 'trial')}, and they stay; give more than that`);
  return goOnFrom(experiment, index, (next) => ({ ...next, trials }));
}

/** The user's own trials in it go with it. */
export function removeStep(experiment: Experiment, index: number): Experiment {
  const trials = experiment.trials.map((trial) =>
    trial.step === index ? { ...trial, own: undefined } : trial,
  );
  return rearranged({ ...experiment, trials }, index, (steps) => steps.toSpliced(index, 1), index + 1);
}

/** Straight after the step, or after the last results from outside. */
export function placeOfCopy(experiment: Experiment, index: number): number {
  return 1 + (hasOutsideResults(experiment) ? Math.max(index, stepReached(experiment)) : index);
}

export function duplicateStep(experiment: Experiment, index: number): Experiment {
  const copy = rewoundTo(experiment, index).steps[index];
  const at = placeOfCopy(experiment, index);
  return rearranged(
    experiment,
    at,
    (steps) => steps.toSpliced(at, 0, { ...copy, name: copy.name && `${copy.name} again` }),
    index,
  );
}

/** Swaps step `index` with the one after it. */
export function swapSteps(experiment: Experiment, index: number): Experiment {
  const apart = experiment.steps.with(index + 1, adopted(experiment.steps[index + 1]));
  const swap = (steps: Step[]): Step[] => steps.toSpliced(index, 2, steps[index + 1], steps[index]);
  return rearranged({ ...experiment, steps: apart }, index, swap, index + 1);
}

/**
 * Gives a default to each of `names` that is new to the plan, so that the steps before its own have a value to
 * hold. A model's trials so far were run with the model's own value, so that is the one it gets.
 */
export function withDefaultsFor(experiment: Experiment, names: string[], usual: Params = {}): Experiment {
  const known = new Set(parameterNames(experiment));
  const model = xgboostOf(experiment);
  const implicit = model && modelValues(experiment.defaults, taskOf(model.dataset));
  const added = names.flatMap((name): [string, Value][] => {
    const value = implicit ? own(implicit, modelName(name)) : own(usual, name);
    return known.has(name) || value === undefined ? [] : [[name, value]];
  });
  return { ...experiment, defaults: { ...experiment.defaults, ...Object.fromEntries(added) } };
}

export function appendStep(experiment: Experiment, step: Step, usual?: Params): Experiment {
  return offeredOnly({
    ...withDefaultsFor(experiment, Object.keys(step.space), usual),
    steps: [...experiment.steps, step],
  });
}

export function emptyStep(): Step {
  return stepSchema.parse({ space: {}, trials: USUAL_TRIALS });
}

/** A step that the budget ended may go on under the new one. */
export function changeBudget(experiment: Experiment, change: Budget): Experiment {
  const budget = { ...experiment.budget, ...change };
  const reached = experiment.trials.at(-1)?.step ?? 0;
  return {
    ...experiment,
    budget: budget.trials === undefined && budget.seconds === undefined ? undefined : budget,
    steps: experiment.steps.map((step, index) =>
      index >= reached && step.ended === 'budget' ? { ...step, ended: undefined } : step,
    ),
  };
}

/** The trials go if they were run with the old value. */
export function changeDefault(experiment: Experiment, name: string, value: Value | undefined): Experiment {
  const { defaults, steps } = experiment;
  const first = own(steps[0].space, name);
  const wasHeld = !first || ('around' in first && first.around !== undefined);
  const hadValue = Object.hasOwn(defaults, name) || xgboostOf(experiment) !== undefined;
  const changed = {
    ...experiment,
    defaults: value === undefined ? without(defaults, name) : { ...defaults, [name]: value },
  };
  return wasHeld && hadValue ? rearranged(changed, 0, (same) => same) : changed;
}

/** The preset in place of the plan. A formula that needs other parameters gives way to the real model. */
export function withPreset(
  experiment: Experiment,
  { title, defaults, steps }: Preset,
  dataset: DatasetName,
): Experiment {
  const { objective, seed } = experiment;
  const fits = parameterNames(experiment).every((name) => Object.hasOwn(defaults, name));
  const named = { title: `${title}’s steps`, defaults, steps };
  const planned =
    !objective || xgboostOf(experiment) || fits
      ? { ...experiment, ...named, constraints: fits ? experiment.constraints : [], trials: [] }
      : defineExperiment({ version: 1, seed, objective: { xgboost: { dataset } }, ...named });
  return offeredOnly(planned);
}
