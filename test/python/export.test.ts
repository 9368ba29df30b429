import { join } from 'node:path';
import JSON5 from 'json5';
import { expect, test } from 'vitest';
import { runStudy } from '../../src/core/steps/run.ts';
import { editStepAt } from '../../src/experiment/edits.ts';
import { experimentFromJson } from '../../src/experiment/file.ts';
import { withOwnTrial } from '../../src/experiment/own-trials.ts';
import { toPython } from '../../src/formats/python/to-python.ts';
import { loadObjective } from '../../src/objectives/registry.ts';
import { scratchFile, scratchFolder } from '../support/cli.ts';
import { opened, python } from '../support/python.ts';
import { choice, completeTrials, experiment, float, int } from '../support/studies.ts';

const READ_BACK = `
import json, sys, optuna
from optuna.search_space import intersection_search_space
studies = [optuna.load_study(study_name=name, storage=sys.argv[1]) for name in optuna.get_all_study_names(sys.argv[1])]
print(json.dumps([{
    "loaded": study.user_attrs["loaded"],
    "joint": list(intersection_search_space(study.trials, include_pruned=True)),
    "trials": [
        {"state": t.state.name, "params": t.params, "values": t.values, "constraints": list(t.constraints.values()),
         "reports": len(t.intermediate_values), "jointly": list(json.loads(t.system_attrs.get("tpe:relative_params:0", "{}")))}
        for t in study.trials
    ],
} for study in sorted(studies, key=lambda study: study.study_name)]))`;

const storageUrl = () => `sqlite:///${join(scratchFolder(), 'study.db')}`;

/** Each step's study as Optuna reads it, with the loaded trials apart from the new ones. */
async function studiesIn(url) {
  const studies = JSON5.parse((await python('optuna5', '-c', READ_BACK, url)).stdout);
  return studies.map(({ trials, loaded, joint }) => ({
    joint,
    earlier: trials.slice(0, loaded),
    added: trials.slice(loaded),
  }));
}

async function runScript(text, ...args) {
  const url = storageUrl();
  await python('optuna5', scratchFile('study.py', text), '--storage', url, ...args);
  return studiesIn(url);
}

const wall = { objective: { formula: '(x - 6)**2 + (y - 0.5)**2' } };

test('after widening, every trial is loaded and stock Optuna still samples jointly', async () => {
  const first = experiment([{ trials: 15, space: { x: float(0, 4), y: float(0, 1) } }], wall);
  const ran = await runStudy(first, await loadObjective(first));
  const widened = experiment([...ran.steps, { trials: 15, space: { x: float(0, 8), y: float(0, 1) } }], {
    ...wall,
    trials: ran.trials,
  });
  const [{ earlier, added, joint }] = await runScript(toPython(widened));
  expect(earlier.map(({ params, values }) => ({ params, values }))).toEqual(
    ran.trials.map(({ params, values }) => ({ params, values })),
  );
  expect(joint).toEqual(['x', 'y']);
  expect(added.map(({ jointly }) => jointly)).toEqual(Array(15).fill(['x', 'y']));
  for (const { params, values } of added)
    expect(values[0]).toBeCloseTo((params.x - 6) ** 2 + (params.y - 0.5) ** 2, 10);
});

test('narrowing loads only the trials in range, and a default stands in for a new parameter', async () => {
  const trials = completeTrials([1, 2, 7, 9].map((x) => [{ x }, x]));
  const steps = [
    { trials: 4, space: { x: float(0, 10) } },
    { trials: 1, space: { x: float(0, 5), k: int(1, 9) } },
  ];
  const [{ earlier }] = await runScript(
    toPython(experiment(steps, { objective: { formula: 'x * k' }, defaults: { k: 4 }, trials })),
  );
  expect(earlier.map(({ params }) => params)).toEqual([
    { x: 1, k: 4 },
    { x: 2, k: 4 },
  ]);
});

