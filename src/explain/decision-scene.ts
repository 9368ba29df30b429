import { type Axis, axisOf } from '../analysis/axis.ts';
import { type Cast, castOf } from '../analysis/roles.ts';
import type { Explanation } from '../core/steps/explain.ts';
import { moveAhead, type Widening } from '../core/steps/widening.ts';
import { parameterNames, type Study } from '../core/study/study.ts';
import type { Experiment } from '../experiment/experiment.ts';
import { objectiveLimits } from '../objectives/registry.ts';
import { explainSubject, type Subject } from './explanations.ts';
import { type ObjectiveLine, objectiveLine } from './field.ts';
import { type Ghost, ghostBefore, ghostOfOwn } from './ghost.ts';
import { type GpSlice, gpSlice } from './gp/slices.ts';
import { type GpStory, gpStoryOf } from './gp/story.ts';
import { type CurveKind, type CurveOptions, type Curves, curvesOf } from './parzen/curves.ts';
import { storyOf, type TpeStory } from './parzen/story.ts';
import type { Phase } from './parzen/words.ts';
import { type Situation, situationOf, slicePoint } from './scene.ts';

/** How the scene is to be drawn. */
interface Look {
  /** The last of TPE's moves to draw; by default all. */
  upTo?: Phase;
  byRank?: boolean;
}

export interface SceneRequest extends Subject, Look {
  parameter?: string;
  curveKind: CurveKind;
  kernels?: CurveOptions['kernels'];
}

/** One decision along one parameter, as plain data. */
export interface DecisionScene extends Situation, Pick<Cast, 'excluded'>, Look {
  axis: Axis;
  /** A scene has one of `tpe`, `gp`, `climb` and `reason`, by the form of its decision. */
  tpe?: TpeStory;
  gp?: GpStory;
  reason?: string;
  /** For the next trial: the ranges that the run will move first. */
  moves?: Widening['ranges'];
  curves?: Curves;
  /** The curves before the ranges changed, or before a previewed setting. */
  ghosts?: Curves;
  /** The same two for a Gaussian process. */
  slice?: GpSlice;
  ghostSlice?: GpSlice;
  /** The formula along the axis, in a study of one parameter, which has no map. */
  objective?: ObjectiveLine;
}

/** The names worth drawing, with those that the step tunes first. */
function namesToDraw(study: Study, step: number): string[] {
  return [...new Set([...Object.keys(study.steps[step].space), ...parameterNames(study)])];
}

function telling(
  { stage, decision }: Explanation,
  name: string,
): Pick<DecisionScene, 'tpe' | 'gp' | 'climb' | 'reason'> {
  switch (decision.form) {
    case 'parzen':
      return { tpe: storyOf(decision, name) };
    case 'gp':
      return { gp: gpStoryOf(stage, decision) };
    case 'climb':
      return { climb: decision };
    case 'plain':
      return { reason: decision.reason };
  }
}

/** The scene without its curves, which is all that words need. */
export function sceneOf(study: Study, explanation: Explanation, parameter?: string): DecisionScene {
  const { stage } = explanation;
  const names = namesToDraw(study, stage.index);
  const name = names.find((known) => known === parameter) ?? names[0] ?? '';
  return {
    ...situationOf(study, explanation),
    excluded: castOf(explanation).excluded,
    axis: axisOf(study, name),
    moves:
      explanation.number < study.trials.length
        ? undefined
        : moveAhead(study, stage, explanation.seen, objectiveLimits(study))?.ranges,
    ...telling(explanation, name),
  };
}

export function decisionScene(experiment: Experiment, request: SceneRequest): DecisionScene {
  const explanation = explainSubject(experiment, request);
  const bare = sceneOf(experiment, explanation, request.parameter);
  const scene = {
    ...bare,
    upTo: request.upTo,
    byRank: request.byRank,
    objective: parameterNames(experiment).length === 1 ? objectiveLine(experiment, bare.axis) : undefined,
  };
  const { name } = scene.axis;
  if (!scene.tpe && !scene.gp) return scene;

  const { stage, decision } = explanation;
  const kind = request.curveKind;
  const ghost = (): Ghost => {
    if (request.sampler) return ghostOfOwn(experiment, request.cursor, [name, kind]);
    const changed = Object.keys(scene.before).length > 0 && stage.firstTrial > 0;
    return changed && (scene.gp || request.kernels !== 'all')
      ? ghostBefore(experiment, stage, [name, kind])
      : {};
  };
  if (decision.form === 'gp') {
    const through = slicePoint(scene);
    // A blend of several objectives is drawn afresh for each trial, so an earlier one is no comparison.
    const earlier = experiment.directions.length === 1 ? ghost().gp : undefined;
    const ghostSlice = earlier && gpSlice(earlier.stage, earlier.decision, name, through);
    return { ...scene, slice: gpSlice(stage, decision, name, through), ghostSlice };
  }
  const curves = curvesOf(explanation, name, { kind, through: scene.point ?? {}, kernels: request.kernels });
  return { ...scene, curves, ghosts: ghost().curves };
}
