import { InputError } from '../../../core/errors.ts';
import { seededRandom } from '../../../core/random.ts';
import type { OwnData } from './spec.ts';
import type { DataColumn, DataTable } from './table.ts';
import { choiceOf, columnNamed, type Target, targetOf } from './target.ts';

/** Rows that must not be parted. */
export type Group = number[];

export interface Partition {
  target: Target;
  features: DataColumn[];
  tuning: Group[];
  heldOut: number[];
  /** How many rows are in a group with an earlier one. */
  repeats: number;
}

const HELD_OUT_EVERY = 5;

/** Copies of a row go together. Where columns have so few values that rows are bound to repeat, they are no copies. */
function groupsOf(rows: number[], columns: Float64Array[]): Group[] {
  const byContent = new Map<string, Group>();
  for (const row of rows) {
    const key = Float32Array.from(columns, (values) => values[row]).join();
    const group = byContent.get(key);
    if (group) group.push(row);
    else byContent.set(key, [row]);
  }
  const combinations = columns.reduce((product, values) => product * new Set(values).size, 1);
  const areCopies = combinations > 100 * rows.length && byContent.size >= 20;
  return areCopies ? [...byContent.values()] : rows.map((row) => [row]);
}

/** In a random order, but class after class, so that dealing them out gives every part its share of each. */
export function shuffled(groups: Group[], { task, labels }: Target, key: string): Group[] {
  const random = seededRandom(key);
  const classOf = ([row]: Group): number => (task === 'regression' ? 0 : labels[row]);
  return groups
    .map((group) => ({ group, rank: random() }))
    .sort((a, b) => classOf(a.group) - classOf(b.group) || a.rank - b.rank)
    .map(({ group }) => group);
}

/** Sets a fifth of the rows aside. They are the same for every seed, so that no race sees them either. */
export function partition(table: DataTable, data: OwnData): Partition {
  const target = targetOf(columnNamed(table, data.target), choiceOf(data.task));
  const features = data.columns
    .filter(({ name }) => name !== data.target && !data.ignore.includes(name))
    .map(({ name }) => columnNamed(table, name));
  if (target.task !== data.task || features.length === 0)
    throw new InputError(
      `the "task" or "ignore" of this experiment does not fit ${data.file}; set it up again`,
    );
  const all = groupsOf(target.rows, [target.labels, ...features.map(({ values }) => values)]);
  const groups = shuffled(all, target, 'held out');
  const isHeldOut = (index: number): boolean => index % HELD_OUT_EVERY === HELD_OUT_EVERY - 1;
  return {
    target,
    features,
    tuning: groups.filter((_, index) => !isHeldOut(index)),
    heldOut: groups.filter((_, index) => isHeldOut(index)).flat(),
    repeats: target.rows.length - groups.length,
  };
}
