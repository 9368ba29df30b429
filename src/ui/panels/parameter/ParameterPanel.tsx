import { lazy, memo, type ReactNode, useMemo } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { formatCount, formatValue } from '../../../core/format.ts';
import { own } from '../../../core/records.ts';
import { isSinglePoint } from '../../../core/space/parameter.ts';
import { parameterNames } from '../../../core/study/study.ts';
import { MOST_DOTS } from '../../../drawing/figures/trials/scatter.ts';
import type { Figure } from '../../../drawing/plot/figure.ts';
import type { DecisionScene } from '../../../explain/decision-scene.ts';
import { canRank } from '../../../explain/parzen/figure-cut.ts';
import { setPlace, stepInView } from '../../../workspace/documents.ts';
import { explained } from '../../controls/Explained.tsx';
import { ProblemText } from '../../controls/Field.tsx';
import { Lazy } from '../../controls/Lazy.tsx';
import { Panel } from '../../controls/Panel.tsx';
import { Segmented } from '../../controls/Segmented.tsx';
import { asOptions, Select } from '../../controls/Select.tsx';
import { Legend } from '../../plot/Legend.tsx';
import { Plot } from '../../plot/Plot.tsx';
import { useDoc, usePlace, useRun, useViewed, useWorkspace } from '../../state/hooks.ts';
import { BuildUp, layerCaption } from '../build-up/BuildUp.tsx';
import { Cut } from '../build-up/Cut.tsx';
import { useLiveDecision } from '../decision-context.tsx';
import { usePressedWall } from './use-pressed-wall.ts';
import { useSceneFigure } from './use-scene-figure.ts';
import { useSteadyAxis } from './use-steady-axis.ts';
import { Walls } from './Walls.tsx';
import './parameter.css';

const Placer = lazy(() => import('../build-up/Placer.tsx'));

// Plotly takes about 1 ms for every 20 markers, each time that a run brings new trials.
const DOTS_IN_A_RUN = 45;

/** Held walls draw their own lines, which never wait for the refit. */
function withoutBounds(figure: Figure): Figure {
  const shapes = figure.layout.shapes?.filter(({ name }) => name !== 'bound');
  return { ...figure, layout: { ...figure.layout, shapes } };
}

function caption(
  { axis: { name }, space, held, tpe, gp, slice: fitted, curves, number, roles }: DecisionScene,
  slice: boolean,
): string {
  const [parameter, heldAt] = [own(space, name), own(held, name)];
  const thinning = roles.length > MOST_DOTS.main ? ' Crowded trials are thinned out.' : '';
  if (!parameter)
    return heldAt === undefined
      ? `${name} is not in this step.`
      : `This step holds ${name} at ${formatValue(heldAt)}.`;
  if (!tpe && !gp?.results.length) return `Each trial's value along ${name}.${thinning}`;
  if (gp && fitted)
    return gp.lengths.length > 1
      ? `A slice through the model's pick. Trials differ in other parameters too, so they need not lie on it.${thinning}`
      : `The model tries where the mean is good or the band is wide.${thinning}`;
  if (!tpe || !curves)
    return isSinglePoint(parameter)
      ? `${name} is pinned to one value, so it is in no model.`
      : `${name} does not exist in trial ${number}, so it is not modelled here.`;
  if (tpe.model?.names.length === 1) return `${name} is modelled on its own.${thinning}`;
  if (slice)
    return `A slice through trial ${number}, with l and g scaled to a total of 1. Other candidates differ in other parameters too, so they lie off the curve.${thinning}`;
  return `Marginals: the other parameters are averaged out. Candidates are scored on all of them, so even the star lies off the curve.${thinning}`;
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

// These sit out the frames of a gesture.
const ParameterChoice = memo(function ParameterChoice({ drawn }: { drawn: string }): ReactNode {
  const workspace = useWorkspace();
  const names = useDoc(useShallow(({ experiment }) => parameterNames(experiment)));
  // The choice shows at once; in a large study the plot takes a moment to follow.
  const chosen = useDoc(({ place }) => place.parameter);
  const value = names.find((name) => name === chosen) ?? drawn;
  const choice = {
    label: 'Parameter to draw',
    value,
    options: asOptions(names),
    onChange: (parameter: string) => setPlace(workspace, { parameter }),
  };
  return names.length <= 4 && names.join('').length <= 28 ? (
    <Segmented {...choice} />
  ) : (
    <Select {...choice} hideLabel />
  );
});

const CurveChoice = memo(function CurveChoice(): ReactNode {
  const [kind = 'marginal', setKind] = usePlace('curves');
  const options = asOptions(['marginal', 'slice'] as const);
  return <Segmented label="Kind of curve" value={kind} options={options} onChange={setKind} />;
});

const Caption = memo(function Caption({ text }: { text: string }): ReactNode {
  const workspace = useWorkspace();
  return <p className="note caption">{explained(workspace, text)}</p>;
});

export function ParameterPanel(): ReactNode {
  const { data, error, stale } = useLiveDecision();
  const [curveKind] = usePlace('curves');
  const embed = useDoc(({ place }) => place.embed);
  const placing = useDoc(
    ({ place, experiment }) =>
      place.placing && place.trial === undefined && !place.embed && experiment.objective !== undefined,
  );
  const running = useRun(({ run }) => run !== undefined);
  const steady = useSteadyAxis(data?.scene.axis, stale);
  const { axis, pulled } = steady;
  // Walls follow a scrub from step to step. One that is dragged keeps its own place.
  const step = useViewed(stepInView, !pulled);

  const scene = useMemo(() => data && axis && { ...data.scene, axis }, [data, axis]);
  const { figure, error: drawingError } = useSceneFigure(
    data?.experiment,
    scene,
    running ? DOTS_IN_A_RUN : undefined,
  );
  const plotted = useMemo(() => (figure && pulled ? withoutBounds(figure) : figure), [figure, pulled]);
  const pressed = usePressedWall(scene?.axis.name);
  // The handles follow the store, which is ahead of the scene after an edit; only `around` needs working out.
  const declared = scene && own(step.space, scene.axis.name);
  const parameter =
    declared?.type !== 'categorical' && declared?.around !== undefined && scene
      ? own(scene.space, scene.axis.name)
      : declared;

  return (
    <Panel
      className="parameter-panel"
      title={
        scene?.gp
          ? 'What the GP sees along'
          : scene && !scene.tpe
            ? 'Along one parameter'
            : 'What TPE sees along'
      }
      actions={
        scene && (
          <>
            <ParameterChoice drawn={scene.axis.name} />
            <Counts scene={scene} />
          </>
        )
      }
    >
      <ProblemText problem={error ?? drawingError} />
      <div className="plot-holder" aria-busy={stale}>
        <Plot name="densities" figure={plotted} main animated={steady.gliding}>
          <Lazy>{placing && scene?.curves && <Placer scene={scene} />}</Lazy>
          {data && figure && <Cut shown={data} figure={figure} />}
          {!embed && scene && parameter && parameter.type !== 'categorical' && !scene.axis.choices && (
            <Walls steady={steady} axis={scene.axis} parameter={parameter} pressed={pressed} />
          )}
        </Plot>
      </div>
      {figure && <Legend entries={figure.legend} />}
      {data && scene && (
        <>
          <div className="plot-tools">
            {scene.curves && <BuildUp ranks={canRank(scene)} />}
            {(scene.tpe?.model?.names.length ?? 0) > 1 && <CurveChoice />}
          </div>
          <Caption text={layerCaption(data) ?? caption(scene, curveKind === 'slice')} />
        </>
      )}
    </Panel>
  );
}
