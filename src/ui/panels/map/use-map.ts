import { useCallback, useMemo } from 'react';
import type { SamplerOptions } from '../../../core/samplers/options.ts';
import type { Figure } from '../../../drawing/plot/figure.ts';
import type { Layer } from '../../../explain/forms.ts';
import { mapFigure } from '../../../explain/map-figure.ts';
import type { MapScene } from '../../../explain/map-scene.ts';
import { factsIn } from '../../../explain/scene.ts';
import { cursorOf } from '../../../workspace/documents.ts';
import { usePalette } from '../../plot/Plot.tsx';
import { useDoc, useWorkspace } from '../../state/hooks.ts';
import { useLatest } from '../../state/use-latest.ts';
import { type Shown, useAwaitingReplay } from '../decision-context.tsx';

export interface DrawnMap {
  scene?: MapScene;
  figure?: Figure;
  error?: string;
  stale: boolean;
}

/** The map of the selected decision, optionally as another sampler would have made it; or of the one `followed`. */
export function useMap(
  layer: Layer | undefined,
  sampler: SamplerOptions | undefined,
  paused: boolean,
  followed?: Shown,
): DrawnMap {
  const workspace = useWorkspace();
  const experiment = useDoc((state) => followed?.experiment ?? state.experiment);
  const cursor = useDoc((state) => followed?.scene.number ?? cursorOf(state));
  const x = useDoc(({ viewState }) => viewState.map?.x);
  const y = useDoc(({ viewState }) => viewState.map?.y);
  const palette = usePalette();
  const ask = useCallback(async (): Promise<Shown<MapScene | undefined>> => {
    const known = followed && factsIn(followed.scene);
    const scene = await workspace.workers.map.about(experiment, (api) =>
      api.mapScene({ cursor, sampler: known?.sampler ?? sampler }, { x, y, layer }, known),
    );
    return { experiment, scene };
  }, [experiment, cursor, sampler, followed, x, y, layer]);
  const { data, error, stale } = useLatest(useAwaitingReplay() || paused ? undefined : ask);
  const figure = useMemo(
    () => data?.scene && mapFigure(data.experiment, data.scene, palette),
    [data, palette],
  );
  return { scene: data?.scene, figure, error, stale };
}
