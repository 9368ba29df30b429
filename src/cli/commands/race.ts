import { type Command, InvalidArgumentError, Option } from 'commander';
import {
  defaultSetup,
  ENTRANT_PRUNERS,
  entrantOf,
  entrantPruner,
  plannedEntrant,
  withPruner,
} from '../../analysis/race/entrants.ts';
import { budgetText, type Race, raceOf, runCost, unitOf } from '../../analysis/race/race.ts';
import { type Runs, summarise } from '../../analysis/race/summary.ts';
import { finalText, intervalText } from '../../analysis/race/verdict.ts';
import { InputError } from '../../core/errors.ts';
import { counted } from '../../core/format.ts';
import { LIMITS } from '../../core/limits.ts';
import { sum } from '../../core/maths.ts';
import { SAMPLER_KINDS, type SamplerKind } from '../../core/samplers/options.ts';
import { unrunSteps } from '../../core/study/study.ts';
import { parseJson } from '../../experiment/file.ts';
import {
  type Entrant,
  listedEntrants,
  MOST_EPOCHS,
  parseRaceSetup,
  type RaceSetup,
} from '../../experiment/race-setup.ts';
import { objectiveTraits } from '../../objectives/registry.ts';
import type { DataTable } from '../../objectives/xgboost/own/table.ts';
import { wholeNumber } from '../arguments.ts';
import { type InputOptions, withInput } from '../input.ts';
import { type DataFlags, readWithData, withDataFlags } from '../own-data.ts';
import { readText } from '../read-file.ts';
import { print, printJson, table, tell } from '../terminal.ts';
import { onAllCores } from '../threads/share.ts';

const PROGRESS_MILLISECONDS = 2000;

type RaceOptions = InputOptions &
  DataFlags &
  Partial<Omit<RaceSetup, 'entrants'>> & {
    samplers?: SamplerKind[];
    pruners?: (typeof ENTRANT_PRUNERS)[number][];
    entrants?: string;
    json?: boolean;
  };

const listOf =
  <Kind extends string>(noun: string, kinds: readonly Kind[]) =>
  (text: string, earlier: Kind[] = []): Kind[] => [
    ...earlier,
    ...text.split(',').map((name) => {
      const kind = kinds.find((known) => known === name.trim());
      if (kind) return kind;
      throw new InvalidArgumentError(`There is no ${noun} "${name}"; choose from ${kinds.join(', ')}.`);
    }),
  ];

async function readEntrants(path: string): Promise<Entrant[]> {
  const text = await readText(path);
  try {
    return parseRaceSetup({ entrants: listedEntrants(parseJson(text)), seeds: 1 }).entrants;
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${path}: ${error.message}`) : error;
  }
}

async function runAll(race: Race, table?: DataTable): Promise<Runs> {
  const { lanes, seeds } = race;
  let toldAt = Date.now();
  const onProgress = (task: number, done: number): void => {
    if (Date.now() - toldAt < PROGRESS_MILLISECONDS) return;
    toldAt = Date.now();
    const { name } = lanes[task % lanes.length];
    tell(`${Math.floor(task / lanes.length)} of ${seeds} seeds done; ${name} is at ${unitOf(race)} ${done}`);
  };
  // The estimate leaves out the training of a model.
  const seconds = objectiveTraits(lanes[0].experiment).quick
    ? seeds * sum(lanes.map((lane) => runCost(lane, true).seconds))
    : Infinity;
  const runs = await onAllCores(
    { job: 'race', input: { race, table }, tasks: seeds * lanes.length },
    seconds,
    onProgress,
  );
  return lanes.map((_, lane) => runs.filter((_, task) => task % lanes.length === lane));
}

async function raceFile(file: string, options: RaceOptions): Promise<void> {
  if (options.equal === 'trials' && options.epochs !== undefined)
    throw new InputError('--epochs gives equal epochs; leave out either it or --equal trials');
  const { experiment, table } = await readWithData(file, options);
  const fallback = defaultSetup(experiment);
  const samplers = options.samplers?.map(entrantOf);
  const pruned = (samplers ?? [plannedEntrant(unrunSteps(experiment.steps))]).flatMap(
    (entrant) => options.pruners?.map((kind) => withPruner(entrant, entrantPruner(kind))) ?? [],
  );
  const named = [
    ...(options.pruners ? pruned : (samplers ?? [])),
    ...(options.entrants ? await readEntrants(options.entrants) : []),
  ];
  const race = raceOf(
    experiment,
    parseRaceSetup({
      entrants: named.length > 0 ? named : fallback.entrants,
      seeds: options.seeds ?? fallback.seeds,
      equal: options.equal,
      epochs: options.epochs,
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
    .description('run the steps with several samplers or pruners over many seeds, and say which is better')
    .option(
      '--samplers <kinds>',
      `some of ${SAMPLER_KINDS.join(',')}, each with its defaults`,
      listOf('sampler', SAMPLER_KINDS),
    )
    .option(
      '--pruners <kinds>',
      `some of ${ENTRANT_PRUNERS.join(',')}, each with every sampler`,
      listOf('pruner', ENTRANT_PRUNERS),
    )
    .option('--entrants <file>', 'a JSON list of {name, sampler, pruner, history, widen}, for other settings')
    .option(
      '--seeds <n>',
      'run seeds 0 to n − 1 (default: 50, or 10 for a trained model)',
      wholeNumber(1, LIMITS.raceSeeds),
    )
    .addOption(
      new Option(
        '--equal <what>',
        'what every entrant gets as many of (default: epochs if pruners differ, else trials)',
      ).choices(['trials', 'epochs']),
    )
    .option(
      '--epochs <n>',
      "give each entrant n epochs or rounds (default: as many as the plan's trials take unpruned)",
      wholeNumber(1, MOST_EPOCHS),
    )
    .option('--json', "print each entrant's best feasible value per seed")
    .action(raceFile);
}

export function raceReport(race: Race, runs: Runs): string {
  const { finals, trials, judgement, verdict, notes } = summarise(race, runs);
  const names = race.lanes.map(({ name }) => name);
  const standings = judgement.order.map((lane) => {
    const { better, median, worse } = finals[lane];
    return [
      names[lane],
      ...[median, better, worse].map(finalText),
      ...(trials ? [String(trials[lane])] : []),
    ];
  });
  const duels = judgement.duels.map((duel) => [
    `${names[duel.first]} against ${names[duel.second]}`,
    ...[duel.wins, duel.losses, duel.ties].map(String),
    intervalText(duel),
    duel.winner === undefined ? 'no clear difference' : `${names[duel.winner]} is better`,
  ]);
  return [
    `Best feasible value after ${budgetText(race)}, over ${counted(race.seeds, 'seed')} (${race.direction === 'maximize' ? 'higher' : 'lower'} is better)`,
    table([
      ['Entrant', 'Median', 'Better quartile', 'Worse quartile', ...(trials ? ['Trials'] : [])],
      ...standings,
    ]),
    duels.length > 0 ? table([['Seed by seed', 'Won', 'Lost', 'Tied', 'Chance to win', ''], ...duels]) : '',
    `Verdict: ${verdict.headline}.\n${verdict.detail}`,
    notes.join('\n'),
  ]
    .filter((part) => part !== '')
    .join('\n\n');
}
