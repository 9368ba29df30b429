import { createStore } from 'zustand';
import { InputError, messageOf } from '../../../core/errors.ts';
import { LIMITS } from '../../../core/limits.ts';
import { perObject } from '../../../core/records.ts';
import type { Trial } from '../../../core/study/trial.ts';
import { type Delta, withDelta } from '../../../experiment/delta.ts';
import type { TableChoice, TablePreview } from '../../../formats/table/preview.ts';
import type { Answer, Contents } from '../../../worker/import.worker.ts';
import { Killed } from '../../../workspace/bridge.ts';
import { type Doc, newDoc } from '../../../workspace/doc.ts';
import { open } from '../../../workspace/documents.ts';
import { dismiss, notify } from '../../../workspace/notices.ts';
import { openLinkText } from '../../../workspace/open-link.ts';
import { askForData } from '../../../workspace/training-data.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { isLessonFile } from '../../views/lessons/lesson-file.ts';
import { copiesOf, hasChanged, standIns } from './changing-files.ts';

export interface Job {
  file: File;
  /** As they were given to `openFiles`. */
  files: readonly File[];
  entries: readonly FileSystemEntry[];
  /** Its studies go to Compare: these, or else those that the user picks. */
  toCompare?: { names?: string[] };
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

const comparing = () => import('../compare/from-files.ts');

const jobOf = (workspace: Workspace): Job | undefined => openingOf(workspace).getState().job;

function giveUp(workspace: Workspace, file: string, error: unknown): void {
  if (error instanceof Killed) return;
  // Of several files, each keeps its own notice.
  const id = jobOf(workspace)?.toCompare ? `${NOTICE} ${file}` : NOTICE;
  stopOpening(workspace);
  notify(workspace, `${file} could not be opened: ${messageOf(error)}`, { id, tone: 'error' });
}

async function receive(workspace: Workspace, answer: Answer): Promise<Doc> {
  let trials: Trial[] = [];
  const take = (delta: Delta): void => {
    ({ trials } = withDelta(trials, delta));
  };
  const { plan, imported } = await workspace.workers.file.call((api, hear) => api.finish(answer, hear(take)));
  return newDoc({ ...plan, trials }, { view: imported ? 'study' : 'explore' });
}

/** Several answers are several studies to compare. */
async function finish(workspace: Workspace, answers: readonly Answer[]): Promise<void> {
  const job = jobOf(workspace);
  const docs: Doc[] = [];
  for (const answer of answers) docs.push(await receive(workspace, answer));
  stopOpening(workspace);
  if (job && (job.toCompare || docs.length > 1))
    return (await comparing()).includeOpened(workspace, job, docs);
  open(workspace, docs[0]);
  openingOf(workspace).setState({ showSummary: docs[0].viewState.view === 'study' });
  if (job?.question?.kind === 'storage') (await comparing()).rememberStorage(workspace, job, docs);
}

export const previewWith = (workspace: Workspace, choice: TableChoice): Promise<TablePreview> =>
  workspace.workers.file.call((api) => api.preview(choice));

/** A refused answer keeps the question open, so that another study or range can be tried. */
export async function answerQuestion(workspace: Workspace, ...answers: Answer[]): Promise<void> {
  update(workspace, { work: {}, problem: undefined });
  try {
    await finish(workspace, answers);
  } catch (error) {
    if (!(error instanceof Killed)) update(workspace, { work: undefined, problem: messageOf(error) });
  }
}

export const mainOf = (files: readonly File[]): File[] => files.filter(({ name }) => !SIDE_FILE.test(name));

async function read(workspace: Workspace, files: readonly File[]): Promise<void> {
  const [file = files[0]] = mainOf(files);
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
  const toCompare = jobOf(workspace)?.toCompare;
  if (contents.kind === 'storage' && toCompare?.names) {
    const indices = toCompare.names.map((name) => contents.studies.findIndex((study) => study.name === name));
    if (indices.includes(-1)) throw new InputError('it no longer has that study; choose the file again');
    await finish(
      workspace,
      indices.map((study) => ({ study })),
    );
  } else if (contents.kind === 'link') {
    if (toCompare)
      throw new InputError('it holds a link; open that on its own, and then press Compare in Study');
    stopOpening(workspace);
    await openLinkText(workspace, contents.text);
  } else if (contents.kind === 'table' || (contents.kind === 'storage' && contents.studies.length > 1)) {
    update(workspace, { work: undefined, question: contents });
  } else {
    await finish(workspace, [{}]);
  }
}

/** A database may come with its side files, and a dropped folder is among the `entries`. Several files are compared. */
export async function openFiles(
  workspace: Workspace,
  files: readonly File[],
  entries: readonly FileSystemEntry[] = [],
  toCompare?: Job['toCompare'],
): Promise<void> {
  const file = mainOf(files).at(0) ?? files.at(0);
  if (!file) return;
  const { request } = workspace.data.getState();
  if (request) return askForData(workspace, { ...request, file });
  if (!toCompare && (mainOf(files).length > 1 || workspace.doc.getState().viewState.view === 'compare'))
    return (await comparing()).compareFiles(workspace, files, entries);
  stopOpening(workspace);
  dismiss(workspace, NOTICE);
  openingOf(workspace).setState({ job: { file, files, entries, toCompare, work: {} }, showSummary: false });
  const isWanted = (): boolean => jobOf(workspace)?.file === file;
  const folder = entries.find(({ name, isDirectory }) => isDirectory && name === file.name);
  try {
    if (folder) return await readFolder(workspace, folder, isWanted);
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
