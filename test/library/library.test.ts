import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { experimentFromJson, experimentToJson } from '../../src/experiment/file.ts';
import {
  choice,
  createStudy,
  ExhaustedError,
  FailingError,
  float,
  InputError,
  int,
  resumeStudy,
} from '../../src/library/index.ts';
import { experiment, run, untimed } from '../support/studies.ts';

const narrow = { x: float(0, 1), n: int(1, 9), c: choice(['a', 'b']) };
const wide = { ...narrow, x: float(0, 3) };
const onlyX = { x: float(0, 3, { around: 0.5 }) };
const loss = ({ x, n, c }) => (x - 2) ** 2 + n + (c === 'a' ? 0 : 1);
const reloaded = (study) => resumeStudy(JSON.parse(JSON.stringify(study)));

describe.each(['tpe', 'optuna', 'frontier', 'random'])('%s gives the runner’s trials', (kind) => {
  const spaces = [narrow, wide, onlyX];
  const expected = async (workers = 1) => {
    const steps = spaces.map((space) => ({ space, trials: 14, sampler: { kind }, workers }));
    return (await run(experiment(steps, { seed: 7 }), loss)).trials;
  };

  test('through ask and tell', async () => {
    const study = createStudy({ seed: 7, sampler: kind });
    for (let number = 0; number < 42; number++) {
      const trial = study.ask({ ...spaces[Math.floor(number / 14)] });
      study.tell(trial, loss(trial.params));
    }
    expect(untimed(study.trials)).toEqual(await expected());
  });

  test('through optimize, with workers that finish out of order and a reload in each step', async () => {
    const slow = (params, { number }) =>
      new Promise((done) => setTimeout(done, (number * 7) % 3, loss(params)));
    let study = createStudy({ seed: 7, sampler: kind });
    for (const space of spaces) {
      await study.optimize(space, slow, { trials: 9, workers: 3 });
      study = reloaded(study);
      await study.optimize(space, slow, { trials: 5, workers: 3 });
    }
    expect(untimed(study.trials)).toEqual(await expected(3));
  });
});

test.each(['tpe', 'optuna', 'frontier'])(
  '%s explains trials that were told in any order, across a widening',
  (sampler) => {
    const study = createStudy({ sampler });
    const running = [];
    for (let number = 0; number < 60; number++) {
      running.push(study.ask(number < 30 ? narrow : wide));
      if (running.length < 4) continue;
      const [trial] = running.splice((number * 7) % 4, 1);
      study.tell(trial.number, number % 9 === 0 ? new Error('lost') : loss(trial.params));
    }
    for (const { number, params } of study.trials) expect(study.explain(number).suggestion).toEqual(params);
  },
);

test('a saved study is an experiment file, with infinities, failures and running trials intact', async () => {
  const study = createStudy({ directions: ['minimize', 'maximize'] });
  for (const result of [
    [1, Infinity],
    { value: [0, 0], constraints: [1] },
    'pruned',
    Number.NaN,
    new Error('no memory'),
  ]) {
    study.tell(study.ask(narrow), result);
  }
  study.ask(wide);
  expect(study.trials.map(({ state }) => state)).toEqual([
    'complete',
    'complete',
    'pruned',
    'failed',
    'failed',
    'running',
  ]);
  expect(study.best.number).toBe(0);

  const opened = experimentFromJson(JSON.stringify(study));
  expect(opened.trials).toEqual(study.trials);
  const resumed = resumeStudy(JSON.parse(experimentToJson(opened)));
  expect(resumed.trials).toEqual(study.trials);
  await resumed.optimize(wide, () => [5, 5], { trials: 0 });
  expect(resumed.trials[5]).toMatchObject({ state: 'complete', params: study.trials[5].params });
});

