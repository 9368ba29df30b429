import { Refusal } from '../../core/schema/refusal.ts';
import type { ObjectiveProblem } from '../definition.ts';
import { constantNamed } from './built-ins.ts';
import type { FormulaSpec } from './definition.ts';
import { tryParse } from './parse.ts';
import {
  assignedNames,
  type Expression,
  type Formula,
  FormulaError,
  type FreeName,
  type Span,
} from './syntax.ts';
import { isPlainName } from './tokens.ts';

export interface FormulaInput {
  spec: FormulaSpec;
  constraints: string[];
  /** Every declared parameter. */
  parameters: string[];
}

export interface Diagnostic extends Span {
  /** The objective, or the index of a constraint. */
  source: 'objective' | number;
  /** Both count from 1. */
  line: number;
  column: number;
  message: string;
  /** Set when declaring a parameter of this name would fix it. */
  unknownName?: string;
}

/** An objective and its constraints, parsed. */
export interface Program {
  objective: Formula;
  constraints: Formula[];
  scope: Scope;
}

export function scopeOf({ spec, parameters }: FormulaInput): Scope {
  return { parameters: new Set(parameters), hasEpochs: spec.epochs !== undefined };
}

export function sourceText({ spec, constraints }: FormulaInput, source: Diagnostic['source']): string {
  return source === 'objective' ? spec.formula : constraints[source];
}

export function diagnose(
  input: FormulaInput,
  source: Diagnostic['source'],
  { from, to }: Span,
  message: string,
): Diagnostic {
  const lines = sourceText(input, source)
    .slice(0, from)
    .split(/\r\n?|\n/);
  return { source, from, to, line: lines.length, column: lines[lines.length - 1].length + 1, message };
}

export function problemOf({ source, line, column, message, unknownName }: Diagnostic): ObjectiveProblem {
  const path = source === 'objective' ? ['objective', 'formula'] : ['constraints', source];
  return { path, message: `line ${line}, column ${column}: ${message}`, unknownName };
}

export function parseConstraint(text: string, inherited: readonly string[]): Formula | FormulaError {
  const formula = tryParse(text, inherited);
  if (formula instanceof FormulaError) return formula;
  const [result, extra] = formula.results;
  if (extra) return new FormulaError('a constraint is one value; make this a constraint of its own', extra);
  // True counts as 1, so `x <= 3` would rule out exactly the trials that it seems to allow.
  const comparesAtTop = (node: Expression): boolean =>
    node.kind === 'comparison' ||
    ((node.kind === 'and' || node.kind === 'or') && node.operands.every(comparesAtTop));
  if (!comparesAtTop(result)) return formula;
  return new FormulaError(
    'a constraint is a number that must be at most 0, not a comparison; for a <= b write a - b, or write 0 if allowed else 1',
    result,
  );
}

/** Throws an `InputError` with the place of the first fault. Unknown names are not faults here. */
export function parseProgram(input: FormulaInput): Program {
  const accept = (source: Diagnostic['source'], parsed: Formula | FormulaError): Formula => {
    if (parsed instanceof FormulaError)
      throw new Refusal(problemOf(diagnose(input, source, parsed.span, parsed.message)));
    return parsed;
  };
  const objective = accept('objective', tryParse(input.spec.formula));
  const inherited = assignedNames(objective);
  const constraints = input.constraints.map((text, index) => accept(index, parseConstraint(text, inherited)));
  return { objective, constraints, scope: scopeOf(input) };
}

/** What decides the meaning of a name that no line assigns. */
export interface Scope {
  parameters: ReadonlySet<string>;
  hasEpochs: boolean;
}

/** A declared parameter wins over a built-in. An unknown name is a parameter that nobody has declared yet. */
export function meaningOf({ name, quoted }: FreeName, scope: Scope): 'parameter' | 'constant' | 'epoch' {
  if (quoted || scope.parameters.has(name)) return 'parameter';
  if (name === 'epoch' && scope.hasEpochs) return 'epoch';
  return constantNamed(name) === undefined ? 'parameter' : 'constant';
}

/** The text that reads this parameter. `assigned` are names that the formula's own lines have taken. */
export function referenceTo(name: string, assigned: readonly string[] = []): string {
  return isPlainName(name) && !assigned.includes(name) ? name : `params[${JSON.stringify(name)}]`;
}
