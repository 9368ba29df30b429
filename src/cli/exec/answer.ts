import * as z from 'zod/mini';
import { isPlainObject } from '../../core/schema/fields.ts';
import { attrsSchema } from '../../core/schema/study.ts';
import { readJson } from '../../core/space/value.ts';
import type { Evaluation } from '../../core/steps/objective.ts';
import type { Report } from '../../core/study/trial.ts';

const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const NON_FINITE = /^([+-]?)(inf|infinity|nan)$/i;
const STRING_OR_WORD = /"(?:\\.|[^"\\])*"|[+-]?\b(?:infinity|inf|nan)\b/gi;
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the terminal's colour codes
const COLOUR = /\u001b\[[\d;]*[A-Za-z]/g;
const REPORT = /^\{\s*"report"\s*:/;
const KEYS = ['value', 'values', 'constraints', 'attrs'];
const SHOWN_LENGTH = 200;

/** Also reads the ways in which Python, R and C print infinity and NaN. */
function numberIn(text: string): number | undefined {
  if (NUMBER.test(text)) return Number(text);
  const [, sign, word] = NON_FINITE.exec(text) ?? [];
  if (!word) return undefined;
  return word.toLowerCase() === 'nan' ? Number.NaN : Number(`${sign}Infinity`);
}

export const measure = z.union([
  z.number(),
  z.pipe(
    z.pipe(z.string(), z.transform(numberIn)),
    z.custom<number>((value) => value !== undefined),
  ),
]);
const measures = z.union([
  z.pipe(
    measure,
    z.transform((value) => [value]),
  ),
  z.array(measure),
]);
const extras = { constraints: z.nullish(measures), attrs: z.nullish(attrsSchema) };

const answerSchema = z.union([
  measures,
  z.strictObject({ values: measures, ...extras }),
  z.strictObject({ value: measures, ...extras }),
]);

export const reportSchema = z.strictObject({ report: z.tuple([z.number(), measure]) });

function evaluationIn(answer: z.output<typeof answerSchema>): Evaluation {
  if (Array.isArray(answer)) return { values: answer };
  return {
    values: 'values' in answer ? answer.values : answer.value,
    constraints: answer.constraints ?? undefined,
    attrs: answer.attrs ?? undefined,
  };
}

/** Python's `json.dumps` writes NaN and Infinity bare, which JSON does not allow. */
export function parseLoosely(line: string): unknown {
  try {
    return readJson(line.replace(STRING_OR_WORD, (token) => (token.startsWith('"') ? token : `"${token}"`)));
  } catch {
    return line;
  }
}

const isAnswer = (line: string): boolean => answerSchema.safeParse(parseLoosely(line)).success;

export const quotedLine = (line: string): string =>
  JSON.stringify(line.length > SHOWN_LENGTH ? `${line.slice(0, SHOWN_LENGTH)}…` : line);

/** A line of output without its colours and the space around it. */
export const plainLine = (line: string): string => line.replace(COLOUR, '').trim();

/** The report that a plain line makes, if it is meant as one. Throws the reason when that is malformed. */
export function readReport(line: string): Report | undefined {
  if (!REPORT.test(line)) return undefined;
  const read = reportSchema.safeParse(parseLoosely(line));
  if (read.success) return read.data.report;
  throw new Error(
    `the command printed ${quotedLine(line)}; a report is two numbers on a line of their own, as in {"report": [10, 0.5]}`,
  );
}

function unknownKeyIn(answer: unknown): string | undefined {
  const unknown = isPlainObject(answer) ? Object.keys(answer).find((key) => !KEYS.includes(key)) : undefined;
  if (unknown === undefined) return undefined;
  return `${quotedLine(unknown)} is an unknown key; use "value" or "values", "constraints", and "attrs" for anything else`;
}

function fixFor(line: string, rival: string | undefined): string {
  const misspelt = unknownKeyIn(parseLoosely(line));
  if (misspelt) return misspelt;
  if (rival)
    return `if the result is ${quotedLine(rival)}, print nothing after it, or print the rest to standard error`;
  return 'print only a number there, or JSON such as {"values": [0.5], "constraints": [-1]}';
}

/** Reads what a function returned. Throws the reason when that is no result. */
export function readResult(result: unknown): Evaluation {
  const answer = answerSchema.safeParse(result);
  if (answer.success) return evaluationIn(answer.data);
  const fix =
    unknownKeyIn(result) ??
    'return a number, a list of them, or one such as {"value": 0.5, "constraints": [-1]}';
  throw new Error(`the objective returned ${JSON.stringify(result ?? null).slice(0, SHOWN_LENGTH)}; ${fix}`);
}

export interface Answer {
  evaluation: Evaluation;
  line: string;
  /** An earlier line that reads as a result too. */
  rival?: string;
}

/** Reads the last of these plain lines, none of them blank or a report. Throws the reason when that is no answer. */
export function readAnswer(lines: readonly string[]): Answer {
  const line = lines[lines.length - 1];
  const rival = lines.slice(0, -1).findLast(isAnswer);
  const answer = answerSchema.safeParse(parseLoosely(line));
  if (answer.success) return { evaluation: evaluationIn(answer.data), line, rival };
  throw new Error(`the command's last line is ${quotedLine(line)}; ${fixFor(line, rival)}`);
}
