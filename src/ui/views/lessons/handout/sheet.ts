import type { Figure } from '../../../../drawing/plot/figure.ts';
import { PALETTES } from '../../../../drawing/plot/palette.ts';
import { pictureFigure } from '../../../../lessons/figures/picture.ts';
import type { Handout } from '../../../../lessons/handout.ts';
import type { Stage } from '../../../../lessons/lesson.ts';
import { plotly } from '../../../plot/draw.ts';
import { toPlotly } from '../../../plot/to-plotly.ts';

export interface Sheet extends Handout {
  figures: { figure: Figure; image: string; variant?: string }[];
}

/** In pixels, for a figure alone on its line and for one of a pair. */
const SIZES = { alone: { width: 680, height: 360 }, paired: { width: 400, height: 340 } };

/** Figures become images, in the light palette: a live plot would keep its size on the screen when printed. */
export async function sheetOf(handout: Handout, stage: Stage): Promise<Sheet> {
  const { printed, work } = handout;
  const figures: Sheet['figures'] = [];
  for (const { picture, study, variant } of printed) {
    const figure = pictureFigure(picture, stage, { ...work.setting, experiment: study }, PALETTES.light);
    const size = printed.length > 1 ? SIZES.paired : SIZES.alone;
    const image = await (await plotly).toImage(toPlotly(figure, PALETTES.light), { format: 'svg', ...size });
    figures.push({ figure, image, variant });
  }
  return { ...handout, figures };
}
