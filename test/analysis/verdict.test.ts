import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { GROUPS, recordedStudies } from '../../bench/findings/overtuning.ts';
import { withFix } from '../../src/analysis/findings/apply.ts';
import { FINDING_TITLES } from '../../src/analysis/findings/finding.ts';
import { adviceOn, boundFindings, findingsOf, reviewOf } from '../../src/analysis/findings/findings.ts';
import { holdoutCheck, likelyHoldouts, withHoldout } from '../../src/analysis/holdout.ts';
import { importanceOf } from '../../src/analysis/importance.ts';
import { noiseOf } from '../../src/analysis/noise.ts';
import { verdictOf } from '../../src/analysis/verdict.ts';
import { standardNormal } from '../../src/core/random.ts';
import { parseExperiment } from '../../src/experiment/schema.ts';
import { sendable } from '../../src/formats/link/private-text.ts';
import { carryOver } from '../../src/formats/python/carry-over.ts';
import { toReport } from '../../src/report/report.ts';
import { readExperiment } from '../support/quiet-input.ts';
import { recordedCase } from '../support/recorded-cases.ts';
import { choice, completeTrials, experiment, float, int, run } from '../support/studies.ts';

const stored = (name) => parseExperiment(recordedCase(name));
const kinds = (study) => findingsOf(study).map(({ kind }) => kind);
const bounds = (study) => findingsOf(study).filter((finding) => 'side' in finding);
const verdict = (study, baseline?) => verdictOf(reviewOf(study), baseline);
const withAttrs = (study, attrsOf) => ({
  ...study,
  trials: study.trials.map((trial) => ({ ...trial, attrs: attrsOf(trial) })),
});
const tuned = (space, fn, trials = 60, more = {}) =>
  run(experiment([{ space, trials, sampler: { kind: 'random' } }], more), fn);
const unit = { x: float(0, 1), y: float(0, 1) };
const bowl = ({ x, y }) => (x - 0.4) ** 2 + (y - 0.5) ** 2;

describe('a held-out score', () => {
  test('that did not follow leads the findings, and the winner is still the best by the objective', () => {
    const study = withHoldout(stored('noisy1'), 'test_auc');
    expect(kinds(study)).toEqual(['overtuned', 'noisy-best', 'plateau']);
    const { answer, winners, holdout } = verdict(study);
    expect([answer, winners[0].label, holdout]).toEqual([
      expect.stringMatching(/^No/),
      'Parameters of trial 34',
      undefined,
    ]);
    expect(JSON.parse(winners[0].params)).toEqual(study.trials[34].params);
  });

  test('on unseen models, catches false gains and spares true gains', () => {
    const unseen = recordedStudies().filter(({ isSeen }) => !isSeen);
    const rate = (group) => {
      const some = unseen.filter(GROUPS[group]);
      return some.filter(({ study }) => holdoutCheck(study).followed === false).length / some.length;
    };
    expect(rate('Shuffled labels')).toBeGreaterThanOrEqual(0.8);
    expect(rate('24 validation rows, and a gain that is not true')).toBeGreaterThanOrEqual(0.8);
    expect(rate('500 validation rows, and a true gain')).toBeLessThanOrEqual(0.1);
  });

  test.each([
    ['test_loss', (loss) => loss + 0.1],
    ['test_accuracy', (loss) => 100 * (1 - loss)],
    ['unseen', (loss) => 1 - loss],
    ['test_error', (loss) => loss / 1000],
  ])('is understood as %s, whatever its direction and unit', async (name, scoreOf) => {
    const study = withAttrs(await tuned(unit, bowl), ({ values }) => ({ [name]: scoreOf(values[0]) }));
    expect(verdict(withHoldout(study, name)).answer).toBe('Yes, and it held up on held-out data.');
  });

  test('is offered by its name, unless it is a copy, a time or a fold, and its key stays out of links', () => {
    const study = withAttrs(stored('noisy1'), ({ values, attrs, number }) => ({
      test_copy: values[0],
      test_time: number,
      fold1_test: number,
      train_auc: number,
      scores: { holdout: attrs.test_auc },
    }));
    expect(likelyHoldouts(study)).toEqual(['scores.holdout']);
    const named = withHoldout(study, 'scores.holdout');
    expect(kinds(named)[0]).toBe('overtuned');
    expect(sendable(named, { view: 'study' }, []).experiment.holdout).toBeUndefined();
    expect(sendable(named, { view: 'study' }, ['scores']).experiment.holdout).toBe('scores.holdout');
  });

  test('that only some trials have is checked only if they span the gain, and is said to be partial', async () => {
    const study = await tuned(unit, bowl);
    const where = (has) =>
      verdict(
        withHoldout(
          withAttrs(study, (trial) => (has(trial) ? { test_loss: trial.values[0] + 0.1 } : {})),
          'test_loss',
        ),
      );
    expect(where(({ number }) => number % 4 > 0).sentences[1]).toMatch(
      /10 results that have it .* 3 that have it/,
    );
    const [, cut] = study.trials
      .map(({ values }) => values[0])
      .sort((a, b) => a - b)
      .slice(10);
    expect(where(({ values }) => values[0] <= cut)).toMatchObject({
      answer: 'Yes, by the score that it was tuned on.',
      holdout: { text: expect.stringContaining('span too little of the gain') },
    });
  });

  test('that never changes is neither offered nor held against the study', async () => {
    const study = withAttrs(await tuned(unit, bowl), () => ({ test_score: 0.5 }));
    expect(likelyHoldouts(study)).toEqual([]);
    expect(verdict(withHoldout(study, 'test_score')).holdout.text).toContain('the same in every trial');
  });

  test('called test_score, that falls as a maximised objective rises, did not hold up', async () => {
    const rising = await tuned(unit, (params) => 0.9 - bowl(params), 60, { directions: ['maximize'] });
    const study = withAttrs(rising, ({ params }) => ({ test_score: 0.6 + bowl(params) / 2 }));
    expect(verdict(withHoldout(study, 'test_score')).answer).toMatch(/^No/);
  });

  test("is not asked for in Optuna's words where the table is another tool's", async () => {
    const study = await tuned({ ...unit, x: float(0, 1, { guessed: true }) }, bowl, 12);
    expect(verdict(study).holdout.code).toContain('set_user_attr');
    expect(verdict({ ...study, names: ['loss'] }).holdout).toEqual({
      text: expect.stringContaining('in a column'),
      likely: [],
    });
  });

  test('that is missing is asked for, with the line that records it', () => {
    expect(verdict(stored('cash')).holdout.code).toContain('trial.set_user_attr(');
    expect(verdict({ ...stored('cash'), holdout: 'gone' }).holdout.text).toContain(
      'Fewer than 10 results have gone',
    );
  });
});

