import * as z from 'zod/mini';
import { isLarge } from '../../../core/cost/size.ts';
import { toJson } from '../../../core/format.ts';
import { isPlainObject } from '../../../core/schema/fields.ts';
import type { Trial } from '../../../core/study/trial.ts';
import type { Experiment } from '../../../experiment/experiment.ts';
import { placeSchema } from '../../../experiment/place.ts';
import { parseInPages } from '../../../experiment/schema.ts';
import type { Doc } from '../doc.ts';
import { allDocs, putDoc, useDoc } from '../store.ts';
import { isUnsaved, saved, savedVersions, saving, unchangedTrials } from './autosave.ts';
import { docOf, load } from './saved.ts';

// What storage may lack when the page goes away. IndexedDB cannot be waited for then; sessionStorage can.

const KEY = 'parzen-documents';

/** A study up to this size is handed over whole, so that it does not depend on what another tab does. */
const WHOLE_TRIALS = 1000;

/** An experiment as the first `keep` trials of the stored one, and then `added`. */
const deltaSchema = z.object({
  plan: z.custom<Record<string, unknown>>(isPlainObject),
  keep: z.number(),
  added: z.array(z.custom<Trial>()),
});

const noteSchema = z.object({
  id: z.string(),
  place: placeSchema,
  keeping: z.enum(['no', 'arrived', 'own']),
  storedAs: z.optional(z.string()),
  parent: z.optional(z.string()),
  follows: z.optional(z.object({ chosen: z.optional(z.string()) })),
  /** The stored entry has one of these, unless another tab has written to it. */
  stamps: z.array(z.string()),
  retitled: z.boolean(),
  /** Absent when storage has it all. */
  delta: z.optional(deltaSchema),
  versions: z.array(z.object({ id: z.string(), at: z.number(), before: z.string(), delta: deltaSchema })),
});

type Note = z.output<typeof noteSchema>;
type Delta = z.output<typeof deltaSchema>;

function noteOn(doc: Doc): Note {
  const { id, place, keeping, storedAs, parent, follows, experiment } = doc;
  // Nothing would tell the user's own trials from the storage's afterwards.
  const isOwnCopy = follows?.base && follows.base.trials !== experiment.trials;
  const writes = [saved.get(id), saving.get(id) ?? saved.get(id)];
  const deltaOf = ({ trials, ...plan }: Experiment): Delta => {
    const keep =
      trials.length > WHOLE_TRIALS ? Math.min(...writes.map((one) => unchangedTrials(trials, one))) : 0;
    return { plan, keep, added: trials.slice(keep) };
  };
  return {
    id,
    place,
    keeping,
    storedAs,
    parent,
    follows: follows && !isOwnCopy ? { chosen: follows.chosen } : undefined,
    stamps: writes.flatMap((write) => write?.stamp ?? []),
    retitled: experiment.title !== writes[0]?.experiment.title,
    delta: storedAs || (writes[0] && !isUnsaved(doc)) ? undefined : deltaOf(experiment),
    versions: doc.versions
      .filter((version) => !savedVersions.has(version.id))
      .map(({ experiment: kept, ...version }) => ({ ...version, delta: deltaOf(kept) })),
  };
}

const isTooLarge = ({ delta, versions }: Note): boolean =>
  [delta, ...versions.map((version) => version.delta)].some((one) => one && isLarge(one.added));

/** Lets a reload pick up what was shown, what a lesson or a race's run was entered from, and all unsaved changes. */
export function handOver(): void {
  const { id, parent, place } = useDoc.getState();
  if (place.embed) return;
  const notes = allDocs()
    .filter((doc) => doc.id === id || doc.id === parent || isUnsaved(doc))
    .map(noteOn);
  for (; notes.length > 0; notes.pop()) {
    // It could never fit, and spelling it out would hold up the page as it closes.
    if (notes.some(isTooLarge)) continue;
    try {
      sessionStorage.setItem(KEY, toJson(notes));
      return;
    } catch {
      // Too much, or blocked. The open document comes first, and there is still the address bar.
    }
  }
}

/** Undefined if it is gone, or another tab has changed it. */
async function docIn({ stamps, retitled, delta, versions, ...note }: Note): Promise<Doc | undefined> {
  const loaded = await load(note.storedAs ?? note.id).catch(() => undefined);
  if (note.storedAs) return loaded && { ...note, experiment: loaded.experiment, revision: 0, versions: [] };
  const stored = loaded && stamps.includes(loaded.stamp) ? docOf(loaded) : undefined;
  if (!delta) return stored && { ...stored, ...note };
  const whole = ({ plan, keep, added }: Delta): Promise<Experiment> => {
    if (keep > 0 && !stored) throw new Error('The trials that this builds on have been changed.');
    return parseInPages(plan, [added], stored?.experiment.trials.slice(0, keep));
  };
  return {
    ...note,
    experiment: { ...(await whole(delta)), ...(stored && !retitled && { title: stored.experiment.title }) },
    revision: 1,
    versions: await Promise.all(
      versions.map(async ({ delta: kept, ...version }) => ({ ...version, experiment: await whole(kept) })),
    ),
  };
}

export function takeNotes(): Note[] {
  try {
    const text = sessionStorage.getItem(KEY);
    sessionStorage.removeItem(KEY);
    return z.array(noteSchema).parse(JSON.parse(text ?? '[]'));
  } catch {
    return [];
  }
}

/** Puts the documents that this tab had before a reload on the shelf, and says which was open. */
export async function takeOver(): Promise<string | undefined> {
  const notes = takeNotes();
  for (const note of notes) {
    const doc = await docIn(note).catch(() => undefined);
    if (doc) putDoc(doc);
  }
  return notes.at(0)?.id;
}
