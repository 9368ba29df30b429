import { type Dimension, dimensionsOf, pointOf } from '../../gp/coding.ts';
import type { Focus } from '../../gp/warp.ts';
import type { Random } from '../../random.ts';
import type { Params } from '../../space/parameter.ts';
import type { Stage } from '../../steps/stage.ts';
import type { Trial } from '../../study/trial.ts';
import { randomUntried } from '../hill-climb/terrain.ts';
import { uniformPoint } from '../points.ts';
import type { Sampler, Suggestion } from '../sampler.ts';
import { Visited } from '../visited.ts';
import type { GpDecision } from './decision.ts';
import type { GpOptions } from './definition.ts';
import { History } from './history.ts';
import { drawWeights } from './losses.ts';
import { Outlook } from './outlook.ts';
import { Search } from './search.ts';

type SearchResult = Pick<GpDecision, 'suggestion' | 'outlook' | 'candidates' | 'scouting' | 'scored'>;

/**
 * Expected improvement alone would polish one basin or a flat branch for ever. So when the doubt at its winner is
 * below SURE, every third trial scouts instead, and on a plateau every trial does.
 */
const SURE = 0.15;
const SCOUT_EVERY = 3;

/** Whether trying `winner` would only polish what is known. */
function isSure(outlook: Outlook, dimensions: readonly Dimension[], winner: Params | undefined): boolean {
  return (
    winner !== undefined && !outlook.isSeekingFeasible && outlook.doubt(pointOf(dimensions, winner)) < SURE
  );
}

/** Fits a Gaussian process to the history, and takes the untried point of highest expected improvement. */
export class GpSampler implements Sampler<GpDecision> {
  private readonly dimensions: Dimension[];
  private readonly history: History;
  private readonly visited: Visited;

  constructor(
    private readonly stage: Stage,
    private readonly options: GpOptions,
  ) {
    this.dimensions = dimensionsOf(stage.space);
    this.history = new History(stage, this.dimensions);
    this.visited = new Visited(stage);
  }

  suggest(trials: readonly Trial[], random: Random): Suggestion {
    return this.readStartup(trials) ? this.atRandom(random) : this.decide(trials, random, false).suggestion;
  }

  explain(trials: readonly Trial[], random: Random): GpDecision {
    const startup = this.readStartup(trials);
    const { finished, numbers } = this.history;
    const head = { form: 'gp', kind: 'gp', startup, finished, eligible: [...numbers] } as const;
    return { ...head, ...this.decide(trials, random, startup) };
  }

  /** Reads the new trials, and says whether there are still too few to go by. */
  private readStartup(trials: readonly Trial[]): boolean {
    this.history.update(trials);
    this.visited.readUpTo(trials);
    return this.history.finished < this.options.startupTrials;
  }

  private decide(trials: readonly Trial[], random: Random, startup: boolean): SearchResult {
    const { stage, dimensions, options } = this;
    const drawn = startup ? this.atRandom(random) : undefined;
    const weights = drawWeights(stage.directions.length, random);
    const placed = this.history.modelled(trials);
    const searchWith = (focus: Focus): Search =>
      new Search(
        stage,
        dimensions,
        new Outlook(stage, dimensions, placed, weights, focus),
        this.visited,
        random,
      );

    let search = searchWith('best');
    const { outlook } = search;
    const isGuided = !startup && outlook.isInformed;
    let candidates = isGuided && !outlook.isOnPlateau ? search.improve(options.candidates) : [];
    const scouting =
      isGuided &&
      (outlook.isOnPlateau ||
        (trials.length % SCOUT_EVERY === 0 && isSure(outlook, dimensions, candidates.at(0))));
    if (scouting) {
      search = searchWith('whole');
      candidates = search.scout(options.candidates);
    }
    const suggestion = drawn ?? candidates.at(0) ?? this.atRandom(random);
    return { suggestion, outlook: search.outlook, candidates, scouting, scored: search.scored };
  }

  private atRandom(random: Random): Suggestion {
    const params = uniformPoint(this.stage, random);
    if (!this.visited.has(params)) return params;
    return randomUntried(this.stage, this.visited, random) ?? 'exhausted';
  }
}
