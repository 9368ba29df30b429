import * as z from 'zod/mini';
import type { SamplerDefinition } from '../definition.ts';
import type { TpeDecision } from './decision.ts';
import { TpeRules } from './rules.ts';
import { TpeSampler } from './sampler.ts';
import {
  ESTIMATOR_DEFAULTS,
  ESTIMATOR_SETTINGS,
  type EstimatorOptions,
  jointTpe,
  parzenSeconds,
} from './settings.ts';

export interface TpeOptions extends EstimatorOptions {
  kind: 'tpe';
  failures: 'bad' | 'ignore';
}

/**
 * Bergstra, Bardenet, Bengio and Kégl, "Algorithms for Hyper-Parameter Optimization" (2011), with the joint
 * kernels of Falkner, Klein and Hutter, "BOHB" (2018).
 */
export const tpe: SamplerDefinition<TpeOptions, TpeDecision> = {
  name: 'TPE',
  blurb: 'Tries where good trials are common and the rest are rare.',
  look: { light: '#8a3fb0', dark: '#cf9bf0', marker: 'circle' },
  defaults: { kind: 'tpe', ...ESTIMATOR_DEFAULTS, failures: 'bad' },
  settings: {
    ...ESTIMATOR_SETTINGS,
    failures: {
      schema: z.enum(['bad', 'ignore']),
      label: 'Count failed trials as bad',
      toggle: { on: 'bad', off: 'ignore' },
    },
  },
  traits: { usesHistory: true, repeats: true, replays: true },
  create: (stage, options) => new TpeSampler(stage, options, new TpeRules(stage, options.failures)),
  seconds: parzenSeconds,
  pointsWeighed: ({ candidates }) => candidates,
  inOptuna: (options) =>
    jointTpe(
      options.failures === 'bad'
        ? "Optuna's TPESampler ignores failed trials; it does not count them as bad."
        : undefined,
      options,
    ),
};
