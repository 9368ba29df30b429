import pLimit from 'p-limit';
import { createStore } from 'zustand/vanilla';
import type { Trial } from '../../core/study/trial.ts';
import { bestTrial } from '../../core/study/trial.ts';
import { isSame } from '../../experiment/compare.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { type Doc, randomId } from '../doc.ts';
import { allDocs, docWithId } from '../documents.ts';
import { dismiss, notify } from '../notices.ts';
import type { Workspace } from '../workspace.ts';
import { type Entry, listEntries, type Stored, writeEntry } from './database.ts';
import { downloadExperiment } from './download.ts';
import { existingEntry } from './twins.ts';

const REST_MS = 200;
const NOT_SAVING = 'not-saving';

/** What an entry held when this workspace wrote or read it. */
export interface Write extends Pick<Doc, 'experiment' | 'revision'> {
  stamp: string;
}

/** Where a document stands in storage. */
export interface Binding {
  entry: string;
  last?: Write;
  /** A write that has begun. */
  writing?: Write;
  /** The entry is a version, or other work with the same trials. A change to the document goes to a new entry. */
  isShared?: boolean;
  /** The entry that another tab went on with, when this one became a copy. */
  copyOf?: string;
}

export function unchangedTrials(trials: readonly Trial[], write: Write | undefined): number {
  const changed = trials.findIndex((trial, number) => trial !== write?.experiment.trials[number]);
  return changed < 0 ? trials.length : changed;
}

function stored({ trials, ...plan }: Experiment, entry: Omit<Entry, 'plan' | 'trialCount'>): Stored {
  const best = bestTrial(trials, plan.directions)?.values;
  return { entry: { ...entry, plan, trialCount: trials.length, best }, trials };
}

/** The name of the study that a document follows, as long as the user has changed nothing. */
export const followedBy = ({ follows, keeping, experiment }: Doc): string | undefined =>
  follows && keeping === 'arrived' ? ((follows.base ?? experiment).title ?? '') : undefined;

/** Keeps a workspace's documents in the browser's storage. It takes state in, and never changes a document. */
export class Saving {
  /** Changes with every round of writes. `problem` says why nothing is being saved, while that is so. */
  readonly status = createStore<{ problem?: string }>(() => ({}));
  /** By the document's id. */
  readonly bindings = new Map<string, Binding>();
  readonly savedVersions = new Set<string>();
  /** Storage is touched by one thing at a time. */
  readonly inTurn = pLimit(1);
  private isResting = false;
  private askedToPersist = false;

  constructor(private readonly workspace: Workspace) {}

  bindingOf({ id, revision }: Doc): Binding {
    const known = this.bindings.get(id);
    if (known && (!known.isShared || known.last?.revision === revision)) return known;
    const fresh = { entry: randomId() };
    this.bindings.set(id, fresh);
    return fresh;
  }

  isUnsaved(doc: Doc): boolean {
    return doc.keeping !== 'no' && this.bindings.get(doc.id)?.last?.revision !== doc.revision;
  }

  unsavedDocs(): Doc[] {
    return allDocs(this.workspace).filter((doc) => this.isUnsaved(doc));
  }

  /** Resolves once every change so far has been saved, or has failed to be. */
  saveNow(): Promise<void> {
    return this.inTurn(async () => {
      try {
        for (const { id } of this.unsavedDocs()) {
          const doc = docWithId(this.workspace, id);
          if (doc) await this.save(doc);
          // Otherwise the browser may clear the storage when the disk runs low.
          if (!this.askedToPersist) navigator.storage?.persist().catch(() => undefined);
          this.askedToPersist = true;
          this.status.setState({ problem: undefined });
          dismiss(this.workspace, NOT_SAVING);
        }
      } catch (error) {
        this.reportFailure(error);
      }
    });
  }

  saveSoon(): void {
    if (this.isResting || this.unsavedDocs().length === 0) return;
    this.isResting = true;
    void this.saveNow().then(() =>
      setTimeout(() => {
        this.isResting = false;
        if (!this.status.getState().problem) this.saveSoon();
      }, REST_MS),
    );
  }

