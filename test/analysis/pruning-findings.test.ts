import { describe, expect, test } from 'vitest';
import { Curves } from '../../src/analysis/curves.ts';
import { withFix, withFixes } from '../../src/analysis/findings/apply.ts';
import { adviceOn, findingsOf } from '../../src/analysis/findings/findings.ts';
import { bestTrial } from '../../src/core/study/trial.ts';
import { parseExperiment } from '../../src/experiment/schema.ts';
import { pruningOutput } from '../../src/explain/pruning/words.ts';
import { carryOver } from '../../src/formats/python/carry-over.ts';
import { toReport } from '../../src/report/report.ts';
import { recordedCase } from '../support/recorded-cases.ts';
import { experiment, float, run } from '../support/studies.ts';

const stored = (name) => parseExperiment(recordedCase(name));
const ofKind = (study, kind) => findingsOf(study).filter((finding) => finding.kind === kind);
const HALVING = { kind: 'halving', minResource: 1, reductionFactor: 3 };

/** An objective that reports `curve` for 30 epochs, and stops when told to. */
const training =
  (curve, sign = 1, heeds = true) =>
  (params, { report }) => {
    for (let epoch = 1; epoch <= 30; epoch++)
      if (report(epoch, sign * curve(params, epoch)) && heeds) return 'pruned';
    return sign * curve(params, 30);
  };
/** A low rate starts slowly and ends best. */
const crossing = ({ rate, x }, epoch) => 1 + rate + (x - 0.5) ** 2 + 4 * Math.exp(-rate * epoch);
const parallel = ({ rate, x }, epoch) => (rate - 0.4) ** 2 + (x - 0.5) ** 2 + 1 / epoch;
const space = { rate: float(0.15, 1), x: float(0, 1) };
const tuned = (objective, pruner?, more = {}) =>
  run(experiment([{ space, trials: 60, sampler: { kind: 'random' }, pruner }], more), objective);
const testsRun = (study, objective) => run(parseExperiment(study), objective, { shouldStop: () => true });

test('agreement is the rank correlation of the reports at a step with the results', () => {
  const firsts = [3, 1, 2, 5, 4];
  const trials = firsts.map((first, number) => ({
    number,
    state: 'complete',
    values: [number],
    intermediate: [
      [0, first],
      [1, number],
    ],
  }));
  const [early, late] = new Curves(trials, ['minimize']).agreements();
  // Spearman's formula, with rank differences of 2, 1, 1, 1 and 1.
  expect(early.correlation).toBeCloseTo(1 - (6 * 8) / (5 * 24));
  expect(late.correlation).toBeCloseTo(1);
});

describe('a pruner that stops slow starters', () => {
  test('is suspected in a real study, whose ranges are then left whole', () => {
    const study = stored('asha');
    const findings = findingsOf(study);
    expect(findings[0]).toMatchObject({ kind: 'pruner-misleads', mend: { pruner: { kind: 'halving' } } });
    expect(findings.filter(({ parameter }) => parameter !== null)).toEqual([]);
    const { pruner, tests } = findings[0].mend;
    expect(pruner.minResource).toBeGreaterThan(27);
    const pruned = study.trials.filter(({ state }) => state === 'pruned').map(({ params }) => params);
    expect(tests).toEqual(Array(3).fill(expect.toBeOneOf(pruned)));
    const code = carryOver(withFixes(study, findings)).snippets.map((snippet) => snippet.code);
    expect(code[0]).toContain(`SuccessiveHalvingPruner(min_resource=${pruner.minResource}`);
    expect(toReport(adviceOn(study))).toContain('data-name="agreement"');
  });

  test.each([
    ['minimize', 1],
    ['maximize', -1],
  ])('is convicted by its test, which runs unpruned (%s)', async (direction, sign) => {
    const objective = training(crossing, sign);
    const study = await tuned(objective, HALVING, { directions: [direction], seed: 4 });
    const [finding] = ofKind(study, 'pruner-misleads');
    const { label, tests } = finding.mend;
    // The hasty pruner stays, so only the rule for repeats lets the tests through.
    const tested = await testsRun(withFix(study, { ...finding, mend: { label, tests } }), objective);
    expect(tested.trials.slice(60).map(({ intermediate }) => intermediate.length)).toEqual([30, 30, 30]);
    expect(pruningOutput(tested, 61).text).toMatch(/It repeats trial \d+, which was pruned/);
    const [verdict] = ofKind(tested, 'pruner-misleads');
    expect(verdict.message).toMatch(/^The pruner stopped a winner.* Run to the end as trial 6\d/);
    expect(verdict.mend.tests).toBeUndefined();

    const later = await run(parseExperiment(withFix(tested, verdict)), objective);
    const [before, after] = [study, later].map(({ trials }) => bestTrial(trials, [direction]).values[0]);
    expect(later.steps.at(-1).pruner.minResource).toBeGreaterThan(1);
    expect(sign * after).toBeLessThan(sign * before);
  });

  test('cannot be judged by two results, and is cleared where the tests end poorly', async () => {
    const study = await tuned(training(crossing), HALVING);
    const [finding, ...others] = findingsOf(study);
    expect([finding.message, others]).toEqual([expect.stringMatching(/^The trials cannot tell/), []]);
    const tested = await testsRun(
      withFix(study, finding),
      training(() => 9),
    );
    expect(findingsOf(tested).filter(({ evidence }) => 'rung' in evidence)).toEqual([]);
  });
});

