import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../src/core/errors.ts';
import { exactText } from '../../src/core/format.ts';
import { explainTrial } from '../../src/core/steps/explain.ts';
import { stuckTrials, withoutRunningTrials } from '../../src/experiment/leave-out.ts';
import { parseExperiment } from '../../src/experiment/schema.ts';
import { openFile } from '../../src/formats/open.ts';
import { assumedSampler } from '../../src/formats/optuna/assumed-sampler.ts';
import { importStudy } from '../../src/formats/optuna/import-study.ts';
import {
  asJournal,
  choices,
  databaseOf,
  floats,
  imported,
  ints,
  journalOf,
  journalRecords,
  open,
  scattered,
  times,
} from '../support/optuna.ts';

const trial = (n, more = {}) => ({ params: { x: [scattered(n), floats(0, 1)] }, value: n, ...more });

describe('a journal', () => {
  test('whose line 100, the last, is cut short gives 99 lines and says so', async () => {
    const text = journalOf(times(33, trial));
    expect(text.trimEnd().split('\n')).toHaveLength(100);
    const { trials, notes } = await imported(text.slice(0, -20));
    expect(trials.map(({ state }) => state)).toEqual([...Array(32).fill('complete'), 'running']);
    expect(notes).toContain('Line 100, the last, is cut short; the 99 lines before it were read.');
  });

  test('with a damaged line in the middle is refused with its number', async () => {
    const lines = journalOf(times(3, trial)).split('\n');
    await expect(open(lines.with(4, lines[4].slice(0, 9)).join('\n'))).rejects.toThrow(
      /^line 5 of this journal is damaged/,
    );
    await expect(open(lines.with(2, '{"op_code":5,"trial_id":0}').join('\n'))).rejects.toThrow(/^line 3 /);
  });

  test('reads the same with a BOM, CRLF and empty lines', async () => {
    // Long enough to be read in two pieces.
    const text = journalOf(times(4000, trial));
    expect(await imported(`\ufeff${text.replaceAll('\n', '\r\n\r\n')}`)).toEqual(await imported(text));
  });

  test('is read in pieces, and the trials at their seams arrive whole', async () => {
    const bytes = new TextEncoder().encode(journalOf(times(7000, trial)));
    const lengths = [];
    const read = (position, length) => {
      lengths.push(length);
      return bytes.subarray(position, position + length);
    };
    const { studies } = await openFile({ name: 'long.log', file: { size: bytes.length, read } });
    const { trials } = importStudy(await studies[0].read()).experiment;
    expect(Math.max(...lengths)).toBeLessThan(bytes.length / 2);
    expect(trials.map(({ params, values }) => [params.x, ...values])).toEqual(
      times(7000, (n) => [scattered(n), n]),
    );
  });

  test('ignores a second study of one name, writes to a finished trial and a refused distribution', async () => {
    const [create, ...rest] = journalRecords([trial(0), { params: { x: [1, ints(0, 5)] }, state: 'FAIL' }]);
    const late = { op_code: 6, trial_id: 0, state: 3, values: null };
    const other = [
      { ...create, study_name: 'other' },
      { op_code: 4, study_id: 1, datetime_start: null },
    ];
    const text = asJournal([create, create, ...rest, late, { op_code: 10 }, ...other]);
    expect((await open(text)).studies.map(({ name, trials }) => [name, trials])).toEqual([
      ['study', 2],
      ['other', 1],
    ]);
    const { trials, notes } = await imported(text);
    expect(trials.map(({ state, params }) => [state, Object.keys(params)])).toEqual([
      ['complete', ['x']],
      ['failed', []],
    ]);
    expect(notes).toContain('Optuna refused a change');
  });
});

describe('a database', () => {
  test('of an early schema gives its infinities and NaN reports', async () => {
    const bytes = await databaseOf(
      { a: [trial(0, { value: -3.4028234663852886e38 })] },
      'INSERT INTO trial_intermediate_values VALUES (1, 2, NULL), (1, 0, 9e999)',
    );
    expect((await imported(bytes)).trials[0]).toMatchObject({
      values: [-Infinity],
      intermediate: [
        [0, Infinity],
        [2, Number.NaN],
      ],
    });
  });

  test('older than schema 2.6 gets the upgrade command', async () => {
    const bytes = await databaseOf({}, "UPDATE alembic_version SET version_num = 'v2.4.0.a'");
    await expect(open(bytes)).rejects.toThrow(/v2\.4\.0\.a.*optuna storage upgrade --storage/);
  });

  test('that is cut short, damaged or not from Optuna is refused with the cause', async () => {
    const bytes = await databaseOf({ a: times(200, trial) });
    for (const length of [20, 4096, bytes.length - 1])
      await expect(imported(bytes.slice(0, length))).rejects.toThrow('cut short');
    await expect(imported(bytes.slice().fill(255, 20_000))).rejects.toThrow(/database is damaged/);
    await expect(open(await databaseOf({}, 'DROP TABLE trials'))).rejects.toThrow("none of Optuna's tables");
    await expect(imported(await databaseOf({ a: [] }))).rejects.toThrow('has no trials yet');
  });

  test('in WAL mode warns when nobody could look for its -wal file', async () => {
    const bytes = (await databaseOf({ a: [trial(0)] })).fill(2, 18, 20);
    expect((await imported(bytes)).notes).toContain('ending in -wal');
    expect((await (await open(bytes, new Uint8Array())).studies[0].read()).notes.size).toBe(0);
  });
});

