import {
  counted,
  formatCount,
  formatNumber,
  formatParams,
  formatPercent,
  listed,
  outcomeText,
  trialName,
} from '../../core/format.ts';
import { isParzen, traitsOf } from '../../core/samplers/options.ts';
import { ESTIMATOR_DEFAULTS } from '../../core/samplers/tpe/settings.ts';
import type { Study } from '../../core/study/study.ts';
import type { Phase } from '../scene.ts';
import { are, historySentence, scoreText } from '../words.ts';
import type { KernelList, ParzenScene } from './form.ts';
import { startupTrials } from './headline.ts';

function split(study: Study, scene: ParzenScene): string {
  const { below, above, ranked, flat } = scene.tpe;
  const history = historySentence(scene, ', as in stock Optuna');
  if (ranked.length === 0) return `${history} With nothing to rank, l is the prior alone.`;
  const aside = flat
    ? ` ${counted(flat.length, 'trial')} at the top lie on flat ground, so this time they rank last, and the search looks elsewhere.`
    : '';
  if (below.length === 0) return `${history}${aside} That leaves l as the prior alone.`;
  const last = study.trials[ranked[below.length - 1]];
  const rule =
    study.directions.length > 1
      ? 'by Pareto front, then hypervolume'
      : `down to ${trialName(last)}, ${outcomeText(last)}`;
  const unranked = scene.used - ranked.length;
  const extra =
    unranked > 0 ? `, ${formatCount(unranked)} of them because they failed or are still running` : '';
  const { gamma, maxBelow } = isParzen(scene.sampler) ? scene.sampler : ESTIMATOR_DEFAULTS;
  const limit = below.length === maxBelow ? `, and at most ${formatCount(maxBelow)}` : '';
  const rest =
    above.length === 0
      ? ', so g is the prior alone'
      : `; the other ${above.length === 1 ? 'one' : formatCount(above.length)} ${are(above.length)} the rest${extra}`;
  return `${history}${aside} The best ${formatCount(below.length)} (${rule}) ${are(below.length)} good${rest}. The cut is at γ = ${gamma}${limit}.`;
}

function fit(study: Study, { axis, tpe: { kind, model, models } }: ParzenScene): string {
  const groups = models.slice(0, 6).map(({ names, role, trials }) => {
    const how = names.length > 1 ? 'jointly' : role === 'independent' ? 'outside the joint model' : 'alone';
    return `${listed(names, 5)} ${how} (${counted(trials, 'trial')})`;
  });
  const modelled =
    groups.length > 0
      ? `Modelled: ${groups.join('; ')}${models.length > groups.length ? '; and more' : ''}.`
      : 'There is nothing to model.';
  if (!model) return `${modelled} ${axis.name} is in no model here.`;
  const { below, above } = model;
  const make = ({ trials: { length } }: KernelList): string =>
    `${formatCount(length)} ${length === 1 ? 'makes' : 'make'}`;
  const prior = formatPercent(below.weights[below.weights.length - 1]);
  const ranked =
    traitsOf({ kind }).weighsByRank && study.directions.length === 1
      ? ' (the better the trial, the more it weighs in l)'
      : '';
  return `Each trial adds a bump, or kernel${ranked}: ${make(below)} l and ${make(above)} g, and each curve also gets a wide prior, which is ${prior} of l. ${modelled}`;
}

function startup(scene: ParzenScene): string {
  const [{ finished }, needed] = [scene.tpe, startupTrials(scene)];
  return `This trial is drawn at random, because the history has only ${finished} of the ${counted(needed, 'finished trial')} that TPE waits for. The curves show what it would make of them so far.`;
}

const FALLBACKS = {
  unvisited: 'Every point drawn from l had been tried already, so this trial is a random one that has not.',
  exhausted: 'Every point has been tried, so there is no next trial.',
};

function draw(_study: Study, scene: ParzenScene): string {
  const { axis, space, tpe } = scene;
  if (tpe.startup) return startup(scene);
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

function pick(_study: Study, scene: ParzenScene): string {
  const { tpe } = scene;
  if (tpe.startup) return startup(scene);
  if (tpe.fallback) return FALLBACKS[tpe.fallback];
  const { model } = tpe;
  if (!model || model.winner === null)
    return `Nothing is picked for ${scene.axis.name} here; choose another parameter.`;
  const { params, logBelow, logAbove, score, marginalScore } = model.candidates[model.winner];
  const where = model.names.length <= 3 ? ` (${formatParams(params, 3)})` : '';
  const rivals = model.candidates.filter((_, index) => index !== model.winner).map((rival) => rival.score);
  const bonus =
    marginalScore === undefined
      ? ''
      : `, and each parameter's own l/g adds ${formatNumber(marginalScore, 3)} to the score`;
  return `Candidate ${model.winner + 1}${where} wins with a score of ${scoreText(score, rivals.length > 0 ? Math.max(...rivals) : undefined)}. There, l is ${formatNumber(Math.exp(logBelow - logAbove), 3)} times g${bonus}.`;
}

/** One or two plain sentences for each part of a TPE decision, with its own numbers. */
export const SENTENCES: Record<Phase, (study: Study, scene: ParzenScene) => string> = {
  split,
  fit,
  draw,
  pick,
};

/** Where the trial before landed in this decision's split, which is how one decision leads to the next. */
export function newestSentence(study: Study, { number, tpe: { ranked, below } }: ParzenScene): string {
  const rank = ranked.indexOf(number - 1);
  if (rank < 0) return '';
  const group = rank < below.length ? 'is good' : 'joins the rest';
  return `${trialName(study.trials[number - 1], 'Trial')} gave ${outcomeText(study.trials[number - 1])}: it ranks ${formatCount(rank + 1)} of ${formatCount(ranked.length)}, and ${group}.`;
}
