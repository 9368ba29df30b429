import { formatCount } from '../../core/format.ts';
import { LIMITS } from '../../core/limits.ts';
import { own } from '../../core/records.ts';
import { FormulaError, type Span } from './syntax.ts';

/** A `symbol` is an operator, a bracket or a keyword, and a `blank` may be a comment. A string's `text` is its content. */
export interface Token extends Span {
  kind: 'number' | 'string' | 'name' | 'symbol' | 'blank' | 'newline' | 'end';
  text: string;
}

const KEYWORDS = new Set(['and', 'or', 'not', 'if', 'else', 'in', 'is', 'return', 'True', 'False', 'None']);

export const CLOSING_BRACKET: Record<string, string> = { '(': ')', '[': ']', '{': '}' };

/** What papers and word processors have in place of an operator. */
const SPELLINGS: Record<string, string> = {
  '^': '**',
  '−': '-',
  '–': '-',
  '×': '*',
  '·': '*',
  '⋅': '*',
  '÷': '/',
  '≤': '<=',
  '≥': '>=',
  '≠': '!=',
};

// Unicode counts the middle dot as part of a name; here it multiplies.
const NAME_PART = String.raw`(?:(?!·)\p{ID_Continue})`;
const NAME = String.raw`[\p{ID_Start}_]${NAME_PART}*(?:\.${NAME_PART}+)*`;
const DIGITS = String.raw`\d+(?:_\d+)*`;

const PATTERNS = Object.entries({
  blank: String.raw`[^\S\r\n]+|\u200b|#[^\r\n]*|\\[ \t]*(?:\r\n?|\n)`,
  newline: String.raw`\r\n?|\n|;`,
  number: String.raw`(?:${DIGITS}(?:\.(?:${DIGITS})?)?|\.${DIGITS})(?:[eE][\-+−]?${DIGITS})?`,
  name: NAME,
  string: String.raw`"(?:[^"\\\r\n]|\\.)*"|'(?:[^'\\\r\n]|\\.)*'`,
  symbol: String.raw`\*\*|//|[<>=!]=|[\-+*/%<>=,()[\]{}${Object.keys(SPELLINGS).join('')}]`,
}).map(([kind, source]) => ({ kind, pattern: new RegExp(source, 'uy') }));

const WHOLE_NAME = new RegExp(`^${NAME}$`, 'u');

/** Whether a formula can read this name as it is, without `params["..."]`. */
export function isPlainName(name: string): boolean {
  return WHOLE_NAME.test(name) && !KEYWORDS.has(name);
}

const FIXES: [characters: string, mend: string][] = [
  ['&', 'write "and"'],
  ['|', 'write "or", or abs(x) for an absolute value'],
  ['!~', 'write "not", or != for "differs from"'],
  ['?', 'write a if condition else b'],
  [':', 'a formula has no blocks or functions; keep only the body, and write a if condition else b'],
  ['“”‘’`', 'put text in straight quotes, like "adam"'],
  ['²³', 'write a power as x**2'],
  ['√', 'write sqrt(x)'],
];

function strayCharacter(text: string, from: number): FormulaError {
  const [character] = text.slice(from, from + 2);
  const span = { from, to: from + character.length };
  if (`"'`.includes(character))
    return new FormulaError(`this text never ends; close it with ${character}`, span);
  const mend = FIXES.find(([characters]) => characters.includes(character))?.[1] ?? 'remove it';
  const shown = /\p{C}/u.test(character)
    ? `the invisible character U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`
    : `"${character}"`;
  return new FormulaError(`${shown} has no meaning here; ${mend}`, span);
}

const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f', a: '\x07', v: '\v' };
const ESCAPE =
  /\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|[0-7]{1,3}|[nrtbfav"'\\])/g;

function unquote(quoted: string): string {
  return quoted.slice(1, -1).replace(ESCAPE, (sequence) => {
    const letter = sequence[1];
    if ('xuU'.includes(letter)) return String.fromCodePoint(Number.parseInt(sequence.slice(2), 16));
    if (/\d/.test(letter)) return String.fromCodePoint(Number.parseInt(sequence.slice(1), 8));
    return own(ESCAPES, letter) ?? letter;
  });
}

function readToken(text: string, from: number): Token {
  for (const { kind, pattern } of PATTERNS) {
    pattern.lastIndex = from;
    const typed = pattern.exec(text)?.[0];
    if (typed === undefined) continue;
    const to = from + typed.length;
    if (kind === 'number') return { kind, text: typed.replaceAll('_', '').replace('−', '-'), from, to };
    if (kind === 'string') return { kind, text: unquote(typed), from, to };
    if (kind === 'blank' || kind === 'newline' || (kind === 'name' && !KEYWORDS.has(typed)))
      return { kind, text: typed, from, to };
    return { kind: 'symbol', text: own(SPELLINGS, typed) ?? typed, from, to };
  }
  throw strayCharacter(text, from);
}

function trackBracket(open: Token[], token: Token): void {
  if (Object.hasOwn(CLOSING_BRACKET, token.text) && open.push(token) > LIMITS.formulaDepth)
    throw tooDeep(token);
  if (!Object.values(CLOSING_BRACKET).includes(token.text)) return;
  const opener = open.pop();
  if (!opener)
    throw new FormulaError(`this "${token.text}" closes nothing; remove it or open it earlier`, token);
  const closer = CLOSING_BRACKET[opener.text];
  if (closer !== token.text)
    throw new FormulaError(`"${token.text}" cannot close "${opener.text}"; write "${closer}"`, token);
}

export function tooDeep(span: Span): FormulaError {
  return new FormulaError(
    `the limit for a formula is nesting ${LIMITS.formulaDepth} deep; give the inner parts names on lines of their own`,
    span,
  );
}

/** Brackets are balanced in the result, and line breaks inside them are dropped. Indentation is ignored. */
export function tokenise(text: string): Token[] {
  if (text.length > LIMITS.formulaLength) {
    throw new FormulaError(
      `the limit for a formula is ${formatCount(LIMITS.formulaLength)} characters; shorten it`,
      { from: LIMITS.formulaLength, to: text.length },
    );
  }
  const tokens: Token[] = [];
  const open: Token[] = [];
  for (let position = 0; position < text.length; ) {
    const token = readToken(text, position);
    position = token.to;
    if (token.kind === 'blank') continue;
    if (token.kind === 'symbol') trackBracket(open, token);
    if (token.kind !== 'newline' || open.length === 0 || token.text === ';') tokens.push(token);
  }
  const unclosed = open.at(-1);
  if (unclosed)
    throw new FormulaError(
      `this "${unclosed.text}" is never closed; add "${CLOSING_BRACKET[unclosed.text]}"`,
      unclosed,
    );
  return [...tokens, { kind: 'end', text: '', from: text.length, to: text.length }];
}
