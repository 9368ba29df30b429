import fc from 'fast-check';
import { expect, test } from 'vitest';
import { excessAhead } from '../../src/core/cost/allowance.ts';
import { InputError } from '../../src/core/errors.ts';
import { LIMITS, WORK_LIMITS } from '../../src/core/limits.ts';
import { runStudy } from '../../src/core/steps/run.ts';
import { tooMuchToRun } from '../../src/experiment/cost.ts';
import { experimentToJson } from '../../src/experiment/file.ts';
import { parseExperiment } from '../../src/experiment/schema.ts';
import { createStudy } from '../../src/library/index.ts';
import { effortOf, loadObjective } from '../../src/objectives/registry.ts';

const float = { type: 'float', low: -5, high: 5 };
const range = (count) => [...Array(count).keys()];

function planOf({ kind, parameters, choices = 1, candidates, epochs, terms = 1, steps = 1, ...step }) {
  const isChoice = choices > 1 || kind === 'hill-climb';
  const other = isChoice
    ? { type: 'categorical', choices: range(choices + 1).slice(0, LIMITS.choices) }
    : float;
  const first = kind === 'hill-climb' ? { type: 'int', low: 0, high: 1e6 } : float;
  const space = Object.fromEntries(range(parameters).map((at) => [`x${at}`, at === 0 ? first : other]));
  const weighs = ['tpe', 'optuna', 'frontier', 'gp'].includes(kind);
  const sampler = {
    kind,
    ...(weighs && { candidates, startupTrials: 2 }),
    ...(kind === 'grid' && { points: 100_000 }),
  };
  return parseExperiment({
    version: 1,
    objective: { formula: Array(terms).fill('x0').join('+'), epochs },
    steps: range(steps).map(() => ({ ...step, widen: step.widen && kind !== 'grid', space, sampler })),
  });
}

/** From 1 to `most`, each power of ten as likely as any other, and both ends often. */
const upTo = (most) =>
  fc.integer({ min: -20, max: 120 }).map((at) => Math.round(most ** Math.min(1, Math.max(0, at / 100))));
const sometimes = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const kind = fc.constantFrom('tpe', 'optuna', 'frontier', 'gp', 'cma-es', 'hill-climb', 'grid', 'random');

test.each([
  { kind: 'tpe', parameters: 30, trials: 100_000 },
  { kind: 'optuna', parameters: 200, trials: 10_000, workers: 64 },
  { kind: 'frontier', parameters: 20, trials: 50_000 },
  { kind: 'gp', parameters: 50, trials: 10_000, widen: true },
  { kind: 'tpe', parameters: 10, trials: 3000, epochs: 1000 },
  { kind: 'tpe', parameters: 10, trials: 10_000, epochs: 1000, pruner: { kind: 'median' } },
  { kind: 'tpe', parameters: 10, trials: 1000, candidates: 10_000 },
  { kind: 'tpe', parameters: 10, trials: 100_000, seconds: 60, steps: 3 },
  { kind: 'hill-climb', parameters: 20, choices: 50 },
])('what people do run is accepted: %j', (sizes) => {
  const plan = planOf(sizes);
  expect(excessAhead(plan, effortOf(plan))).toBeUndefined();
});

test('the page runs 50,000 × 20, and sends a larger study to the command unless its results are typed', () => {
  expect(tooMuchToRun(planOf({ kind: 'tpe', parameters: 20, trials: 50_000 }))).toBeUndefined();
  const larger = planOf({ kind: 'tpe', parameters: 30, trials: 100_000 });
  expect(tooMuchToRun(larger)).toMatch(
    /about 90 MB, and the limit is 40 MB.*"parzen run", which allows 100 MB/,
  );
  expect(tooMuchToRun({ ...larger, objective: undefined })).toBeUndefined();
});

