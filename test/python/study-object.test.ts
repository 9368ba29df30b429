import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { adaptorEnvironment, pythonWith } from '../../scripts/python-env.ts';

describe.each(['notebook', 'optuna4', 'optuna3'])('%s', (version) => {
  test.each(['test_reader.py', 'test_check.py'])('%s passes', async (script) => {
    const { stderr } = await promisify(execFile)(pythonWith(version), [`test/python/adaptor/${script}`], {
      env: adaptorEnvironment(),
    });
    expect(stderr).toMatch(/Ran \d+ tests.*\s+OK\n$/);
  });
});

test('the example notebook runs, and what it says is true', async () => {
  const words = ['test/python/run_notebook.py', 'examples/tutorial.ipynb'];
  const options = { env: adaptorEnvironment(), maxBuffer: 2 ** 24 };
  const cells = JSON.parse((await promisify(execFile)(pythonWith('notebook'), words, options)).stdout);
  const [, watched, checked, applied, fixed, flexible] = cells;
  const printed = (outputs) => outputs.map(({ text = '' }) => text).join('');
  const error = (outputs) => Number(/Best error: (.*)/.exec(printed(outputs))[1]);

  expect(error(watched)).toBeGreaterThan(0.2);
  for (const outputs of [watched, flexible])
    expect(outputs.some(({ data = {} }) => 'application/vnd.jupyter.widget-view+json' in data)).toBe(true);
  expect(checked[0].data['text/plain']).toMatch(/\[at-bound\].*upper bound of centres/);
  expect(checked[0].data['text/html']).toContain('<svg');
  const [, call] = /^(trial\.suggest_int.*?) {2}#/m.exec(printed(applied));
  expect(JSON.parse(readFileSync(words[1], 'utf8')).cells[9].source.join('')).toContain(call);
  for (const outputs of [fixed, flexible]) expect(error(outputs)).toBeLessThan(0.13);
});
