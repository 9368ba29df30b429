import { InputError } from '../../core/errors.ts';
import { exactText } from '../../core/format.ts';
import { LIMITS } from '../../core/limits.ts';
import type { Params, Value } from '../../core/space/parameter.ts';
import { floatValue, isText, numberOf, plainValue, sequenceValue } from '../../core/space/value.ts';
import { constantNamed, FUNCTION_NAMES, withoutModule } from '../../objectives/formula/built-ins.ts';
import { compileFormula } from '../../objectives/formula/compile.ts';
import { isTrue } from '../../objectives/formula/operators.ts';
import { tryParse } from '../../objectives/formula/parse.ts';
import { asOne, isReference, LISTS, type Names, refuseName, unpacked } from './names.ts';
import {
  argumentsOf,
  type Binding,
  type Bound,
  calledName,
  Implied,
  isSuggestion,
  type Piece,
  refuse,
} from './statements.ts';

/** Gives a formula's text for a suggest call, where one is allowed. */
type OnSuggestion = (call: Piece) => string;

/** The value of this suggestion is needed. A caller may try each in turn. */
export class Undecided extends InputError {
  constructor(
    readonly call: Piece,
    written: Piece,
  ) {
    super(`${written.text} depends on another suggestion; write a fixed value`);
  }
}

/** One `for` of a statement or a comprehension, or an `if` that has to be as `wanted`. */
export type Clause = { target: Piece; iterable: Piece } | { test: Piece; wanted: boolean };

export function clausesOf({ parts }: Piece): Clause[] {
  const upTo = (from: number, ends: string[]): Piece[] => {
    const end = parts.findIndex(({ kind }, index) => index > from && ends.includes(kind));
    return parts.slice(from + 1, end < 0 ? undefined : end);
  };
  return parts.flatMap(({ kind }, index): Clause[] => {
    if (kind === 'if') return [{ test: parts[index + 1], wanted: true }];
    if (kind !== 'for') return [];
    const targets = upTo(index, ['in']);
    return [
      { target: asOne(targets), iterable: asOne(upTo(index + targets.length + 1, ['for', 'if', 'Body'])) },
    ];
  });
}

export const binding = (bound: Bound, target: Piece, given: Binding): Bound =>
  new Map([...bound, ...unpacked(target, given)]);

/** The most rounds that the loops round one expression are followed for. */
export const MOST_ROUNDS = 5000;
export const TOO_MANY_ROUNDS = 'its loops have too many rounds to follow; shorten them';

const OPERATIONS = ['BinaryExpression', 'UnaryExpression', 'ConditionalExpression'];

const isDict = (piece: Piece): boolean =>
  piece.kind === 'DictionaryExpression' || calledName(piece) === 'dict';

/** What a method is called on. */
const receiverOf = ({ parts: [callee] }: Piece): Piece | undefined =>
  callee.kind === 'MemberExpression' ? callee.parts[0] : undefined;

/** A generator that is a call's only argument has no brackets of its own. */
const operandsOf = ({ parts: [, list] }: Piece): Piece[] => (list.node.getChild('for') ? [list] : list.parts);

const unknown = ({ text }: Piece): never =>
  refuse(`${text} is only known when the code runs; write a plain value`);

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

/** What the expressions of a paste stand for. `assume` gives the values that some suggestions are taken to have. */
export class Values {
  constructor(
    private readonly names: Names,
    private readonly assumed: (call: Piece) => Value | undefined = () => undefined,
  ) {}

  /** The same, with the suggestions for which `isIt` holds taken to be `value`. */
  assuming(isIt: (call: Piece) => boolean, value: Value): Values {
    return new Values(this.names, (call) => (isIt(call) ? value : this.assumed(call)));
  }

  private follow(piece: Piece, given?: Binding): Piece {
    const { value = refuseName(piece), path = [] } = given ?? {};
    return this.resolve(path.reduce((whole, index) => this.items(whole)[index] ?? unknown(piece), value));
  }

  /** Follows brackets, names and look-ups to the expression that they stand for. */
  private resolve(piece: Piece): Piece {
    if (piece.kind === 'ParenthesizedExpression') return this.resolve(piece.parts[0]);
    if (piece.kind === 'NamedExpression') return this.resolve(piece.parts[2]);
    const dict = calledName(piece) === 'get' && receiverOf(piece);
    if (dict) {
      const [key, otherwise] = operandsOf(piece);
      const entry = this.entries(dict).get(this.value(key ?? unknown(piece)))?.[1] ?? otherwise;
      // A missing key gives None, which `source` knows.
      return entry ? this.resolve(entry) : piece;
    }
    if (!isReference(piece)) return piece;
    const given = this.names.bindingOf(piece);
    if (given || piece.kind === 'VariableName') return this.follow(piece, given);
    const constant = constantNamed(piece.text);
    if (Number.isFinite(constant)) return new Implied(piece, Number(constant));

    const [holder, subscript, property] = piece.parts;
    if (holder.text === 'self') refuseName(piece);
    const whole = this.resolve(holder);
    if (property) return this.attribute(piece, whole, property.text);
    if (subscript.parts.length !== 1) unknown(piece);
    const key = this.value(subscript.parts[0]);
    const item = isDict(whole)
      ? this.entries(whole).get(key)?.[1]
      : typeof key === 'number' && this.items(whole).at(key);
    return this.resolve(item || refuse(`${holder.text} has no ${exactText(key)}; check its definition`));
  }

