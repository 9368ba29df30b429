import { contains, idleValueOf, type Parameter, sameRange } from '../space/parameter.ts';
import { numberOf } from '../space/value.ts';
import { asDeclared } from '../study/floats.ts';
import type { Study } from '../study/study.ts';
import { valueIn } from './history.ts';
import type { Slot, Stage } from './stage.ts';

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
