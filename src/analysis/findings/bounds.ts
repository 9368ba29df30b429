import { counted, formatNumber, formatValue, trialName } from '../../core/format.ts';
import { mean } from '../../core/maths.ts';
import { own, perObject, without } from '../../core/records.ts';
import { numericLattice } from '../../core/space/lattice.ts';
import type { NumericParameter, Side, Value } from '../../core/space/parameter.ts';
import { isLimitKnown, outwardsOf, SIDES, stopOf, widened } from '../../core/space/reach.ts';
import { byNumber, floatValue, isFloat, numbersIn } from '../../core/space/value.ts';
import { type Trial, violationOf } from '../../core/study/trial.ts';
import { isSame } from '../../experiment/compare.ts';
import { wasTriedBeyond } from '../../experiment/tried-beyond.ts';
import { rankCorrelator, ranks, shareOf, sortedBy } from '../statistics.ts';
import { numbersOf, sortedNumbers } from './comparable-trials.ts';
import { bestWith, chanceThat, clarityOf, lowestIndex, type Model } from './effects/effect-model.ts';
import type { BoundFinding, Interval } from './finding.ts';
import { isIdle } from './no-effect.ts';
import { rangeFix, testsAt, valuesBeyond } from './proposals.ts';
import { branchWords, isParent, type TunedParameter } from './tuned-parameters.ts';

type Range = TunedParameter<NumericParameter>;
type Kind = BoundFinding['kind'];

/** The share of the range, next to a bound, that counts as being at it. */
const EDGE = 0.16;
/** An optimum that is known to lie further in than this has been found, however near the bound it is. */
const NEAR_EDGE = 0.085;
const LEAST_NEAR_EDGE = 0.35;
const FAR_END = 0.8;

const LEAST_CLARITY = 2.2;

/** The least chance that the optimum is at the edge, and the furthest in that the best trials may average. */
const STRONG = { chance: 0.9, crowd: 0.33 };
const WEAK = { chance: 0.7, crowd: 0.5 };

const LEAST_REPEATS = 5;

/** How many standard errors chance is taken to stay within. */
const BEYOND_CHANCE = 2.5;

/** The bound's own value was tried often, and lost to the best trial's by the rank-sum test. A smooth curve misses that. */
function lostToInnerValue({ name, parameter }: Range, side: Side, { ranked, lossOf }: Model): boolean {
  const [bound, best] = [parameter[side], own(bestWith(ranked, name)[0].params, name)];
  const triedAt = (value?: Value): Trial[] => ranked.filter(({ params }) => own(params, name) === value);
  const outer = best === bound ? [] : triedAt(bound);
  const inner = outer.length < LEAST_REPEATS ? [] : triedAt(best);
  if (inner.length < LEAST_REPEATS) return false;
  const places = ranks(Float64Array.from([...outer, ...inner], lossOf)).subarray(0, outer.length);
  const lost = (mean(places) - (outer.length - 1) / 2) / inner.length;
  const error = Math.sqrt((outer.length + inner.length + 1) / (12 * outer.length * inner.length));
  return lost >= Math.min(0.85, 0.5 + BEYOND_CHANCE * error);
}

/** The best trial has a twin that differs in this parameter alone, and ties with it: trees do not grow that deep. */
function isSaturated({ name, comparable }: Range, { ranked, rankedLosses, lossOf }: Model): boolean {
  const [best] = bestWith(ranked, name);
  const isTwin = ({ params, number }: Trial): boolean =>
    params[name] !== best.params[name] &&
    isSame(
      without(comparable.study.trials[number].params, name),
      without(comparable.study.trials[best.number].params, name),
    );
  const least = lossOf(best);
  return ranked.some(
    (trial, row) => rankedLosses[row] === least && trial.state === 'complete' && isTwin(trial),
  );
}

/** The best trials that have the parameter. With several objectives, they are the front's best by this one. */
function bestFor({ name, comparable: { front } }: TunedParameter, { ranked, lossOf }: Model): Trial[] {
  if (!front) return bestWith(ranked, name);
  const having = front.filter(({ params }) => Object.hasOwn(params, name));
  return sortedBy(having, lossOf).slice(0, bestWith(ranked, name).length);
}

const CLEAR_SLOPE = 0.6;

/** Says so if results clearly rise with the parameter under one choice of another, and fall under a second. */
export const oppositeEnds = perObject(({ name, parameter, models }: TunedParameter): string | undefined => {
  if (parameter.type === 'categorical') return undefined;
  for (const { ranked, rankedLosses, divisions } of models) {
    if (divisions.length === 0) return undefined;
    const rows = [...ranked.keys()].filter((row) => Object.hasOwn(ranked[row].params, name));
    const slopesBy = rankCorrelator(
      rows.map((row) => Number(ranked[row].params[name])),
      rows.map((row) => rankedLosses[row]),
    );
    for (const { chooser, choices, groups } of divisions) {
      const numbers = rows.map((row) => groups[row]);
      const signs = slopesBy(numbers, choices.length).map(({ correlation, size }) =>
        Math.abs(correlation) >= Math.max(CLEAR_SLOPE, 2 / Math.sqrt(size - 1)) ? Math.sign(correlation) : 0,
      );
      if (!signs.includes(1) || !signs.includes(-1)) continue;
      const bestFirst = [...new Set(numbers)].filter((number) => choices[number] !== undefined);
      const [low, high] = [1, -1].map(
        (sign) => choices[bestFirst.find((number) => signs[number] === sign) ?? -1],
      );
      if (low !== undefined && high !== undefined)
        return `${chooser} = ${formatValue(low)} wants it low and ${chooser} = ${formatValue(high)} high, so give each a parameter of its own`;
    }
  }
  return undefined;
});

