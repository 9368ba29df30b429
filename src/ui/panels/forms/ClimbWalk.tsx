import { type ReactNode, useMemo } from 'react';
import { formatValue } from '../../../core/format.ts';
import { MOST_PATH_ROWS, neighboursFigure, pathFigure } from '../../../explain/climb/figure-many.ts';
import { type ClimbScene, knownValue } from '../../../explain/climb/form.ts';
import { climbSentences } from '../../../explain/climb/words.ts';
import { Panel } from '../../controls/Panel.tsx';
import { Plot, usePalette } from '../../plot/Plot.tsx';
import { type Row, RowTable, WhyText } from '../why/RowTable.tsx';
import type { FormProps } from './form-panels.tsx';

export function Story({ study, scene }: FormProps<ClimbScene>): ReactNode {
  const { path, neighbours } = scene.overlay;
  const next = neighbours.findIndex(({ trial }) => trial === undefined);
  const rowAt = (index: number): Row => {
    const neighbour = neighbours[index];
    const { changed, params, trial } = neighbour;
    const when =
      trial ??
      (index === next && path.at(-1)?.trial !== undefined ? (
        <strong className="text-ratio">★ this one</strong>
      ) : (
        'not yet'
      ));
    return {
      trial,
      cells: [`${changed} → ${formatValue(params[changed])}`, knownValue(study, scene, neighbour), when],
    };
  };
  return (
    <>
      <WhyText text={climbSentences(study, scene)} />
      {neighbours.length > 0 && (
        <RowTable
          label="Neighbours"
          headings={['neighbour', 'value', 'trial']}
          count={neighbours.length}
          rowAt={rowAt}
        />
      )}
    </>
  );
}

/** The map shows the whole path of a climb in two parameters. */
export function Detail({ study, scene }: FormProps<ClimbScene>): ReactNode {
  const palette = usePalette();
  const count = Object.keys(scene.space).length;
  const figure = useMemo(
    () => count > 2 && pathFigure(study, scene, palette),
    [study, scene, count, palette],
  );
  if (!figure) return null;
  return (
    <Panel title="The climb, parameter by parameter">
      <Plot name="path" figure={figure} height={50 + 80 * Math.min(count, MOST_PATH_ROWS)} />
      {count > MOST_PATH_ROWS && <p className="note">The first {MOST_PATH_ROWS} parameters are drawn.</p>}
    </Panel>
  );
}

/** The map has only the neighbours along its two axes. */
export function Neighbours({ study, scene }: FormProps<ClimbScene>): ReactNode {
  const palette = usePalette();
  const hasMore = Object.keys(scene.space).length > 2;
  const figure = useMemo(
    () => hasMore && neighboursFigure(study, scene, palette),
    [study, scene, hasMore, palette],
  );
  return (
    figure && (
      <div className="beneath-map">
        <Plot name="neighbours" figure={figure} withoutSave />
      </div>
    )
  );
}
