import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import JSON5 from 'json5';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { isFeasible } from '../../src/core/study/trial.ts';
import { experimentToJson } from '../../src/experiment/file.ts';
import { parseExperiment } from '../../src/experiment/schema.ts';
import { parzen, scratchFolder } from '../support/cli.ts';
import { READER_PASSWORD, startMariadb, startPostgres } from '../support/databases.ts';
import { following } from '../support/following.ts';
import { opened, python } from '../support/python.ts';

const PIECES_OF_PASSWORD = /Zq9|K\?w|K%3Fw/;

async function write(storage, trials) {
  const { stdout } = await python('optuna5', 'test/python/studies/workers.py', storage, String(trials));
  return stdout && JSON5.parse(stdout);
}

function expectOptunas({ trials, names, directions }, readBack) {
  expect({ names, directions }).toEqual({ names: ['score'], directions: ['maximize'] });
  expect(trials).toMatchObject(
    readBack.map(({ start: _start, seconds, values, ...trial }) => ({
      ...trial,
      ...(values && { values }),
      seconds: expect.closeTo(seconds, 5),
    })),
  );
  for (const [number, { start }] of readBack.entries())
    expect(Date.parse(trials[number].started) / 1000).toBeCloseTo(start, 2);
}

/** Follows an empty study while four processes fill it. */
async function followWorkers(storage, followed = storage) {
  await write(storage, 0);
  const follower = await following(followed);
  expect(await follower.catchUp()).toMatchObject({
    study: 'shared 学',
    problem: 'The study has no trials yet.',
  });
  let busy = true;
  const writing = write(storage, 10).finally(() => (busy = false));
  const counts = new Set();
  while (busy) {
    const { trials, problem } = await follower.catchUp();
    if (trials) expect(problem).toBeUndefined();
    counts.add(trials);
    await sleep(20);
  }
  const readBack = await writing;
  expect(await follower.catchUp()).toMatchObject({ trials: 40, replacements: 0 });
  expect(counts.size).toBeGreaterThan(2);
  expectOptunas(follower.experiment, readBack);
  const whole = parseExperiment((await follower.get('experiment.json')).body);
  expect({ ...follower.experiment, notes: undefined }).toEqual(whole);
  expect(await opened(followed)).toEqual(whole);
  const results = whole.trials.filter(isFeasible).map(({ values }) => values[0]);
  expect((await follower.get('studies.json')).body).toMatchObject([
    { trials: 40, best: [Math.max(...results.filter(Number.isFinite))] },
  ]);
  return follower;
}

test('four processes write to a journal', () => followWorkers(join(scratchFolder(), 'journal.log')));

test.each(['DELETE', 'WAL'])('four processes write to SQLite in the mode %s', async (mode) => {
  const file = join(scratchFolder(), 'study.db');
  await python(
    'optuna5',
    '-c',
    `import sqlite3, sys; sqlite3.connect(sys.argv[1]).execute("PRAGMA journal_mode=${mode}")`,
    file,
  );
  await followWorkers(`sqlite:///${file}?timeout=120`);
});

test('a write that a killed process left half done is not seen', async () => {
  const file = join(scratchFolder(), 'study.db');
  await write(`sqlite:///${file}`, 0);
  await write(`sqlite:///${file}?timeout=120`, 2);
  const before = await opened(file);
  // A small cache makes SQLite write to the database before the commit.
  const script = `
import os, sqlite3, sys
database = sqlite3.connect(sys.argv[1])
database.execute("PRAGMA cache_size=1")
database.execute("UPDATE trial_values SET value = 777")
database.execute("UPDATE trial_params SET distribution_json = distribution_json || hex(zeroblob(9000))")
os._exit(0)`;
  await python('optuna5', '-c', script, file);
  expect(await opened(file)).toEqual(before);
  rmSync(`${file}-journal`);
  expect(parzen('convert', file, '--to', 'json').stdout).not.toBe(experimentToJson(before));
});

describe.each([
  ['PostgreSQL', startPostgres],
  ['MariaDB', startMariadb],
])('%s', (_name, start) => {
  let server: Awaited<ReturnType<typeof start>>;
  beforeAll(async () => {
    server = await start();
  });
  afterAll(() => server?.remove());

  const encoded = encodeURIComponent(READER_PASSWORD);
  const url = (login, rest = '') => `${server.scheme}://${login}@127.0.0.1:${server.port}/optuna${rest}`;

  test('four processes write to it, and following outlasts a restart', async () => {
    const follower = await followWorkers(url('writer'), url(`reader:${encoded}`));
    await server.stop();
    expect(await follower.catchUp()).toMatchObject({
      trials: 40,
      problem: expect.stringContaining('cannot be reached'),
    });
    expect((await follower.get('experiment.json')).body.trials).toHaveLength(40);
    await server.start();
    const readBack = await write(url('writer'), 1);
    await expect.poll(follower.catchUp, { timeout: 30_000 }).toMatchObject({ trials: 44, replacements: 0 });
    expect(follower.update.problem).toBeUndefined();
    expectOptunas(follower.experiment, readBack);
    expect(follower.said()).toMatch(/cannot be reached.*\n.*again/);
    expect(follower.heard + follower.said()).not.toMatch(PIECES_OF_PASSWORD);
  });

  test('the password may be bare or an option, and the address a socket', () => {
    for (const storage of [
      url(`reader:${READER_PASSWORD}`),
      url('reader', `?password=${encoded}`),
      `${server.scheme.split('+')[0]}://reader:${encoded}@/optuna?${server.socket}`,
    ]) {
      const { status, stdout, stderr } = parzen('convert', storage, '--to', 'python');
      expect(status, stderr).toBe(0);
      expect(stdout + stderr).not.toMatch(PIECES_OF_PASSWORD);
    }
  });

  test('a refusal names its cause, and no part of the password', () => {
    for (const [storage, cause] of [
      [url(`reader:${encoded}x`), 'refused the login'],
      [url(`reader:${READER_PASSWORD}`, 'x'), 'no such database'],
      [
        url(
          `reader:${encoded}`,
          server.scheme.startsWith('mysql') ? '?ssl_mode=REQUIRED' : '?sslmode=require',
        ),
        'no secure connection',
      ],
    ]) {
      const { status, stderr } = parzen('check', storage);
      expect([status, stderr]).toEqual([2, expect.stringContaining(cause)]);
      expect(stderr).not.toMatch(PIECES_OF_PASSWORD);
    }
  });
});
