import type { Random } from '../../core/random.ts';
import { own } from '../../core/records.ts';
import type { Params, Value } from '../../core/space/parameter.ts';
import { constantNamed, FUNCTIONS } from './built-ins.ts';
import { ARITHMETIC, COMPARISONS, equal, isTrue, operandOf, power, toNumber } from './operators.ts';
import { meaningOf, type Scope } from './program.ts';
import type { Comparison, Expression, ExpressionOf, Formula, FreeName } from './syntax.ts';

/** Everything that one evaluation reads and writes. */
export interface Frame {
  params: Params;
  locals: Map<string, Value>;
  epoch: number;
  /** Without it, `noise` is 0. */
  random?: Random;
}

type Compiled<T = Value> = (frame: Frame) => T;

function compileName(node: FreeName, scope: Scope): Compiled {
  const meaning = meaningOf(node, scope);
  if (meaning === 'epoch') return (frame) => frame.epoch;
  const constant = meaning === 'constant' ? constantNamed(node.name) : undefined;
  if (constant !== undefined) return () => constant;
  return ({ params }) => {
    const value = own(params, node.name);
    if (value !== undefined) return operandOf(value);
    throw new Error(
      `"${node.name}" is not active in this trial; read it only where it exists: a if condition else b`,
    );
  };
}

function compileArithmetic(node: ExpressionOf<'arithmetic'>, scope: Scope): Compiled {
  const first = compile(node.first, scope);
  const rest = node.rest.map((link) => ({
    apply: ARITHMETIC[link.operator],
    operand: compile(link.operand, scope),
  }));
  return (frame) => {
    let result = toNumber(first(frame));
    for (const { apply, operand } of rest) result = apply(result, toNumber(operand(frame)));
    return result;
  };
}

/** Gives the next link's left side when the link holds, and undefined when it does not. */
function compileLink(link: Comparison, scope: Scope): (left: Value, frame: Frame) => Value | undefined {
  if ('options' in link) {
    const options = compileAll(link.options, scope);
    const wanted = link.operator === 'in';
    return (left, frame) =>
      options(frame).some((option) => equal(left, option)) === wanted ? left : undefined;
  }
  const [holds, operand] = [COMPARISONS[link.operator], compile(link.operand, scope)];
  return (left, frame) => {
    const right = operand(frame);
    return holds(left, right) ? right : undefined;
  };
}

function compileComparison(node: ExpressionOf<'comparison'>, scope: Scope): Compiled {
  const first = compile(node.first, scope);
  const links = node.rest.map((link) => compileLink(link, scope));
  return (frame) => {
    let left: Value | undefined = first(frame);
    for (const link of links) {
      left = link(left, frame);
      if (left === undefined) return false;
    }
    return true;
  };
}

function compileShortCircuit(nodes: Expression[], stopsAt: boolean, scope: Scope): Compiled {
  const operands = nodes.map((node) => compile(node, scope));
  return (frame) => {
    let value: Value = null;
    for (const operand of operands) {
      value = operand(frame);
      if (isTrue(value) === stopsAt) break;
    }
    return value;
  };
}

function compileConditional(node: ExpressionOf<'conditional'>, scope: Scope): Compiled {
  const branches = node.branches.map(({ value, test }) => ({
    value: compile(value, scope),
    test: compile(test, scope),
  }));
  const otherwise = compile(node.otherwise, scope);
  return (frame) => (branches.find(({ test }) => isTrue(test(frame)))?.value ?? otherwise)(frame);
}

function compile(node: Expression, scope: Scope): Compiled {
  switch (node.kind) {
    case 'literal':
      return () => node.value;
    case 'name':
      return compileName(node, scope);
    case 'local':
      return (frame) => frame.locals.get(node.name) ?? null;
    case 'call': {
      const [{ apply }, operands] = [FUNCTIONS[node.name], compileAll(node.operands, scope)];
      return (frame) => apply(operands(frame), frame.random);
    }
    case 'unary': {
      const operand = compile(node.operand, scope);
      if (node.operator === 'not') return (frame) => !isTrue(operand(frame));
      const sign = node.operator === '-' ? -1 : 1;
      return (frame) => sign * toNumber(operand(frame));
    }
    case 'power': {
      const [base, exponent] = [compile(node.base, scope), compile(node.exponent, scope)];
      return (frame) => power(toNumber(base(frame)), toNumber(exponent(frame)));
    }
    case 'arithmetic':
      return compileArithmetic(node, scope);
    case 'comparison':
      return compileComparison(node, scope);
    case 'and':
    case 'or':
      return compileShortCircuit(node.operands, node.kind === 'or', scope);
    case 'conditional':
      return compileConditional(node, scope);
  }
}

function compileAll(nodes: Expression[], scope: Scope): Compiled<Value[]> {
  const items = nodes.map((node) => compile(node, scope));
  return (frame) => items.map((item) => item(frame));
}

/** The function leaves the assigned names in `frame.locals`, and throws where Python would raise. */
export function compileFormula(formula: Formula, scope: Scope): Compiled<number[]> {
  const assignments = formula.assignments.map(({ name, value }) => ({ name, value: compile(value, scope) }));
  const results = compileAll(formula.results, scope);
  return (frame) => {
    for (const { name, value } of assignments) frame.locals.set(name, value(frame));
    return results(frame).map(toNumber);
  };
}
