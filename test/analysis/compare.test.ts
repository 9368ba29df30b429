import { describe, expect, test } from 'vitest';
import { compare, tableOf } from '../../src/analysis/compare/comparison.ts';
import { summarise } from '../../src/analysis/compare/summary.ts';
import { parameterFigure } from '../../src/drawing/figures/compare/parameter.ts';
import { resultPictures } from '../../src/drawing/figures/compare/results.ts';
import { PALETTES } from '../../src/drawing/plot/palette.ts';
import { comparisonPicture, toComparisonReport } from '../../src/report/comparison.ts';
import { scattered, times } from '../support/optuna.ts';
import { choice, completeTrials, experiment, float, int } from '../support/studies.ts';

const unit = { x: float(0, 1) };

function studyOf(title, rows, { space = unit, source = undefined, each = () => ({}), ...more } = {}) {
  const trials = completeTrials(rows).map((trial) => ({ ...trial, ...each(trial.number) }));
  const study = experiment([{ space, trials: Math.max(1, rows.length) }], { title, trials, ...more });
  // A summary travels and is stored as JSON.
  return JSON.parse(JSON.stringify(summarise(study, source)));
}

const ofValues = (title, values, more = {}) =>
  studyOf(
    title,
    values.map((value, n) => [{ x: scattered(n) }, value]),
    more,
  );

/** One point, run five times. The results' standard deviation is 0.1 × √2.5. */
const repeated = (title, best) =>
  studyOf(
    title,
    times(5, (n) => [{ x: 0.5 }, best + 0.1 * n]),
  );

const traceOf = (figure, name) => figure.data.find((trace) => trace.name === name);
const drawn = (comparison) =>
  resultPictures(comparison).map(({ pictures }) => pictures.map(({ draw }) => draw(PALETTES.light)));

describe('a difference is real only beyond known noise', () => {
  const margin = 2 * Math.SQRT2 * 0.1 * Math.sqrt(2.5);

  test.each([
    [margin * 1.02, true, '“a” is better.'],
    [margin * 0.98, false, '“a” leads, but that may be noise.'],
  ])('a gap of %f', (gap, isReal, answer) => {
    const comparison = compare([repeated('b', 1 + gap), repeated('a', 1)]);
    expect(comparison).toMatchObject({ answer, standings: [{ leader: 'a', isReal }, undefined] });
    expect(comparison.standings[0].margin).toBeCloseTo(margin, 9);
  });

  test('no gap is, where the noise of one study is not known', () => {
    const { answer, sentences, standings } = compare([repeated('a', 1), ofValues('b', [90, 95, 99])]);
    expect([answer, standings[1].isReal]).toEqual(['“a” leads, but the noise is not known.', undefined]);
    expect(sentences[1]).toContain('the trials of “b” give no measure');
  });

  test('more draws of the same noise earn no lead, and the equal budget is told', () => {
    const [few, many] = [repeated('few', 1.5), repeated('many', 1)];
    expect(compare([few, many]).standings[0].isReal).toBe(true);
    const { standings, sentences } = compare([few, { ...many, trials: 500, luck: 0.48 }]);
    expect(standings[0].isReal).toBe(false);
    expect(sentences[2]).toContain('after 5, as many as “few” has, it stood at 1');
  });

  test('a formula without noise makes any gap real, and close values are told apart', () => {
    const more = { objective: { formula: 'x' } };
    const { answer, sentences } = compare([ofValues('a', [1.00002], more), ofValues('b', [1.00001], more)]);
    expect([answer, sentences[0]]).toEqual([
      '“b” is better.',
      '“b” reached 1.00001, against 1.00002 for “a”.',
    ]);
  });
});

test('the best is feasible and finite, and goes by the direction', () => {
  const more = { directions: ['maximize'], each: (n) => ({ constraints: [n === 1 ? 1 : 0] }) };
  const { results } = ofValues('a', [2, 9, 1, Infinity, 5, 3], more);
  expect(results[0]).toMatchObject({
    best: { trial: 4, value: 5 },
    byTrial: [
      [0, 2],
      [4, 5],
    ],
    quartiles: [3.5, 2.5, 1.75],
  });
  expect(compare([ofValues('b', [4], more), ofValues('a', [5], more)]).standings[0].leader).toBe('a');
});

