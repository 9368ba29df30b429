import { type Random, seededRandom } from '../../random.ts';
import type { Params } from '../../space/parameter.ts';
import { standingOf } from '../../steps/history.ts';
import type { Stage } from '../../steps/stage.ts';
import { isBetter, leadingTrial, type Trial } from '../../study/trial.ts';
import type { Sampler, Suggestion } from '../definition.ts';
import { Visited } from '../points.ts';
import { type Move, Terrain } from './terrain.ts';

/** Steepest ascent. Its state is rebuilt from the start and the step's own trials, so nothing is stored. */
export class Climber implements Sampler<ClimbDecision> {
  private readonly terrain: Terrain;
  private readonly visited: Visited;
  private readonly path: PathPoint[] = [];
  /** A point may have 200,000 neighbours, so each is worked out only when its turn comes. */
  private moves: Move[] = [];
  /** The trials of the current point and then of its neighbours, as far as the history has them all. */
  private tried: number[] = [];
  /** The point after those. */
  private untried?: Params;
  private origin?: ClimbDecision['origin'];

  constructor(
    private readonly stage: Stage,
    private readonly start: Params | undefined,
    perDecade?: number,
  ) {
    this.terrain = new Terrain(stage, perDecade);
    this.visited = new Visited(stage);
  }

  suggest(trials: readonly Trial[], random: Random): Suggestion {
    this.replay(trials);
    const need = this.climb(trials);
    return need === 'restart' ? (this.terrain.randomUnvisited(this.visited, random) ?? 'exhausted') : need;
  }

  isAtRest(trials: readonly Trial[]): boolean {
    this.replay(trials);
    return this.climb(trials) === 'restart';
  }

  /** Every point that the climber has stood on. */
  pathThrough(trials: readonly Trial[]): PathPoint[] {
    this.replay(trials);
    this.climb(trials);
    return this.path.map((point) => this.withTrial(point));
  }

  explain(trials: readonly Trial[], random: Random): ClimbDecision {
    const suggestion = this.suggest(trials, random);
    return {
      form: 'climb',
      kind: 'hill-climb',
      suggestion,
      origin: this.origin ?? 'random',
      path: this.pathThrough(trials),
      neighbours: this.moves.map((move) =>
        this.withTrial({ changed: move.changed, params: this.neighbour(move) }),
      ),
    };
  }

  private withTrial<T extends ClimbPoint>(point: T): T {
    return { ...point, trial: this.visited.trialAt(point.params) };
  }

  private replay(trials: readonly Trial[]): void {
    this.origin ??= this.begin(trials.slice(0, this.stage.firstTrial));
    for (const trial of trials.slice(this.visited.read)) {
      if (this.climb(trials) === 'restart') {
        this.standOn(this.terrain.snap(trial.params), this.path.length === 0 ? 'start' : 'restart');
      }
      this.visited.readUpTo(trials, trial.number + 1);
    }
  }

  private begin(earlier: readonly Trial[]): ClimbDecision['origin'] {
    const { stage, start, terrain } = this;
    this.visited.readUpTo(earlier);
    const usable = earlier.filter((trial) => standingOf(stage, trial).status === 'usable');
    const best = leadingTrial(usable, stage.directions);
    if (!start && !best) return 'random';
    const rest = best?.params ?? terrain.randomPoint(seededRandom(`${stage.seed}/${stage.firstTrial}/start`));
    this.standOn(terrain.snap({ ...rest, ...start }), 'start');
    return start ? 'given' : 'best';
  }

  private standOn(params: Params, arrival: PathPoint['arrival']): void {
    this.path.push({ params, arrival, localOptimum: false });
    this.moves = this.terrain.movesFrom(params);
    this.tried = [];
    this.untried = params;
  }

  private neighbour(move: Move): Params {
    return this.terrain.after(this.path[this.path.length - 1].params, move);
  }

  /** Moves as far as the history allows, and returns what the climb needs next. */
  private climb(trials: readonly Trial[]): Params | 'wait' | 'restart' {
    for (;;) {
      const current = this.path.at(-1);
      if (!current || current.localOptimum) return 'restart';
      while (this.untried) {
        const trial = this.visited.trialAt(this.untried);
        if (trial === undefined) return this.untried;
        const move = this.moves.at(this.tried.push(trial) - 1);
        this.untried = move && this.neighbour(move);
      }
      const results = this.tried.map((number) => trials[number]);
      // A running trial of an earlier step was imported that way and will never finish.
      if (results.some((trial) => trial.state === 'running' && trial.step === this.stage.index))
        return 'wait';
      const best = results.reduce(
        (leader, trial, index) => (isBetter(trial, results[leader], this.stage.directions) ? index : leader),
        0,
      );
      if (best === 0) current.localOptimum = true;
      else this.standOn(this.neighbour(this.moves[best - 1]), 'move');
    }
  }
}

export interface ClimbPoint {
  params: Params;
  /** The trial that evaluated this point, or is evaluating it. */
  trial?: number;
}

export interface Neighbour extends ClimbPoint {
  /** The one parameter in which it differs from the current point. */
  changed: string;
}

export interface PathPoint extends ClimbPoint {
  arrival: 'start' | 'move' | 'restart';
  /** No neighbour was strictly better. */
  localOptimum: boolean;
}

export interface ClimbDecision {
  form: 'climb';
  kind: 'hill-climb';
  suggestion: Suggestion;
  /** Where the first point came from: the `start` option, the best earlier trial, or chance. */
  origin: 'given' | 'best' | 'random';
  /** Every point the climber has stood on; the last is the current one. */
  path: PathPoint[];
  /** Of the current point, in the order they are tried. */
  neighbours: Neighbour[];
}
