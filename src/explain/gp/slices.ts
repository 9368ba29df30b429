// The Gaussian process along one parameter or two, with the others held where the decision put them.

import { completed, valuesToDraw } from '../../analysis/axis.ts';
import { pointOf } from '../../core/gp/coding.ts';
import { own } from '../../core/records.ts';
import type { GpDecision } from '../../core/samplers/gp/sampler.ts';
import { contains, isSinglePoint, type Params, type Value } from '../../core/space/parameter.ts';
import type { Stage } from '../../core/steps/stage.ts';
import { type Field, fieldGrid, goodnessOf, isDrawnAsBars } from '../field.ts';
import type { Explained } from '../forms.ts';
import { type Forecast, forecastAt } from './story.ts';

export interface GpSlice {
  values: Value[];
  /** Choices and small ranges are drawn as separate marks. */
  bars: boolean;
  forecasts: Forecast[];
}

export type GpLayer = 'mean' | 'band' | 'improvement';

const POINTS = 101;

function isModelled(stage: Stage, name: string, through: Params): boolean {
  const parameter = own(stage.space, name);
  return parameter !== undefined && !isSinglePoint(parameter) && Object.hasOwn(through, name);
}

/** Undefined if nothing is fitted, or `name` is not among the modelled parameters of `through`. */
export function gpSlice(
  { stage, decision }: Explained<GpDecision>,
  name: string,
  at: Params,
): GpSlice | undefined {
  const through = completed(stage, at);
  if (!decision.acquisition.surrogate || !isModelled(stage, name, through)) return undefined;
  const parameter = stage.space[name];
  const values = valuesToDraw(parameter, POINTS);
  const here = through[name];
  // The peak can be narrower than the gap between two points of the curve.
  if (typeof here === 'number' && contains(parameter, here) && !values.includes(here))
    values.splice(values.filter((value) => Number(value) < here).length, 0, here);
  return {
    values,
    bars: isDrawnAsBars(parameter),
    forecasts: values.flatMap(
      (value) => forecastAt(stage, decision, completed(stage, { ...through, [name]: value })) ?? [],
    ),
  };
}

/** Higher is stronger: the mean's rank, as on the objective's map; the warped band; the share of the top score. */
export function gpField(
  { stage, decision }: Explained<GpDecision>,
  names: [string, string],
  layer: GpLayer,
  at: Params,
): Field | undefined {
  const { acquisition } = decision;
  const { surrogate } = acquisition;
  const through = completed(stage, at);
  if (!surrogate || !names.every((name) => isModelled(stage, name, through))) return undefined;
  const measure = (params: Params): number => {
    if (layer === 'improvement') return acquisition.assess(pointOf(surrogate.dimensions, params)).score;
    const { mean, sd } = surrogate.predictionAt(params);
    return layer === 'mean' ? mean : sd;
  };
  const grid = fieldGrid(stage.space, names);
  const z = grid.y.map((y) =>
    grid.x.map((x) => measure(completed(stage, { ...through, [names[0]]: x, [names[1]]: y }))),
  );
  if (layer === 'mean') return { ...grid, z: goodnessOf(z) };
  const highest = Math.max(...z.map((row) => Math.max(...row)));
  return {
    ...grid,
    z: layer === 'improvement' ? z.map((row) => row.map((log) => Math.exp(log - highest))) : z,
  };
}
