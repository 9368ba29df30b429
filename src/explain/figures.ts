// The figures are a table apart from `forms.ts`, so that no worker loads them.

import { formatValue } from '../core/format.ts';
import { own } from '../core/records.ts';
import type { Side } from '../core/space/parameter.ts';
import type { Study } from '../core/study/study.ts';
import type { Figure } from '../drawing/plot/figure.ts';
import type { Palette } from '../drawing/plot/palette.ts';
import { CLIMB_FIGURES } from './climb/figure.ts';
import { CMA_FIGURES } from './cma/figure.ts';
import { type FormFigures, type LayerLook, TRIALS_ALONE } from './figure-parts.ts';
import type { DecisionScene, Layer, LayerOf } from './forms.ts';
import { GP_FIGURES } from './gp/figure.ts';
import { urgentHeadline } from './headline.ts';
import { PARZEN_FIGURES } from './parzen/figure.ts';
import type { FormName } from './scene.ts';

const FIGURES: { [Name in FormName]: FormFigures<DecisionScene<Name>, LayerOf<Name>> } = {
  parzen: PARZEN_FIGURES,
  gp: GP_FIGURES,
  cma: CMA_FIGURES,
  climb: CLIMB_FIGURES,
  plain: TRIALS_ALONE,
};

export function figuresOf({
  form,
}: {
  form: FormName;
}): FormFigures<DecisionScene> & { layers: Partial<Record<Layer, LayerLook>> } {
  return FIGURES[form];
}

/** The main plot: one decision along one parameter. */
export function sceneFigure(study: Study, scene: DecisionScene, palette: Palette, mostDots?: number): Figure {
  return figuresOf(scene).along(study, scene, palette, mostDots);
}

/** What is happening now. `pressed` is a wall that the best trials press against. */
export function sceneHeadline(study: Study, scene: DecisionScene, pressed?: Side): string {
  return urgentHeadline(study, scene, pressed) ?? figuresOf(scene).headline(study, scene);
}

export function sceneCaption(study: Study, scene: DecisionScene): string {
  const { name } = scene.axis;
  if (Object.hasOwn(scene.space, name)) return figuresOf(scene).caption(study, scene);
  const heldAt = own(scene.held, name);
  return heldAt === undefined
    ? `${name} is not in this step.`
    : `This step holds ${name} at ${formatValue(heldAt)}.`;
}
