import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { axisOf } from '../../src/analysis/axis.ts';
import { withFix, withFixes } from '../../src/analysis/findings/apply.ts';
import { findingsOf } from '../../src/analysis/findings/findings.ts';
import { fittedField } from '../../src/analysis/fitted-field.ts';
import { evidentLosses } from '../../src/analysis/losses.ts';
import { standardNormal } from '../../src/core/random.ts';
import { floatValue, numberOf } from '../../src/core/space/value.ts';
import { parseExperiment } from '../../src/experiment/schema.ts';
import { mapScene } from '../../src/explain/map-scene.ts';
import { readExperiment } from '../support/quiet-input.ts';
import { choice, completeTrials, experiment, float, int, run } from '../support/studies.ts';

const fixture = (path) => fileURLToPath(new URL(`../fixtures/${path}`, import.meta.url));
const stored = (name, study) => readExperiment(fixture(`studies/${name}.db`), { study });
const table = (name) => readExperiment(fixture(`tables/${name}.csv`), { direction: 'minimize' });
const kinds = (study) => findingsOf(study).map(({ kind }) => kind);
const ofKind = (study, kind) => findingsOf(study).find((finding) => finding.kind === kind);
const about = (study, name) => findingsOf(study).filter(({ parameter }) => parameter === name);
const unit = { x: float(0, 1), y: float(0, 1) };
const bowl = ({ x, y }) => (x - 0.4) ** 2 + (y - 0.5) ** 2;
const random = { kind: 'random' };

describe('health comes first', () => {
  test.each([
    ['all-failed', 'failing', '12 of 12 trials failed.'],
    ['mostly-failed', 'failing', '60 of 95 trials failed, though none of the last 35.'],
    ['constant', 'constant', 'All 40 complete trials gave 0.'],
  ])('%s is %s', async (name, kind, words) => {
    expect(findingsOf(await table(name))).toMatchObject([{ kind, message: expect.stringContaining(words) }]);
  });

  test('the most common error is quoted, and cutting off its region ends the finding', async () => {
    const study = await run(experiment([{ space: unit, trials: 80, sampler: random }]), (params) => {
      if (params.x > 0.35) throw new Error('out of memory');
      return bowl(params);
    });
    expect(findingsOf(study)[0]).toMatchObject({
      kind: 'failing',
      message: expect.stringMatching(/is: out of memory$/),
    });
    const mended = withFix(study, ofKind(study, 'failing-region'));
    expect(kinds(mended)).not.toContain('failing');
    expect(about(mended, 'x').map(({ kind }) => kind)).toEqual(['out-of-range']);
  });
});

test.each([
  ['minimize', 1e9],
  ['minimize', Infinity],
  ['maximize', -999],
])('a region that returns a penalty fails (%s, %d)', async (direction, penalty) => {
  const plan = experiment([{ space: unit, trials: 60, sampler: random }], { directions: [direction] });
  const study = await run(plan, (params) =>
    params.x > 0.7 ? penalty : (direction === 'minimize' ? 1 : -1) * bowl(params),
  );
  const { parameter, message, mend } = ofKind(study, 'failing-region');
  expect(parameter).toBe('x');
  expect(message).toMatch(/ (\d+) of \1 trials gave \S+, against 0 of/);
  expect(mend.range.high).toBeCloseTo(0.7, 1);
  expect(kinds(study)).not.toContain('noisy-best');
});

test('trials that diverge are not taken for noise among the best', async () => {
  const study = await run(experiment([{ space: unit, trials: 90, sampler: random }]), (params, { random }) =>
    params.x > 0.7 ? 1e6 * random() : bowl(params),
  );
  expect(kinds(study)).not.toContain('noisy-best');
  expect(ofKind(study, 'plateau')?.message ?? '').not.toContain('noise');
});

