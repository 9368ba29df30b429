import { withRoom } from '../../../columns.ts';
import type { Params } from '../../../space/parameter.ts';
import type { KernelAxis, Point } from './axis.ts';

/** Where each trial lies along the axes of one group. */
export class Locations {
  /** For each axis, the coordinates by trial number. */
  readonly columns: Float64Array[] = [];
  /** By trial number; undefined for one that is left out. The first `located` are in the columns. */
  private params: readonly (Params | undefined)[] = [];
  private located = 0;
  /** The trials without one of the group's parameters. */
  private readonly lacking = new Set<number>();

  constructor(private readonly axes: readonly KernelAxis[]) {
    for (const _ of axes) this.columns.push(new Float64Array(0));
  }

  /** Locates the trials that are new. */
  extend(params: readonly (Params | undefined)[]): void {
    const { axes, columns } = this;
    this.params = params;
    if (params.length > columns[0].length)
      for (const [axis, column] of columns.entries())
        columns[axis] = withRoom(column, params.length, Float64Array);
    for (let trial = this.located; trial < params.length; trial++) {
      const source = params[trial];
      // What an object inherits is no value, and so has no coordinate.
      for (let axis = 0; source && axis < axes.length; axis++) {
        const coordinate = axes[axis].coordinateOf(source[axes[axis].name]);
        columns[axis][trial] = coordinate;
        if (Number.isNaN(coordinate)) this.lacking.add(trial);
      }
    }
    this.located = params.length;
  }

  /** Measures every trial again along an axis whose bounds have moved. */
  remeasure(index: number): void {
    const { params, located } = this;
    const [axis, column] = [this.axes[index], this.columns[index]];
    for (let trial = 0; trial < located; trial++)
      column[trial] = axis.coordinateOf(params[trial]?.[axis.name]);
  }

  /** Those of `trials` that have every parameter of the group. */
  having(trials: number[]): number[] {
    const { lacking } = this;
    return lacking.size > 0 ? trials.filter((trial) => !lacking.has(trial)) : trials;
  }

  /** Undefined for a trial that is left out, or lacks a parameter. */
  pointOf(trial: number): Point | undefined {
    const isLocated = this.params[trial] && !this.lacking.has(trial);
    return isLocated ? this.columns.map((column) => column[trial]) : undefined;
  }
}
