// What a plan costs, from the plan alone. Times are those of the machine in docs/measurements.md, and
// `npm run bench -- limits` sets them beside measured ones.

import { prunerDefinition } from '../pruners/registry.ts';
import { plannedSize, traitsOf } from '../samplers/options.ts';
import { definitionOf } from '../samplers/registry.ts';
import { latticeOf } from '../space/lattice.ts';
import { extremesOf, type Parameter, type Value } from '../space/parameter.ts';
import type { Effort } from '../steps/objective.ts';
import { openSteps } from '../steps/schedule.ts';
import { firstTrialOf, isMadeByRun, type Step, type Study, trialsOfStep } from '../study/study.ts';
import type { Trial } from '../study/trial.ts';

/** Sizes are in bytes of the experiment file. In memory a trial takes two to three times as much. */
const BYTES = { trial: 70, number: 20, report: 27, pending: 6 };

const valueBytes = (value: Value): number =>
  typeof value === 'string' ? value.length + 2 : String(value).length;

const entryBytes = (name: string, value: number): number => name.length + 4 + value;

const heldBytes = (name: string, value: Value): number =>
  entryBytes(name, typeof value === 'number' ? BYTES.number : valueBytes(value));

/** What a parameter adds to each trial, on average. */
function parameterBytes(name: string, parameter: Parameter): number {
  if (parameter.type === 'float') return entryBytes(name, BYTES.number);
  const values = extremesOf(parameter);
  return entryBytes(name, values.reduce((sum: number, value) => sum + valueBytes(value), 0) / values.length);
}

/** All of a trial but its parameters. */
export function resultBytes({ values, constraints, intermediate, pending, error, attrs }: Trial): number {
  return (
    BYTES.trial +
    BYTES.number * ((values?.length ?? 0) + (constraints?.length ?? 0)) +
    BYTES.report * (intermediate?.length ?? 0) +
    BYTES.pending * (pending?.length ?? 0) +
    (error?.length ?? 0) +
    (attrs ? JSON.stringify(attrs).length : 0)
  );
}

export function trialBytes(trial: Trial): number {
  let bytes = resultBytes(trial);
  for (const name in trial.params) bytes += heldBytes(name, trial.params[name]);
  return bytes;
}

const SECONDS = {
  trial: 5e-6,
  /** Making, or reading back, one parameter of a trial. */
  value: 1.2e-6,
  /** Copying and saving a byte of the study. */
  byte: 4e-8,
};

/** How often each parameter is taken to move a bound by itself. */
const MOVES_PER_PARAMETER = 4;

/** Nothing is known of the user's own code, and its time is theirs to judge. */
export const UNKNOWN_EFFORT: Effort = { seconds: 0, reports: 0, constraints: 0 };

export interface Cost {
  /** The study's trials and its size, once the work is done. */
  trials: number;
  bytes: number;
  /** The work, and its slowest trial. */
  seconds: number;
  trialSeconds: number;
}

/** What each trial of one step costs. */
export interface Rates {
  parameterBytes: number;
  bytes: number;
  /** When `earlier` trials of the study come before it. */
  seconds(earlier: number): number;
  /** Reading those trials as the step begins. */
  startSeconds(earlier: number): number;
}

/** `pruned` takes each trial of a step with a pruner to end at its first report. */
export function ratesOf(study: Study, effort: Effort, pruned = false): Rates[] {
  const sizes = new Map(
    Object.entries(study.defaults).map(([name, value]) => [name, heldBytes(name, value)]),
  );
  return study.steps.map((step) => {
    for (const [name, parameter] of Object.entries(step.space))
      sizes.set(name, parameterBytes(name, parameter));
    const ofParameters = [...sizes.values()].reduce((sum, bytes) => sum + bytes, 0);
    const valueSeconds = SECONDS.trial + sizes.size * SECONDS.value;
    const share = pruned && step.pruner ? 1 / Math.max(1, effort.reports) : 1;
    const reports = effort.reports * share;
    const bytes =
      BYTES.trial +
      ofParameters +
      BYTES.number * (study.directions.length + effort.constraints) +
      BYTES.report * reports +
      BYTES.pending * (step.workers - 1);
    const suggesting = definitionOf(step.sampler).seconds?.(
      step.sampler,
      step.space,
      study.directions.length,
    );
    const fixed = valueSeconds + effort.seconds * share + bytes * SECONDS.byte;
    const { pruner } = step;
    const pruning = (earlier: number): number =>
      pruner ? reports * prunerDefinition(pruner).seconds(pruner, earlier) : 0;
    return {
      parameterBytes: ofParameters,
      bytes,
      seconds: (earlier) => fixed + pruning(earlier) + (suggesting?.(earlier) ?? 0),
      startSeconds: (earlier) => (traitsOf(step.sampler).usesHistory ? earlier * valueSeconds : 0),
    };
  });
}

