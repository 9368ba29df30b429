import { dot } from '../../core/matrix.ts';
import type { Mixture } from '../../core/samplers/tpe/decision.ts';
import type { Value } from '../../core/space/parameter.ts';
import type { Explanation } from '../../core/steps/explain.ts';
import { modelWith } from '../explanations.ts';
import { type Field, fieldGrid } from '../field.ts';

/** By row and column. Along a parameter that it lacks, a mixture is level. */
function densityOver(mixture: Mixture, names: [string, string], x: Value[], y: Value[]): number[][] {
  // A kernel is a product over the parameters, so each row and each column is worked out once.
  const kernelsAt = (name: string, value: Value): Float64Array =>
    mixture.kernelLogDensities(name, value).map(Math.exp);
  const columns = x.map((value) => kernelsAt(names[0], value));
  return y.map((value) => {
    const row = kernelsAt(names[1], value).map((density, kernel) => density * mixture.weights[kernel]);
    return columns.map((column) => dot(row, column));
  });
}

/** l, g or l/g over two parameters, with the others averaged out. Undefined unless both are modelled. */
export function densityField(
  { stage, decision }: Explanation,
  names: [string, string],
  layer: 'below' | 'above' | 'ratio',
): Field | undefined {
  const [xModel, yModel] = names.map((name) => modelWith(decision, name));
  if (!xModel || !yModel) return undefined;
  const { x, y, discrete } = fieldGrid(stage.space, names);
  const densityOf = (group: 'below' | 'above'): number[][] => {
    if (xModel === yModel) return densityOver(xModel[group], names, x, y);
    // Parameters in separate models are drawn independently, so their densities multiply.
    const [across] = densityOver(xModel[group], names, x, y.slice(0, 1));
    return densityOver(yModel[group], names, x.slice(0, 1), y).map(([up]) =>
      across.map((density) => density * up),
    );
  };
  const z = densityOf(layer === 'above' ? 'above' : 'below');
  const above = layer === 'ratio' ? densityOf('above') : undefined;
  return {
    x,
    y,
    z: above ? z.map((row, down) => row.map((density, along) => density / above[down][along])) : z,
    discrete,
  };
}
