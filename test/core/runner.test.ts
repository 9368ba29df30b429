import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { stepChange } from '../../src/cli/run/resume.ts';
import { bestTrial } from '../../src/core/study/trial.ts';
import { experimentFromJson, experimentToJson } from '../../src/experiment/file.ts';
import { continues } from '../../src/library/stepping.ts';
import { experiment, float, int, run } from '../support/studies.ts';

const space = { x: float(-5, 5), y: float(-5, 5) };
const sphere = ({ x, y }) => x * x + y * y;
const saved = (study) => experimentFromJson(experimentToJson(study));
const turns = async (count) => {
  for (let turn = 0; turn < count; turn++) await null;
};

describe('what ends a step', () => {
  const endings = ({ steps }) => steps.map(({ ended }) => ended);

  test('a trial budget holds across steps', async () => {
    const study = await run(
      experiment(Array(3).fill({ space, trials: 10 }), { budget: { trials: 14 } }),
      sphere,
    );
    expect(study.trials.map(({ step }) => step)).toEqual([...Array(10).fill(0), ...Array(4).fill(1)]);
    expect(endings(study)).toEqual(['trials', 'budget', undefined]);
  });

  test('clocks are read between trials, and the time budget holds across steps and resumes', async () => {
    let now = 100;
    const slow = (params) => {
      now += 2;
      return sphere(params);
    };
    const plan = experiment(
      [
        { space, seconds: 5 },
        { space, trials: 50 },
      ],
      { budget: { seconds: 13 } },
    );
    const half = await run(plan, slow, { clock: () => now, shouldStop: ({ trials }) => trials.length === 5 });
    now += 1000;
    const study = await run(saved(half), slow, { clock: () => now });
    expect(study.trials.map(({ step }) => step)).toEqual([0, 0, 0, 1, 1, 1, 1]);
    expect(endings(study)).toEqual(['seconds', 'budget']);
    expect(study.steps.map(({ elapsed }) => elapsed)).toEqual([6, 8]);
  });

  test('an ended step is not entered again', async () => {
    const study = await run(
      experiment([
        { space, trials: 5, ended: 'seconds' },
        { space, trials: 2 },
      ]),
      sphere,
    );
    expect(study.trials.map(({ step }) => step)).toEqual([1, 1]);
  });
});

describe('failures', () => {
  test('NaN fails its trial, the run goes on, and the best is 1 (Optuna report 3779)', async () => {
    const study = await run(
      experiment([{ space, trials: 3 }]),
      (_, { number }) => [3, Number.NaN, 1][number],
    );
    expect(study.trials[1]).toMatchObject({ state: 'failed', error: 'the objective is NaN' });
    expect(bestTrial(study.trials, study.directions).values).toEqual([1]);
  });

  test('what the objective throws is the reason', async () => {
    const study = await run(experiment([{ space, trials: 2 }]), () =>
      Promise.reject(new Error('out of memory')),
    );
    expect(study.trials.map(({ error }) => error)).toEqual(['out of memory', 'out of memory']);
  });
});

describe('stopping and resuming', () => {
  test('5 trials, saved, reloaded and 5 more are the same as 10 straight (Optuna report 3255)', async () => {
    const plan = experiment([{ space, trials: 10, sampler: { kind: 'tpe', startupTrials: 3 } }]);
    const half = await run(plan, sphere, { shouldStop: ({ trials }) => trials.length === 5 });
    expect(half.trials).toHaveLength(5);
    expect((await run(saved(half), sphere)).trials).toEqual((await run(plan, sphere)).trials);
  });

  test('a run killed at any moment resumes to the same trials, whatever the timing of its workers', async () => {
    const kinds = fc.constantFrom('tpe', 'optuna', 'hill-climb', 'grid', 'random');
    await fc.assert(
      fc.asyncProperty(
        kinds,
        fc.integer({ min: 1, max: 6 }),
        fc.nat(),
        fc.array(fc.nat(60), { minLength: 5 }),
        async (kind, workers, moment, delays) => {
          const step = (high) => ({
            space: { x: int(0, high), y: int(0, 4) },
            trials: 16,
            workers,
            sampler: { kind },
            pruner: { kind: 'median', startupTrials: 2 },
          });
          const plan = experiment([step(4), step(9)]);
          const objective =
            (timed) =>
            async ({ x, y }, { number, report, random }) => {
              if (timed) await turns(delays[number % delays.length]);
              const value = (x - 7) ** 2 + (y - 1) ** 2 + random();
              return report(1, value + 1) ? 'pruned' : value;
            };
          const moments = [];
          const straight = await run(plan, objective(true), {
            onChange: (study) => moments.push(experimentToJson(study)),
          });
          const resumed = await run(experimentFromJson(moments[moment % moments.length]), objective(false));
          expect(resumed.trials).toEqual(straight.trials);
        },
      ),
      { numRuns: 150 },
    );
  });
});

