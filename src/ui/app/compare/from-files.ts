// Files reach Compare one after another, through the same questions as a file that is opened.

import { MOST_STUDIES } from '../../../analysis/compare/comparison.ts';
import { beginComparing, comparingOf, includeDoc } from '../../../workspace/comparing.ts';
import type { Doc } from '../../../workspace/doc.ts';
import { notify } from '../../../workspace/notices.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { type Job, mainOf, openFiles, openingOf } from '../open/opening.ts';

/** Resolves once no file is being read or asked about. */
function noJob(workspace: Workspace): Promise<void> {
  const opening = openingOf(workspace);
  return new Promise((resolve) => {
    const look = (): void => {
      if (opening.getState().job) return;
      stop();
      resolve();
    };
    const stop = opening.subscribe(look);
    look();
  });
}

/** A file that cannot be read, or whose question is closed, is passed over. */
export async function compareFiles(
  workspace: Workspace,
  files: readonly File[],
  entries: readonly FileSystemEntry[] = [],
): Promise<void> {
  const main = mainOf(files);
  if (main.length > MOST_STUDIES) {
    const text = `These are ${main.length} files, and a comparison holds up to six studies. Choose fewer, or one to open it.`;
    return notify(workspace, text, { tone: 'error' });
  }
  beginComparing(workspace);
  for (const file of main.length > 0 ? main : files.slice(0, 1)) {
    const beside = files.filter(({ name }) => name === `${file.name}-wal`);
    await openFiles(workspace, [file, ...beside], entries, {});
    await noJob(workspace);
  }
}

/** So that its other studies can be added later. */
export function rememberStorage(workspace: Workspace, job: Job, docs: readonly Doc[]): void {
  const { file, files, entries, question } = job;
  if (question?.kind !== 'storage') return;
  comparingOf(workspace).setState(({ storages }) => {
    const known = storages.find(({ name }) => name === file.name);
    const storage = {
      name: file.name,
      studies: question.studies,
      docs: [...(known?.docs ?? []), ...docs.map(({ id }) => id)],
      add: (names: string[]) => openFiles(workspace, files, entries, { names }),
    };
    return { storages: [...storages.filter((other) => other !== known), storage] };
  });
}

export async function includeOpened(workspace: Workspace, job: Job, docs: readonly Doc[]): Promise<void> {
  rememberStorage(workspace, job, docs);
  beginComparing(workspace);
  await Promise.all(docs.map((doc) => includeDoc(workspace, doc, job.file.name)));
}
