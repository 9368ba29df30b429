import { formatValue } from '../core/format.ts';
import { clamp } from '../core/maths.ts';
import { own } from '../core/records.ts';
import { numericLattice } from '../core/space/lattice.ts';
import {
  contains,
  isRange,
  type Parameter,
  type Params,
  spacingOf,
  type Value,
} from '../core/space/parameter.ts';
import { byNumber, numberOf, numbersIn, plainValue } from '../core/space/value.ts';
import { assemble, type Stage } from '../core/steps/stage.ts';
import type { Study } from '../core/study/study.ts';
import { bestTrial } from '../core/study/trial.ts';
import { objectiveLimits } from '../objectives/registry.ts';
import { type Extent, extent, valueAt } from './statistics.ts';

/** A strip at the edge of a plot, for a value that has no place on its line of numbers. */
export interface Row {
  /** 0 stands for every number that a log line cannot show. */
  value: Value;
  label: string;
  at: number;
  span: [from: number, to: number];
}

/** One side of a plot from edge to edge: a line of numbers, and any rows beyond its ends. */
export interface AxisLayout extends Extent {
  line: Extent;
  rows: Row[];
}

/** The line along which every plot draws one parameter. */
export interface Axis extends AxisLayout {
  name: string;
  /** Only for a parameter that has never been a range. They sit at 0, 1, 2 and so on. */
  choices?: Value[];
}

type OffScale = Pick<Row, 'value' | 'label'>;

/** Rows go outwards from each end, and each is `width` of the line wide. */
export function axisLayout(
  line: Extent,
  below: OffScale[] = [],
  above: OffScale[] = [],
  width = 0,
): AxisLayout {
  const at = (share: number): number => valueAt(line, share);
  const rowAt = (entry: OffScale, share: number): Row => ({
    ...entry,
    at: at(share),
    span: [at(share - 0.46 * width), at(share + 0.46 * width)],
  });
  return {
    low: at(-below.length * width),
    high: at(1 + above.length * width),
    log: line.log,
    line,
    rows: [
      ...below.map((entry, index) => rowAt(entry, -(index + 0.5) * width)),
      ...above.map((entry, index) => rowAt(entry, 1 + (index + 0.5) * width)),
    ],
  };
}

/** The row for those of `numbers` that a log line cannot show, if there are any. */
export function nonPositive(numbers: readonly number[]): OffScale[] {
  const lost = numbers.filter((number) => number <= 0 && number > -Infinity);
  return lost.length > 0 ? [{ value: 0, label: lost.some((number) => number < 0) ? '≤ 0' : '0' }] : [];
}

/** Room beside the ranges, as a share of their span. All but `snug` are there to drag a bound into. */
const MARGIN = { usual: 0.15, pressed: 1.15, edited: 0.1, snug: 0.05 };

const isNumber = (value: Value | undefined): value is number => typeof value === 'number';
const declaredIn = (steps: Study['steps'], name: string): Parameter[] =>
  steps.flatMap((step) => own(step.space, name) ?? []);
const endsOf = (parameter: Parameter): Value[] =>
  isRange(parameter) ? [parameter.low, parameter.high] : parameter.choices.map(plainValue);
const spanOf = ([low, high]: number[]): number => high - low || Math.abs(low) || 1;

/** The ends of a line around `all`, with room to drag in. `position` puts a number on the line's scale. */
function roomyEnds(
  study: Study,
  name: string,
  all: number[],
  position: (value: number) => number,
  log: boolean,
): number[] {
  // The ranges that have run set the scale, so the axis holds still while the next one is being edited.
  const ran = study.steps.slice(0, (study.trials.at(-1)?.step ?? -1) + 1);
  const tried = declaredIn(ran, name).flatMap(endsOf).filter(isNumber);
  const [low, high] =
    tried.length > 0
      ? extent([...tried, numberOf(own(study.defaults, name))].filter(isNumber).map(position))
      : all;
  const span = spanOf([low, high]);
  const best = own(bestTrial(study.trials, study.directions)?.params ?? {}, name);
  const share = isNumber(best) ? (position(best) - low) / span : 0.5;
  const latest = declaredIn(study.steps, name).at(-1);
  const step = !log && latest && isRange(latest) ? (spacingOf(latest) ?? 0) : 0;
  // A wall at its limit cannot be dragged on, so it needs no room.
  const limits = [latest && isRange(latest) ? latest.limits : undefined, objectiveLimits(study)?.(name)];
  const isFree = (end: 0 | 1): boolean =>
    !limits
      .map((pair) => pair?.[end])
      .filter(isNumber)
      .map(position)
      .includes([low, high][end]);
  const room = (pressed: boolean): number =>
    Math.max(span * (pressed ? MARGIN.pressed : MARGIN.usual), 1.5 * step);
  const edge = Math.max(spanOf(all) * MARGIN.edited, step);
  // Depths, rates and weights that have never been negative are unlikely to go there; a log int stops at 1.
  const hasFloor = log ? latest?.type === 'int' : low >= 0;
  const floor = hasFloor ? Math.min(0, low - room(false)) : -Infinity;
  return [
    Math.min(Math.max(low - room(share < 0.06 && isFree(0)), floor), all[0] - edge),
    Math.max(high + room(share > 0.94 && isFree(1)), all[1] + edge),
  ];
}

