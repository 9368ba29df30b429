import { expect, test } from 'vitest';
import { SAMPLER_DEFAULTS } from '../../src/core/samplers/options.ts';
import { explainNextIn, explainTrial } from '../../src/core/steps/explain.ts';
import { decisionScene, explainSelected, SceneCache } from '../../src/explain/decision-scene.ts';
import { curvesOf, densityField } from '../../src/explain/parzen/curves.ts';
import { choice, experiment, float, int, run } from '../support/studies.ts';

const spaceUpTo = (high) => ({
  x: float(0, high),
  y: float(1e-3, 1, { log: true }),
  n: int(0, 40),
  c: choice('a', 'b'),
});
const loss = ({ x, y, n }, { number }) => (number % 50 === 7 ? 'pruned' : (x - 1.5) ** 2 + y + n / 40);

const study = await run(
  experiment([
    { space: spaceUpTo(1), trials: 1100 },
    { space: spaceUpTo(2), trials: 30, sampler: { kind: 'frontier' } },
    { space: spaceUpTo(3), trials: 30, sampler: { kind: 'optuna' } },
    { space: spaceUpTo(0.8), trials: 30 },
  ]),
  loss,
);
const CURSORS = [1189, 1185, 600, 1110, 5, 1150, 1190, 1099, 1161];

test('an explanation that is held does not change when another is made', () => {
  const drawn = (explanation) => curvesOf(explanation, 'x', { kind: 'marginal', through: {} });
  const cache = new SceneCache();
  const held = explainSelected(study, { cursor: 1050 }, cache);
  const before = structuredClone(drawn(held));
  for (const cursor of CURSORS) {
    const { decision } = explainSelected(study, { cursor }, cache);
    if (cursor < 1190) expect(decision.suggestion).toEqual(study.trials[cursor].params);
  }
  expect(drawn(held)).toEqual(before);
});

test('the ghosts are the curves before the ranges changed, or before a previewed setting', () => {
  const request = { cursor: 1170, parameter: 'x', curveKind: 'marginal' };
  const curves = (explanation) => curvesOf(explanation, 'x', { kind: 'marginal', through: {} });
  const before = { ...study, trials: study.trials.slice(0, 1160) };
  expect(decisionScene(study, request)).toMatchObject({
    curves: curves(explainTrial(study, 1170)),
    ghosts: curves(explainNextIn(before, 2)),
  });
  const sampler = { ...SAMPLER_DEFAULTS.tpe, kernelWidth: 3 };
  const viewed = { ...study, steps: study.steps.with(3, { ...study.steps[3], sampler }) };
  expect(decisionScene(study, { ...request, sampler })).toMatchObject({
    curves: curves(explainTrial(viewed, 1170)),
    ghosts: curves(explainTrial(study, 1170)),
  });
});

test('a ghost is worked out once for a whole run, and again when an earlier trial changes', () => {
  const cache = new SceneCache();
  const ghostsOf = (trials) =>
    decisionScene(
      { ...study, trials },
      { cursor: trials.length, parameter: 'x', curveKind: 'marginal' },
      cache,
    ).ghosts;
  const first = ghostsOf(study.trials.slice(0, 1170));
  expect(ghostsOf(study.trials.slice(0, 1180))).toBe(first);
  const corrected = study.trials.with(3, { ...study.trials[3], values: [-1] });
  expect(ghostsOf(corrected).below).not.toEqual(first.below);
});

test.each([
  ['one model', 1099, ['x', 'y']],
  ['a grid and choices', 1099, ['n', 'c']],
  ['separate models', 1150, ['x', 'y']],
])('the map of over a thousand kernels is the sampler’s own density: %s', (_, cursor, names) => {
  const explanation = explainTrial(study, cursor);
  const { x, y, z } = densityField(explanation, names, 'above');
  const densityAt = (point) =>
    Math.exp(explanation.decision.models.reduce((sum, { above }) => sum + above.logDensity(point), 0));
  const misses = z.flatMap((row, down) =>
    row.map((density, along) => density / densityAt({ [names[0]]: x[along], [names[1]]: y[down] }) - 1),
  );
  expect(Math.max(...misses.map(Math.abs))).toBeLessThan(1e-7);
});
