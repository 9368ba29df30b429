import { messageOf } from '../core/errors.ts';
import { counted } from '../core/format.ts';
import type { Trial } from '../core/study/trial.ts';
import { withDelta } from '../experiment/delta.ts';
import type { OpenedLink, SlowReplay } from '../formats/link/open.ts';
import type { ReplayNews } from '../worker/link.worker.ts';
import { Killed } from './bridge.ts';
import { type Doc, newDoc } from './doc.ts';
import { open } from './documents.ts';
import { dismiss, notify } from './notices.ts';
import type { Workspace } from './workspace.ts';

const NOTICE = 'link';

export interface Replay {
  done: number;
  /** Unknown until the link has been read. */
  total?: number;
  /** While the replay waits for a yes. */
  question?: SlowReplay & { agree(): void };
  isStopping?: boolean;
}

class Stopped extends Killed {}

export function stopReplay({ replay: store, workers }: Workspace): void {
  const { replay } = store.getState();
  // A second press would kill the worker that is gathering the trials so far.
  if (!replay || replay.isStopping) return;
  store.setState({ replay: { ...replay, isStopping: true } });
  workers.link.kill(new Stopped('you stopped it'));
}

/** Gives up the link that is being opened, if any. */
export function abandonReplay({ replay, workers }: Workspace): void {
  if (replay.getState().replay) workers.link.kill();
  replay.setState({ replay: undefined });
}

export function reportBadLink(workspace: Workspace, error: unknown): void {
  notify(workspace, `The link could not be opened: ${messageOf(error)}.`, { id: NOTICE, tone: 'error' });
}

async function replay(workspace: Workspace, text: string): Promise<OpenedLink & { stopped?: boolean }> {
  const worker = workspace.workers.link;
  const show = (replay: Replay): void => workspace.replay.setState({ replay });
  let trials: Trial[] = [];
  let isRead = false;
  const report = async ({ delta, done, total, asks }: ReplayNews): Promise<void> => {
    isRead = true;
    if (asks) await new Promise<void>((agree) => show({ done, total, question: { ...asks, agree } }));
    if (delta) ({ trials } = withDelta(trials, delta));
    show({ done, total });
  };
  try {
    return await worker.making(async () => {
      const opened = await worker.call((api, hear) => api.open(text, hear(report)));
      return { ...opened, experiment: { ...opened.experiment, trials } };
    });
  } catch (error) {
    if (!(error instanceof Stopped && isRead)) throw error;
    const { experiment, viewState } = await worker.call((api) => api.openStopped(text, trials));
    const { length } = experiment.trials;
    const warning =
      length > 0
        ? `The replay was stopped, so this is only the first ${counted(length, 'trial')} of the link.`
        : 'This is the plan of the link, without its trials.';
    return { experiment, viewState, warning, stopped: true };
  }
}

/** Opens a link, with a question first, progress and Stop if it is slow. Rejects with what went wrong. */
export async function openLinkText(workspace: Workspace, text: string, more?: Partial<Doc>): Promise<void> {
  // The worker may be deep in an earlier link.
  workspace.workers.link.kill();
  dismiss(workspace, NOTICE);
  workspace.replay.setState({ replay: { done: 0 } });
  try {
    const { experiment, viewState, warning, stopped } = await replay(workspace, text);
    workspace.replay.setState({ replay: undefined });
    open(workspace, newDoc(experiment, viewState, more));
    const again = () => openLinkText(workspace, text).catch((error) => reportBadLink(workspace, error));
    const action = stopped ? { label: 'Replay all', run: again } : undefined;
    if (warning) notify(workspace, warning, { id: NOTICE, tone: 'warning', until: 'opening', action });
  } catch (error) {
    if (error instanceof Killed && !(error instanceof Stopped)) return;
    workspace.replay.setState({ replay: undefined });
    throw error;
  }
}
