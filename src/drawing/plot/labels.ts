// Puts a figure's labels beside what they name. Where there is room depends on the size, so this is done last.

import type { Annotation } from 'plotly.js';
import { type Figure, type Label, listOf, marginOf, type Size, type Trace } from './figure.ts';
import { rulerOf } from './ranges.ts';
import { textWidth } from './text.ts';

/** In pixels from the plot's top left corner. */
type Point = [x: number, y: number];
type Box = [left: number, top: number, right: number, bottom: number];

/** A trace or a shape as it is drawn. A point that has no place is NaN. */
interface Drawn {
  name?: string;
  points: Point[];
  /** How far its ink reaches from a point. */
  reach: number;
  /** Where its label has to stay. */
  room: Box;
}

const CELL = 3;

/** Which parts of a plot have ink on them. */
class Ink {
  private readonly columns: number;
  private readonly rows: number;
  private readonly cells: Uint8Array;

  constructor({ width, height }: Size) {
    [this.columns, this.rows] = [Math.ceil(width / CELL), Math.ceil(height / CELL)];
    this.cells = new Uint8Array(this.columns * this.rows);
  }

  /** Whether `visit` is true of any cell in the box. */
  private some([left, top, right, bottom]: Box, visit: (cell: number) => unknown): boolean {
    const [first, last] = [Math.max(0, Math.floor(left / CELL)), Math.min(this.columns - 1, right / CELL)];
    for (let row = Math.max(0, Math.floor(top / CELL)); row <= Math.min(this.rows - 1, bottom / CELL); row++)
      for (let column = first; column <= last; column++) if (visit(row * this.columns + column)) return true;
    return false;
  }

  touches(box: Box): boolean {
    return this.some(box, (cell) => this.cells[cell]);
  }

  fill(box: Box): void {
    this.some(box, (cell) => {
      this.cells[cell] = 1;
    });
  }

  dot([x, y]: Point, across: number, down = across): void {
    this.fill([x - across, y - down, x + across, y + down]);
  }

  line(points: Point[]): void {
    for (let at = 1; at < points.length; at++) {
      const [from, to] = [points[at - 1], points[at]];
      // A line may run far off the plot.
      const steps = Math.min(Math.hypot(to[0] - from[0], to[1] - from[1]) / CELL, 1000);
      for (const point of along(from, to, Math.ceil(steps))) this.dot(point, 1);
    }
  }
}

function along([x0, y0]: Point, [x1, y1]: Point, steps: number): Point[] {
  const points: Point[] = [];
  for (let step = 0; step <= steps; step++)
    points.push([x0 + ((x1 - x0) * step) / steps, y0 + ((y1 - y0) * step) / steps]);
  return points;
}

const boxOf = ([x0, y0]: Point, [x1, y1]: Point): Box => [
  Math.min(x0, x1),
  Math.min(y0, y1),
  Math.max(x0, x1),
  Math.max(y0, y1),
];

/** A label may reach this far into the gap between two rows. */
const OVERHANG = 10;
const TYPE_SIZE = 12;

/** Marks all that the figure draws on `ink`, and returns where each part is. */
function drawOn(ink: Ink, { data, layout }: Figure, [left, top, right, bottom]: Box): Drawn[] {
  const pixel = (across: number, up: number): Point => [
    left + across * (right - left),
    bottom - up * (bottom - top),
  ];
  const placeIn = (xref: unknown = 'x', yref: unknown = 'y') => {
    const [x, y] = [rulerOf(layout, xref), rulerOf(layout, yref)];
    const [[, from], [, to]] = y.domain.map((end) => pixel(0, end));
    // The right edge may have a handle on it.
    const room: Box = [left, Math.max(top, to - OVERHANG), right - 6, Math.min(bottom, from + OVERHANG)];
    return { room, at: (across: unknown, up: unknown) => pixel(x.share(across), y.share(up)) };
  };
  const traces = (data as Trace[]).flatMap((trace): Drawn[] => {
    if ('z' in trace) return [];
    const { room, at } = placeIn(trace.xaxis, trace.yaxis);
    const [xs, ys] = [trace.x, trace.y].map(listOf);
    const points = xs.map((x, index) => at(x, ys[index]));
    const { name, mode = '', marker, text, textposition } = trace;
    let reach = mode.includes('markers') ? 0.6 * (Number(marker?.size) || 10) : 1;
    if (mode.includes('lines')) ink.line(points);
    // Words can be read over a faint dot.
    if (mode.includes('markers') && !(Number(marker?.opacity) < 0.5))
      for (const point of points) ink.dot(point, reach);
    if (mode.includes('text'))
      for (const [index, [x, y]] of points.entries()) {
        const [words, side] = [text, textposition].map((each) =>
          String((Array.isArray(each) ? each[index] : each) ?? ''),
        );
        const towards = (start: string, end: string): number =>
          Number(side.includes(end)) - Number(side.includes(start));
        const [across, down] = [textWidth(words, TYPE_SIZE + 1) / 2, TYPE_SIZE / 2];
        const centre: Point = [
          x + towards('left', 'right') * (reach + across),
          y + towards('top', 'bottom') * (reach + down),
        ];
        if (words) ink.dot(centre, across + 2, down + 2);
      }
    if (String(trace.type) === 'bar') {
      const places = points.map(([x]) => x).sort((a, b) => a - b);
      const half = 0.4 * (places[1] - places[0] || at(1, 0)[0] - at(0, 0)[0]);
      for (const [x, y] of points) ink.fill([x - half, y, x + half, at(0, 0)[1]]);
      reach = 2;
    }
    return [{ name, points, reach, room }];
  });
  const shapes = (layout.shapes ?? []).map(({ name, type, xref, yref, x0, x1, y0, y1, line }): Drawn => {
    const { room, at } = placeIn(xref, yref);
    const corners =
      type === 'line'
        ? [at(x0, y0), at(x1, y1)]
        : [at(x1, y1), at(x0, y1), at(x0, y0), at(x1, y0), at(x1, y1)];
    const points = corners.slice(1).flatMap((corner, index) => along(corners[index], corner, 16));
    // A shaded area has no ink, and its label lies inside it.
    if (line?.width === 0) return { name, points, reach: 3, room: boxOf(corners[0], corners[2]) };
    ink.line(corners);
    return { name, points, reach: 2, room };
  });
  return [...traces, ...shapes];
}

