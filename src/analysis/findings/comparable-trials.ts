import { formatCount, listed } from '../../core/format.ts';
import { own, sortedNames } from '../../core/records.ts';
import { isSinglePoint, type Parameter, type Value } from '../../core/space/parameter.ts';
import type { ModelLimits } from '../../core/space/reach.ts';
import { numberOf } from '../../core/space/value.ts';
import { type Standing, standingOf } from '../../core/steps/history.ts';
import { type Slot, type Stage, stageOf } from '../../core/steps/stage.ts';
import { firstTrialOf, type Study } from '../../core/study/study.ts';
import type { Trial } from '../../core/study/trial.ts';
import { objectiveName } from '../../experiment/experiment.ts';
import { objectiveLimits } from '../../objectives/registry.ts';
import type { JudgedStudy } from '../gains.ts';
import { paretoFront } from '../pareto-front.ts';
import { tally } from '../statistics.ts';

/** The trials that can be compared under one step's ranges: they agree with what it holds, and are in range. */
export interface ComparableTrials {
  study: JudgedStudy;
  stage: Stage;
  /** What to call each objective. */
  objectives: string[];
  limits?: ModelLimits;
  /** With only their active parameters, and defaults filled in. */
  trials: Trial[];
  /** With several objectives, those of them on the Pareto front. */
  front?: Trial[];
  /** The parameters that no later step declares again. */
  judged: [name: string, parameter: Parameter][];
  /** By the parameter that puts them out of range. */
  outOfRange: Map<string, Trial[]>;
}

/** Optuna code may skip a parameter on any condition. Such a trial is evidence about those that it does have. */
function lenientStanding({ steps }: Study, stage: Stage, trial: Trial): Standing {
  const standing = standingOf(stage, trial);
  if (standing.status !== 'out-of-range' || standing.value !== undefined) return standing;
  const skipped = ({ name }: Slot): boolean =>
    Object.hasOwn(steps[trial.step].space, name) && !Object.hasOwn(trial.params, name);
  return standingOf({ ...stage, slots: stage.slots.filter((slot) => !skipped(slot)) }, trial);
}

export function comparableAt(
  study: Study,
  index: number,
  names = sortedNames(study.steps[index].space),
): ComparableTrials {
  const planned = stageOf(study, index);
  // A sampler may forget earlier steps, but their trials are still evidence.
  const stage: Stage = { ...planned, step: { ...planned.step, history: 'all' } };
  const trials: Trial[] = [];
  const outOfRange = new Map<string, Trial[]>();
  for (const trial of study.trials.slice(0, firstTrialOf(study.trials, index + 1))) {
    const standing = lenientStanding(study, stage, trial);
    if (standing.status === 'usable') trials.push({ ...trial, params: standing.params });
    if (standing.status !== 'out-of-range') continue;
    // Another program's trial did without the parameter, as when its user tuned one at a time.
    if (standing.value === undefined && study.steps[trial.step].ended === 'imported') continue;
    const group = outOfRange.get(standing.name) ?? [];
    outOfRange.set(standing.name, group);
    group.push(trial);
  }
  const judged = names
    .map((name): [string, Parameter] => [name, stage.space[name]])
    .filter(([, parameter]) => !isSinglePoint(parameter));
  const objectives = study.directions.map((_, objective) => objectiveName(study, objective));
  const onFront = objectives.length > 1 && new Set(paretoFront({ trials, directions: study.directions }));
  const front = onFront ? trials.filter(({ number }) => onFront.has(number)) : undefined;
  return { study, stage, objectives, limits: objectiveLimits(study), trials, front, judged, outOfRange };
}

/** Each parameter is judged in the last step, up to `step`, that tunes it. The last entry is that of `step`. */
export function comparableByStep(study: Study, step: number): ComparableTrials[] {
  const seen = new Set<string>();
  const byStep: ComparableTrials[] = [];
  for (let index = step; index >= 0; index--) {
    const names = sortedNames(study.steps[index].space).filter((name) => !seen.has(name));
    for (const name of names) seen.add(name);
    if (names.length > 0 || index === step) byStep.unshift(comparableAt(study, index, names));
  }
  return byStep;
}

/** The values that these trials have for a parameter, in the trials' order. */
export function valuesOf(trials: readonly Trial[], name: string): Value[] {
  return trials.map((trial) => own(trial.params, name)).filter((value) => value !== undefined);
}

/** The numbers that these trials have for a parameter, ascending. */
export function sortedNumbers(trials: readonly Trial[], name: string): number[] {
  const numbers = valuesOf(trials, name).map(numberOf);
  return [...Float64Array.from(numbers.filter((number) => number !== undefined)).sort()];
}

export function numbersOf(trials: readonly Trial[]): number[] {
  return trials.map((trial) => trial.number);
}

/** " (not counting 3 failed and 1 running)", so that a count of `counted` can be checked against the study. */
export function notCounting({ study, trials }: ComparableTrials, counted: readonly Trial[]): string {
  const [told, usable] = [counted, trials].map((some) => new Set(numbersOf(some)));
  const reasonOf = ({ number, state }: Trial): string => {
    if (state !== 'running' && !usable.has(number)) return 'with other settings';
    return state === 'complete' ? 'without it' : state;
  };
  const reasons = tally(study.trials.filter(({ number }) => !told.has(number)).map(reasonOf));
  const parts = [...reasons].map(([reason, count]) => `${formatCount(count)} ${reason}`);
  return parts.length > 0 ? ` (not counting ${listed(parts)})` : '';
}
