import 'fake-indexeddb/auto';
import { onTestFinished, vi } from 'vitest';
import { mapValues } from '../../src/core/records.ts';
import { runStudy } from '../../src/core/steps/run.ts';
import * as byHand from '../../src/experiment/by-hand.ts';
import { deltaTo } from '../../src/experiment/delta.ts';
import * as edits from '../../src/experiment/edits.ts';
import * as ownTrials from '../../src/experiment/own-trials.ts';
import * as planEdits from '../../src/experiment/plan-edits.ts';
import * as rangeEdits from '../../src/experiment/range-edits.ts';
import { loadObjective } from '../../src/objectives/registry.ts';
import { editFromCursor, editStep, runAsShown } from '../../src/ui/panels/actions.ts';
import { evaluate } from '../../src/ui/panels/build-up/moves.ts';
import { declare, rename } from '../../src/ui/panels/setup/declare.ts';
import { backToOwnWork, openStage, showVariant } from '../../src/ui/views/lessons/navigation.ts';
import { Killed } from '../../src/workspace/bridge.ts';
import { awaitedTrial, dropSuggestion, record, suggest } from '../../src/workspace/by-hand.ts';
import { newDoc } from '../../src/workspace/doc.ts';
import {
  allDocs,
  docWithId,
  goToView,
  open,
  selectTrial,
  setViewState,
} from '../../src/workspace/documents.ts';
import { edit, redo, undo } from '../../src/workspace/edit.ts';
import { awaitStudy, takeUpdate } from '../../src/workspace/follow.ts';
import { notify } from '../../src/workspace/notices.ts';
import { listEntries, load } from '../../src/workspace/persist/database.ts';
import { handOver, takeOver } from '../../src/workspace/persist/handover.ts';
import { deleteSaved, openSaved, renameSaved, restoreVersion } from '../../src/workspace/persist/saved.ts';
import { withSaving } from '../../src/workspace/persist/saving.ts';
import { abandonRun, openAndRun } from '../../src/workspace/run.ts';
import { createWorkspace } from '../../src/workspace/workspace.ts';

/** The run's worker, in this thread. It hands over two trials each time `tick` is called, so a test sets the pace. */
function pacedWorker() {
  let waiting = {};
  const turn = () => new Promise((go, reject) => (waiting = { go, reject }));
  async function run(experiment, until, listener) {
    let study = structuredClone(experiment);
    for (let goal = study.trials.length; study.trials.length === goal; ) {
      await turn();
      const before = study.trials;
      goal += 2;
      const shouldStop = ({ trials }) => trials.length >= Math.min(until, goal);
      study = await runStudy(study, await loadObjective(study), { shouldStop, clock: () => 0 });
      listener(structuredClone({ delta: deltaTo(study, before) }));
    }
  }
  return {
    about: (experiment, ask) =>
      ask({ run: (until, _table, listener) => run(experiment, until, listener) }, (listener) => listener),
    kill: () => waiting.reject?.(new Killed()),
    async tick() {
      await pause();
      waiting.go?.();
      await pause();
    },
  };
}

const byHandWorker = {
  about: (experiment, ask) =>
    ask({
      nextTurn: () => byHand.nextTurn(experiment),
      recordResult: (tried, outcome) => byHand.recordResult(experiment, tried, outcome),
    }),
  kill() {},
};

export const pause = () => new Promise((resolve) => setImmediate(resolve));

const asStorage = (items) => ({
  getItem: (key) => items.get(key) ?? null,
  setItem: (key, text) => items.set(key, text),
  removeItem: (key) => items.delete(key),
});

const ACTIONS = {
  ...{ allDocs, goToView, open, selectTrial, setViewState, edit, undo, redo, notify, abandonRun, openAndRun },
  ...{ editFromCursor, editStep, runAsShown, declare, backToOwnWork, openStage, showVariant },
  ...{ suggest, record, dropSuggestion, evaluate, rename },
  ...{ awaitStudy, takeUpdate, deleteSaved, openSaved, renameSaved, restoreVersion },
};

/** A plain workspace with its actions as methods, and the pure edits beside them. */
export function driven(workspace = createWorkspace()) {
  const runWorker = pacedWorker();
  workspace.workers.run = runWorker;
  workspace.workers.byHand = byHandWorker;
  return {
    ...{ ...edits, ...planEdits, ...rangeEdits, ...ownTrials, ...byHand, newDoc },
    ...mapValues(ACTIONS, (action) => action.bind(undefined, workspace)),
    workspace,
    tick: runWorker.tick,
    now: workspace.doc.getState,
    awaited: () => awaitedTrial(workspace.doc.getState()),
    notices: () => workspace.notices.getState().notices.map(({ text }) => text),
    async finish() {
      while (workspace.run.getState().run) await runWorker.tick();
    },
  };
}

/** A browser tab: a workspace that saves to the one IndexedDB of the test. */
export async function openTab(session = new Map()) {
  vi.stubGlobal('navigator', { storage: { persist: vi.fn(async () => true) } });
  const workspace = withSaving(createWorkspace());
  const { saving } = workspace;
  const tab = driven(workspace);
  const close = () => {
    tab.abandonRun();
    saving.isUnsaved = () => false;
    return saving.saveNow();
  };
  onTestFinished(close);
  const reloaded = await takeOver(workspace, asStorage(session));
  const known = docWithId(workspace, reloaded.id);
  if (known) tab.open(known);
  reloaded.announce?.();
  return {
    ...tab,
    listEntries,
    load,
    saveNow: () => saving.saveNow(),
    isUnsaved: (doc) => saving.isUnsaved(doc),
    entry: () => saving.bindingOf(tab.now()).entry,
    /** Goes away at once, with whatever it had not written yet, and comes back. */
    async reload() {
      handOver(workspace, asStorage(session));
      await close();
      return openTab(session);
    },
  };
}
