import type { Random } from '../../random.ts';
import { sortedNames } from '../../records.ts';
import { isSinglePoint } from '../../space/parameter.ts';
import { assemble, type Stage } from '../../steps/stage.ts';
import { isFeasible, lossOf, type Trial } from '../../study/trial.ts';
import { randomUntried } from '../hill-climb/terrain.ts';
import type { Sampler } from '../sampler.ts';
import { NumericAxis, type Point } from '../tpe/density/axis.ts';
import type { Estimator } from '../tpe/estimator.ts';
import { type Group, type Rules, TpeRules } from '../tpe/rules.ts';
import { type Picked, type Proposal, pickedValue, TpeSampler } from '../tpe/sampler.ts';
import { Visited } from '../visited.ts';
import type { FrontierOptions } from './definition.ts';
import { FrontierEstimator } from './estimator.ts';
import { onPlateaus, type Result } from './plateau.ts';
import { planProbe, probeDraw } from './probe.ts';
import { RECIPE, type Recipe } from './recipe.ts';
import { OldGround } from './territory.ts';

/** How many draws a decision may spend, for each candidate that it wants, on finding untried points. */
const TRIES = 8;

/** On every other trial after the probes, the best trials count as bad if they lie on flat ground. */
function plateauRule(stage: Stage, { probes, leavesPlateaus }: Recipe): Rules['setAside'] {
  if (!leavesPlateaus || stage.directions.length > 1) return undefined;
  const choices = sortedNames(stage.space).filter((name) => stage.space[name].type === 'categorical');
  return (trials, ranked, params) => {
    const turn = trials.length - stage.firstTrial;
    if (turn < probes || turn % 2 === 0) return undefined;
    const resultOf = (number: number): Result | null =>
      isFeasible(trials[number])
        ? { number, loss: lossOf(trials[number], stage.directions), params: params[number] ?? {} }
        : null;
    const order = ranked();
    // Without choices only a tie makes a plateau, and the first two show whether there is one.
    if (choices.length === 0 && order.length > 1 && resultOf(order[0])?.loss !== resultOf(order[1])?.loss)
      return undefined;
    const results = order.map(resultOf).filter((result) => result !== null);
    return onPlateaus(results, choices);
  };
}

/** A TPE that probes new territory, closes in on its best trials, and never repeats a point. */
export class FrontierSampler extends TpeSampler {
  private readonly visited: Visited;
  private ground = new OldGround();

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
    this.ground = earlier.ground;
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
    if (startup) return { params, contests: [] };
    const { contests } = this.pickByGroup(trials, (estimator) => [estimator.locate(params)]);
    return { params, contests, remarks: { fallback: 'unvisited' } };
  }

  private pickUntried(trials: readonly Trial[], random: Random): Proposal {
    const probe = planProbe(this.stage, this.history, this.ground, trials, this.recipe.probes, random);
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
    const canRepeat = !estimator.axes.some((axis) => axis instanceof NumericAxis && axis.step === undefined);
    const points: Point[] = [];
    for (let tries = TRIES * candidates; tries > 0 && points.length < candidates; tries--) {
      const point = estimator.rounded(draw());
      if (!canRepeat || !this.isTried(estimator, picked, point)) points.push(point);
    }
    return points;
  }

  /** Whether picking `point` would settle the whole trial on parameters that have been tried. */
  private isTried(estimator: Estimator, earlier: Picked, point: Point): boolean {
    const picked = new Map(earlier);
    for (const [axis, value] of estimator.valuesAt(point).entries())
      picked.set(estimator.axes[axis].name, value);
    let isSettled = true;
    const params = assemble(this.stage, (name, parameter) => {
      isSettled &&= picked.has(name) || isSinglePoint(parameter);
      return pickedValue(picked, name, parameter);
    });
    return isSettled && this.visited.has(params);
  }
}
