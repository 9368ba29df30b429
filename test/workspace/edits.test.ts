import { describe, expect, test } from 'vitest';
import { planSentence } from '../../src/ui/views/steps/words.ts';
import { createWorkspace } from '../../src/workspace/workspace.ts';
import { completeTrials, experiment, float, int, run } from '../support/studies.ts';
import { driven } from './tab.ts';

const space = { x: float(0, 1), y: float(0, 1) };
const widen = (step) => ({ ...step, space: { ...step.space, x: float(0, 9) } });
const sum = ({ x, y }) => x + y;
const formula = (trials) => experiment([{ trials, space }], { objective: { formula: 'x + y' } });
const opened = (study) => driven(createWorkspace(study));

describe('a suggestion that was shown', () => {
  async function waiting() {
    const rows = [7, 5, 77, 3].map((value, at) => [{ x: at / 4, y: 0.5 }, value]);
    const steps = [{ trials: 6, space, sampler: { kind: 'tpe', startupTrials: 2 } }];
    const tab = opened(experiment(steps, { seed: 1, trials: completeTrials(rows) }));
    await tab.suggest();
    return { tab, shown: tab.awaited().params };
  }
  const trialWith = (tab, value) => tab.now().experiment.trials.find(({ values }) => values?.[0] === value);
  const changes = {
    'a correction': async (tab) => {
      const { experiment: study } = tab.now();
      const corrected = await tab.withOutcome(study, study.trials[2], { values: [0] });
      tab.edit((plan) => tab.withTrial(plan, corrected));
    },
    'a wider range': (tab) => tab.editStep(widen),
    'a range that leaves it out': (tab) => tab.editStep((step) => tab.withRange(step, 'x', float(5, 6))),
    'a trial of the user’s own': (tab) => tab.edit((plan) => tab.withOwnTrial(plan, { x: 0.1, y: 0.1 })),
    'a new seed': (tab) => tab.edit((plan) => ({ ...plan, seed: 9 })),
    'a budget that is spent': (tab) => tab.edit((plan) => tab.changeBudget(plan, { trials: 4 })),
    'a step that tunes nothing': (tab) => tab.edit((plan) => tab.appendStep(plan, tab.emptyStep())),
  };

  test.each(Object.keys(changes))('gets the result after %s', async (name) => {
    const { tab, shown } = await waiting();
    await changes[name](tab);
    expect((await tab.suggest()).outdated).toBeDefined();
    expect(tab.awaited().params).toEqual(shown);
    expect(await tab.record({ values: [42] })).toBeUndefined();
    expect(trialWith(tab, 42)).toMatchObject({ params: shown, state: 'complete' });
    expect(trialWith(tab, 42).own).toBeUndefined();
    expect(tab.awaited()?.params).not.toEqual(shown);
  });

  test('comes before a trial of the user’s that waits, which is asked for even once its step has ended', async () => {
    const { tab } = await waiting();
    await changes['a trial of the user’s own'](tab);
    await tab.record({ values: [42] });
    tab.editStep(widen);
    await tab.suggest();
    await tab.record({ values: [43] });
    expect(trialWith(tab, 43)).toMatchObject({ number: 4, own: true, params: { x: 0.1, y: 0.1 } });
    expect(tab.notices()).toEqual([]);
  });

  test('is still there when the result before it is undone and typed again', async () => {
    const { tab, shown } = await waiting();
    await tab.record({ values: [99] });
    const second = tab.awaited().params;
    tab.undo();
    expect(tab.awaited().params).toEqual(shown);
    tab.redo();
    expect(tab.awaited().params).toEqual(second);
    tab.undo();
    await tab.record({ values: [-99] });
    expect((await tab.suggest()).outdated).toBeDefined();
    expect(tab.awaited().params).toEqual(second);
  });

  test('gives way to a new one when it is dropped, and comes back with one undo', async () => {
    const { tab, shown } = await waiting();
    tab.editStep((step) => tab.withRange(step, 'x', float(5, 6)));
    tab.dropSuggestion();
    await tab.suggest();
    expect(tab.awaited().params.x).toBeGreaterThanOrEqual(5);
    expect((await tab.suggest()).outdated).toBeUndefined();
    tab.undo();
    expect(tab.awaited().params).toEqual(shown);
  });

  test('follows a renaming, and keeps the value that a new parameter was shown with', async () => {
    const { tab, shown } = await waiting();
    tab.rename('x', 'milk');
    expect(tab.awaited().params).toEqual({ milk: shown.x, y: shown.y });
    tab.undo();
    tab.declare({ eggs: int(1, 1000) });
    await tab.suggest();
    const { eggs } = tab.awaited().params;
    tab.declare({ eggs: int(2000, 3000) });
    await tab.record({ values: [42] });
    expect(trialWith(tab, 42).params).toEqual({ ...shown, eggs });
  });
});

describe('one action is one edit, one notice and one undo', () => {
  test('evaluating a what-if at an earlier trial', async () => {
    const study = await run(formula(40), sum);
    const tab = opened(study);
    const whatIf = { ...study.steps[0].sampler, gamma: 0.5 };
    tab.setViewState({ trial: 20, whatIf, phase: 'pick' });
    tab.evaluate();
    await tab.finish();
    const { experiment: branch, viewState } = tab.now();
    expect(branch.trials).toHaveLength(21);
    expect(branch.steps[1].sampler).toEqual(whatIf);
    expect(viewState).toMatchObject({ phase: 'split', whatIf: undefined });
    expect(tab.notices()).toEqual(['The branch at trial 20 set aside 20 trials.']);
    tab.undo();
    expect(tab.now().experiment).toEqual(study);
    expect(tab.now().past).toEqual([]);
  });

  test('an edit at an earlier trial that stops a run of a model', async () => {
    const { trials } = await run(formula(4), sum);
    const tab = opened({ ...formula(9), trials, objective: undefined });
    tab.workspace.run.setState({ run: { from: 0, to: 9 } });
    tab.selectTrial(1);
    tab.editStep(widen);
    expect(tab.notices()).toEqual([
      'The study keeps its 4 trials, and goes on in step 2. The change of steps stopped the run.',
    ]);
  });

  test('pasting code with a line that cannot be read', async () => {
    const tab = opened(await run(formula(4), sum));
    tab.declare({ z: float(0, 1) }, { warning: 'Not declared: line 2.' });
    expect(tab.notices()).toEqual(['The change of parameters set aside 4 trials. Not declared: line 2.']);
    await tab.finish();
  });

  test.each([{ seed: 5 }, { directions: ['maximize'] }])(
    '%o runs the placed trials again',
    async (change) => {
      const tab = opened(formula(20));
      const points = [0.1, 0.2, 0.3, 0.4].map((x) => ({ x, y: 0.5 }));
      for (const point of points) {
        tab.runAsShown((plan) => tab.withOwnTrial(plan, point), { run: 0 });
        await tab.finish();
      }
      tab.edit((plan) => tab.restarted({ ...plan, ...change }), { run: 'again' });
      await tab.finish();
      const { trials } = tab.now().experiment;
      expect(trials).toMatchObject(points.map((params) => ({ params, own: true, values: [sum(params)] })));
      expect(tab.notices()).toEqual([expect.stringContaining('queued 4 trials of your own again')]);
    },
  );
});

test('the counts of a plan that was cut off in mid-trial add up', async () => {
  const { trials } = await run(formula(15), sum);
  const cutOff = trials.with(14, { ...trials[14], state: 'running', values: undefined });
  expect(planSentence({ ...formula(24), trials: cutOff })).toMatch(/^14 trials run.* take 10 trials\.$/);
});
