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

/** Orders lists of equal length by their first difference. Infinities compare like any other value. */
export function lexicographic(a: readonly number[], b: readonly number[]): number {
  for (let index = 0; index < a.length; index++)
    if (a[index] !== b[index]) return a[index] < b[index] ? -1 : 1;
  return 0;
}
