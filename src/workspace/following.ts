import { InputError, messageOf } from '../core/errors.ts';
import { readJson } from '../core/space/value.ts';
import type { Experiment } from '../experiment/experiment.ts';
import { experimentFromJson } from '../experiment/file.ts';
import { DEFAULT_VIEW_STATE, type ViewState } from '../experiment/view-state.ts';
import { EXPERIMENT, STUDIES, UPDATES, type Update } from '../formats/following.ts';
import type { StudySummary } from '../formats/optuna/stored-study.ts';
import { type Follows, isAwaiting, newDoc } from './doc.ts';
import { open, openDoc } from './documents.ts';
import { awaitStudy, takeUpdate } from './follow.ts';
import { notify } from './notices.ts';
import { askServer } from './served.ts';
import type { Workspace } from './workspace.ts';

const PAUSE_MS = 500;
const NOTICE = 'following';
const GONE = 'The command that serves this study does not answer; start “parzen FILE” again.';

export const NO_TOKEN: Update = {
  source: 'the command',
  problem:
    'A study is being served here, and this browser needs its token. Open the whole address that “parzen FILE” printed in the terminal.',
  mayChoose: false,
  replacements: 0,
};

/** How following stands for the open document. */
export interface FollowStatus extends Partial<Omit<Update, 'revision' | 'delta'>> {
  /** The user's experiment that new trials could not join. Following goes on once it is another. */
  heldBy?: Experiment;
}

/** The Python behind a notebook's widget. */
export interface Kernel {
  update(since: string | undefined): Promise<Update>;
  /** Records `{ranges, seen}`, given as JSON, for the next trial. Resolves once that is done, or with why it was not. */
  move(ranges: string): Promise<string | undefined>;
}

/** Null for a file that is not followed, and undefined where nothing is being served. */
async function askForUpdate({ chosen, since }: Follows): Promise<Update | null | undefined> {
  const query = new URLSearchParams({ ...(chosen !== undefined && { study: chosen }), since: since ?? '' });
  const response = await askServer(`${UPDATES}?${query}`);
  // The trials in it are checked when they are taken in.
  const answer = (await response
    ?.text()
    .then(readJson)
    .catch(() => undefined)) as Update | null | undefined;
  return answer && 'error' in answer && response?.status === 403 ? NO_TOKEN : answer;
}

export async function askForStudies(): Promise<StudySummary[]> {
  const response = await askServer(STUDIES);
  const answer = await response?.json().catch(() => undefined);
  if (!Array.isArray(answer)) throw new InputError(answer?.error ?? GONE);
  return answer;
}

function report(workspace: Workspace, next: FollowStatus): void {
  const before = workspace.following.getState();
  workspace.following.setState(next);
  // Without trials, the bar says what is being waited for.
  if (workspace.doc.getState().experiment.trials.length === 0) return;
  const { source, problem, replacements = 0 } = next;
  if (problem && problem !== before.problem) {
    const text = `${problem} The trials so far stay, and following will resume by itself.`;
    notify(workspace, text, { id: NOTICE, tone: 'warning', until: 'opening' });
  } else if (!problem && before.problem) {
    notify(workspace, 'Following again.', { id: NOTICE });
  } else if (!problem && replacements > (before.replacements ?? Infinity)) {
    notify(workspace, `The study in ${source} was replaced by a copy that has all of its trials.`, {
      id: NOTICE,
    });
  }
}

function take(workspace: Workspace, update: Update): void {
  const { opening, experiment } = workspace.doc.getState();
  const heldBy = takeUpdate(workspace, update) ? undefined : experiment;
  if (heldBy && !workspace.following.getState().heldBy) {
    const text = 'Following has paused, because new trials cannot join your changes. Undo them to go on.';
    notify(workspace, text, { id: NOTICE, tone: 'warning' });
  }
  const { source, study, copy, problem, mayChoose, replacements, isFlexible } = update;
  const status = { source, study, copy, problem, mayChoose, replacements, isFlexible, heldBy };
  if (opening === workspace.doc.getState().opening) report(workspace, status);
  else workspace.following.setState(status);
}

async function openFile(workspace: Workspace, isOvertaken: () => boolean): Promise<void> {
  const response = await askServer(EXPERIMENT);
  if (!response?.ok) throw new InputError('no file is being served here; start "parzen FILE" again');
  const experiment = experimentFromJson(await response.text());
  if (!isOvertaken()) open(workspace, newDoc(experiment, DEFAULT_VIEW_STATE));
}

/** Keeps the open document up to date, until another is opened or the returned function is called. */
export function keepFollowing(workspace: Workspace): () => void {
  const { opening } = workspace.doc.getState();
  let wanted = true;
  const isWanted = (): boolean => wanted && opening === workspace.doc.getState().opening;
  const look = async (): Promise<void> => {
    const { follows, experiment } = workspace.doc.getState();
    if (!follows || experiment === workspace.following.getState().heldBy) return;
    const update = await (workspace.kernel?.update(follows.since) ?? askForUpdate(follows));
    if (!isWanted()) return;
    if (update) take(workspace, update);
    // The token has come by way of another tab, and what it opens is a plain file.
    else if (update === null && isAwaiting(openDoc(workspace.doc.getState())))
      await openFile(workspace, () => !isWanted());
    else report(workspace, { problem: GONE });
  };
  void (async () => {
    while (isWanted()) {
      await look().catch((error: unknown) =>
        report(workspace, { problem: `The new trials cannot be shown: ${messageOf(error)}.` }),
      );
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    }
  })();
  return () => {
    wanted = false;
  };
}

export function beginFollowing(
  workspace: Workspace,
  chosen: string | undefined,
  viewState: ViewState | undefined,
  first: Update,
): void {
  awaitStudy(workspace, chosen, viewState);
  take(workspace, first);
}

/** Opens what `parzen FILE` serves: a storage to follow, or a file as it is. */
export async function openServed(
  workspace: Workspace,
  chosen: string | undefined,
  viewState: ViewState | undefined,
  isOvertaken: () => boolean,
): Promise<void> {
  const update = await askForUpdate({ chosen });
  if (!update) return openFile(workspace, isOvertaken);
  if (!isOvertaken()) beginFollowing(workspace, chosen, viewState, update);
}
