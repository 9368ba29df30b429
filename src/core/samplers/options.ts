// A step's `sampler`, and what may be asked of it whatever its kind. All of it follows from the registry.

import { mapValues } from '../records.ts';
import type { Parameter, Params } from '../space/parameter.ts';
import type { Step } from '../study/study.ts';
import type { Traits } from './definition.ts';
import { definitionOf, SAMPLERS } from './registry.ts';
import type { EstimatorOptions } from './tpe/settings.ts';

export type SamplerKind = keyof typeof SAMPLERS;

type Defaults = { [Kind in SamplerKind]: (typeof SAMPLERS)[Kind]['defaults'] };

export type SamplerOptions = Defaults[SamplerKind];

/** A sampler as people write it, with only the settings that differ from its defaults. */
export type SamplerInput = { [Kind in SamplerKind]: { kind: Kind } & Partial<Defaults[Kind]> }[SamplerKind];

export const SAMPLER_DEFAULTS = mapValues(SAMPLERS, ({ defaults }) => defaults) as Defaults;

export const SAMPLER_KINDS = Object.keys(SAMPLERS) as SamplerKind[];

/** The kinds of TPE, which share their settings and the form of their decisions. */
export type ParzenOptions = Extract<SamplerOptions, EstimatorOptions>;

export function isParzen(options: SamplerOptions): options is ParzenOptions {
  return 'gamma' in options && 'priorWeight' in options;
}

export function traitsOf(sampler: { kind: SamplerKind }): Traits {
  return definitionOf(sampler).traits;
}

export function canSearch(sampler: SamplerOptions, range: Parameter): boolean {
  return definitionOf(sampler).canSearch?.(sampler, range) ?? true;
}

/** The most trials that the step's sampler sets out to make, if it can say beforehand. */
export function plannedSize({ sampler, space }: Pick<Step, 'sampler' | 'space'>): number | undefined {
  return definitionOf(sampler).size?.(sampler, space);
}

/** The sampler of a step that follows on from this one's. */
export function carriedOn(sampler: SamplerOptions): SamplerOptions {
  return definitionOf(sampler).carriedOn?.(sampler) ?? sampler;
}

/** Applies `change` to whichever of its settings hold values by parameter, such as a climb's start. */
export function withSamplerParams(
  sampler: SamplerOptions,
  change: (params: Params) => Params,
): SamplerOptions {
  return definitionOf(sampler).withParams?.(sampler, change) ?? sampler;
}
