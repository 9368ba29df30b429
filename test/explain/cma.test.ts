import { expect, test } from 'vitest';
import { explainTrial } from '../../src/core/steps/explain.ts';
import { PALETTES } from '../../src/drawing/plot/palette.ts';
import { closeUpFigure } from '../../src/explain/cma/figure-close-up.ts';
import { decisionScene } from '../../src/explain/decision-scene.ts';
import { sceneHeadline } from '../../src/explain/figure-parts.ts';
import { figuresOf, mapFigure, sceneFigure } from '../../src/explain/figures.ts';
import { mapScene } from '../../src/explain/map-scene.ts';
import { explanationJson, explanationText } from '../../src/explain/output.ts';
import { factsIn, PHASES } from '../../src/explain/scene.ts';
import { choice, experiment, float, int, run } from '../support/studies.ts';

const plan = (...steps) => experiment(steps.map((step) => ({ sampler: { kind: 'cma-es' }, ...step })));
const valley = ({ x, y }) => 8 * (y - 0.7 * x) ** 2 + 0.2 * (x - 11) ** 2;

function shown(study, cursor, upTo = undefined, parameter = undefined) {
  const scene = decisionScene(study, { cursor, upTo, parameter, curveKind: 'marginal' });
  const map = mapScene(study, { cursor }, { y: parameter }, factsIn(scene));
  const figures = [
    mapFigure(study, map, PALETTES.light, true),
    sceneFigure(study, scene, PALETTES.light),
    closeUpFigure(study, scene, map.axes, PALETTES.light),
  ];
  const onMap = (name) => figures[0].data.find((trace) => trace.name === name);
  return { scene, figures, onMap, headline: sceneHeadline(figuresOf(scene), study, scene) };
}

const space = { x: float(0, 8), y: float(0, 10) };
const study = await run(plan({ trials: 62, space }), valley);

test('the outline is two standard deviations out, and ends at the walls', () => {
  const { scene, onMap } = shown(study, 61);
  const { mean, covariance } = scene.overlay.distribution;
  const [[a, b], [, c]] = covariance;
  const { x, y } = onMap('cloud');
  const distances = x.map((at, index) => {
    const [u, v] = [at / 8 - mean[0], y[index] / 10 - mean[1]];
    return Math.sqrt((c * u * u - 2 * b * u * v + a * v * v) / (a * c - b * b));
  });
  expect(distances.length).toBeGreaterThan(20);
  for (const distance of distances) expect(distance).toBeCloseTo(2, 1);
  expect(Math.max(...x)).toBeLessThanOrEqual(8);
});

test('it is built up move by move: the chosen, their weighted mean, and the draw', () => {
  const [rank, move, , draw] = PHASES.map((phase) => shown(study, 61, phase));
  const best = study.trials
    .slice(54, 60)
    .toSorted((one, other) => one.values[0] - other.values[0])
    .slice(0, 3);
  expect(rank.headline).toBe('Generation 10 is ranked, and 3 of its 6 are chosen');
  expect(new Set(rank.onMap('below').customdata)).toEqual(new Set(best.map(({ number }) => number)));
  expect([rank.onMap('move').x, rank.onMap('selected').x, rank.onMap('members').x]).toEqual([[], [], []]);
  const centre = best.reduce((sum, { params }, at) => sum + [0.637, 0.2846, 0.0784][at] * params.x, 0);
  expect(move.onMap('move').x[1]).toBeCloseTo(centre, 2);
  expect([draw.onMap('members').x, draw.onMap('selected').x]).toEqual(
    [60, 61].map((number) => [study.trials[number].params.x]),
  );
});

test('parzen explain tells the four moves, and gives the cloud as data', async () => {
  const explanation = explainTrial(study, 61);
  expect(await explanationText(study, explanation, [])).toMatch(
    /rank: +Generation 10 had 6 trials.*\nmove: .*\nstretch: .*\ndraw: +Trial 61 .* 1 of its 6 results/,
  );
  expect(await explanationJson(explanation, [])).toMatchObject({
    kind: 'cma-es',
    suggestion: study.trials[61].params,
    generations: 10,
    members: [60],
  });
});

test('every move can be drawn and told, whatever the space and the results', async () => {
  const kind = choice('a', 'b');
  const odd = await run(
    plan(
      { trials: 4, space: { ...space, kind }, sampler: { kind: 'random' } },
      { trials: 15, space: { ...space, kind, z: float(0, 1, { when: { kind: ['a'] } }) }, workers: 2 },
      { trials: 10, space: { x: int(1, 3, { log: true }), y: choice(1, 2, 'none') } },
      { trials: 3, space: { kind } },
    ),
    (params, { number }) => (number > 3 && number < 12 ? Number.NaN : params.x),
  );
  for (const cursor of [4, 13, 19, 26, odd.trials.length]) {
    expect(await explanationText(odd, explainTrial(odd, cursor), [])).not.toMatch(/undefined|= NaN|NaN%/);
    for (const [at, upTo] of [undefined, ...PHASES].entries()) {
      const { figures, headline } = shown(odd, cursor, upTo, ['y', 'kind', 'z'][(cursor + at) % 3]);
      expect(headline).not.toMatch(/undefined|NaN/);
      const places = figures
        .flatMap((figure) => figure?.data ?? [])
        .flatMap(({ x = [], y = [] }) => [...x, ...y]);
      expect(places.filter((place) => place !== null && !Number.isFinite(place))).toEqual([]);
    }
  }
});
