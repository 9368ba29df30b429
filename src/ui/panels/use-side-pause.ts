import { useDoc, useGesture } from '../state/hooks.ts';

const MOST_TRIALS_TO_FOLLOW = 300;

/** A small study is followed by every panel. In a large one the plot under the pointer needs all the time. */
function useSidesFollow(): boolean {
  return useDoc(({ experiment }) => experiment.trials.length <= MOST_TRIALS_TO_FOLLOW);
}

export function useSidePause(): boolean {
  const follow = useSidesFollow();
  return useGesture(({ moving }) => moving && !follow);
}
