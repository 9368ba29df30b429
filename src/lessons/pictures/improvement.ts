import { mean } from '../../core/maths.ts';
import type { Study } from '../../core/study/study.ts';
import { signOf } from '../../core/study/trial.ts';
import type { DecisionScene } from '../../explain/forms.ts';
import { ofForm } from '../../explain/scene.ts';

export interface Improvement {
  /** The value of the best trial that is not good. */
  cut: number;
  /** By how much the good trials beat the cut, on average. */
  gain: number;
  /** At each value of the scene's curves. */
  expected: number[];
}

/**
 * Expected improvement under TPE's own model (Bergstra et al. 2011): the chance of a good trial, by Bayes' rule,
 * times the gain of an average good one. Undefined until both groups have a result.
 */
export function improvementOf(study: Study, scene: DecisionScene): Improvement | undefined {
  const { tpe, curves } = ofForm('parzen', scene) ?? {};
  if (!tpe || !curves || study.directions.length > 1) return undefined;
  const sign = signOf(study.directions[0]);
  const [good, rest] = [tpe.below, tpe.above].map((group) =>
    group.map((number) => sign * (study.trials[number].values?.[0] ?? Number.NaN)).filter(Number.isFinite),
  );
  if (good.length === 0 || rest.length === 0) return undefined;
  const cut = Math.min(...rest);
  const gain = mean(good.map((loss) => Math.max(cut - loss, 0)));
  const share = tpe.below.length / (tpe.below.length + tpe.above.length);
  const expected = curves.ratio.map((ratio) => (gain * share) / (share + (1 - share) / ratio));
  return { cut: sign * cut, gain, expected };
}
