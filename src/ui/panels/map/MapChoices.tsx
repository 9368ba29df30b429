import { memo, type ReactNode } from 'react';
import { figuresOf } from '../../../explain/figures.ts';
import { layerLabel } from '../../../explain/map-figure.ts';
import type { MapScene } from '../../../explain/map-scene.ts';
import { setViewState } from '../../../workspace/documents.ts';
import { asOptions, Segmented, Select } from '../../controls/choices.tsx';
import { useParameterNames, useViewState, useWorkspace } from '../../state/hooks.ts';

interface AxisProps {
  x: string;
  y: string;
  /** 0 chooses the parameter across, and 1 the one up. */
  side: 0 | 1;
  /** On the stage the choice is part of a sentence, and also selects its parameter. */
  main?: boolean;
}

// It sits out the frames of a gesture.
export const AxisChoice = memo(function AxisChoice({ x, y, side, main }: AxisProps): ReactNode {
  const workspace = useWorkspace();
  const [map] = useViewState('map');
  const names = [x, y];
  const choose = (name: string): void => {
    const [across, up] = names.includes(name) ? [y, x] : names.with(side, name);
    setViewState(workspace, { map: { ...map, x: across, y: up }, ...(main && { parameter: name }) });
  };
  return (
    <Select
      label={side === 0 ? 'Map across' : 'Map up'}
      hideLabel={main}
      value={names[side]}
      options={asOptions(useParameterNames())}
      onChange={choose}
    />
  );
});

export function LayerChoice({ scene }: { scene?: MapScene }): ReactNode {
  const [map, setMap] = useViewState('map');
  if (!scene?.layer || scene.layers.length < 2) return null;
  return (
    <Segmented
      label="What the map shows"
      value={map?.layer && scene.layers.includes(map.layer) ? map.layer : scene.layer}
      options={scene.layers.map((value) => ({ value, label: layerLabel(figuresOf(scene), value) }))}
      onChange={(layer) => setMap({ ...map, layer })}
    />
  );
}

export default function MapChoices({
  names: [x, y],
  scene,
}: {
  names: string[];
  scene?: MapScene;
}): ReactNode {
  return (
    <>
      <LayerChoice scene={scene} />
      <AxisChoice x={x} y={y} side={0} />
      <AxisChoice x={x} y={y} side={1} />
    </>
  );
}
