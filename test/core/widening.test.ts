import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { findingsOf } from '../../src/analysis/findings/findings.ts';
import { defaultSetup } from '../../src/analysis/race/entrants.ts';
import { raceOf } from '../../src/analysis/race/race.ts';
import { experimentOfRun, runOnce } from '../../src/analysis/race/run.ts';
import { SAMPLER_KINDS } from '../../src/core/samplers/options.ts';
import { widened } from '../../src/core/space/reach.ts';
import { explainTrial } from '../../src/core/steps/explain.ts';
import { runStudy } from '../../src/core/steps/run.ts';
import { stoppedBounds } from '../../src/core/steps/widening.ts';
import { withoutTrials } from '../../src/core/study/study.ts';
import { bestTrial } from '../../src/core/study/trial.ts';
import { nextTurn, recordResult } from '../../src/experiment/by-hand.ts';
import { withLabelsOf } from '../../src/experiment/compare.ts';
import { editStepAt, withRoomFor } from '../../src/experiment/edits.ts';
import { experimentFromJson, experimentToJson } from '../../src/experiment/file.ts';
import { withRenamed } from '../../src/experiment/parameter-edits.ts';
import { changeStep } from '../../src/experiment/plan-edits.ts';
import { withMoveUndone } from '../../src/experiment/undo-move.ts';
import { sceneOf } from '../../src/explain/decision-scene.ts';
import { caveatSentence } from '../../src/explain/words.ts';
import { linkTo } from '../../src/formats/link/write.ts';
import { toPython } from '../../src/formats/python/to-python.ts';
import { createStudy, resumeStudy } from '../../src/library/index.ts';
import { loadObjective, objectiveLimits } from '../../src/objectives/registry.ts';
import { openLink } from '../support/links.ts';
import { experiment, float, int, run } from '../support/studies.ts';

const FORMULA = '(x - 25)**2 + (y - 4)**2';
const bowl = ({ x, y }) => (x - 25) ** 2 + (y - 4) ** 2;
const space = { x: int(0, 10), y: int(0, 10) };
const plan = (step = {}, more = {}) =>
  experiment([{ space, trials: 70, widen: true, sampler: { kind: 'frontier' }, ...step }], {
    objective: { formula: FORMULA },
    ...more,
  });
const runOwn = async (study, options) => runStudy(study, await loadObjective(study), options);
const best = (study) => bestTrial(study.trials, study.directions).params;
const lastSpace = ({ steps }) => steps.at(-1).space;
const untimed = ({ steps, trials }) => ({ steps: steps.map(({ elapsed, ...step }) => step), trials });
const WIDENING_KINDS = SAMPLER_KINDS.filter((kind) => kind !== 'grid');

describe.each(WIDENING_KINDS)('%s', (kind) => {
  test('passes the wall, in steps that explain their trials and travel in a link', async () => {
    const study = await runOwn(plan({ sampler: { kind } }));
    expect(study.trials).toHaveLength(70);
    expect(best(study).x).toBeGreaterThan(10);
    expect(study.steps[0].ended).toBe('widened');
    expect(study.steps[1].widened).toMatch(
      /upper bound of x moved from 10 to 20: trial \d+, the best, lay at 10\./,
    );
    for (const { number, params } of study.trials.filter((trial) => trial.number % 7 === 0))
      expect(explainTrial(study, number).decision.suggestion).toEqual(params);
    const opened = await openLink((await linkTo(study)).fragment);
    expect([untimed(opened.experiment), opened.warning]).toEqual([untimed(study), undefined]);
  });

  test.each([1, 3])(
    'stopped and saved after every trial, it ends the same, with %d workers',
    async (workers) => {
      const start = plan({ sampler: { kind }, workers, trials: 40 });
      let study = start;
      for (let count = 1; count <= 41; count++) {
        const stopped = await runOwn(study, { shouldStop: ({ trials }) => trials.length >= count });
        study = experimentFromJson(experimentToJson(stopped));
      }
      expect(study.steps.length).toBeGreaterThan(1);
      expect(untimed(study)).toEqual(untimed(await runOwn(start)));
    },
  );
});

test('a link replays a widening run without carrying its trials', async () => {
  const study = await runOwn(plan({ sampler: { kind: 'tpe' }, history: 'step' }));
  expect(study.steps.length).toBeGreaterThan(1);
  expect((await linkTo(study)).carried).toBe(0);
});

