import { describe, expect, test } from 'vitest';
import { axisOf } from '../../src/analysis/axis.ts';
import { plainRole } from '../../src/analysis/roles.ts';
import { SAMPLER_DEFAULTS } from '../../src/core/samplers/options.ts';
import { explainTrial } from '../../src/core/steps/explain.ts';
import { runStudy } from '../../src/core/steps/run.ts';
import { parameterNames } from '../../src/core/study/study.ts';
import { historyFigure } from '../../src/drawing/figures/trials/history.ts';
import { PALETTES } from '../../src/drawing/plot/palette.ts';
import { editStepAt } from '../../src/experiment/edits.ts';
import { parseExperiment } from '../../src/experiment/schema.ts';
import { decisionScene } from '../../src/explain/decision-scene.ts';
import { mapFigure, sceneFigure } from '../../src/explain/figures.ts';
import { mapScene } from '../../src/explain/map-scene.ts';
import { SENTENCES } from '../../src/explain/parzen/words.ts';
import { factsIn, PHASES } from '../../src/explain/scene.ts';
import { GALLERY } from '../../src/objectives/gallery/gallery.ts';
import { loadObjective } from '../../src/objectives/registry.ts';
import { movedBound, nudgedBound } from '../../src/ui/panels/parameter/move-bound.ts';
import { escaped } from '../../src/ui/plot/to-plotly.ts';
import { choice, completeTrials, experiment, float, int } from '../support/studies.ts';

const palette = PALETTES.light;
const run = async (study) => runStudy(study, await loadObjective(study));
const example = (id) => run(parseExperiment(GALLERY.find((problem) => problem.id === id).plan));
const sceneOf = (study, request = {}) =>
  decisionScene(study, { cursor: study.trials.length, curveKind: 'marginal', ...request });
const figureOf = (study, request?) => sceneFigure(study, sceneOf(study, request), palette);
const trace = ({ data }, name) => data.find((candidate) => candidate.name === name);
const withRange = (study, name, parameter) =>
  editStepAt(study, study.trials.length, (step) => ({
    ...step,
    space: { ...step.space, [name]: parameter },
  }));
const area = ({ x, y }) =>
  x.slice(1).reduce((sum, at, index) => sum + ((at - x[index]) * (y[index] + y[index + 1])) / 2, 0);
const alongX = (parameter, rows) =>
  experiment([{ space: { x: parameter }, trials: rows.length }], {
    trials: completeTrials(rows.map(([x, value]) => [{ x }, value])),
  });

