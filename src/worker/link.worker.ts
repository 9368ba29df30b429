import { expose } from 'comlink';
import { sum } from '../core/maths.ts';
import type { Trial } from '../core/study/trial.ts';
import type { Delta } from '../experiment/delta.ts';
import type { ViewState } from '../experiment/view-state.ts';
import { auditTrials } from '../formats/link/audit.ts';
import { type Audit, stillKnown } from '../formats/link/known.ts';
import {
  type OpenedLink,
  replayLink,
  type SlowReplay,
  slowReplay,
  stoppedReplay,
} from '../formats/link/open.ts';
import { textAttributes } from '../formats/link/private-text.ts';
import { readLink } from '../formats/link/read.ts';
import { sameTrial } from '../formats/link/replay.ts';
import { type WrittenLink, writeLink } from '../formats/link/write.ts';
import { adopt, current, sync } from './mirror.ts';
import { Feed, type Listener } from './progress.ts';

const SLICE_MS = 500;

/** The last one, from which the next goes on. */
let audit: Audit | undefined;

export interface LinkProgress {
  /** Absent while trials are being replayed to see whether the link can leave them out: ask again. */
  link?: WrittenLink;
  checked?: number;
}

/** `picked` names the text attributes that it is to carry. */
async function link(viewState: ViewState, picked: readonly string[] | 'all' = []): Promise<LinkProgress> {
  const began = performance.now();
  let deadline: number | undefined;
  const outOfTime = (): boolean => {
    // Each slice begins by fitting the history again, which must stay the smaller part of it.
    deadline ??= began + Math.max(SLICE_MS, 5 * (performance.now() - began));
    return performance.now() > deadline;
  };
  if (audit?.digest === undefined || audit.experiment !== current())
    audit = await auditTrials(current(), stillKnown(audit, current()), outOfTime);
  if (audit.digest === undefined) return { checked: sum(audit.replayed) };
  const names = picked === 'all' ? textAttributes(audit.experiment).map(({ name }) => name) : picked;
  return { link: writeLink(audit, viewState, names) };
}

export interface ReplayNews {
  /** It has a stand-in for each trial that is yet to be replayed. */
  delta?: Delta;
  done: number;
  total: number;
  /** The replay waits until the listener has resolved. */
  asks?: SlowReplay;
}

/** Hands the trials over as they come, so that Stop can kill this worker and keep them. The answer has none. */
async function open(text: string, listener: Listener<ReplayNews>): Promise<OpenedLink> {
  const contents = readLink(text);
  const total = sum(contents.replays);
  let done = 0;
  await listener({ done, total, asks: slowReplay(contents) });
  const feed = new Feed((delta) => listener({ delta, done, total }));
  const { replayed, digest, ...opened } = await replayLink(contents, async (experiment, count) => {
    done = count;
    await feed.offer(experiment);
  });
  const { experiment } = opened;
  await feed.send(experiment);
  adopt(experiment);
  audit = { experiment, replayed, digest };
  return { ...opened, experiment: { ...experiment, trials: [] } };
}

/** The link as far as the page has been handed its trials. */
function openStopped(text: string, handed: Trial[]): OpenedLink {
  const contents = readLink(text);
  const done = handed.filter((trial) => !sameTrial(trial, contents.outline.trials[trial.number]));
  return { experiment: stoppedReplay(contents, done), viewState: contents.viewState };
}

const api = { sync, link, open, openStopped };

export type LinkApi = typeof api;

expose(api);
