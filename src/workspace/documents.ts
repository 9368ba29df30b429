import type { Step } from '../core/study/study.ts';
import { isSame } from '../experiment/compare.ts';
import { stepAt } from '../experiment/edits.ts';
import type { Experiment } from '../experiment/experiment.ts';
import { parseExperiment } from '../experiment/schema.ts';
import type { ViewState } from '../experiment/view-state.ts';
import { GALLERY } from '../objectives/gallery/gallery.ts';
import type { Doc, Viewed } from './doc.ts';
import { notify } from './notices.ts';
import type { Workspace } from './workspace.ts';

/** What one undo brings back. Without an experiment it only returns to a document, as that is now. */
export interface Snapshot {
  id: string;
  viewState: ViewState;
  experiment?: Experiment;
  /** The edit changed only the labels, so the trials that have come since stay. */
  labelsOnly?: boolean;
  /** The edit changed the title. Any other leaves it alone, since Saved can rename too. */
  retitled?: boolean;
  /** The edit put another of a lesson's experiments on show, so undoing it loses no work either. */
  replaces?: boolean;
  /** The id of the suggestion that the edit answered or dropped. */
  settled?: string;
}

/** The open document, with the others and the undo history. Saving, the address bar and every view subscribe to it. */
export interface Documents extends Doc {
  /** The other documents of this visit, for Back, Undo and the way out of a lesson. */
  shelf: ReadonlyMap<string, Doc>;
  /** Counts the documents opened, from 0 before the first. What belongs to one document is keyed by it. */
  opening: number;
  past: Snapshot[];
  future: Snapshot[];
  /** Edits in a row with the same gesture, such as presses of one key, undo together. */
  gesture?: symbol;
}

/** Why a change was refused, for showing at the field; undefined when it was made. */
export type Objection = string | undefined;

const UNDO_DEPTH = 200;
const WHAT_IF = Symbol('what-if');

export const firstExample = (): Experiment => parseExperiment(GALLERY[0].plan);

/** The open document alone. */
export function openDoc(state: Doc): Doc {
  const { id, experiment, viewState, revision, keeping, versions, parent, follows } = state;
  return { id, experiment, viewState, revision, keeping, versions, parent, follows };
}

export function docWithId(workspace: Workspace, id: string | undefined): Doc | undefined {
  const state = workspace.doc.getState();
  return state.id === id && state.opening > 0 ? openDoc(state) : state.shelf.get(id ?? '');
}

export function allDocs(workspace: Workspace): Doc[] {
  const state = workspace.doc.getState();
  return [...(state.opening > 0 ? [openDoc(state)] : []), ...state.shelf.values()];
}

/** Replaces the document with the same id, or shelves it. It is no edit, and cannot be undone. */
export function putDoc(workspace: Workspace, doc: Doc): void {
  workspace.doc.setState(({ id, shelf }) =>
    id === doc.id ? openDoc(doc) : { shelf: new Map(shelf).set(doc.id, doc) },
  );
}

export function remembering(workspace: Workspace, snapshot: Snapshot): Pick<Documents, 'past' | 'future'> {
  return { past: [...workspace.doc.getState().past.slice(-UNDO_DEPTH), snapshot], future: [] };
}

/** The change of state that shows `doc`, and shelves the one before. */
export function showing(workspace: Workspace, doc: Doc): Partial<Documents> {
  const { id, opening, shelf: before } = workspace.doc.getState();
  const shelf = new Map(before);
  if (opening > 0) shelf.set(id, openDoc(workspace.doc.getState()));
  shelf.delete(doc.id);
  return { ...openDoc(doc), shelf, opening: opening + 1, gesture: undefined };
}

/** A remembered view state. Its lesson, its typed text and its suggestions belong to the document, and stay as they are now. */
export function viewStateIn(
  { viewState: { draft, suggestions, lesson } }: Doc,
  remembered: ViewState,
): ViewState {
  return { ...remembered, draft, suggestions, lesson: lesson && (remembered.lesson ?? lesson) };
}

