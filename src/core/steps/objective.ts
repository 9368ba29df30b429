import type { Random } from '../random.ts';
import type { Params } from '../space/parameter.ts';
import type { ModelLimits } from '../space/reach.ts';
import type { Trial } from '../study/trial.ts';

export interface TrialContext {
  number: number;
  /** The trial's own seeded stream, for noise. */
  random: Random;
  /** Records a value on the way. When it returns true the pruner has judged the trial: return `'pruned'`. */
  report(step: number, value: number): boolean;
}

export type Evaluation = { values: number[]; constraints?: number[]; attrs?: Trial['attrs'] } | 'pruned';

/** What an evaluation takes and leaves behind, as far as that is known beforehand. */
export interface Effort {
  seconds: number;
  reports: number;
  constraints: number;
}

export interface Objective {
  /** The parameters it is known to read, so that a plan which lacks one is refused before it runs. */
  needs: readonly string[];
  /** It is the user's own code, so it is given whole floats as such, and each trial keeps its start and its duration. */
  isOutside?: boolean;
  effort?: Effort;
  /** Widening stops at these. */
  limits?: ModelLimits;
  /** Throwing fails the trial with that reason. */
  evaluate(params: Params, context: TrialContext): Evaluation | Promise<Evaluation>;
}
