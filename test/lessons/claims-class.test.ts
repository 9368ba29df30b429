import { describe, expect, test } from 'vitest';
import { PALETTES } from '../../src/drawing/plot/palette.ts';
import { COURSE } from '../../src/lessons/course/course.ts';
import { pictureFigure } from '../../src/lessons/figures/picture.ts';
import { handoutOf, worksheetOf } from '../../src/lessons/handout.ts';
import { factsIn } from '../../src/lessons/markup.ts';
import { coverOf } from '../../src/lessons/pictures/cover.ts';
import { columnsOf } from '../../src/lessons/pictures/pictures.ts';
import { FAULT_OPTIONS } from '../../src/lessons/practice/fault.ts';
import { roundOf } from '../../src/lessons/practice/rounds.ts';
import { median, overSeeds, shareOf, stagesOf } from '../support/lessons.ts';

test.each([...COURSE.keys()])(
  'each solution of %s meets its check, and prints with figures and numbers',
  async (id) => {
    for (const whole of stagesOf(id)) {
      // The races themselves are run in full where their claims are tested.
      const check = whole.check.map((one) => (one.fact === 'seeds' ? { ...one, atLeast: 2 } : one));
      const stage = { ...whole, seeds: 2, check };
      const { done, facts, printed, work } = await handoutOf(stage);
      expect([done, factsIn(stage.explanation).filter((name) => !facts.has(name))]).toEqual([true, []]);
      expect(printed.length).toBeGreaterThan(0);
      for (const { picture, study } of printed) {
        const figure = pictureFigure(picture, stage, { ...work.setting, experiment: study }, PALETTES.light);
        expect(figure.data.some(({ x }) => x?.length > 1)).toBe(true);
      }
    }
  },
);

test('a part without a solution prints no explanation', async () => {
  expect((await handoutOf({ ...stagesOf('ranges')[0], solution: undefined })).done).toBe(false);
});

const figuresOf = (stage, { printed, work }) =>
  printed.map(({ picture, study }) =>
    pictureFigure(picture, stage, { ...work.setting, experiment: study }, PALETTES.light),
  );

const drawnIn = (figures) =>
  figures.flatMap(({ data }) => data.filter(({ x }) => x?.length > 0).map(({ name }) => name));

test.each([
  ['optimiser', 0, 'curve'],
  ['ratio', 0, 'winner'],
  ['improvement', 1, 'expected improvement'],
  ['lucky', 0, 'reruns'],
  ['explore', 0, 'Balanced'],
])('the worksheet of %s leaves out what its notes give away', async (id, part, answer) => {
  const stage = { ...stagesOf(id)[part], seeds: 2 };
  const [blank, solved] = [
    figuresOf(stage, await worksheetOf(stage)),
    figuresOf(stage, await handoutOf(stage)),
  ];
  expect(blank).toHaveLength(1);
  expect(drawnIn(solved)).toContain(answer);
  expect(drawnIn(blank)).not.toContain(answer);
});

test('Show me picks no candidate in the learner’s name', async () => {
  expect((await handoutOf(stagesOf('ratio')[0])).facts.get('guess')).toBe('none');
});

test('variants side by side share one scale of results', async () => {
  const [stage] = stagesOf('stepwise');
  const [first, second] = (await columnsOf(['best'], stage, [0, 1], {})).map(({ pictures, study }) =>
    pictureFigure(pictures[0], stage, { experiment: study, view: {} }, PALETTES.light),
  );
  expect(first.data).not.toEqual(second.data);
  expect(first.layout.yaxis).toEqual(second.layout.yaxis);
});

test('the dip that no trial has found is in the picture', async () => {
  const stage = stagesOf('explore')[1];
  const [{ layout }] = figuresOf(stage, await worksheetOf(stage));
  expect([layout.yaxis.type, layout.yaxis.range[0] < 0]).toEqual(['linear', true]);
});

test('kernels have a row of their own, which they fill, and they add up to l and g', async () => {
  const stage = stagesOf('split')[1];
  const [{ data, layout }] = figuresOf(stage, await handoutOf(stage));
  const bumps = data.filter(({ yaxis }) => yaxis === 'y3');
  const heights = bumps.filter(({ name }) => name === 'kernel').map(({ y }) => Math.max(...y));
  expect(heights).toHaveLength(30);
  expect(median(heights)).toBeGreaterThan(layout.yaxis3.range[1] / 4);
  const [l, g] = ['l', 'g'].map((wanted) => data.find(({ name }) => name === wanted).y);
  for (const at of l.keys())
    expect(bumps.reduce((sum, { y }) => sum + y[at], 0)).toBeCloseTo(l[at] + g[at], 4);
});

test('every lesson has a picture of its own', async () => {
  const covers = await Promise.all([...COURSE.keys(), 'practice/pick', 'practice/fault'].map(coverOf));
  for (const { dots } of covers) expect(dots.length).toBeGreaterThanOrEqual(10);
  expect(new Set(covers.map((cover) => JSON.stringify(cover))).size).toBe(covers.length);
});

describe('practice', () => {
  test('a round’s answer is where l/g is highest; rounds differ, and the highest l is often wrong', async () => {
    const rounds = await overSeeds(30, (seed) => roundOf('pick', String(seed)));
    const letterBy = ({ scene }, measure) => {
      const inOrder = scene.tpe.model.candidates.toSorted((a, b) => a.params.x - b.params.x).map(measure);
      return 'ABCD'[inOrder.indexOf(Math.max(...inOrder))];
    };
    for (const round of rounds)
      expect(round.answer).toBe(letterBy(round, (one) => one.logBelow - one.logAbove));
    expect(new Set(rounds.map(({ answer }) => answer)).size).toBe(4);
    expect(new Set(rounds.map(({ experiment }) => experiment.objective.formula)).size).toBe(30);
    expect(
      shareOf(rounds, (round) => round.answer !== letterBy(round, (one) => one.logBelow)),
    ).toBeGreaterThan(0.1);
    expect((await roundOf('pick', '0')).scene).toEqual(rounds[0].scene);
  });

  test('every fault comes up, and shows in the trials', async () => {
    const rounds = await overSeeds(40, (seed) => roundOf('fault', String(seed)));
    expect(new Set(rounds.map(({ answer }) => answer))).toEqual(new Set(FAULT_OPTIONS));
    for (const { answer, finding, experiment } of rounds) {
      const name = finding?.parameter ?? 'a';
      const { low, high } = experiment.steps[0].space[name];
      const complete = experiment.trials.filter(({ values }) => values);
      const [best] = complete.toSorted((a, b) => a.values[0] - b.values[0]);
      const fromWall = Math.min(best.params[name] - low, high - best.params[name]) / (high - low);
      expect(complete.length < 70).toBe(answer === 'Part of a range fails');
      if (answer !== 'A parameter does nothing')
        expect(fromWall < 0.1).toBe(/too soon|log scale/.test(answer));
    }
  });
});
