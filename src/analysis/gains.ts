// What tuning gained, and whether to believe it. The verdict and the findings both go by this, and so agree.

import { erfcinv } from '../core/maths.ts';
import { directionByName } from '../core/metric-names.ts';
import type { Study } from '../core/study/study.ts';
import { signOf, type Trial } from '../core/study/trial.ts';
import type { Experiment } from '../experiment/experiment.ts';
import { formulaOf } from '../objectives/formula/definition.ts';
import { EARLY, type HoldoutCheck, holdoutCheck, likelyHoldouts, startingMedian } from './holdout.ts';
import { lossIn, type Noise, noiseOf, pointsOf, resultsOf } from './noise.ts';
import { extent, median } from './statistics.ts';

/** A study, with whatever its experiment says of its results. */
export type JudgedStudy = Study & Pick<Experiment, 'objective' | 'names' | 'holdout'>;

export interface Gains {
  /** With one objective only. */
  noise?: Noise;
  /** How far the luckiest of this many equally good trials would lead a typical one. */
  luck: number;
  holdout?: HoldoutCheck;
  /** The objectives whose best value is the end of their scale. */
  perfect: number[];
  /** Why the gain is not to be believed. */
  doubt?: 'overtuned' | 'noise';
}

/** Shares of the gain: what luck must account for, and what later trials must fail to reach, for it to be noise. */
const MOST_LUCK = 0.55;
const LEAST_STEADY = 0.4;

/** The expected greatest of so many standard normal draws, by Blom's approximation. */
const expectedMaximum = (count: number): number => Math.SQRT2 * erfcinv(1.25 / (count + 0.25));

/** An accuracy of 1 or of 100, or an error of 0. Any loss may hit 0 once, so that takes a name, or a rate that ties. */
function isPerfect(study: JudgedStudy, results: readonly Trial[], objective: number): boolean {
  const loss = lossIn(study, objective);
  const [best, worst] = extent(results.map(loss));
  if (best === worst || formulaOf(study)) return false;
  if (best === -1 || (best === -100 && worst <= 0))
    return study.directions[objective] === 'maximize' || worst <= 0;
  const tied = results.filter((trial) => loss(trial) === 0);
  const values = [best, worst].map((end) => signOf(study.directions[objective]) * end);
  const isNamed = directionByName(study.names?.[objective] ?? '', values) !== undefined;
  return best === 0 && (isNamed || (worst <= 1 && pointsOf(study, tied).length > 1));
}

/** Luck could account for the gain, and nothing else bears it out. */
function isLuck(study: JudgedStudy, results: readonly Trial[], luck: number): boolean {
  const losses = results.map(lossIn(study));
  const early = startingMedian(study, losses);
  const gain = early - extent(losses)[0];
  if (results.length < EARLY || !(luck > MOST_LUCK * gain)) return false;
  // An attribute that looks held out is better evidence than any estimate, even before the user names it.
  const [likely] = likelyHoldouts(study);
  const isSteady = early - median(losses.slice(losses.length >> 1)) > LEAST_STEADY * gain;
  return !(holdoutCheck({ ...study, holdout: likely })?.followed ?? isSteady);
}

export function gainsOf(study: JudgedStudy): Gains {
  const results = resultsOf(study);
  const holdout = holdoutCheck(study);
  const noise = study.directions.length === 1 ? noiseOf(study) : undefined;
  const luck = noise?.size ? noise.size * expectedMaximum(results.length) : 0;
  const perfect = [...study.directions.keys()].filter((objective) => isPerfect(study, results, objective));
  const isNoise = !holdout?.followed && isLuck(study, results, luck);
  const doubt = holdout?.followed === false ? 'overtuned' : isNoise ? 'noise' : undefined;
  return { noise, luck, holdout, perfect, doubt };
}
