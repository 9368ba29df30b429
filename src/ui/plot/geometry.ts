import { TRIALS } from '../../drawing/plot/figure.ts';

interface DrawnAxis {
  _offset: number;
  _length: number;
  d2p(value: unknown): number;
  p2d(pixel: number): number;
}

interface DrawnTrace {
  meta?: unknown;
  customdata?: unknown;
  x?: unknown;
  y?: unknown;
  xaxis?: string;
  yaxis?: string;
}

/** Plotly has no public way between pixels and data; its private one is used only here and in motion/. */
export type DrawnPlot = HTMLElement & {
  data?: DrawnTrace[];
  _fullLayout?: Record<string, DrawnAxis | undefined>;
};

export interface Point {
  x: number;
  y: number;
}

function axesOf(
  plot: DrawnPlot,
  { xaxis = 'x', yaxis = 'y' }: DrawnTrace,
): [DrawnAxis, DrawnAxis] | undefined {
  const [x, y] = [plot._fullLayout?.[`xaxis${xaxis.slice(1)}`], plot._fullLayout?.[`yaxis${yaxis.slice(1)}`]];
  return x && y && [x, y];
}

/** A press that moves no more pixels than this is a click, not a drag. */
export const CLICK_SLOP = 3;

/** How far from a dot's centre a press still hits it, in pixels. */
const REACH = 8;

/** The dots of the wanted trials, in pixels from the plot's corner. */
export function dotsOf(plot: DrawnPlot, wanted: (trial: number) => boolean): (Point & { trial: number })[] {
  return (plot.data ?? []).flatMap((trace) => {
    const { meta, customdata, x: xs, y: ys } = trace;
    const axes = meta === TRIALS && axesOf(plot, trace);
    if (!axes || !Array.isArray(customdata) || !Array.isArray(xs) || !Array.isArray(ys)) return [];
    const [x, y] = axes;
    return customdata.flatMap((trial, at) => {
      // A trial drawn as a line repeats its number, and has no one dot.
      if (!wanted(trial) || customdata[at - 1] === trial || customdata[at + 1] === trial) return [];
      return { trial, x: x._offset + x.d2p(xs[at]), y: y._offset + y.d2p(ys[at]) };
    });
  });
}

/** The trial whose dot is at a place on the screen. */
export function trialAt(plot: DrawnPlot, client: Point): number | undefined {
  const { left, top } = plot.getBoundingClientRect();
  const distance = ({ x, y }: Point): number => Math.hypot(left + x - client.x, top + y - client.y);
  return dotsOf(plot, () => true)
    .filter((dot) => distance(dot) <= REACH)
    .sort((a, b) => distance(a) - distance(b))
    .at(0)?.trial;
}

/** The data coordinates of a place on the screen. Undefined outside the first pair of axes, as on their titles. */
export function dataAt(plot: DrawnPlot, client: Point): Point | undefined {
  const { left, top } = plot.getBoundingClientRect();
  const [x, y] = (axesOf(plot, {}) ?? []).map((axis, side) => {
    const pixel = (side === 0 ? client.x - left : client.y - top) - axis._offset;
    return pixel >= -1 && pixel <= axis._length + 1 ? axis.p2d(pixel) : undefined;
  });
  return x === undefined || y === undefined ? undefined : { x, y };
}
