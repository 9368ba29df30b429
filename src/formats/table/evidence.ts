// A column is a parameter only on evidence: the tool's layout, a known name, or values that show design.
// Any other that varies, and is not plainly something else, is left open for the user to decide.

import { mean } from '../../core/maths.ts';
import { directionByName, wordsOf } from '../../core/metric-names.ts';
import { groupedBy, perObject } from '../../core/records.ts';
import { cellOf, type Table } from './cells.ts';
import type { Layout, Meaning } from './layouts.ts';
import {
  isIndex,
  isKnownChoice,
  namesBudget,
  namesCounter,
  namesData,
  namesDuration,
  namesEnd,
  namesFile,
  namesFold,
  namesGrowth,
  namesHeldOut,
  namesLabel,
  namesLength,
  namesMetric,
  namesMoment,
  namesParameter,
  namesRecord,
  namesRun,
  namesSetting,
  namesSpeed,
  namesSpread,
  namesStep,
  stateNamed,
} from './names.ts';
import { isMissing, looksNumeric } from './numbers.ts';
import { ascending } from './propose-range.ts';
import { looksLikeDate, spelledDuration } from './times.ts';
import { bareMeasure } from './values.ts';

/** Fewer rows than this may count up by chance. */
const CONVINCING_ROWS = 5;
const CELLS_TESTED = 200;
/** A grid may lack a few of its points, and a few rows may have been run again. */
const NEARLY_ALL = 0.85;

export interface Profile {
  index: number;
  header: string;
  /** One for each row. The other fields speak of the filled ones. */
  cells: string[];
  count: number;
  distinct: number;
  recurs: boolean;
  numeric: boolean;
  /** Whether most of them pass. The rest may be slips, or a row of totals. */
  mostly(test: (cell: string) => boolean): boolean;
  countsUp: boolean;
}

const isMeasure = (cell: string): boolean => looksNumeric(bareMeasure(cell));

export const profilesOf = perObject(({ header, rows }: Table) =>
  header.map((name, index): Profile => {
    const cells = rows.map((row) => cellOf(row, index));
    const filled = cells.filter((cell) => !isMissing(cell));
    const tested = filled.slice(0, CELLS_TESTED);
    const mostly: Profile['mostly'] = (test) => tested.filter(test).length > tested.length / 2;
    const numbers = tested.filter(looksNumeric).map(Number);
    const distinct = new Set(filled).size;
    return {
      index,
      header: name,
      cells,
      count: filled.length,
      distinct,
      recurs: distinct <= filled.length / 2,
      // A result may be a word such as "failed" in any number of rows.
      numeric: tested.some(isMeasure) && mostly((cell) => isMeasure(cell) || stateNamed(cell) === 'failed'),
      mostly,
      countsUp: numbers.length >= CONVINCING_ROWS && isCount(numbers),
    };
  }),
);

/** 0, 1, 2 and so on, or the same from 1. */
const isCount = (numbers: readonly number[]): boolean =>
  [0, 1].includes(numbers[0]) && numbers.every((number, at) => number === numbers[0] + at);

const levelsOf = ({ cells }: Profile): number[] => ascending(cells.filter(looksNumeric).map(Number));

/** The rows that agree in all these columns, group by group. */
export const groupsOf = (columns: readonly Profile[], rows: Iterable<number>): number[][] => [
  ...groupedBy(rows, (row) => columns.map(({ cells }) => cells[row]).join('\n')).values(),
];

/** Whether rows that agree in the `causes` agree in `column` too. */
export const decides = (causes: readonly Profile[], column: Profile): boolean =>
  groupsOf(causes, column.cells.keys()).length === groupsOf([...causes, column], column.cells.keys()).length;

/** An ID, a path or a remark. A few that recur under a name such as "model_id" are choices. */
export const isRecord = (name: string, { numeric, recurs }: Profile): boolean =>
  (namesRecord(name) || (!numeric && namesLabel(name))) && !(namesParameter(name) && recurs);

