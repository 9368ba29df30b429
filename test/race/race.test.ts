import { describe, expect, test } from 'vitest';
import { trialBudget } from '../../src/analysis/race/budgets.ts';
import { defaultSetup, entrantOf, nameFor } from '../../src/analysis/race/entrants.ts';
import { raceOf, raceOfPlans } from '../../src/analysis/race/race.ts';
import { experimentOfRun } from '../../src/analysis/race/run.ts';
import { spreadAt, summarise } from '../../src/analysis/race/summary.ts';
import { SAMPLER_DEFAULTS } from '../../src/core/samplers/options.ts';
import { runStudy } from '../../src/core/steps/run.ts';
import { listedEntrants, parseRaceSetup } from '../../src/experiment/race-setup.ts';
import { parseExperiment } from '../../src/experiment/schema.ts';
import { loadObjective } from '../../src/objectives/registry.ts';
import { runRace } from '../support/races.ts';
import { completeTrials, experiment, float, int } from '../support/studies.ts';

const plan = (steps, more = {}) => experiment(steps, { objective: { formula: '(x - 7)**2' }, ...more });
const race = (study, kinds = ['random'], seeds = 3) =>
  raceOf(study, { entrants: kinds.map(entrantOf), seeds });
const budgets = (study) => race(study).lanes[0].experiment.steps.map(({ trials }) => trials);
const grid = { kind: 'grid' };
const x = float(0, 10);

describe('budgets', () => {
  test("a grid step's size is its budget, unless it asks for fewer trials", () => {
    const space = { x: int(1, 4), y: float(0, 1) };
    const steps = [undefined, 7, 99].map((trials) => ({ space, sampler: grid, trials }));
    expect(budgets(plan(steps))).toEqual([20, 7, 20]);
  });

  test('a grid around the best value counts only the points that it can reach', () => {
    const steps = [{ space: { x: int(0, 100, { around: 2 }) }, sampler: grid }];
    expect(budgets(plan(steps, { defaults: { x: 50 } }))).toEqual([5]);
  });

  test('a climb without a limit gets the size of its space, and is refused when that is too large', () => {
    const climb = (high) => plan([{ space: { x: int(1, high) }, sampler: { kind: 'hill-climb' } }]);
    expect(budgets(climb(12))).toEqual([12]);
    expect(() => race(climb(1e6))).toThrow(/steps\[0\]\.trials: .*limit of 100,000/);
  });

  test("the experiment's budget is spent in the order of the steps", () => {
    const steps = [{ space: { x }, trials: 30 }, { space: { x } }, { space: { x }, trials: 5 }];
    expect(budgets(plan(steps, { budget: { trials: 40 } }))).toEqual([30, 10, 0]);
  });

  test('time limits are dropped, and the summary says so', async () => {
    const timed = race(plan([{ space: { x }, trials: 20, seconds: 1e-9 }], { budget: { seconds: 1e-9 } }));
    const runs = await runRace(timed);
    expect(runs[0].map(({ trials }) => trials)).toEqual([20, 20, 20]);
    expect(summarise(timed, runs).notes).toEqual([expect.stringMatching(/^Time limits are ignored/)]);
  });

  test('a step with only a time limit gets the trials that it ran, and is refused before it has run', () => {
    const step = { space: { x }, seconds: 5 };
    const trials = completeTrials([1, 2, 3].map((value) => [{ x: value }, value]));
    expect(budgets(plan([{ ...step, ended: 'seconds' }], { trials }))).toEqual([3]);
    expect(() => race(plan([step]))).toThrow('steps[0].trials: a race counts trials, not seconds');
  });
});

