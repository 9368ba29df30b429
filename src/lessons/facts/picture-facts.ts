import type { Race } from '../../analysis/race/race.ts';
import { type Runs, spreadAt } from '../../analysis/race/summary.ts';
import { mean } from '../../core/maths.ts';
import { bestTrial, type Direction, isBetter, signOf, type Trial } from '../../core/study/trial.ts';
import type { HeldOutScores } from '../pictures/luck.ts';
import type { Picture } from '../pictures/pictures.ts';
import { type FactEntry, type Facts, known } from './facts.ts';
import type { Hunt } from './hunt.ts';

/** No search has picked these for their score, so their gap shows how much easier the validation rows are. */
export const FIRST_MODELS = 10;

/** The index of the trial that tuning would hand over. */
export function chosenOf({ scores }: HeldOutScores): number {
  const least = Math.min(...scores.map(({ validation }) => validation));
  return scores.findIndex(({ validation }) => validation === least);
}

/** The facts that only these pictures of one panel can tell. */
export function pictureFacts(pictures: Picture[], directions: Direction[]): Facts {
  const picture = pictures.at(0);
  switch (picture?.kind) {
    case 'hunt':
      return huntFacts(picture.hunt, directions);
    case 'race':
      return raceFacts(picture.race, picture.runs);
    case 'reruns': {
      const complete = picture.again.filter(({ values }) => values);
      return known([
        ['rerunMean', mean(complete.map(({ values = [] }) => values[0]))],
        ['rerunsWorse', complete.filter((trial) => isBetter(picture.best, trial, directions)).length],
      ]);
    }
    case 'held-out': {
      const chosen = picture.scores.at(chosenOf(picture));
      const gaps = picture.scores
        .slice(0, FIRST_MODELS)
        .map(({ validation, heldOut }) => heldOut - validation);
      return known([
        ['firstGap', mean(gaps)],
        ['validation', chosen?.validation],
        ['heldOut', chosen?.heldOut],
        ['betterHeldOut', chosen && picture.scores.filter(({ heldOut }) => heldOut < chosen.heldOut).length],
      ]);
    }
    case 'findings':
      return known([['findings', pictures.length]]);
    default:
      return new Map();
  }
}

export function huntFacts({ yours, rivals = [] }: Hunt, directions: Direction[]): Facts {
  const best = (trials: Trial[]): number | undefined => bestTrial(trials, directions)?.values?.[0];
  return known([
    ['clicks', yours.length],
    ['yours', best(yours)],
    ...rivals.flatMap(({ name, trials, beaten }): FactEntry[] => [
      [`found:${name}`, best(trials)],
      [`beaten:${name}`, beaten],
    ]),
  ]);
}

/** Of a finished race. A lane wins a seed by beating every other lane on it. */
export function raceFacts({ lanes, direction, checkpoints }: Race, runs: Runs): Facts {
  const losses = runs.map((own) =>
    own.map(({ best }) => (best === null ? Infinity : signOf(direction) * best)),
  );
  const wins = (lane: number): number =>
    losses[lane].filter((loss, seed) => losses.every((other, at) => at === lane || loss < other[seed]))
      .length;
  return known([
    ['seeds', runs[0].length],
    ...lanes.flatMap(({ name }, lane): FactEntry[] => [
      [`wins:${name}`, wins(lane)],
      [`median:${name}`, spreadAt(runs[lane], checkpoints.length - 1, direction).median],
    ]),
  ]);
}
