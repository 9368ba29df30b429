// A step's parameters as CMA-ES sees them. Each range is an axis from 0 to 1 on its own scale, and choices stand apart.

import { clamp, erfcinv, exp } from '../../maths.ts';
import { own, sortedNames } from '../../records.ts';
import {
  isSinglePoint,
  type NumericParameter,
  type Params,
  spacingOf,
  type Value,
} from '../../space/parameter.ts';
import { scaleOf } from '../../space/scale.ts';
import { standingOf } from '../../steps/history.ts';
import type { Stage } from '../../steps/stage.ts';
import type { Trial } from '../../study/trial.ts';
import { type Cell, type Cloud, scaled, spreadsOf } from './cloud.ts';

export interface Axis {
  name: string;
  range: NumericParameter;
  placeOf(value: number): number;
  /** The number at a place, whether or not the range allows it. */
  numberAt(place: number): number;
  /** How fast that number changes with the place. */
  slopeAt(place: number): number;
  /** The nearest value that the range allows. */
  valueAt(place: number): number;
  cellOf(value: Value | undefined): Cell;
}

export function axisOver(name: string, range: NumericParameter): Axis {
  const { a, b, toPosition, toValue } = scaleOf(range);
  const half = (spacingOf(range) ?? 0) / 2;
  const placeOf = (value: number): number => (toPosition(value) - a) / (b - a);
  const positionAt = (place: number): number => a + place * (b - a);
  const numberAt = (place: number): number => (range.log ? exp(positionAt(place)) : positionAt(place));
  return {
    name,
    range,
    placeOf,
    numberAt,
    slopeAt: (place) => (b - a) * (range.log ? numberAt(place) : 1),
    valueAt: (place) => toValue(positionAt(place)),
    cellOf: (value) =>
      typeof value === 'number' ? [placeOf(value - half), placeOf(value + half)] : [-Infinity, Infinity],
  };
}

export interface Frame {
  stage: Stage;
  axes: Axis[];
  choices: { name: string; values: Value[] }[];
}

/** By name. A parameter with only one value has no part in it. */
export function frameOf(stage: Stage): Frame {
  const frame: Frame = { stage, axes: [], choices: [] };
  for (const name of sortedNames(stage.space)) {
    const range = stage.space[name];
    if (isSinglePoint(range)) continue;
    if (range.type === 'categorical') frame.choices.push({ name, values: range.choices });
    else frame.axes.push(axisOver(name, range));
  }
  // Bounds that are a rounding error apart may have one logarithm.
  return { ...frame, axes: frame.axes.filter(({ slopeAt }) => slopeAt(0) > 0) };
}

/** The trial's parameters as the step reads them; undefined if it cannot use the trial. */
export function paramsIn({ stage }: Frame, trial: Trial): Params | undefined {
  const standing = standingOf(stage, trial);
  return standing.status === 'usable' ? standing.params : undefined;
}

/** Where `params` lie. An axis on which they have no place takes `otherwise`. */
export function placesOf({ axes }: Frame, params: Params, otherwise?: Float64Array): Float64Array {
  return Float64Array.from(axes, ({ name, placeOf }, i) => {
    const value = own(params, name);
    const place = typeof value === 'number' ? placeOf(value) : Number.NaN;
    return place >= 0 && place <= 1 ? place : (otherwise?.[i] ?? 0.5);
  });
}

export function numbersAt(axes: readonly Axis[], places: ArrayLike<number>): Record<string, number> {
  return Object.fromEntries(axes.map(({ name, numberAt }, i) => [name, numberAt(places[i])]));
}

/** A wider cloud would put most of its draws on the walls. */
export const WIDEST = 0.4;

/** Keeps the centre within the walls, and each spread below `WIDEST` and so large that an int or a step can still change. */
export function confined({ axes }: Frame, cloud: Cloud): Cloud {
  const mean = cloud.mean.map((place) => clamp(place, 0, 1));
  // From the middle of their cells, about one trial in three then changes some value.
  const leastInCells = 0.5 / (Math.SQRT2 * erfcinv(1 / (3 * axes.length)));
  const factors = spreadsOf(cloud).map((spread, i) => {
    const [from, to] = axes[i].cellOf(axes[i].valueAt(mean[i]));
    return clamp(spread, Math.max(leastInCells * (to - from), Number.EPSILON), WIDEST) / spread;
  });
  return { ...scaled(cloud, factors), mean };
}
