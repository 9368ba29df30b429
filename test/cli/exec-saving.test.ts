import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import seedrandom from 'seedrandom';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { parseExperiment } from '../../src/experiment/schema.ts';
import { PARZEN, parzen, posixTest, scratchFolder } from '../support/cli.ts';
import { ECHO_X, plan, planOf, read, script, statesOf, trialsOf } from '../support/exec.ts';
import { invoke } from '../support/invoke.ts';
import { float, untimed } from '../support/studies.ts';

const PATIENCE = { timeout: 60_000, interval: 10 };
const complete = (path) =>
  existsSync(path) ? read(path).trials.filter(({ state }) => state === 'complete') : [];

function begin(...args) {
  const child = spawn(process.execPath, [PARZEN, 'run', ...args]);
  onTestFinished(() => child.kill('SIGKILL'));
  const ended = Promise.all([once(child, 'exit'), text(child.stderr), text(child.stdout)]);
  return { child, ended: ended.then(([[status], stderr]) => ({ status, stderr })) };
}

/** From trial 2 on, it waits until it is let through. */
function gated() {
  const gate = join(scratchFolder(), 'gate');
  const command = script(`
    const end = () => (number < 2 || fs.existsSync(${JSON.stringify(gate)}) ? console.log(params.x) : setTimeout(end, 50));
    end();`);
  return { command, open: () => writeFileSync(gate, '') };
}

/** Runs `line` in a shell, in `folder`, which is also its home. There `"$@"` is `parzen run` with `args`. */
const inShell = (folder, line, ...args) =>
  spawnSync('sh', ['-c', line, 'sh', process.execPath, PARZEN, 'run', ...args], {
    cwd: folder,
    env: { ...process.env, HOME: folder, TMPDIR: folder },
    encoding: 'utf8',
  });

describe('without --out', () => {
  test('each run takes a new file beside the plan, and names it first', async () => {
    const { file, folder } = planOf(3);
    for (const name of ['plan.study.json', 'plan.study-2.json']) {
      const { status, stderr } = await invoke('run', file, '--exec', ECHO_X);
      expect(stderr.split('\n')[0]).toContain(`Saving to ${join(folder, name)}`);
      expect([status, complete(join(folder, name)).length]).toEqual([0, 3]);
    }
    await invoke('run', join(folder, 'plan.study.json'), '--exec', ECHO_X);
    expect(readdirSync(folder).sort()).toEqual(['plan.json', 'plan.study-2.json', 'plan.study.json']);
  });

  posixTest('a link is saved in the current folder', async () => {
    const [link, folder] = [
      (await invoke('convert', planOf(2).file, '--to', 'link')).stdout.trim(),
      scratchFolder(),
    ];
    expect(inShell(folder, '"$@"', link, '--exec', ECHO_X).status).toBe(0);
    expect(complete(join(folder, 'study.json'))).toHaveLength(2);
  });

  posixTest('Ctrl-C loses nothing, and the advice that it gives works', async () => {
    const [{ file, folder }, { command, open }] = [planOf(5), gated()];
    const { child, ended } = begin(file, '--exec', command);
    await vi.waitUntil(() => complete(join(folder, 'plan.study.json')).length === 2, PATIENCE);
    child.kill('SIGINT');
    const { status, stderr } = await ended;
    expect(status).toBe(130);
    open();
    const [, advice] = /To go on: parzen (.*), with the same --exec/.exec(stderr);
    await invoke(...advice.split(' '), '--exec', command);
    expect(complete(join(folder, 'plan.study.json'))).toHaveLength(5);
  });
});

describe('when there is no room', () => {
  posixTest('a good file is left as it was', async () => {
    const { file, folder, out } = planOf(20);
    await invoke('run', file, '--exec', ECHO_X, '--out', out);
    const before = readFileSync(out, 'utf8');
    const { status, stderr } = inShell(folder, 'ulimit -f 2; "$@"', file, '--exec', ECHO_X, '--out', out);
    expect([status, readFileSync(out, 'utf8')]).toEqual([1, before]);
    expect(stderr).toMatch(/cannot save to .*EFBIG/);
    expect(stderr).not.toContain('Saved');
    expect(readdirSync(folder).sort()).toEqual(['out.json', 'plan.json']);
  });

  posixTest('a run of quick trials stops too, and its file has them all', () => {
    const { file, folder, out } = planOf(5000, {}, { objective: { formula: 'x' } });
    const { status, stdout, stderr } = inShell(folder, 'ulimit -f 300; "$@"', file, '--out', out, '--json');
    expect([status, stderr]).toEqual([1, expect.stringMatching(/cannot save to .*EFBIG/)]);
    expect(read(out).trials).toEqual(JSON.parse(stdout).trials);
  });

  posixTest('the run stops, the file keeps its last save, and the whole study is printed', () => {
    const { file, folder, out } = planOf(40);
    const { status, stdout, stderr } = inShell(
      folder,
      'ulimit -f 4; "$@"',
      file,
      '--exec',
      ECHO_X,
      '--out',
      out,
    );
    const [kept, printed] = [complete(out), JSON.parse(stdout).trials];
    expect([status, kept.length > 0]).toEqual([1, true]);
    expect(printed.slice(0, -1)).toEqual(kept);
    expect(statesOf(printed)).toMatch(/^c{2,20}$/);
    expect(stderr).toContain('printed on standard output');
    expect(readdirSync(folder).sort()).toEqual(['out.json', 'plan.json']);
  });
});

