import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { finished } from 'node:stream/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { blamesMissingProgram } from '../../src/cli/exec/shell-words.ts';
import { fromFragment } from '../../src/formats/link/fragment.ts';
import { scratchFile, scratchFolder } from '../support/cli.ts';
import { ECHO_X, plan, planOf, read, script, statesOf, trialsOf } from '../support/exec.ts';
import { invoke } from '../support/invoke.ts';
import { float, untimed } from '../support/studies.ts';

/** A command that fails from trial 3 on, until it is fixed. */
function breaking(failure = 'process.exit(1)') {
  const fault = join(scratchFolder(), 'fault');
  writeFileSync(fault, '');
  const command = script(
    `if (number >= 3 && fs.existsSync(${JSON.stringify(fault)})) ${failure}; else console.log(params.x);`,
  );
  return { command, mend: () => rmSync(fault) };
}

test('a command that cannot be found stops the run at once, and the right one takes over', async () => {
  const { file, out } = planOf(20);
  const { status, stderr } = await invoke('run', file, '--exec', 'pyhton train.py', '--out', out);
  expect([status, statesOf(read(out).trials)]).toEqual([1, 'f']);
  expect(stderr).toMatch(/cannot be found.*pyhton/);
  expect(stderr).toContain('with a fixed --exec');
  expect((await invoke('run', out, '--exec', ECHO_X, '--out', out)).status).toBe(0);
  expect(statesOf(read(out).trials)).toBe('c'.repeat(20));
});

test('a missing program is known by the words of cmd.exe too, and a crash that quotes a word is not', () => {
  const said = (name) =>
    `'${name}' is not recognized as an internal or external command,\r\noperable program`;
  expect(blamesMissingProgram('cd models && pyhton train.py', said('pyhton'))).toBe(true);
  expect(blamesMissingProgram('pyhton train.py', 'Der Befehl "pyhton" ist falsch geschrieben')).toBe(true);
  expect(blamesMissingProgram('node train.js fast', "KeyError: 'fast'")).toBe(false);
  expect(blamesMissingProgram('node train.js', said('node'))).toBe(false);
});

/**
 * Runs two trials with a timeout of ten minutes, of which the first hangs in what `hang` makes of the code that
 * connects to this test. Once it has connected, the clock is put forward.
 */
async function timedOut(hang) {
  const server = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => server.close());
  await once(server, 'listening');
  const connect = `require('net').connect(${server.address().port}, '127.0.0.1')`;
  const command = script(`if (number) console.log(1); else { ${hang(connect)} }`);
  vi.useFakeTimers({ shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  const ended = invoke('run', planOf(2).file, '--exec', command, '--timeout', '600', '--json');
  const [connection] = await once(server, 'connection');
  vi.advanceTimersByTime(610_000);
  return { connection, ...(await ended) };
}

test('--timeout ends what the command has started too', async () => {
  const { connection } = await timedOut(
    (connect) => `require('child_process').spawn(process.execPath, ['-e', ${JSON.stringify(connect)}]);`,
  );
  // The connection closes only when the grandchild has gone.
  await finished(connection.resume()).catch(() => {});
  expect(connection.readable).toBe(false);
});

test.each([1, 3])(
  'failures in a row stop a run of %i workers, across steps, and cost nothing',
  async (workers) => {
    const step = (trials) => ({
      trials,
      workers,
      sampler: { kind: 'tpe', startupTrials: 2 },
      space: { x: float(0, 1) },
    });
    const file = plan([step(6), step(30)], { budget: { trials: 16 } });
    const [out, { command, mend }] = [join(scratchFolder(), 'out.json'), breaking()];
    const { status, stderr } = await invoke('run', file, '--exec', command, '--out', out);
    expect(statesOf(read(out).trials)).toMatch(workers === 1 ? /^cccf{10}$/ : /^cccf{10,12}$/);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/failures in a row.*exited with code 1/)]);
    mend();
    expect((await invoke('run', file, '--exec', command, '--out', out)).status).toBe(0);
    expect(untimed(read(out).trials)).toEqual(untimed(await trialsOf(file, command)));
    expect(read(out).trials).toHaveLength(16);
  },
);

test('they give their time back, and --max-failures sets how many it takes', async () => {
  const [{ file, out }, { command, mend }] = [planOf(5, { seconds: 1000 }), breaking("console.log('nan')")];
  expect((await invoke('run', file, '--exec', command, '--out', out, '--max-failures', '2')).status).toBe(1);
  const stopped = read(out);
  stopped.steps[0].elapsed += 1000;
  stopped.trials[4].seconds += 1000;
  mend();
  expect(statesOf(await trialsOf(scratchFile('slow.json', stopped), command))).toBe('ccccc');
});

test('fewer failures at the end of the plan are named, and run again too', async () => {
  const [{ file, out }, { command, mend }] = [planOf(6), breaking()];
  expect((await invoke('run', file, '--exec', command, '--out', out)).stderr).toContain(
    'The last 3 trials all failed',
  );
  expect((await invoke('run', file, '--exec', command, '--out', out)).status).toBe(1);
  mend();
  expect(statesOf(await trialsOf(out, command))).toBe('cccccc');
});

