import { readFileSync } from 'node:fs';
import { formatNumber } from '../../src/core/format.ts';
import { deviation, mean } from '../../src/core/maths.ts';
import { SAMPLER_DEFAULTS } from '../../src/core/samplers/options.ts';
import { runStudy } from '../../src/core/steps/run.ts';
import { printHead, printRow } from '../table.ts';
import { HELD_OUT } from './held-out-problems.ts';
import { ackley, coupled, cube, type Problem, problem, rastrigin, SUITE, sphere, sum } from './problem.ts';
import { type Entrant, geometricMean, logRegret, PEERS, regrets, withSampler } from './regret.ts';

const OPTIMUM = [1.3, -2.1, 0.7, 2.9, -1.6, 0.2, -3.1, 2.2, -0.8, 1.9];
const at = (size: number): number[] => OPTIMUM.slice(0, size);
const whole = (size: number): number[] => at(size).map((place) => Math.round(4 * place));

const rosenbrock = (size: number): string =>
  Array.from({ length: size - 1 }, (_, i) => `100 * (x${i + 1} - x${i}**2)**2 + (1 - x${i})**2`).join(' + ');

/** Each has one step, and its formula is Python too. */
export const FIXED_RANGES: Problem[] = [
  problem('sphere-2', sphere(at(2)), [[60, cube(2, -5, 5)]]),
  problem('sphere-10', sphere(at(10)), [[300, cube(10, -5, 5)]]),
  problem(
    'ellipsoid-5',
    sum(at(5), (x, i) => `${10 ** i} * ${x}**2`),
    [[300, cube(5, -5, 5)]],
  ),
  problem('coupled-6', coupled(at(6)), [[300, cube(6, -5, 5)]]),
  problem('rosenbrock-2', rosenbrock(2), [[200, cube(2, -2, 2)]]),
  problem('rosenbrock-4', rosenbrock(4), [[300, cube(4, -2, 2)]]),
  problem('rastrigin-4', rastrigin(at(4)), [[300, cube(4, -5, 5)]]),
  problem('ackley-5', ackley(at(5)), [[300, cube(5, -10, 10)]]),
  problem('near-walls-4', sphere([4.8, -4.7, 4.5, 0.4]), [[200, cube(4, -5, 5)]]),
  problem('on-walls-4', `${sphere([6, -6, 1.2, 0.4])} - 2`, [[200, cube(4, -5, 5)]]),
  problem('ints-6', `0.1 + ${sphere(whole(6))}`, [[200, cube(6, -20, 20, 'int')]]),
  problem('mixed-6', sphere(whole(6)), [[300, { ...cube(6, -20, 20), ...cube(3, -20, 20, 'int') }]]),
];

export const RECORDED_CMAES = new URL('data/cmaes.json', import.meta.url);

const CMA_ES = withSampler('cma-es');

/** The ratio of two geometric means with its 95% interval, from each problem's regrets over independent seeds. */
function ratioText(pairs: number[][][]): string {
  const logs = pairs.map((pair) => pair.map((seeds) => seeds.map(logRegret)));
  const centre = mean(logs.map(([ours, theirs]) => mean(theirs) - mean(ours)));
  const errors = logs.flat().map((seeds) => deviation(seeds) / Math.sqrt(seeds.length - 1));
  const error = Math.hypot(...errors) / pairs.length;
  const [ratio, low, high] = [0, -1.96, 1.96].map((z) => formatNumber(Math.exp(centre + z * error), 3));
  return `${ratio}× (${low} to ${high})`;
}

async function printAgainstPackage(): Promise<void> {
  const recorded: Record<string, number[]> = JSON.parse(readFileSync(RECORDED_CMAES, 'utf8'));
  printHead('Problem', 'Trials', '`cma-es`', 'Recorded `cmaes`', '× ours (95% interval)');
  const pairs: number[][][] = [];
  for (const one of FIXED_RANGES) {
    const pair = [await regrets(one, CMA_ES, recorded[one.name].length), recorded[one.name]];
    const means = pair.map((seeds) => formatNumber(geometricMean(seeds), 2));
    printRow(one.name, one.experiment.steps[0].trials ?? '', ...means, ratioText([pair]));
    pairs.push(pair);
  }
  printRow('**All**', '', '', '', ratioText(pairs));
}

const FORGETTING: Entrant = (study, objective) => {
  const sampler = SAMPLER_DEFAULTS['cma-es'];
  return runStudy(
    { ...study, steps: study.steps.map((step) => ({ ...step, sampler, history: 'step' })) },
    objective,
  );
};

async function printMovedBounds(seeds: number): Promise<void> {
  printHead('Ranges change', '`cma-es`', '`cma-es`, forgetting', '`optuna`');
  const heldOut = HELD_OUT.filter(({ experiment }) => experiment.steps.length > 1);
  const print = (name: string, [ours, ...peers]: number[]): void =>
    printRow(
      name,
      formatNumber(ours, 2),
      ...peers.map((peer) => `${formatNumber(peer, 2)} (${formatNumber(peer / ours, 2)}×)`),
    );
  for (const [title, problems] of Object.entries({ 'The suite': SUITE, 'Held out': heldOut })) {
    const rows: number[][] = [];
    for (const one of problems) {
      const row: number[] = [];
      for (const entrant of [CMA_ES, FORGETTING, PEERS.optuna5])
        row.push(geometricMean(await regrets(one, entrant, seeds)));
      print(one.name, row);
      rows.push(row);
    }
    print(
      `**${title}**`,
      rows[0].map((_, column) => geometricMean(rows.map((row) => row[column]))),
    );
  }
}

export async function printCmaEs(seeds: number): Promise<void> {
  await printAgainstPackage();
  console.log();
  await printMovedBounds(seeds);
}
