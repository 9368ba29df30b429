import { type ReactNode, useCallback } from 'react';
import { formatParams } from '../../../core/format.ts';
import type { Suggestion } from '../../../core/samplers/definition.ts';
import { isParzen, SAMPLER_DEFAULTS, type SamplerOptions } from '../../../core/samplers/options.ts';
import { SAMPLERS } from '../../../core/samplers/registry.ts';
import type { Figure } from '../../../drawing/plot/figure.ts';
import { cursorOf } from '../../../workspace/documents.ts';
import { ProblemText } from '../../controls/Field.tsx';
import { Plot } from '../../plot/Plot.tsx';
import { useDoc, useExperiment, useMoving, useViewState, useWorkspace } from '../../state/hooks.ts';
import { useLatest } from '../../state/use-latest.ts';
import { useStep } from '../actions.ts';
import { type Drawable, drawable, useAwaitingReplay, useSceneFigure } from '../decision-context.tsx';
import { useMap } from './use-map.ts';

interface SideProps {
  kind: SamplerOptions['kind'];
  /** Undefined where it is the step's own. */
  sampler?: SamplerOptions;
}

interface SidePlotProps extends Pick<SideProps, 'kind'> {
  figure?: Figure;
  suggestion?: Suggestion;
  error?: string;
  stale: boolean;
}

function SidePlot({ kind, figure, suggestion, error, stale }: SidePlotProps): ReactNode {
  return (
    <div className="stack" aria-busy={stale}>
      <h3>{SAMPLERS[kind].name}</h3>
      <ProblemText problem={error} />
      <Plot name={`versus-${kind}`} figure={figure} height={340} />
      <p className="note">
        {figure?.caption} {typeof suggestion === 'object' && `It picks ${formatParams(suggestion, 3)}.`}
      </p>
    </div>
  );
}

function AlongSide({ kind, sampler }: SideProps): ReactNode {
  const workspace = useWorkspace();
  const experiment = useExperiment();
  const cursor = useDoc(cursorOf);
  const [parameter] = useViewState('parameter');
  const ask = useCallback(async (): Promise<Drawable> => {
    const request = { cursor, sampler, parameter, curveKind: 'slice', withoutGhost: true } as const;
    const scene = await workspace.workers.map.about(experiment, async (api) => api.decisionScene(request));
    return drawable(experiment, scene);
  }, [experiment, cursor, sampler, parameter]);
  const paused = useMoving();
  const { data, error, stale } = useLatest(useAwaitingReplay() || paused ? undefined : ask);
  const figure = useSceneFigure(data);
  return (
    <SidePlot kind={kind} figure={figure} suggestion={data?.scene.suggestion} error={error} stale={stale} />
  );
}

function MapSide({ kind, sampler }: SideProps): ReactNode {
  const { scene, ...drawn } = useMap(kind === 'gp' ? 'improvement' : 'ratio', sampler, useMoving());
  return <SidePlot kind={kind} suggestion={scene?.suggestion} {...drawn} />;
}

/** They are far from the pointer, so both wait for the end of a drag. */
export default function VersusSides({ view }: { view: 'along' | 'map' }): ReactNode {
  const { sampler } = useStep().step;
  const Side = view === 'map' ? MapSide : AlongSide;
  const { tpe, gp } = SAMPLER_DEFAULTS;
  return (
    <div className="side-by-side">
      {isParzen(sampler) ? <Side kind={sampler.kind} /> : <Side kind="tpe" sampler={tpe} />}
      <Side kind="gp" sampler={sampler.kind === 'gp' ? undefined : gp} />
    </div>
  );
}
