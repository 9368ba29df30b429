import type { Random } from '../random.ts';
import type { Params } from '../space/parameter.ts';
import type { Trial } from '../study/trial.ts';
import type { Decision } from './registry.ts';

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
