// What storage may lack when the page goes away. IndexedDB cannot be waited for then; sessionStorage can.

import * as z from 'zod/mini';
import { messageOf } from '../../core/errors.ts';
import { toJson } from '../../core/format.ts';
import { readJson } from '../../core/space/value.ts';
import { type Delta, deltaTo, parseDelta } from '../../experiment/delta.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { withFollowed } from '../../experiment/follow.ts';
import { viewStateSchema } from '../../experiment/view-state.ts';
import type { Doc } from '../doc.ts';
import { allDocs, putDoc } from '../documents.ts';
import { notify } from '../notices.ts';
import { type Entry, load } from './database.ts';
import { openSaved } from './saved.ts';
import { type SavedWorkspace, type Saving, unchangedTrials } from './saving.ts';

const KEY = 'parzen-documents';

/** A study up to this size is handed over whole, so that it does not depend on what another tab does. */
const WHOLE_TRIALS = 1000;

/** `parseDelta` checks it. Commit c1f2c49 wrote the first `keep` trials and then `added`. */
const deltaSchema = z.pipe(
  z.custom<Delta | (Pick<Delta, 'plan'> & { keep: number; added: Delta['changed'] })>(),
  z.transform(
    (delta): Delta =>
      'keep' in delta
        ? { plan: delta.plan, count: delta.keep + delta.added.length, changed: delta.added }
        : delta,
  ),
);

const noteSchema = z.object({
  id: z.string(),
  place: viewStateSchema,
  keeping: z.enum(['no', 'arrived', 'own']),
  parent: z.optional(z.string()),
  follows: z.optional(z.object({ chosen: z.optional(z.string()) })),
  /** The entry that it writes to, unless that has the document's id; or else the one that it shares. */
  entry: z.optional(z.string()),
  storedAs: z.optional(z.string()),
  /** The entry has one of these, unless another tab has written to it. */
  stamps: z.array(z.string()),
  retitled: z.boolean(),
  isSaved: z.optional(z.boolean()),
  /** From the entry's trials. Absent when storage has it all. */
  delta: z.optional(deltaSchema),
  versions: z.array(z.object({ id: z.string(), at: z.number(), before: z.string(), delta: deltaSchema })),
});

type Note = z.output<typeof noteSchema>;

function noteOn(saving: Saving, doc: Doc, mostWhole: number): Note {
  const { id, viewState, keeping, parent, follows, experiment } = doc;
  const { entry, last, writing = last, isShared } = saving.bindingOf(doc);
  const isSaved = last?.revision === doc.revision;
  const deltaOf = (kept: Experiment): Delta => {
    const unchanged = Math.min(...[last, writing].map((write) => unchangedTrials(kept.trials, write)));
    return deltaTo(kept, kept.trials.length > mostWhole ? kept.trials.slice(0, unchanged) : []);
  };
  // Nothing would tell the user's own results from the followed study's afterwards.
  const isOwnCopy = follows?.base && !withFollowed(experiment, follows.base, follows.base);
  return {
    ...{ id, place: viewState, keeping, parent, isSaved },
    ...(isShared ? { storedAs: entry } : { entry }),
    follows: follows && !isOwnCopy ? { chosen: follows.chosen } : undefined,
    stamps: [last, writing].flatMap((write) => write?.stamp ?? []),
    retitled: experiment.title !== last?.experiment.title,
    delta: isSaved && experiment.trials.length > mostWhole ? undefined : deltaOf(experiment),
    versions: doc.versions
      .filter((version) => !saving.savedVersions.has(version.id))
      .map(({ experiment: kept, ...version }) => ({ ...version, delta: deltaOf(kept) })),
  };
}

/** Lets a reload pick up what was shown, what a lesson or a race's run was entered from, and all unsaved changes. */
export function handOver(workspace: SavedWorkspace, session: Storage): void {
  const { saving } = workspace;
  const { id, parent, viewState } = workspace.doc.getState();
  if (viewState.embed) return;
  const docs = allDocs(workspace).filter(
    (doc) => doc.id === id || doc.id === parent || saving.isUnsaved(doc),
  );
  const tries = [[docs.length, WHOLE_TRIALS], ...docs.map((_, dropped) => [docs.length - dropped, 0])];
  for (const [count, mostWhole] of tries) {
    try {
      session.setItem(KEY, toJson(docs.slice(0, count).map((doc) => noteOn(saving, doc, mostWhole))));
      return;
    } catch {
      // It is too much. The open document comes first, and there is still the address bar.
    }
  }
}

export function takeNotes(session: Storage): Note[] {
  const text = session.getItem(KEY);
  session.removeItem(KEY);
  return z.array(noteSchema).parse(readJson(text ?? '[]'));
}

/** Puts the document back on the shelf, bound to its entry as it was. Resolves to the entry as it is now. */
async function restore(workspace: SavedWorkspace, note: Note): Promise<Entry | undefined> {
  const { id, place: viewState, keeping, parent, follows, storedAs, stamps, delta, isSaved = !delta } = note;
  const { entry = storedAs ?? id } = note;
  const loaded = await load(entry).catch(() => undefined);
  // What another tab has written is taken only where nothing else was handed over.
  const base = loaded && (stamps.includes(loaded.entry.stamp) || !delta) ? loaded : undefined;
  const whole = (kept: Delta): Experiment => {
    if (kept.changed.length < kept.count && !base) throw new Error('Its first trials have been changed.');
    return parseDelta(base?.experiment.trials ?? [], kept);
  };
  const shown = (isSaved && base?.experiment) || (delta && whole(delta));
  if (!shown) return undefined;
  const experiment = base && !note.retitled ? { ...shown, title: base.experiment.title } : shown;
  const versions = note.versions.map(({ delta: kept, ...rest }) => ({ ...rest, experiment: whole(kept) }));
  const stamp = base?.entry.stamp ?? stamps.at(0);
  const last = stamp ? { stamp, experiment: base?.experiment ?? experiment, revision: 0 } : undefined;
  workspace.saving.bindings.set(id, {
    entry,
    last,
    isShared: Boolean(storedAs),
    copyOf: loaded?.entry.copyOf,
  });
  const revision = isSaved ? 0 : 1;
  putDoc(workspace, { id, viewState, keeping, parent, follows, experiment, versions, revision });
  return loaded?.entry;
}

/** Says so if another tab has gone on with the user's saved work. Unsaved changes get their word when they are saved. */
function tellOfNewer(workspace: SavedWorkspace, note: Note, { id, stamp }: Entry): void {
  const { storedAs, follows, stamps, delta, isSaved = !delta } = note;
  if (storedAs || follows || !isSaved || stamps.includes(stamp)) return;
  const run = (): void =>
    void openSaved(workspace, id).catch((error) => notify(workspace, messageOf(error), { tone: 'error' }));
  const text = delta
    ? 'Another tab has saved a newer state of this experiment. Changing this one saves a copy.'
    : 'Another tab has changed this experiment, and this is its newer state.';
  notify(workspace, text, { tone: 'warning', action: delta && { label: 'Open the newer one', run } });
}

export interface Reloaded {
  /** The document that was open. */
  id?: string;
  /** To be called once it is open again. */
  announce?(): void;
}

/** Puts the documents that this tab had before a reload on the shelf. */
export async function takeOver(workspace: SavedWorkspace, session: Storage): Promise<Reloaded> {
  const notes = takeNotes(session);
  const [entry] = await Promise.all(notes.map((note) => restore(workspace, note).catch(() => undefined)));
  return { id: notes.at(0)?.id, announce: entry && (() => tellOfNewer(workspace, notes[0], entry)) };
}
