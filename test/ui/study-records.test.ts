import { expect, test } from 'vitest';
import { baselineOf, likelyBaseline } from '../../src/analysis/baseline.ts';
import { importanceFigure } from '../../src/drawing/figures/importance.ts';
import { historyFigure } from '../../src/drawing/figures/trials/history.ts';
import { timelineFigure } from '../../src/drawing/figures/trials/timeline.ts';
import { PALETTES } from '../../src/drawing/plot/palette.ts';
import { linkTo } from '../../src/formats/link/write.ts';
import { baselineAnswer, nearBestOf } from '../../src/ui/views/study/answers.ts';
import { filtered, NO_FILTER } from '../../src/ui/views/study/filter.ts';
import { openLink } from '../support/links.ts';
import { choice, completeTrials, experiment, float, run } from '../support/studies.ts';

const rows = [
  ['svm', 0.7, 10, { tag: 'a' }],
  ['svm', 0.8, 20, { tag: 'Baseline' }],
  ['rf', 0.895, 30, { cost: { mb: 9 } }],
  ['net', 0.9, 300, { cost: { mb: 5 } }],
];
const trials = completeTrials(rows.map(([model, value]) => [{ model }, value])).map((trial, n) => ({
  ...trial,
  started: `2026-03-01T10:0${n}:00Z`,
  seconds: rows[n][2],
  attrs: rows[n][3],
}));
const study = experiment([{ trials: 4, space: { model: choice('svm', 'rf', 'net') } }], {
  trials,
  directions: ['maximize'],
  names: ['f1'],
});
const setOf = (filter = {}) => filtered(study, { ...NO_FILTER, ...filter });
const column = (title) => setOf().columns.find((each) => each.title === title);
const only = (...models) => setOf({ only: models.map((model) => ['parameter model', model]) });

test('the columns have the name of the objective, the duration and the attributes', () => {
  expect(setOf().columns.map(({ title }) => title)).toEqual([
    'trial',
    'state',
    'f1',
    'duration (s)',
    'model',
    'tag',
    'cost.mb',
    'started',
  ]);
});

test('a choice narrows the trials, the best and the best so far', () => {
  expect(only('svm', 'rf').ranked.map(({ number }) => number)).toEqual([2, 1, 0]);
  const set = only('svm');
  expect(historyFigure(set, PALETTES.light, { among: set.chosen }).summary).toContain('0.8, from trial 1');
  expect(setOf({ only: [['parameter gone', 1]] }).trials).toHaveLength(4);
});

test('what is nearly as good but faster, or smaller', () => {
  expect(nearBestOf(setOf(), column('duration (s)'), 1).words).toBe(
    'Of these 2 trials, trial 2 is the fastest: 30 s against 5 min for the best. Its f1 is 0.895 against 0.9.',
  );
  expect(nearBestOf(setOf(), column('duration (s)'), 12).trial.number).toBe(1);
  expect(nearBestOf(setOf(), column('duration (s)'), 0).words).toContain('No other trial');
  expect(nearBestOf(setOf(), column('cost.mb'), 1).words).toContain(
    'trial 3, also has the lowest cost.mb: 5',
  );
});

test('how far the baseline was beaten', () => {
  const answer = (choice, set = setOf()) => baselineAnswer(set, baselineOf(set, choice));
  expect(answer(likelyBaseline(setOf()))).toBe(
    'The best f1, 0.9 in trial 3, beats trial 1 (0.8) by 0.1, or 12%. 2 of 4 trials beat it; the first was trial 2.',
  );
  expect(answer({ source: 'value', value: 1 })).toContain('falls short of the baseline (1) by 0.1, or 10%');
  expect(answer({ source: 'trial', trial: 1 }, only('svm'))).toContain('is no better than trial 1');
});

test('the timeline has a bar from the start of each trial to its end', () => {
  const { data, caption } = timelineFigure(setOf(), PALETTES.light);
  expect(data.find(({ name }) => name === 'below bars')).toMatchObject({ x: [3, 8, null], y: [3, 3, null] });
  expect(caption).toContain(
    'began at 2026-03-01 10:00:00 UTC and spans 8 min. Its trials took 6 min in all.',
  );
});

test('long names that begin alike get labels that differ', () => {
  const names = ['alpha', 'l1_ratio', 'max_iter'].map((name) => `model__regressor__${name}`);
  const { layout } = importanceFigure(
    names.map((parameter) => ({ parameter, share: 1 / 3 })),
    PALETTES.light,
  );
  expect(layout.yaxis.ticktext).toEqual(names);
});

test('a link keeps attributes even on trials that it could replay', async () => {
  const ran = await run(
    experiment([{ trials: 3, space: { x: float(0, 1) } }], { objective: { formula: 'x' } }),
    ({ x }) => x,
  );
  for (const original of [
    study,
    { ...ran, trials: ran.trials.with(1, { ...ran.trials[1], attrs: { a: 1 }, seconds: 2 }) },
  ]) {
    const { experiment: opened } = await openLink(
      (await linkTo(original, undefined, ['tag', 'cost'])).fragment,
    );
    expect([opened.trials, opened.names]).toEqual([original.trials, original.names]);
  }
});
