import { formatNumber } from '../../core/format.ts';
import { own } from '../../core/records.ts';
import { isLimitKnown, outwardsOf, ruleAgainst, SIDES } from '../../core/space/reach.ts';
import type { Study } from '../../core/study/study.ts';
import { objectiveLimits } from '../../objectives/registry.ts';
import type { Finding } from './finding.ts';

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
