import { describe, expect, test } from 'vitest';
import { SAMPLER_DEFAULTS } from '../../src/core/samplers/options.ts';
import { runStudy } from '../../src/core/steps/run.ts';
import { withLabels } from '../../src/drawing/plot/labels.ts';
import { PALETTES } from '../../src/drawing/plot/palette.ts';
import { withChoicesFitted } from '../../src/drawing/plot/text.ts';
import { parseExperiment } from '../../src/experiment/schema.ts';
import { neighboursFigure } from '../../src/explain/climb/figure-many.ts';
import { decisionScene } from '../../src/explain/decision-scene.ts';
import { sceneHeadline } from '../../src/explain/figure-parts.ts';
import { figuresOf, mapFigure, sceneFigure } from '../../src/explain/figures.ts';
import { GP_SENTENCES } from '../../src/explain/gp/words.ts';
import { mapScene } from '../../src/explain/map-scene.ts';
import { PHASES } from '../../src/explain/scene.ts';
import { GALLERY } from '../../src/objectives/gallery/gallery.ts';
import { loadObjective } from '../../src/objectives/registry.ts';
import { choice, experiment, float, int } from '../support/studies.ts';

const palette = PALETTES.light;
const STAGE = { width: 680, height: 500 };
const planOf = (id) => GALLERY.find((problem) => problem.id === id).plan;
const run = async (study) => runStudy(study, await loadObjective(study));
const withFormula = (formula, steps, more = {}) =>
  run(experiment(steps, { objective: { formula }, ...more }));
const trace = ({ data }, name) => data.find((one) => one.name === name);
const sceneAt = (study, cursor = study.trials.length, more = {}) =>
  decisionScene(study, { cursor, curveKind: 'slice', ...more });
const headlineAt = (study, cursor?, more?) => {
  const scene = sceneAt(study, cursor, more);
  return sceneHeadline(figuresOf(scene), study, scene);
};
const mapAt = (study, cursor = study.trials.length, choice = {}) =>
  mapFigure(study, mapScene(study, { cursor }, choice), palette, true);
const words = (figure) => withLabels(figure, STAGE).layout.annotations.map(({ text }) => text);
const climb = (start?) => ({ kind: 'hill-climb', start });

function widenedClimb() {
  const plan = planOf('climb-wall');
  const wider = { trials: 31, space: { x: int(0, 15), y: int(0, 10) }, sampler: climb() };
  return run(parseExperiment({ ...plan, steps: [...plan.steps, wider] }));
}

