import { InputError } from '../../core/errors.ts';
import { LIMITS } from '../../core/limits.ts';
import type { Params, Value } from '../../core/space/parameter.ts';
import { floatValue, sequenceValue } from '../../core/space/value.ts';
import { FUNCTION_NAMES, withoutModule } from '../../objectives/formula/built-ins.ts';
import { compileFormula } from '../../objectives/formula/compile.ts';
import { isTrue } from '../../objectives/formula/operators.ts';
import { tryParse } from '../../objectives/formula/parse.ts';
import { argumentsOf, calledName, type Piece, type Statement, scopeOf } from './statements.ts';

export function refuse(reason: string): never {
  throw new InputError(reason);
}

/** Gives a formula's text for a suggest call, where one is allowed. */
type OnSuggestion = (call: Piece) => string;

const LISTS = ['ArrayExpression', 'TupleExpression'];
const OPERATIONS = ['BinaryExpression', 'UnaryExpression', 'ConditionalExpression'];
const MUTATORS = ['append', 'extend', 'insert', 'remove', 'pop', 'sort', 'reverse', 'clear'];

const isReference = ({ kind }: Piece) => kind === 'VariableName' || kind === 'MemberExpression';
const keyOf = ({ text }: Piece) => text.replaceAll("'", '"');
const encloses = (block: Statement | undefined, { parent }: Statement): boolean =>
  parent === block || (parent !== undefined && encloses(block, parent));

/** Literals, arithmetic and comparisons are the formula language's, which follows Python. */
export function evaluator(source: string): (params: Params) => Value {
  const formula = tryParse(`value = ${source}\n0`);
  if (formula instanceof Error) refuse(`${source.slice(0, 60)} cannot be worked out; write a plain value`);
  const run = compileFormula(formula, { parameters: new Set(), hasEpochs: false });
  return (params) => {
    const locals = new Map<string, Value>();
    run({ params, locals, epoch: 0 });
    return locals.get('value') ?? null;
  };
}

/** What the names and expressions of a paste stand for. */
export class Values {
  /** For each scope and name, what was assigned; without a value where that is not known. */
  private readonly scopes = new Map<Statement | undefined, Map<string, { at: Statement; value?: Piece }[]>>();

  constructor(pieces: Piece[]) {
    for (const piece of pieces) this.note(piece);
  }

  private bind(key: string, at: Statement, value?: Piece, scope = scopeOf(at)): void {
    // An attribute outlives the method that sets it.
    const owner = key.startsWith('self.') && scope ? scopeOf(scope) : scope;
    const names = this.scopes.get(owner) ?? new Map();
    this.scopes.set(owner, names);
    if (!names.has(key)) names.set(key, []);
    names.get(key).push({ at, value });
    if (value) this.bindEntries(key, value);
  }

  private bindEntries(key: string, dict: Piece): void {
    const bind = (entry: string, value: Piece) => this.bind(`${key}[${entry}]`, dict.statement, value);
    if (dict.kind === 'DictionaryExpression') {
      dict.parts.forEach((part, index, parts) => {
        if (part.kind === ':') bind(keyOf(parts[index - 1]), parts[index + 1]);
      });
    } else if (calledName(dict) === 'dict' || calledName(dict) === 'update') {
      for (const [name, value] of argumentsOf(dict)) {
        if (name) bind(`"${name}"`, value);
        else this.bindEntries(key, value);
      }
    }
  }

  private note(piece: Piece): void {
    const { kind, parts, statement } = piece;
    const forget = (targets: Piece[], scope?: Statement): void => {
      for (const target of targets) {
        if (isReference(target)) this.bind(keyOf(target), statement, undefined, scope);
        else if (LISTS.includes(target.kind)) forget(target.parts, scope);
      }
    };
    const kinds = parts.map((part) => part.kind);
    if (kind === 'AssignStatement' || kind === 'NamedExpression') {
      const [target, , value, ...more] = parts.filter((part) => part.kind !== 'TypeDef');
      const isPlain = value && more.length === 0 && isReference(target) && !piece.node.getChild(',');
      if (isPlain) this.bind(keyOf(target), statement, value);
      else forget(parts.slice(0, Math.max(0, kinds.lastIndexOf('AssignOp'))));
    } else if (kind === 'UpdateStatement') forget([parts[0]]);
    else if (kinds.includes('for')) forget(parts.slice(kinds.indexOf('for'), kinds.indexOf('in')));
    else if (kind === 'ParamList')
      forget(
        parts.filter((_, i) => kinds[i - 1] !== 'AssignOp'),
        statement.keyword ? statement : undefined,
      );
    else if (kind === 'ScopeStatement') {
      for (const name of parts.slice(1))
        this.bind(
          name.text,
          statement,
          undefined,
          statement.parent && scopeOf(scopeOf(statement) ?? statement),
        );
    } else if (parts[0]?.kind === 'MemberExpression') {
      const [receiver] = parts[0].parts;
      if (MUTATORS.includes(calledName(piece))) forget([receiver]);
      if (calledName(piece) === 'update') this.bindEntries(keyOf(receiver), piece);
    }
  }

