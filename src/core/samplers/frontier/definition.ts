import type { SamplerDefinition } from '../definition.ts';
import type { TpeDecision } from '../tpe/decision.ts';
import {
  ESTIMATOR_DEFAULTS,
  ESTIMATOR_SETTINGS,
  type EstimatorOptions,
  jointTpe,
  parzenSeconds,
  SCORING,
} from '../tpe/settings.ts';
import { RECIPE } from './recipe.ts';
import { FrontierSampler } from './sampler.ts';

export interface FrontierOptions extends EstimatorOptions {
  kind: 'frontier';
}

export const frontier: SamplerDefinition<FrontierOptions, TpeDecision> = {
  name: 'Frontier TPE',
  blurb: 'A TPE that explores new territory after a range is widened.',
  look: { light: '#00875f', dark: '#3ecf9e', marker: 'square' },
  defaults: { kind: 'frontier', ...ESTIMATOR_DEFAULTS },
  settings: ESTIMATOR_SETTINGS,
  // Links carry its trials, so that its recipe can go on improving.
  traits: { usesHistory: true, weighsByRank: true },
  create: (stage, options) => new FrontierSampler(stage, options),
  seconds: (options, space, objectives, isExplained) =>
    parzenSeconds(
      options,
      space,
      objectives,
      isExplained,
      SCORING.joint,
      objectives > 1 ? Infinity : RECIPE.memory,
    ),
  pointsWeighed: ({ candidates }) => candidates,
  inOptuna: (options) =>
    jointTpe('Optuna has no frontier sampler; this uses its multivariate TPESampler instead.', options),
};
