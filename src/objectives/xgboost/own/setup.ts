import { InputError } from '../../../core/errors.ts';
import { counted, formatCount, listed } from '../../../core/format.ts';
import { TASKS } from '../tasks.ts';
import { reasonToIgnore } from './features.ts';
import { fingerprintOf, quotedNames } from './fingerprint.ts';
import { type Partition, partition } from './partition.ts';
import type { OwnData } from './spec.ts';
import type { DataTable } from './table.ts';
import { choiceOf, columnNamed, type TaskChoice, targetOf, taskChoices } from './target.ts';

export interface Choices {
  target: string;
  task?: TaskChoice;
  /** By column, where the user overrules the advice on using it. */
  use?: ReadonlyMap<string, boolean>;
}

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
  const ignore = others
    .filter((other) => !(use.get(other.name) ?? !reasonToIgnore(other, column)))
    .map(({ name }) => name);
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
    const isUsed = !ignore.includes(other.name) && columns.some(({ name }) => name === other.name);
    return other !== column && isUsed !== !reasonToIgnore(other, column) ? [[other.name, isUsed]] : [];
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
