import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withFixes } from '../../src/analysis/findings/apply.ts';
import { inMemory } from '../../src/formats/bytes.ts';
import { openFile } from '../../src/formats/open.ts';
import { latestCopyOf, summaryOf } from '../../src/formats/optuna/stored-study.ts';
import { carryOver } from '../../src/formats/python/carry-over.ts';
import { parzen, scratchFile, scratchFolder } from '../support/cli.ts';
import { finding, importedStudy } from '../support/fixes.ts';
import { opened, python } from '../support/python.ts';
import { choice, float } from '../support/studies.ts';

const ODD = '"); raise SystemExit(3) #\n';

/** A user's script, with its own sampler, pruner, attributes and a branch. */
const script = (storage) => `
import json, math, sys, optuna
def objective(trial):
    lr = trial.suggest_float("lr", 0.0001, 1)
    depth = trial.suggest_int("depth", 1, 6)
    kind = trial.suggest_categorical(${JSON.stringify(ODD)}, ["a", None, "c"])
    extra = trial.suggest_float("extra", 0, 1) if depth > 3 else 0
    trial.set_user_attr("note", "kept")
    value = (math.log10(lr) + 2) ** 2 - depth / 9 + extra / 9
    trial.report(value, 0)
    if trial.should_prune():
        raise optuna.TrialPruned()
    return value
def main():
    sampler = optuna.samplers.TPESampler(seed=1, multivariate=True, n_startup_trials=4)
    study = optuna.create_study(study_name="mine", storage=${storage}, sampler=sampler,
                                pruner=optuna.pruners.ThresholdPruner(upper=3), load_if_exists=True)
    study.set_user_attr("owner", "me")
    study.set_metric_names(["loss"])
    # PASTE
    study.optimize(objective, n_trials=int(sys.argv[1]))
    assert study.sampler is sampler and isinstance(study.pruner, optuna.pruners.ThresholdPruner)
    print(json.dumps({"name": study.study_name, "attrs": study.user_attrs, "names": study.metric_names, "trials": [
        {"state": t.state.name, "value": t.value, "params": t.params, "attrs": t.user_attrs, "reports": t.intermediate_values}
        for t in study.trials
    ], "joint": list(optuna.search_space.intersection_search_space(study.trials, True))}))
main()`;

/** As the instructions say. `before` is run just ahead of the pasted code. */
function pasted(text, { snippets }, before = '') {
  const lines = snippets.length > 1 ? snippets[0].code.split('\n') : [];
  const edited = lines.reduce((sofar, line) => {
    const [call] = line.split('  # was');
    const start = sofar.indexOf(/^trial\.\w+\("(\\.|[^"])*"/.exec(call)[0].replace('\\u000a', '\\n'));
    return sofar.slice(0, start) + call + sofar.slice(start).replace(/^.*?[\d\]e]\)/, '');
  }, text);
  return edited.replace('# PASTE', () => `${before}\n${snippets.at(-1).code}`.replaceAll('\n', '\n    '));
}

const runner = (version) => async (text, trials) =>
  JSON.parse((await python(version, scratchFile('mine.py', text), String(trials))).stdout);
const onLatest = (study, findings) =>
  withFixes(
    study,
    findings.map((one) => ({ ...one, step: study.steps.length - 1 })),
  );

const TEST = { lr: 0.01, depth: 9, [ODD]: null, extra: 0.5 };
const FIXES = [
  finding('lr', { range: float(0.0001, 1, { log: true }) }),
  finding('depth', { range: { type: 'int', low: 2, high: 12 }, tests: [TEST] }),
  finding(ODD, { hold: { [ODD]: null } }),
];
const journal = (file) =>
  `optuna.storages.JournalStorage(optuna.storages.journal.JournalFileBackend("${file}"))`;

