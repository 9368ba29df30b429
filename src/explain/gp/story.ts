import { formatNumber } from '../../core/format.ts';
import { pointOf } from '../../core/gp/coding.ts';
import type { Estimate } from '../../core/gp/surrogate.ts';
import { clamp } from '../../core/maths.ts';
import { own } from '../../core/records.ts';
import type { Hurdle } from '../../core/samplers/gp/hurdles.ts';
import type { GpDecision } from '../../core/samplers/gp/sampler.ts';
import type { Parameter, Params } from '../../core/space/parameter.ts';
import { scaleOf } from '../../core/space/scale.ts';
import type { Stage } from '../../core/steps/stage.ts';
import { signOf } from '../../core/study/trial.ts';

/** What the model expects of a point. Values are the objective's own; with several, they are the blended loss. */
export interface Forecast {
  mean: number;
  low: number;
  high: number;
  /** What the sampler maximises: the log of the expected improvement of the warped value, times `chance`. */
  score: number;
  /** That a trial there finishes and is feasible. */
  chance: number;
}

export interface LengthScale {
  name: string;
  /** As a share of the range. Two different choices are 1 apart. */
  share: number;
  /** In the parameter's own units, or as a factor on a log range. Choices have none. */
  distance?: number;
}

/** A Gaussian-process decision as plain data, which can leave the worker. */
export interface GpStory
  extends Pick<GpDecision, 'startup' | 'atDefaults' | 'finished' | 'scouting' | 'scored'> {
  /** The trials that the model holds, and those of them with a result. */
  modelled: number[];
  results: { trial: number; value: number; fitted: number }[];
  /** The modelled trials whose value is a penalty, and so counts as a failure. */
  penalised: number[];
  /** Whether the results are modelled by the log of their distance from the best, and not nearly as they are. */
  logged: boolean;
  /** Of each objective, in this decision's blend. */
  weights: number[];
  /** The shortest first. Empty until a trial has a result. */
  lengths: LengthScale[];
  /** The standard deviation of the noise, as a share of that of the function. */
  noise?: number;
  /** The feasible trial in range with the best fitted mean, which improvement is measured from. */
  incumbent?: { trial: number; mean: number };
  hurdles: Hurdle['kind'][];
  seekingFeasible: boolean;
  /** How many times as wide the score takes the band to be. Over 1 where pruned trials are cheap. */
  boldness: number;
  /** The first is the winner. */
  candidates: (Forecast & { params: Params })[];
}

/** From a loss to the value that the user knows. */
const signIn = ({ directions }: Stage): number => (directions.length === 1 ? signOf(directions[0]) : 1);

function asValues(stage: Stage, { loss, low, high }: Estimate): Pick<Forecast, 'mean' | 'low' | 'high'> {
  return signIn(stage) > 0 ? { mean: loss, low, high } : { mean: -loss, low: -high, high: -low };
}

/** Undefined until a trial has a result. */
export function forecastAt(stage: Stage, { acquisition }: GpDecision, params: Params): Forecast | undefined {
  const { surrogate } = acquisition;
  if (!surrogate) return undefined;
  const { prediction, logChance, score } = acquisition.assess(pointOf(surrogate.dimensions, params));
  return (
    prediction && { ...asValues(stage, surrogate.estimateOf(prediction)), score, chance: Math.exp(logChance) }
  );
}

function distanceAlong(parameter: Parameter | undefined, share: number): number | undefined {
  if (!parameter || parameter.type === 'categorical') return undefined;
  const { a, b } = scaleOf(parameter);
  return parameter.log ? Math.exp(share * (b - a)) : share * (b - a);
}

function lengthsOf({ space }: Stage, { acquisition: { surrogate } }: GpDecision): LengthScale[] {
  if (!surrogate) return [];
  return surrogate.process.hyperparameters.lengths
    .map((share, axis) => {
      const { name } = surrogate.dimensions[axis];
      return { name, share, distance: distanceAlong(own(space, name), share) };
    })
    .sort((a, b) => a.share - b.share);
}

export function gpStoryOf(stage: Stage, decision: GpDecision): GpStory {
  const { startup, atDefaults, finished, scouting, scored, acquisition } = decision;
  const { surrogate } = acquisition;
  const sign = signIn(stage);
  const results = acquisition.results.map(({ trial, loss, fitted }) => ({
    trial: trial.number,
    value: sign * loss,
    fitted: sign * (surrogate?.warp.toLoss(fitted) ?? Number.NaN),
  }));
  const leader = results.find(({ trial }) => trial === acquisition.leaders.at(0)?.trial.number);
  return {
    startup,
    atDefaults,
    finished,
    scouting,
    scored,
    modelled: acquisition.placed.map(({ trial }) => trial.number),
    results,
    penalised: [...acquisition.penalised].map(({ number }) => number),
    logged: surrogate?.warp.isNearlyStraight === false,
    weights: [...acquisition.weights],
    lengths: lengthsOf(stage, decision),
    noise: surrogate && Math.sqrt(surrogate.process.hyperparameters.noise),
    incumbent: leader && { trial: leader.trial, mean: leader.fitted },
    hurdles: acquisition.hurdles.map(({ kind }) => kind),
    seekingFeasible: acquisition.isSeekingFeasible,
    boldness: acquisition.boldness,
    candidates: decision.candidates.flatMap((params) => {
      const forecast = forecastAt(stage, decision, params);
      return forecast ? [{ params, ...forecast }] : [];
    }),
  };
}

export const shareText = (share: number): string => `${formatNumber(100 * share, share < 1 ? 2 : 3)}%`;

/** With enough digits to tell the band's ends apart. */
export function forecastText({ mean, low, high }: Forecast): string {
  const digits = clamp(Math.ceil(Math.log10(Math.abs(mean) / (high - low))) + 2 || 3, 3, 10);
  const [middle, from, to] = [mean, low, high].map((value) => formatNumber(value, digits));
  return `${middle} (${from} to ${to})`;
}
