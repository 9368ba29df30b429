import { PAGE_LIMITS } from '../core/limits.ts';
import { runStudy } from '../core/steps/run.ts';
import { hasTrialsToRun } from '../core/steps/schedule.ts';
import { turnGiver } from '../core/steps/turns.ts';
import type { Step, Study } from '../core/study/study.ts';
import type { Trial } from '../core/study/trial.ts';
import type { Experiment } from '../experiment/experiment.ts';
import { loadObjective, reviewBest } from '../objectives/registry.ts';
import { supplyTable } from '../objectives/xgboost/own/supply.ts';
import type { DataTable } from '../objectives/xgboost/own/table.ts';
import { current } from './mirror.ts';
import { Outbox } from './outbox.ts';
import { type Listener, teller } from './progress.ts';

/** What has happened since the page last heard. */
export interface RunNews {
  steps: Step[];
  /** New trials, and running ones that have finished. */
  trials: Trial[];
  /** How far a slow trial is. */
  doing?: string;
}

let stopping = false;

class Stopped extends Error {}

/** Gathers what changes in the mirrored experiment, and tells the page of it. */
function reporter(listener: Listener<RunNews>) {
  let { steps } = current();
  let doing: string | undefined;
  let hearing = false;
  const giveTurn = turnGiver();
  const outbox = new Outbox((trials) => listener({ steps, trials, doing }));
  const news = (): RunNews => ({ steps, trials: outbox.take(), doing });
  // A page that is slow to draw gets fewer and larger batches, not a backlog.
  const tell = teller(async (batch: RunNews) => {
    hearing = true;
    await listener(batch);
    hearing = false;
  });
  return {
    onChange(study: Study, trial?: Trial): void {
      steps = study.steps;
      if (trial) outbox.add(trial);
    },
    /** Sends the news and lets the page's messages in, now and then. Says whether one of them was Stop. */
    async breathe(work = doing): Promise<boolean> {
      await giveTurn();
      if (outbox.isFull) await outbox.send();
      const isNews = !outbox.isEmpty || work !== doing;
      doing = work;
      if (!stopping && !hearing && isNews) tell(news);
      return stopping;
    },
    finish: () => outbox.send(),
  };
}

/**
 * Runs the mirrored experiment until it has `until` trials or nothing is left. Then, or in place of that, the best
 * trial is reviewed. `table` is the user's data, if it trains on such.
 */
export async function run(
  until: number | 'review',
  table: DataTable | undefined,
  listener: Listener<RunNews>,
): Promise<void> {
  const { onChange, breathe, finish } = reporter(listener);
  let study = current();
  stopping = false;
  supplyTable(table);
  try {
    if (until !== 'review') {
      study = await runStudy<Experiment>(
        study,
        await loadObjective(study, (work) => breathe(`This trial: ${work}`)),
        {
          onChange,
          limits: PAGE_LIMITS,
          shouldStop: async ({ trials }) => trials.length >= until || (await breathe()),
        },
      );
      if (stopping || hasTrialsToRun(study)) return;
    }
    const reviewed = await reviewBest(study, async (work) => {
      if (await breathe(`Scoring ${work}`)) throw new Stopped();
    });
    if (reviewed) onChange(study, reviewed);
  } catch (error) {
    if (!(error instanceof Stopped)) throw error;
  } finally {
    await finish();
  }
}

export function stopRun(): void {
  stopping = true;
}
