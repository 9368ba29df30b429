// The decision of TPE and its variants: a split of the trials, two densities, and candidates scored by their ratio.

import { plainRole, type Role, stateRole } from '../../analysis/roles.ts';
import { recent } from '../../core/recent.ts';
import { perObject } from '../../core/records.ts';
import type { Candidate, Mixture, Model, TpeDecision } from '../../core/samplers/tpe/decision.ts';
import type { Params } from '../../core/space/parameter.ts';
import type { Explanation } from '../../core/steps/explain.ts';
import { standingOf } from '../../core/steps/history.ts';
import type { Trial } from '../../core/study/trial.ts';
import type { Explained, Form } from '../forms.ts';
import { assignRoles, type Exclusion, type TrialRoles } from '../roles.ts';
import type { CurveKind, Scene } from '../scene.ts';
import { type Curves, curvesOf, densityField, modelWith } from './curves.ts';

export interface KernelList {
  trials: number[];
  /** One more than `trials`: the prior comes last. */
  weights: number[];
  sigmas?: number[];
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
  return { trials: mixture.trials, weights: mixture.weights, sigmas: mixture.sigmas(name) };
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

function storyOf(decision: TpeDecision, name: string): TpeStory {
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

export interface ParzenScene extends Scene {
  form: 'parzen';
  tpe: TpeStory;
  curves?: Curves;
  curveKind?: CurveKind;
  /** The curves before the ranges changed, or before a previewed setting. */
  ghosts?: Curves;
}

function roles({ stage, seen, decision }: Explained<TpeDecision>): TrialRoles {
  const [below, above] = [new Set(decision.below), new Set(decision.above)];
  const partOf = (trial: Trial): Role | Exclusion['reason'] => {
    if (below.has(trial.number)) return 'below';
    if (above.has(trial.number)) return stateRole(trial) ?? 'above';
    const standing = standingOf(stage, trial);
    if (standing.status !== 'usable') return standing;
    return trial.state === 'failed' || trial.state === 'running' ? { status: trial.state } : plainRole(trial);
  };
  return assignRoles({ stage, seen }, partOf, decision.outOfRange);
}

const keptGhosts = perObject((_: Explanation) => recent<Curves | undefined>(1));

/** They are as they were, so a slice goes through that decision's own pick. Each frame of a drag asks again. */
function ghostCurves(ghost: Explained<TpeDecision>, name: string, kind: CurveKind): Curves | undefined {
  return keptGhosts(ghost)(`${kind} ${name}`, () =>
    curvesOf(ghost, name, { kind, through: ghost.decision.suggestion }),
  );
}

export type ParzenLayer = 'below' | 'above' | 'ratio';

export const PARZEN: Form<TpeDecision, ParzenScene, ParzenLayer> = {
  roles,
  scene(common, explanation, request) {
    const { name } = common.axis;
    const tpe = storyOf(explanation.decision, name);
    const scene: ParzenScene = { ...common, form: 'parzen', tpe, startup: tpe.startup };
    if (!request) return scene;
    const { curveKind, kernels } = request;
    // Among all the kernels, old curves would only confuse. A preview is there to be compared, though.
    const ghost = kernels === 'all' && !request.sampler ? undefined : request.ghost();
    return {
      ...scene,
      curveKind,
      curves: curvesOf(explanation, name, { kind: curveKind, through: common.point ?? {}, kernels }),
      ghosts: ghost && ghostCurves(ghost, name, curveKind),
    };
  },
  layers: (['below', 'above', 'ratio'] as const).map((layer) => ({
    name: layer,
    field: (explanation, names) => ({
      density: densityField(explanation, names, layer),
      joint: modelWith(explanation.decision, names[0])?.names.includes(names[1]),
      independent: names.filter((name) => modelWith(explanation.decision, name)?.role === 'independent'),
    }),
  })),
  output: async () => (await import('./output.ts')).PARZEN_OUTPUT,
};
