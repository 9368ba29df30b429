import { InputError } from '../../core/errors.ts';
import { LIMITS } from '../../core/limits.ts';
import type { Objective } from '../../core/steps/objective.ts';
import { type RunOptions, runStudy } from '../../core/steps/run.ts';
import { nextOpenStep } from '../../core/steps/schedule.ts';
import { chainsOf, firstTrialOf, plannedIndex } from '../../core/study/study.ts';
import { bestSoFar, type Trial } from '../../core/study/trial.ts';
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
  /** With equal epochs: how many it spent, and how many trials those paid for in each step. */
  paid?: { epochs: number; counts: number[] };
  /** Why the run could not go on. */
  halted?: string;
}

/** What a run needs to know of its race. */
export type Course = Pick<Race, 'checkpoints' | 'epochs'>;

/** What an entrant runs on a seed, with no trials yet. Its `run` tells how many trials equal epochs came to. */
export function experimentOfRun(race: Race, lane: number, seed: number, run?: Run): Experiment {
  const { experiment } = race.lanes[lane];
  const steps = experiment.steps.map((step, index) => ({
    ...step,
    trials: run?.paid?.counts[index] ?? step.trials,
  }));
  return { ...experiment, steps, seed };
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

/** A trial that fails before its first report still costs an epoch, so that every run ends. */
const epochsOf = ({ intermediate }: Trial): number => intermediate?.length || 1;

/** A trial counts once all its epochs have been paid for, so one that overruns the budget never does. */
function curveByEpochs({ trials, directions }: Experiment, checkpoints: readonly number[]): Float64Array {
  const bests = bestSoFar(trials, directions);
  let [done, spent] = [0, 0];
  return Float64Array.from(checkpoints, (allowed) => {
    while (done < trials.length && spent + epochsOf(trials[done]) <= allowed)
      spent += epochsOf(trials[done++]);
    return bests[done - 1]?.values?.[0] ?? Number.NaN;
  });
}

/** Runs each step until the epochs spent reach its end. What one step leaves unspent goes to the next. */
async function runOnEpochs(
  plan: Experiment,
  objective: Objective,
  ends: readonly number[],
  onChange: RunOptions<Experiment>['onChange'],
): Promise<void> {
  let study: Experiment = { ...plan, steps: plan.steps.map((step) => ({ ...step, trials: undefined })) };
  let [paid, spent] = [0, 0];
  const shouldStop = (live: Experiment): boolean => {
    const index = nextOpenStep(live) ?? 0;
    // Trials that may still be running are left out, so that the timing of workers changes nothing.
    const finished = Math.max(
      firstTrialOf(live.trials, index),
      live.trials.length + 1 - live.steps[index].workers,
    );
    while (paid < finished) spent += epochsOf(live.trials[paid++]);
    return spent >= ends[plannedIndex(live.steps, index)];
  };
  for (;;) {
    study = await runStudy(study, objective, { onChange, shouldStop });
    const index = nextOpenStep(study);
    if (index === undefined || study.trials.length >= LIMITS.trials) return;
    study = { ...study, steps: study.steps.with(index, { ...study.steps[index], ended: 'stopped' }) };
  }
}

/** As each trial finishes, `onTrial` is told how much of the budget has been spent. */
export async function runOnce(
  plan: Experiment,
  { checkpoints, epochs }: Course,
  onTrial?: (spent: number) => void,
  table?: DataTable,
): Promise<Run> {
  // Loaded for each run, because a trained model's folds depend on the seed.
  const objective = await loadObjective(plan, { table });
  let live = plan;
  let spent = 0;
  let halted: string | undefined;
  const onChange = (study: Experiment, trial?: Trial): void => {
    live = study;
    if (!trial || trial.state === 'running') return;
    spent += epochs ? epochsOf(trial) : 1;
    onTrial?.(spent);
  };
  try {
    await (epochs ? runOnEpochs(plan, objective, epochs, onChange) : runStudy(plan, objective, { onChange }));
  } catch (error) {
    // With no trial run, the fault is the plan's. Later it is this seed's bad luck, and the run counts as it stands.
    if (!(error instanceof InputError) || live.trials.length === 0) throw error;
    halted = error.message;
  }
  const curve = epochs ? curveByEpochs(live, checkpoints) : curveOf(plan, live, checkpoints);
  const last = curve[curve.length - 1];
  const run = { best: Number.isNaN(last) ? null : last, curve, trials: live.trials.length, halted };
  return epochs ? { ...run, paid: paidFor(live, checkpoints[checkpoints.length - 1]) } : run;
}

function paidFor({ steps, trials }: Experiment, budget: number): NonNullable<Run['paid']> {
  const counts = chainsOf(steps).map(() => 0);
  const planned = steps.map((_, index) => plannedIndex(steps, index));
  let spent = 0;
  for (const trial of trials) {
    spent += epochsOf(trial);
    if (spent <= budget) counts[planned[trial.step]]++;
  }
  return { epochs: Math.min(spent, budget), counts };
}
