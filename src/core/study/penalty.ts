// Many objectives catch an error and return a far-off constant, such as 1e9, in its place.

import { type Direction, signOf, type Trial } from './trial.ts';

/** A value is far off when its gap to the better results is this many times their spread. */
const FAR_OFF = 10;
/** Fewer results than this may agree, or lie close together, by chance. */
const ENOUGH = 5;

/** A true result can be far off too, but it is seldom repeated exactly, or a round number. Weaker signs need a wider gap. */
function isPenalty(loss: number, repeats: number, better: number, gap: number): boolean {
  if (repeats >= ENOUGH) return true;
  if (better < ENOUGH) return false;
  if (repeats > 1) return gap > 10 * FAR_OFF;
  return gap > 100 * FAR_OFF && (Number(loss.toPrecision(1)) === loss || loss === Number.MAX_VALUE);
}

/** The least loss of one objective that is a penalty, so that it and any worse one stand for a failure. Else Infinity. */
export function leastPenalty(trials: readonly Trial[], direction: Direction, objective = 0): number {
  const complete = trials.filter(({ state }) => state === 'complete');
  const losses = Float64Array.from(complete, ({ values = [] }) => signOf(direction) * values[objective])
    .filter(Number.isFinite)
    .sort();
  let least = Infinity;
  // It goes on past each far-off value, since an objective may have several penalties, or a trial that diverged.
  for (let end = losses.length; end > 0; ) {
    const worst = losses[end - 1];
    const better = losses.indexOf(worst);
    const spread = losses[better - 1] - losses[0];
    const gap = (worst - losses[better - 1]) / spread;
    if (!(spread > 0 && gap > FAR_OFF)) break;
    if (isPenalty(worst, end - better, better, gap)) least = worst;
    end = better;
  }
  return least;
}

/** The complete trials that returned a penalty for any objective. */
export function penalisedAmong(trials: readonly Trial[], directions: readonly Direction[]): Set<Trial> {
  const least = directions.map((direction, objective) => leastPenalty(trials, direction, objective));
  const isPenalised = ({ state, values = [] }: Trial): boolean =>
    state === 'complete' && values.some((value, at) => signOf(directions[at]) * value >= least[at]);
  return new Set(trials.filter(isPenalised));
}
