import { messageOf } from '../../core/errors.ts';
import type { Direction } from '../../core/study/trial.ts';
import { withoutModule } from '../../objectives/formula/built-ins.ts';
import { checkFormulas } from '../../objectives/formula/check.ts';
import { referenceTo } from '../../objectives/formula/program.ts';
import { Names } from './names.ts';
import { nameOf } from './read-suggestions.ts';
import {
  calledName,
  isSuggestion,
  type Piece,
  piecesIn,
  refuse,
  type Statement,
  scopeOf,
  statementsIn,
} from './statements.ts';
import { Values } from './values.ts';

export type Returned = { line: number; text: string } & (
  | { formula: string; directions: Direction[] }
  | { reason: string }
);

const NOT_ARITHMETIC = 'it needs more than arithmetic on the parameters';

const callsIn = (statement: Statement) => piecesIn(statement).filter(isSuggestion);

/** The names left of an assignment's sign, or of a loop's `in`. */
function assignedIn(statement: Statement): string[] {
  const signs = piecesIn(statement).filter(
    ({ kind, parent }) =>
      /^(AssignOp|UpdateOp|in)$/.test(kind) && /Statement$|^NamedExpression$/.test(parent?.kind ?? ''),
  );
  return signs.flatMap(({ node, parent }) =>
    (parent?.parts ?? []).flatMap((part) =>
      part.node.to <= node.from ? (part.text.match(/\w+/g) ?? []) : [],
    ),
  );
}

/** A formula has no lists or dicts, so what reads one is written out in full. */
function isBeyondFormulas(piece: Piece): boolean {
  if (piece.kind === 'MemberExpression')
    return (
      withoutModule(piece.text) === piece.text &&
      !/^(ArgList|AssignOp)$/.test(piece.node.nextSibling?.name ?? '')
    );
  const name = calledName(piece);
  const isOverList = /^(min|max)$/.test(name) && !piece.parts[1].node.getChild(',');
  return isSuggestion(piece) || isOverList || ['sum', 'len', 'get'].includes(name);
}

/** The statement as a formula's line, with each `suggest_*` call replaced by its parameter, and the names that it reads. */
function translated(statement: Statement, values: Values): { code: string; names: string[] } {
  const names: string[] = [];
  let [code, done] = ['', 0];
  for (const piece of piecesIn(statement)) {
    const { from, to } = piece.node;
    if (from < done) continue;
    if (piece.kind === 'VariableName') names.push(piece.text);
    if (!isBeyondFormulas(piece)) continue;
    code += statement.code.slice(done, from) + inFull(piece, values);
    done = to;
  }
  return { code: code + statement.code.slice(done, statement.end), names };
}

function inFull(piece: Piece, values: Values): string {
  try {
    return values.source(piece, (call) => referenceTo(nameOf(call, values)));
  } catch {
    return refuse(NOT_ARITHMETIC);
  }
}

/** The assignments that `result` depends on, and then its expression. Any other dependence is refused. */
function linesOf(result: Statement, statements: Statement[], parameters: string[]): string[] {
  const values = new Values(new Names(statements.flatMap(piecesIn)));
  const scope = scopeOf(result);
  const last = translated(result, values);
  const needed = new Set(last.names);
  const lines = [last.code.replace(/^return\s*/, '')];
  const inFunction = statements.filter((one) => scopeOf(one) === scope && one !== result);
  const inModule = scope ? statements.filter((one) => !scopeOf(one)) : [];
  for (const statement of [...inModule, ...inFunction].toReversed()) {
    if (
      /^(?:(?:if|else|elif)\b.*:\s*)?return\b/.test(statement.code) ||
      (statement === result.parent && statement !== scope)
    )
      refuse('what is returned depends on a branch');
    const name = assignedIn(statement).find((one) => needed.has(one));
    if (name === undefined) continue;
    const { code, names } = translated(statement, values);
    if (parameters.includes(name) && code.replace(/ /g, '') === `${name}=${name}`) continue;
    if (!new RegExp(`^${name} *=`).test(code) || statement.parent !== scopeOf(statement))
      refuse(`line ${statement.line} changes ${name} in a way that a formula cannot`);
    for (const used of names) needed.add(used);
    lines.unshift(code);
  }
  return lines;
}

/** What a pasted objective returns, as a formula of its parameters, or why it is none. Runs nothing. */
export function returnedFormula(text: string, parameters: string[]): Returned | undefined {
  const statements = statementsIn(text.split(/\r\n?|\n/));
  const scopes = new Set(statements.filter((one) => callsIn(one).length > 0).map(scopeOf));
  const result = statements.findLast((one) => /^return\b/.test(one.code) && scopes.has(scopeOf(one)));
  if (!result) return undefined;
  const place = { line: result.line, text: result.code.slice(0, result.end) };
  try {
    const formula = linesOf(result, statements, parameters).join('\n');
    const { diagnostics, objectives } = checkFormulas({ spec: { formula }, constraints: [], parameters });
    if (diagnostics.length > 0) refuse(NOT_ARITHMETIC);
    const study = statements.find(({ code }) => code.includes('create_study('))?.code ?? '';
    const named = study.match(/m(?:in|ax)imize/gi) ?? [];
    const directions = Array.from(
      { length: objectives },
      (_, at): Direction => (/max/i.test(named[at] ?? '') ? 'maximize' : 'minimize'),
    );
    return { ...place, formula, directions };
  } catch (error) {
    return { ...place, reason: messageOf(error) };
  }
}
