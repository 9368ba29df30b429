import { createStore } from 'zustand';
import { InputError, messageOf } from '../../../core/errors.ts';
import { LIMITS } from '../../../core/limits.ts';
import { perObject } from '../../../core/records.ts';
import type { Trial } from '../../../core/study/trial.ts';
import { type Delta, withDelta } from '../../../experiment/delta.ts';
import type { TableChoice, TablePreview } from '../../../formats/table/preview.ts';
import type { Answer, Contents } from '../../../worker/import.worker.ts';
import { Killed } from '../../../workspace/bridge.ts';
import { newDoc } from '../../../workspace/doc.ts';
import { open } from '../../../workspace/documents.ts';
import { dismiss, notify } from '../../../workspace/notices.ts';
import { openLinkText } from '../../../workspace/open-link.ts';
import { askForData } from '../../../workspace/training-data.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { isLessonFile } from '../../views/lessons/lesson-file.ts';
import { copiesOf, hasChanged, standIns } from './changing-files.ts';

export interface Job {
  file: File;
  /** Set while the worker is busy; `share` is unknown where it cannot tell how far it is. */
  work?: { share?: number };
  /** What the user has to decide before the file can open. */
  question?: Extract<Contents, { kind: 'storage' | 'table' }>;
  /** Why the last answer was refused. */
  problem?: string;
}

interface Opening {
  job?: Job;
  showSummary: boolean;
}

const NOTICE = 'open';
const SIDE_FILE = /-(wal|shm)$/;

export const openingOf = perObject((_: Workspace) => createStore<Opening>(() => ({ showSummary: false })));

function update(workspace: Workspace, change: Partial<Job>): void {
  openingOf(workspace).setState(({ job }) => ({ job: job && { ...job, ...change } }));
}

/** Also frees the worker's copy of the file. */
export function stopOpening(workspace: Workspace): void {
  workspace.workers.file.kill();
  openingOf(workspace).setState({ job: undefined });
}

function giveUp(workspace: Workspace, file: string, error: unknown): void {
  if (error instanceof Killed) return;
  stopOpening(workspace);
  notify(workspace, `${file} could not be opened: ${messageOf(error)}`, { id: NOTICE, tone: 'error' });
}

async function finish(workspace: Workspace, answer: Answer): Promise<void> {
  let trials: Trial[] = [];
  const take = (delta: Delta): void => {
    ({ trials } = withDelta(trials, delta));
  };
  const { plan, imported } = await workspace.workers.file.call((api, hear) => api.finish(answer, hear(take)));
  stopOpening(workspace);
  open(workspace, newDoc({ ...plan, trials }, { view: imported ? 'study' : 'explore' }));
  openingOf(workspace).setState({ showSummary: imported });
}

export const previewWith = (workspace: Workspace, choice: TableChoice): Promise<TablePreview> =>
  workspace.workers.file.call((api) => api.preview(choice));

/** A refused answer keeps the question open, so that another study or range can be tried. */
export async function answerQuestion(workspace: Workspace, answer: Answer): Promise<void> {
  update(workspace, { work: {}, problem: undefined });
  try {
    await finish(workspace, answer);
  } catch (error) {
    if (!(error instanceof Killed)) update(workspace, { work: undefined, problem: messageOf(error) });
  }
}

const mainOf = (files: readonly File[]): File[] => files.filter(({ name }) => !SIDE_FILE.test(name));

async function read(workspace: Workspace, files: readonly File[]): Promise<void> {
  const [file = files[0], ...others] = mainOf(files);
  if (others.length > 0) throw new InputError('it came with other files; open one at a time');
  if (files.some(({ size }) => size > LIMITS.fileBytes))
    throw new InputError('it is over the limit of 500 MB for a file');
  if (await isLessonFile(file)) {
    stopOpening(workspace);
    return await (await import('../../views/lessons/navigation.ts')).openLessonFile(workspace, file);
  }
  const wal = files.find(({ name }) => name === `${file.name}-wal`);
  const onProgress = (share: number): void => update(workspace, { work: { share } });
  const contents = await workspace.workers.file.call<Contents>((api, hear) =>
    api.open(file, wal, hear(onProgress)),
  );
  await goOnWith(workspace, contents);
}

async function readFolder(
  workspace: Workspace,
  folder: FileSystemEntry,
  isWanted: () => boolean,
): Promise<void> {
  const files = await (await import('./dropped-folder.ts')).droppedContents(folder);
  if (isWanted())
    await goOnWith(
      workspace,
      await workspace.workers.file.call<Contents>((api) => api.openFolder(folder.name, files)),
    );
}

async function goOnWith(workspace: Workspace, contents: Contents): Promise<void> {
  if (contents.kind === 'link') {
    stopOpening(workspace);
    await openLinkText(workspace, contents.text);
  } else if (contents.kind === 'table' || (contents.kind === 'storage' && contents.studies.length > 1)) {
    update(workspace, { work: undefined, question: contents });
  } else {
    await finish(workspace, {});
  }
}

/** `files` is one file, or a database together with its side files. A dropped folder also has its `entry`. */
export async function openFiles(
  workspace: Workspace,
  files: readonly File[],
  entry?: FileSystemEntry | null,
): Promise<void> {
  const file = mainOf(files).at(0) ?? files.at(0);
  if (!file) return;
  const { request } = workspace.data.getState();
  if (request) return askForData(workspace, { ...request, file });
  stopOpening(workspace);
  dismiss(workspace, NOTICE);
  openingOf(workspace).setState({ job: { file, work: {} }, showSummary: false });
  const isWanted = (): boolean => openingOf(workspace).getState().job?.file === file;
  try {
    if (entry?.isDirectory && files.length === 1) return await readFolder(workspace, entry, isWanted);
    await read(workspace, standIns(files)).catch(async (error: unknown) => {
      if (!hasChanged(error)) throw error;
      const copies = await copiesOf(files, isWanted).catch((failure: unknown) => {
        if (isWanted()) throw failure;
      });
      if (copies && isWanted()) await read(workspace, copies);
    });
  } catch (error) {
    giveUp(workspace, file.name, error);
  }
}