export interface AxisOptions {
  /** In place of the scale of the latest range. */
  log?: boolean;
  /** Leaves no room for dragging. */
  snug?: boolean;
}

/** Has a place for every range, choice and value that the parameter has had, so nothing jumps during playback. */
export function axisOf(study: Study, name: string, options: AxisOptions = {}): Axis {
  const seen = [own(study.defaults, name), ...study.trials.map(({ params }) => own(params, name))];
  return axisAround(name, declaredIn(study.steps, name), seen, options.log, options.snug ? undefined : study);
}

/** With a study, it leaves room to drag that study's ranges in. */
export function axisAround(
  name: string,
  declared: readonly Parameter[],
  seen: readonly (Value | undefined)[],
  inLogs?: boolean,
  study?: Study,
): Axis {
  const ranges = declared.filter(isRange);
  const written = [
    ...declared.flatMap((parameter) => (isRange(parameter) ? [] : parameter.choices)),
    ...seen,
  ].filter((value) => value !== undefined);
  if (ranges.length === 0) {
    const choices = [...new Set(written)];
    if (numbersIn(choices)) choices.sort(byNumber);
    return { name, choices, ...axisLayout({ low: -0.5, high: choices.length - 0.5 }) };
  }

  const values = written.map(plainValue);
  const numbers = [...ranges.flatMap(endsOf), ...values].filter(isNumber).filter(Number.isFinite);
  const log = Boolean(inLogs ?? ranges.at(-1)?.log) && numbers.some((number) => number > 0);
  const [least, most] = extent(log ? numbers.filter((number) => number > 0) : numbers);
  const position = (value: number): number => (log ? Math.log10(Math.max(value, least)) : value);
  const all = [least, most].map(position);
  const spare = MARGIN.snug * spanOf(all);
  const ends = study ? roomyEnds(study, name, all, position, log) : [all[0] - spare, all[1] + spare];
  const [low, high] = log ? ends.map((end) => 10 ** end) : ends;
  // Choices from the steps in which the parameter was not a range.
  const words = [...new Set(values.filter((value) => !isNumber(value)))];
  const below = log ? nonPositive(values.filter(isNumber)) : [];
  const above = words.map((value) => ({ value, label: formatValue(value) }));
  const width = words.length > 0 ? Math.min(0.25, 1.5 / words.length) : 0.1;
  return { name, ...axisLayout({ low, high, log }, below, above, width) };
}

/** Where a value is drawn; undefined if the axis has no place for it. */
export function coordinate(axis: Axis, value: Value | undefined): number | undefined {
  if (value === undefined) return undefined;
  if (axis.choices) return axis.choices.includes(value) ? axis.choices.indexOf(value) : undefined;
  const number = numberOf(value);
  if (number !== undefined && (!axis.log || number > 0)) return number;
  return axis.rows.find((row) => row.value === (number === undefined ? value : 0))?.at;
}

/** The inverse of `coordinate`, for any place on the axis. */
export function valueNear({ choices, rows }: Axis, at: number): Value {
  if (choices) return choices[clamp(Math.round(at), 0, choices.length - 1)];
  const row = rows.find(({ span: [from, to] }) => from <= at && at <= to);
  return row ? row.value : at;
}

export function evenly(extent: Extent, count: number): number[] {
  return Array.from({ length: count }, (_, index) => valueAt(extent, index / (count - 1)));
}

/** The parameter's values at which to draw: all of them where there are at most `most`. */
export function valuesToDraw(parameter: Parameter, most: number): Value[] {
  if (parameter.type === 'categorical') return parameter.choices;
  const lattice = numericLattice(parameter);
  if (lattice && lattice.size <= most)
    return Array.from({ length: lattice.size }, (_, index) => lattice.at(index));
  const values = evenly(parameter, most);
  return [...new Set(lattice ? values.map((value) => lattice.at(lattice.nearest(value))) : values)];
}

/** A whole trial like `params`. A parameter that a changed choice brings in takes its middle value. */
export function completed(stage: Stage, params: Params): Params {
  return assemble(stage, (name, parameter) => {
    const value = own(params, name);
    const fits = parameter.type === 'categorical' ? contains(parameter, value) : typeof value === 'number';
    if (fits && value !== undefined) return value;
    const values = valuesToDraw(parameter, 3);
    return values[values.length >> 1];
  });
}
