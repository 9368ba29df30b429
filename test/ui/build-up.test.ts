import { describe, expect, test } from 'vitest';
import { shareOf } from '../../src/analysis/statistics.ts';
import { SAMPLER_DEFAULTS } from '../../src/core/samplers/options.ts';
import { runStudy } from '../../src/core/steps/run.ts';
import { PALETTES } from '../../src/drawing/plot/palette.ts';
import { parseExperiment } from '../../src/experiment/schema.ts';
import { FIRST_VIEW_STATE } from '../../src/experiment/view-state.ts';
import { decisionScene } from '../../src/explain/decision-scene.ts';
import { sceneFigure } from '../../src/explain/figures.ts';
import { PHASES } from '../../src/explain/scene.ts';
import { GALLERY } from '../../src/objectives/gallery/gallery.ts';
import { loadObjective } from '../../src/objectives/registry.ts';
import { withGoodCount } from '../../src/ui/panels/build-up/moves.ts';
import { completeTrials, experiment, float } from '../support/studies.ts';

const plan = parseExperiment(GALLERY[0].plan);
const first = await runStudy(plan, await loadObjective(plan));
const figureOf = (study, request = {}) =>
  sceneFigure(
    study,
    decisionScene(study, { cursor: study.trials.length, curveKind: 'marginal', ...request }),
    PALETTES.light,
  );
const trace = ({ data }, name) => data.find((candidate) => candidate.name === name);

/** As shares of the whole plot's height. */
function heightsOf(figure, name) {
  const { range, domain } = figure.layout.yaxis;
  return trace(figure, name).y.map(
    (y) => domain[0] + (domain[1] - domain[0]) * shareOf({ low: range[0], high: range[1] }, y),
  );
}

describe('the first picture', () => {
  const figure = figureOf(first, { curveKind: FIRST_VIEW_STATE.curves, byRank: FIRST_VIEW_STATE.byRank });

  test('has its star on the peak of l/g, and calls it the next trial', () => {
    expect(trace(figure, 'winner').y[0] / Math.max(...trace(figure, 'l/g').y)).toBeCloseTo(1, 1);
    expect(figure.labels.find(({ on }) => on === 'winner').texts).toContain('next trial');
  });

  test('keeps the good trials more than a dot’s radius apart, in a phone’s plot of 380 pixels', () => {
    const heights = heightsOf(figure, 'below').sort();
    expect(heights).toHaveLength(4);
    for (const at of [1, 2, 3]) expect(380 * (heights[at] - heights[at - 1])).toBeGreaterThan(6);
  });
});

test('each move adds its own layer, and the last gives the whole picture', () => {
  const shown = PHASES.map((upTo) =>
    ['below', 'l', 'g', 'candidates', 'l/g', 'winner'].filter((name) =>
      trace(figureOf(first, { upTo }), name),
    ),
  );
  expect(shown.map((names) => names.join(' '))).toEqual([
    'below',
    'below l g',
    'below l g candidates',
    'below l g candidates l/g winner',
  ]);
  expect(figureOf(first, { upTo: 'pick' })).toEqual(figureOf(first));
});

describe.each(['minimize', 'maximize'])('the cut, to %s', (direction) => {
  const values = [3, -1, 8, 8, 0.5, 1e3, 2, -4, 7, 6, 5, Infinity];
  const study = experiment([{ space: { x: float(0, 12) }, trials: 12 }], {
    directions: [direction],
    trials: completeTrials(values.map((value, x) => [{ x }, value])),
  });

  test.each([false, true])('parts the good trials from the rest (by rank: %s)', (byRank) => {
    const figure = figureOf(study, { byRank, sampler: { ...SAMPLER_DEFAULTS.tpe, gamma: 0.4 } });
    const cut = figure.layout.shapes.find(({ name }) => name === 'cut').y0;
    const sides = (name) => new Set(heightsOf(figure, name).map((height) => height > cut));
    expect(sides('below')).toEqual(new Set([direction === 'maximize']));
    expect(sides('above')).toEqual(new Set([direction === 'minimize']));
  });
});

test('the labels of ranked values keep clear of the title, however small the values', () => {
  const trials = completeTrials([0.000496, 0.00124, 0.14, 3.8].map((value, x) => [{ x }, value]));
  const study = experiment([{ space: { x: float(0, 4) }, trials: 4 }], { trials });
  expect(figureOf(study, { byRank: true }).layout.yaxis.ticktext).toEqual(['5e-4', '1e-3', '0.1', '4']);
});

test('the cut can be put after any trial, and put back gives the step’s own settings', () => {
  const own = SAMPLER_DEFAULTS.tpe;
  for (let count = 1; count <= 37; count++) {
    const sampler = withGoodCount(own, own, count, 37);
    const { tpe } = decisionScene(first, { cursor: 37, curveKind: 'marginal', sampler });
    expect(tpe.below).toHaveLength(count);
    expect(withGoodCount(sampler, own, 4, 37)).toEqual(own);
  }
});
