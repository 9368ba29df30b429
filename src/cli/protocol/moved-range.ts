// One range of a flexible study: what the code says, with the study's moves applied in their order.

import { InputError } from '../../core/errors.ts';
import { formatNumber } from '../../core/format.ts';
import { clamp } from '../../core/maths.ts';
import { withHighOnGrid } from '../../core/space/lattice.ts';
import {
  type Limits,
  type NumericParameter,
  type Parameter,
  type Side,
  sameRange,
  spacingOf,
} from '../../core/space/parameter.ts';
import { parameterProblem } from '../../core/space/problems.ts';
import { outwardsOf, SIDES } from '../../core/space/reach.ts';
import type { Move, MoveChange } from '../../formats/optuna/flexible-record.ts';
import { covering } from '../../formats/optuna/stretches.ts';
import { quoted } from '../../formats/optuna/wording.ts';
import { type CodeRange, isSameCall } from './code-ranges.ts';

export interface MovedRange extends CodeRange {
  /** What the next trial searches. */
  range: Parameter;
  /** As the user last gave it, in the code or by hand. Widening stays near this. */
  planned: Parameter;
  /** The bounds that the user has drawn in, or that a failure has. Widening leaves them alone. */
  drawnIn: Side[];
}

export const isBeyond = (side: Side, value: number, bound: number): boolean =>
  outwardsOf(side) * (value - bound) > 0;

export const limitOn = (side: Side, limits?: Limits): number | undefined =>
  limits?.[SIDES.indexOf(side)] ?? undefined;

/** Only what a `suggest_*` call can say, and whether the parameter is held for having no effect. */
function bare(range: Parameter): Parameter {
  const idle = range.idle && { idle: true };
  if (range.type === 'categorical') return { type: range.type, choices: range.choices, ...idle };
  const { type, low, high, log, step } = range;
  return { type, low, high, ...(log && { log }), ...(step !== undefined && { step }), ...idle };
}

/** The limits may have been tightened since a bound moved. It comes back by whole steps. */
function withinLimits(range: NumericParameter, limits?: Limits): NumericParameter {
  const step = spacingOf(range);
  const [low, high] = SIDES.map((side) => {
    const [bound, limit] = [range[side], limitOn(side, limits)];
    if (limit === undefined || !isBeyond(side, bound, limit)) return bound;
    if (step === undefined) return limit;
    const steps = Math.ceil(Math.abs(bound - limit) / step - 1e-9);
    return Number((bound - outwardsOf(side) * steps * step).toPrecision(15));
  });
  return { ...range, low, high };
}

/**
 * A change sets only the bounds that it moved, and widening only ever takes one outwards. So moves that were made at
 * the same time all count, in whichever order they are read.
 */
function afterChange(
  moved: MovedRange,
  by: Move['by'],
  { from, to }: MoveChange,
  limits?: Limits,
): MovedRange {
  const { range, planned, follows, drawnIn } = moved;
  if (range.type === 'categorical' || to.type === 'categorical' || from.type === 'categorical')
    return range.type === to.type ? { ...moved, range: to, planned: to } : moved;
  const sides = SIDES.filter((side) => {
    if (follows.includes(side) || to[side] === from[side]) return false;
    if (by === 'rule') return isBeyond(side, to[side], range[side]) && !drawnIn.includes(side);
    // A bound that was to go out may have gone further since the user looked.
    if (by === 'hand') return isBeyond(side, from[side], to[side]) || isBeyond(side, to[side], range[side]);
    return isBeyond(side, range[side], to[side]);
  });
  const [low, high] = SIDES.map((side) => (sides.includes(side) ? to : range)[side]);
  const wanted = by === 'hand' ? (to.idle ? to : { ...to, low, high }) : { ...range, low, high };
  const next = withinLimits(parameterProblem(wanted) ? to : wanted, limits);
  if (parameterProblem(next)) return moved;
  const isHeld = (side: Side): boolean => {
    // A limit that is stated after a failure says how far is safe.
    if (by === 'failure' && to[side] !== from[side]) return limitOn(side, limits) === undefined;
    return sides.includes(side) ? isBeyond(side, from[side], to[side]) : drawnIn.includes(side);
  };
  return {
    ...moved,
    range: bare(withHighOnGrid(next)),
    planned: by === 'hand' ? next : planned,
    drawnIn: SIDES.filter(isHeld),
  };
}