/** Cells such as "Fold-2" say so under any name. A "split" of "70/30" and "80/20" is a choice. */
export function holdsFolds(name: string, profile: Profile): boolean {
  const { numeric, recurs, distinct, count, mostly } = profile;
  const isNamed = namesFold(name) && recurs && (numeric ? isCount(levelsOf(profile)) : !/split/i.test(name));
  return distinct > 1 && distinct < count && (isNamed || mostly((cell) => /^(fold|split).?\d+$/i.test(cell)));
}

/** Undefined if nothing speaks against its being a parameter. */
function evidentMeaning(profile: Profile): Meaning | undefined {
  const { header: name, count, distinct, numeric, recurs, mostly } = profile;
  if (count === 0) return 'ignore';
  if (/(^|^trial |^run |job )(state|status)$/.test(wordsOf(name)))
    return mostly((cell) => !!stateNamed(cell)) ? 'state' : 'attr';
  const epoch = namesMoment(name) && mostly((cell) => /^1\d{9}/.test(cell));
  if (epoch || mostly(looksLikeDate)) return namesEnd(name) ? 'end' : 'start';
  const isCounter = namesCounter(name) || isIndex(name);
  // Iterations that lie far apart tell how long each trial ran.
  const most = namesStep(name) ? 2 * count : Infinity;
  if (isCounter && distinct === count && mostly((cell) => /^\d+(\.0)?$/.test(cell) && Number(cell) <= most))
    return 'number';
  if (isIndex(name) && distinct < count) return 'ignore';
  if ((isCounter || namesRun(name)) && !namesStep(name) && (distinct > 1 || count === 1)) return 'name';
  if (/^rank$/i.test(name)) return recurs || mostly((cell) => Number(cell) > count) ? undefined : 'attr';
  if (namesSpread(name) && numeric && (namesMetric(name) || namesDuration(name) || /^(std|rank)/i.test(name)))
    return 'attr';
  if ((namesMetric(name) || namesSpeed(name)) && numeric) return 'metric';
  if (namesDuration(name))
    return numeric || mostly((cell) => spelledDuration(cell) !== undefined) ? 'seconds' : 'attr';
  if (isRecord(name, profile) || /^(date|timestamp|error|reason)$/i.test(name)) return 'attr';
  if (new Set(profile.cells).size === 1) return 'attr';
  return numeric && namesHeldOut(name) && !namesSetting(name) && !namesParameter(name) ? 'metric' : undefined;
}

/** Whether every combination of these columns' values occurs, and as often as the others. */
function isCrossed(columns: readonly Profile[], rows: readonly number[]): boolean {
  const points = columns.reduce((size, column) => size * groupsOf([column], rows).length, 1);
  if (points * NEARLY_ALL > rows.length) return false;
  const byRepeats = groupedBy(groupsOf(columns, rows), ({ length }) => length);
  return [...byRepeats.values()].some(({ length }) => length >= points * NEARLY_ALL);
}

/** The columns that form a grid. One that only follows from an earlier one is not crossed with it. */
function gridAmong(columns: readonly Profile[], rows: readonly number[]): Profile[] {
  const grid: Profile[] = [];
  for (const column of columns) {
    const varies = column.distinct <= rows.length / 2 && groupsOf([column], rows).length > 1;
    if (varies && isCrossed([...grid, column], rows)) grid.push(column);
  }
  return grid.length > 1 ? grid : [];
}

/** Labels, and the numbers of repeats, are crossed with a grid as evenly as its parameters are. */
function couldBeLabel(column: Profile): boolean {
  if (!column.numeric) return !column.mostly(isKnownChoice);
  const levels = levelsOf(column);
  return isCount(levels) && levels.at(-1) !== 1 && !/^(n|num|max|min) /.test(wordsOf(column.header));
}

interface Budget {
  column: Profile;
  /** Otherwise it may as well be a parameter. */
  isSure: boolean;
}

