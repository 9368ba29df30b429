import * as z from 'zod/mini';
import type { Experiment } from '../../experiment/experiment.ts';
import { LESSON_LIST, lessonFragment, viewStateSchema } from '../../experiment/view-state.ts';
import { Killed } from '../bridge.ts';
import type { Doc } from '../doc.ts';
import type { Workspace } from '../workspace.ts';

// Browsers add every address to the visitor's history, and throttle a page that changes it too often.
const PAUSE_MS = 250;
const LONGEST_WAIT_MS = 2000;

/** Browsers turn sluggish with longer addresses, well before they refuse them. */
const LONGEST_ADDRESS = 100_000;

/** Trials that cannot be replayed are written out, and more than this many would have 15 bytes each. */
const MOST_CARRIED = 5000;

/** Stands in the address bar, with an entry's id, while there is no link fit to stand there. */
export const SAVED_PREFIX = '#saved.';

/** `parzen FILE` serves its file beside the page. A full stop and the name of a study may follow. */
export const SERVED = '#served';

/** What each history entry remembers, so that going back to it needs no replay, and lacks nothing that a link does. */
const visitSchema = z.object({ id: z.string(), entry: z.optional(z.string()), place: viewStateSchema });

export function currentVisit(): z.output<typeof visitSchema> | undefined {
  return visitSchema.safeParse(history.state).data;
}

/** The address of what is no link: the lessons, which show nothing of the user's, or a study that goes on growing. */
function fixedFragment({ viewState, follows }: Doc): string | undefined {
  if (viewState.view === 'lessons') return viewState.lesson ? lessonFragment(viewState.lesson) : LESSON_LIST;
  if (!follows) return undefined;
  return follows.chosen === undefined ? SERVED : `${SERVED}.${encodeURIComponent(follows.chosen)}`;
}

/** Keeps the address bar and the history in step with a workspace. It never changes a document. */
export class AddressBar {
  /** What the current history entry stands for. Undefined while the entry is not ours to write to. */
  private shown?: Doc;
  private isHeld = false;
  private tooLong?: Experiment;
  private timer?: ReturnType<typeof setTimeout>;
  private dueBy = Infinity;
  private isBusy = true;

  /** No link is made before `ready`. */
  constructor(
    private readonly workspace: Workspace,
    ready: Promise<unknown>,
  ) {
    workspace.doc.subscribe(() => this.track());
    // A write may have moved the document to another entry.
    workspace.saving?.status.subscribe(() => this.schedule());
    void ready.then(() => {
      this.isBusy = false;
      this.schedule();
    });
  }

  /** Leaves alone the entry that the browser has moved to. On release it is taken over, now or at the next change. */
  hold(): (now: boolean) => void {
    [this.shown, this.isHeld] = [undefined, true];
    return (now) => {
      this.isHeld = false;
      if (now) this.track();
    };
  }

  private entryOf(doc: Doc): string | undefined {
    return this.workspace.saving?.bindingOf(doc).entry;
  }

  private write(doc: Doc, address: string, how: 'push' | 'replace' = 'replace'): void {
    history[`${how}State`]({ id: doc.id, entry: this.entryOf(doc), place: doc.viewState }, '', address);
  }

  /** Another experiment or view is a new history entry. Edits, runs and drags only rewrite the current one. */
  private track(): void {
    const doc = this.workspace.doc.getState();
    if (doc.opening === 0) return;
    document.title = [doc.experiment.title, 'Parzen Playground'].filter(Boolean).join(' · ');
    // In an iframe, writing would tangle with the history of the page around it.
    if (this.isHeld || doc.viewState.embed) return;
    const left = this.shown;
    this.shown = doc;
    const moved = left && (left.id !== doc.id || left.viewState.view !== doc.viewState.view);
    if (moved) {
      this.write(left, location.href);
      const isSameLink = left.id === doc.id && !fixedFragment(left);
      this.write(doc, fixedFragment(doc) ?? (isSameLink ? location.href : location.pathname), 'push');
    } else if (!left || currentVisit()?.id !== doc.id) {
      this.write(doc, location.href);
    }
    this.schedule(moved ? 0 : PAUSE_MS);
  }

  private schedule(pause = PAUSE_MS): void {
    this.dueBy = Math.min(this.dueBy, performance.now() + LONGEST_WAIT_MS);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.refresh(), Math.min(pause, this.dueBy - performance.now()));
  }

  private async refresh(): Promise<void> {
    const asked = this.shown;
    if (this.isBusy || !asked) return;
    [this.isBusy, this.dueBy] = [true, Infinity];
    const answer = fixedFragment(asked) ?? (await this.linkTo(asked));
    this.isBusy = false;
    const { shown } = this;
    if (shown?.id === asked.id && shown.viewState.view === asked.viewState.view) {
      const entry = this.entryOf(shown);
      const standIn = entry ? SAVED_PREFIX + entry : location.pathname;
      this.write(shown, answer === 'later' ? standIn : (answer ?? standIn));
    }
    if (shown !== asked) this.schedule();
    else if (answer === 'later') this.schedule(0);
  }

  /** Share's link with no text attribute picked. Undefined if it is too long; `later` while that is not yet known. */
  private async linkTo({ experiment, viewState }: Doc): Promise<string | 'later' | undefined> {
    const isHopeless = !experiment.objective && experiment.trials.length > MOST_CARRIED;
    if (isHopeless || experiment === this.tooLong) return undefined;
    try {
      const { link } = await this.workspace.workers.link.about(experiment, (api) => api.link(viewState));
      if (!link) return 'later';
      if (link.fragment.length <= LONGEST_ADDRESS) return link.fragment;
    } catch (error) {
      if (error instanceof Killed) return 'later';
    }
    this.tooLong = experiment;
    return undefined;
  }
}

/** Where links lead. A single file has no address that others could open, so it names a copy of the site. */
export function pageAddress(): string {
  return document.documentElement.dataset.page ?? location.origin + location.pathname;
}
