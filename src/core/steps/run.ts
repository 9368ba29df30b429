import { Allowance, requireAffordable } from '../cost/allowance.ts';
import type { WorkLimits } from '../limits.ts';
import { type Study, trialsOfStep } from '../study/study.ts';
import { hasResult, type Trial } from '../study/trial.ts';
import { evaluateTrial, type Objective } from './objective.ts';
import { requireValues } from './plan-problems.ts';
import { pendingWindow } from './schedule.ts';
import { Search } from './search.ts';

export interface RunOptions<T extends Study = Study> {
  /** A trial started or finished, or (with no trial) a step ended. `study` is the run's live copy. */
  onChange?(study: T, trial?: Trial): void;
  /** Asked before each new trial. Trials in flight still finish, and the step stays open. */
  shouldStop?(study: T): boolean | Promise<boolean>;
  /** Stops, with the step open, once this many of the run's trials in a row have failed. */
  maxFailures?: number;
  limits?: WorkLimits;
  /** The time in seconds. */
  clock?(): number;
}

const wallClock = (): number => Date.now() / 1000;

/** Runs what is left of the steps, and returns the study with its new trials. `start` is not changed. */
export async function runStudy<T extends Study>(
  start: T,
  objective: Objective,
  options: RunOptions<T> = {},
): Promise<T> {
  requireValues(start, objective.needs);
  requireAffordable(start, objective.effort, options.limits);
  const study = { ...start, steps: [...start.steps], trials: [...start.trials] };
  const search = new Search(study, {
    onChange: options.onChange,
    allowance: new Allowance(start, objective.effort, options.limits),
    modelLimits: objective.limits,
    clock: options.clock ?? wallClock,
  });
  await new Runner(search, objective, options).run();
  return study;
}

/** Evaluates a search's trials, up to `workers` at a time, and tells their results strictly in trial order. */
class Runner<T extends Study> {
  private readonly inFlight: Promise<Trial>[] = [];
  /** Every trial of this run from this number on has failed, or is in flight. */
  private failingFrom: number;

  constructor(
    private readonly search: Search<T>,
    private readonly objective: Objective,
    private readonly options: RunOptions<T>,
  ) {
    this.failingFrom = search.study.trials.findLastIndex(({ state }) => state !== 'running') + 1;
  }

  async run(): Promise<void> {
    const { search, inFlight } = this;
    await this.resume();
    try {
      while (search.stage) {
        if (inFlight.length >= search.stage.step.workers) await this.tellOldest();
        if (this.failuresReach(search.study.trials.length - inFlight.length)) {
          // One of those in flight may yet work. They stay untold, so that the timing changes no suggestion.
          await Promise.all(inFlight);
          if (this.failuresReach(search.study.trials.length)) return;
        }
        if (search.advance() === 'wait') {
          while (search.advance() === 'wait') await this.tellOldest();
          continue;
        }
        if (!search.stage || (await this.options.shouldStop?.(search.study))) return;
        const trial = search.ask();
        if (trial === 'wait') await this.tellOldest();
        else if (trial !== 'done') inFlight.push(this.evaluate(trial));
      }
    } finally {
      await Promise.all(inFlight);
    }
  }

  /** Takes up the trials that were in flight when an earlier run stopped. */
  private async resume(): Promise<void> {
    const { search, inFlight } = this;
    if (!search.stage) return;
    const { index, step } = search.stage;
    const window = pendingWindow(search.study, index);
    for (const trial of trialsOfStep(search.study.trials, index)) {
      const unfinished = trial.state === 'running';
      if (!unfinished && inFlight.length === 0 && !window.includes(trial.number)) continue;
      if (inFlight.length >= step.workers) await this.tellOldest();
      search.reopen(trial);
      inFlight.push(unfinished ? this.evaluate(trial) : Promise.resolve(trial));
    }
    while (inFlight.length > window.length) await this.tellOldest();
  }

  /** Whether too many trials in a row have failed, given that all before number `end` have finished. */
  private failuresReach(end: number): boolean {
    return end - this.failingFrom >= (this.options.maxFailures ?? Infinity);
  }

  private async evaluate(trial: Trial): Promise<Trial> {
    const { search, objective } = this;
    const finished = await evaluateTrial(search.study, trial, objective, search.prunerFor(trial.number));
    if (hasResult(finished)) this.failingFrom = Math.max(this.failingFrom, finished.number + 1);
    search.record(finished);
    return finished;
  }

  private async tellOldest(): Promise<void> {
    const trial = await this.inFlight.shift();
    if (trial) this.search.tell(trial);
  }
}
