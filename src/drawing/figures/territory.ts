import { type Axis, coordinate } from '../../analysis/axis.ts';
import type { Parameter } from '../../core/space/parameter.ts';
import type { Span } from '../plot/guides.ts';

/** The stretches of the axis that a parameter covers. A bound that a log axis cannot show lies at its edge. */
export function spansOf(axis: Axis, parameter: Parameter): Span[] {
  const shown = (bound: number): number => (axis.log && bound <= 0 ? axis.low : bound);
  if (parameter.type !== 'categorical') return [[shown(parameter.low), shown(parameter.high)]];
  const half = axis.choices ? 0.5 : 0;
  return parameter.choices
    .flatMap((choice) => coordinate(axis, choice) ?? [])
    .sort((a, b) => a - b)
    .map((at) => axis.rows.find((row) => row.at === at)?.span ?? [at - half, at + half]);
}

/** What is left of `spans` without `removed`. Both are ascending. */
export function subtract(spans: Span[], removed: Span[]): Span[] {
  return spans.flatMap(([start, end]) => {
    const left: Span[] = [];
    let from = start;
    for (const [low, high] of removed) {
      if (Math.min(low, end) > from) left.push([from, Math.min(low, end)]);
      from = Math.max(from, high);
    }
    return end > from ? [...left, [from, end] satisfies Span] : left;
  });
}