test('a climb walks on through the walls, and restarts only at the top', async () => {
  const study = await runOwn(plan({ sampler: { kind: 'hill-climb', start: { x: 7, y: 4 } } }));
  expect(best(study)).toEqual({ x: 25, y: 4 });
  const arrival = bestTrial(study.trials, study.directions).number;
  expect(study.trials.slice(0, arrival).every(({ params }) => Math.abs(params.y - 4) <= 1)).toBe(true);
});

test('a sampler that runs out of points widens in place of ending', async () => {
  const study = await run(plan({ space: { x: int(1, 4) }, trials: 30 }), ({ x }) => Math.abs(x - 11));
  expect(best(study)).toEqual({ x: 11 });
});

test('a grid is refused, and so are limits that make no sense', () => {
  expect(() => plan({ sampler: { kind: 'grid' } })).toThrow(/steps\[0\].widen: a grid .* cannot widen/);
  const limited = (limits) => () => plan({ space: { x: float(0, 1, { limits }) } });
  expect(limited([0, 0.5])).toThrow(/high \(1\) is above its limit \(0.5\)/);
  expect(limited([3, -3])).toThrow(/swap them/);
  for (const limits of [[0], 5, ['0', 1], [0, 1, 2]]) expect(limited(limits)).toThrow(/must be \[min, max\]/);
});

describe('with no optimum, a bound stops', () => {
  const pushed = async (name, range, sign) => {
    const study = await run(plan({ space: { [name]: range }, trials: 250 }), (params) => sign * params[name]);
    expect(experimentFromJson(experimentToJson(study)).trials.length).toBe(study.trials.length);
    return lastSpace(study)[name];
  };

  test.each([
    ['x', float(0, 1, { limits: [null, 3.3] }), 'high', 3.3],
    ['x', float(0, 1, { limits: [-2, null] }), 'low', -2],
    ['x', float(0, 1), 'low', 0],
    ['x', float(0, 1, { step: 0.25, limits: [0, 1.6] }), 'high', 1.5],
    ['x', float(0.3, 0.9, { step: 0.1, limits: [0, 1] }), 'low', 0],
    ['depth', int(5, 9), 'low', 1],
    ['level', int(5, 9, { limits: [0, 9] }), 'low', 0],
    ['units', int(16, 64, { log: true, limits: [0, null] }), 'low', 1],
    ['flag', int(0, 1), 'high', 1],
    ['subsample', float(0.1, 0.4, { limits: [null, 7] }), 'high', 1],
  ])('%s %o at its %s limit, %d', async (name, range, side, limit) => {
    expect((await pushed(name, range, side === 'high' ? -1 : 1))[side]).toBe(limit);
  });

  test('short of a limit that is itself invalid', async () => {
    const { high } = await pushed('dropout', float(0, 0.5), -1);
    expect([high > 0.9, high < 1]).toEqual([true, true]);
    const { low } = await pushed('lr', float(0.1, 0.5), 1);
    expect([low > 0, low < 0.1]).toEqual([true, true]);
  });

  test('after a stated growth', async () => {
    const { high } = await pushed('x', float(0, 1), -1);
    expect([high > 300, high <= 1000]).toEqual([true, true]);
    const { low } = await pushed('lr', float(0.01, 1, { log: true }), 1);
    expect([low >= 1e-11, low < 1e-6]).toEqual([true, true]);
  });
});

