import { formatValue } from '../../core/format.ts';
import { roundestIn } from '../../core/maths.ts';
import { steppedLattice } from '../../core/space/lattice.ts';
import type { CategoricalParameter, NumericParameter, Parameter, Value } from '../../core/space/parameter.ts';
import { byNumber, isFloat, numbersIn } from '../../core/space/value.ts';

/** Optuna draws its first trials at random, so only they show the scale; later ones crowd round the best. */
export const RANDOM_TRIALS = 10;
const LEAST_LOG_RATIO = 10;
const MOST_LISTED_NUMBERS = 12;
const MOST_GRID_POINTS = 200;
/** How far a guessed bound may lie beyond the values, as a share of their spread. */
const MARGIN = 0.05;

const tidy = (value: number): number => Number(value.toPrecision(12)) + 0;

/** Whether the first values are clearly likelier under a log-uniform draw than a uniform one. */
function looksLogarithmic(values: readonly number[], low: number, high: number): boolean {
  if (low <= 0 || high / low < LEAST_LOG_RATIO) return false;
  const uniform = (high - low) / Math.log(high / low);
  return (
    [...new Set(values)].slice(0, RANDOM_TRIALS).reduce((sum, value) => sum + Math.log(uniform / value), 0) >
    1
  );
}

/** The smallest gap, if every value lies on its grid and that is unlikely to be chance. */
function gridStep(sorted: readonly number[], count: number): number | undefined {
  if (sorted.length < 3 || (sorted.length < 6 && sorted.length === count)) return undefined;
  const step = Number(
    sorted
      .slice(1)
      .reduce((least, value, index) => Math.min(least, value - sorted[index]), Infinity)
      .toPrecision(8),
  );
  const [low, high] = [tidy(sorted[0]), tidy(sorted[sorted.length - 1])];
  if (!((high - low) / step <= MOST_GRID_POINTS + 0.5)) return undefined;
  // Sixths, or numbers in single precision, only come near the points that such a range would have.
  const { at, nearest } = steppedLattice(low, high, step);
  return sorted.every((value) => Math.abs(at(nearest(value)) - value) < step * 1e-9) ? step : undefined;
}

/** A round bound just beyond `value`, since random draws fall a little short of the real one. */
function roundedOutwards(value: number, other: number, type: NumericParameter['type'], log: boolean): number {
  // A float this round was not drawn: someone chose it.
  if (type === 'float' && value === Number(value.toPrecision(2))) return value;
  const reach = log ? value * (value / other) ** MARGIN : value + (value - other) * MARGIN;
  const limit = type === 'int' && value > 0 ? Math.max(reach, 0.75 * value) : reach;
  const inwards = value < other ? Math.ceil : Math.floor;
  const bound = roundestIn(value, type === 'int' ? inwards(limit) : limit);
  const valid = type === 'int' ? Number.isSafeInteger(bound) : Number.isFinite(bound);
  return valid && (bound - value) * Math.sign(value - other) > 0 ? bound : value;
}

export const ascending = (values: readonly number[]): number[] =>
  [...Float64Array.from(values).sort()].filter((value, index, sorted) => value !== sorted[index - 1]);

export function proposeRange(values: readonly number[]): NumericParameter {
  const sorted = ascending(values);
  const [least, most] = [sorted[0], sorted[sorted.length - 1]];
  const type = sorted.every(Number.isSafeInteger) ? 'int' : 'float';
  const log = looksLogarithmic(values, least, most);
  const step = log ? undefined : gridStep(sorted, values.length);
  if (type === 'float' && step) return { type, low: tidy(least), high: tidy(most), step, guessed: true };
  if (step && step > 1) return { type, low: least, high: most, step, guessed: true };
  // Integers that are few beside the trials have very likely been drawn at both ends.
  const reached = type === 'int' && most - least < 2 * values.length;
  const [low, high] = reached
    ? [least, most]
    : [roundedOutwards(least, most, type, log), roundedOutwards(most, least, type, log)];
  return { type, low, high, ...(log && { log }), guessed: true };
}

function proposeChoices(values: readonly Value[]): CategoricalParameter {
  const choices = [...new Set(values)];
  if (numbersIn(choices)) choices.sort(byNumber);
  else choices.sort((a, b) => formatValue(a, 17).localeCompare(formatValue(b, 17), 'en', { numeric: true }));
  return { type: 'categorical', choices };
}

/** A few numbers that keep recurring and leave most of any grid empty, such as 16, 32, 64, 128. */
function looksListed(values: readonly number[]): boolean {
  const sorted = ascending(values);
  if (sorted.length < 2 || sorted.length > MOST_LISTED_NUMBERS || values.length < 2.5 * sorted.length)
    return false;
  const step = gridStep(sorted, values.length) ?? (sorted.every(Number.isInteger) ? 1 : 0);
  const filled = sorted.length / ((sorted[sorted.length - 1] - sorted[0]) / step + 1);
  // A search that crowds at one end of a range of integers leaves gaps too, but has a run of neighbours.
  const hasRun = sorted.some(
    (value, at) => Number.isInteger(value) && sorted[at + 2] === value + 2 && sorted[at + 1] === value + 1,
  );
  return filled < (hasRun ? 0.3 : 0.8);
}

/** A likely declaration for a column's values, given in the order of their trials. */
export function proposeParameter(values: readonly Value[]): Parameter {
  const numbers = numbersIn(values);
  if (!numbers || looksListed(numbers)) return proposeChoices(values);
  const range = proposeRange(numbers);
  if (range.type === 'float' || !values.every(isFloat)) return range;
  // Whole floats come this far only from a writer that keeps them apart from ints.
  const isStepped = !range.log && range.low < range.high;
  return { ...range, type: 'float', ...(isStepped && { step: range.step ?? 1 }) };
}

/** The proposal for a type that the user chose. Only a column of numbers can be a range. */
export function proposeAs(type: Parameter['type'], values: readonly Value[]): Parameter {
  const numbers = numbersIn(values);
  if (type === 'categorical' || !numbers) return proposeChoices(values);
  if (type === 'int') return proposeRange(numbers.map(Math.round));
  return { ...proposeRange(numbers), type };
}
