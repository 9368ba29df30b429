// Every count and trial number in a sentence is worked out again here, from the trials as a reader sees them.

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withFixes } from '../../src/analysis/findings/apply.ts';
import { isAboutPruning } from '../../src/analysis/findings/finding.ts';
import { findingsOf, reviewOf } from '../../src/analysis/findings/findings.ts';
import { suspectRanges } from '../../src/analysis/findings/suspects/suspect-range.ts';
import { verdictOf } from '../../src/analysis/verdict.ts';
import { seededRandom, standardNormal } from '../../src/core/random.ts';
import { choice, experiment, float, int, run } from '../support/studies.ts';

const shapes = fc.record({
  seed: fc.nat(),
  size: fc.constantFrom(14, 60, 130),
  grid: fc.boolean(),
  noise: fc.constantFrom(0, 0, 0.05, 0.15, 3),
  optimum: fc.constantFrom(0.4, 0.4, 0.9, 1.4),
  steepness: fc.constantFrom(1, 60),
  trouble: fc.constantFrom('none', 'failed', 'pruned', 'infeasible', 'broken', 'constant'),
  change: fc.constantFrom('none', 'narrowed', 'widened', 'dropped'),
});

function studyOf({ seed, size, grid, noise, optimum, steepness, trouble, change }) {
  const random = seededRandom(String(seed));
  const range = (high) => float(0, high, grid ? { step: 0.25 } : {});
  const first = { x: range(1), y: int(0, 4), z: choice(2, 4, 8) };
  const second = {
    narrowed: { ...first, x: range(0.75), y: int(0, 3) },
    widened: { ...first, x: range(2) },
    dropped: { x: first.x, z: first.z },
  }[change];
  const trials = Array.from({ length: size }, (_, number) => {
    const step = Number(second !== undefined && number >= size / 2);
    const isNarrow = step === 1 && change === 'narrowed';
    const drawn = random() * (isNarrow ? 0.75 : 1);
    const x = grid ? Math.round(4 * drawn) / 4 : drawn * (step === 1 && change === 'widened' ? 1.02 : 1);
    const y = Math.floor(random() * (isNarrow ? 4 : 5));
    const z = 2 ** Math.ceil(3 * random());
    const trial = { number, step, params: step === 1 && change === 'dropped' ? { x, z } : { x, y, z } };
    const value =
      2 + 0.4 / z + steepness * (x - optimum) ** 2 + 0.03 * (y - 2) ** 2 + noise * standardNormal(random);
    const [chance, isBad] = [random(), x > 0.65];
    if (chance < 0.04) return { ...trial, state: 'running' };
    if (chance < (trouble === 'broken' ? 0.75 : 0.08) || (trouble === 'failed' && isBad))
      return { ...trial, state: 'failed', error: chance < 0.5 ? 'no memory' : 'no disk' };
    if (trouble === 'pruned' && isBad && number >= 8)
      return { ...trial, state: 'pruned', intermediate: [[0, value]] };
    return {
      ...trial,
      state: 'complete',
      values: [trouble === 'constant' ? 2 : value],
      constraints: [Number(trouble === 'infeasible' && isBad)],
      attrs: { test_loss: 2 + random() / 100 },
    };
  });
  const spaces = second ? [first, second] : [first];
  const steps = spaces.map((space) => ({ space, trials: size / spaces.length, ended: 'imported' }));
  return experiment(steps, { trials, holdout: seed % 4 === 0 ? 'test_loss' : undefined });
}

const inState = (trials, ...states) => trials.filter(({ state }) => states.includes(state));
const results = ({ trials }) => inState(trials, 'complete').filter(({ constraints }) => constraints[0] === 0);
const ranked = (study) => results(study).toSorted((a, b) => a.values[0] - b.values[0]);
const having = ({ trials }, name) => trials.filter(({ params }) => name in params);
const pointOf = ({ params }) => JSON.stringify(params);
const near = (value) => expect.toSatisfy((shown) => Math.abs(shown - value) <= 0.05 * Math.abs(value));
const total = (text = '') => (text.match(/\d+/g) ?? []).reduce((sum, count) => sum + Number(count), 0);

/** The test for the words "x above 0.6", "x from 0.2 to 0.4" and "x = 1". */
function regionOf(words) {
  const [name, relation, a, , b = a] = words.split(' ');
  return ({ params: { [name]: value } }) => {
    if (relation === 'above') return value > Number(a);
    if (relation === 'below') return value < Number(a);
    return value >= a - 5e-5 && value <= Number(b) + 5e-5;
  };
}

