import { InputError } from '../../../core/errors.ts';
import { DEFAULT_PLACE, type Place, placeSchema } from '../../../experiment/place.ts';
import { parseInPages } from '../../../experiment/schema.ts';
import { type Doc, newDoc } from '../doc.ts';
import { edit } from '../edit.ts';
import { allDocs, docWithId, open, putDoc, useDoc } from '../store.ts';
import { inTurn, isUnsaved, saved, saveNow, takeTitle, type Write } from './autosave.ts';
import { dropUnusedTables } from './data-sets.ts';
import { deleteEntry, type Entry, readEntry, renameEntry } from './database.ts';

export interface Loaded extends Write {
  entry: Entry;
  place: Place;
}

/** An entry, through the same schema as a file. */
export async function load(id: string): Promise<Loaded | undefined> {
  const stored = await readEntry(id);
  if (!stored) return undefined;
  const { entry, pages } = stored;
  // Saved work belongs to no lesson, whatever it began as.
  const place = { ...(placeSchema.safeParse(entry.place).data ?? DEFAULT_PLACE), lesson: undefined };
  return {
    entry,
    place,
    experiment: await parseInPages(entry.plan, pages),
    stamp: entry.stamp,
    revision: 0,
  };
}

/** The document that goes on saving to this entry. A version is only read: a change to it makes a copy. */
export function docOf(loaded: Loaded): Doc {
  const { entry, experiment, place } = loaded;
  if (entry.version) return newDoc(experiment, place, { keeping: 'no', storedAs: entry.id });
  saved.set(entry.id, loaded);
  return newDoc(experiment, place, { id: entry.id, keeping: 'own' });
}

async function loadOrRefuse(id: string): Promise<Loaded> {
  const loaded = await load(id);
  if (!loaded) throw new InputError('This experiment has been deleted in another tab.');
  return loaded;
}

/** Opens an entry as it is in storage now. Where this tab has just that already, its Undo goes on working. */
export async function openSaved(id: string): Promise<void> {
  await saveNow();
  const loaded = await inTurn(() => loadOrRefuse(id));
  const known = docWithId(id);
  if (known && (isUnsaved(known) || saved.get(id)?.stamp === loaded.stamp)) {
    if (!isUnsaved(known)) takeTitle(id, loaded.experiment.title);
    return open(docWithId(id) ?? known);
  }
  // This tab's older copy goes its own way, should Undo return to it.
  if (known) putDoc(newDoc(known.experiment, known.place, { keeping: 'no' }), id);
  open(docOf(loaded));
}

/** Makes a version its experiment's present state. That is an edit, so what it replaces is kept in turn. */
export async function restoreVersion(id: string, of: string): Promise<void> {
  const { experiment } = await inTurn(() => loadOrRefuse(id));
  await openSaved(of);
  const { view } = useDoc.getState().place;
  const problem = edit(({ title }) => ({ ...experiment, title }), {
    name: 'restoring a version',
    replaces: true,
    place: { view: view === 'lessons' ? 'explore' : view, trial: undefined },
  });
  if (problem) throw new InputError(problem);
}

export async function renameSaved(id: string, title: string | undefined): Promise<void> {
  await inTurn(async () => {
    await renameEntry(id, title);
    takeTitle(id, title);
  });
}

/** An experiment that is open stays open, and is saved anew only if it changes again. */
export async function deleteSaved(id: string): Promise<void> {
  await inTurn(async () => {
    const gone = await deleteEntry(id);
    saved.delete(id);
    for (const doc of allDocs()) {
      if (gone.includes(doc.storedAs ?? doc.id))
        putDoc({ ...doc, keeping: 'no', storedAs: undefined, versions: [] });
      else putDoc({ ...doc, versions: doc.versions.filter((version) => version.id !== id) });
    }
    await dropUnusedTables();
  });
  // Where storage was full, there may be room now.
  return saveNow();
}
