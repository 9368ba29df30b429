// Mistakes that the ranges show by themselves, before any trial.

import { counted, formatCount, listed } from '../../../core/format.ts';
import { quantile } from '../../../core/maths.ts';
import { own } from '../../../core/records.ts';
import { plannedSize, SAMPLER_DEFAULTS, traitsOf } from '../../../core/samplers/options.ts';
import { latticeOf } from '../../../core/space/lattice.ts';
import type { Use } from '../../../core/space/library-rules.ts';
import { contains, isSinglePoint, type Space } from '../../../core/space/parameter.ts';
import { latestDeclarations } from '../../../core/steps/holding.ts';
import { heldParams, stageOf } from '../../../core/steps/stage.ts';
import type { Step } from '../../../core/study/study.ts';
import { leadingTrial } from '../../../core/study/trial.ts';
import { stepAt, stepReached } from '../../../experiment/edits.ts';
import { xgboostOf } from '../../../objectives/xgboost/definition.ts';
import type { Gains, JudgedStudy } from '../../gains.ts';
import { shareOf } from '../../statistics.ts';
import { numbersOf, sortedNumbers } from '../comparable-trials.ts';
import { bestWith, clarityOf } from '../effects/effect-model.ts';
import type { Finding, Fix, SuspectFinding, SuspectRule } from '../finding.ts';
import type { TunedParameter } from '../tuned-parameters.ts';
import { LIBRARY_RULES, linearScale, type Suspicion } from './rules.ts';
import { heldAt, librariesOf, type Setting, settingOf } from './settings.ts';

type Uses = ReadonlyMap<string, Use>;

/** What a later step will hold is not known yet, so its whole range stands for that. */
function settingsAt(plan: JudgedStudy, index: number, isCurrent: boolean, uses?: Uses): Setting[] {
  const { space } = plan.steps[index];
  const held = Object.entries(isCurrent ? heldParams(stageOf(plan, index)) : plan.defaults);
  const ranges = new Map([
    ...held.map(([name, value]) => [name, heldAt(value)] as const),
    ...(isCurrent ? Object.entries(space) : latestDeclarations(plan.steps, index)),
  ]);
  return [...ranges].map(([name, range]) =>
    settingOf(name, range, Object.hasOwn(space, name) && !isSinglePoint(range), uses?.get(name)),
  );
}

/** A fix that shuts out the best trial has it run again within the new range. */
function withBestKept(plan: JudgedStudy, name: string, { rule, mend }: Suspicion): Fix | undefined {
  const best = leadingTrial(plan.trials, plan.directions)?.params ?? {};
  if (rule !== 'too-many-leaves' || !mend || !('range' in mend) || mend.range.type === 'categorical')
    return mend;
  const value = own(best, name);
  if (typeof value !== 'number' || contains(mend.range, value) || value < mend.range.low) return mend;
  return {
    ...mend,
    tests: [{ ...best, ...Object.fromEntries([[name, mend.range.high]]) }],
    caution: `The best trial lies above that, so it is run again at ${mend.range.high}, which allows the same trees.`,
  };
}

function settingSuspects(plan: JudgedStudy, step: number, isCurrent: boolean, uses?: Uses): SuspectFinding[] {
  const all = settingsAt(plan, step, isCurrent, uses);
  const trials = plan.trials.filter(({ state }) => state !== 'running');
  return all.flatMap((setting): SuspectFinding[] => {
    const { name, key, range, isTuned } = setting;
    if (!isTuned || !key || range.moving) return [];
    // The built-in XGBoost gives LightGBM's names meanings of its own, and checks its values itself.
    const libraries = xgboostOf(plan) ? [] : librariesOf(setting, all);
    const who = listed(libraries.map((library) => library.name));
    const shownBy = ({ shows }: Suspicion) =>
      trials.filter(({ params }) => Object.hasOwn(params, name) && (shows?.(params) ?? true));
    const [found] = [
      ...LIBRARY_RULES.map((rule) => {
        const each = libraries.map((library) => rule({ setting, all, trials, library, who }));
        return each.every(Boolean) ? each.at(0) : undefined;
      }),
      linearScale(setting, libraries.length > 0),
    ]
      .filter((one) => one !== undefined)
      // A trial that ran with such a value shows that the user's code deals with it.
      .filter((one) => one.rule !== 'refused' || shownBy(one).every(({ state }) => state === 'failed'));
    if (!found) return [];
    const { rule, message, partner } = found;
    const evidence = { trials: numbersOf(shownBy(found)) };
    const mend = isCurrent ? withBestKept(plan, name, found) : found.mend;
    return [{ kind: 'suspect-range', rule, parameter: name, partner, step, message, evidence, mend }];
  });
}

const isDiscrete = (space: Space): boolean => Object.values(space).every((range) => latticeOf(range));