test('time counts overlapping trials once, in the order that they end, and leaves out pauses', () => {
  const runs = [
    ['00:00:00', 10],
    ['00:00:02', 3],
    ['09:00:00', 4],
  ];
  const each = (n) => ({ started: `2024-01-01T${runs[n][0]}`, seconds: runs[n][1] });
  const { seconds, results } = ofValues('a', [2, 3, 1], { each });
  expect([seconds, ...results[0].byTime.flat()]).toEqual([14, 5, 3, 10, 2, 14, 1]);
  expect(ofValues('a', [2, 3, 1], { each: () => ({ seconds: 2 }) }).seconds).toBe(6);
});

test('different directions are named, and never share a plot', () => {
  const studies = [ofValues('down', [1, 2]), ofValues('up', [1, 2], { directions: ['maximize'] })];
  for (const comparison of [compare(studies), compare(studies, true)]) {
    expect(comparison.answer).toBe('These studies have different directions.');
    expect(comparison.sentences[0]).toBe('“down”: minimize; “up”: maximize.');
    expect(comparison.standings).toEqual([undefined, undefined]);
    expect(drawn(comparison).map(([{ legend }]) => legend.map(({ label }) => label))).toEqual([
      ['down'],
      ['up'],
    ]);
  }
});

test('objectives of different names or formulas are kept apart, unless the user says they are one', () => {
  const [a, b] = [ofValues('a', [1], { names: ['rmse'] }), ofValues('b', [2], { names: ['mae'] })];
  expect(compare([a, b])).toMatchObject({
    answer: 'These studies have different objectives.',
    objectivesDiffer: true,
  });
  expect(compare([a, b], true).notes).toEqual([
    'Taken as one objective: minimize rmse in “a”; minimize mae in “b”.',
  ]);
  expect(compare([a, ofValues('c', [2], { names: ['value'] })]).notes[0]).toContain('no name in “c”');
  const formulas = ['x', '2 * x'].map((formula) => ofValues(formula, [1], { objective: { formula } }));
  expect(compare(formulas).groups).toHaveLength(2);
});

test('namesakes get names of their own', () => {
  const studies = ['a.db', 'b.db', 'b.db'].map((source) => ofValues('s', [1], { source }));
  expect(compare(studies).members.map(({ name }) => name)).toEqual(['s (a.db)', 's (b.db)', 's (b.db) (2)']);
});

test('several objectives go by the joint Pareto front', () => {
  const more = { directions: ['minimize', 'maximize'] };
  const pairs = (title, flat) =>
    ofValues(
      title,
      times(flat.length / 2, (n) => flat.slice(2 * n, 2 * n + 2)),
      more,
    );
  const comparison = compare([pairs('a', [1, 1, 3, 5, 4, 4]), pairs('b', [2, 0.5, 2.5, 2, 5, 9])]);
  expect(comparison.sentences[0]).toContain('2 of 2 for “a” and 2 of 3 for “b”');
  expect(tableOf(comparison, 1).results[0]).toEqual(['Best value', '1 / 5', '2 / 9']);
  expect(tableOf(comparison, 1).parameters[0][2]).toBe('trial 2, by objective 2');
});

