import { type DBSchema, type IDBPDatabase, openDB } from 'idb';
import { inBatches } from '../../../core/cost/size.ts';
import { InputError } from '../../../core/errors.ts';
import type { Trial } from '../../../core/study/trial.ts';
import type { Experiment } from '../../../experiment/experiment.ts';
import type { Place } from '../../../experiment/place.ts';

/** A saved experiment without its trials. */
export interface Entry {
  id: string;
  /** New with every change but a rename, so a tab can tell whether another has written since it last looked. */
  stamp: string;
  savedAt: number;
  plan: Omit<Experiment, 'trials'>;
  trialCount: number;
  place: Place;
  /** The name of a followed study, while the entry holds it just as it came. */
  followed?: string;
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

/**
 * Trials are kept in pages, so that saving a long run rewrites only its end. A page too heavy to copy at once is
 * kept in parts, under keys between its own and the next.
 */
const PAGE_TRIALS = 250;

interface Schema extends DBSchema {
  experiments: { key: string; value: Entry };
  trials: { key: [id: string, page: number]; value: Trial[] };
}

let connection: Promise<IDBPDatabase<Schema>> | undefined;

export async function database(): Promise<IDBPDatabase<Schema>> {
  const forget = (): void => {
    connection = undefined;
  };
  connection ??= openDB<Schema>('parzen-playground', 1, {
    upgrade(created) {
      created.createObjectStore('experiments', { keyPath: 'id' });
      created.createObjectStore('trials');
    },
    blocking: () => void connection?.then((open) => open.close()).then(forget),
    terminated: forget,
  });
  connection.catch(forget);
  return connection;
}

const BOTH = ['experiments', 'trials'] as const;

const pagesOf = (id: string, first = 0): IDBKeyRange => IDBKeyRange.bound([id, first], [id, Infinity]);

/** Newest first. */
export async function listEntries(): Promise<Entry[]> {
  return (await (await database()).getAll('experiments')).sort((a, b) => b.savedAt - a.savedAt);
}

/** As stored: it has yet to pass the schema. */
export interface Reading {
  entry: Entry;
  /** Each comes in a task of its own. Waiting for anything else between two ends the reading. */
  pages: AsyncIterable<Trial[]>;
}

export async function readEntry(id: string): Promise<Reading | undefined> {
  const transaction = (await database()).transaction(BOTH);
  const entry = await transaction.objectStore('experiments').get(id);
  async function* pages(): AsyncGenerator<Trial[]> {
    for await (const { value } of transaction.objectStore('trials').iterate(pagesOf(id))) yield value;
  }
  return entry && { entry, pages: pages() };
}

/**
 * Writes an experiment and its new versions, all or nothing. Returns the entry as it now stands, with any title
 * that another tab has given it; or undefined, having written nothing, if another tab has changed more.
 */
export async function writeEntry(main: Stored, versions: Stored[], base: Base): Promise<Entry | undefined> {
  const transaction = (await database()).transaction(BOTH, 'readwrite');
  const [entries, pages] = [transaction.objectStore('experiments'), transaction.objectStore('trials')];
  const put = async ({ entry, trials }: Stored, unchanged = 0): Promise<void> => {
    const first = Math.floor(unchanged / PAGE_TRIALS);
    await Promise.all([entries.put(entry), pages.delete(pagesOf(entry.id, first))]);
    for (let from = first * PAGE_TRIALS; from < trials.length; ) {
      for (const part of inBatches(trials.slice(from, from + PAGE_TRIALS))) {
        await pages.put(part, [entry.id, from / PAGE_TRIALS]);
        from += part.length;
      }
    }
  };
  const write = async (): Promise<Entry | undefined> => {
    const stored = await entries.get(main.entry.id);
    if (stored && stored.stamp !== base.stamp) return undefined;
    const { plan } = main.entry;
    const { title } = stored && plan.title === base.title ? stored.plan : plan;
    const entry = { ...main.entry, plan: { ...plan, title } };
    await Promise.all([
      put({ ...main, entry }, stored ? base.unchanged : 0),
      ...versions.map((one) => put(one)),
    ]);
    return entry;
  };
  const [written] = await Promise.all([write(), transaction.done]);
  return written;
}

export async function renameEntry(id: string, title: string | undefined): Promise<void> {
  const { store, done } = (await database()).transaction('experiments', 'readwrite');
  const entry = await store.get(id);
  if (!entry) throw new InputError('This experiment has been deleted in another tab.');
  await Promise.all([store.put({ ...entry, plan: { ...entry.plan, title } }), done]);
}

/** Deletes an entry with its versions, and returns the ids of them all. */
export async function deleteEntry(id: string): Promise<string[]> {
  const transaction = (await database()).transaction(BOTH, 'readwrite');
  const [entries, pages] = [transaction.objectStore('experiments'), transaction.objectStore('trials')];
  const versions = (await entries.getAll()).filter(({ version }) => version?.of === id);
  const ids = [id, ...versions.map((version) => version.id)];
  await Promise.all([
    ...ids.flatMap((one) => [entries.delete(one), pages.delete(pagesOf(one))]),
    transaction.done,
  ]);
  return ids;
}
