import { expect, test } from 'vitest';
import { explainNext } from '../../src/core/steps/explain.ts';
import { runStudy } from '../../src/core/steps/run.ts';
import { withoutTrials } from '../../src/core/study/study.ts';
import { lossesIn } from '../../src/experiment/compare.ts';
import { editStepAt, resultsLeft, trialsLeft, withRoomFor } from '../../src/experiment/edits.ts';
import { withFormulas } from '../../src/experiment/objective-edits.ts';
import { withConstants, withoutParameter, withRenamed } from '../../src/experiment/parameter-edits.ts';
import { changeStep, removeStep } from '../../src/experiment/plan-edits.ts';
import { holdAt } from '../../src/experiment/range-edits.ts';
import { parseExperiment } from '../../src/experiment/schema.ts';
import { formOf } from '../../src/explain/forms.ts';
import { loadObjective } from '../../src/objectives/registry.ts';
import { experiment, float } from '../support/studies.ts';

const space = { x: float(0, 1), y: float(0, 1) };
const plan = (trials, formula = '(x - 4)**2 + y') =>
  experiment([{ space, trials }], { objective: { formula } });
const run = async (study) => runStudy(study, await loadObjective(study));
const widen = (high) => (step) => ({ ...step, space: { ...step.space, x: float(0, high) } });
const formulas = (formula) => ({ spec: { formula }, constraints: [] });

test('an edit at the end opens one new step, and further edits change that step', async () => {
  const study = await run(plan(20));
  const edited = editStepAt(editStepAt(study, 20, widen(2)), 20, widen(3));
  expect(edited.steps.map((step) => step.space.x.high)).toEqual([1, 3]);
  expect(edited.trials).toEqual(study.trials);
  expect(trialsLeft(edited)).toBe(20);
});

test('an edit at an earlier trial branches there, and the branch replays from its plan alone', async () => {
  const study = await run(editStepAt(await run(plan(20)), 20, widen(2)));
  const branch = await run(editStepAt(study, 13, widen(5)));
  expect(branch.steps.map(({ trials, ended }) => [trials, ended])).toEqual([
    [13, 'stopped'],
    [20, 'trials'],
  ]);
  expect(branch.trials.slice(0, 13)).toEqual(study.trials.slice(0, 13));
  expect((await run(withoutTrials(branch))).trials).toEqual(branch.trials);
});

test("an edit at a step's first trial changes that step", async () => {
  const edited = editStepAt(await run(plan(20)), 0, widen(2));
  expect(edited).toEqual({ ...plan(20), steps: [widen(2)(plan(20).steps[0])] });
});

test('running more gives the trials of one longer step', async () => {
  expect((await run(withRoomFor(await run(plan(12)), 8))).trials).toEqual((await run(plan(20))).trials);
});

test('a constant that becomes a parameter keeps all 20 trials usable and replayable (Optuna report 1855)', async () => {
  const promoted = withConstants(
    { ...(await run(plan(20))), objective: { formula: '(x - k)**2 + y' } },
    { k: 4 },
  );
  const edited = editStepAt(promoted, 20, (step) => ({ ...step, space: { ...space, k: float(0, 8) } }));
  expect(explainNext(edited).decision.ranked).toHaveLength(20);
  expect((await run(withoutTrials(edited))).trials).toEqual((await run(edited)).trials);
});

test('a new formula starts a new study, but a new comment does not', async () => {
  const study = await run(plan(5));
  expect(withFormulas(study, formulas('(x-4) ** 2 + y  # tidy')).trials).toHaveLength(5);
  expect(withFormulas(study, formulas('x, y'))).toMatchObject({
    trials: [],
    directions: ['minimize', 'minimize'],
  });
});

test('renaming and removing reach the formula, the defaults and the conditions', () => {
  const kind = { type: 'categorical', choices: [0, 1] };
  const study = experiment([{ trials: 1, space: { kind, x: float(0, 1, { when: { kind: [1] } }) } }], {
    objective: { formula: 'x if kind else 2' },
    defaults: { kind: 0 },
  });
  const renamed = withRenamed(study, 'kind', 'mode');
  expect(renamed).toMatchObject({ objective: { formula: 'x if mode else 2' }, defaults: { mode: 0 } });
  expect(renamed.steps[0].space).toEqual({ mode: kind, x: float(0, 1, { when: { mode: [1] } }) });
  expect(() => withoutParameter(study, 'kind')).toThrow('the formula uses kind');
  expect(withoutParameter({ ...study, objective: { formula: 'x' } }, 'kind').steps[0].space).toEqual({
    x: float(0, 1),
  });
});

test('what an edit set aside is counted from the study before and after it', async () => {
  const steps = [1, 2, 3].map((high) => widen(high)({ space, trials: 4 }));
  const study = await run(experiment(steps, { objective: { formula: 'x + y' } }));
  const lossesOf = (edited) => lossesIn(study, edited).join();
  expect(lossesOf(editStepAt(study, 2, widen(9)))).toBe('set aside 10 trials and 2 steps');
  expect(lossesOf(editStepAt(study, 4, widen(9)))).toBe('set aside 8 trials and 1 step');
  expect(lossesOf(holdAt(study, 4, 'x'))).toBe('set aside 8 trials and 1 step');
  expect(lossesOf(editStepAt(study, 11, widen(9)))).toBe('set aside 1 trial');
  expect(lossesOf(editStepAt(study, 12, widen(9)))).toBe('');
  expect(lossesOf(changeStep(study, 1, widen(9)))).toBe('set aside 8 trials');
  expect(lossesOf(removeStep(study, 1))).toBe('set aside 8 trials and 1 step');
  const branch = await run(editStepAt(study, 2, widen(9)));
  expect(lossesIn(branch, editStepAt(branch, 1, widen(5)))).toEqual(['set aside 5 trials and 1 step']);
});

test('a trial that was cut off in mid-run is among the results still to come', async () => {
  const study = await run(plan(24));
  const cutOff = { ...study.trials[14], state: 'running', values: undefined };
  expect(resultsLeft({ ...plan(24), trials: [...study.trials.slice(0, 14), cutOff] })).toBe(10);
  expect(resultsLeft(study)).toBe(0);
});

test.each(['tpe', 'frontier', 'gp', 'grid'])(
  '%s counts trials outside a range, even once a parameter is held',
  async (kind) => {
    const study = await run(plan(30, '(x - 0.2)**2 + y'));
    const narrowed = editStepAt(study, 30, (step) => ({ ...widen(0.3)(step), sampler: { kind } }));
    const explanation = explainNext(parseExperiment(holdAt(narrowed, 30, 'y')));
    const { outOfRange } = formOf(explanation.decision).roles(explanation);
    expect(outOfRange).toBe(study.trials.filter(({ params }) => params.x > 0.3).length);
    expect(outOfRange).toBeGreaterThan(5);
  },
);
