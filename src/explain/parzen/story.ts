import type { Candidate, Mixture, Model, TpeDecision } from '../../core/samplers/tpe/decision.ts';
import type { Params } from '../../core/space/parameter.ts';
import { modelWith } from '../explanations.ts';

export interface KernelList {
  trials: number[];
  /** One more than `trials`: the prior comes last. */
  weights: Float64Array;
  sigmas?: Float64Array;
}

export interface ScorePart {
  /** A parameter's own log l − log g; what they add only together; or what the sampler adds to that. */
  source: { parameter: string } | 'together' | 'sampler';
  score: number;
}

/** The model that has the parameter in view. */
export interface ModelStory {
  names: string[];
  below: KernelList;
  above: KernelList;
  candidates: Candidate[];
  winner: number | null;
  /** They add up to the winner's score. */
  parts: ScorePart[];
}

/** A TPE decision as plain data, which can leave the worker. */
export interface TpeStory extends Omit<TpeDecision, 'models'> {
  models: (Pick<Model, 'names' | 'role'> & { trials: number })[];
  model?: ModelStory;
}

function kernelList(mixture: Mixture, name: string): KernelList {
  const sigmas = mixture.sigmas(name);
  // Plain lists would leave the worker with each number in an object of its own.
  return {
    trials: mixture.trials,
    weights: new Float64Array(mixture.weights),
    sigmas: sigmas && new Float64Array(sigmas),
  };
}

function scoreParts(model: Model, winner: Candidate): ScorePart[] {
  const logRatio = (point: Params): number => model.below.logDensity(point) - model.above.logDensity(point);
  const alone = model.names.map(
    (name): ScorePart => ({ source: { parameter: name }, score: logRatio({ [name]: winner.params[name] }) }),
  );
  const joint = winner.logBelow - winner.logAbove;
  const rest: ScorePart[] = [
    { source: 'together', score: alone.reduce((left, { score }) => left - score, joint) },
    { source: 'sampler', score: winner.score - joint },
  ];
  return [...alone, ...rest.filter(({ score }) => Math.abs(score) > 1e-9)];
}

export function storyOf(decision: TpeDecision, name: string): TpeStory {
  const model = modelWith(decision, name);
  return {
    ...decision,
    models: decision.models.map(({ names, role, below, above }) => ({
      names,
      role,
      trials: below.trials.length + above.trials.length,
    })),
    model: model && {
      names: model.names,
      below: kernelList(model.below, name),
      above: kernelList(model.above, name),
      candidates: model.candidates,
      winner: model.winner,
      parts: model.winner === null ? [] : scoreParts(model, model.candidates[model.winner]),
    },
  };
}
