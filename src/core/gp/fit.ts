import { scratch } from '../columns.ts';
import { clamp, deviation, evenSample, exp, log, mean } from '../maths.ts';
import { combine, dot, inverse, type Matrix, squareMatrix, times } from '../matrix.ts';
import type { Point } from './coding.ts';
import {
  GaussianProcess,
  type Hyperparameters,
  matern,
  maternSlope,
  squaredGap,
  widestGap,
} from './process.ts';

interface Inputs {
  isChoice: readonly boolean[];
  points: readonly Point[];
}

/** The results at the points, on one of the scales that they could be modelled on. */
interface Scaling {
  targets: readonly number[];
  /** The log of the slope of the map from each result to its target, which makes the scales' likelihoods comparable. */
  logSlopes?: readonly number[];
}

/** A scaling's targets, less their `centre` and divided by their `spread`. */
interface Standardised {
  values: Float64Array;
  centre: number;
  spread: number;
  logJacobian: number;
}

/** The settings in the units of the standardised targets, and the index of the scaling that they are for. */
interface Fit extends Hyperparameters {
  chosen: number;
}

/** A normal prior on a logarithm, cut off at both ends. */
interface Prior {
  centre: number;
  spread: number;
  least: number;
  most: number;
}

/** Lengths grow with √dimensions, as distances do (Hvarfner, Hellsten and Nardi 2024). */
function firstLengthPrior(dimensions: number): Prior {
  return { centre: log(dimensions) / 2, spread: 1, least: log(0.005), most: log(100) };
}

/**
 * The prior on each length is estimated from them all, as in empirical Bayes. A few trials cannot fix thirty lengths
 * one by one, so they stay alike until the data pull them apart. The first prior counts as two more lengths.
 */
function sharedLengthPrior(logs: readonly number[]): Prior {
  const first = firstLengthPrior(logs.length);
  const centre = mean([...logs, first.centre, first.centre]);
  // The prior has itself drawn the lengths together, so their scatter understates its spread.
  return { ...first, centre, spread: clamp(1.4 * deviation(logs, centre), 0.3, 2) };
}

/** With less, the correlations of close points could not be inverted. */
export const LEAST_NOISE = 1e-8;
const NOISE_PRIOR: Prior = { centre: log(0.01), spread: 2.5, least: log(LEAST_NOISE), most: log(10) };

/** Each round costs the cube of the points that it reads, so it reads only enough to find the lengths. */
const mostFitted = (dimensions: number): number => clamp(6 * dimensions, 60, 120);
const ROUNDS = 12;

function standardised({ targets, logSlopes = [] }: Scaling, most: number): Standardised {
  const centre = mean(targets);
  const spread = deviation(targets) || 1;
  const values = Float64Array.from(evenSample(targets, most), (target) => (target - centre) / spread);
  const logJacobian = evenSample(logSlopes, most).reduce((sum, logSlope) => sum + logSlope - log(spread), 0);
  return { values, centre, spread, logJacobian };
}

/**
 * The scaling, mean and variance of highest likelihood, given the inverse of the correlations. That inverse is nearly
 * all of the work, and is the same for every scaling.
 */
function likeliestScaling(
  precision: Matrix,
  scalings: readonly Standardised[],
): Pick<Fit, 'chosen' | 'mean' | 'variance'> & { pulls: Float64Array } {
  const count = precision.length;
  const ones = new Float64Array(count).fill(1);
  const rowSums = times(precision, ones);
  const fits = scalings.map(({ values, logJacobian }, chosen) => {
    // A search gathers its points where results are good, so their plain average would promise as much in every
    // untried corner. Generalised least squares counts a cluster as one point.
    const level = dot(rowSums, values) / dot(rowSums, ones);
    const residuals = values.map((value) => value - level);
    const pulls = times(precision, residuals);
    // As if one more point had a variance of 1, so that equal targets do not make the model certain.
    const variance = (dot(pulls, residuals) + 1) / (count + 1);
    return { chosen, mean: level, variance, pulls, likelihood: logJacobian - (count / 2) * log(variance) };
  });
  const { likelihood: _, ...best } = fits.reduce((a, b) => (b.likelihood > a.likelihood ? b : a));
  return best;
}

const spareGaps = scratch(Float64Array);

/** The marginal likelihood of the data, with the scaling, mean and variance at their best for each kernel. */
class Evidence {
  /** For each dimension, the squared gap of every pair of points along it. */
  private readonly gaps: Float64Array[];
  /** By pair: its squared distance, and then its share in the slopes. */
  private readonly byPair: Float64Array;
  private readonly correlations: Matrix;