describe('a climb', () => {
  test('after widening, one bold path runs from the first start past the old bound, and restarts are faint', async () => {
    const figure = mapAt(await widenedClimb());
    const [bold, faint] = ['moves', 'other moves'].map((name) => trace(figure, name));
    expect(bold.x).toEqual([null, 1, 2, 3, 4, 5, 6, 6, 7, 8, 8, 8, 8, 9, 10, 11, 12, 13]);
    expect(faint.x.filter((x) => x === null)).toHaveLength(2);
    expect(faint.line.width).toBeLessThan(bold.line.width);
    expect(trace(figure, 'current').marker.line.width).toBeLessThan(bold.line.width);
    expect(trace(figure, 'passed optima')).toMatchObject({ x: [8], y: [6] });
    expect(words(figure)).toEqual(
      expect.arrayContaining(['start', 'restart 1', 'restart 2', 'old bound', 'had stopped at 87.5']),
    );
  });

  test('its headline follows it to the wall and past it', async () => {
    const study = await widenedClimb();
    expect([0, 2, 31, 33, 62].map((cursor) => headlineAt(study, cursor))).toEqual([
      'The climb starts at the chosen start',
      'The climb has reached 12, with 3 of 4 neighbours to try',
      'The climber can now look past the old bound, at x = 9',
      'The climb has reached 92 past the old bound, and goes on',
      'The climb reached 100 past the old bound, and no restart beat it',
    ]);
    expect(headlineAt(await run(parseExperiment(planOf('climb-wall'))))).toBe(
      'Stuck at the wall x = 8, where no neighbour beats 87.5',
    );
  });

  test('a corrected result changes the earlier path', async () => {
    const study = await widenedClimb();
    const before = sceneAt(study).overlay.earlier;
    const trials = study.trials.with(1, { ...study.trials[1], values: [50] });
    expect(before[1].params).toEqual({ x: 2, y: 2 });
    expect(sceneAt({ ...study, trials }).overlay.earlier[1].params).toEqual(trials[1].params);
  });

  test('close neighbours are written with the digits that tell them from the climber', async () => {
    const study = await withFormula('0.9 + (x**2 + y**2) / 1e5', [
      { space: { x: int(-3, 3), y: int(-3, 3) }, trials: 5, sampler: climb({ x: 0, y: 0 }) },
    ]);
    expect(trace(mapAt(study), 'neighbours').text).toEqual(Array(4).fill('0.90001'));
  });

  test('with one parameter the path lies on the formula, and with many the neighbours off the map are drawn', async () => {
    const alone = await withFormula('(x - 6)**2', [
      { space: { x: int(0, 9) }, trials: 5, sampler: climb({ x: 2 }) },
    ]);
    expect(trace(sceneFigure(alone, sceneAt(alone), palette), 'moves')).toMatchObject({
      x: [null, 2, 3, 4, 5],
      y: [null, 16, 9, 4, 1],
    });
    const many = await run(parseExperiment(planOf('climb-many')));
    const figure = neighboursFigure(many, sceneAt(many, 20), palette);
    expect(figure.layout.xaxis.categoryarray).toEqual(
      expect.arrayContaining(['booster = gbtree', 'subsample = 0.6']),
    );
    expect(trace(figure, 'better').hovertext).toEqual(['depth = 6: 86.7']);
  });

  test.each([
    ['failures', 'log(-1 - x) + y', { x: int(0, 4), y: int(0, 4) }, 1],
    [
      'choices alone',
      '1 if x == "a" else 2 if y == "c" else 3',
      { x: choice('a', 'b'), y: choice('c', 'd', 'e') },
      1,
    ],
    ['workers', 'x + y', { x: int(0, 4), y: int(0, 4) }, 3],
  ])('every decision can be drawn and told: %s', async (_, formula, space, workers) => {
    const study = await withFormula(formula, [{ space, trials: 12, workers, sampler: climb() }]);
    for (let cursor = 0; cursor <= study.trials.length; cursor++) {
      const scene = sceneAt(study, cursor);
      const figures = [
        mapAt(study, cursor),
        sceneFigure(study, scene, palette),
        neighboursFigure(study, scene, palette),
      ];
      const said = [headlineAt(study, cursor), ...figures.flatMap(words)];
      expect(said.join()).not.toMatch(/NaN|undefined|reached (failed|…)/);
      expect(figures.flatMap(({ data }) => data.flatMap(({ x, y }) => [...x, ...y]))).not.toContain(
        Number.NaN,
      );
    }
  });
});

