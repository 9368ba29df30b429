import { IDBFactory } from 'fake-indexeddb';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { lessonWithId } from '../../src/lessons/lookup.ts';
import { choice, completeTrials, experiment, float, int } from '../support/studies.ts';
import { openTab } from './tab.ts';

const EXPLORE = { view: 'explore' };
const space = { x: float(-5, 5), y: float(0, 1) };
const twoSteps = (more = {}) =>
  experiment(
    [12, 6].map((trials) => ({ trials, space })),
    { objective: { formula: 'x**2 + y' }, ...more },
  );
const rows = [7, 5, 77, 3].map((value, at) => [{ x: at, y: 0.5 }, value]);
const typedIn = () => experiment([{ trials: 10, space }], { trials: completeTrials(rows) });
const imported = () => experiment([{ space, ended: 'imported' }], { trials: completeTrials(rows) });
const widen = (step) => ({ ...step, space: { ...step.space, x: float(-5, 9) } });

let tab: Awaited<ReturnType<typeof openTab>>;

beforeEach(async () => {
  vi.stubGlobal('indexedDB', new IDBFactory());
  tab = await openTab();
});
afterEach(() => tab.abandonRun());

async function openRun(plan = twoSteps()) {
  void tab.openAndRun(plan, EXPLORE);
  await tab.finish();
  return tab.now().experiment;
}

const show = (study) => tab.open(tab.newDoc(study, EXPLORE));
const trials = () => tab.now().experiment.trials;
const retitle = (title) => tab.edit((plan) => ({ ...plan, title }));

async function saved() {
  await tab.saveNow();
  const all = await Promise.all((await tab.listEntries()).map(({ id }) => tab.load(id)));
  return {
    entries: all.filter(({ entry }) => !entry.version),
    versions: all.filter(({ entry }) => entry.version),
  };
}

describe('what an edit sets aside', () => {
  test.each([
    ['a branch', () => [tab.selectTrial(9), tab.editStep(widen)], 'set aside 9 trials'],
    ['a branch of one trial', () => [tab.selectTrial(17), tab.editStep(widen)], 'set aside 1 trial.'],
    ['a change to a finished step', () => tab.edit((plan) => tab.changeStep(plan, 1, widen)), '6 trials'],
    ['removing a step', () => tab.edit((plan) => tab.removeStep(plan, 1)), '6 trials and 1 step'],
  ])('is announced, and is a version after a reload at once: %s', async (_, act, words) => {
    const before = await openRun();
    act();
    expect(tab.notices().join()).toContain(words);
    tab = await tab.reload();
    const { entries, versions } = await saved();
    expect(entries).toHaveLength(1);
    expect(versions.map((version) => version.experiment)).toEqual([before]);
  });

  test('is kept for each of several edits that storage had no time for', async () => {
    await openRun();
    retitle('mine');
    await tab.saveNow();
    for (const cursor of [15, 8, 3]) {
      tab.selectTrial(cursor);
      tab.editStep(widen);
    }
    tab = await tab.reload();
    const { versions } = await saved();
    expect(versions.map((one) => one.experiment.trials.length).sort((a, b) => a - b)).toEqual([8, 15, 18]);
  });

  test('comes back by restoring its version, which keeps what it replaces', async () => {
    const before = await openRun();
    tab.edit((plan) => tab.restarted({ ...plan, seed: 5 }), { run: 'again' });
    await tab.finish();
    const reseeded = trials();
    const [{ entry }] = (await saved()).versions;
    await tab.restoreVersion(entry.id, entry.version.of);
    expect(trials()).toEqual(before.trials);
    expect((await saved()).versions.map((one) => one.experiment.trials)).toContainEqual(reseeded);
  });
});

describe('results from outside', () => {
  test.each([
    ['typed', typedIn],
    ['imported', imported],
    ['trained', () => ({ ...typedIn(), objective: { xgboost: { dataset: 'concrete' } } })],
  ])('stay when a range is edited at an earlier trial: %s', (_, make) => {
    show(make());
    tab.selectTrial(1);
    expect(tab.editStep(widen)).toBeUndefined();
    expect(trials()).toEqual(make().trials);
    expect(tab.now().experiment.steps.map((step) => step.space.x.high)).toEqual([5, 9]);
  });

  test('stay when an imported step is given more trials', () => {
    show(imported());
    tab.edit((plan) => tab.changeStep(plan, 0, (step) => ({ ...step, trials: 10 })));
    expect(trials()).toEqual(imported().trials);
    expect(tab.trialsLeft(tab.now().experiment)).toBe(6);
  });

  test('can be corrected, and the later ones stay', async () => {
    show(typedIn());
    const mended = await tab.withOutcome(typedIn(), trials()[2], { values: [7] });
    tab.edit((plan) => tab.withTrial(plan, mended));
    expect(trials().map(({ values }) => values[0])).toEqual([7, 5, 7, 3]);
    expect((await saved()).versions[0].experiment.trials[2].values).toEqual([77]);
  });
});

