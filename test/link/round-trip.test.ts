import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { explainNext } from '../../src/core/steps/explain.ts';
import { runStudy } from '../../src/core/steps/run.ts';
import { experimentFromJson, experimentToJson } from '../../src/experiment/file.ts';
import { parseExperiment } from '../../src/experiment/schema.ts';
import { DEFAULT_VIEW_STATE } from '../../src/experiment/view-state.ts';
import { agreeingIn, auditTrials, joinedAudit, piecesOf } from '../../src/formats/link/audit.ts';
import { fromFragment, toFragment } from '../../src/formats/link/fragment.ts';
import { stillKnown } from '../../src/formats/link/known.ts';
import { replayLink, stoppedReplay } from '../../src/formats/link/open.ts';
import { readLink } from '../../src/formats/link/read.ts';
import { auditBySeal, sealed } from '../../src/formats/link/seal.ts';
import { linkTo } from '../../src/formats/link/write.ts';
import { loadObjective } from '../../src/objectives/registry.ts';
import { openLink } from '../support/links.ts';
import { experiment, float } from '../support/studies.ts';
import { foreignExperiments, replayablePlans, runFormula, widening, withoutTimes } from './arbitraries.ts';

const throughFile = (study) => experimentFromJson(experimentToJson(study));

/** Checks the round trip, and returns how many trials had to travel. */
async function carriedBy(study) {
  const { fragment, carried } = await linkTo(study, DEFAULT_VIEW_STATE, ['why-it-failed']);
  const opened = await openLink(fragment);
  expect(opened.warning).toBeUndefined();
  expect(withoutTimes(opened.experiment)).toEqual(withoutTimes(study));
  return carried;
}

const withTrial = (study, number, change) => ({
  ...study,
  trials: study.trials.with(number, { ...study.trials[number], ...change }),
});

describe('any experiment comes back from a link and from a file', () => {
  test('with trials from elsewhere, odd names and non-finite values', () =>
    fc.assert(
      fc.asyncProperty(foreignExperiments, async (study) => {
        expect(throughFile(study)).toEqual(study);
        await carriedBy(study);
      }),
      { numRuns: 300 },
    ));

  test('stopped at any trial, with none of them in the link', () =>
    fc.assert(
      fc.asyncProperty(replayablePlans, fc.nat(27), async (plan, most) => {
        const study = await runFormula(plan, most);
        expect(throughFile(study)).toEqual(study);
        expect(await carriedBy(study)).toBe(0);
      }),
    ));

  test('and goes on as one straight run would', () =>
    fc.assert(
      fc.asyncProperty(replayablePlans, fc.nat(27), async (plan, most) => {
        const half = await runFormula(plan, most);
        const { trials } = await runFormula(plan);
        const { experiment: linked } = await openLink((await linkTo(half)).fragment);
        expect((await runFormula(linked)).trials).toEqual(trials);
        expect((await runFormula(throughFile(half))).trials).toEqual(trials);
      }),
    ));

  test('with any one trial edited', () =>
    fc.assert(
      fc.asyncProperty(replayablePlans, fc.nat(), async (plan, pick) => {
        const study = await runFormula(plan);
        fc.pre(study.trials.length > 0);
        const edited = withTrial(study, pick % study.trials.length, { state: 'complete', values: [-77] });
        expect(await carriedBy(edited)).toBeGreaterThan(0);
      }),
    ));
});

describe('a seal', () => {
  const long = () =>
    runFormula(
      experiment([{ space: { x: float(0, 1) }, trials: 1000, workers: 2, widen: true }], {
        objective: { formula: '(x - 3)**2 + noise(0.001) + sqrt(x - 0.1)' },
      }),
    );

  test('gives the link that a replay does, through a file, and stays out of it', async () => {
    const study = await long();
    const read = throughFile(sealed(study));
    expect(auditBySeal(read).replayed).toEqual((await auditTrials(study)).replayed);
    expect(await linkTo(read, DEFAULT_VIEW_STATE, [], () => expect.unreachable())).toEqual(
      await linkTo(study),
    );
  });

  test('is broken by any change that a replay would not give back', async () => {
    const study = sealed(await long());
    const withStep = (change) => ({ ...study, steps: study.steps.with(0, { ...study.steps[0], ...change }) });
    const edits = [
      withTrial(study, 700, { params: { x: 0.5 } }),
      withTrial(study, 700, { state: 'complete', values: [-1] }),
      withTrial(study, 700, { attrs: { rounds: 3 } }),
      withStep({ workers: 1 }),
      withStep({ sampler: { ...study.steps[0].sampler, gamma: 0.3 } }),
      { ...study, seed: 1 },
      { ...study, objective: { formula: 'x' } },
    ];
    expect(edits.filter(auditBySeal)).toEqual([]);
    expect((await linkTo(edits[1])).carried).toBeGreaterThan(0);
    expect(auditBySeal({ ...study, title: 'Renamed' })).toBeDefined();
  });
});

