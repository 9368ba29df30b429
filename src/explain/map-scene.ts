import { type Axis, axisOf, valuesToDraw } from '../analysis/axis.ts';
import { type FittedField, fittedField } from '../analysis/fitted-field.ts';
import { mapValues, own } from '../core/records.ts';
import type { Parameter, Params, Space } from '../core/space/parameter.ts';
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
  /** Where the objective is drawn, for the parameters that exist there and are not on an axis. */
  others: Params;
  /** The best trial so far, if it has those values. */
  through?: number;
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

/** A value for every parameter off the axes, so that the formula can be drawn even where a choice brings in another one. */
function pointToDraw(declared: Space, wanted: Params, held: Params, names: string[]): Params {
  const middleOf = (parameter: Parameter) =>
    valuesToDraw(parameter, 3).at(1) ?? valuesToDraw(parameter, 3)[0];
  const point = new Map(Object.entries({ ...mapValues(declared, middleOf), ...wanted, ...held }));
  // Under a choice that an axis does not exist for, the map would be level along it.
  const bringIn = (name: string): void => {
    for (const [parent, values] of Object.entries(own(declared, name)?.when ?? {})) {
      if (!Object.hasOwn(held, parent) && !values.includes(point.get(parent) ?? null))
        point.set(parent, values[0]);
      bringIn(parent);
    }
  };
  for (const name of names) bringIn(name);
  return Object.fromEntries([...point].filter(([name]) => !names.includes(name)));
}

/** Those of `point` that exist anywhere on a map of `names`. */
function activeIn(declared: Space, point: Params, names: string[]): Params {
  const exists = (name: string): boolean =>
    Object.entries(own(declared, name)?.when ?? {}).every(
      ([parent, values]) =>
        exists(parent) && (names.includes(parent) || values.includes(own(point, parent) ?? null)),
    );
  return Object.fromEntries(Object.entries(point).filter(([name]) => exists(name)));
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
  const declared = Object.fromEntries(latestDeclarations(experiment.steps, experiment.steps.length));
  const best = leadingTrial(experiment.trials.slice(0, facts.number), experiment.directions);
  const wanted = { ...experiment.defaults, ...(facts.position ?? best?.params ?? facts.point) };
  const point = pointToDraw(declared, wanted, facts.held, names);
  const others = activeIn(declared, point, names);
  const objective = objectiveField(experiment, axes, point, cache.landscape);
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
    through: Object.entries(others).every(([name, value]) => own(best?.params ?? {}, name) === value)
      ? best?.number
      : undefined,
    stepwise:
      facts.overlay === undefined &&
      experiment.steps.length > 1 &&
      experiment.steps
        .slice(0, facts.step + 1)
        .some(({ space }) => names.some((name) => !Object.hasOwn(space, name))),
    optimum: experiment.directions.length === 1 ? knownOptimum(experiment)?.params : undefined,
  };
}
