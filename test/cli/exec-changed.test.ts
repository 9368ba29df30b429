import { appendFileSync, copyFileSync, cpSync, mkdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { fromFragment } from '../../src/formats/link/fragment.ts';
import { scratchFolder } from '../support/cli.ts';
import { planOf, read, statesOf } from '../support/exec.ts';
import { invoke } from '../support/invoke.ts';

/** A folder with a plan of two trials and these files, in which commands run. */
function checkout(files, folder = planOf(2).folder) {
  const at = (name) => join(folder, name);
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(at(name)), { recursive: true });
    writeFileSync(at(name), text);
  }
  const run = async (command, ...flags) => {
    const home = process.cwd();
    process.chdir(folder);
    try {
      return await invoke('run', 'plan.json', '--out', 'out.json', '--exec', command, ...flags);
    } finally {
      process.chdir(home);
    }
  };
  return { folder, at, run, trials: () => read(at('out.json')).trials };
}
const MORE = ['--more', '1'];
const refusedFor = (name) => ({
  status: 2,
  stderr: expect.stringMatching(`${name} changed .*--new-command`),
});

test.each([
  ['node train.cjs', 'train.cjs'],
  ['node "my code/train.cjs"', 'my code/train.cjs'],
  ['cd sub && node train.cjs', 'sub/train.cjs'],
  ['node train.cjs --config=model.yaml', 'model.yaml'],
  ['node train.cjs -m models.small', 'models/small.py'],
  ['node train.cjs -msmall', 'small.py'],
  ['node train.cjs -m models.small', 'src/models/small.py'],
  ['node train.cjs PYTHONPATH=lib python -m small', 'lib/small.py'],
  ['node train.cjs python models', 'models/__main__.py'],
  ['node train.cjs "python inner.py --fast"', 'inner.py'],
])('with %s, a change of %s is refused until the user insists', async (command, file) => {
  const { at, run, trials } = checkout({ 'train.cjs': 'console.log(1)', [file]: 'console.log(1)' });
  expect((await run(command)).status).toBe(0);
  appendFileSync(at(file), '// 2');
  expect(await run(command, ...MORE)).toMatchObject(refusedFor('.*'));
  expect((await run(command, ...MORE, '--new-command')).status).toBe(0);
  expect([(await run(command, ...MORE)).status, trials().length]).toEqual([0, 4]);
});

test('what the command writes, the plan, a touch and other line endings change nothing', async () => {
  const train = `const fs = require('fs'), trial = process.env.PARZEN_TRIAL;
    fs.appendFileSync('old.log', trial);
    fs.writeFileSync('metrics.json', 'the same');
    if (trial === '1') fs.writeFileSync('best.bin', trial);
    console.error(trial); console.log(1);`;
  const { at, run, trials } = checkout({
    'train.cjs': train,
    'old.log': 'old',
    'best.bin': '',
    'err.log': '',
  });
  const command = 'node train.cjs --log old.log metrics.json best.bin plan.json out.json 2>>err.log';
  await run(command);
  for (const output of ['old.log', 'metrics.json', 'best.bin', 'err.log', 'plan.json'])
    appendFileSync(at(output), ' ');
  writeFileSync(at('train.cjs'), train.replaceAll('\n', '\r\n'));
  expect((await run(command, ...MORE)).status).toBe(0);
  rmSync(at('old.log'));
  writeFileSync(at('best.bin'), 'another');
  utimesSync(at('train.cjs'), 0, 0);
  expect([(await run(command, ...MORE)).status, trials().length]).toEqual([0, 4]);
});

test('a moved checkout resumes, with absolute paths too, and still notices a change', async () => {
  const first = checkout({ 'src/train.cjs': 'console.log(1)', 'data.csv': '1' });
  const command = ({ at }) => `node "${at('src/train.cjs')}" "${at('data.csv')}"`;
  await first.run(command(first));
  const moved = checkout({}, scratchFolder());
  cpSync(first.folder, moved.folder, { recursive: true });
  expect((await moved.run(command(moved), ...MORE)).status).toBe(0);
  writeFileSync(moved.at('data.csv'), '2');
  expect(await moved.run(command(moved), ...MORE)).toMatchObject(refusedFor('data.csv'));
});

test('going on after fixing a crash takes one flag, which the run names, and none without results', async () => {
  const { at, run, trials } = checkout({ 'train.cjs': 'process.exit(1)' });
  await run('node train.cjs');
  writeFileSync(at('train.cjs'), 'process.env.PARZEN_TRIAL > 0 ? process.exit(1) : console.log(1)');
  expect((await run('node train.cjs', '--max-failures', '1')).stderr).toContain('add --new-command too');
  writeFileSync(at('train.cjs'), 'console.log(1)');
  expect([(await run('node train.cjs', '--new-command')).status, statesOf(trials())]).toEqual([0, 'cc']);
});

test('an edit during a run stops it before the next trial', async () => {
  const { run, trials } = checkout({
    'train.cjs': `require('fs').writeFileSync(__filename, 'console.log(2)'); console.log(1)`,
  });
  expect(await run('node train.cjs')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('train.cjs has changed'),
  });
  expect(await run('node train.cjs')).toMatchObject(refusedFor('train.cjs'));
  expect(trials().map(({ values }) => values)).toEqual([[1]]);
});

test('an edit of settings stops a run too, and one flag says that the command writes them', async () => {
  const { run, trials } = checkout({
    'train.cjs': `require('fs').appendFileSync('model.yaml', '#'); console.log(1)`,
    'model.yaml': 'folds: 3',
  });
  const command = 'node train.cjs --config model.yaml';
  expect(await run(command)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('because model.yaml'),
  });
  expect(await run(command)).toMatchObject(refusedFor('model.yaml'));
  expect((await run(command, '--new-command')).status).toBe(0);
  expect([(await run(command, '--more', '2')).status, trials().length]).toEqual([0, 4]);
});

test('a study that was given 1 for 1.0 goes on under its plan once the user insists, with floats', async () => {
  const { at, run } = checkout({ 'train.cjs': 'console.log(1)' });
  copyFileSync('test/fixtures/released-runs/whole-floats-plan.json', at('plan.json'));
  copyFileSync('test/fixtures/released-runs/whole-floats.json', at('out.json'));
  expect(await run('node train.cjs', ...MORE)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/1 for 1\.0 in share and scale.*--new-command/),
  });
  expect((await run('node train.cjs', ...MORE, '--new-command')).status).toBe(0);
  const rows = (await invoke('convert', at('out.json'), '--to', 'csv')).stdout.trim().split('\n').slice(1);
  expect(rows).toEqual(Array(5).fill(expect.stringMatching(/,2\.0,(0\.5|1\.0),/)));
});

test('a file from before scripts were checked resumes, and is checked from then on, but not in a link', async () => {
  const { at, run, trials } = checkout({ 'train.cjs': 'console.log(1)' });
  copyFileSync('test/fixtures/released-runs/command.json', at('out.json'));
  expect([(await run('node train.cjs', ...MORE)).status, trials().length]).toEqual([0, 3]);
  writeFileSync(at('train.cjs'), 'console.log(2)');
  expect(await run('node train.cjs', ...MORE)).toMatchObject(refusedFor('train.cjs'));
  const link = (await invoke('convert', at('out.json'), '--to', 'link')).stdout;
  expect(JSON.stringify(fromFragment(link))).not.toContain('fingerprint');
});
