import { wordsOf } from '../../core/metric-names.ts';
import { cellOf, type Table } from './cells.ts';
import type { Layout, Meaning } from './layouts.ts';
import {
  namesCount,
  namesCounter,
  namesDuration,
  namesEnd,
  namesHeldOut,
  namesLabel,
  namesMetric,
  namesMoment,
  namesRecord,
  namesSetting,
  namesSpread,
  stateNamed,
} from './names.ts';
import { isMissing, looksNumeric } from './numbers.ts';
import { looksLikeDate, spelledDuration } from './times.ts';
import { bareMeasure } from './values.ts';

/** Fewer rows than this may count up, or all differ, by chance. */
const CONVINCING_ROWS = 5;
const CELLS_TESTED = 200;

/** What a column's filled cells are like. */
export interface ColumnProfile {
  count: number;
  distinct: number;
  numeric: boolean;
  /** Whether most of them pass. The rest may be slips, or a row of totals. */
  mostly(test: (cell: string) => boolean): boolean;
  some(test: (cell: string) => boolean): boolean;
  countsUp: boolean;
}

export function profileOf({ rows }: Table, column: number): ColumnProfile {
  const cells = rows.map((row) => cellOf(row, column)).filter((cell) => !isMissing(cell));
  const tested = cells.slice(0, CELLS_TESTED);
  const mostly = (test: (cell: string) => boolean): boolean => tested.filter(test).length > tested.length / 2;
  const numbers = tested.filter(looksNumeric).map(Number);
  return {
    count: cells.length,
    distinct: new Set(cells).size,
    // A result may be a word such as "failed" in any number of rows.
    numeric: tested.some(isMeasure) && mostly((cell) => isMeasure(cell) || stateNamed(cell) === 'failed'),
    mostly,
    some: (test) => tested.some(test),
    countsUp:
      numbers.length >= CONVINCING_ROWS && numbers[0] <= 1 && numbers.every((n, at) => n === numbers[0] + at),
  };
}

const isMeasure = (cell: string): boolean => looksNumeric(bareMeasure(cell));

const recurs = ({ count, distinct }: ColumnProfile): boolean => distinct <= count / 2;

/** An ID, a path or a remark. A few that recur under a name such as "model_id" are choices. */
export function isRecord(name: string, profile: ColumnProfile): boolean {
  if (profile.numeric) return namesRecord(name);
  return (namesRecord(name) || namesLabel(name)) && !(namesSetting(name) && recurs(profile));
}

/** A "rank" that is no place in a ranking, or an "epoch" in round numbers, is one that someone set. */
function wasSet(name: string, profile: ColumnProfile): boolean {
  if (!profile.numeric || profile.distinct < 2) return false;
  if (/^rank$/i.test(name)) return recurs(profile) || profile.mostly((cell) => Number(cell) > profile.count);
  return /^epoch$/i.test(name) && !profile.some((cell) => Number(cell) % 5 !== 0);
}

/** Undefined if nothing speaks against its being a parameter. */
function evidentMeaning(name: string, profile: ColumnProfile): Meaning | undefined {
  const { count, distinct, numeric, mostly } = profile;
  if (count === 0) return 'ignore';
  if (/(^|^trial |^run |job )(state|status)$/.test(wordsOf(name)))
    return mostly((cell) => !!stateNamed(cell)) ? 'state' : 'attr';
  const epoch = namesMoment(name) && mostly((cell) => /^1\d{9}/.test(cell));
  if (epoch || mostly(looksLikeDate)) return namesEnd(name) ? 'end' : 'start';
  if (namesCounter(name) || /^unnamed: \d+$/i.test(name)) {
    if (distinct === count) return mostly((cell) => /^\d+(\.0)?$/.test(cell)) ? 'number' : 'attr';
    if (!/^(iter|config)/i.test(name)) return 'attr';
  }
  if (namesSpread(name) && numeric && (namesMetric(name) || namesDuration(name) || /^(std|rank)/i.test(name)))
    return 'attr';
  if (namesMetric(name) && numeric) return 'metric';
  if (namesDuration(name))
    return numeric || mostly((cell) => spelledDuration(cell) !== undefined) ? 'seconds' : 'attr';
  if (isRecord(name, profile) || /^(date|timestamp|error|reason)$/i.test(name) || distinct === 1)
    return 'attr';
  if (numeric) return namesHeldOut(name) && !namesSetting(name) ? 'metric' : undefined;
  return distinct === count && count >= CONVINCING_ROWS && !namesSetting(name) ? 'attr' : undefined;
}

/** After its own columns, a tracker's page lists the settings by the alphabet, then the metrics, and then any tags. */
function endOfAlphabet(header: readonly string[], first: number): number {
  const names = header.slice(first);
  const restarts = names.flatMap((name, at) =>
    at > 0 && name < names[at - 1] && name.toLowerCase() < names[at - 1].toLowerCase() ? [at] : [],
  );
  return restarts.length <= 2 && restarts[0] >= CONVINCING_ROWS ? first + restarts[0] : Infinity;
}

/** An SVM's "cost" or a "precision" of 16 is named like a metric, but has a few round values among the settings. */
function settingsNamedAsMetrics(
  meanings: (Meaning | undefined)[],
  profiles: (ColumnProfile | undefined)[],
): number[] {
  const [lastOpen, lastMetric] = [meanings.lastIndexOf(undefined), meanings.lastIndexOf('metric')];
  return profiles.flatMap((profile, column) => {
    const among = meanings[column] === 'metric' && column < lastOpen && lastOpen < lastMetric;
    const round = profile && recurs(profile) && !profile.some((cell) => /[1-9][\d.,]+[1-9]$/.test(cell));
    return among && round && profile.distinct > 1 ? [column] : [];
  });
}

/** Fills in the meanings that no rule of the layout gave. */
export function guessMeanings(table: Table, layout: Layout, given: (Meaning | undefined)[]): Meaning[] {
  const { header } = table;
  const profiles = given.map((meaning, column) => (meaning ? undefined : profileOf(table, column)));
  const meanings = profiles.map((profile, column) => {
    if (!profile) return given[column];
    return layout.kind === 'plain' && wasSet(header[column], profile)
      ? undefined
      : evidentMeaning(header[column], profile);
  });
  for (const column of settingsNamedAsMetrics(meanings, profiles)) meanings[column] = undefined;
  const open = meanings.flatMap((meaning, column) => (meaning ? [] : [column]));
  // Results follow the settings, so a measured-looking column after the first of them is one too.
  const firstMetric = meanings.findIndex((meaning) => meaning === 'metric' || meaning === 'value');
  const lastOwn = meanings.findLastIndex((meaning, column) => given[column] || meaning === 'state');
  const settingsEnd = layout.kind === 'tracker' ? endOfAlphabet(header, lastOwn + 1) : Infinity;
  return meanings.map((meaning, column) => {
    const profile = profiles[column];
    if (meaning || !profile) return meaning ?? 'attr';
    if (given.includes('param')) return profile.numeric ? 'metric' : 'attr';
    if (column === 0 && profile.countsUp && open.length > 1 && !namesCount(header[0])) return 'number';
    if (profile.numeric && column >= settingsEnd && firstMetric >= settingsEnd) return 'metric';
    const follows = open[0] < firstMetric && firstMetric < column && !recurs(profile);
    return follows && profile.numeric && !namesSetting(header[column]) ? 'metric' : 'param';
  });
}
