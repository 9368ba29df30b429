import { type Command, InvalidArgumentError } from 'commander';
import { defaultSetup, entrantOf } from '../../analysis/race/entrants.ts';
import { type Race, raceOf } from '../../analysis/race/race.ts';
import { experimentOfRun, type Run, runOnce } from '../../analysis/race/run.ts';
import { type Runs, summarise } from '../../analysis/race/summary.ts';
import { finalText, intervalText } from '../../analysis/race/verdict.ts';
import { InputError } from '../../core/errors.ts';
import { counted } from '../../core/format.ts';
import { LIMITS } from '../../core/limits.ts';
import { SAMPLER_KINDS } from '../../core/samplers/options.ts';
import { parseJson } from '../../experiment/file.ts';
import { type Entrant, listedEntrants, parseRaceSetup } from '../../experiment/race-setup.ts';
import type { DataTable } from '../../objectives/xgboost/own/table.ts';
import { wholeNumber } from '../arguments.ts';
import { type InputOptions, withInput } from '../input.ts';
import { type DataFlags, readWithData, withDataFlags } from '../own-data.ts';
import { readText } from '../read-file.ts';
import { print, printJson, table, tell } from '../terminal.ts';

const PROGRESS_MILLISECONDS = 2000;

type RaceOptions = InputOptions &
  DataFlags & { samplers?: Entrant[]; entrants?: string; seeds?: number; json?: boolean };

function samplerList(text: string, earlier: Entrant[] = []): Entrant[] {
  const entrants = text.split(',').map((name) => {
    const kind = SAMPLER_KINDS.find((known) => known === name.trim());
    if (kind) return entrantOf(kind);
    throw new InvalidArgumentError(`There is no sampler "${name}"; choose from ${SAMPLER_KINDS.join(', ')}.`);
  });
  return [...earlier, ...entrants];
}

async function readEntrants(path: string): Promise<Entrant[]> {
  const text = await readText(path);
  try {
    return parseRaceSetup({ entrants: listedEntrants(parseJson(text)), seeds: 1 }).entrants;
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${path}: ${error.message}`) : error;
  }
}

async function runAll(race: Race, table?: DataTable): Promise<Runs> {
  const runs = race.lanes.map((): Run[] => []);
  let toldAt = Date.now();
  for (let seed = 0; seed < race.seeds; seed++) {
    for (const [lane, { name }] of race.lanes.entries()) {
      const onTrial = (done: number): void => {
        if (Date.now() - toldAt < PROGRESS_MILLISECONDS) return;
        toldAt = Date.now();
        tell(`${seed} of ${race.seeds} seeds done; ${name} is at trial ${done}`);
      };
      runs[lane].push(await runOnce(experimentOfRun(race, lane, seed), race.checkpoints, onTrial, table));
    }
  }
  return runs;
}

async function raceFile(file: string, options: RaceOptions): Promise<void> {
  const { experiment, table } = await readWithData(file, options);
  const fallback = defaultSetup(experiment);
  const named = [
    ...(options.samplers ?? []),
    ...(options.entrants ? await readEntrants(options.entrants) : []),
  ];
  const race = raceOf(
    experiment,
    parseRaceSetup({
      entrants: named.length > 0 ? named : fallback.entrants,
      seeds: options.seeds ?? fallback.seeds,
    }),
  );
  const runs = await runAll(race, table);
  if (!options.json) return print(raceReport(race, runs));
  for (const note of summarise(race, runs).notes) tell(note);
  printJson(
    Object.fromEntries(race.lanes.map(({ name }, lane) => [name, runs[lane].map(({ best }) => best)])),
  );
}

export function register(program: Command): void {
  withDataFlags(withInput(program.command('race')))
    .description('run the steps with several samplers over many seeds, and say which is better')
    .option('--samplers <kinds>', `some of ${SAMPLER_KINDS.join(',')}, each with its defaults`, samplerList)
    .option(
      '--entrants <file>',
      'a JSON list of {name, sampler, history, widen}, for samplers with other settings',
    )
    .option(
      '--seeds <n>',
      'run seeds 0 to n − 1 (default: 50, or 10 for a trained model)',
      wholeNumber(1, LIMITS.raceSeeds),
    )
    .option('--json', "print each entrant's best feasible value per seed")
    .action(raceFile);
}

export function raceReport(race: Race, runs: Runs): string {
  const { finals, judgement, verdict, notes } = summarise(race, runs);
  const names = race.lanes.map(({ name }) => name);
  const budget = race.checkpoints[race.checkpoints.length - 1];
  const standings = judgement.order.map((lane) => {
    const { better, median, worse } = finals[lane];
    return [names[lane], ...[median, better, worse].map(finalText)];
  });
  const duels = judgement.duels.map((duel) => [
    `${names[duel.first]} against ${names[duel.second]}`,
    ...[duel.wins, duel.losses, duel.ties].map(String),
    intervalText(duel),
    duel.winner === undefined ? 'no clear difference' : `${names[duel.winner]} is better`,
  ]);
  return [
    `Best feasible value after ${counted(budget, 'trial')}, over ${counted(race.seeds, 'seed')} (${race.direction === 'maximize' ? 'higher' : 'lower'} is better)`,
    table([['Entrant', 'Median', 'Better quartile', 'Worse quartile'], ...standings]),
    duels.length > 0 ? table([['Seed by seed', 'Won', 'Lost', 'Tied', 'Chance to win', ''], ...duels]) : '',
    `Verdict: ${verdict.headline}.\n${verdict.detail}`,
    notes.join('\n'),
  ]
    .filter((part) => part !== '')
    .join('\n\n');
}
