import { perObject } from '../core/records.ts';
import type { GpDecision } from '../core/samplers/gp/decision.ts';
import type { Explanation } from '../core/steps/explain.ts';
import { type Standing, standingOf } from '../core/steps/history.ts';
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

export interface Exclusion {
  trial: number;
  reason: Exclude<Standing, { status: 'usable' }> | { status: 'failed' | 'running' | 'surplus' };
}

/** The part that each earlier trial plays in a decision. */
export interface Cast {
  /** By trial number, as places in `ROLES`: each string that leaves a worker is a copy of its own. */
  roles: Uint8Array;
  used: number;
  outOfRange: number;
  /** Every trial that the decision does not use, and why. */
  excluded: Exclusion[];
}

export const roleIn = ({ roles }: Pick<Cast, 'roles'>, trial: number): Role | undefined =>
  ROLES[roles[trial]];

export const rolesIn = ({ roles }: Pick<Cast, 'roles'>): Role[] =>
  ROLES.filter((_, place) => roles.includes(place));

function rolesOf(trials: readonly Trial[], roleOf: (trial: Trial) => Role): Uint8Array {
  return new Uint8Array(trials.length).map((_, number) => ROLES.indexOf(roleOf(trials[number])));
}

/** The role that a trial's own state gives it, if any. */
export function stateRole(trial: Trial): Role | undefined {
  if (trial.state !== 'complete') return trial.state;
  return violationOf(trial) > 0 ? 'infeasible' : undefined;
}

function gpCast({ stage, seen }: Explanation, { eligible, outlook }: GpDecision): Cast {
  const [modelled, placed] = [new Set(outlook.placed.map(({ trial }) => trial.number)), new Set(eligible)];
  const excluded: Exclusion[] = [];
  let outOfRange = 0;
  const roles = rolesOf(seen, (trial) => {
    const standing = standingOf(stage, trial);
    if (standing.status === 'out-of-range') outOfRange++;
    if (modelled.has(trial.number)) return stateRole(trial) ?? 'plain';
    const isSurplus = standing.status === 'usable' || placed.has(trial.number);
    excluded.push({ trial: trial.number, reason: isSurplus ? { status: 'surplus' } : standing });
    return 'left-out';
  });
  return { roles, used: modelled.size, outOfRange, excluded };
}

/** Each plot of a decision asks. */
export const castOf = perObject(castAfresh);

function castAfresh(explanation: Explanation): Cast {
  const { stage, seen, decision } = explanation;
  if (decision.form === 'gp') return gpCast(explanation, decision);
  const tpe = decision.form === 'parzen' ? decision : undefined;
  const [below, above] = [tpe?.below, tpe?.above].map((numbers = []) => {
    const isMember = new Uint8Array(seen.length);
    for (const number of numbers) isMember[number] = 1;
    return isMember;
  });
  const excluded: Exclusion[] = [];
  const roles = rolesOf(seen, (trial) => {
    if (below[trial.number]) return 'below';
    if (above[trial.number]) return stateRole(trial) ?? 'above';
    const standing = standingOf(stage, trial);
    if (standing.status !== 'usable') {
      excluded.push({ trial: trial.number, reason: standing });
      return 'left-out';
    }
    if (tpe && (trial.state === 'failed' || trial.state === 'running'))
      excluded.push({ trial: trial.number, reason: { status: trial.state } });
    return stateRole(trial) ?? 'plain';
  });
  const outOfRange =
    tpe?.outOfRange.length ?? excluded.filter(({ reason }) => reason.status === 'out-of-range').length;
  return { roles, used: seen.length - excluded.length, outOfRange, excluded };
}
