import { messageOf } from '../../core/errors.ts';
import { exactText } from '../../core/format.ts';
import type { Parameter, Value } from '../../core/space/parameter.ts';
import { floatValue, isText, numberOf, structureOf } from '../../core/space/value.ts';
import { DECIMAL, numberAsWritten, printedValue, readValues } from '../../formats/printed-values.ts';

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

function parseItems(text: string): Parsed<Value[]> {
  try {
    return { value: readValues(text) };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}

/**
 * Choices as people type or paste them: `adam, sgd`, `[16, 32]`, `"a, b", None`, `(64,), (64, 64)`.
 * Quotes keep text as text, and square brackets round the whole are no part of it.
 */
export function parseValues(text: string): Parsed<Value[]> {
  const parsed = parseItems(text);
  const isEnclosed = 'value' in parsed && parsed.value.length === 1 && text.trim().endsWith(']');
  const whole = isEnclosed ? structureOf(parsed.value[0]) : undefined;
  return whole?.kind === 'list' ? { value: whole.items } : parsed;
}

/** The text that `valueFor` reads back as the same value. */
export function valueText(value: Value): string {
  const text = String(value);
  const isWord =
    isText(value) && printedValue(text) === undefined && /^[^\s,"'‘“[(]([^,\n\r]*[^\s,])?$/.test(text);
  return isWord ? text : exactText(value);
}

/** The text that `parseValues` reads back as the same values. */
export function valuesText(values: readonly Value[]): string {
  const text = values.map(valueText).join(', ');
  return values.length === 1 && text.startsWith('[') ? `[${text}]` : text;
}

function parseValue(text: string): Parsed<Value> {
  const number = parseNumber(text);
  const parsed = 'value' in number ? { value: [numberAsWritten(number.value, text)] } : parseItems(text);
  if ('problem' in parsed) return parsed;
  if (parsed.value.length === 0) return { problem: 'this is empty; give a value' };
  return parsed.value.length > 1
    ? { problem: 'give one value; put text with a comma in quotes' }
    : { value: parsed.value[0] };
}

/** Text needs no quotes, unless it also reads as another of the choices. */
function parseChoice(choices: readonly Value[], text: string): Parsed<Value> {
  const parsed = parseValue(text);
  const isChoice = 'value' in parsed && choices.includes(parsed.value);
  if (!isChoice && choices.includes(text)) return { value: text };
  // Whoever types 1 for the choices 0.5 and 1.0 means the second.
  const float = 'value' in parsed && typeof parsed.value === 'number' ? floatValue(parsed.value) : undefined;
  return !isChoice && float !== undefined && choices.includes(float) ? { value: float } : parsed;
}

/** Reads one value of the parameter's type. A number may lie outside the range, as a default or a baseline may. */
export const valueFor =
  (parameter: Parameter | undefined) =>
  (text: string): Parsed<Value> => {
    if (!parameter) return parseValue(text);
    if (parameter.type === 'categorical') {
      const { choices } = parameter;
      const parsed = parseChoice(choices, text.trim());
      // Numbers as choices are levels of a quantity, which has other values too.
      const fits = (value: Value): boolean =>
        choices.includes(value) ||
        (numberOf(value) !== undefined && choices.some((one) => numberOf(one) !== undefined));
      return 'value' in parsed && fits(parsed.value)
        ? parsed
        : { problem: `give one of ${valuesText(choices)}` };
    }
    const parsed = parseNumber(text);
    const isFraction = 'value' in parsed && parameter.type === 'int' && !Number.isInteger(parsed.value);
    return isFraction ? { problem: 'this parameter is an int; give a whole number' } : parsed;
  };
