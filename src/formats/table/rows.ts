import { InputError } from '../../core/errors.ts';
import { listed } from '../../core/format.ts';
import { OPTUNA_STATES, type StoredTrial } from '../optuna/stored-study.ts';
import { quoted } from '../optuna/wording.ts';
import { cellOf, type Row } from './cells.ts';
import { type Column, having, type Mapping } from './columns.ts';
import { groupsOf, profilesOf } from './evidence.ts';
import { isIndex, stateNamed, takesNone } from './names.ts';
import { isMissing, looksNumeric, type NumberReader } from './numbers.ts';

export interface TrialRow extends Row {
  /** Undefined if the table does not number its trials. */
  trial?: number;
  /** Undefined if it has no states. */
  state?: StoredTrial['state'];
}

const SUMMARY = /^(grand |sub)?(totals?|sum|average|avg|mean|median|std|stdev|min|max|best|count)\b/i;
const ROWS_OF_SUMMARY = 6;

/** A row at the foot that says "Total" or the like, where the trials have a number or nothing. */
function summaryRows(rows: readonly Row[]): Row[] {
  return rows.slice(-ROWS_OF_SUMMARY).filter((row) => {
    const column = row.cells.findIndex((cell) => cell !== '');
    const label = row.cells[column] ?? '';
    const others = rows.filter((other) => other !== row).map((other) => cellOf(other, column));
    if (!SUMMARY.test(label) || others.includes(label)) return false;
    return /total/i.test(label) || row.cells.includes('') || others.slice(0, 1).every(looksNumeric);
  });
}

function requireOneEach(trials: readonly TrialRow[]): void {
  const twin = trials.findIndex(({ trial }, index) => index > 0 && trial === trials[index - 1].trial);
  if (twin < 0) return;
  throw new InputError(
    `rows ${trials[twin - 1].number} and ${trials[twin].number} are both trial ${trials[twin].trial}; keep one row for each trial, and one study in a file`,
  );
}

/** More different values than this are a range, beside which None is unlikely. */
const MOST_CHOICES = 12;

export const hasResult = (mapping: Mapping, row: Row): boolean =>
  having(mapping, 'value').some(({ index }) => !isMissing(cellOf(row, index)));

/**
 * The parameters whose empty cells stand for None, with the numbers of those rows, as pandas writes it. Such cells turn up as a choice does, whatever
 * the other parameters are. Those of an absent parameter go with a parent's choice, or with the time before it was added.
 */
export function takingNone(mapping: Mapping): Map<Column, Set<number>> {
  const { table, hasDicts } = mapping;
  // Our own export writes None, and numbers its steps.
  if (hasDicts || table.header.includes('user_attrs_step')) return new Map();
  const [profiles, params] = [profilesOf(table), having(mapping, 'param')];
  if (params.every(({ index }) => profiles[index].count === table.rows.length)) return new Map();
  const rows = [...table.rows.keys()].filter((row) => hasResult(mapping, table.rows[row]));
  const nonesOf = ({ index, name }: Column): number[] => {
    const { cells, distinct, recurs } = profiles[index];
    const isEmpty = (row: number): boolean => isMissing(cells[row]);
    const empty = rows.filter(isEmpty).length;
    const isChoice = takesNone(name) || (recurs && distinct <= MOST_CHOICES && params.length > 1);
    if (empty === 0 || distinct === 0 || !isChoice || cells.includes('None')) return [];
    const others = params.filter((other) => other.index !== index).map((other) => profiles[other.index]);
    const apart = (groups: number[][]): number =>
      groups.filter((group) => group.every(isEmpty)).flat().length / empty;
    const parents = others.filter(
      (other) => other.distinct <= MOST_CHOICES && (other.recurs || !other.numeric),
    );
    if (parents.some((parent) => apart(groupsOf([parent], rows)) >= (takesNone(name) ? 1 : 0.5))) return [];
    const changes = rows.filter((row, at) => at > 0 && isEmpty(row) !== isEmpty(rows[at - 1])).length;
    if (!takesNone(name) && changes <= 2 && apart(groupsOf(others, rows)) >= 0.5) return [];
    // A forest's depth may be None in the same table in which an SVM has none.
    const absent = parents
      .flatMap((parent) => (parent.numeric ? [] : groupsOf([parent], rows)))
      .filter((group) => group.length > 2 && group.every(isEmpty));
    const lacking = new Set(absent.flat());
    return table.rows.flatMap(({ number }, row) => (isEmpty(row) && !lacking.has(row) ? number : []));
  };
  const nones = params.map((column) => [column, new Set(nonesOf(column))] as const);
  return new Map(nones.filter(([, { size }]) => size > 0));
}