test.each([
  ['optuna3', 'study.db', (file) => `"sqlite:///${file}"`],
  ['notebook', 'study.db', (file) => `"sqlite:///${file}"`],
  ['optuna4', 'study.db', (file) => `"sqlite:///${file}"`],
  ['optuna5', 'study.log', journal],
])('%s goes on in %s with a log scale, a new range, a hold and a test', async (version, name, storage) => {
  const [file, run] = [join(scratchFolder(), name), runner(version)];
  const mine = script(storage(file));
  const first = await run(mine, 16);
  const way = carryOver(onLatest(await opened(file), FIXES));

  const edited = pasted(mine, way);
  const second = await run(edited, 3);
  const kept = first.trials.filter(({ params }) => params.depth > 1);
  expect(new Set(kept.map(({ state }) => state))).toEqual(new Set(['COMPLETE', 'PRUNED']));
  expect(way.notes.join()).toContain(`only: ${16 - kept.length} trial`);
  expect(second.trials.slice(0, -3)).toEqual(
    kept.map(({ params, attrs, ...rest }) => ({
      ...rest,
      params: { ...params, [ODD]: null },
      attrs: { ...attrs, [`${ODD} was`]: params[ODD] },
    })),
  );
  expect(second.trials.at(-3).params).toEqual(TEST);
  expect(second).toMatchObject({ attrs: { owner: 'me', copied_from: 'mine' }, names: ['loss'] });
  expect(second.joint).toEqual(expect.arrayContaining(['lr', 'depth']));
  expect((await opened(file, '--study', 'mine')).trials).toHaveLength(16);
  const copy = await opened(file, '--study', second.name);
  expect(copy.trials.map(({ step }) => copy.steps[step].name)).toEqual([
    ...kept.map(() => 'before the fix'),
    ...Array(3).fill('after the fix'),
  ]);
  expect((await run(edited, 1)).trials).toHaveLength(kept.length + 4);

  // The next fix's code takes the place of the first's.
  const again = carryOver(
    onLatest(await opened(file, '--study', second.name), [
      finding('lr', { range: float(1e-6, 1, { log: true }) }),
    ]),
  );
  const lines = pasted(mine, { snippets: [way.snippets[0], { code: '# PASTE' }] });
  const third = await run(pasted(lines, again), 1);
  expect(third.trials).toHaveLength(kept.length + 5);
  expect(third.name).toMatch(/^mine-fixed-\w{6}$/);
});

test('a sampler that has already run, as in a notebook whose cell runs twice, goes on; and tests alone are queued once', async () => {
  const [file, run] = [join(scratchFolder(), 'study.log'), runner('optuna5')];
  const mine = script(journal(file));
  await run(mine, 8);
  const study = await opened(file);
  const within = { ...TEST, depth: 5 };
  const testing = pasted(mine, carryOver(onLatest(study, [finding('lr', { tests: [within] })])));
  await run(testing, 0);
  const tested = await run(testing, 2);
  expect([tested.name, ...tested.trials.slice(8).map(({ params }) => params.lr === 0.01)]).toEqual([
    'mine',
    true,
    false,
  ]);

  const way = carryOver(onLatest(study, [finding('lr', { range: float(0.0001, 2) })]));
  const cells = `study.optimize(objective, n_trials=1)\n${way.snippets[1].code}`;
  const { name, trials } = await run(pasted(mine, way, cells), 2);
  expect([name, trials.length]).toEqual([expect.stringMatching(/^mine-fixed-\w{6}$/), 13]);
});

test.each([
  ['study.db', (file) => `"sqlite:///${file}"`],
  ['study.log', journal],
])(
  'in %s, a range that was cut keeps that limit through later copies, which lack the trials beyond',
  async (name, storage) => {
    const [file, run] = [join(scratchFolder(), name), runner('optuna5')];
    const mine = script(storage(file));
    await run(mine, 16);
    const cut = carryOver(onLatest(await opened(file), [finding('lr', { range: float(0.0001, 0.4) })]));
    const copy = await opened(file, '--study', (await run(pasted(mine, cut), 2)).name);
    const next = carryOver(onLatest(copy, [finding('depth', { range: { type: 'int', low: 1, high: 9 } })]));
    const lines = pasted(mine, { snippets: [cut.snippets[0], { code: '# PASTE' }] });
    const last = await opened(file, '--study', (await run(pasted(lines, next), 1)).name);
    for (const { steps } of [copy, last]) expect(steps.at(-1).space.lr.limits).toEqual([null, 0.4]);
  },
);

