import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { quantile } from '../../src/core/maths.ts';
import { isParzen, SAMPLER_KINDS, traitsOf } from '../../src/core/samplers/options.ts';
import { explainTrial } from '../../src/core/steps/explain.ts';
import { runStudy } from '../../src/core/steps/run.ts';
import { proposalOf } from '../../src/core/steps/sampled.ts';
import { unrun } from '../../src/core/study/study.ts';
import { sceneOf } from '../../src/explain/decision-scene.ts';
import { caveatSentence } from '../../src/explain/words.ts';
import { importedSampler } from '../../src/formats/optuna/assumed-sampler.ts';
import { startPostgres } from '../support/databases.ts';
import { expectPasses, opened, withPackage } from '../support/python.ts';

const KINDS = SAMPLER_KINDS.filter(
  (kind) => !['optuna', 'random'].includes(kind) && !traitsOf({ kind }).plansAhead,
);

/** Makes every decision again from the imported study, and gives how many there were. */
function expectRealWinners(study) {
  const made = study.trials.filter(
    (trial) =>
      trial.sampled && (!trial.own || trial.sampled.fixed) && Object.keys(proposalOf(trial)).length > 0,
  );
  for (const trial of made)
    expect(explainTrial(study, trial.number).decision.suggestion, `trial ${trial.number}`).toEqual(
      proposalOf(trial),
    );
  return made.length;
}

const caveatOf = (study, number) => caveatSentence(study, sceneOf(study, explainTrial(study, number)));
const distinct = (trials) => new Set(trials.map(({ params }) => `${params.x} ${params.y}`)).size;

