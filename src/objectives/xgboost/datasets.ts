import { clamp } from '../../core/maths.ts';
import type { OwnData } from './own/spec.ts';

export const DATASET_NAMES = ['breast-cancer', 'concrete'] as const;

export type DatasetName = (typeof DATASET_NAMES)[number];

export interface Dataset {
  title: string;
  task: Task;
  summary: string;
  /** The preset's grid of leaf limits stops here: higher ones barely change the score on so few rows. */
  mostLeaves: number;
  /** Both data sets are under CC BY 4.0, which asks for this credit wherever they are used. */
  credit: string;
  doi: string;
}

export const DATASETS: Record<DatasetName, Dataset> = {
  'breast-cancer': {
    title: 'Breast cancer',
    task: 'binary',
    summary: 'Tell benign from malignant: 569 biopsies, 30 measurements of their cell nuclei.',
    mostLeaves: 31,
    credit:
      'W. Wolberg, O. Mangasarian, N. Street and W. Street, Breast Cancer Wisconsin (Diagnostic), UCI Machine Learning Repository',
    doi: '10.24432/C5DW2B',
  },
  concrete: {
    title: 'Concrete strength',
    task: 'regression',
    summary: 'Predict compressive strength in MPa: 1,030 samples, 7 ingredients and their age.',
    mostLeaves: 127,
    credit: 'I-Cheng Yeh, Concrete Compressive Strength, UCI Machine Learning Repository',
    doi: '10.24432/C5PK67',
  },
};

export function taskOf(dataset: DatasetName | OwnData): Task {
  return (typeof dataset === 'string' ? DATASETS[dataset] : dataset).task;
}

export function mostLeavesFor(dataset: DatasetName | OwnData): number {
  return typeof dataset === 'string' ? DATASETS[dataset].mostLeaves : clamp(dataset.rows / 8, 31, 255);
}

export const TASK_NAMES = ['regression', 'binary', 'multiclass'] as const;

export type Task = (typeof TASK_NAMES)[number];

export const TASKS: Record<Task, { name: string; metric: string }> = {
  regression: { name: 'regression', metric: 'root mean squared error' },
  binary: { name: 'two classes', metric: 'log loss' },
  multiclass: { name: 'three classes or more', metric: 'log loss' },
};
