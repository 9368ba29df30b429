// When a piece of the paste runs, and how often: through branches, loops and calls of helper functions.

import { InputError, messageOf } from '../../core/errors.ts';
import type { Condition, Params, Value } from '../../core/space/parameter.ts';
import { isTrue } from '../../objectives/formula/operators.ts';
import {
  argumentsOf,
  type Bound,
  blocksOf,
  calledName,
  encloses,
  isLoop,
  Piece,
  refuse,
  type Statement,
  scopeOf,
} from './statements.ts';
import {
  binding,
  type Clause,
  clausesOf,
  evaluator,
  MOST_ROUNDS,
  TOO_MANY_ROUNDS,
  Undecided,
  type Values,
} from './values.ts';

/** A suggestion with few values, which a condition can name. */
type Parent = [name: string, choices: Value[]];

/** Whether some code runs, as a function of the `parents`. */
export interface Guard {
  parents: Map<string, Value[]>;
  holds(params: Params): boolean;
}

/** One way to reach a piece: in one round of each loop, from one call of its function. */
export interface Route {
  bound: Bound;
  values: Values;
  guard: Guard;
}

const MOST_COMBINATIONS = 10_000;

const not = ({ parents, holds }: Guard): Guard => ({ parents, holds: (params) => !holds(params) });
const all = (guards: Guard[]): Guard => ({
  parents: new Map(guards.flatMap(({ parents }) => [...parents])),
  holds: (params) => guards.every(({ holds }) => holds(params)),
});
export const some = (guards: Guard[]): Guard => not(all(guards.map(not)));

const size = (lists: Value[][]): number => lists.reduce((product, { length }) => product * length, 1);

/** The combinations of the parents' choices under which it holds. */
function passing({ parents, holds }: Guard): Value[][] {
  const [names, choices] = [[...parents.keys()], [...parents.values()]];
  if (size(choices) > MOST_COMBINATIONS) refuse('its condition tests too many choices at once; simplify it');
  return choices
    .reduce<Value[][]>((rows, values) => rows.flatMap((row) => values.map((value) => [...row, value])), [[]])
    .filter((row) => holds(Object.fromEntries(names.map((name, index) => [name, row[index]]))));
}

/** Nothing, if the route cannot be taken then. */
function narrowed(route: Route, guard: Guard): Route[] {
  const both = all([route.guard, guard]);
  return passing(both).length > 0 ? [{ ...route, guard: both }] : [];
}

const NEVER = 'its condition is never true; check the values that it tests';
const IN_LOOP = 'it depends on a loop, which may run any number of times; move the call above the loop';

const statementPiece = (block: Statement): Piece | undefined =>
  block.root?.firstChild ? new Piece(block.root.firstChild, block) : undefined;

function header(block: Statement, wanted: boolean): Clause {
  const [, test] = statementPiece(block)?.parts ?? [];
  if (!test || !['if', 'elif', 'else'].includes(block.keyword ?? ''))
    refuse(
      `nothing says when the block on line ${block.line} runs; move the call out of it, or under an indented "if"`,
    );
  return { test, wanted };
}

function branchesAbove(block: Statement): Clause[] {
  if (block.keyword !== 'elif' && block.keyword !== 'else') return [];
  const previous =
    block.previous ?? refuse(`the "${block.keyword}" on line ${block.line} has no "if"; paste that too`);
  return [...branchesAbove(previous), header(previous, false)];
}

function body(block: Statement): Clause[] {
  if (['def', 'class', 'with', 'try', 'finally'].includes(block.keyword ?? '')) return [];
  if (!isLoop(block)) return [...branchesAbove(block), header(block, true)];
  const loop = block.keyword === 'for' && statementPiece(block);
  return loop ? clausesOf(loop) : refuse(IN_LOOP);
}

