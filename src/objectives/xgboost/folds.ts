import { seededRandom } from '../../core/random.ts';
import { DATASETS, type DatasetName } from './datasets.ts';
import type { TrainingFolds } from './training.ts';

export interface Rows {
  columns: number;
  /** Row by row. */
  features: Float32Array;
  labels: Float32Array;
}

export interface Fold {
  train: Rows;
  test: Rows;
}

const FILES: Record<DatasetName, () => Promise<{ default: string }>> = {
  'breast-cancer': () => import('./data/breast-cancer.csv?raw'),
  concrete: () => import('./data/concrete.csv?raw'),
};

const labelOf = (row: number[]): number => row[row.length - 1];

function rowsOf(rows: number[][]): Rows {
  return {
    columns: rows[0].length - 1,
    features: Float32Array.from(rows.flatMap((row) => row.slice(0, -1))),
    labels: Float32Array.from(rows, labelOf),
  };
}

/** The same seed gives the same folds, so that trials differ only in their parameters. */
export async function loadFolds(name: DatasetName, count: number, seed: number): Promise<Fold[]> {
  const lines = (await FILES[name]()).default.trim().split('\n').slice(1);
  const random = seededRandom(`${seed}/folds`);
  const rows = lines
    .map((line) => ({ row: line.split(',').map(Number), rank: random() }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ row }) => row);
  // Dealing out one class after the other gives every fold its share of each.
  if (DATASETS[name].task !== 'regression') rows.sort((a, b) => labelOf(a) - labelOf(b));
  return Array.from({ length: count }, (_, fold) => ({
    train: rowsOf(rows.filter((_, index) => index % count !== fold)),
    test: rowsOf(rows.filter((_, index) => index % count === fold)),
  }));
}

export async function builtInFolds(name: DatasetName, count: number, seed: number): Promise<TrainingFolds> {
  const folds = await loadFolds(name, count, seed);
  return { task: DATASETS[name].task, classes: 2, binned: false, folds: () => folds };
}
