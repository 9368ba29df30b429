import { plainRole, type Role } from '../analysis/roles.ts';
import type { Explanation } from '../core/steps/explain.ts';
import { type Standing, standingOf } from '../core/steps/history.ts';
import type { Stage } from '../core/steps/stage.ts';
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

/** The plots show that a trial lies outside a range, so that is its reason even where its held values differ too. */
function plainestReason(stage: Stage, trial: Trial, reason: Exclusion['reason']): Exclusion['reason'] {
  if (reason.status !== 'held-differs') return reason;
  const slots = stage.slots.filter((slot) => !('held' in slot) && Object.hasOwn(trial.params, slot.name));
  const standing = standingOf(
    { ...stage, slots: slots.map((slot) => ({ ...slot, when: undefined })) },
    trial,
  );
  return standing.status === 'out-of-range' ? standing : reason;
}

/**
 * `partOf` gives the role of a trial that the decision uses, or else the reason that it does not. `outside` has the
 * trials that the sampler knows to be out of range, since some samplers use those too.
 */
export function assignRoles(
  { stage, seen }: Pick<Explanation, 'stage' | 'seen'>,
  partOf: (trial: Trial) => Role | Exclusion['reason'],
  outside: readonly number[] = [],
): TrialRoles {
  const excluded: Exclusion[] = [];
  const outOfRange = new Set(outside);
  const roles = seen.map((trial): Role => {
    const part = partOf(trial);
    if (typeof part === 'string') return part;
    const reason = plainestReason(stage, trial, part);
    excluded.push({ trial: trial.number, reason });
    if (reason.status === 'out-of-range') outOfRange.add(trial.number);
    return part.status === 'failed' || part.status === 'running' ? part.status : 'left-out';
  });
  return { roles, used: seen.length - excluded.length, outOfRange: outOfRange.size, excluded };
}

/** For a sampler to which all usable trials are alike. */
export function plainRoles({ stage, seen }: Explanation): TrialRoles {
  return assignRoles({ stage, seen }, (trial) => {
    const standing = standingOf(stage, trial);
    return standing.status === 'usable' ? plainRole(trial) : standing;
  });
}
