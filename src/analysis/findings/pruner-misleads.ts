// Whether the pruner stops winners. The curves can only raise the suspicion, and finishing a few pruned trials tests it.

import { counted, formatCount, formatNumber, sentences, trialName } from '../../core/format.ts';
import { dimensionsOf, pointOf } from '../../core/gp/coding.ts';
import { logChanceBelow, squaredGap, widestGap } from '../../core/gp/process.ts';
import { clamp, deviation, mean } from '../../core/maths.ts';
import { firstRungOf, PRUNERS, type PrunerOptions } from '../../core/pruners/registry.ts';
import { groupedBy } from '../../core/records.ts';
import { partitionPoint } from '../../core/sorted.ts';
import type { Params } from '../../core/space/parameter.ts';
import {
  bestTrial,
  type Direction,
  furthestReport,
  hasValuesOf,
  isBetter,
  isFeasible,
  prunedOriginal,
  type Trial,
} from '../../core/study/trial.ts';
import { type Curve, Curves, LEAST_RANKED, lastStepOf, lossAt, reliableFrom } from '../curves.ts';
import { rankCorrelation, sortedBy } from '../statistics.ts';
import type { ComparableTrials } from './comparable-trials.ts';
import type { Finding, Fix } from './finding.ts';

const LEAST_PRUNED = 5;
const TESTS = 3;

/** Chosen on the studies of bench/findings-pruning.ts, with other seeds. Of `suspicionOf`: from the first the trials cannot tell, and from the second the pruner is blamed. */
const DOUBT = 0.35;
const ALARM = 1.1;

/** The step that has about three times as many reports behind it, as the next rung of halving would. */
const nextRung = ({ steps, last }: Curves, step: number): number =>
  steps.at(
    3 *
      Math.max(
        partitionPoint(steps, (at) => at <= step),
        1,
      ) -
      1,
  ) ?? last;

/**
 * How many pruned trials would be expected to end below the best curve, if from rung to rung each moved as did those
 * that went on. Losses are logged, from a little below that curve's end, since a trial that is far off gains more.
 */
function expectedWinners(curves: Curves): number {
  const { complete, pruned, steps, last } = curves;
  const target = Math.min(...complete.map((curve) => lossAt(curve, last)));
  const unit = 0.05 * Math.abs(curves.usualLossAt(steps[0]) - target) || Number.MIN_VALUE;
  const heightAt = (curve: Curve, step: number): number =>
    Math.log(clamp(1 + (lossAt(curve, step) - target) / unit, 0.2, Number.MAX_VALUE));
  let expected = 0;
  for (const [stop, stopped] of groupedBy(pruned, lastStepOf)) {
    let [drift, variance] = [0, Number.MIN_VALUE];
    for (let from = stop, to = nextRung(curves, from); from < last; from = to, to = nextRung(curves, to)) {
      const moves = curves.reaching(to).map((curve) => heightAt(curve, to) - heightAt(curve, from));
      drift += mean(moves);
      // A few trials that happen to move alike are no proof that all would.
      variance += (deviation(moves) ** 2 + (0.4 * mean(moves)) ** 2 / moves.length) * (1 + 1 / moves.length);
    }
    for (const curve of stopped)
      expected += Math.exp(
        logChanceBelow({ mean: heightAt(curve, stop) + drift, sd: Math.sqrt(variance) }, 0),
      );
  }
  return expected;
}

/**
 * High where the ranks at `stop` do not last to the end, and either of two signs says that this cost a winner: many
 * pruned trials were within reach while ranks were still changing, or the best trial was itself a slow starter.
 */
function suspicionOf(curves: Curves, best: Curve, stop: number): number {
  const { correlation, trials } = curves.agreementAt(stop);
  const trust = (trials - 1) / (trials + 2);
  const next = nextRung(curves, stop);
  const [before, after] = [stop, next].map((step) =>
    curves.reaching(next).map((curve) => lossAt(curve, step)),
  );
  const withinReach = Math.sqrt(expectedWinners(curves)) * (1.3 - rankCorrelation(before, after));
  const ahead = curves.complete.filter((curve) => lossAt(curve, stop) < lossAt(best, stop)).length;
  return (1 - trust * correlation) * (withinReach + (trust * ahead) / Math.max(trials - 1, 1));
}

