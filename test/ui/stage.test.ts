import { describe, expect, test } from 'vitest';
import { SAMPLER_DEFAULTS } from '../../src/core/samplers/options.ts';
import { runStudy } from '../../src/core/steps/run.ts';
import { withLabels } from '../../src/drawing/plot/labels.ts';
import { PALETTES } from '../../src/drawing/plot/palette.ts';
import { withRanges } from '../../src/drawing/plot/ranges.ts';
import { withChoicesFitted } from '../../src/drawing/plot/text.ts';
import { editStepAt } from '../../src/experiment/edits.ts';
import { parseExperiment } from '../../src/experiment/schema.ts';
import { decisionScene } from '../../src/explain/decision-scene.ts';
import { sceneHeadline } from '../../src/explain/figure-parts.ts';
import { figuresOf, sceneFigure } from '../../src/explain/figures.ts';
import { SENTENCES } from '../../src/explain/parzen/words.ts';
import { scoreText } from '../../src/explain/words.ts';
import { GALLERY } from '../../src/objectives/gallery/gallery.ts';
import { loadObjective } from '../../src/objectives/registry.ts';
import { between, canGlide } from '../../src/ui/plot/motion/between.ts';
import { isPaintable } from '../../src/ui/plot/motion/paintable.ts';
import { choice, experiment, float, int } from '../support/studies.ts';

const run = async (study) => runStudy(study, await loadObjective(study));
const runOf = (formula, space, trials = 30, more = {}) =>
  run(experiment([{ space, trials, ...more }], { objective: { formula } }));
const sceneOf = (study, request = {}) =>
  decisionScene(study, { cursor: study.trials.length, curveKind: 'slice', ...request });
const headlineOf = (study, request?) => {
  const scene = sceneOf(study, request);
  return sceneHeadline(figuresOf(scene), study, scene);
};
const figureOf = (study, request?) => withRanges(sceneFigure(study, sceneOf(study, request), PALETTES.light));
const trace = ({ data }, name) => data.find((candidate) => candidate.name === name);
const textsOf = (figure, width = 680, height = 500) =>
  withLabels(figure, { width, height }).layout.annotations.map(({ text }) => text);

const wall = await run(parseExperiment(GALLERY.find(({ id }) => id === 'wall').plan));
const withAlpha = (range, more = {}) =>
  editStepAt(wall, 40, (step) => ({ ...step, space: { ...step.space, reg_alpha: range }, ...more }));
const wider = withAlpha(float(0, 2));
const short = (number) => Number(number.toPrecision(3));

describe('the headline', () => {
  test('says that the next trial crosses the old bound just when it then does', async () => {
    const said = new Set();
    for (const high of [1.01, 1.05, 1.5, 2]) {
      const study = withAlpha(float(0, high), { trials: 1 });
      const crosses = (await run(study)).trials[40].params.reg_alpha > 1;
      const end = crosses ? 'crosses the old bound' : 'keeps to the old range';
      expect(headlineOf(study)).toBe(`All 40 trials still count, and the next one ${end}`);
      said.add(end);
    }
    expect(said.size).toBe(2);
  });

  test('counts the trials that a narrower range shuts out, or that stock Optuna keeps', () => {
    const outside = wall.trials.filter(({ params }) => params.reg_alpha > 0.8).length;
    expect(headlineOf(withAlpha(float(0, 0.8)))).toBe(
      `${outside} of 40 trials are out of range now, and left out`,
    );
    expect(headlineOf(withAlpha(float(0, 0.8), { sampler: SAMPLER_DEFAULTS.optuna }))).toBe(
      `All 40 trials still count, even the ${outside} out of range`,
    );
    expect(headlineOf(withAlpha(float(2, 3)))).toBe(
      'No earlier trial counts here, so the search starts from scratch',
    );
  });

  test('follows playback: start-up, each result, and each new best', () => {
    expect(headlineOf(wall, { cursor: 3 })).toBe('Trial 3 is random: TPE has 3 of the 10 results it needs');
    for (const { number, params, values } of wall.trials.slice(10)) {
      const isBest = wall.trials.slice(0, number).every((other) => other.values[0] > values[0]);
      expect(headlineOf(wall, { cursor: number })).toBe(
        `Trial ${number} tries ${short(params.reg_alpha)}, and scores ${Number(values[0].toPrecision(4))}${isBest ? ': the best so far' : ''}`,
      );
    }
  });

  test('says what widening gained, that all failed, and what a plain search does', async () => {
    const after = await run(wider);
    const [best] = after.trials.toSorted((a, b) => a.values[0] - b.values[0]);
    expect(headlineOf(after)).toBe(
      `The best trial now lies beyond the old bound, at ${short(best.params.reg_alpha)}`,
    );
    const failed = await runOf('log(x - 5)', { x: float(0, 1) }, 12);
    expect(headlineOf(failed)).toBe('All 12 trials have failed');
    expect(textsOf(figureOf(failed))).toEqual(expect.arrayContaining(['12 failed', 'l: the prior alone']));
    const grid = await runOf('x', { x: int(1, 3) }, 3, { sampler: { kind: 'grid' } });
    expect(headlineOf(grid)).toBe('Every point has been tried');
    expect(headlineOf(grid, { cursor: 1 })).toBe('Trial 1 tries 2, and scores 2');
  });
});

