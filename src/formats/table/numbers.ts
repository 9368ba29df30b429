import { InputError } from '../../core/errors.ts';
import { DECIMAL } from '../printed-values.ts';
import type { Row, Table } from './cells.ts';

export type NumberReader = (cell: string) => number | undefined;

const INFINITE = /^[+-]?(inf|infinity|∞)$/i;
const MISSING = /^(|nan|na|n\/a|#n\/a|<na>|nat|-|–|—)$/i;
/** Enough different cells of one column to tell its decimal mark. */
const MOST_VOTES = 50;

/** For each decimal mark: a number that has it, and one with thousands grouped by the other mark or a space. */
const SPELLINGS = {
  '.': {
    decimal: /^[+-]?[\d,'’\s]*\.\d+(e[+-]?\d+)?$/i,
    grouped: /^[+-]?[1-9]\d{0,2}([,'’\s]\d{3})+(\.\d+)?$/,
  },
  ',': {
    decimal: /^[+-]?[\d.'’\s]*,\d+(e[+-]?\d+)?$/i,
    grouped: /^[+-]?[1-9]\d{0,2}([.'’\s]\d{3})+(,\d+)?$/,
  },
};

type Mark = keyof typeof SPELLINGS;
type AmbiguousCell = { row: Row; cell: string };

/** What spreadsheets and R write for an empty cell. */
export function isMissing(cell: string): boolean {
  return MISSING.test(cell);
}

/** With the usual digits and minus sign, and no sign for per cent. */
const bareNumber = (cell: string): string =>
  cell
    .replace(/[％-９]/g, (wide) => wide.normalize('NFKC'))
    .replace('−', '-')
    .replace(/\s*%$/, '');

/** Whether it is a number under one decimal mark or the other. */
export function looksNumeric(cell: string): boolean {
  const bare = bareNumber(cell);
  const spellings = [DECIMAL, INFINITE, SPELLINGS['.'].grouped, SPELLINGS[','].grouped];
  return spellings.some((spelling) => spelling.test(bare)) || DECIMAL.test(bare.replace(',', '.'));
}

/**
 * A file has one decimal mark. Cells such as 1,234 could have either, so only the others have a say.
 * If they settle nothing, the first such cell is returned.
 */
function decimalMark(
  rows: readonly Row[],
  columns: readonly number[],
  delimiter: string,
): Mark | AmbiguousCell {
  let lead = 0;
  let ambiguous: AmbiguousCell | undefined;
  for (const column of columns) {
    // A choice such as "64,32" recurs, and must not outvote the measured numbers.
    const voted = new Set<string>();
    for (const row of rows) {
      const cell = bareNumber(row.cells[column] ?? '');
      if (voted.has(cell)) continue;
      if (SPELLINGS['.'].decimal.test(cell) && !SPELLINGS[','].grouped.test(cell)) lead++;
      else if (SPELLINGS[','].decimal.test(cell) && !SPELLINGS['.'].grouped.test(cell)) lead--;
      else {
        if (/^[+-]?\d+,\d{3}$/.test(cell)) ambiguous ??= { row, cell };
        continue;
      }
      if (voted.add(cell).size === MOST_VOTES) break;
    }
  }
  if (lead !== 0 || !ambiguous) return lead < 0 ? ',' : '.';
  return delimiter === ';' ? ',' : ambiguous;
}

/** Spells Python's numbers as the table's other cells do. A spreadsheet leaves those inside a dict alone. */
export function respeller({ rows, header, delimiter }: Table): (cell: string) => string {
  const mark = decimalMark(rows, [...header.keys()], delimiter);
  return (cell) => (mark === ',' && DECIMAL.test(cell) ? cell.replace('.', ',') : cell);
}

/** Reads the numbers of these columns, however a spreadsheet spelled them. 80% is 0.8, as it is there. */
export function numberReader(
  rows: readonly Row[],
  columns: readonly number[],
  delimiter: string,
): NumberReader {
  const mark = decimalMark(rows, columns, delimiter);
  if (typeof mark !== 'string')
    throw new InputError(
      `row ${mark.row.number}: the comma in ${mark.cell} could mark decimals or thousands; save the numbers with a decimal point and no grouping`,
    );
  const { grouped } = SPELLINGS[mark];
  return (written) => {
    if (mark === '.' && DECIMAL.test(written)) return Number(written) + 0;
    const cell = bareNumber(written);
    const digits = grouped.test(cell) ? cell.replace(mark === '.' ? /[,'’\s]/g : /[.'’\s]/g, '') : cell;
    const plain = mark === ',' ? digits.replace(',', '.') : digits;
    if (DECIMAL.test(plain))
      return /[%％]$/.test(written) ? Number((Number(plain) / 100).toPrecision(15)) : Number(plain) + 0;
    if (INFINITE.test(plain)) return plain.startsWith('-') ? -Infinity : Infinity;
    return undefined;
  };
}
