import type { Member } from '../../../analysis/compare/comparison.ts';
import type { Marker } from '../../../core/samplers/definition.ts';
import type { LayoutAxis, LegendEntry, Trace } from '../../plot/figure.ts';
import type { Palette } from '../../plot/palette.ts';
import { distinctLabels } from '../../plot/scale.ts';
import { shapeOf } from '../race/styles.ts';

/** A place in the palette's series, and a shape, for each study. The first two differ most. */
const LOOKS: [colour: number, symbol: Marker][] = [
  [3, 'circle'],
  [4, 'square'],
  [5, 'diamond'],
  [6, 'triangle-up'],
  [2, 'triangle-down'],
  [1, 'cross'],
];

export function keyOf({ index, name }: Member, palette: Palette): LegendEntry {
  const [colour, symbol] = LOOKS[index];
  return { glyph: shapeOf(symbol).glyph, colour: palette.series[colour], label: name };
}

/** Points in a study's colour and shape. Each has a text to show when it is pointed at, unless it is `faint`. */
export function marksOf(
  member: Member,
  points: [x: number | undefined, y: number | undefined, text?: string][],
  palette: Palette,
  faint = false,
): Trace {
  const { symbol, weight } = shapeOf(LOOKS[member.index][1]);
  const { colour } = keyOf(member, palette);
  return {
    type: 'scatter',
    mode: 'markers',
    name: `${faint ? 'trials' : 'best'} of ${member.name}`,
    x: points.map(([x]) => x ?? null),
    y: points.map(([, y]) => y ?? null),
    marker: faint
      ? { symbol, color: colour, size: 5 * weight, opacity: 0.5 }
      : { symbol, color: colour, size: 10 * weight, line: { width: 1, color: palette.surface } },
    hoverinfo: faint ? 'skip' : 'text',
    hovertext: points.map(([, , text]) => `${member.name}\n${text ?? ''}`),
  };
}

/** The side of a plot that has a row for each study, from the top down: at 0, −1, −2 and so on. */
export function rowsOf(members: readonly Member[], below: number, above: number): Partial<LayoutAxis> {
  return {
    range: [1 - members.length - below, above],
    tickvals: members.map((_, row) => -row),
    ticktext: distinctLabels(members.map(({ name }) => name)),
    automargin: true,
  };
}
