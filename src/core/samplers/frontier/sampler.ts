import type { Random } from '../../random.ts';
import { isSinglePoint } from '../../space/parameter.ts';
import type { Stage } from '../../steps/stage.ts';
import type { Trial } from '../../study/trial.ts';
import type { Sampler } from '../definition.ts';
import { randomUntried } from '../hill-climb/terrain.ts';
import { Visited } from '../points.ts';
import { NumericAxis, type Point } from '../tpe/axis.ts';
import { type Group, TpeRules } from '../tpe/rules.ts';
import { type Estimator, type Picked, type Proposal, TpeSampler } from '../tpe/sampler.ts';
import type { FrontierOptions } from './definition.ts';
import { FrontierEstimator } from './estimator.ts';
import { plateauRule } from './plateau.ts';
import { EarlierRanges, planProbe, probeDraw } from './probe.ts';
import { RECIPE, type Recipe } from './recipe.ts';

/** How many draws a decision may spend, for each candidate that it wants, on finding untried points. */
const TRIES = 8;

/** A TPE that probes new territory, closes in on its best trials, and never repeats a point. */
export class FrontierSampler extends TpeSampler {
  private readonly visited: Visited;
  private earlierRanges = new EarlierRanges();

  constructor(
    stage: Stage,
    options: FrontierOptions,
    private readonly recipe: Recipe = RECIPE,
  ) {
    super(stage, options, new TpeRules(stage, 'bad', plateauRule(stage, recipe)));
    this.visited = new Visited(stage);
  }

  override inherit(earlier: Sampler<unknown>): void {
    if (!(earlier instanceof FrontierSampler)) return;
    super.inherit(earlier);
    this.visited.inherit(earlier.visited);
    this.earlierRanges = earlier.earlierRanges;
  }

  protected override createEstimator(group: Group): Estimator {
    return new FrontierEstimator(group, this.stage.space, this.options, this.recipe);
  }

  protected override propose(trials: readonly Trial[], random: Random): Proposal {
    this.visited.readUpTo(trials);
    const startup = this.isStartingUp();
    const proposal = startup ? super.propose(trials, random) : this.pickUntried(trials, random);
    if (!this.visited.has(proposal.params)) return proposal;
    const params = randomUntried(this.stage, this.visited, random);
    if (!params) return { ...proposal, remarks: { fallback: 'exhausted' } };
    if (startup) return { params, picks: [] };
    const { picks } = this.pickByGroup(trials, (estimator) => [estimator.locate(params)]);
    return { params, picks, remarks: { fallback: 'unvisited' } };
  }

  private pickUntried(trials: readonly Trial[], random: Random): Proposal {
    const probe = planProbe(this.stage, this.history, this.earlierRanges, trials, this.recipe.probes, random);
    const names: string[] = [];
    const proposal = this.pickByGroup(trials, (estimator, picked) => {
      const draw = probe && probeDraw(probe, estimator, random);
      const probed = draw ? this.drawUntried(estimator, picked, draw) : [];
      if (probed.length > 0) {
        names.push(...estimator.group.names.filter((name) => probe?.moves.has(name)));
        return probed;
      }
      const drawn = this.drawUntried(estimator, picked, () => estimator.below.draw(random));
      return drawn.length > 0 ? drawn : estimator.draw(1, random);
    });
    return probe && names.length > 0
      ? { ...proposal, remarks: { probe: { from: probe.from, names } } }
      : proposal;
  }

  private drawUntried(estimator: Estimator, picked: Picked, draw: () => Point): Point[] {
    const { candidates } = this.options;
    const canRepeat =
      this.stage.narrow ||
      !estimator.axes.some((axis) => axis instanceof NumericAxis && axis.step === undefined);
    const points: Point[] = [];
    for (let tries = TRIES * candidates; tries > 0 && points.length < candidates; tries--) {
      const point = estimator.rounded(draw());
      if (!canRepeat || !this.isTried(estimator, picked, point)) points.push(point);
    }
    return points;
  }

  /** Whether picking `point` would settle the whole trial on parameters that have been tried. */
  private isTried(estimator: Estimator, earlier: Picked, point: Point): boolean {
    const params = this.paramsWith(estimator, earlier, point);
    const { space } = this.stage;
    const isSettled = Object.keys(params).every(
      (name) =>
        earlier.has(name) ||
        estimator.group.names.includes(name) ||
        !Object.hasOwn(space, name) ||
        isSinglePoint(space[name]),
    );
    return isSettled && this.visited.has(params);
  }
}
