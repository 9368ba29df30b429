import { formatNumber } from '../format.ts';
import { LIMITS } from '../limits.ts';
import { clamp, log, tidy } from '../maths.ts';
import { own } from '../records.ts';
import type { Sampler } from '../samplers/definition.ts';
import { carriedOn } from '../samplers/options.ts';
import { createSampler } from '../samplers/registry.ts';
import { isSinglePoint, type NumericParameter, type Side } from '../space/parameter.ts';
import { parameterProblem } from '../space/problems.ts';
import { type ModelLimits, SIDES, stopOf, widened } from '../space/reach.ts';
import { adopted, firstTrialOf, isMadeByRun, type Step, type Study, unrun } from '../study/study.ts';
import { Arrivals, signOf, type Trial, violationOf } from '../study/trial.ts';
import { standingOf } from './history.ts';
import { type Stage, stageOf } from './stage.ts';

/** The bounds are looked at once in this many trials… */
const EVERY = 5;
/** …when a parameter has enough complete ones. With fewer, the best is often near a bound by chance. */
const enoughFor = (parameters: number): number => clamp(10 + 2 * parameters, 15, 30);
/** A best trial within this share of the range from a bound presses on it. */
export const NEAR = 0.04;

/** New ranges for some of a step's parameters. */
export interface Widening {
  ranges: [name: string, range: NumericParameter][];
  reason: string;
}

/** A bound that widening has left where it is. The message says why, and how to allow more. */
export interface StoppedBound {
  parameter: string;
  side: Side;
  bound: number;
  message: string;
}

interface Leader {
  trial: number;
  value: number;
  violation: number;
  loss: number;
}

/** What the trials that have one parameter say of it, by one objective. */
interface Lead {
  name: string;
  objective: number;
  count: number;
  leader?: Leader;
  /** Where every result is the same, the first trial leads only by being first. */
  isContested: boolean;
}

function distanceTo(range: NumericParameter, side: Side, value: number): number {
  const place = range.log ? log : (plain: number): number => plain;
  return Math.abs(place(value) - place(range[side])) / (place(range.high) - place(range.low));
}

/**
 * The range in which the user last wrote this bound. A later step that only inherits a moved bound must not
 * grow from there all over again.
 */
export function plannedRange(
  steps: readonly Step[],
  index: number,
  name: string,
  side: Side,
): NumericParameter | undefined {
  let planned: NumericParameter | undefined;
  let wasMoved = false;
  for (const step of steps.slice(0, index + 1).reverse()) {
    const range = own(step.space, name);
    if (!range) continue;
    if (range.type === 'categorical' || (planned && !wasMoved && range[side] !== planned[side])) break;
    const before = own(step.widenedFrom ?? {}, name);
    planned = before?.type === range.type ? before : range;
    wasMoved = isMadeByRun(step);
  }
  return planned;
}

const boundName = (name: string, side: Side): string =>
  `The ${side === 'high' ? 'upper' : 'lower'} bound of ${name}`;

const inPlan = (side: Side): string => `with "limits": ${side === 'high' ? '[null, MAX]' : '[MIN, null]'}`;

/** Says when a step's bounds should move. Like a sampler, it is a function of the step and the trials seen. */
export class BoundWatch {
  private arrivals = new Arrivals();
  private leads: Lead[];

  constructor(
    private readonly stage: Stage,
    private readonly sampler: Sampler,
    private readonly model?: ModelLimits,
  ) {
    const names = Object.keys(stage.space).sort();
    this.leads = names.flatMap((name) =>
      stage.directions.map((_, objective) => ({ name, objective, count: 0, isContested: false })),
    );
  }

  /** Takes over what was read for an earlier step, to which every trial stands as it does to this one. */
  inherit(earlier: BoundWatch): void {
    this.arrivals = earlier.arrivals;
    this.leads = earlier.leads;
  }

  /** The move to make before the next trial, if any. A sampler that is out of points need not wait for its turn. */
  due(study: Study, trials: readonly Trial[], isExhausted = false): Widening | undefined {
    const { stage, sampler } = this;
    if (!stage.step.widen || study.steps.length >= LIMITS.steps) return undefined;
    const done = trials.length - stage.firstTrial;
    if (done === 0 && stage.step.widened !== undefined && !isExhausted) return undefined;
    const isAtRest = isExhausted || sampler.isAtRest?.(trials);
    if (!(isAtRest ?? done % EVERY === 0)) return undefined;
    this.readNew(trials);
    const enough = enoughFor(Object.keys(stage.space).length);
    return this.widening(study, isAtRest ? { enough: 2, near: 0 } : { enough, near: NEAR });
  }

  /** The bounds that can move no further, though they have moved or the best trial presses on them. */
  stopped({ steps, trials }: Study, whereToLimit: typeof inPlan): StoppedBound[] {
    this.readNew(trials);
    const { stage, model } = this;
    return Object.entries(stage.space).flatMap(([name, range]) =>
      SIDES.flatMap((side): StoppedBound[] => {
        const planned = plannedRange(steps, stage.index, name, side);
        if (range.type === 'categorical' || isSinglePoint(range) || !planned) return [];
        const bound = range[side];
        if (widened(name, range, side, model, planned)[side] !== bound) return [];
        const isPressed = this.leads.some(
          ({ leader, isContested, ...lead }) =>
            lead.name === name && leader && isContested && distanceTo(range, side, leader.value) <= NEAR,
        );
        if (!isPressed && planned[side] === bound) return [];
        const { reason, isGuess } = stopOf(name, range, side, model, planned);
        const remedy = isGuess ? ` To allow more, give ${name} a limit ${whereToLimit(side)}.` : '';
        const message = `${boundName(name, side)} stopped at ${formatNumber(bound)}: ${reason}.${remedy}`;
        return [{ parameter: name, side, bound, message }];
      }),
    );
  }

