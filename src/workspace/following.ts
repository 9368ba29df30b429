import { InputError, messageOf } from '../core/errors.ts';
import type { Experiment } from '../experiment/experiment.ts';
import { experimentFromJson } from '../experiment/file.ts';
import { DEFAULT_PLACE, type Place } from '../experiment/place.ts';
import { STUDIES, UPDATES, type Update } from '../formats/following.ts';
import type { StudySummary } from '../formats/optuna/stored-study.ts';
import { type Follows, newDoc } from './doc.ts';
import { open } from './documents.ts';
import { awaitStudy, takeUpdate } from './follow.ts';
import { notify } from './notices.ts';
import type { Workspace } from './workspace.ts';

const PAUSE_MS = 500;
/** Longer than the largest study takes to read. */
const PATIENCE_MS = 120_000;
const NOTICE = 'following';
const GONE = 'The command that serves this study does not answer; start “parzen FILE” again.';

/** How following stands for the open document. */
export interface FollowStatus extends Partial<Pick<Update, 'source' | 'study' | 'problem' | 'replacements'>> {
  /** The user's experiment that new trials could not join. Following goes on once it is another. */
  heldBy?: Experiment;
}

/** Undefined where no storage is being served. */
async function askForUpdate({ chosen, since }: Follows): Promise<Update | undefined> {
  const query = new URLSearchParams({ ...(chosen !== undefined && { study: chosen }), since: since ?? '' });
  return fetch(`${UPDATES}?${query}`, { signal: AbortSignal.timeout(PATIENCE_MS) })
    .then(async (response) => (await response.json()) ?? undefined)
    .catch(() => undefined);
}

export async function askForStudies(): Promise<StudySummary[]> {
  const response = await fetch(STUDIES).catch(() => undefined);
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
  const { source, study, problem, replacements } = update;
  const status = { source, study, problem, replacements, heldBy };
  if (opening === workspace.doc.getState().opening) report(workspace, status);
  else workspace.following.setState(status);
}

/** Keeps the open document up to date, until another is opened or the returned function is called. */
export function keepFollowing(workspace: Workspace): () => void {
  const { opening } = workspace.doc.getState();
  let wanted = true;
  const isWanted = (): boolean => wanted && opening === workspace.doc.getState().opening;
  const look = async (): Promise<void> => {
    const { follows, experiment } = workspace.doc.getState();
    if (!follows || experiment === workspace.following.getState().heldBy) return;
    const update = await askForUpdate(follows);
    if (!isWanted()) return;
    if (update) take(workspace, update);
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

/** Opens what `parzen FILE` serves: a storage to follow, or a file as it is. */
export async function openServed(
  workspace: Workspace,
  chosen: string | undefined,
  place: Place | undefined,
  isOvertaken: () => boolean,
): Promise<void> {
  const update = await askForUpdate({ chosen });
  if (update) {
    if (isOvertaken()) return;
    awaitStudy(workspace, chosen, place);
    return take(workspace, update);
  }
  const response = await fetch('experiment.json').catch(() => undefined);
  if (!response?.ok) throw new InputError('no file is being served here; start "parzen FILE" again');
  const experiment = experimentFromJson(await response.text());
  if (!isOvertaken()) open(workspace, newDoc(experiment, DEFAULT_PLACE));
}
