import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { withFix } from '../../src/analysis/findings/apply.ts';
import { boundFindings, findingsOf } from '../../src/analysis/findings/findings.ts';
import { roundestIn } from '../../src/core/maths.ts';
import { without } from '../../src/core/records.ts';
import { widened } from '../../src/core/space/reach.ts';
import { standingOf } from '../../src/core/steps/history.ts';
import { stageOf } from '../../src/core/steps/stage.ts';
import { parseExperiment } from '../../src/experiment/schema.ts';
import { choice, completeTrials, experiment, float, int, run } from '../support/studies.ts';

const random = { kind: 'random' };
const ofKind = (study, kind) => findingsOf(study).filter((finding) => finding.kind === kind);
const tuned = (space, fn, trials = 60, more = {}, step = {}) =>
  run(experiment([{ space, trials, ...step }], more), fn);
const unit = { x: float(0, 1), y: float(0, 1) };
const wall = ({ x, y }) => (x - 1.6) ** 2 + (y - 0.5) ** 2;

describe('a bound', () => {
  test('is flagged after 30 trials on [0, 1] whose best is 0.98, and no longer once widened (Optuna 6299)', () => {
    const xs = Array.from({ length: 30 }, (_, i) => (0.98 * i) / 29);
    const trials = completeTrials(xs.map((x) => [{ x }, (x - 0.98) ** 2]));
    const study = experiment([{ space: { x: float(0, 1) }, trials: 30 }], { trials });
    const [finding] = findingsOf(study);
    expect(finding).toMatchObject({
      kind: 'at-bound',
      parameter: 'x',
      side: 'high',
      mend: { range: float(0, 2) },
    });
    expect(finding.evidence.trials[0]).toBe(29);
    expect(boundFindings(study)).toEqual([finding]);
    const mended = withFix(study, finding);
    expect(mended.steps.map((step) => step.space.x.high)).toEqual([1, 2]);
    expect(ofKind(mended, 'at-bound')).toEqual([]);
  });

  test('is not flagged for a plateau, an unused parameter or pure noise', async () => {
    const space = { x: float(0, 1), lr: float(1e-4, 0.1, { log: true }), unused: float(0, 1) };
    const study = await tuned(space, ({ x, lr }) => (x - 0.5) ** 2 + (lr - 0.01) ** 2);
    expect(ofKind(study, 'at-bound')).toEqual([]);
    const noise = findingsOf(await tuned(space, (_, context) => context.random(), 100));
    expect(noise.map(({ kind }) => kind)).toEqual(['noisy-best', 'plateau']);
  });

  test('of a continuous range can be raised after a later step climbed on other parameters', async () => {
    const steps = [
      { space: unit, trials: 60 },
      { space: { k: int(0, 1) }, sampler: { kind: 'hill-climb' } },
    ];
    const study = await run(experiment(steps, { defaults: { k: 0 } }), wall);
    const mended = parseExperiment(withFix(study, ofKind(study, 'at-bound')[0]));
    expect(mended.steps[2]).toMatchObject({
      space: { x: float(0, 2) },
      sampler: { kind: 'tpe' },
      trials: 30,
    });
  });

  test('follows the direction', async () => {
    const study = await tuned(unit, wall, 60, { directions: ['maximize'] });
    expect(ofKind(study, 'at-bound')[0]).toMatchObject({ parameter: 'x', side: 'low', mend: undefined });
  });

  test('names the objective that presses on it', async () => {
    const both = ({ x, y }) => ({ values: [(x - 0.5) ** 2 + (y - 0.5) ** 2, wall({ x, y })] });
    const found = ofKind(await tuned(unit, both, 80, { directions: ['minimize', 'minimize'] }), 'at-bound');
    expect(found.map(({ message }) => message)).toEqual([
      expect.stringContaining('for objective 2 press against the upper bound of x'),
    ]);
  });

  test('is found for a conditional parameter, which keeps its condition', async () => {
    const when = { kind: ['a'] };
    const space = { kind: choice('a', 'b'), x: float(0, 1, { when }), y: unit.y };
    const study = await tuned(space, ({ x = 0.2, y }) => wall({ x, y }));
    expect(ofKind(study, 'at-bound')).toMatchObject([{ parameter: 'x', mend: { range: { high: 2, when } } }]);
  });

  test('of an earlier step is judged on the trials that tuned it, not those that held it', async () => {
    const plan = experiment(
      [
        { space: { x: unit.x }, trials: 30 },
        { space: { y: unit.y }, trials: 30 },
      ],
      { defaults: { y: 0.1 } },
    );
    const [finding, ...others] = ofKind(await run(plan, wall), 'at-bound');
    expect(finding).toMatchObject({ parameter: 'x', step: 0 });
    expect(Math.max(...finding.evidence.trials)).toBeLessThan(30);
    expect(others).toEqual([]);
  });

  test('is found despite infinite and huge values, whatever the name', async () => {
    const space = Object.fromEntries([
      ['__proto__', unit.x],
      ['y', unit.y],
    ]);
    const study = await tuned(space, (params) => {
      const [[, x], [, y]] = Object.entries(params);
      return x < 0.1 ? Infinity : x < 0.25 ? 1e300 : wall({ x, y });
    });
    expect(ofKind(study, 'at-bound')).toMatchObject([{ parameter: '__proto__', side: 'high' }]);
  });

  test('is found although every imported trial skipped some parameter', async () => {
    const plan = experiment([{ space: { ...unit, a: unit.x, b: unit.x }, trials: 60 }]);
    const study = await run(plan, wall);
    const trials = study.trials.map((trial) => ({
      ...trial,
      params: without(trial.params, trial.number % 2 ? 'a' : 'b'),
    }));
    expect(findingsOf({ ...study, trials }).filter(({ kind }) => kind !== 'no-effect')).toMatchObject([
      { kind: 'at-bound', parameter: 'x' },
    ]);
  });

  test('that moved from trial to trial is not judged', async () => {
    expect(ofKind(await tuned({ ...unit, x: float(0, 1, { moving: true }) }, wall), 'at-bound')).toEqual([]);
  });
});

