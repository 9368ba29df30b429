import { counted, formatValue, listed } from '../../core/format.ts';
import { own } from '../../core/records.ts';
import { traitsOf } from '../../core/samplers/options.ts';
import { type NumericParameter, type Parameter, sameRange, type Value } from '../../core/space/parameter.ts';
import { outwardsOf, SIDES } from '../../core/space/reach.ts';
import { leadingTrial } from '../../core/study/trial.ts';
import { extent, shareOf } from '../statistics.ts';
import { numbersOf, valuesOf } from './comparable-trials.ts';
import type { Evidence, Finding, Interval } from './finding.ts';
import { intervalText, testsAt, valuesBeyond } from './proposals.ts';
import type { TunedParameter } from './tuned-parameters.ts';

const LEAST_TRIALS = 10;
/** Shares of the range: an untried end that counts after the range was changed, and one that counts always. */
const FRESH_GAP = 0.15;
const WIDE_GAP = 0.4;
/** A trial no further than this into the new ground has not tried it. */
const FOOTHOLD = 0.1;

/** The parameter's last other range, and the last step that had it. */
function rangeBefore({
  name,
  parameter,
  comparable,
}: TunedParameter): { range: Parameter; step: number } | undefined {
  for (let step = comparable.stage.index - 1; step >= 0; step--) {
    const range = own(comparable.study.steps[step].space, name);
    if (range && !sameRange(range, parameter)) return { range, step };
  }
  return undefined;
}

/** Whether an end of the range has no trials, so that nothing can be said of the range as a whole. */
export function hasUntriedEnd(tuned: TunedParameter<NumericParameter>): boolean {
  const { name, parameter, trials } = tuned;
  const gap = rangeBefore(tuned) ? FRESH_GAP : WIDE_GAP;
  const isTried = (end: number): boolean =>
    trials.some(
      ({ state, params }) =>
        state !== 'running' && Math.abs(shareOf(parameter, Number(own(params, name))) - end) <= gap,
    );
  return !isTried(0) || !isTried(1);
}

interface UntriedPart {
  words: string;
  values: Value[];
  evidence: Omit<Evidence, 'trials'>;
}

/** What the range has gained over `before` that no trial has entered. */
function untriedParts({ name, parameter, trials }: TunedParameter, before: Parameter): UntriedPart[] {
  const tried = valuesOf(trials, name);
  if (parameter.type === 'categorical') {
    if (before.type !== 'categorical') return [];
    const known = new Set([...before.choices, ...tried]);
    const values = parameter.choices.filter((choice) => !known.has(choice));
    const words = `= ${listed(values.map((value) => formatValue(value)))}`;
    return values.length > 0 ? [{ words, values: values.slice(0, 8), evidence: { choice: values[0] } }] : [];
  }
  if (before.type === 'categorical' || parameter.moving) return [];
  return SIDES.flatMap((side) => {
    const depthOf = (value: Value): number =>
      outwardsOf(side) * (shareOf(parameter, Number(value)) - shareOf(parameter, before[side]));
    const gained = depthOf(parameter[side]);
    if (!(gained >= FRESH_GAP && gained <= 1) || tried.some((value) => depthOf(value) > FOOTHOLD * gained))
      return [];
    const region: Interval = extent([before[side], parameter[side]]);
    const values = valuesBeyond(parameter, side, before[side]);
    const furthest = extent([before[side], ...tried.map(Number)])[side === 'low' ? 0 : 1];
    return [
      { words: `from ${intervalText(extent([furthest, parameter[side]]))}`, values, evidence: { region } },
    ];
  });
}

export function untriedRange(tuned: TunedParameter): Finding[] {
  const { name, comparable, trials } = tuned;
  const { stage } = comparable;
  const before = rangeBefore(tuned);
  // A grid or a climb gets there in its own order, and `around` moves by design.
  if (!before || traitsOf(stage.step.sampler).endsByItself || 'around' in stage.step.space[name]) return [];
  const having = trials.filter(({ params }) => Object.hasOwn(params, name));
  const since = having.filter(({ step, state }) => step > before.step && state !== 'running');
  if (since.length < LEAST_TRIALS) return [];
  const total = comparable.study.trials.filter(({ step }) => step > before.step).length;
  const from = leadingTrial(having, stage.directions);
  return untriedParts(tuned, before.range).map(({ words, values, evidence }) => ({
    kind: 'untried-range',
    parameter: name,
    step: stage.index,
    message: `In ${counted(total, 'trial')} since the range was widened, the sampler has not tried ${name} ${words}.`,
    evidence: { ...evidence, trials: numbersOf(since) },
    mend: from && {
      label: `Test it in ${counted(values.length, 'trial')}`,
      tests: testsAt(comparable, from, name, values),
    },
  }));
}
