import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFile, scratchFolder } from '../support/cli.ts';
import { importedStudy } from '../support/fixes.ts';
import { invoke } from '../support/invoke.ts';
import { recordedCase } from '../support/recorded-cases.ts';
import { choice, completeTrials, float } from '../support/studies.ts';

const file = (name, optimum, count = 30) => {
  const xs = Array.from({ length: count }, (_, i) => i / 30);
  const trials = completeTrials(xs.map((x) => [{ [name]: x }, (x - optimum) ** 2]));
  return scratchFile('study.json', {
    version: 1,
    steps: [{ space: { [name]: float(0, 1) }, trials: 30 }],
    trials,
  });
};

test('prints each finding with its fix', async () => {
  const { status, stdout } = await invoke('check', file('x', 1.5));
  expect(status).toBe(0);
  expect(stdout).toMatch(/upper bound of x, 1,.*\n {2}Fix: Raise the bound to 2\./);
});

test('with --json prints only the list', async () => {
  expect(JSON.parse((await invoke('check', file('x', 1.5), '--json')).stdout)).toMatchObject([
    { kind: 'at-bound', parameter: 'x', side: 'high', mend: { range: float(0, 2) } },
  ]);
  expect(JSON.parse((await invoke('check', file('x', 0.5), '--json')).stdout)).toEqual([]);
});

test('says when there is too little to judge', async () => {
  expect((await invoke('check', file('x', 0.5, 5))).stdout).toContain(
    '[not-judged] There is too little data to judge x (5 results',
  );
  expect((await invoke('check', file('x', 0.5, 0))).stderr).toContain('parzen run');
});

test("a parameter's name cannot drive the terminal", async () => {
  expect((await invoke('check', file('\u001b[2Jx', 1.5))).stdout).toContain('bound of \\u001b[2Jx');
});

test('refuses a file that is no experiment', async () => {
  const { status, stdout, stderr } = await invoke('check', scratchFile('study.json', { version: 1 }));
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toContain('steps');
});

const SECRET = 'postgresql://me:hunter2@db/optuna';
const imported = () => {
  const rows = Array.from({ length: 40 }, (_, i) => {
    const [x, y] = [i / 40, ((i * 17) % 40) / 40];
    return [{ x, y, url: SECRET }, (x - 1.5) ** 2 + (y - 1.5) ** 2];
  });
  const space = { x: float(0, 1), y: float(0, 1), url: choice(SECRET) };
  return scratchFile(
    'study.json',
    importedStudy(space, rows, { title: SECRET, notes: [`${SECRET}?password=hunter2`] }),
  );
};

test('--code prints only Python, for all fixes or for those named, and gives the reasons aside', async () => {
  const { stdout, stderr } = await invoke('check', imported(), '--code');
  expect(stdout).toContain('\ntrial.suggest_float("x", 0, 2)  # was 0, 1\ntrial.suggest_float("y", 0, 2)');
  expect(stdout).toContain('\nstudy = parzen_carry_over(');
  expect(stdout).not.toContain('hunter2');
  expect(stderr).toMatch(/upper bound of x.*\n {2}Applied: .*check that your code accepts 2/);
  expect((await invoke('check', imported(), '--code', '--mend', 'y')).stdout).not.toContain(
    'suggest_float("x"',
  );
  expect(await invoke('check', imported(), '--code', '--mend', 'z')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('no fix for "z"; choose from at-bound'),
  });
  expect((await invoke('check', file('x', 0.5, 5), '--code')).stdout).toBe('# No fix changes your code.\n');
});

test('--report writes a page with no password in it, and never over the study', async () => {
  const [study, report] = [imported(), join(scratchFolder(), 'report.html')];
  expect((await invoke('check', study, '--report', report)).stdout).toContain('[at-bound]');
  const html = readFileSync(report, 'utf8');
  expect(html).toContain('me:***@db');
  expect(html).not.toContain('hunter2');
  expect(await invoke('check', study, '--report', study)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('.html'),
  });
  expect((await invoke('check', study, '--report', join(report, 'no.html'))).stderr).toContain(
    'cannot write',
  );
});

test('opens with the verdict, and checks it against the attribute that --holdout names', async () => {
  const study = scratchFile('study.json', recordedCase('noisy1'));
  expect((await invoke('check', study)).stdout).toMatch(
    /^Did tuning help\? Tuning gained nothing.*--holdout test_auc\./s,
  );
  const report = join(scratchFolder(), 'report.html');
  const found = JSON.parse(
    (await invoke('check', study, '--holdout', 'test_auc', '--json', '--report', report)).stdout,
  );
  expect(found[0]).toMatchObject({ kind: 'overtuned', parameter: null });
  expect(readFileSync(report, 'utf8')).toMatch(
    /did not hold up.*aria-label="test_auc against.*<h2>Findings/s,
  );
  expect(await invoke('check', study, '--holdout', 'test_acc')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('choose from test_auc'),
  });
});
