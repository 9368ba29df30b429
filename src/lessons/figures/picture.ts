import { FINDING_TITLES } from '../../analysis/findings/finding.ts';
import { plainRole } from '../../analysis/roles.ts';
import { counted, sentences } from '../../core/format.ts';
import { trialsOfStep } from '../../core/study/study.ts';
import { finalsFigure } from '../../drawing/figures/race/finals.ts';
import { curvesFigure } from '../../drawing/figures/trials/curves.ts';
import { historyFigure } from '../../drawing/figures/trials/history.ts';
import { evidenceFigure } from '../../drawing/figures/trials/slice.ts';
import type { Figure } from '../../drawing/plot/figure.ts';
import type { Palette } from '../../drawing/plot/palette.ts';
import { withRanges } from '../../drawing/plot/ranges.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { through } from '../../explain/figure-parts.ts';
import { mapFigure, sceneFigure } from '../../explain/figures.ts';
import type { MapScene } from '../../explain/map-scene.ts';
import { pruningFigure } from '../../explain/pruning/figure.ts';
import type { Stage } from '../lesson.ts';
import type { Picture } from '../pictures/pictures.ts';
import type { Setting } from '../work.ts';
import { guessFigure } from './guess.ts';
import { huntFigure } from './hunt.ts';
import { expectedFigure, improvementFigure } from './improvement.ts';
import { kernelsFigure } from './kernels.ts';
import { heldOutFigure, rerunsFigure, rowsFigure } from './luck.ts';
import { treeFigure } from './tree.ts';

/** The landscape, with only the trials of the selected step. */
function lastStepFigure(study: Experiment, scene: MapScene, palette: Palette): Figure {
  const { data, layout } = mapFigure(study, scene, palette);
  const points = trialsOfStep(study.trials.slice(0, scene.number), scene.step).map(({ params }) => params);
  const marker = { color: palette.ratio, size: 10, line: { color: palette.surface, width: 1 } };
  return {
    data: [...data.filter((trace) => 'z' in trace), through(scene, 'last step', points, { marker })],
    layout,
    summary: `The ${counted(points.length, 'trial')} of step ${scene.step + 1}, on the map.`,
  };
}

function figureOf(
  picture: Picture,
  stage: Stage,
  { experiment: study, view }: Setting,
  palette: Palette,
): Figure {
  const trials = study.trials.slice(0, (view.trial ?? Infinity) + 1);
  const set = { study, trials, roleOf: plainRole };
  switch (picture.kind) {
    case 'densities':
      return sceneFigure(study, picture.scene, palette);
    case 'kernels':
      return kernelsFigure(study, picture.scene, palette);
    case 'last-step':
      return lastStepFigure(study, picture.scene, palette);
    case 'guess':
      return guessFigure(study, picture.scene, picture.revealed, palette);
    case 'improvement':
      return improvementFigure(study, picture.scene, picture.improvement, palette);
    case 'expected':
      return expectedFigure(study, picture.scene, picture.improvement, palette);
    case 'map':
      return mapFigure(study, picture.scene, palette);
    case 'best':
      return historyFigure({ ...set, spanned: picture.spanned }, palette, { count: trials.length });
    case 'curves':
      return {
        ...curvesFigure({ ...set, spanned: picture.spanned }, palette),
        legend: undefined,
        labels: [{ on: 'pruned', texts: ['pruned here', 'pruned'], colour: palette.aboveText }],
      };
    case 'rungs':
      return pruningFigure(study, picture.scene, palette, picture.spanned);
    case 'hunt':
      return huntFigure(stage, picture.hunt, undefined, palette);
    case 'race':
      return { ...finalsFigure(picture, palette), caption: 'Where each seed of the race ended.' };
    case 'tree':
      return treeFigure(picture.tree, view.parameter, palette);
    case 'reruns':
      return rerunsFigure(study, picture, palette);
    case 'rows':
      return rowsFigure(picture.rows, palette);
    case 'held-out':
      return heldOutFigure(picture, palette);
    case 'findings': {
      const { kind, message } = picture.finding;
      const figure = evidenceFigure(study, picture.finding, palette);
      return { ...figure, caption: sentences(`${FINDING_TITLES[kind]}.`, message, figure.caption) };
    }
  }
}

/** With the ranges of its axes worked out, which its labels need to find their places. */
export function pictureFigure(picture: Picture, stage: Stage, setting: Setting, palette: Palette): Figure {
  return withRanges(figureOf(picture, stage, setting, palette));
}