test('three workers really run three at a time, and each trial records the two before it as pending', async () => {
  let [active, most] = [0, 0];
  const study = await run(
    experiment([
      { space, trials: 6, workers: 3 },
      { space, trials: 2, workers: 3 },
    ]),
    async (params) => {
      most = Math.max(most, ++active);
      await turns(50);
      active--;
      return sphere(params);
    },
  );
  expect(most).toBe(3);
  expect(study.trials.map(({ pending }) => pending)).toEqual([
    undefined,
    [0],
    [0, 1],
    [1, 2],
    [2, 3],
    [3, 4],
    undefined,
    [6],
  ]);
});

describe('the median pruner', () => {
  const states = async (curves, step, more = {}) => {
    const study = await run(
      experiment([{ space, trials: curves.length, ...step }], more),
      (_, { number, report }) => {
        const pruned = curves[number].some((value, index) => report(index + 1, value));
        return pruned ? 'pruned' : { values: [curves[number].at(-1)], constraints: [0] };
      },
    );
    return study.trials.map(({ state, intermediate, constraints }) =>
      state === 'pruned' && !constraints ? intermediate.length : 'full',
    );
  };
  const curves = [
    [9, 5, 1],
    [7, 3, 1],
    [8.5, 2, 2],
    [8, 4.5, 0],
    [3, 99, 99],
  ];

  test('stops a trial whose best so far is worse than the median at that point', async () => {
    expect(await states(curves, { pruner: { kind: 'median', startupTrials: 2 } })).toEqual([
      'full',
      'full',
      1,
      2,
      3,
    ]);
  });

  test('follows the direction', async () => {
    const negated = curves.map((curve) => curve.map((value) => -value));
    expect(
      await states(negated, { pruner: { kind: 'median', startupTrials: 2 } }, { directions: ['maximize'] }),
    ).toEqual(['full', 'full', 1, 2, 3]);
  });

  test('waits for its warm-up steps', async () => {
    expect(
      await states(curves.slice(0, 3), { pruner: { kind: 'median', startupTrials: 2, warmupSteps: 2 } }),
    ).toEqual(['full', 'full', 3]);
  });

  describe('on curves of unequal length', () => {
    // The winner is the second trial to get as far as step 3, where it is behind the only other.
    const unequal = [[5, 4, 3, 3], ...Array(4).fill([6, 6]), [5, 4, 3.5, 0]];
    const saved = { sampler: { kind: 'tpe' }, workers: 1, history: 'all', hold: 'best' };
    const pruner = { kind: 'median', startupTrials: 5, warmupSteps: 0 };

    test('a new plan waits for several, unless it says otherwise', async () => {
      expect((await states(unequal, { pruner: { kind: 'median' } })).at(-1)).toBe('full');
      expect((await states(unequal, { ...saved, pruner })).at(-1)).toBe('full');
      expect((await states(unequal, { pruner: { ...pruner, minTrials: 1 } })).at(-1)).toBe(3);
    });

    test('a study from before that setting goes on as it began, also under its own plan', async () => {
      const trials = [{ number: 0, step: 0, state: 'running', params: { x: 0.5 } }];
      expect((await states(unequal, { ...saved, pruner }, { trials })).at(-1)).toBe(3);
      const old = experiment([{ space, trials: 6, ...saved, pruner }], { trials });
      const plan = experiment([{ space, trials: 6, pruner: { kind: 'median' } }]);
      expect(stepChange(plan, old, 0)).toEqual([]);
      expect(continues(old, plan.steps[0])).toBe(true);
    });
  });

  test('with k workers sees only the trials up to n − k', async () => {
    expect(
      await states([[1], [2], [3], [4]], { workers: 3, pruner: { kind: 'median', startupTrials: 1 } }),
    ).toEqual(['full', 'full', 'full', 1]);
  });
});
