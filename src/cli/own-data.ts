import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { type Command, Option } from 'commander';
import { InputError } from '../core/errors.ts';
import { counted } from '../core/format.ts';
import type { Experiment } from '../experiment/experiment.ts';
import { planFor, withDataset } from '../experiment/model-plans.ts';
import { isLink } from '../formats/link/in-messages.ts';
import { readTrainingData } from '../formats/training-data/read.ts';
import { ownDataOf } from '../objectives/xgboost/definition.ts';
import { requireSameData } from '../objectives/xgboost/own/fingerprint.ts';
import { type Choices, previewSetup } from '../objectives/xgboost/own/setup.ts';
import type { OwnData } from '../objectives/xgboost/own/spec.ts';
import type { DataTable } from '../objectives/xgboost/own/table.ts';
import type { TaskChoice } from '../objectives/xgboost/own/target.ts';
import { collect, namesIn } from './arguments.ts';
import { type InputOptions, readExperiment } from './input.ts';
import { readBytes } from './read-file.ts';
import { tell } from './terminal.ts';

export interface DataFlags {
  target?: string;
  data?: string;
  task?: TaskChoice;
  ignore?: string[];
  use?: string[];
}

export function withDataFlags(command: Command): Command {
  return command
    .optionsGroup('Tuning XGBoost on your own data:')
    .option('--target <column>', 'predict this column of FILE, or of --data')
    .option('--data <file>', 'the CSV or xlsx file to train on, where FILE is a plan, a study or a link')
    .addOption(
      new Option('--task <task>', 'for a target of numbers').choices(['regression', 'classification']),
    )
    .option('--ignore <columns>', 'columns not to learn from, with commas between', collect)
    .option('--use <columns>', 'columns to learn from, though they would be left out', collect)
    .optionsGroup('Options:');
}

/** With `expected`, any other data is refused. */
async function readData(path: string, expected?: OwnData): Promise<DataTable> {
  const bytes = await readBytes(path);
  try {
    if (/^\s*\{/.test(new TextDecoder().decode(bytes.subarray(0, 100))))
      throw new InputError('it is JSON; to run a plan, name the file to train on with --data');
    const table = await readTrainingData(basename(path), bytes);
    if (expected) requireSameData(expected, table);
    return table;
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${path} cannot be used: ${error.message}`) : error;
  }
}

function choicesIn(
  table: DataTable,
  { target, task, ignore = [], use = [] }: DataFlags,
): Choices | undefined {
  if (target === undefined) return undefined;
  const isColumn = (text: string): boolean => table.columns.some(({ name }) => name === text);
  const marked = (lists: string[], isUsed: boolean) =>
    lists.flatMap((list) => namesIn(list, isColumn)).map((name) => [name, isUsed] as const);
  return { target, task, use: new Map([...marked(use, true), ...marked(ignore, false)]) };
}

/** Says how the table will be used. */
function setUpAloud(table: DataTable, flags: DataFlags, current?: OwnData): OwnData {
  const { outcome, tasks, choices } = previewSetup(table, choicesIn(table, flags), current);
  if ('problem' in outcome) throw new InputError(outcome.problem);
  for (const line of [...outcome.facts, ...outcome.remarks]) tell(line);
  if (tasks.length > 1 && !choices.task) tell(`If that is the wrong task, add --task ${tasks[1]}.`);
  return outcome.data;
}

/** Like `readExperiment`, for a command that can train: FILE may be the data itself, or a plan for that of --data. */
export async function readWithData(
  file: string,
  flags: InputOptions & DataFlags,
): Promise<{ experiment: Experiment; table?: DataTable }> {
  const { target, data } = flags;
  const stray = (['task', 'ignore', 'use'] as const).find((flag) => flags[flag] !== undefined);
  if (stray && target === undefined) throw new InputError(`--${stray} goes with --target; add that`);
  if (data === undefined) {
    if (target === undefined) return { experiment: await readExperiment(file, flags) };
    if (isLink(file) && !existsSync(file))
      throw new InputError('a link holds no data; name the file to train on with --data');
    const table = await readData(file);
    return { experiment: planFor(setUpAloud(table, flags)), table };
  }
  const experiment = await readExperiment(file, flags);
  const current = ownDataOf(experiment);
  if (target === undefined && !current)
    throw new InputError('--data: say which column to predict, with --target');
  const hasTrials = experiment.trials.length > 0;
  const table = await readData(data, target === undefined || hasTrials ? current : undefined);
  const dataset = setUpAloud(table, flags, current);
  if (dataset === current) return { experiment, table };
  if (hasTrials) {
    throw new InputError(
      `--target: this study has ${counted(experiment.trials.length, 'trial')} of another objective; ${current ? 'leave out --target to go on, or ' : ''}run the plan without its trials`,
    );
  }
  return { experiment: withDataset(experiment, dataset), table };
}
