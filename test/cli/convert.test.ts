import { readFileSync } from 'node:fs';
import seedrandom from 'seedrandom';
import { expect, test } from 'vitest';
import { parzen, scratchFile } from '../support/cli.ts';
import { invoke } from '../support/invoke.ts';
import { completeTrials, float } from '../support/studies.ts';

const finished = async () =>
  scratchFile('run.json', (await invoke('run', 'examples/reg-alpha.json', '--json')).stdout);
const convert = (file, form, ...flags) => invoke('convert', file, '--to', form, ...flags);
// The page that goes into the file is part of the build.
const toHtml = (file, ...flags) => parzen('convert', file, '--to', 'html', ...flags);
const trialsOf = async (file, ...flags) => JSON.parse((await convert(file, 'json', ...flags)).stdout).trials;
const typedIn = (rows, more = {}) =>
  scratchFile('typed.json', {
    version: 1,
    steps: [{ trials: 999, space: { x: float(0, 1) } }],
    trials: completeTrials(rows),
    ...more,
  });

test('a link has under 600 characters after the #, and gives back the trials of its file', async () => {
  const file = await finished();
  const { stdout: link, stderr } = await convert(file, 'link');
  expect(link).toMatch(/^http:\/\/127\.0\.0\.1:5180\/#v1\.[\w-]{1,596}\n$/);
  expect(stderr).toBe('');
  const { trials } = JSON.parse(readFileSync(file, 'utf8'));
  expect(trials).toHaveLength(60);
  expect(await trialsOf(link)).toEqual(trials);
  expect(await trialsOf(scratchFile('link.txt', link))).toEqual(trials);
});

test.each([
  ['run'],
  ['check'],
  ['explain', '--trial', '41'],
  ['race', '--samplers', 'random', '--seeds', '2'],
])('%s takes a link in place of a file', async (command, ...flags) => {
  const file = await finished();
  const answerFor = async (source) => {
    const answer = JSON.parse((await invoke(command, source, ...flags, '--json')).stdout);
    return answer.trials ?? answer;
  };
  expect(await answerFor((await convert(file, 'link')).stdout.trim())).toEqual(await answerFor(file));
});

test('only a run that made every trial seals them, and a sealed study goes on', async () => {
  const steps = [{ space: { x: float(0, 1) }, sampler: { kind: 'random' }, trials: 1000 }];
  const plan = { version: 1, objective: { formula: 'x' }, steps };
  const run = async (input, ...flags) =>
    JSON.parse((await invoke('run', scratchFile('plan.json', input), '--json', ...flags)).stdout);
  expect(await run({ ...plan, trials: completeTrials([[{ x: 0.5 }, 7]]) })).not.toHaveProperty('seal');
  const out = scratchFile('study.json', '');
  expect(await run(plan, '--out', out, '--overwrite')).toHaveProperty('seal');
  expect((await run(plan, '--out', out, '--more', '1')).trials).toHaveLength(1001);
});

test('--page sets the address before the #', async () => {
  const link = (page) => convert('examples/reg-alpha.json', 'link', '--page', page);
  expect((await link('https://example.org/parzen/#old')).stdout).toMatch(
    /^https:\/\/example\.org\/parzen\/#v1\./,
  );
  expect((await link('http://127.0.0.1:5181/?token=abc#served')).stdout).toMatch(
    /^http:\/\/127\.0\.0\.1:5181\/#v1\./,
  );
  expect(await link('example.org')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/whole address/),
  });
});

test('a long link comes with its length, and the file is offered', async () => {
  const rows = Array.from({ length: 300 }, (_, index) => [{ x: 1 / (index + 1) }, Math.sqrt(index)]);
  expect((await convert(typedIn(rows), 'link')).stderr).toMatch(/[\d,]+ characters.* 300 trials.*--to json/);
});

test('a link that is cut short is bad input', async () => {
  const { status, stderr } = await convert(
    (await convert(await finished(), 'link')).stdout.slice(0, 300),
    'json',
  );
  expect([status, stderr]).toEqual([2, expect.stringMatching(/^parzen: .*cut short[^\n]*\n$/)]);
});