describe('numbers given as choices', () => {
  const tuned = (name, choices, loss) =>
    run(
      experiment([{ space: { [name]: choice(...choices), y: float(0, 1) }, trials: 40, sampler: random }]),
      (params) => loss(numberOf(params[name])) + (params.y - 0.5) ** 2,
    );

  test.each([
    ['batch_size', [64, 16, 32], 'high', 128],
    ['batch_size', [16, 32, 64], 'low', 8],
    ['layers', [2, 4, 6], 'high', 8],
    ['rate', [0.001, 0.01, 0.1], 'low', 0.0001],
    ['subsample', [0.5, 0.7, 0.9], 'high', floatValue(1)],
    ['C', [1, 10, 100].map(floatValue), 'low', 0.1],
    ['C', [0.1, floatValue(1), floatValue(10)], 'high', floatValue(100)],
  ])('%s in %j is tested beyond its %s end, at %s', async (name, choices, side, next) => {
    const study = await tuned(name, choices, (value) => (side === 'low' ? 1 : -1) * Math.log(value));
    const [found] = about(study, name);
    expect(found).toMatchObject({ kind: 'near-bound', side, mend: { tests: [{ [name]: next }] } });
    const mended = withFix(study, found);
    expect(mended.steps.at(-1).space[name].choices).toEqual(expect.arrayContaining([...choices, next]));
    expect(about(mended, name)).toEqual([]);
  });

  test('get nothing with the best inside, or at a limit', async () => {
    expect(about(await tuned('n', [16, 32, 64], (n) => Math.log2(n / 32) ** 2), 'n')).toEqual([]);
    expect(about(await tuned('subsample', [0.6, 0.8, 1], (share) => -share), 'subsample')).toEqual([]);
  });
});

test('a pruned trial takes the place among the results that its report had among the reports', () => {
  const complete = [1, 2, 3, 4, 5].map((value) => ({
    state: 'complete',
    values: [value],
    intermediate: [[0, 100 * value]],
  }));
  const pruned = [[[0, 350]], [[0, 700]], [[0, Number.NaN]], [[0, 0]], [[9, 0]], undefined].map(
    (intermediate) => ({ state: 'pruned', intermediate }),
  );
  const lossOf = evidentLosses([...complete, ...pruned], ['minimize'], 0);
  expect(pruned.map(lossOf)).toEqual([3.5, 7, Infinity, 2, 3, undefined]);
});

describe('a study with a pruner and three models', () => {
  test('has each branch judged on its own trials, or named as not judged', async () => {
    const study = await stored('real-models', 'zoo');
    for (const name of ['rf_depth', 'mlp_lr'])
      expect(about(study, name)).toMatchObject([{ kind: 'at-bound', side: 'high' }]);
    expect(about(study, 'svc_C')).toMatchObject([{ side: 'high' }]);
    expect(about(study, 'svc_gamma').map(({ kind }) => kind)).toEqual(['log-scale', 'pruned-region']);
    expect(ofKind(study, 'not-judged')).toMatchObject({
      parameters: expect.arrayContaining(['mlp_alpha', 'units_l2']),
      message: expect.stringContaining('10 results with model = mlp, where it takes about 30'),
    });
  });

  test('has its pruned region drawn as poor, and its empty corner faded', async () => {
    const study = await stored('real-models', 'zoo');
    const axes = ['svc_gamma', 'svc_C'].map((name) => axisOf(study, name, { snug: true }));
    const { x, y, goodness, remoteness } = fittedField(study, study.trials, axes);
    const at = (z, gamma, c) => z[y.findIndex((value) => value >= c)][x.findIndex((value) => value >= gamma)];
    for (const gamma of [5, 7, 9.5]) expect(at(goodness, gamma, 0.8)).toBeLessThan(1 / 3);
    expect(at(goodness, 0.5, 0.8)).toBeGreaterThan(0.7);
    expect([at(remoteness, 0.5, 0.8), at(remoteness, 7, 0.08)]).toEqual([0, 1]);
  });
});

test('the map of a study with no formula shows the earlier results, with failures as poor', async () => {
  const study = await run(experiment([{ space: unit, trials: 80, sampler: random }]), ({ x }) =>
    x > 0.7 ? Number.NaN : -x,
  );
  const { layer, fitted } = mapScene(study, { cursor: 80 }, {});
  const along = (value) => fitted.goodness[16][fitted.x.findIndex((x) => x >= value)];
  expect(layer).toBe('fitted');
  expect(along(0.55)).toBeGreaterThan(0.7);
  expect(along(0.85)).toBeLessThan(0.25);
  expect(mapScene(study, { cursor: 3 }, {}).fitted).toBeUndefined();
});

describe('advice does not contradict', () => {
  test('a log scale, and nothing is held while a bound is open', async () => {
    const study = await stored('real-models', 'lgbm');
    expect(about(study, 'lambda_l2')).toMatchObject([{ kind: 'log-scale' }]);
    expect(about(study, 'num_leaves')).toMatchObject([{ kind: 'no-effect', mend: undefined }]);
    const mended = withFixes(study, findingsOf(study));
    expect(findingsOf(mended).filter(({ mend }) => mend)).toEqual([]);
  });

  test('a pressed bound, where every other value of a short range is pruned', async () => {
    const space = { depth: int(1, 4), y: float(0, 1) };
    const ran = await run(
      experiment([{ space, trials: 60, sampler: random }]),
      ({ depth, y }) => 0.1 * y - depth,
    );
    const trials = ran.trials.map((trial) => {
      const reported = { ...trial, intermediate: [[0, trial.values[0]]] };
      return trial.number >= 5 && trial.params.depth < 4 ? { ...reported, state: 'pruned' } : reported;
    });
    expect(about({ ...ran, trials }, 'depth')).toMatchObject([{ kind: 'at-bound', side: 'high' }]);
  });

  test('the trials: a bound that was tried 14 times and lost', async () => {
    expect(about(await stored('just-inside'), 'depth')).toEqual([]);
  });

  test('the widening just made', async () => {
    const study = await table('none-choice');
    expect(about(withFix(study, ofKind(study, 'at-bound')), 'x')).toEqual([]);
  });
});

