import { expose } from 'comlink';
import { readTrainingData } from '../formats/training-data/read.ts';
import { requireSameData } from '../objectives/xgboost/own/fingerprint.ts';
import { type Choices, type Preview, previewSetup } from '../objectives/xgboost/own/setup.ts';
import type { OwnData } from '../objectives/xgboost/own/spec.ts';
import type { DataTable } from '../objectives/xgboost/own/table.ts';

const api = {
  /** With `expected`, any other data is refused. */
  async read(file: File, expected?: OwnData): Promise<DataTable> {
    const table = await readTrainingData(file.name, new Uint8Array(await file.arrayBuffer()));
    if (expected) requireSameData(expected, table);
    return table;
  },
  preview: (table: DataTable, choices?: Choices, current?: OwnData): Preview =>
    previewSetup(table, choices, current),
};

export type TrainingDataApi = typeof api;

expose(api);
