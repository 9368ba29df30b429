// The page as a whole: a workspace that is saved, and that follows the browser's address and history.

import { InputError } from '../../../core/errors.ts';
import { FIRST_VIEW_STATE, LESSON_PREFIX } from '../../../experiment/view-state.ts';
import { isLink } from '../../../formats/link/in-messages.ts';
import { docWithId, firstExample, open } from '../../../workspace/documents.ts';
import { abandonReplay, openLinkText, reportBadLink } from '../../../workspace/open-link.ts';
import { AddressBar, currentVisit, SAVED_PREFIX, SERVED } from '../../../workspace/persist/address.ts';
import { load } from '../../../workspace/persist/database.ts';
import { handOver, type Reloaded, takeNotes, takeOver } from '../../../workspace/persist/handover.ts';
import { docOf } from '../../../workspace/persist/saved.ts';
import { isAtRisk, type SavedWorkspace } from '../../../workspace/persist/saving.ts';
import { openAndRun } from '../../../workspace/run.ts';
import { isFileServed, takeToken } from '../../../workspace/served.ts';
import { plotly } from '../../plot/draw.ts';

const HISTORY_STATE = 'parzen-history-state';

/** Shows what the current history entry stands for. `reloaded` has the document that this tab showed last. */
async function showEntry(
  workspace: SavedWorkspace,
  isOvertaken: () => boolean,
  reloaded: Reloaded,
): Promise<void> {
  const { hash } = location;
  const visit = currentVisit();
  const known = docWithId(workspace, visit?.id);
  if (known) {
    const isReloaded = known.id === reloaded.id;
    open(workspace, known, isReloaded ? undefined : visit?.place);
    if (isReloaded) reloaded.announce?.();
    return;
  }
  const isChosen = hash.startsWith(`${SERVED}.`);
  if (isChosen || hash === SERVED || (hash === '' && !visit?.entry && (await isFileServed()))) {
    const chosen = isChosen ? decodeURIComponent(hash.slice(SERVED.length + 1)) : undefined;
    const { openServed } = await import('../../../workspace/following.ts');
    return openServed(workspace, chosen, visit?.place, isOvertaken);
  }
  const savedId = hash.startsWith(SAVED_PREFIX) ? hash.slice(SAVED_PREFIX.length) : undefined;
  // Storage comes before the link in the address, which lacks the text attributes.
  const entry = savedId ?? visit?.entry ?? visit?.id;
  const loaded = entry && (await load(entry).catch(() => undefined));
  if (isOvertaken()) return;
  if (loaded) return open(workspace, docOf(workspace, loaded), visit?.place);
  if (savedId !== undefined) {
    throw new InputError(
      'it points to an experiment that was deleted, or is saved in another browser; ask for the link from Share, or for the file',
    );
  }
  if (hash.startsWith(LESSON_PREFIX)) {
    const { openLessonAddress } = await import('../../views/lessons/navigation.ts');
    if (!isOvertaken()) openLessonAddress(workspace, hash);
  } else if (isLink(hash)) {
    // What this tab has shown before is saved already, or was deleted on purpose.
    await openLinkText(workspace, hash, visit && { keeping: 'no', viewState: visit.place });
  }
}

/** Takes up what the tab had before a reload, and leaves the same for the next. Rejects if storage is blocked. */
async function bridgeReloads(workspace: SavedWorkspace): Promise<Reloaded> {
  const session = sessionStorage;
  // When the address is rewritten during a reload, Chromium gives the new page the old address and no history state.
  const kept = session.getItem(HISTORY_STATE);
  const isReload = performance
    .getEntriesByType('navigation')
    .some((entry) => 'type' in entry && entry.type === 'reload');
  if (kept && isReload && history.state === null) history.replaceState(JSON.parse(kept), '');
  addEventListener('pagehide', () => {
    session.setItem(HISTORY_STATE, JSON.stringify(history.state));
    handOver(workspace, session);
  });
  addEventListener('pageshow', ({ persisted }) => persisted && takeNotes(session));
  return takeOver(workspace, session);
}

export async function startSession(workspace: SavedWorkspace): Promise<void> {
  takeToken();
  const reloaded = await bridgeReloads(workspace).catch(() => ({}));
  // The link worker's code is not to be fetched at the cost of the first plot.
  const address = new AddressBar(workspace, Promise.allSettled([plotly]));
  // The browser's moves are counted, so that a slow one does not land on top of a later one.
  let moves = 0;
  const followBrowser = async (before: Reloaded = {}): Promise<void> => {
    const move = ++moves;
    const release = address.hold();
    abandonReplay(workspace);
    const failure = await showEntry(workspace, () => move !== moves, before).catch((error: unknown) => ({
      error,
    }));
    if (move !== moves) return;
    const example =
      workspace.doc.getState().opening === 0 && openAndRun(workspace, firstExample(), FIRST_VIEW_STATE);
    if (failure) {
      reportBadLink(workspace, failure.error);
      // The link stays in the address bar, to be looked at or reloaded, until the user does something.
      await example;
    }
    if (move === moves) release(!failure);
  };
  addEventListener('beforeunload', (event) => isAtRisk(workspace) && event.preventDefault());
  addEventListener('popstate', () => followBrowser());
  await followBrowser(reloaded);
}