describe('the plot along one parameter', () => {
  test('20 trials give 2 below, 18 above, both densities, 24 candidates and the winner (Optuna report 1981)', async () => {
    const study = await example('bowl');
    const figure = figureOf(study, { cursor: 20 });
    expect(['below', 'above', 'candidates'].map((name) => trace(figure, name).x.length)).toEqual([2, 18, 24]);
    expect(trace(figure, 'winner').x).toEqual([study.trials[20].params.x]);
    for (const name of ['l', 'g']) expect(area(trace(figure, name))).toBeCloseTo(1, 3);
  });

  test("a slice is the sampler's own joint l/g through the selected trial", async () => {
    const study = await example('ridge');
    const [{ below, above }] = explainTrial(study, 30).decision.models;
    const { x, y } = trace(figureOf(study, { cursor: 30, curveKind: 'slice' }), 'l/g');
    for (const index of [0, 50, 160]) {
      const point = { ...study.trials[30].params, x: x[index] };
      expect(Math.log(y[index])).toBeCloseTo(below.logDensity(point) - above.logDensity(point), 9);
    }
  });

  test('a study of one parameter shows its formula', async () => {
    const study = experiment([{ space: { x: float(0, 1) }, trials: 3 }], {
      objective: { formula: '2 * x + noise(1)' },
    });
    const { x, y } = trace(figureOf(await run(study)), 'objective');
    expect(y).toEqual(x.map((at) => 2 * at));
  });

  test('a trial that this sampler did not suggest is not drawn as its winner', async () => {
    const study = await example('bowl');
    expect(trace(figureOf(study, { cursor: 20 }), 'selected').marker.color).toBe(palette.ratio);
    expect(trace(figureOf({ ...study, seed: 1 }, { cursor: 20 }), 'selected').marker.color).toBe(palette.ink);
  });

  test('the kernels add up to their curve', async () => {
    const { curves } = sceneOf(await example('bowl'), { cursor: 25, kernels: 'all' });
    const kernels = curves.kernels.filter(({ group }) => group === 'above');
    expect(kernels.reduce((sum, { density }) => sum + density[70], 0)).toBeCloseTo(curves.above[70], 12);
  });

  test('after widening, the old curves are the ghosts and the new territory is shaded', async () => {
    const study = await example('wall');
    const figure = figureOf(withRange(study, 'reg_alpha', float(0, 2)));
    expect(trace(figure, 'l before').y).toEqual(trace(figureOf(study), 'l').y);
    expect(trace(figure, 'l').x.at(-1)).toBe(2);
    expect(figure.layout.shapes.filter(({ name }) => name === 'new territory')).toMatchObject([
      { x0: 1, x1: 2 },
    ]);
  });

  test('the dashes of l/g over whole numbers fit side by side in half of a phone’s plot', () => {
    for (const high of [3, 9, 24]) {
      const rows = Array.from({ length: 12 }, (_, index) => [1 + (index % high), index]);
      const { x, marker } = trace(figureOf(alongX(int(1, high), rows)), 'l/g');
      expect(x).toHaveLength(high);
      // Plotly draws this symbol 1.4 times as long as its size.
      expect(1.4 * marker.size * high).toBeLessThan(145);
    }
  });

  test('narrowing leaves 2 used and 2 out of range, and widening restores all 4 (Optuna report 822)', () => {
    const narrowed = withRange(
      alongX(float(0, 10), [
        [1, 1],
        [2, 2],
        [7, 3],
        [9, 4],
      ]),
      'x',
      float(0, 5),
    );
    expect(sceneOf(narrowed)).toMatchObject({ used: 2, outOfRange: 2 });
    expect(trace(figureOf(narrowed), 'left-out').x).toEqual([7, 9]);
    expect(sceneOf(withRange(narrowed, 'x', float(0, 10)))).toMatchObject({ used: 4, outOfRange: 0 });
  });

  test('a moved range says that no history applies, and its few values are bars (Optuna report 1553)', () => {
    const moved = withRange(
      alongX(int(0, 9), [
        [3, 1],
        [9, 0],
      ]),
      'x',
      int(20, 22),
    );
    const scene = sceneOf(moved);
    expect(SENTENCES.split(moved, scene)).toContain('No history applies');
    expect(trace(figureOf(moved), 'l')).toMatchObject({ type: 'bar', x: [20, 21, 22] });
  });

  test('one axis shows [10, 50] and [30, 90], at every trial (Optuna report 2827)', async () => {
    const study = await run(
      experiment(
        [
          { space: { x: float(10, 50) }, trials: 5 },
          { space: { x: float(30, 90) }, trials: 5 },
        ],
        { objective: { formula: 'abs(x - 50)' } },
      ),
    );
    const [first, last] = [0, 10].map((cursor) => figureOf(study, { cursor }).layout.xaxis.range);
    expect(first).toEqual(last);
    expect(first[0] < 10 && first[1] > 90).toBe(true);
  });

  test('choices that change keep their places on the axis (Optuna report 2328)', () => {
    const figure = figureOf(
      withRange(
        alongX(choice(16, 32), [
          [16, 2],
          [32, 1],
        ]),
        'x',
        choice(64, 32),
      ),
    );
    expect(figure.layout.xaxis.ticktext).toEqual(['16', '32', '64']);
    expect([trace(figure, 'below').x.map(Math.round), trace(figure, 'l').x]).toEqual([[1], [2, 1]]);
  });

  test('failed and infinite trials are plotted at the edge (Optuna reports 3779 and 5374)', () => {
    const study = alongX(float(0, 9), [
      [1, 2],
      [2, Infinity],
      [3, 1],
    ]);
    study.trials.push({ number: 3, step: 0, state: 'failed', params: { x: 4 }, error: 'it broke' });
    for (const figure of [
      figureOf(study),
      historyFigure({ study, trials: study.trials, roleOf: plainRole }, palette),
    ]) {
      const top = figure.layout.yaxis.range[1];
      const infinite = (trace(figure, 'above') ?? trace(figure, 'plain')).y[1];
      for (const y of [infinite, trace(figure, 'failed').y[0]]) expect(y > 2 && y < top).toBe(true);
      expect(trace(figure, 'failed').hovertext[0]).toContain('it broke');
    }
  });
});