  /** Of an object that was made with keywords, as a dataclass or a namespace is. */
  private attribute(piece: Piece, made: Piece, name: string): Piece {
    const given = /^[A-Z]/.test(calledName(made)) ? argumentsOf(made) : unknown(piece);
    const keyword = given.find(([key]) => key === name)?.[1];
    if (keyword) return this.resolve(keyword);
    if (given.some(([key]) => key === undefined)) unknown(piece);
    return this.follow(piece, this.names.bindingOf(piece, `${calledName(made)}.${name}`));
  }

  /** A dict's entries in order, each with its key as it was written. */
  entries(written: Piece): Map<Value, [key: Piece, value: Piece]> {
    const dict = this.resolve(written);
    if (!isDict(dict)) refuse(`${written.text} is not a plain dict; write its entries in {braces}`);
    const parts = dict.kind === 'CallExpression' ? dict.parts[1].parts : dict.parts;
    if (parts.length > 0 && !parts.some(({ kind }) => ['**', ':', 'AssignOp'].includes(kind))) unknown(dict);
    return new Map(
      parts.flatMap(({ kind }, index): [Value, [Piece, Piece]][] => {
        const [key, value] = [parts[index - 1], parts[index + 1]];
        if (kind === '**') return [...this.entries(value)];
        if (kind === 'AssignOp') return [[key.text, [new Implied(key, key.text), value]]];
        return kind === ':' ? [[this.value(key), [key, value]]] : [];
      }),
    );
  }

  /** A call's arguments, with `*` and `**` unpacked. */
  argumentsOf(call: Piece): [keyword: string | undefined, value: Piece][] {
    return argumentsOf(call).flatMap(([keyword, value], index, all): [string | undefined, Piece][] => {
      const star = all[index - 1]?.[1].kind;
      if (star === '*') return this.items(value).map((item) => [undefined, item]);
      if (star === '**') return [...this.entries(value)].map(([key, [, item]]) => [String(key), item]);
      return value.kind === '*' || value.kind === '**' ? [] : [[keyword, value]];
    });
  }

  /** As `str` gives it, or padded with zeros as by `02d`. Python writes very large and small floats otherwise. */
  private shown(piece: Piece, format = ''): string {
    const value = this.choice(piece);
    const [number, padding] = [numberOf(value), /^(?:0(\d))?d$|^s?$/.exec(format)];
    const isPlain = !number || (Math.abs(number) >= 1e-4 && Math.abs(number) < 1e16);
    if (!padding || !isPlain) unknown(piece);
    return (isText(value) ? String(value) : exactText(value)).padStart(Number(padding?.[1] ?? 0), '0');
  }

