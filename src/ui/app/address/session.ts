import { InputError } from '../../../core/errors.ts';
import { FIRST_PLACE, LESSON_PREFIX } from '../../../experiment/place.ts';
import { isLink } from '../../../formats/link/in-messages.ts';
import { openAndRun } from '../../state/run.ts';
import { isUnsaved, startAutosave, useSaving } from '../../state/storage/autosave.ts';
import { handOver, takeNotes, takeOver } from '../../state/storage/handover.ts';
import { docOf, load } from '../../state/storage/saved.ts';
import { docWithId, firstExample, open, useDoc } from '../../state/store.ts';
import { currentVisit, holdAddress, keepAddress, SAVED_PREFIX, SERVED, useAddress } from './address.ts';
import { abandonReplay, openLinkText, reportBadLink } from './open-link.ts';
import { keepHistoryState } from './reload.ts';

/** Counts the browser's moves, so that a slow one does not land on top of a later one. */
let moves = 0;

/** Shows what the current history entry stands for. `reloaded` is the document that this tab showed last. */
async function showEntry(isOvertaken: () => boolean, reloaded?: string): Promise<void> {
  const { hash } = location;
  const visit = currentVisit();
  const savedId = hash.startsWith(SAVED_PREFIX) ? hash.slice(SAVED_PREFIX.length) : undefined;
  const known = docWithId(visit?.id ?? savedId);
  if (known) return open(known, known.id === reloaded ? undefined : visit?.place);
  if (hash === SERVED || hash.startsWith(`${SERVED}.`)) {
    const chosen = hash === SERVED ? undefined : decodeURIComponent(hash.slice(SERVED.length + 1));
    return (await import('../follow/following.ts')).openServed(chosen, visit?.place, isOvertaken);
  }
  // Where another tab has changed what this one was showing, the link in the address bar still has it.
  const id = savedId ?? (visit?.id === reloaded ? undefined : visit?.id);
  const loaded = id && (await load(id).catch(() => undefined));
  if (isOvertaken()) return;
  if (loaded) return open(docWithId(id) ?? docOf(loaded), visit?.place);
  if (savedId !== undefined) {
    throw new InputError(
      'it points to an experiment that was deleted, or is saved in another browser; ask for the link from Share, or for the file',
    );
  }
  if (hash.startsWith(LESSON_PREFIX)) {
    const { openLessonAddress } = await import('../../views/lessons/navigation.ts');
    if (!isOvertaken()) openLessonAddress(hash);
  } else if (isLink(hash)) {
    // What this tab has shown before is saved already, or was deleted on purpose.
    await openLinkText(hash, visit && { keeping: 'no', place: visit.place });
  }
}

/** At the start, and after Back, Forward or a pasted link. */
async function followBrowser(reloaded?: string): Promise<void> {
  const move = ++moves;
  const release = holdAddress();
  abandonReplay();
  const failure = await showEntry(() => move !== moves, reloaded).catch((error: unknown) => ({ error }));
  if (move !== moves) return;
  const example = useDoc.getState().opening === 0 && openAndRun(firstExample(), FIRST_PLACE);
  if (failure) {
    reportBadLink(failure.error);
    // The link stays in the address bar, to be looked at or reloaded, until the user does something.
    await example;
  }
  if (move === moves) release(!failure);
}

/** Storage has failed and the address bar is behind, so leaving the page would lose it. */
function isAtRisk(): boolean {
  const doc = useDoc.getState();
  const inAddress = useAddress.getState().experiment === doc.experiment;
  return isUnsaved(doc) && useSaving.getState().problem !== undefined && !inAddress;
}

export async function startSession(): Promise<void> {
  keepHistoryState();
  const reloaded = await takeOver();
  startAutosave();
  keepAddress();
  addEventListener('beforeunload', (event) => isAtRisk() && event.preventDefault());
  addEventListener('pagehide', handOver);
  addEventListener('pageshow', ({ persisted }) => persisted && takeNotes());
  addEventListener('popstate', () => followBrowser());
  await followBrowser(reloaded);
}
