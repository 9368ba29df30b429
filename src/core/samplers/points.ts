import { InputError } from '../errors.ts';
import type { Random } from '../random.ts';
import { type Lattice, latticeOf, listLattice, nearestIn } from '../space/lattice.ts';
import { isActive, type Parameter, type Params, type Value } from '../space/parameter.ts';
import { drawUniform } from '../space/scale.ts';
import { assemble, type Stage } from '../steps/stage.ts';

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
  } else if (slot.when && !isActive(slot.when, Object.fromEntries(chosen))) {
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