/** A move from before the call was last edited no longer counts: the code wins. */
export function movedRange(call: CodeRange, moves: readonly Move[], limits?: Limits): MovedRange {
  let moved: MovedRange = { ...call, range: call.code, planned: call.code, drawnIn: [] };
  for (const { trial, by, changes } of moves) {
    for (const change of trial > call.editedAt ? changes : []) {
      const follows = [...call.follows, ...change.follows];
      if (change.name === call.name && isSameCall(call.code, change.code, follows))
        moved = afterChange(moved, by, change, limits);
    }
  }
  return moved;
}

export function changeOf(
  { name, code, follows, range }: Pick<MovedRange, 'name' | 'code' | 'follows' | 'range'>,
  to: Parameter,
  from = range,
): MoveChange {
  return { name, code: bare(code), follows, from: bare(from), to: bare(to) };
}

const IN_A_COPY = 'change it in your objective, and go on in a new study or a copy of this one';

/** Optuna has to be able to record the trial, in terms of the parameter's `first` range in the study. */
function refusalOf(first: Parameter, wanted: Parameter, limits?: Limits): string | undefined {
  if (first.type !== wanted.type)
    return `Optuna cannot change a parameter from ${first.type} to ${wanted.type} within a study; ${IN_A_COPY}`;
  if (first.type === 'categorical' || wanted.type === 'categorical') {
    const known = covering(first, wanted);
    return known.type === 'categorical' &&
      first.type === 'categorical' &&
      known.choices.length > first.choices.length
      ? `Optuna takes no new choices within a study; ${IN_A_COPY}`
      : undefined;
  }
  if (first.log && wanted.low <= 0)
    return `Optuna has it on a log scale, which cannot reach 0; keep it above 0, or ${IN_A_COPY}`;
  const passed = SIDES.find((side) => isBeyond(side, wanted[side], limitOn(side, limits) ?? wanted[side]));
  return (
    passed &&
    `${formatNumber(wanted[passed])} is past its limit; loosen limits= in the call of flexible, or stay within it`
  );
}

/** The `wanted` range covers those of all branches. A bound that goes out takes along the branches that reached it. */
function shareOf(
  range: NumericParameter,
  seen: NumericParameter,
  wanted: NumericParameter,
): NumericParameter {
  const [low, high] = SIDES.map((side) =>
    range[side] === seen[side] ? wanted[side] : clamp(range[side], wanted.low, wanted.high),
  );
  const isRescaled = wanted.log !== seen.log || wanted.step !== seen.step;
  return { ...(isRescaled || wanted.idle ? wanted : range), low, high };
}

/** What gives a parameter the `wanted` range, where the user had `seen` that one. It is empty if nothing has to. */
export function changesByHand(
  calls: readonly MovedRange[],
  { first, seen, wanted }: { first: Parameter; seen?: Parameter; wanted: Parameter },
  limits?: Limits,
): MoveChange[] {
  const refuse = (why: string): never => {
    throw new InputError(`cannot move ${quoted(calls[0].name)}: ${why}`);
  };
  const refusal = refusalOf(first, wanted, limits);
  if (refusal) refuse(refusal);
  const before = seen ?? calls.map(({ range }) => range).reduce(covering);
  if (wanted.type === 'categorical' || before.type === 'categorical')
    return calls.filter(({ range }) => !sameRange(range, wanted)).map((call) => changeOf(call, wanted));
  return calls.flatMap((call) => {
    const { range, follows } = call;
    if (range.type === 'categorical') return [];
    const [from, to] = calls.length > 1 ? [range, shareOf(range, before, wanted)] : [before, wanted];
    if (follows.some((side) => to[side] !== from[side]) && (to.idle || isSameCall(from, to, follows)))
      refuse('your objective works that bound out from other parameters; change it there');
    const change = changeOf(call, to, from);
    return sameRange(afterChange(call, 'hand', change, limits).range, range) ? [] : [change];
  });
}
