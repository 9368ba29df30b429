import { formatValue } from '../../core/format.ts';
import { own } from '../../core/records.ts';
import type { NumericParameter, Side } from '../../core/space/parameter.ts';
import { outwardsOf, SIDES, stopOf } from '../../core/space/reach.ts';
import { byNumber, floatValue, isFloat, numbersIn } from '../../core/space/value.ts';
import { wasTriedBeyond } from '../../experiment/tried-beyond.ts';
import { bestWith, chanceThat, clarityOf, lowestIndex } from './effects/effect-model.ts';
import type { BoundFinding } from './finding.ts';
import { testsAt } from './proposals.ts';
import { branchWords, isParent, type Subject } from './subjects.ts';
import { numbersOf } from './survey.ts';

const LEAST_CHANCE = 0.8;
const LEAST_CLARITY = 1.5;

/** One more in the series at that end, by its ratio if its gaps grow. Undefined at a limit, or where trials have been. */
function nextChoice(
  { name, parameter, survey }: Subject,
  ascending: number[],
  side: Side,
): number | undefined {
  const [low, high] = [ascending[0], ascending[ascending.length - 1]];
  const [end, inner] = side === 'low' ? ascending : ascending.toReversed();
  const log = low > 0 && high - ascending[ascending.length - 2] > 1.2 * (ascending[1] - low);
  const type = parameter.type === 'categorical' && parameter.choices.some(isFloat) ? 'float' : 'int';
  const range: NumericParameter = { type, low, high, log };
  if (wasTriedBeyond(survey.outOfRange.get(name) ?? [], name, range, side)) return undefined;
  const wanted = log ? end * (end / inner) : 2 * end - inner;
  const limit = stopOf(name, range, side, survey.limits).at;
  const reached = outwardsOf(side) * (wanted - limit) > 0 ? limit : wanted;
  const next = type === 'int' ? Math.round(reached) : Number(reached.toPrecision(3));
  return outwardsOf(side) * (next - end) > 0 ? next : undefined;
}

/** Numbers given as choices have bounds too. They may be mere labels, so the advice is only ever a test. */
export function endChoice(subject: Subject): BoundFinding[] {
  const { name, parameter, survey, models, informative, needed } = subject;
  if (parameter.type !== 'categorical' || informative.length < needed) return [];
  // Nothing says which parameters a new choice would bring in.
  if (isParent(subject)) return [];
  const ordered = parameter.choices.toSorted(byNumber);
  const ascending = numbersIn(ordered) ?? [];
  // Where 1 and 1.0 are both choices, the numbers are no one quantity.
  if (new Set(ascending).size < Math.max(ordered.length, 3)) return [];
  return SIDES.flatMap((side): BoundFinding[] => {
    const end = ordered[side === 'low' ? 0 : ordered.length - 1];
    const model = models.find(({ effects, ranked }) => {
      const effect = effects.get(name);
      if (!effect || own(bestWith(ranked, name)[0]?.params ?? {}, name) !== end) return false;
      const chance = chanceThat(effect, (curve) => effect.points[lowestIndex(curve)] === end);
      return chance >= LEAST_CHANCE && clarityOf(effect) >= LEAST_CLARITY;
    });
    if (!model) return [];
    const number = nextChoice(subject, ascending, side);
    if (number === undefined) return [];
    const next = ordered.some(isFloat) ? floatValue(number) : number;
    const best = bestWith(model.ranked, name).filter(({ params }) => own(params, name) === end);
    const choices = side === 'low' ? [next, ...parameter.choices] : [...parameter.choices, next];
    return [
      {
        kind: 'near-bound',
        parameter: name,
        side,
        step: survey.stage.index,
        message: `The best choice of ${name}${branchWords(subject)} is its ${side === 'low' ? 'smallest' : 'largest'}, ${formatValue(end)}. Trial ${best[0].number} again, with only ${name} moved beyond it, would tell whether there is more to gain.`,
        evidence: { trials: numbersOf(best), choice: end, objective: model.objective },
        mend: {
          label: `Add ${formatValue(next)} and test it in 1 trial`,
          range: { ...parameter, choices },
          tests: testsAt(survey, best[0], name, [next]),
          caution: `Check that your code accepts ${formatValue(next)}.`,
        },
      },
    ];
  });
}
