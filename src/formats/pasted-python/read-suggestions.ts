import { formatCount } from '../../core/format.ts';
import { LIMITS } from '../../core/limits.ts';
import { own } from '../../core/records.ts';
import { numericLattice } from '../../core/space/lattice.ts';
import type { Use } from '../../core/space/library-rules.ts';
import { type NumericParameter, type Parameter, sameRange, type Value } from '../../core/space/parameter.ts';
import { parameterProblem } from '../../core/space/problems.ts';
import { isText } from '../../core/space/value.ts';
import { conditionOf, type Guard, type Route, Routes, some } from './conditions.ts';
import { Names } from './names.ts';
import {
  argumentsOf,
  calledName,
  isSuggestion,
  type Piece,
  piecesIn,
  refuse,
  statementsIn,
} from './statements.ts';
import { plainly, usesOf } from './uses.ts';
import { Values } from './values.ts';

export interface Suggestions {
  parameters: [name: string, parameter: Parameter][];
  unread: { line: number; text: string; reason: string }[];
  uses: Map<string, Use>;
  /** The trials that `study.optimize` is asked for, unless its sampler stops by itself. */
  trials?: number;
}

const MOST_CHARACTERS = 200_000;
const MOST_COUNTS = 50;

/** Each method's arguments in order; those before the `|` are required. */
const SIGNATURES: Record<string, string> = {
  suggest_float: 'name low high | step log',
  suggest_int: 'name low high | step log',
  suggest_categorical: 'name choices',
  suggest_uniform: 'name low high',
  suggest_loguniform: 'name low high',
  suggest_discrete_uniform: 'name low high q',
};

const nameIn = (call: Piece, given = argumentsOf(call)): Piece | undefined =>
  given.find(([key], index) => key === 'name' || (!key && index === 0))?.[1];

export function nameOf(call: Piece, values: Values): string {
  const written = nameIn(call);
  const piece = written && !written.text.startsWith('*') ? written : nameIn(call, values.argumentsOf(call));
  const name = piece && values.value(piece);
  return isText(name) ? String(name) : refuse('it has no name; give one in quotes as the first argument');
}

function rangeOf(call: Piece, values: Values): Parameter {
  const method = calledName(call);
  const [required, optional = []] = SIGNATURES[method].split(' | ').map((names) => names.split(' '));
  const keys = [...required, ...optional];
  const given = new Map<string, Piece>();
  values.argumentsOf(call).forEach(([keyword, piece], index) => {
    const key = keyword ?? keys[index];
    if (!keys.includes(key) || given.has(key))
      refuse(`${method} takes ${keys.join(', ')}, once each; remove ${keyword ?? piece.text}`);
    given.set(key, piece);
  });
  const argument = (key: string) => given.get(key) ?? refuse(`${key} is missing; add it`);
  const read = (key: string) =>
    given.has(key) || required.includes(key) ? values.value(argument(key)) : null;
  const number = (key: string): number => {
    const value = read(key);
    return typeof value === 'number' ? value : refuse(`${key} is not a number; write one`);
  };
  if (method === 'suggest_categorical')
    return { type: 'categorical', choices: values.choices(argument('choices')) };
  const range: NumericParameter = {
    type: method === 'suggest_int' ? 'int' : 'float',
    low: number('low'),
    high: number('high'),
  };
  if (method === 'suggest_loguniform' || read('log')) range.log = true;
  if (keys.includes('q')) range.step = number('q');
  else if (read('step') !== null) range.step = number('step');
  return range;
}

function parameterOf(call: Piece, values: Values): Parameter {
  const parameter = rangeOf(call, values);
  const problem = parameterProblem(parameter);
  return problem ? refuse(problem.message) : parameter;
}

/** A condition lists its parent's values, so an int can be one only if it has few. */
function parentOf(call: Piece, values: Values): [name: string, choices: Value[]] {
  const [name, parameter] = [nameOf(call, values), parameterOf(call, values)];
  if (parameter.type === 'categorical') return [name, parameter.choices];
  const lattice = numericLattice(parameter);
  if (parameter.type !== 'int' || !lattice || lattice.size > MOST_COUNTS)
    refuse(
      `it depends on "${name}", which has too many values to follow; make that an int of at most ${MOST_COUNTS}`,
    );
  return [name, Array.from({ length: lattice.size }, (_, index) => lattice.at(index))];
}

function lineOf({ node, statement }: Piece): number {
  return statement.line + statement.code.slice(0, node.from).split('\n').length - 1;
}

function reasonOf(error: unknown): string {
  if (error instanceof RangeError) return 'the code is nested too deeply to follow; simplify it';
  const message = error instanceof Error ? error.message : String(error);
  return message.includes(';') ? message : `${message}; write a plain value`;
}

