import { formatCount, formatNumber } from '../src/core/format.ts';
import { SAMPLERS } from '../src/core/samplers/registry.ts';
import { plan } from './samplers/steps.ts';
import {
  type Entrant,
  inTurns,
  type Job,
  median,
  ours,
  peer,
  ratio,
  type Timing,
  time,
} from './samplers/timing.ts';
import { printHead, printRow } from './table.ts';

const ROWS: { job: Job; warmUps: number; repeats: number; withOptuna?: boolean }[] = [
  { job: { parameters: 2, trials: 200 }, warmUps: 30, repeats: 31, withOptuna: true },
  { job: { parameters: 10, trials: 1000 }, warmUps: 2, repeats: 5, withOptuna: true },
  { job: { parameters: 40, trials: 1000 }, warmUps: 2, repeats: 5 },
  { job: { parameters: 10, trials: 10_000 }, warmUps: 0, repeats: 1 },
  { job: { parameters: 10, trials: 1000, step: 0.1 }, warmUps: 2, repeats: 5 },
];

async function warmedUp(entrants: Entrant[], warmUps: number, repeats: number): Promise<Timing[][]> {
  return (await inTurns(entrants, warmUps + repeats)).map((runs) => runs.slice(warmUps));
}

async function printPeers(): Promise<void> {
  const versionOf = async (name: string): Promise<string | undefined> =>
    (await inTurns([peer(name, { parameters: 1, trials: 1 })], 1))[0][0].version;
  const peers = [`Rustuna ${await versionOf('rustuna')}`, `Optuna ${await versionOf('optuna')}`];
  printHead(
    'Parameters × trials',
    'Runs before',
    '`tpe`',
    ...peers,
    '× Rustuna',
    '× Optuna',
    'First run',
    'Best, and Rustuna’s',
    'Memory',
  );
  for (const { job, warmUps, repeats, withOptuna } of ROWS) {
    const all = await inTurns([ours(job), peer('rustuna', job)], warmUps + repeats);
    const [tpe, rustuna] = all.map((runs) => runs.slice(warmUps));
    const [optuna] = withOptuna ? await inTurns([peer('optuna', job)], 1) : [];
    printRow(
      `${job.parameters} × ${formatCount(job.trials)}${job.step ? `, in steps of ${job.step}` : ''}`,
      warmUps,
      time(tpe),
      time(rustuna),
      optuna ? time(optuna) : 'not run',
      ratio(rustuna, tpe),
      optuna ? Math.round(optuna[0].seconds / median(tpe.map(({ seconds }) => seconds))) : '',
      time(all[0].slice(0, 1)),
      [tpe, rustuna]
        .map((runs) => formatNumber(median(runs.map(({ best = Number.NaN }) => best)), 2))
        .join(', '),
      `${Math.round(tpe.at(-1)?.megabytes ?? Number.NaN)} MB`,
    );
  }
}

async function printPairs(): Promise<void> {
  const large = { parameters: 10, trials: 2000 };
  printHead('10 parameters', 'Time', 'Against', 'Time', 'Ratio', 'Target');
  const print = async (
    name: string,
    entrant: Entrant,
    against: string,
    other: Entrant,
    target: number,
  ): Promise<void> => {
    const [runs, others] = await warmedUp([entrant, other], 2, 3);
    printRow(name, time(runs), against, time(others), ratio(runs, others), target);
  };
  await print('`frontier`, 2,000 trials', ours({ ...large, sampler: 'frontier' }), '`tpe`', ours(large), 3);
  for (const kind of ['tpe', 'frontier'] as const) {
    for (const widen of [false, true]) {
      const name = `\`${kind}\`, 500 ${widen ? 'widening ' : ''}steps of 4`;
      await print(name, plan(kind, 500, 4, widen), 'One of 2,000', plan(kind, 1, 2000, widen), 3);
    }
  }
  await print('`random`, 1,000 steps of 4', plan('random', 1000, 4), '100 of 4', plan('random', 100, 4), 10);
}

async function printGrowth(): Promise<void> {
  printHead('Sampler', 'Usual size', 'Ten times that', 'Ratio');
  for (const [sampler, { traits }] of Object.entries(SAMPLERS)) {
    const trials = sampler === 'gp' ? 30 : 200;
    const step = traits.endsByItself ? 0.01 : undefined;
    // One process for both sizes, so that the long runs warm it up for the short ones.
    const long = ours({ sampler, parameters: 10, trials: 10 * trials, step });
    const short: Entrant = { run: (seed) => long.run(seed, { trials }) };
    const [tenfold, usual] = await warmedUp([long, short], 2, 1);
    const cell = (runs: Timing[]): string => `${formatCount(runs[0].trials ?? 0)} trials, ${time(runs)}`;
    printRow(`\`${sampler}\``, cell(usual), cell(tenfold), ratio(tenfold, usual));
  }
}

console.log(
  'CPU seconds of all threads on the sphere, from runs taken in turns; docs/measurements.md has the method.',
);
for (const print of [printPeers, printPairs, printGrowth]) {
  console.log();
  await print();
}
