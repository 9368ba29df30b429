import type { Exclusion } from '../../analysis/roles.ts';
import {
  counted,
  formatCount,
  formatNumber,
  formatParams,
  formatValue,
  listed,
  outcomeText,
  rangeText,
} from '../../core/format.ts';
import { own } from '../../core/records.ts';
import { isParzen, traitsOf } from '../../core/samplers/options.ts';
import { ESTIMATOR_DEFAULTS } from '../../core/samplers/tpe/settings.ts';
import type { Study } from '../../core/study/study.ts';
import type { DecisionScene } from '../decision-scene.ts';
import type { TpeStory } from './story.ts';

export const PHASES = ['split', 'fit', 'draw', 'pick'] as const;

export type Phase = (typeof PHASES)[number];

/** A Gaussian process's names for them. It shares TPE's keys, so that a change of sampler keeps the place. */
export const GP_PHASES: Record<Phase, string> = { split: 'trials', fit: 'fit', draw: 'search', pick: 'pick' };

/** Whether a decision that is built up move by move has come to `phase`. */
export function hasReached({ upTo = 'pick' }: DecisionScene, phase: Phase): boolean {
  return PHASES.indexOf(phase) <= PHASES.indexOf(upTo);
}

const percent = (share: number): string => `${formatNumber(100 * share, 2)}%`;
const are = (count: number): string => (count === 1 ? 'is' : 'are');

export function exclusionText({ space, held }: DecisionScene, { reason }: Exclusion): string {
  switch (reason.status) {
    case 'out-of-range':
      if (reason.value === undefined) return `has no ${reason.name}, which has no default`;
      return `${reason.name} = ${formatValue(reason.value)} is outside ${rangeText(space[reason.name])}`;
    case 'held-differs':
      return `${reason.name} = ${formatValue(reason.value ?? null)}, but this step holds it at ${formatValue(own(held, reason.name) ?? null)}`;
    case 'forgotten':
      return 'from an earlier step, which this one forgets';
    case 'failed':
      return 'failed, and failures are ignored';
    case 'surplus':
      return 'not among the trials that the model has room for';
    case 'running':
      return 'still running, and the constant liar is off';
  }
}

