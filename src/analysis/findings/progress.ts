// Whether to go on, and whether to believe the best trial. Both need to know the noise.

import { counted, formatNumber, trialName } from '../../core/format.ts';
import { Surrogate } from '../../core/gp/surrogate.ts';
import { deviation, evenSample, mean, quantile } from '../../core/maths.ts';
import { traitsOf } from '../../core/samplers/options.ts';
import { penalisedAmong } from '../../core/study/penalty.ts';
import { isFeasible, lossOf, signOf, type Trial } from '../../core/study/trial.ts';
import { isSame } from '../../experiment/compare.ts';
import { type ComparableTrials, numbersOf, pointsOf } from './comparable-trials.ts';
import type { Finding } from './finding.ts';

const LEAST_TRIALS = 30;
const MOST_FITTED = 120;
/** Fitted noise below this share of the results' spread may be only the model's own error. */
const LEAST_NOISE = 0.25;
/** As a multiple of the spread of the best quarter of the results. */
const MOST_NOISE = 4;
const LEAST_REPEATS = 3;
const LEAST_STALL = 40;
const STALL_PER_PARAMETER = 10;
const EARLY_TRIALS = 10;
/** Of all that tuning has gained over a good early trial. */
const SLIGHT_GAIN = 0.02;
const CONTENDERS = 3;

interface Results {
  comparable: ComparableTrials;
  /** The feasible trials with a finite result, by point. The best come first, among the points and within each. */
  points: Trial[][];
  loss(trial: Trial): number;
  /** A result's standard deviation; 0 unless there is evidence of some. */
  noise: number;
  isMeasured: boolean;
}

/** From the repeats of the best points, since poor trials scatter more. */
function measuredNoise(points: Trial[][], loss: Results['loss']): number | undefined {
  const repeated = points.filter((runs) => runs.length > 1).slice(0, 10);
  const freedom = repeated.reduce((sum, runs) => sum + runs.length - 1, 0);
  const squares = repeated.flatMap((runs) => {
    const centre = mean(runs.map((trial) => loss(trial) - loss(runs[0])));
    return runs.map((trial) => (loss(trial) - loss(runs[0]) - centre) ** 2);
  });
  const noise = Math.sqrt((mean(squares) * squares.length) / freedom);
  return noise === 0 || freedom >= LEAST_REPEATS ? noise : undefined;
}

function fittedNoise({ stage }: ComparableTrials, trials: readonly Trial[], loss: Results['loss']): number {
  if (trials.length < LEAST_TRIALS) return 0;
  const observations = evenSample(trials, MOST_FITTED).map((trial) => ({ ...trial, loss: loss(trial) }));
  const { process, warp } = new Surrogate(stage.space, observations, 'whole');
  const noise = Math.sqrt(process.hyperparameters.noise * process.hyperparameters.variance);
  const targets = observations.map((each) => warp.toTarget(each.loss));
  const centre = mean(targets);
  if (noise < LEAST_NOISE * deviation(targets)) return 0;
  const scatter = (warp.toLoss(centre + noise) - warp.toLoss(centre - noise)) / 2;
  // Diverged trials look like noise too, but real noise would have spread the best results as well.
  const best = Float64Array.from(trials, loss).sort();
  return scatter <= MOST_NOISE * (quantile(best, 0.25) - best[0]) ? scatter : 0;
}

function noisyBest({ comparable, points, loss, noise, isMeasured }: Results): Finding[] {
  const [[best, ...repeats], [second]] = points;
  const shown = (value: number): string => formatNumber(signOf(comparable.stage.directions[0]) * value);
  const lead = loss(second) - loss(best);
  const again = mean(repeats.map(loss));
  const fellBack = again > loss(second);
  if (!fellBack && (repeats.length > 0 || !(lead < Math.SQRT2 * noise))) return [];
  const contenders = points.slice(0, CONTENDERS);
  const tests = contenders.flatMap((runs) =>
    Array.from({ length: LEAST_REPEATS - runs.length }, () => runs[0].params),
  );
  const meanOf = (runs: Trial[]): number => mean(runs.map(loss));
  const [soundest] = points
    .filter((runs) => runs.length >= LEAST_REPEATS)
    .sort((a, b) => meanOf(a) - meanOf(b));
  const doubt = fellBack
    ? `${trialName(best, 'Trial')} gave ${shown(loss(best))}, but ${counted(repeats.length, 'repeat')} of it ${repeats.length > 1 ? 'averaged' : 'gave'} ${shown(again)}.`
    : `${trialName(best, 'Trial')} leads by ${formatNumber(lead, 2)}, but results ${isMeasured ? 'of one point vary' : 'seem to scatter'} by about ${formatNumber(noise, 2)}, so its ${shown(loss(best))} is probably optimistic.`;
  const choice = soundest
    ? ` Of the points run ${LEAST_REPEATS} times or more, ${trialName(soundest[0])}'s has the best mean, ${shown(meanOf(soundest))}.`
    : '';
  // Once repeats have shown the best to be luck, each further round would only crown another lucky trial.
  const isSettled = tests.length === 0 || repeats.length >= LEAST_REPEATS - 1;
  return [
    {
      kind: 'noisy-best',
      parameter: null,
      step: comparable.stage.index,
      message: `${doubt}${choice}`,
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
function plateau({ comparable, points, loss, noise }: Results): Finding[] {
  const { stage, study, trials } = comparable;
  if (traitsOf(stage.step.sampler).endsByItself) return [];
  const { space, sampler } = study.steps[stage.index];
  const changed = study.steps
    .slice(0, stage.index)
    .findLastIndex((step) => !isSame([step.space, step.sampler], [space, sampler]));
  const ended = trials.filter(
    ({ state, step }) => step > changed && state !== 'running' && state !== 'failed',
  );
  const [[best]] = points;
  const results = points.flat().sort((a, b) => a.number - b.number);
  const early = quantile(Float64Array.from(results.slice(0, EARLY_TRIALS), loss).sort(), 0.25);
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
      message: `In the ${counted(stalled.length, 'trial')} since ${trialName(reached)}, the best ${since}. More trials in the same ranges are unlikely to gain much.`,
      evidence: { trials: numbersOf([...new Set([reached, best])]) },
    },
  ];
}

export function progress(comparable: ComparableTrials): Finding[] {
  const { stage, trials } = comparable;
  // Tests that are waiting to run will answer both questions.
  if (stage.directions.length > 1 || trials.some(({ state, own }) => own && state === 'running')) return [];
  const loss = (trial: Trial): number => lossOf(trial, stage.directions);
  const penalised = penalisedAmong(trials, stage.directions);
  const results = trials.filter(
    (trial) => isFeasible(trial) && Number.isFinite(loss(trial)) && !penalised.has(trial),
  );
  const ranked = results.toSorted((a, b) => loss(a) - loss(b));
  const points = [...pointsOf(comparable, ranked).values()];
  if (points.length < 2 || loss(ranked[0]) === loss(ranked[ranked.length - 1])) return [];
  const measured = measuredNoise(points, loss);
  const noise = measured ?? fittedNoise(comparable, results, loss);
  const known = { comparable, points, loss, noise, isMeasured: measured !== undefined };
  return [...noisyBest(known), ...plateau(known)];
}
