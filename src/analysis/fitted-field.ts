// What the trials say of two parameters, where there is no formula to draw.

import { fitProcess } from '../core/gp/fit.ts';
import { LIMITS } from '../core/limits.ts';
import { clamp, evenSample } from '../core/maths.ts';
import { valueIn } from '../core/steps/history.ts';
import type { Study } from '../core/study/study.ts';
import { signOf, type Trial } from '../core/study/trial.ts';
import { type Axis, coordinate, evenly } from './axis.ts';
import { evidentLosses } from './losses.ts';
import { ranks, shareOf, sortedBy } from './statistics.ts';

/** `z[row][column]` is at the axes' coordinates `(x[column], y[row])`. */
export interface FittedField {
  x: number[];
  y: number[];
  /** The fitted rank among the trials, from 0 for the worst to 1 for the best. */
  goodness: number[][];
  /** From 0 next to a trial to 1 where none is near. */
  remoteness: number[][];
  /** Drawn as cells, not as smooth contours. */
  discrete: boolean;
  /** The results of the modelled trials in the order of their ranks; undefined for those that did not complete. */
  results: (number | undefined)[];
}

const CELLS = 32;
const MOST_CHOICES = 64;
const LEAST_TRIALS = 5;
/** The model's cost is cubic, so a large study gives it the best trials and one from each part of the map. */
const MOST_BEST = 20;
const MOST_SPREAD = 100;
const PARTS = 10;
/** As shares of the axes: the colour is full this near to a trial, and gone this far from all. */
const [NEAR, FAR] = [0.07, 0.22];

/** A choice is its index, and a number is its share of the axis. */
const placeOn = (axis: Axis, at: number): number => (axis.choices ? at : shareOf(axis, at));

interface Placed {
  trial: Trial;
  /** Its places on the two axes. */
  x: number;
  y: number;
  loss: number;
}

function modelled(placed: readonly Placed[], axes: readonly Axis[]): Placed[] {
  if (placed.length <= MOST_BEST + MOST_SPREAD) return [...placed];
  const partOn = (side: number, place: number): number =>
    axes[side].choices ? place : Math.floor(place * PARTS);
  const parts = new Map<number, Placed>();
  for (const each of placed) parts.set(partOn(0, each.x) * LIMITS.trials + partOn(1, each.y), each);
  const spread = [...parts.values()];
  const best = sortedBy(placed, ({ loss }) => loss).slice(0, MOST_BEST);
  const rest = evenSample(placed, Math.max(MOST_SPREAD - spread.length, 1));
  return [...new Set([...evenSample(spread, MOST_SPREAD), ...rest, ...best])];
}

/**
 * A Gaussian process of the trials' ranks over the two axes, to which the other parameters are noise. Pruned trials
 * rank by their reports and failed ones last, so that neither region looks good. Undefined with too few results.
 */
export function fittedField(
  { directions, defaults }: Pick<Study, 'directions' | 'defaults'>,
  trials: readonly Trial[],
  axes: [Axis, Axis],
  objective = 0,
): FittedField | undefined {
  const lossOf = evidentLosses(trials, directions, objective);
  const placed: Placed[] = [];
  let evident = 0;
  for (const trial of trials) {
    const x = coordinate(axes[0], valueIn(trial, axes[0].name, defaults));
    const y = coordinate(axes[1], valueIn(trial, axes[1].name, defaults));
    if (trial.state === 'running' || x === undefined || y === undefined) continue;
    const loss = lossOf(trial);
    if (loss !== undefined) evident++;
    placed.push({ trial, x: placeOn(axes[0], x), y: placeOn(axes[1], y), loss: loss ?? Infinity });
  }
  if (evident < LEAST_TRIALS || placed.every(({ loss }) => loss === placed[0].loss)) return undefined;

  const rows = modelled(placed, axes).sort((a, b) => b.loss - a.loss || 0);
  const process = fitProcess({
    isChoice: axes.map(({ choices }) => choices !== undefined),
    points: rows.map(({ x, y }) => Float64Array.of(x, y)),
    targets: Array.from(
      ranks(Float64Array.from(rows, ({ loss }) => -loss)),
      (rank) => rank / (rows.length - 1),
    ),
  });
  const [x, y] = axes.map(
    (axis) => axis.choices?.slice(0, MOST_CHOICES).map((_, index) => index) ?? evenly(axis, CELLS),
  );
  const across = (measure: (point: Float64Array) => number): number[][] =>
    y.map((b) =>
      x.map((a) => clamp(measure(Float64Array.of(placeOn(axes[0], a), placeOn(axes[1], b))), 0, 1)),
    );
  const gapTo = (point: Float64Array): number =>
    Math.sqrt(Math.min(...rows.map((row) => (row.x - point[0]) ** 2 + (row.y - point[1]) ** 2)));
  const sign = signOf(directions[objective]);
  return {
    x,
    y,
    goodness: across((point) => process.predict(point).mean),
    remoteness: across((point) => (gapTo(point) - NEAR) / (FAR - NEAR)),
    discrete: axes.some(({ choices }) => choices),
    results: rows.map(({ trial, loss }) => (trial.state === 'complete' ? sign * loss : undefined)),
  };
}
