import { LIMITS } from '../../core/limits.ts';
import { own } from '../../core/records.ts';
import type { Value } from '../../core/space/parameter.ts';
import { arityProblem, FUNCTION_NAMES, unknownFunctionMessage, withoutModule } from './built-ins.ts';
import {
  type ArithmeticOperator,
  type Comparison,
  type Expression,
  type ExpressionOf,
  FormulaError,
  MissingComma,
  PRECEDENCE,
  type Span,
} from './syntax.ts';
import { CLOSING_BRACKET, type Token, tooDeep } from './tokens.ts';

/** The parser's place in a list of tokens. */
export class Cursor {
  private index = 0;

  constructor(private readonly tokens: Token[]) {}

  peek(ahead = 0): Token {
    return this.tokens[Math.min(this.index + ahead, this.tokens.length - 1)];
  }

  previous(): Token | undefined {
    return this.tokens[this.index - 1];
  }

  take(): Token {
    return this.tokens[this.index++];
  }

  sees(symbol: string, ahead = 0): boolean {
    const token = this.peek(ahead);
    return token.kind === 'symbol' && token.text === symbol;
  }

  atLineEnd(ahead = 0): boolean {
    const { kind } = this.peek(ahead);
    return kind === 'newline' || kind === 'end';
  }

  /** Takes the next token if it is one of these symbols. */
  accept<T extends string>(...symbols: T[]): T | undefined {
    const symbol = symbols.find((candidate) => this.sees(candidate));
    if (symbol !== undefined) this.index++;
    return symbol;
  }

  /** From that token to the last one taken. */
  spanFrom({ from }: Span): Span {
    return { from, to: this.previous()?.to ?? from };
  }

  missingValue(): FormulaError {
    const [previous, next] = [this.previous(), this.peek()];
    if (this.sees('if') && (!previous || previous.kind === 'newline'))
      return new FormulaError('"if" cannot start a line; write a if condition else b', next);
    if (this.sees('=') && previous && ['+', '-', '*', '/'].includes(previous.text))
      return new FormulaError(`"${previous.text}=" is not supported; write a = a ${previous.text} b`, {
        from: previous.from,
        to: next.to,
      });
    if (previous && this.atLineEnd()) {
      const fix =
        next.kind === 'newline' ? 'add one, or use brackets to go on over several lines' : 'add one';
      return new FormulaError(`a value is missing after "${previous.text}"; ${fix}`, previous);
    }
    return new FormulaError(`a value is missing before "${next.text}"; add a number or a name`, next);
  }

  /** A complete value was read, and the next token cannot follow it. */
  unexpected(): FormulaError {
    const next = this.peek();
    if (this.sees('='))
      return new FormulaError('"=" only follows a name at the start of a line; to compare, write ==', next);
    if (this.sees('['))
      return new FormulaError(
        'only params["name"] takes square brackets; to choose, write a if condition else b',
        next,
      );
    if (this.sees(','))
      return new FormulaError(
        'a comma does not belong here; write decimals with a point, and several objectives on the last line',
        next,
      );
    if (next.kind !== 'newline' && (next.kind !== 'symbol' || this.sees('('))) {
      return new FormulaError(
        `an operator is missing before "${next.text}"; to multiply, put * between the two`,
        next,
      );
    }
    return new FormulaError(`"${next.text}" does not belong here; remove it`, next);
  }
}

const KEYWORD_VALUES: Record<string, Value> = { True: true, False: false, None: null };

const SUMS: ArithmeticOperator[] = ['+', '-'];
const PRODUCTS: ArithmeticOperator[] = ['*', '/', '//', '%'];
const ORDERINGS = ['<', '<=', '>', '>=', '==', '!='] as const;

const INFIX_PRECEDENCE = new Map<string, number>([
  ['if', PRECEDENCE.conditional],
  ['or', PRECEDENCE.or],
  ['and', PRECEDENCE.and],
  ...[...ORDERINGS, 'in', 'not', 'is'].map((symbol) => [symbol, PRECEDENCE.comparison] as const),
  ...SUMS.map((symbol) => [symbol, PRECEDENCE.sum] as const),
  ...PRODUCTS.map((symbol) => [symbol, PRECEDENCE.product] as const),
  ['**', PRECEDENCE.power],
]);

