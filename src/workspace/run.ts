import { clamp } from '../core/maths.ts';
import { isSame, keepingUnchanged, withLabelsOf } from '../experiment/compare.ts';
import { isCheap } from '../experiment/cost.ts';
import { withDelta } from '../experiment/delta.ts';
import { trialsLeft, unfinishedTrials } from '../experiment/edits.ts';
import type { Experiment } from '../experiment/experiment.ts';
import type { ViewState } from '../experiment/view-state.ts';
import { ownDataOf } from '../objectives/xgboost/definition.ts';
import type { RunNews } from '../worker/runner.ts';
import { Killed } from './bridge.ts';
import { keepingOf, newDoc } from './doc.ts';
import { open } from './documents.ts';
import { notify } from './notices.ts';
import { inPageWords } from './page-words.ts';
import { tableFor } from './training-data.ts';
import type { Workspace } from './workspace.ts';

export interface ActiveRun {
  id: symbol;
  /** The finished trials at the start, and at most at the end (Infinity if only a clock or the space ends it). */
  from: number;
  to: number;
  stopping: boolean;
  doing?: string;
}

// Long enough for a slow trial to finish and be kept; after that the worker is taken to be stuck.
const STOP_GRACE_MS = 4000;

/** Ends the run at once. The trials that it has handed over stay. Returns it, if there was one. */
export function abandonRun(workspace: Workspace): ActiveRun | undefined {
  const { run } = workspace.run.getState();
  if (!run) return undefined;
  workspace.workers.run.kill();
  workspace.run.setState({ run: undefined });
  return run;
}

const isActive = (workspace: Workspace, id: symbol): boolean => workspace.run.getState().run?.id === id;

/** Takes in what the run has done. The labels may have been edited since it began. */
function takeNews(workspace: Workspace, { delta, doing }: RunNews): void {
  const { run } = workspace.run.getState();
  if (run && run.doing !== doing) workspace.run.setState({ run: { ...run, doing } });
  const { experiment: before, viewState, revision, keeping } = workspace.doc.getState();
  const { steps, trials } = withDelta(before.trials, delta);
  const experiment = withLabelsOf(
    { ...before, steps: keepingUnchanged(before.steps, steps), trials },
    before,
  );
  if (trials === before.trials && isSame(experiment.steps, before.steps)) return;
  workspace.doc.setState({
    experiment,
    revision: revision + 1,
    keeping: keeping === 'no' ? keepingOf(experiment, viewState) : keeping,
  });
}

/** Runs what is left of the steps, or until there are `until` trials. Trials reach the store as they finish. */
export async function startRun(workspace: Workspace, until: number | 'review' = Infinity): Promise<void> {
  abandonRun(workspace);
  const { experiment } = workspace.doc.getState();
  const data = ownDataOf(experiment);
  const table = data && (await tableFor(workspace, data));
  if (data && (!table || workspace.run.getState().run || workspace.doc.getState().experiment !== experiment))
    return;
  const { length } = experiment.trials;
  const from = length - unfinishedTrials(experiment);
  const to = until === 'review' ? from : clamp(until, length, length + trialsLeft(experiment));
  const id = Symbol();
  workspace.run.setState({ run: { id, from, to, stopping: false } });
  try {
    await workspace.workers.run.about(experiment, (api, hear) =>
      api.run(
        until,
        table,
        hear((news) => takeNews(workspace, news)),
      ),
    );
  } catch (error) {
    if (!(error instanceof Killed))
      notify(workspace, `The run stopped: ${inPageWords(error)}`, { tone: 'error' });
  }
  if (isActive(workspace, id)) workspace.run.setState({ run: undefined });
}

/** Every finished trial is kept, and the run can go on later. */
export function stopRun(workspace: Workspace): void {
  const { run } = workspace.run.getState();
  if (!run) return;
  workspace.run.setState({ run: { ...run, stopping: true } });
  workspace.workers.run.call((api) => api.stopRun()).catch(() => undefined);
  setTimeout(() => isActive(workspace, run.id) && abandonRun(workspace), STOP_GRACE_MS);
}

/** Opens a plan, and runs it at once where that is cheap. */
export async function openAndRun(
  workspace: Workspace,
  experiment: Experiment,
  viewState: ViewState,
  parent?: string,
): Promise<void> {
  open(workspace, newDoc(experiment, viewState, { parent }));
  if (isCheap(experiment, trialsLeft(experiment))) await startRun(workspace);
}
