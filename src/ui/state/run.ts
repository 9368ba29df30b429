import { create } from 'zustand';
import { isLarge } from '../../core/cost/size.ts';
import { isSame, keepingUnchanged, withLabelsOf } from '../../experiment/compare.ts';
import { isCheap } from '../../experiment/cost.ts';
import { trialsLeft } from '../../experiment/edits.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import type { Place } from '../../experiment/place.ts';
import { ownDataOf } from '../../objectives/xgboost/definition.ts';
import type { RunNews } from '../../worker/runner.ts';
import { type Doc, keepingOf, newDoc } from './doc.ts';
import { notify } from './notices.ts';
import { inPageWords } from './page-words.ts';
import { open, useDoc } from './store.ts';
import { tableFor } from './training-data.ts';
import { Killed } from './workers/bridge.ts';
import { runWorker } from './workers/workbench.ts';

export interface ActiveRun {
  /** The trial count at the start, and at most at the end (Infinity if only a clock or the space ends it). */
  from: number;
  to: number;
  stopping: boolean;
  doing?: string;
}

export const useRun = create<{ run?: ActiveRun }>(() => ({}));

// Long enough for a slow trial to finish and be kept; after that the worker is taken to be stuck.
const STOP_GRACE_MS = 4000;

let runs = 0;

/** Ends the run at once. The trials that it has handed over stay. Returns it, if there was one. */
export function abandonRun(): ActiveRun | undefined {
  const { run } = useRun.getState();
  if (!run) return undefined;
  runs++;
  runWorker.kill();
  useRun.setState({ run: undefined });
  return run;
}

useDoc.subscribe(({ opening }, before) => {
  if (opening !== before.opening && abandonRun() && before.keeping !== 'no')
    notify('The run of the experiment that was open has stopped. Its trials so far are kept.');
});

function isSameSteps(steps: Experiment['steps']): boolean {
  const { experiment } = useDoc.getState();
  return isSame(withLabelsOf({ ...experiment, steps }, experiment).steps, experiment.steps);
}

/** Takes in what the run has done. The labels may have been edited since it began. */
function appendTrials({ steps, trials: changed, doing }: RunNews): void {
  const { run } = useRun.getState();
  if (run && run.doing !== doing) useRun.setState({ run: { ...run, doing } });
  if (changed.length === 0 && isSameSteps(steps)) return;
  useDoc.setState(({ experiment: before, place, revision, keeping }): Partial<Doc> => {
    const trials = changed.length > 0 ? [...before.trials] : before.trials;
    for (const trial of changed) trials[trial.number] = trial;
    const experiment = withLabelsOf(
      { ...before, steps: keepingUnchanged(before.steps, steps), trials },
      before,
    );
    return {
      experiment,
      revision: revision + 1,
      keeping: keeping === 'no' ? keepingOf(experiment, place) : keeping,
      storedAs: undefined,
    };
  });
}

/** Runs what is left of the steps, or until there are `until` trials. Trials reach the store as they finish. */
export async function startRun(until: number | 'review' = Infinity): Promise<void> {
  abandonRun();
  const id = ++runs;
  const { experiment } = useDoc.getState();
  const data = ownDataOf(experiment);
  const table = data && (await tableFor(data));
  if (data && (!table || id !== runs || useDoc.getState().experiment !== experiment)) return;
  const from = experiment.trials.length;
  const to = until === 'review' ? from : Math.min(until, from + trialsLeft(experiment));
  useRun.setState({ run: { from, to, stopping: false } });
  try {
    await runWorker.about(experiment, (api, hear) => api.run(until, table, hear(appendTrials)));
  } catch (error) {
    if (!(error instanceof Killed)) notify(`The run stopped: ${inPageWords(error)}`, { tone: 'error' });
  }
  if (id !== runs) return;
  useRun.setState({ run: undefined });
  if (isLarge(useDoc.getState().experiment.trials)) runWorker.kill();
}

/** Every finished trial is kept, and the run can go on later. */
export function stopRun(): void {
  const { run } = useRun.getState();
  if (!run) return;
  const id = runs;
  useRun.setState({ run: { ...run, stopping: true } });
  runWorker.call((api) => api.stopRun()).catch(() => undefined);
  setTimeout(() => id === runs && abandonRun(), STOP_GRACE_MS);
}

/** Opens a plan, and runs it at once where that is cheap. */
export async function openAndRun(experiment: Experiment, place: Place, parent?: string): Promise<void> {
  open(newDoc(experiment, place, { parent }));
  if (isCheap(experiment, trialsLeft(experiment))) await startRun();
}
