import { counted } from '../../core/format.ts';
import { roundestIn } from '../../core/maths.ts';
import { numericLattice } from '../../core/space/lattice.ts';
import type { NumericParameter } from '../../core/space/parameter.ts';
import type { Trial } from '../../core/study/trial.ts';
import { extent, shareOf, valueAt } from '../statistics.ts';
import { numbersOf, sortedNumbers } from './comparable-trials.ts';
import { bestWith, clarityOf, costOfOthers, type Model } from './effects/effect-model.ts';
import type { Finding } from './finding.ts';
import { intervalText, narrowed, rangeFix } from './proposals.ts';
import type { TunedParameter } from './tuned-parameters.ts';

const WIDEST_USEFUL = 0.33;
const MARGIN = 0.04;
const LEAST_OUTSIDE = 8;
/** A sampler soon sorts out fewer values than these by itself. */
const LEAST_VALUES = 20;

/**
 * The best trials' values, and those that the other parameters could make up for. A lone bowl looks the same at
 * any width, so "too wide" has meaning only next to the other parameters, or else next to a plateau.
 */
function usefulValues(name: string, model: Model): number[] | undefined {
  const effect = model.effects.get(name);
  if (!effect || clarityOf(effect) < 2.5) return undefined;
  const best = sortedNumbers(bestWith(model.ranked, name), name);
  if ([...model.effects].every(([other, each]) => other === name || clarityOf(each) < 2)) {
    const [least, most] = extent(model.ranked.map(model.lossOf));
    const isNearBest = (trial: Trial): boolean => model.lossOf(trial) - least <= 0.6 * (most - least);
    return [...best, ...sortedNumbers(model.ranked.filter(isNearBest), name)];
  }
  const limit = Math.min(...effect.curve) + 0.75 * costOfOthers(model, name) + model.noise;
  return [...best, ...effect.points.filter((_, i) => effect.curve[i] <= limit).map(Number)];
}

export function wastedRange({
  name,
  parameter,
  comparable,
  models,
}: TunedParameter<NumericParameter>): Finding[] {
  if ((numericLattice(parameter)?.size ?? Infinity) < LEAST_VALUES) return [];
  const useful = models.map((model) => usefulValues(name, model));
  if (models.length === 0 || !useful.every((values) => values !== undefined)) return [];
  const front = sortedNumbers(comparable.front ?? [], name);
  const [from, to] = extent([...useful.flat(), ...front].map((value) => shareOf(parameter, value)));
  if (!(to - from <= WIDEST_USEFUL)) return [];
  const roundAt = (a: number, b: number): number => roundestIn(valueAt(parameter, a), valueAt(parameter, b));
  const kept = narrowed(parameter, [
    roundAt(from - 2 * MARGIN, from - MARGIN),
    roundAt(to + MARGIN, to + 2 * MARGIN),
  ]);
  const outside = (trials: readonly Trial[]): number =>
    sortedNumbers(trials, name).filter((value) => value < kept.low || value > kept.high).length;
  if (outside(comparable.trials) < LEAST_OUTSIDE || kept.low === kept.high) return [];
  const range = intervalText([kept.low, kept.high]);
  const mend = rangeFix(`Narrow to ${range}`, parameter, kept);
  return [
    {
      kind: 'wasted-range',
      parameter: name,
      step: comparable.stage.index,
      message: `Most of the range of ${name} is wasted: all the best trials lie within ${range}, and ${counted(outside(comparable.study.trials), 'trial')} went elsewhere.`,
      evidence: { trials: numbersOf(bestWith(models[0].ranked, name)), region: [kept.low, kept.high] },
      mend: mend && { ...mend, caution: 'A narrow optimum that no trial has hit would be cut off too.' },
    },
  ];
}
