import { ChevronDown } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { mapNames } from '../../../explain/map-scene.ts';
import { ProblemText } from '../../controls/Field.tsx';
import { Loading, lazy } from '../../controls/Lazy.tsx';
import { Actions, Popover } from '../../controls/Popover.tsx';
import { Plot, saveItems } from '../../plot/Plot.tsx';
import { useDoc, useExperiment, useGesture } from '../../state/hooks.ts';
import { useDecision, useSidePause } from '../decision-context.tsx';
import { useMap, useMapClick } from './use-map.ts';
import './map.css';

const MapStage = lazy(() => import('./MapStage.tsx'));
const MapChoices = lazy(() => import('./MapChoices.tsx'), Loading);

function SideMap(): ReactNode {
  const panel = useRef<HTMLElement>(null);
  const experiment = useExperiment();
  const { map, whatIf } = useDoc((state) => state.viewState);
  const paused = useSidePause();
  // In a gesture the map follows the decision on show, so that none is worked out twice.
  const decision = useDecision().data;
  const followed = useGesture(({ moving }) => moving && !paused) ? decision : undefined;
  const { scene, figure, label, error, stale } = useMap(map?.layer, whatIf, paused, followed);
  const click = useMapClick(scene);
  const names = mapNames(experiment, map);
  if (!names) return null;
  const title = `Map: ${names.join(' and ')}`;
  const face = (
    <>
      <span className="visually-hidden">Map options: </span>
      {label ?? 'trials'} <ChevronDown size={14} />
    </>
  );
  return (
    <section ref={panel} className="panel map-panel" aria-label="Map">
      <div className="map-title">
        <h2 className="eyebrow" title={title}>
          {title}
        </h2>
        <Popover className="quiet" face={face} label="Map options" side="top">
          <MapChoices names={names} scene={scene} />
          <Actions items={saveItems(() => panel.current?.querySelector('[data-plot]'))} />
        </Popover>
      </div>
      <ProblemText problem={error} />
      <div className="plot-holder" aria-busy={stale}>
        <Plot name="map" figure={figure} withoutSave onClickAt={click?.act} />
      </div>
      <p className="note">
        {figure?.caption} {click?.hint}
      </p>
    </section>
  );
}

/** The `main` map takes the stage; otherwise it is the second picture. */
export function MapPanel({ main = false }: { main?: boolean }): ReactNode {
  return main ? <MapStage /> : <SideMap />;
}