const IS_BAD = {
  failed: ({ state }) => state === 'failed',
  'were pruned': ({ state }) => state === 'pruned',
  'broke a constraint': ({ constraints }) => constraints?.[0] > 0,
};

/** Each pattern with what its numbers must be. Its other captures are words. */
const CLAIMS = [
  [
    /Trial (\d+) ties with trial (\d+)/,
    (study, [, other]) => {
      const [best] = ranked(study);
      return [best.number, study.trials[other].values[0] === best.values[0] && Number(other)];
    },
  ],
  [
    /run (\d+) times or more, that of trial (\d+) has the best mean, (\S+)\./,
    (study, [, number]) => {
      const runs = results(study).filter((trial) => pointOf(trial) === pointOf(study.trials[number]));
      const sum = runs.reduce((sofar, { values }) => sofar + values[0], 0);
      return [Math.min(runs.length, 3), Number(number), near(sum / runs.length)];
    },
  ],
  [
    /^(\d+) of (\d+) trials failed(?: \((not counting .*?)\))?/,
    ({ trials }, [, , aside], { evidence }) => [
      inState(
        evidence.trials.map((number) => trials[number]),
        'failed',
      ).length,
      trials.length - total(aside),
    ],
  ],
  [
    /(?:including|none of) the last (\d+)/,
    ({ trials }, [count], { message, evidence }) => {
      const isFailing = message.includes('including');
      const tail = trials.filter(
        ({ state, number }) => state === 'complete' || evidence.trials.includes(number),
      );
      return [tail.slice(-count).filter(({ state }) => (state === 'failed') === isFailing).length];
    },
  ],
  [
    /error \((\d+) times?\) is: (.*)/,
    ({ trials }, [, error], { evidence }) => [
      evidence.trials.filter((number) => trials[number].error === error).length,
    ],
  ],
  [/^All (\d+) complete/, ({ trials }) => [inState(trials, 'complete').length]],
  [
    /^With (.*?), (\d+) of (\d+) trials (.*?), against (\d+) of (\d+) elsewhere(?:, not counting (.*?))?\.(?: |$)/,
    (study, [words, , , verb, , , aside], { parameter }) => {
      const rivals = aside?.split(/, | and /).map(regionOf) ?? [];
      const inside = study.trials.filter(regionOf(words));
      const others = having(study, parameter).filter(
        (trial) => !inside.includes(trial) && !rivals.some((holds) => holds(trial)),
      );
      return [inside, others].flatMap((some) => [some.filter(IS_BAD[verb]).length, some.length]);
    },
  ],
  [
    /^With (.*?), .* Of the (\d+), (\d+) ran before/,
    ({ trials }, [words]) =>
      [trials, trials.slice(0, trials.findIndex(IS_BAD['were pruned']))].map(
        (some) => some.filter(regionOf(words)).length,
      ),
  ],
  [
    /within (\S+ to \S+), and (\d+) trials went elsewhere/,
    (study, [range], { parameter }) => {
      const [low, , high] = range.split(' ').map(Number);
      return [
        having(study, parameter).filter(({ params }) => params[parameter] < low || params[parameter] > high)
          .length,
      ];
    },
  ],
  [
    /^In (\d+) trials since the range was widened, the sampler has not tried (.*)\./,
    ({ trials }, [, words]) => {
      const from = Number(words.split(' ')[2]);
      expect(trials.filter(({ params }) => params.x > from + 1e-3)).toEqual([]);
      return [trials.filter(({ step }) => step === 1).length];
    },
  ],
  [
    /^(\d+) of (\d+) trials repeated .* only (\d+) distinct/,
    ({ trials }) => {
      const distinct = new Set(trials.map(pointOf)).size;
      return [trials.length - distinct, trials.length, distinct];
    },
  ],
  [
    /^(\d+) of (\d+) trials (?:is|are) out of range because/,
    (study, _, { parameter }) => [
      having(study, parameter).filter(
        ({ params }) => params[parameter] > study.steps[1].space[parameter].high,
      ).length,
      study.trials.length,
    ],
  ],
  [/The best is (?:among them|that one): trial (\d+)/, (study) => [ranked(study)[0].number]],
  [/^(\d+) trials? never finished/, ({ trials }) => [inState(trials, 'running').length]],
  [
    /effect in (\d+) trials(?: \((not counting .*?)\))?/,
    ({ trials }, [, aside]) => [trials.length - total(aside)],
  ],
  [
    /(\w)\)? \((\d+) results? from (\d+) trials/,
    (study, [name]) => [
      expect.toSatisfy((count) => count <= inState(having(study, name), 'complete', 'pruned').length),
      having(study, name).length,
    ],
  ],
  [
    /^In the (\d+) trials since trial (\d+), the best has (?:improved by only (\S+),|not)/,
    (study, [, since, gain]) => {
      const then = ranked(study).find(({ number }) => number <= since);
      const gained = then.values[0] - ranked(study)[0].values[0];
      if (gain === undefined) expect(gained).toBe(0);
      return [study.trials.length - 1 - since, then.number, ...(gain === undefined ? [] : [near(gained)])];
    },
  ],
  [
    /Trial (\d+) leads by (\S+),/,
    (study) => {
      const [best, ...rest] = ranked(study);
      return [
        best.number,
        near(rest.find((trial) => pointOf(trial) !== pointOf(best)).values[0] - best.values[0]),
      ];
    },
  ],
  [
    /Trial (\d+) gave \S+, but (\d+) repeats? of it/,
    (study) => {
      const [best, ...rest] = ranked(study);
      return [best.number, rest.filter((trial) => pointOf(trial) === pointOf(best)).length];
    },
  ],
  [
    /Trial (\d+) again/,
    (study, [number]) => [results(study).find((trial) => trial.number === Number(number)).number],
  ],
  [
    / to (\S+) in trial (\d+), but test_loss/,
    (study) => [near(ranked(study)[0].values[0]), ranked(study)[0].number],
  ],
  [/^Trial (\d+) scored (\S+?),/, (study) => [ranked(study)[0].number, near(ranked(study)[0].values[0])]],
  [/not improved in the last (\d+) trials/, (study) => [study.trials.length - 1 - ranked(study)[0].number]],
  [/the best of (\d+) about/, (study) => [results(study).length]],
];

