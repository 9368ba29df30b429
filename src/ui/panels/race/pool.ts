import { type Race, runCost } from '../../../analysis/race/race.ts';
import { experimentOfRun, type Run } from '../../../analysis/race/run.ts';
import { InputError } from '../../../core/errors.ts';
import { WORK_LIMITS } from '../../../core/limits.ts';
import { clamp } from '../../../core/maths.ts';
import { ownDataOf } from '../../../objectives/xgboost/definition.ts';
import type { RaceApi } from '../../../worker/race.worker.ts';
import { WorkerBridge } from '../../../workspace/bridge.ts';
import { tableFor } from '../../../workspace/training-data.ts';
import type { Workspace } from '../../../workspace/workspace.ts';

const MOST_WORKERS = 8;
/** Each worker that trains on more than this takes hundreds of megabytes. */
const LARGE_CELLS = 200_000;
// With runs waiting in its queue, a worker stays busy while the page is drawing.
const MOST_QUEUED = 6;

export interface Job {
  lane: number;
  seed: number;
}

interface PoolListener {
  onTrials(job: Job, trials: number): void;
  onRun(job: Job, run: Run): void;
}

const spawn = (): Worker =>
  new Worker(new URL('../../../worker/race.worker.ts', import.meta.url), { type: 'module' });

/** Shares the jobs, in order, among a worker per core. Aborting kills the workers, and rejects with `Killed`. */
export async function runJobs(
  workspace: Workspace,
  race: Race,
  jobs: readonly Job[],
  listener: PoolListener,
  signal: AbortSignal,
): Promise<void> {
  const data = ownDataOf(race.lanes[0].experiment);
  const table = data && (await tableFor(workspace, data));
  if (data && !table) throw new InputError(`a race needs ${data.file}`);
  const most = data && data.rows * data.columns.length > LARGE_CELLS ? 2 : MOST_WORKERS;
  // Together the workers hold no more than one study may.
  const fitting = Math.floor(WORK_LIMITS.bytes / Math.max(...race.lanes.map((lane) => runCost(lane).bytes)));
  const size = Math.min(navigator.hardwareConcurrency, clamp(fitting, 1, most), jobs.length);
  const workers = Array.from({ length: size }, () => new WorkerBridge<RaceApi>(spawn));
  const kill = (): void => {
    for (const worker of workers) worker.kill();
  };
  const { checkpoints, epochs } = race;
  let next = 0;
  const feed = async (worker: WorkerBridge<RaceApi>): Promise<void> => {
    while (next < jobs.length && !signal.aborted) {
      const job = jobs[next++];
      const plan = experimentOfRun(race, job.lane, job.seed);
      const onTrials = (trials: number): void => listener.onTrials(job, trials);
      listener.onRun(
        job,
        await worker.call((api, hear) => api.run(plan, { checkpoints, epochs }, table, hear(onTrials))),
      );
    }
  };
  // A few slow runs must not queue behind one another while another worker is idle.
  const queued = clamp(Math.floor(jobs.length / size / 10), 1, MOST_QUEUED);
  signal.addEventListener('abort', kill);
  try {
    await Promise.all(Array.from({ length: size * queued }, (_, turn) => feed(workers[turn % size])));
  } finally {
    next = jobs.length;
    kill();
  }
}
