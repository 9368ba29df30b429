import type { Parameter, Value } from '../../core/space/parameter.ts';
import { pythonLiteral } from '../../objectives/formula/python-text.ts';
import { hexDigest } from '../digest.ts';

/** Every name and value reaches the script through here, as data on one line. */
export function literal(data: Value | readonly unknown[] | object): string {
  if (data === null || typeof data !== 'object') return pythonLiteral(data);
  if (Array.isArray(data)) return `[${data.map(literal).join(', ')}]`;
  return `{${Object.entries(data)
    .map(([key, value]) => `${pythonLiteral(key)}: ${literal(value)}`)
    .join(', ')}}`;
}

/** Keyword arguments that are already Python; those that are undefined or false are left out. */
export function keywords(settings: Record<string, string | undefined | false>): string[] {
  return Object.entries(settings).flatMap(([name, text]) => (text ? [`${name}=${text}`] : []));
}

/** As both a distribution and a `suggest_*` call take them. */
export function argumentsOfRange(parameter: Parameter): string {
  if (parameter.type === 'categorical') return literal(parameter.choices);
  const { low, high, log, step } = parameter;
  const options = keywords({ log: log && 'True', step: step !== undefined && literal(step) });
  return [literal(low), literal(high), ...options].join(', ');
}

/** A `suggest_*` call, with a comment that says what the range `was`. A remark may hold the user's text. */
export function suggestCall(
  name: string,
  range: Parameter,
  was: Parameter | undefined,
  remarks: string[],
): string {
  const comment = [...(was ? [`was ${argumentsOfRange(was)}`] : []), ...remarks]
    .join(', ')
    .replace(/\p{C}/gu, ' ');
  return `trial.suggest_${range.type}(${literal(name)}, ${argumentsOfRange(range)})${comment && `  # ${comment}`}`;
}

const CLASSES = { categorical: 'Categorical', int: 'Int', float: 'Float' };

export function distribution(parameter: Parameter): string {
  return `${CLASSES[parameter.type]}Distribution(${argumentsOfRange(parameter)})`;
}

export function indented(lines: readonly string[], levels = 1): string[] {
  return lines.map((line) => line && '    '.repeat(levels) + line);
}

/** Six hexadecimal digits, for the name of a study. */
export const shortDigest = (text: string): string => hexDigest(text, 6);
