import type { LayoutAxis } from 'plotly.js';
import { type Axis, type AxisLayout, axisLayout, coordinate, nonPositive } from '../../analysis/axis.ts';
import { type Extent, extent } from '../../analysis/statistics.ts';
import { choiceTexts, formatNumber, roundSize, shortened } from '../../core/format.ts';
import { clamp } from '../../core/maths.ts';
import type { Value } from '../../core/space/parameter.ts';
import { numberOf } from '../../core/space/value.ts';
import { type Direction, signOf } from '../../core/study/trial.ts';

export interface Tick {
  at: number;
  label: string;
}

/** One side of a plot: where each value is drawn, and how Plotly is to label it. */
export interface Scale extends AxisLayout {
  title: string;
  /** Undefined for a value that has no place here. */
  place(value: Value | undefined): number | undefined;
  /** Round numbers or choices, and the rows. */
  ticks: Tick[];
  layout: Partial<LayoutAxis>;
}

/** Shortened so that they still differ: names that begin alike lose the start that they share. */
export function distinctLabels(texts: readonly string[], most = 18): string[] {
  const labels = texts.map((text) => shortened(text, most));
  return texts.map((text, at) => {
    const alike = texts.filter((other, index) => other !== text && labels[index] === labels[at]);
    if (alike.length === 0) return labels[at];
    const sharedWith = (other: string): number =>
      [...text.split(''), ''].findIndex((letter, index) => letter !== other[index]);
    const shared = Math.max(...alike.map(sharedWith));
    const word = text.slice(0, shared).search(/[^_./ -]*$/);
    return shortened(`…${text.slice(word > 0 && shared - word < most - 3 ? word : shared - 3)}`, most);
  });
}

/** About `count` round numbers from `low` to `high`. */
function roundNumbers({ low, high, log }: Extent, count: number): number[] {
  const multiples = (gap: number, from: number, to: number): number[] => {
    const first = Math.ceil(from / gap);
    return Array.from({ length: Math.floor(to / gap) - first + 1 }, (_, index) => (first + index) * gap);
  };
  const [from, to] = [Math.log10(low), Math.log10(high)];
  if (!log || to - from < 1) {
    const gap = (1.5 * (high - low)) / count;
    return gap > 0 && gap < Infinity ? multiples(roundSize(gap), low, high) : [];
  }
  const digits = to - from < count / 2.5 ? [1, 2, 5] : [1];
  return multiples(Math.ceil((to - from) / (count + 2)), Math.floor(from), to)
    .flatMap((power) => digits.map((digit) => Number(`${digit}e${power}`)))
    .filter((number) => number >= low && number <= high);
}

/** With enough digits to tell neighbours apart. */
function labelled(numbers: number[], place: (value: number) => number, log = false): Tick[] {
  const gap = numbers[1] - numbers[0];
  const digits = clamp(Math.ceil(Math.log10(Math.abs(numbers[1] / gap))) + 2 || 4, 4, 16);
  // Between 1e-5 and 0.001, "0.0001" would be the one label too long for its place.
  const labelOf = (number: number): string => {
    const label = formatNumber(number, digits);
    return log ? label.replace(/^0\.000(\d)$/, '$1e-4') : label;
  };
  return numbers.map((number) => ({ at: place(number), label: labelOf(number) }));
}

export function roundTicks(line: Extent, count: number): Tick[] {
  return labelled(roundNumbers(line, count), Number, line.log);
}

/** Powers of ten where there are two or more, or else 1, 2 and 5. Plotly's own 1 to 9 would run into each other. */
function logGap(low: number, high: number): number | 'D2' | undefined {
  const [from, to] = [Math.log10(low), Math.log10(high)];
  if (to - from < 1) return undefined;
  return to - from > 1.5 && Math.floor(to) > Math.ceil(from) ? Math.ceil((to - from) / 6) : 'D2';
}

/** Unless it is `ticked`, Plotly picks ticks to suit the plot's size. It would put numbers on rows, too. */
function scaleOf(
  side: AxisLayout,
  title: string,
  place: Scale['place'],
  own: Tick[],
  ticked: boolean,
): Scale {
  const { low, high, log } = side;
  const ticks = [...own, ...sparse(side.rows)].sort((a, b) => a.at - b.at);
  const layout: Partial<LayoutAxis> = {
    title: { text: shortened(title, 40) },
    type: log ? 'log' : 'linear',
    range: log ? [Math.log10(low), Math.log10(high)] : [low, high],
    minorloglabels: 'complete',
    ...(ticked || side.rows.length > 0
      ? { tickvals: ticks.map(({ at }) => at), ticktext: ticks.map(({ label }) => label), automargin: true }
      : { dtick: log ? logGap(low, high) : undefined, tickangle: 0 }),
  };
  return { ...side, title, place, ticks, layout };
}

