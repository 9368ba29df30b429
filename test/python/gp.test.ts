import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { pythonWith } from '../../scripts/python-env.ts';
import { pointOf } from '../../src/core/gp/coding.ts';
import { logChanceBelow, logImprovement } from '../../src/core/gp/process.ts';
import { Surrogate } from '../../src/core/gp/surrogate.ts';
import { seededRandom, standardNormal } from '../../src/core/random.ts';
import { mapValues } from '../../src/core/records.ts';
import { drawUniform } from '../../src/core/space/scale.ts';
import { choice, float, int } from '../support/studies.ts';

const space = {
  x: float(-2, 3),
  lr: float(1e-5, 1, { log: true }),
  depth: int(1, 12),
  kind: choice('a', 'b', null),
};
const loss = ({ x, lr, kind }) => Math.sin(2 * x) + 0.2 * (Math.log10(lr) + 3) ** 2 + (kind === 'a' ? 0 : 1);

test.each([
  [12, 0],
  [70, 0],
  [150, 0.3],
])("the posterior of %i trials with noise %f is scikit-learn's", (count, noise) => {
  const random = seededRandom(`gp ${count}`);
  const draw = () => mapValues(space, (parameter) => drawUniform(parameter, random));
  const observations = Array.from({ length: count }, draw).map((params) => ({
    params,
    loss: loss(params) + noise * standardNormal(random),
  }));
  const surrogate = new Surrogate(space, observations);
  const { dimensions, warp, process } = surrogate;
  const settings = process.hyperparameters;
  const at = [...Array.from({ length: 30 }, draw), observations[0].params, { ...draw(), x: 9 }];
  const level = 0.3;
  const input = {
    choices: dimensions.map(({ isChoice, size }) => (isChoice ? size : 0)),
    points: observations.map(({ params }) => [...pointOf(dimensions, params)]),
    targets: observations.map((one) => warp.toTarget(one.loss)),
    at: at.map((params) => [...pointOf(dimensions, params)]),
    settings,
    level,
    rivals: [1 / 4, 4].map((factor) => ({
      ...settings,
      lengths: settings.lengths.map((one) => factor * one),
    })),
  };
  const theirs = JSON.parse(
    execFileSync(pythonWith('optuna5'), ['test/python/gp_oracle.py'], { input: JSON.stringify(input) }),
  );
  for (const [index, params] of at.entries()) {
    const prediction = surrogate.predictionAt(params);
    expect(prediction.mean).toBeCloseTo(theirs.mean[index], 7);
    expect(prediction.sd).toBeCloseTo(theirs.sd[index], 7);
    const logChance = theirs.logChance[index];
    expect((logChanceBelow(prediction, level) - logChance) / (1 - logChance)).toBeCloseTo(0, 4);
    if (theirs.improvement[index] > 1e-100)
      expect(logImprovement(prediction, level)).toBeCloseTo(Math.log(theirs.improvement[index]), 4);
  }
  // By their measure too, the fitted lengths explain the data better than shorter or longer ones.
  const [ours, ...rivals] = theirs.evidence;
  if (count > 50) expect(ours).toBeGreaterThan(Math.max(...rivals) + 5);
});
