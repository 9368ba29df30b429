import { InputError } from '../core/errors.ts';
import { listed } from '../core/format.ts';
import { withFloatsKept } from '../core/study/floats.ts';
import {
  changeName,
  isSame,
  isSameSearch,
  keepingUnchanged,
  lossesIn,
  withLabelsOf,
} from '../experiment/compare.ts';
import { isCheap } from '../experiment/cost.ts';
import { trialsLeft, unfinishedTrials } from '../experiment/edits.ts';
import type { Experiment } from '../experiment/experiment.ts';
import { parseExperiment } from '../experiment/schema.ts';
import type { ViewState } from '../experiment/view-state.ts';
import { objectiveProblems } from '../objectives/registry.ts';
import { type Doc, isPassing, newDoc, touched, type Viewed, withVersion } from './doc.ts';
import {
  type Documents,
  docWithId,
  nextIn,
  type Objection,
  openDoc,
  remembering,
  type Snapshot,
  showing,
  viewStateAfter,
  viewStateIn,
} from './documents.ts';
import { type Notice, notify } from './notices.ts';
import { inPageWords } from './page-words.ts';
import { abandonRun, startRun } from './run.ts';
import type { Workspace } from './workspace.ts';

const NOTICE = 'edit';

export type Change = (experiment: Experiment) => Experiment;

export interface EditOptions {
  gesture?: symbol;
  viewState?: Partial<ViewState> | ((after: Experiment) => Partial<ViewState>);
  /** Names the edit in a notice and a version, as in "the branch at trial 20". */
  name?: string;
  /** It replaces work of the user's, other than trials, which is kept as a version too. */
  replaces?: boolean;
  /** Runs on until there are this many trials, or for the `next` one. `again` makes up those set aside, if that is cheap. */
  run?: number | 'next' | 'again';
  /** Opens the edit's notice, which goes on with whatever the edit set aside or stopped. */
  says?(after: Experiment): string;
  /** Ends that notice, and keeps it on show. */
  warning?: string;
}

/** The changed experiment if it passes every check, with all that is unchanged being the same objects. */
function checked(before: Experiment, change: Change): Experiment {
  const { trials, ...plan } = withFloatsKept(before, change(before));
  const bare = { ...before, trials: [] };
  const parsed = keepingUnchanged(bare, parseExperiment(plan));
  // A plan that arrived with a fault must stay editable, or it could never be fixed.
  const [fault] = objectiveProblems(parsed);
  if (fault && objectiveProblems(before).length === 0) throw new InputError(fault.message);
  const sameTrials = trials === before.trials || trials.length + before.trials.length === 0;
  if (parsed === bare && sameTrials) return before;
  return { ...parsed, trials: sameTrials ? before.trials : trials };
}

/** A lesson's experiment that is changed outside its lesson becomes a copy of the user's own. */
function ownDoc(workspace: Workspace): Doc {
  const { experiment, viewState, opening, id } = workspace.doc.getState();
  if (viewState.lesson && viewState.view !== 'lessons') {
    const copy = newDoc(experiment, { ...viewState, lesson: undefined });
    // To the views it is still the same study, so a drag goes on.
    workspace.doc.setState({
      ...showing(workspace, copy),
      opening,
      ...remembering(workspace, { id, viewState }),
    });
  }
  return openDoc(workspace.doc.getState());
}

interface Transition extends Pick<EditOptions, 'replaces' | 'says' | 'warning'>, Viewed {
  name: string;
  /** What it takes from the study, as `lossesIn` words it. */
  losses: string[];
  /** Whether the run, if any, would go on with another search than it began. */
  searches: boolean;
  wayBack: Notice['action'];
}

/** The only way in which the user changes a document. It alone sets trials aside or stops a run, and says so. */
function commit(workspace: Workspace, doc: Doc, next: Transition, history: Partial<Documents>): void {
  const { experiment, viewState, name, losses, warning } = next;
  const stopped = next.searches && abandonRun(workspace);
  const keepsVersion = losses.length > 0 || next.replaces;
  const kept = keepsVersion ? withVersion(doc, name) : doc;
  workspace.doc.setState({ ...touched({ ...kept, experiment, viewState }), ...history });

  if (viewState.lesson && next.replaces) return;
  const effects = stopped ? ['stopped the run', ...losses] : losses;
  const { saving } = workspace;
  const isSaved = keepsVersion && !isPassing(viewState) && saving && !saving.status.getState().problem;
  const sentences = [
    next.says?.(experiment),
    effects.length > 0 && `${name[0].toUpperCase()}${name.slice(1)} ${listed(effects)}.`,
    isSaved && 'The earlier version is in Saved.',
    warning,
  ];
  const text = sentences.filter(Boolean).join(' ');
  if (text) notify(workspace, text, { id: NOTICE, tone: warning ? 'warning' : 'info', action: next.wayBack });
}

/** How many trials a study that starts again should get back: all that it had, or was about to have. */
function countToMakeUp(workspace: Workspace, before: Experiment, after: Experiment): number | undefined {
  const wanted = workspace.run.getState().run?.to ?? before.trials.length;
  const whole = after.trials.length + trialsLeft(after);
  const count =
    before.trials.length > 0 && trialsLeft(before) === 0 && isCheap(after, whole) ? whole : wanted;
  return count > after.trials.length - unfinishedTrials(after) && isCheap(after, count) ? count : undefined;
}

/**
 * Makes one change, with one notice and one undo, or says why not. `change` is pure, and may throw an
 * `InputError`. All that one action of the user's does goes into one call.
 */
