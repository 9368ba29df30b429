// What becomes of a cloud when the ranges change, and how one is made from another sampler's trials.

import { clamp, mean as meanOf } from '../../maths.ts';
import { combine } from '../../matrix.ts';
import { own } from '../../records.ts';
import { ascending } from '../../sorted.ts';
import type { Params } from '../../space/parameter.ts';
import { heldParams } from '../../steps/stage.ts';
import { type Cloud, cloudAt, rankWeights, scaled, spreadsOf, stretched } from './cloud.ts';
import { type Axis, type Frame, numbersAt, placesOf } from './frame.ts';

/** A cloud reaches this many standard deviations from its centre. */
const REACH = 3;
/** What lies within this share of the range from a wall presses on it. */
const NEAR = 0.05;
/** Once the best place may have moved, a cloud that had closed in opens up to about this share of the ranges. */
const LOOSE = 0.05;

/** How the other axes go along with axis `i`. A weak correlation is mostly chance, so it counts for little. */
function leanOf(cloud: Cloud, i: number): number[] {
  const spreads = spreadsOf(cloud);
  return spreads.map((spread, j) => {
    const correlation = cloud.covariance[i][j] / (spreads[i] * spread);
    return correlation * Math.min(1, 2 * correlation * correlation) * Math.min(spread / spreads[i], 2);
  });
}

/** Grows the cloud in its own shape, until its middle spread is `least`. */
function loosened(cloud: Cloud, least: number): Cloud {
  const spreads = spreadsOf(cloud);
  const factor = least / spreads.toSorted(ascending)[spreads.length >> 1];
  return scaled(
    cloud,
    spreads.map((spread) => Math.max(1, Math.min(factor, (2 * least) / spread))),
  );
}

/** The cloud with its centre on `params`, and opened up if they lay beyond its reach. */
export function centredOn(frame: Frame, cloud: Cloud, params: Params): Cloud {
  const mean = placesOf(frame, params, cloud.mean);
  const isFar = spreadsOf(cloud).some((spread, i) => Math.abs(mean[i] - cloud.mean[i]) > REACH * spread);
  return { ...(isFar ? loosened(cloud, LOOSE) : cloud), mean };
}

/** The parameters for which a change of ranges changed the cloud. */
export interface Changes {
  /** It pressed on a wall that has moved out, and now reaches into the new ground. */
  stretched: string[];
  /** A wall has moved in past its centre. */
  pushed: string[];
  added: string[];
}

const indexIn = ({ axes }: Frame, name: string): number => axes.findIndex((axis) => axis.name === name);

/** The new ground below and above an old range, as shares of the new one. */
function openings({ range: old }: Axis, { range, placeOf }: Axis): number[] {
  const gaps = [placeOf(old.low) - placeOf(range.low), placeOf(range.high) - placeOf(old.high)];
  // A log scale has no place for an old bound of 0 or less, and no new ground beyond it.
  return gaps.map((gap) => clamp(gap || 0, 0, 1));
}

/** Whether `params` lie at a wall that has moved out. */
export function isAtOpening(from: Frame, to: Frame, params: Params): boolean {
  return from.axes.some((old) => {
    const [axis, value] = [to.axes[indexIn(to, old.name)], own(params, old.name)];
    if (!axis || typeof value !== 'number') return false;
    const ends = old.cellOf(value);
    return openings(old, axis).some((gap, wall) => gap > 0 && Math.abs(ends[wall] - wall) <= NEAR);
  });
}

/** With its centre moved by `shift` on axis `i`, and along its own valley on the others. */
function slid(cloud: Cloud, i: number, shift: number): Cloud {
  const lean = leanOf(cloud, i);
  return { ...cloud, mean: cloud.mean.map((place, j) => place + shift * lean[j]) };
}

