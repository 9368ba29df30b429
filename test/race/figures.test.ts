import { describe, expect, test } from 'vitest';
import { entrantOf } from '../../src/analysis/race/entrants.ts';
import { raceOf } from '../../src/analysis/race/race.ts';
import { bandsFigure } from '../../src/drawing/figures/race/bands.ts';
import { finalsFigure } from '../../src/drawing/figures/race/finals.ts';
import { optimumFor } from '../../src/drawing/figures/race/scale.ts';
import { laneStyles } from '../../src/drawing/figures/race/styles.ts';
import { PALETTES } from '../../src/drawing/plot/palette.ts';
import { parseExperiment } from '../../src/experiment/schema.ts';
import { GALLERY } from '../../src/objectives/gallery/gallery.ts';
import { experiment, float } from '../support/studies.ts';

const palette = PALETTES.light;
const none = Number.NaN;

/** One entrant and two steps of one trial; `curves` has each seed's best after either. */
function data(curves, { optimum, direction = 'minimize' } = {}) {
  const step = { space: { x: float(0, 1) }, trials: 1 };
  const study = experiment([step, step], { objective: { formula: 'x' }, directions: [direction] });
  const race = raceOf(study, { entrants: [entrantOf('tpe')], seeds: curves.length });
  const runs = [curves.map((curve) => ({ curve, best: Number.isNaN(curve[1]) ? null : curve[1] }))];
  return { race, runs, optimum };
}

const named = (figure, name) => figure.data.find((trace) => trace.name === name);
const fiveSeeds = [1, 2, 3, 4, 5].map((value) => [10 * value, value]);

describe('the bands', () => {
  test('are the median inside the quartiles, with a line between the steps', () => {
    const figure = bandsFigure(data(fiveSeeds), palette);
    expect(named(figure, 'tpe')).toMatchObject({ x: [1, 2], y: [30, 3] });
    expect(named(figure, 'tpe band')).toMatchObject({ x: [1, 2, 2, 1], y: [20, 2, 4, 40] });
    expect(figure.layout.shapes.map(({ x0 }) => x0)).toEqual([1]);
    expect(figure.layout.yaxis.type).toBe('linear');
    expect(figure.summary).toBe('Median best value over 5 seeds, after 2 trials: tpe 3.');
  });

  test('show regret on a log axis when the optimum is known, also when maximising', () => {
    const figure = bandsFigure(data([[0, 9]], { optimum: 10, direction: 'maximize' }), palette);
    expect(named(figure, 'tpe').y).toEqual([10, 1]);
    expect(figure.layout.yaxis).toMatchObject({ type: 'log', title: { text: 'regret (lower is better)' } });
  });

  test('put no regret at a tick marked 0, inside the axis', () => {
    const figure = bandsFigure(data([[5, 1e-30]], { optimum: 0 }), palette);
    const { tickvals, ticktext, range } = figure.layout.yaxis;
    expect([tickvals[0], ticktext[0]]).toEqual([named(figure, 'tpe').y[1], '0']);
    expect(Math.log10(tickvals[0])).toBeGreaterThan(range[0]);
  });

  test('have no median until half of the seeds have a value, and reach the edge until three quarters do', () => {
    const figure = bandsFigure(data([1, 2, 3, none, none].map((value) => [none, value])), palette);
    expect(named(figure, 'tpe').y).toEqual([null, 3]);
    const { x, y } = named(figure, 'tpe band');
    expect([x, y[0]]).toEqual([[2, 2], 2]);
    expect(y[1]).toBeGreaterThan(3);
  });
});

describe('the final distribution', () => {
  test('has a point for each seed that says which run it is, and keeps tied seeds apart', () => {
    const points = named(finalsFigure(data(Array(3).fill([9, 7])), palette), 'tpe');
    expect(points).toMatchObject({ x: [7, 7, 7], customdata: [0, 1, 2].map((seed) => [0, seed]) });
    expect(new Set(points.y).size).toBe(3);
  });

  test.each(['minimize', 'maximize'])(
    'draws infinities and missing values at the edges (%s)',
    (direction) => {
      const curves = [1, 2, Infinity, -Infinity, none].map((value) => [value, value]);
      const figure = finalsFigure(data(curves, { direction }), palette);
      const { x, marker } = named(figure, 'tpe');
      const [low, high] = figure.layout.xaxis.range;
      const valued = [x[3], x[0], x[1], x[2]];
      expect(direction === 'minimize' ? [low, ...valued, x[4], high] : [low, x[4], ...valued, high]).toEqual(
        [...new Set([low, ...x, high])].sort((a, b) => a - b),
      );
      const { tickvals, ticktext } = figure.layout.xaxis;
      expect(x.slice(2).map((at) => ticktext[tickvals.indexOf(at)])).toEqual(['∞', '−∞', 'no value']);
      expect(marker.symbol).toEqual(['circle', 'circle', 'x', 'x', 'x']);
    },
  );

  test.each([undefined, 0])('is drawn even when no seed has a value (optimum %s)', (optimum) => {
    const figure = finalsFigure(data([[none, none]], { optimum }), palette);
    expect([...figure.layout.xaxis.range, ...named(figure, 'tpe').x].every(Number.isFinite)).toBe(true);
  });
});

const galleryRace = (entrants) => raceOf(parseExperiment(GALLERY[0].plan), { entrants, seeds: 1 });

test('regret is not shown once a run has beaten the optimum, as noise allows', () => {
  const race = galleryRace([entrantOf('tpe')]);
  const { value } = GALLERY[0].optimum;
  expect(optimumFor(race, [[{ best: value + 1 }, { best: null }]])).toBe(value);
  expect(optimumFor(race, [[{ best: value - 0.01 }]])).toBeUndefined();
});

test("a sampler keeps its colour, and its second entrant gets another sampler's only if that is absent", () => {
  const twins = [1, 2, 3, 4].map((copy) => ({ ...entrantOf('tpe'), name: `${copy}` }));
  const colours = laneStyles(galleryRace([...twins, entrantOf('optuna')]).lanes, palette).map(
    ({ colour }) => colour,
  );
  expect([colours[0], colours[4]]).toEqual([palette.samplers.tpe, palette.samplers.optuna]);
  expect(new Set(colours).size).toBe(5);
});
