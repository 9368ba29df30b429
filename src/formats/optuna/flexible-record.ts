// What `flexible` keeps in an Optuna study: a record for each move, and one on each trial. See docs/formats.md.

import * as z from 'zod/mini';
import { mapValues, own } from '../../core/records.ts';
import { byName } from '../../core/schema/fields.ts';
import { limitsSchema, parameterSchema } from '../../core/schema/step.ts';
import { type Parameter, sameRange } from '../../core/space/parameter.ts';
import { parameterProblem } from '../../core/space/problems.ts';
import { SIDES } from '../../core/space/reach.ts';
import { readRecord, recordReader } from './own-record.ts';
import { type Change, changesBetween, runsOf } from './range-runs.ts';
import { FLEXIBLE_RECORD, type StoredTrial } from './stored-study.ts';
import type { Stretch } from './stretches.ts';

const changeSchema = z.object({
  name: z.string(),
  /** The range in the code. The change holds only while the code has it. */
  code: parameterSchema,
  /** The bounds that the code works out from other parameters. They are neither compared nor moved. */
  follows: z._default(z.array(z.enum(SIDES)), []),
  from: parameterSchema,
  to: parameterSchema,
});

const moveSchema = z.object({
  /** The next trial to begin, when the move was made. It is 0 for the fix with which a copy of a study began. */
  trial: z.int(),
  by: z.enum(['rule', 'hand', 'failure']),
  reason: z.string(),
  changes: z.array(changeSchema),
});

const recordSchema = z.object({
  widen: z.boolean(),
  limits: z._default(byName(limitsSchema), {}),
  /** How many moves the study had when the trial began. */
  moves: z.int(),
  /** The parameters that were drawn before the objective began, and so cannot move. */
  early: z._default(z.array(z.string()), []),
  /** The parameters whose `code` or `searched` range is not the one that Optuna has recorded. */
  ranges: z._default(byName(z.object({ code: parameterSchema, searched: parameterSchema })), {}),
});

export type Move = z.output<typeof moveSchema>;
export type MoveChange = z.output<typeof changeSchema>;
export type FlexibleRecord = z.output<typeof recordSchema>;

export const readMove = (text: unknown): Move | undefined => readRecord(moveSchema, text);

/** In the order that every process agrees on, with a gap for any that cannot be read. */
export function movesIn(records: Iterable<[key: string, text: unknown]>): (Move | undefined)[] {
  const placeOf = (key: string): number => Number(key.split(':')[2]);
  return [...records]
    .sort(([a], [b]) => placeOf(a) - placeOf(b) || (a < b ? -1 : 1))
    .map(([, text]) => readMove(text));
}

export const flexibleRecordOf = recordReader(FLEXIBLE_RECORD, recordSchema);

/** The range that the objective asked for, before any move. */
export function rangeInCode(trial: StoredTrial, name: string): Parameter | undefined {
  const recorded = trial.ranges.get(name);
  return recorded && (own(flexibleRecordOf(trial)?.ranges ?? {}, name)?.code ?? recorded);
}

function withRanges<T extends StoredTrial>(trial: T, rangeOf: (name: string) => Parameter | undefined): T {
  const others = [...trial.ranges].flatMap(([name, recorded]): [string, Parameter][] => {
    const range = rangeOf(name);
    return range && (range.idle || !sameRange(range, recorded)) ? [[name, range]] : [];
  });
  return others.length > 0 ? { ...trial, ranges: new Map([...trial.ranges, ...others]) } : trial;
}

/** Optuna keeps a parameter's first scale and choices for good, so its record may not be what was searched. */
export function asSearched<T extends StoredTrial>(trial: T): T {
  const record = flexibleRecordOf(trial);
  return record ? withRanges(trial, (name) => own(record.ranges, name)?.searched) : trial;
}

/** The trials with the ranges of their steps. A worker that began just ahead of a move counts as having had it. */
export function inMovedRanges<T extends StoredTrial>(trials: readonly T[]): T[] {
  let ahead: FlexibleRecord | undefined;
  return trials.map((stored) => {
    const [trial, record] = [asSearched(stored), flexibleRecordOf(stored)];
    if (record && record.moves >= (ahead?.moves ?? 0)) ahead = record;
    if (!record || record === ahead) return trial;
    return withRanges(trial, (name) => {
      const [moved, code] = [own(ahead?.ranges ?? {}, name), rangeInCode(stored, name)];
      return moved && code && sameRange(moved.code, code) ? moved.searched : undefined;
    });
  });
}

/** Where the trials first show each move. */
export function moveChanges(trials: readonly StoredTrial[]): Change[] {
  let key = 0;
  const known = trials.map((stored, trial) => {
    key = Math.max(key, flexibleRecordOf(stored)?.moves ?? 0);
    return { trial, key };
  });
  return changesBetween(runsOf(known));
}

/** Gives each step the reasons of the moves that began it, and the settings that it ran under. */
export function withMoves(
  stretches: Stretch[],
  records: ReadonlyMap<string, unknown> = new Map(),
): Stretch[] {
  const moves = movesIn(records);
  let shown = 0;
  return stretches.map((stretch, index) => {
    const last = stretch.trials.findLast(flexibleRecordOf);
    const record = last && flexibleRecordOf(last);
    if (!record) return stretch;
    const from = shown;
    shown = stretch.trials.reduce(
      (most, trial) => Math.max(most, flexibleRecordOf(trial)?.moves ?? 0),
      shown,
    );
    // Two workers may have made the same move at once.
    const reasons = new Set(index > 0 ? moves.slice(from, shown).flatMap((move) => move?.reason ?? []) : []);
    const space = mapValues(stretch.space, (range, name) => {
      const limits = own(record.limits, name);
      const limited = limits && range.type !== 'categorical' ? { ...range, limits } : range;
      return parameterProblem(limited) ? range : limited;
    });
    const step = {
      ...stretch.step,
      ...(record.widen && { widen: true }),
      ...(reasons.size > 0 && { widened: [...reasons].join(' ') }),
    };
    return { ...stretch, space, step };
  });
}