const WIDER = [finding('x', { range: float(0, 4) })];
const codeFor = (study, findings) => carryOver(onLatest(study, findings)).snippets.at(-1).code;

test.each(['optuna3', 'optuna4', 'optuna5'])(
  'in %s, every sampler that has run takes the new range, wrapped or not, and no name is overwritten',
  async (version) => {
    const code = codeFor(importedStudy({ x: float(0, 1) }, [[{ x: 0.5 }, 1]]), WIDER);
    const highest = JSON.parse((await python(version, 'test/python/carry_over_samplers.py', code)).stdout);
    for (const [sampler, values] of Object.entries(highest))
      expect(Math.min(...values), sampler).toBeGreaterThan(1);
  },
);

const ONE_RANGE = (storage) => `
import json, sys, optuna
study = optuna.create_study(study_name="a-mended-net", storage=${storage}, load_if_exists=True)
# PASTE
study.optimize(lambda trial: trial.suggest_float("x", 0, 1), n_trials=int(sys.argv[1]))
print(json.dumps({"name": study.study_name, "xs": [trial.params["x"] for trial in study.trials]}))`;

test.each([
  ['study.db', (file) => `"sqlite:///${file}"`],
  ['study.log', journal],
])(
  'in %s, the copy keeps its name as trials arrive, takes each once, and names its origin',
  async (name, storage) => {
    const [file, run] = [join(scratchFolder(), name), runner('optuna5')];
    const mine = ONE_RANGE(storage(file));
    await run(mine, 5);
    const code = codeFor(await opened(file), WIDER);
    const edited = mine.replace('# PASTE', () => code);
    const copy = await run(edited, 0);
    expect(copy.name).toMatch(/^a-mended-net-fixed-\w{6}$/);

    const { xs } = await run(mine, 30);
    const grown = await opened(file, '--study', 'a-mended-net');
    expect(codeFor(grown, WIDER)).toBe(code);
    await Promise.all([1, 2, 3].map(() => run(edited, 0)));
    expect(await run(edited, 0)).toEqual({ name: copy.name, xs });

    const other = await run(
      mine.replace('# PASTE', () => codeFor(grown, [finding('x', { range: float(0, 5) })])),
      0,
    );
    const { studies } = await openFile({ name, file: inMemory(readFileSync(file)) });
    expect(studies.map(summaryOf)).toEqual([
      { name: 'a-mended-net', trials: 35 },
      ...[copy, other].map(({ name }) => ({ name, trials: 35, copiedFrom: 'a-mended-net' })),
    ]);
    expect(latestCopyOf('a-mended-net', studies).name).toBe(other.name);
    expect(latestCopyOf(copy.name, studies)).toBeUndefined();
  },
);

const SHAPES = (storage) => `
import json, sys, optuna
handed = set()
def objective(trial):
    layers = trial.suggest_categorical("layers", [(64,), (64, 64), (512, 512)])
    share = trial.suggest_categorical("share", [0.5, 1.0, "sqrt", "log2"])
    handed.update([repr(layers), repr(share)])
    if layers[0] == 512 or share == "log2":
        raise MemoryError()
    return trial.suggest_float("x", 0, 1)
study = optuna.create_study(study_name="mine", storage=${storage}, load_if_exists=True,
                            sampler=optuna.samplers.RandomSampler(seed=0))
# PASTE
study.optimize(objective, n_trials=int(sys.argv[1]), catch=MemoryError)
print(json.dumps({"handed": sorted(handed), "states": [trial.state.name for trial in study.trials]}))`;

