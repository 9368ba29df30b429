import { counted, formatCount, formatNumber, listed } from '../../core/format.ts';
import { groupedBy, own } from '../../core/records.ts';
import { isGuessed, type Side, sameRange } from '../../core/space/parameter.ts';
import { isLimitKnown, outwardsOf, ruleAgainst, SIDES } from '../../core/space/reach.ts';
import type { Study } from '../../core/study/study.ts';
import { violationOf } from '../../core/study/trial.ts';
import { objectiveLimits } from '../../objectives/registry.ts';
import { oppositeEnds } from './bounds.ts';
import { numbersOf, valuesOf } from './comparable-trials.ts';
import { type Finding, type FindingKind, jointTopic } from './finding.ts';
import { branchWords, type TunedParameter } from './tuned-parameters.ts';

/** The kinds that hold whatever the real range was. */
const OF_TRIALS_ALONE: FindingKind[] = [
  'no-effect',
  'not-judged',
  'pruned-region',
  'failing-region',
  'infeasible-region',
  'out-of-range',
];

/** Says so if the finding rests on a guessed range, which a later step may have taken over unchanged. */
function withGuessMarked<F extends Finding>({ steps }: Study, finding: F): F {
  const { kind, parameter: name, step, message } = finding;
  const judged = name === null ? undefined : own(steps[step].space, name);
  if (name === null || !judged || OF_TRIALS_ALONE.includes(kind)) return finding;
  if ('rule' in finding && finding.rule !== 'too-many-leaves') return finding;
  const guessed = steps.some(({ space }) => isGuessed(own(space, name)) && sameRange(space[name], judged));
  if (!guessed) return finding;
  const caveat = `The range of ${name} was guessed from the values seen, so check this against the real one.`;
  return { ...finding, guessed, message: `${message} ${caveat}` };
}

/** Says so if the fix moves a bound outwards, and nothing tells whether the user's code accepts the new one. */
export function withUnknownLimitMarked<F extends Finding>(study: Study, finding: F): F {
  const { parameter: name, step, mend } = finding;
  if (name === null || !mend || !('range' in mend)) return finding;
  const [before, after] = [own(study.steps[step].space, name), mend.range];
  if (!before || before.type === 'categorical' || after.type === 'categorical') return finding;
  const side = SIDES.find((end) => outwardsOf(end) * (after[end] - before[end]) > 0);
  // The code has accepted whatever an earlier step asked of it.
  const wasSearched = (end: Side): boolean =>
    study.steps.slice(0, step).some(({ space }) => {
      const earlier = own(space, name);
      return earlier && earlier.type !== 'categorical' && outwardsOf(end) * (earlier[end] - after[end]) >= 0;
    });
  if (!side || (finding.kind === 'out-of-range' && wasSearched(side))) return finding;
  const model = objectiveLimits(study);
  const rule = ruleAgainst(name, before, side, after[side], model);
  if (!rule && isLimitKnown(name, before, side, model)) return finding;
  const unknown = `${rule ?? `No limit is known for ${name}`}: check that your code accepts ${formatNumber(after[side])}.`;
  return { ...finding, mend: { ...mend, caution: mend.caution ? `${mend.caution} ${unknown}` : unknown } };
}

export const withCaveats = <F extends Finding>(study: Study, finding: F): F =>
  withUnknownLimitMarked(study, withGuessMarked(study, finding));

const MOST_GAPS = 4;

/** Why silence about a parameter would mean nothing; undefined if it was judged. */
function gapOf(tuned: TunedParameter): string | undefined {
  const { name, parameter, trials, informative, models, needed } = tuned;
  const values = valuesOf(informative, name);
  if (values.length === 0 && trials.length >= needed && trials.every(({ state }) => state === 'pruned'))
    return `every trial${branchWords(tuned)} was pruned`;
  const tried = valuesOf(tuned.comparable.study.trials, name).length;
  if (values.length < needed)
    return `${counted(values.length, 'result')}${tried > values.length ? ` from ${counted(tried, 'trial')}` : ''}${branchWords(tuned)}, where it takes about ${formatCount(needed)}`;
  if (values.every((value) => value === values[0])) return 'only one value was tried';
  if (models.length === 0) {
    const isFeasible = informative.some((trial) => trial.state === 'complete' && violationOf(trial) === 0);
    return isFeasible ? 'the results do not differ' : 'no complete trial meets the constraints';
  }
  if (!models.some(({ effects }) => effects.has(name))) return 'only the strongest parameters are modelled';
  return parameter.moving ? 'the bounds moved from trial to trial' : oppositeEnds(tuned);
}

/** One entry for all the parameters on which the rules are silent for lack of evidence. */
export function notJudged(parameters: readonly TunedParameter[], step: number): Finding[] {
  const gaps = groupedBy(parameters, gapOf);
  gaps.delete(undefined);
  if (gaps.size === 0) return [];
  const namesOf = (some: TunedParameter[]): string[] => some.map(({ name }) => name);
  const parts = [...gaps].slice(0, MOST_GAPS).map(([gap, some]) => `${listed(namesOf(some))} (${gap})`);
  const rest = namesOf([...gaps.values()].slice(MOST_GAPS).flat());
  const all = [...gaps.values()].flat();
  const trials = numbersOf(all.flatMap(({ informative }) => informative));
  return [
    {
      kind: 'not-judged',
      ...jointTopic(namesOf(all)),
      step,
      message: `There is too little data to judge ${[...parts, ...(rest.length > 0 ? [listed(rest)] : [])].join('; ')}.`,
      evidence: { trials: [...new Set(trials)].sort((a, b) => a - b) },
    },
  ];
}
