import { create } from 'zustand';
import { withoutTrials } from '../../../core/study/study.ts';
import type { Trial } from '../../../core/study/trial.ts';
import { isSame } from '../../../experiment/compare.ts';
import type { Experiment } from '../../../experiment/experiment.ts';
import { type Doc, newDoc, randomId } from '../doc.ts';
import { downloadExperiment } from '../download.ts';
import { dismiss, notify } from '../notices.ts';
import { allDocs, docWithId, putDoc, useDoc } from '../store.ts';
import { database, type Entry, listEntries, readEntry, type Stored, writeEntry } from './database.ts';

const REST_MS = 200;
const NOT_SAVING = 'not-saving';

/** Why nothing is being saved, while that is so. */
export const useSaving = create<{ problem?: string }>(() => ({}));

/** What one write put into storage. */
export interface Write extends Pick<Doc, 'experiment' | 'revision'> {
  stamp: string;
}

/** By document: its last write, and one that has begun. */
export const saved = new Map<string, Write>();
export const saving = new Map<string, Write>();
export const savedVersions = new Set<string>();

export const isUnsaved = ({ id, keeping, storedAs, revision }: Doc): boolean =>
  keeping !== 'no' && !storedAs && saved.get(id)?.revision !== revision;

export function unchangedTrials(trials: readonly Trial[], write: Write | undefined): number {
  const changed = trials.findIndex((trial, number) => trial !== write?.experiment.trials[number]);
  return changed < 0 ? trials.length : changed;
}

function reportFailure(error: unknown): void {
  if (useSaving.getState().problem) return;
  const full = error instanceof DOMException && error.name === 'QuotaExceededError';
  const problem = full
    ? "Not saving: this browser's storage is full. Delete saved experiments, or download this one to keep it."
    : 'Not saving: this browser blocks storage for this page. Download the experiment to keep it.';
  useSaving.setState({ problem });
  const action = { label: 'Download', run: () => downloadExperiment() };
  notify(problem, { id: NOT_SAVING, tone: 'warning', until: 'dismissed', action });
}

async function holdsTrials(id: string, trials: readonly Trial[]): Promise<boolean> {
  let read = 0;
  for await (const page of (await readEntry(id))?.pages ?? []) {
    if (!isSame(page, trials.slice(read, read + page.length))) return false;
    read += page.length;
  }
  return read === trials.length;
}

/** The entry that already holds what a link or a file has brought, under whatever title. */
async function twinOf(experiment: Experiment): Promise<string | undefined> {
  const bare = (plan: Entry['plan']): Experiment => withoutTrials({ ...plan, title: undefined, trials: [] });
  for (const { id, plan, trialCount, version } of await listEntries()) {
    if (version || trialCount !== experiment.trials.length || !isSame(bare(plan), bare(experiment))) continue;
    if (await holdsTrials(id, experiment.trials)) return id;
  }
  return undefined;
}

function stored({ trials, ...plan }: Experiment, entry: Omit<Entry, 'plan' | 'trialCount'>): Stored {
  return { entry: { ...entry, plan, trialCount: trials.length }, trials };
}

/** Takes over a title that storage has, as no change of this tab's. */
export function takeTitle(id: string, title: string | undefined): void {
  const [doc, write] = [docWithId(id), saved.get(id)];
  if (write) saved.set(id, { ...write, experiment: { ...write.experiment, title } });
  if (doc) putDoc({ ...doc, experiment: { ...doc.experiment, title } });
}

/** The name of the study that a document follows, as long as the user has changed nothing. */
const followedBy = ({ follows, keeping, experiment }: Doc): string | undefined =>
  follows && keeping === 'arrived' ? ((follows.base ?? experiment).title ?? '') : undefined;

