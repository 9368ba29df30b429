import * as z from 'zod/mini';
import { create } from 'zustand';
import type { Experiment } from '../../../experiment/experiment.ts';
import { lessonFragment, placeSchema } from '../../../experiment/place.ts';
import { plotly } from '../../plot/draw.ts';
import type { Doc } from '../../state/doc.ts';
import { useSaving } from '../../state/storage/autosave.ts';
import { useDoc } from '../../state/store.ts';
import { Killed } from '../../state/workers/bridge.ts';
import { askForLink, isQuickToLink } from '../../state/workers/link.ts';

// Browsers add every address to the visitor's history, and throttle a page that changes it too often.
const PAUSE_MS = 250;
const LONGEST_WAIT_MS = 2000;

/** Browsers turn sluggish with longer addresses, well before they refuse them. */
const LONGEST_ADDRESS = 100_000;

/** Stands in the address bar, with an entry's id, while there is no link fit to stand there. */
export const SAVED_PREFIX = '#saved.';

/** `parzen FILE` serves its file beside the page. A full stop and the name of a study may follow. */
export const SERVED = '#served';

/** What each history entry remembers, so that going back to it needs no replay. */
const visitSchema = z.object({ id: z.string(), place: placeSchema });

export function currentVisit(): z.output<typeof visitSchema> | undefined {
  return visitSchema.safeParse(history.state).data;
}

/** The newest link, and the experiment that it holds. An embed has one too, to lead to the whole page. */
export const useAddress = create<{ fragment?: string; experiment?: Experiment }>(() => ({}));

/** What the current history entry stands for. Undefined while the entry is not ours to write to. */
let shown: Doc | undefined;
let held = false;
let tooLong: Experiment | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;
let dueBy = Infinity;
let busy = true;

function write({ id, place }: Doc, address: string, how: 'push' | 'replace' = 'replace'): void {
  // In an iframe, this would tangle with the history of the page around it.
  if (!place.embed) history[`${how}State`]({ id, place }, '', address);
}

/** Undefined if the experiment has no link fit for the address bar; `later` while that is not yet known. */
async function fragmentFor({
  experiment,
  place,
  follows,
  keeping,
}: Doc): Promise<string | 'later' | undefined> {
  // A link would hold the study as it is now, and this address goes on following it.
  if (follows)
    return follows.chosen === undefined ? SERVED : `${SERVED}.${encodeURIComponent(follows.chosen)}`;
  if (place.view === 'lessons' && place.lesson) return lessonFragment(place.lesson);
  // Checking a large study takes as long as running it did, so that waits for Share if storage has it.
  const isStored = keeping !== 'no' && useSaving.getState().problem === undefined;
  if (isStored && !isQuickToLink(experiment)) return undefined;
  if (experiment === tooLong) return undefined;
  try {
    const link = await askForLink(experiment, { ...place, embed: undefined });
    if (typeof link === 'number') return 'later';
    if (link.fragment.length <= LONGEST_ADDRESS) return link.fragment;
  } catch (error) {
    if (error instanceof Killed) return 'later';
  }
  tooLong = experiment;
  return undefined;
}

async function refresh(): Promise<void> {
  const asked = shown;
  if (busy || !asked) return;
  [busy, dueBy] = [true, Infinity];
  const { experiment, follows } = asked;
  const answer = await fragmentFor(asked);
  busy = false;
  if (shown?.id === asked.id && shown.place.view === asked.place.view) {
    const fragment = answer === 'later' ? undefined : answer;
    write(shown, fragment ?? SAVED_PREFIX + (shown.storedAs ?? shown.id));
    useAddress.setState(fragment && !follows ? { fragment, experiment } : {}, true);
  }
  if (shown !== asked) schedule();
  else if (answer === 'later') schedule(0);
}

function schedule(pause = PAUSE_MS): void {
  dueBy = Math.min(dueBy, performance.now() + LONGEST_WAIT_MS);
  clearTimeout(timer);
  timer = setTimeout(refresh, Math.min(pause, dueBy - performance.now()));
}

/** Another experiment or view is a new history entry. Edits, runs and drags only rewrite the current one. */
function track(): void {
  const doc = useDoc.getState();
  if (doc.opening === 0) return;
  document.title = [doc.experiment.title, 'Parzen Playground'].filter(Boolean).join(' · ');
  if (held) return;
  const left = shown;
  shown = doc;
  const moved = left && (left.id !== doc.id || left.place.view !== doc.place.view);
  if (moved) {
    write(left, location.href);
    write(doc, left.id === doc.id ? location.href : location.pathname, 'push');
  } else if (!left || currentVisit()?.id !== doc.id) {
    write(doc, location.href);
  }
  schedule(moved ? 0 : PAUSE_MS);
}

export function keepAddress(): void {
  useDoc.subscribe(track);
  useSaving.subscribe(({ problem }) => problem && schedule());
  // The link worker's code is not to be fetched at the cost of the first plot.
  void Promise.allSettled([plotly]).then(() => {
    busy = false;
    schedule();
  });
}

/** Leaves alone the entry that the browser has moved to. On release it is taken over, now or at the next change. */
export function holdAddress(): (now: boolean) => void {
  [shown, held] = [undefined, true];
  return (now) => {
    held = false;
    if (now) track();
  };
}
