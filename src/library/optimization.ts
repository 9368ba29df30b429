import { counted } from '../core/format.ts';
import type { Params } from '../core/space/parameter.ts';
import { finishedSince, lastFailures } from '../core/steps/failures.ts';
import type { Evaluation, Objective, TrialContext } from '../core/steps/objective.ts';
import type { RunOptions } from '../core/steps/run.ts';
import { turnGiver } from '../core/steps/turns.ts';
import type { Study } from '../core/study/study.ts';
import { hasResult, type Trial as StoredTrial } from '../core/study/trial.ts';
import { copyOf, type Trial } from './hand-over.ts';
import { evaluationOf, type Result } from './result.ts';

/** How a caller follows a run, and stops it. */
export interface RunControl {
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
    private readonly control: RunControl,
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
      this.control.onTrial?.(copyOf(trial));
    } catch (error) {
      this.thrown.push(error);
    }
  }

  async shouldStop(): Promise<boolean> {
    const { signal } = this.control;
    if (signal) await this.giveTurn();
    return this.thrown.length > 0 || signal?.aborted === true;
  }
}

/** Why `optimize` rejects when its objective keeps failing. `cause` is what the objective threw, if it did. */
export class FailingError extends Error {
  override name = 'FailingError';
}

/**
 * Throws if the trials added to `before` end in too many failures, or all failed. One failure alone says
 * little where the objective has worked before.
 */
export function requireWorking(
  before: readonly StoredTrial[],
  after: readonly StoredTrial[],
  maxFailures: number,
  causes: ReadonlyMap<number, unknown>,
): void {
  const finished = finishedSince(before, after);
  const failures = lastFailures(finished);
  const last = failures.at(-1);
  if (!last || maxFailures === Infinity) return;
  const noneWorked = failures.length === finished.length && (failures.length > 1 || !after.some(hasResult));
  if (failures.length < maxFailures && !noneWorked) return;
  throw new FailingError(
    `${counted(failures.length, 'trial')} in a row failed, and trial ${last.number} with: ${last.error}`,
    { cause: causes.get(last.number) },
  );
}
