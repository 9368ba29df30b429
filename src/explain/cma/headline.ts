import { counted, formatNumber, formatParams, shortened } from '../../core/format.ts';
import { mean } from '../../core/maths.ts';
import type { CmaDecision, Distribution } from '../../core/samplers/cma-es/sampler.ts';
import type { Study } from '../../core/study/study.ts';
import { changeHeadline, trialHeadline } from '../headline.ts';
import { type CmaScene, chosenOf, isNewborn } from './form.ts';

/** A cloud that is this many times as long as it is wide has clearly stretched. */
export const STRETCHED = 2;

/** The two parameters in which the cloud is longest for its width, with each range counting as 1. */
export function elongationOf({ axes, covariance }: Distribution): { ratio: number; names: string[] } {
  let most = { ratio: 1, names: [] as string[] };
  covariance.forEach((row, i) => {
    for (let j = 0; j < i; j++) {
      const middle = (row[i] + covariance[j][j]) / 2;
      const apart = Math.hypot(row[i] - middle, row[j]);
      const ratio = Math.sqrt((middle + apart) / Math.max(middle - apart, middle * 1e-15));
      if (ratio > most.ratio) most = { ratio, names: [axes[j].name, axes[i].name] };
    }
  });
  return most;
}

const sizeOf = ({ covariance }: Distribution): number => mean(covariance.map((row, i) => Math.log(row[i])));

function shapeText({ distribution, last }: CmaDecision): string {
  const { ratio } = elongationOf(distribution);
  if (last?.isFlat) return 'all results were alike, so the cloud grows';
  if (distribution.axes.length === 0) return 'the best choices become likelier';
  if (ratio >= STRETCHED) return `the cloud is ${formatNumber(ratio, 2)} times as long as it is wide`;
  return last && sizeOf(distribution) > sizeOf(last.from)
    ? 'the cloud is on the move, and grows'
    : 'the cloud closes in';
}

function wallText({ distribution: { axes, mean: centre, covariance } }: CmaDecision): string | undefined {
  const at = centre.findIndex(
    (place, i) => Math.min(place, 1 - place) < Math.min(Math.sqrt(covariance[i][i]), 0.05),
  );
  if (at < 0) return undefined;
  const { name, range } = axes[at];
  return `the cloud presses on the wall ${formatParams({ [shortened(name)]: centre[at] < 0.5 ? range.low : range.high }, 3)}`;
}

const BIRTHS = {
  start: 'The first generation is drawn from a cloud with no shape yet',
  trials: 'The cloud starts on the best of the earlier trials',
  converged: 'The cloud had converged, so a new one starts elsewhere',
  stalled: 'The cloud had stopped improving, so a new one starts elsewhere',
};

function changeText({ overlay: { change }, before }: CmaScene): string | undefined {
  if (!change) return undefined;
  if (change.stretched.length > 0) return 'The cloud follows the wall, and stretches over the new ground';
  if (change.centredOn !== undefined) return `The cloud moves to trial ${change.centredOn}, the best so far`;
  if (change.pushed.length > 0) return 'The wall pushes the cloud along';
  if (change.added.length > 0) return `The cloud stays, and spreads out along ${shortened(change.added[0])}`;
  return Object.keys(before).length > 0
    ? 'The ranges have changed, and the cloud keeps what it has learnt'
    : undefined;
}

export function cmaHeadline(study: Study, scene: CmaScene): string {
  const { overlay, upTo, number, moves, differs, step } = scene;
  const { last, generations, members, population, origin } = overlay;
  const [chosen, isNew] = [chosenOf(overlay).length, isNewborn(overlay)];
  if (upTo === 'split') {
    if (!last) return 'There is no generation to rank yet';
    if (generations === 0) return `The best ${counted(chosen, 'earlier trial')} will place the cloud`;
    return `Generation ${generations} is ranked, and ${chosen || 'none'} of its ${last.ranked.length} ${chosen === 1 ? 'is' : 'are'} chosen`;
  }
  if (upTo === 'fit' && !isNew)
    return chosen > 0
      ? 'The centre moves towards the chosen, and most towards the best'
      : 'With none chosen, the centre stays';
  if (overlay.atRandom) return `The cloud has no untried point left, so trial ${number} is random`;
  if (upTo === 'pick' && !differs)
    return `Trial ${number} is drawn from the cloud, with ${members.length} of ${population} results in`;
  // Of a change of ranges, only what came of it is said as for any sampler.
  const isUnderway = moves || study.trials[number - 1]?.step === step;
  const news = (!upTo && isUnderway && changeHeadline(study, scene)) || changeText(scene);
  if (news) return news;
  if (differs && !upTo) return trialHeadline(study, scene);
  if (isNew) return BIRTHS[origin];
  return `Generation ${generations + 1}: ${(!upTo && wallText(overlay)) || shapeText(overlay)}`;
}
