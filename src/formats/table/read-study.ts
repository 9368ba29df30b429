import { InputError } from '../../core/errors.ts';
import { formatValue, toJson } from '../../core/format.ts';
import { LIMITS } from '../../core/limits.ts';
import type { Parameter, Value } from '../../core/space/parameter.ts';
import { asDeclared } from '../../core/study/floats.ts';
import { RUN } from '../../core/study/trial.ts';
import { joinedFolds, joinedSteps, type Part } from '../budgets.ts';
import { setUserAttribute } from '../optuna/records.ts';
import {
  emptyStudy,
  emptyTrial,
  isUsedAttribute,
  SAMPLER_RECORD,
  type StoredStudy,
  type StoredTrial,
} from '../optuna/stored-study.ts';
import { listedNames, quoted } from '../optuna/wording.ts';
import { cellOf } from './cells.ts';
import { type Column, having, type Mapping } from './columns.ts';
import { type Role, SINGLE_ROLES } from './layouts.ts';
import { isIndex, namesData } from './names.ts';
import { isMissing, type NumberReader, numberReader } from './numbers.ts';
import { hasResult, type TrialRow, takingNone, trialRows } from './rows.ts';
import { durationReader, momentsOf } from './times.ts';
import { attributeValue, bareMeasure, notANumber, parameterValues, rangeReader } from './values.ts';

/** A table's trials. They have no direction yet, and ranges only where the table states them. */
export interface TableStudy {
  mapping: Mapping;
  study: StoredStudy;
  objectives: Column[];
  /** The values of each parameter that needs a range, in the order of the trials that have it. */
  observed: Map<string, Value[]>;
  /** Whether the trials are known to be in the order in which they ran. */
  ordered: boolean;
}

interface TrialTable {
  mapping: Mapping;
  rows: TrialRow[];
  /** One for each row. */
  trials: StoredTrial[];
  readNumber: NumberReader;
  /** The numbers of the rows in which a parameter's empty cell stands for None. */
  nones: Map<Column, Set<number>>;
  notes: Set<string>;
}

function requireUsable(mapping: Mapping): void {
  if (mapping.table.rows.length === 0)
    throw new InputError('this table has a header but no trials; export it again');
  for (const role of ['value', 'param', ...SINGLE_ROLES] as const) {
    const columns = having(mapping, role);
    const twin = columns.find(({ name }, at) => columns.findIndex((other) => other.name === name) < at);
    if (twin) throw new InputError(`two columns are named ${quoted(twin.header)}; remove or rename one`);
    if (SINGLE_ROLES.includes(role) && columns.length > 1)
      throw new InputError(
        `${listedNames(columns.map(({ header }) => header))} have a role that only one column can have; change one`,
      );
  }
  if (having(mapping, 'value').length > LIMITS.objectives)
    throw new InputError(`the limit is ${LIMITS.objectives} results; choose fewer`);
}

/** Calls `use` with each of these columns' filled cells. */
function eachCell(
  { mapping, rows, trials }: TrialTable,
  role: Role,
  use: (cell: string, column: Column, trial: StoredTrial, row: TrialRow) => void,
): void {
  for (const column of having(mapping, role)) {
    for (const [at, row] of rows.entries()) {
      const cell = cellOf(row, column.index);
      if (!isMissing(cell)) use(cell, column, trials[at], row);
    }
  }
}

