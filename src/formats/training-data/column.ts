import { counted } from '../../core/format.ts';
import type { Convention, DataColumn } from '../../objectives/xgboost/own/table.ts';
import { dateOrderOf, isDate, readDate } from '../dates.ts';
import { cellOf, type Row } from '../table/cells.ts';
import { isMissing, looksNumeric, type NumberReader } from '../table/numbers.ts';

/** What databases, surveys and spreadsheets' errors leave in place of a value. */
const NO_VALUE = /^(null|\?|\.|--|\\N|#(DIV\/0!|VALUE!|REF!|NUM!|NAME\?|NULL!))$/i;
/** Beside a few numbers, a text such as "3+" is one more category. Beside more than this, it is a slip. */
const MOST_CATEGORIES = 10;
const USUAL_SHARE = 0.8;
const CELLS_SAMPLED = 200;
const DAY_MS = 86_400_000;

const isEmpty = (cell: string): boolean => isMissing(cell) || NO_VALUE.test(cell);
/** Python's None is no number and no date, but may well be a category. */
const isBlank = (cell: string): boolean => isEmpty(cell) || cell === 'None';

export function withoutCurrency(cell: string): string {
  const bare = cell.replace(/^([-−]?)[$€£¥₹]\s?|\s?[$€£¥₹]$/, '$1');
  return bare !== cell && looksNumeric(bare) ? bare : cell;
}

/** The share of the column's filled cells that fit, judged on a sample from all over it. */
function shareOf(rows: Row[], column: number, fits: (cell: string) => boolean): number {
  const filled = rows.map((row) => cellOf(row, column)).filter((cell) => cell !== '');
  const stride = Math.ceil(filled.length / CELLS_SAMPLED);
  const sample = filled.filter((cell, index) => index % stride === 0 && !isBlank(cell));
  return sample.length === 0 ? 1 : sample.filter(fits).length / sample.length;
}

export const isNumeric = (rows: Row[], column: number): boolean => shareOf(rows, column, looksNumeric) > 0.5;

type ReadColumn = DataColumn & { convention?: Convention };

interface ReadCells {
  values: Float64Array;
  /** Rows whose cell is filled, and could not be read. */
  strays: Row[];
  isUsual: boolean;
  convention?: Convention;
}

function readWith(rows: Row[], column: number, read: NumberReader, convention?: Convention): ReadCells {
  const strays: Row[] = [];
  let good = 0;
  const values = Float64Array.from(rows, (row) => {
    const value = read(cellOf(row, column));
    // XGBoost keeps numbers in single precision.
    if (value !== undefined && Number.isFinite(Math.fround(value))) {
      good++;
      return value;
    }
    if (!isBlank(cellOf(row, column))) strays.push(row);
    return Number.NaN;
  });
  return { values, strays, isUsual: good >= USUAL_SHARE * (good + strays.length), convention };
}

function columnFrom(name: string, kind: 'number' | 'date', column: number, cells: ReadCells): ReadColumn {
  const { values, strays, isUsual, convention } = cells;
  if (strays.length === 0) return { name, kind, values, levels: [], convention };
  const example = `${JSON.stringify(cellOf(strays[0], column))} in row ${strays[0].number}`;
  const note = `${counted(strays.length, `cell that is no ${kind} counts`, `cells that are no ${kind}s count`)} as empty, such as ${example}`;
  const doubt = isUsual ? undefined : `it mixes ${kind}s with other text, such as ${example}`;
  return { name, kind, values, levels: [], convention, note, doubt };
}

function numberColumn(
  name: string,
  rows: Row[],
  column: number,
  readers: (() => NumberReader)[],
): ReadColumn | undefined {
  const numbersBy = (read: NumberReader): ReadCells =>
    readWith(rows, column, read, read('0,5') === undefined ? undefined : 'decimal comma');
  let best = numbersBy(readers[0]());
  if (best.strays.some((row) => looksNumeric(cellOf(row, column)))) {
    const own = numbersBy(readers[1]());
    if (own.strays.length < best.strays.length) best = own;
  }
  const areCategories =
    best.strays.some((row) => !looksNumeric(cellOf(row, column))) &&
    new Set(best.values).size <= MOST_CATEGORIES;
  return areCategories ? undefined : columnFrom(name, 'number', column, best);
}

function dateColumn(name: string, rows: Row[], column: number): ReadColumn | undefined {
  if (shareOf(rows, column, isDate) < USUAL_SHARE) return undefined;
  const { dayFirst, unclear } = dateOrderOf(rows.map((row) => cellOf(row, column)));
  const days = readWith(
    rows,
    column,
    (cell) => (readDate(cell, dayFirst)?.time ?? Number.NaN) / DAY_MS,
    dayFirst ? 'day first' : undefined,
  );
  const read = columnFrom(name, 'date', column, days);
  if (unclear === undefined) return read;
  const date = `${cellOf(rows[unclear], column)} in row ${rows[unclear].number}`;
  return {
    ...read,
    note: `dates such as ${date} are read with the month first`,
    doubt: `${date} could have the day or the month first; write dates as 2024-01-31`,
  };
}

/** "Yes" and "yes." are probably one value, but "a" and "A" may be two, so they are only pointed out. */
function lookAlikes(levels: string[]): string | undefined {
  const bySpelling = new Map<string, string>();
  for (const level of levels) {
    const plain = level
      .normalize('NFKC')
      .toLowerCase()
      .replace(/\s|\.$/g, '');
    const twin = bySpelling.get(plain);
    if (twin) return `${JSON.stringify(twin)} and ${JSON.stringify(level)} count as different values`;
    bySpelling.set(plain, level);
  }
  return undefined;
}

function textColumn(name: string, rows: Row[], column: number): ReadColumn {
  // A spreadsheet turns True into TRUE.
  const cells = rows.map((row) =>
    cellOf(row, column)
      .normalize()
      .replaceAll('\u00a0', ' ')
      .replace(/^(true|false)$/i, (word) => word.toLowerCase()),
  );
  const levels = [...new Set(cells)].filter((cell) => !isEmpty(cell)).sort();
  const places = new Map(levels.map((level, place) => [level, place]));
  return {
    name,
    kind: 'text',
    levels,
    note: lookAlikes(levels),
    values: Float64Array.from(cells, (cell) => places.get(cell) ?? Number.NaN),
  };
}

/** `readers` are for a column of numbers: by the file's decimal mark, and then by the column's own. */
export function readColumn(
  name: string,
  rows: Row[],
  column: number,
  readers?: (() => NumberReader)[],
): ReadColumn {
  const typed = readers ? numberColumn(name, rows, column, readers) : dateColumn(name, rows, column);
  return typed ?? textColumn(name, rows, column);
}
