import { type Axis, axisOf, valuesToDraw } from '../analysis/axis.ts';
import { type FittedField, fittedField } from '../analysis/fitted-field.ts';
import { mapValues } from '../core/records.ts';
import type { Params, Space } from '../core/space/parameter.ts';
import type { Explanation } from '../core/steps/explain.ts';
import { latestDeclarations } from '../core/steps/holding.ts';
import { leadingTrial } from '../core/study/best.ts';
import { parameterNames } from '../core/study/study.ts';
import type { Experiment } from '../experiment/experiment.ts';
import type { Place } from '../experiment/place.ts';
import { parseExperiment } from '../experiment/schema.ts';
import { GALLERY, knownOptimum } from '../objectives/gallery/gallery.ts';
import { explainSubject, modelWith, type Subject } from './explanations.ts';
import { type Field, type ObjectiveField, objectiveField } from './field.ts';
import { GP_LAYERS, gpField } from './gp/slices.ts';
import { densityField } from './parzen/density-field.ts';
import { type Situation, situationOf, slicePoint } from './scene.ts';

export type MapChoice = NonNullable<Place['map']>;
export type Layer = NonNullable<MapChoice['layer']>;

export interface MapScene extends Situation {
  axes: [Axis, Axis];
  /** The step's space, with the latest range of each parameter that it holds. */
  ranges: Space;
  /** The layers that can be drawn here, and the one that is. */
  layers: Layer[];
  layer?: Layer;
  objective?: ObjectiveField;
  /** In place of the objective, where there is no formula. */
  fitted?: FittedField;
  /** The layer, where it comes from the sampler's model. */
  density?: Field;
  /** With a layer from the model: whether one model has both parameters. */
  joint?: boolean;
  /** Those of the two that stock Optuna has left out of its joint model. */
  independent?: string[];
  /** Where the objective is drawn, for the parameters that are not on an axis. */
  others: Params;
  optimum?: Params;
  /** Some step so far has held one of the two, so the search has moved along one axis at a time. */
  stepwise: boolean;
}

/** The two parameters to map: those asked for where they exist, and else the first ranges. */
export function mapNames(experiment: Experiment, { x, y }: MapChoice = {}): [string, string] | undefined {
  const declared = latestDeclarations(experiment.steps, experiment.steps.length);
  const isRange = (name: string): boolean => (declared.get(name)?.type ?? 'categorical') !== 'categorical';
  const names = parameterNames(experiment).sort((a, b) => Number(isRange(b)) - Number(isRange(a)));
  const across = names.find((name) => name === x) ?? names.find((name) => name !== y);
  const rest = names.filter((name) => name !== across);
  const up = rest.find((name) => name === y) ?? rest.at(0);
  return across === undefined || up === undefined ? undefined : [across, up];
}

/** A value for every parameter, so that the formula can be drawn even where a choice brings in another one. */
function pointToDraw(experiment: Experiment, situation: Situation): Params {
  const declared = Object.fromEntries(latestDeclarations(experiment.steps, experiment.steps.length));
  const middles = mapValues(
    declared,
    (parameter) => valuesToDraw(parameter, 3).at(1) ?? valuesToDraw(parameter, 3)[0],
  );
  const best = leadingTrial(experiment.trials.slice(0, situation.number), experiment.directions);
  const here = situation.climb?.path.at(-1)?.params ?? (best ? best.params : situation.point);
  return { ...middles, ...experiment.defaults, ...here, ...situation.held };
}

function modelLayer(
  explanation: Explanation,
  situation: Situation,
  names: [string, string],
  layer: Exclude<Layer, 'objective' | 'fitted'>,
): Pick<MapScene, 'density' | 'joint' | 'independent'> {
  const { stage, decision } = explanation;
  if (layer === 'below' || layer === 'above' || layer === 'ratio')
    return {
      density: densityField(explanation, names, layer),
      joint: modelWith(decision, names[0])?.names.includes(names[1]),
      independent: names.filter((name) => modelWith(decision, name)?.role === 'independent'),
    };
  return decision.form === 'gp'
    ? { density: gpField(stage, decision, names, layer, slicePoint(situation)) }
    : {};
}

/** Undefined when there are fewer than two parameters. With its situation `known`, most maps need no explanation. */
export function mapScene(
  experiment: Experiment,
  subject: Subject,
  choice: MapChoice,
  known?: Situation,
): MapScene | undefined {
  const names = mapNames(experiment, choice);
  if (!names) return undefined;
  const explanation = (): Explanation => explainSubject(experiment, subject);
  const situation = known ?? situationOf(experiment, explanation());
  const axes: [Axis, Axis] = [axisOf(experiment, names[0]), axisOf(experiment, names[1])];
  const others = Object.fromEntries(
    Object.entries(pointToDraw(experiment, situation)).filter(([name]) => !names.includes(name)),
  );
  const objective = objectiveField(experiment, axes, others);
  const fitted = objective
    ? undefined
    : fittedField(experiment, experiment.trials.slice(0, situation.number), axes);
  const layers: Layer[] = [
    ...(objective ? (['objective'] as const) : []),
    ...(fitted ? (['fitted'] as const) : []),
    ...(situation.form === 'parzen' ? (['below', 'above', 'ratio'] as const) : []),
    ...(situation.form === 'gp' ? GP_LAYERS : []),
  ];
  const layer = layers.find((offered) => offered === choice.layer) ?? layers.at(0);
  return {
    ...situation,
    axes,
    ranges: {
      ...Object.fromEntries(latestDeclarations(experiment.steps, situation.step)),
      ...situation.space,
    },
    layers,
    layer,
    objective,
    fitted,
    ...(layer &&
      layer !== 'objective' &&
      layer !== 'fitted' &&
      modelLayer(explanation(), situation, names, layer)),
    others,
    stepwise:
      !situation.climb &&
      experiment.steps.length > 1 &&
      experiment.steps
        .slice(0, situation.step + 1)
        .some(({ space }) => names.some((name) => !Object.hasOwn(space, name))),
    optimum: experiment.directions.length === 1 ? knownOptimum(experiment)?.params : undefined,
  };
}

/** Each gallery problem's landscape through its optimum, by id. */
export function thumbnails(): Map<string, ObjectiveField | undefined> {
  return new Map(
    GALLERY.map(({ id, plan, map, optimum }) => {
      const experiment = parseExperiment(plan);
      const withOptimum = { ...experiment, defaults: optimum.params };
      const axes: [Axis, Axis] = [axisOf(withOptimum, map[0]), axisOf(withOptimum, map[1])];
      return [id, objectiveField(experiment, axes, optimum.params)];
    }),
  );
}
