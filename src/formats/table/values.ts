import { InputError } from '../../core/errors.ts';
import { toJson } from '../../core/format.ts';
import type { Parameter, Value } from '../../core/space/parameter.ts';
import { floatValue } from '../../core/space/value.ts';
import { Distributions } from '../optuna/distribution.ts';
import { parsePythonJson } from '../optuna/python-json.ts';
import { quoted } from '../optuna/wording.ts';
import { printedValue } from '../printed-values.ts';
import { cellOf, type Row } from './cells.ts';
import type { Column } from './columns.ts';
import { isMissing, type NumberReader } from './numbers.ts';
import { entriesOf, isQuoted, itemsOf, unwrapped } from './python-text.ts';

/** With more distinct numbers than this, a column is a range, and a lone text in it is a slip. */
const MOST_NUMBERS_AMONG_CHOICES = 20;

/** So many decimals, in a cell like no other, are a drawn number with a unit or brackets, not a choice. */
const DRAWN_FLOAT = /\d[.,]\d{8}/;

const SPREADSHEET_ERROR = /^#[A-Z/0]+[!?]$/;

/** The apostrophe that keeps a spreadsheet from running text as a formula. */
const FORMULA_GUARD = /^'(?=\s*[=+\-@\t])/;

/** "256,128" is two layers, though it could be one grouped number. "1,024" and "10,000" are numbers. */
const SIZES = /^\d{2,3}(,[1-9]\d\d)+$/;

export function notANumber(row: Row, { index, header }: Column): InputError {
  return new InputError(
    `row ${row.number}: ${quoted(cellOf(row, index))} under ${quoted(header)} is not a number; fix it or empty the cell`,
  );
}

/** A result without what is often printed round it: "tensor(0.9)", "[0.9]" or "0.9 ± 0.1". */
export function bareMeasure(cell: string): string {
  if (!/[)\]±/]/.test(cell)) return cell;
  return unwrapped(cell)
    .replace(/\s*\(?(±|\+\/-).*$/, '')
    .replace(/^\[([^,]*)\]$/, '$1');
}

function asChoice(cell: string): Value {
  if (cell === 'None') return null;
  return /^(true|false)$/i.test(cell) ? cell.toLowerCase() === 'true' : cell.replace(FORMULA_GUARD, '');
}

/** Text in double quotes is text whatever it holds, which is how an export keeps "1" apart from 1. */
function parameterChoice(cell: string): Value {
  const printed = /^(["([]|-?inf$|nan$)/.test(cell) ? printedValue(cell) : undefined;
  return printed ?? asChoice(cell);
}

/** A whole number that is written as a float, with either decimal mark. */
const WHOLE_FLOAT = /\d[.,]00?\)?$|\de\+?\d/i;

/** Whether reading the cells as numbers would merge labels, such as 3.1 and 3.10, or join the items of a list. */
function areLabels(numbers: Map<string, number>, texts: string[]): boolean {
  if (numbers.size > MOST_NUMBERS_AMONG_CHOICES) return false;
  const cells = [...numbers.keys()];
  const commas = cells.filter((cell) => cell.includes(','));
  const joined =
    commas.length > 0 && commas.every((cell) => SIZES.test(cell) && Number(numbers.get(cell)) > 1000);
  const spelled = cells.filter((cell) => !/^"|e|[.,]0+$|[０-９]/i.test(cell));
  const merged = new Set(spelled.map((cell) => numbers.get(cell))).size < spelled.length;
  return joined || merged || texts.some((text) => /^\d+([, _x-]+\d+)+$/.test(text));
}

/** A parameter's value in each row, undefined where the trial lacks it. The whole column is read one way. */
export function parameterValues(
  rows: readonly Row[],
  column: Column,
  readNumber: NumberReader,
  /** Whether the file's writer can be trusted not to give a column of ints decimal points. */
  spellsInts: (hasGaps: boolean) => boolean,
): (Value | undefined)[] {
  const cells = rows.map((row) => cellOf(row, column.index));
  // Only so many different ones as tell a range from choices.
  const numbers = new Map<string, number>();
  const others = new Map<string, number>();
  const read = cells.map((cell) => {
    if (cell === '') return Number.NaN;
    const number = readNumber(cell) ?? readNumber(unwrapped(cell)) ?? Number.NaN;
    if (!Number.isFinite(number)) others.set(cell, (others.get(cell) ?? 0) + 1);
    else if (numbers.size <= MOST_NUMBERS_AMONG_CHOICES) numbers.set(cell, number);
    return number;
  });
  const texts = [...others.keys()];
  const isRange = numbers.size > MOST_NUMBERS_AMONG_CHOICES;
  // One mark such as NA among numbers stands for an empty cell. Beside other texts it is a choice like them.
  const absent = new Set(['', ...(isRange || texts.length === 1 ? texts.filter(isMissing) : [])]);
  const slip = texts.find(
    (text) =>
      others.get(text) === 1 &&
      !absent.has(text) &&
      text !== 'None' &&
      numbers.size > 0 &&
      (isRange || DRAWN_FLOAT.test(text) || SPREADSHEET_ERROR.test(text)),
  );
  if (slip !== undefined) throw notANumber(rows[cells.indexOf(slip)], column);
  const hasLabels = areLabels(numbers, texts);
  const hasGaps = cells.some((cell) => absent.has(cell));
  const areInts =
    texts.every((text) => absent.has(text)) &&
    [...numbers.values()].every(Number.isInteger) &&
    !spellsInts(hasGaps);
  return cells.map((cell, at) => {
    const isNumber = !hasLabels && Number.isFinite(read[at]) && (isRange || !cell.startsWith('"'));
    if (isNumber) return !isRange && !areInts && WHOLE_FLOAT.test(cell) ? floatValue(read[at]) : read[at];
    return absent.has(cell) ? undefined : parameterChoice(cell);
  });
}

/** An ID of digits stays text, since a number would lose its leading zeros or its last digits. */
export function attributeValue(cell: string, readNumber: NumberReader): unknown {
  const number = /^(0\d+|\d{16,}|\d+e\d+)$/.test(cell) ? undefined : readNumber(cell);
  if (number !== undefined) return number;
  try {
    return /^[[{]/.test(cell) ? parsePythonJson(cell) : asChoice(cell);
  } catch {
    return cell;
  }
}

function literal(printed: string): Value {
  const text = unwrapped(printed);
  const value = isQuoted(printed) ? text : printedValue(text);
  return value === undefined ? text : value;
}

/** Reads the cells of a `distributions_*` column, such as `IntDistribution(high=9, log=False, low=2, step=1)`. */
export function rangeReader(name: string, notes: Set<string>): (cell: string) => Parameter | undefined {
  const distributions = new Distributions(notes);
  const known = new Map<string, Parameter>();
  return (cell) => {
    const kind = /^\w+Distribution(?=\()/.exec(cell)?.[0];
    if (!kind || known.has(cell)) return known.get(cell);
    const attributes = [...(entriesOf(cell) ?? [])].map(([key, text]) => [
      key,
      key === 'choices' ? itemsOf(text)?.map(literal) : literal(text),
    ]);
    const json = toJson({ name: kind, attributes: Object.fromEntries(attributes) });
    return known.set(cell, distributions.read(name, json).parameter).get(cell);
  };
}
