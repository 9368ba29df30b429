import { type Trial, violationOf } from '../core/study/trial.ts';

/** In drawing order, the most important last. */
export const ROLES = [
  'left-out',
  'plain',
  'above',
  'infeasible',
  'pruned',
  'running',
  'failed',
  'below',
] as const;

/** What a trial is to a decision; or `plain`, where there is no split. */
export type Role = (typeof ROLES)[number];

/** The role that a trial's own state gives it, if any. */
export function stateRole(trial: Trial): Role | undefined {
  if (trial.state !== 'complete') return trial.state;
  return violationOf(trial) > 0 ? 'infeasible' : undefined;
}

export function plainRole(trial: Trial): Role {
  return stateRole(trial) ?? 'plain';
}
