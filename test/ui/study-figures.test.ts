import { expect, test } from 'vitest';
import { findingsOf } from '../../src/analysis/findings/findings.ts';
import { importanceFigure } from '../../src/drawing/figures/importance.ts';
import { contourFigure } from '../../src/drawing/figures/trials/contour.ts';
import { curvesFigure } from '../../src/drawing/figures/trials/curves.ts';
import { edfFigure } from '../../src/drawing/figures/trials/edf.ts';
import { historyFigure } from '../../src/drawing/figures/trials/history.ts';
import { parallelFigure } from '../../src/drawing/figures/trials/parallel.ts';
import { frontFigure } from '../../src/drawing/figures/trials/pareto.ts';
import { evidenceFigure, sliceFigure } from '../../src/drawing/figures/trials/slice.ts';
import { PALETTES } from '../../src/drawing/plot/palette.ts';
import { columnsOf, sortedTrials } from '../../src/ui/views/study/columns.ts';
import { filtered, NO_FILTER } from '../../src/ui/views/study/filter.ts';
import { choice, completeTrials, experiment, float, run } from '../support/studies.ts';

const palette = PALETTES.light;
const unit = { x: float(0, 1), y: float(0, 1) };
const setOf = (study, filter = {}) => filtered(study, { ...NO_FILTER, ...filter });
const trace = (figure, name) => figure.data.find((each) => each.name === name);
const near = (values) => values.map((value) => expect.closeTo(value, 9));

function pointOf(figure, trial) {
  const { x, y, customdata, name } = figure.data.find((each) => each.customdata?.includes(trial));
  return { x: x[customdata.indexOf(trial)], y: y[customdata.indexOf(trial)], name };
}

/** The labels of the ticks that lie in the shaded rows. */
function rowLabels({ layout: { yaxis, shapes } }) {
  const rows = shapes.filter(({ name }) => name === 'row');
  return yaxis.ticktext.filter((_, tick) =>
    rows.some(({ y0, y1 }) => y0 < yaxis.tickvals[tick] && yaxis.tickvals[tick] < y1),
  );
}

/** A study whose trials have these values in turn; NaN fails. */
const withValues = (values, more = {}) =>
  run(experiment([{ space: unit, trials: values.length }], more), (_, { number }) => values[number]);

test('a failed trial is still plotted, in a row beyond the worst value (Optuna 3779)', async () => {
  const figure = historyFigure(setOf(await withValues([3, Number.NaN, 1])), palette);
  expect(pointOf(figure, 1).name).toBe('failed');
  expect(pointOf(figure, 1).y).toSatisfy((y) => y > 3 && y < figure.layout.yaxis.range[1]);
  expect(rowLabels(figure)).toEqual(['no value']);
  expect(trace(figure, 'best so far').y).toEqual(near([3, 1, 1]));
  const maximised = await withValues([3, Number.NaN, 1], { directions: ['maximize'] });
  expect(pointOf(historyFigure(setOf(maximised), palette), 1).y).toBeLessThan(1);
});

test('an infinite value ranks last and sits at the edge (Optuna 5374)', async () => {
  const shown = setOf(await withValues([2, Infinity, 1]));
  const figure = sliceFigure(shown, 'x', palette);
  expect(shown.ranked.map(({ number }) => number)).toEqual([2, 0, 1]);
  expect(pointOf(figure, 1).y).toSatisfy((y) => y > 2 && y < figure.layout.yaxis.range[1]);
  expect(rowLabels(figure)).toEqual(['∞']);
});

test('a log objective keeps zero and negative values, in a row of their own', async () => {
  const figure = historyFigure(setOf(await withValues([100, 0, 1, -5]), { logObjective: true }), palette);
  expect(figure.layout.yaxis.type).toBe('log');
  expect(pointOf(figure, 3).y).toSatisfy((y) => y < 1 && Math.log10(y) > figure.layout.yaxis.range[0]);
  expect(rowLabels(figure)).toEqual(['≤ 0']);
});

test('filters keep the chosen states, or the best k in the direction of the study', async () => {
  const study = await withValues([3, Number.NaN, 1, 7], { directions: ['maximize'] });
  const numbers = (filter) => setOf(study, filter).trials.map(({ number }) => number);
  expect(numbers({ hidden: ['complete'] })).toEqual([1]);
  expect(numbers({ top: 2 })).toEqual([0, 3]);
});

