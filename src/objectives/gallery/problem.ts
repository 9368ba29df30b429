import type { PrunerInput } from '../../core/pruners/registry.ts';
import type { SamplerInput } from '../../core/samplers/options.ts';
import type {
  CategoricalParameter,
  NumericParameter,
  Params,
  Space,
  Value,
} from '../../core/space/parameter.ts';
import type { Direction } from '../../core/study/trial.ts';
import type { FormulaSpec } from '../formula/definition.ts';

export interface PlanStep {
  name?: string;
  trials: number;
  space: Space;
  sampler?: SamplerInput;
  pruner?: PrunerInput;
  workers?: number;
}

/** An experiment file, with settings left to their defaults. */
export interface Plan {
  version: 1;
  title: string;
  seed: number;
  objective: FormulaSpec;
  directions?: Direction[];
  constraints?: string[];
  defaults?: Params;
  steps: PlanStep[];
}

/** The best feasible point without noise, within the ranges or not. With several objectives, by the first. */
export interface Optimum {
  params: Params;
  value: number;
}

export interface GalleryProblem {
  id: string;
  title: string;
  /** One sentence: what to notice or try. */
  blurb: string;
  group: string;
  plan: Plan;
  optimum: Optimum;
  /** The axes of its thumbnail; the other parameters are at the optimum. */
  map: [string, string];
}

type Entry = Omit<GalleryProblem, 'group' | 'plan'> & { plan: Omit<Plan, 'version' | 'title'> };

export function group(heading: string, entries: Entry[]): GalleryProblem[] {
  return entries.map((entry) => ({
    ...entry,
    group: heading,
    plan: { version: 1, title: entry.title, ...entry.plan },
  }));
}

export const formula = (...lines: string[]): FormulaSpec => ({ formula: lines.join('\n') });

export const float = (low: number, high: number): NumericParameter => ({ type: 'float', low, high });

export const logFloat = (low: number, high: number): NumericParameter => ({ ...float(low, high), log: true });

export const int = (low: number, high: number): NumericParameter => ({ type: 'int', low, high });

export const choice = (...choices: Value[]): CategoricalParameter => ({ type: 'categorical', choices });
