import { Allowance, requireAffordable } from '../cost/allowance.ts';
import { InputError } from '../errors.ts';
import type { WorkLimits } from '../limits.ts';
import { trialRandom } from '../random.ts';
import { createSampler } from '../samplers/registry.ts';
import type { Sampler } from '../samplers/sampler.ts';
import { type Ending, firstTrialOf, type Step, type Study, trialsOfStep } from '../study/study.ts';
import { asRunning, hasResult, type Trial } from '../study/trial.ts';
import { Continuity } from './continuity.ts';
import { evaluateTrial } from './evaluate.ts';
import { latestDeclarations } from './holding.ts';
import type { Objective } from './objective.ts';
import { requireValues } from './plan-problems.ts';
import { MedianPruner } from './pruner.ts';
import { isOverBudget, limitReached, nextOpenStep, pendingWindow } from './schedule.ts';
import { type Stage, stageOf } from './stage.ts';
import { BoundWatch, stepsAfter, type Widening } from './widening.ts';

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
  const allowance = new Allowance(start, objective.effort, options.limits);
  const study = { ...start, steps: [...start.steps], trials: [...start.trials] };
  const firstNew = start.trials.findLastIndex(({ state }) => state !== 'running') + 1;
  const seen = [...study.trials];
  const continuity = new Continuity(study);
  let previous: StepRun<T> | undefined;
  // Asked afresh each time, since moving a bound adds a step.
  for (let index = nextOpenStep(study); index !== undefined; index = nextOpenStep(study)) {
    if (isOverBudget(study) && study.trials.at(-1)?.step !== index) break;
    const stage = stageOf(study, index, previous?.stage);
    requireHeldValues(study, stage);
    const run = new StepRun(study, seen, stage, objective, options, allowance, firstNew);
    if (previous && continuity.keepsStandings(previous.stage, stage)) run.inherit(previous);
    previous = run;
    const ended = await run.run();
    if (ended === undefined) break;
    if (typeof ended === 'string') study.steps[index] = { ...study.steps[index], ended };
    else {
      study.steps = stepsAfter(study, index, ended);
      allowance.countMove(study, index);
    }
    options.onChange?.(study);
  }
  return study;
}

function requireHeldValues(study: Study, stage: Stage): void {
  if (stage.slots.length >= new Set([...stage.declared.keys(), ...Object.keys(stage.defaults)]).size) return;
  // An imported study may have dropped a parameter for good.
  const ownSteps = study.steps.slice(0, stage.index).filter(({ ended }) => ended !== 'imported');
  for (const [name, { when }] of latestDeclarations(ownSteps, ownSteps.length)) {
    if (!when && !stage.slots.some((slot) => slot.name === name)) {
      throw new InputError(
        `steps[${stage.index}]: no earlier trial completed, so there is no value to hold "${name}" at; add one to "defaults"`,
      );
    }
  }
}

/** One step's trials, up to `workers` at a time. The sampler learns of results strictly in trial order. */
class StepRun<T extends Study> {
  private readonly inFlight: Promise<Trial>[] = [];
  private readonly step: Step;
  private readonly sampler: Sampler;
  private readonly watch: BoundWatch;
  private readonly pruner?: MedianPruner;
  private readonly clock: () => number;
  private readonly startedAt: number;
  private nextForPruner: number;
  /** Every trial of this run from this number on has failed, or is in flight. */
  private failingFrom: number;

  constructor(
    private readonly study: T,
    /** The trials as the sampler may see them: those in `inFlight` are running, even if they finished early. */
    private readonly seen: Trial[],
    readonly stage: Stage,
    private readonly objective: Objective,
    private readonly options: RunOptions<T>,
    private readonly allowance: Allowance,
    firstNew: number,
  ) {
    this.failingFrom = Math.max(firstNew, study.trials.findLastIndex(hasResult) + 1);
    this.step = stage.step;
    this.sampler = createSampler(stage);
    this.watch = new BoundWatch(stage, this.sampler, objective.limits);
    this.pruner = this.step.pruner && new MedianPruner(this.step.pruner, study.directions[0]);
    this.nextForPruner = firstTrialOf(study.trials, stage.origin);
    this.clock = options.clock ?? wallClock;
    this.startedAt = this.clock() - (this.step.elapsed ?? 0);
  }