test.each([
  ['reg_alpha', float(0, 1), 'high', 2],
  ['reg_alpha', float(0, 1), 'low', 0],
  ['subsample', float(0.5, 1), 'high', 1],
  ['subsample', float(0.5, 0.8), 'high', 1],
  ['momentum', float(0.5, 0.9), 'high', 0.98],
  ['lr', float(1e-4, 0.1, { log: true }), 'low', 1e-5],
  ['lr', float(1e-4, 0.1, { log: true }), 'high', 1],
  ['lr', float(0.01, 0.1), 'low', 0.001],
  ['depth', int(3, 10), 'low', 1],
  ['depth', int(3, 10), 'high', 15],
  ['units', int(32, 128, { step: 32 }), 'high', 192],
  ['x', float(-5, 5), 'low', -15],
  ['x', float(0, 0.3, { step: 0.1 }), 'high', 0.6],
])('%s %o is widened at its %s bound to %d', (name, parameter, side, bound) => {
  expect(widened(name, parameter, side)[side]).toBe(bound);
});

test('the roundest number lies in its interval', () => {
  expect([roundestIn(0.43, 0.52), roundestIn(1234, 1290), roundestIn(-3, 4)]).toEqual([0.5, 1250, 0]);
  fc.assert(
    fc.property(fc.integer(), fc.nat(), (a, width) => {
      const [low, high] = [a / 1000, (a + width) / 1000];
      return roundestIn(low, high) >= low && roundestIn(low, high) <= high;
    }),
  );
});

test('a range that is mostly wasted is narrowed around the optimum', async () => {
  const study = await tuned(
    { ...unit, x: float(-100, 100) },
    ({ x, y }) => ((x - 30) / 10) ** 2 + (y - 0.5) ** 2,
    100,
  );
  const [{ parameter, mend }] = ofKind(study, 'wasted-range');
  expect(parameter).toBe('x');
  expect(mend.range.low).toSatisfy((low) => low > -20 && low < 30);
  expect(mend.range.high).toSatisfy((high) => high > 30 && high < 80);
});

