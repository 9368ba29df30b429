import { sortedNames } from '../../records.ts';
import { type Condition, isSinglePoint, type Params } from '../../space/parameter.ts';
import { standingOf } from '../../steps/history.ts';
import type { Stage } from '../../steps/stage.ts';
import type { Trial } from '../../study/trial.ts';
import type { Model } from './decision.ts';
import { type Bandwidth, gapBandwidth } from './kernels.ts';

/** How a trial of the history enters a decision. Only one that is out of range may lack `params`, and is then left out of the split. */
export interface TrialUse {
  params?: Params;
  outOfRange: boolean;
}

/** Parameters that are fitted and picked together. */
export type Group = Pick<Model, 'names' | 'role'>;

/** What tells one kind of TPE from another. */
export interface Rules {
  /** Undefined for a trial that is not in the history. */
  useOf(trial: Trial): TrialUse | undefined;
  /** Every tuned parameter with more than one value, each in one group; the joint group first. */
  groups(trials: readonly Trial[]): Group[];
  /** For a mixture of `count` trials. */
  bandwidth(count: number, priorWeight: number, dimensions: number): Bandwidth;
  /** The trials to rank last for the next decision, however good they are. `ranked` gives all, best first. */
  setAside?(
    trials: readonly Trial[],
    ranked: () => number[],
    params: readonly (Params | undefined)[],
  ): Set<number> | undefined;
  failures: 'bad' | 'ignore';
  /** How the trials below are weighed when there are several objectives. */
  paretoWeights: 'hypervolume' | 'equal';
}

/** The tuned parameters that have more than one value, parents first. */
export function modelledNames(stage: Stage): string[] {
  return stage.slots.flatMap((slot) => ('held' in slot || isSinglePoint(slot.parameter) ? [] : [slot.name]));
}

/** The same for two conditions that differ only in the order they are written. */
function conditionKey(when: Condition = {}): string {
  const listed = (parent: string): string[] => [
    ...new Set(when[parent].map((value) => JSON.stringify(value))),
  ];
  return JSON.stringify(sortedNames(when).map((parent) => [parent, listed(parent).sort()]));
}

function groupsByCondition(stage: Stage): Group[] {
  const groups = new Map<string, Group>([[conditionKey(), { names: [], role: 'joint' }]]);
  for (const name of modelledNames(stage)) {
    const key = conditionKey(stage.space[name].when);
    const group = groups.get(key) ?? { names: [], role: 'conditional' };
    group.names.push(name);
    groups.set(key, group);
  }
  return [...groups.values()].filter((group) => group.names.length > 0);
}

/** The `tpe` sampler: every trial in range stays in one joint model, however the ranges have changed. */
export class TpeRules implements Rules {
  readonly bandwidth = gapBandwidth;
  readonly paretoWeights = 'hypervolume';
  private readonly byCondition: Group[];

  constructor(
    private readonly stage: Stage,
    readonly failures: Rules['failures'],
    readonly setAside?: Rules['setAside'],
  ) {
    this.byCondition = groupsByCondition(stage);
  }

  useOf(trial: Trial): TrialUse | undefined {
    const standing = standingOf(this.stage, trial);
    if (standing.status === 'usable') return { params: standing.params, outOfRange: false };
    return standing.status === 'out-of-range' ? { outOfRange: true } : undefined;
  }

  groups(): Group[] {
    return this.byCondition;
  }
}
