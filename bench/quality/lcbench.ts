// YAHPO Gym's model (Pfisterer et al. 2022, Apache-2.0) of LCBench's training runs (Zimmer et al. 2021, Apache-2.0).
// It is `lcbench/model.onnx` in `slds-lmu/yahpo_data`, and is not kept here.

import { readFileSync } from 'node:fs';
import { env, InferenceSession, Tensor } from 'onnxruntime-web';
import type { Params, Space } from '../../src/core/space/parameter.ts';
import type { Objective } from '../../src/core/steps/objective.ts';
import type { Report } from '../../src/core/study/trial.ts';

/** A problem whose whole learning curves are known, whatever a pruner lets a study see of them. */
export interface CurveTask {
  name: string;
  space: Space;
  curveAt(params: Params): Iterable<Report> | AsyncIterable<Report>;
  resultAt(params: Params): number | Promise<number>;
}

export function objectiveOf(task: CurveTask): Objective {
  return {
    needs: [],
    async evaluate(params, { report }) {
      for await (const [step, loss] of task.curveAt(params)) if (report(step, loss)) return 'pruned';
      return { values: [await task.resultAt(params)] };
    },
  };
}

export interface LcbenchTask extends CurveTask {
  /** The least loss that a long search found. */
  optimum: number;
  /** Optuna 5.1.0's best losses by seed, under names such as `tpe+median`. */
  results: Record<string, number[]>;
}

export const EPOCHS = 52;

/** In the order of the model's inputs. */
const SPACE: Space = {
  batch_size: { type: 'int', low: 16, high: 512, log: true },
  learning_rate: { type: 'float', low: 1e-4, high: 0.1, log: true },
  momentum: { type: 'float', low: 0.1, high: 0.99 },
  weight_decay: { type: 'float', low: 1e-5, high: 0.1 },
  num_layers: { type: 'int', low: 1, high: 5 },
  max_units: { type: 'int', low: 64, high: 1024, log: true },
  max_dropout: { type: 'float', low: 0, high: 1 },
};

/** Most trials are pruned early, so a curve is worked out only this many epochs ahead. */
const AHEAD = 4;

/** Every third task, from 1 to 34. */
export async function lcbenchTasks(modelPath: string): Promise<LcbenchTask[]> {
  env.wasm.numThreads = 1;
  const session = await InferenceSession.create(readFileSync(modelPath));
  const lossesAt = async (task: number, params: Params, epochs: number[]): Promise<number[]> => {
    const rows = epochs.map((epoch) => [epoch, ...Object.keys(SPACE).map((name) => Number(params[name]))]);
    const { output } = await session.run({
      x_cat: new Tensor('int32', new Int32Array(rows.length).fill(task), [rows.length, 1]),
      x_cont: new Tensor('float32', rows.flat(), [rows.length, rows[0].length]),
    });
    // The second output is the validation accuracy, in percent.
    return epochs.map((_, row) => 100 - Number(output.data[row * output.dims[1] + 1]));
  };
  const recorded: Record<string, Pick<LcbenchTask, 'optimum' | 'results'>> = JSON.parse(
    readFileSync(new URL('data/lcbench.json', import.meta.url), 'utf8'),
  );
  return Object.entries(recorded).map(([name, known]) => ({
    ...known,
    name,
    space: SPACE,
    async *curveAt(params) {
      for (let first = 1; first <= EPOCHS; first += AHEAD) {
        const epochs = Array.from({ length: AHEAD }, (_, index) => first + index);
        const losses = await lossesAt(Number(name), params, epochs);
        yield* epochs.map((epoch, index): Report => [epoch, losses[index]]);
      }
    },
    resultAt: async (params) => (await lossesAt(Number(name), params, [EPOCHS]))[0],
  }));
}
