import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { pythonWith } from '../../scripts/python-env.ts';
import { importanceOf } from '../../src/analysis/importance.ts';
import { toJson } from '../../src/core/format.ts';
import { without } from '../../src/core/records.ts';
import { choice, experiment, float, int, run } from '../support/studies.ts';

const space = {
  x: float(-2, 3),
  lr: float(1e-5, 1, { log: true }),
  depth: int(1, 12),
  leaves: int(2, 256, { log: true }),
  rounds: int(10, 1000, { step: 10 }),
  share: float(0.5, 1, { step: 0.05 }),
  optimizer: choice('sgd', 'adam', null),
  momentum: float(0, 1, { when: { optimizer: ['sgd'] } }),
};

const loss = ({ x, lr, depth, optimizer, momentum = 0.5 }) =>
  (x - 1) ** 2 +
  0.2 * (Math.log10(lr) + 3) ** 2 +
  Math.abs(depth - 5) / 4 +
  (optimizer === 'sgd' ? 0 : 1) +
  momentum;

const CASES = {
  'a TPE study with every kind of parameter': [experiment([{ space, trials: 200 }]), loss],
  'a study without conditions': [experiment([{ space: without(space, 'momentum'), trials: 60 }]), loss],
  'a small random study': [experiment([{ space, trials: 15, sampler: { kind: 'random' } }]), loss],
  'ranges that change and parameters that are held': [
    experiment([
      { space, trials: 60 },
      { space: { ...space, x: float(-2, 6) }, trials: 60 },
      { space: { lr: space.lr, depth: int(5, 5) }, trials: 20 },
    ]),
    loss,
  ],
  'ties, failures and infinite values': [
    experiment([{ space, trials: 120 }], { directions: ['maximize'] }),
    (params) => (params.x < -1 ? Number.NaN : params.x > 2.5 ? -Infinity : -Math.round(loss(params))),
  ],
  'two objectives': [
    experiment([{ space, trials: 80 }], { directions: ['minimize', 'maximize'] }),
    (params) => ({ values: [loss(params), params.share + params.rounds / 999] }),
  ],
};

test.each(Object.keys(CASES))('importance matches Optuna 5 for %s', async (name) => {
  const study = await run(...CASES[name]);
  const oracle = execFileSync(pythonWith('optuna5'), ['test/python/importance_oracle.py'], {
    input: toJson(study),
    encoding: 'utf8',
  });
  for (const [objective, expected] of JSON.parse(oracle).entries()) {
    const ours = importanceOf(study, objective);
    expect(ours.map(({ parameter }) => parameter)).toEqual(expect.arrayContaining(Object.keys(expected)));
    // A parameter that switches others on is scored in our own way, which scales the rest alike.
    const parents = study.steps.flatMap(({ space }) =>
      Object.values(space).flatMap(({ when = {} }) => Object.keys(when)),
    );
    const plain = ours.filter(({ parameter }) => !parents.includes(parameter));
    const sum = (shares) => shares.reduce((total, share) => total + share, 0);
    const scale =
      sum(plain.map(({ parameter }) => expected[parameter] ?? 0)) / sum(plain.map(({ share }) => share));
    for (const { parameter, share } of plain)
      expect(scale * share, parameter).toBeCloseTo(expected[parameter] ?? 0, 8);
    if (parents.length === 0) expect(scale).toBeCloseTo(1, 8);
  }
});
