// A study in which every trial ran to its end: why its pruner never fired, and what a pruner would save.

import { counted, formatCount, formatNumber, sentences } from '../../core/format.ts';
import { evenSample } from '../../core/maths.ts';
import { firstRungOf, PRUNERS, type PrunerOptions } from '../../core/pruners/registry.ts';
import { replayPruner } from '../../core/pruners/replay.ts';
import type { Stage } from '../../core/steps/stage.ts';
import type { Step } from '../../core/study/study.ts';
import type { Trial } from '../../core/study/trial.ts';
import { isSame } from '../../experiment/compare.ts';
import { Curves, lossAt, RELIABLE } from '../curves.ts';
import { sortedBy } from '../statistics.ts';
import type { ComparableTrials } from './comparable-trials.ts';
import type { Finding, Fix } from './finding.ts';

const LEAST_TRIALS = 20;
const MOST_REPLAYED = 100;
const LEAST_SAVED = 0.3;
/** The first rungs to try, as shares of a whole curve. */
const FIRST_RUNGS = [1 / 20, 1 / 10, 1 / 5, 1 / 3];

/** What Optuna prunes with, unless it is told otherwise. */
const OPTUNA_DEFAULT: PrunerOptions = { ...PRUNERS.median.defaults, minTrials: 1 };

interface Replay {
  pruner: PrunerOptions;
  trials: number;
  stopped: number;
  /** The share of the reports that would not have been made. */
  saved: number;
  keepsBest: boolean;
}

function replay(stage: Stage, { complete, best }: Curves, pruner: PrunerOptions): Replay {
  const sample = new Set([...evenSample(complete, MOST_REPLAYED), best]);
  const recorded = complete.filter((curve) => sample.has(curve)).map(({ trial }) => trial);
  const replayed = replayPruner(stage, pruner, recorded);
  const reportsIn = (trials: Trial[]): number =>
    trials.reduce((sum, { intermediate = [] }) => sum + intermediate.length, 0);
  const stopped = replayed.filter(({ stops }) => stops);
  return {
    pruner,
    trials: recorded.length,
    stopped: stopped.length,
    saved: 1 - reportsIn(replayed.map(({ trial }) => trial)) / reportsIn(recorded),
    keepsBest: stopped.every(({ trial }) => trial.number !== best?.trial.number),
  };
}

/** The best trial can survive by luck, so a pruner must also wait until reports are a fair guide. */
function thriftiest(stage: Stage, curves: Curves): Replay | undefined {
  const rungs = new Set(FIRST_RUNGS.map((share) => Math.max(Math.ceil(curves.stepAtShare(share)), 1)));
  const pruners = [...rungs]
    .filter((rung) => curves.agreementAt(rung).correlation >= RELIABLE)
    .flatMap((rung): PrunerOptions[] => [
      { ...PRUNERS.halving.defaults, minResource: rung },
      { ...PRUNERS.median.defaults, warmupSteps: rung },
    ]);
  const replays = pruners.map((pruner) => replay(stage, curves, pruner));
  return sortedBy(replays, ({ saved }) => -saved).find(
    ({ saved, keepsBest }) => keepsBest && saved >= LEAST_SAVED,
  );
}

const nameOf = ({ kind }: PrunerOptions): string =>
  kind === 'median' ? 'the median pruner' : 'successive halving';
const percent = (share: number): string => `${Math.floor(100 * share)}%`;

function savingText({ pruner, trials, stopped, saved }: Replay): string {
  return `Replayed on ${formatCount(trials)} recorded curves, ${nameOf(pruner)} from step ${formatCount(firstRungOf(pruner))} on stops ${formatCount(stopped)}, saves ${percent(saved)} of the steps, and keeps the best trial.`;
}

const UNHEEDED =
  'the objective has to stop when the pruner says so: in Optuna, `if trial.should_prune(): raise optuna.TrialPruned()`';

function savingFix({ pruner }: Replay): Fix {
  return {
    label: `Prune with ${nameOf(pruner)} from step ${formatCount(firstRungOf(pruner))} on`,
    caution: `A later trial that starts slowly may be lost. After each report, ${UNHEEDED}.`,
    pruner,
  };
}

/** Undefined where nothing shows that the user meant to prune. */
function whyIdle(stage: Stage, curves: Curves, { pruner: given, ended }: Step): string | undefined {
  const { complete, steps, last } = curves;
  const isDefault = ended === 'imported' && (!given || isSame(given, OPTUNA_DEFAULT));
  const pruner = isDefault ? OPTUNA_DEFAULT : given;
  if (!pruner) return undefined;
  if (complete.length === 0)
    return isDefault
      ? undefined
      : 'No trial reported a value on its way, so the pruner had nothing to judge.';
  const { stopped } = replay(stage, curves, pruner);
  if (stopped > 0)
    return isDefault
      ? undefined
      : `On these curves the pruner would stop ${counted(stopped, 'trial')}, but ${UNHEEDED}.`;
  if (firstRungOf(pruner) > last)
    return `The pruner waits for step ${formatCount(firstRungOf(pruner))}, and the last report is at step ${formatNumber(last, 7)}.`;
  const worsening = complete.filter((curve) => lossAt(curve, last) > lossAt(curve, steps[0]));
  if (pruner.kind === 'median' && worsening.length > complete.length / 2)
    return `The reports get worse as a trial goes on, and ${given ? 'the median pruner' : "Optuna's default, the median pruner,"} judges a trial by its best report so far. That is an early one, which beats the others' later ones.`;
  if (isDefault) return undefined;
  if (pruner.kind === 'median' && Math.max(pruner.startupTrials, pruner.minTrials) >= complete.length)
    return `The pruner waits for ${counted(Math.max(pruner.startupTrials, pruner.minTrials), 'complete trial')}.`;
  return 'At no step that it judges is a report behind those of the earlier trials.';
}

/** About the trials that ran under the same pruner as the last one did, unless the next will run under another. */
export function nothingPruned({ study, stage }: ComparableTrials): Finding[] {
  const all = study.trials.filter((trial) => trial.step <= stage.index);
  const latest = all.findLast(({ state }) => state !== 'running');
  const step = latest && study.steps[latest.step];
  if (!step || stage.directions.length > 1 || !isSame(step.pruner, stage.step.pruner)) return [];
  const isAlike = study.steps.map(({ pruner }) => isSame(pruner, step.pruner));
  const trials = all.filter((trial) => isAlike[trial.step]);
  const complete = trials.filter(({ state }) => state === 'complete').length;
  if (complete < LEAST_TRIALS || trials.some(({ state }) => state === 'pruned')) return [];
  const curves = new Curves(trials, stage.directions);
  const saving =
    curves.best && curves.complete.length >= LEAST_TRIALS ? thriftiest(stage, curves) : undefined;
  const common = {
    parameter: null,
    step: stage.index,
    evidence: { trials: curves.best ? [curves.best.trial.number] : [] },
    mend: saving && savingFix(saving),
  };
  const why = whyIdle(stage, curves, step);
  if (why) {
    const message = sentences(
      `None of ${counted(trials.length, 'trial')}${trials.length < all.length ? ' under this pruner' : ''} was pruned.`,
      why,
      saving && savingText(saving),
    );
    return [{ kind: 'pruner-misleads', ...common, message }];
  }
  return saving ? [{ kind: 'pruning-would-save', ...common, message: savingText(saving) }] : [];
}