/** Whether the result goes one way from the first step to the last. People count repeats as iterations too. */
function moves(result: Profile, step: Profile, curves: number[][]): boolean {
  const changes = curves.map((rows) => {
    const sorted = rows.toSorted((a, b) => Number(step.cells[a]) - Number(step.cells[b]));
    const [first, last] = [sorted[0], sorted[sorted.length - 1]].map((row) =>
      Number.parseFloat(result.cells[row]),
    );
    return Math.sign(last - first) || 0;
  });
  return Math.abs(mean(changes.filter(Boolean))) > 0.7;
}

/** The column, if any, that tells how far a trial had got. `keys` tell the trials apart, where no ID does. */
function budgetAmong(
  columns: readonly Profile[],
  ids: Profile[],
  keys: Profile[],
  result?: Profile,
): Budget | undefined {
  const steps = columns.filter(({ numeric, distinct }) => numeric && distinct > 1);
  const stated = steps.find(({ header }) => namesBudget(header));
  const lengths = steps.filter(({ header }) => namesLength(header));
  // Rungs of different brackets do not compare, but their epochs do.
  if (stated) return { column: /rung/i.test(stated.header) ? (lengths[0] ?? stated) : stated, isSure: true };
  for (const column of [...steps.filter(({ header }) => namesStep(header)), ...lengths]) {
    const rows = [...column.cells.keys()];
    const isEach = (key: Profile[]): boolean =>
      groupsOf([...key, column], rows).length >= rows.length * NEARLY_ALL;
    const hasIds = ids.length > 0 && isEach(ids);
    const key = hasIds ? ids : [...ids, ...keys.filter((other) => other !== column)];
    const curves = groupsOf(key, rows).map((curve) => new Set(curve.map((row) => Number(column.cells[row]))));
    const levels = levelsOf(column);
    const reach = levels.slice(0, 3).map((level) => curves.filter((curve) => curve.has(level)).length);
    if (reach[0] < curves.length * NEARLY_ALL || reach[1] < 2) continue;
    if (/iter|round/i.test(column.header) && result && !moves(result, column, groupsOf(key, rows))) continue;
    if (namesStep(column.header))
      return { column, isSure: hasIds || (isEach(key) && (isCount(levels) || levels.length >= 10)) };
    if (hasIds || (reach[0] > reach[1] && reach[1] > reach[2])) return { column, isSure: hasIds };
  }
  return undefined;
}

/** People pick round numbers and powers of two, so these were drawn or counted. */
const isUneven = ({ recurs, distinct, mostly }: Profile): boolean =>
  (!recurs || distinct > 4) &&
  mostly((cell) => Number(cell) > 10) &&
  mostly((cell) => Number(cell) % 5 > 0 && Number(cell) % 16 > 0);

/** Measurements have more digits. A name with a direction, such as "accuracy", may be rounded to two. */
function looksTyped({ header, mostly }: Profile): boolean {
  const digits = directionByName(header, []) ? 1 : 2;
  return mostly((cell) => Number(Number(cell).toPrecision(digits)) === Number(cell));
}

/** Whether `start` is where `name` began, as "init_lr" is for "lr". */
function isStartOf(name: string, start: string): boolean {
  const [words, other] = [name, start].map((each) => wordsOf(each).replace(/learning ?rate/, 'lr'));
  return words !== other && words === other.replace(/^(init|initial|start|base) | ?(init|start|0)$/, '');
}

