import { type Axis, axisLayout } from '../../analysis/axis.ts';
import { extent } from '../../analysis/statistics.ts';
import { counted } from '../../core/format.ts';
import { own } from '../../core/records.ts';
import type { Study } from '../../core/study/study.ts';
import { scatterFigure } from '../../drawing/figures/trials/scatter.ts';
import { byAxis, seenBy } from '../../drawing/figures/trials/trial-set.ts';
import { type Figure, listOf } from '../../drawing/plot/figure.ts';
import type { Palette } from '../../drawing/plot/palette.ts';
import { cloudMarks } from './figure.ts';
import type { CmaScene } from './form.ts';

/** The last generation and its clouds on axes that just hold them, since a cloud that closes in is soon a dot on the map. */
export function closeUpFigure(
  study: Study,
  scene: CmaScene,
  whole: Axis[],
  palette: Palette,
): Figure | undefined {
  const { distribution, last } = scene.overlay;
  if (!last || !whole.every((axis) => distribution.axes.some(({ name }) => name === axis.name)))
    return undefined;
  const trials = last.ranked.map((number) => study.trials[number]);
  const { beneath, data: marks, labels } = cloudMarks(study, scene, whole, palette);
  const [x, y] = whole.map(({ name, log }, side) => {
    const drawn = [
      ...[...beneath, ...marks].flatMap((trace) => listOf(side === 0 ? trace.x : trace.y)),
      ...trials.map(({ params }) => own(params, name)),
    ].filter((value): value is number => typeof value === 'number' && (!log || value > 0));
    const [low, high] = extent(log ? drawn.map(Math.log) : drawn);
    const room = 0.15 * (high - low || 1);
    const ends = [low - room, high + room].map(log ? Math.exp : Number);
    return byAxis(study, { name, ...axisLayout({ low: ends[0], high: ends[1], log }) });
  });
  const dots = scatterFigure({ ...seenBy(study, scene), trials }, [x, y], palette);
  return {
    data: [...beneath, ...dots.data, ...marks],
    layout: dots.layout,
    summary: `The cloud and the ${counted(trials.length, 'trial')} that shaped it, over ${x.title} and ${y.title}.`,
    labels,
  };
}
