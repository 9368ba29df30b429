import { IDBFactory } from 'fake-indexeddb';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { lessonWithId } from '../../src/lessons/lookup.ts';
import { isAtRisk } from '../../src/workspace/persist/saving.ts';
import { createWorkspace } from '../../src/workspace/workspace.ts';
import { completeTrials, experiment, float } from '../support/studies.ts';
import { driven, openTab } from './tab.ts';

const EXPLORE = { view: 'explore' };
const space = { x: float(-5, 5) };
const plan = (more = {}) => experiment([{ trials: 6, space }], { objective: { formula: 'x**2' }, ...more });
const typedIn = (count = 4) =>
  experiment([{ trials: count + 10, space }], {
    trials: completeTrials(Array.from({ length: count }, (_, at) => [{ x: at / count }, at])),
  });
const widenTo = (tab, high) => tab.editStep((step) => ({ ...step, space: { x: float(-5, high) } }));
const highOf = ({ experiment: study }) => study.steps.at(-1).space.x.high;

beforeEach(() => void vi.stubGlobal('indexedDB', new IDBFactory()));

test('two workspaces share no document, run, notice or undo, and one without saving stores nothing', async () => {
  const [first, second] = [driven(createWorkspace(plan())), driven(createWorkspace(plan()))];
  const untouched = second.now();
  first.runAsShown();
  await first.tick();
  expect(second.workspace.run.getState().run).toBeUndefined();
  second.undo();
  second.abandonRun();
  await first.finish();
  first.selectTrial(2);
  widenTo(first, 9);
  expect(first.notices()).toEqual([expect.stringMatching(/set aside 4 trials\.$/)]);
  expect([second.now() === untouched, second.notices()]).toEqual([true, []]);
  expect(await indexedDB.databases()).toEqual([]);
});

describe('two tabs with one experiment', () => {
  async function twoTabs(study = typedIn()) {
    const first = await openTab();
    first.open(first.newDoc(study, EXPLORE));
    widenTo(first, 6);
    await first.saveNow();
    const second = await openTab();
    await second.openSaved(first.entry());
    widenTo(second, 7);
    await second.saveNow();
    return [first, second];
  }

  test('save a copy that is marked as one, and saving changes no document', async () => {
    const [first, second] = await twoTabs();
    widenTo(first, 8);
    const edited = first.now();
    await first.saveNow();
    expect(first.now()).toBe(edited);
    const [copy, original] = [await first.load(first.entry()), await first.load(second.entry())];
    expect([highOf(copy), copy.entry.copyOf, highOf(original)]).toEqual([8, second.entry(), 7]);
  });

  test('tell a stale tab of the newer state when it reloads, and offer it', async () => {
    const [first] = await twoTabs();
    const tab = await (await first.reload()).reload();
    expect([highOf(tab.now()), tab.notices()]).toEqual([6, [expect.stringContaining('a newer state')]]);
    await tab.saveNow();
    expect(await tab.listEntries()).toHaveLength(1);
    tab.workspace.notices.getState().notices[0].action.run();
    await vi.waitFor(() => expect(highOf(tab.now())).toBe(7));
  });

  test('show the newer state, and say so, where the stale one was too large to hand over', async () => {
    const tab = await (await twoTabs(typedIn(1001)))[0].reload();
    expect([highOf(tab.now()), tab.notices()]).toEqual([7, [expect.stringContaining('its newer state')]]);
  });
});

test('closing is a risk while results are unsaved or still coming, and only then', async () => {
  const tab = await openTab();
  void tab.openAndRun(plan(), EXPLORE);
  await tab.tick();
  expect(isAtRisk(tab.workspace)).toBe(false);
  tab.runAsShown();
  await tab.saveNow();
  expect(isAtRisk(tab.workspace)).toBe(true);
  await tab.finish();
  await tab.saveNow();
  expect(isAtRisk(tab.workspace)).toBe(false);
  widenTo(tab, 9);
  expect(isAtRisk(tab.workspace)).toBe(true);
});

test('a formula study with attributes is saved as it arrives, since its link lacks their text', async () => {
  const tab = await openTab();
  const trials = completeTrials([[{ x: 1 }, 1]]).map((trial) => ({ ...trial, attrs: { key: 'secret' } }));
  tab.open(tab.newDoc(plan({ trials }), EXPLORE));
  await tab.saveNow();
  expect((await tab.load(tab.entry())).experiment.trials).toEqual(trials);
});

describe('around a lesson', () => {
  test('a study opened from Saved is shown, and not the list of lessons', async () => {
    const tab = await openTab();
    tab.open(tab.newDoc(typedIn(), EXPLORE));
    widenTo(tab, 6);
    const entry = tab.entry();
    tab.goToView('lessons');
    tab.openStage({ id: 'split', stage: 0 });
    await tab.openSaved(entry);
    expect([tab.now().viewState.view, highOf(tab.now())]).toEqual(['explore', 6]);
  });

  test('Undo and Redo of a variant report no trials as set aside, but Undo of a run does', async () => {
    const tab = driven(createWorkspace(plan()));
    tab.openStage({ id: 'joint', stage: 0 });
    await tab.finish();
    const before = tab.now().experiment;
    tab.showVariant(lessonWithId('joint').stages[0], { id: 'joint', stage: 0 }, 1);
    await tab.finish();
    tab.undo();
    expect([tab.now().experiment, tab.notices()]).toEqual([before, []]);
    tab.redo();
    expect(tab.notices()).toEqual([]);
    tab.edit((study) => tab.withRoomFor(study, 3), { run: Infinity });
    await tab.finish();
    tab.undo();
    expect(tab.notices()).toEqual(['Undoing set aside 3 trials.']);
  });

  test('Undo takes back a what-if, and never leaves the lesson', async () => {
    const tab = driven(createWorkspace(plan()));
    tab.openStage({ id: 'split', stage: 0 });
    await tab.finish();
    const { id, opening, experiment: study } = tab.now();
    const tryOut = (gamma) => tab.setViewState({ whatIf: { ...study.steps[0].sampler, gamma } });
    tryOut(0.3);
    tryOut(0.4);
    tab.undo();
    tab.undo();
    expect(tab.now()).toMatchObject({ id, opening, viewState: { view: 'lessons', lesson: { id: 'split' } } });
    expect(tab.now().viewState.whatIf).toBeUndefined();
    tab.redo();
    expect(tab.now().viewState.whatIf.gamma).toBe(0.4);
  });
});
