import { own } from '../../core/records.ts';
import type { Params, Value } from '../../core/space/parameter.ts';
import { CONSTANT_NAMES } from './built-ins.ts';
import { constantValue, fingerprint } from './fingerprint.ts';
import { tryParse } from './parse.ts';
import { referenceTo } from './program.ts';
import { assignedNames, type Formula, FormulaError, freeNamesIn, nodesIn, type Span } from './syntax.ts';
import { tokenise } from './tokens.ts';

/** The span is the number with its sign. */
export interface Constant extends Span {
  value: number;
  /** Set when the number is all that a line assigns: `k = 4`. */
  name?: string;
}

/** Editors call these functions on half-typed text, which has nothing to find or change. */
function readable(text: string, inherited?: string[]): Formula | undefined {
  const formula = tryParse(text, inherited);
  return formula instanceof FormulaError ? undefined : formula;
}

/** Spaces keep the new text from joining a neighbouring word, as it would in `1if x else 2`. */
function replaced(text: string, { from, to }: Span, replacement: string): string {
  const [before, after] = [text.slice(0, from), text.slice(to)];
  const gap = (neighbour: string): string => (/\w/.test(neighbour) ? ' ' : '');
  return before + gap(before.slice(-1)) + replacement + gap(after.slice(0, 1)) + after;
}

/** Makes the spans read a new parameter. If it is called `e` or `pi`, the built-in becomes `math.e`. */
function readingParameter(
  text: string,
  formula: Formula,
  spans: Span[],
  name: string,
  inherited: string[] = [],
): string {
  const reference = referenceTo(name, [...inherited, ...assignedNames(formula)]);
  const hidden = freeNamesIn(formula).filter(
    (node) => node.name === name && !node.quoted && CONSTANT_NAMES.includes(name),
  );
  return [
    ...spans.map((span) => ({ span, reference })),
    ...hidden.map((span) => ({ span, reference: `math.${name}` })),
  ]
    .sort((a, b) => b.span.from - a.span.from)
    .reduce((result, edit) => replaced(result, edit.span, edit.reference), text);
}

/** In the order of the text. */
export function constantsIn(text: string): Constant[] {
  const formula = readable(text);
  if (!formula) return [];
  const lineNames = new Map(formula.assignments.map(({ name, value }) => [value, name]));
  const constants: Constant[] = [];
  for (const node of nodesIn(formula)) {
    const [value, name] = [constantValue(node), lineNames.get(node)];
    const followsItsSign = node.from < (constants.at(-1)?.to ?? 0);
    if (typeof value !== 'number' || !Number.isFinite(value) || followsItsSign) continue;
    constants.push({ from: node.from, to: node.to, value: value + 0, ...(name !== undefined && { name }) });
  }
  return constants;
}

/** The texts in quotes. */
export function textsIn(text: string): string[] {
  return readable(text)
    ? tokenise(text).flatMap((token) => (token.kind === 'string' ? [token.text] : []))
    : [];
}

/** Takes the line's indentation, comment and line break with it, unless it shares the line. */
function withoutLine(text: string, { from, to }: Span): string {
  const [before, after] = [text.slice(0, from), text.slice(to)];
  if (/^\s*;/.test(after)) return before + after.replace(/^\s*; */, '');
  const indent = before.length - before.search(/[ \t]*$/);
  const startsLine = /^$|[\r\n]$/.test(before.slice(0, from - indent));
  return startsLine
    ? before.slice(0, from - indent) + after.replace(/^[^\r\n]*(?:\r\n?|\n)/, '')
    : before + after;
}

/** The formula reading the parameter `name` in place of the constant. `k = 4` goes away when `name` is `k`. */
export function promoteConstant(text: string, constant: Constant, name: string): string {
  const formula = readable(text);
  if (!formula) return text;
  const [line, ...others] = formula.assignments.filter((assignment) => assignment.name === name);
  if (line?.value.from === constant.from && constant.name === name && others.length === 0)
    return withoutLine(text, line);
  return readingParameter(text, formula, [constant], name);
}

/** Whether `after`, with these new parameters at these values, is the same computation as `before`. */
export function sameMeaning(before: string, after: string, values: Params): boolean {
  const [oldFormula, newFormula] = [readable(before), readable(after)];
  if (!oldFormula || !newFormula) return false;
  const [was, is] = [fingerprint(oldFormula, {}), fingerprint(newFormula, values)];
  const constantNow = (name: string): Value | undefined =>
    is.constants.has(name) ? is.constants.get(name) : own(values, name);
  return (
    was.steps === is.steps &&
    [...was.constants].every(([name, value]) => constantNow(name) === value) &&
    [...is.constants.keys()].every((name) => was.constants.has(name))
  );
}

/** The constant that `name` took the place of, when that is the whole edit. */
export function replacedConstant(before: string, after: string, name: string): number | undefined {
  const lost = new Map<number, number>();
  const tally = (text: string, change: number): void => {
    for (const { value } of constantsIn(text))
      lost.set(Math.abs(value), (lost.get(Math.abs(value)) ?? 0) + change);
  };
  tally(before, 1);
  tally(after, -1);
  const size = [...lost].find(([, count]) => count > 0)?.[0];
  if (size === undefined) return undefined;
  return [size, -size].find((value) => sameMeaning(before, after, { [name]: value }));
}

/**
 * Comments, strings, functions and the formula's own names stay as they are.
 * When `text` is a constraint, pass the `objective` too: the names that it assigns are not parameters.
 */
export function renameParameter(text: string, from: string, to: string, objective = ''): string {
  const outer = readable(objective);
  const inherited = outer ? assignedNames(outer) : [];
  const formula = readable(text, inherited);
  if (!formula || from === to) return text;
  const reads = freeNamesIn(formula).filter(({ name }) => name === from);
  return readingParameter(text, formula, reads, to, inherited);
}
