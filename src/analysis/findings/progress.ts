// Whether to believe the best trial, and whether to go on.

import { counted, formatNumber, sentences, trialName } from '../../core/format.ts';
import { mean, quantile } from '../../core/maths.ts';
import { traitsOf } from '../../core/samplers/options.ts';
import { isWaiting, signOf, type Trial } from '../../core/study/trial.ts';
import { isSame } from '../../experiment/compare.ts';
import { objectiveName } from '../../experiment/experiment.ts';
import type { Gains } from '../gains.ts';
import { EARLY, isSorted } from '../holdout.ts';
import { lossIn, pointsOf, resultsOf } from '../noise.ts';
import { sortedBy } from '../statistics.ts';
import { type ComparableTrials, numbersOf } from './comparable-trials.ts';
import type { Finding } from './finding.ts';
import { hasUntriedPoint } from './wasted-trials.ts';

const LEAST_REPEATS = 3;
const LEAST_STALL = 40;
const STALL_PER_PARAMETER = 10;
/** Of all that tuning has gained over a good early trial. */
const SLIGHT_GAIN = 0.02;
const CONTENDERS = 3;

interface Results {
  comparable: ComparableTrials;
  gains: Gains;
  /** The study's results by point. The best come first, among the points and within each. */
  points: Trial[][];
  loss(trial: Trial): number;
}

export function overtuned({ study, stage }: ComparableTrials, { holdout, doubt }: Gains): Finding[] {
  if (!holdout || doubt !== 'overtuned') return [];
  const { name, objective, leaders, early, late, among } = holdout;
  const [from, to, then, now] = [early[0], late[0], early[1], late[1]].map((value) => formatNumber(value));
  return [
    {
      kind: 'overtuned',
      parameter: null,
      step: stage.index,
      message: `The ${objectiveName(study, objective)} went from an early median of ${from} to ${to} in ${trialName(study.trials[leaders[0]])}, but ${name} did not follow: it went from ${then} in ${among.early} to a mean of ${now} in ${among.late}. The search has mostly fitted the quirks of the validation data.`,
      evidence: { trials: leaders, objective },
    },
  ];
}

/** Why the best trial's lead proves little. Undefined if it stands. */
function doubtOfBest({ comparable, gains: { noise, doubt }, points, loss }: Results): string | undefined {
  const [[best, ...repeats], [second]] = points;
  const shown = (value: number): string => formatNumber(signOf(comparable.stage.directions[0]) * value);
  const [subject, again] = [trialName(best, 'Trial'), mean(repeats.map(loss))];
  if (again > loss(second) && repeats.some((trial) => loss(trial) !== loss(best)))
    return `${subject} gave ${shown(loss(best))}, but ${counted(repeats.length, 'repeat')} of it ${repeats.length > 1 ? 'averaged' : 'gave'} ${shown(again)}.`;
  if (!noise) return undefined;
  const lead = loss(second) - loss(best);
  const isConfirmed = noise.source === 'repeats' && repeats.length > 0;
  if (doubt !== 'noise' && (isConfirmed || !(lead < Math.SQRT2 * noise.size))) return undefined;
  return sentences(
    `${subject} ${lead > 0 ? `leads by ${formatNumber(lead, 2)}, but` : `ties with ${trialName(second)}, and`} results ${noise.source === 'repeats' ? 'of one point vary' : 'seem to scatter'} by about ${formatNumber(noise.size, 2)}, so its ${shown(loss(best))} is probably optimistic.`,
    repeats.length > 0 &&
      !isConfirmed &&
      `Its ${counted(repeats.length, 'repeat')} gave the same value, which proves nothing while the seed and the split stay the same.`,
  );
}