describe('without limits', () => {
  const pushedUp = (name, range, step) =>
    run(plan({ space: { [name]: range }, trials: 120, ...step }), (params) => -params[name]);
  const stopsOf = (study) => stoppedBounds(study, study.trials.at(-1).step);

  test.each([
    ['hidden_size', int(32, 512, { log: true }), 8192],
    ['batch_size', int(16, 128, { step: 16 }), 2048],
    ['zorbs', int(1, 10), 160],
    ['capacity', float(32, 512, { log: true }), 8192],
    ['width_multiplier', float(0.5, 2), 32],
    ['log2_units', int(4, 9), 13],
    ['gamma', float(0.8, 0.95), 0.99],
    ['gamma', float(0.9, 0.999, { log: true }), 0.9999],
    ['gamma', float(0.1, 0.5), 0.99],
    ['test_size', float(0.1, 0.3), 0.99],
    ['pct_start', float(0.1, 0.5), 0.99],
    ['keep', float(0, 0.2), 0.99],
    ['tau', float(0.001, 0.1, { log: true }), 0.99],
    ['mix', float(0, 1), 1],
    ['max_depth', int(3, 12), 16],
    ['max_depth', int(3, 20), 320],
    ['top_rate', float(0.1, 0.5), 0.5],
  ])('%s %o stops at %d, says so, and goes on under a limit', async (name, range, bound) => {
    const study = await pushedUp(name, range);
    expect(lastSpace(study)[name].high).toBe(bound);
    expect(stopsOf(study)).toMatchObject([{ parameter: name, side: 'high', bound }]);
    expect(stopsOf(study)[0].message).toMatch(/stopped at .* "limits": \[null, MAX\]/);
    const allowed = await pushedUp(name, { ...range, limits: [null, 2 * bound] });
    expect(lastSpace(allowed)[name].high).toBeGreaterThan(bound);
  });

  test.each([
    ['top_p', float(0.5, 0.9)],
    ['tfidf__max_df', float(0.1, 0.7)],
  ])('%s stops at 1, and no limit is offered', async (name, range) => {
    expect(stopsOf(await pushedUp(name, range)).map(({ message }) => message)).toEqual([
      `The upper bound of ${name} stopped at 1: the usual libraries go no further.`,
    ]);
  });

  test.each([
    ['gamma', float(0, 0.5)],
    ['svc__gamma', float(1e-4, 0.1, { log: true })],
    ['reg_alpha', float(0, 1)],
    ['penalty', float(0.1, 1)],
  ])('%s %o is no share', async (name, range) => {
    expect(lastSpace(await pushedUp(name, range))[name].high).toBeGreaterThan(50);
  });

  test('a later step, or the library’s moved space, does not grow all over again', async () => {
    const units = int(32, 512, { log: true });
    const study = await pushedUp('units', units, { trials: 40 });
    const edited = editStepAt(study, 40, (step) => ({ ...step, workers: 2 }));
    expect(lastSpace(await run(withRoomFor(edited, 30), ({ units }) => -units)).units.high).toBe(8192);

    const library = createStudy({ sampler: 'frontier' });
    for (let round = 0; round < 4; round++)
      await library.optimize(round ? library.space : { units }, ({ units }) => -units, {
        trials: 20,
        widen: true,
      });
    expect(library.stoppedBounds).toMatchObject([{ parameter: 'units', bound: 8192 }]);
  });

  test('nothing is said while the best lies inside', async () => {
    const space = { mix: float(0, 1) };
    expect(stopsOf(await run(plan({ space }), ({ mix }) => (mix - 0.5) ** 2))).toEqual([]);
  });
});

test.each(['size', 'shares', 'empty-step'])(
  'a link from before the rule changed replays: %s',
  async (name) => {
    const frozen = (ending) => readFileSync(`test/fixtures/widened/${name}.${ending}`, 'utf8');
    const opened = await openLink(frozen('link.txt'));
    expect(opened.warning).toBeUndefined();
    expect(opened.experiment.trials).toEqual(JSON.parse(frozen('json')).trials);
    expect(untimed(opened.experiment)).toEqual(untimed(experimentFromJson(frozen('json'))));
  },
);

describe.each(['tpe', 'frontier', 'hill-climb'])('a step of %s that begins at a pressed bound', (kind) => {
  const first = { space: { x: int(0, 10) }, trials: 20, sampler: { kind: 'random' } };
  const start = experiment([first, { ...first, trials: 30, widen: true, sampler: { kind } }], {
    objective: { formula: '(x - 25)**2' },
  });

  test('moves it without leaving an empty step, and is still the plan’s', async () => {
    const study = await runOwn(start);
    expect(study.steps[1].widened).toContain('moved from 10 to 20');
    expect(new Set(study.trials.map(({ step }) => step)).size).toBe(study.steps.length);
    expect(withoutTrials(experimentFromJson(experimentToJson(study)))).toEqual(start);
    expect(withoutTrials(withRenamed(study, 'x', 'y')).steps[1].space).toEqual({ y: int(0, 10) });
    const opened = await openLink((await linkTo(study)).fragment);
    expect([untimed(opened.experiment), opened.warning]).toEqual([untimed(study), undefined]);
  });

  test('can take the move back', async () => {
    const again = await runOwn(withMoveUndone(await runOwn(start), 1));
    expect(again.steps.map(({ space }) => space.x.high)).toEqual([10, 10]);
  });
});

