import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { pythonWith } from '../../scripts/python-env.ts';
import { parzen, scratchFile } from '../support/cli.ts';

// Each trial starts Python, so the whole plan, and its comparison with Optuna's tuner, are left to compare.py.
test('two steps of the example plan tune and prune real LightGBM', () => {
  const plan = JSON.parse(readFileSync('examples/lightgbm/plan.json', 'utf8'));
  const [depth, bagging] = plan.steps.slice(2);
  depth.space.max_depth.choices = [-1, 3, 6];
  const file = scratchFile('plan.json', { ...plan, steps: [{ ...bagging, trials: 5 }, depth] });
  const python = pythonWith('optuna5');
  const command = `"${python}" examples/lightgbm/train.py`;
  const { status, stdout, stderr } = parzen('run', file, '--exec', command, '--json');
  expect(status, stderr).toBe(0);
  const { trials, best } = JSON.parse(stdout);
  expect(new Set(trials.map(({ state }) => state))).toEqual(new Set(['complete', 'pruned']));
  const depthStep = trials.filter(({ step }) => step === 1);
  expect(depthStep.map(({ params }) => params.max_depth)).toEqual([3, 6]);
  expect(new Set(depthStep.map(({ values }) => values[0])).size).toBe(2);

  const script = `import json, sys, compare
print(json.dumps([compare.errors({})[-1], compare.errors(json.load(sys.stdin))]))`;
  const input = JSON.stringify(trials[best].params);
  const output = execFileSync(python, ['-c', script], { cwd: 'examples/lightgbm', input, encoding: 'utf8' });
  const [untuned, again] = JSON.parse(output.trim().split('\n').at(-1));
  const [score] = trials[best].values;
  expect([score, trials[best].attrs.best_iteration]).toEqual([again.at(-1), again.length]);
  expect(score).toBeLessThan(untuned);
});
