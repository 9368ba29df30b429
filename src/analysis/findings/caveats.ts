import { formatNumber } from '../../core/format.ts';
import { own } from '../../core/records.ts';
import { isGuessed, sameRange } from '../../core/space/parameter.ts';
import { isLimitKnown, outwardsOf, ruleAgainst, SIDES } from '../../core/space/reach.ts';
import type { Study } from '../../core/study/study.ts';
import { objectiveLimits } from '../../objectives/registry.ts';
import type { Finding, FindingKind } from './finding.ts';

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
export function withGuessMarked<F extends Finding>({ steps }: Study, finding: F): F {
  const { kind, parameter: name, step, message } = finding;
  const judged = name === null ? undefined : own(steps[step].space, name);
  if (name === null || !judged || OF_TRIALS_ALONE.includes(kind)) return finding;
  const guessed = steps.some(({ space }) => isGuessed(own(space, name)) && sameRange(space[name], judged));
  if (!guessed) return finding;
  const caveat = `The range of ${name} was guessed from the values seen, so check this against the real one.`;
  return { ...finding, guessed, message: `${message} ${caveat}` };
}

/** Says so if the mend moves a bound outwards, and nothing tells whether the user's code accepts the new one. */
export function withUnknownLimitMarked<F extends Finding>(study: Study, finding: F): F {
  const { parameter: name, step, mend } = finding;
  if (name === null || !mend || !('range' in mend)) return finding;
  const [before, after] = [own(study.steps[step].space, name), mend.range];
  if (!before || before.type === 'categorical' || after.type === 'categorical') return finding;
  const side = SIDES.find((end) => outwardsOf(end) * (after[end] - before[end]) > 0);
  if (!side) return finding;
  const model = objectiveLimits(study);
  const rule = ruleAgainst(name, before, side, after[side], model);
  if (!rule && isLimitKnown(name, before, side, model)) return finding;
  const unknown = `${rule ?? `No limit is known for ${name}`}: check that your code accepts ${formatNumber(after[side])}.`;
  return { ...finding, mend: { ...mend, caution: mend.caution ? `${mend.caution} ${unknown}` : unknown } };
}