describe('what travels', () => {
  test('the widening example has under 600 characters, and spells out every setting', async () => {
    const place = { view: 'study', trial: 41, parameter: 'reg_alpha', map: { x: 'lr', layer: 'ratio' } };
    const { fragment } = await linkTo(await runFormula(widening()), place);
    expect(fragment.length).toBeLessThan(600);
    expect((await openLink(fragment)).viewState).toEqual(place);
    expect(fromFragment(fragment).experiment.steps[1]).toMatchObject({
      workers: 1,
      history: 'all',
      sampler: { kind: 'tpe', startupTrials: 10, candidates: 24, gamma: 0.1, failures: 'bad' },
    });
  });

  test('two runs of one plan give the same link', async () => {
    const study = await runFormula(widening());
    const slower = { ...study, steps: study.steps.map((step) => ({ ...step, elapsed: 99 })) };
    expect(await linkTo(slower)).toEqual(await linkTo(study));
  });

  test('a step that the user left early is replayed to where it stopped', async () => {
    const early = await runFormula(widening(), 13);
    const branched = await runFormula({
      ...early,
      steps: early.steps.with(0, { ...early.steps[0], ended: 'stopped' }),
    });
    expect(branched.trials).toHaveLength(43);
    expect(await carriedBy(branched)).toBe(0);
  });

  test('a running trial travels as running', async () => {
    const study = await runFormula(widening(), 20);
    const { values: _, ...last } = study.trials[19];
    expect(await carriedBy({ ...study, trials: study.trials.with(19, { ...last, state: 'running' }) })).toBe(
      1,
    );
  });

  test('trials travel from the first that differs, though only in its last bit or its reason for failing', async () => {
    const study = await runFormula(widening());
    const nudged = study.trials[57].values[0] * (1 + Number.EPSILON);
    expect(await carriedBy(withTrial(study, 57, { values: [nudged] }))).toBe(3);
    expect(await carriedBy(withTrial(study, 58, { error: 'a note' }))).toBe(2);
  });

  test('trials made with another seed or formula all travel', async () => {
    const study = await runFormula(widening());
    expect(await carriedBy({ ...study, seed: 1 })).toBe(60);
    expect(await carriedBy({ ...study, objective: { formula: 'reg_alpha + lr' } })).toBe(60);
    expect(await carriedBy({ ...study, objective: undefined })).toBe(60);
  });

  test('trials of a trained model all travel, so opening the link trains nothing', async () => {
    const objective = { xgboost: { dataset: 'concrete' } };
    expect(await carriedBy(parseExperiment({ ...(await runFormula(widening())), objective }))).toBe(60);
  });

  test('a step cut by a clock travels with its time, and the step after it is replayed', async () => {
    const plan = widening();
    plan.steps[0].seconds = 12;
    let now = 0;
    const study = await runStudy(plan, await loadObjective(plan), { clock: () => now++ });
    expect(study.steps[0].ended).toBe('seconds');
    expect(await carriedBy(study)).toBe(study.trials.length - 30);
    expect(readLink((await linkTo(study)).fragment).outline.steps[0].elapsed).toBe(study.steps[0].elapsed);
  });

  test.each([
    ['frontier', { sampler: { kind: 'frontier' } }],
    ['imported', { ended: 'imported' }],
  ])('%s trials travel, and the step after them is replayed', async (_, change) => {
    const first = await runFormula(widening(), 30);
    const steps = first.steps.with(0, { ...first.steps[0], ...change });
    expect(await carriedBy(await runFormula(parseExperiment({ ...first, steps })))).toBe(30);
  });

  test('a widened study still models x and y jointly after a link and a file', async () => {
    const steps = [4, 8].map((high) => ({ trials: 15, space: { x: float(0, high), y: float(0, 4) } }));
    const study = await runFormula(experiment(steps, { objective: { formula: '(x - 5)**2 + y' } }), 20);
    const { experiment: linked } = await openLink((await linkTo(study)).fragment);
    const decision = (from) => JSON.stringify(explainNext(from).decision);
    expect(explainNext(linked).decision.models).toHaveLength(1);
    expect([decision(linked), decision(throughFile(study))]).toEqual([decision(study), decision(study)]);
  });
});

