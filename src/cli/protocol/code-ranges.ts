// What an objective's code says of a parameter, going by the ranges that its trials have asked for. A range that
// differs between trials was edited, or belongs to a branch, or is worked out from other parameters.

import { type Parameter, type Side, sameRange, type Value } from '../../core/space/parameter.ts';
import { SIDES } from '../../core/space/reach.ts';
import { numberOf } from '../../core/space/value.ts';
import { flexibleRecordOf, type Move, rangeInCode } from '../../formats/optuna/flexible-record.ts';
import { type Run, runsOf } from '../../formats/optuna/range-runs.ts';
import type { StoredTrial } from '../../formats/optuna/stored-study.ts';
import { covering } from '../../formats/optuna/stretches.ts';
import { ENOUGH_VALUES } from './learnt-space.ts';

/** One `suggest_*` call, as the code now has it. */
export interface CodeRange {
  name: string;
  /** On a side that it `follows`, it covers all that the bound has been. */
  code: Parameter;
  /** The bounds that are worked out from other parameters, as in `suggest_int("m", 1, n)`. */
  follows: Side[];
  /** The first trial since the call was last edited, or -1 if it never was. */
  editedAt: number;
  /** The choices under which the call is made, if the parameter has other ranges under others. */
  branch?: { parent: string; values: Value[] };
}

interface Asked {
  trial: StoredTrial;
  code: Parameter;
}

/** A bound that has changed more often than this was only edited if it held for a `LONG_RUN` of trials. */
const FEW_EDITS = 3;
const LONG_RUN = 10;

const isLabel = (range: Parameter): boolean =>
  range.type === 'categorical' && range.choices.some((choice) => numberOf(choice) === undefined);

/** Whether two calls are the same, but for the bounds that they follow. */
export function isSameCall(a: Parameter, b: Parameter, follows: readonly Side[]): boolean {
  if (a.type === 'categorical' || b.type === 'categorical') return sameRange(a, b);
  return sameRange(a, { ...b, ...Object.fromEntries(follows.map((side) => [side, a[side]])) });
}

/** Whether no other number in the trials accounts for the change between the last two runs. */
function isEdit(name: string, asked: readonly Asked[], runs: readonly Run<unknown>[]): boolean {
  const pair = runs.slice(-2).map(({ first, last }) => asked.slice(first, last + 1));
  if (runs.length > FEW_EDITS + 1 && pair.every(({ length }) => length < LONG_RUN)) return false;
  return [...pair[1][0].trial.ranges].every(([other, range]) => {
    if (other === name || isLabel(range)) return true;
    const [before, after] = pair.map((run) => new Set(run.map(({ trial }) => trial.params.get(other))));
    return Math.max(before.size, after.size) >= ENOUGH_VALUES || [...after].some((one) => before.has(one));
  });
}

function callOf(name: string, all: readonly Asked[]): CodeRange {
  const { code: latest } = all[all.length - 1];
  const isOther = ({ code }: Asked): boolean =>
    code.type === 'categorical' || latest.type === 'categorical'
      ? !sameRange(code, latest)
      : code.type !== latest.type || code.log !== latest.log;
  let start = all.findLastIndex(isOther) + 1;
  const asked = all.slice(start);
  const follows: Side[] = [];
  for (const side of latest.type === 'categorical' ? [] : SIDES) {
    const keyOf = (code: Parameter): unknown => code.type !== 'categorical' && `${code[side]} ${code.step}`;
    const runs = runsOf(asked.map(({ code }, trial) => ({ trial, key: keyOf(code) })));
    if (runs.length > 1 && !isEdit(name, asked, runs)) follows.push(side);
    else start = Math.max(start, all.length - runs[runs.length - 1].length);
  }
  const cover = all.slice(start).reduce((sofar, { code }) => covering(sofar, code), latest);
  const code =
    latest.type === 'categorical' || cover.type === 'categorical'
      ? latest
      : { ...latest, low: cover.low, high: cover.high };
  return { name, code, follows, editedAt: start > 0 ? all[start].trial.number : -1 };
}

const changesIn = (asked: readonly Asked[]): number =>
  asked.filter(({ code }, index) => index > 0 && !sameRange(code, asked[index - 1].code)).length;

function byChoice(asked: readonly Asked[], parent: string): Map<Value, Asked[]> {
  const groups = new Map<Value, Asked[]>();
  for (const one of asked) {
    const value = one.trial.params.get(parent) ?? null;
    if (!groups.has(value)) groups.set(value, []);
    groups.get(value)?.push(one);
  }
  return groups;
}

/** The choice that accounts for most changes of the range, if one does. */
function parentOf(name: string, asked: readonly Asked[]): string | undefined {
  let [parent, fewest]: [string | undefined, number] = [undefined, changesIn(asked) / 2];
  for (const [other, range] of fewest > 0 ? asked[asked.length - 1].trial.ranges : []) {
    if (other === name || !isLabel(range)) continue;
    const left = [...byChoice(asked, other).values()].reduce((sum, group) => sum + changesIn(group), 0);
    if (left < fewest) [parent, fewest] = [other, left];
  }
  return parent;
}

function callsOf(name: string, asked: readonly Asked[]): CodeRange[] {
  const parent = parentOf(name, asked);
  if (parent === undefined) return [callOf(name, asked)];
  const calls: CodeRange[] = [];
  for (const [value, group] of byChoice(asked, parent)) {
    const call = callOf(name, group);
    const same = calls.find(
      ({ code, follows }) => String(follows) === String(call.follows) && isSameCall(code, call.code, follows),
    );
    if (same) same.branch?.values.push(value);
    else calls.push({ ...call, branch: { parent, values: [value] } });
  }
  return calls;
}

/**
 * By parameter, in the order of asking. Once a study is flexible, only its flexible trials speak for the code. Those
 * that were copied into a fixed range do not show that the code has it.
 */
export function codeRanges(trials: readonly StoredTrial[], moves: readonly Move[]): Map<string, CodeRange[]> {
  const copied = moves.filter(({ trial }) => trial === 0).flatMap(({ changes }) => changes);
  const asked = new Map<string, Asked[]>();
  const early = new Set<string>();
  let isFlexible = false;
  for (const trial of trials) {
    const record = flexibleRecordOf(trial);
    if (record) isFlexible = true;
    else if (isFlexible) continue;
    for (const [name, recorded] of trial.ranges) {
      if (record?.early.includes(name)) early.add(name);
      else early.delete(name);
      const code = record
        ? rangeInCode(trial, name)
        : copied.find((change) => change.name === name && sameRange(change.to, recorded))?.code;
      if (!asked.has(name)) asked.set(name, []);
      asked.get(name)?.push({ trial, code: code ?? recorded });
    }
  }
  for (const name of early) asked.delete(name);
  return new Map([...asked].map(([name, all]) => [name, callsOf(name, all)]));
}

export const isOnBranch = ({ branch }: CodeRange, { params }: StoredTrial): boolean =>
  !branch || branch.values.includes(params.get(branch.parent) ?? null);
