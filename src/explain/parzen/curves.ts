// l, g and l/g from the sampler's own mixtures: along one parameter, and over two for the map.

import { valuesToDraw } from '../../analysis/axis.ts';
import { dot } from '../../core/matrix.ts';
import { own } from '../../core/records.ts';
import type { Mixture, Model, TpeDecision } from '../../core/samplers/tpe/decision.ts';
import type { Params, Value } from '../../core/space/parameter.ts';
import { type Field, fieldGrid, isDrawnAsBars } from '../field.ts';
import type { Explained } from '../forms.ts';
import type { CurveKind, SceneRequest } from '../scene.ts';

export function modelWith({ models }: TpeDecision, name: string): Model | undefined {
  return models.find(({ names }) => names.includes(name));
}

export interface KernelCurve {
  group: 'below' | 'above';
  /** Undefined for the prior. */
  trial?: number;
  /** Weighted, so that a group's kernels add up to its curve. */
  density: number[];
}

export interface Curves {
  values: Value[];
  /** Choices and small ranges are drawn as bars. */
  bars: boolean;
  /** Each has an area (or a sum) of 1. */
  below: number[];
  above: number[];
  /** In a slice this is the joint model's own l/g, the number that candidates are scored by. */
  ratio: number[];
  kernels: KernelCurve[];
}

export interface CurveOptions {
  kind: CurveKind;
  /** Where a slice passes through. */
  through: Params;
  kernels?: SceneRequest['kernels'];
  points?: number;
}

const POINTS = 161;
const MOST_KERNEL_CURVES = 60;
const NEGLIGIBLE = 37;

/** The kernels' weights once the other parameters are fixed at `others`, and the log density of those. */
function conditioned(mixture: Mixture, others: [string, Value][]): { weights: number[]; logScale: number } {
  if (others.length === 0) return { weights: mixture.weights, logScale: 0 };
  const logWeights = mixture.weights.map(Math.log);
  const logs = new Float64Array(logWeights.length);
  for (const [name, value] of others) {
    mixture.kernelLogDensities(name, value, logs);
    for (let kernel = 0; kernel < logs.length; kernel++) logWeights[kernel] += logs[kernel];
  }
  const logScale = mixture.logDensity(Object.fromEntries(others));
  return { weights: logWeights.map((logWeight) => Math.exp(logWeight - logScale)), logScale };
}

function kernelsToDraw({ trials, weights }: Mixture, whose: CurveOptions['kernels']): number[] {
  if (whose === 'all') return [...weights.keys()].slice(-MOST_KERNEL_CURVES);
  return whose !== undefined && trials.includes(whose) ? [trials.indexOf(whose)] : [];
}

function curveOf(
  model: Model,
  group: KernelCurve['group'],
  name: string,
  values: Value[],
  options: CurveOptions,
) {
  const mixture = model[group];
  const others =
    options.kind === 'slice'
      ? Object.entries(options.through).filter(([other]) => other !== name && model.names.includes(other))
      : [];
  const { weights, logScale } = conditioned(mixture, others);
  const wanted = kernelsToDraw(mixture, options.kernels);
  const kernels = wanted.map(
    (kernel): KernelCurve => ({ group, trial: mixture.trials[kernel], density: [] }),
  );
  // One array for all the values: during a drag, collecting one for each cost more than the sums did.
  const logs = new Float64Array(weights.length);
  const density = values.map((value) => {
    mixture.kernelLogDensities(name, value, logs);
    for (const [index, kernel] of wanted.entries())
      kernels[index].density.push(weights[kernel] * Math.exp(logs[kernel]));
    let sum = 0;
    // Most kernels are far away, and add less than the last bit of what the prior does.
    const floor = Math.log(weights[logs.length - 1]) + logs[logs.length - 1] - NEGLIGIBLE;
    for (let kernel = 0; kernel < logs.length; kernel++)
      if (!(logs[kernel] < floor)) sum += weights[kernel] * Math.exp(logs[kernel]);
    return sum;
  });
  return { density, logScale, kernels };
}

/** l, g and l/g along one parameter, from the sampler's own mixtures. Undefined if no model has it. */
export function curvesOf(
  { stage, decision }: Explained<TpeDecision>,
  name: string,
  options: CurveOptions,
): Curves | undefined {
  const model = modelWith(decision, name);
  const parameter = own(stage.space, name);
  if (!model || !parameter) return undefined;
  const values = valuesToDraw(parameter, options.points ?? POINTS);
  const below = curveOf(model, 'below', name, values, options);
  const above = curveOf(model, 'above', name, values, options);
  const scale = Math.exp(below.logScale - above.logScale);
  // There is no slice through a trial that lies outside the ranges.
  if (below.logScale === -Infinity) return undefined;
  return {
    values,
    bars: isDrawnAsBars(parameter),
    below: below.density,
    above: above.density,
    ratio: below.density.map((density, index) => (scale * density) / above.density[index]),
    kernels: [...above.kernels, ...below.kernels],
  };
}

/** By row and column. Along a parameter that it lacks, a mixture is level. */
function densityOver(mixture: Mixture, names: [string, string], x: Value[], y: Value[]): number[][] {
  // A kernel is a product over the parameters, so each row and each column is worked out once.
  const kernelsAt = (name: string, value: Value, weights?: number[]): Float64Array => {
    const kernels = mixture.kernelLogDensities(name, value);
    for (let kernel = 0; kernel < kernels.length; kernel++)
      kernels[kernel] = (weights?.[kernel] ?? 1) * Math.exp(kernels[kernel]);
    return kernels;
  };
  const columns = x.map((value) => kernelsAt(names[0], value));
  return y.map((value) => {
    const row = kernelsAt(names[1], value, mixture.weights);
    return columns.map((column) => dot(row, column));
  });
}

/** l, g or l/g over two parameters, with the others averaged out. Undefined unless both are modelled. */
export function densityField(
  { stage, decision }: Explained<TpeDecision>,
  names: [string, string],
  layer: 'below' | 'above' | 'ratio',
): Field | undefined {
  const [xModel, yModel] = names.map((name) => modelWith(decision, name));
  if (!xModel || !yModel) return undefined;
  const grid = fieldGrid(stage.space, names);
  const { x, y } = grid;
  const densityOf = (group: 'below' | 'above'): number[][] => {
    if (xModel === yModel) return densityOver(xModel[group], names, x, y);
    // Parameters in separate models are drawn independently, so their densities multiply.
    const [across] = densityOver(xModel[group], names, x, y.slice(0, 1));
    return densityOver(yModel[group], names, x.slice(0, 1), y).map(([up]) =>
      across.map((density) => density * up),
    );
  };
  if (layer !== 'ratio') return { ...grid, z: densityOf(layer) };
  const [below, above] = [densityOf('below'), densityOf('above')];
  return { ...grid, z: below.map((row, down) => row.map((density, along) => density / above[down][along])) };
}
