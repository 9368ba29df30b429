import type { Experiment } from '../../../experiment/experiment.ts';
import type { ReportApi } from '../../../worker/report.worker.ts';
import { isFollowing } from '../../state/doc.ts';
import { useDoc } from '../../state/store.ts';
import { ExperimentWorker } from '../../state/workers/experiment-worker.ts';
import { decisionWorker } from '../../state/workers/workbench.ts';

export async function writeReport(experiment: Experiment): Promise<string[]> {
  const isFollowed = isFollowing(useDoc.getState());
  const worker = new ExperimentWorker<ReportApi>(
    () => new Worker(new URL('../../../worker/report.worker.ts', import.meta.url), { type: 'module' }),
  );
  // Two workers with a large study would be too much memory.
  decisionWorker.release();
  try {
    return [await worker.about(experiment, (api) => api.report(isFollowed))];
  } finally {
    worker.kill();
  }
}
