import { IDBFactory } from 'fake-indexeddb';
import seedrandom from 'seedrandom';
import { expect, test, vi } from 'vitest';
import { parseExperiment } from '../../src/experiment/schema.ts';
import { lessonWithId } from '../../src/lessons/lookup.ts';
import { experiment, float } from '../support/studies.ts';
import { openTab, pause } from './tab.ts';

// The model is a ledger: every result that a tab has shown outside a lesson, less those that the user deleted
// or only looked at. It also lists the suggestions that each tab has shown, until they are answered or dropped.
// It knows nothing of how the workspace decides what to keep.

const space = { x: float(0, 1), y: float(0, 1) };
const steps = [6, 4].map((trials) => ({ trials, space, sampler: { kind: 'tpe', startupTrials: 2 } }));
const resultsOf = ({ trials }) =>
  trials
    .filter(({ state }) => state !== 'running')
    .map(({ params, state, values }) => `${params.x} ${params.y} ${state} ${values}`);

const pointOf = ({ params }) => `${params.x} ${params.y}`;
const ownPoints = ({ trials }) => trials.filter(({ own }) => own).map(pointOf);

class World {
  owed = new Set<string>();
  waiting = new Map<string, Set<string>>();
  tabs = [];
  log: string[] = [];

  constructor(readonly random: () => number) {}

  upTo = (count: number) => Math.floor(this.random() * count);
  pick = (items) => items[this.upTo(items.length)];
  fresh = () => ({ seed: this.upTo(1e9) });

  async stored(tab) {
    const entries = await tab.listEntries();
    return Promise.all(entries.map(async ({ id }) => ({ id, ...(await tab.load(id)) })));
  }

  /** A tab's number, and the id of its document, outlast a reload. */
  waitingIn(tab) {
    const key = `${this.tabs.indexOf(tab)} ${tab.now().id}`;
    if (!this.waiting.has(key)) this.waiting.set(key, new Set());
    return this.waiting.get(key);
  }

  /** What the panel for results by hand does when it is drawn. */
  async look(tab) {
    if (tab.now().experiment.objective) return;
    await tab.suggest().catch(() => undefined);
    const shown = tab.awaited();
    if (shown && !shown.own) this.waitingIn(tab).add(pointOf(shown));
  }

  async saveAll() {
    for (const tab of this.tabs) await tab.saveNow();
  }
}

const widen = (world) => (step) => ({ ...step, space: { ...step.space, x: float(0, 1 + world.random()) } });
const stepOf = (world, tab) => world.upTo(tab.now().experiment.steps.length);

