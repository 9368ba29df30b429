import { basename } from 'node:path';
import type { Command } from 'commander';
import { type Comparison, compare, countProblem, tableOf } from '../../analysis/compare/comparison.ts';
import { type ComparedStudy, summarise } from '../../analysis/compare/summary.ts';
import { InputError } from '../../core/errors.ts';
import { shortened } from '../../core/format.ts';
import { isLink } from '../../formats/link/in-messages.ts';
import type { OpenedFile } from '../../formats/open.ts';
import type { StudyEntry } from '../../formats/optuna/stored-study.ts';
import { quoted } from '../../formats/optuna/wording.ts';
import { collect } from '../arguments.ts';
import {
  experimentIn,
  type InputOptions,
  listedStudies,
  openInput,
  refuseTableFlags,
  withTableFlags,
} from '../input.ts';
import { withoutPasswords } from '../passwords.ts';
import { reportPath, writeReport } from '../report-file.ts';
import { sourceOf } from '../storages/source.ts';
import { print, printJson, table, tell } from '../terminal.ts';

interface Options extends Omit<InputOptions, 'study'> {
  study?: string[];
  sameObjective?: boolean;
  json?: boolean;
  report?: string;
}

interface Input {
  /** Safe to show. */
  source: string;
  opened: OpenedFile;
}

const studiesOf = ({ opened }: Input): StudyEntry[] => (opened.kind === 'storage' ? opened.studies : []);

/** Says which of several files an error is about. */
async function about<T>(source: string, work: Promise<T>): Promise<T> {
  return work.catch((error: unknown) => {
    throw error instanceof InputError && !error.message.includes(source)
      ? new InputError(`${source}: ${error.message}`)
      : error;
  });
}

function sourceName(file: string, files: readonly string[]): string {
  if (isLink(file)) return 'a link';
  if (file.includes('://')) return sourceOf(file)?.label ?? 'a URL';
  const hasNamesake = files.some((other) => other !== file && basename(other) === basename(file));
  return withoutPasswords(hasNamesake ? file : basename(file));
}

/** The studies that are named; or else all that have trials. A lone copy brings its parent. */
async function chosenIn(input: Input, names: readonly string[], isAlone: boolean): Promise<StudyEntry[]> {
  const studies = studiesOf(input);
  const named = names.flatMap((name) => studies.filter((study) => study.name === name));
  if (isAlone && named.length === 1)
    return [...studies.filter(({ name }) => name === named[0].copiedFrom), ...named];
  if (named.length > 0 || studies.length === 1) return named.length > 0 ? named : studies;
  if (names.length > 0)
    throw new InputError(
      `--study names none of the studies in ${input.source}; add one:${await listedStudies(studies)}`,
    );
  for (const { name, trials } of studies)
    if (trials === 0) tell(`Left out, as it has no trials: ${quoted(name)}.`);
  return studies.filter(({ trials }) => trials > 0);
}

async function summariesOf(inputs: Input[], { study = [], ...options }: Options): Promise<ComparedStudy[]> {
  const names = [...new Set(study)];
  const stored = inputs.flatMap(studiesOf);
  const unknown = names.find((name) => !stored.some((one) => one.name === name));
  if (unknown !== undefined)
    throw new InputError(
      stored.length > 0
        ? `there is no study ${quoted(unknown)}; give --study one of these:${await listedStudies(stored)}`
        : '--study is for an Optuna database or journal, and each of these files holds one study; remove the flag',
    );
  if (!inputs.some(({ opened }) => opened.kind === 'table')) refuseTableFlags(options);

  const chosen: Input[] = [];
  for (const input of inputs) {
    if (input.opened.kind !== 'storage') chosen.push(input);
    else
      for (const one of await chosenIn(input, names, inputs.length === 1))
        chosen.push({ ...input, opened: { kind: 'storage', studies: [one] } });
  }
  const problem = countProblem(chosen.length);
  if (problem && stored.length > 1)
    throw new InputError(
      `${problem}; pick them with --study NAME, once for each:${await listedStudies(stored)}`,
    );
  if (problem) throw new InputError(`${problem}; name ${chosen.length > 1 ? 'fewer files' : 'another file'}`);

  const summaries: ComparedStudy[] = [];
  for (const { source, opened } of chosen) {
    const reading = { ...(opened.kind === 'table' && options), resultsOnly: true };
    summaries.push(summarise(await about(source, experimentIn(opened, reading)), source));
  }
  return summaries;
}

