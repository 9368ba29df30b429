// No storage records a pruner, but successive halving and Hyperband leave each trial's value at every rung that it
// reached. Matching those values to the trial's reports tells where the rungs were.

import { listed } from '../../core/format.ts';
import { evenSample } from '../../core/maths.ts';
import type { Ladder, PrunerStage } from '../../core/pruners/definition.ts';
import { type PrunerOptions, prunerDefinition } from '../../core/pruners/registry.ts';
import { replayPruner } from '../../core/pruners/replay.ts';
import type { Report, Trial } from '../../core/study/trial.ts';
import { type KnownSetup, RUNG, type StoredStudy, type StoredTrial } from './stored-study.ts';

/** Optuna's two defaults come first, since they win a tie. */
const FACTORS = [4, 3, 2, 5, 6, 7, 8, 9, 10];
const MOST = { trials: 100, firstRungs: 100, brackets: 10, replays: 30 };

interface Climb {
  number: number;
  reports: Report[];
  values: unknown[];
}

export function rungValues({ attributes }: StoredTrial): unknown[] {
  const values: unknown[] = [];
  while (attributes.has(RUNG + values.length)) values.push(attributes.get(RUNG + values.length));
  return values;
}

export const sortedReports = ({ reports }: StoredTrial): Report[] => [...reports].sort(([a], [b]) => a - b);

const stageOf = ({ directions }: StoredStudy): PrunerStage => ({ seed: 0, directions, step: { workers: 1 } });

/** Whether each recorded value is that of the first report at or after its rung. */
function fits({ reports, values }: Climb, ladder: Ladder | undefined): boolean {
  return (
    ladder !== undefined &&
    values.every(
      (value, rung) => reports.find(([step]) => step >= ladder.first * ladder.factor ** rung)?.[1] === value,
    )
  );
}

/** The steps at which the earliest first rung may lie, latest first. Reports can be sparse, and values can repeat. */
function firstRungs(climbs: readonly Climb[]): number[] {
  const latest = Math.min(
    ...climbs.map(
      ({ reports, values }) => reports.findLast(([, value]) => value === values[0])?.[0] ?? Infinity,
    ),
  );
  if (!(latest >= 1 && latest < Infinity)) return [];
  const earliest = Math.min(
    ...climbs.map(({ reports, values }) => reports.find(([, value]) => value === values[0])?.[0] ?? Infinity),
  );
  const around = Array.from(
    { length: 2 * MOST.firstRungs },
    (_, index) => earliest + MOST.firstRungs - index,
  );
  return around.filter((step) => step >= 1 && step <= latest);
}

function* hyperbands(
  first: number,
  factor: number,
  last: number,
  studyName: string,
): Generator<PrunerOptions> {
  const round = Array.from({ length: MOST.brackets }, (_, index) => first * factor ** (index + 1) + 1);
  for (const maxResource of [last, last + 1, ...round].filter((most) => most >= first))
    yield { kind: 'hyperband', minResource: first, maxResource, reductionFactor: factor, studyName };
}

/** Of settings that put the rungs at the same reports, the ones that would stop the same trials. */
function likeliest(
  fitting: PrunerOptions[],
  study: StoredStudy,
  stored: readonly StoredTrial[],
): PrunerOptions | undefined {
  const trials = stored.slice(0, MOST.trials).map(
    (trial): Trial => ({
      number: trial.number,
      step: 0,
      state: 'complete',
      params: {},
      intermediate: sortedReports(trial),
    }),
  );
  const agreement = (options: PrunerOptions): number =>
    replayPruner(stageOf(study), options, trials).filter(
      ({ stops, checks }, index) =>
        stops === (stored[index].state === 'pruned') && checks.length === rungValues(stored[index]).length,
    ).length;
  const scores = fitting.slice(0, MOST.replays).map(agreement);
  return fitting.at(scores.indexOf(Math.max(...scores)));
}

/** The pruner that left its rungs on `trials`. Undefined if they have none, or if those are the `known` pruner's. */
export function prunerFromRungs(
  study: StoredStudy,
  trials: readonly StoredTrial[],
  known?: PrunerOptions,
): KnownSetup['pruner'] {
  if (!study.systemKeys.has(`${RUNG}0`)) return undefined;
  const judged = trials.filter(({ attributes, reports }) => attributes.has(`${RUNG}0`) && reports.size > 0);
  const climbs = evenSample(judged, MOST.trials).map(
    (trial): Climb => ({ number: trial.number, reports: sortedReports(trial), values: rungValues(trial) }),
  );
  const fitsAll = (options: PrunerOptions): boolean => {
    const pruner = prunerDefinition(options).create(stageOf(study), options);
    return climbs.every((climb) => fits(climb, pruner.ladderOf?.(climb.number, climb.number - 1)));
  };
  if (climbs.length === 0 || (known && fitsAll(known))) return undefined;

  const firsts = firstRungs(climbs);
  const ladders = FACTORS.flatMap((factor) => firsts.map((first) => ({ first, factor })));
  const last = Math.max(...climbs.map(({ reports }) => reports[reports.length - 1][0]));
  const halvings = ladders
    .map(
      ({ first, factor }): PrunerOptions => ({
        kind: 'halving',
        minResource: first,
        reductionFactor: factor,
      }),
    )
    .filter(fitsAll);
  const fitting =
    halvings.length > 0
      ? halvings
      : ladders.flatMap(({ first, factor }) =>
          [...hyperbands(first, factor, last, study.name)].filter(fitsAll),
        );
  const options = likeliest(fitting, study, judged);
  if (!options || options.kind === 'median') {
    const note =
      'The trials have the rungs of successive halving or Hyperband, but no one setting puts them where they are, so none is assumed.';
    return known && known.kind !== 'median' ? undefined : { note };
  }
  const { name } = prunerDefinition(options);
  const rungs = [0, 1, 2].map((rung) => String(options.minResource * options.reductionFactor ** rung));
  return {
    options,
    note: `Read from the trials' rungs: ${name}, with rungs at steps ${listed([...rungs, 'so on'], 4)}.`,
  };
}