test('a range so wide that it drowns another parameter is blamed, not the other parameter', async () => {
  const study = await tuned({ ...unit, x: float(-1000, 1000) }, ({ x, y }) => (x - 3) ** 2 + (y - 0.5) ** 2);
  expect(findingsOf(study)).toMatchObject([{ kind: 'wasted-range', parameter: 'x' }]);
});

test('a lone parameter is wasted beside a plateau, but not in a plain bowl', async () => {
  const found = async (loss) => ofKind(await tuned({ x: unit.x }, loss), 'wasted-range');
  expect(await found(({ x }) => Math.min(200 * (x - 0.4) ** 2, 1))).toHaveLength(1);
  expect(await found(({ x }) => (x - 0.4) ** 2)).toEqual([]);
});

test('a learning rate on a linear range should be log, and is not called pressed against its bound', async () => {
  const study = await tuned(
    { lr: float(1e-5, 1), y: unit.y },
    ({ lr, y }) => (Math.log10(lr) + 2) ** 2 + (y - 0.5) ** 2,
    100,
  );
  expect(findingsOf(study).filter(({ parameter }) => parameter === 'lr')).toMatchObject([
    { kind: 'log-scale', mend: { range: float(1e-5, 1, { log: true }) } },
  ]);
});

test('unused parameters have no visible effect, but one that acts only together with another has', async () => {
  const space = { x: float(-1, 1), y: float(-1, 1), z: float(0, 1), kind: choice('a', 'b', 'c') };
  const study = await tuned(space, ({ x, y }) => x * y, 100, {}, { sampler: random });
  expect(ofKind(study, 'no-effect').map(({ parameters }) => parameters)).toEqual([['kind', 'z']]);
});

test('an int without effect is held at a whole number, though it was a float in the best trial', async () => {
  const steps = [
    { space: { x: float(0, 1), z: float(0, 20) }, trials: 60 },
    { space: { x: float(0, 1), z: int(0, 20) }, trials: 0 },
  ];
  const study = await run(experiment(steps), ({ x }) => (x - 0.5) ** 2);
  const { z } = parseExperiment(withFix(study, ofKind(study, 'no-effect')[0])).steps[1].space;
  expect(z).toEqual(int(z.low, z.low, { idle: true }));
});

test('holding a parameter without effect keeps every trial in the history', async () => {
  const study = await tuned({ x: unit.x, z: unit.x }, ({ x }) => (x - 0.5) ** 2);
  const [finding] = ofKind(study, 'no-effect');
  const held = parseExperiment(withFix(study, finding));
  const stage = stageOf(held, 1);
  expect(study.trials.map((trial) => standingOf(stage, trial).status)).toEqual(Array(60).fill('usable'));
  const { trials } = await run(held, ({ x }) => (x - 0.5) ** 2);
  expect(new Set(trials.slice(60).map(({ params }) => params.z))).toEqual(new Set([finding.mend.hold.z]));
});

test('a coarse step is divided, keeping its old values', async () => {
  const study = await tuned(
    { ...unit, x: float(0, 1, { step: 0.25 }) },
    ({ x, y }) => (x - 0.4) ** 2 + (y - 0.5) ** 2,
  );
  expect(ofKind(study, 'coarse-step')).toMatchObject([{ parameter: 'x', mend: { range: { step: 0.05 } } }]);
});

