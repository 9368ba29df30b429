import { InputError } from '../../core/errors.ts';
import { runStudy } from '../../core/steps/run.ts';
import { chainsOf, firstTrialOf } from '../../core/study/study.ts';
import { bestSoFar } from '../../core/study/trial.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { loadObjective } from '../../objectives/registry.ts';
import type { DataTable } from '../../objectives/xgboost/own/table.ts';
import { stepEnds } from './budgets.ts';
import type { Race } from './race.ts';

/** All that is kept of one entrant's run on one seed. The seed gives the trials back. */
export interface Run {
  /** The best feasible value. */
  best: number | null;
  /** The best feasible value so far at each of the race's checkpoints; NaN while there is none. */
  curve: Float64Array;
  /** Fewer than the budget when a grid or a climb ran out of points. */
  trials: number;
  /** Why the run could not go on. */
  halted?: string;
}

/** What an entrant runs on a seed, with no trials yet. */
export function experimentOfRun(race: Race, lane: number, seed: number): Experiment {
  return { ...race.lanes[lane].experiment, seed };
}

/** A step that ends early stands still until its budget is spent, so the next begins at the same place for all. */
function curveOf(
  plan: Experiment,
  { steps, trials }: Experiment,
  checkpoints: readonly number[],
): Float64Array {
  const starts = [
    ...chainsOf(steps).map(([step]) => firstTrialOf(trials, steps.indexOf(step))),
    trials.length,
  ];
  const bests = bestSoFar(trials, plan.directions);
  const ends = stepEnds(plan);
  let step = 0;
  return Float64Array.from(checkpoints, (spent) => {
    while (step < ends.length - 1 && ends[step] < spent) step++;
    const intoStep = spent - (ends[step - 1] ?? 0);
    const done = Math.min(starts[step] + intoStep, starts[step + 1]);
    return bests[done - 1]?.values?.[0] ?? Number.NaN;
  });
}

/** `onTrial` is called as each trial finishes. */
export async function runOnce(
  plan: Experiment,
  checkpoints: readonly number[],
  onTrial?: (done: number) => void,
  table?: DataTable,
): Promise<Run> {
  // Loaded for each run, because a trained model's folds depend on the seed.
  const objective = await loadObjective(plan, { table });
  let live = plan;
  let halted: string | undefined;
  try {
    await runStudy(plan, objective, {
      onChange: (study, trial) => {
        live = study;
        if (trial && trial.state !== 'running') onTrial?.(trial.number + 1);
      },
    });
  } catch (error) {
    // With no trial run, the fault is the plan's. Later it is this seed's bad luck, and the run counts as it stands.
    if (!(error instanceof InputError) || live.trials.length === 0) throw error;
    halted = error.message;
  }
  const curve = curveOf(plan, live, checkpoints);
  const last = curve[curve.length - 1];
  return { best: Number.isNaN(last) ? null : last, curve, trials: live.trials.length, halted };
}