/** A Pratt parser: each infix form takes the whole chain of operators that bind as tightly as it does. */
export class ExpressionParser {
  /** Signs and powers nest without brackets, whose depth the tokeniser has checked. */
  private depth = 0;

  constructor(
    private readonly cursor: Cursor,
    private readonly locals: ReadonlySet<string>,
  ) {}

  expression(least: number = PRECEDENCE.conditional): Expression {
    const start = this.cursor.peek();
    let left = this.prefix(least);
    for (;;) {
      const { kind, text } = this.cursor.peek();
      const precedence = kind === 'symbol' ? INFIX_PRECEDENCE.get(text) : undefined;
      if (precedence === undefined || precedence < least) return left;
      left = this.infix(precedence, left, start);
    }
  }

  /** Values between brackets of any kind, with an optional last comma. */
  list(): Expression[] {
    const closer = CLOSING_BRACKET[this.cursor.take().text];
    const items: Expression[] = [];
    while (!this.cursor.accept(closer)) {
      items.push(this.expression());
      if (!this.cursor.accept(',') && !this.cursor.sees(closer)) throw this.cursor.unexpected();
    }
    return items;
  }

  private nested(least: number): Expression {
    if (++this.depth > LIMITS.formulaDepth) throw tooDeep(this.cursor.peek());
    const node = this.expression(least);
    this.depth--;
    return node;
  }

  private prefix(least: number): Expression {
    const start = this.cursor.peek();
    if (this.cursor.sees('not') && least > PRECEDENCE.not)
      throw new FormulaError('"not" needs brackets here; write (not x)', start);
    const operator = this.cursor.accept('-', '+', 'not');
    if (!operator) return this.atom();
    const operand = this.nested(operator === 'not' ? PRECEDENCE.not : PRECEDENCE.sign);
    return { kind: 'unary', operator, operand, ...this.cursor.spanFrom(start) };
  }

  private infix(precedence: number, first: Expression, start: Token): Expression {
    const { cursor } = this;
    if (precedence === PRECEDENCE.conditional) return this.conditional(first, start);
    if (precedence === PRECEDENCE.comparison)
      return { kind: 'comparison', first, rest: this.comparisons(), ...cursor.spanFrom(start) };
    if (cursor.accept('**'))
      return {
        kind: 'power',
        base: first,
        exponent: this.nested(PRECEDENCE.sign),
        ...cursor.spanFrom(start),
      };
    if (precedence === PRECEDENCE.or || precedence === PRECEDENCE.and) {
      const kind = precedence === PRECEDENCE.or ? 'or' : 'and';
      const operands = [first];
      while (cursor.accept(kind)) operands.push(this.expression(precedence + 1));
      return { kind, operands, ...cursor.spanFrom(start) };
    }
    const operators = precedence === PRECEDENCE.sum ? SUMS : PRODUCTS;
    const rest: ExpressionOf<'arithmetic'>['rest'] = [];
    for (let operator = cursor.accept(...operators); operator; operator = cursor.accept(...operators)) {
      rest.push({ operator, operand: this.expression(precedence + 1) });
    }
    return { kind: 'arithmetic', first, rest, ...cursor.spanFrom(start) };
  }

  private conditional(first: Expression, start: Token): Expression {
    const branches: ExpressionOf<'conditional'>['branches'] = [];
    let value = first;
    while (this.cursor.sees('if')) {
      const keyword = this.cursor.take();
      branches.push({ value, test: this.expression(PRECEDENCE.or) });
      if (this.cursor.sees('=')) throw this.cursor.unexpected();
      if (!this.cursor.accept('else'))
        throw new FormulaError('this "if" has no "else"; write a if condition else b', keyword);
      value = this.expression(PRECEDENCE.or);
    }
    return { kind: 'conditional', branches, otherwise: value, ...this.cursor.spanFrom(start) };
  }

