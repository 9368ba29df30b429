import type { Stage } from '../steps/stage.ts';
import type { Pruner, PrunerDefinition } from './definition.ts';
import { halving } from './halving/definition.ts';
import { hyperband } from './hyperband/definition.ts';
import { median, usualMinTrials } from './median/definition.ts';

/** Every pruner, in the order that menus list them. */
export const PRUNERS = { median, halving, hyperband };

export type PrunerKind = keyof typeof PRUNERS;

type Defaults = { [Kind in PrunerKind]: (typeof PRUNERS)[Kind]['defaults'] };

export type PrunerOptions = Defaults[PrunerKind];

/** A pruner as people write it, with only the settings that differ from its defaults. */
export type PrunerInput = { [Kind in PrunerKind]: { kind: Kind } & Partial<Defaults[Kind]> }[PrunerKind];

export const PRUNER_KINDS = Object.keys(PRUNERS) as PrunerKind[];

/** Fails the type check if a pruner is listed under another name than its `kind`. */
const BY_KIND: { [Kind in PrunerKind]: PrunerDefinition<Extract<PrunerOptions, { kind: Kind }>> } = PRUNERS;

/** Pass its methods only options of the same kind. */
export function prunerDefinition({ kind }: { kind: PrunerKind }): PrunerDefinition<PrunerOptions> {
  return BY_KIND[kind];
}

/** The first step at which it may stop a trial. */
export const firstRungOf = (pruner: PrunerOptions): number =>
  pruner.kind === 'median' ? pruner.warmupSteps : pruner.minResource;

export function createPruner(stage: Stage): Pruner | undefined {
  const { pruner } = stage.step;
  return pruner && prunerDefinition(pruner).create(stage, pruner);
}

/** A study from before `minTrials` judged against a single curve. Its plan cannot say so, and still means that study. */
export function asSaved(planned?: PrunerOptions, saved?: PrunerOptions): PrunerOptions | undefined {
  if (planned?.kind !== 'median' || saved?.kind !== 'median' || saved.minTrials !== 1) return planned;
  return planned.minTrials === usualMinTrials(planned.startupTrials) ? { ...planned, minTrials: 1 } : planned;
}