test.each([
  ['optuna4', 'study.db', (file) => `"sqlite:///${file}"`],
  ['optuna5', 'study.log', journal],
])('%s in %s gets its tuples and floats back, and all the other trials', async (version, name, storage) => {
  const [file, run] = [join(scratchFolder(), name), runner(version)];
  const mine = SHAPES(storage(file));
  const complete = (await run(mine, 40)).states.filter((state) => state === 'COMPLETE').length;
  const study = await opened(file);
  const withoutLast = (name) => {
    const range = study.steps.at(-1).space[name];
    return finding(name, { range: { ...range, choices: range.choices.slice(0, -1) } });
  };
  const [lines, { code }] = carryOver(onLatest(study, ['layers', 'share'].map(withoutLast))).snippets;
  const [layers, share] = lines.code.split('\n');
  // Optuna's TPE, left to itself, refuses tuples that have been through a storage.
  const edited = mine
    .replace(/trial.suggest_categorical\("layers".*/, layers)
    .replace(/trial.suggest_categorical\("share".*/, share)
    .replace('RandomSampler(', 'TPESampler(n_ei_candidates=1, ')
    .replace('# PASTE', () => code);
  const { handed, states } = await run(edited, 30);
  expect(states).toEqual(Array(complete + 30).fill('COMPLETE'));
  expect(handed).toEqual(["'sqrt'", '(64, 64)', '(64,)', '0.5', '1.0']);
});

test('choices that are dicts, which an import makes text, are refused until they are written out', async () => {
  const [file, run] = [join(scratchFolder(), 'study.log'), runner('optuna5')];
  const mine = ONE_RANGE(journal(file)).replace(
    'trial.suggest_float("x", 0, 1)',
    'trial.suggest_categorical("x", [{"a": 1}, {"a": 2}])["a"]',
  );
  const { xs } = await run(mine.replace('load_if', 'sampler=optuna.samplers.RandomSampler(0), load_if'), 9);
  const study = await opened(file);
  const code = codeFor(study, [finding('x', { range: choice(study.steps[0].space.x.choices[0]) })]);
  const edited = mine.replace('# PASTE', () => code);
  await expect(run(edited, 0)).rejects.toThrow("write the dicts of 'x'");
  const written = await run(edited.replace(String.raw`"{\"a\":1}"`, '{"a": 1}'), 0);
  expect(written.xs).toEqual(xs.filter(({ a }) => a === 1));
});

test('the code of a misleading pruner finishes the pruned trials that it tests', async () => {
  const file = join(scratchFolder(), 'study.log');
  const body = `
    for epoch in range(1, 13):
        trial.report(loss := 1 + rate + 4 * math.exp(-2.5 * rate * epoch), epoch)
        if trial.should_prune():
            raise optuna.TrialPruned()
    return loss`;
  const mine = `
import json, math, sys, optuna
def objective(trial):
    rate = trial.suggest_float("rate", 0.15, 1)${body}
def main():
    study = optuna.create_study(study_name="mine", storage=${journal(file)}, load_if_exists=True,
                                sampler=optuna.samplers.RandomSampler(seed=1))
    # PASTE
    study.optimize(objective, n_trials=int(sys.argv[1]))
    print(json.dumps([len(trial.intermediate_values) for trial in study.trials]))
main()`;
  const run = runner('optuna5');
  await run(mine, 40);
  // Without the later pruner, only the rule for repeats lets the tests through.
  const code = parzen('check', file, '--code').stdout.replace(/n_warmup_steps=\d+/, 'n_warmup_steps=0');
  expect(code).toContain('study.pruner = parzen_optuna.pruners.MedianPruner(');
  const edited = mine.replace('# PASTE', () => code.replaceAll('\n', '\n    '));
  expect((await run(edited, 3)).slice(40)).toEqual([12, 12, 12]);
});