test('a slice spans every range, on the declared scale, and does not draw an absent value as 0', async () => {
  const when = { kind: ['a'] };
  const step = (high) => ({
    space: { kind: choice('a', 'b'), lr: float(0.001, high, { log: true, when }) },
    trials: 10,
    sampler: { kind: 'random' },
  });
  const study = await run(experiment([step(10), step(0.1)]), () => 1);
  const absent = study.trials.filter(({ params }) => params.kind === 'b').length;
  const figure = sliceFigure(setOf(study), 'lr', palette);
  expect(figure.layout.xaxis).toMatchObject({ type: 'log', range: near([-3.2, 1.2]) });
  expect(figure.data.flatMap(({ x }) => x)).toHaveLength(20 - absent);
  expect(figure.caption).toBe(`Not set in ${absent} trials.`);
  expect(sliceFigure(setOf(study, { parameterScale: 'linear' }), 'lr', palette).layout.xaxis.type).toBe(
    'linear',
  );
  expect(
    parallelFigure(setOf(study), ['kind', 'lr'], palette).layout.annotations.map(({ text }) => text),
  ).toEqual(expect.arrayContaining(['a', 'b', '0.001', '10', 'not set']));
});

test('a large study is thinned and says so, keeping the best, the outlier and the rare failure', async () => {
  const plan = experiment([{ space: unit, trials: 20_000, sampler: { kind: 'random' } }]);
  const study = await run(plan, ({ x, y }, { number }) => ({ 77: Number.NaN, 78: 5 })[number] ?? x + y);
  const shown = setOf(study);
  const figure = sliceFigure(shown, 'x', palette);
  const drawn = figure.data.flatMap(({ customdata }) => customdata);
  expect(drawn.length).toBeLessThan(1500);
  expect(drawn).toEqual(expect.arrayContaining([77, 78, shown.ranked[0].number]));
  expect(figure.caption).toContain(`${drawn.length.toLocaleString('en-US')} of 20,000 trials drawn`);
  const hidden = study.trials.find(({ number }) => !drawn.includes(number));
  expect(figure.mark(hidden)[0]).toMatchObject({ x: near([hidden.params.x]), y: near(hidden.values) });
  expect(parallelFigure(shown, ['x', 'y'], palette).caption).toMatch(/^3\d\d of 20,000 trials drawn/);
});

test('the contour is best where the trials are, and its key has their values', async () => {
  const study = await run(
    experiment([{ space: unit, trials: 300, sampler: { kind: 'random' } }]),
    ({ x, y }) => Math.hypot(x - 0.2, y - 0.8),
  );
  const { x, y, z, colorbar } = trace(contourFigure(setOf(study), ['x', 'y'], palette), 'surface');
  const peak = z.flat().indexOf(Math.max(...z.flat()));
  expect(Math.hypot(x[peak % x.length] - 0.2, y[Math.floor(peak / x.length)] - 0.8)).toBeLessThan(0.08);
  expect(Number(colorbar.ticktext.at(-1))).toBeLessThan(0.15);
});

test('the EDF gives equal values one share', async () => {
  const { x, y } = trace(edfFigure(setOf(await withValues([2, 1, Number.NaN, 2, 4])), palette), 'edf');
  expect([x, y]).toEqual([near([1, 2, 2, 4]), [0.25, 0.75, 0.75, 1]]);
});

test("a pruned trial's learning curve stops where it was pruned", () => {
  const [complete] = completeTrials([[{ x: 0, y: 0 }, 1]]);
  const trials = [
    {
      ...complete,
      intermediate: [
        [1, 3],
        [2, 2],
        [3, 1],
      ],
    },
    {
      number: 1,
      step: 0,
      state: 'pruned',
      params: complete.params,
      intermediate: [
        [1, 5],
        [2, 4],
      ],
    },
  ];
  const figure = curvesFigure(setOf(experiment([{ space: unit, trials: 2 }], { trials })), palette);
  expect(trace(figure, 'pruned lines')).toMatchObject({ x: [1, 2, Number.NaN], y: [5, 4, Number.NaN] });
  expect(trace(figure, 'pruned')).toMatchObject({ x: [2], y: [4] });
  expect(figure.layout.xaxis.dtick).toBe(1);
});

