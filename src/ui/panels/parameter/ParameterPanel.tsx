import { memo, type ReactNode, useMemo } from 'react';
import { formatCount } from '../../../core/format.ts';
import { own } from '../../../core/records.ts';
import type { Figure } from '../../../drawing/plot/figure.ts';
import { figuresOf, sceneCaption } from '../../../explain/figures.ts';
import type { DecisionScene } from '../../../explain/forms.ts';
import { stepInView } from '../../../workspace/documents.ts';
import { asOptions, Segmented, Select } from '../../controls/choices.tsx';
import { Explained } from '../../controls/Explained.tsx';
import { ProblemText } from '../../controls/Field.tsx';
import { Panel } from '../../controls/Panel.tsx';
import { Legend, Plot } from '../../plot/Plot.tsx';
import { useParameterNames, useRunning, useViewed, useViewState } from '../../state/hooks.ts';
import { useLiveDecision, useSceneFigure } from '../decision-context.tsx';
import { panelsOf } from '../forms/form-panels.tsx';
import { usePressedWalls } from './use-pressed-walls.ts';
import { useSteadyAxis } from './use-steady-axis.ts';
import { Walls } from './Walls.tsx';
import './parameter.css';

// Plotly takes about 1 ms for every 20 markers, each time that a run brings new trials.
const DOTS_IN_A_RUN = 45;

/** Held walls draw their own lines, which never wait for the refit. */
function withoutBounds(figure: Figure): Figure {
  const shapes = figure.layout.shapes?.filter(({ name }) => name !== 'bound');
  return { ...figure, layout: { ...figure.layout, shapes } };
}

function Counts({ scene }: { scene: DecisionScene }): ReactNode {
  const setAside = scene.excluded.filter(({ reason }) => reason.status === 'out-of-range').length;
  const others = scene.roles.length - scene.used - setAside;
  return (
    <p className="counts" aria-live="polite">
      <strong>{formatCount(scene.used)}</strong> used, <strong>{formatCount(scene.outOfRange)}</strong>
      {setAside === 0 && scene.outOfRange > 0 && ' of them'} out of range
      {others > 0 && `, ${formatCount(others)} left out`}
    </p>
  );
}

// It sits out the frames of a gesture.
const ParameterChoice = memo(function ParameterChoice({ drawn }: { drawn: string }): ReactNode {
  const names = useParameterNames();
  // The choice shows at once; in a large study the plot takes a moment to follow.
  const [chosen, choose] = useViewState('parameter');
  const value = names.find((name) => name === chosen) ?? drawn;
  const choice = { label: 'Parameter to draw', value, options: asOptions(names), onChange: choose };
  return names.length <= 4 && names.join('').length <= 28 ? (
    <Segmented {...choice} />
  ) : (
    <Select {...choice} hideLabel />
  );
});

/** As the `side` picture it is small, and leaves the walls and the tools to the map. */
export function ParameterPanel({ side = false }: { side?: boolean }): ReactNode {
  const { data, error, stale } = useLiveDecision();
  const [embed] = useViewState('embed');
  const running = useRunning();
  const steady = useSteadyAxis(data?.scene.axis, stale);
  const { axis, pulled } = steady;
  // Walls follow a scrub from step to step. One that is dragged keeps its own place.
  const step = useViewed(stepInView, !pulled);

  const scene = useMemo(() => data && axis && { ...data.scene, axis }, [data, axis]);
  const figure = useSceneFigure(data?.experiment, scene, running ? DOTS_IN_A_RUN : undefined);
  const plotted = useMemo(() => (figure && pulled ? withoutBounds(figure) : figure), [figure, pulled]);
  const pressed = usePressedWalls()?.find(({ parameter }) => parameter === scene?.axis.name)?.side;
  // The handles follow the store, which is ahead of the scene after an edit; only `around` needs working out.
  const declared = scene && own(step.space, scene.axis.name);
  const parameter =
    declared?.type !== 'categorical' && declared?.around !== undefined && scene
      ? own(scene.space, scene.axis.name)
      : declared;
  const { Handles, Tools } = scene && !side ? panelsOf(scene) : {};

  return (
    <Panel
      className={side ? 'parameter-side' : 'parameter-panel'}
      title={figuresOf(scene ?? { form: 'parzen' }).title}
      actions={
        scene && (
          <>
            <ParameterChoice drawn={scene.axis.name} />
            <Counts scene={scene} />
          </>
        )
      }
    >
      <ProblemText problem={error} />
      <div className="plot-holder" aria-busy={stale}>
        <Plot name="densities" figure={plotted} main={!side}>
          {data && scene && figure && Handles && (
            <Handles study={data.experiment} scene={scene} figure={figure} />
          )}
          {!embed &&
            !side &&
            scene &&
            parameter &&
            parameter.type !== 'categorical' &&
            !scene.axis.choices && (
              <Walls steady={steady} axis={scene.axis} parameter={parameter} pressed={pressed} />
            )}
        </Plot>
      </div>
      {figure && <Legend entries={figure.legend} />}
      {data && scene && (
        <>
          <div className="plot-tools">{Tools && <Tools study={data.experiment} scene={scene} />}</div>
          <p className="note caption">
            <Explained text={sceneCaption(data.experiment, scene)} />
          </p>
        </>
      )}
    </Panel>
  );
}
