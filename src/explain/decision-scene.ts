import { axisOf } from '../analysis/axis.ts';
import { shareOf } from '../analysis/statistics.ts';
import { formatNumber } from '../core/format.ts';
import { recent } from '../core/recent.ts';
import { own } from '../core/records.ts';
import { isSameList } from '../core/sorted.ts';
import { contains, type Parameter, type Space, sameRange } from '../core/space/parameter.ts';
import { SIDES, stopOf, widened } from '../core/space/reach.ts';
import { type Explanation, explainNextIn, explainTrial } from '../core/steps/explain.ts';
import { heldParams, type Stage } from '../core/steps/stage.ts';
import { moveAhead, NEAR, plannedRange } from '../core/steps/widening.ts';
import { parameterNames, type Study } from '../core/study/study.ts';
import { bestTrial } from '../core/study/trial.ts';
import { isSame } from '../experiment/compare.ts';
import { stepAt } from '../experiment/edits.ts';
import type { Experiment } from '../experiment/experiment.ts';
import { objectiveLimits } from '../objectives/registry.ts';
import { type ObjectiveField, objectiveLine } from './field.ts';
import { type DecisionScene, formOf } from './forms.ts';
import type { Scene, SceneRequest, SelectedDecision } from './scene.ts';

/** Makes its value again only when an input is another. */
function keepLast<T>(): (inputs: readonly unknown[], make: () => T) => T {
  let last: { inputs: readonly unknown[]; value: T } | undefined;
  return (inputs, make) => {
    if (!last || !isSameList(last.inputs, inputs)) last = { inputs, value: make() };
    return last.value;
  };
}

/** What holds still from one scene to the next. Whoever draws many keeps one; it never changes a scene. */
export class SceneCache {
  readonly selected = keepLast<Explanation>();
  readonly ghost = keepLast<Explanation>();
  readonly landscape = recent<ObjectiveField>(1);
}

export function explainSelected(
  study: Study,
  { cursor, sampler }: SelectedDecision,
  cache = new SceneCache(),
): Explanation {
  return cache.selected([study, cursor, JSON.stringify(sampler)], () => {
    const index = stepAt(study, cursor);
    const viewed = sampler
      ? { ...study, steps: study.steps.with(index, { ...study.steps[index], sampler }) }
      : study;
    return cursor < study.trials.length ? explainTrial(viewed, cursor) : explainNextIn(viewed, index);
  });
}

/** A ghost holds for a whole drag or run, so long as its plan and its trials are the same. */
function inputsOf({ seed, directions, defaults, steps, budget, trials }: Study, number: number): unknown[] {
  return [JSON.stringify([number, seed, directions, defaults, steps, budget]), ...trials];
}

/** What the step before `stage` would have done next, had the settings not changed. */
function ghostBefore(study: Study, { index, firstTrial }: Stage, cache: SceneCache): Explanation {
  const { seed, directions, defaults } = study;
  const [steps, trials] = [study.steps.slice(0, index), study.trials.slice(0, firstTrial)];
  const earlier = { seed, directions, defaults, steps, trials };
  return cache.ghost(inputsOf(earlier, firstTrial), () => explainNextIn(earlier, index - 1));
}

/** What the study's own sampler did, behind a previewed one. */
function ghostOfOwn(study: Study, cursor: number, cache: SceneCache): Explanation {
  const inputs = inputsOf({ ...study, trials: study.trials.slice(0, cursor + 1) }, cursor);
  return cache.ghost(inputs, () => explainSelected(study, { cursor }));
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

/** What the selected trial ran with, and how that compares with the suggestion. */
function outcomeOf(study: Study, { number, stage, decision }: Explanation): Pick<Scene, 'point' | 'differs'> {
  const suggested = typeof decision.suggestion === 'string' ? undefined : decision.suggestion;
  const isOwnSampler = isSame(stage.step.sampler, study.steps[stage.index].sampler);
  const trial = isOwnSampler ? study.trials.at(number) : undefined;
  if (!trial) return { point: suggested, differs: false };
  // A proposed value that the objective never asked for is no difference.
  const ran = { ...trial.sampled?.proposed, ...trial.params };
  const differs = !suggested || Object.entries(suggested).some(([name, value]) => own(ran, name) !== value);
  return { point: trial.params, differs };
}

function stoppedAt(study: Study, { index, space }: Stage, name: string): Scene['stopped'] {
  const parameter = own(space, name);
  if (!parameter || parameter.type === 'categorical') return undefined;
  const best = own(bestTrial(study.trials, study.directions)?.params ?? {}, name);
  const share = typeof best === 'number' ? shareOf(parameter, best) : Number.NaN;
  const side = SIDES.find((_, end) => Math.abs(share - end) <= NEAR);
  if (!side || !contains(parameter, best)) return undefined;
  const planned = study.steps[index].widen ? plannedRange(study.steps, index, name, side) : undefined;
  const limits = objectiveLimits(study);
  if (widened(name, parameter, side, limits, planned)[side] !== parameter[side]) return undefined;
  const { at, reason } = stopOf(name, parameter, side, limits, planned);
  return { side, reason: at === parameter[side] ? reason : `a step more would pass ${formatNumber(at)}` };
}

function commonScene(study: Study, explanation: Explanation, parameter?: string): Scene {
  const { number, stage, seen, decision } = explanation;
  // Those that the step tunes come first.
  const names = [...Object.keys(study.steps[stage.index].space), ...parameterNames(study)];
  const drawn = names.find((name) => name === parameter) ?? names[0] ?? '';
  const isNext = number >= study.trials.length;
  return {
    ...formOf(decision).roles(explanation),
    ...outcomeOf(study, explanation),
    number,
    step: stage.index,
    sampler: stage.step.sampler,
    form: decision.form,
    space: stage.space,
    held: heldParams(stage),
    before: rangesBefore(study, explanation),
    suggestion: decision.suggestion,
    axis: axisOf(study, drawn),
    moves: isNext ? moveAhead(study, stage, seen, objectiveLimits(study))?.ranges : undefined,
    stopped: isNext ? stoppedAt(study, stage, drawn) : undefined,
  };
}

/** The scene without its curves, which is all that words need. */
export function sceneOf(study: Study, explanation: Explanation, parameter?: string): DecisionScene {
  return formOf(explanation.decision).scene(commonScene(study, explanation, parameter), explanation);
}

export function decisionScene(
  experiment: Experiment,
  request: SceneRequest,
  cache = new SceneCache(),
): DecisionScene {
  const explanation = explainSelected(experiment, request, cache);
  const { stage, decision } = explanation;
  const common = commonScene(experiment, explanation, request.parameter);
  const ghost = (): Explanation | undefined => {
    const isChanged = Object.keys(common.before).length > 0 && stage.firstTrial > 0;
    if (request.withoutGhost || !(request.sampler || isChanged)) return undefined;
    const earlier = request.sampler
      ? ghostOfOwn(experiment, request.cursor, cache)
      : ghostBefore(experiment, stage, cache);
    return earlier.decision.form === decision.form ? earlier : undefined;
  };
  const objective =
    parameterNames(experiment).length === 1 ? objectiveLine(experiment, common.axis) : undefined;
  const { upTo, byRank } = request;
  return formOf(decision).scene({ ...common, upTo, byRank, objective }, explanation, { ...request, ghost });
}