posixTest('when its folder goes, the study is put elsewhere and can go on from there', async () => {
  const { file, folder } = planOf(6);
  mkdirSync(join(folder, 'disk'));
  const command = `[ $PARZEN_TRIAL = 3 ] && rm -r ${folder}/disk; ${ECHO_X}`;
  const { status, stderr } = inShell(folder, '"$@"', file, '--exec', command, '--out', 'disk/s.json');
  const rescued = join(folder, 's.rescued.json');
  expect([status, statesOf(read(rescued).trials)]).toEqual([1, 'cccc']);
  expect(stderr).toContain(`All the trials are in ${rescued}`);
  expect((await invoke('run', rescued, '--out', rescued, '--exec', command)).status).toBe(0);
  expect(complete(rescued)).toHaveLength(6);
});

test('a save waits while another program holds the file', () => {
  const { file, folder, out } = planOf(2);
  // Windows refuses a rename like this while a scanner has the file open.
  const scanner = join(folder, 'scanner.cjs');
  writeFileSync(
    scanner,
    `const fs = require('fs'), { renameSync } = fs;
    let calls = 0;
    fs.renameSync = (...paths) => {
      if (++calls % 4) throw Object.assign(new Error('EPERM: operation not permitted'), { code: 'EPERM' });
      renameSync(...paths);
    };`,
  );
  const { status } = spawnSync(process.execPath, [
    '-r',
    scanner,
    PARZEN,
    'run',
    file,
    '--exec',
    ECHO_X,
    '--out',
    out,
  ]);
  expect([status, complete(out).length]).toEqual([0, 2]);
});

posixTest('a save keeps the mode of the file, and a link to it', async () => {
  const { file, folder, out } = planOf(2);
  writeFileSync(out, '');
  chmodSync(out, 0o660);
  symlinkSync(out, join(folder, 'link.json'));
  await invoke('run', file, '--exec', ECHO_X, '--out', join(folder, 'link.json'));
  expect([complete(out).length, statSync(out).mode & 0o777]).toEqual([2, 0o660]);
  expect(lstatSync(join(folder, 'link.json')).isSymbolicLink()).toBe(true);
});

posixTest(
  'killed at random moments, the file always opens with every trial that a later one followed',
  async () => {
    const { file, folder, out } = planOf(400, {}, { defaults: { ballast: 'x'.repeat(2000) } });
    const log = join(scratchFolder(), 'log');
    writeFileSync(log, '');
    const command = `echo $PARZEN_TRIAL >> ${log}; ${ECHO_X}`;
    const begun = () => readFileSync(log, 'utf8').split('\n').slice(0, -1).map(Number);
    const random = seedrandom('kills');
    let kept = [];
    for (let kill = 0; kill < 10 && kept.length < 380; kill++) {
      const [count, { child, ended }] = [begun().length, begin(file, '--exec', command, '--out', out)];
      await vi.waitUntil(() => begun().length > count, PATIENCE);
      await sleep(random() * 80);
      child.kill('SIGKILL');
      await ended;
      const now = parseExperiment(read(out)).trials.filter(({ state }) => state === 'complete');
      expect(now.slice(0, kept.length)).toEqual(kept);
      expect(now.length).toBeGreaterThanOrEqual(Math.max(...begun()));
      kept = now;
    }
    const { file: shorter } = planOf(kept.length + 3, {}, { defaults: read(file).defaults });
    expect((await invoke('run', shorter, '--exec', command, '--out', out)).status).toBe(0);
    expect(untimed(read(out).trials)).toEqual(untimed(await trialsOf(shorter, ECHO_X)));
    expect(readdirSync(folder).sort()).toEqual(['out.json', 'plan.json']);
  },
);

