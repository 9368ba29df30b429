import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { withFixes } from '../../src/analysis/findings/apply.ts';
import { adviceOn, findingsOf } from '../../src/analysis/findings/findings.ts';
import { suspectRanges } from '../../src/analysis/findings/suspects/suspect-range.ts';
import { experimentFromJson } from '../../src/experiment/file.ts';
import { BY_HAND_EXAMPLE, MODEL_EXAMPLES, TABLE_EXAMPLE } from '../../src/experiment/model-examples.ts';
import { LIGHTGBM_PRESET, xgboostPreset } from '../../src/experiment/presets.ts';
import { parseExperiment } from '../../src/experiment/schema.ts';
import { carryOver } from '../../src/formats/python/carry-over.ts';
import { COURSE } from '../../src/lessons/course/course.ts';
import { parseLesson } from '../../src/lessons/lesson.ts';
import { GALLERY } from '../../src/objectives/gallery/gallery.ts';
import { toReport } from '../../src/report/report.ts';
import { choice, experiment, float, int, run } from '../support/studies.ts';

const log = (low, high) => float(low, high, { log: true });
// With a continuous range, no space is a small grid.
const plan = (space, defaults = {}) =>
  experiment([{ trials: 40, space: { x: float(0, 1), ...space } }], { defaults });
const brief = (findings) => findings.map(({ rule, kind, parameter }) => `${rule ?? kind} ${parameter}`);
const KERNEL = choice('rbf', 'poly', 'linear');

