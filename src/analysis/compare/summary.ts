// All that a comparison needs of one study. It stays small however large the study is, and is plain JSON.

import { shortened, toJson, trialName } from '../../core/format.ts';
import { evenSample, quantile } from '../../core/maths.ts';
import { own } from '../../core/records.ts';
import { type Parameter, sameRange, type Value } from '../../core/space/parameter.ts';
import { withFloats } from '../../core/study/floats.ts';
import { parameterNames } from '../../core/study/study.ts';
import { type Direction, startOf, type Trial } from '../../core/study/trial.ts';
import { copiedTrials } from '../../experiment/carried-over.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { formulaOf } from '../../objectives/formula/definition.ts';
import { gainsOf } from '../gains.ts';
import { bestResult, stateCounts } from '../headline.ts';
import { lossIn, type Noise, resultsOf } from '../noise.ts';
import { paretoFront } from '../pareto-front.ts';
import { sortedBy } from '../statistics.ts';

/** A result that beat all before it, and when: by trial, or in seconds. */
export type Improvement = [at: number, value: number];

/** One objective of a study that has results. */
export interface Results {
  best: { trial: number; name: string; value: number; params: [name: string, value: Value][] };
  byTrial: Improvement[];
  /** Empty where the trials have no times. */
  byTime: Improvement[];
  /** The better quartile, the median and the worse quartile. */
  quartiles: number[];
  /** Evenly spread over the ranks, from the best to the worst. */
  sample: number[];
}

export interface Searched {
  name: string;
  /** The last is the latest. A parameter that was only ever held has none. */
  ranges: Parameter[];
  /** Its values in a sample of the trials, and in a sample of the good ones. */
  tried: Value[];
  good: Value[];
}

export interface ComparedStudy {
  name: string;
  /** The file or storage that it came from. It tells namesakes apart. */
  source?: string;
  directions: Direction[];
  names?: string[];
  /** The objective of a study that ran here, and a few words for it. */
  objective?: { spec: string; label: string };
  trials: number;
  /** "52 complete", "3 failed". */
  states: string[];
  /** How many of its first trials were carried over from another study. */
  copied: number;
  /** For how long any trial was running. */
  seconds?: number;
  noise?: Noise;
  /** How far the luckiest of its trials would lead a typical one, if all were equally good. */
  luck: number;
  isOvertuned: boolean;
  /** One for each objective, or none if no trial has a result. */
  results: Results[];
  /** With several objectives, the values of the trials on the Pareto front. */
  front: number[][];
  parameters: Searched[];
}

const MOST_VALUES = 120;
const MOST_RANGES = 6;
/** Start times are whole milliseconds, so quicker trials only seem to overlap. */
const CLOCK_TICK = 0.002;

/** At most so many, with the last among them. */
const thinned = <T>(all: readonly T[], most: number): T[] =>
  all.length <= most ? [...all] : [...evenSample(all.slice(0, -1), most - 1), ...all.slice(-1)];

/** When each trial ended, on a clock that stands still while none runs. So a night's pause costs a study nothing. */
function endTimes(trials: readonly Trial[]): Map<Trial, number> {
  const timed = trials.filter(({ seconds }) => seconds !== undefined);
  const hasStarts = timed.every(({ started }) => started !== undefined);
  const runs = timed.map((trial) => ({ trial, start: hasStarts ? Number(startOf(trial)) / 1000 : 0 }));
  const ends = new Map<Trial, number>();
  let [clock, busyUntil] = [0, -Infinity];
  for (const { trial, start } of sortedBy(runs, (run) => run.start)) {
    const seconds = trial.seconds ?? 0;
    // Without start times, one trial is taken to follow another.
    const overlap = hasStarts && busyUntil - start > CLOCK_TICK ? busyUntil - start : 0;
    ends.set(trial, clock - overlap + seconds);
    clock += Math.max(0, seconds - overlap);
    busyUntil = Math.max(busyUntil, start + seconds);
  }
  return clock > 0 ? ends : new Map();
}

