import { InputError } from '../../core/errors.ts';
import { listed } from '../../core/format.ts';
import { type DataTable, isPastLimits, requireWithinLimits } from '../../objectives/xgboost/own/table.ts';
import { SAVE_AS_CSV, textOf } from '../bytes.ts';
import { cellOf, isWorkbook, type Row, readTable, readWorkbook, type Table } from '../table/cells.ts';
import { looksNumeric, numberReader } from '../table/numbers.ts';
import { isNumeric, readColumn, withoutCurrency } from './column.ts';

const HEADER_NEEDED = 'its first row must name the columns, and there must be two or more';
const SUMMARY = /^((grand |sub)?totals?|sum|mean|average):?$/i;
/** Room for titles, a header and totals. */
const ROWS_AROUND = 60;
const HEAD_LENGTH = 200_000;

const filledCells = ({ cells }: Row): string[] => cells.filter((cell) => cell !== '');

/** Splitting a file far past the limit into cells would take gigabytes, so its lines are counted first. */
function readCsv(text: string): Table[] {
  const unquoted = text.replace(/"[^"]*"/g, 'text');
  let lines = 0;
  for (const _ of unquoted.matchAll(/[^\s,;|][^\r\n]*/g)) lines++;
  if (lines > 2 * ROWS_AROUND) {
    const columns = readTable(unquoted.slice(0, HEAD_LENGTH))?.header.filter(Boolean).length;
    if (isPastLimits({ rows: lines - ROWS_AROUND, columns }))
      requireWithinLimits({ rows: lines - 1, columns });
  }
  return [readTable(text) ?? []].flat();
}

async function tableIn(bytes: Uint8Array): Promise<Table> {
  const tables = isWorkbook(bytes) ? await readWorkbook(bytes) : readCsv(textOf(bytes, SAVE_AS_CSV));
  const table = tables.sort((a, b) => b.rows.length - a.rows.length).at(0);
  if (!table || table.rows.length === 0)
    throw new InputError(`it holds no table with rows; ${HEADER_NEEDED}`);
  const { header, rows } = table;
  const recurring = header.filter((cell, column) => cell && rows.some((row) => cellOf(row, column) === cell));
  // Columns may be numbered 0, 1, 2, but then a name among them does not recur beneath itself.
  if (recurring.length > 0 && header.every((cell) => looksNumeric(cell) || !cell || recurring.includes(cell)))
    throw new InputError(
      `its first row holds data, such as ${JSON.stringify(recurring[0])}; ${HEADER_NEEDED}`,
    );
  return table;
}

/** As pandas names them: by place where there is no heading, and numbered where one recurs. */
function columnNames(header: string[]): string[] {
  const taken = new Set<string>();
  return header.map((heading, column) => {
    let name = heading || `Unnamed: ${column}`;
    for (let copy = 1; taken.has(name); copy++) name = `${heading}.${copy}`;
    taken.add(name);
    return name;
  });
}

/** How many rows come before any totals and remarks at the foot of a sheet. */
function bodyLength({ header, rows }: Table): number {
  const isFooter = (row: Row, index: number): boolean => {
    const cells = filledCells(row);
    const at = row.cells.indexOf(cells[0]);
    const isRemark = header.length > 2 && cells.length === 1 && at === 0 && !looksNumeric(cells[0]);
    if (!isRemark && !SUMMARY.test(cells[0])) return false;
    return rows.findIndex((other) => cellOf(other, at) === cells[0]) === index;
  };
  return rows.findLastIndex((row, index) => !isFooter(row, index)) + 1;
}

/** Reads a CSV, or the longest sheet of a workbook. An `InputError` says why not, of "it". */
export async function readTrainingData(file: string, bytes: Uint8Array): Promise<DataTable> {
  requireWithinLimits({ bytes: bytes.length });
  const table = await tableIn(bytes);
  const { header, delimiter, sheet } = table;
  const rows = table.rows.slice(0, bodyLength(table));
  const columns = [...header.keys()].filter(
    (column) => header[column] !== '' || rows.some((row) => cellOf(row, column) !== ''),
  );
  requireWithinLimits({ rows: rows.length, columns: columns.length });
  const wide = rows.find(({ cells }) => cells.slice(header.length).some((cell) => cell !== ''));
  if (wide) {
    throw new InputError(
      `row ${wide.number} has more cells than the header; put quotes round any cell that holds the delimiter`,
    );
  }
  for (const row of rows) row.cells = row.cells.map(withoutCurrency);

  const numeric = columns.filter((column) => isNumeric(rows, column));
  const byFile = numberReader(rows, numeric, delimiter);
  const names = columnNames(header);
  const footer = table.rows.slice(rows.length).map(({ number }) => number);
  const read = columns.map((column) => {
    const readers = [() => byFile, () => numberReader(rows, [column], delimiter)];
    return readColumn(names[column], rows, column, numeric.includes(column) ? readers : undefined);
  });
  return {
    file,
    rows: rows.length,
    columns: read.map(({ convention: _convention, ...column }) => column),
    layout: {
      ...(sheet !== undefined && { sheet }),
      delimiter,
      firstRow: table.rows[0].number,
      footerRows: footer.length,
      columns: read.map(({ convention }, at) => ({ place: columns[at], ...(convention && { convention }) })),
    },
    notes: [
      ...(sheet ? [`Read from the sheet ${JSON.stringify(sheet)}`] : []),
      ...(rows[0]?.number > 2
        ? [`The data begins in row ${rows[0].number}; what is above its header is passed over`]
        : []),
      ...(footer.length > 0
        ? [`Skipped as totals or comments: row${footer.length > 1 ? 's' : ''} ${listed(footer)}`]
        : []),
    ],
  };
}