test.each([HALVING, { kind: 'median' }])('$kind is not blamed where curves never cross', async (pruner) => {
  expect(ofKind(await tuned(training(parallel), pruner), 'pruner-misleads')).toEqual([]);
});

test('a pruner that is given accuracy while loss is minimised is caught', async () => {
  const backwards = training(parallel, -1);
  const study = await tuned(
    (params, context) => (backwards(params, context) === 'pruned' ? 'pruned' : parallel(params, 30)),
    { kind: 'median' },
  );
  expect(ofKind(study, 'pruner-misleads')[0].message).toContain('opposite order');
});

describe('a pruner that never fires', () => {
  test('is explained where reports rise (Optuna 3331), and its fix does prune', () => {
    const [{ message, mend }] = ofKind(stored('rising-reports'), 'pruner-misleads');
    expect(message).toMatch(/^None of 40 trials was pruned\. The reports get worse .* best report so far/);
    expect(mend.pruner.kind).toBe('halving');
  });

  test.each([
    ['waits for step 50', training(parallel), { kind: 'median', warmupSteps: 50 }],
    ['waits for 80 complete trials', training(parallel), { kind: 'median', startupTrials: 80 }],
    ['should_prune', training(parallel, 1, false), HALVING],
    ['No trial reported', (params) => parallel(params, 30), HALVING],
  ])('is explained: %s', async (reason, objective, pruner) => {
    const study = await tuned(objective, pruner);
    expect(ofKind(study, 'pruner-misleads').map(({ message }) => message)).toEqual([
      expect.stringContaining(reason),
    ]);
    expect(toReport(adviceOn(study))).toContain(reason);
  });
});

describe('without a pruner', () => {
  test('the saving that is promised is that of a real run, which keeps the best trial', async () => {
    const full = await tuned(training(parallel));
    const [{ message, mend }] = ofKind(full, 'pruning-would-save');
    const pruned = await tuned(training(parallel), mend.pruner);
    const epochs = pruned.trials.flatMap(({ intermediate }) => intermediate).length;
    expect(message).toContain(`saves ${Math.floor(100 * (1 - epochs / 1800))}% of the steps`);
    expect(bestTrial(pruned.trials, ['minimize'])).toEqual(bestTrial(full.trials, ['minimize']));
    expect(ofKind(withFix(full, ofKind(full, 'pruning-would-save')[0]), 'pruning-would-save')).toEqual([]);
  });

  test('none is advised where the winners lag for most of the way', async () => {
    const late = ({ rate }, epoch) => (epoch < 20 ? 3 - rate : rate);
    expect(ofKind(await tuned(training(late)), 'pruning-would-save')).toEqual([]);
  });
});

test('a pruned region with one survivor in it is one region', () => {
  const regions = ofKind(stored('two-pruned-regions'), 'pruned-region');
  expect(regions.map(({ message }) => message)).toEqual([expect.stringMatching(/^With learning_rate below/)]);
});
