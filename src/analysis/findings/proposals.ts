import { formatNumber } from '../../core/format.ts';
import { clamp, roundestIn } from '../../core/maths.ts';
import { numericLattice, withHighOnGrid } from '../../core/space/lattice.ts';
import {
  type NumericParameter,
  type Params,
  type Side,
  sameRange,
  type Value,
  withoutGuess,
} from '../../core/space/parameter.ts';
import { parameterProblem } from '../../core/space/problems.ts';
import { outwardsOf } from '../../core/space/reach.ts';
import type { Trial } from '../../core/study/trial.ts';
import { completed } from '../axis.ts';
import { valueAt } from '../statistics.ts';
import type { ComparableTrials } from './comparable-trials.ts';
import type { Fix, Interval } from './finding.ts';

export function intervalText([low, high]: Interval): string {
  return `${formatNumber(low)} to ${formatNumber(high)}`;
}

/** A fix to `changed`, unless that is no change or no valid range. */
export function rangeFix(
  label: string,
  before: NumericParameter,
  changed: NumericParameter,
): Fix | undefined {
  if (parameterProblem(changed) || sameRange(before, changed)) return undefined;
  return { label, range: withHighOnGrid(withoutGuess(changed)) };
}

/** The nearest bounds within the range that lie on its grid. */
export function narrowed(parameter: NumericParameter, [low, high]: Interval): NumericParameter {
  const lattice = numericLattice(parameter);
  const snap = (value: number): number =>
    lattice?.at(lattice.nearest(value)) ?? clamp(value, parameter.low, parameter.high);
  return { ...parameter, low: snap(low), high: snap(high) };
}

/** Up to three values from just past `old` to the range's bound on that side: round, and on its grid. */
export function valuesBeyond(parameter: NumericParameter, side: Side, old: number): number[] {
  const lattice = numericLattice(parameter);
  const along = (share: number): number =>
    valueAt({ low: old, high: parameter[side], log: parameter.log && old > 0 }, share);
  const rounded = [roundestIn(along(0.2), along(0.35)), roundestIn(along(0.5), along(0.7)), parameter[side]];
  const values = rounded.map((value) => lattice?.at(lattice.nearest(value)) ?? value);
  return [...new Set(values)].filter((value) => outwardsOf(side) * (value - old) > 0);
}

/** Trial `from` once for each of the values, with nothing else changed. */
export function testsAt(
  { stage }: ComparableTrials,
  from: Trial,
  name: string,
  values: readonly Value[],
): Params[] {
  return values.map((value) => {
    // A choice may bring other parameters in, or may not be in the range yet.
    const changed = Object.fromEntries([[name, value]]);
    return { ...completed(stage, { ...from.params, ...changed }), ...changed };
  });
}