test('no plan near the limits is accepted and then outgrows them', async () => {
  const sizes = fc.record({
    kind,
    trials: upTo(LIMITS.trials),
    steps: upTo(5),
    parameters: upTo(LIMITS.parameters),
    choices: sometimes(upTo(LIMITS.choices)),
    candidates: upTo(LIMITS.candidates),
    workers: upTo(LIMITS.workers),
    epochs: sometimes(upTo(LIMITS.epochs)),
    terms: upTo(2000),
    widen: fc.boolean(),
  });
  const seen = { accepted: 0, refused: 0, large: 0 };
  const property = fc.asyncProperty(sizes, async (drawn) => {
    const plan = planOf(drawn);
    const objective = await loadObjective(plan);
    let begun = 0;
    // A few real trials tell what the rest would be.
    const study = await runStudy(plan, objective, { shouldStop: () => ++begun > 3 }).catch((error) => error);
    if (study instanceof Error) {
      expect(study).toBeInstanceOf(InputError);
      expect([study.message, begun]).toEqual([expect.stringContaining('the limit'), 0]);
      seen.refused++;
      return;
    }
    const trials = drawn.trials * drawn.steps;
    const last = study.trials.at(-1);
    const pending = range(Math.min(drawn.workers, drawn.trials) - 1).map((back) =>
      Math.abs((trials >> 1) - back),
    );
    const bytes = trials * JSON.stringify({ ...last, pending }).length;
    const weighed = plan.steps[0].sampler.candidates * Object.keys(last.params).length;
    const kernels = ['gp', 'frontier'].includes(drawn.kind) ? Math.min(trials, 200) : trials;
    const mostWork = Math.max(weighed * kernels || 0, drawn.terms * (last.intermediate?.length ?? 1));
    expect(trials).toBeLessThanOrEqual(LIMITS.trials);
    expect(bytes).toBeLessThan(1.2 * WORK_LIMITS.bytes);
    expect(mostWork, 'products summed in one trial').toBeLessThan(3e10);
    seen.accepted++;
    if (bytes > WORK_LIMITS.bytes / 10) seen.large++;
  });
  await fc.assert(property, { numRuns: 120 });
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(3);
});

test('whatever ends its steps, a run stops at the limit on size, with every trial kept', async () => {
  const limits = { ...WORK_LIMITS, bytes: 60_000 };
  const sizes = fc.record({
    kind: fc.constantFrom('tpe', 'optuna', 'hill-climb', 'grid', 'random'),
    trials: sometimes(upTo(3000)),
    seconds: fc.constant(1e6),
    steps: upTo(4),
    parameters: upTo(20),
    choices: sometimes(upTo(20)),
    workers: upTo(8),
    epochs: sometimes(upTo(50)),
    pruner: sometimes(fc.constant({ kind: 'median' })),
    widen: fc.boolean(),
  });
  let stopped = 0;
  const property = fc.asyncProperty(sizes, async (drawn) => {
    let live = planOf(drawn);
    const onChange = (study) => {
      live = study;
    };
    const error = await runStudy(live, await loadObjective(live), { limits, onChange }).then(
      () => undefined,
      (thrown) => thrown,
    );
    const { length } = JSON.stringify(JSON.parse(experimentToJson(live)));
    expect(length).toBeLessThan(1.3 * limits.bytes);
    expect(live.trials.filter(({ state }) => state === 'running')).toEqual([]);
    if (!error) return;
    expect(error.message).toContain(`at ${live.trials.length} trials the study has reached the limit`);
    expect(length).toBeGreaterThan(0.4 * limits.bytes);
    stopped++;
  });
  await fc.assert(property, { numRuns: 60 });
  expect(stopped).toBeGreaterThan(10);
});

test('the library refuses a plan before it calls the objective, and the study goes on', async () => {
  const study = createStudy();
  let calls = 0;
  const run = (options) => study.optimize({ x: float }, () => calls++, options);
  await expect(run({ trials: 100_000, workers: 1000 })).rejects.toThrow('the limit is 100 MB');
  expect([calls, study.toJSON().steps]).toEqual([0, []]);
  await run({ trials: 3 });
  expect(study.trials).toHaveLength(3);
});

test('asking without ever telling ends at the limit on size', () => {
  const study = createStudy({ sampler: { kind: 'random' } });
  expect(() => {
    for (;;) study.ask({ x: float });
  }).toThrow(/at 5,\d+ trials the study has reached the limit of 100 MB/);
  expect(study.tell(0, 1).state).toBe('complete');
});