/** Holds every sentence to its claims, and every claim to at least one sentence. */
async function expectClaims(claimed, arbitrary, sentencesOf, numRuns) {
  const met = new Set();
  await fc.assert(
    fc.asyncProperty(arbitrary, async (shape) => {
      for (const [study, finding] of await sentencesOf(shape)) {
        const claims = claimed.filter(([pattern]) => pattern.test(finding.message));
        // A finding that counts trials in new words needs a claim here.
        if (finding.kind && /\d+ (of \d+|(\w+ )?trials?)\b|[Tt]rial \d|\d%/.test(finding.message))
          expect(claims.length, finding.message).toBeGreaterThan(0);
        for (const [pattern, truthOf] of claims) {
          const captures = pattern.exec(finding.message).slice(1);
          const numbers = captures.map(Number).filter((number) => !Number.isNaN(number));
          expect(numbers, finding.message).toEqual(await truthOf(study, captures, finding));
          met.add(pattern);
        }
      }
    }),
    { numRuns },
  );
  expect(claimed.map(([pattern]) => pattern).filter((pattern) => !met.has(pattern))).toEqual([]);
}

test('every count and trial number in a finding or a verdict is true of the study', () =>
  expectClaims(
    CLAIMS,
    shapes,
    (shape) => {
      const study = studyOf(shape);
      const review = reviewOf(study);
      const said = verdictOf(review).sentences.map((message) => ({ message }));
      return [...review.findings, ...said].map((finding) => [study, finding]);
    },
    120,
  ));

const EPOCHS = 12;

/** Where curves cross, a low rate starts slowly and ends best. Some trials fail, and some stop before any report. */
const training =
  ({ crosses, heeds }) =>
  ({ rate, x }, { report }) => {
    if (x > 0.95) throw new Error('no memory');
    if (heeds && x < 0.05) return 'pruned';
    const lossAt = (epoch) =>
      rate + (x - 0.5) ** 2 + (crosses ? 4 * Math.exp(-2.5 * rate * epoch) : 1 / epoch);
    for (let epoch = 1; epoch <= EPOCHS; epoch++) if (report(epoch, lossAt(epoch)) && heeds) return 'pruned';
    return lossAt(EPOCHS);
  };

const trained = ({ seed, size, ...shape }, pruner) => {
  const space = { rate: float(0.15, 1), x: float(0, 1) };
  return run(
    experiment([{ space, trials: size, sampler: { kind: 'random' }, pruner }], { seed }),
    training(shape),
  );
};

const reportsIn = (trials) => trials.flatMap(({ intermediate = [] }) => intermediate).length;