test('grids, held values and "around" give the same trials as here', async () => {
  const grid = { kind: 'grid', points: 4 };
  const plan = experiment(
    [
      {
        sampler: grid,
        space: {
          a: float(0, 1, { step: 0.1 }),
          kind: choice('u', 'v'),
          m: int(1, 2, { when: { kind: ['v'] } }),
        },
      },
      { sampler: grid, space: { b: float(0.001, 1, { log: true }) } },
      { sampler: grid, space: { a: float(0, 1, { around: 0.06 }) } },
    ],
    {
      objective: { formula: '(a - 0.33)**2 + abs(b - 0.1) - (m if kind == "v" else 0)' },
      defaults: { b: 1 },
    },
  );
  const here = await runStudy(plan, await loadObjective(plan));
  const points = (trials) =>
    trials.map(({ params: { a, b, kind, m } }) => [a.toFixed(9), b.toFixed(9), kind, m].join()).sort();
  const studies = await runScript(toPython(plan));
  expect(studies.map(({ added }) => points(added))).toEqual(
    [0, 1, 2].map((step) => points(here.trials.filter((trial) => trial.step === step))),
  );
});

test.each(['best', 'in-range'])(
  'a default outside its range and a centred grid, with hold = %s',
  async (hold) => {
    const grid = (space, more) => ({ sampler: { kind: 'grid', ...more }, space, hold });
    const plan = experiment(
      [
        grid({ b: float(0, 1, { step: 0.5 }), kind: choice('u', 'v') }),
        grid({ a: float(0.2, 0.8, { step: 0.2 }), m: int(1, 2, { when: { kind: ['v'] } }) }),
        grid({ b: float(0, 1, { around: 0.08 }) }, { points: 6, centred: true }),
        grid({ a: float(0, 1, { step: 0.1, around: 0.1 }) }),
      ],
      {
        objective: { formula: '(-1 if a < 0 else (a - 0.4)**2) - b + (m / 9 if kind == "v" else 5)' },
        defaults: { a: -1, m: 0 },
      },
    );
    const here = await runStudy(plan, await loadObjective(plan));
    const points = (trials) =>
      trials.map(({ params: { a, b, kind } }) => [a.toFixed(9), b.toFixed(9), kind].join()).sort();
    const studies = await runScript(toPython(plan));
    expect(studies.map(({ added }) => points(added))).toEqual(
      [0, 1, 2, 3].map((step) => points(here.trials.filter((trial) => trial.step === step))),
    );
    expect(studies[2].added.map(({ params }) => params.a)).toEqual(Array(3).fill(hold === 'best' ? -1 : 0.4));
  },
);

test('constraints, pruning, noise, failures and a budget all work', async () => {
  const step = {
    trials: 99,
    sampler: { kind: 'random' },
    pruner: { kind: 'median', startupTrials: 2 },
    space: { x: float(-1, 2) },
  };
  const more = {
    objective: { formula: 'r = sqrt(x)\nr + 1 / epoch + noise(1e-9)', epochs: 3 },
    constraints: ['0.5 - r'],
    budget: { trials: 60 },
  };
  const [{ added }] = await runScript(toPython(experiment([step], more)));
  expect(added).toHaveLength(60);
  expect(new Set(added.map(({ state }) => state))).toEqual(new Set(['COMPLETE', 'PRUNED', 'FAIL']));
  for (const { state, params, constraints, reports } of added) {
    expect(state === 'FAIL').toBe(params.x < 0);
    if (state === 'COMPLETE')
      expect([reports, ...constraints]).toEqual([3, expect.closeTo(0.5 - Math.sqrt(params.x), 10)]);
  }
});

test('names, choices and titles stay text, whatever they hold', async () => {
  const texts = [
    '"); raise SystemExit(3) #',
    '"""\nraise SystemExit(3)\n',
    'back\\',
    '{1/0}',
    '\r\u2028é😀',
    '__proto__',
    'lambda',
    '1',
  ];
  const space = Object.fromEntries([
    ...texts.map((name) => [name, choice(...texts, null, true, 2.5)]),
    ['trial', float(0, 1)],
  ]);
  const params = Object.fromEntries([...texts.map((name) => [name, name]), ['trial', 0.5]]);
  const hostile = experiment([{ name: texts[1], trials: 4, space }], {
    title: texts[1],
    objective: { formula: 'params = trial\nvalues = params\nvalues, -values' },
    directions: ['minimize', 'maximize'],
    trials: completeTrials([[params, [Infinity, 1]]]),
  });
  const [{ earlier, added }] = await runScript(toPython(hostile));
  expect(new Map(Object.entries(earlier[0].params))).toEqual(new Map(Object.entries(params)));
  expect(earlier[0].values).toEqual([Infinity, 1]);
  expect(added).toHaveLength(3);
  for (const { params, values } of added) expect(values).toEqual([params.trial, -params.trial]);
});

