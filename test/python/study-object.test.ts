import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { expectPasses, withPackage } from '../support/python.ts';

test.each(['notebook', 'optuna4', 'optuna3'])('a study object is read under %s', (version) =>
  expectPasses(version, 'adaptor/test_reader.py'),
);

test('check and apply', () => expectPasses('notebook', 'adaptor/test_check.py'));

test.each(['optuna4', 'optuna3'])('apply carries a study over under %s', (version) =>
  expectPasses(version, 'adaptor/test_check.py', 'CopyTest'),
);

test('the example notebook runs, and what it says is true', async () => {
  const notebook = 'examples/tutorial.ipynb';
  const cells = JSON.parse((await withPackage('notebook', 'run_notebook.py', notebook)).stdout);
  const [, watched, checked, applied, fixed, flexible] = cells;
  const printed = (outputs) => outputs.map(({ text = '' }) => text).join('');
  const error = (outputs) => Number(/Best error: (.*)/.exec(printed(outputs))[1]);

  expect(error(watched)).toBeGreaterThan(0.2);
  for (const outputs of [watched, flexible])
    expect(outputs.some(({ data = {} }) => 'application/vnd.jupyter.widget-view+json' in data)).toBe(true);
  expect(checked[0].data['text/plain']).toMatch(/\[at-bound\].*upper bound of centres/);
  expect(checked[0].data['text/html']).toContain('<svg');
  const [, call] = /^(trial\.suggest_int.*?) {2}#/m.exec(printed(applied));
  expect(JSON.parse(readFileSync(notebook, 'utf8')).cells[9].source.join('')).toContain(call);
  for (const outputs of [fixed, flexible]) expect(error(outputs)).toBeLessThan(0.13);
});
