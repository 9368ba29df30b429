import { type Axis, axisOf, valuesToDraw } from '../analysis/axis.ts';
import { type FittedField, fittedField } from '../analysis/fitted-field.ts';
import { mapValues } from '../core/records.ts';
import type { Params, Space } from '../core/space/parameter.ts';
import type { Explanation } from '../core/steps/explain.ts';
import { latestDeclarations } from '../core/steps/holding.ts';
import { parameterNames } from '../core/study/study.ts';
import { leadingTrial } from '../core/study/trial.ts';
import type { Experiment } from '../experiment/experiment.ts';
import { knownOptimum } from '../objectives/gallery/gallery.ts';
import { explainSelected, SceneCache, sceneOf } from './decision-scene.ts';
import { type ObjectiveField, objectiveField } from './field.ts';
import { formOf, type Layer, type MapChoice, type ModelField } from './forms.ts';
import { type DecisionFacts, factsIn, type SelectedDecision } from './scene.ts';

export interface MapScene extends DecisionFacts, ModelField {
  axes: [Axis, Axis];
  /** The step's space, with the latest range of each parameter that it holds. */
  ranges: Space;
  /** The layers that can be drawn here, and the one that is. */
  layers: Layer[];
  layer?: Layer;
  objective?: ObjectiveField;
  /** In place of the objective, where there is no formula. */
  fitted?: FittedField;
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
function pointToDraw(experiment: Experiment, facts: DecisionFacts): Params {
  const declared = Object.fromEntries(latestDeclarations(experiment.steps, experiment.steps.length));
  const middles = mapValues(
    declared,
    (parameter) => valuesToDraw(parameter, 3).at(1) ?? valuesToDraw(parameter, 3)[0],
  );
  const best = leadingTrial(experiment.trials.slice(0, facts.number), experiment.directions);
  const here = facts.position ?? (best ? best.params : facts.point);
  return { ...middles, ...experiment.defaults, ...here, ...facts.held };
}

/** Undefined when there are fewer than two parameters. With the decision's facts `known`, most maps need no explanation. */
export function mapScene(
  experiment: Experiment,
  selected: SelectedDecision,
  choice: MapChoice,
  known?: DecisionFacts,
  cache = new SceneCache(),
): MapScene | undefined {
  const names = mapNames(experiment, choice);
  if (!names) return undefined;
  const explanation = (): Explanation => explainSelected(experiment, selected, cache);
  const facts = known ?? factsIn(sceneOf(experiment, explanation()));
  const axes: [Axis, Axis] = [axisOf(experiment, names[0]), axisOf(experiment, names[1])];
  const others = Object.fromEntries(
    Object.entries(pointToDraw(experiment, facts)).filter(([name]) => !names.includes(name)),
  );
  const objective = objectiveField(experiment, axes, others, cache.landscape);
  const fitted = objective
    ? undefined
    : fittedField(experiment, experiment.trials.slice(0, facts.number), axes);
  const modelLayers = formOf(facts).layers;
  const layers: Layer[] = [
    ...(objective ? (['objective'] as const) : []),
    ...(fitted ? (['fitted'] as const) : []),
    ...modelLayers.map(({ name }) => name),
  ];
  const layer = layers.find((offered) => offered === choice.layer) ?? layers.at(0);
  return {
    ...facts,
    axes,
    ranges: { ...Object.fromEntries(latestDeclarations(experiment.steps, facts.step)), ...facts.space },
    layers,
    layer,
    objective,
    fitted,
    ...modelLayers.find(({ name }) => name === layer)?.field(explanation(), names, facts),
    others,
    stepwise:
      facts.overlay === undefined &&
      experiment.steps.length > 1 &&
      experiment.steps
        .slice(0, facts.step + 1)
        .some(({ space }) => names.some((name) => !Object.hasOwn(space, name))),
    optimum: experiment.directions.length === 1 ? knownOptimum(experiment)?.params : undefined,
  };
}
