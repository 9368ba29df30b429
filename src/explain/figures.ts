// The figures are a table apart from `forms.ts`, so that no worker loads them. Nor does the page's first plot,
// which is TPE's: what draws that is handed its form's figures.

import type { Study } from '../core/study/study.ts';
import type { Figure } from '../drawing/plot/figure.ts';
import type { Palette } from '../drawing/plot/palette.ts';
import { CLIMB_FIGURES } from './climb/figure.ts';
import { CMA_FIGURES } from './cma/figure.ts';
import { type AnyFigures, type FormFigures, TRIALS_ALONE } from './figure-parts.ts';
import type { DecisionScene, LayerOf } from './forms.ts';
import { GP_FIGURES } from './gp/figure.ts';
import { mapFigureWith } from './map-figure.ts';
import type { MapScene } from './map-scene.ts';
import { PARZEN_FIGURES } from './parzen/figure.ts';
import type { FormName } from './scene.ts';

const FIGURES: { [Name in FormName]: FormFigures<DecisionScene<Name>, LayerOf<Name>> } = {
  parzen: PARZEN_FIGURES,
  gp: GP_FIGURES,
  cma: CMA_FIGURES,
  climb: CLIMB_FIGURES,
  plain: TRIALS_ALONE,
};

export function figuresOf({ form }: { form: FormName }): AnyFigures {
  return FIGURES[form];
}

/** The main plot: one decision along one parameter. */
export function sceneFigure(study: Study, scene: DecisionScene, palette: Palette, mostDots?: number): Figure {
  return figuresOf(scene).along(study, scene, palette, mostDots);
}

/** One decision over two parameters. */
export function mapFigure(study: Study, scene: MapScene, palette: Palette, main = false): Figure {
  return mapFigureWith(figuresOf(scene), study, scene, palette, main);
}
