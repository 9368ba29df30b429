import { addSorted, lexicographic, partitionPoint } from '../sorted.ts';
import { dominates, greedySubset, type Losses } from './hypervolume.ts';

interface Entry {
  number: number;
  losses: Losses;
}

const compareEntries = (a: Entry, b: Entry): number =>
  lexicographic(a.losses, b.losses) || a.number - b.number;

const placeIn = (front: readonly Entry[], entry: Entry): number =>
  partitionPoint(front, (other) => compareEntries(other, entry) < 0);

/** Only an entry that sorts earlier can dominate; with two objectives, the nearest does if any does. */
function isDominatedBy(front: readonly Entry[], entry: Entry): boolean {
  const place = placeIn(front, entry);
  const first = entry.losses.length === 2 ? Math.max(place - 1, 0) : 0;
  for (let index = place - 1; index >= first; index--) {
    if (dominates(front[index].losses, entry.losses)) return true;
  }
  return false;
}

/** How many trials a whole ranking sorts into fronts; the others follow by their first objective. */
const RANKED_BY_FRONT = 2000;

/** Trials with several objectives in their non-dominated fronts, each front sorted by its losses. */
export class Fronts {
  /** Only as many as have been needed. */
  private readonly fronts: Entry[][] = [];
  /** Each is dominated by a trial of the last front. */
  private deeper: Entry[] = [];
  /** The last greedy choice, which stands until its front changes. */
  private choice?: { front: Entry[]; count: number; numbers: number[] };

  add(entry: Entry): void {
    let arriving = [entry];
    let rank = partitionPoint(this.fronts, (front) => isDominatedBy(front, entry));
    while (arriving.length > 0 && rank < this.fronts.length)
      arriving = this.admit(this.fronts[rank++], arriving);
    for (const displaced of arriving) this.deeper.push(displaced);
  }

  /** Whole fronts, and from the one that does not fit the trials that add the most hypervolume. */
  best(count: number): number[] {
    this.peelUpTo(count);
    const numbers: number[] = [];
    for (const front of this.fronts) {
      const room = count - numbers.length;
      if (room === 0) break;
      if (front.length > room) return numbers.concat(this.choose(front, room));
      for (const entry of front) numbers.push(entry.number);
    }
    return numbers;
  }

  /** Front by front. */
  all(): number[] {
    this.peelUpTo(RANKED_BY_FRONT);
    return [...this.fronts.flat(), ...this.deeper.sort(compareEntries)].map((entry) => entry.number);
  }

  /** Works out further fronts until they hold `count` trials. */
  private peelUpTo(count: number): void {
    let held = this.fronts.reduce((sum, front) => sum + front.length, 0);
    while (held < count && this.deeper.length > 0) {
      const front: Entry[] = [];
      const left: Entry[] = [];
      for (const entry of this.deeper.sort(compareEntries))
        (isDominatedBy(front, entry) ? left : front).push(entry);
      this.fronts.push(front);
      this.deeper = left;
      held += front.length;
    }
  }

  /** Returns the entries that the arrivals dominate, which drop to the next front. */
  private admit(front: Entry[], arriving: Entry[]): Entry[] {
    if (this.choice?.front === front) this.choice = undefined;
    const displaced: Entry[] = [];
    let kept = placeIn(front, arriving[0]);
    for (let index = kept; index < front.length; index++) {
      if (isDominatedBy(arriving, front[index])) displaced.push(front[index]);
      else front[kept++] = front[index];
    }
    front.length = kept;
    addSorted(front, arriving, compareEntries);
    return displaced;
  }

  private choose(front: Entry[], count: number): number[] {
    if (this.choice?.front === front && this.choice.count === count) return this.choice.numbers;
    const losses = front.map((entry) => entry.losses);
    const chosen = new Set(greedySubset(losses, count).map((index) => front[index]));
    if (chosen.size < count) {
      // Hypervolume cannot tell the rest apart: an unbeatable value goes first, then the earlier trial.
      const lateness = (entry: Entry): number => (entry.losses.includes(-Infinity) ? 0 : 1);
      for (const entry of front.toSorted((a, b) => lateness(a) - lateness(b) || a.number - b.number)) {
        if (chosen.size < count) chosen.add(entry);
      }
    }
    this.choice = { front, count, numbers: [...chosen].map((entry) => entry.number) };
    return this.choice.numbers;
  }
}
