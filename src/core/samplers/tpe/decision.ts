import type { Params, Value } from '../../space/parameter.ts';
import type { ParzenOptions } from '../options.ts';

/** A fitted mixture: one kernel per trial, in trial order, and last the prior. */
export interface Mixture {
  trials: number[];
  /** One per kernel; they sum to 1. */
  weights: number[];
  /** Each kernel's σ on the parameter's scale (log units for a log range); undefined for choices. */
  sigmas(name: string): number[] | undefined;
  /** Each kernel's unweighted log density (log mass, if discrete) along one parameter. */
  kernelLogDensities(name: string, value: Value, into?: Float64Array): Float64Array;
  /** Parameters that `point` leaves out are integrated out. */
  logDensity(point: Params): number;
}

export interface Candidate {
  /** The model's own parameters only. */
  params: Params;
  logBelow: number;
  logAbove: number;
  /** What the pick maximises: logBelow − logAbove, plus whatever the sampler adds. */
  score: number;
  /** What `frontier` adds: half the sum of each parameter's own log l − log g. Absent in a model of one parameter. */
  marginalScore?: number;
}

/** Parameters that are fitted and picked together. */
export interface Model {
  names: string[];
  /** `conditional`: one active `when`; `independent`: left out of stock Optuna's joint model. */
  role: 'joint' | 'conditional' | 'independent';
  below: Mixture;
  above: Mixture;
  /** Empty, with no winner, during start-up. */
  candidates: Candidate[];
  winner: number | null;
}

export interface TpeDecision {
  form: 'parzen';
  kind: ParzenOptions['kind'];
  suggestion: Params;
  /** Drawn at random; the models then show what TPE would make of the history so far. */
  startup: boolean;
  /** The history's complete and pruned trials, in range or not, which start-up counts. */
  finished: number;
  /** The usable complete and pruned trials, best first; the cut falls after `below.length`. */
  ranked: number[];
  /** These three are ascending trial numbers. */
  below: number[];
  above: number[];
  outOfRange: number[];
  /** In the order they were picked. A range of one point is in none. */
  models: Model[];
  /** Set when `frontier` ranked these trials last, to look beyond the flat ground that they lie on. */
  flat?: number[];
  /** Set when `frontier` drew the candidates by moving trial `from` into new territory along `names`. */
  probe?: { from: number; names: string[] };
  /**
   * Set when all that `frontier` drew had been tried. `unvisited`: the suggestion, and the only candidate, is a
   * random untried point. `exhausted`: there is none, so the step ends and the suggestion is not run.
   */
  fallback?: 'unvisited' | 'exhausted';
}
