import { toJson } from '../core/format.ts';
import { withoutPasswords } from './passwords.ts';

/** Control characters in a title or a name would drive the terminal, so they are shown as escapes. */
export function printable(text: string): string {
  return text.replace(
    /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

let showsStatus = false;

/** On a terminal, a last line of standard error that stays until anything else is written. Empty text clears it. */
export function showStatus(text: string): void {
  const { stderr } = process;
  if (showsStatus || text) stderr.write(`\r\u001b[K${printable(text).slice(0, (stderr.columns || 80) - 1)}`);
  showsStatus = text !== '';
}

let listener: ((text: string) => void) | undefined;

/** From now on `hear` gets all that is printed or told, since standard output is another program's to read. */
export function divertTo(hear: (text: string) => void): void {
  listener = hear;
}

function write(stream: NodeJS.WriteStream, text: string): void {
  showStatus('');
  if (listener) listener(printable(text));
  else stream.write(`${printable(text)}\n`);
}

/** A result for a person, on standard output. */
export function print(text: string): void {
  write(process.stdout, text);
}

/** A result for a program, on standard output. The escapes that `printable` adds are valid JSON. */
export function printJson(value: unknown): void {
  print(toJson(value));
}

/** Progress and messages, on standard error. */
export function tell(text: string): void {
  write(process.stderr, withoutPasswords(text));
}

/** Columns padded to line up. */
export function table(rows: string[][]): string {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const line = (row: string[]): string => row.map((cell, column) => cell.padEnd(widths[column])).join('  ');
  return rows.map((row) => line(row).trimEnd()).join('\n');
}

/** The work was not done, or not kept. */
export const FAILED = 1;

export const BAD_INPUT = 2;