test('a best trial on a bound has a reason only if that bound cannot widen', async () => {
  const stopOf = async (name, range) => sceneOf(await runOf(`-${name}`, { [name]: range }, 40)).stopped;
  expect(await stopOf('x', float(0, 2, { limits: [null, 2] }))).toEqual({
    side: 'high',
    reason: 'that is its limit',
  });
  expect(await stopOf('subsample', float(0.5, 1))).toMatchObject({
    reason: 'the usual libraries go no further',
  });
  expect(await stopOf('x', float(0, 2))).toBeUndefined();
});

test('the star of a what-if is not called a trial, and a tie is not called a win by a margin', () => {
  const request = { cursor: 30, sampler: { ...SAMPLER_DEFAULTS.tpe, gamma: 1, maxBelow: 40 } };
  const { labels } = figureOf(wall, request);
  expect(labels.find(({ on }) => on === 'winner').texts.join()).not.toContain('trial');
  expect(headlineOf(wall, request)).toMatch(/^With these settings, trial 30 would try /);
  expect(SENTENCES.split(wall, sceneOf(wall, request))).toContain('are good, so g is the prior alone');
  expect(scoreText(0.0017612, 0.0017588)).toBe('0.00176, just ahead of the runner-up');
  expect(scoreText(2, 2)).toBe('2, level with the runner-up');
});

test('the curves, the pick and a change of range are named, on a phone too', () => {
  for (const [width, height] of [
    [680, 500],
    [366, 380],
    [1200, 800],
  ]) {
    const texts = textsOf(figureOf(wider, { byRank: true }), width, height).join('|');
    for (const words of [/(^|\|)l(:|\|)/, /\|g(:|\|)/, /next/, /old/, /new/, /before/])
      expect(texts).toMatch(words);
  }
});

test('long choices are broken between words, and many are slanted and still differ', async () => {
  const ticksOf = async (choices) => {
    const figure = figureOf(await runOf('x', { kind: choice(...choices), x: float(0, 1) }, 5));
    return withChoicesFitted(figure, { width: 680, height: 500 }).layout.xaxis;
  };
  const few = ['linear', 'cosine', 'cosine_with_hard_restarts', 'constant', 'polynomial'];
  expect(await ticksOf(few)).toMatchObject({
    tickangle: 0,
    ticktext: few.with(2, 'cosine_with_hard_\nrestarts'),
  });
  const many = Array.from({ length: 20 }, (_, index) => `organisation/encoder-version-3-size-${index}`);
  const { tickangle, ticktext } = await ticksOf(many);
  expect([tickangle, new Set(ticktext).size]).toEqual([-45, 20]);
  for (const text of ticktext) expect(text).toContain('-size-');
});

describe('from one figure to the next', () => {
  const close = (numbers) => numbers.map((number) => expect.closeTo(number, 6));

  test('a curve begins as the old one, ends as the new one, and can be painted on the way', () => {
    const [from, to] = [figureOf(wall), figureOf(withAlpha(float(0, 1.5)))];
    const at = between(from, to, '#000000');
    const [old, first] = [trace(from, 'l'), trace(at(0), 'l')];
    // Each point sets out from the old curve at its own value, or else from the old wall.
    expect(first.x).toEqual(trace(to, 'l').x.map((x) => expect.closeTo(Math.min(x, 1), 2)));
    expect(first.y).toEqual(close(first.x.map((x) => old.y[Math.round(160 * x)])));
    for (const key of ['x', 'y']) expect(trace(at(1), 'l')[key]).toEqual(close(trace(to, 'l')[key]));
    expect(trace(at(0.5), 'l').x.at(-1)).toBeCloseTo(1.25);
    expect(at(0.5).layout.shapes.findLast(({ name }) => name === 'bound').x0).toBeCloseTo(1.25);
    expect(isPaintable(at(0.5))).toBe(true);
  });

  test('a new trial rises from under its row, straight above its pick', () => {
    const [from, to] = [20, 21].map((cursor) => figureOf(wall, { cursor, curveKind: 'marginal' }));
    const placeAt = (share) => {
      const dots = between(
        from,
        to,
        '#000000',
      )(share).data.find(({ customdata }) => customdata?.includes(20));
      return [dots.x, dots.y].map((values) => values[dots.customdata.indexOf(20)]);
    };
    expect(placeAt(0)[0]).toBeCloseTo(trace(from, 'winner').x[0]);
    expect(placeAt(0)[1]).toBeLessThan(from.layout.yaxis.range[0]);
    expect(placeAt(1)).toEqual(close([wall.trials[20].params.reg_alpha, wall.trials[20].values[0]]));
  });

  test('pointing at a trial, or choosing another parameter, moves nothing', () => {
    const figure = figureOf(wall);
    expect(canGlide(figure, figureOf(wall, { kernels: 22 }))).toBe(false);
    expect(canGlide(figure, figureOf(wall, { parameter: 'lr' }))).toBe(false);
    expect(canGlide(figure, figureOf(wider))).toBe(true);
  });
});