/** The parameters that pasted Optuna code suggests, parents first, and each call that cannot be read. Runs nothing. */
export function readSuggestions(text: string): Suggestions {
  if (text.length > MOST_CHARACTERS) {
    const reason = `the limit is ${formatCount(MOST_CHARACTERS)} characters; paste only the objective`;
    return {
      parameters: [],
      unread: [{ line: 1, text: text.slice(0, 80).split(/[\r\n]/)[0], reason }],
      uses: new Map(),
    };
  }
  const lines = text.split(/\r\n?|\n/);
  const unread: Suggestions['unread'] = [];
  const said = new Set<string>();
  // Each round of a loop may fail for the same reason.
  const report = (line: number, reason: string): void => {
    if (!said.has(`${line} ${reason}`)) unread.push({ line, text: lines[line - 1].trim(), reason });
    said.add(`${line} ${reason}`);
  };
  const statements = statementsIn(lines);
  for (const { root, code, line } of statements) {
    if (root) continue;
    code.split('\n').forEach((part, offset) => {
      if (/(?<!def )\bsuggest_\w+\s*\(/.test(part))
        report(
          line + offset,
          `the statement on line ${line} is not valid Python; check its brackets, quotes and commas`,
        );
    });
  }

  const pieces = statements.flatMap(piecesIn);
  const values = new Values(new Names(pieces));
  const routes = new Routes(pieces, values, parentOf);
  const helpers = new Set(statements.map(({ code }) => /^def (suggest_\w+)/.exec(code)?.[1]));
  const found = new Map<string, { line: number; call: Piece; parameter: Parameter; guard: Guard }[]>();
  // A name is read whole or not at all: a part would have the wrong range or condition.
  const spoiled = new Map<string, string>();
  const fail = (line: number, error: unknown, name?: Value): void => {
    report(line, reasonOf(error));
    if (typeof name === 'string' && !spoiled.has(name))
      spoiled.set(name, `"${name}" is also suggested on line ${line}, which cannot be read; fix that line`);
  };
  const note = (call: Piece, { bound, values: known, guard }: Route, name: string): void => {
    const line = lineOf(call);
    const parameter = parameterOf(call.within(bound), known);
    const uses = found.get(name) ?? [];
    if (uses[0] && !sameRange(uses[0].parameter, parameter)) {
      const where =
        uses[0].line === line ? `from time to time on line ${line}` : `on lines ${uses[0].line} and ${line}`;
      const reason = `"${name}" has different ranges ${where}; give each a name of its own`;
      spoiled.set(name, reason);
      refuse(reason);
    }
    uses.push({ line, call, parameter, guard });
    found.set(name, uses);
  };
  for (const piece of pieces) {
    if (
      piece.kind === 'PropertyName' &&
      own(SIGNATURES, piece.text) &&
      piece.node.parent?.nextSibling?.name !== 'ArgList'
    )
      report(lineOf(piece), `${piece.text} is not called here; call it directly, with its arguments`);
    const method = calledName(piece);
    if (!isSuggestion(piece) || (helpers.has(method) && !own(SIGNATURES, method))) continue;
    try {
      if (!own(SIGNATURES, method))
        refuse(
          `${method} is unknown; paste its definition, or use suggest_float, suggest_int or suggest_categorical`,
        );
      if (piece.node.to > piece.statement.end)
        refuse('the call is cut off; paste it up to its closing bracket');
      const named = routes
        .to(piece)
        .flatMap((route) => routes.cases(route, (one) => nameOf(piece.within(one.bound), one.values)));
      for (const [route, name] of named) {
        try {
          note(piece, route, name);
        } catch (error) {
          fail(lineOf(piece), error, name);
        }
      }
    } catch (error) {
      const written = nameIn(piece);
      fail(lineOf(piece), error, written && plainly(values, written));
    }
  }

  const declared = new Map<string, Parameter>();
  const seen = new Set<string>();
  const unreadParent = (name: string) =>
    refuse(`it depends on "${name}", which cannot be read; fix that first`);
  const declare = (name: string): void => {
    const uses = found.get(name);
    if (!uses || seen.has(name)) return;
    seen.add(name);
    try {
      const fault = spoiled.get(name);
      if (fault) refuse(fault);
      const when = conditionOf(some(uses.map(({ guard }) => guard)));
      for (const parent of Object.keys(when)) {
        declare(parent);
        if (!declared.has(parent)) unreadParent(parent);
      }
      if (declared.size >= LIMITS.parameters)
        refuse(`the limit is ${LIMITS.parameters} parameters; remove some`);
      declared.set(name, { ...uses[0].parameter, ...(Object.keys(when).length > 0 && { when }) });
    } catch (error) {
      for (const { line } of uses) report(line, reasonOf(error));
    }
  };
  for (const name of found.keys()) declare(name);
  const calls = new Map(
    [...found].flatMap(([name, [{ call }]]) => (declared.has(name) ? [[name, call]] : [])),
  );
  const [run, ...others] = pieces.filter((piece) => calledName(piece) === 'optimize');
  const count =
    run &&
    others.length === 0 &&
    argumentsOf(run).find(([key], at) => key === 'n_trials' || (!key && at === 1));
  const trials = count && !/(Grid|BruteForce)Sampler/.test(text) && plainly(values, count[1]);
  return {
    parameters: [...declared],
    unread: unread.sort((a, b) => a.line - b.line),
    uses: usesOf(calls, statements, pieces, values),
    trials: typeof trials === 'number' ? trials : undefined,
  };
}
