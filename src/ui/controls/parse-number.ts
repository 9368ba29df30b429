import { DECIMAL } from '../../formats/printed-values.ts';

export type Parsed<T> = { value: T } | { problem: string };

const HALF_TYPED = /^[+-]?\.?$|\d\.?e[+-]?$/i;

/** A number as people type it: with spaces, a decimal comma, or a minus sign pasted from a document. */
export function parseNumber(typed: string): Parsed<number> {
  const text = typed
    .trim()
    .replace(/[−–]/g, '-')
    .replace(/(?<=\d)[_\s](?=\d{3})/g, '');
  if (text === '') return { problem: 'this is empty; type a number such as 0.5 or 1e-4' };
  if (/^[+-]?[1-9]\d{0,2},\d{3}$/.test(text)) {
    return {
      problem: `"${text}" could be ${text.replace(',', '')} or ${Number(text.replace(',', '.'))}; type one of those`,
    };
  }
  const grouped = /^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(text);
  const decimal = grouped ? text.replaceAll(',', '') : text.replace(',', '.');
  if (HALF_TYPED.test(decimal)) return { problem: `"${text}" is unfinished; add the missing digits` };
  if (!DECIMAL.test(decimal)) return { problem: `"${text}" is not a number; type one such as 0.5 or 1e-4` };
  const value = Number(decimal) + 0;
  return Number.isFinite(value) ? { value } : { problem: `"${text}" is too large; stay below 1e308` };
}

/** The same parser for a field that may be left empty. */
export const optional =
  <T>(parse: (text: string) => Parsed<T>) =>
  (text: string): Parsed<T | undefined> =>
    text.trim() === '' ? { value: undefined } : parse(text);
