import type { DBSchema, IDBPDatabase } from 'idb';
import type { Run } from '../../analysis/race/run.ts';
import { MAX_ENTRANTS } from '../../experiment/race-setup.ts';
import type { Workspace } from '../workspace.ts';
import { mayStore, withDatabase } from './database.ts';

// A cache, so that a reload does not cost a race its finished seeds. Without storage they are run again.

interface Schema extends DBSchema {
  runs: { key: string; value: { at: number; bySeed: Map<number, Run> }; indexes: { at: number } };
}

const MOST_PLANS = 2 * MAX_ENTRANTS;

/** Another release may get other trials from the same plan. */
const keyOf = (plan: string): string => `${document.documentElement.dataset.release} ${plan}`;

async function withCache<T>(
  workspace: Workspace,
  work: (cache: IDBPDatabase<Schema>) => Promise<T>,
): Promise<T | undefined> {
  if (!mayStore(workspace)) return undefined;
  const create = (cache: IDBPDatabase<Schema>) => cache.createObjectStore('runs').createIndex('at', 'at');
  return withDatabase('parzen-races', create, work).catch(() => undefined);
}

export async function storedRuns(workspace: Workspace, plan: string): Promise<Map<number, Run> | undefined> {
  return (await withCache(workspace, (cache) => cache.get('runs', keyOf(plan))))?.bySeed;
}

export async function storeRuns(workspace: Workspace, plan: string, bySeed: Map<number, Run>): Promise<void> {
  await withCache(workspace, async (cache) => {
    await cache.put('runs', { at: Date.now(), bySeed }, keyOf(plan));
    const oldest = (await cache.getAllKeysFromIndex('runs', 'at')).slice(0, -MOST_PLANS);
    await Promise.all(oldest.map((key) => cache.delete('runs', key)));
  });
}