/** The rows that are trials, in the order of their numbers, however the spreadsheet was sorted. */
export function trialRows(
  mapping: Mapping,
  nones: Map<Column, Set<number>>,
  readNumber: NumberReader,
  notes: Set<string>,
): TrialRow[] {
  const { header, rows } = mapping.table;
  const [[numbers], [states], [folds], params] = (['number', 'state', 'fold', 'param'] as const).map((role) =>
    having(mapping, role),
  );
  // pandas' index has no name, wherever it was moved to.
  const width =
    header.findLastIndex((cell, column) => cell !== '' || rows.every((row) => cellOf(row, column) !== '')) +
    1;
  const summaries = summaryRows(rows);
  const settingOf = (row: Row): string => params.map(({ index }) => cellOf(row, index)).join('\n');
  const tracked = mapping.layout.kind === 'tracker' ? rows : [];
  const measured = new Set(tracked.filter((row) => hasResult(mapping, row)).map(settingOf));
  const trials: TrialRow[] = [];
  const others: number[] = [];
  for (const row of rows) {
    const [numberCell, stateCell] = [cellOf(row, numbers?.index), cellOf(row, states?.index)];
    const [trial, state] = [readNumber(numberCell), stateNamed(stateCell)];
    if (row.cells.slice(width).some((cell) => cell !== '') && !(state && states.index === width - 1)) {
      throw new InputError(
        `row ${row.number} has more cells than the header; put quotes round any cell that holds the delimiter`,
      );
    }
    // An Optuna trial can fail before its first parameter. Elsewhere such a row is a remark or a parent run.
    const bare =
      params.every(({ index }) => isMissing(cellOf(row, index))) &&
      !(nones.size === params.length && hasResult(mapping, row));
    const remark = row.cells.filter((cell) => cell !== '').length === 1 && !looksNumeric(row.cells.join(''));
    const untitled = numbers && trial === undefined && !state;
    const isSummary = summaries.includes(row) || SUMMARY.test(cellOf(row, folds?.index));
    // A parent run and its children share their parameters, and log different metrics.
    const isRelative = state === 'complete' && !hasResult(mapping, row) && measured.has(settingOf(row));
    if (isSummary || isRelative || remark || (bare && (mapping.layout.kind !== 'optuna' || untitled))) {
      others.push(row.number);
    } else if (
      row === rows.at(-1) &&
      (row.cells.length < width || (states && !state)) &&
      (states ? !state : trials.every(({ cells }) => cells.length >= width))
    ) {
      notes.add(`Row ${row.number}, the last, is cut short or has no state; it was left out.`);
    } else if (states && !state) {
      throw new InputError(
        `row ${row.number}: the state is ${quoted(stateCell)}; use one of ${listed(Object.values(OPTUNA_STATES))}`,
      );
    } else if (numbers && trial === undefined && !isIndex(numbers.header)) {
      throw new InputError(`row ${row.number}: ${quoted(numberCell)} is not a trial number; fix it`);
    } else {
      trials.push({ ...row, trial, state });
    }
  }
  if (others.length > 0)
    notes.add(`Left out, as not being trials: row${others.length > 1 ? 's' : ''} ${listed(others)}.`);
  if (trials.some(({ trial }) => trial === undefined))
    return trials.map((row) => ({ ...row, trial: undefined }));
  requireOneEach(trials.sort((a, b) => Number(a.trial) - Number(b.trial)));
  return trials;
}
