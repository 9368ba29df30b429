import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratchFile, scratchFolder } from '../support/cli.ts';
import { ECHO_X, plan, planOf, read, script, statesOf, trialsOf } from '../support/exec.ts';
import { invoke } from '../support/invoke.ts';
import { float, int, untimed } from '../support/studies.ts';

const pruner = { kind: 'median', startupTrials: 2 };

test('a script that reports is pruned as the same formula is, and is ended there', async () => {
  const folder = scratchFolder();
  const formula = { objective: { formula: 'x + 1 / epoch', epochs: 3 } };
  const expected = JSON.parse(
    (await invoke('run', planOf(10, { pruner, workers: 2 }, formula).file, '--json')).stdout,
  ).trials;
  // One that is to be pruned would go on for ever.
  const command = script(`
    for (const epoch of [1, 2, 3]) console.log(JSON.stringify({ report: [epoch, params.x + 1 / epoch] }));
    const end = () => { fs.writeFileSync(${JSON.stringify(folder)} + '/' + number, ''); console.log(params.x + 1 / 3); };
    setTimeout(end, '${statesOf(expected)}'[number] === 'p' ? 1e8 : 0);`);
  const trials = await trialsOf(planOf(10, { pruner, workers: 2 }).file, command);
  expect(untimed(trials)).toEqual(expected);
  expect(statesOf(trials)).toContain('p');
  for (const { number, state } of trials)
    expect(existsSync(join(folder, String(number)))).toBe(state === 'complete');
});

test('a pruner that gets no reports is named', async () => {
  expect((await invoke('run', planOf(1, { pruner }).file, '--exec', ECHO_X)).stderr).toContain(
    'reported nothing on the way',
  );
});

test('a trial keeps its attrs, its start and its duration', async () => {
  const began = Date.now();
  const [trial] = await trialsOf(
    planOf(1).file,
    script(`setTimeout(console.log, 200, '{"value": 1, "attrs": {"best_iteration": 7}}')`),
  );
  expect(trial.attrs).toEqual({ best_iteration: 7 });
  expect(Date.parse(trial.started)).toBeGreaterThanOrEqual(began);
  expect(trial.seconds).toBeGreaterThanOrEqual(0.2);
});

describe('--more', () => {
  const objective = { formula: 'x' };
  const ran = async (file, ...flags) => JSON.parse((await invoke('run', file, '--json', ...flags)).stdout);
  const finished = async (steps, more) =>
    scratchFile('study.json', await ran(plan(steps, { objective, ...more })));
  const space = { x: float(0, 1) };

  test('gives the trials of a longer plan, each time it is asked', async () => {
    const { file, out } = planOf(8);
    for (const more of [[], ['--more', '3'], ['--more', '2'], []])
      expect((await invoke('run', file, '--exec', ECHO_X, '--out', out, ...more)).status).toBe(0);
    expect(untimed(read(out).trials)).toEqual(untimed(await trialsOf(planOf(13).file, ECHO_X)));
  });

  test.each([
    ['a trial budget', [{ space }], { budget: { trials: 5 } }, '000'],
    ['a time budget', [{ space }], { budget: { seconds: 0.01 } }, '000'],
    ['a time limit', [{ space, seconds: 0.01 }], {}, '000'],
    [
      'a budget with a step to come',
      [
        { space, trials: 4 },
        { space: { x: int(0, 9) }, sampler: { kind: 'grid' } },
      ],
      { budget: { trials: 3 } },
      '011',
    ],
    ['a budget that the plan just fills', [{ space, trials: 4 }], { budget: { trials: 5 } }, '000'],
    ['a grid over a continuous range', [{ space, sampler: { kind: 'grid' } }], {}, '111'],
  ])('goes past %s', async (_, steps, more, added) => {
    const file = await finished(steps, more);
    const { trials } = await ran(file, '--more', '3');
    expect(trials.slice(0, -3)).toEqual(read(file).trials);
    expect(
      trials
        .slice(-3)
        .map(({ step }) => step)
        .join(''),
    ).toBe(added);
  });

  test('adds to what an unfinished plan has left', async () => {
    expect(
      (await ran(planOf(4, {}, { objective, budget: { trials: 4 } }).file, '--more', '3')).trials,
    ).toHaveLength(7);
  });

  test('says so when no point is left', async () => {
    const file = await finished([{ space: { x: int(0, 2) }, sampler: { kind: 'grid' } }]);
    expect(await invoke('run', file, '--more', '1')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('every point'),
    });
  });

  test('goes on with an import, which it leaves as it was', async () => {
    const table = 'number,value,params_x,state\n0,3,0.5,COMPLETE\n1,1,0.7,COMPLETE\n2,,0.1,FAIL\n';
    const [csv, out] = [scratchFile('trials.csv', table), join(scratchFolder(), 'out.json')];
    const flags = ['--direction', 'minimize', '--range', 'x=0:0.8', '--exec', ECHO_X, '--out', out];
    expect((await invoke('run', csv, '--more', '3', ...flags, '--new-command')).status).toBe(0);
    expect((await invoke('run', csv, '--more', '2', ...flags)).status).toBe(0);
    const { trials } = read(out);
    expect(statesOf(trials)).toBe('ccfccccc');
    expect(trials.every(({ params }) => params.x <= 0.8)).toBe(true);
    expect(readFileSync(csv, 'utf8')).toBe(table);
  });
});

test('a plan holds a default that did best, and a file of the first release goes on as it began', async () => {
  const old = read('test/fixtures/v1/default-is-better.json');
  const steps = old.steps.map(({ space, sampler, trials }) => ({ space, sampler, trials }));
  const file = plan(steps, { objective: old.objective, defaults: old.defaults });
  expect(JSON.parse((await invoke('run', file, '--json')).stdout).trials.at(-1).params.a).toBe(1);
  const out = scratchFile('out.json', read('test/fixtures/v1/default-is-better.stopped.json'));
  await invoke('run', file, '--out', out);
  expect(read(out).trials).toEqual(old.trials);
});