/** Shows a document. Undo returns to the one before. */
export function open(workspace: Workspace, doc: Doc, at?: ViewState): void {
  const now = workspace.doc.getState();
  const viewState = at ? viewStateIn(doc, at) : doc.viewState;
  if (doc.id === now.id) workspace.doc.setState({ viewState });
  else {
    const history = now.opening > 0 && remembering(workspace, { id: now.id, viewState: now.viewState });
    workspace.doc.setState({ ...showing(workspace, { ...doc, viewState }), ...history });
  }
}

/** The selected trial's number. One past the last trial means the next one, not yet run. */
export function cursorOf({ experiment, viewState }: Viewed): number {
  return Math.min(viewState.trial ?? Infinity, experiment.trials.length);
}

/** The step that the selected trial belongs to. */
export function stepIndexOf(state: Viewed): number {
  return stepAt(state.experiment, cursorOf(state));
}

export function stepInView(state: Viewed): Step {
  return state.experiment.steps[stepIndexOf(state)];
}

/** A what-if is a variant of one step's settings, so it ends when those are no longer the ones in view. */
export function viewStateAfter(before: Viewed, after: Viewed): ViewState {
  const isOver = after.viewState.whatIf && !isSame(stepInView(before).sampler, stepInView(after).sampler);
  const viewState = isOver ? { ...after.viewState, whatIf: undefined } : after.viewState;
  // Choosing a parameter asks for the sampler's picture of it.
  const leavesPruner = viewState.pruning && viewState.parameter !== before.viewState.parameter;
  return leavesPruner ? { ...viewState, pruning: undefined } : viewState;
}

export const isInLesson = ({ viewState }: Viewed): boolean =>
  viewState.view === 'lessons' && viewState.lesson !== undefined;

/** In a lesson a what-if is the learner's move, so it can be undone. Several in a row are one move. */
export function setViewState(workspace: Workspace, change: Partial<ViewState>): void {
  const state = workspace.doc.getState();
  const { id, experiment, viewState, gesture } = state;
  const isMove = isInLesson(state) && 'whatIf' in change && !isSame(change.whatIf, viewState.whatIf);
  workspace.doc.setState({
    viewState: viewStateAfter(state, { experiment, viewState: { ...viewState, ...change } }),
    ...(isMove && gesture !== WHAT_IF && { gesture: WHAT_IF, ...remembering(workspace, { id, viewState }) }),
  });
}

/** What Undo or Redo would bring back. Neither leaves a lesson, which has its own ways out. */
export function nextIn(state: Documents, history: 'past' | 'future'): Snapshot | undefined {
  const next = state[history].at(-1);
  return isInLesson(state) && next?.id !== state.id ? undefined : next;
}

export function selectTrial(workspace: Workspace, number: number): void {
  const count = workspace.doc.getState().experiment.trials.length;
  setViewState(workspace, { trial: number < count ? Math.max(number, 0) : undefined });
}

export function pointAt(workspace: Workspace, trial: number | undefined): void {
  workspace.pointer.setState({ trial });
}

/** Returns to a document of this visit. False if there is none with that id. */
export function returnTo(workspace: Workspace, id: string | undefined, view?: ViewState['view']): boolean {
  const doc = docWithId(workspace, id);
  if (doc) open(workspace, doc, { ...doc.viewState, view: view ?? doc.viewState.view });
  return doc !== undefined;
}

export function offerOwnWork(workspace: Workspace, id: string | undefined): void {
  if (docWithId(workspace, id)?.keeping !== 'own') return;
  notify(workspace, 'This is the lesson’s experiment. Yours is as you left it.', {
    action: { label: 'Back to my experiment', run: () => returnTo(workspace, id, 'explore') },
  });
}

/** What a view's tab does. Until one run of a race is edited, the tab that the race was in leads back to it. */
export function goToView(workspace: Workspace, view: ViewState['view']): void {
  const { viewState, parent } = workspace.doc.getState();
  if (!viewState.lesson && docWithId(workspace, parent)?.viewState.view === view) returnTo(workspace, parent);
  else setViewState(workspace, { view });
  if (viewState.lesson && viewState.view === 'lessons' && view !== 'lessons') offerOwnWork(workspace, parent);
}