/** The pruned trials that lie nearest to the best one. These win more often than those whose curves look best. */
function testsNear(best: Trial, { study, stage, trials }: ComparableTrials): Params[] {
  const dimensions = dimensionsOf(stage.space);
  const centre = pointOf(dimensions, best.params);
  const distanceOf = ({ params }: Trial): number =>
    pointOf(dimensions, params).reduce(
      (sum, at, axis) => sum + (squaredGap(at, centre[axis], widestGap(dimensions[axis].isChoice)) || 0),
      0,
    );
  const taken = trials.filter(({ state, own }) => own || state === 'complete').map(({ params }) => params);
  const tests: Params[] = [];
  const pruned = trials.filter(({ state }) => state === 'pruned');
  for (const trial of sortedBy(pruned, distanceOf)) {
    if (tests.length === TESTS) break;
    // A parameter that has since been held would make the test another trial.
    const isRepeatable = hasValuesOf(trial.params, study.trials[trial.number]);
    if (isRepeatable && ![...taken, ...tests].some((params) => hasValuesOf(params, trial)))
      tests.push(trial.params);
  }
  return tests;
}

/** The same pruner, waiting until reports are a fair guide. Beyond a third of the way it would save too little. */
function laterPruner(
  curves: Curves,
  stop: number,
  pruner: PrunerOptions = PRUNERS.median.defaults,
): PrunerOptions | undefined {
  const reliable = reliableFrom(curves.agreements()) ?? Infinity;
  const rung = Math.ceil(Math.min(Math.max(reliable, nextRung(curves, stop)), curves.stepAtShare(1 / 3)));
  // No storage records the median pruner, so only the newest trials show that it has been made later.
  const lately = Math.min(...curves.pruned.slice(-LEAST_PRUNED).map(lastStepOf));
  if (rung <= Math.max(stop, firstRungOf(pruner), lately)) return undefined;
  if (pruner.kind === 'median') return { ...pruner, warmupSteps: rung };
  const isTooShort = pruner.kind === 'hyperband' && (pruner.maxResource ?? rung) < rung;
  return { ...pruner, minResource: rung, ...(isTooShort && { maxResource: rung }) };
}

function fixOf(pruner: PrunerOptions | undefined, tests: Params[]): Fix | undefined {
  const finish = `${counted(tests.length, 'pruned trial')} as a test`;
  if (!pruner) return tests.length > 0 ? { label: `Finish ${finish}`, tests } : undefined;
  return {
    label: `Prune from step ${formatCount(firstRungOf(pruner))} on${tests.length > 0 ? `, and finish ${finish}` : ''}`,
    caution: 'Poor trials then run for longer.',
    pruner,
    ...(tests.length > 0 && { tests }),
  };
}

interface TestOutcome {
  /** How the best of them ended: ahead of every earlier trial, of most complete ones, or neither. */
  ahead: 'all' | 'most' | 'few';
  text: string;
}

/** What came of finishing pruned trials. Undefined if none was, or only one, which did not win. */
function testOutcome(trials: readonly Trial[], directions: readonly Direction[]): TestOutcome | undefined {
  const pruned = trials.filter(({ state }) => state === 'pruned');
  // A test is out of date once most of the pruned trials came after it.
  const finished = trials
    .slice(pruned[pruned.length >> 1].number)
    .filter((trial) => trial.state === 'complete' && prunedOriginal(trials, trial));
  const leader = bestTrial(finished, directions);
  const original = leader && prunedOriginal(trials, leader);
  if (!leader || !original) return undefined;
  const others = trials.slice(0, finished[0].number).filter(isFeasible);
  const rival = bestTrial(others, directions);
  const beaten = others.filter((other) => isBetter(leader, other, directions)).length;
  if (!rival || (beaten < others.length && finished.length === 1)) return undefined;
  const shown = ({ values = [] }: Trial): string => formatNumber(values[0]);
  const stop = furthestReport(original);
  return {
    ahead: beaten === others.length ? 'all' : beaten > others.length / 2 ? 'most' : 'few',
    text: `${trialName(original, 'Trial')} was pruned${stop ? ` at step ${formatNumber(stop[0], 7)}` : ''}. Run to the end as ${trialName(leader)}, it gave ${shown(leader)}, against ${shown(rival)} for the best until then.`,
  };
}

