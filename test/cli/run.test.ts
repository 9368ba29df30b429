import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { PARZEN, posixTest, scratchFile, scratchFolder } from '../support/cli.ts';
import { invoke } from '../support/invoke.ts';
import { float } from '../support/studies.ts';

const EXAMPLE = 'examples/reg-alpha.json';
const read = (path) => JSON.parse(readFileSync(path, 'utf8'));
const outPath = () => join(scratchFolder(), 'study.json');
const plan = (more) => scratchFile('plan.json', { ...read(EXAMPLE), ...more });

test('prints a summary, with progress kept to standard error', async () => {
  const { status, stdout, stderr } = await invoke('run', EXAMPLE);
  expect(status).toBe(0);
  expect(stdout).toMatch(/Step 2 +30 trials .* its trial count/);
  expect(stdout).toMatch(/Best: trial \d+.*\n {2}lr = .*\n {2}reg_alpha = 0\.9/);
  expect(stderr).toContain('Step 2 (tpe)');
});

test('--json can be read back, and then says how to go on', async () => {
  const first = (await invoke('run', EXAMPLE, '--json', '--seed', '3')).stdout;
  const { trials, best, seed } = JSON.parse(first);
  expect([trials.length, seed]).toEqual([60, 3]);
  expect(trials[best].values[0]).toBe(Math.min(...trials.map(({ values }) => values[0])));
  const again = await invoke('run', scratchFile('study.json', first), '--json');
  expect(JSON.parse(again.stdout)).toEqual(JSON.parse(first));
  expect(again.stderr).toMatch(/Nothing is left to run.*add a step/);
});

test('needs an objective only while there is a trial to run', async () => {
  const trial = { number: 0, step: 0, state: 'complete', params: { x: 0.5 }, values: [2] };
  const typedIn = (trials, more) =>
    plan({
      objective: undefined,
      steps: [{ trials, space: { x: float(0, 1) } }],
      trials: [{ ...trial, ...more }],
    });
  const { status, stdout } = await invoke('run', typedIn(1), '--json');
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ best: 0, trials: [trial] });
  for (const file of [typedIn(2), typedIn(1, { state: 'running', values: undefined })]) {
    expect(await invoke('run', file)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('no objective'),
    });
  }
});

test('prints an imported study, which has nothing left to run', async () => {
  const csv = scratchFile(
    'trials.csv',
    'number,value_loss,params_x,state\n0,3,0.5,COMPLETE\n1,1,0.7,COMPLETE\n2,,0.1,RUNNING\n',
  );
  const { status, stdout } = await invoke('run', csv, '--json');
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ best: 1, trials: [{}, {}, { state: 'running' }] });
});

test('names a parameter whose condition cannot hold in a step', async () => {
  const momentum = (choice) => ({ ...float(0, 1), when: { optimizer: [choice] } });
  const optimizer = { type: 'categorical', choices: ['adam'] };
  const warnings = async (...spaces) =>
    (
      await invoke(
        'run',
        plan({ objective: { formula: '1' }, steps: spaces.map((space) => ({ trials: 2, space })) }),
      )
    ).stderr
      .split('\n')
      .filter((line) => line.includes('is in no trial'));
  expect(await warnings({ optimizer, momentum: momentum('Adam') })).toEqual([
    expect.stringMatching(/"momentum".*"optimizer" is never "Adam"/),
  ]);
  expect(await warnings({ optimizer }, { momentum: momentum('sgd') })).toHaveLength(1);
  expect(await warnings({ optimizer, momentum: momentum('adam') }, { momentum: momentum('adam') })).toEqual(
    [],
  );
});

test('refuses another seed once there are trials', async () => {
  const study = scratchFile('study.json', (await invoke('run', EXAMPLE, '--json')).stdout);
  expect(await invoke('run', study, '--seed', '1')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('from seed 0'),
  });
  expect((await invoke('run', study, '--seed', '0')).status).toBe(0);
});

