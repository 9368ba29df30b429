import type * as z from 'zod/mini';
import type { Random } from '../random.ts';
import type { Parameter, Params, Space } from '../space/parameter.ts';
import type { PlanProblem } from '../steps/plan-problems.ts';
import type { Stage } from '../steps/stage.ts';
import type { Trial } from '../study/trial.ts';
import type { Decision } from './registry.ts';
import type { EstimatorOptions } from './tpe/settings.ts';

export interface Setting<T> {
  /** @internal Left out of the library's published types, which must not need zod. */
  schema: z.ZodMiniType<T>;
  /** Without a label, the editor does not offer it. */
  label?: string;
  hint?: string;
  /** What the editor shows for a setting that has no default, and is left out. */
  unset?: T;
  /** Makes it a checkbox between these two values, and not a number to type. */
  toggle?: { on: T; off: T };
}

/** In the order that a file lists them. */
export type Settings<Options> = { [Key in Exclude<keyof Options, 'kind'>]: Setting<Options[Key]> };

/** What stands in for a sampler in the script for stock Optuna. */
export type Counterpart = { /** How it differs from the real one. */ remark?: string } & (
  | { use: 'random' }
  | { use: 'grid'; points: number; centred?: boolean }
  | { use: 'tpe'; settings: EstimatorOptions; multivariate: boolean; group: boolean }
);

/** A trait that is left out does not hold. */
export interface Traits {
  /** Earlier trials bear on what it suggests. */
  usesHistory?: true;
  /** It learns even from trials that lie outside the step's ranges. */
  usesOutOfRange?: true;
  /** With one objective, a better trial weighs more in its model. */
  weighsByRank?: true;
  /** It may suggest a point that has been tried. */
  repeats?: true;
  /** It walks from one value of a range to the next. */
  needsLattice?: true;
  /** It runs out of points, so its step needs no limit. */
  endsByItself?: true;
  /** It lays out all its points beforehand, so its bounds cannot move by themselves. */
  plansAhead?: true;
  /** It sets out from the best earlier trial, so those must have finished. */
  startsFromBest?: true;
  /** It moves across the space, so with two or more parameters the map is its main picture. */
  travels?: true;
  /** Links leave its trials out and run it again. That freezes its arithmetic and its order of draws for good. */
  replays?: true;
}

export type Marker =
  'circle' | 'square' | 'diamond' | 'cross' | 'star' | `triangle-${'up' | 'down' | 'left' | 'right'}`;

/** All that the rest of the program knows of a kind of sampler. `Made` is the decision that it explains itself with. */
export interface SamplerDefinition<Options, Made> {
  name: string;
  blurb: string;
  /** In plots: a colour for each theme, and a marker for those who cannot tell the colours apart. */
  look: { light: string; dark: string; marker: Marker };
  defaults: Options;
  settings: Settings<Options>;
  traits: Traits;
  create(stage: Stage, options: Options): Sampler<Made>;
  inOptuna(options: Options): Counterpart;
  /** Whether it can search the range. Without it, it can search any. */
  canSearch?(options: Options, range: Parameter): boolean;
  /** The most trials that it sets out to make, where that is known beforehand. */
  size?(options: Options, space: Space): number;
  /** About how long a suggestion takes, by the number of earlier trials. Without it, no longer than a random one. */
  seconds?(
    options: Options,
    space: Space,
    objectives: number,
    isExplained?: boolean,
  ): (trials: number) => number;
  /** How many candidates or neighbours an explanation lists. */
  pointsWeighed?(options: Options, space: Space): number;
  /** Faults in how its settings fit the step's space. Paths start at the sampler. */
  problems?(options: Options, space: Space): Iterable<PlanProblem>;
  /** The settings of a step that follows on from this one, where those are not the same. */
  carriedOn?(options: Options): Options;
  /** Changes the settings that hold values by parameter, so that they follow a renaming or a new range. */
  withParams?(options: Options, change: (params: Params) => Params): Options;
  /** What sets it apart in a race entrant's name, where a list of the changed settings would not do. */
  manner?(options: Options): string;
}

/** The next trial's parameters, held ones included; `wait` for a running trial; or no point is left. */
export type Suggestion = Params | 'wait' | 'exhausted';

/** The decision of a sampler that has nothing to draw, and is told in a sentence. */
export interface PlainDecision<Kind extends string> {
  form: 'plain';
  kind: Kind;
  suggestion: Suggestion;
  reason: string;
}

/**
 * Serves one step. `trials` is every trial before the one to suggest, with those still pending shown as
 * running. From one call to the next the list only grows and running trials finish, so a sampler may keep
 * caches; a fresh sampler must give the same answer.
 */
export interface Sampler<Made = Decision> {
  suggest(trials: readonly Trial[], random: Random): Suggestion;
  /** The same suggestion, with everything that led to it. */
  explain(trials: readonly Trial[], random: Random): Made;
  /**
   * Before its first suggestion, takes over the caches of the step before, whose sampler is then dropped. Offered
   * only when every trial stands to both steps alike.
   */
  inherit?(earlier: Sampler<unknown>): void;
  /** Whether it has got as far as it can from where it stands. Given this, bounds move only at such times. */
  isAtRest?(trials: readonly Trial[]): boolean;
}
