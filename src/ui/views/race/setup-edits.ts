import { entrantOf, nameFor } from '../../../analysis/race/entrants.ts';
import type { SamplerKind } from '../../../core/samplers/options.ts';
import type { Entrant } from '../../../experiment/race-setup.ts';

/** Samplers that can search any space, in the order in which they are offered. */
const NEWCOMERS: SamplerKind[] = ['tpe', 'frontier', 'gp', 'cma-es', 'optuna', 'random'];

function freeName(wanted: string, others: readonly Entrant[]): string {
  const taken = new Set(others.map(({ name }) => name));
  let name = wanted;
  for (let copy = 2; taken.has(name); copy++) name = `${wanted} #${copy}`;
  return name;
}

export function withNewEntrant(entrants: readonly Entrant[]): Entrant[] {
  const kind = NEWCOMERS.find((next) => entrants.every(({ sampler }) => sampler?.kind !== next)) ?? 'tpe';
  return [...entrants, { ...entrantOf(kind), name: freeName(kind, entrants) }];
}

/** A name that the user has not chosen follows the settings, so that it never says the wrong thing. */
export function withEntrantChanged(
  entrants: readonly Entrant[],
  index: number,
  change: Partial<Entrant>,
): Entrant[] {
  const old = entrants[index];
  const changed = { ...old, ...change };
  const automatic = change.name === undefined && old.name.replace(/ #\d+$/, '') === nameFor(old);
  const name = automatic ? freeName(nameFor(changed), entrants.toSpliced(index, 1)) : changed.name;
  return entrants.with(index, { ...changed, name });
}