describe('gains that are noise', () => {
  test.each(['noisy1', 'shuffled-labels'])('are said first, and no bound is chased (%s)', (name) => {
    const study = stored(name);
    expect(kinds(study)).toEqual(['noisy-best', 'plateau']);
    expect(boundFindings(study)).toEqual([]);
    expect(verdict(study).answer).toContain('gained nothing');
  });

  test('are not cleared by repeats with the same seed', async () => {
    const study = stored('shuffled-labels');
    const queued = withFix(study, findingsOf(study)[0]);
    const earlier = ({ params }) => study.trials.find((trial) => trial.params.lambda_l2 === params.lambda_l2);
    const trials = queued.trials.map((trial) => ({
      ...trial,
      state: 'complete',
      values: earlier(trial).values,
    }));
    expect(findingsOf({ ...queued, trials })[0]).toMatchObject({
      kind: 'noisy-best',
      message: expect.stringContaining('2 repeats gave the same value, which proves nothing'),
      mend: undefined,
    });
  });

  test('are measured by repeats that differ', async () => {
    const study = await tuned({ n: int(1, 5) }, ({ n }, { random }) => n + 0.2 * standardNormal(random), 100);
    expect(noiseOf(study)).toEqual({ source: 'repeats', size: expect.closeTo(0.2, 1) });
  });

  test('are not seen in shares that act by ratios, or in a rugged formula', async () => {
    expect(kinds(stored('shares'))).not.toContain('noisy-best');
    const objective = { formula: 'sin(900 * x) + sin(700 * y)' };
    const rugged = await tuned(unit, ({ x, y }) => Math.sin(900 * x) + Math.sin(700 * y), 60, { objective });
    expect(kinds(rugged)).not.toContain('noisy-best');
  });
});

test('the gain is over the baseline that is marked or stated', async () => {
  const study = withAttrs(await tuned(unit, bowl), ({ number }) => ({ baseline: number === 3 }));
  expect(verdict(study).sentences[0]).toContain(`${study.trials[3].values[0].toPrecision(3).slice(0, 4)}`);
  expect(verdict(study).sentences[0]).toContain('for the baseline (trial 3)');
  expect(verdict(study, { source: 'value', value: -1 }).answer).toBe('No: nothing beat the baseline.');
});

