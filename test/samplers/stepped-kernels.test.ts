import { expect, test } from 'vitest';
import { seededRandom } from '../../src/core/random.ts';
import { NumericAxis } from '../../src/core/samplers/tpe/axis.ts';
import { SteppedKernels } from '../../src/core/samplers/tpe/fast/stepped-kernels.ts';
import { logNormalMass } from '../../src/core/samplers/tpe/normal.ts';

const COUNT = 3000;

test.each([
  { type: 'int', low: 1, high: 40 },
  { type: 'int', low: 1, high: 300, log: true },
  { type: 'int', low: 0, high: 1e6 },
  { type: 'float', low: -1, high: 1, step: 0.005 },
])('each kernel of a crowd has its own mass, also after trials come and go: %o', (range) => {
  const random = seededRandom('crowd');
  const axis = new NumericAxis('x', range);
  const draw = () => axis.rounded(random() ** 3);
  const kernels = new SteppedKernels(axis);
  kernels.reset([...Array(COUNT).keys()], Float64Array.from({ length: COUNT }, draw));
  for (const least of [0.01, 0.01, 0.001]) {
    kernels.insert(5, draw());
    kernels.remove(COUNT - 5);
    kernels.settle({ least, most: 1, smoothing: 0 });
    const coordinate = draw();
    const { middle, width } = axis.cellAround(coordinate);
    const sums = new Float64Array(COUNT + 1);
    kernels.addLogDensities(coordinate, sums);
    const { centres, precisions, logScales } = kernels;
    const oneByOne = sums.map(
      (_, k) => logScales[k] + logNormalMass((middle - centres[k]) * precisions[k], width * precisions[k]),
    );
    expect(sums).toEqual(oneByOne);
  }
});
