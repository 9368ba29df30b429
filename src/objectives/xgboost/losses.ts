import { clamp, log, mean } from '../../core/maths.ts';
import type { Settings } from './booster.ts';
import type { Task } from './datasets.ts';

/** A task's arithmetic. Predictions come row by row, with one for each class where there are three or more. */
interface Loss {
  settings(labels: Float32Array, classes: number): Settings;
  ofRows(predictions: Float32Array, labels: Float32Array): Float64Array;
  /** The metric, from the rows' mean loss. */
  metric(loss: number): number;
  /** What a row with this prediction counts towards `min_child_weight`: the loss's second derivative. */
  weight(prediction: number): number;
}

const surprise = (chance: number): number => -log(clamp(chance, 1e-15, 1));

export const LOSSES: Record<Task, Loss> = {
  regression: {
    settings: (labels) => ({ objective: 'reg:linear', base_score: mean(labels) }),
    ofRows: (values, labels) =>
      Float64Array.from(labels, (label, row) => (values[row] - label) * (values[row] - label)),
    metric: Math.sqrt,
    weight: () => 1,
  },
  binary: {
    settings: (labels) => ({ objective: 'binary:logistic', base_score: clamp(mean(labels), 1e-6, 1 - 1e-6) }),
    ofRows: (chances, labels) =>
      Float64Array.from(labels, (label, row) => surprise(label ? chances[row] : 1 - chances[row])),
    metric: (loss) => loss,
    weight: (chance) => chance * (1 - chance),
  },
  multiclass: {
    settings: (_labels, classes) => ({ objective: 'multi:softprob', num_class: classes }),
    ofRows: (chances, labels) =>
      Float64Array.from(labels, (label, row) =>
        surprise(chances[row * (chances.length / labels.length) + label]),
      ),
    metric: (loss) => loss,
    weight: (chance) => 2 * chance * (1 - chance),
  },
};
