import { formatNumber } from '../src/core/format.ts';
import { quantile } from '../src/core/maths.ts';
import { trialRandom } from '../src/core/random.ts';
import type { SamplerKind } from '../src/core/samplers/options.ts';
import { createSampler } from '../src/core/samplers/registry.ts';
import type { Objective } from '../src/core/steps/objective.ts';
import { runStudy } from '../src/core/steps/run.ts';
import { stageOf } from '../src/core/steps/stage.ts';
import type { Experiment } from '../src/experiment/experiment.ts';
import { defineExperiment } from '../src/experiment/schema.ts';
import { decisionScene } from '../src/explain/decision-scene.ts';
import { cube } from './quality/problem.ts';
import { printHead, printRow } from './table.ts';

const KINDS: SamplerKind[] = ['gp', 'frontier'];

const sphere: Objective = {
  needs: [],
  evaluate: (params) => ({
    values: [Object.values(params).reduce((sum: number, value) => sum + (Number(value) - 1) ** 2, 0)],
  }),
};

const ran = (kind: SamplerKind, size: number, trials: number, seed = 0): Promise<Experiment> =>
  runStudy(
    defineExperiment({ version: 1, seed, steps: [{ trials, sampler: { kind }, space: cube(size, -5, 5) }] }),
    sphere,
  );

/** `study`, about to go on under `kind` with the first wall at `high`. */
function goingOn(study: Experiment, kind: SamplerKind, high = 5): Experiment {
  const space = { ...study.steps[0].space, ...cube(1, -5, high) };
  const [next] = defineExperiment({ version: 1, steps: [{ trials: 1, sampler: { kind }, space }] }).steps;
  return { ...study, steps: [...study.steps, next] };
}

/** The median CPU time of a job, after as many runs again to warm up. */
async function milliseconds(repeats: number, job: (round: number) => unknown): Promise<number> {
  const times: number[] = [];
  for (let round = 0; round < 2 * repeats; round++) {
    const start = process.cpuUsage();
    await job(round);
    const { user, system } = process.cpuUsage(start);
    times.push((user + system) / 1000);
  }
  return quantile(Float64Array.from(times.slice(repeats)).sort(), 0.5);
}

async function printTimes(title: string, timeOf: (kind: SamplerKind) => Promise<number>): Promise<void> {
  const times: number[] = [];
  for (const kind of KINDS) times.push(await timeOf(kind));
  const ratio = formatNumber(times[0] / times[1], 2);
  printRow(title, ...times.map((time) => `${formatNumber(time, 3)} ms`), ratio);
}

console.log('Median CPU time on a sphere, after warming up.\n');
printHead('Job', ...KINDS, 'Ratio');
await printTimes('A run of 60 trials, 9 parameters', (kind) =>
  milliseconds(5, (seed) => ran(kind, 9, 60, seed)),
);
// Trial 99 may be a scout, which is fitted twice.
for (const [size, count] of [
  [2, 100],
  [9, 100],
  [9, 99],
]) {
  await printTimes(`A frame of a drag at ${count} trials, ${size} parameters`, async (kind) => {
    const study = await ran(kind, size, count);
    const request = { cursor: count, curveKind: 'marginal' } as const;
    return milliseconds(30, (frame) => decisionScene(goingOn(study, kind, 6 + frame / 10), request));
  });
}
for (const count of [200, 2000, 20_000]) {
  const study = await ran('random', 9, count);
  await printTimes(`A suggestion after ${count.toLocaleString('en-US')} trials, 9 parameters`, (kind) => {
    const sampler = createSampler(stageOf(goingOn(study, kind), 1));
    return milliseconds(7, (round) => sampler.suggest(study.trials, trialRandom(round, count, 'sampler')));
  });
}
