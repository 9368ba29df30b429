import { violationOf } from '../../core/study/trial.ts';
import type { StoredTrial } from './stored-study.ts';
import { listedNames, listedTrials } from './wording.ts';

const NAMED = 'constraints:';
const NONE = new Map<string, number>();

/** Optuna 4 stores a list, and Optuna 5 a number under each name. A name overrides the same position. */
export function constraintsByName({
  attributes,
}: Pick<StoredTrial, 'attributes'>): ReadonlyMap<string, number> {
  if (attributes.size === 0) return NONE;
  const list = attributes.get('constraints');
  const entries = Array.isArray(list) ? Object.entries(list) : [];
  for (const [key, value] of attributes)
    if (key.startsWith(NAMED)) entries.push([key.slice(NAMED.length), value]);
  return new Map(entries.map(([name, value]) => [name, Number(value ?? Number.NaN)]));
}

export function breaksConstraint(trial: Pick<StoredTrial, 'attributes'>): boolean {
  return violationOf({ constraints: [...constraintsByName(trial).values()] }) > 0;
}

/** Each trial's constraint values, in one order for the whole study. */
export function constraintLists(
  trials: readonly StoredTrial[],
  notes: Set<string>,
): (number[] | undefined)[] {
  const byName = trials.map(constraintsByName);
  const seen = new Set<string>();
  for (const values of byName) for (const name of values.keys()) seen.add(name);
  const names = [...seen].sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
  if (names.some((name, index) => name !== String(index))) {
    notes.add(`The constraints are listed in this order: ${listedNames(names)}.`);
  }
  const incomplete = trials.filter(
    ({ state }, index) => state === 'complete' && byName[index].size < names.length,
  );
  if (incomplete.length > 0) {
    notes.add(`A constraint without a value counts as met, as in Optuna 5 (${listedTrials(incomplete)}).`);
  }
  return byName.map((values) => (values.size > 0 ? names.map((name) => values.get(name) ?? 0) : undefined));
}
