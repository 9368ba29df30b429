// A pruner's decision as plain data. The pruner is run again on the curves that it saw, so nothing is stored for this.

import { evenSample, mean } from '../../core/maths.ts';
import type { Check, Ladder, Pruner } from '../../core/pruners/definition.ts';
import { type PrunerOptions, prunerDefinition } from '../../core/pruners/registry.ts';
import { replayPruner } from '../../core/pruners/replay.ts';
import { ascending } from '../../core/sorted.ts';
import { firstTrialOf, originOf, type Study } from '../../core/study/study.ts';
import { bestTrial, signOf, type Trial } from '../../core/study/trial.ts';

export interface PruningRequest {
  /** The trial to explain. One past the last means the next, which has no reports yet. */
  cursor: number;
  /** Replays this on the recorded curves, in place of the step's own pruner. */
  pruner?: PrunerOptions;
}

/** `unknown`: it was cut short, and the replayed pruner would have let it go on. */
export type Fate = 'finished' | 'stopped' | 'unknown' | 'failed' | 'running';

export interface Curve {
  number: number;
  fate: Fate;
  /** How many of its recorded reports it makes. */
  reports: number;
  /** Under Hyperband, it does not compete with the trial on show. */
  isApart: boolean;
}

/** What the pruner makes of one trial. */
export interface Judgement {
  /** Up to the first that stops it. */
  checks: Check[];
  /** What it has to beat at each rung, or for the median pruner at each epoch, whether or not it gets there. */
  cuts: Check[];
  ladder?: Ladder;
}

export interface PruningScene extends Partial<Judgement> {
  /** The step whose trials these are. */
  step: number;
  number: number;
  pruner?: PrunerOptions;
  isReplay: boolean;
  /** The trials that the pruner served, up to the one on show. */
  curves: Curve[];
  /** The first and the last epoch of all that it served. */
  span: [first: number, last: number];
  /** About what share of the epochs these trials leave out. Unknown until one has finished. */
  saved?: number;
  /** The best of them, as recorded. */
  best?: number;
}

const MOST_CUTS = 60;

/** An Optuna study has one pruner, however its ranges change, unless a tuner named its steps. */
function firstServed({ steps, trials }: Study, index: number): number {
  const isShared = (at: number): boolean => steps[at]?.ended === 'imported' && steps[at].name === undefined;
  let first = originOf(steps, index);
  while (isShared(first) && isShared(first - 1)) first--;
  return firstTrialOf(trials, first);
}

function judge(pruner: Pruner, number: number, newest: number, reports: Trial['intermediate'] = []): Check[] {
  const checks: Check[] = [];
  const shouldPrune = pruner.follow(number, newest, (check) => checks.push(check));
  reports.some(([step, value]) => shouldPrune(step, value));
  return checks;
}

function fateOf(trial: Trial, isUnknown: boolean): Fate {
  if (trial.state === 'pruned') return isUnknown ? 'unknown' : 'stopped';
  return trial.state === 'complete' ? 'finished' : trial.state;
}

const reportCount = ({ intermediate }: Trial): number => intermediate?.length ?? 0;

/** A curve that was cut short is taken to be as long as the finished ones are on average. */
function shareSaved(recorded: readonly Trial[], curves: readonly Curve[]): number | undefined {
  const usual = mean(recorded.filter(({ state }) => state === 'complete').map(reportCount));
  let [spent, whole] = [0, 0];
  for (const [index, trial] of recorded.entries()) {
    spent += curves[index].reports;
    whole += Math.max(reportCount(trial), trial.state === 'pruned' ? usual : 0);
  }
  return whole > 0 ? 1 - spent / whole : undefined;
}

/** Undefined before any trial of the step has reported. */
export function pruningScene(study: Study, request: PruningRequest): PruningScene | undefined {
  const number = Math.min(request.cursor, study.trials.length);
  const index = (study.trials.at(number) ?? study.trials.at(-1))?.step;
  if (index === undefined) return undefined;
  const step = study.steps[index];
  const first = firstServed(study, index);
  const served = study.trials.slice(first, firstTrialOf(study.trials, index + 1));
  const epochs = new Set<number>();
  for (const { intermediate = [] } of served) for (const [epoch] of intermediate) epochs.add(epoch);
  if (epochs.size === 0) return undefined;

  const stage = { ...study, step };
  const options = request.pruner ?? step.pruner;
  const recorded = served.slice(0, number + 1 - first);
  const replayed = request.pruner && replayPruner(stage, request.pruner, recorded);
  const trials = replayed?.map(({ trial }) => trial) ?? recorded;
  const newest = number - step.workers;
  const pruner = options && prunerDefinition(options).create(stage, options);
  // Optuna tells which trials it entered at its rungs. Those that ran before it had settled them are not.
  const isRecorded = !replayed && options?.kind !== 'median' && served.some(({ rungs }) => rungs);
  for (const trial of trials) if (trial.number <= newest && (trial.rungs || !isRecorded)) pruner?.add(trial);
  const ladder = pruner?.ladderOf?.(number, newest);
  const bracketOf = (other: number): number | undefined =>
    pruner?.ladderOf?.(other, other - step.workers)?.bracket?.index;
  const curves = trials.map(
    (trial, at): Curve => ({
      number: trial.number,
      fate: fateOf(trial, replayed?.[at].stops === false),
      reports: reportCount(trial),
      isApart: ladder?.bracket !== undefined && bracketOf(trial.number) !== ladder.bracket.index,
    }),
  );
  const sorted = [...epochs].sort(ascending);
  const last = sorted[sorted.length - 1];
  // A trial that cannot be beaten passes every check, and so meets every cut.
  const unbeatable = -signOf(study.directions[0]) * Infinity;
  const probe = [...new Set([...evenSample(sorted, MOST_CUTS), last])].map((at): [number, number] => [
    at,
    unbeatable,
  ]);
  return {
    step: index,
    number,
    pruner: options,
    isReplay: replayed !== undefined,
    curves,
    span: [sorted[0], last],
    saved: shareSaved(recorded, curves),
    best: bestTrial(recorded, study.directions)?.number,
    ladder,
    checks: pruner && judge(pruner, number, newest, study.trials.at(number)?.intermediate),
    cuts: pruner && judge(pruner, number, newest, probe),
  };
}

export const curveOf = ({ curves }: PruningScene, number: number | undefined): Curve | undefined =>
  number === undefined ? undefined : curves[number - curves[0].number];

/** The epoch at which the curve ends. */
export const endOf = ({ trials }: Study, { number, reports }: Curve): number | undefined =>
  trials[number].intermediate?.[reports - 1]?.[0];

export const countOf = ({ curves }: PruningScene, fate: Fate): number =>
  curves.filter((curve) => curve.fate === fate).length;