describe('a bad region', () => {
  const bowl = ({ x, y }) => (x - 0.25) ** 2 + (y - 0.5) ** 2;

  test('of NaN on half of the range is cut off (Optuna 3472)', async () => {
    const study = await tuned(unit, (params) => (params.x > 0.5 ? Number.NaN : bowl(params)));
    const [finding, ...others] = ofKind(study, 'failing-region');
    expect(others).toEqual([]);
    expect(finding.evidence.trials).toEqual(
      study.trials.filter(({ state }) => state === 'failed').map(({ number }) => number),
    );
    const { high } = finding.mend.range;
    expect(study.trials.every(({ state, params }) => (state === 'failed') === params.x > high)).toBe(true);
  });

  test('can be one choice', async () => {
    const study = await tuned({ ...unit, solver: choice('a', 'b', null) }, (params) =>
      params.solver === null ? Number.NaN : bowl(params),
    );
    expect(ofKind(study, 'failing-region')).toMatchObject([
      { parameter: 'solver', mend: { range: choice('a', 'b') } },
    ]);
  });

  test('in the middle of a range is reported but cannot be cut off', async () => {
    const fenced = (params) => ({ values: [bowl(params)], constraints: [0.15 - Math.abs(params.y - 0.5)] });
    const [finding] = ofKind(await tuned(unit, fenced, 100, {}, { sampler: random }), 'infeasible-region');
    expect(finding).toMatchObject({ parameter: 'y', mend: undefined });
    expect(finding.evidence.region).toEqual([expect.closeTo(0.35, 1), expect.closeTo(0.65, 1)]);
  });
});

test("TPE's repeats on a 5 × 5 grid are counted, and a grid search has none (Optuna 2021)", async () => {
  const [space, loss] = [{ x: int(0, 4), y: int(0, 4) }, ({ x, y }) => (x - 2) ** 2 + (y - 2) ** 2];
  const study = await tuned(space, loss, 25);
  const distinct = new Set(study.trials.map(({ params }) => `${params.x},${params.y}`)).size;
  const [finding] = ofKind(study, 'repeats');
  expect(finding.evidence.trials).toHaveLength(25 - distinct);
  expect(withFix(study, finding).steps[1].sampler.kind).toBe('frontier');
  expect(ofKind(await tuned(space, loss, 25, {}, { sampler: { kind: 'grid' } }), 'repeats')).toEqual([]);
});

test('where every point has been tried, no sampler is said to avoid repeats', async () => {
  const study = await tuned({ x: int(0, 2), y: choice('a', 'b') }, ({ x }) => x, 40, {}, { sampler: random });
  expect(ofKind(study, 'repeats')).toMatchObject([
    { message: expect.stringContaining('have no other point'), mend: undefined },
  ]);
});

test('a pruned region is cut at a round bound, only on ten trials, and is compared with no other', () => {
  const xs = Array.from({ length: 40 }, (_, i) => 0.0123 + ((i * 17) % 40) * 0.0247);
  const trials = completeTrials(xs.map((x) => [{ x }, (x - 0.6) ** 2])).map((trial) =>
    trial.params.x < 0.44 || trial.params.x > 0.8 ? { ...trial, state: 'pruned' } : trial,
  );
  const study = experiment([{ space: { x: float(0, 1) }, trials: 40 }], { trials });
  expect(ofKind(study, 'pruned-region')).toMatchObject([
    {
      message:
        'With x below 0.4, 16 of 16 trials were pruned, against 2 of 16 elsewhere, not counting x above 0.8.',
      mend: { range: float(0.4, 1) },
    },
    { message: expect.stringContaining('above 0.8, 8 of 8'), mend: undefined },
  ]);
});

test('a best trial beyond a bound gives one fix for that bound, and not two', () => {
  const xs = [2.9, ...Array.from({ length: 30 }, (_, i) => i / 29)];
  const trials = completeTrials(xs.map((x) => [{ x }, (x - 3) ** 2]));
  const study = experiment([{ space: { x: float(0, 1) }, trials: 31, ended: 'imported' }], { trials });
  expect(findingsOf(study).filter(({ mend }) => mend)).toMatchObject([
    { kind: 'out-of-range', mend: { range: float(0, 3) } },
  ]);
});

