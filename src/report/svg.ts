// Draws a figure of points, lines and guides without Plotly, which needs a browser.

import type { Annotation, Figure, LayoutAxis, Shape, Trace } from '../drawing/plot/figure.ts';
import type { Palette } from '../drawing/plot/palette.ts';
import { roundTicks, type Tick } from '../drawing/plot/scale.ts';
import { type Content, type Markup, markup } from './markup.ts';

const [WIDTH, HEIGHT, TOP, RIGHT] = [640, 250, 20, 32];
/** About how wide a letter of a label is. */
const LETTER = 6.6;

/** One side of the plot, in pixels. */
interface Side {
  at(value: number): number;
  /** From 0 at the start of the side to 1 at its end. */
  along(share: number): number;
}

const rounded = (pixels: number): number => Math.round(pixels * 10) / 10;

function sideOf({ type, range = [0, 1] }: Partial<LayoutAxis>, start: number, end: number): Side {
  const [low, high] = range.map(Number);
  const along = (share: number): number => rounded(start + share * (end - start));
  return { along, at: (value) => along(((type === 'log' ? Math.log10(value) : value) - low) / (high - low)) };
}

function ticksOf({ type, range = [0, 1], tickvals, ticktext = [] }: Partial<LayoutAxis>): Tick[] {
  if (tickvals)
    return Array.from(tickvals as ArrayLike<unknown>, (at, index) => ({
      at: Number(at),
      label: String(ticktext[index]),
    }));
  const log = type === 'log';
  const [low, high] = range.map((end) => (log ? 10 ** Number(end) : Number(end)));
  return roundTicks({ low, high, log }, 8);
}

function stroke(line: { color?: unknown; width?: unknown; dash?: unknown } = {}): Markup {
  const dashes = line.dash === 'dot' ? '2 3' : line.dash && line.dash !== 'solid' ? '7 5' : 'none';
  return markup`stroke="${String(line.color ?? 'none')}" stroke-width="${Number(line.width ?? 1)}" stroke-dasharray="${dashes}"`;
}

/** Each marker's outline around the origin, for a radius. */
const OUTLINES: Record<string, (r: number) => string> = {
  circle: (r) => `m${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`,
  square: (r) => `m${-r} ${-r}h${2 * r}v${2 * r}h${-2 * r}z`,
  diamond: (r) => `m0 ${-r - 1}l${r + 1} ${r + 1} ${-r - 1} ${r + 1} ${-r - 1} ${-r - 1}z`,
  'triangle-up': (r) => `m0 ${-r}l${r} ${2 * r}h${-2 * r}z`,
  'triangle-down': (r) => `m0 ${r}l${r} ${-2 * r}h${-2 * r}z`,
  cross: (r) => `m${-r} 0h${2 * r}m${-r} ${-r}v${2 * r}`,
  x: (r) => `m${-r} ${-r}l${2 * r} ${2 * r}m0 ${-2 * r}l${-2 * r} ${2 * r}`,
};

type Point = [x: number, y: number];

/** More markers than this share one path, on whole pixels, so that a large study's report stays small. */
const CROWD = 150;

function markers({ name, marker = {} }: Trace, points: Point[]): Markup {
  const [symbol, size, color] = [
    String(marker.symbol ?? 'circle'),
    Number(marker.size ?? 6),
    String(marker.color),
  ];
  const isCrowd = points.length > CROWD;
  // A line of no length is drawn as its round cap, in a quarter of a circle's letters.
  const isCap = isCrowd && symbol === 'circle';
  const outline = isCap ? 'h0' : (OUTLINES[symbol.replace('-open', '')] ?? OUTLINES.circle)(size / 2);
  const isOpen = symbol.endsWith('-open') || symbol === 'x' || symbol === 'cross';
  const line = isCap ? { color, width: size - 1 } : isOpen ? { color, width: 1.5 } : marker.line;
  const drawn = points.map((point) => `M${(isCrowd ? point.map(Math.round) : point).join(' ')}${outline}`);
  const paths = (isCrowd ? [[...new Set(drawn)].join('')] : drawn).map((d) => markup`<path d="${d}"/>`);
  return markup`<g data-name="${name}" fill="${isOpen ? 'none' : color}" opacity="${Number(marker.opacity ?? 1)}" ${stroke(line)}${isCap && markup` stroke-linecap="round"`}>${paths}</g>`;
}

function traceMarkup(trace: Trace, across: Side, up: Side): Content {
  const numbers = (values: Trace['x']): number[] =>
    Array.from((values ?? []) as ArrayLike<unknown>, (value) => Number(value ?? Number.NaN));
  const heights = numbers(trace.y);
  const points = numbers(trace.x).map((x, index): Point => [across.at(x), up.at(heights[index])]);
  const isDrawn = (point: Point | undefined): boolean => point?.every(Number.isFinite) === true;
  const path = points.map(([x, y], index) => {
    if (!isDrawn([x, y])) return '';
    if (!isDrawn(points[index - 1])) return `M${x} ${y}`;
    return trace.line?.shape === 'hv' ? `H${x}V${y}` : `L${x} ${y}`;
  });
  const fill = trace.fill === 'toself' ? String(trace.fillcolor) : 'none';
  const mode = trace.mode ?? 'lines';
  return [
    (mode.includes('lines') || fill !== 'none') &&
      markup`<path data-name="${trace.name}" d="${path.join('')}" fill="${fill}" ${stroke(trace.line)}/>`,
    mode.includes('markers') && markers(trace, points.filter(isDrawn)),
  ];
}

