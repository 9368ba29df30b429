import type { Lane } from '../../../analysis/race/race.ts';
import type { Marker } from '../../../core/samplers/definition.ts';
import { SAMPLERS } from '../../../core/samplers/registry.ts';
import type { Palette } from '../../plot/palette.ts';

// Shapes as well as colours tell entrants apart; `weight` evens out their weight.
const SHAPES: Record<Marker, { glyph: string; weight: number }> = {
  circle: { glyph: '●', weight: 1 },
  square: { glyph: '■', weight: 0.9 },
  diamond: { glyph: '◆', weight: 0.95 },
  cross: { glyph: '✚', weight: 1.1 },
  star: { glyph: '★', weight: 1.1 },
  'triangle-up': { glyph: '▲', weight: 1.25 },
  'triangle-down': { glyph: '▼', weight: 1.25 },
  'triangle-left': { glyph: '◄', weight: 1.25 },
  'triangle-right': { glyph: '►', weight: 1.25 },
};

const SPARE_MARKERS: Marker[] = ['star', 'triangle-left', 'triangle-right'];

export const shapeOf = (symbol: Marker) => ({ symbol, ...SHAPES[symbol] });

export type LaneStyle = ReturnType<typeof shapeOf> & { colour: string; dash: 'solid' | 'dash' };

/** The first entrant to use a sampler throughout has its colour and shape; the others get what is left over. */
export function laneStyles(lanes: readonly Lane[], palette: Palette): LaneStyle[] {
  const kinds = lanes.map(({ experiment: { steps } }) => {
    const { kind } = steps[0].sampler;
    return steps.every(({ sampler }) => sampler.kind === kind) ? kind : undefined;
  });
  const spare = palette.series.filter(
    (colour) => !kinds.some((kind) => kind && palette.samplers[kind] === colour),
  );
  let spent = 0;
  return lanes.map(({ experiment: { steps } }, lane) => {
    const kind = kinds[lane];
    const dash = steps.slice(1).some(({ history }) => history === 'step') ? 'dash' : 'solid';
    if (kind && kinds.indexOf(kind) === lane)
      return { ...shapeOf(SAMPLERS[kind].look.marker), colour: palette.samplers[kind], dash };
    const turn = spent++;
    return {
      ...shapeOf(SPARE_MARKERS[turn % SPARE_MARKERS.length]),
      colour: spare[turn % spare.length],
      dash,
    };
  });
}
