import { messageOf } from '../../core/errors.ts';
import { hasTrialsToRun } from '../../core/steps/schedule.ts';
import { turnGiver } from '../../core/steps/turns.ts';
import type { Trial } from '../../core/study/trial.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import type { Pause } from '../../objectives/definition.ts';
import { reviewBest } from '../../objectives/registry.ts';
import { TASKS } from '../../objectives/xgboost/datasets.ts';
import { ownDataOf, xgboostOf } from '../../objectives/xgboost/definition.ts';
import { heldOutOf, heldOutSentence, heldOutTable } from '../../objectives/xgboost/own/held-out.ts';
import type { DataTable } from '../../objectives/xgboost/own/table.ts';
import { modelAsPython } from '../../objectives/xgboost/python.ts';
import { showStatus, table, tell } from '../terminal.ts';

const LOG_EVERY_MILLISECONDS = 15_000;

/** Watches over training on the user's data, where one trial can take minutes: shows it, and lets Ctrl-C end it. */
export class Training {
  private readonly giveTurn = turnGiver();
  private loggedAt = performance.now();
  private isOver = false;

  constructor(
    readonly dataPath?: string,
    readonly table?: DataTable,
  ) {}

  readonly pause: Pause = async (work) => {
    await this.giveTurn();
    if (this.isOver) throw new Error('the run has stopped');
    if (process.stderr.isTTY) showStatus(`  training: ${work}`);
    else if (performance.now() - this.loggedAt > LOG_EVERY_MILLISECONDS) {
      this.loggedAt = performance.now();
      tell(`  training: ${work}`);
    }
  };

  /** A finished study, with its best trial scored on held-out rows. */
  readonly review = async (study: Experiment): Promise<Experiment> => {
    try {
      const best = hasTrialsToRun(study) ? undefined : await reviewBest(study, this);
      return best ? { ...study, trials: study.trials.with(best.number, best) } : study;
    } catch (error) {
      if (!this.isOver) tell(`There is no score on held-out rows: ${messageOf(error)}.`);
      return study;
    }
  };

  end(): void {
    this.isOver = true;
  }
}

/** For a study on the user's data: what tuning was worth, and the best trial as Python. */
export function tunedModelLines(experiment: Experiment, best: Trial, data?: DataTable): string[] | undefined {
  const [model, own] = [xgboostOf(experiment), ownDataOf(experiment)];
  if (!model || !own) return undefined;
  const scores = heldOutOf(best);
  const comparison = scores
    ? [`The ${TASKS[own.task].metric}:`, table(heldOutTable(best, scores)), heldOutSentence(scores)]
    : ['It has no score on held-out rows yet; that comes when the plan ends.'];
  return ['', ...comparison, '', '# As Python', modelAsPython(model, experiment.seed, best, data).trimEnd()];
}
