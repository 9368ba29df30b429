import { type Command, InvalidArgumentError, Option } from 'commander';
import { InputError } from '../../core/errors.ts';
import { attributeNames } from '../../core/study/trial.ts';
import { costFromStart } from '../../experiment/cost.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { experimentToJson } from '../../experiment/file.ts';
import { DEFAULT_VIEW_STATE, FRESH_VIEW_STATE } from '../../experiment/view-state.ts';
import type { Piece } from '../../formats/link/audit.ts';
import { LOCAL_PAGE, lengthAdvice } from '../../formats/link/in-messages.ts';
import { sendable, type TextAttribute, textAttributes } from '../../formats/link/private-text.ts';
import { linkTo } from '../../formats/link/write.ts';
import { listedNames, quoted } from '../../formats/optuna/wording.ts';
import { toPython } from '../../formats/python/to-python.ts';
import { withContents } from '../../formats/standalone.ts';
import { trialsToCsv } from '../../formats/table/write.ts';
import { collect, namesIn } from '../arguments.ts';
import { type InputOptions, withInput } from '../input.ts';
import { type DataFlags, readWithData, withDataFlags } from '../own-data.ts';
import { blankFile } from '../site.ts';
import { print, tell } from '../terminal.ts';
import { onAllCores } from '../threads/share.ts';

const SAMPLE_CHARACTERS = 60;

/** The names that `--attrs` picks. A name may have a comma in it. */
function pickedAttributes(experiment: Experiment, texts: TextAttribute[], flags: string[]): string[] {
  const textNames = texts.map(({ name }) => name);
  const known = new Set([...textNames, ...attributeNames(experiment.trials)]);
  const picked = flags.flatMap((flag) => namesIn(flag, (name) => known.has(name)));
  const unknown = picked.find((name) => !known.has(name));
  if (unknown === undefined) return picked;
  const fix =
    texts.length > 0 ? `pick from ${listedNames(textNames, 50)}` : 'none holds text, so remove the flag';
  throw new InputError(`--attrs: there is no attribute ${quoted(unknown)}; ${fix}`);
}

function sampleOf({ values }: TextAttribute): string {
  const cut = (text: string): string =>
    text.length > SAMPLE_CHARACTERS ? `${text.slice(0, SAMPLE_CHARACTERS)}…` : text;
  return listedNames(values.map(cut), 3);
}

/** The names that `--attrs` picks, after telling what will travel and what will not. */
function announceText(experiment: Experiment, { to, attrs = [] }: Options): string[] {
  const carrier = to === 'link' ? 'link' : 'file';
  const texts = textAttributes(experiment);
  const picked = pickedAttributes(experiment, texts, attrs);
  for (const text of texts)
    if (picked.includes(text.name)) tell(`The ${carrier} carries ${quoted(text.name)}: ${sampleOf(text)}.`);
  const leftOut = texts.map(({ name }) => name).filter((name) => !picked.includes(name));
  if (leftOut.length > 0) {
    tell(
      `Left out of the ${carrier}, as text that may be private: ${listedNames(leftOut, 50)}. --to json shows what it says, and --attrs NAME[,…] puts it in.`,
    );
  }
  return picked;
}

function toHtml(experiment: Experiment, options: Options): string {
  if (process.stdout.isTTY)
    throw new InputError('--to html prints about 4 MB; send it to a file by adding: > study.html');
  const sent = sendable(experiment, FRESH_VIEW_STATE, announceText(experiment, options));
  return withContents(blankFile(), { ...sent, page: options.page });
}

function auditOnAllCores(experiment: Experiment, pieces: Piece[]): Promise<number[]> {
  const counts = experiment.steps.map(() => 0);
  for (const { index, start, end } of pieces) counts[index] += end - start;
  const { seconds } = costFromStart(experiment, counts, true);
  return onAllCores({ job: 'audit', input: { experiment, pieces }, tasks: pieces.length }, seconds);
}

async function toLink(experiment: Experiment, options: Options): Promise<string> {
  const picked = announceText(experiment, options);
  const { fragment, carried } = await linkTo(experiment, DEFAULT_VIEW_STATE, picked, (pieces) =>
    auditOnAllCores(experiment, pieces),
  );
  const link = options.page + fragment;
  const advice = lengthAdvice(link.length, carried);
  if (advice) tell(`${advice} The file is safer: --to json.`);
  return link;
}

type Form = 'json' | 'link' | 'html' | 'csv' | 'python';

const WRITERS: Record<Form, (experiment: Experiment, options: Options) => string | Promise<string>> = {
  json: experimentToJson,
  link: toLink,
  html: toHtml,
  csv: trialsToCsv,
  python: toPython,
};

interface Options extends InputOptions, DataFlags {
  to: Form;
  page: string;
  attrs?: string[];
}

function pageAddress(text: string): string {
  const page = URL.parse(text);
  if (!page || !/^https?:$/.test(page.protocol)) {
    throw new InvalidArgumentError(`Give the whole address of the page, such as ${LOCAL_PAGE}`);
  }
  page.hash = '';
  // The address may have been copied from `parzen FILE`.
  if (page.searchParams.has('token')) page.searchParams.delete('token');
  return page.href;
}

export function register(program: Command): void {
  withDataFlags(withInput(program.command('convert')))
    .description(
      'print an experiment as JSON, a link, one HTML file with the playground inside, a CSV of its trials, or an Optuna script',
    )
    .addOption(
      new Option('--to <form>', 'the form to print').choices(Object.keys(WRITERS)).makeOptionMandatory(),
    )
    .option(
      '--page <address>',
      'where the playground is served, for --to link and for links made in an HTML file',
      pageAddress,
      LOCAL_PAGE,
    )
    .option(
      '--attrs <names>',
      'the text attributes that a link or an HTML file is to carry, with commas between; numbers are always included',
      collect,
    )
    .action(async (file: string, options: Options) => {
      if (options.attrs && options.to !== 'link' && options.to !== 'html')
        throw new InputError('--attrs is only for --to link and --to html; remove the flag');
      const text = await WRITERS[options.to]((await readWithData(file, options)).experiment, options);
      print(text.replace(/\n$/, ''));
    });
}
