import type { Layout, LayoutAxis } from 'plotly.js';
import Axes, { type FullAxis, type Tick } from 'plotly.js/src/plots/cartesian/axes';
import type { DrawnPlot } from '../geometry.ts';
import { FONT } from '../to-plotly.ts';
import { axesIn } from './paintable.ts';

export type Pen = CanvasRenderingContext2D;

/** An axis where Plotly has put it, with the range and ticks of a newer figure. */
export interface PlacedAxis {
  axis: FullAxis;
  ticks: Tick[];
  /** The ticks that Plotly drew. */
  ticksAtRest: Tick[];
  from: number;
  to: number;
  /** Pixels from the plot's corner. NaN for a value that has no place. */
  at(value: unknown): number;
}

export type AxisPair = [x: PlacedAxis, y: PlacedAxis];

/** Plotly's own code places the values and picks the ticks, so they agree with its drawing. */
function sideOf(plot: DrawnPlot, drawn: FullAxis, moved: Partial<LayoutAxis>): PlacedAxis {
  const { range, domain = [0, 1], tickvals, ticktext, dtick } = moved;
  const tickmode = tickvals ? 'array' : dtick ? 'linear' : 'auto';
  const axis = { ...drawn, range, domain, tickmode, tickvals, ticktext, dtick, tick0: 0 };
  Axes.setConvert(axis, plot._fullLayout);
  axis.setScale();
  return {
    axis,
    ticks: axis.visible ? Axes.calcTicks(axis) : [],
    ticksAtRest: drawn._vals ?? [],
    from: axis._offset,
    to: axis._offset + axis._length,
    at: (value) => axis._offset + (axis.c2p(value ?? undefined) ?? Number.NaN),
  };
}

const lastSides = new WeakMap<FullAxis, { text: string; side: PlacedAxis }>();

/** By id, as `x` or `y2`. Most axes hold still, and are worked out once. */
export function sidesOf(plot: DrawnPlot, layout: Partial<Layout>): Map<string, PlacedAxis> {
  const sides = axesIn(layout).flatMap(([name, moved]): [string, PlacedAxis][] => {
    const drawn = plot._fullLayout?.[name] as FullAxis | undefined;
    if (!drawn) return [];
    const [last, text] = [lastSides.get(drawn), JSON.stringify(moved)];
    const side = last?.text === text ? last.side : sideOf(plot, drawn, moved);
    lastSides.set(drawn, { text, side });
    return [[drawn._id, side]];
  });
  return new Map(sides);
}

export function paintGrid(pen: Pen, [x, y]: AxisPair): void {
  const lines = ({ axis, ticks }: PlacedAxis, paint: (at: number) => void): void => {
    if (!axis.visible || !axis.showgrid) return;
    pen.fillStyle = axis.gridcolor;
    for (const along of ticks.map((tick) => axis.l2p(tick.x)))
      if (along > 1 && along < axis._length - 1) paint(Math.round(axis._offset + along - 0.5));
  };
  lines(x, (at) => pen.fillRect(at, y.from, 1, y.to - y.from));
  lines(y, (at) => pen.fillRect(x.from, at, x.to - x.from, 1));
}

export function paintLabels(
  pen: Pen,
  plot: DrawnPlot,
  { axis, ticks, ticksAtRest, from, to }: PlacedAxis,
): void {
  if (!axis.visible) return;
  const isAcross = axis._id.startsWith('x');
  const { xFn, yFn, anchorFn } = Axes.makeLabelFns(axis, axis._mainLinePosition);
  const angle = axis._tickAngles?.[`${axis._id}tick`] ?? 0;
  const write = (text: string, x: number, y: number, degrees: number, lift = 0): void => {
    if (degrees === 0) {
      pen.fillText(text, x, y);
      return;
    }
    pen.save();
    pen.translate(x, y - lift);
    pen.rotate((degrees * Math.PI) / 180);
    pen.fillText(text, 0, lift);
    pen.restore();
  };
  const labels = axis.showticklabels ? ticks : [];
  // An axis has one font, and setting it is slow.
  if (labels.length > 0) pen.font = `${labels[0].fontSize}px ${FONT}`;
  for (const tick of labels) {
    const [along, anchor] = [axis._offset + axis.l2p(tick.x), anchorFn(tick, angle)];
    pen.fillStyle = tick.fontColor;
    pen.textAlign = anchor === 'middle' ? 'center' : anchor;
    const [x, y] = isAcross ? [along, 0] : [0, along];
    const lines = tick.text.split('\n');
    // Up the side, the lines are centred on their tick.
    const first = isAcross ? 0 : (1 - lines.length) / 2;
    for (const [line, text] of lines.entries())
      write(
        text,
        x + xFn(tick),
        y + yFn(tick) + 1.3 * (first + line) * tick.fontSize,
        angle,
        tick.fontSize / 2,
      );
  }

  const title = plot.querySelector<SVGTextElement>(`text.${axis._id}title`);
  if (!title) return;
  // An upright title keeps its distance from the widest label, but stays inside the plot.
  const widest = (some: Tick[]): number =>
    Math.max(0, ...some.map(({ text }) => pen.measureText(text).width));
  const shift = isAcross || !axis.showticklabels ? 0 : widest(ticksAtRest) - widest(ticks);
  const [x, y] = ['x', 'y'].map((key) => Number(title.getAttribute(key)));
  pen.font = `${title.style.fontSize} ${FONT}`;
  pen.fillStyle = title.style.fill;
  pen.textAlign = 'center';
  const edge = Number.parseFloat(title.style.fontSize);
  write(title.textContent, Math.max(x + shift, edge), isAcross ? y : (from + to) / 2, isAcross ? 0 : -90);
}
