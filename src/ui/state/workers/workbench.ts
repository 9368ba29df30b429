import { isLarge } from '../../../core/cost/size.ts';
import type { Trial } from '../../../core/study/trial.ts';
import { furthestReport } from '../../../core/study/trial.ts';
import type { Experiment } from '../../../experiment/experiment.ts';
import type { WorkbenchApi } from '../../../worker/workbench.worker.ts';
import { useDoc } from '../store.ts';
import { ExperimentWorker } from './experiment-worker.ts';

const spawn = (): Worker =>
  new Worker(new URL('../../../worker/workbench.worker.ts', import.meta.url), { type: 'module' });

/** A sampler reads no other report, and a study may have millions. */
function withFurthestReport(trial: Trial): Trial {
  const furthest = furthestReport(trial);
  return furthest ? { ...trial, intermediate: [furthest] } : trial;
}

// Three instances, so that neither a run nor a slow map holds up the plot under the pointer.
export const runWorker = new ExperimentWorker<WorkbenchApi>(spawn);
export const decisionWorker = new ExperimentWorker<WorkbenchApi>(spawn, withFurthestReport);
export const mapWorker = new ExperimentWorker<WorkbenchApi>(spawn, withFurthestReport);

/** The plots of a large study share one copy of it and one explanation. */
export const sideWorkerFor = ({ trials }: Experiment): ExperimentWorker<WorkbenchApi> =>
  isLarge(trials) ? decisionWorker : mapWorker;

// A decision in a huge study can take a long time, and the next experiment should not wait for it.
useDoc.subscribe(({ opening, experiment }, before) => {
  if (opening === before.opening) return;
  for (const worker of [decisionWorker, mapWorker]) if (worker.busy) worker.kill();
  // A large study needs the memory of those that it does not use.
  if (isLarge(experiment.trials)) for (const worker of [runWorker, mapWorker]) worker.kill();
});
