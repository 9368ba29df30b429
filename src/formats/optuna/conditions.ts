import { LIMITS } from '../../core/limits.ts';
import { numericLattice } from '../../core/space/lattice.ts';
import type { Condition, Parameter, Value } from '../../core/space/parameter.ts';
import { type Change, changesBetween, type Run, runsOf } from './range-runs.ts';
import type { StoredTrial } from './stored-study.ts';

/** Fewer trials than this in a row may agree by chance. */
const CONVINCING = 3;
/** The same, where a parameter also comes and goes at other times. */
const CONVINCING_AMID_CHANCE = 10;

/**
 * Tells the trials that did not ask for a parameter from those that may have stopped before it. A pruned trial
 * shows this by having another parameter that never occurs together with it.
 */
export function lackingIn(trials: readonly StoredTrial[], name: string): (trial: StoredTrial) => boolean {
  let companions: Set<string> | undefined;
  const isRival = (other: string): boolean => {
    companions ??= new Set(trials.flatMap(({ ranges }) => (ranges.has(name) ? [...ranges.keys()] : [])));
    return !companions.has(other);
  };
  return ({ state, ranges }) =>
    !ranges.has(name) && (state === 'complete' || (state === 'pruned' && [...ranges.keys()].some(isRival)));
}

function presenceRuns(trials: readonly StoredTrial[], name: string): Run<boolean>[] {
  const lacks = lackingIn(trials, name);
  return runsOf(
    trials.flatMap((source, trial) =>
      source.ranges.has(name) || lacks(source) ? [{ trial, key: source.ranges.has(name) }] : [],
    ),
  );
}

/** Where a parameter was added to the objective or dropped, as against a branch that some trials take. */
export function presenceChanges(trials: readonly StoredTrial[], name: string): Change[] {
  const runs = presenceRuns(trials, name);
  if (runs.length === 2 || runs.slice(0, -1).every(({ length }) => length >= CONVINCING)) {
    return changesBetween(runs);
  }
  const [first, last] = [runs[0], runs[runs.length - 1]];
  if (first.length < CONVINCING_AMID_CHANCE) return [];
  const dropped = first.key && !last.key && last.length >= CONVINCING_AMID_CHANCE;
  return changesBetween(runs, (before, run) => (before === first && !first.key) || (run === last && dropped));
}

/** A parameter that could be the parent, with the values under which the child was seen. */
interface PossibleParent {
  parent: string;
  values: Set<Value>;
}

/** An integer decides by a threshold, as in `for layer in range(n_layers)`; its unseen values count too. */
function pastThreshold(seen: Set<Value>, ranges: Set<Parameter>): Set<Value>[] {
  const allowed = new Set<number>();
  for (const range of ranges) {
    const lattice = range.type === 'int' ? numericLattice(range) : undefined;
    if (!lattice || lattice.size > LIMITS.choices) return [];
    for (let index = 0; index < lattice.size; index++) allowed.add(lattice.at(index));
    if (allowed.size > LIMITS.choices) return [];
  }
  const sorted = [...allowed].sort((a, b) => a - b);
  if (![...seen].every((value) => typeof value === 'number' && allowed.has(value))) return [];
  const isSeen = (value: number): boolean => seen.has(value);
  const [first, last] = [sorted.findIndex(isSeen), sorted.findLastIndex(isSeen)];
  return [sorted.slice(first), sorted.slice(0, last + 1)]
    .filter(({ length }) => length < sorted.length)
    .map((values) => new Set(values));
}

function asPossibleParent(
  parent: string,
  having: readonly StoredTrial[],
  lacking: readonly StoredTrial[],
): PossibleParent[] {
  const seen = new Set<Value>();
  const ranges = new Set<Parameter>();
  for (const trial of having) {
    const [value, range] = [trial.params.get(parent), trial.ranges.get(parent)];
    if (value === undefined || !range || range.type === 'float') return [];
    seen.add(value);
    ranges.add(range);
  }
  const [range] = ranges;
  const options =
    range.type === 'categorical'
      ? [new Set([...range.choices.filter((choice) => seen.has(choice)), ...seen])]
      : pastThreshold(seen, ranges);
  // A parent must be seen to switch the child off within one range, or it may just have changed with it.
  const switchesOff = (values: Set<Value>, trial: StoredTrial): boolean => {
    const used = trial.ranges.get(parent);
    return used !== undefined && ranges.has(used) && !allows({ parent, values }, trial);
  };
  return options
    .filter((values) => lacking.some((trial) => switchesOff(values, trial)))
    .map((values) => ({ parent, values }));
}

function allows({ parent, values }: PossibleParent, trial: StoredTrial): boolean {
  const value = trial.params.get(parent);
  return value !== undefined && values.has(value);
}

/**
 * The `when`, of one parent or two, that tells exactly which trials have the parameter. Unless `isEager`, a few
 * trials that one edit of the code would explain as well are not enough.
 */
export function conditionOf(
  trials: readonly StoredTrial[],
  name: string,
  isEager = false,
): Condition | undefined {
  const lacking = trials.filter(lackingIn(trials, name));
  const having = lacking.length > 0 ? trials.filter((trial) => trial.ranges.has(name)) : [];
  if (having.length === 0) return undefined;
  const scant = Math.min(having.length, lacking.length) < CONVINCING;
  if (!isEager && scant && presenceRuns(trials, name).length === 2) return undefined;

  const isChoice = (parent: string): boolean => having[0].ranges.get(parent)?.type === 'categorical';
  const possible = [...having[0].params.keys()]
    .filter((parent) => parent !== name)
    .sort()
    .sort((a, b) => Number(isChoice(b)) - Number(isChoice(a)))
    .flatMap((parent) => asPossibleParent(parent, having, lacking));
  const choices = having.length < CONVINCING ? [] : possible.filter(({ parent }) => isChoice(parent));
  const pairs = choices.flatMap((first, index) => choices.slice(index + 1).map((second) => [first, second]));
  const found = [...possible.map((one) => [one]), ...pairs].find((parents) =>
    lacking.every((trial) => !parents.every((one) => allows(one, trial))),
  );
  return found && Object.fromEntries(found.map(({ parent, values }) => [parent, [...values]]));
}
