import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { TABLE_EXAMPLE } from '../../src/experiment/model-examples.ts';
import { scratchFile, scratchFolder } from '../support/cli.ts';
import { invoke } from '../support/invoke.ts';
import { float, int } from '../support/studies.ts';

const plan = (trials, more) =>
  scratchFile('plan.json', {
    version: 1,
    objective: { formula: '(x - 7)**2' },
    steps: [{ trials, widen: true, sampler: { kind: 'frontier' }, space: { x: float(0, 1) } }],
    ...more,
  });
const trialsIn = (text) => JSON.parse(text).trials;

test('a run tells of each move', async () => {
  const { stdout, stderr } = await invoke('run', plan(40));
  for (const text of [stdout, stderr])
    expect(text).toContain('The upper bound of x moved from 1 to 2: trial');
});

test('a run says where a size stopped, and the limit that it names lets the saved run go further', async () => {
  const sized = (more) =>
    scratchFile('plan.json', {
      version: 1,
      objective: { formula: '0.1 + 1/sqrt(hidden_size)' },
      steps: [{ trials: 60, widen: true, space: { hidden_size: int(32, 512, { log: true, ...more }) } }],
    });
  const largest = (text) => Math.max(...trialsIn(text).map(({ params }) => params.hidden_size));
  const stop = /upper bound of hidden_size stopped at 8,?192: .*"limits"/;
  const out = join(scratchFolder(), 'study.json');
  expect((await invoke('run', sized(), '--out', out)).stdout).toMatch(stop);
  expect((await invoke('run', sized(), '--json')).stderr).toMatch(stop);
  expect(largest(readFileSync(out, 'utf8'))).toBeLessThanOrEqual(8192);

  const further = await invoke(
    'run',
    sized({ limits: [null, 30000] }),
    '--out',
    out,
    '--more',
    '20',
    '--json',
  );
  expect(trialsIn(further.stdout)).toHaveLength(80);
  expect(largest(further.stdout)).toBeGreaterThan(8192);
  expect(further.stderr).toMatch(/stopped at 30,?000: that is its limit/);
});

test('a saved run goes on to the trials of an unbroken one, by budget, by trials or by --more', async () => {
  const out = join(scratchFolder(), 'study.json');
  expect((await invoke('run', plan(40, { budget: { trials: 23 } }), '--out', out)).status).toBe(0);
  expect(JSON.parse(readFileSync(out, 'utf8')).steps.length).toBeGreaterThan(1);
  for (const args of [[plan(40)], [plan(40)], [plan(50)], [plan(50), '--more', '10']])
    expect((await invoke('run', ...args, '--out', out)).status).toBe(0);
  expect(trialsIn(readFileSync(out, 'utf8'))).toEqual(
    trialsIn((await invoke('run', plan(60), '--json')).stdout),
  );
});

test('a race on the real table sets widening against fixed bounds', async () => {
  const entrants = scratchFile('entrants.json', {
    fixed: 'frontier',
    widening: { kind: 'frontier', widen: true },
  });
  const { experiment } = TABLE_EXAMPLE;
  const file = scratchFile('plan.json', { ...experiment, steps: [{ ...experiment.steps[0], trials: 50 }] });
  const { fixed, widening } = JSON.parse(
    (await invoke('race', file, '--entrants', entrants, '--seeds', '5', '--json')).stdout,
  );
  expect(Math.max(...widening)).toBeLessThan(Math.min(...fixed));
});
