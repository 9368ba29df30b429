import { type DBSchema, type IDBPDatabase, type IDBPObjectStore, openDB } from 'idb';
import { InputError } from '../../core/errors.ts';
import type { Trial } from '../../core/study/trial.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { parseExperiment } from '../../experiment/schema.ts';
import { DEFAULT_VIEW_STATE, type ViewState, viewStateSchema } from '../../experiment/view-state.ts';
import type { Workspace } from '../workspace.ts';

/** A saved experiment without its trials. */
export interface Entry {
  id: string;
  /** New with every change but a rename, so a tab can tell whether another has written since it last looked. */
  stamp: string;
  savedAt: number;
  plan: Omit<Experiment, 'trials'>;
  trialCount: number;
  /** The best trial's results, for the list. Entries from earlier releases have none. */
  best?: number[];
  place: ViewState;
  /** The name of a followed study, while the entry holds it just as it came. */
  followed?: string;
  /** The entry that another tab went on with, when this one became a copy. */
  copyOf?: string;
  /** For an earlier version: the entry that it belongs to, and the edit that it came before. */
  version?: { of: string; before: string };
}

export interface Stored {
  entry: Entry;
  trials: readonly Trial[];
}

/** What a tab last saw in an entry. */
export interface Base {
  stamp?: string;
  title?: string;
  /** How many of the first trials are the same now. */
  unchanged: number;
}

/** Trials are kept in pages, so that saving a long run rewrites only its end. Reading takes them in the order of their keys. */
const PAGE_TRIALS = 250;

interface Schema extends DBSchema {
  experiments: { key: string; value: Entry };
  trials: { key: [id: string, page: number]; value: Trial[] };
}

/** An embed stores nothing in its reader's browser. */
export const mayStore = ({ saving, doc }: Workspace): boolean =>
  saving !== undefined && !doc.getState().viewState.embed;

/** No connection stays open, so none can block another tab or be closed under us. */
export async function withDatabase<Stores, T>(
  name: string,
  create: (database: IDBPDatabase<Stores>) => unknown,
  work: (database: IDBPDatabase<Stores>) => Promise<T>,
): Promise<T> {
  const database = await openDB<Stores>(name, 1, { upgrade: create });
  return work(database).finally(() => database.close());
}

function createStores(database: IDBPDatabase<Schema>): void {
  database.createObjectStore('experiments', { keyPath: 'id' });
  database.createObjectStore('trials');
}

/** Does `work` on both stores, all or nothing. */
function transact<Mode extends IDBTransactionMode, T>(
  mode: Mode,
  work: (
    entries: IDBPObjectStore<Schema, typeof BOTH, 'experiments', Mode>,
    pages: IDBPObjectStore<Schema, typeof BOTH, 'trials', Mode>,
  ) => Promise<T>,
): Promise<T> {
  return withDatabase('parzen-playground', createStores, async (database) => {
    const transaction = database.transaction(BOTH, mode);
    const working = work(transaction.objectStore('experiments'), transaction.objectStore('trials'));
    return (await Promise.all([working, transaction.done]))[0];
  });
}

const BOTH = ['experiments', 'trials'] as const;

const pagesOf = (id: string, first = 0): IDBKeyRange => IDBKeyRange.bound([id, first], [id, Infinity]);

/** Newest first. */
export async function listEntries(): Promise<Entry[]> {
  return (await transact('readonly', (entries) => entries.getAll())).sort((a, b) => b.savedAt - a.savedAt);
}

export interface Loaded {
  entry: Entry;
  experiment: Experiment;
  viewState: ViewState;
}

/** An entry, through the same schema as a file. */
export async function load(id: string): Promise<Loaded | undefined> {
  const [entry, trials] = await transact('readonly', (entries, pages) =>
    Promise.all([entries.get(id), pages.getAll(pagesOf(id))]),
  );
  if (!entry) return undefined;
  // Saved work belongs to no lesson, whatever it began as.
  const viewState = {
    ...(viewStateSchema.safeParse(entry.place).data ?? DEFAULT_VIEW_STATE),
    lesson: undefined,
  };
  return { entry, viewState, experiment: parseExperiment({ ...entry.plan, trials: trials.flat() }) };
}

/**
 * Writes an experiment and its new versions. A title that another tab has given it stays, unless this one has changed
 * it too. False, with nothing written, if another tab has changed more.
 */
export function writeEntry(main: Stored, versions: Stored[], base: Base): Promise<boolean> {
  return transact('readwrite', async (entries, pages) => {
    const put = async ({ entry, trials }: Stored, unchanged = 0): Promise<void> => {
      const first = Math.floor(unchanged / PAGE_TRIALS);
      await Promise.all([entries.put(entry), pages.delete(pagesOf(entry.id, first))]);
      for (let page = first; page * PAGE_TRIALS < trials.length; page++)
        await pages.put(trials.slice(page * PAGE_TRIALS, (page + 1) * PAGE_TRIALS), [entry.id, page]);
    };
    const stored = await entries.get(main.entry.id);
    if (stored && stored.stamp !== base.stamp) return false;
    const { plan } = main.entry;
    const { title } = stored && plan.title === base.title ? stored.plan : plan;
    const entry = { ...main.entry, plan: { ...plan, title } };
    await Promise.all([
      put({ ...main, entry }, stored ? base.unchanged : 0),
      ...versions.map((one) => put(one)),
    ]);
    return true;
  });
}

export function renameEntry(id: string, title: string | undefined): Promise<unknown> {
  return transact('readwrite', async (entries) => {
    const entry = await entries.get(id);
    if (!entry) throw new InputError('This experiment has been deleted in another tab.');
    return entries.put({ ...entry, plan: { ...entry.plan, title } });
  });
}

/** Deletes an entry with its versions, and returns the ids of them all. */
export function deleteEntry(id: string): Promise<string[]> {
  return transact('readwrite', async (entries, pages) => {
    const versions = (await entries.getAll()).filter(({ version }) => version?.of === id);
    const ids = [id, ...versions.map((version) => version.id)];
    await Promise.all(ids.flatMap((one) => [entries.delete(one), pages.delete(pagesOf(one))]));
    return ids;
  });
}