test.each([
  ['', /empty/],
  ['Dear diary,\ntoday I tuned nothing.', /not of a kind that can be opened/],
  ['name,city\nAda,London', /table of trials/],
  [new Uint8Array([0x50, 0x4b, 3, 4, 0xff, 0xfe]), /not a readable xlsx/],
  [new Uint8Array([0x61, 0xff, 0xfe]), /not UTF-8 text/],
  ['{"version": 1, "steps": [', /not valid JSON/],
])('an unrelated file is refused with what can be opened: %j', async (content, message) => {
  const error = await open(content).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});

test('attributes, times and metric names arrive from a database and from a journal', async () => {
  const attr = '{"seed": 18446744073709551615, "folds": [0.5, NaN]}';
  const database = await databaseOf(
    { a: [trial(0)] },
    `INSERT INTO trial_user_attributes VALUES (1, '__proto__', '${attr}', 1);
     INSERT INTO study_system_attributes VALUES (0, 'study:metric_names', '["loss"]');
     UPDATE trials SET datetime_start = '1970-01-01 00:00:01.000000', datetime_complete = '1970-01-01 00:00:03.500000'`,
  );
  const journal = journalOf([trial(0, { start: 1, end: 3.5 })])
    .split('\n')
    .toSpliced(2, 0, `{"op_code":8,"trial_id":0,"user_attr":{"__proto__":${attr}}}`)
    .toSpliced(1, 0, '{"op_code":3,"study_id":0,"system_attr":{"study:metric_names":["loss"]}}');
  for (const file of [database, journal.join('\n')]) {
    const { names, trials } = await imported(file);
    expect(names).toEqual(['loss']);
    expect(trials[0]).toMatchObject({ started: '1970-01-01T00:00:01.000Z', seconds: 2.5 });
    expect(Object.entries(trials[0].attrs)).toEqual([
      ['__proto__', { seed: '18446744073709551615', folds: [0.5, 'NaN'] }],
    ]);
  }
});

test('old distribution names are read', async () => {
  const old = (name, attributes) => [
    2,
    JSON.stringify({ name: `${name}Distribution`, attributes: { low: 1, high: 5, ...attributes } }),
  ];
  const params = {
    a: old('Uniform'),
    b: old('LogUniform'),
    c: old('DiscreteUniform', { q: 0.5 }),
    d: old('IntUniform', { step: 1 }),
    e: old('IntLogUniform', { step: 1 }),
  };
  const range = { low: 1, high: 5 };
  expect((await imported(journalOf([{ params }]))).steps[0].space).toEqual({
    a: { type: 'float', ...range },
    b: { type: 'float', ...range, log: true },
    c: { type: 'float', ...range, step: 0.5 },
    d: { type: 'int', ...range },
    e: { type: 'int', ...range, log: true },
  });
});

test('odd choices and huge integers arrive, each with a note', async () => {
  const odd = choices('?').replace(
    '"?"',
    'NaN, null, [64, 32], 1, 1.0, 18446744073709551615, 18446744073709551614, 1, [{"a": 1}]',
  );
  const { steps, trials, notes } = await imported(
    journalOf(times(9, (n) => ({ params: { odd: [n, odd], seed: [2 ** 60, ints(0, 2 ** 63)] } }))),
  );
  expect(trials.map(({ params }) => exactText(params.odd))).toEqual([
    'nan',
    'None',
    '(64, 32)',
    '1',
    '1.0',
    '"18446744073709551615"',
    '"18446744073709551614"',
    '1',
    JSON.stringify('[{"a":1}]'),
  ]);
  expect(steps[0].space.seed).toEqual({ type: 'float', low: 0, high: 2 ** 63 });
  for (const text of [
    'hold dicts',
    'read as tuples',
    'more than once',
    'too large to hold',
    'became a float range',
  ])
    expect(notes).toContain(text);
});