/** What became of the history, in one sentence. */
export function historySentence({ roles, used, excluded, outOfRange, form }: DecisionScene): string {
  if (roles.length === 0) return 'There are no earlier trials.';
  const count = (status: string): number => excluded.filter(({ reason }) => reason.status === status).length;
  const reasons = [
    [count('out-of-range'), 'out of range'],
    [count('held-differs'), 'at other values than this step holds'],
    [count('forgotten'), 'from steps that this one forgets'],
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
    return `All ${formatCount(roles.length)} earlier trials are used, even the ${formatCount(outOfRange)} out of range${form === 'parzen' ? ', as in stock Optuna' : ''}.`;
  return roles.length === 1
    ? 'The one earlier trial is in range.'
    : `All ${formatCount(roles.length)} earlier trials are in range.`;
}

function split(study: Study, scene: DecisionScene, { below, above, ranked, flat }: TpeStory): string {
  if (ranked.length === 0) return `${historySentence(scene)} With nothing to rank, l is the prior alone.`;
  const aside = flat
    ? ` ${counted(flat.length, 'trial')} at the top lie on flat ground, so this time they rank last, and the search looks elsewhere.`
    : '';
  if (below.length === 0) return `${historySentence(scene)}${aside} That leaves l as the prior alone.`;
  const last = study.trials[ranked[below.length - 1]];
  const rule =
    study.directions.length > 1
      ? 'by Pareto front, then hypervolume'
      : `down to trial ${last.number}, ${outcomeText(last)}`;
  const unranked = scene.used - ranked.length;
  const extra =
    unranked > 0 ? `, ${formatCount(unranked)} of them because they failed or are still running` : '';
  const { gamma, maxBelow } = isParzen(scene.sampler) ? scene.sampler : ESTIMATOR_DEFAULTS;
  const limit = below.length === maxBelow ? `, and at most ${formatCount(maxBelow)}` : '';
  return `${historySentence(scene)}${aside} The best ${formatCount(below.length)} (${rule}) ${are(below.length)} good; the other ${formatCount(above.length)} ${are(above.length)} the rest${extra}. The cut is at γ = ${gamma}${limit}.`;
}

function fit(study: Study, { axis }: DecisionScene, { kind, model, models }: TpeStory): string {
  const groups = models.slice(0, 6).map(({ names, role, trials }) => {
    const how = names.length > 1 ? 'jointly' : role === 'independent' ? 'outside the joint model' : 'alone';
    return `${listed(names, 5)} ${how} (${counted(trials, 'trial')})`;
  });
  const modelled =
    groups.length > 0
      ? `Modelled: ${groups.join('; ')}${models.length > groups.length ? '; and more' : ''}.`
      : 'There is nothing to model.';
  if (!model) return `${modelled} ${axis.name} is in no model here.`;
  const [below, above] = [model.below, model.above];
  const prior = percent(below.weights[below.weights.length - 1]);
  const ranked =
    traitsOf({ kind }).weighsByRank && study.directions.length === 1
      ? ' (the better the trial, the more it weighs in l)'
      : '';
  return `Each trial adds a bump, or kernel${ranked}: ${formatCount(below.trials.length)} make l and ${formatCount(above.trials.length)} make g, and each curve also gets a wide prior, which is ${prior} of l. ${modelled}`;
}

function startup({ sampler }: DecisionScene, { finished }: TpeStory): string {
  const needed = isParzen(sampler) ? sampler.startupTrials : 0;
  return `This trial is drawn at random, because the history has only ${finished} of the ${counted(needed, 'finished trial')} that TPE waits for. The curves show what it would make of them so far.`;
}

const FALLBACKS = {
  unvisited: 'Every point drawn from l had been tried already, so this trial is a random one that has not.',
  exhausted: 'Every point has been tried, so there is no next trial.',
};

function draw(_study: Study, scene: DecisionScene, tpe: TpeStory): string {
  const { axis, space } = scene;
  if (tpe.startup) return startup(scene, tpe);
  if (tpe.fallback) return FALLBACKS[tpe.fallback];
  if (!tpe.model) return `No candidates are drawn for ${axis.name} here; choose another parameter.`;
  const { candidates } = tpe.model;
  const values = candidates.map(({ params }) => params[axis.name]);
  const numbers = values.filter((value) => typeof value === 'number');
  const spread =
    space[axis.name].type === 'categorical'
      ? `They take ${counted(new Set(values).size, 'choice')} of ${axis.name}.`
      : `Their ${axis.name} runs from ${formatNumber(Math.min(...numbers), 3)} to ${formatNumber(Math.max(...numbers), 3)}.`;
  const source = tpe.probe
    ? `as a probe, not from l: around trial ${tpe.probe.from}, the best so far, with ${listed(tpe.probe.names, 5)} moved into new territory`
    : 'from l: each picks one kernel by its weight, and takes every parameter from it';
  return `${counted(candidates.length, 'candidate')} ${are(candidates.length)} drawn ${source}. ${spread}`;
}

function pick(_study: Study, scene: DecisionScene, tpe: TpeStory): string {
  if (tpe.startup) return startup(scene, tpe);
  if (tpe.fallback) return FALLBACKS[tpe.fallback];
  const { model } = tpe;
  if (!model || model.winner === null)
    return `Nothing is picked for ${scene.axis.name} here; choose another parameter.`;
  const { params, logBelow, logAbove, score, marginalScore } = model.candidates[model.winner];
  const where = model.names.length <= 3 ? ` (${formatParams(params, 3)})` : '';
  const rivals = model.candidates.filter((_, index) => index !== model.winner).map((rival) => rival.score);
  const margin =
    rivals.length > 0 ? `, against ${formatNumber(Math.max(...rivals), 3)} for the runner-up` : '';
  const bonus =
    marginalScore === undefined
      ? ''
      : `, and each parameter's own l/g adds ${formatNumber(marginalScore, 3)} to the score`;
  return `Candidate ${model.winner + 1}${where} wins with a score of ${formatNumber(score, 3)}${margin}. There, l is ${formatNumber(Math.exp(logBelow - logAbove), 3)} times g${bonus}.`;
}

/** One or two plain sentences for each part of a TPE decision, with its own numbers. */
export const SENTENCES: Record<Phase, (study: Study, scene: DecisionScene, tpe: TpeStory) => string> = {
  split,
  fit,
  draw,
  pick,
};

/** Where the trial before landed in this decision's split, which is how one decision leads to the next. */
export function newestSentence(study: Study, { number }: DecisionScene, { ranked, below }: TpeStory): string {
  const rank = ranked.indexOf(number - 1);
  if (rank < 0) return '';
  const group = rank < below.length ? 'is good' : 'joins the rest';
  return `Trial ${number - 1} gave ${outcomeText(study.trials[number - 1])}: it ranks ${formatCount(rank + 1)} of ${formatCount(ranked.length)}, and ${group}.`;
}

/** What became of the history, if the sampler reads it, and then the reason that a plain decision gives. */
export function plainSentence(scene: DecisionScene): string {
  const history = traitsOf(scene.sampler).usesHistory && historySentence(scene);
  return [history, scene.reason].filter(Boolean).join(' ');
}

/** For a trial that the decision shown did not make, or will not: how it comes about. */
export function caveatSentence(
  study: Study,
  { number, step, differs, moves }: DecisionScene,
): string | undefined {
  if (moves)
    return `Running on first widens ${listed(moves.map(([name, range]) => `${name} to ${rangeText(range)}`))}, so the real trial will differ from this one.`;
  const trial = study.trials.at(number);
  if (trial?.own) return 'You chose this trial yourself; above is what the sampler would have done.';
  const unforeseen = Object.keys(trial?.params ?? {}).filter(
    (name) => trial?.sampled?.added?.includes(name) || Object.hasOwn(trial?.sampled?.proposed ?? {}, name),
  );
  if (unforeseen.length > 0)
    return `The sampler had not foreseen how the objective would ask for ${listed(unforeseen, 5)}, so ${unforeseen.length > 1 ? 'those were' : 'that was'} decided apart from what is shown here.`;
  if (trial?.sampled && differs)
    return 'This sampler would have suggested another point. Either none was left, or the history that it saw is not quite this one: a trial has been changed or left out, or another worker was slow to record its own.';
  if (trial && !trial.sampled && study.steps[step].ended === 'imported')
    return 'The file has no sampler settings or candidates: the densities are rebuilt from assumed settings, and the candidates are drawn afresh.';
  return differs
    ? 'This sampler would have suggested another point, so the trial was made some other way, or an earlier result has been corrected since.'
    : undefined;
}
