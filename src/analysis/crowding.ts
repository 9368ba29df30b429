import { quantile } from '../core/maths.ts';
import { own } from '../core/records.ts';
import type { Space } from '../core/space/parameter.ts';
import type { Trial } from '../core/study/trial.ts';
import { shareOf } from './statistics.ts';

const RECENT = 200;

function distance(space: Space, a: Trial, b: Trial): number {
  const gaps = Object.entries(space).map(([name, parameter]) => {
    const [first, second] = [own(a.params, name), own(b.params, name)];
    if (first === second) return 0;
    if (parameter.type === 'categorical' || typeof first !== 'number' || typeof second !== 'number') return 1;
    return shareOf(parameter, first) - shareOf(parameter, second);
  });
  return Math.hypot(...gaps);
}

/** The median distance from a recent trial to the nearest one running beside it, with each range as 1. */
export function crowding(
  trials: readonly Trial[],
  space: Space,
  from: number,
  to: number,
): number | undefined {
  const nearest = trials
    .slice(Math.max(from, to - RECENT), to)
    .flatMap((trial) =>
      trial.pending
        ? Math.min(...trial.pending.slice(-RECENT / 10).map((other) => distance(space, trial, trials[other])))
        : [],
    );
  return nearest.length > 0 ? quantile(Float64Array.from(nearest).sort(), 0.5) : undefined;
}