async function summariesIn(files: readonly string[], options: Options): Promise<ComparedStudy[]> {
  const inputs: (Input & { close(): void })[] = [];
  try {
    for (const file of files) {
      const source = sourceName(file, files);
      inputs.push({ source, ...(await about(source, openInput(file))) });
    }
    return await summariesOf(inputs, options);
  } finally {
    for (const input of inputs) input.close();
  }
}

function comparisonText(comparison: Comparison): string {
  const { members, answer, sentences, notes, parameters } = comparison;
  const rows = tableOf(comparison);
  const blank = ['', ...members.map(() => '')];
  const cells = [...rows.results, blank, ...rows.parameters].map((row) =>
    row.map((cell) => shortened(cell, 60)),
  );
  const changes = parameters.flatMap(({ name, change }) => (change ? `  ${name}: ${change}` : []));
  return [
    [answer, sentences.join(' '), ...notes].filter(Boolean).join('\n'),
    table([['', ...members.map(({ name }) => name)], ...cells]),
    changes.length > 0 ? `Ranges that differ:\n${changes.join('\n')}` : 'The ranges are the same.',
  ].join('\n\n');
}

function comparisonJson({ members, standings }: Comparison): object[] {
  return members.map(({ name, source, trials, directions, names, results, index, ...rest }) => {
    const each = <T>(read: (one: (typeof results)[number]) => T): T | T[] | null =>
      results.length > 1 ? results.map(read) : (results.map(read).at(0) ?? null);
    const standing = standings[index];
    const ranges = rest.parameters.flatMap(({ name, ranges }) =>
      ranges.slice(-1).map((range) => [name, range]),
    );
    return {
      name,
      source,
      trials,
      directions,
      best: each(({ best }) => best.value),
      bestTrial: each(({ best }) => best.trial),
      params: each(({ best }) => Object.fromEntries(best.params)),
      median: each(({ quartiles }) => quartiles[1]),
      names: names ?? null,
      seconds: rest.seconds ?? null,
      noise: rest.noise ?? null,
      behind: standing
        ? {
            study: standing.leader,
            by: standing.gap,
            margin: standing.margin ?? null,
            real: standing.isReal ?? null,
          }
        : null,
      ...(directions.length > 1 && { front: rest.front }),
      space: Object.fromEntries(ranges),
    };
  });
}

async function compareFiles(files: string[], options: Options): Promise<void> {
  const summaries = await summariesIn([...new Set(files)], options);
  const comparison = compare(summaries, options.sameObjective);
  if (options.report) {
    const { toComparisonReport } = await import('../../report/comparison.ts');
    writeReport(options.report, toComparisonReport(comparison));
  }
  if (options.json) {
    printJson(comparisonJson(comparison));
    tell([comparison.answer, ...comparison.sentences, ...comparison.notes].join(' '));
  } else print(comparisonText(comparison));
  if (comparison.objectivesDiffer && !options.sameObjective)
    tell('If the objectives differ only in name, add --same-objective.');
}

export function register(program: Command): void {
  const command = program
    .command('compare')
    .description('set two to six studies side by side, and say which is better')
    .argument('<file...>', 'any files that the other commands read, or one storage of several studies')
    .option('--study <name>', 'a study to take from the storages; repeatable (default: all of them)', collect)
    .option('--same-objective', 'the objectives measure the same, though their names differ')
    .option('--json', 'print a list of the studies as JSON')
    .option('--report <file.html>', 'write the comparison and its plots as one page', reportPath);
  withTableFlags(command).action(compareFiles);
}
