// The real model through the built command: whether memory grows with the number of trials, and what widening
// the regulariser gains over staying in the narrow range.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { bestTrial } from '../src/core/study/trial.ts';
import type { Experiment } from '../src/experiment/experiment.ts';
import { experimentFromJson, experimentToJson } from '../src/experiment/file.ts';
import { MODEL_EXAMPLES } from '../src/experiment/model-examples.ts';
import { defineExperiment } from '../src/experiment/schema.ts';
import { printHead, printRow } from './table.ts';

const STORY_SEEDS = 5;
const REPORT_USAGE =
  'data:text/javascript,process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())))';

const folder = mkdtempSync(join(tmpdir(), 'parzen-bench-'));

function run(plan: Experiment): { study: Experiment; usage: NodeJS.ResourceUsage } {
  const file = join(folder, 'plan.json');
  writeFileSync(file, experimentToJson(plan));
  const command = ['--import', REPORT_USAGE, 'dist/cli/parzen.js', 'run', file, '--json'];
  const { status, stdout, stderr } = spawnSync(process.execPath, command, {
    encoding: 'utf8',
    maxBuffer: 1e9,
  });
  if (status !== 0) throw new Error(stderr);
  const usage = JSON.parse(stderr.slice(stderr.lastIndexOf('{')));
  return { study: experimentFromJson(stdout), usage };
}

const bestOf = ({ trials, directions }: Experiment, count = trials.length): string =>
  bestTrial(trials.slice(0, count), directions)?.values?.[0].toFixed(3) ?? '-';

printHead('XGBoost trials', 'Peak memory of the process (MB)');
for (const trials of [50, 200, 800]) {
  const space = { subsample: { type: 'float', low: 0.5, high: 1 } } as const;
  const { usage } = run(
    defineExperiment({
      version: 1,
      objective: { xgboost: { dataset: 'breast-cancer' } },
      steps: [{ trials, space }],
    }),
  );
  printRow(trials, Math.round(usage.maxRSS / 1024));
}

console.log();
printHead('Seed', 'Error after the narrow step', 'As many trials again, narrow', 'Widened instead');
const { experiment: story } = MODEL_EXAMPLES[0];
const [narrow] = story.steps;
for (let seed = 0; seed < STORY_SEEDS; seed++) {
  const widened = run({ ...story, seed }).study;
  const stayed = run({
    ...story,
    seed,
    steps: [narrow, narrow],
    trials: widened.trials.slice(0, narrow.trials),
  }).study;
  printRow(seed, bestOf(widened, narrow.trials), bestOf(stayed), bestOf(widened));
  if (Number(bestOf(widened)) >= Number(bestOf(stayed))) {
    console.error(`With seed ${seed}, widening did not beat staying in the narrow range.`);
    process.exitCode = 1;
  }
}

rmSync(folder, { recursive: true });
