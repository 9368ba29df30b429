import { FINDING_TITLES } from '../../analysis/findings/finding.ts';
import { plainRole } from '../../analysis/roles.ts';
import { sentences } from '../../core/format.ts';
import { finalsFigure } from '../../drawing/figures/race/finals.ts';
import { curvesFigure } from '../../drawing/figures/trials/curves.ts';
import { historyFigure } from '../../drawing/figures/trials/history.ts';
import { evidenceFigure } from '../../drawing/figures/trials/slice.ts';
import type { Figure } from '../../drawing/plot/figure.ts';
import type { Palette } from '../../drawing/plot/palette.ts';
import { sceneFigure } from '../../explain/figures.ts';
import { mapFigure } from '../../explain/map-figure.ts';
import type { Stage } from '../lesson.ts';
import type { Picture } from '../pictures/pictures.ts';
import type { Setting } from '../work.ts';
import { guessFigure } from './guess.ts';
import { huntFigure } from './hunt.ts';
import { expectedFigure, improvementFigure } from './improvement.ts';
import { heldOutFigure, rerunsFigure } from './luck.ts';
import { treeFigure } from './tree.ts';

export function pictureFigure(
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
    case 'guess':
      return guessFigure(study, picture.scene, true, palette);
    case 'improvement':
      return improvementFigure(study, picture.scene, picture.improvement, palette);
    case 'expected':
      return expectedFigure(study, picture.scene, picture.improvement, palette);
    case 'map':
      return mapFigure(study, picture.scene, palette);
    case 'best':
      return historyFigure(set, palette, { count: trials.length });
    case 'curves':
      return curvesFigure(set, palette);
    case 'hunt':
      return huntFigure(stage, picture.hunt, 0, palette);
    case 'race':
      return { ...finalsFigure(picture, palette), caption: 'Where each seed of the race ended.' };
    case 'tree':
      return treeFigure(picture.tree, view.parameter, palette);
    case 'reruns':
      return rerunsFigure(study, picture, palette);
    case 'held-out':
      return heldOutFigure(picture, palette);
    case 'findings': {
      const { kind, message } = picture.finding;
      const figure = evidenceFigure(study, picture.finding, palette);
      return { ...figure, caption: sentences(`${FINDING_TITLES[kind]}.`, message, figure.caption) };
    }
  }
}
