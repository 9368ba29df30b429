import { clamp, evenSample, mean, quantile } from '../../../core/maths.ts';
import { cholesky, dot } from '../../../core/matrix.ts';
import { seededRandom, standardNormal } from '../../../core/random.ts';
import { own } from '../../../core/records.ts';
import type { Value } from '../../../core/space/parameter.ts';
import type { Stage } from '../../../core/steps/stage.ts';
import { type Trial, violationOf } from '../../../core/study/trial.ts';
import type { LossOf } from '../../losses.ts';
import { extent, ranks, standardised, tally } from '../../statistics.ts';
import { valuesOf } from '../comparable-trials.ts';
import { type Fit, regressionOn } from './regression.ts';
import { interactionsOf, strongestTerms, type Term, termOf } from './terms.ts';

/** How one parameter moves the objective with the others at their best. Lower is better, in standard deviations. */
export interface Effect {
  points: Value[];
  /** The share of the trials nearest to each point. */
  shares: number[];
  /** The estimate at each point. */
  curve: number[];
  /** Other curves that the trials would also allow. */
  draws: number[][];
  /** Each modelled trial's value, and its result once the other parameters are accounted for. */
  partials: [value: Value, result: number][];
}

/** How a categorical parameter divides a model's ranked trials. */
interface Division {
  chooser: string;
  /** In the order of their best trials. Undefined stands for the trials without the parameter. */
  choices: (Value | undefined)[];
  /** For each trial, the index of its choice. */
  groups: number[];
}

/** What a branch's trials say about one objective. */
export interface Model {
  objective: number;
  /** The feasible trials, best first. Pruned ones have the place that their reports suggest. */
  ranked: Trial[];
  /** Those of the ranked trials. */
  rankedLosses: number[];
  lossOf(trial: Trial): number;
  effects: Map<string, Effect>;
  divisions: Division[];
  /** The rank correlation between each trial's result and what the other trials predict for it. */
  skill: number;
  /** The typical error of those predictions. */
  noise: number;
}

const LEAST_TRIALS = 10;
const MOST_TRIALS = 1000;
const MOST_BEST = 25;
const DRAWS = 200;

/** The best tenth of the trials that have this parameter, but 4 to 25 of them. */
export function bestWith(ranked: readonly Trial[], name: string): Trial[] {
  const best: Trial[] = [];
  for (const trial of ranked)
    if (Object.hasOwn(trial.params, name) && best.push(trial) === 10 * MOST_BEST) break;
  return best.slice(0, Math.max(Math.ceil(best.length / 10), 4));
}

/** Effects add up on one of these scales better than on the others: as they are, in logs, or as ranks. */
function rescalings(losses: Float64Array): Float64Array[] {
  const [least, most] = extent(losses.filter(Number.isFinite));
  const places = ranks(losses);
  if (!(least < most)) return [standardised(places)];
  const finite = standardised(losses.map((loss) => clamp(loss, least, most)));
  const ascending = finite.toSorted();
  const gap = Math.max(quantile(ascending, 0.3) - ascending[0], 1e-12);
  return [finite, finite.map((loss) => Math.log(loss - ascending[0] + gap)), places].map(standardised);
}

function effectOf({ basis, values }: Term, start: number, { weights, covariance, errors }: Fit): Effect {
  const shapes = basis.points.map(basis.features);
  const end = start + shapes[0].length;
  const estimate = weights.slice(start, end);
  const spread = cholesky(covariance(start, end));
  const random = seededRandom('effects');
  const curveOf = (chosen: Float64Array): number[] => shapes.map((shape) => dot(shape, chosen));
  const draws = Array.from({ length: DRAWS }, () => {
    const normals = estimate.map(() => standardNormal(random));
    return curveOf(estimate.map((weight, i) => weight + dot(spread[i], normals)));
  });
  const partials = values.flatMap((value, row): Effect['partials'] =>
    value === undefined ? [] : [[value, dot(basis.features(value), estimate) + errors[row]]],
  );
  const counts = tally(partials.map(([value]) => basis.nearest(value)));
  const shares = basis.points.map((_, i) => (counts.get(i) ?? 0) / partials.length);
  return { points: basis.points, shares, curve: curveOf(estimate), draws, partials };
}

