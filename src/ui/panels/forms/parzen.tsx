import { lazy, memo, type ReactNode } from 'react';
import type { Figure } from '../../../drawing/plot/figure.ts';
import { canRank } from '../../../explain/parzen/figure-cut.ts';
import type { ParzenScene } from '../../../explain/parzen/form.ts';
import { SENTENCES } from '../../../explain/parzen/words.ts';
import { Lazy } from '../../controls/Lazy.tsx';
import { Segmented } from '../../controls/Segmented.tsx';
import { asOptions } from '../../controls/Select.tsx';
import { useDoc, usePlace } from '../../state/hooks.ts';
import { BuildUp } from '../build-up/BuildUp.tsx';
import { Cut } from '../build-up/Cut.tsx';
import { WhyText } from '../why/RowTable.tsx';
import { WhatIf } from '../why/WhatIf.tsx';
import type { FormPanels, FormProps } from './form-panels.tsx';
import { CandidateTable, KernelTable, PartsTable, RankTable } from './TpeTables.tsx';

const Placer = lazy(() => import('../build-up/Placer.tsx'));

function Story(props: FormProps<ParzenScene>): ReactNode {
  const [phase = 'split'] = usePlace('phase');
  const { study, scene } = props;
  const { model } = scene.tpe;
  return (
    <>
      <WhyText text={SENTENCES[phase](study, scene)} />
      {phase === 'split' && scene.number > 0 && <RankTable {...props} />}
      {phase === 'fit' && model && <KernelTable {...props} model={model} />}
      {phase === 'draw' && model && model.winner !== null && <CandidateTable scene={scene} model={model} />}
      {phase === 'pick' && model && model.winner !== null && <PartsTable model={model} />}
      <WhatIf />
    </>
  );
}

function Handles(props: FormProps<ParzenScene> & { figure: Figure }): ReactNode {
  const placing = useDoc(
    ({ place, experiment }) =>
      place.placing && place.trial === undefined && !place.embed && experiment.objective !== undefined,
  );
  return (
    <>
      <Lazy>{placing && props.scene.curves && <Placer scene={props.scene} />}</Lazy>
      <Cut {...props} />
    </>
  );
}

// It sits out the frames of a gesture.
const CurveChoice = memo(function CurveChoice(): ReactNode {
  const [kind = 'marginal', setKind] = usePlace('curves');
  const options = asOptions(['marginal', 'slice'] as const);
  return <Segmented label="Kind of curve" value={kind} options={options} onChange={setKind} />;
});

function Tools({ scene }: FormProps<ParzenScene>): ReactNode {
  return (
    <>
      {scene.curves && <BuildUp ranks={canRank(scene)} />}
      {(scene.tpe.model?.names.length ?? 0) > 1 && <CurveChoice />}
    </>
  );
}

export const PARZEN_PANELS: FormPanels<ParzenScene> = { Story, moves: { buildsUp: true }, Handles, Tools };