/** Only for a step that has not begun. Afterwards, `repeats` counts what happened. */
function smallGrid(plan: JudgedStudy, index: number): SuspectFinding[] {
  const step = plan.steps[index];
  const { sampler, space, widen, ended } = step;
  const { plansAhead, repeats, endsByItself } = traitsOf(sampler);
  const budget = step.trials ?? (plan.steps.length === 1 && !endsByItself ? plan.budget?.trials : undefined);
  if (budget === undefined || widen || ended || index <= stepReached(plan)) return [];
  if (Object.keys(space).length === 0 || !(plansAhead || (repeats && isDiscrete(space)))) return [];
  const grid: Step = plansAhead ? step : { ...step, sampler: SAMPLER_DEFAULTS.grid };
  const size = plannedSize(grid) ?? Infinity;
  if (size >= budget) return [];
  const outcome = plansAhead
    ? `the search ends there, short of its ${counted(budget, 'trial')}`
    : `at least ${formatCount(budget - size)} of the ${counted(budget, 'trial')} will repeat an earlier one`;
  return [
    {
      kind: 'suspect-range',
      rule: 'small-grid',
      parameter: null,
      step: index,
      message: `The ranges give only ${counted(size, 'combination')}, so ${outcome}.`,
      evidence: { trials: [] },
      mend: {
        label: plansAhead ? `Plan for ${counted(size, 'trial')}` : 'Try each once, as a grid',
        sampler: grid.sampler,
        trials: size,
      },
    },
  ];
}

/** The known mistakes in step `current`, and in the later steps that have not begun. `uses` come from pasted code. */
export function suspectRanges(
  plan: JudgedStudy,
  current: number = stepAt(plan, plan.trials.length),
  uses?: Uses,
): SuspectFinding[] {
  return plan.steps.flatMap((_, index) => {
    const isCurrent = index === current;
    if (!isCurrent && index <= Math.max(current, stepReached(plan))) return [];
    return [...settingSuspects(plan, index, isCurrent, uses), ...smallGrid(plan, index)].map((finding) =>
      isCurrent ? finding : { ...finding, message: `In step ${index + 1}: ${finding.message}` },
    );
  });
}

/** These say that the parameter has no effect at all. */
const VOIDING: SuspectRule[] = ['two-names', 'ignored', 'likely-ignored'];

/** An effect this many times its own doubt is real. */
const CLEAR = 3;
/** A linear scale serves best trials that lie above this share of the range. */
const WELL_SEARCHED = 0.1;

/** What the trials show outweighs what a name suggests. */
function isDisproved(
  { rule, parameter: name }: SuspectFinding,
  others: readonly Finding[],
  tuned?: TunedParameter,
): boolean {
  const [model] = tuned?.models ?? [];
  const effect = name === null ? undefined : model?.effects.get(name);
  const isClear = effect !== undefined && clarityOf(effect) >= CLEAR;
  if (VOIDING.includes(rule)) return isClear;
  if (rule !== 'linear-scale') return false;
  const isAnswered = others.some((finding) =>
    'side' in finding ? finding.side === 'high' : ['log-scale', 'wasted-range'].includes(finding.kind),
  );
  if (isAnswered || !isClear || !tuned || tuned.parameter.type === 'categorical') return isAnswered;
  const best = sortedNumbers(bestWith(model.ranked, tuned.name), tuned.name);
  return shareOf(tuned.parameter, quantile(best, 0.5)) > WELL_SEARCHED;
}

/** Whether the suspect names the cause of the other finding, or rules out its fix. */
function supersedes({ rule, parameter, evidence }: SuspectFinding, other: Finding): boolean {
  if (other.parameter !== parameter || rule === 'linear-scale' || rule === 'conditional') return false;
  if (VOIDING.includes(rule)) return true;
  if (rule === 'too-many-leaves') return !other.kind.endsWith('-region');
  const refused = new Set(evidence.trials);
  return (
    other.kind === 'failing-region' &&
    2 * other.evidence.trials.filter((one) => refused.has(one)).length >= other.evidence.trials.length
  );
}

/** The findings about ranges, joined by the known mistakes in such a way that none repeats or contradicts another. */
export function withSuspects(
  plan: JudgedStudy,
  step: number,
  findings: readonly Finding[],
  parameters: readonly TunedParameter[],
  { doubt }: Gains,
): Finding[] {
  const about = (name: string | null | undefined): Finding[] =>
    findings.filter(({ parameter }) => parameter === name);
  const suspects = suspectRanges(plan, step).filter((suspect) => {
    if (suspect.step !== step) return true;
    // Results that are all noise cannot bear out a guess that a parameter has no effect.
    if (suspect.rule === 'likely-ignored' && doubt) return false;
    const tuned = parameters.find(({ name }) => name === suspect.parameter);
    // A deeper tree has room for more leaves.
    const isOutdated = about(suspect.partner).some((one) => 'side' in one && one.side === 'high' && one.mend);
    return !isOutdated && !isDisproved(suspect, about(suspect.parameter), tuned);
  });
  const current = suspects.filter((suspect) => suspect.step === step);
  return [
    ...suspects,
    ...findings.filter((finding) => !current.some((suspect) => supersedes(suspect, finding))),
  ];
}
