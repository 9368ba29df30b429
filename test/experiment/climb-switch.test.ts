import fc from 'fast-check';
import { expect, test } from 'vitest';
import { climbLattice } from '../../src/core/samplers/hill-climb/terrain.ts';
import { explainNext } from '../../src/core/steps/explain.ts';
import { standingOf } from '../../src/core/steps/history.ts';
import { runStudy } from '../../src/core/steps/run.ts';
import { bestTrial } from '../../src/core/study/trial.ts';
import { editStepAt } from '../../src/experiment/edits.ts';
import { madeDiscrete } from '../../src/experiment/range-edits.ts';
import { parseExperiment } from '../../src/experiment/schema.ts';
import { GALLERY } from '../../src/objectives/gallery/gallery.ts';
import { loadObjective } from '../../src/objectives/registry.ts';
import { experiment, float } from '../support/studies.ts';

const ran = async (study) => runStudy(study, await loadObjective(study));
const climbing = (study) =>
  parseExperiment(
    editStepAt(study, study.trials.length, (step) =>
      madeDiscrete({ ...step, sampler: { kind: 'hill-climb' } }),
    ),
  );
const logRange = (low, high) => float(low, high, { log: true });
const pointsOf = ({ size, at }) => Array.from({ length: size }, (_, index) => at(index));

test('a switch to hill climbing keeps every trial of "Mixed types" in range, and climbs on from the best', async () => {
  const study = await ran(parseExperiment(GALLERY.find(({ id }) => id === 'mixed').plan));
  const switched = climbing(study);
  const { stage, decision } = explainNext(switched);
  expect(study.trials.filter((trial) => standingOf(stage, trial).status === 'usable')).toHaveLength(80);
  const { lr, ...others } = bestTrial(study.trials, study.directions).params;
  expect(decision).toMatchObject({ origin: 'best', suggestion: others });
  expect(Math.abs(Math.log10(decision.suggestion.lr / lr))).toBeLessThan(0.11);
  expect(decision.neighbours.filter(({ changed }) => changed === 'lr')).toHaveLength(2);
  expect(bestTrial((await ran(switched)).trials, study.directions).values[0]).toBeCloseTo(0, 12);
});

test('a narrow log range gets linear steps, and a later step keeps the points of a wide one', async () => {
  const space = { beta: logRange(0.9, 0.999), lr: logRange(1e-4, 1) };
  const switched = climbing(
    await ran(experiment([{ space, trials: 5 }], { objective: { formula: 'beta + lr' } })),
  );
  expect(switched.steps[1].space).toMatchObject({ beta: { low: 0.9, step: 0.002 }, lr: space.lr });
  const later = editStepAt(await ran(switched), 10, (same) => same);
  expect(later.steps[2].sampler).toEqual({ kind: 'hill-climb', perDecade: 5 });
});

test('a climb on a log range says what it needs', () => {
  const step = { space: { lr: logRange(0.01, 1) }, sampler: { kind: 'hill-climb' } };
  expect(() => experiment([step])).toThrow('give the sampler a "perDecade"');
});

test('five points to a decade are the preferred numbers of Renard’s series R5, between the bounds', () => {
  expect(pointsOf(climbLattice(logRange(0.03, 1), 5))).toEqual([
    0.03, 0.04, 0.063, 0.1, 0.16, 0.25, 0.4, 0.63, 1,
  ]);
});

test('the points of any log range ascend from bound to bound, and the nearest is the nearest', () => {
  const between = (min, max) => fc.double({ min, max, noNaN: true });
  const settings = [between(-30, 30), between(1e-4, 2), between(0, 1), fc.integer({ min: 1, max: 1000 })];
  fc.assert(
    fc.property(...settings, (from, decades, share, perDecade) => {
      const [low, high, value] = [0, 1, share].map((part) => 10 ** (from + part * decades));
      const lattice = climbLattice(logRange(low, high), perDecade);
      const points = pointsOf(lattice);
      expect([points[0], points.at(-1)]).toEqual([low, high]);
      expect(points.every((point, index) => index === 0 || point > points[index - 1])).toBe(true);
      const distances = points.map((point) => Math.abs(Math.log(point / value)));
      expect(distances[lattice.nearest(value)]).toBeCloseTo(Math.min(...distances), 12);
    }),
  );
});