  private readNew(trials: readonly Trial[]): void {
    for (const trial of this.arrivals.finishedIn(trials)) if (trial.state === 'complete') this.read(trial);
  }

  private read(trial: Trial): void {
    const standing = standingOf(this.stage, trial);
    if (standing.status !== 'usable') return;
    const violation = violationOf(trial);
    for (const lead of this.leads) {
      const value = own(standing.params, lead.name);
      if (typeof value !== 'number') continue;
      const loss = signOf(this.stage.directions[lead.objective]) * (trial.values?.[lead.objective] ?? 0);
      const { leader } = lead;
      const order = leader ? violation - leader.violation || loss - leader.loss : 0;
      lead.count++;
      if (order) lead.isContested = true;
      if (!leader || (order || trial.number - leader.trial) < 0)
        lead.leader = { trial: trial.number, value, violation, loss };
    }
  }

  private widening(study: Study, { enough, near }: { enough: number; near: number }): Widening | undefined {
    const { stage } = this;
    const ranges = new Map<string, NumericParameter>();
    const sentences: string[] = [];
    for (const { name, objective, count, leader, isContested } of this.leads) {
      const range = stage.space[name];
      if (range.type === 'categorical' || isSinglePoint(range)) continue;
      if (!leader || !isContested || count < enough) continue;
      const side = SIDES.find((one) => distanceTo(range, one, leader.value) <= near);
      const sofar = ranges.get(name) ?? range;
      const bound =
        side && sofar[side] === range[side]
          ? this.movedBound(study, name, range, side, leader.value)
          : undefined;
      if (!side || bound === undefined) continue;
      ranges.set(name, { ...sofar, [side]: bound });
      const best = `the best${range.when ? ' that has it' : ''}${stage.directions.length > 1 ? ` by objective ${objective + 1}` : ''}`;
      sentences.push(
        `${boundName(name, side)} moved from ${formatNumber(range[side])} to ${formatNumber(bound)}: trial ${leader.trial}, ${best}, lay at ${formatNumber(leader.value)}.`,
      );
    }
    return ranges.size > 0 ? { ranges: [...ranges], reason: sentences.join(' ') } : undefined;
  }

  private movedBound(
    { steps }: Study,
    name: string,
    range: NumericParameter,
    side: Side,
    best: number,
  ): number | undefined {
    const planned = plannedRange(steps, this.stage.index, name, side) ?? range;
    const wider = widened(name, range, side, this.model, planned);
    // Near a limit the moves get ever smaller, and one best trial would go on asking for them.
    const isWorthIt = distanceTo(range, side, wider[side]) > distanceTo(range, side, best);
    return isWorthIt && !parameterProblem(wider) ? wider[side] : undefined;
  }
}

/**
 * Ends step `index` at its last trial, and gives what is left of its trials and time to a step with the new ranges.
 * A step that has no trial yet takes the new ranges itself.
 */
export function stepsAfter({ steps, trials }: Study, index: number, { ranges, reason }: Widening): Step[] {
  const step = steps[index];
  const done = trials.length - firstTrialOf(trials, index);
  const moved = ranges.map(([name, { typedHigh: _typed, guessed: _guessed, ...range }]) => [name, range]);
  const space = Object.fromEntries([...Object.entries(step.space), ...moved]);
  if (done === 0) {
    const before = Object.fromEntries(ranges.map(([name]) => [name, step.space[name]]));
    return steps.with(index, {
      ...step,
      space,
      widened: step.widened === undefined ? reason : `${step.widened} ${reason}`,
      ...(!isMadeByRun(step) && { widenedFrom: { ...before, ...step.widenedFrom } }),
    });
  }
  const { name: _name, ...next } = adopted(unrun(step));
  return steps.toSpliced(
    index,
    1,
    { ...step, trials: done, ended: 'widened' },
    {
      ...next,
      space,
      sampler: carriedOn(step.sampler),
      ...(step.trials !== undefined && { trials: Math.max(0, step.trials - done) }),
      ...(step.seconds !== undefined && { seconds: tidy(step.seconds - (step.elapsed ?? 0)) }),
      widened: reason,
    },
  );
}

/** The move that step `stage` would make before its next trial, having `seen` these. */
export function moveAhead(
  study: Study,
  stage: Stage,
  seen: readonly Trial[],
  model?: ModelLimits,
): Widening | undefined {
  return stage.step.widen ? new BoundWatch(stage, createSampler(stage), model).due(study, seen) : undefined;
}

/** Where widening stopped, by the end of step `index`. */
export function stoppedBounds(
  study: Study,
  index: number,
  model?: ModelLimits,
  whereToLimit = inPlan,
): StoppedBound[] {
  const trials = study.trials.slice(0, firstTrialOf(study.trials, index + 1));
  if (!study.steps.at(index)?.widen || trials.at(-1)?.step !== index) return [];
  const stage = stageOf(study, index);
  return new BoundWatch(stage, createSampler(stage), model).stopped({ ...study, trials }, whereToLimit);
}
