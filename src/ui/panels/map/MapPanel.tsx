import { memo, type ReactNode } from 'react';
import { layerLabel } from '../../../explain/map-figure.ts';
import { mapNames } from '../../../explain/map-scene.ts';
import { setViewState } from '../../../workspace/documents.ts';
import { asOptions, Segmented, Select } from '../../controls/choices.tsx';
import { ProblemText } from '../../controls/Field.tsx';
import { Panel } from '../../controls/Panel.tsx';
import { Legend, Plot } from '../../plot/Plot.tsx';
import {
  useDoc,
  useExperiment,
  useGesture,
  useParameterNames,
  useViewState,
  useWorkspace,
} from '../../state/hooks.ts';
import { useDecision, useSidePause } from '../decision-context.tsx';
import { panelsOf } from '../forms/form-panels.tsx';
import { useMap } from './use-map.ts';
import './map.css';

// It sits out the frames of a gesture.
const AxisChoice = memo(function AxisChoice({ x, y }: { x: string; y: string }): ReactNode {
  const [map, setMap] = useViewState('map');
  const options = asOptions(useParameterNames());
  if (options.length <= 2) return null;
  return (
    <div className="map-axes">
      <Select
        label="Map across"
        hideLabel
        value={x}
        options={options}
        onChange={(name) => setMap({ ...map, x: name, y: name === y ? x : y })}
      />
      ×
      <Select
        label="Map up"
        hideLabel
        value={y}
        options={options}
        onChange={(name) => setMap({ ...map, x: name === x ? y : x, y: name })}
      />
    </div>
  );
});

/** The `main` map takes the stage; otherwise it is the second picture. */
export function MapPanel({ main = false }: { main?: boolean }): ReactNode {
  const workspace = useWorkspace();
  const experiment = useExperiment();
  const { map, embed, whatIf } = useDoc((state) => state.viewState);
  const paused = useSidePause();
  // In a gesture the map follows the decision on show, so that none is worked out twice.
  const decision = useDecision().data;
  const followed = useGesture(({ moving }) => moving && !paused) ? decision : undefined;
  const { scene, figure, error, stale } = useMap(map?.layer, whatIf, paused, followed);
  const names = mapNames(experiment, map);
  if (!names) return null;
  const [x, y] = names;
  const click = scene && !embed ? panelsOf(scene).mapClick : undefined;
  return (
    <Panel
      className="map-panel"
      title="Map"
      actions={
        <>
          <AxisChoice x={x} y={y} />
          {scene?.layer && scene.layers.length > 1 && (
            <Segmented
              label="What the map shows"
              value={map?.layer && scene.layers.includes(map.layer) ? map.layer : scene.layer}
              options={scene.layers.map((value) => ({ value, label: layerLabel(scene, value) }))}
              onChange={(layer) => setViewState(workspace, { map: { ...map, layer } })}
            />
          )}
        </>
      }
    >
      <ProblemText problem={error} />
      <div className="plot-holder" aria-busy={stale}>
        <Plot
          name="map"
          main={main}
          figure={figure}
          onClickAt={scene && click && ((point) => click.act(workspace, scene, point))}
        />
      </div>
      <Legend entries={figure?.legend} />
      {figure && (
        <p className="note">
          {figure.caption} {click?.hint}
        </p>
      )}
    </Panel>
  );
}
