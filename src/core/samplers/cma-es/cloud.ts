// The normal distribution that CMA-ES draws from, and how one generation changes it. The equations and their
// constants are those of Hansen, "The CMA Evolution Strategy: A Tutorial" (2016), with negative weights.

import { clamp, erf, erfcinv, exp, log } from '../../maths.ts';
import { cholesky, combine, dot, type Matrix, squareMatrix, times } from '../../matrix.ts';
import { type Random, standardNormal } from '../../random.ts';
import { perObject } from '../../records.ts';

/** Never changed in place. The step size σ is part of `covariance` and `path`, which are the tutorial's σ²C and σp_c. */
export interface Cloud {
  mean: Float64Array;
  covariance: Matrix;
  /** The mean's recent moves, along which the cloud stretches. */
  path: Float64Array;
  /** The same moves as a round cloud would see them. If they add up to more than chance would give, the cloud grows. */
  sigmaPath: Float64Array;
  /** How many generations the paths have taken in. */
  age: number;
}

export function cloudAt(mean: Float64Array, covarianceOf: (row: number, column: number) => number): Cloud {
  const covariance = squareMatrix(mean.length);
  covariance.forEach((row, i) => {
    for (let j = 0; j <= i; j++) row[j] = covariance[j][i] = covarianceOf(i, j);
  });
  const still = new Float64Array(mean.length);
  return { mean, covariance, path: still, sigmaPath: still, age: 0 };
}

/** The standard deviation along each axis. */
export const spreadsOf = ({ covariance }: Cloud): number[] => covariance.map((row, i) => Math.sqrt(row[i]));

/** With each axis stretched by its factor. */
export function scaled(cloud: Cloud, factors: readonly number[]): Cloud {
  if (factors.every((factor) => factor === 1)) return cloud;
  const { covariance } = cloudAt(cloud.mean, (i, j) => cloud.covariance[i][j] * factors[i] * factors[j]);
  return { ...cloud, covariance, path: cloud.path.map((move, i) => move * factors[i]) };
}

/** With `variance` more along `direction`. */
export function stretched(cloud: Cloud, direction: ArrayLike<number>, variance: number): Cloud {
  const sum = (i: number, j: number): number =>
    cloud.covariance[i][j] + variance * direction[i] * direction[j];
  return { ...cloud, covariance: cloudAt(cloud.mean, sum).covariance };
}

/**
 * Cholesky's triangle stands in for the tutorial's symmetric root. It is far cheaper, and a step that is measured by it
 * stays the same when an axis is rescaled, as it is when a bound moves.
 */
const rootOf = perObject((covariance: Matrix) => cholesky(covariance));

export function drawFrom({ mean, covariance }: Cloud, random: Random, reach = 1): Float64Array {
  const offset = times(
    rootOf(covariance),
    mean.map(() => standardNormal(random)),
  );
  return mean.map((centre, i) => centre + reach * offset[i]);
}

/** What a trial tells of its place on one axis: a point, the cell of a rounded value, or nothing if it was inactive. */
export type Cell = readonly [from: number, to: number];

function normalWithin(from: number, to: number, random: Random): number {
  const [above, aboveEnd] = [from, to].map((z) => 1 - erf(z * Math.SQRT1_2));
  return clamp(Math.SQRT2 * erfcinv(above + random() * (aboveEnd - above)), from, to);
}

/**
 * The standard normal draw that would have led to a trial. Where its cells leave that open it is drawn again, since the
 * middle of a cell would read as no step at all, and shrink the cloud.
 */
export function drawBehind(
  { mean, covariance }: Cloud,
  cells: readonly Cell[],
  random: Random,
): Float64Array {
  const draw = new Float64Array(mean.length);
  rootOf(covariance).forEach((row, i) => {
    const expected = mean[i] + dot(row, draw, i);
    const [from, to] = [(cells[i][0] - expected) / row[i], (cells[i][1] - expected) / row[i]];
    draw[i] = from === to ? from : normalWithin(from, to, random);
  });
  // A trial that was drawn from an earlier cloud may lie anywhere, and must not tear this one apart.
  const excess = Math.sqrt(dot(draw, draw)) / (Math.sqrt(draw.length) + 3);
  return excess > 1 ? draw.map((z) => z / excess) : draw;
}

