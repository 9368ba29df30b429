import type { Value } from '../../core/space/parameter.ts';
import { inPythonSyntax } from '../../core/space/value.ts';

/** Python's keywords, and the names that printed formulas and the scripts around them rely on. */
const RESERVED = new Set(
  `False None True and as assert async await break class continue def del elif else except finally for from global
  if import in is lambda nonlocal not or pass raise return try while with yield __debug__
  math noise epoch abs min max round int float range print`.split(/\s+/),
);

/** A variable name close to `name` that is not in `taken`, to which it is added. */
export function pythonIdentifier(name: string, taken: Set<string>): string {
  // ASCII only: Python treats some different Unicode names as one.
  const plain = name.replace(/\W+/g, '_').replace(/^_+|_+$/g, '');
  const base = /^[A-Za-z]/.test(plain) ? plain : `v${plain}`;
  let identifier = RESERVED.has(base) ? `${base}_` : base;
  for (let suffix = 2; taken.has(identifier); suffix++) identifier = `${base}_${suffix}`;
  taken.add(identifier);
  return identifier;
}

/** The parts of a Python file that stay. Between its marks it has placeholders, so that it can be checked whole. */
export const aroundPlaceholders = (source: string): string[] =>
  source.split(/# <replaced .*?# <\/replaced>/s);

function escaped(character: string): string {
  if (character === '"' || character === '\\') return `\\${character}`;
  const hex = (character.codePointAt(0) ?? 0).toString(16);
  return hex.length > 4 ? `\\U${hex.padStart(8, '0')}` : `\\u${hex.padStart(4, '0')}`;
}

/** Printable ASCII on one line, whatever the value. It needs no import. */
export const pythonLiteral = (value: Value): string => inPythonSyntax(value, scalarLiteral);

function scalarLiteral(value: Value): string {
  if (typeof value === 'string') return `"${value.replace(/["\\]|[^ -~]/gu, escaped)}"`;
  if (value === null) return 'None';
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (Number.isNaN(value)) return 'float("nan")';
  if (!Number.isFinite(value)) return value > 0 ? 'float("inf")' : '-float("inf")';
  // Written out in full, a large double would be a slightly different integer.
  if (Math.abs(value) > Number.MAX_SAFE_INTEGER) return value.toExponential();
  return String(value);
}
