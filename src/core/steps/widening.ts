import { formatNumber } from '../format.ts';
import { LIMITS } from '../limits.ts';
import { clamp, log, tidy } from '../maths.ts';
import { own } from '../records.ts';
import type { Sampler } from '../samplers/definition.ts';
import { carriedOn } from '../samplers/options.ts';
import { createSampler } from '../samplers/registry.ts';
import {
  isSinglePoint,
  type NumericParameter,
  type Parameter,
  type Side,
  type Value,
} from '../space/parameter.ts';
import { parameterProblem } from '../space/problems.ts';
import { type ModelLimits, SIDES, stopOf, widened } from '../space/reach.ts';
import { adopted, firstTrialOf, isMadeByRun, type Step, type Study, unrun } from '../study/study.ts';
import { Arrivals, type Direction, signOf, type Trial, violationOf } from '../study/trial.ts';
import { standingOf } from './history.ts';
import { type Stage, stageOf } from './stage.ts';

/** The bounds are looked at once in this many trials… */
export const EVERY = 5;
/** …when a parameter has enough complete ones. With fewer, the best is often near a bound by chance. */
const enoughFor = (parameters: number): number => clamp(10 + 2 * parameters, 15, 30);
/** A best trial within this share of the range from a bound presses on it. */
export const NEAR = 0.04;

/** How many trials a parameter needs, and how near to a bound the best has to lie. */
interface Look {
  enough: number;
  near: number;
}

/** A sampler that is at rest will get no nearer, and no more trials. */
export const lookFor = (parameters: number, isAtRest = false): Look =>
  isAtRest ? { enough: 2, near: 0 } : { enough: enoughFor(parameters), near: NEAR };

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

export const boundName = (name: string, side: Side): string =>
  `The ${side === 'high' ? 'upper' : 'lower'} bound of ${name}`;

const inPlan = (side: Side): string => `with "limits": ${side === 'high' ? '[null, MAX]' : '[MIN, null]'}`;

/** The range in which the user last wrote a bound. */
type Planned = (side: Side) => Parameter | undefined;

/** The rule for one parameter: it follows the best trials that have it, and moves the bounds that they press on. */
export class Leads {
  private count = 0;
  private readonly leads: Lead[];

  constructor(
    readonly name: string,
    private readonly directions: readonly Direction[],
    private readonly model?: ModelLimits,
  ) {
    this.leads = directions.map(() => ({ isContested: false }));
  }

  /** Of the trials that lead by some objective, the one that lies nearest to a bound. */
  nearestTo(range: NumericParameter, side: Side): number | undefined {
    const distance = ({ value }: Leader): number => distanceTo(range, side, value);
    const leaders = this.leads.flatMap(({ leader }) => leader ?? []);
    return leaders.sort((a, b) => distance(a) - distance(b)).at(0)?.trial;
  }

  /** A pruned trial counts as one that lost. */
  read(trial: Pick<Trial, 'number' | 'state' | 'values' | 'constraints'>, value: Value | undefined): void {
    if (typeof value !== 'number') return;
    this.count++;
    if (trial.state !== 'complete') return;
    const violation = violationOf(trial);
    for (const [objective, lead] of this.leads.entries()) {
      const loss = signOf(this.directions[objective]) * (trial.values?.[objective] ?? 0);
      const { leader } = lead;
      const order = leader ? violation - leader.violation || loss - leader.loss : 0;
      if (order) lead.isContested = true;
      if (!leader || (order || trial.number - leader.trial) < 0)
        lead.leader = { trial: trial.number, value, violation, loss };
    }
  }

