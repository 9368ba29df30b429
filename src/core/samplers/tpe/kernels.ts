import { log } from '../../maths.ts';
import { type Random, randomIndex } from '../../random.ts';
import type { NumericAxis } from './axis.ts';
import { drawTruncated, LOG_SQRT_2PI, logNormalMass } from './normal.ts';

/** A mixture's kernels along one axis: one per trial, in trial order, and last the prior. */
export interface Kernels {
  /** `column` has the centres by trial number. */
  reset(trials: readonly number[], column: Float64Array): void;
  insert(index: number, centre: number): void;
  remove(index: number): void;
  /** Call after changing the trials and before reading anything. */
  settle(bandwidth: Bandwidth): void;
  /** Adds to `sums[k]` the log density of kernel k at `coordinate`. */
  addLogDensities(coordinate: number, sums: Float64Array): void;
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

/** A trial's kernel gives each choice the same small mass, adds 1 to its own, and is normalised. */
export class ChoiceKernels implements Kernels {
  centres: number[] = [];
  /** The chance that a kernel repeats its choice outright, rather than drawing from all of them. */
  private repeatChance = 0;
  /** The log mass of another choice, and of a kernel's own. Looking it up is quicker than a branch. */
  readonly logMasses = new Float64Array(2);

  constructor(readonly choices: number) {}

  reset(trials: readonly number[], column: Float64Array): void {
    this.centres = trials.map((trial) => column[trial]);
  }

  insert(index: number, centre: number): void {
    this.centres.splice(index, 0, centre);
  }

  remove(index: number): void {
    this.centres.splice(index, 1);
  }

  settle({ smoothing }: Bandwidth): void {
    this.repeatChance = 1 / (1 + smoothing * this.choices);
    this.logMasses[0] = log(smoothing * this.repeatChance);
    this.logMasses[1] = log((1 + smoothing) * this.repeatChance);
  }

  addLogDensities(coordinate: number, sums: Float64Array): void {
    const { centres, logMasses } = this;
    for (let k = 0; k < centres.length; k++) sums[k] += logMasses[Number(centres[k] === coordinate)];
    sums[centres.length] -= log(this.choices);
  }

  draw(index: number, random: Random): number {
    const repeats = index < this.centres.length && random() < this.repeatChance;
    return repeats ? this.centres[index] : randomIndex(random, this.choices);
  }

  sigmas(): undefined {
    return undefined;
  }
}

/** The prior is one more kernel, in the middle of the range and as wide as it. */
const PRIOR_CENTRE = 0.5;
const PRIOR_SIGMA = 1;

/** Normals that are cut off at the ends of a range. `IncrementalKernels` keeps their centres and σ up to date. */
export abstract class NormalKernels {
  // These have room to spare; `count` trials and then the prior are in use.
  centres = new Float64Array(0);
  /** 1 / σ, since multiplying is quicker than dividing. */
  precisions = new Float64Array(0);
  logScales = new Float64Array(0);
  protected count = 0;
  private logWidth = Number.NaN;
  /** The untruncated peak for the last precision met; most kernels share the narrowest σ. */
  private peakPrecision = Number.NaN;
  private logPeak = Number.NaN;

  constructor(public axis: NumericAxis) {}

  addLogDensities(coordinate: number, sums: Float64Array): void {
    const { centres, precisions, logScales, count } = this;
    for (let k = 0; k <= count; k++) {
      const z = (coordinate - centres[k]) * precisions[k];
      sums[k] += logScales[k] - 0.5 * z * z;
    }
  }

  draw(index: number, random: Random): number {
    return drawTruncated(this.centres[index], 1 / this.precisions[index], random);
  }

  sigmas(): number[] {
    return Array.from(
      this.precisions.subarray(0, this.count + 1),
      (precision) => this.axis.width / precision,
    );
  }

  /** The part of a kernel's log density that does not depend on the point. */
  protected logScaleOf(precision: number, logMassInRange: number): number {
    if (precision !== this.peakPrecision) {
      this.peakPrecision = precision;
      this.logPeak = log(precision) - this.logWidth - LOG_SQRT_2PI;
    }
    return this.logPeak - logMassInRange;
  }

  /** The distance from a kernel to the further of its two neighbours. `order` lists the kernels by centre. */
  protected gapAt(order: Int32Array, rank: number): number {
    const { centres, count } = this;
    const centre = centres[order[rank]];
    if (count === 1) return Math.max(centre, 1 - centre);
    const before = rank > 0 ? centre - centres[order[rank - 1]] : 0;
    const after = rank + 1 < count ? centres[order[rank + 1]] - centre : 0;
    return Math.max(before, after);
  }

  protected placePrior(): void {
    this.logWidth = log(this.axis.width);
    this.peakPrecision = Number.NaN;
    this.centres[this.count] = PRIOR_CENTRE;
    this.setSigma(this.count, PRIOR_SIGMA);
  }

  protected setSigma(index: number, sigma: number): void {
    const precision = 1 / sigma;
    this.precisions[index] = precision;
    const logMassInRange = logNormalMass((0.5 - this.centres[index]) * precision, precision);
    this.logScales[index] = this.logScaleOf(precision, logMassInRange);
  }
}
