import { PAGE_LIMITS } from '../core/limits.ts';
import { runStudy } from '../core/steps/run.ts';
import { hasTrialsToRun } from '../core/steps/schedule.ts';
import type { Delta } from '../experiment/delta.ts';
import type { Experiment } from '../experiment/experiment.ts';
import { loadObjective, reviewBest } from '../objectives/registry.ts';
import type { DataTable } from '../objectives/xgboost/own/table.ts';
import { current } from './mirror.ts';
import { Feed, type Listener } from './progress.ts';

/** What has happened since the page last heard. */
export interface RunNews {
  delta: Delta;
  /** How far a slow trial is. */
  doing?: string;
}

// A worker has one run at a time.
let stopping = false;

class Stopped extends Error {}

/**
 * Runs the mirrored experiment until it has `until` trials or nothing is left. Then, or in place of that, the best
 * trial is reviewed. `table` is the user's data, if it trains on such.
 */
export async function run(
  until: number | 'review',
  table: DataTable | undefined,
  listener: Listener<RunNews>,
): Promise<void> {
  let study = current();
  let doing: string | undefined;
  const feed = new Feed((delta) => listener({ delta, doing }), study.trials);
  const reportAndHearStop = async (work = doing): Promise<boolean> => {
    doing = work;
    await feed.offer(study);
    return stopping;
  };
  stopping = false;
  try {
    if (until !== 'review') {
      const objective = await loadObjective(study, {
        table,
        pause: (work) => reportAndHearStop(`This trial: ${work}`),
      });
      study = await runStudy<Experiment>(study, objective, {
        onChange(changed) {
          study = changed;
        },
        limits: PAGE_LIMITS,
        shouldStop: async ({ trials }) => trials.length >= until || (await reportAndHearStop()),
      });
      if (stopping || hasTrialsToRun(study)) return;
    }
    const reviewed = await reviewBest(study, {
      table,
      async pause(work) {
        if (await reportAndHearStop(`Scoring ${work}`)) throw new Stopped();
      },
    });
    if (reviewed) study = { ...study, trials: study.trials.with(reviewed.number, reviewed) };
  } catch (error) {
    if (!(error instanceof Stopped)) throw error;
  } finally {
    await feed.send(study);
  }
}

export function stopRun(): void {
  stopping = true;
}
