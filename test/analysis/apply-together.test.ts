import { expect, test } from 'vitest';
import { withFixes } from '../../src/analysis/findings/apply.ts';
import { withUnknownLimitMarked } from '../../src/analysis/findings/caveats.ts';
import { widened } from '../../src/core/space/reach.ts';
import { asRun, changesAhead } from '../../src/experiment/changes-ahead.ts';
import { experimentFromJson, experimentToJson } from '../../src/experiment/file.ts';
import { carryOver } from '../../src/formats/python/carry-over.ts';
import { finding, importedStudy } from '../support/fixes.ts';
import { choice, experiment, float, int, run } from '../support/studies.ts';

const space = { x: float(1, 100), num_leaves: int(4, 20), z: float(0, 1) };
const study = importedStudy(
  space,
  [1, 2, 3].map((x) => [{ x, num_leaves: 9, z: x / 4 }, x]),
);
const raise = finding('x', { range: float(1, 200), tests: [{ x: 150, num_leaves: 9, z: 0.25 }] });
const log = finding('x', { range: float(1, 100, { log: true }) });
const narrow = finding('num_leaves', { range: int(12, 20) });
const hold = finding('z', { hold: { z: 0.5 } });

test.each([
  ['together', (all) => withFixes(study, all)],
  ['in the other order', (all) => withFixes(study, all.toReversed())],
])('fixes applied %s all hold, in one step, and their tests obey them', (_, apply) => {
  const mended = experimentFromJson(experimentToJson(apply([raise, log, narrow, hold])));
  expect(mended.steps).toHaveLength(2);
  expect(mended.steps[1].space).toEqual({
    x: float(1, 200, { log: true }),
    num_leaves: int(12, 20),
    z: float(0.5, 0.5, { idle: true }),
  });
  const { tests, mends } = changesAhead(mended);
  expect(tests).toEqual([{ x: 150, num_leaves: 12, z: 0.5 }]);
  expect(mends).toHaveLength(4);
  expect(asRun(mended)).toEqual(study);
});

test('a later fix keeps the reasons and the tests of an earlier one, until trials have run', async () => {
  const mended = withFixes(withFixes(study, [raise]), [hold]);
  const { mends, tests } = changesAhead(mended);
  expect(mends.map(({ reason }) => reason)).toEqual([raise.message, hold.message]);
  expect(tests).toHaveLength(1);
  const ran = await run(mended, ({ x }) => x);
  expect(ran.trials[3]).toMatchObject({ state: 'complete', params: { x: 150 } });
  expect(ran.steps[1].mends).toHaveLength(2);
  expect(carryOver(ran)).toEqual({ snippets: [], notes: [] });
  expect(changesAhead(withFixes(ran, [narrow])).mends).toHaveLength(1);
});

test('only a bound that moves out to where no limit is known asks to be checked', () => {
  const cautionOf = (one) => withUnknownLimitMarked(study, one).mend.caution;
  expect(cautionOf(raise)).toBe('No limit is known for x: check that your code accepts 200.');
  expect([log, finding('num_leaves', { range: int(2, 20) })].map(cautionOf)).toEqual([undefined, undefined]);
});

test('trials that no storage has get the changed lines, and are sent to the script', () => {
  const local = { ...study, steps: [{ ...study.steps[0], ended: 'trials' }] };
  const { snippets, notes } = carryOver(withFixes(local, [log]));
  expect(snippets.map(({ code }) => code)).toEqual([
    'trial.suggest_float("x", 1, 100, log=True)  # was 1, 100',
  ]);
  expect(notes[0]).toContain('--to python');
});

test('choices that several fixes remove or add are all removed or added', () => {
  const sizes = importedStudy({ size: choice(8, 16, 32, 64) }, [[{ size: 64 }, 1]]);
  const mends = [
    [16, 32, 64],
    [8, 16, 32, 64, 128],
    [8, 32, 64],
  ].map((choices) => finding('size', { range: choice(...choices) }));
  expect(withFixes(sizes, mends).steps.at(-1).space.size.choices).toEqual([32, 64, 128]);
});

test.each([
  ['max_depth', 'int', 3, 12, 20, 'CatBoost takes no depth above 16: check that your code accepts 20.'],
  ['max_depth', 'int', 3, 8, 13, undefined],
  ['max_depth', 'int', 3, 30, 50, undefined],
  ['top_rate', 'float', 0.1, 0.5, 0.9, expect.stringContaining('top_rate + other_rate')],
])(
  'a fix of %s, %s from %d to %d, up to %d, tells of a rule that it may break',
  (name, type, low, high, to, caution) => {
    const range = { type, low, high };
    const finding = { parameter: name, step: 0, mend: { label: '', range: widened(name, range, 'high') } };
    const { mend } = withUnknownLimitMarked(experiment([{ space: { [name]: range }, trials: 1 }]), finding);
    expect([mend.range.high, mend.caution]).toEqual([to, caution]);
  },
);
