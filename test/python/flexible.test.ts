import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { explainTrial } from '../../src/core/steps/explain.ts';
import { startPostgres } from '../support/databases.ts';
import { expectPasses, opened, withPackage } from '../support/python.ts';

test.each(['optuna5', 'optuna4', 'optuna3'])('flexible inside %s', (version) =>
  expectPasses(version, 'adaptor/test_flexible.py'),
);

describe('a flexible study opens with a step for each move', () => {
  let folder: string;
  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'parzen-'));
    await withPackage('optuna5', 'adaptor/flexible_studies.py', 'moved', `sqlite:///${folder}/study.db`);
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  test.each(['stock', 'gp'])('under the sampler %s', async (study) => {
    const experiment = await opened(join(folder, 'study.db'), '--study', study);
    const { steps, trials } = experiment;
    expect(steps.map(({ trials }) => trials)).toEqual([15, 7, 3]);
    expect(steps.map(({ space }) => [space.x.high, space.y.log])).toEqual([
      [5, undefined],
      [10, undefined],
      [10, true],
    ]);
    expect(steps[0].space.x.limits).toEqual([0, 10]);
    expect(steps.map(({ widened }) => widened)).toEqual([
      undefined,
      expect.stringMatching(/^The upper bound of x moved from 5 to 10: trial \d+, the best, lay at 5\./),
      'y should be on a log scale.',
    ]);
    for (const { number, params } of study === 'gp' ? trials.slice(14) : [])
      expect(explainTrial(experiment, number).decision.suggestion).toEqual(params);
  });
});

describe('four processes share a flexible study on PostgreSQL, with one killed half way', () => {
  let server: Awaited<ReturnType<typeof startPostgres>>;
  beforeAll(async () => {
    server = await startPostgres();
  });
  afterAll(() => server.remove());

  test.each(['stock', 'gp'])('under the sampler %s', async (study) => {
    const url = `${server.scheme}://writer@127.0.0.1:${server.port}/optuna`;
    const { stdout } = await withPackage('optuna5', 'adaptor/flexible_studies.py', 'workers', url, study);
    const { steps, trials } = await opened(url, '--study', study);
    expect(trials.filter(({ state }) => state === 'complete')).toHaveLength(42);
    expect(trials.filter(({ state }) => state !== 'complete').map(({ state }) => state)).toEqual(['running']);

    // They agree: the bound only ever goes out, each time for a reason, and a newcomer finds it where they left it.
    const highs = steps.map(({ space }) => space.x.high);
    expect(highs).toEqual(highs.toSorted((a, b) => a - b));
    expect(highs.at(-1)).toBeGreaterThanOrEqual(20);
    expect(steps.filter(({ space }) => space.x.moving)).toEqual([]);
    for (const [index, { widened }] of steps.entries())
      if (highs[index] > highs[index - 1]) expect(widened).toContain(`to ${highs[index]}:`);
    expect(stdout).toContain(`trial.suggest_int("x", 0, ${highs.at(-1)})  # was 0, 5`);
  });
});
