// Samplers and pruners on equal epochs: `npx tsx bench/lcbench.ts MODEL [--from SEED] [SAMPLER+PRUNER…]`.
import { parseArgs } from 'node:util';
import { formatNumber } from '../src/core/format.ts';
import { runStudy } from '../src/core/steps/run.ts';
import type { Trial } from '../src/core/study/trial.ts';
import { parseExperiment } from '../src/experiment/schema.ts';
import { EPOCHS, type LcbenchTask, lcbenchTasks, objectiveOf } from './quality/lcbench.ts';
import { geometricMean } from './quality/regret.ts';
import { printHead, printRow } from './table.ts';

const BUDGET = { epochs: 20 * EPOCHS, trials: 200 };
const SEEDS = 8;
const SETUPS = ['gp+halving', 'gp+hyperband', 'gp+median', 'gp+none', 'frontier+halving'];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { from: { type: 'string', default: '0' } },
});
const [modelPath, ...named] = positionals;
if (!modelPath) {
  console.error("Give the path of YAHPO Gym's model of LCBench, lcbench/model.onnx in slds-lmu/yahpo_data.");
  process.exit(2);
}

const epochsIn = (trials: readonly Trial[]): number =>
  trials.reduce((sum, { intermediate = [] }) => sum + intermediate.length, 0);

async function bestLoss(task: LcbenchTask, setup: string, seed: number): Promise<number> {
  const [sampler, pruner] = setup.split('+');
  const step = {
    space: task.space,
    trials: BUDGET.trials,
    sampler: { kind: sampler },
    ...(pruner !== 'none' && {
      pruner: { kind: pruner, ...(pruner === 'hyperband' && { maxResource: EPOCHS }) },
    }),
  };
  const { trials } = await runStudy(parseExperiment({ version: 1, seed, steps: [step] }), objectiveOf(task), {
    // No trial that began now could finish within the budget.
    shouldStop: (study) => epochsIn(study.trials) + EPOCHS > BUDGET.epochs,
  });
  return Math.min(...trials.flatMap((trial) => trial.values ?? []));
}

const tasks = await lcbenchTasks(modelPath);
const regretOf = ({ optimum }: LcbenchTask, losses: number[]): number =>
  geometricMean(losses.map((loss) => Math.max(loss - optimum, 0) + 0.1));
const recorded = Object.keys(tasks[0].results).map((setup): [string, number[]] => [
  `Optuna's ${setup}`,
  tasks.map((task) => regretOf(task, task.results[setup])),
]);
const bestRecorded = Math.min(...recorded.map(([, regrets]) => geometricMean(regrets)));

function print(name: string, regrets: number[]): void {
  const all = geometricMean(regrets);
  const byTask = regrets.map((regret) => formatNumber(regret, 2));
  printRow(name, formatNumber(all, 3), `${(bestRecorded / all).toFixed(2)}×`, ...byTask);
}

printHead('Set-up', 'Regret', "Lead over Optuna's best", ...tasks.map(({ name }) => `Task ${name}`));
for (const [name, regrets] of recorded) print(name, regrets);
for (const setup of named.length > 0 ? named : SETUPS) {
  const regrets: number[] = [];
  for (const task of tasks) {
    const losses: number[] = [];
    for (let seed = 0; seed < SEEDS; seed++)
      losses.push(await bestLoss(task, setup, Number(values.from) + seed));
    regrets.push(regretOf(task, losses));
  }
  print(setup, regrets);
}