const placed = (side: Side, reference: unknown, value: unknown): number =>
  reference === 'paper' ? side.along(Number(value)) : side.at(Number(value));

function shapeMarkup(shape: Partial<Shape>, across: Side, up: Side): Markup {
  const [x0, x1] = [shape.x0, shape.x1].map((x) => placed(across, shape.xref, x));
  const [y0, y1] = [shape.y0, shape.y1].map((y) => placed(up, shape.yref, y));
  const path = shape.type === 'rect' ? `M${x0} ${y0}H${x1}V${y1}H${x0}z` : `M${x0} ${y0}L${x1} ${y1}`;
  return markup`<path data-name="${shape.name}" d="${path}" fill="${String(shape.fillcolor ?? 'none')}" ${stroke(shape.line)}/>`;
}

/** Plotly places an annotation on a log side by the logarithm. */
function headingMarkup(
  { text, x, font, xanchor, xshift = 0 }: Partial<Annotation>,
  axis: Partial<LayoutAxis>,
  across: Side,
): Markup {
  const at = across.at(axis.type === 'log' ? 10 ** Number(x) : Number(x));
  return markup`<text x="${at + xshift}" y="${TOP - 6}" text-anchor="${xanchor === 'right' ? 'end' : 'middle'}"${font && markup` fill="${String(font.color)}"`}>${text}</text>`;
}

/** The lines of a label, around its place. */
function stacked(label: string, x: number): Content {
  const lines = label.split('\n');
  if (lines.length === 1) return label;
  return lines.map(
    (line, at) => markup`<tspan x="${x}" dy="${at > 0 ? 13 : 10 - 6 * lines.length}">${line}</tspan>`,
  );
}

export function toSvg({ data, layout, summary }: Figure, palette: Palette, least = HEIGHT): Markup {
  const { xaxis = {}, yaxis = {}, shapes = [], annotations = [] } = layout;
  const [xTicks, yTicks] = [ticksOf(xaxis), ticksOf(yaxis)];
  const widest = (ticks: Tick[]): number =>
    LETTER * Math.max(0, ...ticks.flatMap(({ label }) => label.split('\n').map(({ length }) => length)));
  const left = rounded(30 + widest(yTicks));
  const isSlanted = (widest(xTicks) + 4) * xTicks.length > WIDTH - left - RIGHT;
  const tall = Math.max(least, 62 + 20 * yTicks.length);
  const height = rounded(tall + (isSlanted ? 0.6 * widest(xTicks) : 0));
  const [right, bottom] = [WIDTH - RIGHT, tall - 42];
  const [across, up] = [sideOf(xaxis, left, right), sideOf(yaxis, bottom, TOP)];
  const grid = [
    ...(xaxis.showgrid === false ? [] : xTicks).map(({ at }) => `M${across.at(at)} ${TOP}V${bottom}`),
    ...(yaxis.showgrid === false ? [] : yTicks).map(({ at }) => `M${left} ${up.at(at)}H${right}`),
    `M${left} ${TOP}V${bottom}H${right}`,
  ];
  const labels = [
    xTicks.map(
      ({ at, label }) =>
        markup`<text class="x" transform="translate(${across.at(at)} ${bottom + 16})${isSlanted && ' rotate(-35)'}" text-anchor="${isSlanted ? 'end' : 'middle'}">${label}</text>`,
    ),
    yTicks.map(
      ({ at, label }) =>
        markup`<text class="y" x="${left - 6}" y="${up.at(at)}" dy="4" text-anchor="end">${stacked(label, left - 6)}</text>`,
    ),
    annotations.map((annotation) => headingMarkup(annotation, xaxis, across)),
  ];
  const plotBox = `${left} ${TOP} ${rounded(right - left)} ${bottom - TOP}`;
  // The inner picture has the same coordinates, and cuts off whatever lies outside the axes.
  return markup`<svg viewBox="0 0 ${WIDTH} ${height}" role="img" aria-label="${summary}" font-size="12" fill="${palette.muted}">
<path d="${grid.join('')}" fill="none" stroke="${palette.grid}"/>
<svg x="${left}" y="${TOP}" width="${rounded(right - left)}" height="${bottom - TOP}" viewBox="${plotBox}">${shapes.map((shape) => shapeMarkup(shape, across, up))}${(data as Trace[]).map((trace) => traceMarkup(trace, across, up))}</svg>
${labels}
<g fill="${palette.ink}" font-size="13" text-anchor="middle"><text x="${(left + right) / 2}" y="${height - 6}">${xaxis.title?.text?.replaceAll('\n', '')}</text><text transform="translate(13 ${(TOP + bottom) / 2}) rotate(-90)">${yaxis.title?.text?.replaceAll('\n', '')}</text></g>
</svg>`;
}
