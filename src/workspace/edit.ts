import { InputError } from '../core/errors.ts';
import {
  changeName,
  isSame,
  isSameSearch,
  keepingUnchanged,
  lossText,
  trialsLost,
  withLabelsOf,
} from '../experiment/compare.ts';
import { isCheap } from '../experiment/cost.ts';
import { trialsLeft } from '../experiment/edits.ts';
import type { Experiment } from '../experiment/experiment.ts';
import type { Place } from '../experiment/place.ts';
import { parseExperiment } from '../experiment/schema.ts';
import { objectiveProblems } from '../objectives/registry.ts';
import type { Viewed } from './doc.ts';
import { type Doc, isPassing, newDoc, touched, withVersion } from './doc.ts';
import {
  type Documents,
  docWithId,
  nextIn,
  type Objection,
  openDoc,
  placeAfter,
  placeIn,
  remembering,
  type Snapshot,
  showing,
} from './documents.ts';
import { type Notice, notify } from './notices.ts';
import { inPageWords } from './page-words.ts';
import { abandonRun, startRun } from './run.ts';
import type { Workspace } from './workspace.ts';

export type Change = (experiment: Experiment) => Experiment;

export interface EditOptions {
  gesture?: symbol;
  place?: Partial<Place>;
  /** Names the edit in a notice and a version, as in "the branch at trial 20". */
  name?: string;
  /** It replaces work of the user's, other than trials, which is kept as a version too. */
  replaces?: boolean;
  /** Runs on until there are this many trials, or `again` makes up those that were set aside if that is cheap. */
  run?: number | 'again';
}

/** The changed experiment if it passes every check, with all that is unchanged being the same objects. */
function checked(before: Experiment, change: Change): Experiment {
  const { trials, ...plan } = change(before);
  const bare = { ...before, trials: [] };
  const parsed = keepingUnchanged(bare, parseExperiment(plan));
  // A plan that arrived with a fault must stay editable, or it could never be mended.
  const [fault] = objectiveProblems(parsed);
  if (fault && objectiveProblems(before).length === 0) throw new InputError(fault.message);
  const sameTrials = trials === before.trials || trials.length + before.trials.length === 0;
  if (parsed === bare && sameTrials) return before;
  return { ...parsed, trials: sameTrials ? before.trials : trials };
}

/** A lesson's experiment that is changed outside its lesson becomes a copy of the user's own. */
function ownDoc(workspace: Workspace): Doc {
  const { experiment, place, opening, id } = workspace.doc.getState();
  if (place.lesson && place.view !== 'lessons') {
    const copy = newDoc(experiment, { ...place, lesson: undefined });
    // To the views it is still the same study, so a drag goes on.
    workspace.doc.setState({
      ...showing(workspace, copy),
      opening,
      ...remembering(workspace, { id, place }),
    });
  }
  return openDoc(workspace.doc.getState());
}

interface Transition extends Pick<EditOptions, 'replaces'> {
  experiment: Experiment;
  place: Place;
  name: string;
  stepsLost: number;
  /** Whether the run, if any, would go on with another search than it began. */
  searches: boolean;
  wayBack: Notice['action'];
}

/** The only way in which the user changes a document. It alone sets trials aside or stops a run, and says so. */
function commit(workspace: Workspace, doc: Doc, next: Transition, history: Partial<Documents>): void {
  const { experiment, name, searches } = next;
  const lost = searches ? lossText(trialsLost(doc.experiment, experiment).length, next.stepsLost) : '';
  const stopped = searches && abandonRun(workspace);
  const kept = lost || next.replaces ? withVersion(doc, name) : doc;
  const place = placeAfter(doc, next);
  workspace.doc.setState({ ...touched({ ...kept, experiment, place }), ...history });

  if (place.lesson && next.replaces) return;
  const isCorrection =
    experiment.trials.length === doc.experiment.trials.length && experiment.steps === doc.experiment.steps;
  const deeds = [
    stopped && 'stopped the run',
    lost && (isCorrection ? `changed the result of ${lost}` : `set aside ${lost}`),
  ]
    .filter(Boolean)
    .join(' and ');
  const { saving } = workspace;
  const isSaved = (lost || next.replaces) && !isPassing(place) && saving && !saving.status.getState().problem;
  const sentences = [
    deeds && `${name[0].toUpperCase()}${name.slice(1)} ${deeds}.`,
    isSaved && 'The earlier version is in Saved.',
  ];
  const text = sentences.filter(Boolean).join(' ');
  if (text) notify(workspace, text, { id: 'edit', action: next.wayBack });
}

