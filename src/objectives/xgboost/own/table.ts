import { InputError } from '../../../core/errors.ts';
import { formatCount } from '../../../core/format.ts';

export const COLUMN_KINDS = ['number', 'date', 'text'] as const;

export const CONVENTIONS = ['decimal comma', 'day first'] as const;

export type Convention = (typeof CONVENTIONS)[number];

export interface DataColumn {
  name: string;
  kind: (typeof COLUMN_KINDS)[number];
  /** A number, days since 1970, or a place in `levels`. NaN where the cell is empty. */
  values: Float64Array;
  /** A text column's distinct texts, sorted. */
  levels: string[];
  /** What the user should know about how it was read. */
  note?: string;
  /** Why it cannot be read with confidence. */
  doubt?: string;
}

/** Where the table lies in its file, for the Python that reads it again. */
export interface FileLayout {
  sheet?: string;
  delimiter: string;
  /** As a spreadsheet counts, from 1. */
  firstRow: number;
  /** How many totals and remarks follow the data. */
  footerRows: number;
  /** For each of the table's columns, its place in a row, from 0, and how it is written. */
  columns: { place: number; convention?: Convention }[];
}

/** A file of training data, as read. It never enters an experiment. */
export interface DataTable {
  file: string;
  rows: number;
  columns: DataColumn[];
  notes: string[];
  /** Absent in a table that an earlier release stored in the browser. */
  layout?: FileLayout;
}

export const DATA_LIMITS = {
  rows: 100_000,
  columns: 500,
  cells: 2_000_000,
  bytes: 50_000_000,
  classes: 50,
} as const;

export const DATA_LIMIT_TEXT = `${formatCount(DATA_LIMITS.rows)} rows, ${DATA_LIMITS.columns} columns, ${formatCount(DATA_LIMITS.cells)} cells and ${DATA_LIMITS.bytes / 1e6} MB`;

/** Whatever is known of a file so far. */
type Size = Partial<Record<'rows' | 'columns' | 'bytes', number>>;

function excess({ rows = 0, columns = 0, bytes = 0 }: Size): string | undefined {
  if (bytes > DATA_LIMITS.bytes) return `${formatCount(Math.ceil(bytes / 1e6))} MB`;
  const isOver =
    rows > DATA_LIMITS.rows || columns > DATA_LIMITS.columns || rows * columns > DATA_LIMITS.cells;
  return isOver ? `${formatCount(rows)} rows of ${formatCount(columns)} columns` : undefined;
}

export const isPastLimits = (size: Size): boolean => excess(size) !== undefined;

export function requireWithinLimits(size: Size): void {
  if (!isPastLimits(size)) return;
  throw new InputError(
    `it has ${excess(size)}, and the limit for training data is ${DATA_LIMIT_TEXT}; tune on a sample of it, or with your own script and --exec`,
  );
}

/** How often each value occurs, empty cells aside. */
export function tally(values: Iterable<number>): Map<number, number> {
  const counts = new Map<number, number>();
  for (const value of values) if (!Number.isNaN(value)) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

export function valueText({ kind, levels }: DataColumn, value: number): string {
  return kind === 'text' ? levels[value] : String(value);
}
