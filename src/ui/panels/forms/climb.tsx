import type { ReactNode } from 'react';
import { type Axis, valueNear } from '../../../analysis/axis.ts';
import { own } from '../../../core/records.ts';
import { isClimb } from '../../../core/samplers/hill-climb/definition.ts';
import { climbLattice } from '../../../core/samplers/hill-climb/terrain.ts';
import type { Value } from '../../../core/space/parameter.ts';
import type { ClimbScene } from '../../../explain/climb/form.ts';
import type { MapOf } from '../../../explain/figure-parts.ts';
import { showObjection } from '../../../workspace/edit.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { lazy } from '../../controls/Lazy.tsx';
import type { Point } from '../../plot/geometry.ts';
import { rerunStep } from '../actions.ts';
import type { FormPanels, FormProps } from './form-panels.tsx';

/** The first plot is seldom a climb's, so it does not wait for these. */
function fetched(name: 'Story' | 'Detail' | 'Neighbours'): (props: FormProps<ClimbScene>) => ReactNode {
  return lazy(async () => ({ default: (await import('./ClimbWalk.tsx'))[name] }));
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
  Story: fetched('Story'),
  Detail: fetched('Detail'),
  BeneathMap: fetched('Neighbours'),
  mapClick: { hint: 'Click to choose the start.', act: startAt },
};
