import { mean } from '../../../core/maths.ts';
import { dot } from '../../../core/matrix.ts';
import { own } from '../../../core/records.ts';
import type { NumericParameter, Parameter, Value } from '../../../core/space/parameter.ts';
import { scaleOf } from '../../../core/space/scale.ts';
import type { Trial } from '../../../core/study/trial.ts';
import { shareOf, standardised, tally } from '../../statistics.ts';
import type { Group } from './regression.ts';

/** The shapes from which one parameter's effect is built. */
interface Basis {
  /** The values at which the effect is read off. */
  points: Value[];
  /** The index of the point that stands for a value. */
  nearest(value: Value): number;
  features(value: Value): Float64Array;
  /** How many of the features are the broad trend; the rest are finer detail. */
  trend: number;
}

const POINTS = 41;
const MOST_CHOICES = 12;
const BUMPS = [0, 0.125, 0.25, 0.375, 0.5, 0.625, 0.75, 0.875, 1];
const BUMP_WIDTH = 0.14;

function numericBasis(parameter: NumericParameter): Basis {
  const { toPosition, toValue } = scaleOf(parameter);
  const [first, last] = [toPosition(parameter.low), toPosition(parameter.high)];
  const evenly = Array.from({ length: POINTS }, (_, i) =>
    toValue(first + ((last - first) * i) / (POINTS - 1)),
  );
  const points = [...new Set(evenly)];
  return {
    points,
    nearest: (value) => points.findIndex((point, i) => !(Number(value) > (point + points[i + 1]) / 2)),
    trend: 2,
    features(value) {
      const share = shareOf(parameter, Number(value));
      const t = 2 * share - 1;
      const bumps = BUMPS.map((centre) => Math.exp(-0.5 * ((share - centre) / BUMP_WIDTH) ** 2));
      return new Float64Array([t, 1.5 * t * t, ...bumps]);
    },
  };
}

/** `seen` are the values that the trials have. Of many choices, only the commonest get an effect. */
function basisOf(parameter: Parameter, seen: readonly Value[]): Basis {
  if (parameter.type !== 'categorical') return numericBasis(parameter);
  const points = [...tally(seen)]
    .sort(([, a], [, b]) => b - a)
    .slice(0, MOST_CHOICES)
    .map(([choice]) => choice);
  return {
    points,
    nearest: (value) => points.indexOf(value),
    trend: points.length,
    features: (value) => new Float64Array(points.map((choice) => +(choice === value))),
  };
}

/** One parameter's part in the regression. */
export interface Term {
  name: string;
  parameter: Parameter;
  basis: Basis;
  /** One for each trial; undefined where the parameter is inactive. */
  values: (Value | undefined)[];
  /** The basis's columns come first. */
  groups: Group[];
}

const MOST_TERMS = 24;
const MOST_INTERACTING = 10;

export function termOf(name: string, parameter: Parameter, trials: readonly Trial[]): Term {
  const values = trials.map((trial) => own(trial.params, name));
  const present = values.filter((value) => value !== undefined);
  const basis = basisOf(parameter, present);
  const features = values.map((value) => (value === undefined ? undefined : basis.features(value)));
  const columns = Array.from(
    basis.features(present[0]),
    (_, i) => new Float64Array(features.map((row) => row?.[i] ?? 0)),
  );
  const groups = [
    { family: 'trend', columns: columns.slice(0, basis.trend) },
    { family: 'detail', columns: columns.slice(basis.trend) },
    // Absent is not 0: being active has an effect of its own.
    {
      family: 'trend',
      columns: present.length < values.length ? [Float64Array.from(features, (row) => +!row)] : [],
    },
  ];
  return { name, parameter, basis, values, groups: groups.filter((group) => group.columns.length > 0) };
}

/** The cost is cubic, so of many terms only those most correlated with the results are kept, strongest first. */
export function strongestTerms(terms: readonly Term[], results: Float64Array): Term[] {
  if (terms.length <= MOST_INTERACTING) return [...terms];
  const strength = ({ groups }: Term): number =>
    Math.max(
      ...groups.flatMap(({ columns }) =>
        columns.map((column) => Math.abs(dot(standardised(column), results))),
      ),
    );
  return terms
    .map((term) => ({ term, strength: strength(term) }))
    .sort((a, b) => b.strength - a.strength)
    .slice(0, MOST_TERMS)
    .map(({ term }) => term);
}

/** Products of pairs, centred on the best trials, so that each term's own curve is the slice through those. */
export function interactionsOf(terms: readonly Term[], bestValues: (name: string) => Value[]): Group[] {
  const offsets = terms.slice(0, MOST_INTERACTING).flatMap(({ name, parameter, values }) => {
    const best = bestValues(name);
    if (best.length === 0) return [];
    const place = (value: Value): number =>
      parameter.type === 'categorical' ? +(value === best[0]) / 2 : shareOf(parameter, Number(value));
    const centre = parameter.type === 'categorical' ? 0.5 : mean(best.map(place));
    return [Float64Array.from(values, (value) => (value === undefined ? 0 : 2 * (place(value) - centre)))];
  });
  const columns = offsets.flatMap((a, i) =>
    offsets.slice(0, i).map((b) => a.map((value, row) => value * b[row])),
  );
  return columns.length > 0 ? [{ family: 'interaction', columns }] : [];
}