test('an imported study goes on once the marked place is filled in, and the result opens again', async () => {
  const rows = Array.from(
    { length: 12 },
    (_, n) => `${n},${n},${n / 12},${n % 3 ? '' : n},${n === 11 ? 'RUNNING' : 'COMPLETE'}`,
  );
  const csv = scratchFile('study.csv', ['number,value,params_x,params_y,state', ...rows].join('\n'));
  const script = toPython(await opened(csv, '--direction', 'minimize'));
  await expect(runScript(script, '--more', '1')).rejects.toThrow('write your objective');
  const url = storageUrl();
  const filled = scratchFile('study.py', script.replace(/raise NotImplementedError.*/, 'return params["x"]'));
  await python('optuna5', filled, '--storage', url, '--more', '5');
  const reopened = await opened(url);
  expect(reopened.trials.map(({ state }) => state)).toEqual(Array(16).fill('complete'));
});

test("attributes, times and the objective's name reach Optuna's storage", async () => {
  const csv = scratchFile(
    'sheet.csv',
    'x,loss,run_id,start,seconds\n0.1,2,a,2026-03-01 10:00:00,90.5\n0.9,1,b,2026-03-02 10:00:00,3\n',
  );
  const original = await opened(csv);
  const url = storageUrl();
  await python('optuna5', scratchFile('study.py', toPython(original)), '--storage', url);
  const { names, trials } = await opened(url);
  expect(names).toEqual(['loss']);
  expect(trials.map(({ attrs, seconds }) => [attrs, seconds])).toEqual([
    [{ run: 'a' }, 90.5],
    [{ run: 'b' }, 3],
  ]);
  expect(trials[0].started).toMatch(/^2026-03-01T\d\d:/);
});

test('without a storage, a seed repeats the run; a missing sampler is named with its stand-in', async () => {
  const script = toPython(
    experiment(
      [{ trials: 12, sampler: { kind: 'hill-climb' }, space: { x: int(0, 99), y: int(0, 99) } }],
      wall,
    ),
  );
  expect(script).toContain('# Optuna has no hill climbing; this uses its multivariate TPESampler instead.');
  const file = scratchFile('study.py', script);
  const [first, second] = [await python('optuna5', file), await python('optuna5', file)];
  expect(first.stdout).toMatch(/Best of 12 trials/);
  expect(second.stdout).toBe(first.stdout);
});

test('two processes share the steps through one storage', async () => {
  const trials = completeTrials([1, 2, 3].map((x) => [{ x, y: 0.5 }, (x - 6) ** 2]));
  const plan = experiment(
    [4, 8].map((high) => ({ trials: 20, space: { x: float(0, high), y: float(0, 1) } })),
    { ...wall, trials },
  );
  // Neither process evaluates anything until both have begun a trial, so both surely take part.
  const meet = `
    import glob, os
    open(f"{__file__}.{os.getpid()}.here", "w").close()
    while len(glob.glob(f"{__file__}.*.here")) < 2:
        time.sleep(0.1)`;
  const file = scratchFile('study.py', toPython(plan).replace('def objective(trial, params):', `$&${meet}`));
  const url = storageUrl();
  await Promise.all([1, 2].map(() => python('optuna5', file, '--storage', url)));
  const [first, second] = await studiesIn(url);
  expect(first.earlier).toHaveLength(3);
  // Both may start a trial at the same moment when only one is left.
  expect([17, 18]).toContain(first.added.length);
  expect([20, 21]).toContain(second.added.length);
  expect(second.earlier.map(({ params }) => params)).toEqual(
    [...first.earlier, ...first.added].map(({ params }) => params),
  );
  const added = [...first.added, ...second.added];
  expect(new Set(added.map(({ params }) => params.x)).size).toBe(added.length);
  expect(new Set(added.map(({ state }) => state))).toEqual(new Set(['COMPLETE']));
});

