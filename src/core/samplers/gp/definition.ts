import { LIMITS } from '../../limits.ts';
import { count } from '../../schema/fields.ts';
import type { SamplerDefinition } from '../definition.ts';
import { ESTIMATOR_DEFAULTS, ESTIMATOR_SETTINGS, jointTpe } from '../tpe/settings.ts';
import { MOST_MODELLED } from './history.ts';
import { type GpDecision, GpSampler } from './sampler.ts';

export interface GpOptions {
  kind: 'gp';
  startupTrials: number;
  candidates: number;
}

/** Jones, Schonlau and Welch, "Efficient Global Optimization of Expensive Black-Box Functions" (1998). */
export const gp: SamplerDefinition<GpOptions, GpDecision> = {
  name: 'Gaussian process',
  blurb: 'Fits a smooth model, and tries where it expects the most improvement.',
  look: { light: '#b3306f', dark: '#f58fc0', marker: 'star' },
  defaults: { kind: 'gp', startupTrials: 10, candidates: 100 },
  settings: {
    startupTrials: ESTIMATOR_SETTINGS.startupTrials,
    candidates: {
      schema: count(1, LIMITS.candidates),
      label: 'Candidates',
      hint: 'Random points scored for each decision, before the best are refined',
    },
  },
  traits: { usesHistory: true, usesOutOfRange: true },
  create: (stage, options) => new GpSampler(stage, options),
  seconds({ candidates }, space) {
    const { length } = Object.keys(space);
    const perTrial = 60e-6 + 12e-6 * length + 3.5e-9 * candidates * (length + 5);
    return (trials) => 4e-3 + perTrial * Math.min(trials, MOST_MODELLED);
  },
  inOptuna: ({ startupTrials }) =>
    jointTpe(
      "Optuna's GPSampler needs PyTorch and models no changed range or condition; this uses its TPESampler instead.",
      { ...ESTIMATOR_DEFAULTS, startupTrials },
    ),
};