  reportFailure(error: unknown): void {
    if (this.status.getState().problem) return;
    const full = error instanceof DOMException && error.name === 'QuotaExceededError';
    const problem = full
      ? "Not saving: this browser's storage is full. Delete saved experiments, or download this one to keep it."
      : 'Not saving: this browser blocks storage for this page. Download the experiment to keep it.';
    this.status.setState({ problem });
    const action = {
      label: 'Download',
      run: () => downloadExperiment(this.workspace.doc.getState().experiment),
    };
    notify(this.workspace, problem, { id: NOT_SAVING, tone: 'warning', until: 'dismissed', action });
  }

  private async save(doc: Doc): Promise<void> {
    const { id, experiment, viewState, revision } = doc;
    const followed = followedBy(doc);
    let binding = this.bindingOf(doc);
    if (!binding.last && doc.keeping === 'arrived') {
      binding = (await existingEntry(doc, followed)) ?? binding;
      this.bindings.set(id, binding);
      if (binding.isShared) return;
    }
    const { entry, last, copyOf } = binding;
    const title = last?.experiment.title;
    const isRename =
      last?.experiment.trials === experiment.trials && isSame(last.experiment, { ...experiment, title });
    const write = { stamp: isRename ? last.stamp : randomId(), experiment, revision };
    const fresh = doc.versions.filter((version) => !this.savedVersions.has(version.id));
    binding.writing = write;
    const isWritten = await writeEntry(
      stored(experiment, {
        id: entry,
        stamp: write.stamp,
        savedAt: Date.now(),
        place: viewState,
        followed,
        copyOf,
      }),
      fresh.map(({ id: own, at, before, experiment: kept }) =>
        stored(kept, {
          id: own,
          stamp: own,
          savedAt: at,
          place: { view: viewState.view },
          version: { of: entry, before },
        }),
      ),
      { stamp: last?.stamp, title, unchanged: unchangedTrials(experiment.trials, last) },
    ).finally(() => {
      binding.writing = undefined;
    });
    if (isWritten) {
      binding.last = write;
      for (const version of fresh) this.savedVersions.add(version.id);
      return;
    }
    // Two tabs that only follow one study go on sharing its entry, which the next try finds again.
    const isCopy = followed === undefined;
    this.bindings.set(id, { entry: randomId(), copyOf: isCopy ? entry : undefined });
    if (isCopy) {
      const text = 'Another tab has changed this experiment, so this tab now saves its own copy.';
      notify(this.workspace, text, { until: 'opening' });
    }
    return this.save(doc);
  }
}

export type SavedWorkspace = Workspace & { saving: Saving };

export const hasSaving = (workspace: Workspace): workspace is SavedWorkspace =>
  workspace.saving !== undefined;

/** The same workspace, whose documents are from now on saved as they change. An embed saves nothing. */
export function withSaving(workspace: Workspace): SavedWorkspace {
  const saving = new Saving(workspace);
  workspace.doc.subscribe(({ opening, viewState }, before) => {
    if (viewState.embed) return;
    // Blocked storage is announced before any work depends on it.
    if (before.opening === 0) listEntries().catch((error) => saving.reportFailure(error));
    if (opening !== before.opening && saving.isUnsaved(before) && saving.status.getState().problem) {
      notify(workspace, 'The experiment that was open could not be saved. Undo or Back returns to it.', {
        tone: 'warning',
        until: 'dismissed',
        action: { label: 'Download it', run: () => downloadExperiment(before.experiment) },
      });
    }
    saving.saveSoon();
  });
  return Object.assign(workspace, { saving });
}

/** Whether closing the page now could lose a result that it has shown. A followed study is safe in its own storage. */
export function isAtRisk({ saving, doc, run }: SavedWorkspace): boolean {
  const isRunning = run.getState().run !== undefined && doc.getState().keeping !== 'no';
  return isRunning || saving.unsavedDocs().some((one) => followedBy(one) === undefined);
}
