import { expose } from 'comlink';
import type { Trial } from '../core/study/trial.ts';
import type { Place } from '../experiment/place.ts';
import { auditTrials } from '../formats/link/audit.ts';
import type { Known, Verdict } from '../formats/link/known.ts';
import {
  type OpenedLink,
  replayLink,
  type SlowReplay,
  slowReplay,
  stoppedReplay,
} from '../formats/link/open.ts';
import { readLink } from '../formats/link/read.ts';
import { type WrittenLink, writeLink } from '../formats/link/write.ts';
import { adopt, current, sync } from './mirror.ts';
import { Outbox } from './outbox.ts';
import { type Listener, teller } from './progress.ts';

const SLICE_MS = 500;

const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);

/** Goes on from what is `known` for a moment. Without a digest in the answer, ask again. */
async function audit(known: Known): Promise<Verdict> {
  const began = performance.now();
  let deadline: number | undefined;
  const outOfTime = (): boolean => {
    // Each slice begins by fitting the history again, which must stay the smaller part of it.
    deadline ??= began + Math.max(SLICE_MS, 5 * (performance.now() - began));
    return performance.now() > deadline;
  };
  const { replayed, digest } = await auditTrials(current(), known, outOfTime);
  return { replayed, digest };
}

const write = (verdict: Verdict, place: Place): WrittenLink =>
  writeLink({ ...verdict, experiment: current() }, place);

export interface ReplayNews {
  trials: Trial[];
  total: number;
  /** The replay waits until the listener has resolved. */
  asks?: SlowReplay;
}

/** Hands the trials over as they come, so that Stop can kill this worker and keep them. */
async function open(text: string, listener: Listener<ReplayNews>): Promise<OpenedLink & Verdict> {
  const link = readLink(text);
  const total = sum(link.replays);
  await listener({ trials: [], total, asks: slowReplay(link) });
  const outbox = new Outbox((trials) => listener({ trials, total }));
  const tell = teller(listener);
  const replayed = new Set<number>();
  const opened = await replayLink(link, {
    onTrial(trial) {
      replayed.add(trial.number);
      outbox.add(trial);
    },
    pause: async () => (outbox.isFull ? outbox.send() : tell(() => ({ trials: outbox.take(), total }))),
  });
  for (const trial of opened.experiment.trials) if (!replayed.has(trial.number)) outbox.add(trial);
  await outbox.send();
  adopt(opened.experiment);
  // The trials have gone to the listener, since one message with them all would block the page.
  return { ...opened, experiment: { ...opened.experiment, trials: [] } };
}

/** The link as far as the page has its trials. The answer has stand-ins for those, whose numbers are `done`. */
function openStopped(text: string, done: number[]): OpenedLink {
  const link = readLink(text);
  const standIns = done.map((number) => link.outline.trials[number]);
  return { experiment: stoppedReplay(link, standIns), place: link.place };
}

const api = { sync, audit, write, open, openStopped };

export type LinkApi = typeof api;

expose(api);
