import { clamp, deviation, mean } from '../core/maths.ts';
import { own, perObject } from '../core/records.ts';
import { logNormalMass } from '../core/samplers/tpe/normal.ts';
import { numericLattice } from '../core/space/lattice.ts';
import {
  contains,
  isSinglePoint,
  type NumericParameter,
  type Parameter,
  type Space,
  spacingOf,
  type Value,
} from '../core/space/parameter.ts';
import { heldValueFinder, latestDeclarations, resolveAround } from '../core/steps/holding.ts';
import type { Study } from '../core/study/study.ts';
import { signOf, type Trial } from '../core/study/trial.ts';
import { shareOf, tally } from './statistics.ts';

const MOST_CELLS = 50;
/** With this width, 90% of a kernel stays within its own cell. */
const LEAST_SIGMA = 0.5 / 1.64;

function cellCount(parameter: NumericParameter): number {
  const { type, log, low, high } = parameter;
  const natural =
    type === 'int' && log ? Math.ceil(Math.log2(high - low + 1)) + 1 : numericLattice(parameter)?.size;
  return Math.min(natural ?? Infinity, MOST_CELLS);
}

function histogram(cells: number, indices: readonly number[]): number[] {
  const counts = new Array<number>(cells).fill(0);
  for (const index of indices) counts[index]++;
  return counts;
}

/** Scott's rule, in cells, with the quartiles taken as Optuna takes them. */
function bandwidth(ascending: readonly number[]): number {
  const count = ascending.length;
  const centre = mean(ascending);
  const spread = Math.sqrt(
    ascending.reduce((sum, cell) => sum + (cell - centre) ** 2, 0) / Math.max(1, count - 1),
  );
  const between = ascending[Math.floor((3 * count) / 4)] - ascending[Math.max(Math.floor(count / 4) - 1, 0)];
  return Math.max(1.059 * Math.min(between / 1.34, spread) * count ** -0.2, LEAST_SIGMA);
}

function numericDensity(parameter: NumericParameter, values: readonly Value[]): number[] {
  const cells = cellCount(parameter);
  // A value midway between two cells goes to the lower, whichever way rounding has nudged it.
  const cellOf = (value: Value): number =>
    clamp(Math.ceil(shareOf(parameter, Number(value)) * (cells - 1) - 0.5 - 1e-9), 0, cells - 1);
  const indices = values.map(cellOf).sort((a, b) => a - b);
  const sigma = bandwidth(indices);
  const kernels = [
    ...histogram(cells, indices).map((weight, centre) => ({ weight, centre, sigma })),
    { weight: 1, centre: (cells - 1) / 2, sigma: cells },
  ];
  const density = new Array<number>(cells).fill(0);
  for (const kernel of kernels.filter(({ weight }) => weight > 0)) {
    const masses = density.map((_, cell) =>
      Math.exp(logNormalMass((cell - kernel.centre) / kernel.sigma, 1 / kernel.sigma)),
    );
    const scale = kernel.weight / (values.length + 1) / masses.reduce((sum, mass) => sum + mass);
    for (const [cell, mass] of masses.entries()) density[cell] += scale * mass;
  }
  return density;
}

function choiceDensity(choices: readonly Value[], values: readonly Value[]): number[] {
  const counts = histogram(
    choices.length,
    values.map((value) => choices.indexOf(value)),
  );
  const floor = 1 / (counts.filter((count) => count > 0).length + 1);
  return counts.map(
    (count) =>
      ((count + floor * values.length) / (1 + floor * choices.length) + 1 / choices.length) /
      (values.length + 1),
  );
}

/** A Parzen estimate of where the values lie, as the probability of each cell of a grid over the range. */
function gridDensity(parameter: Parameter, values: readonly Value[]): number[] {
  return parameter.type === 'categorical'
    ? choiceDensity(parameter.choices, values)
    : numericDensity(parameter, values);
}

export interface Importance {
  parameter: string;
  /** The shares of all parameters add up to 1. */
  share: number;
}

/** The trials in which a parameter had one and the same range. */
interface Regime {
  parameter: Parameter;
  all: Value[];
  top: Value[];
}

const TOP_SHARE = 0.1;
const TINY = 1e-12;

const rangeKey = perObject((range: Parameter) =>
  JSON.stringify(
    range.type === 'categorical'
      ? [range.choices]
      : [range.type, range.low, range.high, !range.log, spacingOf(range)],
  ),
);