describe.each(['optuna5', 'optuna4', 'optuna3', 'notebook'])('%s', (version) => {
  // Every kind meets Optuna in the same way, so one is enough for the other releases.
  const isRun = (kind) => version === 'optuna5' || kind === 'frontier';

  describe.each(KINDS.filter(isRun))('Sampler("%s")', (kind) => {
    let folder: string;
    const open = (name) => opened(join(folder, `${name}.log`));
    beforeAll(async () => {
      folder = mkdtempSync(join(tmpdir(), 'parzen-'));
      await withPackage(version, 'adaptor/studies.py', kind, folder);
    });
    afterAll(() => rmSync(folder, { recursive: true }));

    test.each([
      'bowl',
      'branches',
      'awkward',
      'pruned',
      'objectives',
      'threads',
      'constrained',
      'widened',
      'batches',
    ])('the study "%s" opens with the sampler that ran, and each trial has its real winner', async (name) => {
      const study = await open(name);
      expect(study.seed).toBe(7);
      expect(importedSampler(study)).toBeUndefined();
      for (const { sampler } of study.steps)
        expect(sampler).toMatchObject(
          ['hill-climb', 'cma-es'].includes(kind) ? { kind } : { kind, startupTrials: 5 },
        );
      expect(expectRealWinners(study)).toBeGreaterThanOrEqual(study.trials.length - 3);
    });

    test('a plain objective gets just what was proposed, and only its first trial has a caveat', async () => {
      const study = await open('bowl');
      expect(study.steps).toHaveLength(1);
      expect(caveatOf(study, 0)).toContain('had not foreseen');
      for (const { number, params } of study.trials.slice(1)) {
        expect(explainTrial(study, number).decision.suggestion).toEqual(params);
        expect(caveatOf(study, number)).toBeUndefined();
      }
    });

    test('a changed range takes effect by the next trial, and the history stays in one model', async () => {
      const study = await open('widened');
      expect(study.steps.map(({ space, trials }) => [space.x.low, space.x.high, trials])).toEqual([
        [-5, 0, 16],
        [-5, 5, 12],
        [2, 4, 4],
      ]);
      expect(study.trials.slice(27).every(({ params }) => params.x >= 2 && params.x <= 4)).toBe(true);
      if (['frontier', 'gp', 'cma-es'].includes(kind))
        expect(study.trials.slice(16, 27).some(({ params }) => params.x > 0)).toBe(true);
      if (!isParzen(study.steps[1].sampler)) return;
      const { models, below, above } = explainTrial(study, 16).decision;
      expect(models.map(({ names }) => names)).toEqual([['x', 'y']]);
      expect([...below, ...above]).toHaveLength(16);
    });

    test('from the same first trial, the runner makes the very same trials through a change of range', async () => {
      const { trials, ...study } = await open('widened');
      const steps = study.steps
        .slice(0, 2)
        .map((step, index) => ({ ...unrun(step), trials: [16, 11][index] }));
      const evaluate = ({ x, y }) => ({ values: [(x - 3) * (x - 3) + (y + 1) * (y + 1)] });
      const ran = await runStudy({ ...study, steps, trials: trials.slice(0, 1) }, { needs: [], evaluate });
      expect(ran.trials.map(({ params }) => params)).toEqual(trials.slice(0, 27).map(({ params }) => params));
    });

    test('conditions are learnt, and no trial leaves the model for lack of a parameter', async () => {
      const branches = await open('branches');
      expect(branches.steps.at(-1).space.depth.when).toEqual({ model: ['tree'] });
      const awkward = await open('awkward');
      const { decision } = explainTrial(awkward, 29);
      if (decision.form === 'parzen') expect(decision.outOfRange).toEqual([]);
      // A climb that took no notice of what the objective changed would stand still.
      if (kind === 'hill-climb')
        expect(
          new Set(awkward.trials.map((trial) => JSON.stringify(proposalOf(trial)))).size,
        ).toBeGreaterThan(25);
    });

    test('queued values are used, and trials asked for together differ', async () => {
      const { trials } = await open('batches');
      expect(trials[0]).toMatchObject({ own: true, params: { x: 3, y: -1 } });
      expect(trials[6]).toMatchObject({ own: true, params: { x: 1 } });
      expect(trials[9].pending).toEqual([6, 7, 8]);
      expect(distinct(trials)).toBe(trials.length);
    });

    test("it takes over another sampler's study, where only that one's settings are assumed", async () => {
      const study = await open('adopted');
      expect(study.steps.map(({ sampler }) => sampler.kind)).toEqual(['optuna', kind, kind]);
      expect(importedSampler(study)).toBeDefined();
      expect(study.trials.at(-1).sampled.seed).toBe(8);
      expect(expectRealWinners(study)).toBe(10);
    });
  });

  describe.each(SAMPLER_KINDS.filter((kind) => !traitsOf({ kind }).plansAhead && isRun(kind)))(
    '%s with less room',
    (kind) => {
      const { repeats, usesHistory } = traitsOf({ kind });
      let folder: string;
      const open = (name) => opened(join(folder, `${name}.log`));
      const points = (trials) => new Set(trials.map(({ params }) => JSON.stringify(params))).size;
      const medianX = (trials) =>
        quantile(
          trials.map(({ params }) => params.x).sort((a, b) => a - b),
          0.5,
        );
      beforeAll(async () => {
        folder = mkdtempSync(join(tmpdir(), 'parzen-'));
        await withPackage(version, 'adaptor/confined.py', kind, folder);
      });
      afterAll(() => rmSync(folder, { recursive: true }));

      test.each([
        ['triangle', 21],
        ['chain', 28],
        ['slice', 16],
      ])(
        'no point of "%s" is repeated until all %i have been tried, and then it stops',
        async (name, size) => {
          const { trials, ...study } = await open(name);
          if (!repeats) expect([points(trials.slice(0, size)), trials.length]).toEqual([size, size + 1]);
          expect(expectRealWinners({ ...study, trials: trials.slice(0, size) })).toBe(size - 1);
        },
      );

      test('dependent bounds are learnt, and trials asked for together differ', async () => {
        const triangle = await open('triangle');
        expect(triangle.steps.at(-1).space.m).toMatchObject({ low: 1, high: 6, after: ['n'] });
        // Only a new n can surprise it.
        expect(triangle.trials.filter(({ sampled }) => sampled.proposed).length).toBeLessThanOrEqual(6);
        if (!repeats) expect(points((await open('batches')).trials)).toBe(20);
      });

      test('it finds an optimum that lies on a dependent bound', async () => {
        const study = await open('shares');
        expect(expectRealWinners(study)).toBe(39);
        if (kind !== 'hill-climb')
          expect(Math.min(...study.trials.map(({ values }) => values[0]))).toBeLessThan(9);
      });

      test('under PartialFixedSampler the free value suits the fixed one, until that is lifted', async () => {
        const study = await open('fixed');
        const [fixed, after] = [study.trials.slice(60, 80), study.trials.slice(80)];
        expect(fixed.map(({ sampled }) => sampled)).toEqual(Array(20).fill({ fixed: { y: 3 } }));
        expect(expectRealWinners(study)).toBe(23);
        expect(caveatOf(study, 60)).toBe('You fixed y, and the sampler chose the rest to suit that.');
        if (!usesHistory) return;
        // A climb sets out from the best trial, at x = -3, and takes one step a trial.
        expect(medianX(fixed.slice(-5))).toBeGreaterThan(1);
        expect(medianX(after)).toBeLessThan(-2);
      });

      test('the values that a queued trial lacks suit those that it has', async () => {
        const study = await open('queued');
        expect(expectRealWinners(study)).toBe(10);
        if (!usesHistory || kind === 'hill-climb') return;
        const at = (y) => medianX(study.trials.slice(60).filter(({ params }) => params.y === y));
        expect(at(3)).toBeGreaterThan(1);
        expect(at(-3)).toBeLessThan(-2);
      });

      test('it learns from trials whose fixed value lies outside its range', async () => {
        const study = await open('beyond');
        expect(expectRealWinners(study)).toBe(29);
        if (usesHistory)
          expect(medianX(study.trials.slice(-5))).toBeGreaterThan(kind === 'hill-climb' ? 1 : 3);
      });
    },
  );

  test('failures, forks and Ctrl-C; under one version, the child process and tune too', () =>
    expectPasses(version, 'adaptor/test_adaptor.py', ...(version === 'optuna5' ? [] : ['SamplerTest'])));
});

