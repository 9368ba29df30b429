import { type ReactNode, useMemo } from 'react';
import { type Axis, valueNear } from '../../../analysis/axis.ts';
import { formatValue } from '../../../core/format.ts';
import { own } from '../../../core/records.ts';
import { isClimb } from '../../../core/samplers/hill-climb/definition.ts';
import { climbLattice } from '../../../core/samplers/hill-climb/terrain.ts';
import type { Value } from '../../../core/space/parameter.ts';
import { MOST_PATH_ROWS, pathFigure } from '../../../explain/climb/figure.ts';
import type { ClimbScene } from '../../../explain/climb/form.ts';
import { climbSentences, knownValue } from '../../../explain/climb/form.ts';
import type { MapOf } from '../../../explain/figure-parts.ts';
import { showObjection } from '../../../workspace/edit.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { Panel } from '../../controls/Panel.tsx';
import type { Point } from '../../plot/geometry.ts';
import { Plot, usePalette } from '../../plot/Plot.tsx';
import { rerunStep } from '../actions.ts';
import { type Row, RowTable, WhyText } from '../why/RowTable.tsx';
import type { FormPanels, FormProps } from './form-panels.tsx';

function Story({ study, scene }: FormProps<ClimbScene>): ReactNode {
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
function Detail({ study, scene }: FormProps<ClimbScene>): ReactNode {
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

/** Starts the climb again from the grid point nearest to a click. Its other parameters start as they did. */
function startAt(
  workspace: Workspace,
  { axes, space, sampler, overlay }: MapOf<ClimbScene>,
  click: Point,
): void {
  if (!isClimb(sampler)) return;
  const nearest = (axis: Axis, at: number): [string, Value][] => {
    const parameter = own(space, axis.name);
    const lattice = parameter && climbLattice(parameter, sampler.perDecade);
    const index = lattice?.nearest(valueNear(axis, at)) ?? -1;
    return lattice && index >= 0 ? [[axis.name, lattice.at(index)]] : [];
  };
  const others = Object.entries(overlay.path.at(0)?.params ?? {}).filter(([name]) =>
    Object.hasOwn(space, name),
  );
  const start = Object.fromEntries([...others, ...nearest(axes[0], click.x), ...nearest(axes[1], click.y)]);
  showObjection(workspace, rerunStep(workspace, { ...sampler, start }));
}

export const CLIMB_PANELS: FormPanels<ClimbScene> = {
  Story,
  Detail,
  mapClick: { hint: 'Click to choose the start.', act: startAt },
};
