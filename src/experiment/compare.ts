import { counted, toJson } from '../core/format.ts';
import { clamp } from '../core/maths.ts';
import { own } from '../core/records.ts';
import { chainsOf, parameterNames } from '../core/study/study.ts';
import { isWaiting, type Trial } from '../core/study/trial.ts';
import type { Experiment } from './experiment.ts';

const isContainer = (item: unknown): item is Record<string, unknown> =>
  typeof item === 'object' && item !== null;

/** `after`, with every part that equals `before`'s being that very object, so that `===` tells what changed. */
export function keepingUnchanged<T>(before: unknown, after: T): T {
  if (before === after || !isContainer(before) || !isContainer(after)) return after;
  if (Array.isArray(before) !== Array.isArray(after)) return after;
  const entries = Object.entries(after)
    .filter(([, item]) => item !== undefined)
    .map(([key, item]) => [key, keepingUnchanged(own(before, key), item)] as const);
  const same =
    entries.length === Object.values(before).filter((item) => item !== undefined).length &&
    entries.every(([key, item]) => Object.is(item, own(before, key)));
  if (same) return before as T;
  return (Array.isArray(after) ? entries.map(([, item]) => item) : Object.fromEntries(entries)) as T;
}

/** Whether two pieces of plain data are equal. A key whose value is undefined counts as absent. */
export const isSame = (a: unknown, b: unknown): boolean => keepingUnchanged(a, b) === a;

/** With the title, the held-out attribute and the step names of `source`, which have no say in any trial. */
export function withLabelsOf(experiment: Experiment, source: Experiment): Experiment {
  // A run that moves bounds puts steps of its own between the planned ones.
  const labelled = chainsOf(source.steps);
  const steps = chainsOf(experiment.steps).flatMap((chain, place) =>
    chain.map((step, index) => {
      const { name } = labelled.at(place)?.at(index) ?? step;
      return name === step.name ? step : { ...step, name };
    }),
  );
  return { ...experiment, title: source.title, holdout: source.holdout, steps };
}

export function isSameSearch(before: Experiment, after: Experiment): boolean {
  return (
    before.trials === after.trials &&
    isSame({ ...before, trials: [] }, { ...withLabelsOf(after, before), trials: [] })
  );
}

/** The trials of `before` that `after` does not have. One may be renumbered, or have a parameter renamed or added. */
export function trialsLost(before: Experiment, after: Experiment): Trial[] {
  if (before.trials === after.trials) return [];
  const isMoved = (others: Trial[]) => (trial: Trial) => others[trial.number] !== trial;
  // A suggestion with no result yet will simply be made again.
  const gone = before.trials
    .filter(isMoved(after.trials))
    .filter(
      (trial) => trial.state !== 'running' || trial.own || before.steps[trial.step].ended === 'imported',
    );
  if (gone.length === 0) return gone;

  const known = new Set(parameterNames(after));
  const names = parameterNames(before).filter((name) => known.has(name));
  const pointOf = ({ params }: Trial): string => toJson(names.map((name) => [own(params, name)]));
  const resultOf = (trial: Trial): string =>
    pointOf(trial) + toJson([trial.state, trial.values, trial.constraints, trial.intermediate?.at(-1)]);
  const spare = new Map<string, number>();
  for (const trial of after.trials.filter(isMoved(before.trials))) {
    for (const key of [pointOf(trial), resultOf(trial)]) spare.set(key, (spare.get(key) ?? 0) + 1);
  }
  return gone.filter((trial) => {
    const key = trial.state === 'running' ? pointOf(trial) : resultOf(trial);
    const count = spare.get(key) ?? 0;
    spare.set(key, count - 1);
    return count <= 0;
  });
}

/** A branch cuts its step in two, and the half that it adds must not hide a step that went. */
function stepsLost(before: Experiment, after: Experiment, cut: Trial | undefined): number {
  const isBranch = cut && after.trials.slice(cut.number).every(isWaiting);
  const added = (isBranch ? after.steps.slice(cut.step) : []).filter(
    ({ ended, trials }) => ended === 'stopped' || (ended === 'trials' && trials === 0),
  );
  return Math.max(0, before.steps.length - after.steps.length + added.length);
}

/**
 * What a change took from the study, in phrases such as "set aside 20 trials and 1 step". There are none if it
 * took nothing. Steps that only leave the plan count if `countsSteps`.
 */
export function lossesIn(before: Experiment, after: Experiment, countsSteps = true): string[] {
  const lost = trialsLost(before, after);
  if (lost.length > 0 && after.trials.length === before.trials.length && after.steps === before.steps)
    return [`changed the result of ${counted(lost.length, 'trial')}`];
  const waitingIn = ({ trials }: Experiment): number => trials.filter(isWaiting).length;
  const ownLost = lost.filter((trial) => trial.own).length;
  const queued = ownLost && clamp(waitingIn(after) - waitingIn(before), 0, ownLost);
  const trials = lost.length - queued;
  const steps = countsSteps ? stepsLost(before, after, lost.at(0)) : 0;
  const parts = [
    ...(trials > 0 ? [counted(trials, 'trial')] : []),
    ...(steps > 0 ? [counted(steps, 'step')] : []),
  ];
  return [
    ...(parts.length > 0 ? [`set aside ${parts.join(' and ')}`] : []),
    ...(queued > 0 ? [`queued ${counted(queued, 'trial')} of your own again`] : []),
  ];
}

/** Names a change by its weightiest part, as in "the new seed". */
export function changeName(before: Experiment, after: Experiment): string {
  const differs = (part: (experiment: Experiment) => unknown): boolean => !isSame(part(before), part(after));
  if (differs(parameterNames)) return 'the change of parameters';
  if (differs(({ objective, constraints }) => [objective, constraints])) return 'the new objective';
  if (differs(({ directions }) => directions)) return 'the new direction';
  if (differs(({ seed }) => seed)) return 'the new seed';
  return differs(({ defaults }) => defaults) ? 'the new default' : 'the change of steps';
}