  /** The text that an f-string, `format`, `%`, `+` or `str` makes. Undefined for any other expression. */
  private text(piece: Piece): string | undefined {
    const { kind, parts, node, statement } = piece;
    const unescaped = (text: string): string =>
      text.includes('\\') ? unknown(piece) : text.replace(/([{}])\1/g, '$1');
    if (kind === 'FormatString') {
      const [opening, quote] = /^\w+("""|'''|.)/.exec(piece.text) ?? [''];
      const starts = [node.from + opening.length, ...parts.map((part) => part.node.to)];
      const ends = [...parts.map((part) => part.node.from), node.to - quote.length];
      const filled = parts.map(({ parts: [value, ...more] }) =>
        this.shown(value, more.map(({ text }) => text.replace(/^:/, '')).join('')),
      );
      return starts
        .map((from, at) => unescaped(statement.code.slice(from, ends[at])) + (filled[at] ?? ''))
        .join('');
    }
    if (kind === 'CallExpression' && parts[0].text === 'str')
      return this.shown(operandsOf(piece)[0] ?? unknown(piece));
    const template = calledName(piece) === 'format' && receiverOf(piece);
    if (template) {
      const given = this.argumentsOf(piece);
      let next = 0;
      return String(this.value(template)).replace(
        /\{(\w*)(?::(\w*))?\}/g,
        (_, field: string, format?: string) => {
          const named = /^\d*$/.test(field)
            ? given[Number(field || next++)]
            : given.find(([key]) => key === field);
          return this.shown(named?.[1] ?? unknown(piece), format);
        },
      );
    }
    if (kind !== 'BinaryExpression' || !this.isTextual(parts[0])) return undefined;
    if (parts[1].text === '+') return `${this.value(parts[0])}${this.value(parts[2])}`;
    if (parts[1].text !== '%') return undefined;
    const given = this.resolve(parts[2]).kind === 'TupleExpression' ? [...this.items(parts[2])] : [parts[2]];
    return String(this.value(parts[0])).replace(/%(\d*[a-z])/g, (_, format: string) =>
      this.shown(given.shift() ?? unknown(piece), format.replace('i', 'd')),
    );
  }

  private isTextual(written: Piece): boolean {
    const piece = this.resolve(written);
    if (piece.kind === 'BinaryExpression')
      return piece.parts[1].text === '+' && this.isTextual(piece.parts[0]);
    return (
      /String$/.test(piece.kind) ||
      ['str', 'format'].includes(calledName(piece)) ||
      (isSuggestion(piece) && isText(this.assumed(piece)))
    );
  }

  /** The expression as a formula, with every name replaced by what it stands for. */
  source(written: Piece, onSuggestion?: OnSuggestion): string {
    if (written.text === '__name__') return '"__main__"';
    const piece = this.resolve(written);
    const { kind, text, parts } = piece;
    if (kind === 'Number') return text.startsWith('-') ? `(${text})` : text;
    if (kind === 'Boolean' || kind === 'None') return text;
    if (kind === 'String')
      return /^r/i.test(text)
        ? JSON.stringify(text.replace(/^r("""|'''|.)(.*)\1$/is, '$2'))
        : text.replace(/^u/i, '');
    if (isSuggestion(piece)) {
      if (onSuggestion) return onSuggestion(piece);
      const value = this.assumed(piece);
      if (value === undefined) throw new Undecided(piece, written);
      return typeof value === 'string' ? JSON.stringify(plainValue(value)) : `(${exactText(value)})`;
    }
    if (calledName(piece) === 'get' && receiverOf(piece)) return 'None';
    const made = this.text(piece);
    if (made !== undefined) return JSON.stringify(made);
    const sources = (pieces: Piece[]): string[] => pieces.map((one) => this.source(one, onSuggestion));
    const joined = (words: string[], between: string): string => {
      const source = `(${words.join(between)})`;
      return source.length <= LIMITS.formulaLength ? source : unknown(piece);
    };
    if (OPERATIONS.includes(kind)) {
      const words = parts.map((part, index) => {
        if (parts[index - 1]?.kind === 'in')
          return `[${this.items(part, true)
            .map((item) => this.source(item))
            .join(', ')}]`;
        if (part.text === '^') refuse('^ is not a power in Python; write **');
        return /Op$|^[a-z]/.test(part.kind) ? part.text : this.source(part, onSuggestion);
      });
      return joined(words, ' ');
    }
    const name = kind === 'CallExpression' ? withoutModule(parts[0].text) : '';
    const operands = name ? operandsOf(piece) : [];
    if (operands.length === 1 && ['len', 'sum', 'min', 'max'].includes(name)) {
      const items = this.items(operands[0], true);
      if (name === 'len') return String(items.length);
      if (items.length < 2) return sources(items)[0] ?? '0';
      return name === 'sum' ? joined(sources(items), ' + ') : name + joined(sources(items), ', ');
    }
    if (name !== 'noise' && FUNCTION_NAMES.includes(name)) return name + joined(sources(operands), ', ');
    // A formula can compare it with a parameter, since both are strings in memory.
    if (LISTS.includes(kind)) return JSON.stringify(this.choice(piece));
    return unknown(piece);
  }

  value(piece: Piece): Value {
    const source = this.source(piece);
    // Keys and loop counters are by far the most, and need no formula.
    if (/^(0|[1-9]\d{0,14})$/.test(source)) return Number(source);
    return /^(["'])\w*\1$/.test(source) ? source.slice(1, -1) : evaluator(source)({});
  }

  /** Whether Python makes a float of an expression whose value is a number. */
  private isFloat(written: Piece): boolean {
    const { kind, text, parts } = this.resolve(written);
    if (kind === 'Number') return /^[\d_]*[.e]/i.test(text);
    if (kind === 'ConditionalExpression') return this.isFloat(parts[isTrue(this.value(parts[2])) ? 0 : 4]);
    if (kind !== 'CallExpression')
      return parts.some((part) => (/Op$|^[a-z]/.test(part.kind) ? part.text === '/' : this.isFloat(part)));
    const [name, operands] = [withoutModule(parts[0].text), parts[1].parts];
    if (['int', 'floor', 'ceil', 'len'].includes(name) || (name === 'round' && operands.length === 1))
      return false;
    if (name === 'sum' || (operands.length === 1 && (name === 'min' || name === 'max')))
      return this.items(operands[0]).some((item) => this.isFloat(item));
    if (name !== 'min' && name !== 'max')
      return !['abs', 'round'].includes(name) || this.isFloat(operands[0]);
    const winner = operands.find((operand) => this.value(operand) === this.value(written));
    return winner !== undefined && this.isFloat(winner);
  }

  /** The value with its type: a float stays one though it is whole, and so does a list or a tuple. */
  private choice(written: Piece): Value {
    const { kind } = this.resolve(written);
    if (LISTS.includes(kind)) {
      const items = this.items(written).map((part) => this.choice(part));
      return sequenceValue(kind === 'TupleExpression' ? 'tuple' : 'list', items);
    }
    const value = this.value(written);
    return typeof value === 'number' && this.isFloat(written) ? floatValue(value) : value;
  }

  choices(written: Piece): Value[] {
    return this.items(written, false, true).map((item) => this.choice(item));
  }

  /** The names as each round of a `for` has them. */
  rounds({ target, iterable }: Extract<Clause, { target: Piece }>, bound: Bound): Bound[] {
    return this.items(iterable.within(bound)).map((value) =>
      binding(bound, target, { at: target.statement, value }),
    );
  }

  private comprehended(piece: Piece): Piece[] {
    const rounds = clausesOf(piece).reduce(
      (sofar, clause) => {
        let count = 0;
        return sofar.flatMap((bound) => {
          if ('test' in clause) return isTrue(this.value(clause.test.within(bound))) ? [bound] : [];
          const inner = this.rounds(clause, bound);
          count += inner.length;
          return count > MOST_ROUNDS ? refuse(TOO_MANY_ROUNDS) : inner;
        });
      },
      [piece.bound],
    );
    return rounds.map((bound) => piece.parts[0].within(bound));
  }

  private range(call: Piece, mayBeCut: boolean): Piece[] {
    const numbers = this.argumentsOf(call).map(([, operand]) => this.value(operand));
    const [start, stop, step = 1] = (numbers.length === 1 ? [0, ...numbers] : numbers).map(Number);
    if (!numbers.every(Number.isSafeInteger) || stop === undefined || step === 0)
      refuse('range needs whole numbers and a step other than 0; correct it');
    // One over the limit is enough for the choices to be refused.
    const length = Math.min(Math.ceil((stop - start) / step), LIMITS.choices + 1);
    if (length > LIMITS.choices && !mayBeCut)
      refuse(`${call.text} is too long to follow; shorten it, or compare with <`);
    return Array.from({ length }, (_, index) => new Implied(call, start + index * step));
  }

  /** What a loop over it would give. A set has no order, so it serves only where that does not matter. */
  items(written: Piece, allowSet = false, mayBeCut = false): Piece[] {
    const piece = this.resolve(written);
    const { kind, parts } = piece;
    if (LISTS.includes(kind) || (allowSet && kind === 'SetExpression'))
      return parts.flatMap((part, at) =>
        part.kind === '*' ? [] : parts[at - 1]?.kind === '*' ? this.items(part) : part,
      );
    if (/^(Array)?ComprehensionExpression$|^ArgList$/.test(kind)) return this.comprehended(piece);
    if (kind === 'BinaryExpression' && parts[1].text === '+') {
      const both = [...this.items(parts[0]), ...this.items(parts[2])];
      return both.length > MOST_ROUNDS ? unknown(piece) : both;
    }
    const [name, dict] = isDict(piece)
      ? ['keys', piece]
      : [calledName(piece), calledName(piece) && receiverOf(piece)];
    if (dict && ['keys', 'values', 'items'].includes(name))
      return [...this.entries(dict).values()].map(([key, value]) =>
        name === 'items' ? new Implied(piece, [key, value]) : name === 'keys' ? key : value,
      );
    if (name === 'range' && !dict) return this.range(piece, mayBeCut);
    const operands = name && !dict ? operandsOf(piece) : [];
    if ((name === 'list' || name === 'tuple') && operands.length === 1)
      return this.items(operands[0], false, mayBeCut);
    if (name === 'enumerate' && operands.length > 0) {
      const start = operands.length > 1 ? Number(this.value(operands[operands.length - 1])) : 0;
      return this.items(operands[0]).map(
        (item, index) => new Implied(piece, [new Implied(piece, start + index), item]),
      );
    }
    if (name === 'zip' && operands.length > 0) {
      const lists = argumentsOf(piece).flatMap(([keyword, list]) => (keyword ? [] : [this.items(list)]));
      const length = Math.min(...lists.map((list) => list.length));
      return Array.from(
        { length },
        (_, index) =>
          new Implied(
            piece,
            lists.map((list) => list[index]),
          ),
      );
    }
    return refuse(`${written.text} is not a plain list; write its values in [brackets]`);
  }
}
