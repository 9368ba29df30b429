import { plannedTrials } from '../core/cost/estimate.ts';
import { mapValues, sortedNames } from '../core/records.ts';
import { carriedOn } from '../core/samplers/options.ts';
import { withoutGuess } from '../core/space/parameter.ts';
import { limitReached, openSteps } from '../core/steps/schedule.ts';
import { adopted, firstTrialOf, type Step, type Study, trialsOfStep, unrun } from '../core/study/study.ts';
import { objectiveTraits } from '../objectives/registry.ts';
import { isSame } from './compare.ts';
import type { Experiment } from './experiment.ts';

export const USUAL_TRIALS = 30;

export type StepChange = (step: Step) => Step;

export function trialsIn(study: Study, index: number): number {
  return firstTrialOf(study.trials, index + 1) - firstTrialOf(study.trials, index);
}

/** The most trials that running the rest of the plan can add. */
export function trialsLeft(study: Study): number {
  const room = openSteps(study).reduce(
    (sum, index) => sum + Math.max(0, plannedTrials(study.steps[index]) - trialsIn(study, index)),
    0,
  );
  return Math.min(room, Math.max(0, (study.budget?.trials ?? Infinity) - study.trials.length));
}

/** The trials that were begun, or queued by the user, and that the next run will finish first. */
export function unfinishedTrials(study: Study): number {
  return openSteps(study)
    .flatMap((index) => trialsOfStep(study.trials, index))
    .filter(({ state }) => state === 'running').length;
}

/** The most results that running the rest of the plan can bring. */
export function resultsLeft(study: Study): number {
  return unfinishedTrials(study) + trialsLeft(study);
}

export function stepWithRoom(study: Study): number | undefined {
  return openSteps(study).find((index) => !limitReached(study, index));
}

/** The step of trial `cursor`. The next trial's is the first step with room, or else the last. */
export function stepAt(study: Study, cursor: number): number {
  return study.trials[cursor]?.step ?? stepWithRoom(study) ?? study.steps.length - 1;
}

/** The step of the last trial; -1 before the first. */
export function stepReached({ trials }: Study): number {
  return trials.at(-1)?.step ?? -1;
}

/** Whether it has results that were typed, imported or trained. No change to a step may drop those. */
export function hasOutsideResults(experiment: Experiment): boolean {
  const { steps, trials } = experiment;
  return (
    trials.length > 0 &&
    (!objectiveTraits(experiment).replays || steps.some(({ ended }) => ended === 'imported'))
  );
}

/** A step that goes on from `step`: a climb starts from the best trial, and the ranges are now the user's own. */
export function successor(step: Step): Step {
  const { name: _name, mends: _mends, ...next } = adopted(unrun(step));
  return {
    ...next,
    space: mapValues(next.space, ({ moving: _moving, after: _after, ...parameter }) =>
      withoutGuess(parameter),
    ),
    sampler: carriedOn(next.sampler),
    trials: step.ended === 'imported' ? USUAL_TRIALS : next.trials,
  };
}

/**
 * Ends the step that has the last trial, and puts `added` straight after it. No run re-enters an ended step, so
 * the user's own trials that still wait move along, and unanswered suggestions are withdrawn.
 */
function goOnWith(experiment: Experiment, added: Step[]): Experiment {
  const { steps, trials } = experiment;
  const reached = stepReached(experiment);
  const step = steps[reached];
  if (step.ended) return { ...experiment, steps: steps.toSpliced(reached + 1, 0, ...added) };
  const first = firstTrialOf(trials, reached);
  const end = Math.max(first, trials.findLastIndex(({ state }) => state !== 'running') + 1);
  const closed: Step[] = end > first ? [{ ...step, trials: end - first, ended: 'stopped' }] : [];
  const waiting = trials
    .slice(end)
    .filter((trial) => trial.own)
    .map((trial, offset) => ({ ...trial, number: end + offset, step: reached + closed.length }));
  return {
    ...experiment,
    steps: steps.toSpliced(reached, 1, ...closed, ...added),
    trials: end === trials.length ? trials : [...trials.slice(0, end), ...waiting],
  };
}

/** Takes up step `index`, which has run, again with a change. Every result stays, and so does the rest of the plan. */
export function goOnFrom(experiment: Experiment, index: number, change: StepChange): Experiment {
  const { steps } = experiment;
  const reached = stepReached(experiment);
  const next = stepWithRoom(experiment);
  if (next === reached + 1 && isSame(sortedNames(steps[next].space), sortedNames(steps[index].space)))
    return { ...experiment, steps: steps.with(next, change(adopted(steps[next]))) };
  const { trials } = steps[reached];
  const rest = {
    ...adopted(unrun(steps[reached])),
    trials: trials && trials - trialsIn(experiment, reached),
  };
  const interrupted = next === reached && index !== reached;
  return goOnWith(experiment, [change(successor(steps[index])), ...(interrupted ? [rest] : [])]);
}

/**
 * Changes the settings from trial `cursor` on. What has run never changes: a step that has trials ends, and the
 * change goes into a new one. From an earlier trial that is a branch, without the later trials and steps, unless
 * their results came from outside.
 */
export function editStepAt(experiment: Experiment, cursor: number, change: StepChange): Experiment {
  const { steps, trials } = experiment;
  const index = stepAt(experiment, cursor);
  const branches = cursor < trials.length;
  if (branches && hasOutsideResults(experiment)) return goOnFrom(experiment, index, change);
  const step = branches ? unrun(steps[index]) : steps[index];
  const kept = branches
    ? { ...experiment, steps: [...steps.slice(0, index), step], trials: trials.slice(0, cursor) }
    : experiment;
  if (trialsIn(kept, index) > 0) {
    // A step whose trials all still wait is replaced, so the reasons for it move along.
    const { mends } = step;
    const isReplaced = trialsOfStep(kept.trials, index).every(({ state }) => state === 'running');
    return goOnWith(kept, [change({ ...successor(step), ...(isReplaced && mends && { mends }) })]);
  }
  return { ...kept, steps: kept.steps.with(index, change(step.ended ? successor(step) : adopted(step))) };
}

/** Makes room for `count` more trials in the last step, or in a new one if that cannot take more. */
export function withRoomFor(experiment: Experiment, count: number): Experiment {
  const index = experiment.steps.length - 1;
  const { ended, ...step } = experiment.steps[index];
  if (ended === 'imported' || ended === 'seconds')
    return editStepAt(experiment, experiment.trials.length, (next) => ({ ...next, trials: count }));
  const trials = trialsIn(experiment, index) + count;
  return { ...experiment, steps: experiment.steps.with(index, { ...step, trials }) };
}
