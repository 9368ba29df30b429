import type { Mixture } from '../../core/samplers/tpe/decision.ts';
import type { Value } from '../../core/space/parameter.ts';
import type { Explanation } from '../../core/steps/explain.ts';
import { modelWith } from '../explanations.ts';
import { type Field, fieldGrid } from '../field.ts';

/** Kernels are taken this many at a time, so that a large study needs no list of them all for each value. */
const BLOCK = 512;
/** In logs below the weighted prior. A kernel this faint along one axis adds less than its last bit. */
const NEGLIGIBLE = 47;

/** For one axis, a block of kernels at a time: which values each one reaches, and its density there. */
function reachAlong(mixture: Mixture, name: string, values: Value[]) {
  const { weights } = mixture;
  const prior = weights.length - 1;
  const logs = new Float64Array(weights.length);
  const floors = values.map(
    (value) =>
      mixture.kernelLogDensities(name, value, logs, prior)[prior] + Math.log(weights[prior]) - NEGLIGIBLE,
  );
  const rows = Math.min(BLOCK, weights.length);
  const counts = new Int32Array(rows);
  const [places, densities] = [new Int32Array(rows * values.length), new Float64Array(rows * values.length)];
  const load = (from: number, to: number): void => {
    counts.fill(0);
    for (const [place, value] of values.entries()) {
      mixture.kernelLogDensities(name, value, logs, from, to);
      for (let kernel = from; kernel < to; kernel++) {
        if (logs[kernel] < floors[place]) continue;
        const slot = (kernel - from) * values.length + counts[kernel - from]++;
        places[slot] = place;
        densities[slot] = Math.exp(logs[kernel]);
      }
    }
  };
  return { counts, places, densities, load };
}

/** By row and column. Along a parameter that it lacks, a mixture is level. */
function densityOver(mixture: Mixture, names: [string, string], x: Value[], y: Value[]): number[][] {
  const { weights } = mixture;
  const [across, up] = [reachAlong(mixture, names[0], x), reachAlong(mixture, names[1], y)];
  const sums = new Float64Array(x.length * y.length);
  for (let from = 0; from < weights.length; from += BLOCK) {
    const to = Math.min(from + BLOCK, weights.length);
    across.load(from, to);
    up.load(from, to);
    for (let kernel = 0; kernel < to - from; kernel++) {
      const [first, end] = [kernel * x.length, kernel * x.length + across.counts[kernel]];
      for (let slot = kernel * y.length; slot < kernel * y.length + up.counts[kernel]; slot++) {
        const row = up.places[slot] * x.length;
        const height = weights[from + kernel] * up.densities[slot];
        for (let other = first; other < end; other++)
          sums[row + across.places[other]] += height * across.densities[other];
      }
    }
  }
  return y.map((_, row) => [...sums.subarray(row * x.length, (row + 1) * x.length)]);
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
