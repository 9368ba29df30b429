import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { axisLayout, axisOf, coordinate, valueNear } from '../../src/analysis/axis.ts';
import { contourFigure } from '../../src/drawing/figures/trials/contour.ts';
import { parallelFigure } from '../../src/drawing/figures/trials/parallel.ts';
import { sliceFigure } from '../../src/drawing/figures/trials/slice.ts';
import { PALETTES } from '../../src/drawing/plot/palette.ts';
import { parameterScale, valueScale } from '../../src/drawing/plot/scale.ts';
import { mapFigure, sceneFigure } from '../../src/explain/figures.ts';
import { mapScene } from '../../src/explain/map-scene.ts';
import { allOf, sceneAt } from '../support/figures.ts';
import { choice, experiment, float, run } from '../support/studies.ts';

const palette = PALETTES.light;

describe('the scale of results', () => {
  const scaleOf = (values, log?, direction = 'minimize') =>
    valueScale(values, { title: 'v', direction, log });

  test('has a place for any number, in order, within what Plotly can draw', () => {
    const directions = fc.constantFrom('minimize', 'maximize');
    const logs = fc.constantFrom(undefined, true, false);
    fc.assert(
      fc.property(fc.array(fc.double(), { maxLength: 6 }), logs, directions, (values, log, direction) => {
        const { low, high, place, ticks } = scaleOf(values, log, direction);
        expect(-1e200 < low && low < high && high < 1e200).toBe(true);
        for (const at of [...values.map(place), ...ticks.map(({ at }) => at)])
          expect(low <= at && at <= high).toBe(true);
        const places = values
          .filter((value) => !Number.isNaN(value))
          .sort((a, b) => a - b || 0)
          .map(place);
        expect(places.every((at, index) => index === 0 || at >= places[index - 1])).toBe(true);
        expect(ticks.length).toBeLessThan(20);
      }),
      { numRuns: 3000 },
    );
  });

  test.each([
    [
      [-1.7e308, 1.7e308],
      ['-1e+308', '0', '1e+308'],
    ],
    [
      [1e308, 1.5e308],
      ['1e+308', '1.2e+308', '1.4e+308'],
    ],
    [[1, 1e308], ['1']],
    [
      [1.000000001, 1.000000002],
      ['1.000000001', '1.000000002'],
    ],
  ])('labels %j with their own numbers', (values, labels) => {
    const { ticks, place } = scaleOf(values);
    expect(ticks.map(({ label }) => label)).toEqual(expect.arrayContaining(labels));
    expect(ticks.length).toBeGreaterThan(2);
    for (const { at, label } of ticks) expect(at).toBeCloseTo(place(Number(label)), 9);
  });
});

/** A step for each range of x; `tried` replaces the first trials' values. */
async function changing(ranges, tried = []) {
  const steps = ranges.map((x) => ({ space: { x, y: float(0, 1) }, trials: 14 }));
  const study = await run(experiment(steps), ({ y }) => y);
  for (const [number, x] of tried.entries()) study.trials[number].params.x = x;
  return study;
}

const plotsAlongX = (study, cursor = study.trials.length) => [
  sceneFigure(study, sceneAt(study, cursor, 'x'), palette),
  mapFigure(study, mapScene(study, { cursor }, { x: 'x', y: 'y' }), palette),
  sliceFigure(allOf(study), 'x', palette),
  contourFigure(allOf(study), ['x', 'y'], palette),
];

/** By trial number: where its dot is, or the label there if that is a row. All must lie within the axis. */
function readAlongX({ data, layout: { xaxis, shapes } }) {
  const [low, high] = xaxis.range.map((end) => (xaxis.type === 'log' ? 10 ** end : end));
  const read = [];
  for (const { x, customdata } of data.filter(({ meta }) => meta === 'trials')) {
    for (const [index, at] of x.entries()) {
      expect(low < at && at < high).toBe(true);
      const inRow = shapes.some(
        ({ name, yref, x0, x1 }) => name === 'row' && yref === 'paper' && x0 < at && at < x1,
      );
      read[customdata[index]] = inRow ? xaxis.ticktext[xaxis.tickvals.indexOf(at)] : at;
    }
  }
  return read;
}

describe('a parameter that changed', () => {
  const logRange = float(1e-5, 0.1, { log: true });

  test.each([
    [0, [0, 3e-8], '0'],
    [-1, [0, -0.5, 3e-8], '≤ 0'],
  ])(
    'from [%d, 1] to a log range has a log axis, with a row for what that cannot show',
    async (low, tried, row) => {
      const study = await changing([float(low, 1), logRange], tried);
      for (const figure of plotsAlongX(study)) {
        expect(figure.layout.xaxis.type).toBe('log');
        expect(readAlongX(figure)).toEqual(study.trials.map(({ params: { x } }) => (x > 0 ? x : row)));
        expect(figure.layout.shapes.every(({ x0, xref }) => xref === 'paper' || x0 > 0)).toBe(true);
      }
      const labels = parallelFigure(allOf(study), ['x'], palette).layout.annotations.filter(
        ({ x }) => x === 1,
      );
      expect(labels.map(({ text }) => text)).toContain(row);
      expect(labels.map(({ text }) => text)).not.toContain('not set');
    },
  );

  test('needs no row if no trial was at 0', async () => {
    expect(axisOf(await changing([float(0, 1), logRange]), 'x')).toMatchObject({ log: true, rows: [] });
  });

  test.each([
    ['a range to choices', [float(0, 1), choice('auto', 0.5, null)]],
    ['choices to a range', [choice('auto', 0.5, null), float(0, 1)]],
    ['a log range to choices and back', [logRange, choice('auto', 0.5, null), logRange]],
  ])('from %s keeps every trial, and every step its curves', async (_, ranges) => {
    const study = await changing(ranges);
    for (const figure of plotsAlongX(study))
      expect(readAlongX(figure)).toEqual(study.trials.map(({ params: { x } }) => x ?? 'None'));
    for (const step of ranges.keys()) {
      const { data } = sceneFigure(study, sceneAt(study, 14 * step + 13, 'x'), palette);
      expect(data.find(({ name }) => name === 'l').x).not.toContain(null);
    }
    const axis = axisOf(study, 'x');
    for (const value of ['auto', 0.5, null]) expect(valueNear(axis, coordinate(axis, value))).toBe(value);
  });
});

test('a log axis has short labels, and more than one', () => {
  const { ticks } = valueScale([2e-6, 0.9], { title: 'v', direction: 'minimize', room: 6 });
  expect(ticks.map(({ label }) => label)).toEqual(['1e-5', '1e-4', '0.001', '0.01', '0.1', '1']);
  const gapOf = (low, high) =>
    parameterScale({ name: 'lr', ...axisLayout({ low, high, log: true }) }).layout.dtick;
  expect([gapOf(0.02, 0.8), gapOf(0.005, 0.2)]).toEqual(['D2', 1]);
});