describe('why this trial', () => {
  test("the parameters' parts add up to the winner's score", async () => {
    const { model } = sceneOf(await example('mixed'), { cursor: 30 }).tpe;
    expect(model.parts.reduce((sum, { score }) => sum + score, 0)).toBeCloseTo(
      model.candidates[model.winner].score,
      9,
    );
  });

  test('a preview changes the split, and keeps the real curves as ghosts', async () => {
    const study = await example('bowl');
    const preview = sceneOf(study, { cursor: 20, sampler: { ...SAMPLER_DEFAULTS.tpe, gamma: 0.5 } });
    expect(preview.tpe.below).toHaveLength(10);
    expect(preview.ghosts.below).toEqual(sceneOf(study, { cursor: 20 }).curves.below);
  });

  test('conditional parameters are shown with their own counts (Optuna report 5299)', () => {
    const space = {
      kind: choice('a', 'b'),
      y: float(0, 20, { when: { kind: ['a'] } }),
      z: float(0, 20, { when: { kind: ['b'] } }),
    };
    const rows = Array.from({ length: 20 }, (_, n) => [
      n < 12 ? { kind: 'a', y: n } : { kind: 'b', z: n },
      n,
    ]);
    const study = experiment([{ space, trials: 20 }], { trials: completeTrials(rows) });
    const scene = sceneOf(study, { parameter: 'z' });
    const text = SENTENCES.fit(study, scene);
    expect(text).toContain('kind alone (20 trials)');
    expect(text).toMatch(/y alone \(12 trials\)|z alone \(8 trials\)/);
    expect(trace(figureOf(study, { parameter: 'z' }), 'above').x).toEqual([12, 13, 14, 15, 16, 17, 18, 19]);
  });
});

describe('the map', () => {
  test("l is the sampler's joint density, and stock Optuna's after widening is a product", async () => {
    const study = withRange(await example('ridge'), 'x', float(-9, 9));
    const cursor = study.trials.length;
    const [ours, stock] = ['tpe', 'optuna'].map((kind) =>
      mapScene(study, { cursor, sampler: SAMPLER_DEFAULTS[kind] }, { layer: 'above' }),
    );
    const { x, y, z } = ours.density;
    expect(Math.log(z[20][30])).toBeCloseTo(
      explainTrial(study, cursor).decision.models[0].above.logDensity({ x: x[30], y: y[20] }),
      9,
    );
    const dependence = ({ density }) =>
      Math.abs(Math.log((density.z[20][20] * density.z[30][28]) / (density.z[20][28] * density.z[30][20])));
    expect([ours.joint, stock.joint, stock.independent]).toEqual([true, false, ['x']]);
    expect(dependence(ours)).toBeGreaterThan(0.1);
    expect(dependence(stock)).toBeLessThan(1e-9);
  });

  test('the objective and the infeasible region are the formulas at each cell', async () => {
    const { objective } = mapScene(await example('constrained'), { cursor: 0 }, {});
    const [x, y] = [objective.x[40], objective.y[7]];
    expect(objective.z[7][40]).toBeCloseTo((x - 2) ** 2 + (y - 2) ** 2, 12);
    expect(objective.violation[7][40]).toBeCloseTo(x + y - 2, 12);
  });

  test('the objective is drawn anew when its formula, direction, axes or other parameters change', () => {
    const cornerOf = (formula, { high = 1, more = {}, choice = {} } = {}) => {
      const space = { x: float(0, high), y: float(2, 3) };
      const study = experiment([{ space, trials: 1 }], {
        objective: { formula },
        defaults: { z: 0 },
        ...more,
      });
      const { x, y, z, goodness } = mapScene(study, { cursor: 0 }, { x: 'x', y: 'y', ...choice }).objective;
      return { x: x.at(-1), y: y.at(-1), z: z.at(-1).at(-1), goodness: goodness.at(-1).at(-1) };
    };
    const changes = [
      ['x + 2*y + z', {}, ({ x, y }) => x + 2 * y, 0],
      ['x + 3*y + z', {}, ({ x, y }) => x + 3 * y, 0],
      ['x + 3*y + z', { more: { directions: ['maximize'] } }, ({ x, y }) => x + 3 * y, 1],
      ['x + 3*y + z', { more: { defaults: { z: 5 } } }, ({ x, y }) => x + 3 * y + 5, 0],
      ['x + 3*y + z', { high: 9 }, ({ x, y }) => x + 3 * y, 0],
      ['x + 3*y + z', { choice: { x: 'y', y: 'x' } }, ({ x, y }) => y + 3 * x, 0],
    ];
    for (const [formula, change, expected, goodness] of changes) {
      cornerOf('x + 3*y + z');
      const corner = cornerOf(formula, change);
      expect([corner.z, corner.goodness]).toEqual([expect.closeTo(expected(corner), 9), goodness]);
    }
  });

  test.each(['tpe', 'frontier', 'gp', 'random'])(
    'the map that follows a %s decision in a gesture is the map at rest',
    async (kind) => {
      const study = withRange(await example('ridge'), 'x', float(-2, 9));
      for (const cursor of [25, study.trials.length]) {
        const subject = { cursor, sampler: SAMPLER_DEFAULTS[kind] };
        const known = structuredClone(factsIn(sceneOf(study, subject)));
        for (const layer of mapScene(study, subject, {}).layers)
          expect(mapScene(study, { cursor, sampler: known.sampler }, { layer }, known)).toEqual(
            mapScene(study, subject, { layer }),
          );
      }
    },
  );

  test('a stepwise run is an axis-parallel path', async () => {
    const study = await example('stepwise-stalls');
    const { x, y } = trace(
      mapFigure(study, mapScene(study, { cursor: study.trials.length }, {}), palette),
      'stepwise path',
    );
    expect(x.length).toBeGreaterThan(2);
    for (let index = 1; index < x.length; index++)
      expect(x[index] === x[index - 1] || y[index] === y[index - 1]).toBe(true);
  });
});