describe('a first result that nothing has beaten', () => {
  const studyOf = (values, more = {}) => {
    const trials = completeTrials(values.map((value, at) => [{ x: at / 50, y: 0 }, value]));
    return experiment([{ space: unit, trials: 50 }], { trials, ...more });
  };

  test('is no answer after a few trials, with any number of objectives', () => {
    const directions = ['minimize', 'minimize'];
    for (const study of [studyOf([1]), studyOf([1, 2]), studyOf([[1, 1]], { directions })])
      expect(verdict(study).answer).toBe('It is too early to tell.');
    expect(verdict(studyOf([1, 5, 3, 4, 2, 6, 9, 8, 7, 3])).answer).toBe(
      'No: nothing beat the first result.',
    );
  });

  test('is not set against itself as the baseline', () => {
    expect(verdict(studyOf([1, 2]), { source: 'trial', trial: 0 }).sentences[0]).toBe(
      'Trial 0, the baseline, scored 1.',
    );
  });

  test('is no defeat where it is a finalist of halving', () => {
    const study = studyOf(Array.from({ length: 30 }, (_, at) => at));
    const trials = study.trials.map((trial) =>
      trial.number < 28 ? { ...trial, state: 'pruned', values: undefined } : trial,
    );
    expect(verdict({ ...study, trials }).answer).toContain('pruning had already picked');
  });
});

test('a study that pruned most of its 100 trials is not taken for a short one', () => {
  expect(verdict(stored('asha')).answer).toBe('Probably, though the results are few.');
});

test('a range that was widened and put back gets one fix, which the verdict names', () => {
  const highs = [1, 4, 1];
  const trials = Array.from({ length: 75 }, (_, number) => {
    const step = Math.floor(number / 25);
    const [x, y] = [highs[step] * ((number * 0.618) % 1) ** 0.4, (number * 0.414) % 1];
    return { number, step, state: 'complete', params: { x, y }, values: [(x - 3) ** 2 + (y - 0.5) ** 2] };
  });
  const steps = highs.map((high) => ({
    space: { ...unit, x: float(0, high) },
    trials: 25,
    ended: 'imported',
  }));
  const study = experiment(steps, { trials });
  expect(
    findingsOf(study)
      .filter(({ parameter }) => parameter === 'x')
      .map(({ mend }) => mend),
  ).toEqual([{ label: 'Widen to 0 to 4', range: float(0, 4) }]);
  expect(verdict(study).sentences[2]).toBe('Go on, but first fix the range of x.');
});

test('trials that failed before they asked for a value are no repeats', async () => {
  const study = await tuned(unit, bowl, 24);
  const trials = study.trials.map((trial) =>
    trial.number % 3 ? trial : { ...trial, state: 'failed', params: {}, values: undefined },
  );
  expect(kinds({ ...study, trials })).not.toContain('repeats');
});

test('a grid that is done has no plateau, and the index of a choice no bound', () => {
  const rows = Array.from({ length: 90 }, (_, at) => [
    { index: at % 3, n: (7 * Math.floor(at / 3)) % 30 },
    (at % 3) + Math.sign(at) * ((at * 0.618) % 1),
  ]);
  const space = { index: int(0, 2, { limits: [0, 2] }), n: int(0, 29) };
  const found = kinds(experiment([{ space, trials: 90 }], { trials: completeTrials(rows) }));
  expect(found.filter((kind) => ['plateau', 'at-bound'].includes(kind))).toEqual([]);
});

test('the manual has a row for every kind of finding', () => {
  const manual = readFileSync(new URL('../../docs/findings.md', import.meta.url), 'utf8');
  const rows = manual.match(/^\| `[^|]+/gm).join();
  expect(Object.keys(FINDING_TITLES).filter((kind) => !rows.includes(`\`${kind}\``))).toEqual([]);
});

test('a table that is sorted by its result is not said to have stalled at its first row', async () => {
  const study = await tuned(unit, bowl, 90);
  const trials = study.trials
    .toSorted((a, b) => a.values[0] - b.values[0])
    .map((trial, number) => ({ ...trial, number }));
  expect(kinds({ ...study, trials })).not.toContain('plateau');
  expect(verdict({ ...study, trials })).toMatchObject({
    answer: expect.stringMatching(/^Yes/),
    sentences: [
      expect.stringContaining('in all results'),
      expect.any(String),
      expect.stringContaining('sorted'),
    ],
  });
});

