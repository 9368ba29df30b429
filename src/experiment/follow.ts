import { InputError } from '../core/errors.ts';
import { own } from '../core/records.ts';
import type { Step } from '../core/study/study.ts';
import type { Trial } from '../core/study/trial.ts';
import { isSame, keepingUnchanged, trialsLost } from './compare.ts';
import type { Experiment } from './experiment.ts';
import { parseExperiment } from './schema.ts';

/** Whether `later` still has every result of `earlier`, and so is the same study. */
export function grewInto(earlier: Experiment, later: Experiment): boolean {
  return trialsLost(earlier, later).every(({ state }) => state === 'running');
}

/** Without those that the user has added in steps of their own. */
export const followedTrials = ({ steps, trials }: Experiment): Trial[] =>
  trials.filter(({ step }) => steps[step].ended === 'imported');

/** The followed study that `mine` was built on, where that is no longer known, as after a reload. */
export function baseOf(mine: Experiment, latest: Experiment): Experiment {
  const steps = mine.steps
    .filter(({ ended }) => ended === 'imported')
    .map((step, index) => {
      const { name, sampler } = latest.steps.at(index) ?? step;
      return { ...step, name, sampler };
    });
  return { ...latest, steps, trials: followedTrials(mine) };
}

const joined = <T>(ours: T, was: T, now: T): T => (isSame(ours, was) ? now : ours);

/**
 * `after` with all that the user has made of `before`: labels, assumptions, the steps planned on top and the trials
 * that wait in them. Undefined where the two cannot be joined, above all once the user has added or changed a result.
 */
export function withFollowed(
  mine: Experiment,
  before: Experiment,
  after: Experiment,
): Experiment | undefined {
  const count = before.steps.length;
  const isIntact = ({ space }: Step, index: number): boolean =>
    mine.steps.at(index)?.ended === 'imported' && isSame(mine.steps[index].space, space);
  const waiting = mine.trials.slice(before.trials.length);
  const hasOwnResults =
    before.trials.some((trial, number) => trial !== mine.trials[number]) ||
    waiting.some(({ state, step }) => state !== 'running' || step < count);
  if (hasOwnResults || count === 0 || !before.steps.every(isIntact)) return undefined;

  const steps = after.steps.map((step, index) => {
    // A sampler that the user has assumed holds for the steps to come as well.
    const nearest = Math.min(index, count - 1);
    const sampler = joined(mine.steps[nearest].sampler, before.steps[nearest].sampler, step.sampler);
    const name =
      index < count ? joined(mine.steps[index].name, before.steps[index].name, step.name) : step.name;
    return { ...step, name, sampler };
  });
  const fields = ({ trials: _trials, steps: _steps, ...rest }: Experiment): Record<string, unknown> => rest;
  const [ours, were, are] = [fields(mine), fields(before), fields(after)];
  const plan = {
    ...Object.fromEntries(
      Object.keys({ ...ours, ...are }).map((key) => [
        key,
        joined(own(ours, key), own(were, key), own(are, key)),
      ]),
    ),
    notes: after.notes,
    steps: [...steps, ...mine.steps.slice(count)],
  };
  const renumbered = waiting.map(({ pending: _pending, ...trial }, index) => ({
    ...trial,
    number: after.trials.length + index,
    step: trial.step + after.steps.length - count,
  }));
  const trials = waiting.length > 0 ? [...after.trials, ...renumbered] : after.trials;
  try {
    return { ...keepingUnchanged({ ...mine, trials: [] }, parseExperiment(plan)), trials };
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
