import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { PARZEN, scratchFile } from '../support/cli.ts';
import { invoke } from '../support/invoke.ts';
import { ints, journalOf, times } from '../support/optuna.ts';

function answersTo(...requests) {
  const input = requests.map((request) => (typeof request === 'string' ? request : JSON.stringify(request)));
  const { status, stdout, stderr } = spawnSync(process.execPath, [PARZEN, 'protocol'], {
    input: input.join('\n'),
    encoding: 'utf8',
  });
  expect([status, stderr]).toEqual([0, '']);
  return stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

const OPEN = { op: 'open', sampler: 'tpe', seed: 1 };
const RANGE = { type: 'float', low: 0, high: 1 };

test("the manual's exchange gives a value, and the next trial is proposed whole", () => {
  const lines = /```json\n(.*?)\n```/s.exec(readFileSync('docs/python.md', 'utf8'))[1].split('\n');
  const done = { number: 0, state: 'complete', params: { x: 0.5 }, ranges: { x: RANGE }, values: [1] };
  const next = { op: 'propose', number: 1, trials: [done, { number: 1, state: 'running' }] };
  const [opened, first, { value }, second] = answersTo(...lines, next);
  expect(opened.sampler).toMatchObject({ kind: 'tpe', startupTrials: 10 });
  expect(first.params).toEqual({});
  for (const drawn of [value, second.params.x]) expect(drawn > 0 && drawn < 1).toBe(true);
  expect(JSON.parse(second.record)).toMatchObject({ number: 1, seed: 1, space: { x: RANGE } });
});

test('each bad request is refused with its cause, and the next is still answered', () => {
  const propose = (trial) => ({ op: 'propose', number: 0, trials: [trial] });
  const answers = answersTo(
    'hello',
    { op: null },
    { op: 'propose', number: 0 },
    OPEN,
    { op: 'propose', number: 0 },
    propose({ number: 3, state: 'running' }),
    propose({ number: 0, state: 'running', params: { x: 1 } }),
    propose({ number: 0, state: 'complete', params: { x: 1 }, ranges: { x: RANGE }, values: [1, 2] }),
    { op: 'hello' },
  );
  expect(answers.map(({ error }) => error)).toEqual([
    expect.stringContaining('one JSON object'),
    expect.stringContaining('op: must be one of'),
    expect.stringContaining('no study is open'),
    undefined,
    expect.stringContaining('has not been sent'),
    expect.stringContaining('send them in order'),
    expect.stringContaining('no range for "x"'),
    expect.stringContaining('one for each direction'),
    undefined,
  ]);
});

test('sessions keep their studies apart, until one is forgotten', () => {
  const propose = { op: 'propose', number: 0, trials: [{ number: 0, state: 'running' }] };
  const answers = answersTo(
    { ...OPEN, session: 1 },
    { ...OPEN, seed: 2, session: 2 },
    { ...propose, session: 1 },
    { ...propose, session: 2, forget: [1] },
    { ...propose, session: 1 },
  );
  expect(answers.slice(2, 4).map(({ record }) => JSON.parse(record).seed)).toEqual([1, 2]);
  expect(answers[4].error).toContain('no study is open');
});

test('check gives an Optuna user the line for the sampler that it recommends', async () => {
  const journal = journalOf(times(40, (n) => ({ params: { n: [1 + (n % 4), ints(1, 9)] }, value: n % 4 })));
  expect((await invoke('check', scratchFile('study.log', journal))).stdout).toContain(
    'In Optuna: sampler=parzen_playground.Sampler("frontier")',
  );
});
