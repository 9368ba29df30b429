import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { linkOf } from '../../e2e/sharing/command.ts';
import { PARZEN, posixTest, scratchFile, scratchFolder } from '../support/cli.ts';

const fixture = (name) => join('test/fixtures/limits', name);
const x = { type: 'float', low: -5, high: 5 };
const planOf = (steps, more = {}) => ({ version: 1, objective: { formula: 'x' }, steps, ...more });

/** Runs the command under caps on memory and time. With `stopAt`, it gets SIGTERM once it has said that. */
async function capped(args: string[], stopAt?: RegExp) {
  const child = spawn(process.execPath, ['--max-old-space-size=900', PARZEN, ...args], {
    timeout: 110_000,
    killSignal: 'SIGKILL',
  });
  const said = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].on('data', (text) => {
      said[stream] += text;
      if (!child.killed && stopAt?.test(said[stream])) child.kill('SIGTERM');
    });
  }
  const [status, signal] = await once(child, 'close');
  return { status, signal, ...said };
}

test('a link of 300 trials × 10,000 epochs says that it takes a while, and opens', async () => {
  const { status, stdout, stderr } = await capped(['run', fixture('epochs-10000.txt')]);
  expect(stderr).toMatch(/Replaying the link's trials takes about/);
  expect({ status, stdout }).toMatchObject({ status: 0, stdout: expect.stringContaining('300 trials') });
});

test.each([
  ['grid-100000-points-20-steps.txt', 100],
  ['climb-200x1000.txt', 5],
])('%s runs to its end', async (name, count) => {
  const { status, stdout } = await capped(['run', fixture(name), '--json']);
  expect(status).toBe(0);
  expect(JSON.parse(stdout).trials).toHaveLength(count);
});

posixTest('a climb with 199,800 neighbours is not explained, and ends on a signal', async () => {
  const { status, stderr } = await capped(['explain', fixture('climb-200x1000.txt'), '--trial', '0']);
  expect(stderr).toMatch(/199,800 points of 200 parameters, and the limit for an explanation is 500,000/);
  expect(status).toBe(2);
  const out = join(scratchFolder(), 'study.json');
  const args = ['run', fixture('climb-200x1000.txt'), '--more', '20000', '--out', out];
  expect((await capped(args, /[Tt]rial \d+/)).status).toBe(143);
  expect(JSON.parse(readFileSync(out, 'utf8')).trials.length).toBeGreaterThan(0);
});

test('a long race ends on a signal, and one of years is refused', async () => {
  const args = ['race', fixture('race-1000.txt'), '--seeds', '1000', '--samplers', 'gp,frontier'];
  expect((await capped(args, /seeds done/)).signal).toBe('SIGTERM');
  const long = scratchFile('plan.json', planOf([{ space: { x }, trials: 100_000 }]));
  expect(await capped(['race', long, '--seeds', '1000', '--samplers', 'gp,tpe'])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/this race would take about .* and the limit is 24 h/),
  });
});

test.each([
  ['1,000 workers × 100,000 trials', () => fixture('workers-1000-x100000.json'), /limit is 100 MB/],
  ['10,000 epochs × 5,000 trials', () => fixture('epochs-10000-x5000.json'), /limit is 100 MB/],
  [
    'two steps of 60,000 trials',
    () => scratchFile('plan.json', planOf([0, 1].map(() => ({ space: { x }, trials: 60_000 })))),
    /120,000 trials, and the limit for a study is 100,000/,
  ],
])('a plan of %s opens, but is refused before anything is run or written', async (_, path, message) => {
  const out = join(scratchFolder(), 'study.json');
  expect(await capped(['run', path(), '--out', out])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(message),
  });
  expect(existsSync(out)).toBe(false);
  expect((await capped(['convert', path(), '--to', 'link'])).status).toBe(0);
});

test('a link whose trials no file could hold is refused', async () => {
  const experiment = planOf([{ space: { x }, trials: 100_000 }], {
    objective: { formula: 'x', epochs: 10_000 },
  });
  const link = linkOf({ experiment, runs: [{ replay: 100_000, carried: [] }] });
  expect(await capped(['run', scratchFile('link.txt', link)])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('the limit is 500 MB'),
  });
});