/** How many trials a study that starts again should get back: all that it had, or was about to have. */
function countToMakeUp(workspace: Workspace, before: Experiment, after: Experiment): number {
  const wanted = workspace.run.getState().run?.to ?? before.trials.length;
  const whole = after.trials.length + trialsLeft(after);
  const count =
    before.trials.length > 0 && trialsLeft(before) === 0 && isCheap(after, whole) ? whole : wanted;
  return isCheap(after, count) ? count : 0;
}

/** Makes one undoable change, or says why not. `change` is pure, and may throw an `InputError`. */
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
  const runsOn = typeof options.run === 'number';
  if (experiment === before && !runsOn && isSame(state.place, { ...state.place, ...options.place })) return;

  const doc = ownDoc(workspace);
  const { gesture, replaces, name = changeName(before, experiment) } = options;
  const searches = runsOn || !isSameSearch(before, experiment);
  const toMakeUp = searches && options.run === 'again' ? countToMakeUp(workspace, before, experiment) : 0;
  const runs = runsOn || toMakeUp > experiment.trials.length;
  // A run that is taken up again at once has not stopped.
  if (runs) abandonRun(workspace);
  const snapshot: Snapshot = {
    id: doc.id,
    place: doc.place,
    experiment: before,
    labelsOnly: !searches,
    retitled: experiment.title !== before.title,
  };
  const place = { ...doc.place, ...options.place };
  const stepsLost = before.steps.length - experiment.steps.length;
  const continues = gesture !== undefined && gesture === state.gesture;
  commit(
    workspace,
    doc,
    {
      experiment,
      place,
      name,
      replaces,
      stepsLost,
      searches,
      wayBack: { label: 'Undo', run: () => undo(workspace) },
    },
    { gesture, ...(!continues && remembering(workspace, snapshot)) },
  );
  if (runs) void startRun(workspace, typeof options.run === 'number' ? options.run : toMakeUp);
  return undefined;
}

/** What `edit` would show, without making the change. Undefined if it would be refused. */
export function previewOf(workspace: Workspace, change: Change, moved: Partial<Place>): Viewed | undefined {
  const state = workspace.doc.getState();
  try {
    const experiment = checked(state.experiment, change);
    return { experiment, place: placeAfter(state, { experiment, place: { ...state.place, ...moved } }) };
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** For a button or a menu item, which has no field to show a refusal at. Says whether the edit was made. */
export function tryEdit(workspace: Workspace, change: Change, options?: EditOptions): boolean {
  const problem = edit(workspace, change, options);
  if (problem) notify(workspace, `That would not work: ${problem}.`, { id: 'edit', tone: 'warning' });
  return !problem;
}

/** Keeps formulas that are being typed with the document. The editor has its own undo for them. */
export function setDraft(workspace: Workspace, draft: Place['draft']): void {
  const doc = ownDoc(workspace);
  workspace.doc.setState(touched({ ...doc, place: { ...doc.place, draft } }));
}

function travel(workspace: Workspace, from: 'past' | 'future', to: 'past' | 'future'): void {
  const state = workspace.doc.getState();
  const target = nextIn(state, from);
  const doc = docWithId(workspace, target?.id);
  if (!target || !doc) return;
  const now = {
    ...target,
    id: state.id,
    place: state.place,
    experiment: target.experiment && state.experiment,
  };
  const history = { [from]: state[from].slice(0, -1), [to]: [...state[to], now], gesture: undefined };
  const place = placeIn(doc, target.place);
  if (!target.experiment) {
    const shown = doc.id === state.id ? { place } : showing(workspace, { ...doc, place });
    workspace.doc.setState({ ...shown, ...history });
    return;
  }
  const { title } = target.retitled ? target.experiment : doc.experiment;
  const restored = target.labelsOnly ? withLabelsOf(doc.experiment, target.experiment) : target.experiment;
  const [name, wayBack] =
    from === 'past'
      ? ['undoing', { label: 'Redo', run: () => redo(workspace) }]
      : ['redoing', { label: 'Undo', run: () => undo(workspace) }];
  const searches = !target.labelsOnly;
  commit(
    workspace,
    doc,
    { experiment: { ...restored, title }, place, name, stepsLost: 0, searches, wayBack },
    history,
  );
}

export const undo = (workspace: Workspace): void => travel(workspace, 'past', 'future');
export const redo = (workspace: Workspace): void => travel(workspace, 'future', 'past');