describe('a plan', () => {
  test.each([
    [{ learning_rate: float(1e-5, 0.1) }, 'linear-scale learning_rate', { learning_rate: log(1e-5, 0.1) }],
    [
      { 'optim.lr': float(1e-4, 0.01, { step: 1e-4 }) },
      'linear-scale optim.lr',
      { 'optim.lr': log(1e-4, 0.01) },
    ],
    [{ lr_head: float(1e-5, 0.1) }, 'linear-scale lr_head'],
    [{ svc__C: float(0.01, 100) }, 'linear-scale svc__C'],
    [{ weightDecay: float(1e-6, 1e-2) }, 'linear-scale weightDecay'],
    [{ lambda_l1: float(1e-8, 10) }, 'linear-scale lambda_l1'],
    [{ min_data_in_leaf: int(2, 99), min_child_samples: int(5, 99) }, 'two-names min_child_samples'],
    [{ eta: log(0.01, 1), learning_rate: log(0.01, 1), reg_alpha: log(1, 9) }, 'two-names eta'],
    [
      { num_leaves: int(20, 3000), max_depth: int(3, 8) },
      'too-many-leaves num_leaves',
      { num_leaves: int(4, 256, { log: true }) },
    ],
    [{ num_leaves: int(20, 150), max_depth: int(3, 10) }, 'too-many-leaves num_leaves'],
    [
      { num_leaves: int(100, 200), max_depth: int(5, 5) },
      'too-many-leaves num_leaves',
      { num_leaves: int(16, 32) },
    ],
    [
      { num_leaves_lgb: choice(15, 31, 511), max_depth_lgb: choice(4, 6) },
      'too-many-leaves num_leaves_lgb',
      { num_leaves_lgb: choice(15, 31) },
    ],
    [{ bagging_fraction: float(0.5, 1) }, 'likely-ignored bagging_fraction', { bagging_freq: int(1, 7) }],
    [
      { m__subsample: float(0.5, 1), m__num_leaves: int(8, 64) },
      'likely-ignored m__subsample',
      { m__subsample_freq: int(1, 7) },
    ],
    [{ degree: int(2, 5), kernel: choice('rbf', 'linear') }, 'ignored degree'],
    [
      { degree: int(2, 5), kernel: KERNEL },
      'conditional degree',
      { degree: int(2, 5, { when: { kernel: ['poly'] } }) },
    ],
    [{ degree: int(2, 5, { when: { kernel: ['poly', 'linear'] } }), kernel: KERNEL }, 'conditional degree'],
    [{ min_samples_split: int(1, 20) }, 'refused min_samples_split', { min_samples_split: int(2, 20) }],
    [{ subsample: float(0.5, 1.5) }, 'refused subsample', { subsample: float(0.5, 1) }],
    [
      { feature_fraction: float(0, 1.2, { step: 0.1 }) },
      'refused feature_fraction',
      { feature_fraction: float(0.1, 1, { step: 0.1 }) },
    ],
    [{ xgb_max_depth: int(-1, 9) }, 'refused xgb_max_depth', { xgb_max_depth: int(0, 9) }],
    [{ num_leaves: float(8, 64) }, 'refused num_leaves', { num_leaves: int(8, 64) }],
    [
      { max_features: choice('auto', 'sqrt', 'log2') },
      'refused max_features',
      { max_features: choice('sqrt', 'log2') },
    ],
    [
      { solver: choice('lbfgs', 'liblinear', 'saga'), penalty: choice('l1', 'l2') },
      'refused solver',
      { solver: choice('liblinear', 'saga') },
    ],
  ])('%j has %s, and the fix ends that', (space, found, fixed = {}) => {
    const planned = plan(space);
    const findings = findingsOf(planned);
    expect(brief(findings)).toEqual([found]);
    const after = parseExperiment(withFixes(planned, findings));
    expect(after.steps).toHaveLength(1);
    for (const [name, range] of Object.entries(fixed)) expect(after.steps[0].space[name]).toEqual(range);
    expect(findingsOf(after)).toEqual([]);
  });

  const onlyFor = (model) => ({ when: { model: [model] } });
  test.each([
    [
      'a narrow rate',
      { learning_rate: float(0.01, 0.3), reg_alpha: float(0, 10), reg_lambda: float(0.1, 10) },
    ],
    [
      'shares and coordinates',
      { gamma: float(1e-5, 0.999), alpha: float(0.001, 1), c: float(1e-3, 99), dropout_l2: float(1e-4, 0.5) },
    ],
    ['names that begin like a rate', { lr_decay: float(0.001, 1), theta: float(1e-4, 6) }],
    [
      'exponents',
      {
        log_C: float(-1, 3),
        learning_rate: float(-5, -1),
        min_samples_leaf: int(1, 9),
        num_leaves: int(4, 9),
      },
    ],
    ['leaves that the depth has room for', { num_leaves: int(8, 64), max_depth: int(6, 12) }],
    ['a depth without a limit', { num_leaves: int(8, 512), max_depth: choice(-1, 10) }],
    ["another model's depth", { lgb_num_leaves: int(20, 300), xgb_max_depth: int(2, 4) }],
    [
      'models in branches',
      {
        model: choice('LightGBM', 'XGBoost'),
        num_leaves: int(20, 300, onlyFor('LightGBM')),
        max_depth: int(2, 4, onlyFor('XGBoost')),
        subsample: float(0.5, 1),
      },
    ],
    [
      'a subsample of either booster',
      { subsample: float(0.5, 1), colsample_bytree: float(0, 1), max_depth: int(-1, 9) },
    ],
    [
      "CatBoost's subsample",
      { subsample: float(0.5, 1), min_child_samples: int(1, 50), l2_leaf_reg: log(1, 9) },
    ],
    ['bagging that can be off', { bagging_fraction: float(0.5, 1), bagging_freq: int(0, 7) }],
    ['bagging that is held on', { bagging_fraction: float(0.5, 1) }, { subsample_freq: 1 }],
    ['a degree with its kernel out of sight', { C: log(0.1, 9), degree: int(2, 5) }],
    ['a gamma that most kernels use', { gamma: log(1e-4, 1), kernel: KERNEL }],
    [
      'names of an unknown library',
      {
        eta: log(0.01, 1),
        learning_rate: log(0.01, 1),
        momentum: float(0, 1),
        solver: choice('adam', 'sgd'),
      },
    ],
  ])('%s: nothing is said', (_, space, defaults = {}) => {
    expect(findingsOf(plan(space, defaults))).toEqual([]);
  });

  test('a grid smaller than its budget is counted with its conditions, and the fix runs each point once', async () => {
    const space = { kind: choice('a', 'b'), n: int(1, 4), m: int(1, 3, { when: { kind: ['a'] } }) };
    const planned = experiment([{ trials: 50, space }]);
    const findings = findingsOf(planned);
    expect(findings).toMatchObject([
      { rule: 'small-grid', message: expect.stringMatching(/only 16 .* 34 of the 50/) },
    ]);
    const done = await run(withFixes(planned, findings), ({ n }) => n);
    expect(new Set(done.trials.map(({ params }) => JSON.stringify(params))).size).toBe(done.trials.length);
    expect(done.trials).toHaveLength(16);
    expect(suspectRanges(withFixes(planned, findings))).toEqual([]);
    expect(suspectRanges(experiment([{ trials: 16, space }]))).toEqual([]);
    expect(brief(suspectRanges(experiment([{ trials: 17, space, sampler: { kind: 'grid' } }])))).toEqual([
      'small-grid null',
    ]);
    expect(findingsOf(await run(planned, ({ n }) => n)).map(({ kind }) => kind)).not.toContain(
      'suspect-range',
    );
  });

  test('a later step is fixed where it stands, and the code and the report have the change', async () => {
    const steps = [{ lr: float(1e-4, 1) }, { y: float(0, 1) }, { weight_decay: float(1e-6, 0.1) }].map(
      (space) => ({ trials: 6, space }),
    );
    const planned = experiment(steps, { defaults: { y: 0, weight_decay: 0.01 } });
    const begun = { ...planned, trials: (await run(planned, ({ lr }) => lr)).trials.slice(0, 3) };
    for (const study of [planned, begun]) {
      const advice = adviceOn(study);
      expect(advice.mended.steps.slice(-3).map(({ space }) => space)).toEqual([
        { lr: log(1e-4, 1) },
        { y: float(0, 1) },
        { weight_decay: log(1e-6, 0.1) },
      ]);
      expect(carryOver(advice.mended, study).snippets[0].code.match(/log=True/g)).toHaveLength(2);
      expect(toReport(advice)).toContain('In step 3: weight_decay');
      expect(toReport(advice)).not.toContain('not taken');
    }
  });
});

