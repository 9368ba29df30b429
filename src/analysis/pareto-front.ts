import { dominates } from '../core/samplers/tpe/pareto.ts';
import { lexicographic } from '../core/sorted.ts';
import type { Study } from '../core/study/study.ts';
import { isFeasible, signOf } from '../core/study/trial.ts';

/** The numbers of the feasible trials that no other dominates. */
export function paretoFront({ trials, directions }: Pick<Study, 'trials' | 'directions'>): number[] {
  const entries = trials
    .filter(isFeasible)
    .map(({ number, values = [] }) => ({
      number,
      losses: values.map((value, i) => signOf(directions[i]) * value),
    }))
    .sort((a, b) => lexicographic(a.losses, b.losses));
  const front: typeof entries = [];
  for (const entry of entries) {
    // Only an earlier entry can dominate; with two objectives, the latest on the front does if any does.
    const rivals = directions.length <= 2 ? front.slice(-1) : front;
    if (!rivals.some((rival) => dominates(rival.losses, entry.losses))) front.push(entry);
  }
  return front.map(({ number }) => number);
}