test('failures between results stop nothing, and stay', async () => {
  const { file, out } = planOf(7);
  const command = script('number % 3 ? process.exit(1) : console.log(params.x)');
  expect((await invoke('run', file, '--exec', command, '--out', out, '--max-failures', '3')).status).toBe(0);
  expect(await trialsOf(out, command)).toEqual(read(out).trials);
});

test('a run in which no trial completed exits 1, with a formula too', async () => {
  expect((await invoke('run', planOf(2).file, '--exec', 'echo nan')).status).toBe(1);
  const { file } = planOf(30, {}, { objective: { formula: 'log(-x)' } });
  const { status, stdout } = await invoke('run', file, '--json');
  expect([status, JSON.parse(stdout).trials.length]).toEqual([1, 30]);
});

test('a first step that fails throughout is blamed on its failures, before the defaults', async () => {
  const file = plan(
    ['x', 'y'].map((name) => ({ trials: 2, space: { [name]: float(0, 1) } })),
    { defaults: { y: 0 } },
  );
  const { status, stderr } = await invoke('run', file, '--exec', 'exit 3');
  expect([status, stderr]).toEqual([1, expect.stringMatching(/Every trial of this run failed.*code 3/)]);
  expect(stderr).toMatch(/Mend that first.*no value to hold/);
});

test('a link cannot tell which command gave its results, so going on from one has to be insisted on', async () => {
  const { file, out } = planOf(2);
  await invoke('run', file, '--exec', ECHO_X, '--out', out);
  const link = (await invoke('convert', out, '--to', 'link')).stdout.trim();
  const goOn = (...flags) =>
    invoke('run', link, '--exec', 'echo 1', '--more', '1', '--out', `${out}.2`, ...flags);
  expect(await goOn()).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/does not record.*--new-command/),
  });
  expect((await goOn('--new-command')).status).toBe(0);
});

test('a hung trial shows how long it has run, and --timeout ends it though it ignores SIGTERM', async () => {
  const { status, stdout, stderr } = await timedOut(
    (connect) => `process.on('SIGTERM', () => {}); ${connect};`,
  );
  expect([status, stderr]).toEqual([0, expect.stringMatching(/trial 0 has been running for \d+ s/)]);
  expect(JSON.parse(stdout).trials).toMatchObject([
    { state: 'failed', error: 'the command timed out after 600 s' },
    { state: 'complete' },
  ]);
});

test.each([
  [['--timeout', '5'], 'add --exec'],
  [['--exec', 'python', 'train.py'], 'in quotes'],
  [['--exec', 'echo 1', '--timeout', '5m'], 'a number of seconds'],
  [['--exec', 'echo 1', '--max-failures', '0'], 'a whole number'],
])('%j is refused', async (flags, mend) => {
  expect(await invoke('run', planOf(1).file, ...flags)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(mend),
  });
});

test('the first result is echoed with its line, and words after a result are blamed at once', async () => {
  const { file } = planOf(1);
  expect((await invoke('run', file, '--exec', 'echo 0.25&& echo 42')).stderr).toMatch(
    /trial 0 is "42".*"0.25" is not used/,
  );
  expect((await invoke('run', file, '--exec', 'echo 0.25&& echo Done.')).stderr).toMatch(
    /trial 0: failed: .*"Done\."; if the result is "0.25"/,
  );
});

describe("a script's output stays in the file, and out of links", () => {
  const payloadOf = async (file) =>
    JSON.stringify(fromFragment((await invoke('convert', file, '--to', 'link')).stdout));

  test('however it failed', async () => {
    const { file, out } = planOf(7);
    const command = script(`
      const secret = 'hunter2';
      [
        () => { console.error(secret); process.exit(1); },
        () => { console.log(secret); process.exit(1); },
        () => console.log(secret),
        () => console.error(secret),
        () => console.log(JSON.stringify({ value: 1, [secret]: 1 })),
        () => console.log(JSON.stringify({ report: secret })),
        () => console.log(1),
      ][number]();`);
    await invoke('run', file, '--exec', command, '--out', out);
    expect(read(out).trials.filter(({ error }) => error?.includes('hunter2'))).toHaveLength(6);
    expect(await payloadOf(out)).toContain('the command exited with code 1');
    expect(await payloadOf(out)).not.toMatch(new RegExp(`hunter2|${read(out).commandDigest}`));
  });

  test('also from a file of the first release, or of the library', async () => {
    const failed = (number, more) => ({ number, step: 0, state: 'failed', params: { x: 0 }, ...more });
    const trials = [
      failed(0, { error: 'the command was killed by SIGSEGV: hunter2' }),
      failed(1, { error: 'the command\'s last line is "hunter2"; print only a number there' }),
      failed(2, { error: 'cannot log in with hunter2', started: '2026-01-31T09:30:00Z' }),
    ];
    expect(await payloadOf(planOf(3, {}, { trials }).file)).not.toContain('hunter2');
  });
});
