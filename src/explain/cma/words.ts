import {
  counted,
  formatNumber,
  formatParams,
  formatPercent,
  formatValue,
  listed,
  outcomeText,
  sentences,
} from '../../core/format.ts';
import type { CmaDecision, Distribution } from '../../core/samplers/cma-es/sampler.ts';
import type { FormOutput } from '../forms.ts';
import { PHASES, type Phase } from '../scene.ts';
import { are } from '../words.ts';
import { CMA_PHASES, type CmaScene, centreOf, chosenOf, isNewborn } from './form.ts';
import { elongationOf, STRETCHED } from './headline.ts';

/** Each range's centre, and its standard deviation as a share of the range. */
export function spreadRows(distribution: Distribution): { name: string; centre: number; spread: number }[] {
  const centre = centreOf(distribution);
  return distribution.axes.map(({ name }, i) => ({
    name,
    centre: centre[name],
    spread: Math.sqrt(distribution.covariance[i][i]),
  }));
}

const MOST_NAMED = 4;

function centreText(distribution: Distribution): string {
  const entries = Object.entries(centreOf(distribution));
  return `${formatParams(Object.fromEntries(entries.slice(0, MOST_NAMED)), 3)}${entries.length > MOST_NAMED ? ' and so on' : ''}`;
}

function rank({ overlay, roles }: CmaScene): string {
  const { last, generations, population } = overlay;
  const count = chosenOf(overlay).length;
  if (!last) return `No generation is complete yet. The first takes ${counted(population, 'trial')}.`;
  if (generations === 0)
    return `The earlier trials came from another sampler. Their best ${count === 1 ? 'one is' : `${count} are`} chosen, to place the first cloud.`;
  const had = `Generation ${generations} had ${counted(last.ranked.length, 'trial')}`;
  if (last.isFlat) return `${had}, which all came out the same, so none is chosen.`;
  const hasOthers = last.ranked.some((number) => roles[number] !== 'above' && roles[number] !== 'below');
  return sentences(
    `${had}. The best ${count} ${are(count)} chosen, and only their order counts.`,
    hasOthers && 'Pruned trials rank behind complete ones, then infeasible ones, and failed ones last.',
  );
}

function move({ overlay }: CmaScene): string {
  const { distribution, last, change, origin, restarts, population } = overlay;
  const cloud = change?.from ?? distribution;
  if (cloud.axes.length === 0) return 'There is no range for a cloud to move in.';
  const centre = centreText(cloud);
  if (!isNewborn(overlay))
    return last?.isFlat
      ? `The centre stays at ${centre}.`
      : `The centre moves to the weighted mean of the chosen, ${centre}. The best weighs ${formatPercent(last?.weights[0] ?? 1)}.`;
  if (origin === 'start')
    return `The first cloud is centred on ${centre}: the defaults, or else the middle of each range.`;
  if (origin === 'trials') return `The first cloud is centred on the weighted mean of the chosen, ${centre}.`;
  const reason = origin === 'converged' ? 'shrunk to a point' : 'stopped finding better trials';
  return `The cloud had ${reason}, so restart ${restarts} begins at a random centre, ${centre}, with generations of ${population}.`;
}

function changeSentences({ overlay: { change }, before }: CmaScene): string {
  if (!change) return '';
  const { stretched, pushed, added, centredOn } = change;
  const said = sentences(
    centredOn !== undefined && `Since then it has moved to trial ${centredOn}, the best so far.`,
    stretched.length > 0 &&
      `It reached the old bound of ${listed(stretched)}, so it now stretches over the new ground.`,
    pushed.length > 0 && `The new bound of ${listed(pushed)} has pushed its centre along.`,
    added.length > 0 && `It has yet to learn about ${listed(added)}, and starts wide there.`,
  );
  return (
    said || (Object.keys(before).length > 0 ? 'It keeps its centre and its shape in the new ranges.' : '')
  );
}

function stretch(scene: CmaScene): string {
  const { distribution, last, change, origin } = scene.overlay;
  if (distribution.axes.length === 0) return 'The values that the chosen trials had become likelier.';
  const { ratio, names } = elongationOf(change?.from ?? distribution);
  const growth = last?.growth ?? 1;
  const learnt = last?.isFlat
    ? 'With nothing to follow, the cloud doubles in size.'
    : sentences(
        'The cloud stretches towards the chosen, and draws back from the rest.',
        growth > 1
          ? `Its recent moves add up, so its step size grows by ${formatPercent(growth - 1)}.`
          : `Its recent moves are short or cancel out, so its step size shrinks by ${formatPercent(1 - growth)}.`,
      );
  const first =
    origin === 'trials' ? 'It is shaped to cover them, and a little more.' : 'It has learnt no shape yet.';
  return sentences(
    isNewborn(scene.overlay) ? first : learnt,
    ratio >= STRETCHED &&
      `In ${listed(names)} it is ${formatNumber(ratio, 2)} times as long as it is wide, measured in shares of their ranges.`,
    changeSentences(scene),
  );
}

function draw({ overlay, number, space }: CmaScene): string {
  const { distribution, suggestion, members, population, generations, repeats, atRandom } = overlay;
  if (suggestion === 'exhausted') return 'Every point has been tried.';
  if (atRandom)
    return `Every draw from the cloud had been tried, so trial ${number} is a random point that has not.`;
  const choices = distribution.choices.map(({ name }) => name);
  const conditional = distribution.axes.filter(({ name }) => space[name].when).map(({ name }) => name);
  return sentences(
    `Trial ${number} is a random draw for generation ${generations + 1}, which has ${members.length} of its ${counted(population, 'result')}.`,
    repeats > 0 &&
      `${counted(repeats, 'draw')} had been tried before, and ${repeats === 1 ? 'was' : 'were'} passed over.`,
    choices.length > 0 &&
      `A choice has no place in the cloud: ${listed(choices)} ${are(choices.length)} drawn apart from it, favouring the values that chosen trials had.`,
    conditional.length > 0 &&
      `The cloud learns about ${listed(conditional)} only from trials that have ${conditional.length > 1 ? 'them' : 'it'}.`,
  );
}

export const CMA_SENTENCES: Record<Phase, (scene: CmaScene) => string> = {
  split: rank,
  fit: move,
  draw: stretch,
  pick: draw,
};

export const CMA_OUTPUT: FormOutput<CmaDecision, CmaScene> = {
  text(study, scene) {
    const { last, distribution } = scene.overlay;
    const ranked = (last?.ranked ?? []).map((number, at) => {
      const weight = last?.weights[at] ?? 0;
      return `  trial ${number}: ${outcomeText(study.trials[number])}${weight > 0 ? `, weight ${formatPercent(weight)}` : ''}`;
    });
    return [
      ...PHASES.map((phase) => `${`${CMA_PHASES[phase]}:`.padEnd(9)}${CMA_SENTENCES[phase](scene)}`),
      ...(ranked.length > 0 ? ['Ranked:', ...ranked] : []),
      'Drawn from:',
      ...spreadRows(distribution).map(
        ({ name, centre, spread }) =>
          `  ${name}: ${formatNumber(centre)}, with a spread of ${formatPercent(spread)} of its range`,
      ),
      ...distribution.choices.map(
        ({ name, values, chances }) =>
          `  ${name}: ${listed(values.map((value, at) => `${formatValue(value)} ${formatPercent(chances[at])}`))}`,
      ),
    ];
  },
  json: ({ decision: { form: _form, ...decision } }) => ({
    ...decision,
    centre: centreOf(decision.distribution),
  }),
};
