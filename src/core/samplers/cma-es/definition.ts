import * as z from 'zod/mini';
import { count } from '../../schema/fields.ts';
import type { SamplerDefinition } from '../definition.ts';
import { jointTpe } from '../tpe/settings.ts';
import { WIDEST } from './frame.ts';
import { type CmaDecision, CmaSampler } from './sampler.ts';

/** The settings have the names that Optuna's `CmaEsSampler` gives them. */
export interface CmaOptions {
  kind: 'cma-es';
  /** Without it, or at 0, it follows from the number of parameters and of workers. */
  popsize?: number;
  sigma0: number;
}

/** Hansen, "The CMA Evolution Strategy: A Tutorial" (2016). */
export const cmaEs: SamplerDefinition<CmaOptions, CmaDecision> = {
  name: 'CMA-ES',
  blurb: 'Draws a generation from a cloud, then moves and stretches the cloud towards the best of it.',
  look: { light: '#0e7490', dark: '#5fd4ea', marker: 'cross' },
  defaults: { kind: 'cma-es', sigma0: 0.2 },
  settings: {
    popsize: {
      schema: count(0, 1000).check(
        z.refine((size) => size !== 1, 'must be at least 2, or 0 for the usual size'),
      ),
      label: 'Population',
      hint: 'Trials in a generation. At 0 it suits the number of parameters',
      unset: 0,
    },
    sigma0: {
      schema: z
        .number()
        .check(
          z.refine(
            (share) => share >= 1e-6 && share <= WIDEST,
            `is a share of each range, so it must be from 0.000001 to ${WIDEST}`,
          ),
        ),
      label: 'First spread σ',
      hint: 'The standard deviation of the first cloud, as a share of each range',
    },
  },
  traits: { usesHistory: true, usesOutOfRange: true, travels: true },
  create: (stage, options) => new CmaSampler(stage, options),
  seconds(_, space) {
    const { length } = Object.keys(space);
    return () => 2e-5 + 2e-6 * length + 1e-8 * length * length;
  },
  inOptuna: () =>
    jointTpe(
      "Optuna's CmaEsSampler needs the cmaes package, and would start afresh in each step; this uses its TPESampler instead.",
    ),
};