  /** Follows brackets and names to the expression that they stand for. */
  private resolve(piece: Piece): Piece {
    if (piece.kind === 'ParenthesizedExpression') return this.resolve(piece.parts[0]);
    if (piece.kind === 'NamedExpression') return this.resolve(piece.parts[2]);
    if (!isReference(piece)) return piece;
    const [key, use] = [keyOf(piece), piece.statement];
    const holder = piece.parts[0] && keyOf(piece.parts[0]);
    const namesIn = (scope?: Statement) => this.scopes.get(scope);
    let scope = scopeOf(use);
    const shadows = () => holder !== 'self' && namesIn(scope)?.has(holder);
    while (scope && !namesIn(scope)?.has(key) && !shadows()) scope = scopeOf(scope);
    const all = namesIn(scope)?.get(key) ?? [];
    const last = all.filter(({ at }) => at.line < use.line).at(-1);
    const isStale = namesIn(scope)
      ?.get(holder)
      ?.some(({ at }) => last && at.line > last.at.line && at.line < use.line);
    if (last?.value && !isStale) {
      // Branches often reuse one variable for different suggestions.
      const isCertain =
        calledName(last.value).startsWith('suggest_') && !last.at.keyword && encloses(last.at.parent, use);
      if (all.length === 1 || isCertain) return this.resolve(last.value);
    }
    return refuse(`${piece.text} is not a constant assigned once above; write its value in its place`);
  }

  /** The expression as a formula, with every name replaced by what it stands for. */
  source(written: Piece, onSuggestion?: OnSuggestion): string {
    if (written.text === '__name__') return '"__main__"';
    const piece = this.resolve(written);
    const { kind, text, parts } = piece;
    if (['Number', 'Boolean', 'None'].includes(kind)) return text;
    if (kind === 'String')
      return /^r/i.test(text)
        ? JSON.stringify(text.replace(/^r("""|'''|.)(.*)\1$/is, '$2'))
        : text.replace(/^u/i, '');
    if (kind === 'FormatString')
      refuse(`${text} is an f-string; write one call for each name, in plain quotes`);
    if (calledName(piece).startsWith('suggest_'))
      return (
        onSuggestion?.(piece) ?? refuse(`${written.text} depends on another suggestion; write a fixed value`)
      );
    if (OPERATIONS.includes(kind)) {
      const words = parts.map((part, index) => {
        if (parts[index - 1]?.kind === 'in') {
          const items = this.items(part, true).map((item) =>
            typeof item === 'number' ? item : this.source(item),
          );
          return `[${items.join(', ')}]`;
        }
        if (part.text === '^') refuse('^ is not a power in Python; write **');
        return /Op$|^[a-z]/.test(part.kind) ? part.text : this.source(part, onSuggestion);
      });
      const source = `(${words.join(' ')})`;
      if (source.length <= LIMITS.formulaLength) return source;
    }
    const name = kind === 'CallExpression' ? withoutModule(parts[0].text) : '';
    if (name !== 'noise' && FUNCTION_NAMES.includes(name))
      return `${name}(${parts[1].parts.map((part) => this.source(part, onSuggestion)).join(', ')})`;
    // A formula can compare it with a parameter, since both are strings in memory.
    if (LISTS.includes(kind)) return JSON.stringify(this.choice(piece));
    return refuse(`${text} is only known when the code runs; write a plain value`);
  }

  value(piece: Piece): Value {
    return evaluator(this.source(piece))({});
  }

  /** Whether Python makes a float of an expression whose value is a number. */
  private isFloat(written: Piece): boolean {
    const { kind, text, parts } = this.resolve(written);
    if (kind === 'Number') return /^[\d_]*[.e]/i.test(text);
    if (kind === 'ConditionalExpression') return this.isFloat(parts[isTrue(this.value(parts[2])) ? 0 : 4]);
    if (kind !== 'CallExpression')
      return parts.some((part) => (/Op$|^[a-z]/.test(part.kind) ? part.text === '/' : this.isFloat(part)));
    const [name, operands] = [withoutModule(parts[0].text), parts[1].parts];
    if (['int', 'floor', 'ceil'].includes(name) || (name === 'round' && operands.length === 1)) return false;
    if (name !== 'min' && name !== 'max')
      return !['abs', 'round'].includes(name) || this.isFloat(operands[0]);
    const winner = operands.find((operand) => this.value(operand) === this.value(written));
    return winner !== undefined && this.isFloat(winner);
  }

  /** The value with its type: a float stays one though it is whole, and so does a list or a tuple. */
  private choice(written: Piece): Value {
    const { kind, parts } = this.resolve(written);
    if (LISTS.includes(kind)) {
      const items = parts.map((part) => this.choice(part));
      return sequenceValue(kind === 'TupleExpression' ? 'tuple' : 'list', items);
    }
    const value = this.value(written);
    return typeof value === 'number' && this.isFloat(written) ? floatValue(value) : value;
  }

  choices(written: Piece): Value[] {
    return this.items(written).map((item) => (typeof item === 'number' ? item : this.choice(item)));
  }

  /** A list's items, or a range's numbers. A set has no order, so it serves only in a test. */
  private items(written: Piece, allowSet = false): (Piece | number)[] {
    const piece = this.resolve(written);
    if (LISTS.includes(piece.kind) || (allowSet && piece.kind === 'SetExpression')) return piece.parts;
    const name = piece.kind === 'CallExpression' ? piece.parts[0].text : '';
    const operands = name ? piece.parts[1].parts : [];
    if ((name === 'list' || name === 'tuple') && operands.length === 1) return this.items(operands[0]);
    if (name !== 'range') refuse(`${written.text} is not a plain list; write its values in [brackets]`);
    const numbers = operands.map((operand) => this.value(operand));
    const [start, stop, step = 1] = (numbers.length === 1 ? [0, ...numbers] : numbers).map(Number);
    if (!numbers.every(Number.isSafeInteger) || stop === undefined || step === 0)
      refuse('range needs whole numbers and a step other than 0; correct it');
    // One over the limit is enough for the choices to be refused.
    const length = Math.min(Math.ceil((stop - start) / step), LIMITS.choices + 1);
    if (allowSet && length > LIMITS.choices) refuse('the range is too long; compare with < instead');
    return Array.from({ length }, (_, index) => start + index * step);
  }
}