  widening(
    range: Parameter,
    planned: Planned,
    look: Look,
  ): { range: NumericParameter; reason: string } | undefined {
    if (range.type === 'categorical' || isSinglePoint(range) || this.count < look.enough) return undefined;
    const { name, leads } = this;
    const moved = { ...range };
    const sentences: string[] = [];
    for (const [objective, { leader, isContested }] of leads.entries()) {
      if (!leader || !isContested) continue;
      const side = SIDES.find((one) => distanceTo(range, one, leader.value) <= look.near);
      if (!side || moved[side] !== range[side]) continue;
      const wider = widened(name, range, side, this.model, numeric(planned(side)) ?? range);
      // Near a limit the moves get ever smaller, and one best trial would go on asking for them.
      const isWorthIt = distanceTo(range, side, wider[side]) > distanceTo(range, side, leader.value);
      if (!isWorthIt || parameterProblem(wider)) continue;
      moved[side] = wider[side];
      const best = `the best${range.when ? ' that has it' : ''}${leads.length > 1 ? ` by objective ${objective + 1}` : ''}`;
      sentences.push(
        `${boundName(name, side)} moved from ${formatNumber(range[side])} to ${formatNumber(moved[side])}: trial ${leader.trial}, ${best}, lay at ${formatNumber(leader.value)}.`,
      );
    }
    return sentences.length > 0 ? { range: moved, reason: sentences.join(' ') } : undefined;
  }

  /** The bounds that can move no further, though they have moved or the best trial presses on them. */
  stopped(range: Parameter, plannedOn: Planned, whereToLimit: typeof inPlan): StoppedBound[] {
    const { name, model } = this;
    return SIDES.flatMap((side): StoppedBound[] => {
      const planned = numeric(plannedOn(side));
      if (range.type === 'categorical' || isSinglePoint(range) || !planned) return [];
      const bound = range[side];
      if (widened(name, range, side, model, planned)[side] !== bound) return [];
      const isPressed = this.leads.some(
        ({ leader, isContested }) => leader && isContested && distanceTo(range, side, leader.value) <= NEAR,
      );
      if (!isPressed && planned[side] === bound) return [];
      const { reason, isGuess } = stopOf(name, range, side, model, planned);
      const remedy = isGuess ? ` To allow more, give ${name} a limit ${whereToLimit(side)}.` : '';
      const message = `${boundName(name, side)} stopped at ${formatNumber(bound)}: ${reason}.${remedy}`;
      return [{ parameter: name, side, bound, message }];
    });
  }
}

const numeric = (range?: Parameter): NumericParameter | undefined =>
  range?.type === 'categorical' ? undefined : range;

/** Says when a step's bounds should move. Like a sampler, it is a function of the step and the trials seen. */
export class BoundWatch {
  private arrivals = new Arrivals();
  private leads: Map<string, Leads>;

  constructor(
    private readonly stage: Stage,
    private readonly sampler: Sampler,
    model?: ModelLimits,
  ) {
    const names = Object.keys(stage.space).sort();
    this.leads = new Map(names.map((name) => [name, new Leads(name, stage.directions, model)]));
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
    const look = lookFor(this.leads.size, isAtRest);
    const moves = [...this.leads].flatMap(([name, leads]) => {
      const move = leads.widening(stage.space[name], this.planned(study, name), look);
      return move ? [{ name, ...move }] : [];
    });
    if (moves.length === 0) return undefined;
    return {
      ranges: moves.map(({ name, range }) => [name, range]),
      reason: moves.map(({ reason }) => reason).join(' '),
    };
  }

  stopped(study: Study, whereToLimit: typeof inPlan): StoppedBound[] {
    this.readNew(study.trials);
    return Object.entries(this.stage.space).flatMap(
      ([name, range]) => this.leads.get(name)?.stopped(range, this.planned(study, name), whereToLimit) ?? [],
    );
  }

  private planned({ steps }: Study, name: string): Planned {
    return (side) => plannedRange(steps, this.stage.index, name, side);
  }

  private readNew(trials: readonly Trial[]): void {
    for (const trial of this.arrivals.finishedIn(trials)) {
      // Links replay these moves, and have never counted pruned trials.
      const standing = trial.state === 'complete' ? standingOf(this.stage, trial) : undefined;
      if (standing?.status !== 'usable') continue;
      for (const [name, leads] of this.leads) leads.read(trial, own(standing.params, name));
    }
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
