// How far a bound may move, and how far it moves at a time. Widening and the findings' fixes both ask here.

import { formatCount } from '../format.ts';
import { clamp, roundestIn, tidy } from '../maths.ts';
import { acceptedFor, caveatFor, wordsOf } from './library-limits.ts';
import { type Limits, type NumericParameter, type Side, spacingOf } from './parameter.ts';

/** What the objective itself allows, for the names that it knows. */
export type ModelLimits = (name: string) => Limits | undefined;

export const SIDES = ['low', 'high'] as const;

export const outwardsOf = (side: Side): 1 | -1 => (side === 'high' ? 1 : -1);

/** Most of the way to a limit that is itself invalid, until rounding would land on it. */
const shortOf = (limit: number, bound: number): number =>
  Math.abs(limit - bound) < 1e-9 ? bound : limit - (limit - bound) / 5;

/** Undefined where the name is unknown, or the range already passes its limits and so means something else. */
function limitByName(name: string, parameter: NumericParameter, side: Side): number | undefined {
  const accepted = acceptedFor(name, parameter.type);
  const { low, high, customary } = accepted;
  const end = accepted[side];
  if (!end || parameter.low < (low?.at ?? -Infinity) || parameter.high > (high?.at ?? Infinity))
    return undefined;
  if (customary && side === 'high' && typeof parameter.limits?.[1] === 'number') return undefined;
  if (!end.open || end.at === Infinity) return end.at;
  return end.at === 0 ? parameter.low / 10 : shortOf(end.at, parameter[side]);
}

/** Where the value probably stops making sense, going by the numbers alone. */
function limitByRange({ type, low, high }: NumericParameter, side: Side): number {
  if (side === 'low') {
    if (low < 0) return -Infinity;
    // A range that starts above 0 is usually a count, a size or a rate, for which 0 is invalid.
    return type === 'int' ? Math.min(low, 1) : low / 10;
  }
  if (high <= 0 && low < 0) return high === 0 ? Infinity : high / 10;
  // A whole number from 0 to 1 is a switch.
  if (type === 'int') return low === 0 && high === 1 ? 1 : Infinity;
  if (low < 0 || high >= 1) return Infinity;
  if (high >= 0.99) return shortOf(1, high);
  return low >= 0.3 ? 1 : Infinity;
}

/** Where a bound has to stop, and why, in words that follow "stopped at 1:". */
export interface Stop {
  at: number;
  reason: string;
  /** Whether a limit that the user states would take its place. */
  isGuess?: boolean;
}

/** The limit that the user has given this side. */
const statedLimit = ({ limits }: NumericParameter, side: Side): number | undefined =>
  limits?.[SIDES.indexOf(side)] ?? undefined;

/** Undefined where the user or the model knows better, or where the range shows that the rule is not the user's. */
function caveatOn(
  name: string,
  parameter: NumericParameter,
  side: Side,
  model?: ModelLimits,
): Stop | undefined {
  const caveat = caveatFor(name);
  if (!caveat || model?.(name) || statedLimit(parameter, side) !== undefined) return undefined;
  const at = (caveat.legal ?? [null, parameter.high])[SIDES.indexOf(side)];
  if (at === null || outwardsOf(side) * (parameter[side] - at) > 0) return undefined;
  return { at, reason: caveat.rule, isGuess: true };
}

/** A size grows to at most this many times its planned upper bound. */
const MOST_SIZE = 16;
/** Any range grows to at most this many times its planned width or, on a log scale, its planned high / low. */
const MOST_GROWTH = { linear: 1e3, log: 1e9 };

/** The coordinates of a test function, such as `x` or `y2`. */
const COORDINATE = /^_[a-dxyz]_?\d*$/;
/** Penalties and the like, which may be of any size. */
const MAGNITUDE = /_(reg|regulari[sz]ation|penalty|l1|l2)(_|$)|_(sigma|std|temperature|coef|strength)_?\d*$/;
/** These name a penalty in one library, and a share in the next. */
const GREEK = /_lambda(_|$)|_(alpha|gamma)_?\d*$/;
/** A size given as a power, such as `log2_batch`. */
const EXPONENT = /_(log|log2|log10|exp|exponent|pow|pow2|power|bits)(_|$)/;

/** What the name and the planned range suggest. A share or a size is assumed unless something speaks against it. */
function quantityOf(
  name: string,
  range: NumericParameter,
  model?: ModelLimits,
): 'share' | 'size' | 'magnitude' {
  const { type, low, high, log } = range;
  if (type === 'int') return 'size';
  const isWithinOne = low >= 0 && high <= 1;
  const named = acceptedFor(name, type);
  if (named.high?.at === 1 && !named.customary && isWithinOne) return 'share';
  if (model?.(name) || limitByName(name, range, 'high') !== undefined) return 'magnitude';
  // Nobody ends a range just short of 1 unless 1 is too much.
  if (isWithinOne && high < 1 && (high >= 0.9 || low >= 0.3)) return 'share';
  const words = wordsOf(name);
  if (COORDINATE.test(words) || MAGNITUDE.test(words)) return 'magnitude';
  // A penalty's range starts near 0, and a discount's does not.
  if (GREEK.test(words)) return isWithinOne && low >= 0.05 && !(log && high === 1) ? 'share' : 'magnitude';
  if (log && low <= 1e-3 && high >= 1) return 'magnitude';
  return isWithinOne ? 'share' : 'size';
}

function sizeStop(name: string, { type, low, high }: NumericParameter): Stop {
  const power = type === 'int' && low >= 0 && EXPONENT.exec(wordsOf(name))?.[1];
  if (power) return { at: high + (power === 'log10' ? 1 : 4), reason: 'it may be the exponent of a size' };
  return {
    at: MOST_SIZE * Math.max(high, -low),
    reason: `it may be a size, and a size grows at most ${MOST_SIZE}-fold`,
  };
}