function pressureOn(tuned: Range, side: Side, model: Model): Kind | undefined {
  const { name, parameter, trials } = tuned;
  const effect = model.effects.get(name);
  const best = bestFor(tuned, model);
  if (!effect || best.length === 0) return undefined;
  const distance = (value: number): number => Math.abs(shareOf(parameter, value) - (side === 'high' ? 1 : 0));
  const distances = effect.points.map((point) => distance(Number(point)));
  // TPE may have been to the far end only once, and doubt about it says nothing about this end.
  const optimumOf = (curve: number[]): number =>
    distances[lowestIndex(curve.map((value, i) => (distances[i] > FAR_END ? Infinity : value)))];
  const chanceWithin = (share: number): number => chanceThat(effect, (curve) => optimumOf(curve) <= share);
  if (chanceWithin(NEAR_EDGE) < LEAST_NEAR_EDGE) return undefined;
  const isAtEdge = ({ params }: Trial): boolean => distance(Number(own(params, name))) <= EDGE;
  if (!(tuned.comparable.front ? best : model.ranked).some(isAtEdge)) return undefined;
  if (lostToInnerValue(tuned, side, model) || isSaturated(tuned, model)) return undefined;

  const crowd = mean(sortedNumbers(best, name).map(distance));
  // The model knows nothing of failures and constraints, which may stop the search short of the bound.
  const hindered = trials.filter((trial) => trial.state === 'failed' || violationOf(trial) > 0);
  if (hindered.length > 0.2 * trials.length && crowd > EDGE) return undefined;
  const chance = chanceWithin(EDGE);
  const meets = (demand: typeof WEAK): boolean => chance >= demand.chance && crowd <= demand.crowd;
  if (meets(STRONG) && clarityOf(effect) >= LEAST_CLARITY && distances[lowestIndex(effect.curve)] <= EDGE)
    return 'at-bound';
  if (!meets(WEAK) || tuned.informative.length < tuned.needed) return undefined;
  // A curve that is all but flat leans one way or the other by chance.
  return isIdle(tuned) && !sortedNumbers(best, name).includes(parameter[side]) ? undefined : 'near-bound';
}

type BoundAdvice = Pick<BoundFinding, 'message' | 'mend'>;

function adviceOn(tuned: Range, side: Side, model: Model, kind: Kind): BoundAdvice | undefined {
  const { name, parameter, comparable } = tuned;
  const wider = widened(name, parameter, side, comparable.limits);
  const [end, verb] = side === 'high' ? ['upper', 'Raise'] : ['lower', 'Lower'];
  const mend = rangeFix(`${verb} the bound to ${formatNumber(wider[side])}`, parameter, wider);
  const aim = comparable.objectives.length > 1 ? ` for ${comparable.objectives[model.objective]}` : '';
  const best = `${aim ? 'On the Pareto front, the' : 'The'} best trials${branchWords(tuned)}${aim}`;
  const bound = `the ${end} bound of ${name}, ${formatNumber(parameter[side])}`;
  if (kind === 'at-bound') {
    // Where the limit itself was tried and the best lies inside, there is nothing to tell.
    const isAtLimit = ({ params }: Trial): boolean => own(params, name) === parameter[side];
    if (!mend && model.ranked.some(isAtLimit) && !isAtLimit(bestFor(tuned, model)[0])) return undefined;
    // An index that may take every value it can have is a choice, whose first and last mean nothing.
    if (!mend && parameter.type === 'int' && isSame(parameter.limits, [0, parameter.high])) return undefined;
    const outlook = mend ? 'so better values may lie beyond it' : 'which is probably as far as it can go';
    return { message: `${best} press against ${bound}, ${outlook}.`, mend };
  }
  const lean = `${best} lean towards ${bound}, but the evidence is weak.`;
  if (!mend) {
    // Weak evidence is not worth a word at a limit, unless that is only the guess that a count cannot be 0.
    const isCount = parameter.type === 'int' && !parameter.log && side === 'low' && parameter.low === 1;
    if (!isCount || isLimitKnown(name, parameter, side, comparable.limits)) return undefined;
    return { message: `${lean} If your code takes 0, a few trials there would tell.` };
  }
  const [from] = bestFor(tuned, model);
  const values = valuesBeyond(wider, side, parameter[side]);
  return {
    message: `${lean} ${trialName(from, 'Trial')} again, with only ${name} moved beyond it, would tell.`,
    mend: {
      ...mend,
      label: `${mend.label} and test it in ${counted(values.length, 'trial')}`,
      tests: testsAt(comparable, from, name, values),
    },
  };
}