describe('a run', () => {
  test('goes on through new names, and undoing one takes no trial', async () => {
    void tab.openAndRun(twoSteps(), EXPLORE);
    await tab.tick();
    retitle('mine');
    tab.edit((plan) => tab.changeStep(plan, 0, (step) => ({ ...step, name: 'first' })));
    await tab.finish();
    expect(tab.now().experiment).toMatchObject({ title: 'mine', steps: [{ name: 'first' }, {}] });
    tab.undo();
    expect(tab.now().experiment.steps[0].name).toBeUndefined();
    expect(trials()).toHaveLength(18);
  });

  test('says so when an edit stops it', async () => {
    void tab.openAndRun(twoSteps(), EXPLORE);
    await tab.tick();
    tab.editStep(widen);
    expect(tab.workspace.run.getState().run).toBeUndefined();
    expect(tab.notices().join()).toContain('stopped the run');
  });

  test('reaches its full length when the seed changes twice during it', async () => {
    await openRun();
    for (const seed of [1, 2]) {
      tab.edit((plan) => tab.restarted({ ...plan, seed }), { run: 'again' });
      await tab.tick();
    }
    await tab.finish();
    expect(trials()).toHaveLength(18);
  });
});

describe('holding', () => {
  const hold = (name) => tab.editFromCursor((plan, cursor) => tab.holdAt(plan, cursor, name));

  test('keeps to a range that was narrowed just before', async () => {
    await openRun();
    tab.declare({ x: float(-5, -1) });
    expect(hold('x')).toBeUndefined();
    tab.runAsShown((plan) => tab.withRoomFor(plan, 2));
    await tab.finish();
    const inRange = trials()
      .slice(0, 18)
      .filter(({ params }) => params.x <= -1);
    const [best] = inRange.sort((a, b) => a.values[0] - b.values[0]);
    expect(trials().at(-1).params.x).toBe(best.params.x);
  });

  test('is refused with no finished trial, and for the last parameter', async () => {
    show(twoSteps());
    expect(hold('x')).toContain('no best value yet');
    await openRun();
    hold('y');
    expect(hold('x')).toContain('every trial would be the same');
  });
});

test('a condition follows a renamed choice, and its parent cannot become a number', () => {
  const momentum = float(0, 1, { when: { opt: ['SGD'] } });
  show(experiment([{ trials: 5, space: { opt: choice('adam', 'SGD'), momentum } }]));
  tab.declare({ opt: choice('adam', 'sgd') });
  expect(tab.now().experiment.steps[0].space.momentum.when).toEqual({ opt: ['sgd'] });
  expect(tab.declare({ opt: int(0, 1) })).toContain('remove that condition first');
});

describe('saved work', () => {
  test('is not written to by the lesson that it began as', async () => {
    tab.openStage({ id: 'stepwise', stage: 1 });
    await tab.finish();
    tab.goToView('explore');
    retitle('mine');
    const before = (await saved()).entries;
    tab = await tab.reload();
    await tab.openSaved(before[0].entry.id);
    tab.goToView('lessons');
    tab.openStage({ id: 'stepwise', stage: 1 });
    tab.showVariant(lessonWithId('stepwise').stages[1], tab.now().viewState.lesson, 1);
    await tab.finish();
    expect((await saved()).entries.map((one) => one.experiment)).toEqual([before[0].experiment]);
  });

  test('keeps a name given in Saved when Undo returns to it', async () => {
    await openRun();
    retitle('A');
    const id = tab.entry();
    await tab.saveNow();
    await openRun(twoSteps({ seed: 3 }));
    await tab.renameSaved(id, 'renamed');
    tab.undo();
    expect(tab.now().experiment.title).toBe('renamed');
    expect((await saved()).entries.map((one) => one.experiment.title)).toEqual(['renamed']);
  });

  test('stays deleted through a reload', async () => {
    await openRun();
    retitle('A');
    await tab.saveNow();
    await tab.deleteSaved(tab.entry());
    tab = await tab.reload();
    expect((await saved()).entries).toEqual([]);
  });

  test('opens after a reload under the name that another tab gave it', async () => {
    show(typedIn());
    retitle('A');
    await tab.saveNow();
    await (await openTab()).renameSaved(tab.entry(), 'B');
    tab = await tab.reload();
    expect(tab.now().experiment).toEqual({ ...typedIn(), title: 'B' });
  });

  test('gets one entry for a study that arrives three times', async () => {
    for (let time = 0; time < 3; time++) {
      show(imported());
      await tab.saveNow();
    }
    expect((await saved()).entries).toHaveLength(1);
  });

  test('asks the browser to keep it', async () => {
    await openRun();
    await tab.saveNow();
    expect(navigator.storage.persist).not.toHaveBeenCalled();
    retitle('A');
    await tab.saveNow();
    expect(navigator.storage.persist).toHaveBeenCalledOnce();
  });
});

test('an error ends with the next edit, and with its experiment', async () => {
  for (const end of [() => retitle('A'), () => show(imported())]) {
    show(typedIn());
    tab.notify('It went wrong.', { tone: 'error' });
    end();
    expect(tab.notices()).toEqual([]);
  }
});
