import type { Condition, Params, Value } from '../../core/space/parameter.ts';
import { isTrue } from '../../objectives/formula/operators.ts';
import { calledName, Piece, type Statement, scopeOf } from './statements.ts';
import { evaluator, refuse, type Values } from './values.ts';

/** Whether some code runs, as a function of the categorical `parents`. */
export interface Guard {
  parents: string[];
  holds(params: Params): boolean;
}

const MOST_COMBINATIONS = 10_000;

const not = ({ parents, holds }: Guard): Guard => ({ parents, holds: (params) => !holds(params) });
const all = (guards: Guard[]): Guard => ({
  parents: [...new Set(guards.flatMap(({ parents }) => parents))],
  holds: (params) => guards.every(({ holds }) => holds(params)),
});
export const some = (guards: Guard[]): Guard => not(all(guards.map(not)));

/** Finds what has to be true for a piece of the paste to run. */
export class Guards {
  private readonly returns: Piece[];
  private readonly calls: Piece[];
  private readonly tests = new Map<Statement, Guard>();
  private readonly entries = new Map<Statement, Guard>();

  constructor(
    pieces: Piece[],
    private readonly values: Values,
    private readonly categoricalName: (call: Piece) => string,
  ) {
    this.returns = pieces.filter(({ kind }) => kind === 'ReturnStatement');
    this.calls = pieces.filter(({ kind, statement }) => kind === 'CallExpression' && scopeOf(statement));
  }

  of(piece: Piece): Guard {
    const scope = scopeOf(piece.statement);
    const exits = this.returns.filter(
      ({ statement }) => scope && statement.line < piece.statement.line && scopeOf(statement) === scope,
    );
    return all([
      this.path(piece),
      ...exits.map((exit) => not(this.path(exit))),
      ...(scope ? [this.entry(scope)] : []),
    ]);
  }

  /** A helper function runs only when one of its calls does. */
  private entry(scope: Statement): Guard {
    const known = this.entries.get(scope);
    if (known) return known;
    const name = /(?:def|class)\s+(\w+)/.exec(scope.code)?.[1];
    const calls = this.calls.filter((call) => calledName(call) === name && scopeOf(call.statement) !== scope);
    const guard = calls.length > 0 ? some(calls.map((call) => this.of(call))) : all([]);
    this.entries.set(scope, guard);
    return guard;
  }

  private test(piece: Piece): Guard {
    const parents: string[] = [];
    try {
      const evaluate = evaluator(
        this.values.source(piece, (call) => {
          parents.push(this.categoricalName(call));
          return `params[${JSON.stringify(parents.at(-1))}]`;
        }),
      );
      return { parents, holds: (params) => isTrue(evaluate(params)) };
    } catch {
      return refuse(
        `the condition on line ${piece.statement.line} cannot be expressed; test only categorical suggestions that can be read, or move the call out of it`,
      );
    }
  }

  private header(block: Statement): Guard {
    const [, test] = block.root?.firstChild ? new Piece(block.root.firstChild, block).parts : [];
    if (!test || !['if', 'elif', 'else'].includes(block.keyword ?? ''))
      refuse(
        `nothing says when the block on line ${block.line} runs; move the call out of it, or under an indented "if"`,
      );
    const guard = this.tests.get(block) ?? this.test(test);
    this.tests.set(block, guard);
    return guard;
  }

  private branchesAbove(block: Statement): Guard[] {
    if (block.keyword !== 'elif' && block.keyword !== 'else') return [];
    const previous =
      block.previous ?? refuse(`the "${block.keyword}" on line ${block.line} has no "if"; paste that too`);
    return [...this.branchesAbove(previous), not(this.header(previous))];
  }

  private body(block: Statement): Guard[] {
    if (['def', 'class', 'with', 'try', 'finally'].includes(block.keyword ?? '')) return [];
    if (block.keyword === 'for' || block.keyword === 'while') refuse(IN_LOOP);
    return [...this.branchesAbove(block), this.header(block)];
  }

  private path(piece: Piece): Guard {
    const { statement } = piece;
    const guards = this.branchesAbove(statement);
    for (let inner = piece, outer = piece.parent; outer; inner = outer, outer = outer.parent) {
      // Listing a long dict's parts for each of its entries would take quadratic time.
      if (['DictionaryExpression', 'ArrayExpression', 'TupleExpression'].includes(outer.kind)) continue;
      const [first, operator, second] = outer.parts;
      const isFirst = inner.node.from === first.node.from;
      if (inner.kind === 'Body') guards.push(...this.body(statement));
      else if (
        outer.kind !== 'ForStatement' &&
        outer.node.getChild('for') &&
        inner.node.prevSibling?.name !== 'in'
      )
        refuse(IN_LOOP);
      else if (outer.kind === 'ConditionalExpression' && inner.node.from !== second.node.from)
        guards.push(isFirst ? this.test(second) : not(this.test(second)));
      else if (!isFirst && operator?.kind === 'and') guards.push(this.test(first));
      else if (!isFirst && operator?.kind === 'or') guards.push(not(this.test(first)));
    }
    const scope = scopeOf(statement);
    for (let block = statement.parent; block && block !== scope; block = block.parent)
      guards.unshift(...this.body(block));
    return all(guards);
  }
}

const IN_LOOP = 'it depends on a loop, which may run any number of times; move the call above the loop';

/** Tries every combination of the parents' choices: a `when` fits only if those that pass form a full grid. */
export function conditionOf({ parents, holds }: Guard, choicesOf: (name: string) => Value[]): Condition {
  const choices = parents.map(choicesOf);
  const size = (lists: Value[][]) => lists.reduce((product, { length }) => product * length, 1);
  if (size(choices) > MOST_COMBINATIONS) refuse('its condition tests too many choices at once; simplify it');
  const passing = choices
    .reduce<Value[][]>((rows, values) => rows.flatMap((row) => values.map((value) => [...row, value])), [[]])
    .filter((row) => holds(Object.fromEntries(parents.map((name, index) => [name, row[index]]))));
  if (passing.length === 0) refuse('its condition is never true; check the values that it tests');
  const used = choices.map((values, index) =>
    values.filter((value) => passing.some((row) => row[index] === value)),
  );
  if (size(used) !== passing.length)
    refuse(
      `its condition needs an "or" across ${parents.join(' and ')}, which cannot be expressed; give each case a name of its own`,
    );
  return Object.fromEntries(
    parents.flatMap((name, index) =>
      used[index].length < choices[index].length ? [[name, used[index]]] : [],
    ),
  );
}
