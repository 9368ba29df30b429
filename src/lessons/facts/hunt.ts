import { valuesToDraw } from '../../analysis/axis.ts';
import type { NumericParameter } from '../../core/space/parameter.ts';
import { evaluateTrial } from '../../core/steps/objective.ts';
import { runStudy } from '../../core/steps/run.ts';
import { bestTrial, isBetter, type Trial } from '../../core/study/trial.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { loadObjective } from '../../objectives/registry.ts';
import type { Stage, Variant } from '../lesson.ts';

export interface Rival {
  name: string;
  trials: Trial[];
  /** On how many of the stage's seeds the learner's best is better than this rival's. */
  beaten: number;
}

/** The learner's own search of a hidden curve. The curve and the rivals come with the last click. */
export interface Hunt {
  yours: Trial[];
  curve?: Trial[];
  rivals?: Rival[];
}

const CURVE_POINTS = 301;

/** The one range of a stage that shows a hunt, which `parseLesson` has made sure of. */
export function huntedRange({ steps }: Experiment): [string, NumericParameter] {
  const [[name, range]] = steps.flatMap(({ space }) => Object.entries(space));
  if (range.type === 'categorical') throw new Error('A hunt needs a range.');
  return [name, range];
}

async function rivalOf({ name, experiment }: Variant, seeds: number, yours: Trial[]): Promise<Rival> {
  const { directions } = experiment;
  const objective = await loadObjective(experiment);
  const run = async (seed: number): Promise<Trial[]> =>
    (await runStudy({ ...experiment, seed }, objective)).trials;
  const yourBest = bestTrial(yours, directions);
  let beaten = 0;
  for (let seed = 0; yourBest && seed < seeds; seed++) {
    const best = bestTrial(await run(seed), directions);
    if (!best || isBetter(yourBest, best, directions)) beaten++;
  }
  return { name, trials: await run(experiment.seed), beaten };
}

export async function huntOf(stage: Stage, clicks: readonly number[], isOver: boolean): Promise<Hunt> {
  const { experiment, variants, seeds } = stage;
  const [name, range] = huntedRange(experiment);
  const objective = await loadObjective(experiment);
  const tryAt = (at: Trial['params'][string], number: number): Promise<Trial> => {
    const params = { ...experiment.defaults, [name]: at };
    return evaluateTrial(experiment, { number, step: 0, state: 'running', params }, objective);
  };
  const yours = await Promise.all(clicks.map(tryAt));
  if (!isOver) return { yours };
  return {
    yours,
    curve: await Promise.all(valuesToDraw(range, CURVE_POINTS).map(tryAt)),
    rivals: await Promise.all(variants.map((variant) => rivalOf(variant, seeds, yours))),
  };
}