function sparse(ticks: Tick[]): Tick[] {
  const kept = ticks.filter((_, index) => index % Math.ceil(ticks.length / 16) === 0);
  const labels = distinctLabels(
    kept.map(({ label }) => label),
    16,
  );
  return kept.map(({ at }, index) => ({ at, label: labels[index] }));
}

export function parameterScale(axis: Axis): Scale {
  const { name, choices, line } = axis;
  const texts = choices && choiceTexts(choices);
  const ticks = texts ? sparse(texts.map((label, at) => ({ at, label }))) : roundTicks(line, 4);
  const scale = scaleOf(axis, name, (value) => coordinate(axis, value), ticks, choices !== undefined);
  // Plotly ignores this list on an axis of numbers. It has the whole names, for a plot with room to show them.
  return choices ? { ...scale, layout: { ...scale.layout, showgrid: false, categoryarray: texts } } : scale;
}

/** For numbers that are no parameter's, such as epochs. */
export const lineScale = (name: string, line: Extent): Scale => parameterScale({ name, ...axisLayout(line) });

export interface ValueOptions {
  title: string;
  direction: Direction;
  /** By default, when the values are positive and span so much that the good ones would all look alike. */
  log?: boolean;
  /** About how many ticks there is room for. */
  room?: number;
}

/** Plotly's arithmetic overflows long before a double does, so sizes beyond 10 to this power are rescaled. */
const SAFE_DECADES = 60;

/** For results. An infinite one gets a row at its own end, and a missing one (NaN) at the worse end. */
export function valueScale(values: readonly number[], options: ValueOptions): Scale {
  const { title, direction, room = 5 } = options;
  const finite = values.filter(Number.isFinite);
  const [lowest, highest] = extent(finite);
  const isEmpty = lowest > highest;
  const log = highest > 0 && (options.log ?? (signOf(direction) > 0 && lowest > 0 && highest / lowest > 100));
  const [least, most] = isEmpty
    ? [0, 1]
    : log
      ? extent(finite.filter((value) => value > 0))
      : [lowest, highest];

  const powers = (log ? [least, most] : [Math.max(-least, most) || 1]).map(Math.log10);
  const safe = powers.every((power) => Math.abs(power) < SAFE_DECADES);
  const unit = safe ? 1 : 10 ** Math.max(Math.floor(powers[0]), -300);
  const position = (value: number): number => (log ? Math.log10(value) : value / unit);
  const onLine = safe ? Number : position;
  const [from, to] = [position(least), position(most)];
  const span = to - from || (log ? 0 : Math.abs(to)) || 1;
  const around = (share: number): number[] => [from - share * span, to + share * span];
  const [low, high] = around(0.3 / room).map((end) => (log && safe ? 10 ** end : end));

  const offScale = (value: number, label: string) => (values.includes(value) ? [{ value, label }] : []);
  const below = [...(log ? nonPositive([lowest]) : []), ...offScale(-Infinity, '−∞')];
  const above = offScale(Infinity, '∞');
  (signOf(direction) > 0 ? above : below).push(...offScale(Number.NaN, 'no value'));
  const side = axisLayout({ low, high, log: log && safe }, below, above, 0.66 / room);
  const place = (value: Value | undefined): number | undefined => {
    const number = numberOf(value) ?? Number.NaN;
    if (Number.isFinite(number) && (!log || number > 0)) return onLine(number);
    return side.rows.find((row) => Object.is(row.value, Number.isFinite(number) ? 0 : number))?.at;
  };

  const [first, last] = around(0.24 / room).map((end) =>
    log ? clamp(10 ** end, Number.MIN_VALUE, Number.MAX_VALUE) : end,
  );
  const left = Math.max(2, room - side.rows.length / 2);
  const round = roundNumbers({ low: first, high: last, log }, left).map((tick) => (log ? tick : tick * unit));
  const numbers = isEmpty ? [] : least === most ? [least] : round.filter(Number.isFinite);
  return scaleOf(side, title, place, labelled(numbers, onLine, log), true);
}
