// Studies on problems whose whole curves are known, so that it is known what their pruners lost.

import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { pythonWith } from '../../scripts/python-env.ts';
import type { PrunerInput } from '../../src/core/pruners/registry.ts';
import type { SamplerKind } from '../../src/core/samplers/options.ts';
import type { Params, Space } from '../../src/core/space/parameter.ts';
import { runStudy } from '../../src/core/steps/run.ts';
import type { Report } from '../../src/core/study/trial.ts';
import type { Experiment } from '../../src/experiment/experiment.ts';
import { defineExperiment } from '../../src/experiment/schema.ts';
import { type CurveTask, objectiveOf } from '../quality/lcbench.ts';

const beside = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const RECORDING = beside('../../node_modules/.cache/lightgbm-curves.json');

/** The levels of the learning rate, from 0.01 to 1, that people might search: all, the low ones, or the usual ones. */
const RATES = [
  [0, 8],
  [0, 3],
  [2, 6],
];

/** A number is the index of its level in the grid. Training takes half a minute, so the curves are kept. */
export function lightgbmTasks(): CurveTask[] {
  if (!existsSync(RECORDING)) {
    const printed = execFileSync(pythonWith('optuna5'), [beside('lightgbm_curves.py')], { maxBuffer: 1e8 });
    mkdirSync(dirname(RECORDING), { recursive: true });
    writeFileSync(RECORDING, printed);
  }
  const recorded: Record<string, Record<string, number[]>> = JSON.parse(readFileSync(RECORDING, 'utf8'));
  return Object.entries(recorded).flatMap(([name, cells]) =>
    RATES.map(([low, high]): CurveTask => {
      const space: Space = {
        learning_rate: { type: 'int', low, high },
        num_leaves: { type: 'int', low: 0, high: 3 },
        min_child_samples: { type: 'int', low: 0, high: 3 },
        feature_fraction: { type: 'int', low: 0, high: 2 },
      };
      const lossesAt = (params: Params): number[] =>
        cells[
          Object.keys(space)
            .map((key) => params[key])
            .join('')
        ];
      return {
        name: `${name}, rates ${low} to ${high}`,
        space,
        curveAt: (params) => lossesAt(params).map((loss, round): Report => [round, loss]),
        resultAt: (params) => Number(lossesAt(params).at(-1)),
      };
    }),
  );
}

export interface KnownStudy {
  study: Experiment;
  /** What each trial would have given, had it finished. */
  results: number[];
}

export interface Setup {
  sampler: SamplerKind;
  pruner?: PrunerInput;
  trials: number;
  seed: number;
}

export async function knownStudy(task: CurveTask, { sampler, seed, ...step }: Setup): Promise<KnownStudy> {
  const steps = [{ ...step, space: task.space, sampler: { kind: sampler } }];
  const study = await runStudy(defineExperiment({ version: 1, seed, steps }), objectiveOf(task));
  const results: number[] = [];
  for (const { params, values } of study.trials) results.push(values?.[0] ?? (await task.resultAt(params)));
  return { study, results };
}
