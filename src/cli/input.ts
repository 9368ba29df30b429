import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import type { Command } from 'commander';
import { roughTime } from '../core/cost/allowance.ts';
import { InputError } from '../core/errors.ts';
import { counted } from '../core/format.ts';
import { isOptuna } from '../core/samplers/optuna/definition.ts';
import { parseWith } from '../core/schema/refusal.ts';
import { samplerSchema } from '../core/schema/step.ts';
import type { Experiment } from '../experiment/experiment.ts';
import { stuckTrials, withoutRunningTrials } from '../experiment/leave-out.ts';
import { inMemory } from '../formats/bytes.ts';
import { contentsOf, studiesInFolder } from '../formats/folder.ts';
import { isLink } from '../formats/link/in-messages.ts';
import { replayLink, slowReplay } from '../formats/link/open.ts';
import { readLink } from '../formats/link/read.ts';
import { type OpenedFile, openFile, storage } from '../formats/open.ts';
import { describeSampler, importedSampler, withImportedSampler } from '../formats/optuna/assumed-sampler.ts';
import { importStudy } from '../formats/optuna/import-study.ts';
import type { StoredStudy, StudyEntry } from '../formats/optuna/stored-study.ts';
import { sizeAndBest, studyList } from '../formats/optuna/study-list.ts';
import { describeStuck, listedTrials, quoted } from '../formats/optuna/wording.ts';
import { collect } from './arguments.ts';
import { entriesOf, isFolder, readBytes } from './read-file.ts';
import { sourceOf } from './storages/source.ts';
import { splitSetting, studyFromTables, type TableFlags } from './table-flags.ts';
import { tell } from './terminal.ts';

/** The flags that say how to read FILE. */
export interface InputOptions extends TableFlags {
  study?: string;
  assume?: string[];
  dropRunning?: boolean;
  /** No flag: a command that judges only the results has no use for what was assumed of the sampler. */
  resultsOnly?: boolean;
}

const TABLE_FLAGS = ['sheet', 'value', 'params', 'direction', 'range', 'scale', 'type'] as const;

/** Adds the FILE argument and its flags, which every command shares. */
export function withInput(command: Command, argument: '<file>' | '[file]' = '<file>'): Command {
  const withStudyFlags = command
    .argument(
      argument,
      'an experiment file, a link, an Optuna database (or its URL) or journal, a table of trials (CSV or xlsx), or the folder of a Keras Tuner project',
    )
    .optionsGroup('Reading an Optuna study:')
    .option('--study <name>', 'the study to open, where there are several; no other is served')
    .option(
      '--assume <setting=value>',
      'a setting of the sampler that ran it, such as multivariate=false',
      collect,
    )
    .option('--drop-running', 'leave out trials that are stuck running');
  return withTableFlags(withStudyFlags);
}

export function withTableFlags(command: Command): Command {
  return command
    .optionsGroup('Reading a table:')
    .option('--sheet <name>', 'the sheet of a workbook')
    .option('--value <columns>', 'the column or metric of the result, or several with commas between')
    .option('--params <columns>', 'the columns of the parameters, with commas between')
    .option('--direction <list>', 'minimize or maximize, one for each result')
    .option('--range <name=low:high[:step]>', "a parameter's range", collect)
    .option('--scale <name=log|linear>', "a parameter's scale", collect)
    .option('--type <name=float|int|categorical>', "a parameter's type", collect)
    .optionsGroup('Options:');
}

async function open(file: string): Promise<OpenedFile> {
  if (isLink(file) && !existsSync(file)) return { kind: 'link', text: file };
  if (isFolder(file))
    return storage(studiesInFolder(basename(resolve(file)), await contentsOf(await entriesOf(file))));
  return openFile({ name: basename(file), file: inMemory(await readBytes(file)) });
}

/** A line for each, to end a message with. */
export async function listedStudies(studies: readonly StudyEntry[]): Promise<string> {
  return (await studyList(studies)).map((study) => `\n  ${study.name} (${sizeAndBest(study)})`).join('');
}

export async function pickStudy(studies: StudyEntry[], name: string | undefined): Promise<StudyEntry> {
  const picked = studies.find((study) => (name === undefined ? studies.length === 1 : study.name === name));
  if (picked) return picked;
  const cause =
    name === undefined ? `there are ${studies.length} studies` : `there is no study ${quoted(name)}`;
  throw new InputError(`${cause}; pick one with --study NAME:${await listedStudies(studies)}`);
}

