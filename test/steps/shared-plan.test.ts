import { expect, onTestFinished, test, vi } from 'vitest';
import { SharedPlan } from '../../src/cli/protocol/shared-plan.ts';
import { seededRandom } from '../../src/core/random.ts';
import { Search } from '../../src/core/steps/search.ts';

const x = { type: 'float', low: 0, high: 1 };
const n = { type: 'int', low: 1, high: 6 };
const STEPS = [
  { space: { kind: { type: 'categorical', choices: ['a', 'b', 'c'] }, n }, sampler: { kind: 'grid' } },
  { space: { x, n }, trials: 35, widen: true },
  { space: { n }, trials: 12, widen: true, sampler: { kind: 'hill-climb' } },
  { space: { x }, trials: 14, sampler: { kind: 'cma-es' } },
  { space: { x }, seconds: 25, sampler: { kind: 'frontier' } },
];

/** A storage, and workers that each tell their own `SharedPlan` what has changed in it. */
function storageOf(steps: object[]) {
  const plan = { version: 1, defaults: { x: 0.5 }, steps };
  const storage = { trials: [], saved: undefined, now: 0 };
  const worker = () => {
    const [shared, told] = [new SharedPlan(), new Set()];
    return () => {
      const trials = storage.trials.filter((trial) => !told.has(trial) && told.add(trial));
      const extras = steps.map(() => ({ optuna: {} }));
      return shared.next({ plan, extras, trials, saved: storage.saved, beats: { w: storage.now } });
    };
  };
  const begin = ({ saved, task }): void => {
    storage.saved = saved ?? storage.saved;
    const record = task && JSON.stringify({ ...task.record, worker: 'w', began: storage.now });
    if (record) storage.trials.push({ number: storage.trials.length, state: 'running', record });
  };
  const finish = (number: number, state = 'complete', lost?: string): void => {
    const { params } = JSON.parse(storage.trials[number].record);
    const values = [-(Number(params.x) || 1) - (params.n ?? 0)];
    const end = { at: ++storage.now, lost };
    storage.trials[number] = { ...storage.trials[number], state, values, end };
  };
  return { storage, worker, begin, finish };
}

test.each([1, 2, 3])('workers that have been there all along answer as a newcomer does (%i)', (count) => {
  const random = seededRandom(`workers ${count}`);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const { storage, worker, begin, finish } = storageOf(STEPS);
  const workers = Array.from({ length: count }, worker);
  for (let answer = {}; !answer.hasResults; ) {
    answer = pick(workers)();
    expect(answer).toEqual(worker()());
    // A worker may be killed before it has stored its trial.
    if (random() > 0.05) begin(answer);
    const running = storage.trials.filter(({ state }) => state === 'running');
    const ends = [...Array(12).fill([]), ['pruned'], ['failed'], ['failed', 'died']];
    if (running.length >= count || (answer.wait && running.length > 0))
      finish(pick(running).number, ...pick(ends));
  }
  const { steps } = JSON.parse(storage.saved);
  expect(steps.map(({ ended }) => ended)).toEqual(
    expect.arrayContaining(['exhausted', 'widened', 'seconds']),
  );
});

test('a step does not read its trials again for each new one', () => {
  const ask = vi.spyOn(Search.prototype, 'ask');
  onTestFinished(() => ask.mockRestore());
  const { worker, begin, finish } = storageOf([{ space: { x, n }, trials: 30 }]);
  const next = worker();
  for (let number = 0; number < 30; number++) {
    begin(next());
    finish(number);
  }
  expect(new Set(ask.mock.contexts).size).toBeLessThanOrEqual(2);
});
