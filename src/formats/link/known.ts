import { toJson } from '../../core/format.ts';
import { traitsOf } from '../../core/samplers/options.ts';
import { firstTrialOf, parameterNames, type Step, trialsOfStep, unrun } from '../../core/study/study.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { objectiveTraits } from '../../objectives/registry.ts';

/** Which trials a link may leave out. Nothing is taken on trust: a file may have been edited, or run elsewhere. */
export interface Audit {
  experiment: Experiment;
  /** For each step reached, how many of its first trials a replay gives back. */
  replayed: number[];
  /** Of all the trials. Absent when time ran out; the last count may then grow. */
  digest?: string;
}

/** The counts of an earlier audit that still hold, and how many of them are final. */
export interface Known {
  counts: number[];
  final: number;
  /** If no trial has changed. */
  digest?: string;
}

export const NOTHING_KNOWN: Known = { counts: [], final: 0 };

/** False where the trials depend on more than the experiment: a person, a model, a clock, or this release. */
export function mayReplay({ objective, budget }: Experiment, { sampler, ended }: Step): boolean {
  const cutByClock = ended === 'seconds' || (ended === 'budget' && budget?.seconds !== undefined);
  return (
    objectiveTraits({ objective }).replays &&
    !cutByClock &&
    ended !== 'imported' &&
    traitsOf(sampler).replays === true
  );
}

/** Everything outside the steps that can change a trial. */
export function setting(experiment: Experiment): string {
  const { seed, objective, directions, constraints, defaults } = experiment;
  // A parameter's name wins over a built-in's in the formula, whichever step declares it.
  return toJson([seed, objective, directions, constraints, defaults, parameterNames(experiment).sort()]);
}

export const recipe = ({ name: _name, trials: _trials, seconds: _seconds, ...step }: Step): string =>
  toJson(unrun(step));

/** A trial counts as unchanged only if it is the same object. */
export function stillKnown(earlier: Audit | undefined, now: Experiment): Known {
  if (!earlier || setting(earlier.experiment) !== setting(now)) return NOTHING_KNOWN;
  const { steps, trials } = earlier.experiment;
  const differing = now.trials.findIndex((trial, at) => trial !== trials[at]);
  const unchanged = differing < 0 ? now.trials.length : differing;
  const counts: number[] = [];
  for (const [index, count] of earlier.replayed.entries()) {
    if (index >= now.steps.length || recipe(steps[index]) !== recipe(now.steps[index])) break;
    const end = firstTrialOf(now.trials, index + 1);
    counts.push(Math.min(count, Math.min(end, unchanged) - firstTrialOf(now.trials, index)));
    if (unchanged < end) break;
  }
  // A step that was passed over as cut by a clock may since have been opened again.
  const reopened = counts.findIndex(
    (_, index) => mayReplay(earlier.experiment, steps[index]) !== mayReplay(now, now.steps[index]),
  );
  if (reopened >= 0) counts.length = reopened;
  const areSame = unchanged === now.trials.length && unchanged === trials.length;
  return { counts, final: counts.length - 1, digest: areSame ? earlier.digest : undefined };
}

/** Whether step `index` has trials that a replay might yet give back. */
export function isInDoubt(experiment: Experiment, { counts, final }: Known, index: number): boolean {
  const { steps, trials } = experiment;
  const stored = firstTrialOf(trials, index + 1) - firstTrialOf(trials, index);
  return index >= final && (counts[index] ?? 0) < stored && mayReplay(experiment, steps[index]);
}

/** By step, the trials that travel in a link. */
export function carriedTrials({ experiment, replayed }: Audit): Experiment['trials'][] {
  return replayed.map((count, index) => trialsOfStep(experiment.trials, index).slice(count));
}