test('the order of keys begins no new step, and any string is a name', () => {
  const study = createStudy();
  const entries = [
    ['__proto__', float(0, 1)],
    ['constructor', { high: 3, low: 1, type: 'int' }],
  ];
  study.tell(study.ask(Object.fromEntries(entries)), 1);
  const { params } = reloaded(study).ask(Object.fromEntries(entries.toReversed()));
  expect(Object.keys(params)).toEqual(['__proto__', 'constructor']);
  study.ask(Object.fromEntries([['constructor', int(1, 3)], entries[0]]));
  expect(study.toJSON().steps).toHaveLength(1);
});

test('changing a space or parameters afterwards does not rewrite the study', () => {
  const study = createStudy();
  const space = { x: float(0, 1) };
  study.ask(space).params.x = 99;
  space.x.high = 2;
  study.ask(space);
  expect(study.trials[0].params.x).toBeLessThan(1);
  expect(study.toJSON().steps.map((step) => step.space.x.high)).toEqual([1, 2]);
});

test('sorting the list of trials does not reorder the study', async () => {
  const study = createStudy();
  await study.optimize(narrow, loss, { trials: 12 });
  study.trials.sort((a, b) => a.values[0] - b.values[0]);
  expect(study.trials.every(({ number }, index) => number === index)).toBe(true);
});

test('an objective that throws or returns nothing fails its trial, and the run goes on', async () => {
  const study = createStudy();
  const results = [() => JSON.parse('{'), () => undefined, () => '3', () => 1];
  const best = await study.optimize(narrow, (_params, { number }) => results[number](), { trials: 4 });
  expect(study.trials.map(({ error }) => error)).toEqual([
    expect.stringContaining('JSON'),
    expect.stringContaining('is a return missing?'),
    'the objective is not a number',
    undefined,
  ]);
  expect(best.number).toBe(3);
});

describe('an objective that keeps failing', () => {
  test.each([
    [(params) => params.y.length, /undefined/],
    [() => {}, /is a return missing/],
    [() => Number.NaN, /NaN/],
    [() => ({ value: 1, constraint: [1] }), /unknown key "constraint"/],
    [(_, { report }) => (report(1, '0.5') ? 'pruned' : 1), /two numbers/],
  ])('rejects with its cause, and the study can still be saved and go on (%#)', async (objective, cause) => {
    for (const [trials, spent] of [
      [3, 3],
      [50, 10],
    ]) {
      const study = createStudy();
      await expect(study.optimize(narrow, objective, { trials })).rejects.toThrow(cause);
      expect(study.trials).toHaveLength(spent);
      expect(await reloaded(study).optimize(narrow, loss, { trials: 1 })).toMatchObject({ number: spent });
    }
  });

  test('hands over what it threw, though earlier trials worked', async () => {
    const [study, thrown] = [createStudy(), new RangeError('no GPU')];
    const breaks = (params, { number }) => (number < 3 ? loss(params) : Promise.reject(thrown));
    const error = await study
      .optimize(narrow, breaks, { trials: 50, maxFailures: 4 })
      .catch((error) => error);
    expect(error).toBeInstanceOf(FailingError);
    expect([error.cause, study.trials.length]).toEqual([thrown, 7]);
    await expect(study.optimize(narrow, breaks, { trials: 2 })).rejects.toThrow('no GPU');
    await study.optimize(narrow, breaks, { trials: 20, maxFailures: Infinity });
    expect(study.trials).toHaveLength(29);
  });

  test('is not mistaken for quick failures beside slow results', async () => {
    const study = createStudy();
    const mixed = (_, { number }) =>
      number % 3 === 2 ? new Promise((done) => setTimeout(done, 5, 1)) : Number.NaN;
    await study.optimize(narrow, mixed, { trials: 30, workers: 12, maxFailures: 3 });
    expect(study.trials).toHaveLength(30);
  });
});

test('a trial keeps its attrs, its start and its duration', async () => {
  const [study, attrs, began] = [createStudy(), { rounds: [7], gap: Number.NaN }, Date.now()];
  const slowly = (result) => new Promise((done) => setTimeout(done, 30, result));
  await study.optimize(narrow, () => slowly({ value: 1, attrs }), { trials: 1 });
  study.tell(study.ask(narrow), await slowly({ value: 1, attrs }));
  attrs.rounds.push(8);
  for (const trial of reloaded(study).trials) {
    expect(trial.attrs).toEqual({ rounds: [7], gap: 'NaN' });
    expect(Date.parse(trial.started)).toBeGreaterThanOrEqual(began);
    expect(trial.seconds).toBeGreaterThan(0.02);
  }
});

