import { counted, formatCount, trialName } from '../../core/format.ts';
import { isParzen } from '../../core/samplers/options.ts';
import type { Study } from '../../core/study/study.ts';
import { changeHeadline, trialHeadline, valueText } from '../headline.ts';
import { are } from '../words.ts';
import type { ParzenScene } from './form.ts';

export const startupTrials = ({ sampler }: ParzenScene): number =>
  isParzen(sampler) ? sampler.startupTrials : 0;

/** What one move of the build-up adds to the picture. */
function moveHeadline({
  upTo,
  tpe: { below, above, model, probe, fallback },
}: ParzenScene): string | undefined {
  if (upTo === 'split')
    return below.length === 0
      ? 'No trial counts as good yet'
      : `The best ${formatCount(below.length)} of ${counted(below.length + above.length, 'trial')} ${are(below.length)} called good`;
  if (!model) return undefined;
  const count = model.candidates.length;
  if (upTo === 'fit')
    return `Each trial adds a bump: ${formatCount(model.below.trials.length)} to l, and ${formatCount(model.above.trials.length)} to g`;
  if (upTo === 'draw' && count > 0 && !fallback)
    return `${counted(count, 'candidate')} ${are(count)} drawn ${probe ? 'in the new ground' : 'from l, where good trials lie'}`;
  return undefined;
}

export function parzenHeadline(study: Study, scene: ParzenScene): string {
  const { tpe, number, upTo, differs } = scene;
  const news = upTo ? moveHeadline(scene) : changeHeadline(study, scene);
  if (news) return news;
  if (differs) return trialHeadline(study, scene);
  if (tpe.startup)
    return `${trialName(study.trials.at(number) ?? scene, 'Trial')} is random: TPE has ${tpe.finished} of the ${counted(startupTrials(scene), 'result')} it needs`;
  if (tpe.fallback) return `Trial ${number} is random: every candidate had been tried`;
  if (tpe.probe) return `Trial ${number} probes the new ground, from trial ${tpe.probe.from}`;
  if (tpe.flat) return 'The best trials lie on flat ground, so the search looks elsewhere';
  if (scene.stopped && !upTo)
    return `The best trial is at the ${scene.stopped.side === 'high' ? 'upper' : 'lower'} bound, and widening stops there`;
  const { candidates = [], winner = null } = tpe.model ?? {};
  if (winner === null || (number < study.trials.length && !upTo)) return trialHeadline(study, scene);
  const { logBelow, logAbove } = candidates[winner];
  if (upTo) return `The best score of ${counted(candidates.length, 'candidate')} wins: ${valueText(scene)}`;
  const favoured = logBelow > logAbove && !scene.axis.choices;
  return `${trialHeadline(study, scene)}${favoured ? ', where good trials outweigh the rest' : ''}`;
}
