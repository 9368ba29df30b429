// What is said of a decision of any form.

import { counted, formatCount, formatNumber, formatValue, listed, rangeText } from '../core/format.ts';
import { own } from '../core/records.ts';
import { traitsOf } from '../core/samplers/options.ts';
import type { Study } from '../core/study/study.ts';
import { isSame } from '../experiment/compare.ts';
import type { Exclusion, TrialRoles } from './roles.ts';
import type { DecisionFacts, Scene } from './scene.ts';

export const are = (count: number): string => (count === 1 ? 'is' : 'are');

/** Whether the decision is made with other settings than its step has. */
export function isWhatIf({ steps }: Study, { sampler, step }: DecisionFacts): boolean {
  return !isSame(sampler, steps[step].sampler);
}

/** What to call the decision's pick, which is a trial only if it ran or is about to. */
export function pickName(study: Study, facts: DecisionFacts): string {
  if (isWhatIf(study, facts)) return 'would pick';
  if (facts.differs) return 'a fresh pick';
  return facts.number < study.trials.length ? `trial ${facts.number}` : 'next trial';
}

/** A winning score, beside the next best unless the two would read the same. */
export function scoreText(score: number, rival?: number): string {
  const text = formatNumber(score, 3);
  if (rival === undefined) return text;
  if (formatNumber(rival, 3) !== text) return `${text}, against ${formatNumber(rival, 3)} for the runner-up`;
  return `${text}, ${score === rival ? 'level with' : 'just ahead of'} the runner-up`;
}

export function exclusionText({ space, held }: Scene, { reason }: Exclusion): string {
  switch (reason.status) {
    case 'out-of-range':
      if (reason.value === undefined) return `has no ${reason.name}, which has no default`;
      return `${reason.name} = ${formatValue(reason.value)} is outside ${rangeText(space[reason.name])}`;
    case 'held-differs':
      return `${reason.name} = ${formatValue(reason.value ?? null)}, but this step holds it at ${formatValue(own(held, reason.name) ?? null)}`;
    case 'forgotten':
      return 'from an earlier step, which this one forgets';
    case 'far':
      return 'far from the values that were fixed for this trial';
    case 'failed':
      return 'failed, and failures are ignored';
    case 'surplus':
      return 'not among the trials that the model has room for';
    case 'running':
      return 'still running, and the constant liar is off';
  }
}

/** What became of the history, in one sentence. `remark` is added where trials out of range are used. */
export function historySentence({ roles, used, excluded, outOfRange }: TrialRoles, remark = ''): string {
  if (roles.length === 0) return 'There are no earlier trials.';
  const count = (status: string): number => excluded.filter(({ reason }) => reason.status === status).length;
  const reasons = [
    [count('out-of-range'), 'out of range'],
    [count('held-differs'), 'at other values than this step holds'],
    [count('forgotten'), 'from steps that this one forgets'],
    [count('far'), 'far from the fixed values'],
    [count('failed'), 'failed and ignored'],
    [count('surplus'), 'passed over, to keep the model quick'],
    [count('running'), 'still running and ignored'],
  ] as const;
  const left = listed(
    reasons
      .filter(([number]) => number > 0)
      .map(([number, why]) => `${formatCount(number)} ${are(number)} ${why}`),
  );
  if (used === 0) return `No history applies: of ${counted(roles.length, 'earlier trial')}, ${left}.`;
  if (excluded.length > 0)
    return `${formatCount(used)} of ${counted(roles.length, 'earlier trial')} ${are(used)} used: ${left}.`;
  if (outOfRange > 0)
    return `All ${formatCount(roles.length)} earlier trials are used, even the ${formatCount(outOfRange)} out of range${remark}.`;
  return roles.length === 1
    ? 'The one earlier trial is in range.'
    : `All ${formatCount(roles.length)} earlier trials are in range.`;
}

function importCaveat(sampler: string | undefined): string {
  if (sampler === undefined)
    return 'The file has no sampler settings or candidates: the densities are rebuilt from assumed settings, and the candidates are drawn afresh.';
  return sampler === 'TPESampler' || sampler === 'RandomSampler'
    ? `The settings are those of your ${sampler}. Optuna does not keep its random draws, so these are new ones.`
    : `Your study's sampler is ${sampler}. The densities show only what TPE would have made of the history.`;
}

/** For a trial that the decision shown did not make, or will not: how it comes about. */
export function caveatSentence(study: Study, { number, step, differs, moves }: Scene): string | undefined {
  if (moves)
    return `Running on first widens ${listed(moves.map(([name, range]) => `${name} to ${rangeText(range)}`))}, so the real trial will differ from this one.`;
  const trial = study.trials.at(number);
  const fixed = Object.keys(trial?.sampled?.fixed ?? {});
  if (trial?.own && fixed.length === 0)
    return 'You chose this trial yourself; above is what the sampler would have done.';
  const unforeseen = Object.keys(trial?.params ?? {}).filter(
    (name) => trial?.sampled?.added?.includes(name) || Object.hasOwn(trial?.sampled?.proposed ?? {}, name),
  );
  if (unforeseen.length > 0)
    return `The sampler had not foreseen how the objective would ask for ${listed(unforeseen, 5)}, so ${unforeseen.length > 1 ? 'those were' : 'that was'} decided apart from what is shown here.`;
  if (trial?.sampled && differs)
    return 'This sampler would have suggested another point. Either none was left, or the history that it saw is not quite this one: a trial has been changed or left out, or another worker was slow to record its own.';
  if (fixed.length > 0) return `You fixed ${listed(fixed, 5)}, and the sampler chose the rest to suit that.`;
  if (trial && !trial.sampled && study.steps[step].ended === 'imported')
    return importCaveat(study.steps[step].optunaSampler);
  if (!differs) return undefined;
  const older = traitsOf(study.steps[step].sampler).replays ? '' : 'by an earlier version of it or ';
  return `This sampler would have suggested another point, so the trial was made ${older}some other way, or an earlier result has been corrected since.`;
}
