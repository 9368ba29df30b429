import { memo, type ReactNode } from 'react';
import { type Axis, valueNear } from '../../../analysis/axis.ts';
import { own } from '../../../core/records.ts';
import { latticeOf } from '../../../core/space/lattice.ts';
import type { Value } from '../../../core/space/parameter.ts';
import { parameterNames } from '../../../core/study/study.ts';
import { LAYER_NAMES } from '../../../explain/map-figure.ts';
import { type MapChoice, type MapScene, mapNames } from '../../../explain/map-scene.ts';
import { setPlace } from '../../../workspace/documents.ts';
import { notify } from '../../../workspace/notices.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { ProblemText } from '../../controls/Field.tsx';
import { Panel } from '../../controls/Panel.tsx';
import { Segmented } from '../../controls/Segmented.tsx';
import { asOptions, Select } from '../../controls/Select.tsx';
import type { Point } from '../../plot/geometry.ts';
import { Legend } from '../../plot/Legend.tsx';
import { Plot } from '../../plot/Plot.tsx';
import { useDoc, useGesture, useWorkspace } from '../../state/hooks.ts';
import { rerunStep } from '../actions.ts';
import { useDecision } from '../decision-context.tsx';
import { useSidePause } from '../use-side-pause.ts';
import { useMap } from './use-map.ts';
import './map.css';

function choose(workspace: Workspace, change: MapChoice): void {
  setPlace(workspace, { map: { ...workspace.doc.getState().place.map, ...change } });
}

/** Starts the climb again from the grid point nearest to a click. Its other parameters start as they did. */
function startAt(workspace: Workspace, { axes, space, climb }: MapScene, click: Point): void {
  const nearest = (axis: Axis, at: number): [string, Value][] => {
    const parameter = own(space, axis.name);
    const lattice = parameter && latticeOf(parameter);
    const index = lattice?.nearest(valueNear(axis, at)) ?? -1;
    return lattice && index >= 0 ? [[axis.name, lattice.at(index)]] : [];
  };
  const others = Object.entries(climb?.path.at(0)?.params ?? {}).filter(([name]) =>
    Object.hasOwn(space, name),
  );
  const start = Object.fromEntries([...others, ...nearest(axes[0], click.x), ...nearest(axes[1], click.y)]);
  const problem = rerunStep(workspace, (step) => ({ ...step, sampler: { kind: 'hill-climb', start } }));
  if (problem) notify(workspace, problem, { tone: 'error' });
}

// It sits out the frames of a gesture.
const AxisChoice = memo(function AxisChoice({ x, y }: { x: string; y: string }): ReactNode {
  const workspace = useWorkspace();
  const options = asOptions(parameterNames(useDoc((state) => state.experiment)));
  if (options.length <= 2) return null;
  return (
    <div className="map-axes">
      <Select
        label="Map across"
        hideLabel
        value={x}
        options={options}
        onChange={(name) => choose(workspace, { x: name, y: name === y ? x : y })}
      />
      ×
      <Select
        label="Map up"
        hideLabel
        value={y}
        options={options}
        onChange={(name) => choose(workspace, { x: name === x ? y : x, y: name })}
      />
    </div>
  );
});

export function MapPanel(): ReactNode {
  const workspace = useWorkspace();
  const experiment = useDoc((state) => state.experiment);
  const { map, embed, whatIf } = useDoc((state) => state.place);
  const paused = useSidePause();
  // In a gesture the map follows the decision on show, so that none is worked out twice.
  const decision = useDecision().data;
  const followed = useGesture(({ moving }) => moving && !paused) ? decision : undefined;
  const { scene, figure, error, stale } = useMap(map?.layer, whatIf, paused, followed);
  const names = mapNames(experiment, map);
  if (!names) return null;
  const [x, y] = names;
  const climbing = scene?.climb && !embed ? scene : undefined;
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
              options={scene.layers.map((value) => ({ value, label: LAYER_NAMES[value] }))}
              onChange={(layer) => choose(workspace, { layer })}
            />
          )}
        </>
      }
    >
      <ProblemText problem={error} />
      <div className="plot-holder" aria-busy={stale}>
        <Plot
          name="map"
          figure={figure}
          onClickAt={climbing && ((click) => startAt(workspace, climbing, click))}
        />
      </div>
      <Legend entries={figure?.legend} />
      {figure && (
        <p className="note">
          {figure.caption} {climbing && 'Click to choose the start.'}
        </p>
      )}
    </Panel>
  );
}