/** The sides of a point on which its label may lie, best first. */
const SIDES: Point[] = [
  [1, -1],
  [0, -1],
  [-1, -1],
  [1, 0],
  [-1, 0],
  [1, 1],
  [-1, 1],
  [0, 1],
];
/** From a curve, a label that is further away would seem to name the next one. */
const GAPS = { line: [5, 10], marker: [4, 10, 18], far: [8, 14, 20, 26, 34, 44, 56] };
const MOST_POINTS = 40;

/** What counts against a place: a point that is not the best, a pixel of distance, a worse side, a shorter wording. */
const COST = { point: 30, gap: 1.2, side: 1, wording: 24 };

interface Place {
  text: string;
  box: Box;
  side: Point;
}

function bestPlace(
  ink: Ink,
  { texts, merits }: Label,
  owners: Drawn[],
  size: number,
  far?: number[],
): Place | undefined {
  let [best, least]: [Place | undefined, number] = [undefined, Infinity];
  for (const [wording, text] of texts.entries()) {
    const [width, height] = [textWidth(text, size), 1.15 * size];
    for (const { points, reach, room } of owners)
      for (let index = 0; index < points.length; index += Math.ceil(points.length / MOST_POINTS)) {
        const [x, y] = points[index];
        const merit = merits?.[index] ?? (room[3] - y) / (room[3] - room[1]);
        for (const gap of far ?? (reach > 3 ? GAPS.marker : GAPS.line))
          for (let order = 0; order < SIDES.length; order++) {
            const cost =
              COST.wording * wording + COST.point * (1 - merit) + COST.gap * gap + COST.side * order;
            if (!(cost < least)) break;
            const side = SIDES[order];
            const left = x + side[0] * (reach + gap + width / 2) - width / 2;
            const top = y + side[1] * (reach + gap - 2 + height / 2) - height / 2;
            const box: Box = [left, top, left + width, top + height];
            const isInside = left >= room[0] && top >= room[1] && box[2] <= room[2] && box[3] <= room[3];
            if (isInside && !ink.touches(box)) [best, least] = [{ text, box, side }, cost];
          }
      }
  }
  return best;
}

/** The figure with its labels as annotations. Earlier labels choose first, and one that finds no room is left out. */
export function withLabels(figure: Figure, size: Size): Figure {
  const { labels, layout } = figure;
  if (!labels?.length) return figure;
  const { l, r, t, b } = marginOf(layout);
  const [width, height] = [size.width - l - r, size.height - t - b];
  const ink = new Ink(size);
  const whole: Box = [l, t, l + width, t + height];
  const drawn = drawOn(ink, figure, whole);
  const usual = layout.font?.size ?? TYPE_SIZE + Math.min(3, Math.floor(width / 360));
  const annotations = labels.flatMap((label): Partial<Annotation>[] => {
    const owners = drawn.filter(({ name }) => [label.on].flat().some((wanted) => wanted === name));
    const font = {
      color: label.colour,
      size: usual + (label.strong ? 1 : 0),
      weight: label.strong ? 600 : 400,
    };
    // What the picture is about is named even if that takes it further off, or into the next row.
    const anywhere = label.strong ? owners.map((owner) => ({ ...owner, room: whole })) : [];
    const place =
      bestPlace(ink, label, owners, font.size) ?? bestPlace(ink, label, anywhere, font.size, GAPS.far);
    if (!place) return [];
    const [left, top, right, bottom] = place.box;
    ink.fill([left - 8, top - 1, right + 8, bottom + 1]);
    // The width is an estimate, so the text is held by its end that is nearer to the point.
    const end = 1 - place.side[0];
    return [
      {
        name: String(label.on),
        text: place.text,
        font,
        showarrow: false,
        xref: 'paper',
        yref: 'paper',
        x: (left + ((right - left) * end) / 2 + 2 * (end - 1) - l) / width,
        y: 1 - ((top + bottom) / 2 - t) / height,
        xanchor: (['left', 'center', 'right'] as const)[end],
        yanchor: 'middle',
      },
    ];
  });
  return { ...figure, layout: { ...layout, annotations: [...(layout.annotations ?? []), ...annotations] } };
}
