import { counted } from '../core/format.ts';
import { parseDelta } from '../experiment/delta.ts';
import type { Experiment } from '../experiment/experiment.ts';
import { baseOf, grewInto, withFollowed } from '../experiment/follow.ts';
import { blankExperiment } from '../experiment/readiness.ts';
import type { ViewState } from '../experiment/view-state.ts';
import type { Update } from '../formats/following.ts';
import { type Doc, type Follows, isAwaiting, keepingOf, newDoc } from './doc.ts';
import { open, openDoc, putDoc, returnTo, type Snapshot } from './documents.ts';
import { notify } from './notices.ts';
import type { Workspace } from './workspace.ts';

/** Puts a document in the place of an open one that has had nothing to show. The views begin anew. */
function fill(workspace: Workspace, doc: Doc): void {
  workspace.doc.setState(({ id, opening }) => ({ ...openDoc({ ...doc, id }), opening: opening + 1 }));
}

/** Opens a document for a study of the served storage; without a name, for the one that the command means. */
export function awaitStudy(
  workspace: Workspace,
  chosen: string | undefined,
  viewState: ViewState = { view: 'study' },
): void {
  const doc = newDoc(blankExperiment(), viewState, { follows: { chosen } });
  if (isAwaiting(openDoc(workspace.doc.getState()))) fill(workspace, doc);
  else open(workspace, doc);
}

/** The results that the storage no longer has stay in a document of their own. */
function moveOn(
  workspace: Workspace,
  doc: Doc,
  experiment: Experiment,
  follows: Follows,
  source: string,
): void {
  putDoc(workspace, { ...doc, follows: undefined });
  open(workspace, newDoc(experiment, { view: doc.viewState.view }, { follows }));
  const earlier = counted(doc.experiment.trials.length, 'trial');
  notify(
    workspace,
    `The study in ${source} was replaced by this one. The earlier study is kept, with its ${earlier}.`,
    {
      tone: 'warning',
      until: 'opening',
      action: { label: 'Show it', run: () => returnTo(workspace, doc.id) },
    },
  );
}

/** It is no edit: the view state stays, and Undo takes back the user's changes but none of the new trials. */
function grow(
  workspace: Workspace,
  doc: Doc,
  before: Experiment,
  after: Experiment,
  follows: Follows,
): boolean {
  const experiment = workspace.run.getState().run ? undefined : withFollowed(doc.experiment, before, after);
  if (!experiment) return false;
  const moved = (viewState: ViewState): ViewState =>
    typeof viewState.step === 'number' && viewState.step >= before.steps.length
      ? { ...viewState, step: viewState.step + after.steps.length - before.steps.length }
      : viewState;
  const grown = (snapshot: Snapshot): Snapshot => {
    const then = snapshot.id === doc.id && snapshot.experiment;
    const now = then && withFollowed(then, before, after);
    return now ? { ...snapshot, experiment: now, viewState: moved(snapshot.viewState) } : snapshot;
  };
  workspace.doc.setState(({ past, future }) => ({
    experiment,
    follows,
    viewState: moved(doc.viewState),
    revision: doc.revision + 1,
    past: past.map(grown),
    future: future.map(grown),
  }));
  return true;
}

/** Brings the open document up to date. False, with nothing changed, if the user's own changes are in the way. */
export function takeUpdate(workspace: Workspace, { source, delta, revision }: Update): boolean {
  const doc = openDoc(workspace.doc.getState());
  if (!doc.follows || !delta) return true;
  const { chosen, base } = doc.follows;
  const after = parseDelta(base?.trials ?? [], delta);
  const follows = { chosen, base: after, since: revision };
  if (isAwaiting(doc)) {
    fill(workspace, { ...doc, experiment: after, follows, keeping: keepingOf(after, doc.viewState) });
    return true;
  }
  if (grewInto(base ?? doc.experiment, after))
    return grow(workspace, doc, base ?? baseOf(doc.experiment, after), after, follows);
  moveOn(workspace, doc, after, follows, source);
  return true;
}
