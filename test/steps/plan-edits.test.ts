import { expect, test } from 'vitest';
import { jointPlan } from '../../src/analysis/race/entrants.ts';
import { withoutTrials } from '../../src/core/study/study.ts';
import {
  appendStep,
  changeBudget,
  changeDefault,
  changeStep,
  duplicateStep,
  removeStep,
  swapSteps,
  withPreset,
} from '../../src/experiment/plan-edits.ts';
import { LIGHTGBM_PRESET, xgboostPreset } from '../../src/experiment/presets.ts';
import { choice, experiment, float, int, run } from '../support/studies.ts';

const bowl = ({ x, y, z }) => (x - 0.2) ** 2 + (y - 0.7) ** 2 + z;
const plan = (more) =>
  experiment(
    ['x', 'y', 'z'].map((name) => ({ name, trials: 5, space: { [name]: float(0, 1) } })),
    { defaults: { x: 0, y: 0, z: 0 }, objective: { formula: 'x + y + z' }, ...more },
  );

const setting = (part) => (step) => ({ ...step, ...part });

test.each([
  ['renaming', (study) => changeStep(study, 0, setting({ name: 'first' })), 15],
  ['changing a range', (study) => changeStep(study, 1, setting({ space: { y: float(0, 2) } })), 5],
  ['more trials for the last step', (study) => changeStep(study, 2, setting({ trials: 8 })), 15],
  ['fewer trials for the last step', (study) => changeStep(study, 2, setting({ trials: 3 })), 10],
  ['more trials for an earlier step', (study) => changeStep(study, 0, setting({ trials: 8 })), 0],
  ['removing', (study) => removeStep(study, 1), 5],
  ['duplicating', (study) => duplicateStep(study, 1), 10],
  ['reordering', (study) => swapSteps(study, 1), 5],
  ['changing a default that was held', (study) => changeDefault(study, 'y', 0.5), 0],
  ['changing a default that never was', (study) => changeDefault(study, 'x', 0.5), 15],
])('%s keeps just the trials that the new plan would run again', async (_, edit, kept) => {
  const edited = edit(await run(plan(), bowl));
  expect(edited.trials).toHaveLength(kept);
  expect((await run(edited, bowl)).trials).toEqual((await run(withoutTrials(edited), bowl)).trials);
});

test('lifting the budget lets the step that it ended go on', async () => {
  const lifted = changeBudget(await run(plan({ budget: { trials: 7 } }), bowl), { trials: undefined });
  expect((await run(lifted, bowl)).trials).toEqual((await run(plan(), bowl)).trials);
});

test("a step added to a model holds its parameters at the model's own values until then", () => {
  const { steps, defaults } = xgboostPreset();
  const model = experiment([steps[2]], { objective: { xgboost: { dataset: 'concrete' } } });
  expect(appendStep(model, steps[0], defaults).defaults).toEqual({ max_depth: 6, max_leaves: 0 });
  expect(appendStep(experiment([steps[2]]), steps[0], defaults).defaults).toEqual({
    max_depth: 6,
    max_leaves: 63,
  });
});

test('a preset brings the model with it only in place of a formula that it cannot feed', () => {
  const objectiveAfter = (study) => withPreset(study, LIGHTGBM_PRESET, 'concrete').objective;
  expect(objectiveAfter(plan({ objective: { formula: 'x' } })).xgboost.dataset).toBe('concrete');
  expect(objectiveAfter(plan({ objective: undefined }))).toBeUndefined();
  const objective = { formula: 'num_leaves' };
  expect(
    objectiveAfter(experiment([{ trials: 1, space: { num_leaves: int(2, 9) } }], { objective })),
  ).toEqual(objective);
});

test('the joint plan covers every range that any step had', () => {
  const stepwise = experiment([
    { trials: 5, space: { x: float(0, 1, { step: 0.1 }), c: choice('a', 'b') } },
    { trials: 5, space: { x: float(0.5, 2, { around: 0.1 }), c: choice('c'), n: int(1, 9, { log: true }) } },
  ]);
  const [step, ...others] = jointPlan(stepwise, 10).steps;
  expect(others).toEqual([]);
  expect(step.trials).toBe(10);
  expect(step.space).toEqual({ x: float(0, 2), c: choice('a', 'b', 'c'), n: int(1, 9, { log: true }) });
});
