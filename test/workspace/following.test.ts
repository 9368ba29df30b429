import { IDBFactory } from 'fake-indexeddb';
import { beforeEach, expect, test, vi } from 'vitest';
import { findingsOf } from '../../src/analysis/findings/findings.ts';
import { followedTrials } from '../../src/experiment/follow.ts';
import { parseExperiment } from '../../src/experiment/schema.ts';
import { inMemory } from '../../src/formats/bytes.ts';
import { readJournal } from '../../src/formats/journal/read-studies.ts';
import { importStudy } from '../../src/formats/optuna/import-study.ts';
import { floats, journalOf, scattered, times } from '../support/optuna.ts';
import { openTab } from './tab.ts';

beforeEach(() => void vi.stubGlobal('indexedDB', new IDBFactory()));

const trial = (n, high = 1) => ({
  params: { x: [scattered(n), floats(0, high)] },
  value: scattered(n, 0.377),
});

async function imported(trials) {
  const [entry] = readJournal(inMemory(Buffer.from(journalOf(trials))));
  return importStudy(await entry.read()).experiment;
}

let newest: Awaited<ReturnType<typeof openTab>>;

/** Gives the tab an update that holds these trials. */
async function send(trials, { takeUpdate } = newest) {
  const { trials: changed, ...plan } = await imported(trials);
  return takeUpdate({ source: 'study.db', replacements: 0, delta: { plan, count: changed.length, changed } });
}

async function followingTab(trials = times(12, trial)) {
  const tab = await openTab();
  newest = tab;
  tab.awaitStudy(undefined);
  await send(trials);
  return tab;
}

const tryUpTo = (tab, high) =>
  tab.editStep((step) => tab.withRange(step, 'x', { type: 'float', low: 0, high }));
const shape = ({ experiment }) => [
  experiment.trials.length,
  experiment.steps.map(({ space }) => space.x.high),
];

test("a range being tried stays last when the study's own range changes, and Undo loses no trial", async () => {
  const tab = await followingTab();
  tryUpTo(tab, 5);
  tab.setViewState({ step: 1 });
  tab.notify('Applied.');
  await send(times(20, (n) => trial(n, n < 12 ? 1 : 2)));
  expect(shape(tab.now())).toEqual([20, [1, 2, 5]]);
  expect([tab.now().viewState.step, tab.notices()]).toEqual([2, ['Applied.']]);
  tab.undo();
  expect([shape(tab.now()), tab.notices()]).toEqual([[20, [1, 2]], []]);
  await send(times(21, (n) => trial(n, n < 12 ? 1 : 2)));
  tab.redo();
  expect(shape(tab.now())).toEqual([21, [1, 2, 5]]);
});

test("the user's title and assumed sampler outlast new trials and a reload", async () => {
  const first = await followingTab();
  const assume = (step) => ({ ...step, sampler: { ...step.sampler, candidates: 7 } });
  first.edit((experiment) => ({ ...experiment, title: 'Mine', steps: experiment.steps.map(assume) }));
  await send(times(13, trial));
  const tab = await first.reload();
  newest = tab;
  await send(times(20, (n) => trial(n, n < 14 ? 1 : 2)));
  const { title, steps, trials } = tab.now().experiment;
  expect([title, trials.length, steps.map(({ sampler }) => sampler.candidates)]).toEqual([
    'Mine',
    20,
    [7, 7],
  ]);
});

test("a trial of the user's own is never swept away, and following goes on once it is undone", async () => {
  const tab = await followingTab();
  tryUpTo(tab, 5);
  const own = { number: 12, step: 1, state: 'complete', params: { x: 3 }, values: [0] };
  tab.edit((experiment) => ({ ...experiment, trials: [...experiment.trials, own] }));
  expect(await send(times(14, trial))).toBe(false);
  expect(tab.now().experiment.trials.at(-1)).toEqual(own);
  tab.undo();
  expect(await send(times(14, trial))).toBe(true);
  expect(shape(tab.now())).toEqual([14, [1, 5]]);
});

test('a test trial that waits in a step of the user goes on waiting behind the new trials, through a reload', async () => {
  let tab = await followingTab();
  tryUpTo(tab, 5);
  tab.edit((experiment) => tab.withOwnTrial(experiment, { x: 3 }));
  expect(await send(times(14, trial))).toBe(true);
  tab = await tab.reload();
  newest = tab;
  expect(await send(times(20, (n) => trial(n, n < 14 ? 1 : 2)))).toBe(true);
  const { experiment } = tab.now();
  expect(shape(tab.now())).toEqual([21, [1, 2, 5]]);
  expect(experiment.trials.at(-1)).toEqual({
    number: 20,
    step: 2,
    state: 'running',
    params: { x: 3 },
    own: true,
  });
  expect(followedTrials(parseExperiment(experiment))).toHaveLength(20);
});

test('a study that another has replaced stays in storage', async () => {
  const tab = await followingTab();
  await send(times(17, trial));
  const id = tab.entry();
  await send(times(3, (n) => trial(n + 50)));
  await tab.saveNow();
  expect([shape(tab.now()), (await tab.load(id)).experiment.trials.length]).toEqual([[3, [1]], 17]);
});

async function countsIn(tab) {
  await tab.saveNow();
  return (await tab.listEntries()).map(({ trialCount }) => trialCount).sort((a, b) => a - b);
}

test('a study that has grown since it was last open updates its entry, and keeps its name there', async () => {
  const first = await followingTab();
  await first.saveNow();
  await first.renameSaved(first.entry(), 'Mine');
  const tab = await followingTab(times(20, trial));
  expect(await countsIn(tab)).toEqual([20]);
  const { experiment } = await tab.load(first.entry());
  expect([experiment.title, experiment.trials]).toEqual(['Mine', tab.now().experiment.trials]);
});

test('an entry that the user has edited, or that holds other results, is never taken over', async () => {
  const first = await followingTab();
  tryUpTo(first, 5);
  await first.saveNow();
  expect(await countsIn(await followingTab(times(20, trial)))).toEqual([12, 20]);
  const other = await followingTab(times(25, (n) => trial(n + 50)));
  expect(await countsIn(other)).toEqual([12, 20, 25]);
  expect(shape(await other.load(first.entry()))).toEqual([12, [1, 5]]);
});

test('two tabs that follow one study share an entry, until one of them edits it', async () => {
  const first = await followingTab();
  await first.saveNow();
  const second = await followingTab(times(20, trial));
  await second.saveNow();
  for (const count of [15, 22]) {
    await send(times(count, trial), first);
    expect([await countsIn(first), first.notices()]).toEqual([[Math.max(count, 20)], []]);
  }
  tryUpTo(second, 5);
  expect(await countsIn(second)).toEqual([20, 22]);
});

test('followed or not, only a trial that is long overdue is called stuck', async () => {
  const timed = (n) => ({
    ...trial(n),
    start: n,
    end: n + 2,
    state: [2, 18, 19].includes(n) ? 'RUNNING' : 'COMPLETE',
  });
  const study = await imported(times(20, timed));
  const stuck = (isFollowed) => findingsOf(study, 0, isFollowed).find(({ kind }) => kind === 'stuck-running');
  expect([stuck(false).evidence.trials, stuck(true).evidence.trials]).toEqual([[2], [2]]);
});
