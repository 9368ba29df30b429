import type { PrunerOptions } from '../core/pruners/registry.ts';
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

/** How the next trial's settings differ from the last one's, whether by fixes or by hand. */
export interface ChangesAhead {
  ranges: RangeChange[];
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

export function changesAhead(experiment: Experiment): ChangesAhead {
  const { steps, trials } = experiment;
  const tests = trials.filter(isWaiting).map(({ params }) => params);
  const [last, next] = [lastStepRun(experiment), stepAt(experiment, trials.length)];
  if (last < 0 || next <= last) return { ranges: [], tests, mends: [] };
  const declared = latestDeclarations(steps, last);
  const ranges = stageOf(experiment, next).slots.flatMap((slot): RangeChange[] => {
    const { name } = slot;
    const before = declared.get(name);
    if ('held' in slot)
      return before && Object.hasOwn(steps[last].space, name)
        ? [{ name, before, after: heldAt(before, slot.held) }]
        : [];
    return before && sameRange(before, slot.parameter) ? [] : [{ name, before, after: slot.parameter }];
  });
  const { sampler, pruner } = steps[next];
  return {
    ranges,
    tests,
    ...(sampler.kind !== steps[last].sampler.kind && { sampler }),
    ...(pruner && !isSame(pruner, steps[last].pruner) && { pruner }),
    mends: steps.slice(last + 1, next + 1).flatMap(({ mends = [] }) => mends),
  };
}

/** The experiment as its last trial left it, without what has been planned since. */
export function asRun(experiment: Experiment): Experiment {
  const count = Math.max(lastStepRun(experiment), 0) + 1;
  const trials = experiment.trials.filter(({ step }) => step < count);
  return { ...experiment, steps: experiment.steps.slice(0, count), trials };
}
