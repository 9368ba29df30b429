import { counted } from '../../core/format.ts';
import { quantile } from '../../core/maths.ts';
import { type Direction, signOf } from '../../core/study/trial.ts';
import { stepEnds } from './budgets.ts';
import { differByPruner, type Race, unitOf } from './race.ts';
import type { Run } from './run.ts';
import { type Judgement, judge, type RaceVerdict, verdictOf } from './verdict.ts';

/** For each lane, its runs by seed. All lanes have the same seeds, counting from 0. */
export type Runs = readonly (readonly Run[])[];

export interface Summary {
  /** Of each lane's final best values. */
  finals: Spread[];
  /** With equal epochs: each lane's median number of trials. */
  trials?: number[];
  judgement: Judgement;
  verdict: RaceVerdict;
  /** What a reader must know to compare the entrants fairly. */
  notes: string[];
}

function* notesOn(race: Race, runs: Runs): Generator<string> {
  const { lanes, timed, epochs } = race;
  const budgets = lanes.map(({ experiment }) => Math.max(...(epochs ?? stepEnds(experiment))));
  const tally = (applies: (run: Run, budget: number) => boolean): string =>
    lanes
      .flatMap(({ name }, lane) => {
        const { length } = runs[lane].filter((run) => applies(run, budgets[lane]));
        return length > 0 ? [`${name} on ${counted(length, 'seed')}`] : [];
      })
      .join(', ');
  const empty = tally(({ best }) => best === null);
  const short = tally(
    ({ trials, paid, halted }, budget) => halted === undefined && (paid?.epochs ?? trials) < budget,
  );
  const reason = runs.flat().find(({ halted }) => halted !== undefined)?.halted;

  if (timed) yield `Time limits are ignored, so that every entrant gets the same number of ${unitOf(race)}s.`;
  if (!epochs && differByPruner(lanes))
    yield 'Every entrant gets the same number of trials, so the epochs that a pruner saves earn it nothing.';
  if (lanes[0].experiment.directions.length > 1) yield 'Only the first objective decides the race.';
  if (empty) yield `Found no feasible value, which ranks last: ${empty}.`;
  if (short) yield `Ran out of new points, and so left ${unitOf(race)}s unused: ${short}.`;
  if (reason) yield `Stopped early: ${tally(({ halted }) => halted !== undefined)} (${reason}).`;
}

function medianTrials(runs: readonly Run[]): number {
  const counts = Float64Array.from(runs, ({ paid }) => paid?.counts.reduce((sum, count) => sum + count) ?? 0);
  return Math.round(quantile(counts.sort(), 0.5));
}

/** Needs at least one seed. */
export function summarise(race: Race, runs: Runs): Summary {
  const { lanes, direction, checkpoints } = race;
  const judgement = judge(
    runs.map((own) => own.map(({ best }) => best)),
    direction,
  );
  return {
    finals: runs.map((own) => spreadAt(own, checkpoints.length - 1, direction)),
    trials: race.epochs && runs.map(medianTrials),
    judgement,
    verdict: verdictOf(
      judgement,
      lanes.map(({ name }) => name),
    ),
    notes: [...notesOn(race, runs)],
  };
}

/** Quartiles over seeds. Each is NaN where too many seeds have no feasible value to say. */
export interface Spread {
  /** A quarter of the seeds did at least this well. */
  better: number;
  median: number;
  /** A quarter of the seeds did no better than this. */
  worse: number;
}

/** A seed without a value ranks last. Leaving it out would flatter an entrant that often finds nothing. */
export function spreadAt(runs: readonly Run[], checkpoint: number, direction: Direction): Spread {
  const sign = signOf(direction);
  // A typed array sorts NaN last.
  const losses = Float64Array.from(runs, ({ curve }) => sign * curve[checkpoint]).sort();
  const [better, median, worse] = [0.25, 0.5, 0.75].map((share) => sign * quantile(losses, share) + 0);
  return { better, median, worse };
}
