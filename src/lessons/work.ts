import * as z from 'zod/mini';
import type { Experiment } from '../experiment/experiment.ts';
import { type ViewState, viewStateSchema } from '../experiment/view-state.ts';
import type { SelectedDecision } from '../explain/scene.ts';
import { type Facts, known } from './facts/facts.ts';

export const factListSchema = z.array(z.tuple([z.string(), z.union([z.number(), z.string(), z.boolean()])]));

export const actionsSchema = z.object({
  clicks: z.optional(z.array(z.number())),
  guess: z.optional(z.string()),
  raced: z.optional(z.boolean()),
  revealed: z.optional(z.boolean()),
  /** Of each variant that has run, by its index. */
  tallies: z.optional(z.record(z.string(), factListSchema)),
});

/** What the learner has done in a stage, besides changing the experiment and the view of it. */
export type LearnerActions = z.output<typeof actionsSchema>;

export const viewSchema = z.pick(viewStateSchema, {
  trial: true,
  parameter: true,
  curves: true,
  map: true,
  phase: true,
  whatIf: true,
  prunerIf: true,
});

export type View = z.output<typeof viewSchema>;

/** With every key, so that it can stand in for another view. */
export function viewOf({ trial, parameter, curves, map, phase, whatIf, prunerIf }: Partial<ViewState>): View {
  return { trial, parameter, curves, map, phase, whatIf, prunerIf };
}

/** All that a stage's plots are drawn from. */
export interface Setting {
  experiment: Experiment;
  view: View;
  variant?: number;
}

export interface Work extends LearnerActions {
  setting: Setting;
}

export function selectedIn({ experiment, view }: Setting): SelectedDecision {
  return { cursor: Math.min(view.trial ?? Infinity, experiment.trials.length), sampler: view.whatIf };
}

export function screenFacts(
  { phase, map, parameter }: View,
  { tallies, guess, revealed }: LearnerActions,
): Facts {
  return known([
    ['phase', phase ?? 'split'],
    ['layer', map?.layer ?? 'objective'],
    ['parameter', parameter],
    ['tried', Object.keys(tallies ?? {}).length],
    ['guess', guess],
    ['revealed', revealed || undefined],
  ]);
}
