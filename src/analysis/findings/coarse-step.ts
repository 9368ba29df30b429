import { formatNumber } from '../../core/format.ts';
import { numericLattice } from '../../core/space/lattice.ts';
import { type NumericParameter, spacingOf } from '../../core/space/parameter.ts';
import { numbersOf } from './comparable-trials.ts';
import { bestWith, chanceThat, costOf, costOfOthers, lowestIndex } from './effects/effect-model.ts';
import type { Finding } from './finding.ts';
import { rangeFix } from './proposals.ts';
import type { TunedParameter } from './tuned-parameters.ts';

const MOST_VALUES = 12;
/** Of all that tuning can gain. */
const LEAST_SHARE = 0.11;

/** It divides the old step, so that every old value stays on the grid. */
function finerStep({ type }: NumericParameter, step: number): number {
  if (type === 'float') return Number((step / 5).toPrecision(12));
  return step / ([4, 5, 3, 2].find((parts) => step % parts === 0) ?? step);
}

/** The results bend so sharply around the best value that much may lie between it and its neighbours. */
export function coarseStep({
  name,
  parameter,
  comparable,
  models: [model],
}: TunedParameter<NumericParameter>): Finding[] {
  const effect = model?.effects.get(name);
  const step = spacingOf(parameter);
  if (!effect || step === undefined || (parameter.type === 'int' && step === 1)) return [];
  if ((numericLattice(parameter)?.size ?? Infinity) > MOST_VALUES) return [];
  const at = lowestIndex(effect.curve);
  if (at === 0 || at === effect.points.length - 1) return [];
  const least = LEAST_SHARE * (costOf(effect) + costOfOthers(model, name));
  if (chanceThat(effect, (curve) => (curve[at - 1] + curve[at + 1]) / 2 - curve[at] >= least) < 0.8)
    return [];
  const [before, value, after] = effect.points.slice(at - 1, at + 2).map(Number);
  const finer = finerStep(parameter, step);
  return [
    {
      kind: 'coarse-step',
      parameter: name,
      step: comparable.stage.index,
      message: `A step of ${formatNumber(step)} is coarse for ${name}: results change sharply next to ${formatNumber(value)}, so a better value may lie between ${formatNumber(before)} and ${formatNumber(after)}.`,
      evidence: { trials: numbersOf(bestWith(model.ranked, name)), region: [before, after] },
      mend: rangeFix(`Use a step of ${formatNumber(finer)}`, parameter, { ...parameter, step: finer }),
    },
  ];
}
