import { expose } from 'comlink';
import type { Delta } from '../experiment/delta.ts';
import type { Experiment } from '../experiment/experiment.ts';
import type { Bytes } from '../formats/bytes.ts';
import { type FolderContents, studiesInFolder } from '../formats/folder.ts';
import { type OpenedFile, openFile } from '../formats/open.ts';
import { importStudy } from '../formats/optuna/import-study.ts';
import type { StudySummary } from '../formats/optuna/stored-study.ts';
import { studyList } from '../formats/optuna/study-list.ts';
import { type Declarations, declareTable } from '../formats/table/declare.ts';
import { chosenStudy, previewTable, type TableChoice, type TablePreview } from '../formats/table/preview.ts';
import { Feed, type Listener, teller } from './progress.ts';

/** What a file turned out to be, and what is left to ask the user. */
export type Contents =
  | { kind: 'experiment' }
  | { kind: 'link'; text: string }
  | { kind: 'storage'; studies: StudySummary[] }
  | { kind: 'table'; preview: TablePreview };

/** The user's answer: a study's place in the list, or how to read a table. */
export interface Answer {
  study?: number;
  table?: TableChoice & Declarations;
}

let opened: OpenedFile | undefined;

// The page imports this file's types, and its own have no such reader.
declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

const bytesOf = (blob: Blob): Uint8Array => new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob));

function onDisk(file: File): Bytes {
  return { size: file.size, read: (position, length) => bytesOf(file.slice(position, position + length)) };
}

async function complete({ study = 0, table }: Answer): Promise<{ experiment: Experiment; notes?: string[] }> {
  if (opened?.kind === 'experiment') return opened;
  if (opened?.kind === 'storage') return importStudy(await opened.studies[study].read());
  if (opened?.kind === 'table' && table)
    return importStudy(declareTable(chosenStudy(opened.tables, table, opened.title), table));
  throw new Error('no file is waiting to be opened');
}

const api = {
  async open(file: File, wal: File | undefined, listener: Listener<number>): Promise<Contents> {
    const contents = { name: file.name, file: onDisk(file), wal: wal && bytesOf(wal) };
    const tell = teller(listener);
    opened = await openFile(contents, (share) => tell(() => share));
    if (opened.kind === 'table') return { kind: 'table', preview: previewTable(opened.tables, {}) };
    if (opened.kind === 'storage') {
      return { kind: 'storage', studies: await studyList(opened.studies) };
    }
    return opened.kind === 'link' ? opened : { kind: 'experiment' };
  },

  async openFolder(name: string, contents: FolderContents<File>): Promise<Contents> {
    const studies = studiesInFolder(
      name,
      new Map([...contents].map(([path, file]) => [path, file && bytesOf(file)])),
    );
    opened = { kind: 'storage', studies };
    return { kind: 'storage', studies: await studyList(studies) };
  },

  preview(choice: TableChoice): TablePreview {
    if (opened?.kind !== 'table') throw new Error('no table is waiting to be opened');
    return previewTable(opened.tables, choice);
  },

  /** The trials go to the listener. */
  async finish(
    answer: Answer,
    listener: Listener<Delta>,
  ): Promise<{ plan: Delta['plan']; imported: boolean }> {
    const { experiment, notes } = await complete(answer);
    await new Feed(listener).send(experiment);
    const { trials: _trials, ...plan } = experiment;
    return { plan: { ...plan, ...(notes && { notes }) }, imported: notes !== undefined };
  },
};

export type ImportApi = typeof api;

expose(api);
