import { extent } from '../../../analysis/statistics.ts';
import { clamp } from '../../../core/maths.ts';
import type { AxisPair, Pen, PlacedAxis } from './axes.ts';
import type { Line } from './traces.ts';

/** A heat map or a contour plot, with Plotly's names. */
export interface FieldTrace {
  type: 'heatmap' | 'contour';
  x: number[];
  y: number[];
  z: (number | null)[][];
  colorscale?: [number, string][];
  zmid?: number;
  ncontours?: number;
  /** Shades where `z` is above the value. */
  contours?: { value: number };
  fillcolor?: string;
  line?: Line;
}

type Colour = number[];

/** Which band a value falls in, and each band's colour. */
interface Bands {
  of(value: number): number;
  colours: Colour[];
}

/** From `#rrggbb` or `rgba(…)`, with every part from 0 to 255. */
function colourOf(text: string): Colour {
  if (text.startsWith('#'))
    return [...[1, 3, 5].map((at) => Number.parseInt(text.slice(at, at + 2), 16)), 255];
  const [red, green, blue, opacity = 1] = (text.match(/[\d.]+/g) ?? []).map(Number);
  return [red, green, blue, 255 * opacity];
}

const mixed = (one: Colour, other: Colour, share: number): Colour =>
  one.map((part, index) => part + share * (other[index] - part));

function shadeAt(scale: [number, string][], share: number): Colour {
  const next = Math.max(
    1,
    scale.findIndex(([stop]) => stop >= share),
  );
  const [[from, one], [to, other]] = [scale[next - 1], scale[next]];
  return mixed(colourOf(one), colourOf(other), (share - from) / (to - from));
}

/** As Plotly has them: contours at the multiples of a round step, and the scale spread over the bands. */
function bandsOf({ type, z, colorscale = [], zmid, ncontours = 15, contours, fillcolor }: FieldTrace): Bands {
  if (contours)
    return {
      of: (value) => Number(value > contours.value),
      colours: [[0, 0, 0, 0], colourOf(fillcolor ?? '')],
    };
  const values = z.flat().filter((value): value is number => Number.isFinite(value));
  const [least, most] = extent(values);
  const banded = (count: number, start: number, step: number): Bands => ({
    of: (value) => clamp(Math.floor((value - start) / step), 0, count - 1),
    colours: Array.from({ length: count }, (_, band) => shadeAt(colorscale, band / (count - 1))),
  });
  if (!(most > least)) return { of: () => 0, colours: [shadeAt(colorscale, 0.5)] };
  const reach = zmid === undefined ? 0 : Math.max(most - zmid, zmid - least);
  if (type === 'heatmap') {
    const [low, high] = zmid === undefined ? [least, most] : [zmid - reach, zmid + reach];
    return banded(256, low, (high - low) / 256);
  }
  const rough = (most - least) / ncontours;
  const decade = 10 ** Math.floor(Math.log10(rough));
  const step = decade * ([2, 5].find((digit) => rough < digit * decade) ?? 10);
  const [first, last] = [Math.floor(least / step), Math.ceil(most / step)];
  return banded(Math.max(2, last - first), first * step, step);
}

/** For each pixel along a side, its place in the grid as a fractional index; NaN beyond the grid. */
function placesAlong(side: PlacedAxis, values: number[], cells: boolean): number[] {
  const last = values.length - 1;
  const beyond = (end: number, inner: number): number =>
    values[end] + (values[end] - (values[inner] ?? 0)) / 2;
  const halves = values.slice(1).map((value, index) => (value + values[index]) / 2);
  const outer = last > 0 ? [beyond(0, 1), beyond(last, last - 1)] : [values[0] - 0.5, values[0] + 0.5];
  const knots = (cells ? [outer[0], ...halves, outer[1]] : values).map(side.at);
  return Array.from({ length: Math.round(side.to - side.from) }, (_, pixel) => {
    const at = side.from + pixel + 0.5;
    const knot = knots.findIndex((from, index) => (at - from) * (at - knots[index + 1]) <= 0);
    if (knot < 0) return Number.NaN;
    return knot + (cells ? 0 : (at - knots[knot]) / (knots[knot + 1] - knots[knot]));
  });
}

function pictureOf(trace: FieldTrace, [x, y]: AxisPair): ImageBitmap {
  const cells = trace.type === 'heatmap';
  const [columns, rows] = [placesAlong(x, trace.x, cells), placesAlong(y, trace.y, cells)];
  const { of, colours } = bandsOf(trace);
  const ink = trace.line?.width ? colourOf(String(trace.line.color)) : undefined;
  const inked = (colour: Colour): Colour =>
    ink
      ? mixed(colour, [...ink.slice(0, 3), 255], (Math.min(1, trace.line?.width ?? 1) * ink[3]) / 255)
      : colour;
  const [fills, edges] = [colours, colours.map(inked)].map(
    (list) => new Uint32Array(new Uint8ClampedArray(list.flat()).buffer),
  );
  const image = new ImageData(columns.length, rows.length);
  const pixels = new Uint32Array(image.data.buffer);
  const between = (one: number, other: number, share: number): number =>
    share === 0 ? one : one + share * (other - one);
  const bandsAbove = new Int16Array(columns.length).fill(-1);
  const heights = new Float64Array(trace.x.length);
  for (const [down, row] of rows.entries()) {
    if (Number.isNaN(row)) continue;
    const [lower, upper] = [trace.z[Math.floor(row)], trace.z[Math.ceil(row)]];
    for (let knot = 0; knot < heights.length; knot++)
      heights[knot] = between(lower[knot] ?? Number.NaN, upper[knot] ?? Number.NaN, row % 1);
    for (let across = 0, before = -1; across < columns.length; across++) {
      const knot = columns[across] | 0;
      const height = between(heights[knot], heights[knot + 1], columns[across] - knot);
      const band = Number.isNaN(height) ? -1 : of(height);
      const above = bandsAbove[across];
      const isEdge = (before >= 0 && before !== band) || (above >= 0 && above !== band);
      if (band >= 0) pixels[down * columns.length + across] = isEdge ? edges[band] : fills[band];
      before = band;
      bandsAbove[across] = band;
    }
  }
  const canvas = new OffscreenCanvas(image.width, image.height);
  canvas.getContext('2d')?.putImageData(image, 0, 0);
  return canvas.transferToImageBitmap();
}

const lastPainted = new WeakMap<Pen, { inputs: string; picture: ImageBitmap }[]>();

/** A field often holds still while the rest moves, so its picture is kept. */
export function paintFields(pen: Pen, fields: [FieldTrace, AxisPair][]): void {
  const before = lastPainted.get(pen) ?? [];
  const painted = fields.map(([trace, sides], index) => {
    const places = sides.map(({ from, to, at }, side) => [from, to, (side ? trace.y : trace.x).map(at)]);
    const inputs = JSON.stringify([trace, places]);
    const kept = before.at(index);
    const picture = kept?.inputs === inputs ? kept.picture : pictureOf(trace, sides);
    if (picture !== kept?.picture) kept?.picture.close();
    pen.drawImage(picture, sides[0].from, sides[1].from);
    return { inputs, picture };
  });
  lastPainted.set(pen, painted);
}
