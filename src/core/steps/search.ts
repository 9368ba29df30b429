import type { Allowance } from '../cost/allowance.ts';
import { InputError } from '../errors.ts';
import type { Pruner, ShouldPrune } from '../pruners/definition.ts';
import { createPruner } from '../pruners/registry.ts';
import { trialRandom } from '../random.ts';
import type { Sampler } from '../samplers/definition.ts';
import { createSampler } from '../samplers/registry.ts';
import type { Space } from '../space/parameter.ts';
import type { ModelLimits } from '../space/reach.ts';
import { type Ending, firstTrialOf, type Study } from '../study/study.ts';
import { asRunning, prunedOriginal, type Trial } from '../study/trial.ts';
import { Continuity } from './history.ts';
import { latestDeclarations } from './holding.ts';
import { narrowedStage } from './narrowing.ts';
import { isOverBudget, limitReached, nextOpenStep } from './schedule.ts';
import { type Stage, stageOf } from './stage.ts';
import { BoundWatch, stepsAfter, type Widening } from './widening.ts';

export interface SearchOptions<T extends Study> {
  /** A trial started or finished, or (with no trial) a step ended. */
  onChange?(study: T, trial?: Trial): void;
  /** Holds the study to the limits on size and time. */
  allowance?: Allowance;
  /** Widening stops at these. */
  modelLimits?: ModelLimits;
  /** The time in seconds. Without a clock, no step spends any. */
  clock?(): number;
  /**
   * The caller tells results whenever it likes. The study's running trials are then its to tell, and a step
   * ends without waiting for them.
   */
  overlaps?: boolean;
  /** Each step's seed, where that is not the study's. */
  seedOf?(step: number): number;
  /** The step to begin in, where that is not the first open one. */
  from?: Stage;
}

/** The step that is being searched. */
interface OpenStep {
  stage: Stage;
  sampler: Sampler;
  /** What the sampler was made for, if that was one trial with less room than the step. */
  narrowed?: Stage;
  watch: BoundWatch;
  pruner?: Pruner;
  /** The first trial that the pruner has yet to read. */
  nextForPruner: number;
  startedAt: number;
  /** What will end it, once its running trials have been told. */
  ending?: Ending | Widening;
}

/**
 * The ask-and-tell loop. It takes a study through its steps: it asks each step's sampler, moves bounds, and ends
 * steps. It evaluates nothing and never waits, and it writes into the study that it is given.
 */
export class Search<T extends Study = Study> {
  /** The trials as the sampler may see them: one that has been recorded but not told is still running. */
  private readonly seen: Trial[];
  /** The numbers of the trials that have yet to be told. */
  private readonly running = new Set<number>();
  private readonly continuity: Continuity;
  private open?: OpenStep;

  constructor(
    readonly study: T,
    private readonly options: SearchOptions<T> = {},
  ) {
    this.seen = [...study.trials];
    this.continuity = new Continuity(study);
    for (const { number, state } of options.overlaps ? study.trials : [])
      if (state === 'running') this.running.add(number);
    this.open = options.from ? this.begin(options.from) : this.beginNext();
  }

  /** The step that is being searched, or undefined when none is left. */
  get stage(): Stage | undefined {
    return this.open?.stage;
  }

  /**
   * Starts the next trial, within any `ranges` that hold for it alone. Otherwise a running trial has to be told
   * first, or the steps have all ended.
   */
  ask(ranges?: Space, seed?: number): Trial | 'wait' | 'done' {
    const { study, seen, running } = this;
    for (;;) {
      if (this.advance() === 'wait') return 'wait';
      if (!this.open) return 'done';
      const { stage } = this.open;
      const refusal = this.options.allowance?.refusal(study, stage.index);
      if (refusal) throw refusal;
      const number = seen.length;
      const random = trialRandom(seed ?? this.options.seedOf?.(stage.index) ?? study.seed, number, 'sampler');
      const params = this.samplerFor(this.open, ranges).suggest(seen, random);
      if (params === 'wait' && running.size > 0) return 'wait';
      if (typeof params === 'string') {
        this.open.ending = 'exhausted';
        continue;
      }
      const trial: Trial = { number, step: stage.index, state: 'running', params };
      if (running.size > 0) trial.pending = [...running];
      this.tell(trial);
      return trial;
    }
  }

