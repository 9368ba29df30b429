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
  const front: number[] = [];
  let rivals: number[][] = [];
  for (const { number, losses } of entries) {
    // Only an earlier entry can dominate.
    if (rivals.some((rival) => dominates(rival, losses))) continue;
    front.push(number);
    // The first objective no longer counts, so this one stands in for each rival that beats it in no other.
    rivals = rivals.filter((rival) => rival.some((loss, at) => at > 0 && loss < losses[at]));
    rivals.push(losses);
  }
  return front;
}
