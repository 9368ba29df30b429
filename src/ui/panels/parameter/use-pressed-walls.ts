import { useCallback } from 'react';
import type { Side } from '../../../core/space/parameter.ts';
import { firstPlotDrawn } from '../../plot/draw.ts';
import { useDoc, useGesture, useRunning, useWorkspace } from '../../state/hooks.ts';
import { useLatest } from '../../state/use-latest.ts';

// The Study view looks for this in larger studies, where it takes too long to do unasked.
const MOST_TRIALS = 500;

/** The walls that the best trials press against, at the end of a study whose last step has run. */
export function usePressedWalls(): { parameter?: string; side: Side }[] | undefined {
  const workspace = useWorkspace();
  const running = useRunning();
  const experiment = useDoc(({ experiment: shown, viewState }) => {
    const atRest = viewState.trial === undefined && shown.trials.at(-1)?.step === shown.steps.length - 1;
    return atRest && !running && shown.trials.length <= MOST_TRIALS ? shown : undefined;
  });
  const { data, stale } = useLatest(
    useCallback(async () => {
      // The question makes the worker fetch the findings' code.
      await firstPlotDrawn;
      return experiment && workspace.workers.map.about(experiment, (api) => api.pressedWalls());
    }, [experiment]),
  );
  const previewing = useGesture(({ preview }) => preview !== undefined);
  return stale || previewing ? undefined : data;
}
