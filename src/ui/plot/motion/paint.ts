import type { Annotation, Shape } from 'plotly.js';
import type { Figure, Size, Trace } from '../../../drawing/plot/figure.ts';
import type { Palette } from '../../../drawing/plot/palette.ts';
import type { DrawnPlot } from '../geometry.ts';
import { type AxisPair, type Pen, type PlacedAxis, paintGrid, paintLabels, sidesOf } from './axes.ts';
import { type FieldTrace, paintFields } from './fields.ts';
import { isPaintable, isSameFrame } from './paintable.ts';
import { clipTo, type Look, paintBars, paintScatter, setFont, stroke } from './traces.ts';

export { between, canGlide } from './between.ts';
export { isPaintable, isSameFrame };

/** What a shape or an annotation is placed by: an axis, or the paper, which runs from 0 to 1. */
type Ruler = Pick<PlacedAxis, 'from' | 'to' | 'at'> & { axis: Pick<PlacedAxis['axis'], '_offset' | 'l2p'> };

/** Plotly's drawing, and what it was made from. */
export interface PlotlyDrawing {
  plot: DrawnPlot;
  figure: Figure;
  palette: Palette;
  size: Size;
}

function paperOf(plot: DrawnPlot): Ruler[] {
  const { l, t, w, h } = (plot._fullLayout as unknown as { _size: Record<string, number> })._size;
  const ruler = (from: number, length: number, l2p: (share: number) => number): Ruler => ({
    from,
    to: from + length,
    at: (share) => from + l2p(Number(share)),
    axis: { _offset: from, l2p },
  });
  return [ruler(l, w, (share) => share * w), ruler(t, h, (share) => (1 - share) * h)];
}

function paintShape(pen: Pen, shape: Partial<Shape>, [x, y]: Ruler[]): void {
  const [x0, x1, y0, y1] = [x.at(shape.x0), x.at(shape.x1), y.at(shape.y0), y.at(shape.y1)];
  const path = new Path2D();
  if (shape.type === 'line') {
    path.moveTo(x0, y0);
    path.lineTo(x1, y1);
  } else path.rect(x0, y0, x1 - x0, y1 - y0);
  pen.save();
  clipTo(pen, [x, y]);
  pen.globalAlpha = shape.opacity ?? 1;
  pen.fillStyle = String(shape.fillcolor ?? 'transparent');
  if (shape.type === 'rect') pen.fill(path);
  stroke(pen, path, shape.line);
  pen.restore();
}

/** Plotly's box around an annotation's text. */
const PADDING = 2;

function paintAnnotation(pen: Pen, note: Partial<Annotation>, rulers: Ruler[], look: Look): void {
  const [x, y] = rulers.map(({ axis }, side) => axis._offset + axis.l2p(Number(side ? note.y : note.x)));
  setFont(pen, note.font, look);
  // On the paper, text near an edge is anchored at that edge.
  const third = (ref: unknown, at: unknown): number => (ref === 'paper' ? Math.round(2 * Number(at)) - 1 : 0);
  const right = note.xanchor
    ? ['right', 'center', 'left'].indexOf(note.xanchor) - 1
    : -third(note.xref, note.x);
  const down = note.yanchor
    ? ['bottom', 'middle', 'top'].indexOf(note.yanchor) - 1
    : third(note.yref, note.y);
  const text = note.text ?? '';
  const { width, fontBoundingBoxAscent: ascent, fontBoundingBoxDescent: descent } = pen.measureText(text);
  // Plotly puts the box on whole pixels.
  const start = (at: number, side: number, length: number): number =>
    Math.round(at + ((side - 1) / 2) * Math.round(length + 2 * PADDING)) + PADDING;
  pen.textAlign = 'start';
  pen.fillText(
    text,
    start(x + (note.xshift ?? 0), right, width),
    start(y - (note.yshift ?? 0), down, ascent + descent) + ascent,
  );
}

/**
 * Paints `figure` as Plotly would draw it, in the frame of Plotly's last drawing and in Plotly's order of layers.
 * False, with nothing painted, if the figure has another frame or uses something that cannot be painted.
 */
export function paint(canvas: HTMLCanvasElement, figure: Figure, resting: PlotlyDrawing): boolean {
  const { plot, palette, size } = resting;
  const pen = canvas.getContext('2d', { alpha: false });
  if (!pen || !isPaintable(figure) || !isSameFrame(figure, resting.figure)) return false;
  const { shapes = [], annotations = [] } = figure.layout;
  const sides = sidesOf(plot, figure.layout);
  const subplots = new Map<string, { sides: AxisPair; traces: Trace[] }>();
  for (const trace of figure.data as Trace[]) {
    const ids = [trace.xaxis ?? 'x', trace.yaxis ?? 'y'];
    const [x, y] = ids.map((id) => sides.get(id));
    if (!x || !y) return false;
    const traces = subplots.get(ids.join())?.traces ?? [];
    subplots.set(ids.join(), { sides: [x, y], traces: [...traces, trace] });
  }

  const [width, height] = [size.width, size.height].map((length) => Math.ceil(length * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) {
    Object.assign(canvas, { width, height });
    Object.assign(canvas.style, {
      width: `${width / devicePixelRatio}px`,
      height: `${height / devicePixelRatio}px`,
    });
  }
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.fillStyle = palette.surface;
  pen.fillRect(0, 0, width, height);

  const look = {
    size: figure.layout.font?.size ?? 12,
    muted: palette.muted,
    surface: palette.surface,
  };
  const paper = paperOf(plot);
  const rulersOf = ({ xref = 'x', yref = 'y' }: { xref?: unknown; yref?: unknown }): Ruler[] =>
    [xref, yref].map((ref, side) => sides.get(String(ref)) ?? paper[side]);
  const ofType = (traces: Trace[], ...types: string[]): Trace[] =>
    traces.filter(({ type = 'scatter' }) => types.includes(type));

  for (const shape of shapes) if (shape.layer === 'below') paintShape(pen, shape, rulersOf(shape));
  for (const subplot of subplots.values()) paintGrid(pen, subplot.sides);
  paintFields(
    pen,
    [...subplots.values()].flatMap(({ sides: pair, traces }) =>
      ofType(traces, 'heatmap', 'contour').map((trace): [FieldTrace, AxisPair] => [trace as never, pair]),
    ),
  );
  for (const { sides: pair, traces } of subplots.values()) {
    paintBars(pen, ofType(traces, 'bar'), pair);
    for (const trace of ofType(traces, 'scatter')) paintScatter(pen, trace, pair, look);
  }
  for (const side of sides.values()) paintLabels(pen, plot, side);
  for (const shape of shapes) if (shape.layer !== 'below') paintShape(pen, shape, rulersOf(shape));
  for (const note of annotations) paintAnnotation(pen, note, rulersOf(note), look);
  return true;
}