const UNCUT = 'No range is narrowed on the evidence of pruned trials.';

/** `pruner-misleads`, or `not-judged` where the trials cannot tell. */
export function prunerDoubts(comparable: ComparableTrials): Finding[] {
  const { study, stage } = comparable;
  const trials = study.trials.filter(({ step }) => step <= stage.index);
  const count = (state: Trial['state']): number => trials.filter((trial) => trial.state === state).length;
  if (count('pruned') < LEAST_PRUNED) return [];
  const curves = new Curves(trials, stage.directions);
  const { best, usualStop: stop } = curves;
  if (!best || stop === undefined || curves.pruned.length < LEAST_PRUNED) return [];
  const common = {
    parameter: null,
    step: stage.index,
    evidence: { trials: [best.trial.number], rung: stop },
  };
  const alarm = (message: string, mend?: Fix): Finding[] => [
    { kind: 'pruner-misleads', ...common, message: sentences(message, UNCUT), mend },
  ];
  const doubt = (facts: string, mend?: Fix): Finding[] => {
    const message = sentences('The trials cannot tell whether the pruner stops winners.', facts, UNCUT);
    return [{ kind: 'not-judged', ...common, parameters: [], message, mend }];
  };
  const atTheEnd = curves.agreementAt(curves.last);
  if (atTheEnd.trials >= LEAST_RANKED && atTheEnd.correlation < -0.8)
    return alarm(
      `The trials' last reports rank them in the opposite order to their results, so the pruner stops the best ones. Report a value that is to be ${stage.directions[0]}d, as the objective is.`,
    );

  const later = laterPruner(curves, stop, stage.step.pruner);
  const outcome = testOutcome(trials, stage.directions);
  if (outcome?.ahead === 'all')
    return alarm(`The pruner stopped a winner. ${outcome.text}`, fixOf(later, []));
  if (outcome?.ahead === 'most')
    return doubt(`${outcome.text} That is no winner, but it beats most complete trials.`, fixOf(later, []));
  if (outcome) return [];

  const suspicion = suspicionOf(curves, best, stop);
  const { correlation, trials: ranked } = curves.agreementAt(stop);
  if (!(suspicion >= DOUBT) && ranked >= LEAST_RANKED) return [];
  const isWaiting = trials.some((trial) => trial.state === 'running' && prunedOriginal(trials, trial));
  const tests = isWaiting ? [] : testsNear(best.trial, comparable);
  const early = trials.filter(
    (trial) => trial.state === 'pruned' && (furthestReport(trial)?.[0] ?? stop) <= stop,
  );
  const facts = sentences(
    `Of ${counted(count('pruned'), 'pruned trial')}, ${early.length < count('pruned') ? formatCount(early.length) : 'all'} were stopped by step ${formatNumber(stop, 7)} of ${formatNumber(curves.last, 7)}.`,
    ranked < LEAST_RANKED
      ? `Only ${counted(count('complete'), 'trial')} ran to the end, so nothing shows that a report so early predicts the result.`
      : `Among the complete trials, the rank correlation of that report with the result is ${correlation.toFixed(2)}.`,
  );
  if (suspicion >= ALARM)
    return alarm(
      `${facts} So a pruned trial might well have beaten the best, but only finishing some can tell.`,
      fixOf(later, tests),
    );
  return doubt(facts, fixOf(undefined, tests));
}