function noisyBest(results: Results): Finding[] {
  const { comparable, gains, points, loss } = results;
  const doubt = doubtOfBest(results);
  if (!doubt) return [];
  const isMeasured = gains.noise?.source === 'repeats';
  const contenders = points.slice(0, CONTENDERS);
  // A point outside today's ranges cannot be queued.
  const usable = new Map(comparable.trials.map(({ number, params }) => [number, params]));
  const tests = contenders.flatMap((runs) => {
    const params = usable.get(runs[0].number);
    return params ? Array.from({ length: LEAST_REPEATS - runs.length }, () => params) : [];
  });
  const meanOf = (runs: Trial[]): number => mean(runs.map(loss));
  const [soundest] = sortedBy(
    points.filter((runs) => isMeasured && runs.length >= LEAST_REPEATS),
    meanOf,
  );
  const choice =
    soundest &&
    `Of the points run ${LEAST_REPEATS} times or more, that of ${trialName(soundest[0])} has the best mean, ${formatNumber(signOf(comparable.stage.directions[0]) * meanOf(soundest))}.`;
  // Once the best has been repeated, each further round would only crown another lucky trial.
  const isSettled = tests.length === 0 || points[0].length >= LEAST_REPEATS;
  return [
    {
      kind: 'noisy-best',
      parameter: null,
      step: comparable.stage.index,
      message: sentences(
        gains.doubt === 'noise' && 'Tuning gained nothing that stands out from noise.',
        doubt,
        choice,
      ),
      evidence: { trials: numbersOf(contenders.flat()) },
      mend: isSettled
        ? undefined
        : {
            label: `Repeat the best in ${counted(tests.length, 'trial')}`,
            caution: 'Repeats tell only if each run has a new seed or split.',
            tests,
          },
    },
  ];
}

/** Only the trials since the ranges or the sampler last changed can have stalled. */
function plateau({ comparable, gains, points, loss }: Results): Finding[] {
  const { stage, study, trials } = comparable;
  if (traitsOf(stage.step.sampler).endsByItself || isSorted(study) || !hasUntriedPoint(comparable)) return [];
  const { space, sampler } = study.steps[stage.index];
  const changed = study.steps
    .slice(0, stage.index)
    .findLastIndex((step) => !isSame([step.space, step.sampler], [space, sampler]));
  const ended = trials.filter(
    ({ state, step }) => step > changed && state !== 'running' && state !== 'failed',
  );
  const [[best]] = points;
  const noise = gains.noise?.size ?? 0;
  const results = points.flat().sort((a, b) => a.number - b.number);
  const early = quantile(Float64Array.from(results.slice(0, EARLY), loss).sort(), 0.25);
  const slight = Math.max(noise, SLIGHT_GAIN * (early - loss(best)));
  const reached = results.find((trial) => loss(trial) <= loss(best) + slight) ?? best;
  const stalled = ended.filter(({ number }) => number > reached.number);
  const tuned = Object.keys(best.params).filter((name) => Object.hasOwn(space, name)).length;
  if (stalled.length < Math.max(LEAST_STALL, STALL_PER_PARAMETER * tuned, ended.length / 2)) return [];
  const gain = loss(reached) - loss(best);
  const size = gain <= noise ? 'which is within the noise' : 'a small share of what tuning has gained';
  const since = gain > 0 ? `has improved by only ${formatNumber(gain, 2)}, ${size}` : 'has not improved';
  return [
    {
      kind: 'plateau',
      parameter: null,
      step: stage.index,
      message: `In the ${counted(study.trials.length - 1 - reached.number, 'trial')} since ${trialName(reached)}, the best ${since}. More trials in the same ranges are unlikely to gain much.`,
      evidence: { trials: numbersOf([...new Set([reached, best])]) },
    },
  ];
}

export function progress(comparable: ComparableTrials, gains: Gains): Finding[] {
  const { study } = comparable;
  // Tests that are waiting to run will answer both questions.
  if (study.directions.length > 1 || study.trials.some(isWaiting)) return [];
  const loss = lossIn(study);
  const ranked = sortedBy(resultsOf(study), loss);
  const points = pointsOf(study, ranked);
  if (points.length < 2 || loss(ranked[0]) === loss(ranked[ranked.length - 1])) return [];
  const results = { comparable, gains, points, loss };
  return [...noisyBest(results), ...plateau(results)];
}
