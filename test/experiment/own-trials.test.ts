import { describe, expect, test } from 'vitest';
import { SAMPLER_KINDS } from '../../src/core/samplers/options.ts';
import { runStudy } from '../../src/core/steps/run.ts';
import { lossesIn } from '../../src/experiment/compare.ts';
import { editStepAt } from '../../src/experiment/edits.ts';
import { withFormulas } from '../../src/experiment/objective-edits.ts';
import { fitted, restarted, withOwnTrial } from '../../src/experiment/own-trials.ts';
import { withoutParameter, withParameters, withRenamed } from '../../src/experiment/parameter-edits.ts';
import { changeDefault, changeStep, removeStep, swapSteps } from '../../src/experiment/plan-edits.ts';
import { restartStep, startOverAt } from '../../src/experiment/range-edits.ts';
import { parseExperiment } from '../../src/experiment/schema.ts';
import { auditTrials } from '../../src/formats/link/audit.ts';
import { replayLink } from '../../src/formats/link/open.ts';
import { readLink } from '../../src/formats/link/read.ts';
import { writeLink } from '../../src/formats/link/write.ts';
import { loadObjective } from '../../src/objectives/registry.ts';
import { choice, experiment, float, int } from '../support/studies.ts';

const ran = async (study, until = Infinity) =>
  runStudy(study, await loadObjective(study), { shouldStop: ({ trials }) => trials.length >= until });

const cases = SAMPLER_KINDS.flatMap((kind) => [0, 3, 12].map((at) => [kind, at]));

test.each(cases)(
  '%s goes on after a trial of the user’s at %i, which travels in a link',
  async (kind, at) => {
    const steps = [{ trials: 12, sampler: { kind }, space: { x: int(0, 40), y: int(0, 40) } }];
    const plan = experiment(steps, { objective: { formula: '(x - 33)**2 + y' } });
    // A baseline need not lie within the ranges.
    const study = parseExperiment(await ran(withOwnTrial(await ran(plan, at), { x: 50, y: 1 })));
    expect(study.trials[at]).toMatchObject({ own: true, params: { x: 50, y: 1 }, values: [290] });
    expect(study.trials.filter(({ own, params }) => !own && params.x <= 40)).toHaveLength(12);
    const { fragment } = writeLink(await auditTrials(study), { view: 'explore' });
    const opened = await replayLink(readLink(fragment));
    expect(opened.warning).toBeUndefined();
    expect(opened.experiment.trials).toEqual(study.trials);
  },
);

describe('the user’s own trials run again', async () => {
  const space = { x: float(0, 5), spare: float(0, 1) };
  const steps = [6, 4].map((trials) => ({ trials, space }));
  const plan = experiment(steps, { objective: { formula: 'k * x' }, defaults: { k: 1 } });
  const placed = async (study, ...xs) =>
    ran(
      xs.reduce((one, x) => withOwnTrial(one, { x, spare: 0.5, k: 1 }), study),
      0,
    );
  // Two lie among the trials of the first step, and one among those of the second.
  const study = await ran(await placed(await ran(await placed(await ran(plan, 2), 1, 2), 9), 3));
  const ownOf = ({ trials }, name = 'x') => trials.filter(({ own }) => own).map(({ params }) => params[name]);
  const narrow = (step) => ({ ...step, space: { ...step.space, x: float(0, 1) } });
  const edits = {
    'a new seed': (one) => restarted({ ...one, seed: 7 }),
    'a new direction': (one) => restarted({ ...one, directions: ['maximize'] }),
    'a new formula': (one) => withFormulas(one, { spec: { formula: '-x' }, constraints: [] }),
    'a new default': (one) => changeDefault(one, 'k', 2),
    'removing a parameter': (one) => withoutParameter(one, 'spare'),
    'a change of the first step': (one) => changeStep(one, 0, narrow),
    'a change of the second step': (one) => changeStep(one, 1, narrow),
    'swapping the steps': (one) => swapSteps(one, 0),
    'starting over': (one) => startOverAt(one, 0),
  };

  test.each(Object.keys(edits))('after %s, and take none of the sampler’s turns', async (name) => {
    const again = parseExperiment(await ran(edits[name](study)));
    expect(ownOf(again)).toEqual([1, 2, 3]);
    expect(again.trials.filter(({ state }) => state !== 'complete')).toEqual([]);
    expect(again.trials.filter(({ own, step }) => !own && step === 0)).toHaveLength(
      name.includes('swap') ? 4 : 6,
    );
  });

  test('with the new objective, and with the parameters as they are now', async () => {
    const negated = await ran(edits['a new formula'](study));
    expect(negated.trials.slice(0, 3).map(({ values }) => values[0])).toEqual([-1, -2, -3]);
    expect(ownOf(withRenamed(study, 'x', 'width'), 'width')).toEqual([1, 2, 3]);
    expect(withoutParameter(study, 'spare').trials[0].params).toEqual({ x: 1, k: 1 });
    const added = withParameters(study, (step) => ({ ...step, space: { ...step.space, z: int(7, 7) } }));
    expect(added.trials[0].params).toEqual({ x: 1, spare: 0.5, k: 1, z: 7 });
  });

  test('however often the study starts again before they have run', () => {
    const once = restarted({ ...study, seed: 1 });
    expect(restarted({ ...once, seed: 2 })).toEqual({ ...once, seed: 2 });
    expect(lossesIn(study, once)).toEqual(['set aside 10 trials', 'queued 3 trials of your own again']);
    expect(lossesIn(once, restarted({ ...once, seed: 2 }))).toEqual([]);
  });

  test('when their step is run again, but not when it is removed or a branch leaves them behind', () => {
    expect(ownOf(restartStep(study, 1, narrow))).toEqual([1, 2, 3]);
    expect(ownOf(removeStep(study, 0))).toEqual([3]);
    expect(ownOf(editStepAt(study, 3, narrow))).toEqual([1]);
  });

  test('but a fix’s test does not open the new study', async () => {
    const mends = [{ reason: 'The best may be luck.', change: 'Repeat it' }];
    const mended = await placed(
      editStepAt(study, study.trials.length, (step) => ({ ...step, mends })),
      4,
    );
    expect(ownOf(restarted(mended))).toEqual([1, 2, 3]);
    expect(ownOf(changeStep(mended, 2, narrow))).toEqual([1, 2, 3, 4]);
  });
});

test('a point keeps its values, and gets one only for an active parameter that it lacks', () => {
  const space = {
    kind: choice('a', 'b'),
    size: int(3, 3, { when: { kind: ['a'] } }),
    rate: int(5, 5, { when: { kind: ['b'] } }),
    x: float(0, 1),
    salt: int(0, 9),
  };
  const plan = experiment([{ space, trials: 1 }], { defaults: { salt: 2, rate: 5 } });
  expect(fitted(plan, { kind: 'a', x: 40, gone: 1 })).toEqual({ kind: 'a', size: 3, x: 40, salt: 2 });
});