test('tune tells a changed function from the same one', () =>
  expectPasses('optuna5', 'adaptor/test_changed.py'));

describe('four processes on one PostgreSQL server, with one killed half way', () => {
  let server: Awaited<ReturnType<typeof startPostgres>>;
  beforeAll(async () => {
    server = await startPostgres();
  });
  afterAll(() => server.remove());

  test.each(KINDS.map((kind, index) => [kind, index % 2 ? 'optuna4' : 'optuna5']))(
    '%s under %s',
    async (kind, version) => {
      const url = `${server.scheme}://writer@127.0.0.1:${server.port}/optuna`;
      const child = `/proc/${Number((await withPackage(version, 'adaptor/workers.py', kind, url)).stdout)}/stat`;
      expect(child).toMatch(/\/[1-9]\d*\//);
      expect(!existsSync(child) || / Z /.test(readFileSync(child, 'utf8'))).toBe(true);

      const study = await opened(url, '--study', kind);
      const { trials } = study;
      const dead = trials.filter(({ state }) => state === 'running');
      expect([trials.length, dead.length]).toEqual([45, 1]);
      expect(trials.at(-1).pending).toEqual([dead[0].number]);
      expect(trials.filter(({ pending = [] }) => pending.length >= 2).length).toBeGreaterThan(5);
      expect(trials.every(({ sampled }) => sampled && sampled.seed === undefined)).toBe(true);
      expect(expectRealWinners(study)).toBeGreaterThanOrEqual(41);
      if (!traitsOf({ kind }).repeats) expect(distinct(trials.slice(4))).toBe(41);
    },
  );
});