  inherit(earlier: StepRun<T>): void {
    this.sampler.inherit?.(earlier.sampler);
    this.watch.inherit(earlier.watch);
  }

  /** What ended the step, or undefined if it was stopped. */
  async run(): Promise<Ending | Widening | undefined> {
    await this.resume();
    const ended = await this.suggestUntilEnd();
    while (this.inFlight.length > 0) await this.settleOldest();
    // The time may have run out while the last trials finished.
    return typeof ended === 'object' ? (limitReached(this.study, this.stage.index) ?? ended) : ended;
  }

  private async resume(): Promise<void> {
    const window = pendingWindow(this.study, this.stage.index);
    for (const trial of trialsOfStep(this.study.trials, this.stage.index)) {
      const unfinished = trial.state === 'running';
      if (!unfinished && this.inFlight.length === 0 && !window.includes(trial.number)) continue;
      if (this.inFlight.length >= this.step.workers) await this.settleOldest();
      this.seen[trial.number] = asRunning(trial);
      this.inFlight.push(unfinished ? this.evaluate(trial) : Promise.resolve(trial));
    }
    while (this.inFlight.length > window.length) await this.settleOldest();
  }

  private async suggestUntilEnd(): Promise<Ending | Widening | undefined> {
    const { study, stage, seen, inFlight, sampler, watch } = this;
    for (;;) {
      if (inFlight.length >= this.step.workers) await this.settleOldest();
      if (this.failuresReach(seen.length - inFlight.length)) {
        // One of those in flight may yet work. They stay unseen, so that the timing changes no suggestion.
        await Promise.all(inFlight);
        if (this.failuresReach(seen.length)) return undefined;
      }
      const limit = limitReached(study, stage.index);
      if (limit) return limit;
      const widening = watch.due(study, seen);
      if (widening) return widening;
      if (await this.options.shouldStop?.(study)) return undefined;
      const refusal = this.allowance.refusal(study, stage.index);
      if (refusal) {
        await Promise.all(inFlight);
        throw refusal;
      }
      const number = seen.length;
      const params = sampler.suggest(seen, trialRandom(study.seed, number, 'sampler'));
      if (params === 'exhausted' || (params === 'wait' && inFlight.length === 0)) {
        while (inFlight.length > 0) await this.settleOldest();
        return watch.due(study, seen, true) ?? 'exhausted';
      }
      if (params === 'wait') {
        await this.settleOldest();
        continue;
      }
      const trial: Trial = { number, step: stage.index, state: 'running', params };
      if (inFlight.length > 0) trial.pending = inFlight.map((_, offset) => number - inFlight.length + offset);
      // Stored by index: `push` into a list that began empty makes V8 compile this loop again in each new study.
      seen[number] = trial;
      this.record(trial);
      inFlight[inFlight.length] = this.evaluate(trial);
    }
  }

  /** Whether too many trials in a row have failed, given that all before number `end` have finished. */
  private failuresReach(end: number): boolean {
    return end - this.failingFrom >= (this.options.maxFailures ?? Infinity);
  }

  private async evaluate(trial: Trial): Promise<Trial> {
    const newest = trial.number - this.step.workers;
    while (this.pruner && this.nextForPruner <= newest) this.pruner.add(this.seen[this.nextForPruner++]);
    const finished = await evaluateTrial(this.study, trial, this.objective, this.pruner?.verdictUpTo(newest));
    if (hasResult(finished)) this.failingFrom = Math.max(this.failingFrom, finished.number + 1);
    this.record(finished);
    return finished;
  }

  private async settleOldest(): Promise<void> {
    const trial = await this.inFlight.shift();
    if (trial) this.seen[trial.number] = trial;
  }

  private record(trial: Trial): void {
    const elapsed = Math.round((this.clock() - this.startedAt) * 1000) / 1000;
    this.allowance.count(trial, this.study.trials[trial.number]);
    this.study.trials[trial.number] = trial;
    const { steps } = this.study;
    if (steps[this.stage.index].elapsed !== elapsed) steps[this.stage.index] = { ...this.step, elapsed };
    this.options.onChange?.(this.study, trial);
  }
}
