import { completed } from '../analysis/axis.ts';
import { InputError } from '../core/errors.ts';
import { formatValue, rangeText } from '../core/format.ts';
import { own } from '../core/records.ts';
import type { GpDecision } from '../core/samplers/gp/decision.ts';
import type { Model, TpeDecision } from '../core/samplers/tpe/decision.ts';
import { contains, type Params } from '../core/space/parameter.ts';
import type { Explanation } from '../core/steps/explain.ts';
import { assemble } from '../core/steps/stage.ts';
import { type Forecast, forecastAt, gpStoryOf } from './gp/story.ts';

export interface LogDensities {
  logBelow: number;
  logAbove: number;
}

/** Separate models are independent, so their log densities add. Parameters left out are integrated out. */
function logDensities(models: readonly Model[], point: Params): LogDensities {
  const total = (group: 'below' | 'above'): number =>
    models.reduce(
      (sum, model) =>
        sum +
        model[group].logDensity(
          Object.fromEntries(Object.entries(point).filter(([name]) => model.names.includes(name))),
        ),
      0,
    );
  return { logBelow: total('below'), logAbove: total('above') };
}

function checkPoints({ stage }: Explanation, points: readonly Params[], whole = false): void {
  points.forEach((point, index) => {
    const refuse = (message: string): never => {
      throw new InputError(`--at: point ${index}: ${message}`);
    };
    for (const [name, value] of Object.entries(point)) {
      if (!stage.slots.some((slot) => slot.name === name))
        refuse(`this step has no parameter "${name}"; remove it`);
      const type = own(stage.space, name)?.type ?? 'categorical';
      if (type !== 'categorical' && typeof value !== 'number') refuse(`"${name}" must be a number`);
    }
    if (!whole) return;
    assemble(stage, (name, parameter) => {
      const value = own(point, name);
      if (value === undefined) return refuse(`a Gaussian process needs every tuned parameter; add "${name}"`);
      const isOnScale =
        parameter.type === 'categorical' ? contains(parameter, value) : !parameter.log || Number(value) > 0;
      return isOnScale
        ? value
        : refuse(`"${name}" cannot be ${formatValue(value)}; its range is ${rangeText(parameter)}`);
    });
  });
}

export function densitiesAt(
  explanation: Explanation,
  { models }: TpeDecision,
  points: readonly Params[],
): LogDensities[] {
  checkPoints(explanation, points);
  return points.map((point) => logDensities(models, point));
}

export function forecastsAt(
  explanation: Explanation,
  decision: GpDecision,
  points: readonly Params[],
): (Forecast | null)[] {
  const { stage } = explanation;
  checkPoints(explanation, points, true);
  return points.map((point) => forecastAt(stage, decision, completed(stage, point)) ?? null);
}

export function explanationJson(explanation: Explanation, points: readonly Params[]): object {
  const { number, stage, decision } = explanation;
  const head = { trial: number, step: stage.index };
  switch (decision.form) {
    case 'parzen':
      return { ...head, ...parzenJson(explanation, decision, points) };
    case 'gp': {
      const story = gpStoryOf(stage, decision);
      const { kind, suggestion } = decision;
      const winner = story.candidates.length > 0 ? 0 : null;
      return { ...head, kind, suggestion, ...story, winner, at: forecastsAt(explanation, decision, points) };
    }
    case 'climb': {
      const { form: _form, ...climb } = decision;
      return { ...head, ...climb };
    }
    case 'plain':
      return { ...head, kind: decision.kind, suggestion: decision.suggestion };
  }
}

/** `candidates` and `winner` are those of the first model to be picked; `models` has them all. */
function parzenJson(explanation: Explanation, decision: TpeDecision, points: readonly Params[]): object {
  const { form: _form, models, ...split } = decision;
  const [first] = models;
  // The rest of the trial is the same for every candidate, so that the winner's params are the trial's.
  const candidates = (first?.candidates ?? []).map((candidate, index) => ({
    ...candidate,
    params:
      index === first.winner ? decision.suggestion : { ...unconditional(explanation), ...candidate.params },
  }));
  return {
    ...split,
    candidates,
    winner: first?.winner ?? null,
    at: densitiesAt(explanation, decision, points),
    models: models.map(({ below: _below, above: _above, ...model }) => model),
  };
}

function unconditional({ stage, decision: { suggestion } }: Explanation): Params {
  const always = new Set(stage.slots.filter(({ when }) => !when).map(({ name }) => name));
  return Object.fromEntries(Object.entries(suggestion).filter(([name]) => always.has(name)));
}
