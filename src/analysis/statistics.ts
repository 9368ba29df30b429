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

/** The indices of the values from the least to the greatest, with ties in order. */
function ascendingOrder(values: ArrayLike<number>): number[] {
  // A difference would be NaN between infinities.
  return Array.from(values, (_, index) => index).sort((a, b) =>
    values[a] < values[b] ? -1 : Number(values[a] > values[b]),
  );
}

/** A sorted copy, with ties in order. */
export function sortedBy<T>(items: readonly T[], keyOf: (item: T) => number): T[] {
  return ascendingOrder(items.map((item) => keyOf(item))).map((index) => items[index]);
}

/** How often each item occurs, in order of first appearance. */
export function tally<T>(items: Iterable<T>): Map<T, number> {
  const counts = new Map<T, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

/**
 * Ranks the values within their groups, of which there are `count`, numbered from 0.
 * They are sorted once, however many ways they are then grouped.
 */
function rankerOf(values: ArrayLike<number>): (groups: ArrayLike<number>, count: number) => Float64Array {
  const order = ascendingOrder(values);
  return (groups, count) => {
    const places = new Float64Array(order.length);
    const passed = new Float64Array(count);
    for (let start = 0, end = 0; start < order.length; start = end) {
      do places[order[end]] = passed[groups[order[end]]];
      while (++end < order.length && values[order[end]] === values[order[start]]);
      for (let at = start; at < end; at++) passed[groups[order[at]]]++;
      for (let at = start; at < end; at++)
        places[order[at]] = (places[order[at]] + passed[groups[order[at]]] - 1) / 2;
    }
    return places;
  };
}

/** Each value's place in ascending order, from 0. Equal values share the mean of their places. */
export const ranks = (values: Float64Array): Float64Array =>
  rankerOf(values)(new Uint8Array(values.length), 1);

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

/** Gives Spearman's correlation within each group of the pairs, for any grouping. Groups are numbered from 0. */
export function rankCorrelator(
  a: readonly number[],
  b: readonly number[],
): (groups: ArrayLike<number>, count: number) => { correlation: number; size: number }[] {
  const rankers = [a, b].map(rankerOf);
  return (groups, count) => {
    const [x, y] = rankers.map((rank) => rank(groups, count));
    const sums = Array.from({ length: count }, () => ({ size: 0, xx: 0, yy: 0, xy: 0 }));
    for (let at = 0; at < x.length; at++) sums[groups[at]].size++;
    for (let at = 0; at < x.length; at++) {
      const sum = sums[groups[at]];
      const centre = (sum.size - 1) / 2;
      sum.xx += (x[at] - centre) ** 2;
      sum.yy += (y[at] - centre) ** 2;
      sum.xy += (x[at] - centre) * (y[at] - centre);
    }
    return sums.map(({ size, xx, yy, xy }) => ({ size, correlation: xy && xy / Math.sqrt(xx * yy) }));
  };
}

/** Spearman's, from −1 to 1. It is 0 if either list is constant. */
export function rankCorrelation(a: readonly number[], b: readonly number[]): number {
  return rankCorrelator(a, b)(new Uint8Array(a.length), 1)[0].correlation;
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
