// Whether the objective's gain shows in a score on data that the search never saw. That score never picks a trial.

import { InputError } from '../core/errors.ts';
import { listed } from '../core/format.ts';
import { deviation, mean } from '../core/maths.ts';
import { anyOf, directionByName, wordsOf } from '../core/metric-names.ts';
import { numberOf } from '../core/space/value.ts';
import type { Study } from '../core/study/study.ts';
import { type Direction, signOf, type Trial } from '../core/study/trial.ts';
import type { Experiment } from '../experiment/experiment.ts';
import { attributeColumns, type Column } from './attributes.ts';
import { lossIn, resultsOf } from './noise.ts';
import { extent, median, rankCorrelation, sortedBy } from './statistics.ts';

/** What tuning starts from is the median of this many results. Optuna draws as many at random. */
export const EARLY = 10;

/** A table that is sorted by its result, best first, does not show which trials came first. */
export function isSorted(study: Study): boolean {
  const losses = resultsOf(study).map(lossIn(study));
  return losses.length >= EARLY && losses.every((loss, index) => index === 0 || loss >= losses[index - 1]);
}

/** Of values in the results' order, the median where tuning set out from. */
export const startingMedian = (study: Study, values: readonly number[]): number =>
  median(isSorted(study) ? values : values.slice(0, EARLY));

/** Which results that is the median of. */
export const startingWords = (study: Study): string =>
  isSorted(study) ? 'all results' : `the first ${EARLY} results`;

/** One trial's held-out score is noisy too, so this many of the best are averaged. */
const LEADERS = 3;
/** The share of the objective's gain that has to show in the held-out score. */
const LEAST_KEPT = 0.3;
/** The share of the study's gain that has to lie among the trials with a held-out score. */
const LEAST_COVERED = 0.5;
/** A rank correlation this far from 0 shows which way a score goes. */
const CLEAR = 0.6;

const HELD_OUT = anyOf('test|hold ?out|held ?out|unseen|oos|out of sample|outer|external');
const SCORE = anyOf('score');
const NO_SCORE = anyOf(
  'std|sd|var|se|rank|(fold|split) ?\\d+|time|duration|seconds|size|rows|samples|n|num|count|seed|id|fraction',
);

type Attribute = Pick<Column, 'title' | 'read'>;

function scoreIn({ read }: Attribute, trial: Trial): number | undefined {
  const score = numberOf(read(trial));
  return Number.isFinite(score) ? score : undefined;
}

const scoresIn = (attribute: Attribute, trials: readonly Trial[]): number[] =>
  trials.flatMap((trial) => scoreIn(attribute, trial) ?? []);

/** The attributes that hold numbers. One key of a dict is called "dict.key". */
export function numericAttributes({ trials }: Study): Attribute[] {
  return attributeColumns(trials).filter((column) =>
    trials.some((trial) => scoreIn(column, trial) !== undefined),
  );
}

/** The attributes whose names say that they are held-out scores, and that are no constant or copy of an objective. */
export function likelyHoldouts(study: Study & Pick<Experiment, 'names'>): string[] {
  // Where the objective itself is called a test score, as in scikit-learn, the word means the validation data.
  if (study.names?.some((name) => HELD_OUT.test(wordsOf(name)))) return [];
  const isCopy = (attribute: Attribute): boolean =>
    study.trials.every((trial) => {
      const score = scoreIn(attribute, trial);
      return score === undefined || !trial.values || trial.values.includes(score);
    });
  return numericAttributes(study)
    .filter(({ title }) => HELD_OUT.test(wordsOf(title)) && !NO_SCORE.test(wordsOf(title)))
    .filter((attribute) => !isCopy(attribute) && new Set(scoresIn(attribute, study.trials)).size > 1)
    .map(({ title }) => title);
}

/** Refuses a name that no trial has a number under. */
export function withHoldout(experiment: Experiment, holdout: string | undefined): Experiment {
  if (holdout === undefined) return experiment;
  const names = numericAttributes(experiment).map(({ title }) => title);
  // A table of Optuna's has this before each attribute's name.
  const name = [holdout, holdout.replace(/^user_attrs_/, '')].find((each) => names.includes(each));
  if (name !== undefined) return { ...experiment, holdout: name };
  const fix =
    names.length > 0
      ? `choose from ${listed(names, 20)}`
      : 'record one in your objective, with trial.set_user_attr(name, score)';
  throw new InputError(`no trial has a number in the attribute ${JSON.stringify(holdout)}; ${fix}`);
}

