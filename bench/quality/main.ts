import { formatNumber } from '../../src/core/format.ts';
import type { Recipe } from '../../src/core/samplers/frontier/recipe.ts';
import { printHead, printRow } from '../table.ts';
import { printCmaEs } from './cma-es.ts';
import { printFlatGround } from './flat-ground.ts';
import { printGpOnFormulas, printManyParameters, printPenalties, printRealTables } from './gp.ts';
import { HELD_OUT } from './held-out-problems.ts';
import { printLongRuns } from './long-runs.ts';
import { type Problem, SUITE } from './problem.ts';
import {
  type Entrant,
  FRONTIER,
  frontierWith,
  geometricMean,
  overall,
  PEERS,
  REPLICAS,
  regrets,
} from './regret.ts';
import { TUNING } from './tuning-problems.ts';
import { printWidening } from './widening.ts';

const SEEDS = 60;
const FEWER_SEEDS = 20;
const GP_SEEDS = 10;

const LEFT_OUT: [string, Partial<Recipe>][] = [
  ['Probes', { probes: 0 }],
  ['Weights by rank below', { belowPower: 0 }],
  ['Weights by rank above', { abovePower: 0 }],
  ['σ that follows the good trials', { spread: 0 }],
  ['A floor on σ that shrinks', { floorPower: 0 }],
  ['Narrower kernels above', { aboveShare: 1 }],
  ['A lighter prior above', { abovePrior: 1 }],
  ['Marginals in the score', { marginals: 0 }],
];

const figure = (value: number): string => formatNumber(value, 2);
const times = (ratio: number): string => `${ratio.toFixed(ratio < 1 ? 2 : 1)}×`;

async function regretOn(problem: Problem, entrant: Entrant, seeds: number): Promise<number> {
  return geometricMean(await regrets(problem, entrant, seeds));
}

/** One row per problem: `frontier`, the peers, and how many times lower its regret is than the best peer's. */
async function printComparison(problems: Problem[], titles: string[], seeds: number): Promise<void> {
  printHead('Problem', '`frontier`', ...titles, 'Against the best of them');
  const rows: number[][] = [];
  for (const problem of problems) {
    const row = [await regretOn(problem, FRONTIER, seeds)];
    for (const [name, entrant] of Object.entries(PEERS)) {
      row.push(
        problem.recorded ? geometricMean(problem.recorded[name]) : await regretOn(problem, entrant, seeds),
      );
    }
    const ratio = Math.min(...row.slice(1)) / row[0];
    printRow(problem.name, ...row.map(figure), ratio < 1 ? `**${times(ratio)}**` : times(ratio));
    rows.push(row);
  }
  for (const [label, isFixed] of [
    ['ranges change', false],
    ['ranges stay', true],
  ] as const) {
    const group = rows.filter((_, index) => (problems[index].experiment.steps.length === 1) === isFixed);
    if (group.length === 0) continue;
    const [ours, ...peers] = group[0].map((_, column) => geometricMean(group.map((row) => row[column])));
    printRow(
      `**All where ${label}**`,
      figure(ours),
      ...peers.map((peer) => `${figure(peer)} (${times(peer / ours)})`),
      '',
    );
  }
}

async function printAgreement(): Promise<void> {
  printHead('Recorded peer', 'Recorded', 'Ours', 'Ours as');
  for (const [index, [name, entrant]] of Object.entries(REPLICAS).entries()) {
    const recorded = geometricMean(SUITE.flatMap((problem) => problem.recorded?.[name] ?? []));
    printRow(
      RECORDED[index],
      formatNumber(recorded, 3),
      formatNumber(await overall(SUITE, entrant, SEEDS), 3),
      OURS[index],
    );
  }
}

async function printAblation(): Promise<void> {
  const sets = new Map([
    ['Suite', SUITE],
    ['Held out, ranges change', HELD_OUT.filter(({ experiment }) => experiment.steps.length > 1)],
  ]);
  for (const problem of TUNING)
    if (['trap', 'widened-late'].includes(problem.name)) sets.set(problem.name, [problem]);
  const onEachSet = async (changes: Partial<Recipe>): Promise<number[]> => {
    const row: number[] = [];
    for (const problems of sets.values())
      row.push(await overall(problems, frontierWith(changes), FEWER_SEEDS));
    return row;
  };
  printHead('Left out', ...sets.keys());
  const whole = await onEachSet({});
  printRow('Nothing', ...whole.map(figure));
  for (const [name, changes] of LEFT_OUT) {
    printRow(
      name,
      ...(await onEachSet(changes)).map((regret, set) => `${(regret / whole[set]).toFixed(2)}×`),
    );
  }
}

const RECORDED = ['Reference', 'Restart', 'Optuna 4.9 joint', 'Optuna 5.0'];
const OURS = ['`tpe`', '`tpe`, forgetting', '`optuna`, Scott', '`optuna`'];

const SECTIONS = new Map([
  ['real', printRealTables],
  ['gp', () => printGpOnFormulas(GP_SEEDS)],
  ['many', () => printManyParameters(GP_SEEDS)],
  ['penalties', () => printPenalties(GP_SEEDS)],
  ['cma-es', () => printCmaEs(FEWER_SEEDS)],
  ['suite', () => printComparison(SUITE, RECORDED, SEEDS)],
  ['agreement', printAgreement],
  ['held-out', () => printComparison(HELD_OUT, OURS, FEWER_SEEDS)],
  ['tuning', () => printComparison(TUNING, OURS, FEWER_SEEDS)],
  ['ablation', printAblation],
  ['long', printLongRuns],
  ['flat', printFlatGround],
  ['widen', () => printWidening(FEWER_SEEDS)],
]);

console.log(
  `Regret is the geometric mean of the best value + 1e-12 over ${SEEDS} seeds for suite and agreement, 30 for real, 50 against cmaes, ${GP_SEEDS} for gp, many and penalties, and ${FEWER_SEEDS} for the rest.`,
);
for (const name of process.argv.length > 2 ? process.argv.slice(2) : SECTIONS.keys()) {
  const print = SECTIONS.get(name);
  if (!print) {
    console.error(`There is no table "${name}"; choose from ${[...SECTIONS.keys()].join(', ')}.`);
    process.exit(2);
  }
  console.log(`\n## ${name}\n`);
  await print();
}