test('trials that differ in a parameter that was later dropped are no repeats', () => {
  expect(kinds(stored('dropped-parameter'))).toEqual(['wasted-range']);
});

test('several objectives are judged by the front, which the report draws', () => {
  const study = stored('multi');
  expect(bounds(study).map(({ parameter }) => parameter)).toEqual(['n_estimators', 'learning_rate']);
  expect(verdict(study).sentences[0]).toContain('The Pareto front has 14 trials');
  expect(toReport(adviceOn(study))).toContain('Blue is the front');
});

test('the choice of model leads in importance, though the sampler has starved the losers', () => {
  expect(importanceOf(stored('cash'))[0].parameter).toBe('model');
});

describe('no bound is worth moving', () => {
  test('that was tried often and lost, though not every time', () => {
    const rows = Array.from({ length: 200 }, (_, i) => {
      const n = i < 36 ? 3 + (i % 18) : 3 + Math.sign(i % 4);
      return [{ n, y: (i * 0.618) % 1 }, (n === 3 ? 4.3 : n) + ((i * 0.414) % 1)];
    });
    const study = experiment([{ space: { n: int(3, 20), y: unit.y }, trials: 200 }], {
      trials: completeTrials(rows),
    });
    expect(bounds(study).filter(({ parameter }) => parameter === 'n')).toEqual([]);
  });

  test('where the parameter has stopped mattering', () => {
    const rows = [5, 10, 20, 30].flatMap((depth) =>
      Array.from({ length: 9 }, (_, n) => [{ depth, n }, 1 / Math.min(depth, 20) + (n - 4) ** 2 / 999]),
    );
    const space = { depth: int(5, 30), n: int(0, 8) };
    expect(bounds(experiment([{ space, trials: 36 }], { trials: completeTrials(rows) }))).toEqual([]);
  });

  test('once an accuracy is 1', async () => {
    const upTo = (most) =>
      tuned(unit, ({ x }) => Math.min(most, 0.3 + 0.72 * x), 90, { directions: ['maximize'] });
    expect(bounds(await upTo(0.999))).toMatchObject([{ parameter: 'x' }]);
    const study = await upTo(1);
    expect(bounds(study)).toEqual([]);
    expect(verdict(study).sentences[2]).toContain('perfect score');
  });

  test('if two branches want opposite ends', async () => {
    const space = { model: choice('a', 'b'), x: unit.x };
    const study = await tuned(space, ({ model, x }) => (model === 'a' ? 1 - x : 0.2 + x / 3));
    expect(bounds(study)).toEqual([]);
    expect(findingsOf(study).at(-1).message).toContain('model = b wants it low and model = a high');
  });
});

test('of two bounds, the one of the stronger parameter comes first', async () => {
  for (const [first, a, b] of [
    ['x', 3, 1],
    ['y', 1, 3],
  ])
    expect(findingsOf(await tuned(unit, ({ x, y }) => 9 - a * x - b * y))[0].parameter).toBe(first);
});

describe('a table of scikit-learn', () => {
  const codeFor = (study) => carryOver(adviceOn(study).mended).snippets.map(({ code }) => code);
  const searched = async (space) => ({
    ...(await tuned(space, ({ C }) => Math.log(C) / 9, 40, { directions: ['maximize'] })),
    names: ['mean_test_score'],
  });

  test('with two grids has no repeats, and gets its changed grid', async () => {
    const file = fileURLToPath(new URL('../fixtures/verdicts/list-of-grids.csv', import.meta.url));
    const study = await readExperiment(file, {});
    expect(kinds(study)).not.toContain('repeats');
    expect(codeFor(study)[0]).toContain('"min_samples_leaf": [1, 5, 10, 20, 40],');
    expect(codeFor(study).join()).not.toMatch(/suggest_|optuna/);
    expect(likelyHoldouts(study)).toEqual([]);
  });

  test('gets values where it listed values, and a distribution where it drew them', async () => {
    expect(codeFor(await searched({ C: int(2, 6) }))).toEqual(['"C": [2, 3, 4, 5, 6, 8, 10],']);
    expect(codeFor(await searched({ C: float(1, 100, { log: true }) }))).toEqual([
      '"C": scipy.stats.loguniform(1, 1000),',
    ]);
  });
});
