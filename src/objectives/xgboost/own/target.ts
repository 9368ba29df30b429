import { InputError } from '../../../core/errors.ts';
import { counted, formatCount, listed } from '../../../core/format.ts';
import type { Task } from '../datasets.ts';
import { isIdentifier } from './features.ts';
import { quotedNames } from './fingerprint.ts';
import { DATA_LIMITS, type DataColumn, type DataTable, tally, valueText } from './table.ts';

export type TaskChoice = 'regression' | 'classification';

/** Whole numbers with more values than this are first taken for amounts. */
const MOST_NUMBERED_CLASSES = 10;
const FEWEST_ROWS = 20;

export function columnNamed({ columns }: DataTable, name: string): DataColumn {
  const column = columns.find((one) => one.name === name);
  if (column) return column;
  const names = columns.map((one) => JSON.stringify(one.name));
  throw new InputError(`there is no column ${JSON.stringify(name)}; the columns are ${listed(names, 60)}`);
}

/** What the column could be predicted as, the likelier first. */
export function taskChoices({ kind, values }: DataColumn): TaskChoice[] {
  if (kind === 'text') return ['classification'];
  const distinct = [...tally(values).keys()];
  if (distinct.length > DATA_LIMITS.classes) return ['regression'];
  const areClasses =
    distinct.length <= 2 || (distinct.length <= MOST_NUMBERED_CLASSES && distinct.every(Number.isInteger));
  return areClasses ? ['classification', 'regression'] : ['regression', 'classification'];
}

export interface Target {
  task: Task;
  /** The rows that can be used, and for each row of the table its number or its place among the classes. */
  rows: number[];
  labels: Float64Array;
  classes: { name: string; rows: number }[];
  /** The other rows, counted by reason. */
  leftOut: string[];
}

function requirePredictable(column: DataColumn, choice: TaskChoice, counts: Map<number, number>): void {
  const refuse = (reason: string, fix = 'pick another column'): never => {
    throw new InputError(`the target ${JSON.stringify(column.name)} ${reason}; ${fix}`);
  };
  const [first] = counts.keys();
  if (counts.size === 0) refuse('is empty');
  if (column.kind === 'date') refuse('holds dates');
  if (column.doubt) refuse(`cannot be read: ${column.doubt}`, 'fix that, or pick another column');
  if (counts.size === 1)
    refuse(`is constant, always ${JSON.stringify(valueText(column, first))}, so there is nothing to learn`);
  if (isIdentifier(column, true)) refuse('looks like an ID, with a value of its own for each row');
  if (choice === 'regression' && column.kind === 'text')
    refuse(`holds text, such as ${JSON.stringify(valueText(column, first))}`, 'predict it as classes');
  if (choice === 'classification' && counts.size > DATA_LIMITS.classes) {
    refuse(
      `has ${formatCount(counts.size)} different values, such as ${JSON.stringify(valueText(column, first))}, and the limit is ${DATA_LIMITS.classes} classes`,
      column.kind === 'text' ? 'merge some, or write amounts as plain numbers' : 'predict it by regression',
    );
  }
}

/** The rows and labels for predicting a column. Throws an `InputError` that names it if that cannot be done. */
export function targetOf(column: DataColumn, choice: TaskChoice): Target {
  const { values } = column;
  const name = JSON.stringify(column.name);
  const counts = tally(values);
  requirePredictable(column, choice, counts);

  const sorted = choice === 'classification' ? [...counts].sort(([a], [b]) => a - b) : [];
  // A class's only row could be learnt from or tested on, but never both.
  const lonely = sorted.filter(([, rows]) => rows === 1).map(([value]) => valueText(column, value));
  const kept = sorted.filter(([, rows]) => rows > 1);
  const lonelyText = `the ${lonely.length > 1 ? 'classes' : 'class'} ${quotedNames(lonely)} of ${name} ${lonely.length > 1 ? 'have only one row each' : 'has only one row'}`;
  if (choice === 'classification' && kept.length < 2)
    throw new InputError(
      `${lonelyText}, which leaves nothing to tell apart; add rows, or pick another column`,
    );

  const places = new Map(kept.map(([value], place) => [value, place]));
  const labels = choice === 'regression' ? values : values.map((value) => places.get(value) ?? Number.NaN);
  const rows = [...labels.keys()].filter((row) => !Number.isNaN(labels[row]));
  if (rows.length < FEWEST_ROWS) {
    throw new InputError(
      `the target ${name} leaves ${counted(rows.length, 'row')} to learn from, and at least ${FEWEST_ROWS} are needed`,
    );
  }
  const empty = values.length - rows.length - lonely.length;
  return {
    task: choice === 'regression' ? choice : kept.length === 2 ? 'binary' : 'multiclass',
    rows,
    labels,
    classes: kept.map(([value, count]) => ({ name: valueText(column, value), rows: count })),
    leftOut: [
      ...(empty > 0 ? [`${counted(empty, 'row')} left out: no value for ${name}`] : []),
      ...(lonely.length > 0 ? [`${counted(lonely.length, 'row')} left out: ${lonelyText}`] : []),
    ],
  };
}

export const choiceOf = (task: Task): TaskChoice => (task === 'regression' ? task : 'classification');