test('a waiting trial is left out and the gap closed; a complete one without a value fails; both are said', async () => {
  const bytes = await databaseOf({
    a: [trial(0), { params: {}, state: 'WAITING' }, trial(2), trial(3, { value: null })],
  });
  const { trials, notes } = await imported(bytes);
  expect(trials.map(({ number, state }) => [number, state])).toEqual([
    [0, 'complete'],
    [1, 'complete'],
    [2, 'failed'],
  ]);
  for (const text of [
    '1 waiting trial',
    "the file's trial 2, which is trial 1 here",
    'marked as failed: trial 3',
  ])
    expect(notes).toContain(text);
});

test('a clock set back does not make earlier trials pending', async () => {
  const { trials } = await imported(
    journalOf([100, 102, 0, 2].map((start, n) => trial(n, { start, end: start + 1 }))),
  );
  expect(trials.filter(({ pending }) => pending)).toEqual([]);
});

test('three stuck trials weigh on the model until they are left out', async () => {
  const written = times(20, (n) =>
    trial(n, { start: n, end: n + 1.5, ...([2, 5, 11].includes(n) && { state: 'RUNNING' }) }),
  );
  const { notes: _, ...opened } = await imported(journalOf(written));
  expect(stuckTrials(opened).map(({ number }) => number)).toEqual([2, 5, 11]);
  expect(explainTrial(opened, 20).decision.above).toHaveLength(18);
  const cleaned = parseExperiment(withoutRunningTrials(opened));
  expect(explainTrial(cleaned, 17).decision.above).toHaveLength(15);
  expect(cleaned.steps[0].trials).toBe(17);
  expect(cleaned.trials[3]).toMatchObject({ values: [4], pending: [2] });
});

describe("Rustuna's journal", () => {
  const fixture = (name) => imported(readFileSync(`test/fixtures/studies/${name}.log`));

  test('has its infinities in quotes', async () => {
    const { trials } = await fixture('rustuna-infinity');
    expect(trials.slice(1, 4).map(({ values }) => values)).toEqual([[Infinity], [-Infinity], undefined]);
  });

  test('keeps the choices of an added trial apart from it', async () => {
    const { trials, steps, notes } = await fixture('rustuna-added');
    expect(trials.slice(0, 4).map(({ params }) => params.c)).toEqual(['bb', 'a', 'bb', 'a']);
    expect(steps.map(({ space }) => space.c.choices)).toEqual([['a', 'bb']]);
    expect(notes).not.toContain('refused');
  });
});

test("a study that is younger than its database is dated by its trials' marks", async () => {
  const bytes = await databaseOf(
    { first: [trial(0)], unmarked: [trial(0)], marked: [trial(0)] },
    `UPDATE version_info SET library_version = '4.9.0'; UPDATE studies SET study_id = study_id + 1;
     UPDATE trials SET study_id = study_id + 1; UPDATE study_directions SET study_id = study_id + 1;
     INSERT INTO trial_system_attributes VALUES (1, 'tpe:relative_params:0', '""', 1), (3, 'tpe:relative_params:0', '""', 2)`,
  );
  const studies = await Promise.all((await open(bytes)).studies.map((study) => study.read()));
  expect(studies.map(assumedSampler)).toMatchObject([
    { multivariate: true, bandwidth: 'scott' },
    { multivariate: false, bandwidth: 'scott' },
    { multivariate: true, bandwidth: 'gap' },
  ]);
});

test('steps whose trials were all pruned are told apart, and a trial pruned before a parameter makes none', async () => {
  const tuning = (names, state) => ({
    params: Object.fromEntries([...names].map((name) => [name, [0.5, floats(0, 1)]])),
    state,
  });
  const spaces = async (trials) =>
    (await imported(journalOf(trials))).steps.map(({ space }) => Object.keys(space).join(''));
  const tenOf = (names, state) => times(10, () => tuning(names, state));
  expect(await spaces([...tenOf('a'), ...tenOf('b', 'PRUNED'), ...tenOf('c', 'PRUNED')])).toEqual([
    'a',
    'b',
    'c',
  ]);
  expect(await spaces([...tenOf('ab'), ...tenOf('a', 'PRUNED'), ...tenOf('ab')])).toEqual(['ab']);
});

test("a storage's URL among the attributes loses its password", async () => {
  const bytes = await databaseOf(
    { a: [trial(0)] },
    `INSERT INTO trial_user_attributes VALUES (1, 'argv', '["--db=mysql+pymysql://me:s@c/ret@db/x"]', 1)`,
  );
  expect((await imported(bytes)).trials[0].attrs.argv).toEqual(['--db=mysql+pymysql://me:***@db/x']);
});
