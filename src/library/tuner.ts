import * as z from 'zod/mini';
import { Allowance, requireAffordable } from '../core/cost/allowance.ts';
import { InputError } from '../core/errors.ts';
import { LIMITS } from '../core/limits.ts';
import type { SamplerOptions } from '../core/samplers/options.ts';
import type { Decision } from '../core/samplers/registry.ts';
import { parseWith } from '../core/schema/refusal.ts';
import { directionSchema, directionsSchema, STUDY_FIELDS } from '../core/schema/study.ts';
import { dataOf } from '../core/space/value.ts';
import { explainTrial } from '../core/steps/explain.ts';
import { USUAL_MAX_FAILURES } from '../core/steps/failures.ts';
import { finishTrial, type Objective, type TrialContext, timedFrom } from '../core/steps/objective.ts';
import { type RunOptions, runStudy } from '../core/steps/run.ts';
import { Search } from '../core/steps/search.ts';
import { turnGiver } from '../core/steps/turns.ts';
import { type StoppedBound, stoppedBounds } from '../core/steps/widening.ts';
import { firstTrialOf, type Study, unrun } from '../core/study/study.ts';
import { bestTrial, type Direction } from '../core/study/trial.ts';
import type { Params, ParamsOf, Space } from './declare.ts';
import { copyOf, frozen, paramsFor, type Trial, withValues } from './hand-over.ts';
import { evaluationOf, isMalformed, type Result, requireWorking } from './result.ts';
import { restore, type SavedStudy, save } from './saved.ts';
import {
  askSchema,
  functionSchema,
  optimizeSchema,
  type RunSettings,
  type SamplerChoice,
  type StepOptions,
  samplerOf,
  stepFrom,
} from './settings.ts';
import { buildsOnBest, continues, requireNoneRunning, withRoom, withStep } from './stepping.ts';

export interface OptimizeOptions extends RunSettings {
  /** How many more trials to run. A grid or a climb may leave out both this and `seconds`. */
  trials?: number;
  seconds?: number;
  /** The call rejects after this many failures in a row. Default 10; with `Infinity` it never does. */
  maxFailures?: number;
  /** An `AbortSignal`. Once it is aborted no new trial starts, and those in flight finish. */
  signal?: { readonly aborted: boolean };
  onTrial?(trial: Trial): void;
}

/** Thrown by `ask` when `grid`, `hill-climb`, `frontier`, `gp` or `cma-es` has tried every point. */
export class ExhaustedError extends InputError {
  override name = 'ExhaustedError';
}

/** A study that is driven from code. Each change of space or settings begins a new step of the same study. */
export class Tuner<Held = unknown> {
  /** Kept between asks for its caches. */
  private search: Search | undefined;
  private isOptimizing = false;

  constructor(
    /** While `optimize` runs, this is the run's live copy. */
    private study: Study,
    private readonly sampler: SamplerOptions,
  ) {}

  /** A new list each time, so that sorting it leaves the study in order. The trials in it are frozen. */
  get trials(): Trial[] {
    return this.study.trials.map(frozen);
  }

  /** A copy of the best feasible trial; with several objectives, by the first. */
  get best(): Trial | undefined {
    const best = bestTrial(this.study.trials, this.study.directions);
    return best && copyOf(best);
  }

  /** A copy of the ranges in force, with any bounds that `widen` has moved. */
  get space(): Space {
    return JSON.parse(JSON.stringify(withValues(this.study.steps.at(-1)?.space ?? {}, dataOf)));
  }

  /** The bounds that `widen` can move no further, each with the reason and the way to allow more. */
  get stoppedBounds(): StoppedBound[] {
    return stoppedBounds(this.study, this.study.trials.at(-1)?.step ?? 0);
  }

  /** Starts a trial. Several may be running at once, and `tell` ends them in any order. */
  ask<S extends Space>(space: S, options: StepOptions = {}): { number: number; params: ParamsOf<S, Held> } {
    this.requireIdle();
    parseWith(askSchema, options, 'options');
    const step = stepFrom(space, options, this.sampler);
    const number = this.study.trials.length;
    if (number >= LIMITS.trials) throw new InputError('the limit is 100,000 trials; start a new study');
    const goesOn = continues(this.study, step);
    if (!goesOn && buildsOnBest(this.study, step)) {
      requireNoneRunning(this.study, 'this space builds on the best trial so far');
    }
    const study = goesOn ? this.study : withStep(this.study, { ...step, trials: 0 });
    const { steps } = study;
    // The step is given room for just this trial. A time limit that `optimize` left on it does not apply.
    const { seconds: _seconds, ...last } = unrun(steps[steps.length - 1]);
    const trials = number + 1 - firstTrialOf(study.trials, steps.length - 1);
    const kept = goesOn ? this.search : undefined;
    // A search that starts no trial may still have moved a bound or ended the step, and that is undone.
    this.search = undefined;
    study.steps = steps.with(-1, { ...last, trials });
    try {
      const search = kept ?? new Search(study, { overlaps: true, allowance: new Allowance(study) });
      const trial = search.ask();
      if (trial === 'done') throw new ExhaustedError('every point has been tried; widen the space');
      if (trial === 'wait')
        throw new InputError('the climb needs the running trials to move on; tell their results first');
      trial.started = new Date().toISOString();
      [this.study, this.search] = [study, search];
      return { number, params: paramsFor<S, Held>(trial.params) };
    } catch (error) {
      study.steps = steps;
      throw error;
    }
  }

