// How much of a result is luck: measured where points were repeated, and else fitted.

import { Surrogate } from '../core/gp/surrogate.ts';
import { deviation, evenSample, mean, quantile } from '../core/maths.ts';
import { groupedBy, mapValues, own } from '../core/records.ts';
import type { Parameter, Params, Space } from '../core/space/parameter.ts';
import { valueIn } from '../core/steps/history.ts';
import { latestDeclarations } from '../core/steps/holding.ts';
import { penalisedAmong } from '../core/study/penalty.ts';
import type { Study } from '../core/study/study.ts';
import { isFeasible, signOf, type Trial } from '../core/study/trial.ts';
import type { Experiment } from '../experiment/experiment.ts';
import { formulaOf } from '../objectives/formula/definition.ts';
import { extent, sortedBy } from './statistics.ts';

export interface Noise {
  /** The standard deviation of one result. */
  size: number;
  /** A formula that draws no noise is known to have none. */
  source: 'repeats' | 'fit' | 'formula';
}

export const LEAST_FITTED = 30;
const MOST_FITTED = 120;
/** Fitted noise below this share of the results' spread may be only the model's own error. */
const LEAST_NOISE = 0.25;
/** As a multiple of the spread of the best quarter of the results. */
const MOST_NOISE = 4;
const LEAST_FREEDOM = 3;
/** Of the best value. Sums that threads add in another order differ by about this little. */
const ROUNDING = 1e-5;

type Loss = (trial: Trial) => number;

/** One objective, negated if it is maximised. */
export const lossIn =
  ({ directions }: Pick<Study, 'directions'>, objective = 0): Loss =>
  ({ values }) =>
    signOf(directions[objective]) * (values?.[objective] ?? Number.NaN);

/** The feasible trials whose values are finite and no penalty, in order. */
export function resultsOf({ trials, directions }: Pick<Study, 'trials' | 'directions'>): Trial[] {
  const penalised = penalisedAmong(trials, directions);
  return trials.filter(
    (trial) => isFeasible(trial) && trial.values?.every(Number.isFinite) && !penalised.has(trial),
  );
}

/** The trials by the point that they ran at. Every parameter counts, even one that is no longer tuned. */
export function pointsOf({ defaults }: Study, trials: readonly Trial[]): Trial[][] {
  const names = new Set<string>();
  for (const { params } of trials) for (const name of Object.keys(params)) names.add(name);
  // Each parameter parts only the trials that agree so far, and one float usually parts them all.
  let alike = [[...trials]];
  const byFirst = new Map([[trials[0], alike[0]]]);
  for (const name of names) {
    const parts = alike.flatMap((some) => [
      ...groupedBy(some, (trial) => valueIn(trial, name, defaults)).values(),
    ]);
    for (const part of parts) byFirst.set(part[0], part);
    alike = parts.filter((part) => part.length > 1);
  }
  return trials.map((trial) => byFirst.get(trial)).filter((point) => point !== undefined);
}

/** From the repeats of the best points, since poor trials scatter more. Repeats with one seed agree, and tell nothing. */
function measuredNoise(points: readonly Trial[][], loss: Loss): number | undefined {
  const repeated = points.filter((runs) => runs.length > 1).slice(0, 10);
  const freedom = repeated.reduce((sum, runs) => sum + runs.length - 1, 0);
  const squares = repeated.map((runs) => runs.length * deviation(runs.map(loss)) ** 2);
  const noise = Math.sqrt((mean(squares) * squares.length) / freedom);
  return freedom >= LEAST_FREEDOM && noise > ROUNDING * Math.abs(loss(points[0][0])) + Number.EPSILON
    ? noise
    : undefined;
}

/** The ranges that hold every one of these points, whichever step it is from. */
function spaceAround({ steps }: Study, points: readonly Params[]): Space {
  const declared = [...latestDeclarations(steps, steps.length - 1)];
  return Object.fromEntries(
    declared.flatMap(([name, parameter]): [string, Parameter][] => {
      const values = [...new Set(points.map((params) => own(params, name)))].filter(
        (one) => one !== undefined,
      );
      if (values.length < 2) return [];
      const numbers = values.filter((value) => typeof value === 'number');
      if (parameter.type === 'categorical' || numbers.length < values.length)
        return [[name, { type: 'categorical', choices: values }]];
      const [low, high] = extent(numbers);
      return [[name, { type: 'float', low, high, log: parameter.log && low > 0 }]];
    }),
  );
}

/** What a Gaussian process cannot explain. Undefined where that may be only its own error. */
function unexplained(space: Space, points: readonly Params[], losses: readonly number[]): number | undefined {
  const observations = points.map((params, index) => ({ params, loss: losses[index] }));
  const { process, warp } = new Surrogate(space, observations, 'whole');
  const noise = Math.sqrt(process.hyperparameters.noise * process.hyperparameters.variance);
  const targets = losses.map(warp.toTarget);
  const centre = mean(targets);
  if (noise < LEAST_NOISE * deviation(targets)) return undefined;
  return (warp.toLoss(centre + noise) - warp.toLoss(centre - noise)) / 2;
}

/** A linear range whose values span this ratio may act by ratios, which the process would take for noise. */
const DECADES = 100;

function inLogs(range: Parameter): Parameter {
  const isWide = range.type !== 'categorical' && range.low > 0 && range.high > DECADES * range.low;
  return isWide && !range.log ? { ...range, log: true } : range;
}

function fittedNoise(study: Study, trials: readonly Trial[], loss: Loss): number | undefined {
  if (trials.length < LEAST_FITTED) return undefined;
  const sample = evenSample(trials, MOST_FITTED);
  const points = sample.map(({ params }) => ({ ...study.defaults, ...params }));
  const space = spaceAround(study, points);
  if (Object.keys(space).length === 0) return undefined;
  const noise = unexplained(space, points, sample.map(loss));
  // Diverged trials look like noise too, but real noise would have spread the best results as well.
  const losses = Float64Array.from(trials, loss).sort();
  if (!noise || noise > MOST_NOISE * (quantile(losses, 0.25) - losses[0])) return undefined;
  const logged = mapValues(space, inLogs);
  const isOther = Object.keys(space).some((name) => logged[name] !== space[name]);
  return isOther && !unexplained(logged, points, sample.map(loss)) ? undefined : noise;
}

/** Undefined where the trials show none, which is not to say that there is none. */
export function noiseOf(study: Study & Pick<Experiment, 'objective'>, objective = 0): Noise | undefined {
  const formula = formulaOf(study)?.formula;
  if (formula && !/\bnoise\b/.test(formula)) return { size: 0, source: 'formula' };
  const loss = lossIn(study, objective);
  const points = pointsOf(study, sortedBy(resultsOf(study), loss));
  if (points.length === 0) return undefined;
  const measured = measuredNoise(points, loss);
  if (measured !== undefined) return { size: measured, source: 'repeats' };
  const distinct = points.map(([trial]) => trial).sort((a, b) => a.number - b.number);
  const fitted = fittedNoise(study, distinct, loss);
  return fitted === undefined ? undefined : { size: fitted, source: 'fit' };
}
