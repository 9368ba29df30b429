import { createContext, type ReactNode, use, useCallback, useMemo, useState } from 'react';
import type { Figure } from '../../drawing/plot/figure.ts';
import { withRanges } from '../../drawing/plot/ranges.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import type { AnyFigures } from '../../explain/figure-parts.ts';
import type { DecisionScene } from '../../explain/forms.ts';
import { PARZEN_FIGURES } from '../../explain/parzen/figure.ts';
import type { FormName } from '../../explain/scene.ts';
import { cursorOf } from '../../workspace/documents.ts';
import { usePalette } from '../plot/Plot.tsx';
import {
  useDoc,
  useGesture,
  usePointer,
  useRunning,
  useViewed,
  useViewState,
  useWorkspace,
} from '../state/hooks.ts';
import { type Answer, useLatest } from '../state/use-latest.ts';

const MOST_TRIALS_TO_FOLLOW = 300;

/** A small study is followed by every panel. In a large one the plot under the pointer needs all the time. */
export function useSidePause(): boolean {
  const isLarge = useDoc(({ experiment }) => experiment.trials.length > MOST_TRIALS_TO_FOLLOW);
  return useGesture(({ moving }) => moving && isLarge);
}

/** A scene with the experiment it was worked out from, which may be a moment older than the store's. */
export interface Shown<Scene = DecisionScene> {
  experiment: Experiment;
  scene: Scene;
}

/** The same, with the figures that draw the scene's form. */
export interface Drawable<Scene = DecisionScene> extends Shown<Scene> {
  figures: AnyFigures;
}

/** The first plot is TPE's, so the other forms' figures are fetched with their first scene. */
export async function drawable<Scene extends { form: FormName } | undefined>(
  experiment: Experiment,
  scene: Scene,
): Promise<Drawable<Scene>> {
  if (!scene || scene.form === 'parzen') return { experiment, scene, figures: PARZEN_FIGURES };
  const { figuresOf } = await import('../../explain/figures.ts');
  return { experiment, scene, figures: figuresOf(scene) };
}

const LiveContext = createContext<Answer<Drawable>>({ stale: true });
const DecisionContext = createContext<Answer<Drawable>>({ stale: true });

/** True while a replay has yet to deliver; the old study then stays on screen in place of an empty one. */
export function useAwaitingReplay(): boolean {
  const running = useRunning();
  return useDoc(({ experiment }) => running && experiment.trials.length === 0);
}

/** Keeps the selected decision explained, for the panels inside it. */
export function DecisionProvider({ children }: { children: ReactNode }): ReactNode {
  const workspace = useWorkspace();
  const experiment = useViewed((viewed) => viewed.experiment);
  const cursor = useViewed(cursorOf);
  const [parameter] = useViewState('parameter');
  const [curveKind = 'marginal'] = useViewState('curves');
  const [phase] = useViewState('phase');
  const [byRank] = useViewState('byRank');
  const sampler = useViewed(({ viewState }) => viewState.whatIf);
  const kernels = usePointer(({ trial }) => (phase === 'fit' ? ('all' as const) : trial));
  const ask = useCallback(async (): Promise<Drawable> => {
    const request = { cursor, sampler, parameter, curveKind, kernels, upTo: phase, byRank };
    const scene = await workspace.workers.decision.about(experiment, async (api) =>
      api.decisionScene(request),
    );
    return drawable(experiment, scene);
  }, [experiment, cursor, sampler, parameter, curveKind, kernels, phase, byRank]);
  const { data, error, stale } = useLatest(useAwaitingReplay() ? undefined : ask);
  const live = useMemo(() => ({ data, error, stale }), [data, error, stale]);
  const [kept, setKept] = useState(live);
  const paused = useSidePause();
  if (!paused && kept !== live) setKept(live);
  return (
    <LiveContext value={live}>
      <DecisionContext value={kept}>{children}</DecisionContext>
    </LiveContext>
  );
}

/** In a large study it waits for the end of a gesture. */
export const useDecision = (): Answer<Drawable> => use(DecisionContext);

/** For the plot under the pointer, which follows every gesture. */
export const useLiveDecision = (): Answer<Drawable> => use(LiveContext);

/** A decision along one parameter. */
export function useSceneFigure(decision?: Drawable, mostDots?: number): Figure | undefined {
  const palette = usePalette();
  return useMemo(
    () =>
      decision && withRanges(decision.figures.along(decision.experiment, decision.scene, palette, mostDots)),
    [decision, palette, mostDots],
  );
}
