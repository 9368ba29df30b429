import { type ReactNode, useMemo } from 'react';
import { axisOf } from '../../../analysis/axis.ts';
import { formatNumber, formatPercent, formatValue } from '../../../core/format.ts';
import { closeUpFigure } from '../../../explain/cma/figure-close-up.ts';
import type { CmaScene } from '../../../explain/cma/form.ts';
import { CMA_SENTENCES, spreadRows } from '../../../explain/cma/words.ts';
import { mapNames } from '../../../explain/map-scene.ts';
import { Panel } from '../../controls/Panel.tsx';
import { Plot, usePalette } from '../../plot/Plot.tsx';
import { useExperiment, useViewState } from '../../state/hooks.ts';
import { drawnValue, knownOutcome, MovesText, type Row, RowTable } from '../why/RowTable.tsx';
import type { FormProps } from './form-panels.tsx';

type CmaProps = FormProps<CmaScene>;

function RankTable(props: CmaProps): ReactNode {
  const { axis, overlay } = props.scene;
  const { ranked = [], weights = [] } = overlay.last ?? {};
  const rowAt = (rank: number): Row => {
    const trial = ranked[rank];
    const weight =
      weights[rank] > 0 ? <strong className="text-below">{formatPercent(weights[rank])}</strong> : '–';
    return { trial, cells: [trial, drawnValue(props, trial), knownOutcome(props, trial), weight] };
  };
  return (
    ranked.length > 0 && (
      <RowTable
        label="The last generation, best first"
        headings={['trial', axis.name, 'value', 'weight']}
        count={ranked.length}
        rowAt={rowAt}
      />
    )
  );
}

function CloudTable({ scene }: CmaProps): ReactNode {
  const { distribution } = scene.overlay;
  const rows = [
    ...spreadRows(distribution).map(({ name, centre, spread }) => [
      name,
      formatNumber(centre, 3),
      `${formatPercent(spread)} of range`,
    ]),
    ...distribution.choices.map(({ name, values, chances }) => {
      const most = Math.max(...chances);
      return [name, formatValue(values[chances.indexOf(most)]), `${formatPercent(1 - most)} others`];
    }),
  ];
  return (
    <RowTable
      label="The cloud"
      headings={['parameter', 'centre', 'spread']}
      count={rows.length}
      rowAt={(index) => ({ cells: rows[index] })}
    />
  );
}

export default function CmaWalk(props: CmaProps): ReactNode {
  const [phase = 'split'] = useViewState('phase');
  return (
    <>
      <MovesText textOf={(move) => CMA_SENTENCES[move](props.scene)} />
      {phase === 'split' || phase === 'fit' ? <RankTable {...props} /> : <CloudTable {...props} />}
    </>
  );
}

export function CloseUp({ study, scene }: CmaProps): ReactNode {
  const palette = usePalette();
  const [map] = useViewState('map');
  const [x, y] = mapNames(useExperiment(), map) ?? [];
  const figure = useMemo(() => {
    if (x === undefined || y === undefined) return undefined;
    return closeUpFigure(study, scene, [axisOf(study, x), axisOf(study, y)], palette);
  }, [study, scene, x, y, palette]);
  return (
    figure && (
      <Panel title="The cloud, close up">
        <Plot name="close-up" figure={figure} height={340} />
      </Panel>
    )
  );
}
