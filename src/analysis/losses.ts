import { evenSample, quantile } from '../core/maths.ts';
import { partitionPoint } from '../core/sorted.ts';
import { type Direction, signOf, type Trial } from '../core/study/trial.ts';

const MOST_PEERS = 200;

/** Undefined for a trial that says nothing, such as one pruned before any report. */
export type LossOf = (trial: Trial) => number | undefined;

/** The final loss that is as far up `finals` as `loss` is up `reports`. Both are ascending. */
function atSamePlace(loss: number, reports: Float64Array, finals: Float64Array): number {
  const last = reports.length - 1;
  const above = partitionPoint(reports, (report) => report <= loss);
  if (above === 0) return finals[0];
  if (above <= last) {
    const between = (loss - reports[above - 1]) / (reports[above] - reports[above - 1]);
    return quantile(finals, (above - 1 + between) / last);
  }
  const stretch = (finals[last] - finals[0]) / (reports[last] - reports[0]);
  return finals[last] + (loss - reports[last]) * (stretch > 0 && stretch < Infinity ? stretch : 1);
}

/**
 * What each trial says of an objective, lower being better. A pruned trial's last report is on another scale than
 * a final result, so it takes the place among the results that it had among the complete trials at that step.
 */
export function evidentLosses(
  trials: readonly Trial[],
  directions: readonly Direction[],
  objective: number,
): LossOf {
  const sign = signOf(directions[objective]);
  const finalOf = ({ values }: Trial): number => sign * (values?.[objective] ?? Number.NaN);
  const sorted = (values: number[]): Float64Array => Float64Array.from(values).sort();
  const finished = trials.filter((trial) => trial.state === 'complete' && Number.isFinite(finalOf(trial)));
  const pruned = directions.length === 1 ? trials.filter(({ state }) => state === 'pruned') : [];

  const peers = new Map<number | undefined, { reports: number[]; finals: number[] }>(
    pruned.map(({ intermediate }) => [intermediate?.at(-1)?.[0], { reports: [], finals: [] }]),
  );
  const sample = evenSample(finished, MOST_PEERS);
  for (const trial of pruned.length > 0 ? sample : [])
    for (const [step, value] of trial.intermediate ?? []) {
      const atStep = Number.isFinite(value) ? peers.get(step) : undefined;
      atStep?.reports.push(sign * value);
      atStep?.finals.push(finalOf(trial));
    }
  const scales = new Map(
    [...peers].map(([step, { reports, finals }]) => [step, [reports, finals].map(sorted)]),
  );
  const finals = sorted(sample.map(finalOf));

  const estimateOf = (trial: Trial): number | undefined => {
    const [step, value] = trial.intermediate?.at(-1) ?? [undefined, trial.values?.[0]];
    const scale = scales.get(step);
    if (value === undefined || !scale || finals.length === 0) return undefined;
    const loss = Number.isNaN(value) ? Infinity : sign * value;
    // Without peers, all that is known is that the pruner found it worse than most.
    if (scale[0].length === 0) return Math.max(loss, quantile(finals, 0.5));
    return Math.max(atSamePlace(loss, scale[0], scale[1]), quantile(finals, 0.25));
  };
  return (trial) => {
    if (trial.state === 'complete') return finalOf(trial);
    return trial.state === 'pruned' ? estimateOf(trial) : undefined;
  };
}
