import { withoutModule } from './built-ins.ts';
import { constantValue } from './fingerprint.ts';
import { type FormulaInput, meaningOf, parseProgram, type Scope } from './program.ts';
import { pythonIdentifier, pythonLiteral } from './python-text.ts';
import { type Expression, type ExpressionOf, type Formula, PRECEDENCE } from './syntax.ts';

export interface PythonBlock {
  /** Assignments, not indented. */
  lines: string[];
  /** Expressions to evaluate after the lines. */
  values: string[];
}

export interface PythonContext {
  /** The Python that reads a parameter. */
  read(name: string): string;
  /** The identifiers of the script around the formula. */
  taken: Iterable<string>;
}

const OUTSIDE_MATH = new Set(['abs', 'min', 'max', 'round', 'int', 'float', 'noise']);

/** Python's compiler recurses once for each operator, so a longer chain is printed in parts. */
const LONGEST_CHAIN = 500;

type Printed = [text: string, precedence: number];

class Printer {
  constructor(
    private readonly scope: Scope,
    private readonly read: PythonContext['read'],
    private readonly taken: Set<string>,
    /** The Python variable of each name assigned so far. */
    readonly variables: Map<string, string>,
  ) {}

  /** Every line gets a new variable, so none overwrites a parameter that the next epoch reads. */
  block({ assignments, results }: Formula): PythonBlock {
    const lines = assignments.map(({ name, value }) => {
      const text = this.text(value);
      const variable = pythonIdentifier(name, this.taken);
      this.variables.set(name, variable);
      return `${variable} = ${text}`;
    });
    return { lines, values: results.map((result) => this.text(result)) };
  }

  private text(node: Expression, least: number = PRECEDENCE.conditional): string {
    const [text, precedence] = this.print(node);
    return precedence < least ? `(${text})` : text;
  }

  private list(nodes: Expression[]): string {
    return nodes.map((node) => this.text(node)).join(', ');
  }

  private print(node: Expression): Printed {
    switch (node.kind) {
      case 'literal':
        return [pythonLiteral(node.value), PRECEDENCE.atom];
      case 'local':
        return [`${this.variables.get(node.name)}`, PRECEDENCE.atom];
      case 'name': {
        const meaning = meaningOf(node, this.scope);
        if (meaning === 'parameter') return [this.read(node.name), PRECEDENCE.atom];
        return [meaning === 'epoch' ? 'epoch' : `math.${withoutModule(node.name)}`, PRECEDENCE.atom];
      }
      case 'call':
        return [
          `${OUTSIDE_MATH.has(node.name) ? '' : 'math.'}${node.name}(${this.list(node.operands)})`,
          PRECEDENCE.atom,
        ];
      case 'unary':
        return node.operator === 'not'
          ? [`not ${this.text(node.operand, PRECEDENCE.not)}`, PRECEDENCE.not]
          : [node.operator + this.text(node.operand, PRECEDENCE.sign), PRECEDENCE.sign];
      case 'power':
        return this.power(node);
      case 'arithmetic':
        return this.arithmetic(node);
      case 'comparison': {
        const links = node.rest.map(
          (link) =>
            `${link.operator} ${'options' in link ? `[${this.list(link.options)}]` : this.text(link.operand, PRECEDENCE.sum)}`,
        );
        return [[this.text(node.first, PRECEDENCE.sum), ...links].join(' '), PRECEDENCE.comparison];
      }
      case 'and':
      case 'or': {
        const precedence = PRECEDENCE[node.kind];
        return [
          node.operands.map((operand) => this.text(operand, precedence + 1)).join(` ${node.kind} `),
          precedence,
        ];
      }
      case 'conditional': {
        const branches = node.branches.map(
          ({ value, test }) =>
            `${this.text(value, PRECEDENCE.or)} if ${this.text(test, PRECEDENCE.or)} else `,
        );
        return [branches.join('') + this.text(node.otherwise, PRECEDENCE.or), PRECEDENCE.conditional];
      }
    }
  }

  /** `**` can give a complex number or an endless integer, where `math.pow` raises as the formula does. */
  private power({ base, exponent }: ExpressionOf<'power'>): Printed {
    const times = constantValue(exponent);
    return typeof times === 'number' && Number.isInteger(times) && Math.abs(times) < 10
      ? [`${this.text(base, PRECEDENCE.atom)} ** ${times}`, PRECEDENCE.power]
      : [`math.pow(${this.list([base, exponent])})`, PRECEDENCE.atom];
  }

  private arithmetic({ first, rest }: ExpressionOf<'arithmetic'>): Printed {
    const precedence = ['+', '-'].includes(rest[0].operator) ? PRECEDENCE.sum : PRECEDENCE.product;
    const links = rest.map(({ operator, operand }) => ` ${operator} ${this.text(operand, precedence + 1)}`);
    const start = this.text(first, precedence);
    if (links.length <= LONGEST_CHAIN) return [start + links.join(''), precedence];
    const parts: string[] = [];
    for (let from = 0; from < links.length; from += LONGEST_CHAIN) {
      parts.push(
        `_chain := ${from === 0 ? start : '_chain'}${links.slice(from, from + LONGEST_CHAIN).join('')}`,
      );
    }
    return [`[${parts.join(', ')}][-1]`, PRECEDENCE.atom];
  }
}

/**
 * Prints from the syntax tree, so nothing the user typed reaches the script as code.
 * The script must import `math`, and define `noise(sd)` and `epoch` where they are used.
 */
export function formulaToPython(
  input: FormulaInput,
  context: PythonContext,
): { objective: PythonBlock; constraints: PythonBlock } {
  const program = parseProgram(input);
  const taken = new Set(context.taken);
  const printer = new Printer(program.scope, context.read, taken, new Map());
  const objective = printer.block(program.objective);
  const blocks = program.constraints.map((formula) =>
    new Printer(program.scope, context.read, taken, new Map(printer.variables)).block(formula),
  );
  return {
    objective,
    constraints: {
      lines: blocks.flatMap(({ lines }) => lines),
      values: blocks.flatMap(({ values }) => values),
    },
  };
}