test('a run that stops with a message keeps its trials', async () => {
  const out = outPath();
  const steps = [
    { trials: 3, space: { x: float(-2, -1) } },
    { trials: 3, space: { y: float(0, 1) } },
  ];
  const file = plan({ objective: { formula: 'log(x) + y' }, defaults: { y: 0 }, steps });
  const { status, stderr, stdout } = await invoke('run', file, '--out', out, '--json');
  expect(status).toBe(1);
  expect(stderr).toContain('no value to hold "x"');
  expect(read(out).trials).toHaveLength(3);
  expect(JSON.parse(stdout).trials).toHaveLength(3);
});

posixTest('Ctrl-C stops a formula that never waits, and its trials are saved', async () => {
  const out = outPath();
  const steps = [{ trials: 100_000, sampler: { kind: 'tpe' }, space: { x: float(0, 1) } }];
  const file = plan({ objective: { formula: 'x' }, steps });
  const child = spawn(process.execPath, [PARZEN, 'run', file, '--out', out], { stdio: 'ignore' });
  await vi.waitUntil(() => existsSync(out) && read(out).trials.length > 0, 60_000);
  child.kill('SIGINT');
  expect(await once(child, 'exit')).toEqual([130, null]);
  const { trials, steps: after } = read(out);
  expect(trials.length).toBeLessThan(100_000);
  expect(after[0].ended).toBeUndefined();
});

test('trains XGBoost from a copy of the build, with no node_modules near', () => {
  const copy = join(scratchFolder(), 'cli');
  cpSync(dirname(PARZEN), copy, { recursive: true });
  writeFileSync(join(copy, 'package.json'), '{"type": "module"}');
  const file = plan({
    objective: { xgboost: { dataset: 'breast-cancer' } },
    steps: [{ trials: 2, space: { reg_alpha: float(0, 1) } }],
  });
  const output = execFileSync(process.execPath, ['parzen.js', 'run', file, '--json'], {
    cwd: copy,
    stdio: 'pipe',
  });
  expect(JSON.parse(output).trials[1].values[0]).toBeLessThan(0.2);
});

describe('--out', () => {
  test('that cannot be written is refused before any trial', async () => {
    for (const out of [join(scratchFolder(), 'missing', 'study.json'), scratchFolder()]) {
      const { status, stderr } = await invoke('run', EXAMPLE, '--out', out);
      expect(status).toBe(2);
      expect(stderr).toMatch(/^parzen: --out: /);
    }
  });

  test('is carried on by the same command, with steps added since', async () => {
    const [out, straight] = [outPath(), outPath()];
    await invoke('run', plan({ steps: read(EXAMPLE).steps.slice(0, 1) }), '--out', out);
    expect((await invoke('run', EXAMPLE, '--out', out)).stderr).toContain('already holds 30 trials');
    await invoke('run', EXAMPLE, '--out', straight);
    expect(read(out).trials).toEqual(read(straight).trials);
  });

  test('may be the file that is being run', async () => {
    const file = plan({});
    expect((await invoke('run', file, '--out', file)).status).toBe(0);
    expect((await invoke('run', file, '--out', file)).status).toBe(0);
    expect(read(file).trials).toHaveLength(60);
  });

  test("leaves another study's trials and other files alone, unless told to overwrite", async () => {
    const study = outPath();
    await invoke('run', EXAMPLE, '--out', study, '--seed', '1');
    for (const out of [study, scratchFile('train.py', 'print(1)')]) {
      const before = readFileSync(out, 'utf8');
      expect(await invoke('run', EXAMPLE, '--out', out)).toMatchObject({
        status: 2,
        stderr: expect.stringContaining('--overwrite'),
      });
      expect(readFileSync(out, 'utf8')).toBe(before);
      await invoke('run', EXAMPLE, '--out', out, '--overwrite');
      expect(read(out).seed).toBe(0);
    }
  });
});
