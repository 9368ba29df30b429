import type { DBSchema, IDBPDatabase } from 'idb';
import { ownDataOf } from '../../objectives/xgboost/definition.ts';
import { dataKey, type OwnData } from '../../objectives/xgboost/own/spec.ts';
import type { DataTable } from '../../objectives/xgboost/own/table.ts';
import { allDocs } from '../documents.ts';
import type { Workspace } from '../workspace.ts';
import { listEntries, mayStore, withDatabase } from './database.ts';

interface Schema extends DBSchema {
  tables: { key: string; value: DataTable };
}

async function withTables<T>(
  workspace: Workspace,
  work: (storage: IDBPDatabase<Schema>) => Promise<T>,
): Promise<T | undefined> {
  if (!mayStore(workspace)) return undefined;
  return withDatabase<Schema, T>('parzen-data', (created) => created.createObjectStore('tables'), work);
}

export const storedTable = (workspace: Workspace, data: OwnData): Promise<DataTable | undefined> =>
  withTables(workspace, (storage) => storage.get('tables', dataKey(data)));

export const storeTable = (workspace: Workspace, data: OwnData, table: DataTable): Promise<unknown> =>
  withTables(workspace, (storage) => storage.put('tables', table, dataKey(data)));

/** Deletes the data that no saved experiment or version trains on. */
export function dropUnusedTables(workspace: Workspace): Promise<void> {
  return withTables(workspace, async (storage) => {
    const plans = [
      ...(await listEntries()).map(({ plan }) => plan),
      ...allDocs(workspace).flatMap(({ keeping, experiment }) => (keeping === 'no' ? [] : [experiment])),
    ];
    const used = new Set(plans.flatMap((plan) => ownDataOf(plan) ?? []).map(dataKey));
    const unused = (await storage.getAllKeys('tables')).filter((key) => !used.has(key));
    await Promise.all(unused.map((key) => storage.delete('tables', key)));
  });
}