test('the CSV opens again with the same parameters and values', async () => {
  const choices = ['=1+1', 'a,"b"', true, null];
  const rows = choices.map((c, index) => [
    { x: -1 / (index + 3), c },
    [-1.5, 'Infinity', '-Infinity', 0][index],
  ]);
  for (const file of [await finished(), typedIn(rows)]) {
    const essentials = async (...source) =>
      (await trialsOf(...source)).map(({ params, values }) => ({ params, values }));
    expect(
      await essentials(
        scratchFile('trials.csv', (await convert(file, 'csv')).stdout),
        '--direction',
        'minimize',
      ),
    ).toEqual(await essentials(file));
  }
});

test.each(['json', 'csv', 'python'])('no control character reaches the terminal in %s', async (form) => {
  const hostile = '\u001b[2J\u009b\u202e';
  const { status, stdout } = await convert(
    typedIn([[{ x: 0, [hostile]: hostile }, 1]], { title: hostile }),
    form,
  );
  expect(status).toBe(0);
  expect(stdout).not.toMatch(/(?!\n)[\p{Cc}\u202e]/u);
});

test('an unknown form is refused with the known ones', async () => {
  const { status, stderr } = await convert('examples/reg-alpha.json', 'xml');
  expect([status, stderr]).toEqual([2, expect.stringContaining('json, link, html, csv, python')]);
});

test('a link carries a text attribute only if --attrs picks it, and says which', async () => {
  const attrs = { mb: 3, api_key: 'sk-hunter2', model: 'forest', 'a,b': 'c' };
  const file = typedIn([], { trials: [{ ...completeTrials([[{ x: 0 }, 1]])[0], attrs }] });
  const plain = await convert(file, 'link');
  expect(plain.stderr).toMatch(/^Left out .*"api_key", "model" and "a,b".*--attrs/);
  expect(plain.stderr).not.toContain('hunter2');
  expect((await trialsOf(plain.stdout))[0].attrs).toEqual({ mb: 3 });

  const picked = await convert(file, 'link', '--attrs', 'model,mb', '--attrs', 'a,b');
  expect(picked.stderr).toMatch(/carries "model": "forest"\.\n.*\nLeft out .*: "api_key"\./);
  expect((await trialsOf(picked.stdout))[0].attrs).toEqual({ mb: 3, model: 'forest', 'a,b': 'c' });

  expect(await convert(file, 'link', '--attrs', 'modle')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/no attribute "modle"; pick from "api_key", "model"/),
  });
  expect((await convert(file, 'csv', '--attrs', 'model')).stderr).toMatch(/only for --to link/);
});

test('an HTML file follows the rule of links on text, and opens as the study that it holds', async () => {
  const attrs = { mb: 3, api_key: 'sk-hunter2', model: '</script><!--' };
  const title = '</script><script>alert(1)</script> $&';
  const trials = [{ ...completeTrials([[{ x: 0 }, 1]])[0], attrs }];
  const file = typedIn([], { title, commandDigest: 'ab'.repeat(16), trials });
  const { stdout, stderr } = toHtml(file, '--attrs', 'model');
  expect(stderr).toMatch(/file carries "model".*\nLeft out of the file.*: "api_key"\./);
  expect(stdout.match(/<script|<!--/g)).toEqual(['<script', '<script', '<script']);

  const back = JSON.parse((await convert(scratchFile('sent.html', stdout), 'json')).stdout);
  expect([back.title, back.commandDigest]).toEqual([title, undefined]);
  expect(back.trials[0].attrs).toEqual({ mb: 3, model: attrs.model });
  const damaged = scratchFile('damaged.html', stdout.replace(/(id="parzen-study">.{8}).{8}/, '$1'));
  expect(await convert(damaged, 'json')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/^parzen: /),
  });
});

test('an HTML file of 1,000 trials × 10 parameters, with 20 reports each, is under 5 MB', () => {
  const random = seedrandom('size');
  const names = [...'abcdefghij'];
  const each = (make) => Object.fromEntries(names.map((name) => [name, make()]));
  const trials = completeTrials(Array.from({ length: 1000 }, () => [each(random), random()])).map(
    (trial) => ({
      ...trial,
      intermediate: Array.from({ length: 20 }, (_, step) => [step, random()]),
    }),
  );
  const file = typedIn([], { steps: [{ trials: 1000, space: each(() => float(0, 1)) }], trials });
  const { status, stdout } = toHtml(file);
  expect(status).toBe(0);
  expect(Buffer.byteLength(stdout)).toBeLessThan(5_000_000);
});
