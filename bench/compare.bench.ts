import { compare } from '../src/analysis/compare/comparison.ts';
import { summarise } from '../src/analysis/compare/summary.ts';
import { runStudy } from '../src/core/steps/run.ts';
import { parameterFigure } from '../src/drawing/figures/compare/parameter.ts';
import { resultPictures } from '../src/drawing/figures/compare/results.ts';
import { PALETTES } from '../src/drawing/plot/palette.ts';
import { parseExperiment } from '../src/experiment/schema.ts';
import { loadObjective } from '../src/objectives/registry.ts';
import { printHead, printRow } from './table.ts';

const names = Array.from({ length: 20 }, (_, index) => `x${index}`);

async function studyOf(seed: number) {
  const space = Object.fromEntries(names.map((name) => [name, { type: 'float', low: 0, high: seed }]));
  const plan = parseExperiment({
    version: 1,
    seed,
    objective: { formula: `${names.map((name) => `(${name} - 0.3)**2`).join(' + ')} + noise(0.3)` },
    steps: [{ space, trials: 10_000, sampler: { kind: 'random' } }],
  });
  return runStudy(plan, await loadObjective(plan));
}

function timed<T>(part: string, work: () => T): T {
  const [start, used] = [performance.now(), process.cpuUsage()];
  const result = work();
  const { user, system } = process.cpuUsage(used);
  printRow(
    part,
    ...[(performance.now() - start) / 1e3, (user + system) / 1e6].map((s) => `${s.toFixed(2)} s`),
  );
  return result;
}

const studies = [await studyOf(1), await studyOf(2)];
console.log(
  'Comparing two noisy studies of 10,000 trials × 20 parameters, once read. The target is about 1 s.\n',
);
printHead('Part', 'Time', 'CPU');
const summaries = timed('Both summaries', () => studies.map((study) => summarise(study)));
timed('The comparison and all its figures', () => {
  const comparison = compare(summaries);
  for (const { draw } of resultPictures(comparison)[0].pictures) draw(PALETTES.light);
  for (const parameter of comparison.parameters) parameterFigure(comparison, parameter, PALETTES.light);
});
console.log(`\nA summary has ${Math.round(JSON.stringify(summaries[0]).length / 1000)} kB.`);
