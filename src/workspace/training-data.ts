import { dataKey, type OwnData } from '../objectives/xgboost/own/spec.ts';
import type { DataTable } from '../objectives/xgboost/own/table.ts';
import { notify } from './notices.ts';
import { dropUnusedTables, storedTable, storeTable } from './persist/data-sets.ts';
import type { Workspace } from './workspace.ts';

export type DataRequest = { file?: File } & (
  | { purpose: 'new experiment' }
  | { purpose: 'this experiment'; table?: DataTable }
  | { purpose: 'same file'; data: OwnData; answer(table?: DataTable): void }
);

export interface TrainingData {
  /** Those given in this visit, which must work where the browser stores nothing. */
  tables: Record<string, DataTable | undefined>;
  /** What the dialog for training data is open for. */
  request?: DataRequest;
}

export const askForData = (workspace: Workspace, request: DataRequest | undefined): void =>
  workspace.data.setState({ request });

export async function keptTable(workspace: Workspace, data: OwnData): Promise<DataTable | undefined> {
  return (
    workspace.data.getState().tables[dataKey(data)] ?? storedTable(workspace, data).catch(() => undefined)
  );
}

/** Experiments that were set up from one file share one copy of it. */
export async function keepTable(workspace: Workspace, data: OwnData, table: DataTable): Promise<void> {
  workspace.data.setState(({ tables }) => ({ tables: { ...tables, [dataKey(data)]: table } }));
  try {
    await dropUnusedTables(workspace);
    await storeTable(workspace, data, table);
  } catch {
    const text = `This browser could not store ${table.file}, so it will ask for the file again after a reload.`;
    notify(workspace, text, { tone: 'warning', until: 'opening' });
  }
}

/** The table that is kept, or else the user's answer to a request for it. */
export async function tableFor(workspace: Workspace, data: OwnData): Promise<DataTable | undefined> {
  const kept = await keptTable(workspace, data);
  return kept ?? new Promise((answer) => askForData(workspace, { purpose: 'same file', data, answer }));
}