describe('before anything runs', () => {
  test('an entrant that cannot search the space is refused by name', () => {
    expect(() => race(plan([{ space: { x }, trials: 5 }]), ['tpe', 'hill-climb'])).toThrow(
      /the entrant "hill-climb" cannot run: steps\[0\]\.space\.x: .*give it a "step"/,
    );
  });

  test('a study without an objective, or without trials to run, is refused', () => {
    expect(() => race(experiment([{ space: { x }, trials: 5 }]))).toThrow(/no objective/);
    expect(() => race(plan([{ space: { x }, trials: 0 }]))).toThrow(/nothing to race/);
  });

  test.each([
    [{ entrants: [], seeds: 5 }, 'at least one entrant'],
    [{ entrants: [{ name: 'a' }, { name: 'a' }], seeds: 5 }, 'two entrants are called "a"'],
    [{ entrants: [{ name: ' ' }], seeds: 5 }, 'entrants[0].name'],
    [{ entrants: [{ name: 'a' }], seeds: 1001 }, 'seeds: the limit is 1,000'],
    [{ entrants: [{ name: 'a', sampler: { kind: 'tpe', gama: 1 } }], seeds: 5 }, 'sampler.gama: unknown key'],
  ])('the setup %j is refused', (setup, message) => {
    expect(() => parseRaceSetup(setup)).toThrow(message);
  });

  test('entrants may be listed or keyed by name, with the settings nested or not', () => {
    const sampler = { kind: 'tpe', gamma: 0.3 };
    const entrant = { name: 'a', sampler, history: 'step' };
    for (const file of [
      [entrant],
      { entrants: [entrant] },
      { a: { sampler, history: 'step' } },
      { a: { ...sampler, history: 'step' } },
    ]) {
      expect(parseRaceSetup({ entrants: listedEntrants(file), seeds: 1 }).entrants).toEqual([
        { ...entrant, sampler: { ...SAMPLER_DEFAULTS.tpe, gamma: 0.3 } },
      ]);
    }
  });
});

describe('a run', () => {
  test('draws the running best of the experiment that opening its seed replays', async () => {
    const widened = race(plan([5, 10].map((high) => ({ space: { x: float(0, high) }, trials: 15 }))), [
      'tpe',
    ]);
    const opened = parseExperiment(experimentOfRun(widened, 0, 2));
    const { trials } = await runStudy(opened, await loadObjective(opened));
    const values = trials.map((trial) => trial.values[0]);
    const [[, , run]] = await runRace(widened);
    expect([...run.curve]).toEqual(values.map((_, index) => Math.min(...values.slice(0, index + 1))));
    expect(widened.boundaries).toEqual([15]);
  });

  test('that exhausts a step waits for the boundary before its next step counts', async () => {
    const short = race(plan([2, 4].map((high) => ({ space: { x: int(1, high) }, trials: 4 }))), ['grid']);
    const runs = await runRace(short);
    expect([...runs[0][0].curve]).toEqual([36, 25, 25, 25, 16, 9, 9, 9]);
    expect(summarise(short, runs).notes[0]).toMatch(/^Ran out of new points.*: grid on 3 seeds/);
  });

  test('has no value until a trial is feasible, and null if none ever is', async () => {
    const steps = [{ space: { x: int(1, 4) }, sampler: grid }];
    const [[late]] = await runRace(race(plan(steps, { constraints: ['3 - x'] }), ['grid']));
    expect([...late.curve]).toEqual([Number.NaN, Number.NaN, 16, 9]);
    const [[never]] = await runRace(race(plan(steps, { constraints: ['1'] }), ['grid']));
    expect(never.best).toBeNull();
  });

  test('that has no value to hold counts as it stands, and the race goes on', async () => {
    const steps = [{ x }, { y: x }].map((space) => ({ space, trials: 2 }));
    const failing = race(plan(steps, { objective: { formula: 'x / 0' } }));
    const { notes } = summarise(failing, await runRace(failing));
    expect(notes.join(' ')).toMatch(
      /no feasible value.*random on 3 seeds.*Stopped early.*no value to hold "x"/,
    );
  });

  test('of any length keeps a few hundred numbers, the boundaries among them', () => {
    const { checkpoints } = race(plan([33_333, 66_667].map((trials) => ({ space: { x }, trials }))));
    expect(checkpoints.length).toBeLessThan(210);
    expect(checkpoints).toEqual(expect.arrayContaining([1, 33_333, 100_000]));
  });
});

test('different plans race on one axis, and the shorter stands still at its end', async () => {
  const stepwise = plan([2, 3].map((high) => ({ space: { x: int(1, high) }, sampler: grid })));
  const joint = plan([{ space: { x: int(4, 5) }, sampler: grid }]);
  const runs = await runRace(
    raceOfPlans(
      [stepwise, joint].map((study, index) => ({ name: `${index}`, experiment: study })),
      1,
    ),
  );
  expect(trialBudget(stepwise)).toBe(5);
  expect(runs.map(([{ curve }]) => [...curve])).toEqual([
    [36, 25, 16, 16, 16],
    [9, 4, 4, 4, 4],
  ]);
});

