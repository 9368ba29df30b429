// The decision of a Gaussian process: a fitted surface with its uncertainty, and the point of most expected improvement.

import { plainRole, type Role } from '../../analysis/roles.ts';
import type { GpDecision } from '../../core/samplers/gp/sampler.ts';
import type { Params } from '../../core/space/parameter.ts';
import { standingOf } from '../../core/steps/history.ts';
import type { Trial } from '../../core/study/trial.ts';
import type { Explained, Form } from '../forms.ts';
import { assignRoles, type Exclusion, type TrialRoles } from '../roles.ts';
import type { DecisionFacts, Phase, Scene } from '../scene.ts';
import { type GpLayer, type GpSlice, gpField, gpSlice } from './slices.ts';
import { type GpStory, gpStoryOf } from './story.ts';

export interface GpScene extends Scene {
  form: 'gp';
  gp: GpStory;
  slice?: GpSlice;
  /** The slice before the ranges changed, or before a previewed setting. */
  ghostSlice?: GpSlice;
}

/** The Gaussian process's names for the moves. */
export const GP_PHASES: Record<Phase, string> = { split: 'trials', fit: 'fit', draw: 'search', pick: 'pick' };

function roles({ stage, seen, decision: { eligible, acquisition } }: Explained<GpDecision>): TrialRoles {
  const [modelled, placed] = [
    new Set(acquisition.placed.map(({ trial }) => trial.number)),
    new Set(eligible),
  ];
  const standings = seen.map((trial) => standingOf(stage, trial));
  const partOf = (trial: Trial): Role | Exclusion['reason'] => {
    if (modelled.has(trial.number)) return plainRole(trial);
    const standing = standings[trial.number];
    return standing.status === 'usable' || placed.has(trial.number) ? { status: 'surplus' } : standing;
  };
  const outside = standings.flatMap(({ status }, number) => (status === 'out-of-range' ? [number] : []));
  return assignRoles({ stage, seen }, partOf, outside);
}

/** Slices go through the model's own pick, so that the winner lies on the curve. */
function slicePoint({ suggestion, point }: DecisionFacts): Params {
  return typeof suggestion === 'string' ? (point ?? {}) : suggestion;
}

export const GP: Form<GpDecision, GpScene, GpLayer> = {
  roles,
  scene(common, explanation, request) {
    const gp = gpStoryOf(explanation.stage, explanation.decision);
    const scene: GpScene = { ...common, form: 'gp', gp, startup: gp.startup && gp.atDefaults.length === 0 };
    if (!request) return scene;
    const sliceOf = (one: Explained<GpDecision>): GpSlice | undefined =>
      gpSlice(one, common.axis.name, slicePoint(common));
    // A blend of several objectives is drawn afresh for each trial, so an earlier one is no comparison.
    const ghost = explanation.stage.directions.length === 1 ? request.ghost() : undefined;
    return { ...scene, slice: sliceOf(explanation), ghostSlice: ghost && sliceOf(ghost) };
  },
  layers: (['mean', 'band', 'improvement'] as const).map((name) => ({
    name,
    field: (explanation, names, facts) => ({ density: gpField(explanation, names, name, slicePoint(facts)) }),
  })),
  output: async () => (await import('./output.ts')).GP_OUTPUT,
};