test('the library goes on in a step whose bounds moved before its first trial', async () => {
  const study = createStudy({ sampler: 'tpe' });
  await study.optimize(space, bowl, { trials: 30 });
  for (let count = 0; count < 3; count++) {
    const trial = study.ask(space, { widen: true });
    study.tell(trial, bowl(trial.params));
  }
  expect([study.trials.slice(30).map(({ step }) => step), study.space.x.high]).toEqual([[1, 1, 1], 20]);
});

test('a limit that comes back holds in every later step', async () => {
  const study = await runOwn(plan());
  expect(study.steps.slice(0, 3).map(({ space }) => space.x.high)).toEqual([10, 20, 40]);
  const once = await runOwn(withMoveUndone(study, 2));
  const twice = await runOwn(withMoveUndone(once, 1));
  expect(twice.steps.map(({ space }) => space.x)).toEqual([space.x, int(0, 10, { limits: [null, 10] })]);
  expect(twice.trials).toHaveLength(70);

  const typedIn = withMoveUndone(withMoveUndone({ ...study, objective: undefined }, 2), 1);
  const later = (await run(typedIn, bowl)).trials.slice(70);
  expect([later.length > 0, later.every(({ params }) => params.x <= 10)]).toEqual([true, true]);
});

test('undoing a move limits a later planned step, and leaves a wider range that the user wrote', async () => {
  const [widening] = plan().steps;
  const steps = [widening, widening, { space: { x: int(0, 77) }, trials: 1 }];
  const undone = withMoveUndone(await runOwn(experiment(steps, { objective: { formula: FORMULA } })), 1);
  expect(undone.steps.slice(1, -1).map(({ space }) => space.x.limits)).not.toContain(undefined);
  expect(lastSpace(undone).x).toEqual(int(0, 77));
});

test('the model’s own limits hold for widening and for fixes alike', async () => {
  const rate = { learning_rate: float(0.01, 0.6) };
  const model = plan({ space: rate, trials: 40 }, { objective: { xgboost: { dataset: 'concrete' } } });
  const evaluate = ({ learning_rate }) => ({ values: [-learning_rate] });
  const limits = objectiveLimits(model);
  expect(lastSpace(await runStudy(model, { needs: [], evaluate, limits })).learning_rate.high).toBe(1);
  expect(widened('eta', float(0.1, 1), 'high', limits).high).toBe(1);

  const fixOf = async (study) =>
    findingsOf(await run(study, ({ learning_rate }) => -learning_rate)).find(
      ({ kind }) => kind === 'at-bound',
    ).mend;
  const fixed = (range) => ({ space: { learning_rate: range }, widen: false, sampler: { kind: 'tpe' } });
  expect(await fixOf(plan(fixed(float(0.01, 1)), { objective: model.objective }))).toBeUndefined();
  expect((await fixOf(plan(fixed(float(0.01, 1, { limits: [0, 1.25] }))))).range.high).toBe(1.25);
});

test('nothing moves where every result is the same, or the best lies inside', async () => {
  for (let seed = 0; seed < 10; seed++)
    expect((await run(plan({ space: { x: int(1, 30) }, trials: 25 }, { seed }), () => 1)).steps).toHaveLength(
      1,
    );
  const inside = await run(plan({ space: { x: float(0.01, 1) } }), ({ x }) => (x - 0.05) ** 2);
  expect(inside.steps).toHaveLength(1);
});

test('a move keeps the held values, the forgetting and the pruner of its step', async () => {
  const steps = [
    { space: { x: float(0, 20), y: float(0, 10) }, trials: 20, sampler: { kind: 'random' } },
    { space: { x: float(0, 2) }, trials: 50, widen: true, history: 'step', pruner: { kind: 'median' } },
  ];
  const study = await run(experiment(steps), (params, { report }) =>
    report(0, bowl(params)) ? 'pruned' : bowl(params),
  );
  const [later, moved] = [study.trials.slice(20), study.trials.find(({ step }) => step === 2).number];
  expect(new Set(later.map(({ params }) => params.y)).size).toBe(1);
  expect(explainTrial(study, moved).decision.ranked.toSorted((a, b) => a - b)).toEqual(
    later.map(({ number }) => number).filter((number) => number < moved),
  );
});

test('the plan is had back from its run, and a changed move becomes the user’s own', async () => {
  const start = plan({ name: 'wide' });
  const study = await runOwn(start);
  expect(withoutTrials(study)).toEqual(start);
  expect(changeStep(study, 0, (step) => ({ ...step, workers: 2 })).steps).toEqual([
    { ...start.steps[0], workers: 2 },
  ]);
  const first = study.steps[0].trials;
  const changed = editStepAt(study, first, (step) => ({ ...step, space: { ...space, x: int(0, 50) } }));
  expect(withoutTrials(changed).steps.map((step) => step.space.x.high)).toEqual([10, 50]);
});

