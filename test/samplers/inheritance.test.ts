import { expect, test, vi } from 'vitest';
import { seededRandom } from '../../src/core/random.ts';
import { Locations } from '../../src/core/samplers/tpe/axis.ts';
import { TpeRules } from '../../src/core/samplers/tpe/rules.ts';
import { eventful } from '../support/parzen-studies.ts';
import { choice, experiment, float, int, run } from '../support/studies.ts';

const KINDS = ['tpe', 'optuna', 'frontier'];

/** Short steps, each of which changes one thing or nothing. */
function restlessSteps(kind, random) {
  let space = {
    x: float(0, 1),
    y: float(0.1, 1, { log: true }),
    n: int(0, 5),
    k: float(1, 1),
    c: choice('a', 'b'),
    w: float(0, 1, { when: { c: ['a'] } }),
  };
  const more = { sampler: { kind, startupTrials: 4 }, workers: 1 };
  const grow = (name, by) => () => ({ [name]: { ...space[name], high: space[name].high + by } });
  const changes = [
    ...['x', 'y', 'n', 'k', 'w'].map((name) => grow(name, 1)),
    () => ({}),
    () => ({ x: { ...space.x, high: space.x.high * 0.8 } }),
    () => ({ x: { ...space.x, step: space.x.step ? undefined : 0.01 } }),
    () => ({ y: { ...space.y, log: !space.y.log } }),
    () => ({ c: choice(...space.c.choices, `c${space.c.choices.length}`) }),
    () => ({ c: choice(...space.c.choices.toReversed()) }),
    () => ({ w: { ...space.w, when: { c: [random() < 0.5 ? 'a' : 'b'] } } }),
  ];
  return Array.from({ length: 30 }, (_, index) => {
    space = { ...space, ...changes[Math.floor(random() * changes.length)]() };
    if (random() < 0.1) more.sampler = { ...more.sampler, gamma: 0.1 + random() / 2 };
    if (random() < 0.1) more.workers = 4 - more.workers;
    const { n: _held, ...withoutN } = space;
    const history = random() < 0.05 ? 'step' : 'all';
    return { ...more, space: index % 10 > 6 ? withoutN : space, trials: 6, history, widen: random() < 0.3 };
  });
}

test.each(KINDS)('%s gives the same study whether each step inherits or starts afresh', async (kind) => {
  for (let seed = 0; seed < 4; seed++) {
    const directions = seed === 3 ? ['minimize', 'maximize'] : ['minimize'];
    const plan = experiment(restlessSteps(kind, seededRandom(`${seed}`)), { seed, directions });
    const loss = seed % 2 ? eventful(directions.length) : ({ x, y, n }) => Math.abs(y - 1) - x - n;
    const straight = await run(plan, loss);
    let piecemeal = plan;
    while (piecemeal.steps.some(({ ended }) => !ended)) {
      const open = piecemeal.steps.findIndex(({ ended }) => !ended);
      piecemeal = await run(piecemeal, loss, { shouldStop: ({ steps }) => Boolean(steps[open].ended) });
    }
    expect(piecemeal.trials).toEqual(straight.trials);
    expect(piecemeal.steps.map(({ space }) => space)).toEqual(straight.steps.map(({ space }) => space));
  }
});

test.each(['tpe', 'frontier'])('%s reads each trial once, however often a range grows', async (kind) => {
  const [read, locate] = [vi.spyOn(TpeRules.prototype, 'useOf'), vi.spyOn(Locations.prototype, 'extend')];
  const steps = Array.from({ length: 40 }, (_, index) => ({
    space: { x: float(0, 1 + index), y: float(0, 1) },
    trials: 4,
    sampler: { kind },
  }));
  await run(experiment(steps), ({ x, y }) => x + y);
  expect(read).toHaveBeenCalledTimes(159);
  expect(new Set(locate.mock.contexts).size).toBe(1);
});
