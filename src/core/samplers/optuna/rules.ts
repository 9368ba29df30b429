import pow from '@stdlib/math-base-special-pow';
import { mapValues } from '../../records.ts';
import { contains, type Params, sameRange } from '../../space/parameter.ts';
import type { Stage } from '../../steps/stage.ts';
import { Arrivals, type Trial } from '../../study/trial.ts';
import { type Bandwidth, gapBandwidth } from '../tpe/kernels.ts';
import { type Group, modelledNames, type Rules } from '../tpe/rules.ts';
import type { OptunaOptions } from './definition.ts';

/** Scott's rule of thumb: one σ for every kernel, which shrinks slowly as trials are added. */
function scottBandwidth(count: number, priorWeight: number, dimensions: number): Bandwidth {
  const { least, smoothing } = gapBandwidth(count, priorWeight);
  const sigma = Math.max(0.2 * pow(Math.max(count, 1), -1 / (dimensions + 4)), least);
  return { least: sigma, most: sigma, smoothing };
}

/** The joint model covers the parameters that every finished trial drew from the current range. */
function intersectionGroups(
  stage: Stage,
  multivariate: boolean,
  isSeen: (trial: Trial) => boolean,
): Rules['groups'] {
  const names = modelledNames(stage);
  // In an imported step, a `moving` range was another one in each trial.
  const steady = names.filter((name) => !stage.space[name].moving);
  const arrivals = new Arrivals();
  const comparedSteps = new Set([stage.index]);
  let joint: string[] | undefined;

  const narrowTo = (shared: string[], trial: Trial): string[] => {
    const present = shared.filter((name) => Object.hasOwn(trial.params, name));
    if (present.length === 0 || comparedSteps.has(trial.step)) return present;
    comparedSteps.add(trial.step);
    const space = stage.earlierSpace(trial.step);
    return present.filter(
      (name) =>
        Object.hasOwn(space, name) && !space[name].moving && sameRange(space[name], stage.space[name]),
    );
  };

  return (trials) => {
    for (const trial of multivariate ? arrivals.finishedIn(trials) : []) {
      if (trial.state !== 'failed' && isSeen(trial)) joint = narrowTo(joint ?? steady, trial);
    }
    const together = new Set(joint);
    const alone = names.filter((name) => !together.has(name));
    const groups = alone.map((name): Group => ({ names: [name], role: 'independent' }));
    return joint?.length ? [{ names: joint, role: 'joint' }, ...groups] : groups;
  };
}

/** Stock Optuna knows nothing of held values or old ranges: every trial keeps its rank and its kernel's centre. */
export function optunaRules(stage: Stage, { multivariate, bandwidth }: OptunaOptions): Rules {
  const isSeen = (trial: Trial): boolean =>
    (stage.step.history === 'all' || trial.step === stage.index) && !stage.far?.has(trial.number);
  const ranges = Object.entries(stage.space);
  const isOutOfRange = (params: Params): boolean =>
    ranges.some(([name, parameter]) => !contains(parameter, params[name]) && Object.hasOwn(params, name));
  const isVersion4 = bandwidth === 'scott';
  return {
    useOf(trial) {
      if (!isSeen(trial)) return undefined;
      const params =
        trial.step === stage.index
          ? trial.params
          : mapValues(trial.params, (value, name) => stage.restate(name, value));
      return { params, outOfRange: isOutOfRange(params) };
    },
    groups: intersectionGroups(stage, multivariate, isSeen),
    bandwidth: isVersion4 && multivariate ? scottBandwidth : gapBandwidth,
    failures: 'ignore',
    paretoWeights: isVersion4 ? 'hypervolume' : 'equal',
  };
}
