import Drawing from 'plotly.js/src/components/drawing';
import { lru } from 'tiny-lru';
import type { Pen } from './axes.ts';

/** One marker's look, with Plotly's names. */
export interface Marker {
  symbol?: unknown;
  size?: number;
  color?: string;
  opacity?: number;
  line?: { color?: string; width?: number };
}

/** At the origin, in Plotly's own outline of the symbol. */
export function paintMarker(
  pen: Pen | OffscreenCanvasRenderingContext2D,
  { symbol, size = 6, color = '', opacity = 1, line }: Marker,
): void {
  const number = Drawing.symbolNumber(symbol ?? 'circle');
  const outline = new Path2D(Drawing.symbolFuncs[number % 100](size / 2, 0, 0));
  const isOpen = number % 200 >= 100;
  const width = line?.width || (isOpen ? 1 : 0);
  pen.globalAlpha *= opacity;
  pen.fillStyle = color;
  pen.strokeStyle = isOpen ? color : (line?.color ?? '#444');
  pen.lineWidth = width;
  pen.miterLimit = 2;
  if (!isOpen) pen.fill(outline);
  if (width > 0) pen.stroke(outline);
}

/** A stamp is made for each of this many places across and down a pixel, so that it is copied without blur. */
const PHASES = 4;

const sheets = lru<ImageBitmap>(64);

function sheetOf(marker: Marker, cell: number, scale: number): ImageBitmap {
  const canvas = new OffscreenCanvas(PHASES * cell, PHASES * cell);
  const pen = canvas.getContext('2d') as OffscreenCanvasRenderingContext2D;
  const centre = (phase: number): number => (phase + 0.5) * cell + phase / PHASES;
  for (let stamp = 0; stamp < PHASES ** 2; stamp++) {
    pen.setTransform(scale, 0, 0, scale, centre(stamp % PHASES), centre(Math.floor(stamp / PHASES)));
    pen.globalAlpha = 1;
    paintMarker(pen, marker);
  }
  return canvas.transferToImageBitmap();
}

/** Copies one picture of the marker to each place, which is far quicker than filling and stroking each. */
export function stampMarkers(pen: Pen, marker: Marker, xs: number[], ys: number[]): void {
  const scale = pen.getTransform().a;
  const cell = 2 * Math.ceil(scale * (0.72 * (marker.size ?? 6) + (marker.line?.width ?? 1)) + 1);
  const key = JSON.stringify([marker, scale]);
  const sheet = sheets.get(key) ?? sheetOf(marker, cell, scale);
  sheets.set(key, sheet);
  pen.save();
  pen.resetTransform();
  pen.imageSmoothingEnabled = false;
  for (let index = 0; index < xs.length; index++) {
    const [x, y] = [Math.round(xs[index] * scale * PHASES), Math.round(ys[index] * scale * PHASES)];
    const [left, top] = [Math.floor(x / PHASES), Math.floor(y / PHASES)];
    const [column, row] = [x - left * PHASES, y - top * PHASES];
    // A place that is NaN draws nothing.
    pen.drawImage(sheet, column * cell, row * cell, cell, cell, left - cell / 2, top - cell / 2, cell, cell);
  }
  pen.restore();
}
