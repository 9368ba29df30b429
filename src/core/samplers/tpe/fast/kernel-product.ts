import { scratch, withRoom } from '../../../columns.ts';
import { ChoiceAxis, type KernelAxis, type NumericAxis, type Point } from '../axis.ts';
import { type Bandwidth, ChoiceKernels, type Kernels } from '../kernels.ts';
import { Changes, IncrementalKernels } from './incremental-kernels.ts';
import { SteppedKernels } from './stepped-kernels.ts';

/** When more trials than this come or go at once, sorting afresh is quicker than editing. */
const MOST_EDITS = 32;

const spareSums = scratch(Float64Array);
const spareSquares = scratch(Float64Array);

/** The kernels of a group of trials along every axis, updated as trials come and go. */
export class KernelProduct {
  readonly along: Kernels[];
  trials: number[] = [];
  readonly changes = new Changes();
  // The same by their kind, each with the indices of its axes.
  readonly continuous: IncrementalKernels[] = [];
  readonly continuousAxes: number[] = [];
  readonly choices: ChoiceKernels[] = [];
  readonly choiceAxes: number[] = [];
  readonly grids: SteppedKernels[] = [];
  readonly gridAxes: number[] = [];
  private readonly discreteAxes: number[] = [];
  /** The sum of each kernel's log scales along the continuous axes, once a point has needed it. */
  private scales = new Float64Array(0);
  private hasScales = false;

  constructor(axes: readonly KernelAxis[]) {
    this.along = axes.map((axis, index) => {
      const listed = <T>(kernels: T, kind: T[], indices: number[]): T => {
        kind.push(kernels);
        indices.push(index);
        return kernels;
      };
      if (!(axis instanceof ChoiceAxis) && axis.step === undefined)
        return listed(new IncrementalKernels(axis, this.changes), this.continuous, this.continuousAxes);
      this.discreteAxes.push(index);
      return axis instanceof ChoiceAxis
        ? listed(new ChoiceKernels(axis.parameter.choices.length), this.choices, this.choiceAxes)
        : listed(new SteppedKernels(axis, this.changes), this.grids, this.gridAxes);
    });
  }

  /** `trials` ascend, and each axis's column is by trial number. */
  fit(trials: number[], columns: readonly Float64Array[], bandwidthOf: (axis: number) => Bandwidth): void {
    const { along } = this;
    if (this.trials.length === 0 || !this.editInto(trials, columns)) {
      this.changes.addFrom(0);
      this.trials = trials.slice();
      for (let axis = 0; axis < along.length; axis++) along[axis].reset(trials, columns[axis]);
    }
    for (let axis = 0; axis < along.length; axis++) along[axis].settle(bandwidthOf(axis));
    this.hasScales = false;
  }

  /** Takes a numeric axis's new bounds, and its `column` as measured by them. `fit` must follow. */
  moveAxis(index: number, axis: NumericAxis, column: Float64Array): void {
    const kernels = this.along[index];
    if (kernels instanceof IncrementalKernels) kernels.axis = axis;
    kernels.reset(this.trials, column);
    this.changes.addFrom(0);
  }

  /** Each kernel's log density along `axes`. The next call overwrites it. */
  sumAlong(axes: readonly number[], point: Point): Float64Array {
    const size = this.trials.length + 1;
    const sums = spareSums(size).fill(0, 0, size);
    for (const axis of axes) this.along[axis].addLogDensities(point[axis], sums);
    return sums;
  }

  /** The same along every axis. Replayed links rest on the order of these sums. */
  sumAlongAll(point: Point): Float64Array {
    const { continuous, continuousAxes } = this;
    const size = this.trials.length + 1;
    const sums = this.sumAlong(this.discreteAxes, point);
    if (continuous.length === 0) return sums;
    const scales = this.summedScales();
    const squares = spareSquares(size).fill(0, 0, size);
    for (let place = 0; place < continuous.length; place += 2) {
      const { centres, precisions } = continuous[place];
      const x = point[continuousAxes[place]];
      if (place + 1 === continuous.length) {
        for (let k = 0; k < size; k++) {
          const z = (x - centres[k]) * precisions[k];
          squares[k] += z * z;
        }
        break;
      }
      const { centres: centres2, precisions: precisions2 } = continuous[place + 1];
      const x2 = point[continuousAxes[place + 1]];
      for (let k = 0; k < size; k++) {
        const z = (x - centres[k]) * precisions[k];
        const z2 = (x2 - centres2[k]) * precisions2[k];
        squares[k] += z * z + z2 * z2;
      }
    }
    for (let k = 0; k < size; k++) sums[k] += scales[k] - 0.5 * squares[k];
    return sums;
  }

  private summedScales(): Float64Array {
    if (this.hasScales) return this.scales;
    const size = this.trials.length + 1;
    const scales = withRoom(this.scales, size, Float64Array).fill(0, 0, size);
    for (const { logScales } of this.continuous) for (let k = 0; k < size; k++) scales[k] += logScales[k];
    this.scales = scales;
    this.hasScales = true;
    return scales;
  }

  /** Turns the kernels of `this.trials` into those of `trials`, or gives up if they differ in too many. */
  private editInto(trials: readonly number[], columns: readonly Float64Array[]): boolean {
    const { trials: old, along } = this;
    if (Math.abs(old.length - trials.length) > MOST_EDITS) return false;
    for (let index = 0, edits = 0; edits <= MOST_EDITS; edits++) {
      const shared = Math.min(old.length, trials.length);
      while (index < shared && old[index] === trials[index]) index++;
      if (index === old.length && index === trials.length) return true;
      this.changes.addFrom(index);
      if (index < old.length && (index === trials.length || old[index] < trials[index])) {
        old.splice(index, 1);
        for (const kernels of along) kernels.remove(index);
      } else {
        const trial = trials[index];
        old.splice(index, 0, trial);
        for (let axis = 0; axis < along.length; axis++) along[axis].insert(index, columns[axis][trial]);
      }
    }
    return false;
  }
}
