import { type Axis, axisLayout, axisOf } from '../../../analysis/axis.ts';
import { plainRole, type Role } from '../../../analysis/roles.ts';
import { own } from '../../../core/records.ts';
import type { Value } from '../../../core/space/parameter.ts';
import { numberOf } from '../../../core/space/value.ts';
import { valueIn } from '../../../core/steps/history.ts';
import type { Study } from '../../../core/study/study.ts';
import type { Trial } from '../../../core/study/trial.ts';
import { type Objectives, objectiveName } from '../../../experiment/experiment.ts';
import { lineScale, parameterScale, type Scale, valueScale } from '../../plot/scale.ts';

/** What every figure of trials is drawn from, whichever view shows it. */
export interface TrialSet<Source = Pick<Study, 'trials'> & Objectives> {
  study: Source;
  /** Those to draw, in order of number. */
  trials: readonly Trial[];
  roleOf(trial: Trial): Role;
  /** The trials that the scales make room for, where these must hold still as more are drawn. */
  spanned?: readonly Trial[];
  /** The objective to show; by default the first. */
  objective?: number;
  /** Whether results, and parameters, are on log scales. By default each gets the scale that suits it. */
  logResults?: boolean;
  logParameters?: boolean;
}

/** A scale that knows where on it each trial lies. */
export interface TrialScale extends Scale {
  of(trial: Trial): number | undefined;
}

/** The trials that a decision saw, in the parts that they played in it. */
export function seenBy(study: Study, { number, roles }: { number: number; roles: Role[] }): TrialSet<Study> {
  // With several workers, some decisions saw trials that had no value yet.
  const overlapping = study.trials.find(({ pending }) => pending);
  return {
    study,
    trials: study.trials.slice(0, number),
    roleOf: (trial) => roles.at(trial.number) ?? plainRole(trial),
    spanned: overlapping ? [...study.trials, { ...overlapping, state: 'running' }] : study.trials,
  };
}

/** A pruned trial has the last value that it reported. NaN where there is none. */
export function resultOf(trial: Trial, objective: number): number {
  if (trial.state === 'failed' || trial.state === 'running') return Number.NaN;
  return (
    trial.values?.[objective] ?? (objective === 0 ? trial.intermediate?.at(-1)?.[1] : undefined) ?? Number.NaN
  );
}

/** The scale makes room for the values `also`, too. */
export function byResult(
  set: TrialSet,
  { also, ...options }: { room?: number; title?: string; also?: number | number[] } = {},
): TrialScale {
  const { study, trials, spanned = trials, objective = 0, roleOf } = set;
  const results = spanned.map((trial) => resultOf(trial, objective));
  const scale = valueScale(results.concat(also ?? []), {
    title: objectiveName(study, objective),
    direction: study.directions[objective],
    log: set.logResults,
    ...options,
  });
  // A trial that was still running had no value yet, whatever it has now.
  return {
    ...scale,
    of: (trial) => scale.place(roleOf(trial) === 'running' ? undefined : resultOf(trial, objective)),
  };
}

export function byNumber({ study }: TrialSet): TrialScale {
  const last = Math.max(study.trials.length - 1, 9);
  const spare = Math.max(1, last / 50);
  const scale = lineScale('trial', { low: -spare, high: last + spare });
  return {
    ...scale,
    layout: { ...scale.layout, tickformat: ',d', showgrid: false },
    of: ({ number }) => number,
  };
}

/** As a sampler sees it: a trial without the parameter had its default. */
export function byAxis({ defaults }: Study, axis: Axis): TrialScale {
  const scale = parameterScale(axis);
  return { ...scale, of: (trial) => scale.place(valueIn(trial, axis.name, defaults)) };
}

/** From -0.5 to 0.5. Multiples of the golden ratio never repeat, so ties stay apart and none moves as more arrive. */
export function jitter(index: number): number {
  return ((0.5 + index * 0.618034) % 1) - 0.5;
}

/** For a scale of choices. */
export function withJitter<Own extends TrialScale>(scale: Own): Own {
  const of = (trial: Trial): number | undefined => {
    const at = scale.of(trial);
    return at === undefined ? at : at + 0.4 * jitter(trial.number);
  };
  return { ...scale, of };
}

/** For anything else that a trial has, such as its duration: a line if all are numbers, or else a place for each. */
export function byColumn(
  { study }: TrialSet,
  title: string,
  read: (trial: Trial) => Value | undefined,
): TrialScale {
  const values = study.trials.map(read).filter((value) => value !== undefined);
  const numbers = values.flatMap((value) => numberOf(value) ?? []);
  const choices = numbers.length > values.length / 2 ? undefined : [...new Set(values)];
  const scale = choices
    ? parameterScale({ name: title, choices, ...axisLayout({ low: -0.5, high: choices.length - 0.5 }) })
    : valueScale(numbers, { title, direction: 'minimize' });
  const places = new Map(choices?.map((choice, at) => [choice, at]));
  const of = (trial: Trial): number | undefined => {
    const value = read(trial);
    if (value === undefined) return undefined;
    return choices ? Number(places.get(value)) + 0.4 * jitter(trial.number) : scale.place(value);
  };
  return { ...scale, of };
}

/** As the trials record it, with those of one choice spread a little. */
export function byParameter(
  { study, logParameters: log }: TrialSet<Study>,
  name: string,
): TrialScale & { axis: Axis } {
  const axis = axisOf({ ...study, defaults: {} }, name, { log, snug: true });
  const scale = parameterScale(axis);
  const exact = { ...scale, axis, of: (trial: Trial) => scale.place(own(trial.params, name)) };
  return axis.choices ? withJitter(exact) : exact;
}
