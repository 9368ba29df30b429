import { own } from '../records.ts';
import {
  contains,
  idleValueOf,
  isActive,
  type Parameter,
  type Params,
  sameRange,
  type Value,
} from '../space/parameter.ts';
import { numberOf } from '../space/value.ts';
import { asDeclared } from '../study/floats.ts';
import type { Study } from '../study/study.ts';
import type { Trial } from '../study/trial.ts';
import type { Slot, Stage } from './stage.ts';

/** How a trial stands to a step. It depends only on the trial's step and parameters, so it never changes. */
export type Standing =
  /** `params` has the step's active parameters, with defaults filled in where the trial predates them. */
  | { status: 'usable'; params: Params }
  /** In the history, but `name` lies outside the current range, or has no value at all. */
  | { status: 'out-of-range'; name: string; value: Value | undefined }
  /** Not in the history: `name` differs from the value that the step holds. */
  | { status: 'held-differs'; name: string; value: Value | undefined }
  /** Not in the history: the step forgets earlier steps. */
  | { status: 'forgotten' }
  /** Not in the history of one trial, whose fixed values it lies far from. */
  | { status: 'far' };

/** A trial from before a parameter was introduced has that parameter's default. */
export function valueIn(trial: Trial, name: string, defaults: Params): Value | undefined {
  const value = own(trial.params, name);
  return value === undefined ? own(defaults, name) : value;
}

/** True of nearly every trial, whose parameters then need no copy. */
function fitsAsItIs({ slots }: Stage, params: Params): boolean {
  for (const slot of slots) {
    // What an object inherits is no value, and so fits nothing.
    const value = params[slot.name];
    if (slot.when || ('held' in slot ? value !== slot.held : !contains(slot.parameter, value))) return false;
  }
  return Object.keys(params).length === slots.length;
}

export function standingOf(stage: Stage, trial: Trial): Standing {
  if (stage.step.history === 'step' && (trial.step < stage.origin || trial.step > stage.index))
    return { status: 'forgotten' };
  if (stage.far?.has(trial.number)) return { status: 'far' };
  if (fitsAsItIs(stage, trial.params)) return { status: 'usable', params: trial.params };
  const entries: [string, Value][] = [];
  let outside: Standing | undefined;
  for (const slot of stage.slots) {
    if (slot.when && !isActive(slot.when, entries)) continue;
    const { name } = slot;
    const idle = 'held' in slot ? undefined : idleValueOf(slot.parameter);
    const found = idle === undefined ? valueIn(trial, name, stage.defaults) : idle;
    const value = found === undefined ? found : stage.restate(name, found);
    if ('held' in slot) {
      // An imported step may simply have dropped a parameter; a trial without it cannot disagree about it.
      if (value !== undefined && value !== slot.held) return { status: 'held-differs', name, value };
    } else if (!contains(slot.parameter, value)) {
      outside ??= { status: 'out-of-range', name, value };
    }
    if (value !== undefined) entries.push([name, value]);
  }
  return outside ?? { status: 'usable', params: Object.fromEntries(entries) };
}

/** The same for two trials exactly when their tuned parameters are. */
export function pointKey(stage: Stage, params: Params): string {
  return JSON.stringify(
    stage.slots.map((slot) => ('held' in slot || !Object.hasOwn(params, slot.name) ? [] : params[slot.name])),
  );
}

/** The lowest and highest number that a parameter has had in the first `read` trials. */
interface Span {
  read: number;
  low: number;
  high: number;
}

/** Follows one run from step to step. */
export class Continuity {
  private readonly spans = new Map<string, Span>();

  constructor(private readonly study: Study) {}

  /**
   * Whether every trial stands to one step as it does to the other, as after most widenings. What has been worked
   * out from their standings then still holds, and the later step need not read them all again.
   */
  keepsStandings(before: Stage, after: Stage): boolean {
    return (
      before.step.history === 'all' &&
      after.step.history === 'all' &&
      before.slots.length === after.slots.length &&
      before.slots.every((slot, index) => this.judgeAlike(slot, after.slots[index]))
    );
  }

  private judgeAlike(a: Slot, b: Slot): boolean {
    if (a.name !== b.name || JSON.stringify(a.when) !== JSON.stringify(b.when)) return false;
    if ('held' in a || 'held' in b) return 'held' in a && 'held' in b && a.held === b.held;
    if (idleValueOf(a.parameter) !== idleValueOf(b.parameter)) return false;
    if (sameRange(a.parameter, b.parameter)) return true;
    const { low, high } = this.spanOf(a.name);
    const holdsAll = (range: Parameter): boolean =>
      range.type !== 'categorical' && range.low <= low && high <= range.high;
    if (holdsAll(a.parameter) && holdsAll(b.parameter)) return true;
    return this.study.trials.every((trial) => {
      const value = valueIn(trial, a.name, this.study.defaults);
      // A step may restate a whole float, and then `contains` does not tell how the trial stands.
      const isRestated =
        value !== undefined && [a, b].some(({ parameter }) => asDeclared(parameter, value) !== value);
      return !isRestated && contains(a.parameter, value) === contains(b.parameter, value);
    });
  }

  private spanOf(name: string): Span {
    const { trials, defaults } = this.study;
    const span = this.spans.get(name) ?? { read: 0, low: Infinity, high: -Infinity };
    this.spans.set(name, span);
    for (; span.read < trials.length; span.read++) {
      const value = numberOf(valueIn(trials[span.read], name, defaults));
      if (value === undefined) continue;
      span.low = Math.min(span.low, value);
      span.high = Math.max(span.high, value);
    }
    return span;
  }
}