test.each([
  [{ constraints: [1] }, 'no complete trial meets the constraints'],
  [{ state: 'pruned' }, 'every trial was pruned'],
])('a study whose trials are all %j is told why it cannot be judged', (fate, reason) => {
  const points = Array.from({ length: 30 }, (_, i) => [{ x: i / 29 }, i]);
  const trials = completeTrials(points).map((trial) => ({ ...trial, ...fate }));
  const study = experiment([{ space: { x: float(0, 1) }, trials: 30, ended: 'imported' }], { trials });
  expect(ofKind(study, 'not-judged')[0].message).toContain(reason);
});

test('trials stuck running are flagged and can be left out, unlike those of a live run (Optuna 2785)', () => {
  const trials = completeTrials([1, 2, 3, 4, 5, 6].map((x) => [{ x }, x])).map(({ values, ...trial }) =>
    trial.number % 2 ? { ...trial, state: 'running' } : { ...trial, values },
  );
  const space = { x: float(0, 10) };
  const imported = experiment([{ space, trials: 6, ended: 'imported' }], { trials });
  const [finding] = findingsOf(imported);
  expect(finding).toMatchObject({ kind: 'stuck-running', evidence: { trials: [1, 3, 5] } });
  expect(withFix(imported, finding).trials.map(({ params }) => params.x)).toEqual([1, 3, 5]);
  expect(findingsOf(experiment([{ space, trials: 9, workers: 5 }], { trials }))).toMatchObject([
    { kind: 'not-judged' },
  ]);
});

test('trials out of range are counted, and restoring them is offered if the best is among them (Optuna 822)', () => {
  const narrowed = (loss) =>
    experiment(
      [
        { space: { x: float(0, 10) }, trials: 4 },
        { space: { x: float(0, 5) }, trials: 4 },
      ],
      {
        trials: completeTrials([1, 2, 7, 9].map((x) => [{ x }, loss(x)])),
      },
    );
  expect(findingsOf(narrowed((x) => x))).toMatchObject([
    { kind: 'out-of-range', evidence: { trials: [2, 3] }, mend: undefined },
    { kind: 'not-judged' },
  ]);
  expect(findingsOf(narrowed((x) => -x))[0].mend.range).toEqual(float(0, 10));
});

test('any study gets findings without an error, and every fix gives a valid experiment', async () => {
  const ranges = [
    float(0, 1),
    float(-3, -1),
    float(1e-300, 1e300, { log: true }),
    float(0.001, 10),
    float(2, 2),
    float(0, 1, { step: 1 / 3 }),
    int(0, 1),
    int(0, 1e9),
    int(1, 64, { log: true }),
    int(-20, 20, { step: 10 }),
    choice(1, 2, 3),
  ];
  const losses = [
    (x) => x,
    (x) => -x,
    () => 1,
    (x) => (x > 0.5 ? Number.NaN : x),
    (x) => (x > 0.5 ? -Infinity : Infinity),
    (x) => Math.abs(x - 0.1),
  ];
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...ranges),
      fc.constantFrom(...ranges),
      fc.constantFrom(...losses),
      fc.constantFrom(0, 1, 12, 40),
      async (x, y, loss, trials) => {
        const study = await tuned({ x, y }, (params) => loss(params.x), trials);
        for (const finding of findingsOf(study)) {
          expect(finding.message.replace('the objective is NaN', '')).not.toMatch(/NaN|undefined|Infinity/);
          parseExperiment(withFix(study, finding));
        }
      },
    ),
    { numRuns: 200 },
  );
});

test('a default that beats its whole range is said to be held, and no range is stretched to it', () => {
  const trials = [-1, 3, 4].map((depth, number) => ({
    number,
    step: Math.min(number, 1),
    state: 'complete',
    params: { x: 0.5, depth },
    values: [depth],
  }));
  const steps = [
    { trials: 1, space: { x: float(0, 1) } },
    { trials: 2, space: { depth: int(3, 9) } },
  ];
  const [finding] = findingsOf(experiment(steps, { defaults: { depth: -1 }, trials }));
  expect(finding.message).toContain('beaten the default, -1, so later steps hold that');
  expect(finding.mend).toBeUndefined();
});
