import { log } from '../../../maths.ts';
import { type Random, randomIndex } from '../../../random.ts';
import type { Bandwidth, Kernels } from './kernels.ts';

/** A trial's kernel gives each choice the same small mass, adds 1 to its own, and is normalised. */
export class ChoiceKernels implements Kernels {
  private centres: number[] = [];
  /** The chance that a kernel repeats its choice outright, rather than drawing from all of them. */
  private loyalty = 0;
  /** The log mass of another choice, and of a kernel's own. Looking it up is quicker than a branch. */
  private readonly logMasses = new Float64Array(2);

  constructor(private readonly choices: number) {}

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
    this.loyalty = 1 / (1 + smoothing * this.choices);
    this.logMasses[0] = log(smoothing * this.loyalty);
    this.logMasses[1] = log((1 + smoothing) * this.loyalty);
  }

  addLogDensities(coordinate: number, from: number, to: number, sums: Float64Array): void {
    const { centres, logMasses } = this;
    const end = Math.min(to, centres.length);
    for (let k = from; k < end; k++) sums[k] += logMasses[Number(centres[k] === coordinate)];
    if (to > end) sums[end] -= log(this.choices);
  }

  draw(index: number, random: Random): number {
    const repeats = index < this.centres.length && random() < this.loyalty;
    return repeats ? this.centres[index] : randomIndex(random, this.choices);
  }

  sigmas(): undefined {
    return undefined;
  }
}