test('parameters tuned one at a time by hand get no finding', async () => {
  expect(findingsOf(await stored('one-round'))).toEqual([]);
});

test('a widened range that the sampler never entered gets tests, which end the finding', async () => {
  const study = await stored('group');
  const found = findingsOf(study);
  expect(found).toMatchObject([{ kind: 'untried-range', parameter: 'x', evidence: { region: [1, 3] } }]);
  expect(found[0].mend.tests.map(({ x }) => x)).toEqual([1.5, 2, 3]);
  expect(findingsOf(parseExperiment(withFix(study, found[0])))).toEqual([]);
});

test('a new choice that was never tried gets a whole trial as its test', () => {
  const trials = completeTrials(Array.from({ length: 24 }, (_, i) => [{ kind: i % 2 ? 'a' : 'b' }, i % 2]));
  const wider = { kind: choice('a', 'b', 'c'), depth: int(1, 5, { when: { kind: ['c'] } }) };
  const steps = [{ kind: choice('a', 'b') }, wider].map((space) => ({ space, trials: 12 }));
  const study = experiment(steps, { trials: trials.map((trial, i) => ({ ...trial, step: +(i >= 12) })) });
  expect(ofKind(study, 'untried-range').mend.tests).toEqual([{ kind: 'c', depth: 3 }]);
});

test("weak evidence on a bound gets the best trial's neighbours beyond it, and they run first", async () => {
  const study = await stored('real-models', 'zoo');
  const finding = ofKind(study, 'near-bound');
  const best = study.trials[finding.evidence.trials[0]].params;
  expect(finding.mend.tests).toEqual([2, 5, 10].map((svc_C) => ({ ...best, svc_C })));
  const { trials } = await run(parseExperiment(withFix(study, finding)), () => 0.5);
  expect(trials.slice(100, 103)).toMatchObject(
    finding.mend.tests.map((params) => ({ params, values: [0.5] })),
  );
});

describe('whether to go on', () => {
  const noisy = (params, context) => bowl(params) + 0.05 * standardNormal(context.random);

  test('a search that has converged has stalled, until its ranges change', async () => {
    const plan = (trials) => experiment([{ space: unit, trials }]);
    expect(kinds(await run(plan(30), bowl))).toEqual([]);
    const study = await run(plan(120), bowl);
    expect(kinds(study)).toEqual(['plateau']);
    const steps = [...study.steps, { ...plan(9).steps[0], space: { ...unit, x: float(0, 1.1) } }];
    expect(kinds({ ...study, steps })).toEqual([]);
  });

  test('a lucky best is repeated once, and then its mean is told', async () => {
    const study = await run(experiment([{ space: unit, trials: 60 }]), noisy);
    const finding = ofKind(study, 'noisy-best');
    expect(finding.mend.tests).toHaveLength(6);
    const waiting = withFix(study, finding);
    expect(kinds(waiting)).toEqual([]);
    const repeated = await run(waiting, noisy);
    expect(ofKind(repeated, 'noisy-best')).toMatchObject({
      message: expect.stringContaining('2 repeats of it averaged'),
      mend: undefined,
    });
    expect(kinds(repeated)).not.toContain('repeats');
  });
});

test('a trial of a running study is stuck only once it is overdue', () => {
  const withRunning = (running) => {
    const trials = completeTrials(Array.from({ length: 12 }, (_, x) => [{ x }, (x - 5) ** 2])).map(
      ({ values, ...trial }) => ({
        ...trial,
        started: `2026-01-01T00:${10 + trial.number}:00`,
        ...(trial.number === running ? { state: 'running' } : { values, seconds: 60 }),
      }),
    );
    return experiment([{ space: { x: float(0, 11) }, trials: 12, ended: 'imported' }], { trials });
  };
  expect([10, 11, 2].map((running) => kinds(withRunning(running)))).toEqual([[], [], ['stuck-running']]);
});
