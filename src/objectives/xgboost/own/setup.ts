import { InputError } from '../../../core/errors.ts';
import { counted, formatCount, listed } from '../../../core/format.ts';
import { TASKS } from '../datasets.ts';
import { reasonToIgnore } from './features.ts';
import { fingerprintOf, isSameData, quotedNames } from './fingerprint.ts';
import { type Partition, partition } from './partition.ts';
import type { OwnData } from './spec.ts';
import type { DataColumn, DataTable } from './table.ts';
import { choiceOf, columnNamed, type TaskChoice, targetOf, taskChoices } from './target.ts';

export interface Choices {
  target: string;
  task?: TaskChoice;
  /** By column, where the user overrules the advice on using it. */
  use?: ReadonlyMap<string, boolean>;
}

const isUsed = (column: DataColumn, target: DataColumn, use?: Choices['use']): boolean =>
  use?.get(column.name) ?? !reasonToIgnore(column, target);

const TARGET_NAME = /^(target|label|class|y|outcome|response)$/i;

/** A first offer: a column that is named like a target, or else the last that could be one. */
export function likelyTarget({ columns }: DataTable): string {
  const named = columns.filter(({ name }) => TARGET_NAME.test(name));
  const likely = [...named, ...columns.toReversed()].find((column) => {
    try {
      return targetOf(column, taskChoices(column)[0]);
    } catch {
      return false;
    }
  });
  return (likely ?? columns[columns.length - 1]).name;
}

/** What an experiment records of the table and the choices. Throws an `InputError` if nothing could be learnt. */
export function setUp(table: DataTable, { target, task, use = new Map() }: Choices): OwnData {
  const column = columnNamed(table, target);
  for (const name of use.keys()) columnNamed(table, name);
  const predicted = targetOf(column, task ?? taskChoices(column)[0]);
  const others = table.columns.filter((other) => other !== column);
  const ignore = others.filter((other) => !isUsed(other, column, use)).map(({ name }) => name);
  const { file, layout } = table;
  const data = {
    file,
    ...fingerprintOf(table),
    target,
    task: predicted.task,
    ignore,
    ...(layout && { layout }),
  };
  if (ignore.length === others.length) {
    const reasons = columnsLeftOut(table, data).map((text) => `. ${text}`);
    throw new InputError(`no column is left to predict ${JSON.stringify(target)} from${reasons.join('')}`);
  }
  return data;
}

/** The choices that give this set-up. */
export function choicesOf(table: DataTable, { target, task, ignore, columns }: OwnData): Required<Choices> {
  const column = columnNamed(table, target);
  const overruled = table.columns.flatMap((other): [string, boolean][] => {
    const wasUsed = !ignore.includes(other.name) && columns.some(({ name }) => name === other.name);
    return other !== column && wasUsed !== isUsed(other, column) ? [[other.name, wasUsed]] : [];
  });
  return { target, task: choiceOf(task), use: new Map(overruled) };
}

function columnsLeftOut(table: DataTable, { target, ignore }: OwnData): string[] {
  const byReason = new Map<string, string[]>();
  for (const column of table.columns.filter(({ name }) => ignore.includes(name))) {
    const reason = reasonToIgnore(column, columnNamed(table, target)) ?? 'you chose so';
    byReason.set(reason, [...(byReason.get(reason) ?? []), column.name]);
  }
  return [...byReason].map(([reason, names]) =>
    names.length > 1
      ? `Columns ${quotedNames(names)} left out: ${reason.replace(/^it /, 'each ')}`
      : `Column ${quotedNames(names)} left out: ${reason}`,
  );
}

export function taskText({ task, target }: OwnData): string {
  return `Predicts ${JSON.stringify(target)}: ${TASKS[task].name}, scored by ${TASKS[task].metric} (lower is better).`;
}

function rowsText(table: DataTable, { target, tuning, heldOut }: Partition): string {
  const all = target.rows.length === table.rows ? 'all' : `${formatCount(target.rows.length)} of`;
  return `Uses ${all} ${counted(table.rows, 'row')}: ${formatCount(tuning.flat().length)} to tune on, and ${formatCount(heldOut.length)} held out from every trial.`;
}

/** How the table is used, in sentences. `remarks` are what was left out or assumed. */
export function describeData(table: DataTable, data: OwnData): { facts: string[]; remarks: string[] } {
  const parts = partition(table, data);
  const { target, features, repeats } = parts;
  const [texts, dates] = ['text', 'date'].map((one) => features.filter(({ kind }) => kind === one).length);
  const empty = features.reduce((sum, { values }) => sum + values.filter(Number.isNaN).length, 0);
  const details = [
    ...(texts > 0 ? [`${texts} of text`] : []),
    ...(dates > 0 ? [`${dates} of dates`] : []),
    ...(empty > 0 ? [counted(empty, 'empty cell')] : []),
  ];
  const classes = target.classes.map(({ name, rows }) => `${JSON.stringify(name)} (${formatCount(rows)})`);
  const facts = [
    taskText(data),
    ...(classes.length > 0 ? [`Its ${classes.length} classes are ${listed(classes, 10)}.`] : []),
    rowsText(table, parts),
    `Learns from ${counted(features.length, 'column')}${details.length > 0 ? ` (${details.join(', ')})` : ''}.`,
  ];
  const remarks = [
    ...target.leftOut,
    ...columnsLeftOut(table, data),
    ...table.notes,
    ...[columnNamed(table, data.target), ...features].flatMap(({ name, note }) =>
      note ? [`In ${JSON.stringify(name)}, ${note}`] : [],
    ),
  ];
  if (repeats > 0)
    remarks.push(
      `Copies of a row stay together, so that none is tested on its twin: ${counted(repeats, 'copy', 'copies')}`,
    );
  if (dates > 0)
    remarks.push('Rows are split at random, not by date, so a forecast would score worse than this');
  return { facts, remarks: remarks.map((text) => `${text}.`) };
}

export interface Feature extends Pick<DataColumn, 'name' | 'kind'> {
  isUsed: boolean;
}

/** All that a form needs to show of a table under some choices. */
export interface Preview {
  choices: Choices;
  tasks: TaskChoice[];
  features: Feature[];
  outcome: { data: OwnData; facts: string[]; remarks: string[] } | { problem: string };
}

const decisionsIn = ({ target, task, ignore, columns }: OwnData): string =>
  JSON.stringify([target, task, columns.flatMap(({ name }) => (ignore.includes(name) ? [] : [name])).sort()]);

/** `current` is how an experiment uses its data. If this is that data, used that way, it is given back as it is. */
export function previewSetup(table: DataTable, given?: Choices, current?: OwnData): Preview {
  const known = current && isSameData(current, table) ? current : undefined;
  const choices = given ?? (known ? choicesOf(table, known) : { target: likelyTarget(table) });
  const target = columnNamed(table, choices.target);
  const features = table.columns
    .filter((column) => column !== target)
    .map((column) => ({ name: column.name, kind: column.kind, isUsed: isUsed(column, target, choices.use) }));
  const form = { choices, tasks: taskChoices(target), features };
  try {
    const fresh = setUp(table, choices);
    const data = known && decisionsIn(known) === decisionsIn(fresh) ? known : fresh;
    return { ...form, outcome: { data, ...describeData(table, data) } };
  } catch (error) {
    if (error instanceof InputError) return { ...form, outcome: { problem: error.message } };
    throw error;
  }
}
