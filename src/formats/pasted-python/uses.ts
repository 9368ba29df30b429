// What the code does with each suggestion, for the rules that look for mistakes in a space.

import type { Use } from '../../core/space/library-rules.ts';
import type { Params, Value } from '../../core/space/parameter.ts';
import { blocksOf, calledName, encloses, type Piece, type Statement, scopeOf } from './statements.ts';
import type { Values } from './values.ts';

const unquoted = (text: string): string => text.replace(/^["']|["']$/g, '');

/** The variable that a piece is assigned to. */
function variableOf({ parent }: Piece): string | undefined {
  const target = parent?.kind === 'AssignStatement' ? parent.parts[0] : undefined;
  return target?.kind === 'VariableName' ? target.text : undefined;
}

/** The keyword, the dict key or the attribute that a piece is given to. */
function keyOf({ node, statement, parent }: Piece): string | undefined {
  const key = ['AssignOp', ':'].includes(node.prevSibling?.name ?? '') && node.prevSibling?.prevSibling;
  if (!key || (parent?.kind === 'AssignStatement' && key.name !== 'MemberExpression')) return undefined;
  return /(\w+)\W*$/.exec(unquoted(statement.code.slice(key.from, key.to)))?.[1];
}

function isOperand({ parent, node }: Piece): boolean {
  const caller = parent?.kind === 'ArgList' && parent.parent ? calledName(parent.parent) : '';
  return (
    /^(Binary|Unary|Member)Expression$/.test(parent?.kind ?? '') ||
    node.prevSibling?.name === 'if' ||
    ['int', 'round', 'min', 'max', 'abs', 'exp', 'pow', 'floor', 'ceil'].includes(caller)
  );
}

/** Undefined where it is only known when the code runs. */
export function plainly(values: Values, piece: Piece): Value | undefined {
  try {
    return values.value(piece);
  } catch {
    return undefined;
  }
}

export function usesOf(
  calls: ReadonlyMap<string, Piece>,
  statements: Statement[],
  pieces: Piece[],
  values: Values,
): Map<string, Use> {
  const references = pieces.filter(
    ({ kind, node }) =>
      /^(VariableName|MemberExpression)$/.test(kind) && node.nextSibling?.name !== 'AssignOp',
  );
  const below = ({ statement }: Piece, isIt: (text: string) => boolean): Piece[] =>
    references.filter(
      (one) =>
        one.statement.line > statement.line &&
        isIt(one.text) &&
        scopeOf(one.statement) === scopeOf(statement),
    );

  const codes = new Map<Statement | undefined, string>();
  const codeOf = (block?: Statement): string => {
    const inside = (): Statement[] => statements.filter((one) => one === block || encloses(block, one));
    codes.set(
      block,
      codes.get(block) ??
        inside()
          .map(({ code }) => code)
          .join('\n'),
    );
    return codes.get(block) ?? '';
  };

  const constants = new Map<string, Params>();
  /** Those of a dict or a call, and of any call that the dict is unpacked into. */
  const constantsOf = (holder: Piece): Params => {
    const id = `${holder.statement.line} ${holder.node.from}`;
    const variable = variableOf(holder.kind === 'ArgList' ? (holder.parent ?? holder) : holder);
    const read = (): Params => {
      const unpackers = below(holder, (text) => text === variable).flatMap(({ node, parent }) =>
        node.prevSibling?.name === '**' && parent ? parent : [],
      );
      const entries = [holder, ...unpackers].flatMap(({ parts }) =>
        parts.map((part) => [keyOf(part), part] as const),
      );
      return Object.fromEntries(
        entries.flatMap(([key, part]) => {
          const value = key === undefined ? key : plainly(values, part);
          return value === undefined ? [] : [[key, value]];
        }),
      );
    };
    constants.set(id, constants.get(id) ?? read());
    return constants.get(id) ?? {};
  };

  const useOf = (call: Piece): Use => {
    const { statement, parent } = call;
    const whole =
      parent?.kind === 'ConditionalExpression' && call.node.prevSibling?.name !== 'if' ? parent : call;
    const variable = variableOf(whole);
    const places = [whole, ...below(whole, (text) => text === variable)];
    const passed = places.find((place) => keyOf(place) !== undefined);
    const passedAs = passed && keyOf(passed);
    const lookUps = below(
      whole,
      (text) => passedAs !== undefined && text.replaceAll("'", '"').endsWith(`["${passedAs}"]`),
    );
    return {
      passedAs,
      isHandled: [...places, ...lookUps].some(isOperand),
      constants: passed?.parent && passed.parent.kind !== 'AssignStatement' ? constantsOf(passed.parent) : {},
      scope: scopeOf(statement)?.line,
      blocks: [...blocksOf(statement), undefined].map((block) => codeOf(block)),
    };
  };
  return new Map([...calls].map(([name, call]) => [name, useOf(call)]));
}
