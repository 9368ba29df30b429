import { type Axis, evenly, valuesToDraw } from '../analysis/axis.ts';
import { clamp } from '../core/maths.ts';
import { recent } from '../core/recent.ts';
import { own } from '../core/records.ts';
import { latticeOf } from '../core/space/lattice.ts';
import { type Parameter, type Params, type Space, spacingOf, type Value } from '../core/space/parameter.ts';
import { parameterNames } from '../core/study/study.ts';
import { signOf, violationOf } from '../core/study/trial.ts';
import type { Experiment } from '../experiment/experiment.ts';
import { landscapeOf } from '../objectives/registry.ts';

/** A quantity over two parameters: `z[row][column]` is at `(x[column], y[row])`, and null where undefined. */
export interface Field {
  x: Value[];
  y: Value[];
  z: (number | null)[][];
  /** Drawn as cells, not as smooth contours. */
  discrete: boolean;
}

export interface ObjectiveField extends Field {
  /** From 0 for the worst cell to 1 for the best, by rank, so that a steep corner cannot wash out the rest. */
  goodness: (number | null)[][];
  /** Above 0 where a constraint is broken; absent if none is broken anywhere. */
  violation?: (number | null)[][];
  /** Whether `x`, and `y`, has every value that there is, with nothing between them. */
  stepped: boolean[];
  /** On a grid of numbers: the goodness between its points too, so that it can be drawn as a landscape. */
  relief?: Field;
}

const CELLS = 48;

/** Continues the parameter's grid beyond its range, across the whole axis. */
function valuesAcross(axis: Axis, parameter: Parameter | undefined): { values: Value[]; discrete: boolean } {
  if (axis.choices) return { values: axis.choices.slice(0, 4 * CELLS), discrete: true };
  const whole: Parameter = { type: 'float', ...axis.line };
  if (parameter?.type === 'categorical' && axis.rows.length > 0) {
    const rows = axis.rows.slice(0, 3 * CELLS).map(({ value }) => value);
    return { values: [...valuesToDraw(whole, CELLS), ...rows], discrete: true };
  }
  const step = parameter && parameter.type !== 'categorical' ? spacingOf(parameter) : undefined;
  if (step === undefined || parameter?.type === 'categorical' || !parameter)
    return { values: valuesToDraw(whole, CELLS), discrete: false };
  // One point beyond each end fills the plot to its edges. A log axis has no place for 0.
  const beyond = axis.log || axis.rows.length > 0 ? 0 : step;
  const below = Math.floor((parameter.low - whole.low + beyond) / step);
  const [low, high] = [Number((parameter.low - below * step).toPrecision(15)), whole.high + beyond];
  const discrete = (high - low) / step < 2 * CELLS;
  return { values: valuesToDraw({ ...whole, low, high, step }, discrete ? 2 * CELLS : CELLS), discrete };
}

/** Puts points between those of a short line, on a cubic that never overshoots them (Fritsch and Carlson's). */
function refined(line: (number | null)[]): (number | null)[] {
  const times = Math.ceil(CELLS / line.length);
  const rise = (at: number): number => (line[at + 1] ?? Number.NaN) - (line[at] ?? Number.NaN);
  const slope = (at: number, own: number): number => {
    const [before, after] = [rise(at - 1), rise(at)];
    if (!Number.isFinite(before + after)) return own;
    const most = before * after > 0 ? 3 * Math.min(Math.abs(before), Math.abs(after)) : 0;
    return clamp((before + after) / 2, -most, most);
  };
  return Array.from({ length: (line.length - 1) * times + 1 }, (_, index) => {
    const [at, t] = [Math.floor(index / times), (index % times) / times];
    const gap = rise(at);
    if (t === 0 || !Number.isFinite(gap)) return line[at + Math.round(t)];
    const bend = (1 - t) * (slope(at, gap) - gap) - t * (slope(at + 1, gap) - gap);
    return Number(line[at]) + t * gap + t * (1 - t) * bend;
  });
}

