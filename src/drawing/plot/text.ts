// Fits text to a plot of a known size, without a page to measure it in.

import { shortened } from '../../core/format.ts';
import { type Figure, listOf, marginOf, type Size } from './figure.ts';
import { distinctLabels } from './scale.ts';

/** In the page's typeface, and a little too much rather than too little. */
export function textWidth(text: string, size: number): number {
  let ems = 0;
  for (const letter of text) {
    if (" .,:;'|iljI".includes(letter)) ems += 0.3;
    else if ('ftr()/-'.includes(letter)) ems += 0.42;
    else if ('mwMW%@…'.includes(letter)) ems += 0.92;
    else if (letter > '\u2100') ems += 1.05;
    else ems += letter >= 'A' && letter <= 'Z' ? 0.7 : letter > '9' ? 0.575 : 0.61;
  }
  return ems * size;
}

/** The lines of a name, broken only between its words. */
export function wrapped(name: string, fits: (line: string) => boolean): string[] {
  const lines = [''];
  for (const word of name.split(/(?<=[_/ ,]|[a-z][.-])|(?<=[a-z])(?=[A-Z])/)) {
    const longer = lines[lines.length - 1] + word;
    if (fits(longer) || longer === word) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

const MOST_LINES = 3;
const LINE_HEIGHT = 1.3;

/** Slanted names take at most this share of the plot's height. */
const MOST_DEPTH = 0.24;

/** Names up the side take at most this share of the plot's width. */
const MOST_BREADTH = 0.26;

/** A tick as wide as this needs no more than the usual margin. */
const USUAL_TICK = 26;

/** The figure with the names of the choices up its side written out, on several lines where their rows have room. */
function withSideFitted(figure: Figure, { width, height }: Size): Figure {
  const { layout } = figure;
  const { categoryarray, domain = [0, 1] } = layout.yaxis ?? {};
  if (!categoryarray?.length) return figure;
  const [margin, size] = [marginOf(layout), layout.font?.size ?? 12];
  const slot = ((height - margin.t - margin.b) * (domain[1] - domain[0])) / categoryarray.length;
  const tickvals = [...Array(categoryarray.length).keys()].filter(
    (at) => at % Math.ceil((1.2 * size) / slot) === 0,
  );
  const names = tickvals.map((at) => String(categoryarray[at]));
  const fits = (line: string): boolean => textWidth(line, size) <= MOST_BREADTH * width;
  const short = distinctLabels(names, Math.floor((MOST_BREADTH * width) / (0.55 * size)));
  const texts = names.map((name, index) => {
    const lines = wrapped(name, fits);
    const hasRoom = lines.length <= Math.min(MOST_LINES, slot / (LINE_HEIGHT * size));
    return hasRoom && lines.every(fits) ? lines : [short[index]];
  });
  const widest = Math.max(USUAL_TICK, ...texts.flat().map((line) => textWidth(line, size)));
  return {
    ...figure,
    layout: {
      ...layout,
      yaxis: { ...layout.yaxis, tickvals, ticktext: texts.map((lines) => lines.join('\n')) },
      margin: { ...layout.margin, ...margin, l: margin.l + Math.ceil(widest) - USUAL_TICK },
    },
  };
}

/** Plotly would find that a tick such as "no value" needs a wider margin only by drawing every dot twice. */
function withRoomForTicks(figure: Figure, { width }: Size): Figure {
  const { layout } = figure;
  const { automargin, ticktext, ticklabelstandoff = 0, title } = layout.yaxis ?? {};
  const [margin, size] = [marginOf(layout), layout.font?.size ?? 12];
  const lines = listOf(ticktext).flatMap((text) => String(text).split('\n'));
  const widest = Math.max(...lines.map((line) => textWidth(line, size)));
  const needed = widest + ticklabelstandoff + (title?.text ? 2 * size + 1 : 4);
  // Where the ticks would crowd the plot out, Plotly shares the room.
  if (automargin !== true || needed <= margin.l || needed > width / 2) return figure;
  return { ...figure, layout: { ...layout, margin: { ...margin, l: Math.ceil(needed) } } };
}

export function withChoicesFitted(figure: Figure, size: Size): Figure {
  return withFootFitted(withRoomForTicks(withSideFitted(figure, size), size), size);
}

/** The figure with the names of the choices along its foot written out: level if they fit, or else slanted. */
function withFootFitted(figure: Figure, { width, height }: Size): Figure {
  const { layout } = figure;
  const { categoryarray, domain = [0, 1] } = layout.xaxis ?? {};
  if (!categoryarray?.length) return figure;
  const names = Array.from(categoryarray, String);
  const [margin, size] = [marginOf(layout), layout.font?.size ?? 12];
  const slot = ((width - margin.l - margin.r) * (domain[1] - domain[0])) / names.length;
  const fitted = (
    tickvals: number[],
    ticktext: string[],
    tickangle: number,
    depth: number,
    l = 0,
  ): Figure => ({
    ...figure,
    layout: {
      ...layout,
      xaxis: { ...layout.xaxis, tickvals, ticktext, tickangle },
      margin: { ...layout.margin, ...margin, l: Math.max(margin.l, l), b: margin.b + Math.ceil(depth) },
    },
  });

  const fits = (line: string): boolean => textWidth(line, size) <= slot - 4;
  const level = names.map((name) => wrapped(name, fits));
  const lines = Math.max(...level.map(({ length }) => length));
  if (lines <= MOST_LINES && level.flat().every(fits)) {
    const texts = level.map((name) => name.join('\n'));
    return fitted([...names.keys()], texts, 0, (lines - 1) * LINE_HEIGHT * size);
  }
  const kept = [...names.keys()].filter((at) => at % Math.ceil((1.5 * size) / slot) === 0);
  const letters = Math.max(10, Math.floor((MOST_DEPTH * height) / Math.SQRT1_2 / (0.55 * size)));
  const whole = kept.map((at) => names[at]);
  // Names that begin alike, as models' do, often differ at their ends.
  const heads = whole.map((name) => shortened(name, letters));
  const tails = whole.map((name) => (name.length > letters ? `…${name.slice(1 - letters)}` : name));
  const texts =
    [heads, tails].find((some) => new Set(some).size === some.length) ?? distinctLabels(whole, letters);
  const reaches = texts.map((text) => Math.SQRT1_2 * textWidth(text, size));
  const overhang = Math.max(...reaches.map((reach, index) => reach - (kept[index] + 0.5) * slot));
  return fitted(kept, texts, -45, Math.max(...reaches), Math.ceil(overhang) + 4);
}