test('the presets, the examples and the lessons have no known mistake', () => {
  const plans = [
    ...[xgboostPreset(), LIGHTGBM_PRESET].map((preset) => parseExperiment({ version: 1, ...preset })),
    ...GALLERY.map(({ plan }) => parseExperiment(plan)),
    ...[...MODEL_EXAMPLES, BY_HAND_EXAMPLE, TABLE_EXAMPLE].map((example) => example.experiment),
    ...['reg-alpha.json', 'lightgbm/plan.json'].map((file) =>
      experimentFromJson(readFileSync(`examples/${file}`, 'utf8')),
    ),
    ...[...COURSE].flatMap(([id, lesson]) =>
      parseLesson(lesson).stages.flatMap((stage, at) =>
        [stage, ...stage.variants].map(({ experiment }) => ({ ...experiment, title: `${id} ${at}` })),
      ),
    ),
  ];
  const said = plans.flatMap((one) =>
    one.steps.flatMap((_, step) => suspectRanges(one, step).map(({ message }) => `${one.title}: ${message}`)),
  );
  // One part of a lesson is about this very mistake, and shows it on purpose.
  expect([...new Set(said)]).toEqual([expect.stringMatching(/^real-world 0: lr .* linear scale/)]);
});

describe('with trials', () => {
  const ran = (space, objective) =>
    run(
      experiment([{ trials: 60, space: { x: float(0, 1), ...space }, sampler: { kind: 'random' } }]),
      objective,
    );
  const about = (study, name) =>
    findingsOf(study)
      .filter(({ parameter, parameters = [] }) => parameter === name || parameters.includes(name))
      .map(({ rule, kind }) => rule ?? kind);
  const bowl = ({ x }) => (x - 0.5) ** 2;

  test('a linear rate is reported once, and not where the best values are well searched', async () => {
    const lr = { lr: float(1e-4, 1) };
    expect(about(await ran(lr, (p) => bowl(p) + (Math.log10(p.lr) + 2) ** 2), 'lr')).toEqual(['log-scale']);
    expect(about(await ran(lr, (p) => bowl(p) + (p.lr - 0.5) ** 2), 'lr')).toEqual([]);
    expect(about(await ran(lr, bowl), 'lr')).toEqual(['linear-scale']);
  });

  test('a setting that the library would ignore is not reported if it clearly has an effect', async () => {
    const space = { bagging_fraction: float(0.4, 1) };
    expect(about(await ran(space, bowl), 'bagging_fraction')).toEqual(['likely-ignored']);
    const working = await ran(space, (p) => bowl(p) + 3 * (p.bagging_fraction - 0.7) ** 2);
    expect(about(working, 'bagging_fraction')).toEqual([]);
  });

  test('a refused value explains the failures, unless a trial ran with it', async () => {
    const space = { min_samples_split: int(1, 4) };
    const failing = await ran(space, (p) => {
      if (p.min_samples_split < 2) throw new Error('refused');
      return bowl(p);
    });
    expect(about(failing, 'min_samples_split')).toEqual(['refused']);
    const failed = failing.trials.filter(({ state }) => state === 'failed').map(({ number }) => number);
    expect(suspectRanges(failing)[0].evidence.trials).toEqual(failed);
    expect(suspectRanges(await ran(space, bowl))).toEqual([]);
  });

  test('the share of needless leaves is that of the trials, and a best trial that is cut off is run again', async () => {
    const study = await ran({ num_leaves: int(2, 300), max_depth: int(3, 6) }, bowl);
    const [{ message, evidence, mend }] = suspectRanges(study);
    const needless = study.trials.filter(({ params }) => params.num_leaves >= 2 ** params.max_depth);
    expect(evidence.trials).toEqual(needless.map(({ number }) => number));
    expect(message).toContain(`${Math.round((100 * needless.length) / 60)}% of its trials`);
    const best = study.trials.reduce((a, b) => (b.values[0] < a.values[0] ? b : a));
    expect(mend.tests).toEqual([{ ...best.params, num_leaves: 64 }]);
  });
});