function regimesOf(
  name: string,
  spaces: ReadonlyMap<number, Space>,
  trials: readonly Trial[],
  top: ReadonlySet<Trial>,
): Regime[] {
  const regimes = new Map<string, Regime>();
  for (const trial of trials) {
    const parameter = (trial.ranges && own(trial.ranges, name)) ?? own(spaces.get(trial.step) ?? {}, name);
    const value = own(trial.params, name);
    if (!parameter || value === undefined || isSinglePoint(parameter) || !contains(parameter, value))
      continue;
    const regime = regimes.get(rangeKey(parameter)) ?? { parameter, all: [], top: [] };
    regimes.set(rangeKey(parameter), regime);
    regime.all.push(value);
    if (top.has(trial)) regime.top.push(value);
  }
  return [...regimes.values()].filter((regime) => regime.all.length >= 2 && regime.top.length > 0);
}

/** Pearson's divergence of the top trials' values from all trials', weighted as Optuna weights a regime. */
function weightedDivergence({ parameter, all, top }: Regime): number {
  const [usual, best] = [gridDensity(parameter, all), gridDensity(parameter, top)];
  const divergence = usual.reduce((sum, mass, cell) => sum + (best[cell] - mass) ** 2 / (mass + TINY), 0);
  return (top.length ** 2 / all.length) * divergence;
}

/** A choice's rate of top trials is drawn towards the overall rate, as by this many further trials. */
const PRIOR_TRIALS = 3;

/**
 * The same for a choice between branches, as if each had been tried equally often. A sampler soon starves the losing
 * branches, and the top trials then look like all the others.
 */
function branchDivergence({ all, top }: Regime): number {
  const [tried, reached] = [tally(all), tally(top)];
  const rates = [...tried].map(
    ([choice, count]) =>
      ((reached.get(choice) ?? 0) + (PRIOR_TRIALS * top.length) / all.length) / (count + PRIOR_TRIALS),
  );
  return (top.length ** 2 / all.length) * (deviation(rates) / mean(rates)) ** 2;
}

/**
 * PED-ANOVA, as Optuna 5 computes it: how much each parameter matters for reaching the best tenth of the
 * complete trials. Unlike there, a parameter that switches others on also gets their scores, since they act only
 * through it. Most important first; empty where the trials cannot tell.
 */
export function importanceOf(study: Study, objective = 0): Importance[] {
  const sign = signOf(study.directions[objective]);
  const lossOf = (trial: Trial): number => sign * (trial.values?.[objective] ?? Number.NaN);
  const trials = study.trials.filter((trial) => trial.state === 'complete' && Number.isFinite(lossOf(trial)));
  const cutoff = Float64Array.from(trials, lossOf).sort()[Math.ceil(TOP_SHARE * trials.length) - 1];
  const top = new Set(trials.filter((trial) => lossOf(trial) <= cutoff));
  const spaces = new Map(
    [...new Set(trials.map((trial) => trial.step))].map((step) => [
      step,
      resolveAround(study.steps[step].space, heldValueFinder(study, step)),
    ]),
  );
  const names = [...new Set([...spaces.values()].flatMap(Object.keys))].sort();
  const declared = latestDeclarations(study.steps, study.steps.length - 1);
  const childrenOf = (name: string): string[] =>
    names.filter((other) => Object.hasOwn(declared.get(other)?.when ?? {}, name));
  const ownScores = new Map(
    names.map((name) => {
      const divergence = childrenOf(name).length > 0 ? branchDivergence : weightedDivergence;
      return [
        name,
        regimesOf(name, spaces, trials, top).reduce((sum, regime) => sum + divergence(regime), 0),
      ];
    }),
  );
  const scores = names.map((name) => {
    // A set is walked as it grows, so this reaches every descendant once.
    const family = new Set([name]);
    for (const member of family) for (const child of childrenOf(member)) family.add(child);
    return [...family].reduce((sum, member) => sum + (ownScores.get(member) ?? 0), 0);
  });
  const total = scores.reduce((sum, score) => sum + score, 0);
  if (total === 0) return [];
  return names
    .map((parameter, i) => ({ parameter, share: scores[i] / total }))
    .sort((a, b) => b.share - a.share);
}