describe('parameters', () => {
  const linear = studyOf(
    'linear',
    times(50, (n) => [{ lr: n / 50, kind: 'ab'[n % 2], same: 1 }, Math.abs(n - 35) + 100 * (n % 2)]),
    { space: { same: choice(1, 2), lr: float(0, 1), kind: choice('a', 'b') } },
  );
  const log = studyOf(
    'log',
    times(50, (n) => [{ lr: 10 ** (-n / 10), kind: 'c', same: 2, depth: 1 + (n % 3) }, Math.abs(n - 30)]),
    {
      space: {
        same: choice(2, 1),
        lr: float(1e-5, 1, { log: true }),
        kind: choice('b', 'c'),
        depth: int(1, 3),
      },
    },
  );
  const comparison = compare([linear, log]);
  const figureOf = (name) =>
    parameterFigure(
      comparison,
      comparison.parameters.find((one) => one.name === name),
      PALETTES.light,
    );
  const peakOf = (figure, study) => {
    const { x, y } = traceOf(figure, `good trials of ${study}`);
    return x[y.indexOf(Math.max(...y))];
  };

  test('what changed is told, and comes first', () => {
    expect(comparison.parameters.map(({ name, change }) => [name, change])).toEqual([
      ['lr', '[0, 1] in “linear”; [1e-5, 1], log in “log”'],
      ['kind', '{a, b} in “linear”; {b, c} in “log”'],
      ['depth', 'not used in “linear”; [1, 3] in “log”'],
      ['same', undefined],
    ]);
  });

  test('share one axis, on which each density peaks at its good trials', () => {
    const lr = figureOf('lr');
    expect(lr.layout.xaxis.type).toBe('log');
    expect(Math.log10(peakOf(lr, 'linear') / 0.7)).toBeCloseTo(0, 0);
    expect(Math.log10(peakOf(lr, 'log'))).toBeCloseTo(-3, 0);
    const kind = figureOf('kind');
    const choiceAt = (study) => kind.layout.xaxis.ticktext[Math.round(peakOf(kind, study)) + 0];
    expect([choiceAt('linear'), choiceAt('log')]).toEqual(['a', 'c']);
    expect(figureOf('depth').data.filter(({ name }) => name.endsWith('linear'))).toEqual([]);
  });
});

test('any two of these awkward studies make a report, in which their text stays text', () => {
  const failed = { each: () => ({ state: 'failed', values: undefined }) };
  const awkward = [
    ofValues('<script>none</script>', []),
    ofValues('failed', [1, 2], failed),
    ofValues('one', [0]),
    ofValues('level', [3, 3, 3]),
    ofValues('huge', [1e300, -1e300, 1e-300, Infinity]),
    ofValues('decades', [1e-9, 1e9, 1, 2], { each: () => ({ seconds: 0 }) }),
    ofValues('pair', [[1, 2]], { directions: ['minimize', 'minimize'] }),
    studyOf('words', [[{ x: '<script>' }, 1]], { space: { x: choice('<script>', null, 0.5) } }),
    studyOf('point', [[{ x: 2, ['__proto__']: 1 }, 1]], {
      space: { x: int(2, 2), ['__proto__']: int(1, 9, { log: true }) },
    }),
  ];
  for (const a of awkward)
    for (const b of awkward) {
      const comparison = compare([a, b]);
      const html =
        toComparisonReport(comparison).replace(/url\(.*?\)/, '') + comparisonPicture(comparison).svg;
      expect(html, `${a.name} and ${b.name}`).not.toMatch(/NaN|undefined|Infinity|<script/);
    }
  expect(compare(awkward.slice(0, 2)).answer).toBe('No study has a result yet.');
  expect(compare(awkward.slice(1, 3))).toMatchObject({
    answer: 'Only “one” has a result.',
    notes: [expect.stringContaining('2 failed')],
  });
});

test('a summary does not grow with the study', () => {
  const size = (count) =>
    JSON.stringify(
      ofValues(
        'a',
        times(count, (n) => (scattered(n) - 0.3) ** 2),
      ),
    ).length;
  expect(size(6000)).toBeLessThan(1.1 * size(1500));
});

test('a study with a generated name and its copy get short labels that differ', () => {
  const name = 'no-name-a66e833a-d193-4cee-90b0-b3b1a3cfb137';
  const { answer } = compare([ofValues(name, [2]), ofValues(`${name}-fixed-1c3259`, [1])]);
  expect(answer).toMatch(/^“no-name-a66e833a…-fixed-1c3259” leads/);
});

test('a leader within one objective is not said to lead the studies of another', () => {
  const studies = [1, 2, 0].map((value) =>
    ofValues(`s${value}`, [value], { names: [value ? 'mae' : 'rmse'] }),
  );
  expect(compare(studies).sentences.at(-1)).toMatch(/^Of “s1” and “s2”: “s1” leads/);
});
