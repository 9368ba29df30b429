import { type Dimension, type Point, pointOf } from '../../gp/coding.ts';
import { LEAST_NOISE } from '../../gp/fit.ts';
import { logImprovement, type Prediction } from '../../gp/process.ts';
import { Surrogate } from '../../gp/surrogate.ts';
import type { Focus } from '../../gp/warp.ts';
import { clamp, deviation, quantile } from '../../maths.ts';
import { assemble, type Stage } from '../../steps/stage.ts';
import { penalisedAmong } from '../../study/penalty.ts';
import { furthestReport, isFeasible, type Trial } from '../../study/trial.ts';
import { pickedValue } from '../tpe/sampler.ts';
import type { ModelledTrial } from './history.ts';
import { fitHurdles, type Hurdle, logChanceAt } from './hurdles.ts';
import { blendedLosses } from './losses.ts';

export interface Result extends ModelledTrial {
  loss: number;
  /** The model's mean there, on the warped scale. */
  fitted: number;
}

export interface Assessment {
  prediction?: Prediction;
  /** That a trial there clears every hurdle. */
  logChance: number;
  /** The log of the expected improvement times that chance. */
  score: number;
}

const MOST_BOLDNESS = 3;

/**
 * Under a pruner a miss costs only a few steps, while polishing the best costs whole trials. So the model's doubt
 * counts for more: by the root of how many times longer a whole trial is than the usual pruned one.
 */
function boldnessAmong(placed: readonly ModelledTrial[]): number {
  const ends = (state: Trial['state']): Float64Array =>
    Float64Array.from(
      placed
        .filter(({ trial }) => trial.state === state)
        .flatMap(({ trial }) => furthestReport(trial)?.[0] ?? []),
    ).sort();
  const pruned = ends('pruned');
  const whole = pruned.length > 0 ? ends('complete') : [];
  if (whole.length === 0) return 1;
  // Steps may be counted from 0.
  return clamp(Math.sqrt((quantile(whole, 0.5) + 1) / (quantile(pruned, 0.5) + 1)) || 1, 1, MOST_BOLDNESS);
}

/** The acquisition function: the models that are fitted for one decision, and the score that they give to any point. */
export class Acquisition {
  /** Undefined until a trial has a result. */
  readonly surrogate?: Surrogate;
  readonly hurdles: Hurdle[];
  /** These count as failed, because a penalty says nothing of the values around it. */
  readonly penalised: ReadonlySet<Trial>;
  readonly results: Result[] = [];
  /** The feasible results in range, best fitted mean first. A lucky draw of noise does not lead. */
  readonly leaders: Result[] = [];
  /** The score takes the model's standard deviation to be this many times what it is. */
  readonly boldness: number;
  /** What improvement is measured from. */
  private readonly level: number = 0;
  private readonly spread: number = 1;

  constructor(
    stage: Stage,
    dimensions: readonly Dimension[],
    readonly placed: readonly ModelledTrial[],
    readonly weights: readonly number[],
    focus: Focus,
  ) {
    const { space, directions } = stage;
    const isChoice = dimensions.map((dimension) => dimension.isChoice);
    this.penalised = penalisedAmong(
      placed.map(({ trial }) => trial),
      directions,
    );
    const hasValue = (trial: Trial): boolean => trial.state === 'complete' && !this.penalised.has(trial);
    this.hurdles = fitHurdles(placed, isChoice, hasValue);
    this.boldness = boldnessAmong(placed);
    const valued = placed.filter(({ trial }) => hasValue(trial));
    if (valued.length === 0) return;
    const losses = blendedLosses(
      valued.map(({ trial }) => trial),
      directions,
      weights,
    );
    const observations = valued.map((one, index) => ({ ...one, loss: losses[index] }));
    this.surrogate = new Surrogate(space, observations, focus);
    const { process } = this.surrogate;
    this.results = observations.map((one) => ({ ...one, fitted: process.predict(one.point).mean }));
    this.spread = deviation(this.results.map(({ fitted }) => fitted)) || 1;
    this.leaders = this.results
      .filter(({ trial, isInRange }) => isInRange && isFeasible(trial))
      .map((result) => {
        if (!stage.narrow) return result;
        // Gains count from the best that this trial can reach, or with a poor fixed value it would only ever explore.
        const values = new Map(Object.entries(result.params));
        const point = pointOf(
          dimensions,
          assemble(stage, (name, range) => pickedValue(values, name, range)),
        );
        return { ...result, point, fitted: process.predict(point).mean };
      })
      .sort((a, b) => a.fitted - b.fitted);
    this.level = this.leaders.at(0)?.fitted ?? 0;
    // A trial without a result is taken to be as expected, but no better than the best. That leaves nothing to
    // gain beside it, so workers spread out (after the "kriging believer" of Ginsbourger et al. 2010).
    for (const { trial, point } of placed) {
      if (hasValue(trial)) continue;
      // With noise, a confident model would shrug a running trial off, and send the next worker to the same spot.
      const noise = trial.state === 'running' ? LEAST_NOISE : undefined;
      process.observe(point, Math.max(process.predict(point).mean, this.level), noise);
    }
  }

  /** Whether nothing in range has cleared the hurdles yet, so that the chance of doing so is the whole score. */
  get isSeekingFeasible(): boolean {
    return this.leaders.length === 0 && this.hurdles.length > 0;
  }

  /** Whether there is anything to go by: two different results, or two results and a hurdle. */
  get isInformed(): boolean {
    const { results, hurdles } = this;
    return results.length > 1 && (hurdles.length > 0 || results.some(({ loss }) => loss !== results[0].loss));
  }

  /** Whether the best trials lie on flat ground: at least five of them, and a third of all, tie. */
  get isOnPlateau(): boolean {
    const best = Math.min(...this.leaders.map(({ loss }) => loss));
    const ties = this.leaders.filter(({ loss }) => loss === best).length;
    return ties >= Math.max(5, this.leaders.length / 3);
  }

  /** The model's standard deviation at `point`, as a share of that of the fitted results. */
  uncertainty(point: Point): number {
    return this.surrogate ? this.surrogate.process.predict(point).sd / this.spread : 1;
  }

  assess(point: Point): Assessment {
    const logChance = logChanceAt(this.hurdles, point);
    const prediction = this.surrogate?.process.predict(point);
    const gain =
      prediction && !this.isSeekingFeasible
        ? logImprovement({ mean: prediction.mean, sd: prediction.sd * this.boldness }, this.level)
        : 0;
    return { prediction, logChance, score: logChance + gain };
  }
}