function resultsIn(study: Experiment, trials: Trial[], objective: number, ends: Map<Trial, number>): Results {
  const loss = lossIn(study, objective);
  const resultOf = ({ values = [] }: Trial): number => values[objective];
  const improvements = (among: Trial[], at: (trial: Trial) => number): Improvement[] => {
    const records: Trial[] = [];
    for (const trial of sortedBy(among, at))
      if (records.length === 0 || loss(trial) < loss(records[records.length - 1])) records.push(trial);
    return thinned(records, 4 * MOST_VALUES).map((trial) => [at(trial), resultOf(trial)]);
  };
  const ranked = sortedBy(trials, loss).map(resultOf);
  const best = bestResult({ ...study, trials }, objective)?.trial ?? trials[0];
  const params = Object.entries(withFloats(best.params, study.steps, best.step));
  return {
    best: {
      trial: best.number,
      name: trialName(best),
      value: resultOf(best),
      params,
    },
    byTrial: improvements(trials, ({ number }) => number),
    byTime: improvements(
      trials.filter((trial) => ends.has(trial)),
      (trial) => ends.get(trial) ?? 0,
    ),
    quartiles: [0.25, 0.5, 0.75].map((share) => quantile(ranked, share)),
    sample: thinned(ranked, MOST_VALUES),
  };
}

function searchedIn(study: Experiment, good: readonly Trial[], name: string): Searched {
  const { steps, trials } = study;
  // A step that has yet to run says nothing of where the search went.
  const declared = steps
    .slice(0, (trials.at(-1)?.step ?? 0) + 1)
    .flatMap(({ space }) => own(space, name) ?? [])
    .slice(-MOST_VALUES);
  const ranges = declared.filter((range, at) => !declared.slice(at + 1).some((b) => sameRange(range, b)));
  const valuesIn = (some: readonly Trial[]): Value[] =>
    evenSample(
      some.filter(({ params }) => Object.hasOwn(params, name)),
      MOST_VALUES,
    ).map(({ params }) => params[name]);
  return {
    name,
    ranges: thinned(ranges, MOST_RANGES),
    tried: valuesIn(trials),
    good: valuesIn(good),
  };
}

function objectiveOf(study: Experiment): ComparedStudy['objective'] {
  if (!study.objective || study.trials.length === 0) return undefined;
  const formula = formulaOf(study)?.formula.replace(/\s+/g, ' ').trim();
  return formula
    ? { spec: formula.replaceAll(' ', ''), label: shortened(formula, 40) }
    : {
        spec: toJson(study.objective),
        label: `the score of its ${Object.keys(study.objective)[0]} objective`,
      };
}

/** The good trials are the best tenth of the results, but five where there are ten; or else the Pareto front. */
export function summarise(study: Experiment, source?: string): ComparedStudy {
  const { trials, directions, names } = study;
  const results = resultsOf(study);
  const { noise, luck, doubt } = gainsOf(study);
  const ends = endTimes(trials);
  const isSingle = directions.length === 1;
  const count = Math.ceil(Math.max(results.length / 10, Math.min(5, results.length / 2)));
  const good = isSingle
    ? sortedBy(results, lossIn(study)).slice(0, count)
    : paretoFront({ directions, trials: results }).map((number) => trials[number]);
  return {
    name: study.title || source || 'Untitled',
    source,
    directions,
    names,
    objective: objectiveOf(study),
    trials: trials.length,
    states: stateCounts(trials),
    copied: copiedTrials(study),
    seconds: ends.size > 0 ? [...ends.values()].reduce((a, b) => Math.max(a, b)) : undefined,
    noise,
    luck,
    isOvertuned: doubt === 'overtuned',
    results: results.length > 0 ? directions.map((_, at) => resultsIn(study, results, at, ends)) : [],
    front: isSingle ? [] : good.map(({ values = [] }) => values),
    parameters: parameterNames(study)
      .map((name) => searchedIn(study, good, name))
      .filter(({ ranges, tried }) => ranges.length + tried.length > 0),
  };
}
