import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fromFragment } from '../../src/formats/link/fragment.ts';
import { textAttributes } from '../../src/formats/link/private-text.ts';
import { linkTo } from '../../src/formats/link/write.ts';
import { columnsOf } from '../../src/ui/views/study/columns.ts';
import { openLink } from '../support/links.ts';
import { experiment, float } from '../support/studies.ts';

const studyOf = (trials, more = {}) =>
  experiment([{ trials: 9, space: { x: float(0, 1) } }], {
    trials: trials.map((trial, number) => ({
      number,
      step: 0,
      params: { x: 0.5 },
      ...(trial.error ? { state: 'failed' } : { state: 'complete', values: [number] }),
      ...trial,
    })),
    ...more,
  });

async function shared(study, picked, place) {
  const { fragment, leftOut } = await linkTo(study, place, picked);
  const opened = await openLink(fragment);
  expect(opened.warning).toBeUndefined();
  return { ...opened, leftOut, payload: JSON.stringify(fromFragment(fragment)) };
}

const heldOut = { rows: 9, tuned: 1, untuned: 2, untunedInFolds: 2, beyondNoise: true };
const numbers = { mb: 3.5, ok: true, none: null, folds: [[1, 'NaN'], []], loss: '-Infinity', heldOut };
const study = studyOf(
  [
    { attrs: { ...numbers, key: 'sk-hunter2', score: 0.5, perFile: { '/home/hunter2.csv': 1 } } },
    { attrs: { key: 'sk-hunter2', score: 'hunter2 was down', perFile: { '/home/hunter2.csv': 2 } } },
    { attrs: { heldOut: { ...heldOut, hunter2: 1 } } },
    { error: 'cannot log in with hunter2' },
    { error: 'marked as failed by hand' },
  ],
  { notes: ['There is no answer from /home/hunter2/study.db.'] },
);
const NAMES = ['key', 'perFile', 'score', 'heldOut', 'why-it-failed', 'import-notes'];

test('numbers travel, and text does not', async () => {
  const { experiment: opened, payload, leftOut } = await shared(study);
  expect(payload).not.toContain('hunter2');
  expect(leftOut).toEqual(NAMES);
  expect(opened.trials.map(({ attrs, error }) => attrs ?? error)).toEqual([
    { ...numbers, score: 0.5 },
    undefined,
    undefined,
    'the reason is left out of links',
    'marked as failed by hand',
  ]);
  expect(textAttributes(opened)).toEqual([]);
});

test('the user is shown each different text', () => {
  expect(textAttributes(study).slice(0, 3)).toEqual([
    { name: 'key', values: ['sk-hunter2'] },
    { name: 'perFile', values: ['{"/home/hunter2.csv":1}', '{"/home/hunter2.csv":2}'] },
    { name: 'score', values: ['hunter2 was down'] },
  ]);
});

test('what is picked travels, and nothing else', async () => {
  for (const text of textAttributes(study))
    expect(textAttributes((await shared(study, [text.name])).experiment)).toEqual([text]);
  expect((await shared(study, NAMES)).experiment).toEqual(study);
});

test('text stays behind however deep it lies, as a value or as a key', () => {
  const wrapped = (value, how) => [[1, value], { a: value }, [value]][how];
  const secret = fc
    .tuple(fc.constantFrom('hunter2', { hunter2: 1 }), fc.array(fc.nat(2), { maxLength: 3 }))
    .map(([core, wraps]) => wraps.reduce(wrapped, core));
  return fc.assert(
    fc.asyncProperty(fc.constantFrom('a', '__proto__', 'heldOut', ''), secret, async (name, value) => {
      const one = studyOf([{ attrs: Object.fromEntries([[name, value]]) }]);
      expect((await shared(one)).payload).not.toContain('hunter2');
      expect((await shared(one, [name])).experiment.trials).toEqual(one.trials);
    }),
  );
});

test('the view does not give away what the trials leave out', async () => {
  const columns = columnsOf(study);
  const only = columns.flatMap(({ id, read }) =>
    study.trials.flatMap((trial) => (read(trial) === undefined ? [] : [[id, read(trial)]])),
  );
  const { id } = columns.find(({ title }) => title.startsWith('perFile'));
  const place = {
    view: 'study',
    filter: { hidden: [], objective: 0, logObjective: false, parameterScale: 'declared', only },
    against: { x: 'value 0', y: id },
    baseline: { source: id },
    sorting: { id, descending: true },
  };
  const plain = await shared(study, [], place);
  expect(plain.payload).not.toContain('hunter2');
  expect(plain.viewState.filter.only).toContainEqual(['attribute mb', 3.5]);
  expect((await shared(study, NAMES, place)).viewState).toEqual(place);
});