/** A name that is known to be a parameter's can still be that of an output, as n_estimators is after early stopping. */
function seemsMeasured(
  column: Profile,
  known: Profile[],
  grid: Profile[],
  rows: number[],
  firstOutput: number,
): boolean {
  const { index, header, numeric, distinct, countsUp } = column;
  if (grid.includes(column) || known.length === 1) return false;
  const isBesideGrid =
    grid.length > 0 &&
    groupsOf(grid, rows).length >= rows.length * NEARLY_ALL &&
    !grid.some((other) => decides([other], column));
  const isAmongOutputs = index > firstOutput && known[0].index < firstOutput;
  const isLabel =
    (countsUp && /model/i.test(header)) ||
    (!numeric && distinct === rows.length && distinct >= CONVINCING_ROWS);
  const couldStop = namesLength(header)
    ? !/max|num/i.test(header)
    : namesGrowth(header) && column === known.at(-1);
  const isFinal = known.some((other) => isStartOf(header, other.header));
  return isBesideGrid || isAmongOutputs || isLabel || isFinal || (couldStop && isUneven(column));
}

/** Of the `undecided` and the `others`, which have a likelier meaning, those that evidence shows to be parameters. */
function evidentParameters(
  undecided: Profile[],
  others: Profile[],
  rows: number[],
  firstOutput: number,
): Profile[] {
  const known = undecided.filter(({ header }) => namesParameter(header));
  const grid = gridAmong(
    [...new Set([...known, ...[...undecided, ...others].sort((a, b) => a.index - b.index)])],
    rows,
  );
  const named = known.filter((column) => !seemsMeasured(column, known, grid, rows, firstOutput));
  const settings = groupsOf(named, rows).length;
  // What the named parameters decide, such as a model's size, can be as regular as they are.
  const designed = grid.filter(
    (column) => !couldBeLabel(column) && groupsOf([...named, column], rows).length >= 1.5 * settings,
  );
  return [...named, ...designed];
}

/** A tracker's page lists the settings by the alphabet, and then starts again with the metrics. */
function beforeKnownSetting(columns: readonly Profile[], known: readonly Profile[]): Profile[] {
  const end = columns.findIndex(
    ({ header }, at) => at > 0 && header.toLowerCase() < columns[at - 1].header.toLowerCase(),
  );
  return columns.slice(0, Math.max(end, 0)).filter(({ index }) => known.some((other) => other.index > index));
}

/** Columns in the order of the alphabet tell nothing by their places. */
function isAlphabetical(header: readonly string[]): boolean {
  const names = header.filter((name) => !isIndex(name));
  return names.length > 4 && names.join() === names.toSorted().join();
}

/** A single run's epochs count up from the start, and its steps rise throughout. */
function countsSteps(column: Profile): boolean {
  const { header, cells, countsUp, numeric, distinct } = column;
  if (!namesStep(header)) return false;
  const rises = numeric && distinct >= CONVINCING_ROWS && levelsOf(column).join() === cells.join();
  return countsUp || (/step/i.test(header) && rises);
}

export interface Evidence {
  /** For an open column, what it is if it is no parameter. */
  meanings: Meaning[];
  open: Set<number>;
  /** It has a row for each epoch of one run, and so is hardly a table of trials. */
  isLog: boolean;
}

