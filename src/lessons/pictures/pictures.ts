import type { Finding } from '../../analysis/findings/finding.ts';
import { findingsOf } from '../../analysis/findings/findings.ts';
import { type Race, raceOfPlans } from '../../analysis/race/race.ts';
import { experimentOfRun, type Run, runOnce } from '../../analysis/race/run.ts';
import type { Runs } from '../../analysis/race/summary.ts';
import { InputError } from '../../core/errors.ts';
import { SAMPLER_DEFAULTS, type SamplerOptions } from '../../core/samplers/options.ts';
import type { Trial } from '../../core/study/trial.ts';
import { stepAt } from '../../experiment/edits.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { decisionScene } from '../../explain/decision-scene.ts';
import type { DecisionScene } from '../../explain/forms.ts';
import { type MapScene, mapScene } from '../../explain/map-scene.ts';
import { type PruningScene, pruningScene } from '../../explain/pruning/scene.ts';
import { fetchLandscape } from '../../objectives/registry.ts';
import type { Facts } from '../facts/facts.ts';
import { type Hunt, huntOf } from '../facts/hunt.ts';
import type { Stage } from '../lesson.ts';
import type { PanelName } from '../schema.ts';
import { factsAbout, ran } from '../solve.ts';
import { selectedIn, type View, type Work } from '../work.ts';
import { type Improvement, improvementOf } from './improvement.ts';
import { type HeldOutScores, heldOutScores, type Reruns, rerunsOf, splitOf } from './luck.ts';
import { type Branch, treeOf } from './tree.ts';

/** What a panel shows of a study, as plain data. */
export type Picture =
  | { kind: 'densities' | 'kernels'; scene: DecisionScene }
  | { kind: 'guess'; scene: DecisionScene; revealed: boolean }
  | { kind: 'improvement' | 'expected'; scene: DecisionScene; improvement: Improvement }
  | { kind: 'map' | 'last-step'; scene: MapScene }
  /** Its scale makes room for the `spanned` trials, so that variants can be compared by eye. */
  | { kind: 'best' | 'curves'; spanned?: Trial[] }
  | { kind: 'rungs'; scene: PruningScene; spanned?: Trial[] }
  | { kind: 'hunt'; hunt: Hunt }
  | { kind: 'race'; race: Race; runs: Runs }
  | { kind: 'tree'; tree: Branch }
  | ({ kind: 'reruns' } & Reruns)
  | ({ kind: 'held-out' } & HeldOutScores)
  | { kind: 'rows'; rows: HeldOutScores['rows'] }
  | { kind: 'findings'; finding: Finding };

async function runsOf(race: Race): Promise<Runs> {
  const runs = race.lanes.map((): Run[] => []);
  for (const [lane, own] of runs.entries())
    for (let seed = 0; seed < race.seeds; seed++)
      own.push(await runOnce(experimentOfRun(race, lane, seed), race));
  return runs;
}

/** None for a panel of words or controls. */
export async function picturesOf(kind: PanelName, stage: Stage, work: Work): Promise<Picture[]> {
  const { experiment: study, view } = work.setting;
  const selected = selectedIn(work.setting);
  const sceneOf = (sampler: SamplerOptions | undefined = selected.sampler): DecisionScene => {
    const upTo = kind === 'kernels' ? 'fit' : view.phase;
    const kernels = upTo === 'fit' ? 'all' : undefined;
    const { parameter, curves: curveKind = 'marginal' } = view;
    return decisionScene(study, { ...selected, sampler, parameter, curveKind, kernels, upTo });
  };
  switch (kind) {
    case 'densities':
    case 'kernels':
      return [{ kind, scene: sceneOf() }];
    case 'guess':
      return [{ kind, scene: sceneOf(), revealed: work.guess !== undefined }];
    case 'versus': {
      const own = sceneOf();
      const pair =
        own.form === 'gp' ? [sceneOf(SAMPLER_DEFAULTS.tpe), own] : [own, sceneOf(SAMPLER_DEFAULTS.gp)];
      return pair.map((scene) => ({ kind: 'densities', scene }));
    }
    case 'improvement':
    case 'expected': {
      const scene = sceneOf();
      const improvement = improvementOf(study, scene);
      if (!improvement)
        throw new InputError('this needs a TPE with one objective, and results in both groups');
      return [{ kind, scene, improvement }];
    }
    case 'map':
    case 'last-step': {
      await fetchLandscape(study);
      const scene = mapScene(study, selected, view.map ?? {});
      return scene ? [{ kind, scene }] : [];
    }
    case 'best':
    case 'curves':
      return [{ kind }];
    case 'rungs': {
      const scene = pruningScene(study, { cursor: selected.cursor, pruner: view.prunerIf });
      return scene ? [{ kind, scene }] : [];
    }
    case 'hunt':
      return [{ kind, hunt: await huntOf(stage, work.clicks ?? [], work.clicks !== undefined) }];
    case 'race': {
      const race = raceOfPlans(stage.variants, stage.seeds, stage.epochs);
      return [{ kind, race, runs: await runsOf(race) }];
    }
    case 'tree': {
      const { space } = study.steps[stepAt(study, selected.cursor)];
      return [{ kind, tree: treeOf(space, study.trials.slice(0, selected.cursor)) }];
    }
    case 'reruns':
      return [{ kind, ...(await rerunsOf(study)) }];
    case 'rows':
      return [{ kind, rows: (await splitOf(study)).rows }];
    case 'held-out':
      return [{ kind, ...(await heldOutScores(study)) }];
    case 'findings':
      return findingsOf(study).map((finding) => ({ kind, finding }));
    default:
      return [];
  }
}

/** One variant's run, to stand beside the others. */
export interface Column {
  variant: number;
  study: Experiment;
  facts: Facts;
  pictures: Picture[];
}

export async function columnsOf(
  panels: PanelName[],
  stage: Stage,
  variants: number[],
  view: View,
): Promise<Column[]> {
  const studies: Experiment[] = [];
  for (const variant of variants) studies.push(await ran(stage.variants[variant].experiment));
  const spanned = studies.flatMap(({ trials }) => trials);
  return Promise.all(
    studies.map(async (study, at) => {
      const setting = { experiment: study, view };
      const own = await Promise.all(panels.map((panel) => picturesOf(panel, stage, { setting })));
      const pictures = own
        .flat()
        .map((one) =>
          one.kind === 'best' || one.kind === 'curves' || one.kind === 'rungs' ? { ...one, spanned } : one,
        );
      return { variant: variants[at], study, facts: factsAbout(stage, setting), pictures };
    }),
  );
}
