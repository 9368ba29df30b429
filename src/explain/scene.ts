import { type Cast, castOf } from '../analysis/roles.ts';
import { own } from '../core/records.ts';
import type { ClimbDecision } from '../core/samplers/hill-climb/decision.ts';
import type { SamplerOptions } from '../core/samplers/options.ts';
import type { Decision } from '../core/samplers/registry.ts';
import type { Suggestion } from '../core/samplers/sampler.ts';
import { type Parameter, type Params, type Space, sameRange } from '../core/space/parameter.ts';
import type { Explanation } from '../core/steps/explain.ts';
import { heldParams } from '../core/steps/stage.ts';
import type { Study } from '../core/study/study.ts';
import { isSame } from '../experiment/compare.ts';

/** What the plots of a decision have in common. */
export interface Situation extends Omit<Cast, 'excluded'> {
  number: number;
  step: number;
  sampler: SamplerOptions;
  form: Decision['form'];
  /** With `around` worked out. */
  space: Space;
  held: Params;
  /** The range that each parameter had before this step, where that was another. */
  before: Space;
  suggestion: Suggestion;
  /** The selected trial's parameters: those it ran with; or those suggested, if it has not run or is being previewed. */
  point?: Params;
  /** The trial ran with other parameters than those suggested, as an imported one does. */
  differs: boolean;
  climb?: ClimbDecision;
}

function rangesBefore(study: Study, { stage }: Explanation): Space {
  const entries = Object.entries(stage.space).flatMap(([name, parameter]): [string, Parameter][] => {
    const index = study.steps.findLastIndex(
      (step, at) => at < stage.index && Object.hasOwn(step.space, name),
    );
    const earlier = index < 0 ? undefined : own(stage.earlierSpace(index), name);
    return earlier && !sameRange(earlier, parameter) ? [[name, earlier]] : [];
  });
  return Object.fromEntries(entries);
}

export function situationOf(study: Study, explanation: Explanation): Situation {
  const { number, stage, decision } = explanation;
  const { suggestion } = decision;
  const { roles, used, outOfRange } = castOf(explanation);
  const suggested = typeof suggestion === 'string' ? undefined : suggestion;
  const isOwnSampler = isSame(stage.step.sampler, study.steps[stage.index].sampler);
  const trial = isOwnSampler ? study.trials.at(number) : undefined;
  // A proposed value that the objective never asked for is no difference.
  const ran = trial && { ...trial.sampled?.proposed, ...trial.params };
  return {
    roles,
    used,
    outOfRange,
    number,
    step: stage.index,
    sampler: stage.step.sampler,
    form: decision.form,
    space: stage.space,
    held: heldParams(stage),
    before: rangesBefore(study, explanation),
    suggestion,
    point: trial?.params ?? suggested,
    differs:
      ran !== undefined &&
      (!suggested || Object.entries(suggested).some(([name, value]) => own(ran, name) !== value)),
    climb: decision.form === 'climb' ? decision : undefined,
  };
}

/** A scene's situation alone, to send to the worker that makes another scene of the same decision. */
export function situationIn(scene: Situation): Situation {
  const { roles, used, outOfRange, number, step, sampler, form, space, held, before } = scene;
  const { suggestion, point, differs, climb } = scene;
  return {
    roles,
    used,
    outOfRange,
    number,
    step,
    sampler,
    form,
    space,
    held,
    before,
    suggestion,
    point,
    differs,
    climb,
  };
}

/** Where a Gaussian process is sliced: through its own pick, so that the winner lies on the curve. */
export function slicePoint({ suggestion, point }: Situation): Params {
  return typeof suggestion === 'string' ? (point ?? {}) : suggestion;
}