/** Spares Saved a second entry for what has arrived. False if the document needs one of its own. */
async function shareEntry(doc: Doc): Promise<boolean> {
  const { id, experiment, revision } = doc;
  const name = followedBy(doc);
  const twin = await twinOf(experiment);
  const other =
    twin || name === undefined
      ? undefined
      : await (await import('./followed-entry.ts')).followedEntry(name, experiment);
  const now = docWithId(id);
  const storedAs = twin ?? (other?.isAhead ? other.entry.id : undefined);
  if (!storedAs && !other) return false;
  // It has changed meanwhile, so the next round looks again.
  if (now?.revision !== revision) return true;
  if (storedAs) putDoc({ ...now, storedAs });
  else if (other) {
    const { id: heir, stamp } = other.entry;
    const known = docWithId(heir);
    if (known && isUnsaved(known)) return false;
    if (known) putDoc(newDoc(known.experiment, known.place, { keeping: 'no' }), heir);
    saved.set(heir, { stamp, experiment: { ...experiment, trials: [] }, revision: -1 });
    putDoc({ ...now, id: heir }, id);
    await save({ ...now, id: heir });
  }
  return true;
}

async function save(doc: Doc): Promise<void> {
  const { id, experiment, place, revision } = doc;
  const last = saved.get(id);
  if (!last && doc.keeping === 'arrived' && (await shareEntry(doc))) return;
  const title = last?.experiment.title;
  const isRename =
    last?.experiment.trials === experiment.trials && isSame(last.experiment, { ...experiment, title });
  const write = { stamp: isRename ? last.stamp : randomId(), experiment, revision };
  const fresh = doc.versions.filter((version) => !savedVersions.has(version.id));
  saving.set(id, write);
  const entry = await writeEntry(
    stored(experiment, { id, stamp: write.stamp, savedAt: Date.now(), place, followed: followedBy(doc) }),
    fresh.map(({ id: own, at, before, experiment: kept }) =>
      stored(kept, {
        id: own,
        stamp: own,
        savedAt: at,
        place: { view: place.view },
        version: { of: id, before },
      }),
    ),
    { stamp: last?.stamp, title, unchanged: unchangedTrials(experiment.trials, last) },
  ).finally(() => saving.delete(id));
  const now = docWithId(id) ?? doc;
  if (!entry) {
    saved.delete(id);
    // Two tabs that only follow one study go on sharing its entry.
    if (followedBy(now) !== undefined) return putDoc({ ...now, id: randomId() }, id);
    putDoc({ ...now, id: randomId(), keeping: 'own' }, id);
    return notify('Another tab has changed this experiment, so this tab now saves its own copy.', {
      until: 'opening',
    });
  }
  saved.set(id, write);
  for (const version of fresh) savedVersions.add(version.id);
  if (entry.plan.title !== experiment.title && now.experiment.title === experiment.title)
    takeTitle(id, entry.plan.title);
}

let queue: Promise<unknown> = Promise.resolve();
let waiting = false;

/** Does `work` once the writes before it are done. Storage is touched by one thing at a time. */
export function inTurn<T>(work: () => Promise<T>): Promise<T> {
  const done = queue.then(work);
  queue = done.catch(() => undefined);
  return done;
}

let askedToPersist = false;

async function saveAll(): Promise<void> {
  try {
    for (const { id } of allDocs().filter(isUnsaved)) {
      const doc = docWithId(id);
      if (doc) await save(doc);
      // Otherwise the browser may clear the storage when the disk runs low.
      if (!askedToPersist) navigator.storage?.persist().catch(() => undefined);
      askedToPersist = true;
      useSaving.setState({ problem: undefined });
      dismiss(NOT_SAVING);
    }
  } catch (error) {
    reportFailure(error);
  }
}

/** Resolves once every change so far has been saved, or has failed to be. */
export async function saveNow(): Promise<void> {
  await inTurn(saveAll);
  // A clash with another tab leaves a copy still to write.
  if (!useSaving.getState().problem) await inTurn(saveAll);
}

function saveSoon(): void {
  if (waiting || !allDocs().some(isUnsaved)) return;
  waiting = true;
  void inTurn(saveAll).then(() =>
    setTimeout(() => {
      waiting = false;
      if (!useSaving.getState().problem) saveSoon();
    }, REST_MS),
  );
}

export function startAutosave(): void {
  useDoc.subscribe(({ opening, place }, before) => {
    if (place.embed) return;
    if (before.opening === 0) database().catch(reportFailure);
    if (opening !== before.opening && isUnsaved(before) && useSaving.getState().problem) {
      notify('The experiment that was open could not be saved. Undo or Back returns to it.', {
        tone: 'warning',
        until: 'dismissed',
        action: { label: 'Download it', run: () => downloadExperiment(before.experiment) },
      });
    }
    saveSoon();
  });
}
