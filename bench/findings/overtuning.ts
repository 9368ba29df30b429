// Studies of small real models, as `record_overtuning.py` recorded them.

import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { median } from '../../src/analysis/statistics.ts';
import type { Space } from '../../src/core/space/parameter.ts';
import { bestTrial, type Direction, signOf } from '../../src/core/study/trial.ts';
import type { Experiment } from '../../src/experiment/experiment.ts';
import { defineExperiment } from '../../src/experiment/schema.ts';

interface Recorded {
  model: string;
  setting: 'shuffled' | 'tiny' | 'ample';
  metric: string;
  direction: Direction;
  space: Space;
  /** The parameters in the order of `space`, and then the scores on validation, held-out and further rows. */
  rows: number[][];
}

export interface Tuned extends Pick<Recorded, 'setting'> {
  /** Whether the thresholds were chosen on its model. */
  isSeen: boolean;
  /** With the held-out score named. */
  study: Experiment;
  /** How far the winner beats the median of the first ten trials, on rows that no rule sees. */
  trueGain: number;
  /** Whether it beats them on the validation rows, where a few rows make many ties. */
  leads: boolean;
}

const TUNING_MODELS = ['tree', 'svm', 'neighbours'];
const HELPED = 0.02;

export function recordedStudies(): Tuned[] {
  const file = readFileSync(new URL('overtuning.json.gz', import.meta.url));
  const studies: Recorded[] = JSON.parse(gunzipSync(file).toString());
  return studies.map(({ model, setting, metric, direction, space, rows }) => {
    const holdout = `test_${metric}`;
    const trials = rows.map((row, number) => ({
      number,
      step: 0,
      state: 'complete' as const,
      params: Object.fromEntries(Object.keys(space).map((name, column) => [name, row[column]])),
      values: [Number(row.at(-3))],
      attrs: { [holdout]: Number(row.at(-2)) },
    }));
    const steps = [{ space, trials: rows.length }];
    const study = defineExperiment({ version: 1, directions: [direction], holdout, steps, trials });
    const truths = rows.map((row) => signOf(direction) * Number(row.at(-1)));
    const winner = bestTrial(study.trials, [direction])?.number ?? 0;
    const trueGain = median(truths.slice(0, 10)) - truths[winner];
    const leads = trials[winner].values[0] !== median(trials.slice(0, 10).map(({ values }) => values[0]));
    return { setting, isSeen: TUNING_MODELS.includes(model), study, trueGain, leads };
  });
}

export const GROUPS: Record<string, (tuned: Tuned) => boolean> = {
  'Shuffled labels': ({ setting }) => setting === 'shuffled',
  '24 validation rows, and a gain that is not true': ({ setting, trueGain, leads }) =>
    setting === 'tiny' && trueGain < HELPED && leads,
  '24 validation rows, and no gain of either kind': ({ setting, trueGain, leads }) =>
    setting === 'tiny' && trueGain < HELPED && !leads,
  '24 validation rows, and a true gain': ({ setting, trueGain }) => setting === 'tiny' && trueGain >= HELPED,
  '500 validation rows, and a true gain': ({ setting, trueGain }) =>
    setting === 'ample' && trueGain >= HELPED,
};
