import { mean } from '../../core/maths.ts';
import { type Direction, isBetter } from '../../core/study/trial.ts';
import type { HeldOutScores } from '../pictures/luck.ts';
import type { Picture } from '../pictures/pictures.ts';
import { huntFacts, known, raceFacts } from './contest-facts.ts';
import type { Facts } from './facts.ts';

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
      return known([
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
