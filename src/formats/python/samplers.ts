import { type PrunerOptions, prunerDefinition } from '../../core/pruners/registry.ts';
import { mapValues } from '../../core/records.ts';
import type { Counterpart } from '../../core/samplers/definition.ts';
import { SAMPLER_DEFAULTS, type SamplerOptions, traitsOf } from '../../core/samplers/options.ts';
import { isOptuna } from '../../core/samplers/optuna/definition.ts';
import { definitionOf } from '../../core/samplers/registry.ts';
import { isSame } from '../../experiment/compare.ts';
import { keywords, literal } from './literals.ts';

/** What a study has that its sampler must be told of. */
interface Shape {
  objectives: number;
  conditional: boolean;
  constrained: boolean;
}

/** `gamma` and `prior_weight` are deprecated, so a setting is left out where Optuna 4 and 5 both default to it. */
function tpeSampler(
  tpe: Extract<Counterpart, { use: 'tpe' }>,
  { objectives, conditional, constrained }: Shape,
): string {
  const stock = SAMPLER_DEFAULTS.optuna;
  const { startupTrials, candidates, constantLiar, gamma, maxBelow, priorWeight } = tpe.settings;
  const stockSplit = gamma === stock.gamma && maxBelow === stock.maxBelow && objectives === 1;
  const settings = keywords({
    seed: 'seed',
    multivariate: literal(tpe.multivariate),
    group: conditional && tpe.group && 'True',
    n_startup_trials: startupTrials !== stock.startupTrials && literal(startupTrials),
    n_ei_candidates: candidates !== stock.candidates && literal(candidates),
    constant_liar: literal(constantLiar),
    gamma: !stockSplit && `lambda n: min(math.ceil(${literal(gamma)} * n), ${literal(maxBelow)})`,
    prior_weight: priorWeight !== stock.priorWeight && literal(priorWeight),
    constraints_func: constrained && 'CONSTRAINTS_FUNC',
  });
  return `optuna.samplers.TPESampler(${settings.join(', ')})`;
}

export function counterpartOf(sampler: SamplerOptions): Counterpart {
  return definitionOf(sampler).inOptuna(sampler);
}

/** An expression that may read `seed`. */
export function samplerExpression(counterpart: Counterpart, shape: Shape): string {
  return counterpart.use === 'tpe'
    ? tpeSampler(counterpart, shape)
    : 'optuna.samplers.RandomSampler(seed=seed)';
}

/**
 * The argument of `create_study` that runs this very sampler inside Optuna. Undefined where Optuna has its own, or the
 * sampler has to know the space beforehand.
 */
export function adaptorArgument(sampler: SamplerOptions): string | undefined {
  const { usesHistory, plansAhead } = traitsOf(sampler);
  if (!usesHistory || plansAhead || isOptuna(sampler)) return undefined;
  const defaults = new Map<string, unknown>(Object.entries(SAMPLER_DEFAULTS[sampler.kind]));
  const settings = Object.entries(sampler)
    .filter(([key, value]) => !isSame(value, defaults.get(key)))
    .map(([key, value]) => `${key}=${literal(value)}`);
  return `sampler=parzen_playground.Sampler(${[literal(sampler.kind), ...settings].join(', ')})`;
}

/** Optuna's own pruner, with these settings. */
export function prunerCall(pruner: PrunerOptions): string {
  const counterpart = prunerDefinition(pruner).inOptuna(pruner);
  const settings = keywords(mapValues(counterpart.keywords, (value) => literal(value)));
  return `optuna.pruners.${counterpart.use}(${settings.join(', ')})`;
}