test.each([
  [40, 39],
  [41, 0],
])('of %i steps the history divides all or none, and says so only if it does', async (count, lines) => {
  const steps = Array.from({ length: count }, () => ({ space: { x: float(0, 1) }, trials: 1 }));
  const study = await run(experiment(steps, { objective: { formula: 'x' } }));
  const { layout, caption } = historyFigure({ study, trials: study.trials, roleOf: plainRole }, palette);
  expect(layout.shapes.filter(({ name }) => name === 'step')).toHaveLength(lines);
  expect(caption.includes('divide the steps')).toBe(lines > 0);
});

test.each(GALLERY.map(({ id }) => id))(
  '%s can be drawn and told at its start, middle and end, along every parameter',
  async (id) => {
    const study = await example(id);
    for (const cursor of [0, 1, Math.floor(study.trials.length / 2), study.trials.length]) {
      const figures = ['objective', 'ratio'].map((layer) =>
        mapFigure(study, mapScene(study, { cursor }, { layer }), palette),
      );
      for (const parameter of parameterNames(study)) {
        const scene = sceneOf(study, { cursor, parameter, curveKind: 'slice' });
        figures.push(sceneFigure(study, scene, palette));
        for (const phase of scene.tpe ? PHASES : [])
          expect(SENTENCES[phase](study, scene)).not.toMatch(/NaN|undefined|Infinity/);
      }
      for (const { data, layout } of figures) {
        const numbers = [
          ...data.flatMap(({ x, y }) => [...x, ...y]),
          ...layout.xaxis.range,
          ...layout.yaxis.range,
        ];
        expect(numbers.filter((number) => number !== null && !Number.isFinite(number))).toEqual([]);
      }
    }
  },
);

describe('moving a wall', () => {
  const axisFor = (parameter) => axisOf(alongX(parameter, []), 'x');
  const moved = (parameter, side, to) => movedBound(parameter, axisFor(parameter), side, to)[side];

  test('lands on round numbers, on the grid, and never past the other bound', () => {
    expect(moved(float(0, 1), 'high', 1.0731)).toBe(1.07);
    expect(moved(float(0.3, 1, { step: 0.1 }), 'low', 0.02)).toBe(0);
    expect(moved(int(1, 21, { step: 5 }), 'low', -3)).toBe(-4);
    expect(moved(float(1e-4, 1, { log: true }), 'low', 3.44e-5)).toBe(3.4e-5);
    expect(moved(float(0, 1), 'high', -0.1)).toBe(0);
  });

  test('a key press always moves it, except below a log range', () => {
    const nudged = (parameter, side, presses) =>
      nudgedBound(parameter, axisFor(parameter), side, presses)[side];
    expect(nudged(int(0, 3), 'high', 1)).toBe(4);
    expect(nudged(float(0, 1), 'high', 1)).toBe(1.02);
    expect(nudged(int(1, 64, { log: true }), 'low', -1)).toBe(1);
  });
});

test('labels are escaped for Plotly, and data is left alone', () => {
  const link = '<a href="x">a&b</a>';
  const safe = '&lt;a href="x"&gt;a&amp;b&lt;/a&gt;';
  expect(
    escaped([{ name: link, x: [link, 1], hovertext: [`${link}\n`], hovertemplate: '<extra></extra>' }]),
  ).toEqual([{ name: safe, x: [safe, 1], hovertext: [`${safe}<br>`], hovertemplate: '<extra></extra>' }]);
  expect(escaped({ xaxis: { title: { text: link }, ticktext: [link] } })).toEqual({
    xaxis: { title: { text: safe }, ticktext: [safe] },
  });
});
