import { directionByName } from '../../core/metric-names.ts';
import { plainValue } from '../../core/space/value.ts';
import type { Direction } from '../../core/study/trial.ts';
import { resultOf } from '../budgets.ts';
import type { StoredTrial } from '../optuna/stored-study.ts';
import { cellOf } from './cells.ts';
import { RANDOM_TRIALS } from './propose-range.ts';
import type { TableStudy } from './read-study.ts';

export interface KnownDirection {
  direction: Direction;
  /** Follows the direction in a sentence. */
  reason: string;
}

/** Standard deviations of the rank-sum statistic. Chance alone gives so many less than once in 5,000 studies. */
const BEYOND_DOUBT = 3.7;
const UNGUIDED_MARKS = /^(grid_id|search_space|fixed_params|lightgbm_tuner:|qmc:)/;

/** How far the later values lie above the earlier, in standard deviations of Mann and Whitney's U. */
function rise(earlier: readonly number[], later: readonly number[]): number {
  let lead = 0;
  for (const a of earlier) for (const b of later) lead += (Number(b > a) - Number(b < a)) / 2;
  const [m, n] = [earlier.length, later.length];
  return lead / Math.sqrt((m * n * (m + n + 1)) / 12);
}

/**
 * A sampler that learns stays within about the ground that its random trials covered. A grid that is walked in
 * order, or a range that the user moved, drifts too, but leaves that ground.
 */
function staysOnGround(first: readonly StoredTrial[], later: readonly StoredTrial[], name: string): boolean {
  const [tried, values] = [first, later].map((trials) =>
    trials
      .map(({ params }) => params.get(name))
      .filter((value) => value !== undefined)
      .map(plainValue),
  );
  if (new Set(tried).size < 2) return new Set([...tried, ...values]).size < 2 || tried.length < RANDOM_TRIALS;
  if (!tried.every((value) => typeof value === 'number')) return true;
  const sorted =
    tried.length === RANDOM_TRIALS &&
    [1, -1].some((sign) => tried.every((value, at) => at === 0 || sign * (value - tried[at - 1]) >= 0));
  const [low, high] = [Math.min(...tried), Math.max(...tried)];
  const far = values.filter((value) => Math.abs(Number(value) - (low + high) / 2) > 1.5 * (high - low));
  return !sorted && far.length <= values.length / 4;
}

/** The way that a guided search went after its random start, if chance and the order of a grid cannot explain it. */
function drift({ mapping, study, objectives, observed, ordered }: TableStudy): Direction | undefined {
  const guided =
    mapping.layout.kind === 'optuna' && ![...study.systemKeys].some((key) => UNGUIDED_MARKS.test(key));
  if (!guided || !ordered || objectives.length > 1) return undefined;
  const complete = study.trials.filter(
    (trial) => trial.state === 'complete' && !Number.isNaN(resultOf(trial, 0)),
  );
  const [first, later] = [complete.slice(0, RANDOM_TRIALS), complete.slice(RANDOM_TRIALS)];
  const [before, after] = [first, later].map((trials) => trials.map((trial) => resultOf(trial, 0)));
  const z = rise(before, after);
  // Results that only ever rise were sorted and numbered afterwards.
  const sorted = after.every((value, at) => at === 0 || z * (value - after[at - 1]) >= 0);
  if (!(Math.abs(z) >= BEYOND_DOUBT) || sorted) return undefined;
  if (![...observed.keys()].every((name) => staysOnGround(first, later, name))) return undefined;
  return z > 0 ? 'maximize' : 'minimize';
}

/** People turn the sign of scikit-learn's scores to get an error back. Its ranks then show it. */
function ranksAgree(
  { mapping: { table, columns } }: TableStudy,
  { index, name }: TableStudy['objectives'][number],
): boolean {
  const rank = columns.find(
    ({ header }) => header.toLowerCase() === name.toLowerCase().replace('mean', 'rank'),
  );
  const pairs = table.rows
    .map((row) =>
      [rank?.index, index].map((column) => Number.parseFloat(cellOf(row, column).replace(',', '.'))),
    )
    .filter((pair) => pair.every(Number.isFinite))
    .sort(([a], [b]) => a - b);
  return pairs.length === 0 || pairs[0][1] >= pairs[pairs.length - 1][1];
}

/** For each objective, the direction that the table settles. Undefined means that the user must be asked. */
export function settledDirections(read: TableStudy): (KnownDirection | undefined)[] {
  const drifted = drift(read);
  // Side by side, "f1" and "f2" are as likely two functions as two F-scores.
  const numbered = read.mapping.columns.filter(({ name }) => /^f\d$/i.test(name));
  return read.objectives.map((column, objective) => {
    const values = read.study.trials.map((trial) => resultOf(trial, objective));
    const named =
      numbered.length > 1 && numbered.includes(column) ? undefined : directionByName(column.name, values);
    if (read.mapping.layout.kind === 'scikit-learn' && /^mean.test./i.test(column.name)) {
      const turned = named === 'minimize' && values.some((value) => value > 0);
      const maximised = !turned && ranksAgree(read, column);
      return maximised
        ? { direction: 'maximize', reason: 'as scikit-learn does with every test score' }
        : undefined;
    }
    if (named && (drifted ?? named) === named) return { direction: named, reason: 'going by its name' };
    if (named || !drifted) return undefined;
    const way = drifted === 'maximize' ? 'higher' : 'lower';
    return {
      direction: drifted,
      reason: `since the search clearly moved to ${way} values after its first ten trials`,
    };
  });
}
