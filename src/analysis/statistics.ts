import { mean, quantile } from '../core/maths.ts';

/** The least and the greatest, without spreading a long list into `Math.min`. */
export function extent(values: Iterable<number>): [low: number, high: number] {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return [low, high];
}

/** A sorted copy, with ties in order. */
export function sortedBy<T>(items: readonly T[], keyOf: (item: T) => number): T[] {
  // A difference would be NaN between infinite keys.
  return items.toSorted((a, b) => (keyOf(a) < keyOf(b) ? -1 : Number(keyOf(a) > keyOf(b))));
}

/** How often each item occurs, in order of first appearance. */
export function tally<T>(items: Iterable<T>): Map<T, number> {
  const counts = new Map<T, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

/** Each value's place in ascending order, from 0. Equal values share the mean of their places. */
export function ranks(values: Float64Array): Float64Array {
  const places = new Map<number, number>();
  let before = 0;
  for (const [value, count] of tally(values.toSorted())) {
    places.set(value, before + (count - 1) / 2);
    before += count;
  }
  return values.map((value) => places.get(value) ?? Number.NaN);
}

/** Shifted and scaled to mean 0 and variance 1; all 0 if the values are equal. */
export function standardised(values: Float64Array): Float64Array {
  const [low, high] = extent(values);
  if (low === high) return values.map(() => 0);
  // Squares of values near 1e200 would overflow.
  const shares = values.map((value) => (value / 2 - low / 2) / (high / 2 - low / 2));
  const centre = mean(shares);
  const spread = Math.sqrt(mean(shares.map((share) => (share - centre) ** 2)));
  return shares.map((share) => (share - centre) / spread);
}

export const median = (values: readonly number[]): number => quantile(Float64Array.from(values).sort(), 0.5);

/** Spearman's, from −1 to 1. It is 0 if either list is constant. */
export function rankCorrelation(a: readonly number[], b: readonly number[]): number {
  const [x, y] = [a, b].map((values) => standardised(ranks(Float64Array.from(values))));
  return mean(x.map((value, index) => value * y[index]));
}

/** A stretch of numbers on a linear or a log scale: a parameter's range, or an axis. */
export interface Extent {
  low: number;
  high: number;
  log?: boolean;
}

/** Where a value lies in its range, from 0 at `low` to 1 at `high`, on the range's own scale. */
export function shareOf({ low, high, log }: Extent, value: number): number {
  return log ? Math.log(value / low) / Math.log(high / low) : (value - low) / (high - low);
}

/** The inverse of `shareOf`. The ends are exact, so that they lie within the range. */
export function valueAt({ low, high, log }: Extent, share: number): number {
  if (share === 1) return high;
  return log ? low * (high / low) ** share : low + share * (high - low);
}