  /** Ends a trial with its result, or fails it with an `Error`. NaN fails it too. */
  tell(trial: number | { number: number }, result: Result | Error): Trial {
    this.requireIdle();
    const { trials, directions } = this.study;
    const number = typeof trial === 'number' ? trial : trial?.number;
    if (typeof number !== 'number' || trials[number]?.state !== 'running')
      throw new InputError(`trial ${number} is not running; tell each trial from ask once`);
    const outcome = result instanceof Error ? { error: result.message } : evaluationOf(result);
    // Unlike a run, the caller can fix a slip such as a missing await, so the trial is not lost to it.
    if (isMalformed(outcome, directions.length)) {
      throw new InputError(
        `trial ${number}: tell one number for each direction, { value, constraints, attrs }, 'pruned' or an Error`,
      );
    }
    const { started } = trials[number];
    const finished = finishTrial(trials[number], outcome, directions.length);
    if (started !== undefined) timedFrom(Date.parse(started), finished);
    if (this.search) this.search.tell(finished);
    else trials[number] = finished;
    return copyOf(finished);
  }

  /** Runs more trials and resolves to the best so far. Whatever `objective` throws fails that trial. */
  async optimize<S extends Space>(
    space: S,
    objective: (params: ParamsOf<S, Held>, trial: TrialContext) => Result | Promise<Result>,
    options: OptimizeOptions = {},
  ): Promise<Trial | undefined> {
    this.requireIdle();
    parseWith(functionSchema, objective, 'objective');
    parseWith(optimizeSchema, options, 'options');
    const { signal, onTrial, trials, seconds, maxFailures = USUAL_MAX_FAILURES } = options;
    const before = this.study.trials;
    const planned = withRoom(this.study, stepFrom(space, options, this.sampler), { trials, seconds });
    requireAffordable(planned);
    // What the objective threw, by trial, and what `onTrial` threw.
    const causes = new Map<number, unknown>();
    const thrown: unknown[] = [];
    const giveTurn = turnGiver();
    const evaluate: Objective['evaluate'] = async (params, context) => {
      try {
        return evaluationOf(await objective(paramsFor<S, Held>(params), context));
      } catch (error) {
        causes.set(context.number, error);
        throw error;
      }
    };
    const onChange: RunOptions['onChange'] = (live, trial) => {
      this.study = live;
      try {
        if (trial && trial.state !== 'running') onTrial?.(copyOf(trial));
      } catch (error) {
        thrown.push(error);
      }
    };
    const shouldStop = async (): Promise<boolean> => {
      if (signal) await giveTurn();
      return thrown.length > 0 || signal?.aborted === true;
    };
    [this.study, this.search, this.isOptimizing] = [planned, undefined, true];
    try {
      this.study = await runStudy(
        planned,
        { needs: [], isOutside: true, evaluate },
        { onChange, shouldStop, maxFailures },
      );
    } finally {
      this.isOptimizing = false;
    }
    if (thrown.length > 0) throw thrown[0];
    if (!signal?.aborted) requireWorking(before, this.study.trials, maxFailures, causes);
    return this.best;
  }

  /** Why trial `number` was suggested, or without a number what the last step would suggest next. */
  explain(number: number = this.study.trials.length): Decision {
    if (this.study.steps.length === 0)
      throw new InputError('there is nothing to explain yet; ask for a trial first');
    return withValues(explainTrial(this.study, number).decision);
  }

  /** Plain data for `resumeStudy`. `JSON.stringify(study)` calls this. */
  toJSON(): SavedStudy {
    return save(this.study);
  }

  private requireIdle(): void {
    if (this.isOptimizing) throw new InputError('optimize is still running on this study; await it first');
  }
}

export interface StudyOptions<Held extends Params = Params> {
  /** The same seed gives the same trials, in every JavaScript engine. Default 0. */
  seed?: number;
  /** Default `minimize`. */
  direction?: Direction;
  /** In place of `direction`, for two to four objectives. */
  directions?: Direction[];
  /** Default `tpe`. */
  sampler?: SamplerChoice;
  /** The value of each parameter until a space tunes it. */
  defaults?: Held;
}

const resumeSchema = z.strictObject({ sampler: z.optional(z.unknown()) });

const createSchema = z.strictObject({
  seed: STUDY_FIELDS.seed,
  directions: z.optional(directionsSchema),
  defaults: STUDY_FIELDS.defaults,
  direction: z.optional(directionSchema),
  sampler: z._default(z.unknown(), 'tpe'),
});

export function createStudy<Held extends Params = Record<never, never>>(
  options: StudyOptions<Held> = {},
): Tuner<Held> {
  const { seed, direction, directions, sampler, defaults } = parseWith(createSchema, options, 'options');
  if (direction && directions) throw new InputError('options: give direction or directions, not both');
  const study = { seed, directions: directions ?? [direction ?? 'minimize'], defaults };
  return new Tuner({ ...study, steps: [], trials: [] }, samplerOf(sampler, 'options', 'sampler'));
}

/** Goes on from `study.toJSON()`, with the sampler of its last step unless another is given. */
export function resumeStudy<Held extends Params = Record<never, never>>(
  saved: SavedStudy,
  options: Pick<StudyOptions, 'sampler'> = {},
): Tuner<Held> {
  const study = restore(saved);
  const { sampler = study.steps.at(-1)?.sampler ?? 'tpe' } = parseWith(resumeSchema, options, 'options');
  return new Tuner(study, samplerOf(sampler, 'options', 'sampler'));
}