test('quartiles rank seeds without a value last, whichever way is better', () => {
  const runs = [3, Number.NaN, 1, Number.NaN, 2].map((value) => ({ curve: [value] }));
  expect(spreadAt(runs, 0, 'minimize')).toEqual({ better: 2, median: 3, worse: Number.NaN });
  expect(spreadAt(runs, 0, 'maximize')).toEqual({ better: 2, median: 1, worse: Number.NaN });
});

describe('default entrants', () => {
  const names = (steps) => defaultSetup(plan(steps)).entrants.map(({ name }) => name);

  test('include forgetting only where a step has history to forget', () => {
    const step = { space: { x }, trials: 5 };
    expect(names([step, step])).toEqual(['tpe', 'tpe (forgetting)', 'frontier', 'optuna', 'random']);
    expect(names([step])).toEqual(['tpe', 'frontier', 'random']);
  });

  test('start with the plan itself, and climb only a discrete space', () => {
    const steps = [
      { space: { x: int(0, 9) }, sampler: grid },
      { space: { y: int(0, 9) }, trials: 5 },
    ];
    expect(names(steps)).toEqual(['as planned', 'tpe', 'frontier', 'hill-climb', 'random']);
  });

  test('are named after the settings that differ', () => {
    const sampler = { ...SAMPLER_DEFAULTS.tpe, gamma: 0.25 };
    expect(nameFor({ sampler, history: 'step' })).toBe('tpe (forgetting, gamma = 0.25)');
  });
});

describe('equal epochs', () => {
  const objective = { formula: 'x + 1 / epoch', epochs: 10 };
  const entrants = [
    { name: 'none', pruner: 'none' },
    { name: 'halving', pruner: { kind: 'halving', minResource: 1 } },
  ];
  const raced = (steps, setup = {}) =>
    raceOf(experiment(steps, { objective }), parseRaceSetup({ entrants, seeds: 3, ...setup }));
  const epochsOf = ({ trials }) => trials.reduce((sum, { intermediate }) => sum + intermediate.length, 0);

  test.each([
    ['one step', [{ trials: 8, space: { x } }]],
    ['workers and two steps', [4, 4].map((trials) => ({ trials, workers: 3, space: { x } }))],
    ['moving bounds', [{ trials: 8, widen: true, space: { x } }]],
  ])('with %s, what a pruner saves buys trials, and a run opens as it was counted', async (_, steps) => {
    const race = raced(steps);
    const runs = await runRace(race);
    for (const [lane, own] of runs.entries())
      for (const [seed, run] of own.entries()) {
        const opened = parseExperiment(experimentOfRun(race, lane, seed, run));
        const study = await runStudy(opened, await loadObjective(opened));
        expect(epochsOf(study)).toBeLessThanOrEqual(80);
        expect(epochsOf(study)).toBeGreaterThan(70);
        expect(Math.min(...study.trials.flatMap(({ values }) => values ?? []))).toBe(run.best);
      }
    const { trials, notes } = summarise(race, runs);
    expect([trials[0], trials[1] > 8, notes]).toEqual([8, true, []]);
  });

  test('equal trials can still be had, with a word on what that leaves out', async () => {
    const race = raced([{ trials: 8, space: { x } }], { equal: 'trials' });
    const runs = await runRace(race);
    expect(runs.flat().map(({ trials }) => trials)).toEqual(Array(6).fill(8));
    expect(summarise(race, runs).notes.join()).toContain('earn it nothing');
  });

  test('a plan that prunes is raced against the other pruners', () => {
    const study = experiment([{ trials: 8, space: { x }, pruner: { kind: 'halving' } }], { objective });
    const setup = parseRaceSetup(defaultSetup(study));
    expect(setup.entrants.map(({ name }) => name)).toEqual(
      ['halving', 'no pruner', 'median', 'hyperband'].map((name) => `tpe + ${name}`),
    );
    expect(raceOf(study, setup).epochs).toEqual([80]);
  });

  test('refusals name the fix', () => {
    const steps = [{ trials: 8, space: { x } }];
    expect(() => raced(steps, { epochs: 9 })).toThrow('one trial can take 10 epochs');
    expect(() => raceOf(plan(steps), parseRaceSetup({ entrants, seeds: 1 }))).toThrow(
      'give the formula "epochs"',
    );
    expect(() =>
      raced(steps, { entrants: [{ name: 'a', pruner: { kind: 'halving', minResource: 0 } }] }),
    ).toThrow('entrants[0].pruner.minResource: must be at least 1');
  });
});
