import { own } from '../../../records.ts';
import type { Params } from '../../../space/parameter.ts';
import type { KernelAxis, Point } from './axis.ts';
import { withRoom } from './columns.ts';

/** Where each trial lies along the axes of one group. */
export class Locations {
  /** For each axis, the coordinates by trial number. */
  readonly columns: Float64Array[] = [];
  /** What each trial was located by; undefined for one that is left out. */
  private readonly sources: (Params | undefined)[] = [];
  /** The trials without one of the group's parameters. */
  private readonly lacking = new Set<number>();

  constructor(private readonly axes: readonly KernelAxis[]) {
    for (const _ of axes) this.columns.push(new Float64Array(0));
  }

  /** Locates the trials that are new. */
  extend(params: readonly (Params | undefined)[]): void {
    const { axes, columns, sources } = this;
    if (params.length > columns[0].length)
      for (const [axis, column] of columns.entries())
        columns[axis] = withRoom(column, params.length, Float64Array);
    for (let trial = sources.length; trial < params.length; trial++) {
      const source = params[trial];
      sources[trial] = source;
      for (let axis = 0; source && axis < axes.length; axis++) {
        const coordinate = axes[axis].coordinateOf(own(source, axes[axis].name));
        columns[axis][trial] = coordinate;
        if (Number.isNaN(coordinate)) this.lacking.add(trial);
      }
    }
  }

  /** Measures every trial again along an axis whose bounds have moved. */
  remeasure(index: number): void {
    const { sources } = this;
    const [axis, column] = [this.axes[index], this.columns[index]];
    for (let trial = 0; trial < sources.length; trial++)
      column[trial] = axis.coordinateOf(sources[trial]?.[axis.name]);
  }

  /** Those of `trials` that have every parameter of the group. */
  having(trials: number[]): number[] {
    const { lacking } = this;
    return lacking.size > 0 ? trials.filter((trial) => !lacking.has(trial)) : trials;
  }

  /** Undefined for a trial that is left out, or lacks a parameter. */
  pointOf(trial: number): Point | undefined {
    const isLocated = this.sources[trial] && !this.lacking.has(trial);
    return isLocated ? this.columns.map((column) => column[trial]) : undefined;
  }
}