/** Fills in the meanings that no rule of the layout gave. */
export function weighEvidence(table: Table, layout: Layout, given: (Meaning | undefined)[]): Evidence {
  const profiles = profilesOf(table);
  const meanings = profiles.map((profile) => given[profile.index] ?? evidentMeaning(profile));
  const meaning = (...wanted: (Meaning | undefined)[]): Profile[] =>
    profiles.filter(({ index }) => wanted.includes(meanings[index]));
  const isFree = ({ index }: Profile): boolean => !given[index];
  const [isPlain, isTracker, stated] = [layout.kind === 'plain', layout.kind === 'tracker', meaning('param')];

  const [first, second] = meaning(undefined);
  if (first?.index === 0 && second && !namesParameter(first.header) && !namesStep(first.header)) {
    if (first.countsUp) meanings[0] = 'number';
    else if (!first.numeric && first.distinct === table.rows.length) meanings[0] = 'name';
  }

  const runs = meaning('name').filter(({ distinct, count }) => distinct < count);
  const ids = [...runs, ...meaning('fold')];
  const keys = meaning('param', undefined, 'attr').filter(
    (column) => column.recurs || meanings[column.index] === 'param' || namesParameter(column.header),
  );
  const budget = isPlain
    ? budgetAmong(
        profiles.filter(isFree),
        runs.length > 0 ? ids : [],
        [...ids, ...keys],
        meaning('metric').at(0),
      )
    : undefined;
  const open = new Set(budget && !budget.isSure ? [budget.column] : []);
  if (budget) meanings[budget.column.index] = 'budget';
  const firstOutput = isAlphabetical(table.header)
    ? undefined
    : meaning('metric', 'value', undefined).find(
        (column) => meanings[column.index] || (namesStep(column.header) && isUneven(column)),
      );
  // A tracker logs the epoch that a run reached. Round ones may have been set.
  for (const { index, header, mostly } of budget || isTracker ? meaning(undefined) : []) {
    const isReached = namesStep(header) && (budget || mostly((cell) => Number(cell) % 5 > 0));
    if (isReached || (budget && (namesBudget(header) || /^bracket$/i.test(header)))) meanings[index] = 'attr';
  }
  const isLog =
    !budget && profiles.some((column) => meanings[column.index] !== 'number' && countsSteps(column));

  // Each trial counts once, however many reports it has. What changes as it runs, such as a decaying rate, was not set.
  const all = [...table.rows.keys()];
  const start = budget && levelsOf(budget.column)[0];
  const rows = all.filter((row) => !budget || Number(budget.column.cells[row]) === start);
  const changes = (column: Profile): boolean =>
    budget !== undefined &&
    runs.length > 0 &&
    groupsOf([...ids, column], all).length > 1.5 * groupsOf(ids, all).length;
  const [undecided, measures] = [meaning(undefined), meaning('metric').filter(isFree)];
  const others = stated.length > 0 ? [] : meaning('metric', 'seconds').filter(isFree);
  const outputs = firstOutput?.index ?? Infinity;
  const before = undecided.filter(({ index }) => index < outputs);
  const evident = layout.kind === 'r' ? before : evidentParameters(undecided, others, rows, outputs);
  const params = [...evident, ...(isTracker ? beforeKnownSetting(before, evident) : [])].filter(
    (column) => !isLog && !namesData(column.header) && !changes(column),
  );
  // A tool marks all of its parameters, but people add columns when they put several searches in one table.
  const isAdded = (column: Profile): boolean =>
    !isTracker && (namesParameter(column.header) || (column.recurs && !decides(stated, column)));
  for (const column of new Set([...undecided, ...params])) {
    const isMarked = stated.length > 0 && layout.kind !== 'r';
    if (isMarked && !isPlain && !isAdded(column)) meanings[column.index] = column.numeric ? 'metric' : 'attr';
    else if (params.includes(column) && (!isMarked || (isPlain && !column.numeric)))
      meanings[column.index] = 'param';
    else open.add(column);
  }
  // An SVM's "cost" is named like a metric. Its place or its values may belie that.
  const later = (column: Profile, columns: Profile[]): Profile[] =>
    columns.filter(({ index }) => index > column.index);
  for (const column of firstOutput ? measures.filter((one) => !params.includes(one)) : []) {
    const isAmongSettings = later(column, params).some((setting) => later(setting, measures).length > 0);
    const isTyped = column.distinct > 1 && looksTyped(column) && !later(column, measures).every(looksTyped);
    if (isAmongSettings || (isTyped && column.index <= outputs)) open.add(column);
  }
  // A few recurring names or files may be those of models.
  const files = meaning('attr').filter((column) => isFree(column) && namesFile(column.header));
  for (const column of isPlain && !budget && meaning('fold').length === 0 ? [...runs, ...files] : [])
    if (!column.numeric && column.recurs && column.distinct > 1) open.add(column);
  return {
    meanings: meanings.map((each) => each ?? 'attr'),
    open: new Set([...open].map(({ index }) => index)),
    isLog,
  };
}