test('the Pareto plot marks the front', () => {
  const trials = completeTrials(
    [
      [1, 3],
      [2, 1],
      [3, 3],
    ].map((values) => [{ x: 0, y: 0 }, values]),
  );
  const study = experiment([{ space: unit, trials: 3 }], { trials, directions: ['minimize', 'minimize'] });
  expect(trace(frontFigure(setOf(study), [0, 1], [0, 1], palette), 'below')).toMatchObject({
    x: near([1, 2]),
    y: near([3, 1]),
  });
});

test('importance says what the bars leave out', () => {
  const many = Array.from({ length: 20 }, (_, i) => ({ parameter: `p${i}`, share: 0.05 }));
  expect(importanceFigure(many, palette).caption).toContain('The other 8 share 40%');
});

test("evidence marks the finding's own trials, and reaches to the proposed bound", async () => {
  const study = await run(
    experiment([{ space: unit, trials: 40 }]),
    ({ x, y }) => (x - 1.5) ** 2 + (y - 0.5) ** 2,
  );
  const [finding] = findingsOf(study);
  const figure = evidenceFigure(study, finding, palette);
  expect(new Set(trace(figure, 'below').customdata)).toEqual(new Set(finding.evidence.trials));
  expect(figure.layout.xaxis.range).toEqual(near([-0.1, 2.1]));
  expect(figure.layout.shapes.find(({ line }) => line.dash === 'dash').x0).toBe(2);
});

test('figures have finite axes when no trial has a value or none is shown', async () => {
  const study = await withValues([Number.NaN, Number.NaN]);
  for (const shown of [setOf(study), setOf(study, { hidden: ['failed'], logObjective: true })]) {
    const figures = [
      historyFigure(shown, palette),
      sliceFigure(shown, 'x', palette),
      contourFigure(shown, ['x', 'y'], palette),
      edfFigure(shown, palette),
      parallelFigure(shown, ['x'], palette),
    ];
    for (const { layout } of figures)
      expect([...layout.xaxis.range, ...layout.yaxis.range].every(Number.isFinite)).toBe(true);
  }
});

test('the table sorts trials without a value last, in both directions', async () => {
  const shown = setOf(await withValues([2, Number.NaN, Infinity, 1]));
  const column = columnsOf(shown.study).find(({ title }) => title === 'objective');
  const order = (descending) => sortedTrials(shown.trials, column, descending).map(({ number }) => number);
  expect([order(false), order(true)]).toEqual([
    [3, 0, 2, 1],
    [2, 0, 3, 1],
  ]);
});

test('long choices and names are written whole, and each trial lies in the row of its choice', async () => {
  const name = 'model.encoder.attention_probs_dropout_schedule';
  const choices = ['linear', 'cosine_with_hard_restarts', 'cosine_with_hard_restarts_and_warmup'];
  const plan = experiment([
    { space: { [name]: choice(...choices) }, trials: 12, sampler: { kind: 'random' } },
  ]);
  const study = await run(plan, (params) => params[name].length);
  const joined = (text) => text.replaceAll('\n', '');

  const slice = sliceFigure(setOf(study), name, palette);
  const { title, ticktext, tickvals } = slice.layout.yaxis;
  expect([title.text, ...ticktext].map(joined)).toEqual([name, ...choices]);
  expect(ticktext[2]).toBe('cosine_with_hard_restarts_\nand_warmup');
  for (const trial of study.trials) {
    const { x, y } = pointOf(slice, trial.number);
    expect([x, joined(ticktext[tickvals.indexOf(Math.round(y) + 0)])]).toEqual([
      trial.values[0],
      trial.params[name],
    ]);
    expect(slice.mark(trial)[0]).toMatchObject({ x: [x], y: [y] });
  }

  const { xaxis, annotations } = parallelFigure(setOf(study), [name], palette).layout;
  expect(joined(xaxis.ticktext[1])).toBe(name);
  expect(annotations.map(({ text }) => joined(text))).toEqual(expect.arrayContaining(choices));
  const bars = importanceFigure([{ parameter: name, share: 1 }], palette);
  expect(bars.layout.yaxis.ticktext.map(joined)).toEqual([name]);
});

test('the evidence of failures says in plain words what its marks are', async () => {
  const study = await run(experiment([{ space: unit, trials: 12 }]), () => Number.NaN);
  const finding = findingsOf(study).find(({ kind }) => kind === 'failing');
  expect(evidenceFigure(study, finding, palette).caption).toBe('Crosses are failed trials.');
});