test('a machine that joins late does not run a timed step again', async () => {
  const file = scratchFile(
    'study.py',
    toPython(experiment([{ seconds: 1, space: { x: float(0, 8), y: float(0, 1) } }], wall)),
  );
  const url = storageUrl();
  await python('optuna5', file, '--storage', url);
  const first = await studiesIn(url);
  await python('optuna5', file, '--storage', url);
  expect(await studiesIn(url)).toEqual(first);
});

const imported = (steps, trials, more) =>
  experiment(
    steps.map((step) => ({ sampler: { kind: 'optuna' }, ended: 'imported', ...step })),
    { trials, ...more },
  );
const withSpace = (study, space) =>
  editStepAt(study, study.trials.length, (step) => ({
    ...step,
    trials: 3,
    space: { ...step.space, ...space },
  }));
const filledIn = (study) => toPython(study).replace(/raise NotImplementedError.*/, 'return params["x"]');

test('after a fix, trials that lack a parameter or differ in an idle one are loaded, and tests run first', async () => {
  const trials = completeTrials([1, 2, 3, 4].map((x) => [{ x, k: x, ...(x > 2 && { y: 0.5 }) }, x]));
  const study = imported([{ trials: 4, space: { x: float(0, 5), y: float(0, 1), k: int(1, 9) } }], trials);
  const first = { x: 7, y: 0.25, k: 1 };
  const mended = withOwnTrial(withSpace(study, { x: float(0, 9), k: int(1, 1, { idle: true }) }), first);
  const [{ earlier, added }] = await runScript(filledIn(mended));
  expect(earlier.map(({ values }) => values[0])).toEqual([1, 2, 3, 4]);
  expect(added).toHaveLength(4);
  expect(added[0].params).toEqual(first);
});

test('successive halving goes on against the rungs of the trials so far', async () => {
  const pruner = { kind: 'halving', minResource: 2, reductionFactor: 2 };
  const plan = experiment([{ trials: 9, sampler: { kind: 'random' }, space: { x: float(0, 1) }, pruner }], {
    objective: { formula: 'x + 1 / epoch', epochs: 4 },
  });
  const shouldStop = ({ trials }) => trials.length >= 6;
  const stopped = await runStudy(plan, await loadObjective(plan), { shouldStop });
  // Every new trial is worse than all before it, so only one that meets empty rungs could finish.
  const [{ added }] = await runScript(toPython({ ...stopped, objective: { formula: 'x + 9', epochs: 4 } }));
  expect(added.map(({ state, reports }) => [state, reports])).toEqual(Array(3).fill(['PRUNED', 2]));
});