/** The tests and loops round a piece within its function, from the outermost. */
function clausesRound(piece: Piece): Clause[] {
  const { statement } = piece;
  const clauses: Clause[] = [];
  for (let inner = piece, outer = piece.parent; outer; inner = outer, outer = outer.parent) {
    // Listing a long dict's parts for each of its entries would take quadratic time.
    if (['DictionaryExpression', 'ArrayExpression', 'TupleExpression'].includes(outer.kind)) continue;
    const [first, operator, second] = outer.parts;
    const isFirst = inner.node.from === first.node.from;
    if (inner.kind === 'Body') clauses.unshift(...body(statement));
    else if (outer.kind !== 'ForStatement' && outer.node.getChild('for')) {
      // A piece within the clauses is under those before it only.
      const isInClauses = inner.node.from > Number(outer.node.getChild('for')?.from);
      const endOf = (clause: Clause): number => ('test' in clause ? clause.test : clause.iterable).node.to;
      clauses.unshift(
        ...clausesOf(outer).filter((clause) => !isInClauses || endOf(clause) <= inner.node.from),
      );
    } else if (outer.kind === 'ConditionalExpression' && inner.node.from !== second.node.from)
      clauses.unshift({ test: second, wanted: isFirst });
    else if (!isFirst && (operator?.kind === 'and' || operator?.kind === 'or'))
      clauses.unshift({ test: first, wanted: operator.kind === 'and' });
  }
  const blocks = blocksOf(statement).filter((block) => scopeOf(block) === scopeOf(statement));
  return [...blocks.toReversed().flatMap(body), ...branchesAbove(statement), ...clauses];
}

/** A function's parameters, with what one call gives them or else their defaults. */
function argumentsBound(definition: Statement, call: Piece): Bound {
  const list = statementPiece(definition)?.parts.find(({ kind }) => kind === 'ParamList');
  const parts =
    list?.parts.filter(({ kind, text }) => kind !== 'TypeDef' && text !== 'self' && text !== 'cls') ?? [];
  const names = parts.filter(
    ({ kind }, at) => kind === 'VariableName' && !/^(AssignOp|\*\*?)$/.test(parts[at - 1]?.kind ?? ''),
  );
  const given = argumentsOf(call);
  if (given.some(([, { kind }]) => kind.startsWith('*'))) return new Map();
  return new Map(
    names.flatMap((name, place) => {
      const [sign, otherwise] = parts.slice(parts.indexOf(name) + 1);
      const passed = given.find(([keyword], at) =>
        keyword === undefined ? at === place : keyword === name.text,
      );
      const value = passed?.[1] ?? (sign?.kind === 'AssignOp' ? otherwise : undefined);
      return value ? [[name.text, { at: definition, value }]] : [];
    }),
  );
}

export class Routes {
  private readonly exits: Piece[];
  private readonly calls: Piece[];
  private readonly names: Piece[];
  private readonly entries = new Map<Statement, Route[]>();

  constructor(
    pieces: Piece[],
    private readonly values: Values,
    private readonly parentOf: (call: Piece, values: Values) => Parent,
  ) {
    this.exits = pieces.filter(({ kind }) => /^(Return|Continue|Break)Statement$/.test(kind));
    this.names = pieces.filter(({ kind }) => kind === 'VariableName');
    this.calls = pieces.filter(({ kind, statement }) => kind === 'CallExpression' && scopeOf(statement));
  }

  /** Empty for a branch that the constants of every round or call pass by. */
  to(piece: Piece): Route[] {
    const { statement } = piece;
    const scope = scopeOf(statement);
    let routes = scope ? this.entry(scope) : [this.start()];
    let isPassedBy = routes.length === 0;
    const under = (guardOf: (route: Route) => Guard): void => {
      routes = routes.flatMap((route) => {
        const guard = guardOf(route);
        const left = narrowed(route, guard);
        isPassedBy ||= left.length === 0 && guard.parents.size === 0 && route.bound.size > 0;
        return left;
      });
    };
    for (const clause of clausesRound(piece)) {
      if ('test' in clause) under((route) => this.test(clause, route));
      else routes = this.rounds(clause, routes);
    }
    const loops = blocksOf(statement).filter(isLoop);
    for (const exit of this.exits.filter((one) => scopeOf(one.statement) === scope)) {
      const loop = isLoop(exit.statement) ? exit.statement : blocksOf(exit.statement).find(isLoop);
      const isAbove = exit.statement.line < statement.line;
      if (exit.kind === 'ReturnStatement' ? !scope : !loop || !loops.includes(loop)) continue;
      // An earlier round may have left the loop, wherever in it the exit stands.
      const leaves = exit.kind !== 'ContinueStatement' && loop && (isAbove || encloses(loop, statement));
      if (leaves && (isAbove || (routes.length > 1 && this.counts(loop, statement)))) refuse(IN_LOOP);
      if (!isAbove) continue;
      const tests = clausesRound(exit).filter((clause) => 'test' in clause);
      under((route) => not(this.passes(tests, route)));
    }
    return routes.length > 0 || isPassedBy ? routes : refuse(NEVER);
  }

