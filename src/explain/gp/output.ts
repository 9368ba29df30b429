import { InputError } from '../../core/errors.ts';
import { formatNumber, formatValue, rangeText } from '../../core/format.ts';
import { own } from '../../core/records.ts';
import type { GpDecision } from '../../core/samplers/gp/sampler.ts';
import { contains, type Params } from '../../core/space/parameter.ts';
import { assemble } from '../../core/steps/stage.ts';
import type { Explained, FormOutput } from '../forms.ts';
import { PHASES } from '../scene.ts';
import { GP_PHASES, type GpScene } from './form.ts';
import { type Forecast, forecastAt, forecastText, gpStoryOf } from './story.ts';
import { GP_SENTENCES } from './words.ts';

function forecastsAt(
  { stage, decision }: Explained<GpDecision>,
  points: readonly Params[],
): (Forecast | null)[] {
  return points.map((point, index) => {
    const refuse = (message: string): never => {
      throw new InputError(`--at: point ${index}: ${message}`);
    };
    const whole = assemble(stage, (name, parameter) => {
      const value = own(point, name);
      if (value === undefined) return refuse(`a Gaussian process needs every tuned parameter; add "${name}"`);
      const isOnScale =
        parameter.type === 'categorical' ? contains(parameter, value) : !parameter.log || Number(value) > 0;
      return isOnScale
        ? value
        : refuse(`"${name}" cannot be ${formatValue(value)}; its range is ${rangeText(parameter)}`);
    });
    return forecastAt(stage, decision, whole) ?? null;
  });
}

export const GP_OUTPUT: FormOutput<GpDecision, GpScene> = {
  text: (_study, scene) =>
    PHASES.filter((phase) => phase !== 'pick' || scene.gp.candidates.length > 0).map(
      (phase) => `${`${GP_PHASES[phase]}:`.padEnd(8)}${GP_SENTENCES[phase](scene)}`,
    ),
  textAt: (explanation, points) =>
    forecastsAt(explanation, points).map((forecast) =>
      forecast
        ? `expected ${forecastText(forecast)}, score ${formatNumber(Math.exp(forecast.score))}`
        : 'nothing is fitted yet',
    ),
  json(explanation, points) {
    const { kind, suggestion } = explanation.decision;
    const story = gpStoryOf(explanation.stage, explanation.decision);
    const winner = story.candidates.length > 0 ? 0 : null;
    return { kind, suggestion, ...story, winner, at: forecastsAt(explanation, points) };
  },
};
