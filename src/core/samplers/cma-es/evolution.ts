// All that CMA-ES has learnt, and how a trial or a new step changes that. Nothing here is changed in place.

import { log } from '../../maths.ts';
import { seededRandom } from '../../random.ts';
import { own } from '../../records.ts';
import { type Params, spacingOf } from '../../space/parameter.ts';
import type { Stage } from '../../steps/stage.ts';
import {
  furthestReport,
  hasResult,
  isBetter,
  leadingTrial,
  type Trial,
  violationOf,
} from '../../study/trial.ts';
import { Ranking } from '../tpe/ranking.ts';
import { type Changes, carried, centredOn, fittedTo, isAtOpening } from './carry.ts';
import { type Cloud, cloudAt, drawBehind, rankWeights, scaled, spreadsOf, updated } from './cloud.ts';
import type { CmaOptions } from './definition.ts';
import { confined, type Frame, frameOf, paramsIn, placesOf } from './frame.ts';

/** What trials are drawn from. `shares` has, for each of the frame's choices, how much each value is favoured. */
export interface Model {
  frame: Frame;
  cloud: Cloud;
  shares: number[][];
}

/** A generation that has been ranked. */
export interface Generation {
  from: Model;
  /** Trial numbers, best first. */
  ranked: number[];
  weights: number[];
  /** The factor on the step size. */
  growth: number;
  /** Its trials all came out the same, so none was chosen. */
  isFlat: boolean;
}

export interface Evolution extends Model {
  options: CmaOptions;
  /** How the cloud began: at the defaults or mid-range, on earlier trials, or afresh after it had stopped for this reason. */
  origin: 'start' | 'trials' | 'converged' | 'stalled';
  /** The first trial that was drawn since then. */
  since: number;
  restarts: number;
  /** How many generations have been ranked in all. */
  generations: number;
  /** The finished trials of the next one. */
  members: Trial[];
  last?: Generation;
  /** What has changed the cloud since the last generation: new ranges, or a better trial that it did not draw. */
  change?: Changes & { from: Model; centredOn?: number };
  /** The best trial that the step can use, and the best that this cloud has drawn. */
  leader?: Trial;
  record?: Trial;
  /** The share of its patience that has gone since that record. */
  stale: number;
}

/** Below this share of every range, the cloud has converged. */
const CONVERGED = 1e-8;
/** Each restart doubles the population, up to this many times. */
const MOST_DOUBLINGS = 5;
/** How far one generation moves the shares of a choice. */
const CHOICE_RATE = 0.25;
/** A start from earlier trials takes the best tenth, but no more than these. */
const MOST_FITTED = 25;

const NO_CHANGES: Changes = { stretched: [], pushed: [], added: [] };

/** How many trials the next generation takes. */
export function populationOf({ frame, options, restarts, members }: Evolution): number {
  const usual = options.popsize || 4 + Math.floor(3 * log(frame.axes.length + frame.choices.length || 1));
  // With more workers than this, trials would come back several generations late.
  const workers = members.reduce((most, { pending = [] }) => Math.max(most, pending.length + 1), 0);
  return Math.max(usual << Math.min(restarts, MOST_DOUBLINGS), options.popsize ? 0 : workers);
}

const modelOf = ({ frame, cloud, shares }: Model): Model => ({ frame, cloud, shares });

function roundModel(frame: Frame, mean: Float64Array, { sigma0 }: CmaOptions): Model {
  const cloud = cloudAt(mean, (i, j) => (i === j ? sigma0 * sigma0 : 0));
  const shares = frame.choices.map(({ values }) => values.map(() => 1 / values.length));
  return { frame, cloud: confined(frame, cloud), shares };
}

