import type { Params } from '../core/space/parameter.ts';
import type { Evaluation, Objective, TrialContext } from '../core/steps/objective.ts';
import type { RunOptions } from '../core/steps/run.ts';
import { turnGiver } from '../core/steps/turns.ts';
import type { Study } from '../core/study/study.ts';
import type { Trial as StoredTrial } from '../core/study/trial.ts';
import { copyOf, type Trial } from './hand-over.ts';
import { evaluationOf, type Result } from './result.ts';

/** How a caller follows a run, and stops it. */
export interface Watching {
  /** An `AbortSignal`. Once it is aborted no new trial starts, and those in flight finish. */
  signal?: { readonly aborted: boolean };
  onTrial?(trial: Trial): void;
}

/** One call of `optimize`, as the runner meets it. Given closures, V8 would compile the runner anew for each call. */
export class Optimization implements Objective, RunOptions {
  readonly needs = [];
  readonly isOutside = true;
  /** What the objective threw, by trial. */
  readonly causes = new Map<number, unknown>();
  /** What `onTrial` threw. */
  readonly thrown: unknown[] = [];
  private readonly giveTurn = turnGiver();

  constructor(
    /** The run's live copy, once it has begun. */
    public study: Study,
    private readonly objective: (params: Params, trial: TrialContext) => Result | Promise<Result>,
    private readonly watching: Watching,
    readonly maxFailures: number,
  ) {}

  async evaluate(params: Params, context: TrialContext): Promise<Evaluation> {
    try {
      return evaluationOf(await this.objective(params, context));
    } catch (error) {
      this.causes.set(context.number, error);
      throw error;
    }
  }

  onChange(study: Study, trial?: StoredTrial): void {
    this.study = study;
    if (!trial || trial.state === 'running') return;
    try {
      this.watching.onTrial?.(copyOf(trial));
    } catch (error) {
      this.thrown.push(error);
    }
  }

  async shouldStop(): Promise<boolean> {
    const { signal } = this.watching;
    if (signal) await this.giveTurn();
    return this.thrown.length > 0 || signal?.aborted === true;
  }
}
