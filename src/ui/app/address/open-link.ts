import { create } from 'zustand';
import { messageOf } from '../../../core/errors.ts';
import { counted } from '../../../core/format.ts';
import type { Trial } from '../../../core/study/trial.ts';
import type { OpenedLink, SlowReplay } from '../../../formats/link/open.ts';
import type { ReplayNews } from '../../../worker/link.worker.ts';
import { type Doc, newDoc } from '../../state/doc.ts';
import { dismiss, notify } from '../../state/notices.ts';
import { open } from '../../state/store.ts';
import { Killed } from '../../state/workers/bridge.ts';
import { linkWorker, takeReplay } from '../../state/workers/link.ts';

const NOTICE = 'link';

export interface Replay {
  done: number;
  /** Unknown until the link has been read. */
  total?: number;
  /** While the replay waits for a yes. */
  question?: SlowReplay & { agree(): void };
}

export const useReplay = create<{ replay?: Replay }>(() => ({}));

class Stopped extends Killed {}

let stopping = false;

export function stopReplay(): void {
  // A second press would kill the worker that is gathering the trials so far.
  if (!stopping) linkWorker.kill(new Stopped('you stopped it'));
  stopping = true;
}

/** Gives up the link that is being opened, if any. */
export function abandonReplay(): void {
  if (useReplay.getState().replay) linkWorker.kill();
  useReplay.setState({ replay: undefined });
}

export function reportBadLink(error: unknown): void {
  notify(`The link could not be opened: ${messageOf(error)}.`, { id: NOTICE, tone: 'error' });
}

async function replay(text: string): Promise<OpenedLink & { stopped?: boolean }> {
  const done = new Map<number, Trial>();
  let read = false;
  const report = async ({ trials, total, asks }: ReplayNews): Promise<void> => {
    read = true;
    if (asks) {
      await new Promise<void>((agree) =>
        useReplay.setState({ replay: { done: 0, total, question: { ...asks, agree } } }),
      );
    }
    for (const trial of trials) done.set(trial.number, trial);
    useReplay.setState({ replay: { done: Math.min(done.size, total), total } });
  };
  try {
    const { replayed, digest, ...opened } = await linkWorker.call((api, hear) =>
      api.open(text, hear(report)),
    );
    const experiment = {
      ...opened.experiment,
      trials: [...done.values()].sort((a, b) => a.number - b.number),
    };
    takeReplay({ experiment, replayed, digest });
    return { ...opened, experiment };
  } catch (error) {
    if (!(error instanceof Stopped && read)) throw error;
    const { experiment, place } = await linkWorker.call((api) => api.openStopped(text, [...done.keys()]));
    const trials = experiment.trials.map((trial) => done.get(trial.number) ?? trial);
    const warning =
      trials.length > 0
        ? `The replay was stopped, so this is only the first ${counted(trials.length, 'trial')} of the link.`
        : 'This is the plan of the link, without its trials.';
    return { experiment: { ...experiment, trials }, place, warning, stopped: true };
  }
}

/** Opens a link, with a question first, progress and Stop if it is slow. Rejects with what went wrong. */
export async function openLinkText(text: string, more?: Partial<Doc>): Promise<void> {
  // The worker may be deep in an earlier link.
  linkWorker.kill();
  stopping = false;
  dismiss(NOTICE);
  useReplay.setState({ replay: { done: 0 } });
  try {
    const { experiment, place, warning, stopped } = await replay(text);
    useReplay.setState({ replay: undefined });
    open(newDoc(experiment, place, more));
    const action = stopped
      ? { label: 'Replay all', run: () => openLinkText(text).catch(reportBadLink) }
      : undefined;
    if (warning) notify(warning, { id: NOTICE, tone: 'warning', until: 'opening', action });
  } catch (error) {
    if (error instanceof Killed && !(error instanceof Stopped)) return;
    useReplay.setState({ replay: undefined });
    throw error;
  }
}