/** Moves the shares towards the values that the chosen trials have. One that lacks a choice leaves it as it is. */
function favouring(
  { frame, shares }: Model,
  chosen: readonly Params[],
  weights: number[],
  rate: number,
): number[][] {
  return frame.choices.map(({ name, values }, at) => {
    const taken = chosen.map((params) => own(params, name));
    return shares[at].map((share, index) =>
      taken.reduce(
        (sum: number, value, rank) =>
          value === undefined ? sum : sum + rate * weights[rank] * (Number(value === values[index]) - share),
        share,
      ),
    );
  });
}

/** Best first as TPE ranks them, and then those that failed. The first `count` are the ones to keep. */
function inOrder({ stage }: Frame, trials: readonly Trial[], count: number): Trial[] {
  const ranking = new Ranking(stage.directions);
  const results = trials.filter(hasResult);
  ranking.add(results.map((trial, number) => ({ ...trial, number })));
  return [
    ...ranking.all(Math.min(count, ranking.size)).map((index) => results[index]),
    ...trials.filter((trial) => !hasResult(trial)),
  ];
}

function begun(frame: Frame, options: CmaOptions, earlier: readonly Trial[]): Evolution {
  const round = roundModel(frame, placesOf(frame, frame.stage.defaults), options);
  const blank = {
    options,
    since: earlier.length,
    restarts: 0,
    generations: 0,
    members: [],
    stale: 0,
  };
  const usable = earlier.filter((trial) => hasResult(trial) && paramsIn(frame, trial));
  if (usable.length === 0) return { ...round, ...blank, origin: 'start' };
  const count = Math.min(Math.ceil(usable.length / 10), MOST_FITTED);
  const best = inOrder(frame, usable, count).slice(0, count);
  const points = best.map((trial) => paramsIn(frame, trial) ?? {});
  const weights = rankWeights(2 * count).slice(0, count);
  return {
    ...blank,
    frame,
    cloud: confined(frame, fittedTo(frame, points, options.sigma0)),
    shares: favouring(round, points, weights, count / (count + 3)),
    origin: 'trials',
    last: { from: round, ranked: best.map(({ number }) => number), weights, growth: 1, isFlat: false },
    leader: leadingTrial(usable, frame.stage.directions),
  };
}

/**
 * The evolution at the start of a step. It goes on from `before`, which has read the first `read` of the `earlier`
 * trials, or else begins on them.
 */
export function entering(
  stage: Stage,
  options: CmaOptions,
  earlier: readonly Trial[],
  before?: Evolution,
  read = earlier.length,
): Evolution {
  const frame = frameOf(stage);
  if (!before) return begun(frame, options, earlier);
  const isUsable = (trial: Trial): boolean => paramsIn(frame, trial) !== undefined;
  const leader = leadingTrial(earlier, stage.directions, isUsable);
  const best = (leader && paramsIn(frame, leader)) ?? {};
  // The search goes on from a wall that has opened at the best trial, even if it had given up there and restarted.
  const goesBack = leader && leader.number < before.since && isAtOpening(before.frame, frame, best);
  const start = goesBack ? centredOn(before.frame, before.cloud, best) : before.cloud;
  const { cloud, changes } = carried(before.frame, start, frame, options.sigma0);
  const isOvertaken = leader && leader.number >= read;
  const shares = frame.choices.map(({ name, values }) => {
    const at = before.frame.choices.findIndex((choice) => choice.name === name);
    const known = values.map(
      (value) => before.shares[at]?.[before.frame.choices[at].values.indexOf(value)] ?? 1 / values.length,
    );
    const total = known.reduce((sum, share) => sum + share + Number.EPSILON, 0);
    return known.map((share) => (share + Number.EPSILON) / total);
  });
  const isFresh = Object.values(changes).some((names) => names.length > 0);
  return {
    ...before,
    options,
    frame,
    cloud: confined(frame, isOvertaken ? centredOn(frame, cloud, best) : cloud),
    shares: isOvertaken ? favouring({ frame, cloud, shares }, [best], [1], 0.5) : shares,
    members: goesBack || isOvertaken ? [] : before.members.filter(isUsable),
    change: {
      ...changes,
      from: modelOf(before),
      centredOn: goesBack || isOvertaken ? leader.number : undefined,
    },
    leader,
    ...(goesBack && { restarts: 0 }),
    ...((isFresh || (before.record && !isUsable(before.record))) && { record: undefined, stale: 0 }),
  };
}