function reliefOf(x: Value[], y: Value[], losses: Field['z']): Field | undefined {
  if (![x, y].every((values) => values.length > 1 && values.every((value) => typeof value === 'number')))
    return undefined;
  const turned = (z: Field['z']): Field['z'] => z[0].map((_, column) => z.map((row) => row[column]));
  const z = turned(turned(losses.map(refined)).map(refined));
  return { x: refined(x.map(Number)), y: refined(y.map(Number)), z: goodnessOf(z), discrete: false };
}

export function goodnessOf(losses: (number | null)[][]): (number | null)[][] {
  const sorted = [...new Set(losses.flat().filter((loss) => loss !== null))].sort((a, b) => b - a);
  const ranks = new Map(sorted.map((loss, rank) => [loss, rank / Math.max(1, sorted.length - 1)]));
  // This spends most of the colours on the good end, where the search happens. A bowl gets evenly spaced rings.
  return losses.map((row) =>
    row.map((loss) => (loss === null ? null : 1 - Math.sqrt(1 - (ranks.get(loss) ?? 0)))),
  );
}

/** The formula without its noise, with the other parameters at `others`. Undefined without a formula. */
export function objectiveField(
  experiment: Experiment,
  axes: [Axis, Axis],
  others: Params,
  kept = recent<ObjectiveField>(1),
): ObjectiveField | undefined {
  const { objective, constraints, directions, steps } = experiment;
  const evaluate = landscapeOf(experiment);
  if (!evaluate) return undefined;
  const [x, y] = axes.map((axis) =>
    valuesAcross(axis, steps.flatMap((step) => own(step.space, axis.name) ?? []).at(-1)),
  );
  const names = [...axes.map(({ name }) => name), ...parameterNames(experiment)];
  // It holds still through most of a drag or a scrub.
  return kept(JSON.stringify([objective, constraints, directions, names, x, y, others]), () => {
    const points = y.values.map((b) =>
      x.values.map((a) => evaluate({ ...others, [axes[0].name]: a, [axes[1].name]: b })),
    );
    const z = points.map((row) => row.map((point) => point?.values[0] ?? null));
    const broken = points.some((row) => row.some((point) => point && violationOf(point) > 0));
    const losses = z.map((row) =>
      row.map((value) => (value === null ? null : signOf(directions[0]) * value)),
    );
    const discrete = x.discrete || y.discrete;
    return {
      x: x.values,
      y: y.values,
      z,
      discrete,
      stepped: [x.discrete, y.discrete],
      goodness: goodnessOf(losses),
      relief:
        discrete && !axes.some(({ choices }) => choices) ? reliefOf(x.values, y.values, losses) : undefined,
      violation: broken
        ? points.map((row) => row.map((point) => (point ? Math.max(...point.constraints) : null)))
        : undefined,
    };
  });
}

const MOST_BARS = 24;

/** Choices and small ranges are drawn value by value, not as a curve. */
export function isDrawnAsBars(parameter: Parameter): boolean {
  return parameter.type === 'categorical' || (latticeOf(parameter)?.size ?? Infinity) <= MOST_BARS;
}

export interface ObjectiveLine {
  x: number[];
  y: (number | null)[];
}

/** The formula of one numeric parameter, without its noise. */
export function objectiveLine(experiment: Experiment, axis: Axis): ObjectiveLine | undefined {
  const evaluate = landscapeOf(experiment);
  if (!evaluate || axis.choices) return undefined;
  const x = evenly(axis.line, 4 * CELLS);
  return { x, y: x.map((value) => evaluate({ [axis.name]: value })?.values[0] ?? null) };
}

/** Where to work out a model's field: over the step's own ranges. */
export function fieldGrid(space: Space, names: [string, string]): Omit<Field, 'z'> {
  const [x, y] = names.map((name) => valuesToDraw(space[name], CELLS).slice(0, 4 * CELLS));
  const hasChoices = names.some((name) => space[name].type === 'categorical');
  return { x, y, discrete: hasChoices || Math.min(x.length, y.length) < CELLS / 2 };
}