/** A word in place of a result, such as "diverged", fails the trial. A mistyped number is refused. */
function readResults({ mapping, rows, trials, readNumber, notes }: TrialTable, objectives: Column[]): void {
  const [states] = having(mapping, 'state');
  for (const [at, row] of rows.entries()) {
    const trial = trials[at];
    const fail = (reason: string): unknown => trial.attributes.set('fail_reason', reason);
    if (row.state === 'failed' && !/fail/i.test(cellOf(row, states.index))) fail(cellOf(row, states.index));
    trial.values = objectives.map((column) => {
      const cell = cellOf(row, column.index);
      const number = isMissing(cell) ? Number.NaN : readNumber(bareMeasure(cell));
      if (number !== undefined) return number;
      if (/^[^#]*\d/.test(cell)) throw notANumber(row, column);
      fail(cell);
      return Number.NaN;
    });
    if (row.state || !trial.values.some(Number.isNaN)) continue;
    trial.state = 'failed';
    notes.add('The table has no states, so trials without a result count as failed.');
  }
  const empty = objectives.find((_, at) =>
    trials.every(({ state, values }) => state !== 'running' && Number.isNaN(values?.[at])),
  );
  if (empty && rows.some((row) => !row.state && !isMissing(cellOf(row, empty.index))))
    throw new InputError(`${quoted(empty.header)} holds no numbers; choose another column as the result`);
}

function readTimes(trialTable: TrialTable): void {
  const { mapping, rows, trials, readNumber, notes } = trialTable;
  const unread = (cell: string, { name, header }: Column, trial: StoredTrial): void => {
    setUserAttribute(trial, name, cell);
    notes.add(
      `Kept as text: times under ${quoted(header)} that are incomplete or impossible, or do not show which part is the day.`,
    );
  };
  for (const role of ['start', 'end'] as const) {
    for (const column of having(mapping, role)) {
      const cells = rows.map((row) => cellOf(row, column.index));
      for (const [at, moment] of momentsOf(cells).entries()) {
        if (moment) Object.assign(trials[at], { [role]: moment.time, zoned: moment.zoned });
        else if (!isMissing(cells[at])) unread(cells[at], column, trials[at]);
      }
    }
  }
  const readDuration = durationReader(having(mapping, 'seconds').at(0)?.name ?? '', readNumber);
  eachCell(trialTable, 'seconds', (cell, column, trial) => {
    // pandas writes a duration to a workbook as a number of days, so there the two times are safer.
    const timed = trial.start !== undefined && trial.end !== undefined;
    if (timed && mapping.layout.kind === 'optuna' && readNumber(cell) !== undefined) return;
    trial.seconds = readDuration(cell);
    if (trial.seconds === undefined) unread(cell, column, trial);
    else if (trial.end !== undefined) trial.start ??= trial.end - trial.seconds * 1000;
  });
}

function readRecords(trialTable: TrialTable): void {
  const { mapping, readNumber } = trialTable;
  const measure = (cell: string, column: Column, row: TrialRow): number => {
    const number = readNumber(cell);
    if (number === undefined) throw notANumber(row, column);
    return number;
  };
  // MLflow may have a metric and a tag of one name.
  const attrs = having(mapping, 'attr');
  const isTaken = (column: Column): boolean =>
    attrs.some((other) => other !== column && other.name === column.name) || column.header === RUN;
  const shared = new Set(attrs.filter(isTaken));
  for (const { name, header, index } of attrs)
    if (namesData(name) && new Set(trialTable.rows.map((row) => cellOf(row, index))).size > 1)
      trialTable.notes.add(`The trials differ in ${quoted(header)}, so their results may not compare.`);
  eachCell(trialTable, 'attr', (cell, column, trial) => {
    const name = shared.has(column) ? `${column.header} (column ${column.index + 1})` : column.name;
    setUserAttribute(trial, name, attributeValue(column.metric ? bareMeasure(cell) : cell, readNumber));
  });
  eachCell(trialTable, 'report', (cell, column, { reports }, row) =>
    reports.set(Number(column.name), measure(cell, column, row)),
  );
  eachCell(trialTable, 'constraint', (cell, column, { attributes }, row) =>
    attributes.set(`constraints:${column.name}`, measure(cell, column, row)),
  );
  eachCell(trialTable, 'system', (cell, column, { attributes }, row) => {
    const { name } = column;
    if (name.startsWith('constraints:')) attributes.set(name, measure(cell, column, row));
    // Python's own spelling of a list or a tuple, which no spreadsheet translates.
    else if (name === 'constraints')
      attributes.set(
        name,
        cell
          .match(/-?(?:inf|nan|(?<![\w.])\d[\d.]*(?:e[+-]?\d+)?)/gi)
          ?.map((item) => Number(item.replace(/inf/i, 'Infinity'))),
      );
    else if (isUsedAttribute(name)) attributes.set(name, cell);
    if (name === SAMPLER_RECORD)
      trialTable.notes.add(
        "Trials that record their sampler's ranges keep those, whatever is guessed or given here.",
      );
  });
}

/** Sets the ranges that a `distributions_*` column states. Their choices tell what each cell means. */
function readStated({ mapping, rows, trials, notes }: TrialTable, { name, index }: Column): void {
  const stated = having(mapping, 'range').find((column) => column.name === name);
  if (!stated) return;
  const readRange = rangeReader(name, notes);
  for (const [at, { params, ranges }] of trials.entries()) {
    const range = readRange(cellOf(rows[at], stated.index));
    const value = params.get(name);
    if (value !== undefined) params.set(name, asDeclared(range, value));
    if (range?.type === 'categorical' && !range.choices.includes(params.get(name) ?? Number.NaN)) {
      const cell = cellOf(rows[at], index) || 'None';
      const choice = range.choices.find((each) => formatValue(each, 17) === cell);
      if (choice !== undefined) params.set(name, choice);
    }
    if (range && params.has(name)) ranges.set(name, range);
  }
}

function readParameters(trialTable: TrialTable): void {
  const { mapping, rows, trials, readNumber, nones, notes } = trialTable;
  // pandas leaves None empty, so in its files the word is text. Only its times have a space in them.
  const [starts] = having(mapping, 'start');
  const byPandas = mapping.layout.kind === 'optuna' && starts && !cellOf(rows[0], starts.index).includes('T');
  const isOurExport = mapping.layout.kind === 'optuna' && starts !== undefined && !byPandas;
  // pandas writes ints as floats in a column that has a gap, and other programs may do so anywhere.
  const spellsInts = (hasGaps: boolean): boolean =>
    isOurExport || (!hasGaps && ['optuna', 'scikit-learn'].includes(mapping.layout.kind));
  for (const column of having(mapping, 'param')) {
    for (const [at, value] of parameterValues(rows, column, readNumber, spellsInts).entries()) {
      if (value !== undefined)
        trials[at].params.set(column.name, value === null && byPandas ? 'None' : value);
    }
    readStated(trialTable, column);
    if (mapping.layout.kind === 'hyperopt') readIndices(trialTable, column);
    for (const [at, { params }] of isOurExport ? [] : trials.entries()) {
      if (params.has(column.name) || !nones.get(column)?.has(rows[at].number)) continue;
      // An Optuna trial may have failed before it came to this parameter.
      if (mapping.layout.kind === 'optuna' && !hasResult(mapping, rows[at])) continue;
      params.set(column.name, null);
      notes.add(`An empty cell under ${quoted(column.header)} is read as the choice None.`);
    }
    const lacking = trials.filter(({ params }) => !params.has(column.name));
    if (lacking.length === trials.length)
      notes.add(`Left out: the parameter ${quoted(column.name)}, which is empty in every row.`);
    else if (lacking.length > 0 && !nones.has(column))
      notes.add(
        'Where nothing shows it to be None, an empty cell is a parameter that the trial did not have.',
      );
  }
}

/** hyperopt writes every number as a float, but for the index of a choice. There is nothing beyond those to try. */
function readIndices({ rows, trials, notes }: TrialTable, { name, index }: Column): void {
  const cells = rows.map((row) => cellOf(row, index)).filter(Boolean);
  if (!cells.includes('0') || !cells.every((cell) => /^1?\d$/.test(cell))) return;
  const high = Math.max(...new Set(cells.map(Number)));
  const range: Parameter = { type: 'int', low: 0, high, limits: [0, high] };
  for (const { params, ranges } of trials) if (params.has(name)) ranges.set(name, range);
  notes.add(`${quoted(name)} is read as the index of a choice, which is all that hyperopt records of one.`);
}

/** Keeps what the file calls each row: its own number, or else its name, or else its index. */
function readNames({ mapping, rows, trials, readNumber }: TrialTable): void {
  const [[numbers], [names], [budgets], [folds]] = (['number', 'name', 'budget', 'fold'] as const).map(
    (role) => having(mapping, role),
  );
  const counts = numbers && !isIndex(numbers.header) && !(names && (budgets || folds));
  const shown = counts ? numbers : (names ?? (folds ? undefined : numbers));
  for (const [at, row] of rows.entries()) {
    for (const column of new Set([names, shown])) {
      const cell = cellOf(row, column?.index);
      if (column && !isMissing(cell))
        setUserAttribute(
          trials[at],
          column === shown ? RUN : column.header.replace(/^run$/, 'run name'),
          attributeValue(cell, readNumber),
        );
    }
  }
}

/** One trial for all the rows of its budgets and folds. */
function joined({ mapping, rows, trials, readNumber, notes }: TrialTable): StoredTrial[] {
  const [[names], [budgets], [folds]] = (['name', 'budget', 'fold'] as const).map((role) =>
    having(mapping, role),
  );
  if (!budgets && !folds) return trials;
  const settings = trials.map(({ params }) => toJson([...params]));
  const named = settings.map((key, at) => key + cellOf(rows[at], names?.index));
  // A name may be that of the trial, or of just this row of it.
  const keys = new Set(named).size < rows.length ? named : settings;
  let parts = rows.map(
    (row, at): Part => ({
      trial: trials[at],
      key: keys[at],
      step: readNumber(cellOf(row, budgets?.index)),
      fold: cellOf(row, folds?.index),
    }),
  );
  if (budgets) parts = joinedSteps(parts);
  if (parts.length < rows.length)
    notes.add(
      `Rows that differ in ${quoted(budgets.header)} are the reports of one trial, and the last is its result.`,
    );
  if (folds) {
    parts = joinedFolds(parts);
    notes.add(
      `Rows that differ in ${quoted(folds.header)} are one trial, with their mean. One that lacks some is pruned.`,
    );
  }
  return parts.map(({ trial }, number) => ({ ...trial, number }));
}

/** Trackers list the newest run first, so start times count for more than the place of a row or pandas' index. */
function inOrder(
  { mapping, rows }: TrialTable,
  trials: StoredTrial[],
): { trials: StoredTrial[]; ordered: boolean } {
  const numbered = rows[0].trial !== undefined;
  const ownNumbers = numbered && !having(mapping, 'number').some(({ header }) => isIndex(header));
  const isTimed = !ownNumbers && trials.every(({ start }) => start !== undefined);
  const sorted = isTimed ? trials.toSorted((a, b) => Number(a.start) - Number(b.start)) : trials;
  const started = sorted.filter(({ state }) => state !== 'waiting');
  if (started.every(({ attrs }, number) => attrs?.get(RUN) === number))
    for (const { attrs } of sorted) attrs?.delete(RUN);
  return { trials: sorted.map((trial, number) => ({ ...trial, number })), ordered: ownNumbers || isTimed };
}

/** `value` and `values_0` are no names. */
function objectiveNames(objectives: Column[]): string[] | undefined {
  const names = objectives.map(({ name }) => name);
  return names.every((name) => /^(values?|(objective )?\d+)$/i.test(name)) ? undefined : names;
}

/** The mapping must have a result and a parameter. */
export function readStudy(mapping: Mapping, title: string): TableStudy {
  requireUsable(mapping);
  const { table } = mapping;
  const study = emptyStudy(title, []);
  study.notes = new Set(mapping.notes);
  const { notes } = study;
  const objectives = having(mapping, 'value');
  const numeric = mapping.columns.filter(
    ({ role, metric }) => metric || ['value', 'param', 'seconds'].includes(role),
  );
  const readNumber = numberReader(
    table.rows,
    numeric.map(({ index }) => index),
    table.delimiter,
  );
  const nones = takingNone(mapping);
  const rows = trialRows(mapping, nones, readNumber, notes);
  if (rows.length === 0)
    throw new InputError('no row of this table has a value for any parameter; choose other columns');

  const trials = rows.map(({ state = 'complete' }, at) => emptyTrial(at, state));
  const trialTable = { mapping, rows, trials, readNumber, nones, notes };
  readResults(trialTable, objectives);
  readParameters(trialTable);
  readTimes(trialTable);
  readNames(trialTable);
  readRecords(trialTable);
  const { trials: sorted, ordered } = inOrder(trialTable, joined(trialTable));
  study.trials = sorted;
  study.names = objectiveNames(objectives);
  study.systemKeys = new Set(having(mapping, 'system').map(({ name }) => name));

  const observed = new Map<string, Value[]>();
  for (const { name } of having(mapping, 'param')) {
    if (sorted.every(({ params, ranges }) => ranges.has(name) || !params.has(name))) continue;
    observed.set(
      name,
      sorted.map(({ params }) => params.get(name)).filter((value) => value !== undefined),
    );
  }
  return { mapping, study, objectives, observed, ordered };
}
