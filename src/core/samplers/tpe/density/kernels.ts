import type { Random } from '../../../random.ts';

/** A mixture's kernels along one axis: one per trial, in trial order, and last the prior. */
export interface Kernels {
  /** `column` has the centres by trial number. */
  reset(trials: readonly number[], column: Float64Array): void;
  insert(index: number, centre: number): void;
  remove(index: number): void;
  /** Call after changing the trials and before reading anything. */
  settle(bandwidth: Bandwidth): void;
  /** Adds to `sums[k]` the log density of kernel k at `coordinate`, for k from `from` up to but not `to`. */
  addLogDensities(coordinate: number, from: number, to: number, sums: Float64Array): void;
  /** Not yet rounded to a discrete range's grid. */
  draw(index: number, random: Random): number;
  /** On the parameter's own scale; undefined for choices. */
  sigmas(): number[] | undefined;
}

/** How far each trial's kernel spreads. */
export interface Bandwidth {
  /** The limits on σ, as shares of the range. Between them, σ is the larger gap to a neighbour. */
  least: number;
  most: number;
  /** Multiplies σ once it is within the limits. */
  scale?: number;
  /** What a kernel gives each choice, before it adds 1 to its own. */
  smoothing: number;
}

export function gapBandwidth(count: number, priorWeight: number): Bandwidth {
  return { least: 1 / Math.min(100, count + 2), most: 1, smoothing: priorWeight / (count + 1) };
}

export function scaled<Args extends unknown[]>(
  rule: (...args: Args) => Bandwidth,
  scale = 1,
): (...args: Args) => Bandwidth {
  return scale === 1 ? rule : (...args) => ({ ...rule(...args), scale });
}
