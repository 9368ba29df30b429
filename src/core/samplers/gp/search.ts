import { type Dimension, type Point, pointOf } from '../../gp/coding.ts';
import { clamp } from '../../maths.ts';
import { type Random, randomIndex } from '../../random.ts';
import type { Params } from '../../space/parameter.ts';
import { assemble, type Stage } from '../../steps/stage.ts';
import type { Visited } from '../points.ts';
import { pickedValue } from '../tpe/sampler.ts';
import type { Acquisition } from './acquisition.ts';

interface Scored {
  point: Point;
  score: number;
  /** The first stride of a climb from here, as a share of each range. */
  reach: number;
}

/** A climb tries each parameter this many times, but stops at so many moves however many there are. */
const SWEEPS = 10;
const MOST_MOVES = 240;

/** Besides the uniform draws, one is made at each of these reaches around each of the best few trials. */
const REACHES = [0.2, 0.2, 0.05, 0.05, 0.01, 0.002];
const LEADERS = 5;
const CLIMBS = 3;
const FAR_REACH = 0.2;

/** How many candidates are kept, to be shown. */
const KEPT = 12;

/** Looks for the untried point of highest score: draws candidates, and climbs from the best of them. */
export class Search {
  /** How many points have been scored. */
  scored = 0;
  private readonly isConditional: boolean;

  constructor(
    private readonly stage: Stage,
    private readonly dimensions: readonly Dimension[],
    readonly acquisition: Acquisition,
    private readonly visited: Visited,
    private readonly random: Random,
  ) {
    this.isConditional = stage.narrow !== undefined || stage.slots.some(({ when }) => when);
  }

  /** The ends of the climbs and the next best draws, best first. Empty if every point drawn has been tried. */
  improve(draws: number): Params[] {
    const far = Array.from({ length: draws }, () => this.rate(this.uniform(), FAR_REACH));
    const near = this.acquisition.leaders
      .slice(0, LEADERS)
      .flatMap(({ point }) => REACHES.map((reach) => this.rate(this.beside(point, reach), reach)));
    const others = this.bestUntried(far, KEPT);
    const starts = [...this.bestUntried(near, CLIMBS - 1), ...others].slice(0, CLIMBS);
    const ends = starts.map((start) => this.climb(start));
    return this.shortlist([...ends, ...others.filter((other) => !starts.includes(other))]);
  }

  /** The best among that half of the draws which the model knows least about. They do not climb, which would lead them back. */
  scout(draws: number): Params[] {
    const remote = Array.from({ length: draws }, () => this.uniform())
      .map((point) => ({ point, uncertainty: this.acquisition.uncertainty(this.asSeen(point)) }))
      .sort((a, b) => b.uncertainty - a.uncertainty)
      .slice(0, Math.ceil(draws / 2));
    return this.shortlist(remote.map(({ point }) => this.rate(point, FAR_REACH)));
  }

  /** An inactive parameter keeps its coordinate during a search, for when its condition comes to hold. So does one that this trial may not take there. */
  private asSeen(point: Point): Point {
    return this.isConditional ? pointOf(this.dimensions, this.paramsAt(point)) : point;
  }

  private paramsAt(point: Point): Params {
    const picked = new Map(this.dimensions.map(({ name, valueAt }, axis) => [name, valueAt(point[axis])]));
    return assemble(this.stage, (name, parameter) => pickedValue(picked, name, parameter));
  }

  private isUntried({ point }: Scored): boolean {
    return !this.visited.has(this.paramsAt(point));
  }

  private shortlist(candidates: Scored[]): Params[] {
    return this.bestUntried(candidates, KEPT).map(({ point }) => this.paramsAt(point));
  }

  private bestUntried(candidates: Scored[], most: number): Scored[] {
    const found = new Map<string, Scored>();
    for (const candidate of candidates.sort((a, b) => b.score - a.score)) {
      if (found.size === most) break;
      const key = this.asSeen(candidate.point).join();
      if (!found.has(key) && this.isUntried(candidate)) found.set(key, candidate);
    }
    return [...found.values()];
  }

  private rate(point: Point, reach: number): Scored {
    this.scored++;
    return { point, reach, score: this.acquisition.assess(this.asSeen(point)).score };
  }

  private snapped(axis: number, coordinate: number): number {
    const { size, coordinateOf, valueAt } = this.dimensions[axis];
    return size === Infinity ? clamp(coordinate, 0, 1) : coordinateOf(valueAt(coordinate));
  }

  private drawAlong(axis: number): number {
    const { isChoice, size } = this.dimensions[axis];
    return isChoice ? randomIndex(this.random, size) : this.snapped(axis, this.random());
  }

  private uniform(): Point {
    return new Float64Array(this.dimensions.length).map((_, axis) => this.drawAlong(axis));
  }

  /** Moves a few of the parameters, by up to `reach` of their range or else by one step. */
  private beside(centre: Point, reach: number): Point {
    const share = Math.min(0.7, 3 / centre.length);
    return centre.map((coordinate, axis) => {
      const { isChoice, size } = this.dimensions[axis];
      if (this.random() > share) return coordinate;
      if (isChoice) return this.random() < 0.5 ? coordinate : this.drawAlong(axis);
      return this.snapped(axis, coordinate + (2 * this.random() - 1) * Math.max(reach, 1 / size));
    });
  }

  /** One parameter at a time. A stride that gains grows, and one that does not turns round and shrinks. */
  private climb(start: Scored): Scored {
    const { reach } = start;
    const { dimensions, random } = this;
    const strides = dimensions.map(() => (random() < 0.5 ? reach : -reach));
    const moves = Math.min(SWEEPS * dimensions.length, MOST_MOVES);
    const first = randomIndex(random, dimensions.length);
    const refused = new Set<string>();
    let best = start;
    for (let move = 0; move < moves; move++) {
      const axis = (first + move) % dimensions.length;
      const { isChoice, size } = dimensions[axis];
      const stride = Math.sign(strides[axis]) * Math.max(Math.abs(strides[axis]), 1 / size);
      const to = isChoice ? this.drawAlong(axis) : this.snapped(axis, best.point[axis] + stride);
      const key = size === Infinity ? '' : `${axis} ${to}`;
      const moved =
        to === best.point[axis] || refused.has(key) ? best : this.rate(best.point.with(axis, to), reach);
      const gains = moved.score > best.score && this.isUntried(moved);
      if (gains) {
        best = moved;
        refused.clear();
      } else if (key) refused.add(key);
      strides[axis] = stride * (gains ? 1.8 : -0.6);
    }
    return best;
  }
}
