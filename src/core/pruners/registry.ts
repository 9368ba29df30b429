import type { Stage } from '../steps/stage.ts';
import type { Pruner, PrunerDefinition } from './definition.ts';
import { median } from './median/definition.ts';

/** Every pruner, in the order that menus list them. */
export const PRUNERS = { median };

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

export function createPruner(stage: Stage): Pruner | undefined {
  const { pruner } = stage.step;
  return pruner && prunerDefinition(pruner).create(stage, pruner);
}
