import { counted, formatValue, listed } from '../../core/format.ts';
import type { Value } from '../../core/space/parameter.ts';
import { extent, shareOf } from '../statistics.ts';
import { notCounting, numbersOf, valuesOf } from './comparable-trials.ts';
import { bestWith, chanceThat, clarityOf, type Model, spanOf } from './effects/effect-model.ts';
import { type Finding, jointTopic } from './finding.ts';
import { isParent, type TunedParameter } from './tuned-parameters.ts';

const LEAST_TRIALS = 25;
const LEAST_SKILL = 0.6;
const MOST_CLARITY = 1.5;
/** In standard deviations of the results. */
const LARGEST_SPAN = 0.8;

/** Not merely unproven: the trials must also rule out an effect of any size that would matter. */
function isFlat(name: string, model: Model): boolean {
  const effect = model.effects.get(name);
  if (!effect || effect.partials.length < LEAST_TRIALS || model.skill < LEAST_SKILL) return false;
  const span = spanOf(effect.curve);
  // Without noise, even an error of rounding is clear.
  if (span < 1e-8) return true;
  if (clarityOf(effect) > MOST_CLARITY || span > LARGEST_SPAN / 2) return false;
  return chanceThat(effect, (curve) => spanOf(curve) < LARGEST_SPAN) >= 0.85;
}

function isCovered({ name, parameter, models: [model] }: TunedParameter): boolean {
  if (parameter.type === 'categorical')
    return model.effects.get(name)?.points.length === parameter.choices.length;
  const [from, to] = extent(
    model.effects.get(name)?.partials.map(([value]) => shareOf(parameter, Number(value))) ?? [],
  );
  return to - from >= 0.7;
}

export function isIdle(tuned: TunedParameter): boolean {
  const { name, models } = tuned;
  // A parent acts through the parameters that it switches on.
  if (isParent(tuned)) return false;
  if (models.length === 0 || bestWith(models[0].ranked, name).length === 0) return false;
  return models.every((model) => isFlat(name, model)) && isCovered(tuned);
}

function bestValueOf({ name, parameter, models }: TunedParameter): Value {
  const [tried] = valuesOf(bestWith(models[0].ranked, name), name);
  // That trial may be from a step in which an int was still a float.
  return parameter.type === 'int' ? Math.round(Number(tried)) : tried;
}

/** One entry for all of them. While another range `isOpen` to change, they may yet matter, so none is held. */
export function noEffect(parameters: readonly TunedParameter[], isOpen: boolean): Finding[] {
  const idle = parameters.filter(isIdle);
  if (idle.length === 0) return [];
  const names = idle.map(({ name }) => name);
  const [verb, them, they] = idle.length === 1 ? ['has', 'it', 'it'] : ['have', 'them', 'they'];
  const [fewest] = idle
    .map(({ name, informative, comparable }) => ({
      comparable,
      trials: informative.filter(({ params }) => Object.hasOwn(params, name)),
    }))
    .sort((a, b) => a.trials.length - b.trials.length);
  const outlook = isOpen
    ? `, but ${they} may matter once the other ranges are settled. Keep tuning ${them} until then`
    : `, so the next step could hold ${them} still`;
  const hold = Object.fromEntries(idle.map((tuned) => [tuned.name, bestValueOf(tuned)]));
  const label =
    idle.length === 1 ? `Hold at ${formatValue(hold[names[0]])}` : 'Hold them at their best values';
  return [
    {
      kind: 'no-effect',
      ...jointTopic(names),
      step: Math.max(...idle.map(({ comparable }) => comparable.stage.index)),
      message: `${listed(names)} ${verb} no visible effect in ${counted(fewest.trials.length, 'trial')}${notCounting(fewest.comparable, fewest.trials)}${outlook}.`,
      evidence: { trials: numbersOf(bestWith(idle[0].models[0].ranked, names[0])) },
      mend: isOpen ? undefined : { label, hold },
    },
  ];
}
