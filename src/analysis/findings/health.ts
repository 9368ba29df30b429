// Whether the objective works at all.

import { counted, formatCount, formatNumber } from '../../core/format.ts';
import { pointsOf } from '../noise.ts';
import { tally } from '../statistics.ts';
import { type ComparableTrials, notCounting, numbersOf } from './comparable-trials.ts';
import type { Finding } from './finding.ts';

const LEAST_FAILURES = 3;
const LEAST_POINTS = 5;
/** A run of this many trials with one fate is no accident. */
const STREAK = 10;
const LONGEST_ERROR = 200;

export function failing(comparable: ComparableTrials): Finding[] {
  const { study, stage, outOfRange } = comparable;
  // Failures in a region that has been cut off are fixed.
  const cutOff = new Set(
    [...outOfRange].flatMap(([name, trials]) => trials.filter(({ params }) => Object.hasOwn(params, name))),
  );
  const ended = study.trials.filter((trial) => trial.state !== 'running' && !cutOff.has(trial));
  const failed = ended.filter(({ state }) => state === 'failed');
  const isAll = failed.length === ended.length;
  if (failed.length < (isAll ? 1 : LEAST_FAILURES) || failed.length <= ended.length / 2) return [];

  const isFailingNow = ended.at(-1)?.state === 'failed';
  const streak = ended.length - 1 - ended.findLastIndex(({ state }) => (state === 'failed') !== isFailingNow);
  const lately = isFailingNow
    ? `, including the last ${formatCount(streak)}`
    : `, though none of the last ${formatCount(streak)}`;
  const errors = tally(failed.flatMap(({ error }) => error?.trim().split('\n').at(-1) || []));
  const [commonest] = [...errors].sort(([, a], [, b]) => b - a);
  const cause = commonest
    ? `The most common error (${counted(commonest[1], 'time')}) is: ${commonest[0].slice(0, LONGEST_ERROR)}`
    : 'No error was recorded, so look in the log of the run.';
  return [
    {
      kind: 'failing',
      parameter: null,
      step: stage.index,
      message: `${formatCount(failed.length)} of ${counted(ended.length, 'trial')} failed${notCounting(comparable, ended)}${!isAll && streak >= STREAK ? lately : ''}. ${cause}`,
      evidence: { trials: numbersOf(failed) },
    },
  ];
}

export function constant(comparable: ComparableTrials): Finding[] {
  const { study, stage, objectives } = comparable;
  const complete = study.trials.filter(({ state }) => state === 'complete');
  return objectives.flatMap((name, objective): Finding[] => {
    const value = complete.at(0)?.values?.[objective];
    // A pruner lets through only the trials that tie with the best, so the pruned ones count too.
    const differs = study.trials.some(({ state, values, intermediate }) => {
      const result = values?.[objective] ?? (state === 'pruned' ? intermediate?.at(-1)?.[1] : undefined);
      return result !== undefined && result !== value;
    });
    if (value === undefined || differs || pointsOf(study, complete).length < LEAST_POINTS) return [];
    const shown = Number.isFinite(value) ? formatNumber(value) : 'an infinite value';
    const result = objectives.length > 1 ? `${shown} for ${name}` : shown;
    return [
      {
        kind: 'constant',
        parameter: null,
        step: stage.index,
        message: `All ${counted(complete.length, 'complete trial')} gave ${result}. Check that the parameters reach the model, and that the objective returns its score.`,
        evidence: { trials: numbersOf(complete), objective },
      },
    ];
  });
}