const sumOf = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0);

/** How many equal weights these are worth. */
const massOf = (weights: readonly number[]): number =>
  (sumOf(weights) * sumOf(weights)) / sumOf(weights.map((weight) => weight * weight));

/** By rank. The better half, or the best `most` if that is fewer, share a weight of 1, and the others one of −1. */
export function rankWeights(size: number, most = size): number[] {
  const cut = Math.min((size + 1) / 2, most + 0.5);
  const raw = Array.from({ length: size }, (_, rank) => log(cut / (rank + 1)));
  const [gain, loss] = [1, -1].map((sign) => sumOf(raw.map((weight) => Math.max(sign * weight, 0))));
  return raw.map((weight) => weight / (weight < 0 ? loss : gain));
}

/** The cloud after a generation, from its `draws` in order of rank. `growth` is the factor on the step size. */
export function updated(
  cloud: Cloud,
  draws: readonly Float64Array[],
  weights: readonly number[],
): { cloud: Cloud; growth: number } {
  const n = cloud.mean.length;
  if (n === 0) return { cloud, growth: 1 };
  const chosen = weights.filter((weight) => weight > 0);
  const mass = massOf(chosen);
  const cSigma = (mass + 2) / (n + mass + 5);
  const damping = 1 + 2 * Math.max(0, Math.sqrt((mass - 1) / (n + 1)) - 1) + cSigma;
  const cPath = (4 + mass / n) / (n + 4 + (2 * mass) / n);
  const cOne = 2 / ((n + 1.3) * (n + 1.3) + mass);
  const cRank = Math.min(1 - cOne, (2 * (mass - 2 + 1 / mass)) / ((n + 2) * (n + 2) + mass));
  // The losers push the cloud away, but never so hard that it would turn inside out.
  const push = Math.min(
    1 + cOne / cRank,
    1 + (2 * massOf(weights.filter((weight) => weight < 0))) / (mass + 2),
    (1 - cOne - cRank) / (n * cRank),
  );

  // The mean moves to the weighted mean of the chosen.
  const root = rootOf(cloud.covariance);
  const meanDraw = new Float64Array(n);
  combine(draws.slice(0, chosen.length), chosen, meanDraw);
  const move = times(root, meanDraw);
  const followed = (path: Float64Array, rate: number, step: Float64Array, share = 1): Float64Array =>
    path.map((sofar, i) => (1 - rate) * sofar + share * Math.sqrt(rate * (2 - rate) * mass) * step[i]);

  // The step size grows if the moves keep to one direction, and shrinks if they cancel.
  const age = cloud.age + 1;
  const sigmaPath = followed(cloud.sigmaPath, cSigma, meanDraw);
  const byChance = Math.sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n));
  const length = Math.sqrt(dot(sigmaPath, sigmaPath)) / byChance;
  const growth = exp(Math.min(1, (cSigma / damping) * (length - 1)));

  // The shape takes in the path, unless the step size has yet to catch up, and each trial's step by its weight.
  const isRushing = length / Math.sqrt(1 - exp(2 * age * log(1 - cSigma))) >= 1.4 + 2 / (n + 1);
  const path = followed(cloud.path, cPath, move, isRushing ? 0 : 1);
  const kept = 1 - cOne * (isRushing ? 1 - cPath * (2 - cPath) : 1) - cRank * (1 - push);
  const steps = draws.map((draw) => times(root, draw));
  const shares = weights.map((weight, rank) =>
    weight < 0 ? (weight * push * n) / (dot(draws[rank], draws[rank]) + Number.EPSILON) : weight,
  );
  const mean = cloud.mean.map((centre, i) => centre + move[i]);
  const { covariance } = cloudAt(mean, (i, j) => {
    let ranked = 0;
    for (let rank = 0; rank < steps.length; rank++) ranked += shares[rank] * steps[rank][i] * steps[rank][j];
    return growth * growth * (kept * cloud.covariance[i][j] + cOne * path[i] * path[j] + cRank * ranked);
  });
  return { cloud: { mean, covariance, path: path.map((sofar) => growth * sofar), sigmaPath, age }, growth };
}