/** Reads the held-out score of a trial. */
export function holdoutReader(
  study: Study & Pick<Experiment, 'holdout'>,
): (trial: Trial) => number | undefined {
  const attribute = attributeColumns(study.trials).find(({ title }) => title === study.holdout);
  return (trial) => attribute && scoreIn(attribute, trial);
}

export interface HoldoutCheck {
  name: string;
  /** The objective that it is a score of. */
  objective: number;
  direction: Direction;
  /** The trials that are best by the objective, of those with a held-out score. */
  leaders: number[];
  /** The objective and the held-out score: their medians over the first results. */
  early: [value: number, score: number];
  /** The best value, and the leaders' mean held-out score. */
  late: [value: number, score: number];
  /** Which trials those two are of, in words. */
  among: Record<'early' | 'late', string>;
  /** The share of the objective's gain that shows in the held-out score. */
  kept: number;
  /** Undefined if the objective itself did not improve. */
  followed?: boolean;
}

/** From 0 for equal sizes to 1 for sizes that have nothing in common. */
const unlikeness = (a: number, b: number): number =>
  Math.abs(Math.abs(a) - Math.abs(b)) / (Math.abs(a) + Math.abs(b) || 1);

/** People minimise 1 − accuracy or maximise a negated error, and record the plain score beside it. */
function directionOf(name: string, scores: number[], losses: number[], ofObjective: Direction): Direction {
  const named = directionByName(name, scores);
  if (named) return named;
  // A score that falls as the objective rises is the very thing to report, so it must not be taken for an error.
  if (ofObjective === 'maximize' && SCORE.test(wordsOf(name)) && median(scores) * median(losses) < 0)
    return ofObjective;
  const agreement = rankCorrelation(scores, losses);
  if (Math.abs(agreement) >= CLEAR) return agreement > 0 ? 'minimize' : 'maximize';
  const isNegated = median(scores) * signOf(ofObjective) * median(losses) < 0;
  return isNegated === (ofObjective === 'minimize') ? 'maximize' : 'minimize';
}

/** Undefined unless an attribute is named. Where it cannot be checked, the reason. */
export function tryHoldout(study: Study & Pick<Experiment, 'holdout'>): HoldoutCheck | string | undefined {
  const { holdout: name, directions } = study;
  if (name === undefined) return undefined;
  const attribute = { title: name, read: holdoutReader(study) };
  const results = resultsOf(study);
  const trials = results.filter((trial) => attribute.read(trial) !== undefined);
  if (trials.length < EARLY) return `Fewer than ${EARLY} results have ${name}, which is too few to check it.`;
  const scores = scoresIn(attribute, trials);
  if (new Set(scores).size === 1) return `${name} is the same in every trial, so it shows nothing.`;
  const [objective] = sortedBy([...directions.keys()], (index) =>
    unlikeness(median(trials.map(lossIn(study, index))), median(scores)),
  );
  const [loss, sign] = [lossIn(study, objective), signOf(directions[objective])];
  const losses = trials.map(loss);
  const direction = directionOf(name, scores, losses, directions[objective]);
  const leaders = sortedBy(trials, loss).slice(0, LEADERS);
  const early: HoldoutCheck['early'] = [sign * startingMedian(study, losses), startingMedian(study, scores)];
  const late: HoldoutCheck['late'] = [sign * loss(leaders[0]), mean(scoresIn(attribute, leaders))];
  const gain = sign * (early[0] - late[0]);
  const all = results.map(loss);
  if (gain < LEAST_COVERED * (startingMedian(study, all) - extent(all)[0]))
    return `The trials that have ${name} span too little of the gain to check it. Record it in every trial.`;
  // In other units, such as per cent, the gain is converted by how widely each of the two varies.
  const isAlike =
    Math.min(unlikeness(early[0], early[1]), unlikeness(1 - Math.abs(early[0]), early[1])) < 1 / 3;
  const unit = isAlike ? 1 : deviation(scores) / deviation(losses);
  const kept = (signOf(direction) * (early[1] - late[1])) / (gain * unit);
  const having = trials.length < results.length ? ' that have it' : '';
  return {
    name,
    objective,
    direction,
    leaders: leaders.map(({ number }) => number),
    early,
    late,
    among: { early: startingWords(study) + having, late: `the best ${leaders.length}${having}` },
    kept,
    followed: gain > 0 ? kept > LEAST_KEPT : undefined,
  };
}

export function holdoutCheck(study: Study & Pick<Experiment, 'holdout'>): HoldoutCheck | undefined {
  const check = tryHoldout(study);
  return typeof check === 'string' ? undefined : check;
}
