import log1p from '@stdlib/math-base-special-log1p';
import { withRoom } from '../../columns.ts';
import { clamp } from '../../maths.ts';
import {
  type CategoricalParameter,
  type NumericParameter,
  type Parameter,
  type Params,
  spacingOf,
  type Value,
} from '../../space/parameter.ts';
import { type Scale, scaleOf } from '../../space/scale.ts';

/** One coordinate per axis of a model. */
export type Point = number[];

/** In range widths. A trial further out acts as one at this distance, where squares still keep some digits. */
const FURTHEST = 1e5;

/** A numeric range as the unit interval, so that tiny and huge ranges compute alike. */
export class NumericAxis {
  /** The length of the range on its scale. */
  readonly width: number;
  readonly step: number | undefined;
  private readonly scale: Scale;

  constructor(
    readonly name: string,
    readonly parameter: NumericParameter,
  ) {
    this.scale = scaleOf(parameter);
    this.width = Math.max(this.scale.b - this.scale.a, Number.MIN_VALUE);
    this.step = spacingOf(parameter);
  }

  /** NaN for a value that has no place on this scale. */
  coordinateOf(value: Value | undefined): number {
    if (typeof value !== 'number' || (this.parameter.log && value <= 0)) return Number.NaN;
    return clamp((this.scale.toPosition(value) - this.scale.a) / this.width, -FURTHEST, FURTHEST);
  }

  valueAt(coordinate: number): number {
    return this.scale.toValue(this.scale.a + coordinate * this.width);
  }

  /** The coordinate of the value at `coordinate`. */
  rounded(coordinate: number): number {
    return this.step === undefined ? coordinate : this.coordinateOf(this.valueAt(coordinate));
  }

  /** The stretch of a discrete axis that rounds to the value at `coordinate`. */
  cellAround(coordinate: number): { middle: number; width: number } {
    const step = this.step ?? 0;
    if (!this.parameter.log) return { middle: coordinate, width: step / this.width };
    const share = step / 2 / this.valueAt(coordinate);
    const [down, up] = [log1p(-share) / this.width, log1p(share) / this.width];
    return { middle: coordinate + (down + up) / 2, width: up - down };
  }
}

/** Choices by their index. */
export class ChoiceAxis {
  private readonly indices: Map<Value | undefined, number>;

  constructor(
    readonly name: string,
    readonly parameter: CategoricalParameter,
  ) {
    this.indices = new Map(parameter.choices.map((choice, index) => [choice, index]));
  }

  /** NaN for a value that is not among the choices. */
  coordinateOf(value: Value | undefined): number {
    return this.indices.get(value) ?? Number.NaN;
  }

  valueAt(coordinate: number): Value {
    return this.parameter.choices[coordinate];
  }

  rounded(coordinate: number): number {
    return coordinate;
  }
}

export type KernelAxis = NumericAxis | ChoiceAxis;

export function kernelAxisOf(name: string, parameter: Parameter): KernelAxis {
  return parameter.type === 'categorical'
    ? new ChoiceAxis(name, parameter)
    : new NumericAxis(name, parameter);
}

/** Where each trial lies along the axes of one group. */
export class Locations {
  /** For each axis, the coordinates by trial number. */
  readonly columns: Float64Array[];
  /** By trial number; undefined for one that is left out. The first `located` are in the columns. */
  private params: readonly (Params | undefined)[] = [];
  private located = 0;
  /** By trial number, 1 for one without some parameter of the group. It stays empty while there is none. */
  private lacking = new Int32Array(0);

  constructor(private readonly axes: readonly KernelAxis[]) {
    this.columns = axes.map(() => new Float64Array(0));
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
        if (!Number.isNaN(coordinate)) continue;
        this.lacking = withRoom(this.lacking, params.length, Int32Array);
        this.lacking[trial] = 1;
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
    return lacking.length > 0 ? trials.filter((trial) => !lacking[trial]) : trials;
  }

  /** Undefined for a trial that is left out, or lacks a parameter. */
  pointOf(trial: number): Point | undefined {
    const isLocated = this.params[trial] && !this.lacking[trial];
    return isLocated ? this.columns.map((column) => column[trial]) : undefined;
  }
}
