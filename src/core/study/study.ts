import { firstFailing } from '../maths.ts';
import type { PrunerOptions } from '../pruners/registry.ts';
import { mapValues, own } from '../records.ts';
import type { SamplerOptions } from '../samplers/options.ts';
import type { Params, Space } from '../space/parameter.ts';
import type { Direction, Trial } from './trial.ts';

export const ENDINGS = [
  'trials',
  'seconds',
  'budget',
  'exhausted',
  'widened',
  'stopped',
  'imported',
] as const;

/** What ended a step. `stopped`: the user went on to another step; `imported`: another program ran it. */
export type Ending = (typeof ENDINGS)[number];

/** A finding's words, kept with the step that its fix went into. */
export interface AppliedFix {
  reason: string;
  change: string;
  caution?: string;
}

export interface Step {
  name?: string;
  space: Space;
  sampler: SamplerOptions;
  trials?: number;
  seconds?: number;
  pruner?: PrunerOptions;
  workers: number;
  /** `step` forgets the trials of earlier steps. */
  history: 'all' | 'step';
  /** `in-range` passes over a trial that has a default outside that parameter's latest range. */
  hold: 'best' | 'in-range';
  /** The run moves a bound that the search presses on, and goes on in a step of its own making. */
  widen?: boolean;
  /** Marks such a step, and says what moved and why. It has the history and the held values of the step before. */
  widened?: string;
  /** Where bounds moved before a planned step's first trial, so that no step was added: those ranges as planned. */
  widenedFrom?: Space;
  mends?: AppliedFix[];
  ended?: Ending;
  /** The class of Optuna's sampler that ran an imported step, where that is known. Nothing is then assumed. */
  optunaSampler?: string;
  /** Seconds spent in this step so far. */
  elapsed?: number;
}

export interface Budget {
  trials?: number;
  seconds?: number;
}

/** Plain data with every setting spelled out. */
export interface Study {
  seed: number;
  directions: Direction[];
  /** The value of each parameter until a step tunes it. */
  defaults: Params;
  budget?: Budget;
  steps: Step[];
  /** In order of number, and so of step. */
  trials: Trial[];
}

/** How many trials come before this step's first. */
export function firstTrialOf(trials: readonly Trial[], step: number): number {
  return firstFailing(trials.length, (index) => trials[index].step < step);
}

export function trialsOfStep(trials: readonly Trial[], step: number): Trial[] {
  return trials.slice(firstTrialOf(trials, step), firstTrialOf(trials, step + 1));
}

/** Every name that a step or `defaults` declares, in order of first appearance. */
export function parameterNames(study: Pick<Study, 'steps' | 'defaults'>): string[] {
  return [
    ...new Set([...study.steps.flatMap((step) => Object.keys(step.space)), ...Object.keys(study.defaults)]),
  ];
}

/** Whether another program ran any of it. */
export function isImported({ steps }: Pick<Study, 'steps'>): boolean {
  return steps.some(({ ended }) => ended === 'imported');
}

/** The step as it was before it ran. */
export function unrun({ ended: _ended, elapsed: _elapsed, optunaSampler: _ran, ...step }: Step): Step {
  return step;
}

/** Whether the run added the step, by moving bounds. */
export function isMadeByRun({ widened, widenedFrom }: Step): boolean {
  return widened !== undefined && widenedFrom === undefined;
}

/** The step's ranges before any move that came ahead of its first trial. */
export function plannedSpace({ space, widenedFrom = {} }: Step): Space {
  return mapValues(space, (range, name) => own(widenedFrom, name) ?? range);
}

/** The planned step that step `index` carries on: itself, unless the run made it by moving bounds. */
export function originOf(steps: readonly Step[], index: number): number {
  let origin = index;
  while (origin > 0 && isMadeByRun(steps[origin])) origin--;
  return origin;
}

/** Each planned step, followed by the steps that the run made of it. */
export function chainsOf(steps: readonly Step[]): Step[][] {
  const chains: Step[][] = [];
  for (const step of steps) {
    if (!isMadeByRun(step) || chains.length === 0) chains.push([step]);
    else chains[chains.length - 1].push(step);
  }
  return chains;
}

/** Which of the planned steps step `index` is, or carries on. */
export function plannedIndex(steps: readonly Step[], index: number): number {
  return chainsOf(steps.slice(0, index + 1)).length - 1;
}

/** A step that the user changes is no longer the run's. */
export function adopted({ widened: _widened, widenedFrom: _from, ...step }: Step): Step {
  return step;
}

/** The steps as planned: those that the run made give their trials back to the step that they carried on. */
export function unrunSteps(steps: readonly Step[]): Step[] {
  return chainsOf(steps).map((chain) => {
    const step = { ...adopted(unrun(chain[0])), space: plannedSpace(chain[0]) };
    const { trials: _own, ...uncounted } = step;
    const total = chain.reduce((sum, { trials = Infinity }) => sum + trials, 0);
    return total < Infinity ? { ...step, trials: total } : uncounted;
  });
}

/** The same plan with nothing run. */
export function withoutTrials<T extends Study>(study: T): T {
  return { ...study, steps: unrunSteps(study.steps), trials: [] };
}