export function edit(workspace: Workspace, change: Change, options: EditOptions = {}): Objection {
  const state = workspace.doc.getState();
  const before = state.experiment;
  let experiment: Experiment;
  try {
    experiment = checked(before, change);
  } catch (error) {
    if (error instanceof InputError) return inPageWords(error);
    throw error;
  }
  const { gesture, run, name = changeName(before, experiment) } = options;
  const moved = typeof options.viewState === 'function' ? options.viewState(experiment) : options.viewState;
  const searches = (run !== undefined && run !== 'again') || !isSameSearch(before, experiment);
  if (experiment === before && !searches && isSame(state.viewState, { ...state.viewState, ...moved })) return;

  const doc = ownDoc(workspace);
  const asked = run === 'next' ? experiment.trials.length + 1 : run;
  const until =
    asked !== 'again' ? asked : searches ? countToMakeUp(workspace, before, experiment) : undefined;
  // A run that is taken up again at once has not stopped.
  if (until !== undefined) abandonRun(workspace);
  const viewState = {
    ...viewStateAfter(doc, { experiment, viewState: { ...doc.viewState, ...moved } }),
    ...moved,
  };
  const shown = doc.viewState.suggestions?.at(0)?.id;
  const snapshot: Snapshot = {
    id: doc.id,
    viewState: doc.viewState,
    experiment: before,
    labelsOnly: !searches,
    retitled: experiment.title !== before.title,
    replaces: viewState.lesson && options.replaces,
    settled: shown === viewState.suggestions?.at(0)?.id ? undefined : shown,
  };
  const losses = searches ? lossesIn(before, experiment) : [];
  const wayBack = { label: 'Undo', run: () => undo(workspace) };
  const continues = gesture !== undefined && gesture === state.gesture;
  commit(
    workspace,
    doc,
    { ...options, experiment, viewState, name, losses, searches, wayBack },
    { gesture, ...(!continues && remembering(workspace, snapshot)) },
  );
  if (until !== undefined) void startRun(workspace, until);
  return undefined;
}

/** What `edit` would show, without making the change. Undefined if it would be refused. */
export function previewOf(
  workspace: Workspace,
  change: Change,
  moved: Partial<ViewState>,
): Viewed | undefined {
  const state = workspace.doc.getState();
  try {
    const experiment = checked(state.experiment, change);
    return {
      experiment,
      viewState: viewStateAfter(state, { experiment, viewState: { ...state.viewState, ...moved } }),
    };
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** For a button, a menu item or a click on a plot, which has no field to show a refusal at. */
export function showObjection(
  workspace: Workspace,
  objection: Objection,
  opening = 'That would not work',
): void {
  if (objection) notify(workspace, `${opening}: ${objection}.`, { id: NOTICE, tone: 'warning' });
}

export function tryEdit(workspace: Workspace, change: Change, options?: EditOptions): void {
  showObjection(workspace, edit(workspace, change, options));
}

/** Keeps formulas that are being typed with the document. The editor has its own undo for them. */
export function setDraft(workspace: Workspace, draft: ViewState['draft']): void {
  const doc = ownDoc(workspace);
  workspace.doc.setState(touched({ ...doc, viewState: { ...doc.viewState, draft } }));
}

/** The user may be trying a suggestion already, so Undo and Redo drop none but one that is `settled` again. */
function suggestionsAfter(now: ViewState, then: ViewState, settled?: string): ViewState['suggestions'] {
  const restored = then.suggestions ?? [];
  const known = new Set([settled, ...restored.map(({ id }) => id)]);
  const all = [...restored, ...(now.suggestions ?? []).filter(({ id }) => !known.has(id))];
  return all.length > 0 ? all : undefined;
}

function travel(workspace: Workspace, from: 'past' | 'future', to: 'past' | 'future'): void {
  const state = workspace.doc.getState();
  const target = nextIn(state, from);
  const doc = docWithId(workspace, target?.id);
  if (!target || !doc) return;
  const now = {
    ...target,
    id: state.id,
    viewState: state.viewState,
    experiment: target.experiment && state.experiment,
  };
  const history = { [from]: state[from].slice(0, -1), [to]: [...state[to], now], gesture: undefined };
  const viewState = viewStateIn(doc, target.viewState);
  if (!target.experiment) {
    const shown = doc.id === state.id ? { viewState } : showing(workspace, { ...doc, viewState });
    workspace.doc.setState({ ...shown, ...history });
    return;
  }
  const { title } = target.retitled ? target.experiment : doc.experiment;
  const restored = target.labelsOnly ? withLabelsOf(doc.experiment, target.experiment) : target.experiment;
  const experiment = { ...restored, title };
  const [name, wayBack] =
    from === 'past'
      ? ['undoing', { label: 'Redo', run: () => redo(workspace) }]
      : ['redoing', { label: 'Undo', run: () => undo(workspace) }];
  const suggestions = suggestionsAfter(doc.viewState, target.viewState, target.settled);
  const shown = {
    experiment,
    viewState: viewStateAfter(doc, { experiment, viewState: { ...viewState, suggestions } }),
  };
  const searches = !target.labelsOnly;
  // Undoing the addition of a step loses no work.
  const losses = searches ? lossesIn(doc.experiment, experiment, from === 'future') : [];
  commit(workspace, doc, { ...shown, name, losses, searches, wayBack, replaces: target.replaces }, history);
}

export const undo = (workspace: Workspace): void => travel(workspace, 'past', 'future');
export const redo = (workspace: Workspace): void => travel(workspace, 'future', 'past');