function imported(study: StoredStudy, { resultsOnly }: InputOptions, remarks: string[] = []): Experiment {
  const { experiment, notes, aboutSampler } = importStudy(study);
  const { trials, steps } = experiment;
  tell(
    `Opened ${quoted(study.name)}: ${counted(trials.length, 'trial')} in ${counted(steps.length, 'step')}.`,
  );
  for (const note of [...notes, ...remarks]) if (!(resultsOnly && aboutSampler.includes(note))) tell(note);
  return experiment;
}

export function refuseTableFlags(options: InputOptions): void {
  const misplaced = TABLE_FLAGS.find((flag) => options[flag] !== undefined);
  if (misplaced)
    throw new InputError(`--${misplaced} is for a table, and this file records its own; remove the flag`);
}

export async function experimentIn(opened: OpenedFile, options: InputOptions): Promise<Experiment> {
  if (opened.kind !== 'table') refuseTableFlags(options);
  if (opened.kind === 'storage')
    return imported(await (await pickStudy(opened.studies, options.study)).read(), options);
  if (options.study !== undefined) {
    throw new InputError(
      '--study is for an Optuna database or journal, and this file holds one study; remove the flag',
    );
  }
  if (opened.kind === 'experiment') return opened.experiment;
  if (opened.kind === 'link') {
    const link = readLink(opened.text);
    const { seconds, refusal, caution = '' } = slowReplay(link) ?? {};
    if (seconds && !refusal)
      tell(`Replaying the link's trials takes about ${roughTime(seconds)}. ${caution}`.trim());
    const { experiment, warning } = await replayLink(link);
    if (warning) tell(warning);
    return experiment;
  }
  const { study, remarks } = studyFromTables(opened.tables, opened.title, options);
  return imported(study, options, remarks);
}

function settingValue(text: string): boolean | number | string {
  if (/^(true|false)$/i.test(text)) return text.toLowerCase() === 'true';
  return text.trim() === '' || Number.isNaN(Number(text)) ? text : Number(text);
}

export function withAssumptions(experiment: Experiment, assumptions: string[]): Experiment {
  const current = importedSampler(experiment);
  if (!current)
    throw new InputError(
      '--assume is for a study that came from Optuna and does not record its sampler; remove the flag',
    );
  const settings = assumptions
    .map((text) => splitSetting('--assume', text))
    .map(([name, text]) => [name, settingValue(text)]);
  const sampler = parseWith(samplerSchema, { ...current, ...Object.fromEntries(settings) });
  if (!isOptuna(sampler)) throw new InputError('--assume changes the settings of the sampler, not its kind');
  return withImportedSampler(experiment, sampler);
}

/** A storage's studies can be read until it is closed. */
export async function openInput(file: string): Promise<{ opened: OpenedFile; close(): void }> {
  const live = await sourceOf(file)?.open();
  const close = (): void => live?.close();
  try {
    return { opened: live ? storage(await live.studies()) : await open(file), close };
  } catch (error) {
    close();
    throw error;
  }
}

export async function readExperiment(file: string, options: InputOptions): Promise<Experiment> {
  const { opened, close } = await openInput(file);
  return readOpened(opened, options).finally(close);
}

export async function readOpened(opened: OpenedFile, options: InputOptions): Promise<Experiment> {
  const read = await experimentIn(opened, options);
  const experiment = options.assume ? withAssumptions(read, options.assume) : read;
  for (const note of read.notes ?? []) tell(note);
  const fromOptuna = opened.kind === 'storage' || opened.kind === 'table';
  const sampler = fromOptuna && !options.resultsOnly && importedSampler(experiment);
  if (sampler) tell(`Assumed: ${describeSampler(sampler)}. --assume changes this.`);
  const stuck = stuckTrials(experiment);
  if (stuck.length > 0 && options.dropRunning) {
    tell(`Left out, as still running: ${listedTrials(stuck)}. Any later trials were renumbered.`);
    return withoutRunningTrials(experiment);
  }
  if (stuck.length > 0 && fromOptuna) tell(`${describeStuck(stuck)} --drop-running leaves them out.`);
  return experiment;
}
