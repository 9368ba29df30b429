import { formatCount } from '../../core/format.ts';
import { LIMITS } from '../../core/limits.ts';
import { own } from '../../core/records.ts';
import { type NumericParameter, type Parameter, sameRange, type Value } from '../../core/space/parameter.ts';
import { parameterProblem } from '../../core/space/problems.ts';
import { isText } from '../../core/space/value.ts';
import { conditionOf, type Guard, Guards, some } from './conditions.ts';
import { argumentsOf, calledName, type Piece, piecesIn, statementsIn } from './statements.ts';
import { refuse, Values } from './values.ts';

interface Suggestions {
  parameters: [name: string, parameter: Parameter][];
  unread: { line: number; text: string; reason: string }[];
}

const MOST_CHARACTERS = 200_000;

/** Each method's arguments in order; those before the `|` are required. */
const SIGNATURES: Record<string, string> = {
  suggest_float: 'name low high | step log',
  suggest_int: 'name low high | step log',
  suggest_categorical: 'name choices',
  suggest_uniform: 'name low high',
  suggest_loguniform: 'name low high',
  suggest_discrete_uniform: 'name low high q',
};

export function nameOf(call: Piece, values: Values): string {
  const piece = argumentsOf(call).find(([key], index) => key === 'name' || (!key && index === 0))?.[1];
  const name = piece && values.value(piece);
  return isText(name) ? String(name) : refuse('it has no name; give one in quotes as the first argument');
}

function parameterOf(call: Piece, values: Values): Parameter {
  const method = calledName(call);
  const [required, optional = []] = SIGNATURES[method].split(' | ').map((names) => names.split(' '));
  const keys = [...required, ...optional];
  const given = new Map<string, Piece>();
  argumentsOf(call).forEach(([keyword, piece], index) => {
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
    return { parameters: [], unread: [{ line: 1, text: text.slice(0, 80).split(/[\r\n]/)[0], reason }] };
  }
  const lines = text.split(/\r\n?|\n/);
  const unread: Suggestions['unread'] = [];
  const report = (line: number, reason: string) =>
    unread.push({ line, text: lines[line - 1].trim(), reason });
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
  const values = new Values(pieces);
  const guards = new Guards(pieces, values, (call) =>
    calledName(call) === 'suggest_categorical' ? nameOf(call, values) : refuse('it is not categorical'),
  );
  const helpers = new Set(statements.map(({ code }) => /^def (suggest_\w+)/.exec(code)?.[1]));
  const found = new Map<string, { line: number; parameter: Parameter; guard: Guard }[]>();
  // A name is read whole or not at all: a part would have the wrong range or condition.
  const spoiled = new Map<string, string>();
  for (const piece of pieces) {
    if (
      piece.kind === 'PropertyName' &&
      own(SIGNATURES, piece.text) &&
      piece.node.parent?.nextSibling?.name !== 'ArgList'
    )
      report(lineOf(piece), `${piece.text} is not called here; call it directly, with its arguments`);
    const method = calledName(piece);
    if (!method.startsWith('suggest_') || (helpers.has(method) && !own(SIGNATURES, method))) continue;
    const line = lineOf(piece);
    let name: string | undefined;
    try {
      if (!own(SIGNATURES, method))
        refuse(
          `${method} is unknown; paste its definition, or use suggest_float, suggest_int or suggest_categorical`,
        );
      if (piece.node.to > piece.statement.end)
        refuse('the call is cut off; paste it up to its closing bracket');
      if (argumentsOf(piece).some(([, { text }]) => text.startsWith('*')))
        refuse('its arguments are unpacked with *; write them out');
      name = nameOf(piece, values);
      const parameter = parameterOf(piece, values);
      const problem = parameterProblem(parameter);
      if (problem) refuse(problem.message);
      const uses = found.get(name) ?? [];
      if (uses[0] && !sameRange(uses[0].parameter, parameter)) {
        const reason = `"${name}" has different ranges on lines ${uses[0].line} and ${line}; give each a name of its own`;
        spoiled.set(name, reason);
        refuse(reason);
      }
      uses.push({ line, parameter, guard: guards.of(piece) });
      found.set(name, uses);
    } catch (error) {
      report(line, reasonOf(error));
      if (name !== undefined && !spoiled.has(name))
        spoiled.set(name, `"${name}" is also suggested on line ${line}, which cannot be read; fix that line`);
    }
  }

  const declared = new Map<string, Parameter>();
  const seen = new Set<string>();
  const unreadParent = (name: string) =>
    refuse(`it depends on "${name}", which cannot be read; fix that first`);
  const choicesOf = (name: string): Value[] => {
    const parameter = spoiled.has(name) ? undefined : found.get(name)?.[0].parameter;
    return parameter?.type === 'categorical' ? parameter.choices : unreadParent(name);
  };
  const declare = (name: string): void => {
    const uses = found.get(name);
    if (!uses || seen.has(name)) return;
    seen.add(name);
    try {
      const fault = spoiled.get(name);
      if (fault) refuse(fault);
      const when = conditionOf(some(uses.map(({ guard }) => guard)), choicesOf);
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
  return { parameters: [...declared], unread: unread.sort((a, b) => a.line - b.line) };
}
