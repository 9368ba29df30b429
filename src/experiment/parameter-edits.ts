import { InputError } from '../core/errors.ts';
import { mapValues, own, without } from '../core/records.ts';
import { withSamplerParams } from '../core/samplers/options.ts';
import { contains, type Parameter, type Params } from '../core/space/parameter.ts';
import { parameterNames, type Step, withoutTrials } from '../core/study/study.ts';
import { checkFormulas } from '../objectives/formula/check.ts';
import { renameParameter } from '../objectives/formula/edit.ts';
import { hasOutsideResults, type StepChange } from './edits.ts';
import type { Experiment } from './experiment.ts';
import { type Formulas, formulasOf } from './objective-edits.ts';
import { restarted, withOwnTrialsOf } from './own-trials.ts';

/** Gives parameters the values they have had all along, so that every trial so far stays usable. */
export function withConstants(experiment: Experiment, values: Params): Experiment {
  return {
    ...experiment,
    defaults: { ...experiment.defaults, ...values },
    trials: experiment.trials.map((trial) => ({ ...trial, params: { ...trial.params, ...values } })),
  };
}

/** A new study in which `tune` gives every step further parameters. */
export function withParameters(experiment: Experiment, tune: StepChange): Experiment {
  const steps = experiment.steps.map(tune);
  return restarted({ ...experiment, steps });
}

type Rekey = <T>(record: Record<string, T>) => Record<string, T>;

/** Applies `rekey` wherever the plan has parameter names as keys. */
function rekeyed(experiment: Experiment, rekey: Rekey): Experiment {
  const withConditions = ({ when, ...parameter }: Parameter): Parameter => {
    const conditions = rekey(when ?? {});
    return Object.keys(conditions).length > 0 ? { ...parameter, when: conditions } : parameter;
  };
  const steps = experiment.steps.map(({ space, sampler, ...step }) => ({
    ...step,
    space: mapValues(rekey(space), withConditions),
    ...(step.widenedFrom && { widenedFrom: mapValues(rekey(step.widenedFrom), withConditions) }),
    sampler: withSamplerParams(sampler, rekey),
  }));
  return { ...experiment, defaults: rekey(experiment.defaults), steps };
}

/** A new study without the parameter, and without any step that tuned nothing else. */
export function withoutParameter(experiment: Experiment, name: string): Experiment {
  const rest = rekeyed(experiment, (record) => without(record, name));
  const steps = rest.steps.filter(
    ({ space }, index) => Object.keys(space).length > 0 || !own(experiment.steps[index].space, name),
  );
  if (steps.length === 0)
    throw new InputError(`${name} is the only parameter; add another first, or rename this one`);
  const formulas = formulasOf(experiment);
  const faults = formulas ? checkFormulas({ ...formulas, parameters: parameterNames(rest) }).diagnostics : [];
  if (faults.some(({ unknownName }) => unknownName === name))
    throw new InputError(`the formula uses ${name}; take it out of the formula first, or hold it`);
  return withOwnTrialsOf(experiment, withoutTrials({ ...rest, steps }), 0);
}

export function withKeyRenamed<T>(record: Record<string, T>, from: string, to: string): Record<string, T> {
  // A removed parameter may have left a value under the new name.
  const entries = Object.entries(record).filter(([name]) => name !== to || name === from);
  return Object.fromEntries(entries.map(([name, value]) => [name === from ? to : name, value]));
}

export function renamedIn({ spec, constraints }: Formulas, from: string, to: string): Formulas {
  return {
    spec: { ...spec, formula: renameParameter(spec.formula, from, to) },
    constraints: constraints.map((text) => renameParameter(text, from, to, spec.formula)),
  };
}

/** Results from outside stay. A formula's study starts anew, because parameters are drawn in the order of their names. */
export function withRenamed(experiment: Experiment, from: string, to: string): Experiment {
  const rekey: Rekey = (record) => withKeyRenamed(record, from, to);
  const formulas = formulasOf(experiment);
  const { spec, constraints } = renamedIn(formulas ?? { ...experiment, spec: { formula: '' } }, from, to);
  const renamed = { ...rekeyed(experiment, rekey), constraints, ...(formulas && { objective: spec }) };
  const trials = renamed.trials.map((trial) => ({
    ...trial,
    params: rekey(trial.params),
    ...(trial.ranges && { ranges: rekey(trial.ranges) }),
  }));
  return hasOutsideResults(experiment) ? { ...renamed, trials } : restarted({ ...renamed, trials });
}

/** The step without those parts of a climb's start that its ranges no longer allow. */
export function withStartInRange(step: Step): Step {
  const { sampler, space } = step;
  const inRange = (params: Params): Params =>
    Object.fromEntries(
      Object.entries(params).filter(
        ([name, value]) => Object.hasOwn(space, name) && contains(space[name], value),
      ),
    );
  return { ...step, sampler: withSamplerParams(sampler, inRange) };
}