/** Each returns true if it was the user's own work, after which all that the study shows must last. */
const ACTIONS = {
  async example(world, tab) {
    void tab.openAndRun(experiment(steps, { objective: { formula: 'x + y' }, ...world.fresh() }), {
      view: 'explore',
    });
  },
  blank: (world, tab) => void tab.open(tab.newDoc(experiment(steps, world.fresh()), { view: 'explore' })),
  async imported(world, tab) {
    const trials = [0, 1, 2].map((number) => ({
      number,
      step: 0,
      state: 'complete',
      params: { x: number / 4, y: world.upTo(2) },
      values: [number],
    }));
    tab.open(tab.newDoc(experiment([{ space, ended: 'imported' }], { trials }), { view: 'study' }));
    // Like an example, it is the user's once they change it; until then they have its file.
  },
  async run(world, tab) {
    const { experiment: study } = tab.now();
    if (study.objective)
      return !tab.runAsShown((plan) => (tab.trialsLeft(plan) > 0 ? plan : tab.withRoomFor(plan, 3)));
    await world.look(tab);
    const tried = tab.awaited();
    if (!tried) return !tab.edit((plan) => tab.withRoomFor(plan, 2));
    const values = [world.random()];
    expect(await tab.record({ values })).toBeUndefined();
    const { params } = tab.now().experiment.trials.find((trial) => trial.values?.[0] === values[0]);
    expect(params, world.log.join(' ')).toEqual(tried.params);
    world.waitingIn(tab).delete(pointOf(tried));
    return true;
  },
  drop(world, tab) {
    const tried = tab.awaited();
    if (!tried || tried.own) return false;
    tab.dropSuggestion();
    world.waitingIn(tab).delete(pointOf(tried));
    return true;
  },
  tick: (_, tab) => tab.tick(),
  finish: (_, tab) => tab.finish(),
  widen: (world, tab) => !tab.editStep(widen(world)),
  branch(world, tab) {
    tab.selectTrial(world.upTo(tab.now().experiment.trials.length));
    return !tab.editStep(widen(world));
  },
  changeStep: (world, tab) => !tab.edit((plan) => tab.changeStep(plan, stepOf(world, tab), widen(world))),
  removeStep: (world, tab) => !tab.edit((plan) => tab.removeStep(plan, stepOf(world, tab))),
  startOver: (_, tab) =>
    !tab.edit((plan) => ({ ...tab.startOverAt(plan, 0), seed: plan.seed + 1 }), { run: 'again' }),
  seed(world, tab) {
    const before = tab.now().experiment;
    const reseeded = { ...before, ...world.fresh() };
    tab.edit(() => (before.objective ? tab.restarted(reseeded) : reseeded), { run: 'again' });
    expect(ownPoints(tab.now().experiment), world.log.join(' ')).toEqual(ownPoints(before));
    return true;
  },
  title: (world, tab) => !tab.edit((plan) => ({ ...plan, title: `${world.random()}` })),
  async correct(world, tab) {
    const { experiment: study } = tab.now();
    if (study.objective || study.trials.length === 0) return false;
    const trial = await tab.withOutcome(study, world.pick(study.trials), { values: [world.random()] });
    return !tab.edit((plan) => tab.withTrial(plan, trial));
  },
  ownTrial: (world, tab) => !tab.edit((plan) => tab.withOwnTrial(plan, { x: world.random(), y: 0.5 })),
  place(world, tab) {
    const point = { x: world.random(), y: 0.5 };
    return (
      tab.now().experiment.objective && !tab.runAsShown((plan) => tab.withOwnTrial(plan, point), { run: 0 })
    );
  },
  undo: (_, tab) => tab.undo(),
  redo(world, tab) {
    const { id, future } = tab.now();
    const { settled } = future.at(-1) ?? {};
    const answered = tab.now().viewState.suggestions?.find((one) => one.id === settled);
    tab.redo();
    if (answered && tab.now().id === id) world.waitingIn(tab).delete(pointOf(answered));
  },
  lesson: (_, tab) => tab.openStage({ id: 'stepwise', stage: 1 }),
  variant(world, tab) {
    tab.goToView('lessons');
    const { lesson } = tab.now().viewState;
    if (lesson) tab.showVariant(lessonWithId('stepwise').stages[1], lesson, world.upTo(2));
  },
  explore: (_, tab) => tab.goToView('explore'),
  leaveLesson: (_, tab) => void tab.backToOwnWork('explore'),
  async openSaved(world, tab) {
    const entry = world.pick(await tab.listEntries());
    if (entry) await tab.openSaved(entry.id);
  },
  async restore(world, tab) {
    const entry = world.pick((await tab.listEntries()).filter(({ version }) => version));
    if (entry) await tab.restoreVersion(entry.id, entry.version.of);
  },
  async rename(world, tab) {
    await world.saveAll();
    const entry = world.pick((await tab.listEntries()).filter(({ version }) => !version));
    if (!entry) return;
    const title = `${world.random()}`;
    await tab.renameSaved(entry.id, title);
    await world.saveAll();
    expect((await tab.load(entry.id)).experiment.title).toBe(title);
  },
  async delete(world, tab) {
    await world.saveAll();
    const all = await world.stored(tab);
    const { id } = world.pick(all) ?? {};
    if (!id) return;
    await tab.deleteSaved(id);
    for (const one of all.filter(({ entry }) => entry.id === id || entry.version?.of === id))
      for (const result of resultsOf(one.experiment)) world.owed.delete(result);
    await world.saveAll();
    expect((await tab.listEntries()).map((entry) => entry.id)).not.toContain(id);
    for (const each of world.tabs) each.isOwn = false;
  },
  async reload(world, tab) {
    const before = tab.now().experiment;
    const alone = world.tabs.length === 1;
    const next = await tab.reload();
    world.tabs[world.tabs.indexOf(tab)] = next;
    if (alone) expect(next.now().experiment.trials).toEqual(before.trials);
    if (next.now().opening === 0) ACTIONS.blank(world, next);
  },
  async secondTab(world, tab) {
    if (world.tabs.length > 1) return;
    await tab.saveNow();
    const other = await openTab();
    world.tabs.push(other);
    ACTIONS.blank(world, other);
    if (await other.load(tab.entry())) await other.openSaved(tab.entry());
  },
};

