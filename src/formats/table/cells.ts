import Papa from 'papaparse';
import { InputError, messageOf } from '../../core/errors.ts';
import { isMissing, looksNumeric } from './numbers.ts';

export interface Row {
  /** As a spreadsheet counts it, from 1. */
  number: number;
  cells: string[];
}

export interface Table {
  /** The name of its sheet in a workbook. */
  sheet?: string;
  delimiter: string;
  header: string[];
  rows: Row[];
}

/** The comma comes last, because it also marks decimals and parts lists. */
const DELIMITERS = ['\t', ';', '|', ','];
const ROWS_SEARCHED = 50;
const ZIP_MARK = [0x50, 0x4b, 3, 4];

export function cellOf({ cells }: Row, column: number | undefined): string {
  return column === undefined ? '' : (cells[column] ?? '');
}

const isName = (cell: string): boolean => !isMissing(cell) && !looksNumeric(cell);

/** With `multi_index=True`, pandas writes "params" in one row and the names beneath it. */
function joinedHeader(top: string[], below: string[]): string[] | undefined {
  const [params, value] = [/^params$/i, /^(number|value|state)$/i].map((name) =>
    top.findIndex((cell) => name.test(cell)),
  );
  if (!/^[^{[]/.test(below[params] ?? '') || value < 0 || below[value] !== '') return undefined;
  // A workbook merges the cells of a family, which leaves its name in the first alone.
  const family = (column: number): string | undefined => top.slice(0, column + 1).findLast(Boolean);
  return below.map((name, column) => (name ? `${family(column)}_${name}` : (top[column] ?? '')));
}

/** The header is the first row with the most names, so that titles and remarks above it are passed over. */
function tableOf(rows: Row[], delimiter: string): Table | undefined {
  const filled = rows.filter(({ cells }) => cells.some((cell) => cell !== ''));
  // pandas leaves its index unnamed, and a merged cell looks empty.
  const names = filled
    .slice(0, ROWS_SEARCHED)
    .map(({ cells }, at) =>
      joinedHeader(cells, filled[at + 1]?.cells ?? []) ? Infinity : cells.filter(isName).length,
    );
  const most = Math.max(...names);
  const at = names.indexOf(most);
  if (!(most > 0) || filled[at].cells.length < 2) return undefined;
  const joined = joinedHeader(filled[at].cells, filled[at + 1]?.cells ?? []);
  const header = joined ?? filled[at].cells;
  const repeatsHeader = ({ cells }: Row): boolean => cells.every((cell, column) => cell === header[column]);
  return {
    delimiter,
    header,
    rows: filled.slice(at + (joined ? 2 : 1)).filter((row) => !repeatsHeader(row)),
  };
}

/** The one that gives the most rows of one width. Title rows would mislead the library's own guess. */
function delimiterOf(text: string): string {
  const agreeing = DELIMITERS.map((delimiter) => {
    const { data } = Papa.parse<string[]>(text, { delimiter, newline: '\n', preview: ROWS_SEARCHED });
    const widths = data.map(({ length }) => length).filter((width) => width > 1);
    return Math.max(0, ...widths.map((width) => widths.filter((other) => other === width).length));
  });
  return DELIMITERS[agreeing.indexOf(Math.max(...agreeing))];
}

/** Undefined if no row could be a header of two columns or more. */
export function readTable(raw: string): Table | undefined {
  const text = raw.replace(/\r+\n?/g, '\n');
  const delimiter = delimiterOf(text.slice(0, 1_000_000));
  const { data, errors } = Papa.parse<string[]>(text, { delimiter, newline: '\n' });
  const rows = data.map((cells, index) => ({ number: index + 1, cells: cells.map((cell) => cell.trim()) }));
  const table = tableOf(rows, delimiter);
  const firstRow = (table?.rows.at(0)?.number ?? Infinity) - 1;
  const fault = errors.find(({ row = 0 }) => row >= firstRow && row < data.length - 1);
  const unclosed = errors.find(({ code }) => code === 'MissingQuotes' && data.at(-1)?.at(-1)?.includes('\n'));
  const row = (fault ?? unclosed)?.row;
  if (table && row !== undefined)
    throw new InputError(`row ${row + 1} has a stray or unclosed quote; fix it, or export the table again`);
  return table;
}

export const isWorkbook = (bytes: Uint8Array): boolean => ZIP_MARK.every((byte, at) => bytes[at] === byte);

/** A workbook's times are those of a clock on the wall. */
const cellText = (cell: unknown): string =>
  cell instanceof Date
    ? (cell.toJSON()?.replace('T', ' ').replace('Z', '') ?? '')
    : String(cell ?? '').trim();

/** The sheets of an xlsx file that hold a table, with the cells as text. */
export async function readWorkbook(bytes: Uint8Array): Promise<Table[]> {
  const { default: readSheets } = await import('read-excel-file/universal');
  const sheets = await readSheets(bytes).catch((error: unknown) => {
    throw new InputError(
      `this file is not a readable xlsx workbook (${messageOf(error)}); unpack it if it is an archive, or save it as xlsx or CSV`,
    );
  });
  return sheets.flatMap(({ sheet, data }) => {
    const rows = data.map((cells, index) => ({ number: index + 1, cells: cells.map(cellText) }));
    const table = tableOf(rows, ',');
    return table ? [{ ...table, sheet }] : [];
  });
}