describe('one run at a time owns a file', () => {
  test('of four that start together, one runs and the others are refused', async () => {
    const [{ file, out }, { command, open }] = [planOf(5), gated()];
    const refused = [];
    const runs = [0, 1, 2, 3].map(() => begin(file, '--exec', command, '--out', out, '--overwrite').ended);
    for (const run of runs) run.then((end) => refused.push(end));
    await vi.waitUntil(() => refused.length === 3, PATIENCE);
    expect(refused).toEqual(
      Array(3).fill({ status: 2, stderr: expect.stringContaining('another run is writing') }),
    );
    open();
    expect((await Promise.all(runs)).map(({ status }) => status).sort()).toEqual([0, 2, 2, 2]);
    expect(complete(out)).toHaveLength(5);
  });

  posixTest('also while it is suspended, and no longer once it is killed', async () => {
    const [{ file, out }, { command, open }] = [planOf(5), gated()];
    const { child } = begin(file, '--exec', command, '--out', out);
    await vi.waitUntil(() => complete(out).length === 2, PATIENCE);
    child.kill('SIGSTOP');
    open();
    expect(parzen('run', file, '--exec', command, '--out', out).status).toBe(2);
    child.kill('SIGKILL');
    // Only Linux can tell that a process which has not been collected is dead.
    if (process.platform !== 'linux') await once(child, 'exit');
    expect(parzen('run', file, '--exec', command, '--out', out).status).toBe(0);
  });

  test('from another machine, until its claim lapses', async () => {
    const { file, folder, out } = planOf(1);
    const claim = join(folder, '.out.json.7@elsewhere.lock');
    writeFileSync(claim, '');
    expect((await invoke('run', file, '--exec', ECHO_X, '--out', out)).stderr).toContain(
      'process 7 on elsewhere',
    );
    utimesSync(claim, 0, 0);
    expect((await invoke('run', file, '--exec', ECHO_X, '--out', out)).status).toBe(0);
  });

  test('and two without --out take a file each', async () => {
    const { file, folder } = planOf(3);
    await Promise.all([0, 1].map(() => begin(file, '--exec', ECHO_X).ended));
    const studies = readdirSync(folder).filter((name) => name !== 'plan.json');
    expect(studies.map((name) => complete(join(folder, name)).length)).toEqual([3, 3]);
  });
});

test('--out spares another plan, and a formula', async () => {
  const { file } = planOf(2);
  const other = plan([{ trials: 2, space: { y: float(0, 1) } }]);
  const formula = planOf(2, {}, { objective: { formula: 'x' } }).file;
  for (const [source, out] of [
    [file, other],
    [file, planOf(50).file],
    [formula, formula],
  ]) {
    const before = readFileSync(out, 'utf8');
    expect((await invoke('run', source, '--exec', ECHO_X, '--out', out)).status).toBe(2);
    expect(readFileSync(out, 'utf8')).toBe(before);
  }
  expect((await invoke('run', file, '--exec', ECHO_X, '--out', file, '--seed', '4')).status).toBe(0);
});

test('another command is refused unless the user insists, and only its digest is saved', async () => {
  const { file, out } = planOf(2);
  await invoke('run', file, '--exec', 'node -p 1 hunter2', '--out', out);
  expect(readFileSync(out, 'utf8')).not.toContain('hunter2');
  for (const args of [[file, '--out', out], [out], [out, '--out', out, '--overwrite']]) {
    expect(await invoke('run', ...args, '--more', '1', '--exec', 'echo 2')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('--new-command'),
    });
  }
  await invoke('run', out, '--out', out, '--more', '1', '--exec', 'echo 2', '--new-command');
  expect((await trialsOf(out, 'echo 2', '--more', '1')).map(({ values }) => values[0])).toEqual([1, 1, 2, 2]);
});

posixTest('a closed pipe does not end a run', () => {
  const { file, folder, out } = planOf(8);
  const command = `sleep 0.05; [ $PARZEN_TRIAL -lt 3 ] && exit 1; ${ECHO_X}`;
  inShell(folder, '"$@" 2>&1 >sum.txt | head -1', file, '--exec', command, '--out', out);
  expect(statesOf(read(out).trials)).toBe('fffccccc');
  expect(readFileSync(join(folder, 'sum.txt'), 'utf8')).toContain('Best: trial');
});

posixTest('nor does a hang-up, away from a terminal', async () => {
  const [{ file, out }, { command, open }] = [planOf(5), gated()];
  const { child, ended } = begin(file, '--exec', command, '--out', out);
  await vi.waitUntil(() => complete(out).length === 2, PATIENCE);
  child.kill('SIGHUP');
  open();
  expect([(await ended).status, complete(out).length]).toEqual([0, 5]);
});