/** The same centre and shape, as numbers, on other axes. A new axis has its held or default value, and no spread yet. */
function restated(from: Frame, { mean, covariance, path, sigmaPath, age }: Cloud, to: Frame): Cloud {
  const olds = to.axes.map(({ name }) => indexIn(from, name));
  const centre = numbersAt(from.axes, mean);
  const places = placesOf(to, { ...to.stage.defaults, ...heldParams(from.stage) }).map((place, i) =>
    olds[i] < 0 ? place : clamp(to.axes[i].placeOf(centre[to.axes[i].name]) || 0, 0, 1),
  );
  const slopes = olds.map((old, i) =>
    old < 0 ? 0 : from.axes[old].slopeAt(clamp(mean[old], 0, 1)) / to.axes[i].slopeAt(places[i]),
  );
  return {
    ...cloudAt(places, (i, j) =>
      slopes[i] && slopes[j] ? covariance[olds[i]][olds[j]] * slopes[i] * slopes[j] : Number(i === j) * 1e-30,
    ),
    path: Float64Array.from(olds, (old, i) => (path[old] ?? 0) * slopes[i]),
    sigmaPath: Float64Array.from(olds, (old) => sigmaPath[old] ?? 0),
    age,
  };
}

/** The cloud over other ranges. It changes only where it meets a wall that has moved, or a parameter comes or goes. */
export function carried(
  from: Frame,
  start: Cloud,
  to: Frame,
  sigma0: number,
): { cloud: Cloud; changes: Changes } {
  const changes: Changes = { stretched: [], pushed: [], added: [] };
  const held = heldParams(to.stage);
  const spreads = spreadsOf(start);
  let [cloud, least] = [start, 0];

  // The centre slides to a wall that has come in past it, and to a held value.
  for (const [i, { name, numberAt, placeOf }] of from.axes.entries()) {
    const [axis, value] = [to.axes[indexIn(to, name)], numberAt(cloud.mean[i])];
    const wanted = axis ? clamp(value, axis.numberAt(0), axis.numberAt(1)) : own(held, name);
    if (typeof wanted !== 'number') continue;
    const shift = placeOf(wanted) - cloud.mean[i];
    // A centre that lies on a wall may miss it by a rounding error.
    if (axis && Math.abs(shift) < 1e-12) continue;
    if (Number.isFinite(shift)) cloud = slid(cloud, i, shift);
    if (!(Math.abs(shift) <= REACH * spreads[i])) least = LOOSE;
    if (axis) changes.pushed.push(name);
    // What is left is the slice through the held value. A trace of the whole keeps rounding from emptying it.
    else cloud = stretched(cloud, cloud.covariance[i], -0.999 / cloud.covariance[i][i]);
  }
  cloud = restated(from, cloud, to);

  // Where it reached a wall that has moved out, it stretches over the new ground, and moves in as hard as it pressed.
  const needs = to.axes.map((axis) => {
    const old = indexIn(from, axis.name);
    if (old < 0) {
      changes.added.push(axis.name);
      return { spread: sigma0, shift: 0 };
    }
    const pressures = [0, 1].map(
      (wall) => 1 - Math.abs(start.mean[old] - wall) / (NEAR + REACH * spreads[old]),
    );
    const [below, above] = openings(from.axes[old], axis).map((gap, wall) => (pressures[wall] > 0 ? gap : 0));
    const need = {
      spread: Math.max(below, above) / 4,
      shift: (above * pressures[1] - below * pressures[0]) * 0.4,
    };
    if (need.spread > 0) changes.stretched.push(axis.name);
    return need;
  });
  cloud = loosened(cloud, Math.min(LOOSE, Math.max(least, ...needs.map(({ spread }) => spread))));
  for (const [i, { spread, shift }] of needs.entries()) {
    const lack = spread * spread - cloud.covariance[i][i];
    if (shift) cloud = slid(cloud, i, shift);
    if (lack > 0) cloud = stretched(cloud, leanOf(cloud, i), lack);
  }
  return { cloud, changes };
}

/** A cloud that covers these points, the best first. The fewer they are, the more it adds in every direction. */
export function fittedTo(frame: Frame, best: readonly Params[], sigma0: number): Cloud {
  const points = best.map((params) => placesOf(frame, params));
  const weights = rankWeights(2 * points.length).slice(0, points.length);
  const mean = new Float64Array(frame.axes.length);
  combine(points, weights, mean);
  const scatter = (i: number, j: number): number =>
    meanOf(points.map((point) => (point[i] - mean[i]) * (point[j] - mean[j])));
  const unseen = mean.length / (mean.length + points.length);
  const least = sigma0 / points.length;
  const added = least * least + (unseen / 2) * meanOf(mean.map((_, i) => scatter(i, i)));
  return cloudAt(mean, (i, j) => scatter(i, j) + (i === j ? added : 0));
}
