import * as z from 'zod/mini';
import type { SamplerDefinition } from '../definition.ts';
import type { TpeDecision } from '../tpe/decision.ts';
import { TpeSampler } from '../tpe/sampler.ts';
import {
  ESTIMATOR_DEFAULTS,
  ESTIMATOR_SETTINGS,
  type EstimatorOptions,
  parzenSeconds,
  remarkOn,
  SCORING,
} from '../tpe/settings.ts';
import { optunaRules } from './rules.ts';

export interface OptunaOptions extends EstimatorOptions {
  kind: 'optuna';
  multivariate: boolean;
  bandwidth: 'gap' | 'scott';
}

export const isOptuna = (options: { kind: string }): options is OptunaOptions => options.kind === 'optuna';

/** The TPESampler of Akiba et al., "Optuna: A Next-generation Hyperparameter Optimization Framework" (2019). */
export const optuna: SamplerDefinition<OptunaOptions, TpeDecision> = {
  name: 'Stock Optuna TPE',
  blurb: 'As in Optuna 5: a changed range leaves the joint model.',
  look: { light: '#2a96c9', dark: '#6cc7f0', marker: 'diamond' },
  defaults: { kind: 'optuna', ...ESTIMATOR_DEFAULTS, multivariate: true, bandwidth: 'gap' },
  settings: {
    ...ESTIMATOR_SETTINGS,
    multivariate: {
      schema: z.boolean(),
      label: 'Model parameters jointly (multivariate)',
      toggle: { on: true, off: false },
    },
    bandwidth: {
      schema: z.enum(['gap', 'scott']),
      label: "Optuna 4's kernel widths (Scott's rule)",
      toggle: { on: 'scott', off: 'gap' },
    },
  },
  traits: { usesHistory: true, usesOutOfRange: true, repeats: true, replays: true },
  create: (stage, options) => new TpeSampler(stage, options, optunaRules(stage, options)),
  seconds: (options, space, objectives, isExplained) =>
    parzenSeconds(
      options,
      space,
      objectives,
      isExplained,
      options.multivariate ? SCORING.joint : SCORING.alone,
    ),
  pointsWeighed: ({ candidates }) => candidates,
  inOptuna: ({ multivariate, bandwidth, ...settings }) => ({
    use: 'tpe',
    settings,
    multivariate,
    group: false,
    remark: remarkOn(
      settings,
      multivariate && bandwidth === 'scott'
        ? 'Only Optuna 4 has the Scott bandwidth; Optuna 5 uses its gap rule instead.'
        : undefined,
    ),
  }),
};
