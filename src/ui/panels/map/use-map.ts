import { useCallback, useMemo } from 'react';
import type { SamplerOptions } from '../../../core/samplers/options.ts';
import type { Figure } from '../../../drawing/plot/figure.ts';
import type { Layer, MapChoice } from '../../../explain/forms.ts';
import { layerLabel, mapFigureWith } from '../../../explain/map-figure.ts';
import type { MapScene } from '../../../explain/map-scene.ts';
import { factsIn } from '../../../explain/scene.ts';
import { cursorOf } from '../../../workspace/documents.ts';
import type { Point } from '../../plot/geometry.ts';
import { usePalette } from '../../plot/Plot.tsx';
import { useDoc, useViewState, useWorkspace } from '../../state/hooks.ts';
import { type Answer, useLatest } from '../../state/use-latest.ts';
import { type Drawable, drawable, type Shown, useAwaitingReplay } from '../decision-context.tsx';
import { panelsOf } from '../forms/form-panels.tsx';

/** The map of the selected decision, optionally as another sampler would have made it; or of the one `followed`. */
export function useMapScene(
  { x, y, layer }: MapChoice,
  sampler: SamplerOptions | undefined,
  paused: boolean,
  followed?: Shown,
): Answer<Drawable<MapScene | undefined>> {
  const workspace = useWorkspace();
  const experiment = useDoc((state) => followed?.experiment ?? state.experiment);
  const cursor = useDoc((state) => followed?.scene.number ?? cursorOf(state));
  const ask = useCallback(async (): Promise<Drawable<MapScene | undefined>> => {
    const known = followed && factsIn(followed.scene);
    const scene = await workspace.workers.map.about(experiment, (api) =>
      api.mapScene({ cursor, sampler: known?.sampler ?? sampler }, { x, y, layer }, known),
    );
    return drawable(experiment, scene);
  }, [experiment, cursor, sampler, followed, x, y, layer]);
  return useLatest(useAwaitingReplay() || paused ? undefined : ask);
}

export interface DrawnMap {
  scene?: MapScene;
  figure?: Figure;
  /** What its layer is called. */
  label?: string;
  error?: string;
  stale: boolean;
}

/** That map with its figure, on the axes that the user chose. */
export function useMap(
  layer: Layer | undefined,
  sampler: SamplerOptions | undefined,
  paused: boolean,
  followed?: Shown,
): DrawnMap {
  const [map] = useViewState('map');
  const palette = usePalette();
  const { data, error, stale } = useMapScene({ ...map, layer }, sampler, paused, followed);
  const figure = useMemo(
    () => data?.scene && mapFigureWith(data.figures, data.experiment, data.scene, palette),
    [data, palette],
  );
  const label = data?.scene?.layer && layerLabel(data.figures, data.scene.layer);
  return { scene: data?.scene, figure, label, error, stale };
}

/** What a click on the map does, under a form that has a use for one. */
export function useMapClick(scene?: MapScene): { hint: string; act(point: Point): void } | undefined {
  const workspace = useWorkspace();
  const [embed] = useViewState('embed');
  const click = scene && !embed ? panelsOf(scene).mapClick : undefined;
  return scene && click && { hint: click.hint, act: (point) => click.act(workspace, scene, point) };
}
