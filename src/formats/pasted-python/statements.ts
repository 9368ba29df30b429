import { parser } from '@lezer/python';
import { InputError } from '../../core/errors.ts';

export function refuse(reason: string): never {
  throw new InputError(reason);
}

export type Node = ReturnType<typeof parser.parse>['topNode'];

/** One logical line. Each is parsed alone, so that a fragment or a fault cannot disturb its neighbours. */
export interface Statement {
  line: number;
  indent: number;
  code: string;
  /** Where the pasted text stops, and what was added to complete it starts. */
  end: number;
  /** Absent if it is not Python. */
  root?: Node;
  /** The word that opens its block. */
  keyword?: string;
  parent?: Statement;
  /** The branch above an `elif` or `else`. */
  previous?: Statement;
  bodyIndent?: number;
}

const PIECE =
  /#.*|"""(?:\\[\s\S]|[^\\])*?"""|'''(?:\\[\s\S]|[^\\])*?'''|"(?:\\[\s\S]|[^"\\\n])*"|'(?:\\[\s\S]|[^'\\\n])*'|[“”„][^“”"\n]*[“”"]|[‘’][^‘’'\n]*[‘’']|(?<![\w.])\d[\d_]*\.(?!\d)|\\\n|[\s\S]/g;
const KEYWORD =
  /^(?:async +)?(if|elif|else|for|while|def|class|with|try|except|finally|(?:match|case)(?= [^=:].*:))\b/;
const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' };