  constructor(
    { points, isChoice }: Inputs,
    private readonly scalings: readonly Standardised[],
  ) {
    const pairs = (points.length * (points.length - 1)) / 2;
    const cells = spareGaps(pairs * isChoice.length);
    this.byPair = new Float64Array(pairs);
    this.correlations = squareMatrix(points.length);
    this.gaps = isChoice.map((choice, axis) => {
      const [gaps, widest] = [cells.subarray(axis * pairs, (axis + 1) * pairs), widestGap(choice)];
      for (let i = 0, pair = 0; i < points.length; i++)
        for (let j = 0; j < i; j++) gaps[pair++] = squaredGap(points[i][axis], points[j][axis], widest);
      return gaps;
    });
  }

  /** The slopes are in the log of each length and then of the noise: Rasmussen and Williams, equation 5.9. */
  at(lengths: number[], noise: number): { fit: Fit; slopes: number[] } {
    const { gaps, byPair, correlations } = this;
    const weights = lengths.map((length) => 1 / (length * length));
    combine(gaps, weights, byPair);
    for (let i = 0, pair = 0; i < correlations.length; i++) {
      const row = correlations[i];
      for (let j = 0; j < i; j++) row[j] = matern(byPair[pair++]);
      row[i] = 1 + noise;
    }
    const precision = inverse(correlations);
    const { pulls, ...likeliest } = likeliestScaling(precision, this.scalings);

    let noiseSlope = 0;
    for (let i = 0, pair = 0; i < correlations.length; i++) {
      const row = precision[i];
      const pull = pulls[i] / likeliest.variance;
      for (let j = 0; j < i; j++, pair++)
        byPair[pair] = (pull * pulls[j] - row[j]) * maternSlope(byPair[pair]);
      noiseSlope += (noise * (pull * pulls[i] - row[i])) / 2;
    }
    const slopes = gaps.map((along, axis) => weights[axis] * dot(along, byPair));
    return { fit: { ...likeliest, lengths, noise }, slopes: [...slopes, noiseSlope] };
  }
}

/** The most probable settings, by resilient steps uphill from the priors' centres (Riedmiller and Braun 1993). */
function mostProbable(evidence: Evidence, dimensions: number): Fit {
  const priorsWith = (lengthPrior: Prior): Prior[] => [
    ...Array<Prior>(dimensions).fill(lengthPrior),
    NOISE_PRIOR,
  ];
  const first = priorsWith(firstLengthPrior(dimensions));
  const logs = first.map(({ centre }) => centre);
  const steps = first.map(({ spread }) => spread / 2);
  const headings = first.map(() => 0);
  for (let round = 0; ; round++) {
    const lengths = logs.map((value) => exp(value));
    const [noise] = lengths.splice(-1);
    const { fit, slopes } = evidence.at(lengths, noise);
    if (round === ROUNDS) return fit;
    priorsWith(sharedLengthPrior(logs.slice(0, -1))).forEach(({ centre, spread, least, most }, index) => {
      const heading = Math.sign(slopes[index] - (logs[index] - centre) / (spread * spread));
      if (round > 0) steps[index] *= heading === headings[index] ? 1.1 : 0.5;
      headings[index] = heading;
      logs[index] = clamp(logs[index] + heading * steps[index], least, most);
    });
  }
}

/** Fits the settings and chooses a scaling on an even sample of the points, and then observes them all. It needs at least one. */
export function fitLikeliest(
  { isChoice, points }: Inputs,
  scalings: readonly Scaling[],
): { process: GaussianProcess; chosen: number } {
  const most = mostFitted(isChoice.length);
  const standards = scalings.map((scaling) => standardised(scaling, most));
  const evidence = new Evidence({ isChoice, points: evenSample(points, most) }, standards);
  const { chosen, ...fitted } = mostProbable(evidence, isChoice.length);
  const { centre, spread } = standards[chosen];
  const process = new GaussianProcess(isChoice, {
    ...fitted,
    mean: centre + spread * fitted.mean,
    variance: spread * spread * fitted.variance,
  });
  for (const [index, point] of points.entries()) process.observe(point, scalings[chosen].targets[index]);
  return { process, chosen };
}

export function fitProcess(data: Inputs & Scaling): GaussianProcess {
  return fitLikeliest(data, [data]).process;
}
