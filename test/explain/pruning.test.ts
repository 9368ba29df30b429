import { expect, test } from 'vitest';
import { PALETTES } from '../../src/drawing/plot/palette.ts';
import { pruningFigure } from '../../src/explain/pruning/figure.ts';
import { pruningScene } from '../../src/explain/pruning/scene.ts';
import { pruningHeadline, pruningOutput, replayNote } from '../../src/explain/pruning/words.ts';
import { isPaintable } from '../../src/ui/plot/motion/paintable.ts';
import { experiment, float, run } from '../support/studies.ts';

const ran = (curves, pruner, more = {}, step = {}) =>
  run(
    experiment([{ space: { x: float(0, 1) }, trials: curves.length, pruner, ...step }], more),
    (_, { number, report }) =>
      curves[number].some((value, index) => report(index + 1, value)) ? 'pruned' : curves[number].at(-1),
  );

const CURVES = [
  [5, 4, 3, 3],
  [6, 5, 1, 0],
  [4, 3.5, 3.2, 3.1],
  [7, 6, 5, 4],
  [Number.NaN, Number.NaN, 1, 1],
];
const halving = { kind: 'halving', minResource: 2, reductionFactor: 2 };
const textOf = (study, number) => pruningOutput(study, number).text;

test('a sentence says why each trial stopped or went on', async () => {
  const study = await ran(CURVES, halving);
  expect(textOf(study, 0)).toContain('rungs at epochs 2 and 4. At the last, it was the first to arrive');
  expect(textOf(study, 2)).toContain('stopped at epoch 4. At the rung at epoch 4, its 3.1 ranks 2nd of 2');
  expect(textOf(study, 3)).toContain('its 6 ranks 4th of 4, and only the best 2 go on: it needed 4 or less.');
  expect(textOf(study, 4)).toContain('It reported NaN');
  expect(pruningOutput(study, 5)).toBeUndefined();

  const upwards = CURVES.map((curve) => curve.map((value) => -value));
  expect(textOf(await ran(upwards, halving, { directions: ['maximize'] }), 3)).toContain(
    'it needed -4 or more',
  );
  const median = await ran(CURVES, { kind: 'median', startupTrials: 2 });
  expect(textOf(median, 1)).toContain('waits for 2 complete trials');
  expect(textOf(median, 3)).toContain(
    'by epoch 1, 7, is worse than 5.5, the median there of 2 complete trials',
  );
});

test('a record that the pruner would not have made is not passed off as its doing', async () => {
  const study = await ran(CURVES, halving);
  const trials = study.trials.with(0, { ...study.trials[0], state: 'pruned', values: undefined });
  expect(textOf({ ...study, trials }, 0)).toContain('The record differs');
});

test('a replay does not guess how a curve that was cut short would end', async () => {
  const study = await ran(CURVES, halving);
  const scene = pruningScene(study, { cursor: 5, pruner: { ...halving, minResource: 3 } });
  expect(scene.curves.map(({ fate }) => fate)).toEqual([
    'finished',
    'unknown',
    'stopped',
    'unknown',
    'unknown',
  ]);
  expect(replayNote(scene)).toContain('3 trials would go on past the last report');
  expect(pruningHeadline(study, scene)).not.toContain('saving');
});

test.each([halving, { kind: 'hyperband', reductionFactor: 2 }, { kind: 'median', startupTrials: 2 }])(
  'with three workers, every trial under $kind is explained as it ended, and can be drawn in a drag',
  async (pruner) => {
    const curves = Array.from({ length: 25 }, (_, trial) =>
      Array.from({ length: 8 }, (_, epoch) => ((trial * 7) % 11) + ((trial * 5) % 13) / (epoch + 1)),
    );
    const study = await ran(curves, pruner, {}, { workers: 3 });
    for (const { number, state, intermediate } of study.trials) {
      const scene = pruningScene(study, { cursor: number });
      expect(scene.checks.find(({ stops }) => stops)?.step).toBe(
        state === 'pruned' ? intermediate.length : undefined,
      );
      for (const { step, cut } of scene.checks)
        expect(scene.cuts.find((one) => one.step >= step).cut).toBe(cut);
      expect(isPaintable(pruningFigure(study, scene, PALETTES.light))).toBe(true);
    }
  },
);
