// Values as Python prints them, in a table's cell or typed into the page: 1, 1.0, 'a', None, (64,), [[1, 2], [3]].

import { InputError } from '../core/errors.ts';
import { LIMITS } from '../core/limits.ts';
import type { Value } from '../core/space/parameter.ts';
import { floatValue, sequenceValue } from '../core/space/value.ts';

const WORDS = new Map<string, Value>([
  ['True', true],
  ['true', true],
  ['False', false],
  ['false', false],
  ['None', null],
  ['null', null],
  ['inf', floatValue(Infinity)],
  ['-inf', floatValue(-Infinity)],
  ['nan', floatValue(Number.NaN)],
]);

export const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

const QUOTED = /^(?:("(?:\\.|[^"\\])*")|'((?:\\.|[^'\\])*)'|['‘“]([^'’”]*)['’”])/;

/** A decimal point or an exponent makes a number a float. */
export const numberAsWritten = (number: number, text: string): Value =>
  /[.e]/i.test(text) ? floatValue(number) : number;

/** A number or a constant. Undefined for any other word. */
function wordValue(word: string): Value | undefined {
  return DECIMAL.test(word) ? numberAsWritten(Number(word) + 0, word) : WORDS.get(word);
}

function refuse(reason: string): never {
  throw new InputError(reason);
}

function unquoted([whole, double, single, curly]: RegExpExecArray): string {
  if (double === undefined) return single?.replace(/\\(['\\])/g, '$1') ?? curly;
  try {
    return JSON.parse(double);
  } catch {
    return refuse(`${whole} has a stray backslash; write it twice`);
  }
}

class ValueReader {
  constructor(
    private rest: string,
    /** Whether text may go without quotes. */
    private readonly takesWords: boolean,
  ) {}

  private take(pattern: RegExp): RegExpExecArray | null {
    const match = pattern.exec(this.rest);
    if (match) this.rest = this.rest.slice(match[0].length).trimStart();
    return match;
  }

  /** The items before the closing bracket, or before the end, and whether a comma came among them. */
  items(close: string, depth: number): [Value[], boolean] {
    const values: Value[] = [];
    let hasComma = false;
    const isOver = (): boolean => this.rest.slice(0, 1) === close;
    while (!isOver()) {
      if (this.rest === '') refuse(`a bracket is not closed; add ${close}, or put the text in quotes`);
      if (!this.rest.startsWith(',')) values.push(this.item(depth));
      if (this.take(/^,/)) hasComma = true;
      else if (!isOver() && this.rest !== '')
        refuse(`a comma is missing before ${this.rest.slice(0, 20)}; add it, or put the text in quotes`);
    }
    this.take(/^./);
    return [values, hasComma];
  }

  private item(depth: number): Value {
    const quoted = this.take(QUOTED);
    if (quoted) return unquoted(quoted);
    const [open] = this.take(/^[([]/) ?? [];
    if (open) {
      if (depth >= LIMITS.attrDepth) refuse(`the limit is ${LIMITS.attrDepth} brackets within each other`);
      const [items, hasComma] = this.items(open === '(' ? ')' : ']', depth + 1);
      if (open === '(' && items.length === 1 && !hasComma)
        refuse('a tuple of one needs a comma, as in (64,); add it, or put the text in quotes');
      return sequenceValue(open === '(' ? 'tuple' : 'list', items);
    }
    if (/^["'‘“]/.test(this.rest)) refuse('a quote is not closed; close it');
    const word =
      this.take(depth > 0 ? /^[^,)\]]+/ : /^[^,]+/)?.[0].trim() ??
      refuse(`${this.rest[0]} closes another kind of bracket; change one of the two`);
    const value = wordValue(word);
    if (value !== undefined) return value;
    return this.takesWords ? word : refuse(`${word} is no value`);
  }
}

/** Values with commas between, where text may go without quotes. Throws an `InputError` that says what to fix. */
export const readValues = (text: string): Value[] => new ValueReader(text.trim(), true).items('', 0)[0];

/** The one value that Python would print as this text, if there is one. */
export function printedValue(text: string): Value | undefined {
  try {
    const [values, hasComma] = new ValueReader(text.trim(), false).items('', 0);
    return hasComma ? undefined : values.at(0);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
