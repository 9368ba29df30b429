import Drawing from 'plotly.js/src/components/drawing';
import { listOf, type Trace } from '../../../drawing/plot/figure.ts';
import { FONT } from '../to-plotly.ts';
import type { AxisPair, Pen, PlacedAxis } from './axes.ts';
import { type Marker, paintMarker, stampMarkers } from './markers.ts';

export interface Look {
  /** For text with no size or colour of its own. */
  size: number;
  muted: string;
  surface: string;
}

export interface Line {
  color?: unknown;
  width?: number;
  dash?: string;
}

interface Font {
  color?: unknown;
  size?: unknown;
  weight?: unknown;
  shadow?: unknown;
}

const itemOf = (values: unknown, index: number): unknown => (Array.isArray(values) ? values[index] : values);

export function stroke(pen: Pen, path: Path2D, { color, width = 2, dash = 'solid' }: Line = {}): void {
  if (width === 0) return;
  pen.strokeStyle = String(color);
  pen.lineWidth = width;
  pen.miterLimit = 2;
  pen.setLineDash((Drawing.dashStyle(dash, width).match(/[\d.]+/g) ?? []).map(Number));
  pen.stroke(path);
  pen.setLineDash([]);
}

/** Sets the pen up for text, and returns its size. */
export function setFont(pen: Pen, font: Font | undefined, look: Look): number {
  const { color, size = look.size, weight = 400 } = font ?? {};
  pen.font = `${weight} ${size}px ${FONT}`;
  pen.fillStyle = String(color ?? look.muted);
  return Number(size);
}

export function clipTo(pen: Pen, [x, y]: Pick<PlacedAxis, 'from' | 'to'>[]): void {
  pen.beginPath();
  pen.rect(x.from, y.from, x.to - x.from, y.to - y.from);
  pen.clip();
}

/** A point without a place breaks the line. */
function lineThrough(xs: number[], ys: number[], stepped: boolean): Path2D {
  const path = new Path2D();
  let isJoined = false;
  for (const [index, x] of xs.entries()) {
    const isPlaced = !Number.isNaN(x + ys[index]);
    if (isPlaced && isJoined && stepped) path.lineTo(x, ys[index - 1]);
    if (isPlaced) path[isJoined ? 'lineTo' : 'moveTo'](x, ys[index]);
    isJoined = isPlaced;
  }
  return path;
}

/** Down to zero from the line's two ends, across any gaps. */
function areaUnder(xs: number[], ys: number[], zero: number): Path2D {
  const placed = [...xs.keys()].filter((index) => !Number.isNaN(xs[index] + ys[index]));
  const across = placed.map((index) => xs[index]);
  return lineThrough(
    [across[0], ...across, across[across.length - 1]],
    [zero, ...placed.map((index) => ys[index]), zero],
    false,
  );
}

function paintMarkers(pen: Pen, { marker = {} }: Trace, xs: number[], ys: number[]): void {
  const isTurned = marker.angleref === 'previous';
  if (!isTurned && !Array.isArray(marker.symbol)) {
    stampMarkers(pen, marker as Marker, xs, ys);
    return;
  }
  for (const [index, x] of xs.entries()) {
    const turn = isTurned ? Math.atan2(x - xs[index - 1], ys[index - 1] - ys[index]) : 0;
    if (Number.isNaN(x + ys[index] + turn)) continue;
    pen.save();
    pen.translate(x, ys[index]);
    pen.rotate(turn);
    paintMarker(pen, { ...(marker as Marker), symbol: itemOf(marker.symbol, index) });
    pen.restore();
  }
}

function paintTexts(pen: Pen, trace: Trace, xs: number[], ys: number[], look: Look): void {
  const size = setFont(pen, trace.textfont, look);
  const gap = trace.mode?.includes('markers') ? Number(trace.marker?.size ?? 6) / 1.6 + 1 : 0;
  pen.strokeStyle = look.surface;
  pen.lineWidth = 2;
  for (const [index, x] of xs.entries()) {
    const position = String(itemOf(trace.textposition, index));
    const [right, down] = [
      Number(position.includes('right')) - Number(position.includes('left')),
      Number(position.includes('bottom')) - Number(position.includes('top')),
    ];
    pen.textAlign = (['end', 'center', 'start'] as const)[right + 1];
    const text = String(itemOf(trace.text, index) ?? '');
    const place = [x + right * gap, ys[index] + down * gap + size * (0.25 + down / 2)] as const;
    if (trace.textfont?.shadow) pen.strokeText(text, ...place);
    pen.fillText(text, ...place);
  }
}

export function paintScatter(pen: Pen, trace: Trace, sides: AxisPair, look: Look): void {
  const [x, y] = sides;
  const [xs, ys] = [listOf(trace.x).map(x.at), listOf(trace.y).map(y.at)];
  const { mode = 'lines', fill, line } = trace;
  pen.globalAlpha = trace.opacity ?? 1;
  pen.save();
  clipTo(pen, sides);
  if (fill) {
    pen.fillStyle = String(trace.fillcolor);
    pen.fill(fill === 'tozeroy' ? areaUnder(xs, ys, y.at(0)) : lineThrough(xs, ys, false));
  }
  if (mode.includes('lines')) stroke(pen, lineThrough(xs, ys, line?.shape === 'hv'), line);
  pen.restore();
  pen.save();
  if (trace.cliponaxis !== false) clipTo(pen, sides);
  if (mode.includes('markers')) paintMarkers(pen, trace, xs, ys);
  if (mode.includes('text')) paintTexts(pen, trace, xs, ys, look);
  pen.restore();
  pen.globalAlpha = 1;
}

/** The bars of one pair of axes, side by side in 80% of the least distance between two places. */
export function paintBars(pen: Pen, traces: Trace[], sides: AxisPair): void {
  const [x, y] = sides;
  const lists = traces.map((trace) => listOf(trace.x).filter((at) => typeof at === 'number'));
  const places = [...new Set(lists.flat())].sort((a, b) => a - b);
  const room = 0.8 * (places.length > 1 ? Math.min(...places.slice(1).map((at, i) => at - places[i])) : 1);
  const width = room / traces.length;
  pen.save();
  clipTo(pen, sides);
  for (const [order, trace] of traces.entries()) {
    pen.fillStyle = String(trace.marker?.color);
    const heights = listOf(trace.y);
    for (const [index, at] of listOf(trace.x).entries()) {
      if (typeof at !== 'number') continue;
      const [left, right] = [order, order + 1].map((edge) => x.at(at - room / 2 + edge * width));
      pen.fillRect(left, y.at(0), right - left, y.at(heights[index]) - y.at(0));
    }
  }
  pen.restore();
}
