import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { PARZEN, posixTest, scratchFolder } from '../support/cli.ts';
import { plan, read, script, trialsOf } from '../support/exec.ts';
import { invoke } from '../support/invoke.ts';
import { choice, float, int, untimed } from '../support/studies.ts';

const oneTrial = (more) => plan([{ trials: 1, space: { x: float(0, 1) } }], more);

test('parameters arrive on standard input, whatever they hold, and never reach the shell', async () => {
  const marker = join(scratchFolder(), 'marker');
  const texts = [`$(touch ${marker})`, `"; touch ${marker}; "`, 'é\n☃'];
  const file = plan([{ sampler: { kind: 'grid' }, space: { ['__proto__']: choice(...texts) } }]);
  const trials = await trialsOf(file, script('console.log(Object.values(params)[0].length)'));
  expect(trials.map(({ values }) => values[0])).toEqual(texts.map(({ length }) => length));
  expect(existsSync(marker)).toBe(false);
});

test('a whole float arrives as a float, tuned or held', async () => {
  const space = { depth: int(1, 1), share: float(1, 1) };
  const file = plan([
    { trials: 1, space },
    { trials: 1, space: { depth: int(1, 1) } },
  ]);
  const trials = await trialsOf(
    file,
    script(`console.log(+(input.includes('"share":1.0') && /"depth":1[,}]/.test(input)))`),
  );
  expect(trials.map(({ values }) => values)).toEqual([[1], [1]]);
});

test('a file cannot name a command', async () => {
  expect((await invoke('run', oneTrial({ exec: 'echo 1' }))).stderr).toContain('unknown key');
  expect((await invoke('run', oneTrial({ objective: { exec: 'echo 1' } }))).stderr).toContain('unknown key');
});

test("takes values and constraints as JSON, and adds the file's own constraints", async () => {
  const file = oneTrial({ directions: ['minimize', 'maximize'], constraints: ['x - 2'] });
  const [trial] = await trialsOf(
    file,
    script('console.log(JSON.stringify({ values: [1, 2], constraints: [-3] }))'),
  );
  expect(trial).toMatchObject({ values: [1, 2], constraints: [-3, trial.params.x - 2] });
});

test('a crash or unreadable output fails that trial with the reason, and the run goes on', async () => {
  const command = script(`
    if (number === 0) { console.log(1); console.error('out of memory'); process.exit(3); }
    if (number !== 1) console.log(['', '', 'loss: 0.5', 'nan', '0.25'][number]);`);
  const trials = await trialsOf(plan([{ trials: 5, space: { x: float(0, 1) } }]), command);
  expect(trials.map(({ error, values }) => error ?? values)).toEqual([
    'the command exited with code 3: out of memory',
    expect.stringContaining('printed nothing'),
    expect.stringContaining('"loss: 0.5"'),
    'the objective is NaN',
    [0.25],
  ]);
});

test('reads the last line after 10 MB of binary output on each stream', async () => {
  const command = script(`
    const noise = require('crypto').randomBytes(1e7);
    process.stderr.write(noise); process.stdout.write(noise); process.stdout.write('\\r\\n0.5\\r\\n\\r\\n');`);
  expect((await trialsOf(oneTrial(), command))[0].values).toEqual([0.5]);
});

posixTest(
  'a command may ignore its input, and leave something running that holds its output open',
  async () => {
    const file = oneTrial({ defaults: { long: 'x'.repeat(2e6) } });
    expect((await trialsOf(file, 'sleep 1000 & echo 7'))[0].values).toEqual([7]);
  },
);

test('workers really run at the same time', async () => {
  const folder = JSON.stringify(scratchFolder());
  // Each trial ends only once all three have begun.
  const command = script(`
    fs.writeFileSync(${folder} + '/' + number, '');
    setInterval(() => fs.readdirSync(${folder}).length === 3 && (console.log(1), process.exit()), 10);
    setTimeout(() => process.exit(1), 30000);`);
  const trials = await trialsOf(plan([{ trials: 3, workers: 3, space: { x: float(0, 1) } }]), command);
  expect(trials.map(({ state }) => state)).toEqual(['complete', 'complete', 'complete']);
});

test('running again after fixing the command replaces a study in which every trial failed', async () => {
  const [file, out] = [oneTrial(), join(scratchFolder(), 'study.json')];
  expect((await invoke('run', file, '--exec', 'exit 1', '--out', out)).stdout).toContain(
    'No trial completed',
  );
  await invoke('run', file, '--exec', 'echo 2', '--out', out);
  expect(read(out).trials[0].values).toEqual([2]);
});

posixTest.each([
  ['SIGKILL', 1],
  ['SIGKILL', 3],
  ['SIGINT', 3],
])(
  'a run ended by %s with %i workers leaves no orphan, and resumes to the trials of an unbroken one',
  async (signal, workers) => {
    const sampler = { kind: 'tpe', startupTrials: 3 };
    const file = plan(
      [
        { trials: 4, workers, sampler, space: { x: float(0, 1) } },
        { trials: 8, workers, sampler, space: { y: float(0, 1) } },
      ],
      { defaults: { y: 0 } },
    );
    const folder = scratchFolder();
    const [out, trap] = [join(folder, 'study.json'), join(folder, 'trap')];
    // Trial 8 hangs, deaf to SIGTERM, on a connection that closes only when its process has gone.
    const server = createServer().listen(trap);
    onTestFinished(() => server.close());
    const command = script(`
    if (number === 8 && process.env.TRAP) { process.on('SIGTERM', () => {}); require('net').connect(process.env.TRAP); }
    else console.log((params.x - 0.3) ** 2 + (params.y - 0.6) ** 2);`);

    const options = { stdio: 'ignore', env: { ...process.env, TRAP: trap } };
    const child = spawn(process.execPath, [PARZEN, 'run', file, '--exec', command, '--out', out], options);
    const [hanging] = await once(server, 'connection');
    const finished = () => read(out).trials.filter(({ state }) => state === 'complete').length;
    await vi.waitUntil(() => finished() === 7 + workers, 60_000);
    child.kill(signal);
    await Promise.all([once(child, 'exit'), once(hanging.resume(), 'close')]);
    expect(finished()).toBe(7 + workers);
    expect(read(out).trials.some(({ state }) => state === 'failed')).toBe(false);

    const unbroken = untimed(await trialsOf(file, command));
    expect(untimed(await trialsOf(out, command))).toEqual(unbroken);
    await invoke('run', file, '--exec', command, '--out', out);
    expect(untimed(read(out).trials)).toEqual(unbroken);
  },
);
