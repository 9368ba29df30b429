import { plainRole, type Role } from '../analysis/roles.ts';
import type { Explanation } from '../core/steps/explain.ts';
import { type Standing, standingOf } from '../core/steps/history.ts';
import type { Trial } from '../core/study/trial.ts';

export interface Exclusion {
  trial: number;
  reason: Exclude<Standing, { status: 'usable' }> | { status: 'failed' | 'running' | 'surplus' };
}

/** The part that each earlier trial plays in a decision. */
export interface TrialRoles {
  /** By trial number. */
  roles: Role[];
  used: number;
  outOfRange: number;
  /** Every trial that the decision does not use, and why. */
  excluded: Exclusion[];
}

/** `partOf` gives the role of a trial that the decision uses, or else the reason that it does not. */
export function assignRoles(
  seen: readonly Trial[],
  partOf: (trial: Trial) => Role | Exclusion['reason'],
): TrialRoles {
  const excluded: Exclusion[] = [];
  const roles = seen.map((trial): Role => {
    const part = partOf(trial);
    if (typeof part === 'string') return part;
    excluded.push({ trial: trial.number, reason: part });
    return part.status === 'failed' || part.status === 'running' ? part.status : 'left-out';
  });
  const outOfRange = excluded.filter(({ reason }) => reason.status === 'out-of-range').length;
  return { roles, used: seen.length - excluded.length, outOfRange, excluded };
}

/** For a sampler to which all usable trials are alike. */
export function plainRoles({ stage, seen }: Explanation): TrialRoles {
  return assignRoles(seen, (trial) => {
    const standing = standingOf(stage, trial);
    return standing.status === 'usable' ? plainRole(trial) : standing;
  });
}