test('a move that is taken back is not made again, and outside results stay', async () => {
  const study = await runOwn(plan());
  const again = await runOwn(withMoveUndone(study, 1));
  expect(again.trials.slice(0, 15)).toEqual(study.trials.slice(0, 15));
  expect([again.trials.length, lastSpace(again).x]).toEqual([70, int(0, 10, { limits: [null, 10] })]);
  const typedIn = withMoveUndone({ ...study, objective: undefined }, 1);
  expect([typedIn.trials, lastSpace(typedIn).x.high]).toEqual([study.trials, 10]);
});

test('the preview of the next trial says when a move comes first', async () => {
  const { trials } = (await runOwn(plan())).steps[0];
  const caveatAfter = async (count) => {
    const study = await runOwn(plan({ trials: count }));
    return caveatSentence(study, sceneOf(study, explainTrial(study, count)));
  };
  expect(await caveatAfter(trials)).toContain('first widens x to [0, 20]');
  expect(await caveatAfter(trials - 1)).toBeUndefined();
});

test('later steps keep their names when a move comes before them', async () => {
  const start = experiment([
    { ...plan().steps[0], name: 'wide' },
    { name: 'last', space, trials: 1 },
  ]);
  const names = withLabelsOf(await run(start, bowl), start).steps.map(({ name }) => name);
  expect([names[0], names[1], names.at(-1)]).toEqual(['wide', undefined, 'last']);
});

test('a time limit is shared by the steps that a move makes', async () => {
  let now = 0;
  const study = await run(plan({ trials: undefined, seconds: 50 }), (params) => ++now && bowl(params), {
    clock: () => now,
  });
  expect([study.steps.length > 1, study.trials.length, study.steps.at(-1).ended]).toEqual([
    true,
    50,
    'seconds',
  ]);
});

test('results by hand, optimize and ask all get the run’s trials', async () => {
  const expected = (await runOwn(plan({ trials: 40 }))).trials.map(({ params }) => params);
  const paramsOf = ({ trials }) => trials.map(({ params }) => params);

  let byHand = { ...plan({ trials: 40 }), objective: undefined };
  for (let turn = await nextTurn(byHand); turn.next; ) {
    byHand = { ...byHand, steps: turn.steps, trials: [...byHand.trials, turn.next] };
    turn = await recordResult(byHand, turn.next, { values: [bowl(turn.next.params)] });
    byHand = { ...byHand, trials: byHand.trials.with(-1, turn.finished) };
  }
  expect(paramsOf(byHand)).toEqual(expected);

  let optimized = createStudy({ sampler: 'frontier' });
  for (const trials of [15, 8, 17]) {
    await optimized.optimize(space, bowl, { trials, widen: true });
    optimized = resumeStudy(optimized.toJSON());
  }
  expect(paramsOf(optimized)).toEqual(expected);
  expect(optimized.space.x.high).toBeGreaterThan(10);

  const asked = createStudy({ sampler: 'frontier' });
  for (let count = 0; count < 40; count++) {
    const trial = asked.ask(space, { widen: true });
    asked.tell(trial, bowl(trial.params));
  }
  expect(paramsOf(asked)).toEqual(expected);
});

test('a race of a widening run starts from its plan, and counts every trial', async () => {
  const study = await runOwn(plan());
  const { entrants } = defaultSetup(study);
  expect(entrants.slice(0, 2).map(({ name }) => name)).toEqual(['frontier', 'frontier (fixed bounds)']);
  const grid = { name: 'grid', sampler: { kind: 'grid', points: 5 } };
  const race = raceOf(study, { entrants: [...entrants.slice(0, 2), grid], seeds: 1 });
  const bestOf = async (lane) => (await runOnce(experimentOfRun(race, lane, 0), race)).best;
  expect([await bestOf(0), await bestOf(1)]).toEqual([bowl(best(study)), 225]);
  expect(await bestOf(2)).toBeGreaterThanOrEqual(225);
});

test('the Python export says that it does not widen', () => {
  expect(toPython(plan())).toContain('# Optuna does not widen bounds by itself');
  expect(toPython(plan({ widen: false }))).not.toContain('Optuna does not widen');
});
