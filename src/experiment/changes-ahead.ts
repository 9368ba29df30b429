import type { PrunerOptions } from '../core/pruners/registry.ts';
import { own } from '../core/records.ts';
import type { SamplerOptions } from '../core/samplers/options.ts';
import { type Parameter, type Params, sameRange, type Value } from '../core/space/parameter.ts';
import { latestDeclarations } from '../core/steps/holding.ts';
import { stageOf } from '../core/steps/stage.ts';
import type { AppliedFix } from '../core/study/study.ts';
import { isWaiting } from '../core/study/trial.ts';
import { isSame } from './compare.ts';
import { stepAt } from './edits.ts';
import type { Experiment } from './experiment.ts';

export interface RangeChange {
  name: string;
  /** Absent for a new parameter. */
  before?: Parameter;
  after: Parameter;
}

/** A parameter that from now on is tuned only for some choices of others. */
export interface NewCondition {
  name: string;
  range: Parameter;
  parents: { name: string; range: Parameter; values: Value[] }[];
}

/** How the next trial's settings differ from the last one's, whether by fixes or by hand. */
export interface ChangesAhead {
  ranges: RangeChange[];
  conditions: NewCondition[];
  /** The user's own trials that wait to be run. */
  tests: Params[];
  sampler?: SamplerOptions;
  pruner?: PrunerOptions;
  mends: AppliedFix[];
}

const lastStepRun = ({ trials }: Experiment): number =>
  trials.findLast((trial) => !isWaiting(trial))?.step ?? -1;

function heldAt(parameter: Parameter, value: Value): Parameter {
  return parameter.type === 'categorical' || typeof value !== 'number'
    ? { type: 'categorical', choices: [value] }
    : { type: parameter.type, low: value, high: value, log: parameter.log };
}

/** Each parameter of step `next`, beside its declaration as of step `last`. */
function sinceLastTrial(experiment: Experiment, last: number, next: number): RangeChange[] {
  const { steps } = experiment;
  const declared = latestDeclarations(steps, last);
  return stageOf(experiment, next).slots.flatMap((slot): RangeChange[] => {
    const { name } = slot;
    const before = declared.get(name);
    if ('held' in slot)
      return before && Object.hasOwn(steps[last].space, name)
        ? [{ name, before, after: heldAt(before, slot.held) }]
        : [];
    return [{ name, before, after: slot.parameter }];
  });
}

/** What differs in the steps that have not begun. They are the last in both, whatever was put before them. */
function sincePlanned({ steps }: Experiment, planned: Experiment): RangeChange[] {
  const shift = steps.length - planned.steps.length;
  return planned.steps.flatMap(({ space }, index) =>
    Object.entries(index > lastStepRun(planned) ? (steps.at(index + shift)?.space ?? {}) : {})
      .map(([name, after]) => ({ name, before: own(space, name), after }))
      .filter(({ before, after }) => !isSame(before, after)),
  );
}

function newCondition({ steps }: Experiment, { name, before, after }: RangeChange): NewCondition[] {
  const declared = latestDeclarations(steps, steps.length - 1);
  const parents = Object.entries(after.when ?? {}).flatMap(([parent, values]) => {
    const range = declared.get(parent);
    return range && before && !own(before.when ?? {}, parent) ? [{ name: parent, range, values }] : [];
  });
  return parents.length > 0 ? [{ name, range: after, parents }] : [];
}

/** Steps that have not begun have no last trial to differ from, so they are compared with those `planned`. */
export function changesAhead(experiment: Experiment, planned: Experiment = experiment): ChangesAhead {
  const { steps, trials } = experiment;
  const [last, next] = [lastStepRun(experiment), stepAt(experiment, trials.length)];
  const isNewStep = last >= 0 && next > last;
  const since = isNewStep ? sinceLastTrial(experiment, last, next) : [];
  const later = planned === experiment ? [] : sincePlanned(experiment, planned);
  const changes = [
    ...since,
    ...later.filter(({ name, after }) => !since.some((one) => one.name === name && isSame(one.after, after))),
  ];
  const { sampler, pruner } = steps[next];
  const fixed = isNewStep || planned !== experiment ? steps.slice(last + 1, next + 1) : [];
  return {
    ranges: changes.filter(({ before, after }) => !before || !sameRange(before, after)),
    conditions: changes.flatMap((change) => newCondition(experiment, change)),
    tests: trials.filter(isWaiting).map(({ params }) => params),
    ...(isNewStep && sampler.kind !== steps[last].sampler.kind && { sampler }),
    ...(isNewStep && pruner && !isSame(pruner, steps[last].pruner) && { pruner }),
    mends: fixed.flatMap(({ mends = [] }) => mends),
  };
}

/** The experiment as its last trial left it, without what has been planned since. */
export function asRun(experiment: Experiment): Experiment {
  const count = Math.max(lastStepRun(experiment), 0) + 1;
  const trials = experiment.trials.filter(({ step }) => step < count);
  return { ...experiment, steps: experiment.steps.slice(0, count), trials };
}
