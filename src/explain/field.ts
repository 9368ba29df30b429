import { type Axis, evenly, valuesToDraw } from '../analysis/axis.ts';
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
  const low = Number((parameter.low - Math.floor((parameter.low - whole.low) / step) * step).toPrecision(15));
  const discrete = (whole.high - low) / step < 2 * CELLS;
  return { values: valuesToDraw({ ...whole, low, step }, discrete ? 2 * CELLS : CELLS), discrete };
}

export function goodnessOf(losses: (number | null)[][]): (number | null)[][] {
  const sorted = [...new Set(losses.flat().filter((loss) => loss !== null))].sort((a, b) => b - a);
  const ranks = new Map(sorted.map((loss, rank) => [loss, rank / Math.max(1, sorted.length - 1)]));
  // Cubing spends most of the colours on the good end, which is where the search happens.
  return losses.map((row) => row.map((loss) => (loss === null ? null : (ranks.get(loss) ?? 0) ** 3)));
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
    return {
      x: x.values,
      y: y.values,
      z,
      discrete: x.discrete || y.discrete,
      goodness: goodnessOf(
        z.map((row) => row.map((value) => (value === null ? null : signOf(directions[0]) * value))),
      ),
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
