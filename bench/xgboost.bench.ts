// The real model through the built command: how long each preset takes, whether memory grows with the number
// of trials, and what widening the regulariser gains over staying in the narrow range.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { bestTrial } from '../src/core/study/trial.ts';
import type { Experiment } from '../src/experiment/experiment.ts';
import { experimentFromJson, experimentToJson } from '../src/experiment/file.ts';
import { MODEL_EXAMPLES } from '../src/experiment/model-examples.ts';
import { LIGHTGBM_PRESET, xgboostPreset } from '../src/experiment/presets.ts';
import { defineExperiment, type ExperimentInput } from '../src/experiment/schema.ts';
import { DATASET_NAMES, DATASETS, type DatasetName } from '../src/objectives/xgboost/datasets.ts';

const STORY_SEEDS = 5;
const REPORT_USAGE =
  'data:text/javascript,process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())))';

const folder = mkdtempSync(join(tmpdir(), 'parzen-bench-'));

function run(plan: Experiment): { study: Experiment; seconds: number; usage: NodeJS.ResourceUsage } {
  const file = join(folder, 'plan.json');
  writeFileSync(file, experimentToJson(plan));
  const began = performance.now();
  const command = ['--import', REPORT_USAGE, 'dist/cli/parzen.js', 'run', file, '--json'];
  const { status, stdout, stderr } = spawnSync(process.execPath, command, {
    encoding: 'utf8',
    maxBuffer: 1e9,
  });
  if (status !== 0) throw new Error(stderr);
  const usage = JSON.parse(stderr.slice(stderr.lastIndexOf('{')));
  return { study: experimentFromJson(stdout), seconds: (performance.now() - began) / 1000, usage };
}

const on = (
  dataset: DatasetName,
  { defaults, steps }: Pick<ExperimentInput, 'defaults' | 'steps'>,
): Experiment => defineExperiment({ version: 1, objective: { xgboost: { dataset } }, defaults, steps });
const bestOf = ({ trials, directions }: Experiment, count = trials.length): string =>
  bestTrial(trials.slice(0, count), directions)?.values?.[0].toFixed(3) ?? '-';
const row = (...cells: (string | number)[]): void => console.log(`| ${cells.join(' | ')} |`);

function heading(...cells: string[]): void {
  console.log();
  row(...cells);
  row(...cells.map(() => '---'));
}

heading('Preset', 'Data set', 'Trials', 'Seconds (target: under 60)', 'CPU seconds', 'Best');
for (const dataset of DATASET_NAMES) {
  for (const preset of [xgboostPreset(DATASETS[dataset].mostLeaves), LIGHTGBM_PRESET]) {
    const { study, seconds, usage } = run(on(dataset, preset));
    const cpu = (usage.userCPUTime + usage.systemCPUTime) / 1e6;
    row(preset.title, dataset, study.trials.length, seconds.toFixed(1), cpu.toFixed(1), bestOf(study));
  }
}

heading('XGBoost trials', 'Peak memory of the process (MB)');
for (const trials of [50, 200, 800]) {
  const space = { subsample: { type: 'float', low: 0.5, high: 1 } } as const;
  const { usage } = run(on('breast-cancer', { steps: [{ trials, space }] }));
  row(trials, Math.round(usage.maxRSS / 1024));
}

heading('Seed', 'Error after the narrow step', 'As many trials again, narrow', 'Widened instead');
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
  row(seed, bestOf(widened, narrow.trials), bestOf(stayed), bestOf(widened));
  if (Number(bestOf(widened)) >= Number(bestOf(stayed))) {
    console.error(`With seed ${seed}, widening did not beat staying in the narrow range.`);
    process.exitCode = 1;
  }
}

rmSync(folder, { recursive: true });
