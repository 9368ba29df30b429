import { expect, test } from 'vitest';
import { evaluateTrial } from '../../src/core/steps/objective.ts';
import { runStudy } from '../../src/core/steps/run.ts';
import { MODEL_EXAMPLES } from '../../src/experiment/model-examples.ts';
import RESULTS from '../../src/explain/data/example-results.json';
import { loadObjective } from '../../src/objectives/registry.ts';

const replayed = ({ id, experiment }) =>
  runStudy(experiment, { needs: [], evaluate: (_, { number }) => ({ values: [RESULTS[id][number]] }) });

// After a change to an example, `scripts/record-examples.ts` records its results again.
test.each(MODEL_EXAMPLES)(
  'the results behind the picture of $id are those of real training',
  async (example) => {
    const study = await replayed(example);
    expect(study.trials).toHaveLength(RESULTS[example.id].length);
    const objective = await loadObjective(example.experiment);
    // A step's last trial depends on the results before it.
    for (const index of study.steps.keys()) {
      const { values, ...trial } = study.trials.findLast(({ step }) => step === index);
      const trained = await evaluateTrial(study, { ...trial, state: 'running' }, objective);
      expect(Number(trained.values[0].toPrecision(7)), `trial ${trial.number}`).toBe(values[0]);
    }
  },
);

test('widening reg_lambda lowers the error, beyond the old bound', async () => {
  const { trials } = await replayed(MODEL_EXAMPLES.find(({ id }) => id === 'xgboost-too-narrow'));
  const ranked = trials.toSorted((a, b) => a.values[0] - b.values[0]);
  expect(ranked[0].params.reg_lambda).toBeGreaterThan(10);
  expect(ranked[0].values[0]).toBeLessThan(0.97 * ranked.find(({ step }) => step === 0).values[0]);
});
