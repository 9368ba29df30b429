import { formatNumber } from '../../core/format.ts';
import type { Model, TpeDecision } from '../../core/samplers/tpe/decision.ts';
import type { Params } from '../../core/space/parameter.ts';
import type { Explanation } from '../../core/steps/explain.ts';
import type { Explained, FormOutput } from '../forms.ts';
import { PHASES } from '../scene.ts';
import type { ParzenScene } from './form.ts';
import { SENTENCES } from './words.ts';

/** Separate models are independent, so their log densities add. Parameters left out are integrated out. */
function logDensities(models: readonly Model[], point: Params): { logBelow: number; logAbove: number } {
  const within = ({ names }: Model): Params =>
    Object.fromEntries(Object.entries(point).filter(([name]) => names.includes(name)));
  const total = (group: 'below' | 'above'): number =>
    models.reduce((sum, model) => sum + model[group].logDensity(within(model)), 0);
  return { logBelow: total('below'), logAbove: total('above') };
}

function unconditional({ stage, decision: { suggestion } }: Explanation): Params {
  const always = new Set(stage.slots.filter(({ when }) => !when).map(({ name }) => name));
  return Object.fromEntries(Object.entries(suggestion).filter(([name]) => always.has(name)));
}

/** `candidates` and `winner` are those of the first model to be picked; `models` has them all. */
function json(explanation: Explained<TpeDecision>, points: readonly Params[]): object {
  const { decision } = explanation;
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
    at: points.map((point) => logDensities(models, point)),
    models: models.map(({ below: _below, above: _above, ...model }) => model),
  };
}

export const PARZEN_OUTPUT: FormOutput<TpeDecision, ParzenScene> = {
  parameter: ({ models }) => models.at(0)?.names[0],
  text: (study, scene) =>
    PHASES.filter((phase) => phase !== 'pick' || !scene.startup).map(
      (phase) => `${`${phase}:`.padEnd(7)}${SENTENCES[phase](study, scene)}`,
    ),
  textAt: ({ decision }, points) =>
    points
      .map((point) => logDensities(decision.models, point))
      .map(
        ({ logBelow, logAbove }) => `log l = ${formatNumber(logBelow)}, log g = ${formatNumber(logAbove)}`,
      ),
  json,
};
