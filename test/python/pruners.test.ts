import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { pythonWith } from '../../scripts/python-env.ts';
import { toJson } from '../../src/core/format.ts';
import { prunerDefinition } from '../../src/core/pruners/registry.ts';
import { seededRandom } from '../../src/core/random.ts';
import { pruningScene } from '../../src/explain/pruning/scene.ts';
import { scratchFolder } from '../support/cli.ts';
import { opened } from '../support/python.ts';
import { experiment, float, run } from '../support/studies.ts';

const upTo = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** Curves that cross, with steps as `shape` has them. Rough ones have ties, NaN, infinities and repeated steps. */
function curvesOf(key, shape, count = 40) {
  const random = seededRandom(key);
  return upTo(count, () => {
    const [end, lag] = [random(), 3 * random()];
    const steps = {
      even: upTo(30, (step) => step),
      sparse: upTo(10, (step) => 10 * (step + 1)),
      rough: upTo(30, (step) => (random() < 0.1 ? step - 2 : step)).filter(
        (step, index) => step >= 0 && random() < 0.6 && index < 12 + 40 * lag,
      ),
    }[shape];
    return steps.map((step) => {
      const value = end + lag / (step + 1) + 0.1 * random();
      if (shape !== 'rough') return [step, value];
      return [step, [Number.NaN, Infinity, -Infinity][Math.floor(100 * random())] ?? Math.round(5 * value)];
    });
  });
}

const PRUNERS = [
  { kind: 'halving', minResource: 1, reductionFactor: 4 },
  { kind: 'halving', minResource: 3, reductionFactor: 2 },
  { kind: 'hyperband', minResource: 1, maxResource: 27, reductionFactor: 3 },
  { kind: 'hyperband', minResource: 1, maxResource: 243, reductionFactor: 3, studyName: 'größe 🙂' },
  { kind: 'hyperband', minResource: 2, reductionFactor: 2 },
];

const caseOf = (pruner, shape, direction, more = {}) => ({
  pruner,
  direction,
  name: pruner.studyName ?? '0',
  curves: curvesOf(toJson([pruner, shape, direction]), shape),
  failing: shape === 'rough' ? [0, 7, 19] : [],
  ...prunerDefinition(pruner).inOptuna(pruner),
  ...more,
});

const CASES = ['minimize', 'maximize'].flatMap((direction) => [
  ...PRUNERS.flatMap((pruner) =>
    ['even', 'sparse', 'rough'].map((shape) => caseOf(pruner, shape, direction)),
  ),
  caseOf({ kind: 'median', startupTrials: 1, warmupSteps: 2, minTrials: 4 }, 'even', direction),
]);

const inOptuna = (version, cases) =>
  JSON.parse(execFileSync(pythonWith(version), ['test/python/pruners.py'], { input: toJson(cases) }));

async function outcomesOf({ pruner, direction, curves, failing }) {
  const step = { space: { x: float(0, 1) }, sampler: { kind: 'random' }, trials: curves.length, pruner };
  const { trials } = await run(experiment([step], { directions: [direction] }), (_, { number, report }) => {
    if (curves[number].some(([at, value]) => report(at, value))) return 'pruned';
    return failing.includes(number) ? Number.NaN : 0;
  });
  return trials.map(({ state, intermediate }) => (state === 'pruned' ? intermediate.length : 'full'));
}

test.each(['optuna5', 'optuna4'])('each trial stops where it does under %s', async (version) => {
  const { outcomes, tpe } = inOptuna(version, CASES);
  for (const [index, one] of CASES.entries()) {
    expect(await outcomesOf(one), toJson(one.pruner)).toEqual(outcomes[index]);
    expect(new Set(outcomes[index]).size).toBeGreaterThan(1);
  }
  // The lesson says that Optuna's TPE learns from the trials of every bracket.
  expect([tpe.split, tpe.bracket < 30]).toEqual([40, true]);
});

describe("an imported study's rungs", () => {
  const [halving, , hyperband] = PRUNERS;
  const named = { ...hyperband, studyName: 'mine' };
  const stored = [
    ['the default halving', halving, caseOf(halving, 'even', 'minimize', { keywords: {} })],
    ['halving upwards', PRUNERS[1], caseOf(PRUNERS[1], 'even', 'maximize')],
    [
      'halving between reports',
      { kind: 'halving', reductionFactor: 4 },
      caseOf(halving, 'sparse', 'minimize'),
    ],
    [
      'Hyperband',
      { kind: 'hyperband', minResource: 1, reductionFactor: 3 },
      caseOf(named, 'even', 'minimize'),
    ],
  ];

  test('give its pruner', async () => {
    const folder = scratchFolder();
    const cases = stored.map(([name, , one]) => ({ ...one, file: join(folder, `${name}.log`) }));
    inOptuna('optuna5', cases);
    for (const [index, [name, pruner]] of stored.entries()) {
      const study = await opened(cases[index].file);
      expect(study.steps[0].pruner, name).toMatchObject(pruner);
      // With the settings read, every trial is explained as it ended.
      for (const { number, state } of study.trials.filter(({ rungs }) => rungs)) {
        const { checks } = pruningScene(study, { cursor: number });
        expect([checks.length, checks.at(-1).stops], name).toEqual([
          study.trials[number].rungs,
          state === 'pruned',
        ]);
      }
    }
  });
});
