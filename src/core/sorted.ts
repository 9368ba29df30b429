import { scratch } from './columns.ts';
import { firstFailing } from './maths.ts';

/** How many items pass `isBefore`, in a list where those all come first. */
export function partitionPoint<T>(items: ArrayLike<T>, isBefore: (item: T) => boolean): number {
  return firstFailing(items.length, (index) => isBefore(items[index]));
}

/** Adds `fresh` to a sorted list: one by one when they are few, and by sorting afresh when they are many. */
export function addSorted<T>(items: T[], fresh: readonly T[], compare: (a: T, b: T) => number): void {
  if (fresh.length > 16) {
    for (const item of fresh) items.push(item);
    items.sort(compare);
    return;
  }
  for (const item of fresh) {
    const place = partitionPoint(items, (other) => compare(other, item) < 0);
    items.splice(place, 0, item);
  }
}

/** The first of the highest. */
export function indexOfHighest(scores: ArrayLike<number>): number {
  let best = 0;
  let highest = -Infinity;
  for (let index = 0; index < scores.length; index++) {
    if (scores[index] > highest) {
      highest = scores[index];
      best = index;
    }
  }
  return best;
}

export const isSameList = <T>(a: readonly T[], b: readonly T[]): boolean =>
  a.length === b.length && a.every((item, index) => item === b[index]);

export const ascending = (a: number, b: number): number => a - b;

/** Up to this many, inserting each in its place is the quickest sort. */
const FEW = 24;

const spareEnds = scratch(Int32Array);

/** Writes the indices of `values` from the smallest up, ties in order. They are dealt into buckets by value, and each is sorted. */
export function sortIndices(order: Int32Array, values: Float64Array): void {
  const count = values.length;
  let [least, most] = [Infinity, -Infinity];
  for (let index = 0; index < count; index++) {
    least = Math.min(least, values[index]);
    most = Math.max(most, values[index]);
  }
  const span = most - least || 1;
  const bucketOf = (index: number): number => (((values[index] - least) / span) * (count - 1)) | 0;
  const ends = spareEnds(count + 1).fill(0, 0, count + 1);
  for (let index = 0; index < count; index++) ends[bucketOf(index) + 1]++;
  for (let bucket = 1; bucket < count; bucket++) ends[bucket] += ends[bucket - 1];
  for (let index = 0; index < count; index++) order[ends[bucketOf(index)]++] = index;
  for (let bucket = 0, from = 0; bucket < count; from = ends[bucket++]) {
    if (ends[bucket] - from > FEW)
      order.subarray(from, ends[bucket]).sort((a, b) => values[a] - values[b] || a - b);
  }
  for (let rank = 1; rank < count; rank++) {
    const index = order[rank];
    let place = rank;
    for (; place > 0 && values[order[place - 1]] > values[index]; place--) order[place] = order[place - 1];
    order[place] = index;
  }
}

/** Orders lists of equal length by their first difference. Infinities compare like any other value. */
export function lexicographic(a: readonly number[], b: readonly number[]): number {
  for (let index = 0; index < a.length; index++)
    if (a[index] !== b[index]) return a[index] < b[index] ? -1 : 1;
  return 0;
}