function divisionBy(chooser: string, ranked: readonly Trial[]): Division {
  const values = ranked.map(({ params }) => own(params, chooser));
  const choices = [...new Set(values)];
  const indices = new Map(choices.map((choice, index) => [choice, index]));
  return { chooser, choices, groups: values.map((value) => indices.get(value) ?? 0) };
}

/** Undefined when too few trials have finished, or all have the same result. */
export function effectModelOf(
  stage: Stage,
  trials: readonly Trial[],
  known: LossOf,
  objective: number,
): Model | undefined {
  const lossOf = (trial: Trial): number => known(trial) ?? Number.NaN;
  const results = trials.filter((trial) => known(trial) !== undefined);
  const isPruned = ({ state }: Trial): number => +(state === 'pruned');
  const ranked = results
    .filter((trial) => violationOf(trial) === 0)
    .map((trial) => ({ trial, loss: lossOf(trial) }))
    .sort((a, b) => a.loss - b.loss || isPruned(a.trial) - isPruned(b.trial))
    .map(({ trial }) => trial);
  const rows = [...new Set([...evenSample(results, MOST_TRIALS), ...ranked.slice(0, MOST_BEST)])];
  const losses = Float64Array.from(rows, lossOf);
  if (rows.length < LEAST_TRIALS || ranked.length === 0 || new Set(losses).size === 1) return undefined;

  const places = standardised(ranks(losses));
  const varied = stage.slots.flatMap((slot) => {
    if ('held' in slot || new Set(valuesOf(rows, slot.name)).size < 2) return [];
    return [termOf(slot.name, slot.parameter, rows)];
  });
  const terms = strongestTerms(varied, places);
  if (terms.length === 0) return undefined;
  const regress = regressionOn([
    ...terms.flatMap((term) => term.groups),
    ...interactionsOf(terms, (name) => valuesOf(bestWith(ranked, name), name)),
  ]);
  const fits = rescalings(losses).map((targets) => {
    const fit = regress(targets);
    const predicted = targets.map((target, row) => target - fit.errors[row]);
    return { fit, skill: dot(standardised(ranks(predicted)), places) / rows.length };
  });
  const { fit, skill } = fits.reduce((best, next) => (next.skill > best.skill ? next : best));

  const effects = new Map<string, Effect>();
  let start = 0;
  for (const term of terms) {
    if (term.values.filter((value) => value !== undefined).length >= LEAST_TRIALS) {
      effects.set(term.name, effectOf(term, start, fit));
    }
    for (const group of term.groups) start += group.columns.length;
  }
  const noise = Math.sqrt(mean(fit.errors.map((error) => error ** 2)));
  const divisions = stage.slots
    .filter((slot) => 'parameter' in slot && slot.parameter.type === 'categorical')
    .map(({ name }) => divisionBy(name, ranked));
  return { objective, ranked, rankedLosses: ranked.map(lossOf), lossOf, effects, divisions, skill, noise };
}

/** From a curve's best to its worst. */
export function spanOf(curve: readonly number[]): number {
  const [low, high] = extent(curve);
  return high - low;
}

export function lowestIndex(curve: readonly number[]): number {
  return curve.indexOf(Math.min(...curve));
}

/** What a value drawn at random costs, compared with the best one. */
export function costOf({ curve }: Effect): number {
  return mean(curve) - Math.min(...curve);
}

/** How many standard errors the effect is from none at all. Each part of the curve counts by its trials. */
export function clarityOf({ curve, draws, shares }: Effect): number {
  const variance = (values: readonly number[]): number => {
    const centre = values.reduce((sum, value, i) => sum + shares[i] * value, 0);
    return values.reduce((sum, value, i) => sum + shares[i] * (value - centre) ** 2, 0);
  };
  const doubt = mean(draws.map((draw) => variance(draw.map((value, i) => value - curve[i]))));
  return doubt > 0 ? Math.sqrt(variance(curve) / doubt) : 0;
}

/** The share of the plausible curves for which something holds. */
export function chanceThat({ draws }: Effect, holds: (curve: number[]) => boolean): number {
  return draws.filter(holds).length / draws.length;
}

/** What leaving every other parameter to chance costs. */
export function costOfOthers({ effects }: Model, name: string): number {
  let sum = 0;
  for (const [other, effect] of effects) if (other !== name) sum += costOf(effect);
  return sum;
}
