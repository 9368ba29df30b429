import { mean } from '../../src/core/maths.ts';
import { standardNormal, trialRandom } from '../../src/core/random.ts';
import { RECIPE, type Recipe } from '../../src/core/samplers/frontier/recipe.ts';
import { FrontierSampler } from '../../src/core/samplers/frontier/sampler.ts';
import { SAMPLER_DEFAULTS, type SamplerKind } from '../../src/core/samplers/options.ts';
import { evaluateTrial, type Objective } from '../../src/core/steps/objective.ts';
import { runStudy } from '../../src/core/steps/run.ts';
import { stageOf } from '../../src/core/steps/stage.ts';
import { parameterNames, type Step, type Study } from '../../src/core/study/study.ts';
import { bestTrial } from '../../src/core/study/trial.ts';
import { formulaOf } from '../../src/objectives/formula/definition.ts';
import { formulaObjective } from '../../src/objectives/formula/objective.ts';
import type { Problem } from './problem.ts';

/** Runs a problem's steps to their end. */
export type Entrant = (study: Study, objective: Objective) => Promise<Study>;

function stepsWith(settings: Partial<Step>): Entrant {
  return (study, objective) =>
    runStudy({ ...study, steps: study.steps.map((step) => ({ ...step, ...settings })) }, objective);
}

const { tpe, optuna, frontier } = SAMPLER_DEFAULTS;

export const withSampler = (kind: SamplerKind): Entrant => stepsWith({ sampler: SAMPLER_DEFAULTS[kind] });

export const GP = withSampler('gp');
export const FRONTIER = stepsWith({ sampler: frontier });

/** Under the name of the recorded peer that each stands in for. */
export const PEERS: Record<string, Entrant> = {
  reference: stepsWith({ sampler: tpe }),
  restart: stepsWith({ sampler: tpe, history: 'step' }),
  optuna49Multivariate: stepsWith({ sampler: { ...optuna, bandwidth: 'scott' } }),
  optuna5: stepsWith({ sampler: optuna }),
};

/** Widens after one more trial, as real Optuna does by drawing the first one from the old range. */
function oneTrialLate(entrant: Entrant): Entrant {
  return (study, objective) => {
    const steps = study.steps.map((step, index) => ({
      ...step,
      trials: (step.trials ?? 0) + (index === 0 ? 1 : -1),
    }));
    return entrant({ ...study, steps }, objective);
  };
}

/** For checking against the recorded results. Only with Scott's wide kernels does that one trial show. */
export const REPLICAS = { ...PEERS, optuna49Multivariate: oneTrialLate(PEERS.optuna49Multivariate) };

/** A recipe is no setting of a step, so this drives the sampler itself, one trial at a time. */
export function frontierWith(changes: Partial<Recipe>): Entrant {
  return async (start, objective) => {
    const study: Study = { ...start, trials: [] };
    for (const [step, { trials = 0 }] of study.steps.entries()) {
      const sampler = new FrontierSampler(stageOf(study, step), frontier, { ...RECIPE, ...changes });
      for (let left = trials; left > 0; left--) {
        const number = study.trials.length;
        const params = sampler.suggest(study.trials, trialRandom(study.seed, number, 'sampler'));
        if (typeof params === 'string') break;
        study.trials.push(await evaluateTrial(study, { number, step, state: 'running', params }, objective));
      }
    }
    return study;
  };
}

/** The regret at the end of a run, for each seed from 0. */
export async function regrets(
  { experiment, noise = 0 }: Problem,
  entrant: Entrant,
  seeds: number,
): Promise<number[]> {
  const formula = formulaOf(experiment);
  if (!formula) throw new Error('a problem needs a formula');
  const clean = formulaObjective(formula, [], parameterNames(experiment));
  const cleanValues: number[] = [];
  const evaluate: Objective['evaluate'] = async (params, context) => {
    const evaluation = await clean.evaluate(params, context);
    if (evaluation === 'pruned') return evaluation;
    cleanValues[context.number] = evaluation.values[0];
    return { values: [evaluation.values[0] + (noise && noise * standardNormal(context.random))] };
  };
  const results: number[] = [];
  for (let seed = 0; seed < seeds; seed++) {
    const { trials, directions } = await entrant({ ...experiment, seed }, { ...clean, evaluate });
    const best = bestTrial(trials, directions);
    results.push(best ? cleanValues[best.number] : Infinity);
  }
  return results;
}

export const logRegret = (regret: number): number => Math.log(Math.max(regret, 0) + 1e-12);

export const geometricMean = (values: number[]): number => Math.exp(mean(values.map(logRegret)));

/** The geometric mean of the regret over problems and seeds. */
export async function overall(problems: Problem[], entrant: Entrant, seeds: number): Promise<number> {
  const each: number[] = [];
  for (const problem of problems) each.push(...(await regrets(problem, entrant, seeds)));
  return geometricMean(each);
}

/** The mean log regret and the variance of that mean. */
function estimate(values: number[]): [number, number] {
  const logs = values.map(logRegret);
  const centre = mean(logs);
  return [centre, mean(logs.map((value) => (value - centre) ** 2)) / (logs.length - 1)];
}

/** On each problem, the standard errors by which our counterpart of a peer ends above that peer's recorded results. */
export async function driftsFrom(peer: string, problems: Problem[], seeds: number): Promise<number[]> {
  const drifts: number[] = [];
  for (const problem of problems) {
    const [ours, ourVariance] = estimate(await regrets(problem, REPLICAS[peer], seeds));
    const [theirs, theirVariance] = estimate(problem.recorded?.[peer] ?? []);
    drifts.push((ours - theirs) / Math.sqrt(ourVariance + theirVariance));
  }
  return drifts;
}
