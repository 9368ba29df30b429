import { expect, test } from 'vitest';
import { nextTurn, recordResult } from '../../src/experiment/by-hand.ts';
import { experiment, float, int, run } from '../support/studies.ts';

const taste = ({ x, y }) => (x - 0.2) ** 2 + (y - 2) ** 2;

test.each([1, 3])(
  'typing in results gives the trials of an ordinary run, with %i workers',
  async (workers) => {
    const plan = experiment(
      [
        { trials: 7, workers, sampler: { kind: 'tpe', startupTrials: 2 }, space: { x: float(0, 1) } },
        { workers, sampler: { kind: 'grid' }, space: { y: int(0, 3) } },
      ],
      { defaults: { y: 0 } },
    );
    let study = plan;
    for (let { next } = await nextTurn(study); next; { next } = await nextTurn(study)) {
      const { steps, finished } = await recordResult(study, next, { values: [taste(next.params)] });
      study = { ...study, steps, trials: [...study.trials, finished] };
    }
    expect(study.trials).toEqual((await run(plan, taste)).trials);
    expect(study.steps.map(({ ended }) => ended)).toEqual(['trials', 'exhausted']);
  },
);

test('a trial can be marked as failed, and constraint formulas judge the others', async () => {
  const plan = experiment([{ trials: 1, space: { x: float(0, 1) } }], { constraints: ['x - 2'] });
  const { next } = await nextTurn(plan);
  expect((await recordResult(plan, next, { error: 'burnt' })).finished).toMatchObject({
    state: 'failed',
    error: 'burnt',
  });
  const { finished } = await recordResult(plan, next, { values: [1] });
  expect(finished.constraints).toEqual([finished.params.x - 2]);
});

test('a trial left running is asked about first', async () => {
  const trials = [{ number: 0, step: 0, state: 'running', params: { x: 0.125 } }];
  const { next } = await nextTurn(experiment([{ trials: 3, space: { x: float(0, 1) } }], { trials }));
  expect(next).toEqual(trials[0]);
});
