import { createStore, type StoreApi } from 'zustand/vanilla';
import type { Experiment } from '../experiment/experiment.ts';
import { blankExperiment } from '../experiment/readiness.ts';
import { DEFAULT_VIEW_STATE, type ViewState } from '../experiment/view-state.ts';
import { newDoc, type Viewed } from './doc.ts';
import { type Documents, open } from './documents.ts';
import type { FollowStatus, Kernel } from './following.ts';
import { dismissWhere, type Notice, notify } from './notices.ts';
import type { Replay } from './open-link.ts';
import type { Saving } from './persist/saving.ts';
import { type ActiveRun, abandonRun } from './run.ts';
import type { TrainingData } from './training-data.ts';
import { createWorkers, type Workers } from './workers.ts';

export interface Gesture {
  /** A drag or a scrub is under way. */
  moving: boolean;
  /** The document as it would be if the gesture ended now. The document itself changes only then. */
  preview?: Viewed;
}

/** All the state of one playground. The functions of this folder act on it, and `mount` draws it. */
export interface Workspace {
  readonly doc: StoreApi<Documents>;
  readonly run: StoreApi<{ run?: ActiveRun }>;
  readonly notices: StoreApi<{ notices: Notice[] }>;
  readonly gesture: StoreApi<Gesture>;
  /** The trial being pointed at, which every plot and table lights. */
  readonly pointer: StoreApi<{ trial?: number }>;
  /** The link that is being opened. */
  readonly replay: StoreApi<{ replay?: Replay }>;
  readonly following: StoreApi<FollowStatus>;
  readonly data: StoreApi<TrainingData>;
  readonly workers: Workers;
  /** Set by `withSaving`. Without it, nothing outlasts the workspace. */
  saving?: Saving;
  /** Set in the single file, which has no site to fetch its blank copy from. */
  blankFile?: () => string;
  /** Set in a notebook, where this is followed in place of a command. */
  kernel?: Kernel;
}

/** Ends what belonged to the document that was open. */
function leave(workspace: Workspace, left: Documents): void {
  dismissWhere(workspace, ({ until }) => until !== 'dismissed');
  if (abandonRun(workspace) && left.keeping !== 'no')
    notify(workspace, 'The run of the experiment that was open has stopped. Its trials so far are kept.');
  workspace.pointer.setState({}, true);
  workspace.following.setState({}, true);
  // A decision in a large study can take a long time, and the next experiment should not wait for it.
  for (const worker of [workspace.workers.decision, workspace.workers.map]) if (worker.busy) worker.kill();
}

/** Without an experiment, it shows nothing until one is opened. */
export function createWorkspace(
  experiment?: Experiment,
  viewState: ViewState = DEFAULT_VIEW_STATE,
): Workspace {
  const workspace: Workspace = {
    doc: createStore<Documents>(() => ({
      ...newDoc(blankExperiment(), viewState),
      shelf: new Map(),
      opening: 0,
      past: [],
      future: [],
    })),
    run: createStore(() => ({})),
    notices: createStore<{ notices: Notice[] }>(() => ({ notices: [] })),
    gesture: createStore<Gesture>(() => ({ moving: false })),
    pointer: createStore(() => ({})),
    replay: createStore(() => ({})),
    following: createStore(() => ({})),
    data: createStore(() => ({ tables: {} })),
    workers: createWorkers(),
  };
  workspace.doc.subscribe(({ opening, past, follows }, before) => {
    if (opening !== before.opening) leave(workspace, before);
    // New trials of a followed study change the past too, and are no edit.
    else if (past !== before.past && follows === before.follows)
      dismissWhere(workspace, ({ until }) => until === 'edit');
  });
  if (experiment) open(workspace, newDoc(experiment, viewState));
  return workspace;
}

/** Ends the run and the workers. The documents stay, and a worker starts again when it is next asked. */
export function stopWorkspace(workspace: Workspace): void {
  abandonRun(workspace);
  for (const worker of Object.values(workspace.workers)) worker.kill();
}