const outcomeOf = (trial: Trial): string =>
  hasResult(trial)
    ? `${trial.values} ${violationOf(trial)} ${trial.state === 'pruned' && furthestReport(trial)}`
    : '';

/** Ranks a whole generation, and learns from it. */
function nextGeneration(evolution: Evolution): Evolution {
  const { frame, cloud, members, options, record } = evolution;
  const { seed, directions } = frame.stage;
  const since = members[members.length - 1].number + 1;
  const random = seededRandom(`${seed}/${since}/generation`);
  const ranked = inOrder(frame, members, members.length >> 1);
  const points = ranked.map((trial) => paramsIn(frame, trial) ?? {});
  const isFlat = new Set(members.map(outcomeOf)).size === 1;
  const weights = isFlat ? ranked.map(() => 0) : rankWeights(ranked.length, members.filter(hasResult).length);
  const drawOf = (params: Params): Float64Array =>
    drawBehind(
      cloud,
      frame.axes.map(({ name, cellOf }) => cellOf(own(params, name))),
      random,
    );
  // On flat ground there is nothing to follow, so it looks further.
  const learnt = isFlat
    ? { cloud: scaled(cloud, Array(frame.axes.length).fill(2)), growth: 2 }
    : updated(cloud, points.map(drawOf), weights);
  const best = leadingTrial(record ? [record, ...members] : members, directions);
  const patience = isFlat ? 3 : 10 + (30 * frame.axes.length) / members.length;
  const next: Evolution = {
    ...evolution,
    cloud: confined(frame, learnt.cloud),
    shares: favouring(
      evolution,
      points,
      weights.map((weight) => Math.max(weight, 0)),
      CHOICE_RATE,
    ),
    generations: evolution.generations + 1,
    members: [],
    last: {
      from: modelOf(evolution),
      ranked: ranked.map(({ number }) => number),
      weights,
      growth: learnt.growth,
      isFlat,
    },
    change: undefined,
    record: best,
    stale: best === record ? evolution.stale + 1 / patience : 0,
  };
  const spreads = spreadsOf(next.cloud).filter((_, i) => spacingOf(frame.axes[i].range) === undefined);
  const hasConverged = spreads.length > 0 && spreads.every((spread) => spread < CONVERGED);
  if (!hasConverged && next.stale < 1) return next;
  // A larger population sees past more of the local optima.
  return {
    ...next,
    ...roundModel(frame, cloud.mean.map(random), options),
    origin: hasConverged ? 'converged' : 'stalled',
    since,
    restarts: evolution.restarts + 1,
    record: undefined,
    stale: 0,
  };
}

/** After a finished trial. One that the cloud has not `drawn` joins no generation, but the cloud moves to it if it is the best yet. */
export function after(evolution: Evolution, trial: Trial, isDrawn: boolean): Evolution {
  const { frame, cloud, leader, members } = evolution;
  const params = paramsIn(frame, trial);
  if (!params) return evolution;
  const leads = leader ? isBetter(trial, leader, frame.stage.directions) : trial.state === 'complete';
  if (isDrawn) {
    const next = { ...evolution, members: [...members, trial], leader: leads ? trial : leader };
    return next.members.length < populationOf(next) ? next : nextGeneration(next);
  }
  if (!leads) return evolution;
  return {
    ...evolution,
    cloud: confined(frame, centredOn(frame, cloud, params)),
    shares: favouring(evolution, [params], [1], CHOICE_RATE),
    members: [],
    change: { ...NO_CHANGES, from: modelOf(evolution), centredOn: trial.number },
    leader: trial,
    stale: 0,
  };
}
