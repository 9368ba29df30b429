import { memo, type ReactNode } from 'react';
import type { Figure } from '../../../drawing/plot/figure.ts';
import { canRank } from '../../../explain/parzen/figure-cut.ts';
import type { ParzenScene } from '../../../explain/parzen/form.ts';
import { asOptions, Segmented } from '../../controls/choices.tsx';
import { Loading, lazy } from '../../controls/Lazy.tsx';
import { firstPlotDrawn } from '../../plot/draw.ts';
import { useDoc, useViewState } from '../../state/hooks.ts';
import { canPlace, TrialTools } from '../build-up/BuildUp.tsx';
import { Cut } from '../build-up/Cut.tsx';
import type { FormPanels, FormProps } from './form-panels.tsx';

const Placer = lazy(() => import('../build-up/Placer.tsx'));
const Story = lazy<FormProps<ParzenScene>>(
  () => firstPlotDrawn.then(() => import('./ParzenWalk.tsx')),
  Loading,
);

function Handles(props: FormProps<ParzenScene> & { figure: Figure }): ReactNode {
  const placing = useDoc(
    (state) => canPlace(state) && state.viewState.placing && state.viewState.trial === undefined,
  );
  return (
    <>
      {placing && props.scene.curves && <Placer scene={props.scene} />}
      <Cut {...props} />
    </>
  );
}

// It sits out the frames of a gesture.
const CurveChoice = memo(function CurveChoice(): ReactNode {
  const [kind = 'marginal', setKind] = useViewState('curves');
  const options = asOptions(['marginal', 'slice'] as const);
  return (
    <div>
      <Segmented label="Kind of curve" value={kind} options={options} onChange={setKind} />
    </div>
  );
});

function Tools({ scene }: FormProps<ParzenScene>): ReactNode {
  return (
    <>
      {scene.curves && <TrialTools ranks={canRank(scene)} />}
      {(scene.tpe.model?.names.length ?? 0) > 1 && <CurveChoice />}
    </>
  );
}

export const PARZEN_PANELS: FormPanels<ParzenScene> = { Story, moves: {}, Handles, Tools };
