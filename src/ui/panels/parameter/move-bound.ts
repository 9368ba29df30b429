import type { Axis } from '../../../analysis/axis.ts';
import { shareOf } from '../../../analysis/statistics.ts';
import { roundSize } from '../../../core/format.ts';
import { clamp, tidy } from '../../../core/maths.ts';
import { type NumericParameter, type Side, spacingOf } from '../../../core/space/parameter.ts';

/** A fine grain, except close to a really round number, which pulls the wall onto it. */
function grainNear(axis: Axis, to: number): number {
  const span = axis.log ? to * 10 : axis.high - axis.low;
  const coarse = roundSize(span / (axis.log ? 10 : 4));
  const round = Math.round(to / coarse) * coarse;
  return Math.abs(shareOf(axis, round) - shareOf(axis, to)) < 0.012 ? coarse : roundSize(span / 100);
}

/** The range with one bound at a multiple of `grain` (or on its own grid) near `to`, never past the other or its limit. */
function withBound(
  parameter: NumericParameter,
  side: Side,
  to: number,
  continuousGrain: number,
): NumericParameter {
  const step = spacingOf(parameter);
  const [origin, grain] = step === undefined ? [0, continuousGrain] : [parameter.low, step];
  const exact = origin + Math.round((to - origin) / grain) * grain;
  // Rounding to 14 digits cannot fix 0.3 − 3 × 0.1, which should be 0.
  const snapped = Math.abs(exact) < grain * 1e-9 ? 0 : Number(exact.toPrecision(14));
  const [min, max] = [parameter.limits?.[0] ?? -Infinity, parameter.limits?.[1] ?? Infinity];
  // A limit may lie off the grid, and the wall then stops at the last point before it.
  const within = (limit: number, round: (steps: number) => number): number =>
    step === undefined ? limit : tidy(origin + round((limit - origin) / step) * step);
  const lowest = within(min, (steps) => Math.ceil(steps - 1e-9));
  const highest = within(max, (steps) => Math.floor(steps + 1e-9));
  const bound =
    side === 'low' ? clamp(snapped, lowest, parameter.high) : clamp(snapped, parameter.low, highest);
  return parameter.log && bound <= 0 ? parameter : { ...parameter, [side]: bound };
}

export function movedBound(
  parameter: NumericParameter,
  axis: Axis,
  side: Side,
  to: number,
): NumericParameter {
  return withBound(parameter, side, to, grainNear(axis, to));
}

export function nudgedBound(
  parameter: NumericParameter,
  axis: Axis,
  side: Side,
  presses: number,
): NumericParameter {
  const from = parameter[side];
  const grain = roundSize(axis.log ? from / 10 : (axis.high - axis.low) / 40);
  const stride = axis.log ? from * Math.abs(1.25 ** presses - 1) : grain * Math.abs(presses);
  const least = (spacingOf(parameter) ?? 0) * Math.abs(presses);
  return withBound(parameter, side, from + Math.sign(presses) * Math.max(stride, least), grain);
}