test('no trial that is handed out can change the study', async () => {
  const study = createStudy();
  const spoil = (trial) => {
    trial.params.x = 99;
    trial.values[0] = -99;
  };
  spoil(await study.optimize(narrow, loss, { trials: 3, onTrial: spoil }));
  spoil(study.best);
  spoil(study.tell(study.ask(narrow), 50));
  expect(() => spoil(study.trials[0])).toThrow(TypeError);
  expect(JSON.stringify(study)).not.toMatch(/:99[,}]|-99\]/);
});

test('a timer can abort an objective that never waits', async () => {
  const study = createStudy({ sampler: 'random' });
  const busy = () => {
    for (const end = Date.now() + 2; Date.now() < end; );
    return 1;
  };
  await study.optimize(narrow, busy, { trials: 5000, signal: AbortSignal.timeout(20) });
  expect(study.trials.length).toBeLessThan(5000);
});

test('a study that the first release saved goes on holding what it held', async () => {
  const saved = JSON.parse(readFileSync('test/fixtures/v1/default-is-better.json', 'utf8'));
  const study = resumeStudy(saved);
  await study.optimize(saved.steps[2].space, () => 9, { trials: 1 });
  expect([study.trials.at(-1).params.a, study.ask(saved.steps[2].space).params.a]).toEqual([0.8, 0.8]);
});

test('a signal or a throwing callback stops the run and keeps its trials', async () => {
  const study = createStudy();
  const stop = new AbortController();
  await study.optimize(narrow, loss, {
    trials: 50,
    signal: stop.signal,
    onTrial: ({ number }) => number === 4 && stop.abort(),
  });
  expect(study.trials).toHaveLength(5);
  await expect(study.optimize(narrow, loss, { trials: 50, onTrial: () => JSON.parse('{') })).rejects.toThrow(
    SyntaxError,
  );
  await study.optimize(narrow, loss, { trials: 2 });
  expect(study.trials.map(({ state }) => state)).toEqual(Array(8).fill('complete'));
});

test('the median pruner judges what the objective reports', async () => {
  const study = createStudy();
  await study.optimize(narrow, (params, { report }) => (report(0, loss(params)) ? 'pruned' : loss(params)), {
    trials: 30,
    pruner: 'median',
  });
  expect(study.trials.findIndex(({ state }) => state === 'pruned')).toBeGreaterThanOrEqual(5);
});

test('a grid ends by itself, and then ask says so', async () => {
  const study = createStudy({ sampler: 'grid' });
  await study.optimize({ n: int(1, 4) }, ({ n }) => n);
  expect(study.trials).toHaveLength(4);
  expect(() => study.ask({ n: int(1, 4) })).toThrow(ExhaustedError);
  expect(study.ask({ n: int(1, 5) }).params).toEqual({ n: 5 });
});

test('a study refuses a second driver while optimize runs', async () => {
  const study = createStudy();
  const running = study.optimize(narrow, loss, { trials: 3 });
  expect(() => study.ask(narrow)).toThrow('await it first');
  await running;
  expect(study.ask(narrow).number).toBe(3);
});