/** Undoes a word processor's work, except inside strings. */
function plain(piece: string): string {
  if (/^[#\u200b\ufeff]/.test(piece)) return '';
  if (piece.length === 1) return piece.replace(/[^\S\n\t]/, ' ').replace(/[−–]/, '-');
  // The grammar lacks numbers that end in a point, like `0.`.
  if (/^\d/.test(piece)) return `${piece}0`;
  const quote = '“”„'.includes(piece[0]) ? '"' : '‘’'.includes(piece[0]) ? "'" : undefined;
  return quote ? quote + piece.slice(1, -1) + quote : piece;
}

const strictParser = parser.configure({ strict: true });

function treeOf(code: string): Node | undefined {
  try {
    const tree = strictParser.parse(code);
    // Very deep nesting is cut short with error nodes, even in strict mode.
    for (const cursor = tree.cursor(); cursor.next(); ) if (cursor.type.isError) return undefined;
    return tree.topNode;
  } catch {
    return undefined;
  }
}

function parse(text: string, line: number, closers: string): Statement {
  const indent = /^[ \t]*/.exec(text)?.[0].replace(/ {0,7}\t/g, ' '.repeat(8)).length ?? 0;
  const keyword = KEYWORD.exec(text.trim())?.[1];
  // A later clause does not parse without its first.
  const body = text
    .trim()
    .replace(/^elif\b/, 'if')
    .replace(/^(?:else|try|finally|except\b[^:]*) *:/, 'if True:');
  // Besides a statement, it may be a header, dict entries or arguments.
  for (const [before, after] of [
    ['', ''],
    ['', ' pass'],
    ['{', '}'],
    ['_(', ')'],
  ]) {
    const code = before + body + closers + after;
    const root = treeOf(code);
    if (root) return { line, indent, keyword, code, end: before.length + body.length, root };
  }
  return { line, indent, keyword, code: body, end: body.length };
}

function* logicalLines(lines: string[]): Generator<Statement> {
  const text = lines
    .map((line) => line.replace(/^\s*(?:```[\w ]*$|~~~\w*$|(?:>>>|\.\.\.)\s)/, ''))
    .join('\n');
  const open: string[] = [];
  let [code, line] = ['', 1];
  for (const [piece] of `${text}\n`.matchAll(PIECE)) {
    if (piece === '\n' && open.length === 0) {
      if (code.trim()) yield parse(code, line, '');
      line += code.split('\n').length;
      code = '';
      continue;
    }
    if (Object.hasOwn(CLOSERS, piece)) open.push(CLOSERS[piece]);
    // A fragment may close a bracket that was opened above it.
    const isStray = ')]}'.includes(piece) && open.pop() === undefined;
    if (!isStray) code += plain(piece);
  }
  if (code.trim()) yield parse(code, line, open.reverse().join(''));
}

export function statementsIn(lines: string[]): Statement[] {
  const statements = [...logicalLines(lines)];
  const open: Statement[] = [];
  for (const statement of statements) {
    const { indent, keyword, code, end } = statement;
    let closed: Statement | undefined;
    for (let block = open.at(-1); block; block = open.at(-1)) {
      if (block.bodyIndent === undefined) {
        // With the indentation lost, nothing says where the block ends.
        if (indent <= block.indent) block.root = undefined;
        block.bodyIndent = indent;
      }
      if (indent >= block.bodyIndent) break;
      closed = open.pop();
    }
    statement.parent = open.at(-1);
    if (keyword === 'elif' || keyword === 'else') statement.previous = closed;
    if (!keyword) continue;
    if (statement.root && code[end - 1] !== ':') statement.bodyIndent = Infinity;
    open.push(statement);
  }
  return statements;
}

/** What a name was given by the statement `at`: the `value`, or its item at `path` where that was unpacked. */
export interface Binding {
  at: Statement;
  value?: Piece;
  path?: number[];
}

/** The loop variables of one round, and the arguments of one call. */
export type Bound = ReadonlyMap<string, Binding>;

/** A node together with the statement whose text it points into. */
export class Piece {
  constructor(
    readonly node: Node,
    readonly statement: Statement,
    readonly bound: Bound = new Map(),
  ) {}

  within(bound: Bound): Piece {
    return new Piece(this.node, this.statement, bound);
  }

  get kind(): string {
    return this.node.name;
  }

  get text(): string {
    return this.statement.code.slice(this.node.from, this.node.to);
  }

  get parent(): Piece | undefined {
    return this.node.parent ? new Piece(this.node.parent, this.statement, this.bound) : undefined;
  }

  /** Its children, without brackets and commas. */
  get parts(): Piece[] {
    const parts: Piece[] = [];
    for (let child = this.node.firstChild; child; child = child.nextSibling) {
      if (!'()[]{},'.includes(child.name)) parts.push(new Piece(child, this.statement, this.bound));
    }
    return parts;
  }
}

/** A number, a word or a tuple that the code implies and does not write, such as an item of `range` or of `zip`. */
export class Implied extends Piece {
  constructor(
    private readonly origin: Piece,
    private readonly content: number | string | Piece[],
  ) {
    super(origin.node, origin.statement, origin.bound);
  }

  override within(bound: Bound): Piece {
    const { origin, content } = this;
    return new Implied(origin, Array.isArray(content) ? content.map((item) => item.within(bound)) : content);
  }

  override get kind(): string {
    if (Array.isArray(this.content)) return 'TupleExpression';
    return typeof this.content === 'number' ? 'Number' : 'String';
  }

  override get text(): string {
    return Array.isArray(this.content) ? super.text : JSON.stringify(this.content);
  }

  override get parts(): Piece[] {
    return Array.isArray(this.content) ? this.content : [];
  }
}

export function piecesIn(statement: Statement): Piece[] {
  const pieces: Piece[] = [];
  const cursor = statement.root?.cursor();
  while (cursor?.next()) pieces.push(new Piece(cursor.node, statement));
  return pieces;
}

/** The function or class whose body holds the statement. */
export function scopeOf({ parent }: Statement): Statement | undefined {
  return !parent || parent.keyword === 'def' || parent.keyword === 'class' ? parent : scopeOf(parent);
}

export const encloses = (block: Statement | undefined, { parent }: Statement): boolean =>
  parent === block || (parent !== undefined && encloses(block, parent));

/** The blocks round a statement, from the innermost. */
export const blocksOf = ({ parent }: Statement): Statement[] => (parent ? [parent, ...blocksOf(parent)] : []);

export const isLoop = ({ keyword }: Statement): boolean => keyword === 'for' || keyword === 'while';

export const isSuggestion = (piece: Piece): boolean => calledName(piece).startsWith('suggest_');

/** The last name in what is called: `suggest_int` for `self.trial.suggest_int(...)`. */
export function calledName(piece: Piece): string {
  if (piece.kind !== 'CallExpression') return '';
  const [callee] = piece.parts;
  return (callee.parts.at(-1) ?? callee).text;
}

export function argumentsOf(call: Piece): [keyword: string | undefined, value: Piece][] {
  const parts = call.parts[1].parts;
  return parts.flatMap((part, index): [string | undefined, Piece][] => {
    if (part.kind === 'AssignOp' || parts[index + 1]?.kind === 'AssignOp') return [];
    return [[parts[index - 1]?.kind === 'AssignOp' ? parts[index - 2].text : undefined, part]];
  });
}
