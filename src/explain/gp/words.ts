import { counted, formatCount, formatNumber, formatParams, listed, sentences } from '../../core/format.ts';
import type { Phase } from '../scene.ts';
import { historySentence, scoreText } from '../words.ts';
import type { GpScene } from './form.ts';
import { forecastText, shareText } from './story.ts';

const short = (value: number): string => formatNumber(value, 3);

function trials(scene: GpScene): string {
  const { modelled, results, penalised, logged, weights } = scene.gp;
  const without = modelled.length - results.length - penalised.length;
  const scale = logged
    ? 'The model fits the log of the distance from the best result, so terrible ones do not drown the rest.'
    : 'The model fits the results nearly as they are, since a log scale would explain them no better.';
  return sentences(
    historySentence(scene),
    weights.length > 1 &&
      results.length > 0 &&
      `For this trial the objectives are blended into one loss, with random weights of ${listed(weights.map(shareText))}.`,
    results.length > 0 && scale,
    penalised.length > 0 &&
      `${counted(penalised.length, 'trial')} gave a far-off penalty, which counts as a failure.`,
    without > 0 &&
      `${counted(without, 'trial has', 'trials have')} no result, so nothing is expected to be gained there.`,
  );
}

function fit({ gp: { lengths, noise, results, hurdles } }: GpScene): string {
  if (noise === undefined) return 'No trial has a result, so there is nothing to fit.';
  const scales = lengths.map(({ name, share }) => `${name} ${shareText(share)}`);
  const others = [
    ...(hurdles.includes('finishing') ? ['where trials finish'] : []),
    ...(hurdles.includes('constraint') ? ['where the constraints hold'] : []),
  ];
  return sentences(
    `A smooth surface is fitted to ${counted(results.length, 'result')}, with noise of ${shareText(noise)} of its own spread.`,
    scales.length > 0 &&
      `A length scale says how far a result carries, as a share of the range: ${listed(scales, 5)}. The shorter it is, the more that parameter matters.`,
    others.length > 0 && `Further models learn ${listed(others)}.`,
  );
}

/** Why there are no candidates. */
function atRandom({ suggestion, sampler, gp: { startup, atDefaults, finished, results } }: GpScene): string {
  if (suggestion === 'exhausted') return 'Every point has been tried, so there is no next trial.';
  if (atDefaults.length > 0)
    return `With no trial to go by, this one tries the ${atDefaults.length > 1 ? 'defaults' : 'default'} of ${listed(atDefaults, 5)}. Any other value is drawn at random.`;
  if (startup && 'startupTrials' in sampler)
    return `This trial is drawn at random, because the history has only ${finished} of the ${counted(sampler.startupTrials, 'finished trial')} that the model waits for.`;
  return new Set(results.map(({ value }) => value)).size < 2
    ? 'This trial is drawn at random, because the model needs two different results.'
    : 'Every point drawn had been tried already, so this trial is a random one that has not.';
}

function search(scene: GpScene): string {
  const { candidates, scouting, seekingFeasible, incumbent, hurdles, scored, boldness } = scene.gp;
  if (candidates.length === 0) return atRandom(scene);
  if (scouting)
    return 'There is little left to learn beside the best trials, and a better place may lie far off. So this trial scouts: the model is refitted with less stress on the best results, and only the half of the random points that it knows least about may compete.';
  const how = `${formatCount(scored)} points are scored, at random and uphill from the best of those`;
  if (seekingFeasible) return `No trial in range is feasible yet. ${how}, by their chance of being so.`;
  const over = incumbent
    ? ` on trial ${incumbent.trial}, whose fitted mean of ${short(incumbent.mean)} is the best`
    : '';
  const chance = hurdles.length > 0 ? ', times the chance that the trial finishes and is feasible' : '';
  return sentences(
    `${how}. The score is the expected improvement${over}${chance}. It is high where the mean is good or the band is wide.`,
    boldness > 1 &&
      `The pruner makes a miss cheap, so the score takes the band to be ${short(boldness)} times as wide.`,
  );
}

function pick(scene: GpScene): string {
  const { gp } = scene;
  const [winner, rival] = [gp.candidates.at(0), gp.candidates.at(1)];
  if (!winner) return atRandom(scene);
  const where = gp.lengths.length <= 3 ? ` (${formatParams(winner.params, 3)})` : '';
  const score = scoreText(Math.exp(winner.score), rival && Math.exp(rival.score));
  const chance =
    gp.hurdles.length > 0
      ? `, with a chance of ${shareText(winner.chance)} that it finishes and is feasible`
      : '';
  const what = gp.weights.length > 1 ? 'a blended loss of ' : '';
  return `The winner${where} has a score of ${score}. There the model expects ${what}${forecastText(winner)}${chance}.`;
}

export const GP_SENTENCES: Record<Phase, (scene: GpScene) => string> = {
  split: trials,
  fit,
  draw: search,
  pick,
};