const WEIGHTED = [
  ...Object.keys(ACTIONS),
  ...Array(5).fill('run'),
  'tick',
  'tick',
  'finish',
  'undo',
  'undo',
  'branch',
  'ownTrial',
  'place',
];
const LESSON_ONLY = ['lesson', 'variant', 'explore', 'example', 'blank'];

test.each(Array.from({ length: 24 }, (_, seed) => seed))(
  'no result that was shown is ever lost (seed %i)',
  async (seed) => {
    vi.stubGlobal('indexedDB', new IDBFactory());
    const world = new World(seedrandom(`${seed}`));
    world.tabs.push(await openTab());
    ACTIONS[seed % 2 ? 'blank' : 'example'](world, world.tabs[0]);
    for (let turn = 0; turn < 70; turn++) {
      const [name, index] = [world.pick(WEIGHTED), world.upTo(world.tabs.length)];
      const tab = world.tabs[index];
      world.log.push(`${index}:${name}`);
      const watched = LESSON_ONLY.includes(name) && (await world.saveAll().then(() => world.stored(tab)));
      const before = tab.now();
      const worked = await ACTIONS[name](world, tab);
      const after = world.tabs[index].now();
      tab.isOwn = worked || (tab.isOwn && before.id === after.id);
      if (tab.isOwn && !after.viewState.lesson) {
        for (const result of resultsOf(after.experiment)) world.owed.add(result);
        if (worked) for (const result of resultsOf(before.experiment)) world.owed.add(result);
      }
      parseExperiment(after.experiment);
      const shown = world.tabs[index];
      expect((after.viewState.suggestions ?? []).map(pointOf), world.log.join(' ')).toEqual(
        expect.arrayContaining([...world.waitingIn(shown)]),
      );
      await world.look(shown);

      // Often nothing is waited for, so that the next action finds writes undone or under way.
      if (watched || world.random() < 0.4) await world.saveAll();
      else if (world.random() < 0.5) await pause();
      else continue;
      const inTabs = world.tabs.flatMap((each) =>
        each
          .allDocs()
          .filter(each.isUnsaved)
          .flatMap((doc) => [doc, ...doc.versions]),
      );
      const stored = await world.stored(world.tabs[0]);
      const kept = new Set([...stored, ...inTabs].flatMap((one) => resultsOf(one.experiment)));
      expect(
        [...world.owed].filter((result) => !kept.has(result)),
        world.log.join(' '),
      ).toEqual([]);
      if (watched)
        expect(
          stored.map((one) => one.experiment),
          world.log.join(' '),
        ).toEqual(watched.map((one) => one.experiment));
    }
    await world.saveAll();
    const kept = new Set((await world.stored(world.tabs[0])).flatMap((one) => resultsOf(one.experiment)));
    expect(
      [...world.owed].filter((result) => !kept.has(result)),
      world.log.join(' '),
    ).toEqual([]);
    for (const tab of world.tabs) tab.abandonRun();
  },
);
