import type { Data } from 'plotly.js';
import { coordinate } from '../analysis/axis.ts';
import { fittedTraces } from '../drawing/figures/trials/contour.ts';
import { faded, type Palette } from '../drawing/plot/palette.ts';
import type { Field } from './field.ts';
import type { MapScene } from './map-scene.ts';

/** Choices may be listed in another order than their axis has them. */
function laidOut(
  { axes }: MapScene,
  field: Field,
  z: Field['z'],
): { x: number[]; y: number[]; z: Field['z'] } {
  const [columns, rows] = [field.x, field.y].map((values, side) =>
    values
      .map((value, index) => ({ at: coordinate(axes[side], value) ?? Number.NaN, index }))
      .sort((a, b) => a.at - b.at),
  );
  return {
    x: columns.map(({ at }) => at),
    y: rows.map(({ at }) => at),
    z: rows.map((row) => columns.map((column) => z[row.index][column.index])),
  };
}

function surface(
  name: string,
  scene: MapScene,
  field: Field,
  z: Field['z'],
  colorscale: [number, string][],
  range: { zmin?: number; zmid?: number } = {},
): Data {
  const common = {
    name,
    ...laidOut(scene, field, z),
    colorscale,
    ...range,
    showscale: false,
    hoverinfo: 'skip',
  } as const;
  if (field.discrete) return { type: 'heatmap', ...common };
  return {
    type: 'contour',
    ...common,
    ncontours: 12,
    connectgaps: false,
    line: { width: 0.5, color: 'rgba(128,128,128,0.25)' },
  };
}

function layerTraces(scene: MapScene, palette: Palette): Data[] {
  const { layer, objective, density } = scene;
  if (layer === 'objective' && objective)
    return [surface('objective', scene, objective, objective.goodness, palette.goodness)];
  if (layer === 'fitted') return scene.fitted ? fittedTraces(scene.fitted, palette) : [];
  if (!density) return [];
  if (layer === 'mean') return [surface('mean', scene, density, density.z, palette.goodness)];
  if (layer && layer !== 'ratio' && layer !== 'objective') {
    const [name, colour] = {
      below: ['l', palette.wash.below],
      above: ['g', palette.wash.above],
      band: ['band', palette.wash.above],
      improvement: ['expected improvement', palette.wash.ratio],
    }[layer];
    const shades: [number, string][] = [
      [0, palette.surface],
      [1, colour],
    ];
    return [surface(name, scene, density, density.z, shades, { zmin: 0 })];
  }
  const logs = density.z.map((row) => row.map((ratio) => (ratio === null ? null : Math.log(ratio))));
  const colours: [number, string][] = [
    [0, palette.wash.above],
    [0.5, palette.surface],
    [1, palette.wash.below],
  ];
  return [surface('log l/g', scene, density, logs, colours, { zmid: 0 })];
}

/** The chosen layer, with the infeasible region over it. */
export function fieldTraces(scene: MapScene, palette: Palette): Data[] {
  const { objective } = scene;
  if (!objective?.violation) return layerTraces(scene, palette);
  const infeasible: Data = {
    type: 'contour',
    name: 'infeasible region',
    ...laidOut(scene, objective, objective.violation),
    // Plotly shades where this comparison is false.
    contours: { type: 'constraint', operation: '<=', value: 1e-12 },
    fillcolor: faded(palette.failed, 0.16),
    line: { color: palette.failed, width: 1.5 },
    hoverinfo: 'skip',
  };
  return [...layerTraces(scene, palette), infeasible];
}
