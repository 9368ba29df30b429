import { formatNumber } from '../../src/core/format.ts';
import { printHead, printRow } from '../table.ts';
import { HELD_OUT } from './held-out-problems.ts';
import { FAR_OFF_VALUES, HUNDRED_PARAMETERS, MANY_PARAMETERS, recordedGpSampler } from './many-parameters.ts';
import { type Problem, SUITE } from './problem.ts';
import { realTables, tableRegrets } from './real-tables.ts';
import { type Entrant, FRONTIER, GP, geometricMean, PEERS, regrets, withSampler } from './regret.ts';

/** `gp`'s regret, and then each peer's with how many times higher that is. A loss is in bold. */
function printAgainst(name: string, [ours, ...peers]: number[]): void {
  const cells = peers.map((peer) => {
    const ratio = `${formatNumber(peer / ours, 3)}×`;
    return `${formatNumber(peer, 2)} (${peer < ours ? `**${ratio}**` : ratio})`;
  });
  printRow(name, formatNumber(ours, 2), ...cells);
}

async function printRows<T extends { name: string }>(
  problems: T[],
  regretsOn: (problem: T) => Promise<number[][]>,
): Promise<void> {
  const rows: number[][] = [];
  for (const problem of problems) {
    const row = (await regretsOn(problem)).map(geometricMean);
    printAgainst(problem.name, row);
    rows.push(row);
  }
  printAgainst(
    '**All**',
    rows[0].map((_, column) => geometricMean(rows.map((row) => row[column]))),
  );
}

export async function printRealTables(): Promise<void> {
  printHead(
    'Table',
    '`gp`',
    '`frontier`',
    '`tpe`',
    '`optuna`',
    'Recorded `TPESampler`',
    'Recorded `GPSampler`',
  );
  await printRows(realTables(), async (table) => {
    const ours: number[][] = [];
    for (const entrant of [GP, FRONTIER, PEERS.reference, PEERS.optuna5])
      ours.push(await tableRegrets(table, entrant));
    return [...ours, table.optunaTpe.map(table.regretOf), table.optunaGp.map(table.regretOf)];
  });
}

async function printAgainstPeers(
  title: string,
  problems: Problem[],
  seeds: number,
  peers: Record<string, Entrant> = { frontier: FRONTIER },
  recorded?: Record<string, number[]>,
): Promise<void> {
  const names = ['gp', ...Object.keys(peers)].map((name) => `\`${name}\``);
  printHead(title, ...names, ...(recorded ? ['Recorded `GPSampler`'] : []));
  await printRows(problems, async (problem) => {
    const row: number[][] = [];
    for (const entrant of [GP, ...Object.values(peers)]) row.push(await regrets(problem, entrant, seeds));
    return recorded ? [...row, recorded[problem.name]] : row;
  });
  console.log();
}

export async function printGpOnFormulas(seeds: number): Promise<void> {
  await printAgainstPeers('Suite', SUITE, seeds);
  await printAgainstPeers('Held out', HELD_OUT, seeds);
}

export async function printManyParameters(seeds: number): Promise<void> {
  const peers = { frontier: FRONTIER, optuna: PEERS.optuna5 };
  await printAgainstPeers('Problem', MANY_PARAMETERS, seeds, peers, recordedGpSampler());
  await printAgainstPeers('Problem', HUNDRED_PARAMETERS, seeds, { ...peers, random: withSampler('random') });
}

export const printPenalties = (seeds: number): Promise<void> =>
  printAgainstPeers('Problem', FAR_OFF_VALUES, seeds);
