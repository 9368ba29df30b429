import * as z from 'zod/mini';
import { LIMITS } from '../../limits.ts';
import { count, positiveSchema } from '../../schema/fields.ts';
import { type Space, spacingOf } from '../../space/parameter.ts';
import type { Counterpart, Settings } from '../definition.ts';

/** What the kinds of TPE have in common. */
export interface EstimatorOptions {
  startupTrials: number;
  candidates: number;
  constantLiar: boolean;
  gamma: number;
  maxBelow: number;
  priorWeight: number;
  /** Multiplies the σ of every trial's kernel. Left out, it is 1. */
  kernelWidth?: number;
}

export const ESTIMATOR_DEFAULTS: EstimatorOptions = {
  startupTrials: 10,
  candidates: 24,
  constantLiar: true,
  gamma: 0.1,
  maxBelow: 25,
  priorWeight: 1,
};

export const ESTIMATOR_SETTINGS: Settings<EstimatorOptions> = {
  startupTrials: {
    schema: count(0, LIMITS.trials),
    label: 'Random trials first',
    hint: 'Trials drawn at random before any model is used (n_startup_trials)',
  },
  candidates: {
    schema: count(1, LIMITS.candidates),
    label: 'Candidates',
    hint: 'Points drawn from l(x) for each decision (n_ei_candidates)',
  },
  constantLiar: {
    schema: z.boolean(),
    label: 'Count running trials as bad (constant liar)',
    toggle: { on: true, off: false },
  },
  gamma: {
    schema: positiveSchema.check(z.lte(1, 'must be at most 1')),
    label: 'Good share (γ)',
    hint: 'The share of trials that count as good (gamma)',
  },
  maxBelow: {
    schema: count(1, LIMITS.trials),
    label: 'Most good trials',
    hint: 'The good group never grows beyond this',
  },
  priorWeight: {
    schema: z.number().check(z.gte(1e-6, 'must be at least 1e-6'), z.lte(1e6, 'must be at most 1e6')),
    label: 'Prior weight',
    hint: 'The weight of the wide kernel that keeps every value possible (prior_weight)',
  },
  kernelWidth: {
    schema: z.number().check(z.gte(0.1, 'must be at least 0.1'), z.lte(10, 'must be at most 10')),
    label: 'Kernel width ×',
    hint: "Makes each trial's kernel this many times as wide, along ranges but not choices",
    unset: 1,
  },
};

/** How many of `ranked` trials are good. */
export function goodCount(
  { gamma, maxBelow }: Pick<EstimatorOptions, 'gamma' | 'maxBelow'>,
  ranked: number,
): number {
  // 0.07 × 100 is a hair above 7 in binary, and must not round up to 8.
  return Math.min(Math.ceil(gamma * ranked * (1 - 1e-12)), maxBelow);
}

/** How a stand-in differs, with the one setting that Optuna lacks. */
export function remarkOn({ kernelWidth = 1 }: EstimatorOptions, remark?: string): string | undefined {
  if (kernelWidth === 1) return remark;
  return `${remark ?? ''} Optuna has no setting for the kernels' width, so kernelWidth is left out.`.trim();
}

/** Optuna's TPESampler with a joint model for each condition, which is the nearest that it has to ours. */
export function jointTpe(remark: string | undefined, settings = ESTIMATOR_DEFAULTS): Counterpart {
  return { use: 'tpe', settings, multivariate: true, group: true, remark: remarkOn(settings, remark) };
}

/** The seconds for one candidate, one kernel and one parameter: in a joint model, and in one of its own. */
export const SCORING = { joint: 0.5e-9, alone: 8e-9 };

/**
 * The same for a stepped range, whose kernel takes the difference of two error functions. An explanation does so exactly
 * for all of them, and the screen roughly, for about as many as `near`.
 */
const STEPPED = { exact: 30e-9, screened: 8e-9, near: 250 };

/** About how long a suggestion takes, by the number of earlier trials. */
export function parzenSeconds(
  { candidates, gamma, maxBelow }: EstimatorOptions,
  space: Space,
  objectives: number,
  isExplained = false,
  scoring = SCORING.joint,
  mostAbove = Infinity,
): (trials: number) => number {
  const parameters = Object.values(space);
  const stepped = parameters.filter((one) => one.type !== 'categorical' && spacingOf(one) !== undefined);
  const drawing = candidates * (0.7e-6 + 0.2e-6 * parameters.length);
  return (trials) => {
    const pairs = Math.min(maxBelow, gamma * trials) * (objectives - 1);
    const kernels = Math.min(trials, maxBelow + mostAbove);
    const cells = isExplained ? STEPPED.exact * kernels : STEPPED.screened * Math.min(kernels, STEPPED.near);
    const scores = candidates * (scoring * parameters.length * kernels + stepped.length * cells);
    return drawing + 8e-9 * parameters.length * trials + scores + 5e-9 * pairs * pairs;
  };
}
