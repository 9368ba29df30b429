/** What one trial shows of something that may change during a study. */
interface Observation<Key> {
  trial: number;
  key: Key;
}

/** Observations in a row with the same key. */
export interface Run<Key> {
  key: Key;
  first: number;
  last: number;
  length: number;
}

/** Something changed after trial `after`, and trial `by` is the first to show it. */
export interface Change {
  after: number;
  by: number;
}

export function runsOf<Key>(observed: Iterable<Observation<Key>>): Run<Key>[] {
  const runs: Run<Key>[] = [];
  for (const { trial, key } of observed) {
    const run = runs.at(-1);
    if (run && run.key === key) {
      run.last = trial;
      run.length++;
    } else {
      runs.push({ key, first: trial, last: trial, length: 1 });
    }
  }
  return runs;
}

/** The changes into those runs for which `counts` holds. */
export function changesBetween<Key>(
  runs: readonly Run<Key>[],
  counts: (before: Run<Key>, run: Run<Key>) => boolean = () => true,
): Change[] {
  return runs.flatMap((run, index) =>
    index > 0 && counts(runs[index - 1], run) ? [{ after: runs[index - 1].last, by: run.first }] : [],
  );
}

/** The fewest trials at which to begin a step so that every change falls on one. */
export function cutsFor(changes: readonly Change[]): number[] {
  const cuts: number[] = [];
  for (const { after, by } of changes.toSorted((a, b) => a.by - b.by)) {
    if ((cuts.at(-1) ?? -1) <= after) cuts.push(by);
  }
  return cuts;
}

import { isSinglePoint, type Parameter, spacingOf, type Value } from '../../core/space/parameter.ts';
import type { StoredTrial } from './stored-study.ts';

/** With no more runs than this, each is taken as an edit, however few trials it lasted. */
const FEW_RUNS = 4;
const SHORTEST_SETTLED_RUN = 3;

type Aspect = (range: Parameter) => number | string;

/** Each is followed on its own, so that raising `high` is still a step while `low` moves all the time. */
const ASPECTS: Aspect[] = [
  (range) => (range.type === 'categorical' ? JSON.stringify(range.choices) : range.low),
  (range) => (range.type === 'categorical' ? '' : range.high),
  (range) => (range.type === 'categorical' ? '' : `${range.type} ${range.log} ${range.step}`),
];

interface Observed extends Observation<number | string> {
  source: StoredTrial;
}

const isDiscrete = (range: Parameter): boolean =>
  range.type === 'categorical' || spacingOf(range) !== undefined;

/** Whether the bound is a function of parameter `other`: equal to it, or fixed by its few values. */
function follows(observed: readonly Observed[], other: string, manyRuns: boolean): boolean {
  const keyFor = new Map<Value, Observed['key']>();
  let equal = true;
  for (const { key, source } of observed) {
    const [value, range] = [source.params.get(other), source.ranges.get(other)];
    if (value === undefined || !range || isSinglePoint(range)) return false;
    equal &&= value === key;
    if ((keyFor.get(value) ?? key) !== key || !(equal || (manyRuns && isDiscrete(range)))) return false;
    keyFor.set(value, key);
  }
  return equal || keyFor.size <= observed.length / 3;
}

/**
 * Long runs are edits. The short ones between them form one stretch: workers on the old and the new range
 * taking turns. More such stretches than edits means that the long runs were chance, so longer ones are tried.
 */
function settledChanges(runs: readonly Run<Observed['key']>[]): Change[] {
  for (let least = SHORTEST_SETTLED_RUN; ; least *= 2) {
    const settled = (run: { length: number }): boolean => run.length >= least;
    const edits = new Set(runs.filter(settled).map(({ key }) => key)).size - 1;
    const stretches = runs.filter((run, index) => !settled(run) && (index === 0 || settled(runs[index - 1])));
    if (stretches.length <= Math.max(1, edits)) {
      return changesBetween(runs, (before, run) => settled(before) || settled(run));
    }
  }
}

/** Where the user changed a range, as against a bound that the objective works out anew for each trial. */
export function rangeChanges(trials: readonly StoredTrial[], name: string): Change[] {
  const ranges = trials.map((trial) => trial.ranges.get(name));
  if (new Set(ranges.filter(Boolean)).size < 2) return [];
  return ASPECTS.flatMap((aspect) => {
    const observed = trials.flatMap((source, trial) => {
      const range = ranges[trial];
      return range ? [{ trial, key: aspect(range), source }] : [];
    });
    const runs = runsOf(observed);
    const manyRuns = runs.length > FEW_RUNS;
    const others = [...observed[0].source.params.keys()].filter((other) => other !== name);
    if (runs.length === 1 || others.some((other) => follows(observed, other, manyRuns))) return [];
    return manyRuns ? settledChanges(runs) : changesBetween(runs);
  });
}
