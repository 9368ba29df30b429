import { type ReactNode, useMemo } from 'react';
import type { Axis } from '../../../analysis/axis.ts';
import { parameterNames } from '../../../core/study/study.ts';
import { mapFigure } from '../../../explain/figures.ts';
import { wallOutset } from '../../../explain/map-figure.ts';
import { type MapScene, mapNames } from '../../../explain/map-scene.ts';
import { ProblemText } from '../../controls/Field.tsx';
import { Plot, usePalette } from '../../plot/Plot.tsx';
import { useExperiment, useViewState } from '../../state/hooks.ts';
import { useLiveDecision } from '../decision-context.tsx';
import { panelsOf } from '../forms/form-panels.tsx';
import { Stage } from '../parameter/Stage.tsx';
import { usePressedWalls } from '../parameter/use-pressed-walls.ts';
import { useSteadyAxis } from '../parameter/use-steady-axis.ts';
import { useWallRange, Walls } from '../parameter/Walls.tsx';
import { AxisChoice, LayerChoice } from './MapChoices.tsx';
import { useMapClick, useMapScene } from './use-map.ts';
import './map-stage.css';

/** The parameter that is selected among the ranges is always on the main map, so that its walls can be dragged. */
function useNames(): [string, string] | undefined {
  const experiment = useExperiment();
  const [map] = useViewState('map');
  const [selected = ''] = useViewState('parameter');
  const names = mapNames(experiment, map);
  const isLeftOut = names && !names.includes(selected) && parameterNames(experiment).includes(selected);
  return isLeftOut ? [names[0], selected] : names;
}

/** The map as the main picture, with a wall on each of its four sides. */
export default function MapStage(): ReactNode {
  const palette = usePalette();
  const decision = useLiveDecision();
  const [x, y] = useNames() ?? [];
  const [{ layer } = {}] = useViewState('map');
  const map = useMapScene({ x, y, layer }, undefined, !decision.data, decision.data);
  const stale = decision.stale || (map.stale && decision.data !== undefined);
  const { experiment, scene: asked } = map.data ?? {};
  const steadies = [useSteadyAxis(asked?.axes[0], stale), useSteadyAxis(asked?.axes[1], stale)];
  const [across, up] = steadies.map(({ axis }) => axis);
  const scene = useMemo(
    (): MapScene | undefined => asked && across && up && { ...asked, axes: [across, up] },
    [asked, across, up],
  );
  const figure = useMemo(
    () => experiment && scene && mapFigure(experiment, scene, palette, true),
    [experiment, scene, palette],
  );
  const ranges = [useWallRange(steadies[0], scene), useWallRange(steadies[1], scene)];
  const pressed = usePressedWalls();
  const click = useMapClick(scene);
  const wallsOn = (axis: Axis, side: number): ReactNode =>
    ranges[side] && (
      <Walls
        key={side}
        steady={steadies[side]}
        axis={axis}
        parameter={ranges[side]}
        up={side === 1}
        outset={wallOutset(axis, ranges[side])}
        pressed={pressed?.find(({ parameter }) => parameter === axis.name)?.side}
        stopped={decision.data?.scene.axis.name === axis.name ? decision.data.scene.stopped : undefined}
      />
    );
  const Beneath = decision.data && panelsOf(decision.data.scene).BeneathMap;
  const subtitle = x !== undefined && y !== undefined && (
    <>
      The map of <AxisChoice x={x} y={y} side={0} main /> and <AxisChoice x={x} y={y} side={1} main />
    </>
  );
  return (
    <Stage className="map-stage" label="Map" subtitle={subtitle} view={<LayerChoice scene={scene} />}>
      <ProblemText problem={decision.error ?? map.error} />
      <div className="plot-holder" aria-busy={stale}>
        <Plot name="map" figure={figure} main withoutSave onClickAt={click?.act}>
          {scene?.axes.map(wallsOn)}
        </Plot>
      </div>
      <p className="note">
        {figure?.caption} {click?.hint}
      </p>
      {decision.data && Beneath && <Beneath study={decision.data.experiment} scene={decision.data.scene} />}
    </Stage>
  );
}
