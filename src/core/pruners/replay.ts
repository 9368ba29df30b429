import type { Trial } from '../study/trial.ts';
import type { Check, Ladder, PrunerStage } from './definition.ts';
import { type PrunerOptions, prunerDefinition } from './registry.ts';

/** What a pruner makes of one recorded curve. */
export interface Replayed {
  /** The trial as the pruner would have left it: pruned and cut short if it `stops`, and otherwise as recorded. */
  trial: Trial;
  /** If not, and the recorded trial was pruned, it would have gone on to reports that nobody has seen. */
  stops: boolean;
  checks: Check[];
  ladder?: Ladder;
}

/** Runs a pruner over the recorded curves of `trials`, which are in order of number. */
export function replayPruner(
  stage: PrunerStage,
  options: PrunerOptions,
  trials: readonly Trial[],
): Replayed[] {
  const pruner = prunerDefinition(options).create(stage, options);
  const replayed: Replayed[] = [];
  let added = 0;
  for (const recorded of trials) {
    const { number, intermediate = [] } = recorded;
    const newest = number - stage.step.workers;
    while (trials[added].number <= newest) pruner.add(replayed[added++].trial);
    const checks: Check[] = [];
    const shouldPrune = pruner.follow(number, newest, (check) => checks.push(check));
    const last = intermediate.findIndex(([step, value]) => shouldPrune(step, value));
    const trial: Trial =
      last < 0
        ? recorded
        : { ...recorded, state: 'pruned', values: undefined, intermediate: intermediate.slice(0, last + 1) };
    replayed.push({ trial, stops: last >= 0, checks, ladder: pruner.ladderOf?.(number, newest) });
  }
  return replayed;
}