describe('the map', () => {
  test('its caption names only parameters that exist there, under a choice that its axes exist for', async () => {
    const study = await run(parseExperiment(planOf('conditional')));
    const captionOf = (x, y) => mapAt(study, undefined, { x, y }).caption;
    expect(captionOf('lr', 'momentum')).toBe('Greener is better, at optimizer = sgd.');
    expect(captionOf('lr', 'beta2')).toBe('Greener is better, at optimizer = adam.');
    expect(captionOf('lr', 'optimizer')).toMatch(/momentum = .*beta2 = /);
  });

  test('text that looks like a list is quoted', async () => {
    const space = { x: float(0, 1), y: float(0, 1), layers: choice('[64]') };
    expect(mapAt(await withFormula('x + y', [{ space, trials: 2 }])).caption).toContain('layers = "[64]"');
  });

  test.each([
    ['whole numbers', int(1, 9), 'y - 5', 5, 6],
    ['choices', choice('a', 'b', 'c'), '1 if y == "c" else 0', 1, 2],
  ])(
    'the edge of the infeasible region lies between two rows of %s',
    async (_, range, constraint, last, first) => {
      const study = await withFormula('x', [{ space: { x: float(0, 1), y: range }, trials: 1 }], {
        constraints: [constraint],
      });
      const { y, z } = trace(mapAt(study), 'infeasible region');
      const broken = z.findIndex(([violation]) => violation > 0);
      for (const at of [y[broken - 1], y[broken]]) expect(at).toBeCloseTo((last + first) / 2, 2);
    },
  );

  test('a landscape on a grid is smooth between its points, and invents no summit', async () => {
    const space = { x: int(0, 8), y: int(0, 8) };
    const study = await withFormula('(x - 3)**2 + (y - 5)**2 + (1000 if x > 5 else 0)', [
      { space, trials: 1 },
    ]);
    const { type, x, y, z } = trace(mapAt(study), 'objective');
    const top = z.flat().indexOf(1);
    expect([type, x[top % x.length], y[Math.floor(top / x.length)]]).toEqual(['contour', 3, 5]);
    expect(x.some((at) => !Number.isInteger(at))).toBe(true);
  });

  test.each(['light', 'dark'])('the results without a formula are shaded in one hue (%s)', async (theme) => {
    const study = { ...(await run(parseExperiment(planOf('bowl')))), objective: undefined };
    const { colorscale } = trace(
      mapFigure(study, mapScene(study, { cursor: 30 }, {}), PALETTES[theme]),
      'surface',
    );
    for (const [, colour] of colorscale) expect(colour.slice(1, 3) < colour.slice(3, 5)).toBe(true);
  });

  test('the star of a what-if is not called a trial', async () => {
    const study = await run(parseExperiment(planOf('bowl')));
    const scene = mapScene(study, { cursor: 20, sampler: { ...SAMPLER_DEFAULTS.tpe, gamma: 0.5 } }, {});
    expect(mapFigure(study, scene, palette).labels.find(({ on }) => on === 'selected').texts).toEqual([
      'would pick',
    ]);
  });

  test('long choices up its side are whole, in a small map too', async () => {
    const names = ['constant', 'cosine_with_hard_restarts'];
    const study = await withFormula('x', [{ space: { x: float(0, 1), y: choice(...names) }, trials: 1 }]);
    for (const size of [STAGE, { width: 260, height: 240 }]) {
      const { ticktext } = withChoicesFitted(mapAt(study), size).layout.yaxis;
      expect(ticktext.map((text) => text.replaceAll('\n', ''))).toEqual(names);
    }
  });
});

describe('the Gaussian process', () => {
  const fitted = () =>
    withFormula('sin(3 * x) + 0.3 * (x - 3)**2', [
      { space: { x: float(0, 5) }, trials: 6, sampler: { kind: 'gp', startupTrials: 4 } },
    ]);

  test('each move adds its part to the plot, and has its own headline', async () => {
    const study = await fitted();
    const parts = PHASES.map((upTo) => {
      const figure = sceneFigure(study, sceneAt(study, 6, { upTo }), palette);
      return ['plain', 'mean', 'expected improvement', 'winner'].filter(
        (name) => trace(figure, name)?.x.length,
      );
    });
    expect(parts.map(({ length }) => length)).toEqual([1, 2, 3, 4]);
    expect(new Set(PHASES.map((upTo) => headlineAt(study, 6, { upTo }))).size).toBe(4);
    expect(headlineAt(study, 2)).toBe('Trial 2 is random: the GP has 2 of the 4 results it needs');
    const [{ params, mean }] = sceneAt(study).gp.candidates;
    expect(headlineAt(study)).toBe(
      `The next trial tries ${params.x.toPrecision(3)}, where the model expects ${mean.toPrecision(3)}`,
    );
    expect(words(sceneFigure(study, sceneAt(study), palette)).join()).toMatch(
      /mean.*expected improvement.*95% band/,
    );
  });

  test('a winner is not set against a runner-up that reads the same', async () => {
    const scene = sceneAt(await fitted());
    const [winner] = scene.gp.candidates;
    const against = (gap) =>
      GP_SENTENCES.pick({
        ...scene,
        gp: { ...scene.gp, candidates: [winner, { ...winner, score: winner.score - gap }] },
      });
    expect(against(1e-9)).toContain('just ahead of the runner-up');
    expect(against(1)).toContain('against');
  });
});