  private comparisons(): Comparison[] {
    const { cursor } = this;
    const links: Comparison[] = [];
    for (;;) {
      const operator = cursor.accept(...ORDERINGS, 'is', 'in', 'not');
      if (!operator) return links;
      if (operator === 'in' || operator === 'not') return [...links, this.membership(operator === 'not')];
      links.push(
        operator === 'is' ? this.identity() : { operator, operand: this.expression(PRECEDENCE.sum) },
      );
    }
  }

  private identity(): Comparison {
    const operator = this.cursor.accept('not') ? 'is not' : 'is';
    const operand = this.expression(PRECEDENCE.sum);
    if (operand.kind === 'literal' && (operand.value === null || typeof operand.value === 'boolean'))
      return { operator, operand };
    throw new FormulaError('"is" only compares with None, True or False; write == or !=', operand);
  }

  private membership(negated: boolean): Comparison {
    const { cursor } = this;
    if (negated && !cursor.accept('in'))
      throw new FormulaError(
        'after a value, "not" must be "not in"; to say "differs from", write !=',
        cursor.peek(),
      );
    if (!Object.keys(CLOSING_BRACKET).some((opener) => cursor.sees(opener)))
      throw new FormulaError('"in" needs a list; write x in ["a", "b"]', cursor.peek());
    const opener = cursor.peek();
    const options = this.list();
    if (opener.text === '(' && options.length === 1 && !cursor.sees(',', -2))
      throw new MissingComma(cursor.spanFrom(opener));
    const next = cursor.peek();
    if (next.kind === 'symbol' && (INFIX_PRECEDENCE.get(next.text) ?? 0) >= PRECEDENCE.comparison)
      throw new FormulaError(
        `"${next.text}" cannot apply to a list; put the test in brackets: (x in [1, 2])`,
        next,
      );
    return { operator: negated ? 'not in' : 'in', options };
  }

  private atom(): Expression {
    const { cursor } = this;
    const { kind, text, from, to } = cursor.peek();
    if (kind === 'name') return this.named(cursor.take());
    if (cursor.accept('(')) {
      const inner = this.expression();
      if (!cursor.accept(')')) throw cursor.unexpected();
      return inner;
    }
    if (cursor.sees('[') || cursor.sees('{'))
      throw new FormulaError('a list can only follow "in"; to group, use round brackets', { from, to });
    const value = kind === 'number' ? Number(text) : kind === 'string' ? text : own(KEYWORD_VALUES, text);
    if (value === undefined) throw cursor.missingValue();
    cursor.take();
    return { kind: 'literal', value, from, to };
  }

  private named(token: Token): Expression {
    const { cursor } = this;
    if (cursor.sees('(')) return this.call(token);
    if (token.text === 'params' && cursor.accept('[')) {
      const key = cursor.take();
      if (key.kind !== 'string' || !cursor.accept(']'))
        throw new FormulaError('params takes a name in quotes, like params["learning rate"]', key);
      return { kind: 'name', name: key.text, quoted: true, ...cursor.spanFrom(token) };
    }
    const reference = { name: token.text, ...cursor.spanFrom(token) };
    return this.locals.has(token.text)
      ? { kind: 'local', ...reference }
      : { kind: 'name', quoted: false, ...reference };
  }

  private call(token: Token): Expression {
    const name = withoutModule(token.text);
    if (!FUNCTION_NAMES.includes(name)) throw new FormulaError(unknownFunctionMessage(name), token);
    const takesList = (name === 'min' || name === 'max') && this.cursor.sees('[', 1);
    if (takesList) this.cursor.take();
    const operands = this.list();
    if (takesList && !this.cursor.accept(')')) throw this.cursor.unexpected();
    const problem = arityProblem(name, operands.length);
    if (problem) throw new FormulaError(problem, token);
    return { kind: 'call', name, operands, ...this.cursor.spanFrom(token) };
  }
}
