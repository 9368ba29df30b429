import { counted, formatNumber } from '../../core/format.ts';
import type { Study } from '../../core/study/study.ts';
import { signOf } from '../../core/study/trial.ts';
import { changeHeadline, trialHeadline, valueText } from '../headline.ts';
import type { GpScene } from './form.ts';

/** What one move of the build-up adds to the picture. */
function moveHeadline({ upTo, gp }: GpScene): string | undefined {
  const results = counted(gp.results.length, 'result');
  if (upTo === 'split') return `The model has ${results} to learn from`;
  if (upTo === 'fit' && gp.results.length > 0)
    return `A smooth mean is fitted to ${results}, and the band shows its doubt`;
  if (upTo === 'draw' && gp.candidates.length > 0)
    return `${counted(gp.scored, 'point')} get a score: ${gp.seekingFeasible ? 'their chance to be feasible' : 'the improvement to expect there'}`;
  return undefined;
}

/** Why the pick has the highest score. */
function reason({ directions }: Study, { gp }: GpScene): string {
  const [{ mean }] = gp.candidates;
  if (gp.scouting) return 'to scout where the model knows least';
  if (gp.seekingFeasible) return 'where it is likeliest to be feasible';
  if (gp.weights.length > 1) return 'the best bet for one blend of the objectives';
  return gp.incumbent && signOf(directions[0]) * (mean - gp.incumbent.mean) >= 0
    ? 'where the band leaves room for better'
    : `where the model expects ${formatNumber(mean, 3)}`;
}

export function gpHeadline(study: Study, scene: GpScene): string {
  const { gp, number, upTo, differs, sampler } = scene;
  const first = upTo ? moveHeadline(scene) : changeHeadline(study, scene);
  if (first) return first;
  if (differs) return trialHeadline(study, scene);
  if (gp.atDefaults.length > 0) return `Trial ${number} tries your defaults, as the GP has nothing to go by`;
  if (gp.startup && 'startupTrials' in sampler)
    return `Trial ${number} is random: the GP has ${gp.finished} of the ${counted(sampler.startupTrials, 'result')} it needs`;
  if (gp.candidates.length === 0) return `Trial ${number} is random: the model has nothing to suggest`;
  const [value, hasRun] = [valueText(scene), number < study.trials.length];
  if (value === undefined || (hasRun && !upTo)) return trialHeadline(study, scene);
  return `${hasRun ? `Trial ${number}` : 'The next trial'} tries ${value}, ${reason(study, scene)}`;
}