test.each([
  [() => createStudy({ direction: 'max' }), 'options.direction: must be "minimize" or "maximize"'],
  [() => createStudy({ sead: 1 }), 'options.sead: unknown key'],
  [() => createStudy({ sampler: { kind: 'tpe', gamma: 0 } }), 'options.sampler.gamma: must be above 0'],
  [() => createStudy({ sampler: 'cmaes' }), 'options.sampler: must be "tpe" or'],
  [() => choice('adam', 'sgd'), 'choice takes one list'],
  [(study) => study.ask(), 'space: must be an object'],
  [(study) => study.ask({ x: [0, 1] }), 'space.x: declare it with float(low, high)'],
  [(study) => study.ask({ x: float('0', 1) }), 'space.x.low: must be a number'],
  [(study) => study.ask({ lr: float(0, 1, { log: true }) }), 'space.lr: a log range needs low > 0'],
  [(study) => study.ask({ c: choice([{}]) }), 'space.c.choices[0]: expected a string, a finite number'],
  [
    (study) => study.ask({ ...narrow, m: float(0, 1, { when: { kind: ['a'] } }) }),
    'space.m: "when" names "kind"',
  ],
  [(study) => study.ask(onlyX), 'trial 0 is still running'],
  [(study) => study.tell(1, 0), 'trial 1 is not running'],
  [(study) => study.tell(0, Promise.resolve(1)), 'tell one number for each direction'],
  [(study) => study.tell(0, [1, 2]), 'tell one number for each direction'],
  [(study) => study.tell(0, { value: 1, constraint: [1] }), 'unknown key "constraint"'],
  [(study) => study.tell(0, { value: 1, attrs: [1] }), 'attrs: must be an object'],
  [(study) => study.optimize(narrow, loss, { trials: 1, maxFailures: 0 }), 'options.maxFailures: must be'],
  [(study) => study.explain(5), 'there is no trial 5'],
  [(study) => study.optimize(narrow, loss), 'nothing would end this step'],
  [(study) => study.optimize(narrow, loss, 30), 'options: must be an object'],
  [(study) => study.optimize(loss, narrow, { trials: 3 }), 'objective: must be a function'],
  [(study) => study.optimize(narrow, loss, { trials: 100_000 }), 'the limit is 100,000 trials'],
  [(study) => resumeStudy(JSON.stringify(study)), 'parsed if it is text'],
  [(study) => resumeStudy({ ...study.toJSON(), steps: [] }), 'trials[0].step'],
  [
    (study) => resumeStudy({ ...study.toJSON(), trials: [{ ...study.trials[0], state: 'complete' }] }),
    'trials[0].values',
  ],
])('bad input %# is refused with its fix, and changes nothing', async (misuse, message) => {
  const study = createStudy();
  study.ask(narrow);
  const before = study.toJSON();
  const attempt = (async () => misuse(study))();
  await expect(attempt).rejects.toThrow(InputError);
  await expect(attempt).rejects.toThrow(message);
  expect(study.toJSON()).toEqual(before);
});

test('an array is one value, which code gets as an array of its own, also after saving', async () => {
  const space = {
    layers: choice([[64], [64, 64]]),
    drop: float(0, 1, { step: 1, when: { layers: [[64, 64]] } }),
  };
  const study = createStudy({ sampler: 'grid', defaults: { betas: [0.9, 1] } });
  const seen = [];
  const best = await study.optimize(space, (params) => {
    seen.push(structuredClone(params));
    return -params.layers.push(8) - (params.drop ?? 0);
  });
  const winner = { betas: [0.9, 1], layers: [64, 64], drop: 1 };
  expect(seen).toHaveLength(3);
  expect(seen).toContainEqual(winner);
  const resumed = resumeStudy(JSON.parse(JSON.stringify(study)));
  expect(resumed.trials.map(({ params }) => params)).toEqual(seen);
  expect([best.params, resumed.explain(best.number).suggestion]).toEqual([winner, winner]);
  expect(resumed.space).toEqual(space);
});

test("a saved study's floats and tuples are numbers and arrays to code, and are saved again as they were", () => {
  const choices = [{ float: 1 }, { tuple: [64, { float: 2 }] }];
  const study = createStudy({ sampler: 'grid' });
  const asked = choices.map(() => study.ask({ x: { type: 'categorical', choices } }).params.x);
  expect(asked).toEqual(expect.arrayContaining([1, [64, 2]]));
  expect(resumeStudy(study.toJSON()).toJSON().steps[0].space.x.choices).toEqual(choices);
});
