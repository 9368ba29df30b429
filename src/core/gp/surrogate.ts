import type { Params, Space } from '../space/parameter.ts';
import { type Dimension, dimensionsOf, pointOf } from './coding.ts';
import { fitLikeliest } from './fit.ts';
import type { GaussianProcess, Prediction } from './process.ts';
import { type Focus, type Warp, warpsOf } from './warp.ts';

/** Lower is better. Every value in `params` must have a place: a number for a range, and else one of the choices. */
export interface Observation {
  params: Params;
  loss: number;
}

/** The fitted loss and its band, which is two standard deviations to each side before the warp is undone. */
export interface Estimate {
  loss: number;
  low: number;
  high: number;
}

/** A Gaussian process of the warped losses over a space. It costs the cube of the observations: give it a few hundred. */
export class Surrogate {
  readonly dimensions: Dimension[];
  readonly warp: Warp;
  readonly process: GaussianProcess;

  constructor(space: Space, observations: readonly Observation[], focus: Focus = 'best') {
    this.dimensions = dimensionsOf(space);
    const losses = observations.map(({ loss }) => loss);
    const warps = warpsOf(losses, focus);
    const { process, chosen } = fitLikeliest(
      {
        isChoice: this.dimensions.map(({ isChoice }) => isChoice),
        points: observations.map(({ params }) => pointOf(this.dimensions, params)),
      },
      warps.map(({ toTarget, logSlope }) => ({
        targets: losses.map(toTarget),
        logSlopes: losses.map(logSlope),
      })),
    );
    this.process = process;
    this.warp = warps[chosen];
  }

  /** On the warped scale, where the prediction is normal. `params` may lie outside the ranges. */
  predictionAt(params: Params): Prediction {
    return this.process.predict(pointOf(this.dimensions, params));
  }

  estimateOf({ mean, sd }: Prediction): Estimate {
    const { toLoss } = this.warp;
    return { loss: toLoss(mean), low: toLoss(mean - 2 * sd), high: toLoss(mean + 2 * sd) };
  }
}