/** The complete trials, as a real run with that pruner leaves them. */
async function rerun({ trials }, pruner) {
  const complete = inState(trials, 'complete');
  const step = { space: { x: float(0, 1) }, trials: complete.length, sampler: { kind: 'random' }, pruner };
  const waiting = [...complete];
  const again = await run(experiment([step]), (_, { report }) => {
    const { intermediate, values } = waiting.shift();
    return intermediate.some(([epoch, loss]) => report(epoch, loss)) ? 'pruned' : values[0];
  });
  return {
    stopped: inState(again.trials, 'pruned').length,
    saved: 1 - reportsIn(again.trials) / reportsIn(complete),
  };
}

const PRUNER_CLAIMS = [
  [
    /Of (\d+) pruned trials, (\w+) were stopped by step (\d+) of (\d+)/,
    ({ trials }, [, , step]) => {
      const pruned = inState(trials, 'pruned');
      const early = pruned.filter((trial) => reportsIn([trial]) <= step).length;
      return [pruned.length, ...(early < pruned.length ? [early] : []), Number(step), EPOCHS];
    },
  ],
  [/Only (\d+) trials? ran to the end/, ({ trials }) => [inState(trials, 'complete').length]],
  [
    /Trial (\d+) was pruned at step (\d+)\. Run to the end as trial (\d+), it gave (\S+), against (\S+) /,
    ({ trials }, [, , number]) => {
      const original = trials.find((trial) => pointOf(trial) === pointOf(trials[number]));
      const earlier = inState(trials, 'complete').filter(({ own }) => !own);
      const rival = Math.min(...earlier.map(({ values }) => values[0]));
      return [
        original.number,
        reportsIn([original]),
        Number(number),
        near(trials[number].values[0]),
        near(rival),
      ];
    },
  ],
  [/^None of (\d+) trials was pruned/, ({ trials }) => [trials.length]],
  [/would stop (\d+) trials?/, async (study) => [(await rerun(study, study.steps[0].pruner)).stopped]],
  [
    /Replayed on (\d+) recorded curves, .* stops (\d+), saves (\d+)%/,
    async (study, _, { mend }) => {
      const { stopped, saved } = await rerun(study, mend.pruner);
      return [inState(study.trials, 'complete').length, stopped, Math.floor(100 * saved)];
    },
  ],
];

test('so is every count and trial number in a finding about the pruner', () =>
  expectClaims(
    PRUNER_CLAIMS,
    fc.record({
      seed: fc.nat(9999),
      size: fc.constantFrom(25, 50),
      crosses: fc.constantFrom(true, true, false),
      heeds: fc.constantFrom(true, true, false),
      pruner: fc.constantFrom({ kind: 'halving', minResource: 1 }, { kind: 'median' }, undefined),
    }),
    async (shape) => {
      const about = (study) => findingsOf(study).filter(isAboutPruning);
      const study = await trained(shape, shape.pruner);
      const findings = about(study);
      const tested = await run(withFixes(study, findings), training(shape), { shouldStop: () => true });
      return [...findings.map((one) => [study, one]), ...about(tested).map((one) => [tested, one])];
    },
    40,
  ));

const SUSPECT_CLAIMS = [
  [
    /limits nothing in (\d+)% of its trials/,
    ({ trials }) => {
      const capped = trials.filter(({ params }) => params.num_leaves >= 2 ** params.max_depth);
      return [Math.round((100 * capped.length) / trials.length)];
    },
  ],
  [
    /only (\d+) combinations, so at least (\d+) of the (\d+) trials/,
    ({ steps: [{ space, trials }] }) => {
      const size = space.a.high * space.b.high;
      return [size, trials - size, trials];
    },
  ],
];

test('and in a likely mistake', () =>
  expectClaims(
    SUSPECT_CLAIMS,
    fc.record({
      seed: fc.nat(9999),
      size: fc.integer({ min: 31, max: 50 }),
      depth: fc.integer({ min: 3, max: 6 }),
    }),
    async ({ seed, size, depth }) => {
      const space = { num_leaves: int(8, 200), max_depth: int(2, depth) };
      const trees = experiment([{ space, trials: size, sampler: { kind: 'random' } }], { seed });
      const grid = experiment([
        { space: { a: int(1, depth), b: int(1, 5) }, trials: size, sampler: { kind: 'tpe' } },
      ]);
      const studies = [await run(trees, (_, { random }) => random()), grid];
      return studies.flatMap((study) => suspectRanges(study).map((finding) => [study, finding]));
    },
    10,
  ));
