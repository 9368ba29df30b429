import { excessOf, roughTime } from '../../core/cost/allowance.ts';
import type { Cost } from '../../core/cost/estimate.ts';
import { InputError } from '../../core/errors.ts';
import { counted } from '../../core/format.ts';
import { WORK_LIMITS } from '../../core/limits.ts';
import { traitsOf } from '../../core/samplers/options.ts';
import { Refusal } from '../../core/schema/refusal.ts';
import { planProblems } from '../../core/steps/plan-problems.ts';
import type { Direction } from '../../core/study/trial.ts';
import { isSame } from '../../experiment/compare.ts';
import { costFromStart } from '../../experiment/cost.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import type { Entrant, RaceSetup } from '../../experiment/race-setup.ts';
import { epochEnds, epochsPerTrial, hasTimeLimit, stepEnds, withFixedBudgets } from './budgets.ts';

/** Curves keep about this many points, so a thousand seeds of long runs take a few megabytes per entrant. */
const CHECKPOINTS = 200;

/** For the cost alone: about how many more trials a pruner fits into the same epochs. */
const TRIALS_GAINED = 3;

/** A named plan, to be run on every seed. */
export interface Lane {
  name: string;
  experiment: Experiment;
}

/** A race that is ready to run: every step of every lane has its number of trials. */
export interface Race {
  lanes: Lane[];
  seeds: number;
  /** The first objective decides. */
  direction: Direction;
  /** With equal epochs: how many may be spent by the end of each step. The lanes' numbers of trials are then estimates. */
  epochs?: number[];
  /** The ascending counts, of trials or epochs, at which curves are read. The last is the whole budget. */
  checkpoints: number[];
  /** The counts after which the first lane begins a new step. */
  boundaries: number[];
  /** Whether the plan had time limits, which a race ignores. */
  timed: boolean;
}

export const unitOf = ({ epochs }: Race): 'epoch' | 'trial' => (epochs ? 'epoch' : 'trial');

/** What each entrant gets: `50 trials`. */
export const budgetText = (race: Race): string =>
  counted(race.checkpoints[race.checkpoints.length - 1], unitOf(race));

export function differByPruner(lanes: readonly Lane[]): boolean {
  const [first, ...others] = lanes.map(({ experiment }) => experiment.steps.map(({ pruner }) => pruner));
  return others.some((pruners) => !isSame(pruners, first));
}

/** Of one seed: at most, or if `pruned` at least. */
export function runCost({ experiment }: Lane, pruned = false): Cost {
  return costFromStart(
    experiment,
    experiment.steps.map(({ trials = 0 }) => trials),
    pruned,
  );
}

function requireAffordableRace(lanes: readonly Lane[], seeds: number): void {
  let seconds = 0;
  for (const lane of lanes) {
    const cost = runCost(lane, true);
    const excess = excessOf(cost);
    if (excess) throw new InputError(`the entrant "${lane.name}" cannot run: ${excess}`);
    seconds += seeds * cost.seconds;
  }
  if (seconds > WORK_LIMITS.seconds) {
    throw new InputError(
      `this race would take about ${roughTime(seconds)} of computing, and the limit is ${roughTime(WORK_LIMITS.seconds)}; use fewer seeds, entrants or trials`,
    );
  }
}

function withLikelyTrials({ name, experiment }: Lane, epochs: readonly number[]): Lane {
  const steps = experiment.steps.map((step, index) => {
    const inFull = (epochs[index] - (epochs[index - 1] ?? 0)) / (epochsPerTrial(experiment) ?? 1);
    return { ...step, trials: Math.ceil(inFull * (step.pruner ? TRIALS_GAINED : 1)) };
  });
  return { name, experiment: { ...experiment, budget: undefined, steps } };
}

function raceOfLanes(planned: Lane[], seeds: number, timed: boolean, epochs?: number[]): Race {
  const lanes = epochs ? planned.map((lane) => withLikelyTrials(lane, epochs)) : planned;
  requireAffordableRace(lanes, seeds);
  const ends = lanes.map(({ experiment }) => epochs ?? stepEnds(experiment));
  const budget = Math.max(...ends.map((own) => own[own.length - 1]));
  const boundaries = [...new Set(ends[0].slice(0, -1))].filter((end) => end > 0 && end < budget);
  const even = Array.from({ length: CHECKPOINTS }, (_, index) =>
    Math.ceil((budget * (index + 1)) / CHECKPOINTS),
  );
  const checkpoints = new Set([1, ...even, ...(boundaries.length < CHECKPOINTS ? boundaries : [])]);
  return {
    lanes,
    seeds,
    direction: lanes[0].experiment.directions[0],
    epochs,
    checkpoints: [...checkpoints].sort((a, b) => a - b),
    boundaries,
    timed,
  };
}

function requireObjective({ objective }: Experiment): void {
  if (objective) return;
  throw new InputError(
    'a race runs new trials, and this study has no objective to score them: its values came from outside. Give it a formula as its "objective"',
  );
}

function laneOf(plan: Experiment, { name, sampler, pruner, history, widen }: Entrant): Lane {
  const steps = plan.steps.map((step) => ({
    ...step,
    sampler: sampler ?? step.sampler,
    ...(pruner && { pruner: pruner.kind === 'none' ? undefined : pruner }),
    history: history ?? step.history,
    // A grid that merely stands in for the plan's sampler keeps its bounds; one that is told to widen is refused.
    widen: widen ?? (traitsOf(sampler ?? step.sampler).plansAhead ? undefined : step.widen),
  }));
  const experiment = { ...plan, steps };
  for (const problem of planProblems(experiment)) {
    throw new InputError(`the entrant "${name}" cannot run: ${new Refusal(problem).message}`);
  }
  return { name, experiment };
}

/** The experiment's steps, with the same number of trials or epochs for each entrant. Refuses one that cannot run them. */
export function raceOf(experiment: Experiment, setup: RaceSetup): Race {
  requireObjective(experiment);
  const plan = withFixedBudgets(experiment);
  const lanes = setup.entrants.map((entrant) => laneOf(plan, entrant));
  const equal = setup.equal ?? (setup.epochs !== undefined || differByPruner(lanes) ? 'epochs' : 'trials');
  const epochs = equal === 'epochs' ? epochEnds(plan, setup.epochs) : undefined;
  return raceOfLanes(lanes, setup.seeds, hasTimeLimit(experiment), epochs);
}

/** Different plans for one objective, each on the budget that it asks for, or else on so many `epochs`. */
export function raceOfPlans(plans: readonly Lane[], seeds: number, epochs?: number): Race {
  const lanes = plans.map(({ name, experiment }) => {
    requireObjective(experiment);
    return { name, experiment: withFixedBudgets(experiment) };
  });
  if (epochs !== undefined && new Set(lanes.map(({ experiment }) => experiment.steps.length)).size > 1)
    throw new InputError('the plans share their epochs step by step, so give each the same number of steps');
  return raceOfLanes(
    lanes,
    seeds,
    plans.some(({ experiment }) => hasTimeLimit(experiment)),
    epochs === undefined ? undefined : epochEnds(lanes[0].experiment, epochs),
  );
}
