// What the user does with saved entries. Unlike saving itself, these open and change documents.

import { InputError } from '../../core/errors.ts';
import { type Doc, newDoc } from '../doc.ts';
import { allDocs, open, putDoc } from '../documents.ts';
import { edit } from '../edit.ts';
import { dropUnusedTables } from './data-sets.ts';
import { deleteEntry, type Loaded, load, renameEntry } from './database.ts';
import type { SavedWorkspace } from './saving.ts';

/** The documents that write to an entry, or would unless another tab has. */
const docsOf = (workspace: SavedWorkspace, entry: string): Doc[] =>
  allDocs(workspace).filter((doc) => {
    const binding = workspace.saving.bindingOf(doc);
    return binding.entry === entry && !binding.isShared;
  });

/** Takes over a title that storage has, as no change that needs saving. */
function takeTitle(workspace: SavedWorkspace, doc: Doc, title: string | undefined): Doc {
  const { last } = workspace.saving.bindingOf(doc);
  if (last) last.experiment = { ...last.experiment, title };
  const titled = { ...doc, experiment: { ...doc.experiment, title } };
  putDoc(workspace, titled);
  return titled;
}

/** The document for an entry as it is now. Where the workspace has just that already, its Undo goes on working. */
export function docOf(workspace: SavedWorkspace, { entry, experiment, viewState }: Loaded): Doc {
  const { saving } = workspace;
  const known = docsOf(workspace, entry.id).find((doc) => saving.bindingOf(doc).last?.stamp === entry.stamp);
  if (known) return saving.isUnsaved(known) ? known : takeTitle(workspace, known, experiment.title);
  // A version is only read: a change to it makes a copy.
  const isShared = entry.version !== undefined;
  const doc = newDoc(experiment, viewState, { keeping: isShared ? 'no' : 'own' });
  const last = { stamp: entry.stamp, experiment, revision: doc.revision };
  saving.bindings.set(doc.id, { entry: entry.id, last, isShared, copyOf: entry.copyOf });
  return doc;
}

async function loadOrRefuse({ saving }: SavedWorkspace, id: string): Promise<Loaded> {
  const loaded = await saving.inTurn(() => load(id));
  if (!loaded) throw new InputError('This experiment has been deleted in another tab.');
  return loaded;
}

export async function openSaved(workspace: SavedWorkspace, id: string): Promise<void> {
  await workspace.saving.saveNow();
  const doc = docOf(workspace, await loadOrRefuse(workspace, id));
  // It may have been left for the list of lessons or for a comparison, which need show nothing of it.
  const left = doc.viewState.view;
  const view = left === 'lessons' ? 'explore' : left === 'compare' ? 'study' : undefined;
  open(workspace, doc, view && { ...doc.viewState, view });
}

/** Makes a version its experiment's present state. That is an edit, so what it replaces is kept in turn. */
export async function restoreVersion(workspace: SavedWorkspace, id: string, of: string): Promise<void> {
  const { experiment } = await loadOrRefuse(workspace, id);
  await openSaved(workspace, of);
  const problem = edit(workspace, ({ title }) => ({ ...experiment, title }), {
    name: 'restoring a version',
    replaces: true,
    viewState: { trial: undefined },
  });
  if (problem) throw new InputError(problem);
}

export function renameSaved(workspace: SavedWorkspace, id: string, title: string | undefined): Promise<void> {
  return workspace.saving.inTurn(async () => {
    await renameEntry(id, title);
    for (const doc of docsOf(workspace, id)) takeTitle(workspace, doc, title);
  });
}

/** An experiment that is open stays open, and is saved anew only if it changes again. */
export async function deleteSaved(workspace: SavedWorkspace, id: string): Promise<void> {
  const { saving } = workspace;
  await saving.inTurn(async () => {
    const gone = await deleteEntry(id);
    for (const doc of allDocs(workspace)) {
      if (gone.includes(saving.bindingOf(doc).entry)) {
        saving.bindings.delete(doc.id);
        putDoc(workspace, { ...doc, keeping: 'no', versions: [] });
      } else putDoc(workspace, { ...doc, versions: doc.versions.filter((version) => version.id !== id) });
    }
    await dropUnusedTables(workspace);
  });
  // Where storage was full, there may be room now.
  return saving.saveNow();
}