/** The modelled optimum is at a bound, and the best trials agree. Each objective has its own say. */
export function pressedBounds(tuned: Range): BoundFinding[] {
  const { name, parameter, comparable, models } = tuned;
  // Of two values, the better is always at a bound.
  if ((numericLattice(parameter)?.size ?? Infinity) < 3) return [];
  return SIDES.flatMap((side): BoundFinding[] => {
    const kinds = models.map((model) => pressureOn(tuned, side, model));
    const kind = kinds.includes('at-bound') ? 'at-bound' : kinds.find(Boolean);
    if (!kind || wasTriedBeyond(comparable.outOfRange.get(name) ?? [], name, parameter, side)) return [];
    const model = models[kinds.indexOf(kind)];
    const advice = adviceOn(tuned, side, model, kind);
    if (!advice) return [];
    const best = bestFor(tuned, model);
    const values = sortedNumbers(best, name);
    const region: Interval =
      side === 'high' ? [values[0], parameter.high] : [parameter.low, values[values.length - 1]];
    const evidence = { trials: numbersOf(best), region, objective: model.objective };
    return [{ kind, parameter: name, side, step: comparable.stage.index, ...advice, evidence }];
  });
}

const CHOICE_CHANCE = 0.8;
const CHOICE_CLARITY = 1.5;

/** One more in the series at that end, by its ratio if its gaps grow. Undefined at a limit, or where trials have been. */
function nextChoice(
  { name, parameter, comparable }: TunedParameter,
  ascending: number[],
  side: Side,
): number | undefined {
  const [low, high] = [ascending[0], ascending[ascending.length - 1]];
  const [end, inner] = side === 'low' ? ascending : ascending.toReversed();
  const log = low > 0 && high - ascending[ascending.length - 2] > 1.2 * (ascending[1] - low);
  const type = parameter.type === 'categorical' && parameter.choices.some(isFloat) ? 'float' : 'int';
  const range: NumericParameter = { type, low, high, log };
  if (wasTriedBeyond(comparable.outOfRange.get(name) ?? [], name, range, side)) return undefined;
  const wanted = log ? end * (end / inner) : 2 * end - inner;
  const limit = stopOf(name, range, side, comparable.limits).at;
  const reached = outwardsOf(side) * (wanted - limit) > 0 ? limit : wanted;
  const next = type === 'int' ? Math.round(reached) : Number(reached.toPrecision(3));
  return outwardsOf(side) * (next - end) > 0 ? next : undefined;
}

/** Numbers given as choices have bounds too. They may be mere labels, so the advice is only ever a test. */
export function endChoice(tuned: TunedParameter): BoundFinding[] {
  const { name, parameter, comparable, models, informative, needed } = tuned;
  if (parameter.type !== 'categorical' || informative.length < needed) return [];
  // Nothing says which parameters a new choice would bring in.
  if (isParent(tuned)) return [];
  const ordered = parameter.choices.toSorted(byNumber);
  const ascending = numbersIn(ordered) ?? [];
  // Where 1 and 1.0 are both choices, the numbers are no one quantity.
  if (new Set(ascending).size < Math.max(ordered.length, 3)) return [];
  return SIDES.flatMap((side): BoundFinding[] => {
    const end = ordered[side === 'low' ? 0 : ordered.length - 1];
    const model = models.find((each) => {
      const effect = each.effects.get(name);
      if (!effect || own(bestFor(tuned, each)[0]?.params ?? {}, name) !== end) return false;
      const chance = chanceThat(effect, (curve) => effect.points[lowestIndex(curve)] === end);
      return chance >= CHOICE_CHANCE && clarityOf(effect) >= CHOICE_CLARITY;
    });
    if (!model) return [];
    const number = nextChoice(tuned, ascending, side);
    if (number === undefined) return [];
    const next = ordered.some(isFloat) ? floatValue(number) : number;
    const best = bestFor(tuned, model).filter(({ params }) => own(params, name) === end);
    const choices = side === 'low' ? [next, ...parameter.choices] : [...parameter.choices, next];
    return [
      {
        kind: 'near-bound',
        parameter: name,
        side,
        step: comparable.stage.index,
        message: `The best choice of ${name}${branchWords(tuned)} is its ${side === 'low' ? 'smallest' : 'largest'}, ${formatValue(end)}. ${trialName(best[0], 'Trial')} again, with only ${name} moved beyond it, would tell whether there is more to gain.`,
        evidence: { trials: numbersOf(best), choice: end, objective: model.objective },
        mend: {
          label: `Add ${formatValue(next)} and test it in 1 trial`,
          range: { ...parameter, choices },
          tests: testsAt(comparable, best[0], name, [next]),
          caution: `Check that your code accepts ${formatValue(next)}.`,
        },
      },
    ];
  });
}
