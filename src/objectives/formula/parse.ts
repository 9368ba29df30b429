import { LIMITS } from '../../core/limits.ts';
import { recent } from '../../core/recent.ts';
import { Cursor, ExpressionParser } from './expression-parser.ts';
import { type Assignment, type Expression, type Formula, FormulaError } from './syntax.ts';
import { CLOSING_BRACKET, tokenise } from './tokens.ts';

/** Whether the rest of the line is one `(a, b)` or `[a, b]`. */
function seesWrappedResults(cursor: Cursor): boolean {
  if (!cursor.sees('(') && !cursor.sees('[')) return false;
  let [depth, ahead, hasComma] = [0, 0, false];
  do {
    for (const [opener, closer] of Object.entries(CLOSING_BRACKET)) {
      depth += Number(cursor.sees(opener, ahead)) - Number(cursor.sees(closer, ahead));
    }
    hasComma ||= depth === 1 && cursor.sees(',', ahead);
    ahead++;
  } while (depth > 0);
  return hasComma && cursor.atLineEnd(ahead);
}

function parseResults(cursor: Cursor, parser: ExpressionParser): Expression[] {
  cursor.accept('return');
  if (seesWrappedResults(cursor)) return parser.list();
  const results = [parser.expression()];
  while (cursor.accept(',') && !cursor.atLineEnd()) results.push(parser.expression());
  return results;
}

function skipBlankLines(cursor: Cursor): void {
  while (cursor.peek().kind === 'newline') cursor.take();
  const { kind, text } = cursor.peek();
  if (kind === 'name' && (text === 'import' || text === 'from') && cursor.peek(1).kind === 'name')
    throw new FormulaError('math and numpy functions need no import; remove this line', cursor.peek());
}

function endLine(cursor: Cursor): void {
  if (!cursor.atLineEnd()) throw cursor.unexpected();
  skipBlankLines(cursor);
}

/** An indented last line such as `+ y` was meant to go on from the line above, but would be the whole value. */
function refuseContinuation(text: string, cursor: Cursor, above: Assignment | undefined): void {
  if (!above || (!cursor.sees('+') && !cursor.sees('-'))) return;
  const indentAt = (offset: number): number =>
    text
      .slice(0, offset)
      .split(/[\r\n]/)
      .at(-1)
      ?.match(/^\s*/)?.[0].length ?? 0;
  if (indentAt(cursor.peek().from) <= indentAt(above.from)) return;
  throw new FormulaError(
    'this line does not go on from the one above; put brackets around both, or remove the indentation',
    cursor.peek(),
  );
}

/**
 * `inherited` are names that are assigned already: the objective's, for a constraint.
 * Throws a `FormulaError` for the first fault.
 */
function parseFormula(text: string, inherited: readonly string[]): Formula {
  const cursor = new Cursor(tokenise(text));
  const locals = new Set(inherited);
  const parser = new ExpressionParser(cursor, locals);
  const assignments: Assignment[] = [];
  skipBlankLines(cursor);
  while (cursor.peek().kind === 'name' && cursor.sees('=', 1)) {
    const target = cursor.take();
    cursor.take();
    assignments.push({ name: target.text, value: parser.expression(), ...cursor.spanFrom(target) });
    locals.add(target.text);
    endLine(cursor);
  }
  if (cursor.atLineEnd()) {
    const last = assignments.at(-1);
    throw last
      ? new FormulaError(`the last line must be the value; add a line with just ${last.name}`, last)
      : new FormulaError('the formula is empty; write a value, like x**2', cursor.peek());
  }
  refuseContinuation(text, cursor, assignments.at(-1));
  const start = cursor.peek();
  const results = parseResults(cursor, parser);
  const span = cursor.spanFrom(start);
  endLine(cursor);
  if (!cursor.atLineEnd()) {
    throw new FormulaError(
      'only the last line can be an expression on its own; write name = ... here, or use brackets to go on over several lines',
      span,
    );
  }
  if (results.length > LIMITS.objectives)
    throw new FormulaError(`the limit is ${LIMITS.objectives} objectives; remove some`, span);
  return { assignments, results };
}

// A dragged wall has the plan checked on every frame, and the map compares its formula with the gallery's.
const parsed = recent<Formula | FormulaError>(32);

/** The formula, or its first fault. */
export function tryParse(text: string, inherited: readonly string[] = []): Formula | FormulaError {
  return parsed(`${inherited}:${text}`, () => {
    try {
      return parseFormula(text, inherited);
    } catch (error) {
      if (error instanceof FormulaError) return error;
      throw error;
    }
  });
}
