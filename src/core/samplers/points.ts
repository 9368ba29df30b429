import { InputError } from '../errors.ts';
import type { Random } from '../random.ts';
import { type Lattice, latticeOf, listLattice, nearestIn } from '../space/lattice.ts';
import { isActive, type Parameter, type Params, type Value } from '../space/parameter.ts';
import { drawUniform } from '../space/scale.ts';
import { pointKey, standingOf } from '../steps/history.ts';
import { assemble, type Stage } from '../steps/stage.ts';
import type { Trial } from '../study/trial.ts';

/** Values in order, worked out when they are asked for. */
export type Points = Pick<Lattice, 'size' | 'at'>;

/** The values that a discrete sampler may give each tuned parameter. */
export type Lattices<T = Lattice> = ReadonlyMap<string, T>;

export function latticesOf<T>(
  stage: Stage,
  latticeFor: (parameter: Parameter, name: string) => T | undefined,
): Lattices<T> {
  return new Map(
    Object.entries(stage.space).flatMap(([name, parameter]) => {
      const lattice = latticeFor(parameter, name);
      return lattice ? [[name, lattice]] : [];
    }),
  );
}

export function latticeNamed<T>(lattices: Lattices<T>, name: string): T {
  const lattice = lattices.get(name);
  if (!lattice) throw new InputError(`"${name}" is continuous; give it a step`);
  return lattice;
}

/** Every combination, one at a time, with the last name changing fastest. */
export function* everyPoint(
  stage: Stage,
  lattices: Lattices<Points>,
  chosen: [string, Value][] = [],
  depth = 0,
): Generator<Params> {
  const slot = stage.slots.at(depth);
  if (!slot) {
    yield Object.fromEntries(chosen);
  } else if (slot.when && !isActive(slot.when, chosen)) {
    yield* everyPoint(stage, lattices, chosen, depth + 1);
  } else {
    const whole = 'held' in slot ? listLattice([slot.held]) : latticeNamed(lattices, slot.name);
    const allowed = stage.narrow?.(slot.name, chosen);
    const lattice = (allowed && latticeOf(allowed)) ?? whole;
    for (let index = 0; index < lattice.size; index++) {
      const value = allowed ? nearestIn(allowed, lattice.at(index)) : lattice.at(index);
      yield* everyPoint(stage, lattices, [...chosen, [slot.name, value]], depth + 1);
    }
  }
}

export function uniformPoint(stage: Stage, random: Random): Params {
  return assemble(stage, (_name, _parameter, allowed) => drawUniform(allowed, random));
}

/** The points of a step's usable history, each with the first trial that went there, whatever its state. */
export class Visited {
  private numbers = new Map<string, number>();
  /** How many trials have been read. */
  read = 0;

  constructor(private readonly stage: Stage) {}

  /** Takes over what was read for an earlier step, to which every trial stands as it does to this one. */
  inherit(earlier: Visited): void {
    this.numbers = earlier.numbers;
    this.read = earlier.read;
  }

  readUpTo(trials: readonly Trial[], end: number = trials.length): void {
    for (; this.read < end; this.read++) {
      const standing = standingOf(this.stage, trials[this.read]);
      if (standing.status !== 'usable') continue;
      const key = pointKey(this.stage, standing.params);
      if (!this.numbers.has(key)) this.numbers.set(key, this.read);
    }
  }

  trialAt(point: Params): number | undefined {
    return this.numbers.get(pointKey(this.stage, point));
  }

  has(point: Params): boolean {
    return this.trialAt(point) !== undefined;
  }
}
