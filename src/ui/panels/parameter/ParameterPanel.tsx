import { memo, type ReactNode, useMemo } from 'react';
import type { Figure } from '../../../drawing/plot/figure.ts';
import { sceneCaption } from '../../../explain/figure-parts.ts';
import { PARZEN_FIGURES } from '../../../explain/parzen/figure.ts';
import { asOptions, Select } from '../../controls/choices.tsx';
import { ProblemText } from '../../controls/Field.tsx';
import { Plot } from '../../plot/Plot.tsx';
import { useParameterNames, useRunning, useViewState } from '../../state/hooks.ts';
import { useLiveDecision, useSceneFigure } from '../decision-context.tsx';
import { panelsOf } from '../forms/form-panels.tsx';
import { Stage } from './Stage.tsx';
import { usePressedWalls } from './use-pressed-walls.ts';
import { useSteadyAxis } from './use-steady-axis.ts';
import { useWallRange, Walls } from './Walls.tsx';

// Plotly takes about 1 ms for every 20 markers, each time that a run brings new trials.
const DOTS_IN_A_RUN = 45;

/** Held walls draw their own lines, which never wait for the refit. The figure's stay, unseen, for labels to avoid. */
function withoutBounds(figure: Figure): Figure {
  const shapes = figure.layout.shapes?.map((shape) =>
    shape.name === 'bound' ? { ...shape, opacity: 0 } : shape,
  );
  return { ...figure, layout: { ...figure.layout, shapes } };
}

// It sits out the frames of a gesture.
const ParameterChoice = memo(function ParameterChoice({ drawn }: { drawn: string }): ReactNode {
  const names = useParameterNames();
  // The choice shows at once; in a large study the plot takes a moment to follow.
  const [chosen, choose] = useViewState('parameter');
  const value = names.find((name) => name === chosen) ?? drawn;
  if (names.length < 2) return <strong>{value}</strong>;
  return (
    <Select label="Parameter to draw" hideLabel value={value} options={asOptions(names)} onChange={choose} />
  );
});

/** As the `side` picture it is small, and leaves the walls and the tools to the map. */
export function ParameterPanel({ side = false }: { side?: boolean }): ReactNode {
  const { data, error, stale } = useLiveDecision();
  const running = useRunning();
  const steady = useSteadyAxis(data?.scene.axis, stale);
  const { axis, pulled } = steady;

  const decision = useMemo(() => data && axis && { ...data, scene: { ...data.scene, axis } }, [data, axis]);
  const scene = decision?.scene;
  const figure = useSceneFigure(decision, running ? DOTS_IN_A_RUN : undefined);
  const plotted = useMemo(() => (figure && pulled ? withoutBounds(figure) : figure), [figure, pulled]);
  const pressed = usePressedWalls()?.find(({ parameter }) => parameter === scene?.axis.name)?.side;
  const parameter = useWallRange(steady, side ? undefined : scene);
  const { Handles, Tools } = scene && !side ? panelsOf(scene) : {};
  const { title } = data?.figures ?? PARZEN_FIGURES;
  const subtitle = (
    <>
      {title} {scene && <ParameterChoice drawn={scene.axis.name} />}
    </>
  );
  const plot = (
    <>
      <ProblemText problem={error} />
      <div className="plot-holder" aria-busy={stale}>
        <Plot name="densities" figure={plotted} main={!side} glides withoutSave={!side}>
          {data && scene && figure && Handles && (
            <Handles study={data.experiment} scene={scene} figure={figure} />
          )}
          {scene && parameter && (
            <Walls
              steady={steady}
              axis={scene.axis}
              parameter={parameter}
              pressed={pressed}
              stopped={scene.stopped}
            />
          )}
        </Plot>
      </div>
    </>
  );
  if (side)
    return (
      <section className="panel parameter-side" aria-label={title}>
        <div className="stage-subtitle">{subtitle}</div>
        {plot}
      </section>
    );
  const view = data && scene && (
    <>
      {Tools && <Tools study={data.experiment} scene={scene} />}
      <p className="note caption">{sceneCaption(data.figures, data.experiment, scene)}</p>
    </>
  );
  return (
    <Stage
      className="parameter-panel"
      label={title}
      subtitle={subtitle}
      pressed={parameter && pressed}
      view={view}
    >
      {plot}
    </Stage>
  );
}