export const stepBytes = ({ space }: Step): number => JSON.stringify(space).length;

/** The size of the study as it stands. */
export function studyBytes({ steps, trials }: Study, rates: readonly Rates[]): number {
  let bytes = steps.reduce((sum, step) => sum + stepBytes(step), 0);
  for (const trial of trials) bytes += rates[trial.step].parameterBytes + resultBytes(trial);
  return bytes;
}

/** A step that forgets meets no trials but its own. */
export function forgottenBy({ steps }: Study, index: number, firstTrial: number): number {
  return steps[index].history === 'step' && !isMadeByRun(steps[index]) ? firstTrial : 0;
}

/** The cost of adding `counts[index]` trials to each step. */
export function costOf(study: Study, rates: readonly Rates[], counts: readonly number[]): Cost {
  const cost = { trials: study.trials.length, bytes: studyBytes(study, rates), seconds: 0, trialSeconds: 0 };
  for (const [index, { bytes, seconds, startSeconds }] of rates.entries()) {
    const count = counts[index] ?? 0;
    const added = cost.trials - study.trials.length;
    if (count === 0) continue;
    const from = added + firstTrialOf(study.trials, index + 1);
    const first = from - forgottenBy(study, index, added + firstTrialOf(study.trials, index));
    const last = first + count - 1;
    const { widen, space } = study.steps[index];
    const moves = widen ? Math.min(count / 5, MOVES_PER_PARAMETER * Object.keys(space).length) : 0;
    // Simpson's rule, since a trial's time grows with the history no faster than its square.
    cost.seconds += (count * (seconds(first) + 4 * seconds((first + last) / 2) + seconds(last))) / 6;
    cost.seconds += startSeconds(from) + moves * startSeconds(from + count / 2);
    cost.trialSeconds = Math.max(cost.trialSeconds, seconds(last));
    cost.trials += count;
    cost.bytes += count * bytes;
  }
  return cost;
}

/** The most trials that a step can take; Infinity if only a clock or a climb's space ends it. */
export function plannedTrials(step: Step): number {
  return Math.min(step.trials ?? Infinity, plannedSize(step) ?? Infinity);
}

function pointsIn({ space }: Step): number {
  return Object.values(space).reduce(
    (points, parameter) => (parameter.when ? points : points * (latticeOf(parameter)?.size ?? Infinity)),
    1,
  );
}

/** For each step, the trials that a run is sure to add. Where a clock ends a step, that is only its next. */
export function countsAhead(study: Study): number[] {
  const { steps, trials, budget } = study;
  const counts = steps.map(() => 0);
  let allowed = Math.max(0, (budget?.trials ?? Infinity) - trials.length);
  for (const index of openSteps(study)) {
    const step = steps[index];
    const { repeats, plansAhead } = traitsOf(step.sampler);
    const planned = Math.min(plannedTrials(step), repeats || plansAhead ? Infinity : pointsIn(step));
    const done = trialsOfStep(trials, index).length;
    const left = Math.min(Math.max(0, planned - done), allowed);
    // A climb without a limit is meant to be stopped.
    const isOpenEnded = (step.trials ?? budget?.trials ?? plannedSize(step)) === undefined;
    const isTimed = (step.seconds ?? budget?.seconds) !== undefined;
    counts[index] = isTimed || isOpenEnded ? Math.min(1, left) : left;
    allowed -= counts[index];
  }
  return counts;
}

/** For each step, how many of the study's first `total` trials it has or will have. */
export function countsUpTo(study: Study, total: number): number[] {
  const open = new Set(openSteps(study));
  let left = total;
  return study.steps.map((step, index) => {
    const done = trialsOfStep(study.trials, index).length;
    const room = index === study.steps.length - 1 ? Infinity : open.has(index) ? plannedTrials(step) : done;
    const count = Math.min(left, room);
    left -= count;
    return count;
  });
}
