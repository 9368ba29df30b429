import { InputError } from '../../../core/errors.ts';
import { partitionPoint } from '../../../core/sorted.ts';
import { MISSING } from '../booster.ts';
import type { Fold, Rows } from '../folds.ts';
import type { TrainingFolds } from '../training.ts';
import { requireSameData } from './fingerprint.ts';
import { type Partition, partition, shuffled } from './partition.ts';
import type { OwnData } from './spec.ts';
import type { DataTable } from './table.ts';

type Split = [train: number[], test: number[]];

/** Where each bin but the first begins: at every distinct value if there is room, or else at quantiles. */
function binEdges(values: Float64Array, rows: number[], maxBin: number): number[] {
  const sorted = Float64Array.from(rows, (row) => values[row])
    .filter((value) => !Number.isNaN(value))
    .sort();
  const distinct = [...new Set(sorted)];
  const quantile = (_: unknown, bin: number): number => sorted[Math.floor((bin * sorted.length) / maxBin)];
  const starts =
    distinct.length <= maxBin ? distinct : [...new Set(Array.from({ length: maxBin }, quantile))];
  return starts.slice(1);
}

/** The training rows alone decide the bins. A text's bin follows its place in the alphabet, never the target. */
function binnedFold({ features, target }: Partition, train: number[], test: number[], maxBin: number): Fold {
  const edges = features.map(({ values }) => binEdges(values, train, maxBin));
  const binned = (rows: number[]): Rows => {
    const columns = features.length;
    const bins = new Float32Array(rows.length * columns);
    for (const [column, { values }] of features.entries()) {
      for (let index = 0; index < rows.length; index++) {
        const value = values[rows[index]];
        bins[index * columns + column] = Number.isNaN(value)
          ? MISSING
          : partitionPoint(edges[column], (edge) => edge <= value);
      }
    }
    return { columns, features: bins, labels: Float32Array.from(rows, (row) => target.labels[row]) };
  };
  return { train: binned(train), test: binned(test) };
}

function foldsOf(parts: Partition, splits: Split[]): TrainingFolds {
  let last: { maxBin: number; folds: Fold[] } | undefined;
  return {
    task: parts.target.task,
    classes: parts.target.classes.length,
    binned: true,
    folds(maxBin) {
      if (last?.maxBin !== maxBin)
        last = { maxBin, folds: splits.map(([train, test]) => binnedFold(parts, train, test, maxBin)) };
      return last.folds;
    },
  };
}

/** The rows that each fold trains and tests on. */
export function foldRows(parts: Partition, folds: number, seed: number): Split[] {
  const groups = shuffled(parts.tuning, parts.target, `${seed}/folds`);
  return Array.from({ length: folds }, (_, fold) => [
    groups.filter((_, index) => index % folds !== fold).flat(),
    groups.filter((_, index) => index % folds === fold).flat(),
  ]);
}

/** `tuning` is all that a trial is given. `final` trains on those rows, and tests on the held-out ones. */
export function ownFolds(
  data: OwnData,
  table: DataTable | undefined,
  folds: number,
  seed: number,
): Record<'tuning' | 'final', TrainingFolds> {
  if (!table) throw new InputError(`this experiment trains on ${data.file}; give that file with --data`);
  requireSameData(data, table);
  const parts = partition(table, data);
  return {
    tuning: foldsOf(parts, foldRows(parts, folds, seed)),
    final: foldsOf(parts, [[parts.tuning.flat(), parts.heldOut]]),
  };
}
