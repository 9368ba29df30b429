import { readFileSync } from 'node:fs';
import seedrandom from 'seedrandom';
import { expect, test } from 'vitest';
import { parzen, scratchFile } from '../support/cli.ts';
import { completeTrials, float } from '../support/studies.ts';

const finished = () => scratchFile('run.json', parzen('run', 'examples/reg-alpha.json', '--json').stdout);
const convert = (file, form, ...flags) => parzen('convert', file, '--to', form, ...flags);
const trialsOf = (file, ...flags) => JSON.parse(convert(file, 'json', ...flags).stdout).trials;
const typedIn = (rows, more = {}) =>
  scratchFile('typed.json', {
    version: 1,
    steps: [{ trials: 999, space: { x: float(0, 1) } }],
    trials: completeTrials(rows),
    ...more,
  });

test('a link has under 600 characters after the #, and gives back the trials of its file', () => {
  const file = finished();
  const { stdout: link, stderr } = convert(file, 'link');
  expect(link).toMatch(/^http:\/\/127\.0\.0\.1:5180\/#v1\.[\w-]{1,596}\n$/);
  expect(stderr).toBe('');
  const { trials } = JSON.parse(readFileSync(file, 'utf8'));
  expect(trials).toHaveLength(60);
  expect(trialsOf(link)).toEqual(trials);
  expect(trialsOf(scratchFile('link.txt', link))).toEqual(trials);
});

test.each([
  ['run'],
  ['check'],
  ['explain', '--trial', '41'],
  ['race', '--samplers', 'random', '--seeds', '2'],
])('%s takes a link in place of a file', (command, ...flags) => {
  const file = finished();
  const [fromLink, fromFile] = [convert(file, 'link').stdout.trim(), file].map((source) => {
    const answer = JSON.parse(parzen(command, source, ...flags, '--json').stdout);
    return answer.trials ?? answer;
  });
  expect(fromLink).toEqual(fromFile);
});

test('--page sets the address before the #', () => {
  const link = (page) => convert('examples/reg-alpha.json', 'link', '--page', page);
  expect(link('https://example.org/parzen/#old').stdout).toMatch(/^https:\/\/example\.org\/parzen\/#v1\./);
  expect(link('http://127.0.0.1:5181/?token=abc#served').stdout).toMatch(
    /^http:\/\/127\.0\.0\.1:5181\/#v1\./,
  );
  expect(link('example.org')).toMatchObject({ status: 2, stderr: expect.stringMatching(/whole address/) });
});

test('a long link comes with its length, and the file is offered', () => {
  const rows = Array.from({ length: 300 }, (_, index) => [{ x: 1 / (index + 1) }, Math.sqrt(index)]);
  expect(convert(typedIn(rows), 'link').stderr).toMatch(/[\d,]+ characters.* 300 trials.*--to json/);
});

test('a link that is cut short is bad input', () => {
  const { status, stderr } = convert(convert(finished(), 'link').stdout.slice(0, 300), 'json');
  expect([status, stderr]).toEqual([2, expect.stringMatching(/^parzen: .*cut short[^\n]*\n$/)]);
});

test('the CSV opens again with the same parameters and values', () => {
  const choices = ['=1+1', 'a,"b"', true, null];
  const rows = choices.map((c, index) => [
    { x: -1 / (index + 3), c },
    [-1.5, 'Infinity', '-Infinity', 0][index],
  ]);
  for (const file of [finished(), typedIn(rows)]) {
    const essentials = (...source) => trialsOf(...source).map(({ params, values }) => ({ params, values }));
    expect(
      essentials(scratchFile('trials.csv', convert(file, 'csv').stdout), '--direction', 'minimize'),
    ).toEqual(essentials(file));
  }
});

test.each(['json', 'csv', 'python'])('no control character reaches the terminal in %s', (form) => {
  const hostile = '\u001b[2J\u009b\u202e';
  const { status, stdout } = convert(typedIn([[{ x: 0, [hostile]: hostile }, 1]], { title: hostile }), form);
  expect(status).toBe(0);
  expect(stdout).not.toMatch(/(?!\n)[\p{Cc}\u202e]/u);
});

test('an unknown form is refused with the known ones', () => {
  const { status, stderr } = convert('examples/reg-alpha.json', 'xml');
  expect([status, stderr]).toEqual([2, expect.stringContaining('json, link, html, csv, python')]);
});

test('a link carries a text attribute only if --attrs picks it, and says which', () => {
  const attrs = { mb: 3, api_key: 'sk-hunter2', model: 'forest', 'a,b': 'c' };
  const file = typedIn([], { trials: [{ ...completeTrials([[{ x: 0 }, 1]])[0], attrs }] });
  const plain = convert(file, 'link');
  expect(plain.stderr).toMatch(/^Left out .*"api_key", "model" and "a,b".*--attrs/);
  expect(plain.stderr).not.toContain('hunter2');
  expect(trialsOf(plain.stdout)[0].attrs).toEqual({ mb: 3 });

  const picked = convert(file, 'link', '--attrs', 'model,mb', '--attrs', 'a,b');
  expect(picked.stderr).toMatch(/carries "model": "forest"\.\n.*\nLeft out .*: "api_key"\./);
  expect(trialsOf(picked.stdout)[0].attrs).toEqual({ mb: 3, model: 'forest', 'a,b': 'c' });

  expect(convert(file, 'link', '--attrs', 'modle')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/no attribute "modle"; pick from "api_key", "model"/),
  });
  expect(convert(file, 'csv', '--attrs', 'model').stderr).toMatch(/only for --to link/);
});

test('an HTML file follows the rule of links on text, and opens as the study that it holds', () => {
  const attrs = { mb: 3, api_key: 'sk-hunter2', model: '</script><!--' };
  const title = '</script><script>alert(1)</script> $&';
  const trials = [{ ...completeTrials([[{ x: 0 }, 1]])[0], attrs }];
  const file = typedIn([], { title, commandDigest: 'ab'.repeat(16), trials });
  const { stdout, stderr } = convert(file, 'html', '--attrs', 'model');
  expect(stderr).toMatch(/file carries "model".*\nLeft out of the file.*: "api_key"\./);
  expect(stdout.match(/<script|<!--/g)).toEqual(['<script', '<script', '<script']);

  const back = JSON.parse(convert(scratchFile('sent.html', stdout), 'json').stdout);
  expect([back.title, back.commandDigest]).toEqual([title, undefined]);
  expect(back.trials[0].attrs).toEqual({ mb: 3, model: attrs.model });
  const damaged = scratchFile('damaged.html', stdout.replace(/(id="parzen-study">.{8}).{8}/, '$1'));
  expect(convert(damaged, 'json')).toMatchObject({ status: 2, stderr: expect.stringMatching(/^parzen: /) });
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
  const { status, stdout } = convert(file, 'html');
  expect(status).toBe(0);
  expect(Buffer.byteLength(stdout)).toBeLessThan(5_000_000);
});