test("an imported study's pruner has a marked place, and what is put there prunes", async () => {
  const trials = completeTrials([1, 2].map((x) => [{ x }, x]));
  trials[1].state = 'pruned';
  const script = toPython(withSpace(imported([{ trials: 2, space: { x: float(0, 5) } }], trials), {}));
  const filled = script
    .replace(/(# YOUR PRUNER GOES HERE.*\nPRUNER = ).*/, '$1optuna.pruners.ThresholdPruner(upper=-1)')
    .replace(/raise NotImp.*/, 'trial.report(0, 1)\n    if trial.should_prune(): raise optuna.TrialPruned()');
  expect((await runScript(filled))[0].added.map(({ state }) => state)).toEqual(Array(3).fill('PRUNED'));
});

test('a constrained script runs on Optuna 4, which heeds the constraint, and goes on in Optuna 5', async () => {
  const plan = experiment([{ trials: 12, space: { x: float(-3, 3) } }], {
    objective: { formula: 'x' },
    constraints: ['1 - x'],
  });
  const ran = await runStudy(plan, await loadObjective(plan));
  const file = scratchFile('study.py', toPython(ran));
  const url = storageUrl();
  const { stdout } = await python('optuna4', file, '--storage', url, '--more', '30');
  expect(stdout).toMatch(/Best of 42 trials: \[1\./);
  await python('optuna5', file, '--storage', url, '--more', '32');
  const [{ earlier, added }] = await studiesIn(url);
  expect(added).toHaveLength(32);
  for (const { params, constraints } of [...earlier, ...added]) expect(constraints).toEqual([1 - params.x]);
  // A sampler that ignored the constraint would crowd at -3.
  expect(added.slice(0, 30).filter(({ params }) => params.x > 0).length).toBeGreaterThan(15);
});

test('a run that fails while it loads the trials leaves nothing for the next to wait for', async () => {
  const script = toPython(experiment([{ trials: 2, space: { x: float(0, 8), y: float(0, 1) } }], wall));
  const url = storageUrl();
  const run = (text) => python('optuna5', scratchFile('study.py', text), '--storage', url);
  await expect(run(script.replace('study.add_trials(usable)', '1 / 0'))).rejects.toThrow('ZeroDivision');
  expect((await run(script)).stdout).toMatch(/Best of 2 trials/);
});

test.each(['optuna4', 'optuna5'])(
  '%s keeps the constant liar, and maxBelow with two objectives',
  async (version) => {
    const plan = experiment([{ trials: 1, sampler: { kind: 'optuna' }, space: { x: float(0, 1) } }], {
      objective: { formula: 'x, -x' },
      directions: ['minimize', 'minimize'],
    });
    const probe = 'tpe = STEPS[0].sampler(0); print(tpe._constant_liar, tpe._gamma(300))';
    const file = scratchFile('study.py', toPython(plan).replace(/main\(\)\n$/, probe));
    expect((await python(version, file)).stdout).toBe('True 25\n');
  },
);

test.each([
  ['optuna4', false],
  ['optuna4', true],
  ['optuna5', false],
  ['optuna5', true],
])(
  '%s hands each choice over as written, and holds the best one; with a storage: %s',
  async (version, isStored) => {
    const plan =
      experimentFromJson(`{"version": 1, "defaults": {"rate": 1, "shape": {"tuple": [8]}}, "steps": [
    {"sampler": {"kind": "grid"}, "space": {"share": {"type": "categorical", "choices": [1, true, "1", 1.0, null]}}},
    {"trials": 30, "sampler": {"kind": "optuna", "startupTrials": 25}, "space": {
      "shape": {"type": "categorical", "choices": [{"tuple": [8]}, {"tuple": [8, 2.0]}, [[1], 2]]}}},
    {"trials": 1, "space": {"rate": {"type": "float", "low": 2, "high": 2}}}]}`);
    const script = toPython(plan).replace(
      /raise NotImplementedError.*/,
      `print("given", *(repr(params[name]) for name in ("share", "shape", "rate")), sep=" | ")
    return -(repr(params["share"]) == "1.0") - (params["shape"] == (8, 2))`,
    );
    const { stdout } = await python(
      version,
      scratchFile('study.py', script),
      ...(isStored ? ['--storage', storageUrl()] : []),
    );
    const given = stdout.match(/(?<=^given \| ).*/gm);
    expect(given.slice(0, 5)).toEqual(
      ['1', 'True', "'1'", '1.0', 'None'].map((share) => `${share} | (8,) | 1.0`),
    );
    for (const line of given.slice(5, -1))
      expect(line).toMatch(/^1\.0 \| (\(8,\)|\(8, 2\.0\)|\[\[1\], 2\]) \| 1\.0$/);
    expect(given.at(-1)).toBe('1.0 | (8, 2.0) | 2.0');
    expect(stdout).toContain('Step 2: 1 of 5 earlier trials are usable.');
  },
);

test("the user's repeat of a pruned trial runs to its end, and no other trial does", async () => {
  const trials = completeTrials([0.1, 0.2, 0.9].map((x) => [{ x }, x])).map((trial) => ({
    ...trial,
    intermediate: [[1, trial.params.x]],
    ...(trial.number === 2 && { state: 'pruned', values: undefined }),
  }));
  const pruner = { kind: 'median', startupTrials: 2 };
  const plan = experiment([{ trials: 3, space: { x: float(0, 1) }, pruner }], { trials });
  const filled = toPython([{ x: 0.9 }, { x: 0.8 }].reduce(withOwnTrial, plan)).replace(
    /raise NotImp.*/,
    'trial.report(trial.params["x"], 1)\n    if trial.should_prune(): raise optuna.TrialPruned()\n    return 0',
  );
  const added = (await runScript(filled)).at(-1).added.slice(0, 2);
  expect(added.map(({ state }) => state)).toEqual(['COMPLETE', 'PRUNED']);
});