  /** Puts a new or finished trial in the study, and lets the sampler see it. */
  tell(trial: Trial): void {
    if (trial.state === 'running') this.running.add(trial.number);
    else this.running.delete(trial.number);
    this.seen[trial.number] = trial;
    if (this.study.trials[trial.number] !== trial) this.record(trial);
  }

  /** Puts a result in the study, but keeps it from the sampler until it is told. */
  record(trial: Trial): void {
    const { study, open, options } = this;
    options.allowance?.count(trial, study.trials[trial.number]);
    study.trials[trial.number] = trial;
    if (open && options.clock) {
      const elapsed = Math.round((options.clock() - open.startedAt) * 1000) / 1000;
      const step = study.steps[open.stage.index];
      if (step.elapsed !== elapsed) study.steps[open.stage.index] = { ...step, elapsed };
    }
    options.onChange?.(study, trial);
  }

  /** Counts an earlier trial as running until it is told again, so that a resumed run sees what it saw before. */
  reopen(trial: Trial): void {
    this.running.add(trial.number);
    this.seen[trial.number] = asRunning(trial);
  }

  /** Ends the steps that are due to end, as `ask` does first of all. */
  advance(): 'ready' | 'wait' | 'done' {
    for (let { open } = this; open; { open } = this) {
      open.ending ??= limitReached(this.study, open.stage.index) ?? open.watch.due(this.study, this.seen);
      if (!open.ending) return 'ready';
      if (this.running.size > 0 && !this.options.overlaps) return 'wait';
      this.end(open, open.ending);
      this.open = this.beginNext(open);
    }
    return 'done';
  }

  /** The step's pruner for trial `number`. It goes by the trials that any timing would have finished by then. */
  prunerFor(number: number): ShouldPrune | undefined {
    const { open, seen } = this;
    if (!open?.pruner || prunedOriginal(seen, seen[number])) return undefined;
    const newest = number - open.stage.step.workers;
    while (open.nextForPruner <= newest) open.pruner.add(seen[open.nextForPruner++]);
    return open.pruner.follow(number, newest);
  }

  private samplerFor(open: OpenStep, ranges?: Space): Sampler {
    const stage = ranges ? narrowedStage(open.stage, this.seen, ranges) : open.stage;
    if (stage.narrow || open.narrowed) {
      const sampler = createSampler(stage);
      if (!stage.far && !open.narrowed?.far) sampler.inherit?.(open.sampler);
      open.sampler = sampler;
      open.narrowed = stage.narrow && stage;
    }
    return open.sampler;
  }

  private end({ stage: { index }, watch }: OpenStep, due: Ending | Widening): void {
    const { study, options } = this;
    const move = due === 'exhausted' ? (watch.due(study, this.seen, true) ?? due) : due;
    // The time may have run out while the last trials finished.
    const ended = typeof move === 'object' ? (limitReached(study, index) ?? move) : move;
    if (typeof ended === 'string') study.steps[index] = { ...study.steps[index], ended };
    else {
      study.steps = stepsAfter(study, index, ended);
      if (study.steps[index].ended) options.allowance?.countMove(study, index);
    }
    options.onChange?.(study);
  }

  private beginNext(previous?: OpenStep): OpenStep | undefined {
    const { study } = this;
    const index = nextOpenStep(study);
    if (index === undefined || (isOverBudget(study) && study.trials.at(-1)?.step !== index)) return undefined;
    const stage = stageOf(study, index, previous?.stage);
    if (!this.options.overlaps) requireHeldValues(study, stage);
    const open = this.begin(stage);
    if (previous && this.continuity.keepsStandings(previous.stage, stage)) {
      open.sampler.inherit?.(previous.sampler);
      open.watch.inherit(previous.watch);
    }
    return open;
  }

  private begin(stage: Stage): OpenStep {
    const sampler = createSampler(stage);
    return {
      stage,
      sampler,
      watch: new BoundWatch(stage, sampler, this.options.modelLimits),
      pruner: createPruner(stage),
      nextForPruner: firstTrialOf(this.study.trials, stage.origin),
      startedAt: (this.options.clock?.() ?? 0) - (stage.step.elapsed ?? 0),
    };
  }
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