describe('replay', () => {
  test('says so when it misses the digest', async () => {
    const payload = fromFragment((await linkTo(await runFormula(widening()))).fragment);
    payload.experiment.seed = 5;
    expect((await openLink(toFragment(payload))).warning).toMatch(/different trials/);
  });

  test('marks the trials that it cannot give back as failed', async () => {
    const plan = experiment([{ sampler: { kind: 'grid', points: 2 }, space: { x: float(0, 1) } }], {
      objective: { formula: 'x' },
    });
    const payload = fromFragment((await linkTo(await runFormula(plan))).fragment);
    payload.runs[0].replay = 3;
    const { experiment: opened, warning } = await openLink(toFragment(payload));
    expect(opened.trials.map((trial) => trial.state)).toEqual(['complete', 'complete', 'failed']);
    expect(warning).toBeDefined();
  });

  test('stopped at any trial, leaves a valid experiment that runs on to the same trials', () =>
    fc.assert(
      fc.asyncProperty(replayablePlans, fc.nat(27), async (plan, most) => {
        const study = await runFormula(plan);
        const link = readLink((await linkTo(study)).fragment);
        const { trials } = (await replayLink(link)).experiment;
        const stopped = throughFile(stoppedReplay(link, trials.slice(0, most)));
        expect(stopped.trials.length).toBeGreaterThanOrEqual(Math.min(most, trials.length));
        expect(stopped.trials).toEqual(study.trials.slice(0, stopped.trials.length));
        expect((await runFormula(stopped)).trials).toEqual(study.trials);
      }),
    ));

  test('a link may be just an experiment, as a script would write it', async () => {
    const { experiment: opened, viewState } = await openLink(toFragment({ experiment: widening() }));
    expect([opened, viewState]).toEqual([widening(), { view: 'explore' }]);
  });
});

describe('an audit that builds on an earlier one', () => {
  const edits = [
    (study) => study,
    (study) => ({ ...study, seed: study.seed + 1 }),
    (study, pick) => ({ ...study, trials: study.trials.slice(0, pick) }),
    (study, pick) => (study.trials[pick] ? withTrial(study, pick, { error: 'edited' }) : study),
    ...[{ workers: 2 }, { ended: 'seconds' }, { trials: 50, name: 'renamed' }].map(
      (change) => (study, pick) => ({
        ...study,
        steps: study.steps.map((step, index) => (index === pick % 3 ? { ...step, ...change } : step)),
      }),
    ),
  ];
  const edit = fc.tuple(fc.constantFrom(...edits), fc.nat(15));

  test('agrees with a fresh one after any edits', () =>
    fc.assert(
      fc.asyncProperty(replayablePlans, edit, edit, async (plan, ...changes) => {
        const study = await runFormula(plan);
        const [before, after] = changes.map(([change, pick]) => change(study, pick));
        const earlier = await auditTrials(before);
        const audit = await auditTrials(after, stillKnown(earlier, after));
        expect(audit).toEqual(await auditTrials(after));
      }),
      { numRuns: 400 },
    ));

  test('agrees with one in pieces of any size', () =>
    fc.assert(
      fc.asyncProperty(
        replayablePlans,
        edit,
        fc.integer({ min: 1, max: 7 }),
        async (plan, [change, pick], size) => {
          const study = change(await runFormula(plan), pick);
          const pieces = piecesOf(study, size);
          const agreeing = await Promise.all(pieces.map((piece) => agreeingIn(study, piece)));
          expect(joinedAudit(study, pieces, agreeing)).toEqual(await auditTrials(study));
        },
      ),
      { numRuns: 100 },
    ));

  test('gets on by a trial even with no time at all, and never replays one twice', async () => {
    const study = await runFormula(widening());
    let [audit, rounds] = [undefined, 0];
    for (; !audit?.digest; rounds++) audit = await auditTrials(study, stillKnown(audit, study), () => true);
    expect([audit.replayed, rounds]).toEqual([[30, 30], 59]);
  });
});
