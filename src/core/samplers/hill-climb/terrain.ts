import { exp, firstFailing, log } from '../../maths.ts';
import { type Random, randomIndex } from '../../random.ts';
import { own, sortedNames } from '../../records.ts';
import { type Lattice, latticeOf } from '../../space/lattice.ts';
import { contains, type Parameter, type Params, type Value } from '../../space/parameter.ts';
import { drawUniform } from '../../space/scale.ts';
import { assemble, type Stage } from '../../steps/stage.ts';
import { everyPoint, type Lattices, latticeNamed, latticesOf, type Visited } from '../points.ts';

export const MOST_PER_DECADE = 1000;

/** Both bounds, and between them the powers of 10^(1 / `perDecade`), rounded: 1, 1.6, 2.5, 4, 6.3, 10 for five. */
function logLattice(low: number, high: number, perDecade: number): Lattice<number> {
  // These are the fewest digits that keep neighbours apart.
  const digits = perDecade <= 20 ? 2 : perDecade <= 200 ? 3 : 4;
  const power = (exponent: number): number => {
    const decade = Math.floor(exponent / perDecade);
    const leading = exp((Math.LN10 * (exponent - decade * perDecade)) / perDecade);
    return Number(`${leading.toPrecision(digits)}e${decade}`);
  };
  const exponentNear = (value: number): number => Math.round((perDecade * log(value)) / Math.LN10);
  let [first, last] = [exponentNear(low) - 1, exponentNear(high) + 1];
  while (power(first) <= low) first++;
  while (power(last) >= high) last--;
  const size = last - first + 3;
  const at = (index: number): number =>
    index === 0 ? low : index === size - 1 ? high : power(first + index - 1);
  const nearest = (value: number): number =>
    firstFailing(size - 1, (index) => value / at(index) > at(index + 1) / value);
  return { size, at, nearest };
}

/** The values of a range that a climb can stand on; undefined if it is continuous to the climb. */
export function climbLattice(range: Parameter, perDecade = 0): Lattice | undefined {
  const isLog = range.type !== 'categorical' && range.log && perDecade > 0;
  return latticeOf(range) ?? (isLog ? logLattice(range.low, range.high, perDecade) : undefined);
}

/** The way to a neighbour. */
export interface Move {
  changed: string;
  to: Value;
}

/** The discrete space that a climb walks on. */
export class Terrain {
  private readonly lattices: Lattices;

  constructor(
    private readonly stage: Stage,
    perDecade?: number,
  ) {
    this.lattices = latticesOf(stage, (range) => climbLattice(range, perDecade));
  }

  /** The nearest grid point. A parameter that `params` lacks gets its default, or else its middle value. */
  snap(params: Params): Params {
    return assemble(this.stage, (name, parameter) => {
      const lattice = latticeNamed(this.lattices, name);
      const given = [own(params, name), own(this.stage.defaults, name)]
        .flatMap((value) => (value === undefined ? [] : [this.stage.restate(name, value)]))
        .find((value) => contains(parameter, value));
      return lattice.at(given === undefined ? Math.floor((lattice.size - 1) / 2) : lattice.nearest(given));
    });
  }

  /** By parameter name, down before up. */
  movesFrom(point: Params): Move[] {
    return sortedNames(this.stage.space).flatMap((changed) => {
      const value = own(point, changed);
      if (value === undefined) return [];
      return this.adjacent(changed, value).map((to) => ({ changed, to }));
    });
  }

  after(point: Params, { changed, to }: Move): Params {
    return this.snap({ ...point, [changed]: to });
  }

  private adjacent(name: string, value: Value): Value[] {
    const parameter = this.stage.space[name];
    if (parameter.type === 'categorical') return parameter.choices.filter((choice) => choice !== value);
    const lattice = latticeNamed(this.lattices, name);
    const index = lattice.nearest(value);
    return [index - 1, index + 1]
      .filter((next) => next >= 0 && next < lattice.size)
      .map((next) => lattice.at(next));
  }

  randomPoint(random: Random): Params {
    return assemble(this.stage, (name) => {
      const lattice = latticeNamed(this.lattices, name);
      return lattice.at(randomIndex(random, lattice.size));
    });
  }

  /** Undefined when the space is exhausted. */
  randomUnvisited(visited: Visited, random: Random): Params | undefined {
    // After this many misses nearly every point is visited, so walking through them all costs no more.
    for (let attempts = visited.read + 32; attempts > 0; attempts--) {
      const point = this.randomPoint(random);
      if (!visited.has(point)) return point;
    }
    for (const point of everyPoint(this.stage, this.lattices)) if (!visited.has(point)) return point;
    return undefined;
  }
}

/** A random point of any space that has not been tried; undefined when there is none. */
export function randomUntried(stage: Stage, visited: Visited, random: Random): Params | undefined {
  // With each continuous range pinned to a fresh draw, the space is one that can be walked to its end.
  const pinned = (parameter: Parameter): Parameter =>
    latticeOf(parameter) ? parameter : { type: 'categorical', choices: [drawUniform(parameter, random)] };
  const space = Object.fromEntries(sortedNames(stage.space).map((name) => [name, pinned(stage.space[name])]));
  return new Terrain({ ...stage, space }).randomUnvisited(visited, random);
}
