import type { Stage } from '../steps/stage.ts';
import { cmaEs } from './cma-es/definition.ts';
import type { Sampler, SamplerDefinition } from './definition.ts';
import { frontier } from './frontier/definition.ts';
import { gp } from './gp/definition.ts';
import { grid } from './grid/definition.ts';
import { hillClimb } from './hill-climb/definition.ts';
import type { SamplerKind, SamplerOptions } from './options.ts';
import { optuna } from './optuna/definition.ts';
import { random } from './random/definition.ts';
import { tpe } from './tpe/definition.ts';

/** Every sampler, in the order that menus list them. */
export const SAMPLERS = { tpe, optuna, frontier, gp, 'cma-es': cmaEs, 'hill-climb': hillClimb, grid, random };

/** `kind` says who made it. `form` says what it holds, and so how it is told and drawn. */
export type Decision = ReturnType<ReturnType<(typeof SAMPLERS)[SamplerKind]['create']>['explain']>;

/** Fails the type check if a sampler is listed under another name than its `kind`. */
const BY_KIND: {
  [Kind in SamplerKind]: SamplerDefinition<Extract<SamplerOptions, { kind: Kind }>, Decision>;
} = SAMPLERS;

/** Pass its methods only options of the same kind. */
export function definitionOf({ kind }: { kind: SamplerKind }): SamplerDefinition<SamplerOptions, Decision> {
  return BY_KIND[kind];
}

export function createSampler(stage: Stage): Sampler {
  return definitionOf(stage.step.sampler).create(stage, stage.step.sampler);
}
