import type { Params, Space } from '../space/parameter.ts';

export type TrialState = 'complete' | 'pruned' | 'failed' | 'running';

export type Direction = 'minimize' | 'maximize';

/** A value reported while the trial ran, for the pruner. */
export type Report = [step: number, value: number];

export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };

/** How a trial of a define-by-run objective differs from what its sampler proposed. */
export interface Sampled {
  /** Its worker's seed, where that is not the study's. */
  seed?: number;
  /** The values that the user had fixed or queued, and the sampler chose the rest to suit. */
  fixed?: Params;
  /** The proposed values that were never asked for, or did not fit the range that was. */
  proposed?: Params;
  /** The parameters that the proposal lacked. */
  added?: string[];
}

/** Never changed in place: a running trial is replaced when it finishes. */
export interface Trial {
  /** Its index among the study's trials. */
  number: number;
  step: number;
  state: TrialState;
  /** Tuned and held values alike. */
  params: Params;
  values?: number[];
  /** The trial is feasible when all are at most 0. */
  constraints?: number[];
  intermediate?: Report[];
  /** Imported: at how many rungs of successive halving Optuna recorded it. */
  rungs?: number;
  error?: string;
  /** The trials that were still running when this one was suggested. */
  pending?: number[];
  /** Imported: its own range for each parameter that its step marks as `moving`, or that our sampler had not foreseen. */
  ranges?: Space;
  /** The user chose it, and not the sampler. */
  own?: boolean;
  /** Imported: one of our samplers made it, inside Optuna. */
  sampled?: Sampled;
  /** What the user's code recorded beside the result. */
  attrs?: Record<string, Json>;
  /** When it began, in ISO 8601, and how long it took. Only results from outside have them. */
  started?: string;
  seconds?: number;
}

/** The attribute that holds the number or the name that a trial has in its file. */
export const RUN = 'run';

export function asRunning({ number, step, params, pending, own }: Trial): Trial {
  return { number, step, state: 'running', params, ...(pending && { pending }), ...(own && { own }) };
}

/** Whether the user has chosen it, and it has yet to be run. */
export function isWaiting({ state, own }: Trial): boolean {
  return state === 'running' && own === true;
}

/** Whether `params` has every value that `trial` ran with. */
export function hasValuesOf(params: Params, trial: Trial): boolean {
  const entries = Object.entries(trial.params);
  return entries.length > 0 && entries.every(([name, value]) => params[name] === value);
}

/** The pruned trial that the user's own repeats. Such a repeat is there to show how it ends, so no pruner stops it. */
export function prunedOriginal(trials: readonly Trial[], { own, number, params }: Trial): Trial | undefined {
  return own
    ? trials.find((other) => other.number < number && other.state === 'pruned' && hasValuesOf(params, other))
    : undefined;
}

/** The report of the highest step; of several, the last. */
export function furthestReport({ intermediate }: Trial): Report | undefined {
  return intermediate?.length
    ? intermediate.reduce((last, report) => (report[0] >= last[0] ? report : last))
    : undefined;
}

/** Whether the objective worked, to the end or until the pruner stopped it. */
export function hasResult({ state }: Pick<Trial, 'state'>): boolean {
  return state === 'complete' || state === 'pruned';
}

/** Multiplying a value by this makes lower better. */
export function signOf(direction: Direction): 1 | -1 {
  return direction === 'maximize' ? -1 : 1;
}

/** The first objective, negated if maximised; Infinity without a value. */
export function lossOf(trial: Trial, directions: readonly Direction[]): number {
  return trial.values ? signOf(directions[0]) * trial.values[0] : Infinity;
}

/** The sum of the positive constraint values. */
export function violationOf(trial: Pick<Trial, 'constraints'>): number {
  let sum = 0;
  for (const value of trial.constraints ?? []) sum += Number.isNaN(value) ? Infinity : Math.max(value, 0);
  return sum;
}

export function isFeasible(trial: Trial): boolean {
  return trial.state === 'complete' && violationOf(trial) === 0;
}

/** When it began, in milliseconds. A time without a zone is counted as UTC, so that it reads the same everywhere. */
export function startOf({ started }: Trial): number | undefined {
  return started === undefined
    ? undefined
    : Date.parse(/(Z|[+-]\d\d:\d\d)$/.test(started) ? started : `${started}Z`);
}

/** In order of first appearance. */
export function attributeNames(trials: readonly Trial[]): string[] {
  const names = new Set<string>();
  for (const { attrs } of trials) for (const name of Object.keys(attrs ?? {})) names.add(name);
  return [...names];
}

/** Strictly better: complete beats unfinished, then the smaller violation, then the first objective. */
export function isBetter(a: Trial, b: Trial, directions: readonly Direction[]): boolean {
  if (a.state !== 'complete' || b.state !== 'complete') return a.state === 'complete';
  const [violationA, violationB] = [violationOf(a), violationOf(b)];
  return violationA === violationB ? lossOf(a, directions) < lossOf(b, directions) : violationA < violationB;
}

/** The best feasible trial, or else the least-violating complete one. Ties go to the earlier trial. */
export function leadingTrial(
  trials: readonly Trial[],
  directions: readonly Direction[],
  isEligible: (trial: Trial) => boolean = () => true,
): Trial | undefined {
  let leader: Trial | undefined;
  for (const trial of trials) {
    const leads = leader ? isBetter(trial, leader, directions) : trial.state === 'complete';
    if (leads && isEligible(trial)) leader = trial;
  }
  return leader;
}

/** The best feasible trial. */
export function bestTrial(trials: readonly Trial[], directions: readonly Direction[]): Trial | undefined {
  const leader = leadingTrial(trials, directions);
  return leader && isFeasible(leader) ? leader : undefined;
}

/** After each trial, the best feasible one up to it. */
export function bestSoFar(trials: readonly Trial[], directions: readonly Direction[]): (Trial | undefined)[] {
  let best: Trial | undefined;
  return trials.map((trial) => {
    if (isFeasible(trial) && (!best || isBetter(trial, best, directions))) best = trial;
    return best;
  });
}

/** Follows a list of trials that only grows, and in which running trials finish. */
export class Arrivals {
  private read = 0;
  private running: number[] = [];

  /** The trials that have finished since the last call, in order of number. */
  finishedIn(trials: readonly Trial[]): Trial[] {
    const waiting = this.running;
    while (this.read < trials.length) waiting.push(this.read++);
    const finished: Trial[] = [];
    this.running = [];
    for (const number of waiting) {
      if (trials[number].state === 'running') this.running.push(number);
      else finished.push(trials[number]);
    }
    return finished;
  }
}