  /** What `read` gives, for each value of the suggestions that it depends on. */
  cases<T>(route: Route, read: (route: Route) => T): [Route, T][] {
    try {
      return [[route, read(route)]];
    } catch (error) {
      if (!(error instanceof Undecided)) throw error;
      const [name, choices] = this.parentOf(error.call, route.values);
      const isIt = (call: Piece): boolean =>
        call.statement === error.call.statement &&
        call.node.from === error.call.node.from &&
        this.parentOf(call, route.values)[0] === name;
      return choices.flatMap((choice) => {
        const guard: Guard = {
          parents: new Map([[name, choices]]),
          holds: (params) => params[name] === choice,
        };
        const assuming = { ...route, values: route.values.assuming(isIt, choice) };
        return narrowed(assuming, guard).flatMap((one) => this.cases(one, read));
      });
    }
  }

  /** Whether the loop's variables are read before or in `statement`, so that its rounds may ask for different things. */
  private counts(loop: Statement, statement: Statement): boolean {
    const variables = /^for (.*?) in /s.exec(loop.code)?.[1].match(/\w+/g) ?? [];
    return (
      loop === statement ||
      this.names.some(
        ({ text, statement: { line } }) =>
          line > loop.line && line <= statement.line && variables.some((one) => one === text),
      )
    );
  }

  private start(): Route {
    return { bound: new Map(), values: this.values, guard: all([]) };
  }

  /** A helper function runs only when one of its calls does. */
  private entry(scope: Statement): Route[] {
    const known = this.entries.get(scope);
    if (known) return known;
    const name = /(?:def|class)\s+(\w+)/.exec(scope.code)?.[1];
    const calls = this.calls.filter((call) => calledName(call) === name && scopeOf(call.statement) !== scope);
    const routes = calls.flatMap((call) =>
      this.to(call).map((route) => ({ ...route, bound: argumentsBound(scope, call.within(route.bound)) })),
    );
    if (routes.length > MOST_ROUNDS) refuse(TOO_MANY_ROUNDS);
    this.entries.set(scope, calls.length > 0 ? routes : [this.start()]);
    return this.entry(scope);
  }

  private rounds(clause: Extract<Clause, { target: Piece }>, routes: Route[]): Route[] {
    const { target, iterable } = clause;
    const roundsOf = ({ values, bound }: Route): Bound[] => {
      try {
        return values.rounds(clause, bound);
      } catch (error) {
        if (error instanceof Undecided || !(error instanceof InputError)) throw error;
        if (iterable.parent?.kind !== 'ForStatement') refuse(`it depends on a loop, and ${messageOf(error)}`);
        // A loop over folds or epochs asks for the same thing each time. Only its variable is beyond reading.
        return [binding(bound, target, { at: target.statement, value: iterable.within(bound), path: [0] })];
      }
    };
    const inner: Route[] = [];
    for (const outer of routes) {
      for (const [route, rounds] of this.cases(outer, roundsOf))
        if (inner.push(...rounds.map((bound) => ({ ...route, bound }))) > MOST_ROUNDS)
          refuse(TOO_MANY_ROUNDS);
    }
    return inner;
  }

  /** Like Python, it does not look at a test that follows one which cannot hold. */
  private passes(tests: Extract<Clause, { test: Piece }>[], route: Route): Guard {
    return tests.reduce(
      (sofar, test) => (passing(sofar).length > 0 ? all([sofar, this.test(test, route)]) : sofar),
      all([]),
    );
  }

  private test({ test, wanted }: Extract<Clause, { test: Piece }>, { values, bound }: Route): Guard {
    const parents: Guard['parents'] = new Map();
    try {
      const evaluate = evaluator(
        values.source(test.within(bound), (call) => {
          const [name, choices] = this.parentOf(call, values);
          parents.set(name, choices);
          return `params[${JSON.stringify(name)}]`;
        }),
      );
      return { parents, holds: (params) => isTrue(evaluate(params)) === wanted };
    } catch {
      return refuse(
        `the condition on line ${test.statement.line} cannot be expressed; paste only the branch that you tune, or test constants, choices and small ints`,
      );
    }
  }
}

/** A `when` fits only if the combinations that pass form a full grid. */
export function conditionOf(guard: Guard): Condition {
  const [parents, rows] = [[...guard.parents], passing(guard)];
  const used = parents.map(([, choices], index) =>
    choices.filter((one) => rows.some((row) => row[index] === one)),
  );
  if (size(used) !== rows.length)
    refuse(
      `its condition needs an "or" across ${[...guard.parents.keys()].join(' and ')}, which cannot be expressed; give each case a name of its own`,
    );
  return Object.fromEntries(
    parents.flatMap(([name, choices], index) =>
      used[index].length < choices.length ? [[name, used[index]]] : [],
    ),
  );
}
