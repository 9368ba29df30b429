import { addSorted, lexicographic, partitionPoint } from '../../sorted.ts';

/** One loss per objective; lower is better. */
type Losses = readonly number[];

interface Box {
  lower: Losses;
  upper: Losses;
}

/** The weight of a trial that adds no hypervolume. */
export const LEAST_WEIGHT = 1e-12;

export function dominates(a: Losses, b: Losses): boolean {
  let better = false;
  for (let objective = 0; objective < a.length; objective++) {
    if (a[objective] > b[objective]) return false;
    better ||= a[objective] < b[objective];
  }
  return better;
}

/** From the best of every objective to the reference point, a tenth beyond the worst. */
function boxAround(points: readonly Losses[]): Box {
  const extreme = (pick: (a: number, b: number) => number): number[] =>
    points[0].map((first, objective) => points.reduce((most, point) => pick(most, point[objective]), first));
  const upper = extreme(Math.max).map((worst) => Math.max(1.1 * worst, 0.9 * worst) || 1e-12);
  return { lower: extreme(Math.min), upper };
}

/** The volume of the part of `box` that `point` dominates. */
function volumeIn({ lower, upper }: Box, point: Losses): number {
  let volume = 1;
  for (let objective = 0; objective < point.length; objective++) {
    const side = upper[objective] - Math.max(lower[objective], point[objective]);
    if (side <= 0) return 0;
    volume *= side;
  }
  return volume;
}

/** Cuts a region of disjoint boxes into the part that `point` dominates and the rest. */
function cut(region: readonly Box[], point: Losses): { taken: Box[]; left: Box[] } {
  const taken: Box[] = [];
  const left: Box[] = [];
  for (const box of region) {
    if (volumeIn(box, point) === 0) {
      left.push(box);
      continue;
    }
    let { lower } = box;
    for (let objective = 0; objective < point.length; objective++) {
      if (point[objective] <= lower[objective]) continue;
      left.push({ lower, upper: box.upper.with(objective, point[objective]) });
      lower = lower.with(objective, point[objective]);
    }
    taken.push({ lower, upper: box.upper });
  }
  return { taken, left };
}

/**
 * The indices of the `count` points of a lexicographically sorted front that greedily add the most
 * hypervolume, in the order taken. Fewer if the rest are copies, and none if the hypervolume is infinite.
 */
export function greedySubset(front: readonly Losses[], count: number): number[] {
  const whole = boxAround(front);
  if (!Number.isFinite(volumeIn(whole, whole.lower))) return [];
  const isCopy = (index: number): boolean => index > 0 && lexicographic(front[index - 1], front[index]) === 0;
  const gains = front.map((point, index) => (isCopy(index) ? -Infinity : volumeIn(whole, point)));
  const chosen: number[] = [];
  let region = [whole];
  while (chosen.length < count) {
    let best = 0;
    for (let index = 1; index < gains.length; index++) if (gains[index] > gains[best]) best = index;
    if (gains[best] === -Infinity) break;
    chosen.push(best);
    gains[best] = -Infinity;
    const { taken, left } = cut(region, front[best]);
    for (const box of taken) {
      for (let index = 0; index < front.length; index++) gains[index] -= volumeIn(box, front[index]);
    }
    region = left;
  }
  return chosen;
}

/** Each point's exclusive contribution to the hypervolume of the undominated ones, as a share of the largest. */
export function contributionWeights(points: readonly Losses[]): number[] {
  if (points.length < 2) return points.map(() => 1);
  const whole = boxAround(points);
  if (!Number.isFinite(volumeIn(whole, whole.lower))) return points.map(() => 1);
  const front = [...points.keys()].filter(
    (index) => !points.some((other) => dominates(other, points[index])),
  );
  const contributions = points.map(() => 0);
  for (const index of front) {
    let region: Box[] = [{ lower: points[index], upper: whole.upper }];
    for (const other of front) if (other !== index) region = cut(region, points[other]).left;
    contributions[index] = region.reduce((sum, box) => sum + volumeIn(box, box.lower), 0);
  }
  const largest = contributions.reduce((most, volume) => Math.max(most, volume), Number.MIN_VALUE);
  return contributions.map((volume) => Math.max(volume / largest, LEAST_WEIGHT));
}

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
