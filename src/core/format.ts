import type { Parameter, Params, Value } from './space/parameter.ts';
import { inPythonSyntax, isText, withFloatsAsWritten, withoutTags } from './space/value.ts';
import { RUN, type Trial, violationOf } from './study/trial.ts';

/** A number for people to read: `digits` significant digits, and whole numbers in full. */
export function formatNumber(value: number, digits = 4): string {
  if (!Number.isFinite(value) || Number.isSafeInteger(value)) return String(value);
  const rounded = Number(value.toPrecision(digits));
  const size = Math.abs(rounded);
  return size < 1e-4 || size >= 1e7 ? rounded.toExponential() : String(rounded);
}

function scalarText(value: Value, numberText: (number: number) => string): string {
  if (Number.isNaN(value)) return 'nan';
  if (typeof value === 'number') return numberText(value).replace('Infinity', 'inf');
  if (typeof value === 'string') return JSON.stringify(value);
  if (value === null) return 'None';
  return value ? 'True' : 'False';
}

/** As Python would write it, with every digit. No two values have the same text. */
export function exactText(value: Value): string {
  return inPythonSyntax(value, (scalar) => scalarText(scalar, String));
}

/** As Python would write it, but rounded, and a string on its own has no quotes. */
export function formatValue(value: Value, digits?: number): string {
  if (typeof value === 'number') return formatNumber(value, digits);
  if (isText(value)) return String(value);
  return inPythonSyntax(value, (scalar) => scalarText(scalar, (number) => formatNumber(number, digits)));
}

/** Labels for these choices. Those that would look alike, such as 1 and "1", are written exactly. */
export function choiceTexts(choices: readonly Value[]): string[] {
  const texts = choices.map((choice) => formatValue(choice));
  const uses = new Map<string, number>();
  for (const text of texts) uses.set(text, (uses.get(text) ?? 0) + 1);
  return texts.map((text, at) => (uses.get(text) === 1 ? text : exactText(choices[at])));
}

/** Text that would pass for a number, a list, a tuple or one of Python's constants. */
const LOOKS_LIKE_A_VALUE = /^([[(].*|-?[\d.]+(e[-+]?\d+)?|None|True|False)$/;

export function formatParams(params: Params, digits?: number): string {
  return Object.entries(params)
    .map(([name, value]) => {
      const text = formatValue(value, digits);
      return `${name} = ${isText(value) && LOOKS_LIKE_A_VALUE.test(text) ? exactText(value) : text}`;
    })
    .join(', ');
}

export function formatCount(count: number): string {
  return count.toLocaleString('en-US');
}

/** "1 trial", "1,200 trials". */
export const formatPercent = (share: number): string => `${formatNumber(100 * share, 2)}%`;

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : plural}`;
}

/** "a, b and c", or "a, b and 12 more": a sentence stays short however long the list is. */
export function listed(items: Iterable<string | number>, most = 8): string {
  const all = Array.from(items, String);
  const rest = all.length > most ? [`${formatCount(all.length - most)} more`] : [];
  return new Intl.ListFormat('en-GB').format([...all.slice(0, most), ...rest]);
}

export function shortened(text: string, most = 18): string {
  return text.length > most ? `${text.slice(0, most - 1)}…` : text;
}

/** Those that apply, as one paragraph. */
export function sentences(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(' ');
}

/** The largest 1, 2 or 5 times a power of ten that is at most `size`. */
export function roundSize(size: number): number {
  const [digits, exponent] = size.toExponential().split('e');
  return Number(`${[5, 2].find((digit) => digit <= Number(digits)) ?? 1}e${exponent}`);
}

export function rangeText(parameter: Parameter): string {
  if (parameter.type !== 'categorical')
    return `[${formatNumber(parameter.low)}, ${formatNumber(parameter.high)}]`;
  const shown = choiceTexts(parameter.choices.slice(0, 8));
  return `{${shown.join(', ')}${parameter.choices.length > shown.length ? ', …' : ''}}`;
}

/** The unit in which a stretch of time reads best, and its length in seconds. */
export function timeUnit(seconds: number): [name: string, seconds: number] {
  if (seconds < 120) return seconds > 0 && seconds < 0.1 ? ['ms', 0.001] : ['s', 1];
  if (seconds < 7200) return ['min', 60];
  return seconds < 3 * 86_400 ? ['h', 3600] : ['days', 86_400];
}

export function formatDuration(seconds: number, digits = 3): string {
  const [name, length] = timeUnit(seconds);
  return `${formatNumber(seconds / length, digits)} ${name}`;
}

/** What its file calls a trial, where that differs from its number: "run 18" or "calm-owl-2". */
export function runName({ number, attrs }: Pick<Trial, 'number' | 'attrs'>): string | undefined {
  const run = attrs?.[RUN];
  // Tools number their runs at the end of the name.
  if (typeof run === 'string') return run.length > 24 ? `${run.slice(0, 12)}…${run.slice(-11)}` : run;
  return typeof run === 'number' && run !== number ? `run ${run}` : undefined;
}

/** "trial 17", or "trial 17 (run 18)". */
export function trialName(trial: Pick<Trial, 'number' | 'attrs'>, noun = 'trial'): string {
  const run = runName(trial);
  return `${noun} ${trial.number}${run ? ` (${run})` : ''}`;
}

/** A trial's outcome in a few words. */
export function outcomeText(trial: Trial, names?: readonly string[]): string {
  if (trial.state === 'failed') return `failed: ${trial.error ?? 'no reason recorded'}`;
  if (trial.state === 'running') return 'running';
  const [step, value] = trial.intermediate?.at(-1) ?? [];
  if (trial.state === 'pruned')
    return value === undefined ? 'pruned' : `pruned at ${step} with ${formatNumber(value)}`;
  const values = (trial.values ?? [])
    .map((number, at) => `${names ? `${names[at]} ` : ''}${formatNumber(number)}`)
    .join(', ');
  return violationOf(trial) > 0 ? `${values} (infeasible)` : values;
}

/** JSON as the format has it: values as they were written, and non-finite numbers as strings. */
export function toJson(value: unknown, indent?: number): string {
  const json = JSON.stringify(
    value,
    (_key, item) =>
      typeof item === 'number' && !Number.isFinite(item) ? String(item) : withFloatsAsWritten(item),
    indent,
  );
  return json && withoutTags(json);
}

/** The text as one argument of a command that the user is told to type. */
export const shellWord = (text: string): string =>
  /^[\w./:@%+=,-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