function shareStop(name: string, { type, low, high, log }: NumericParameter, side: Side): Stop | undefined {
  if (side === 'low')
    return log || low === 0 ? undefined : { at: low / 10, reason: 'a share shrinks at most tenfold' };
  if (acceptedFor(name, type).high?.open === false) return undefined;
  // Many shares may not be 1 itself.
  const at = [0.99, 0.999, 0.9999, 0.99999].find((nines) => nines >= tidy(shortOf(1, high))) ?? high;
  return { at, reason: 'it looks like a share, which cannot pass 1' };
}

/** Nobody checks the moves that a run makes by itself, so without a stated limit they stay near the plan. */
function unattendedStops(name: string, planned: NumericParameter, side: Side, model?: ModelLimits): Stop[] {
  const { low, high, log } = planned;
  const room = MOST_GROWTH.linear * (high - low);
  const furthest = log ? [low / MOST_GROWTH.log, high * MOST_GROWTH.log] : [high - room, low + room];
  const grown = log
    ? 'nine orders of magnitude'
    : `to ${formatCount(MOST_GROWTH.linear)} times its planned width`;
  const quantity = quantityOf(name, planned, model);
  return [
    caveatOn(name, planned, side, model),
    quantity === 'size' && side === 'high' ? sizeStop(name, planned) : undefined,
    quantity === 'share' ? shareStop(name, planned, side) : undefined,
    { at: furthest[SIDES.indexOf(side)], reason: `a range grows at most ${grown}` },
  ].flatMap((stop) => (stop ? [{ ...stop, at: tidy(stop.at), isGuess: true }] : []));
}

/**
 * The furthest that one move may take a bound: the nearest of the user's limit, the model's, and what the name
 * says. A limit that the user states replaces every guess, so `[-5, null]` lets it cross 0. A run that moves the
 * bound by itself gives the `planned` range, which the user last wrote.
 */
export function stopOf(
  name: string,
  parameter: NumericParameter,
  side: Side,
  model?: ModelLimits,
  planned?: NumericParameter,
): Stop {
  const [stated, named] = [statedLimit(parameter, side), limitByName(name, parameter, side)];
  const modelled = model?.(name)?.[SIDES.indexOf(side)];
  const stops: Stop[] = [];
  if (stated !== undefined) stops.push({ at: stated, reason: 'that is its limit' });
  if (typeof modelled === 'number') stops.push({ at: modelled, reason: 'the objective goes no further' });
  if (named !== undefined) {
    const isGuess = side === 'high' && acceptedFor(name, parameter.type).customary;
    stops.push({
      at: named,
      reason: isGuess ? 'more is seldom meant' : 'the usual libraries go no further',
      isGuess,
    });
  }
  if (stated === undefined && planned) stops.push(...unattendedStops(name, planned, side, model));
  if (stated === undefined && (side === 'low' || named === undefined))
    stops.push({ at: limitByRange(parameter, side), reason: 'a value beyond may be invalid', isGuess: true });
  const outwards = outwardsOf(side);
  const nearest = stops.reduce((best, stop) => (outwards * stop.at < outwards * best.at ? stop : best));
  return { ...nearest, at: outwards * Math.max(outwards * nearest.at, outwards * parameter[side]) };
}

/** The rule of some library that moving the bound to `value` may break. */
export function ruleAgainst(
  name: string,
  parameter: NumericParameter,
  side: Side,
  value: number,
  model?: ModelLimits,
): string | undefined {
  const stop = caveatOn(name, parameter, side, model);
  return stop && outwardsOf(side) * (value - stop.at) > 0 ? stop.reason : undefined;
}

/** Whether `stopOf` rests on more than a guess from the range. */
export function isLimitKnown(
  name: string,
  parameter: NumericParameter,
  side: Side,
  model?: ModelLimits,
): boolean {
  return (
    statedLimit(parameter, side) !== undefined ||
    model?.(name) !== undefined ||
    limitByName(name, parameter, side) !== undefined
  );
}

/** About twice the range, or ten times further on a log scale. The bound is unchanged at its limit. */
export function widened(
  name: string,
  parameter: NumericParameter,
  side: Side,
  model?: ModelLimits,
  planned?: NumericParameter,
): NumericParameter {
  const { low, high, log } = parameter;
  const [bound, outwards] = [parameter[side], outwardsOf(side)];
  const factor = clamp(high / low, 2, 10);
  const beyond = (reach: number): number => {
    if (!log) return bound + outwards * (high - low) * reach;
    return side === 'high' ? bound * factor * reach : bound / (factor * reach);
  };
  const limit = stopOf(name, parameter, side, model, planned).at;
  if (limit === bound) return parameter;
  const wanted = roundestIn(beyond(0.7), beyond(1.35));
  const stated = parameter.limits?.includes(limit) ? limit : tidy(limit);
  const next = outwards * (limit - wanted) < 0 ? stated : wanted;
  const step = spacingOf(parameter);
  if (step === undefined) return { ...parameter, [side]: next };
  const stepsTo = (value: number): number => Math.floor(Math.abs(value - bound) / step + 1e-9);
  const steps = Math.min(Math.max(stepsTo(next), 1), stepsTo(log ? Math.max(limit, 1) : limit));
  const moved = bound + outwards * steps * step;
  // Rounding to 15 digits cannot fix 0.3 − 3 × 0.1, which should be 0.
  const exact = Math.abs(moved) < step * 1e-9 ? 0 : Number(moved.toPrecision(12));
  return { ...parameter, [side]: Number.isInteger(moved) ? moved : exact };
}
