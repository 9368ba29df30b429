import { coordinate } from '../../analysis/axis.ts';
import { formatNumber, formatValue } from '../../core/format.ts';
import type { Study } from '../../core/study/study.ts';
import { dotsOf, scatterFigure } from '../../drawing/figures/trials/scatter.ts';
import { byAxis, byResult, seenBy } from '../../drawing/figures/trials/trial-set.ts';
import { type Figure, type Label, type Trace, withExtras } from '../../drawing/plot/figure.ts';
import { heading, levelLine, upright } from '../../drawing/plot/guides.ts';
import { lineTrace } from '../../drawing/plot/marks.ts';
import type { Palette } from '../../drawing/plot/palette.ts';
import { objectiveTraces } from '../../explain/figure-parts.ts';
import type { DecisionScene } from '../../explain/forms.ts';
import { ofForm } from '../../explain/scene.ts';
import type { Improvement } from '../pictures/improvement.ts';

/** The trials, with a stem from the cut to each good one. */
export function improvementFigure(
  study: Study,
  scene: DecisionScene,
  { cut, gain }: Improvement,
  palette: Palette,
): Figure {
  const seen = seenBy(study, scene);
  const [x, y] = [byAxis(study, scene.axis), byResult(seen, { room: 4 })];
  const level = y.place(cut) ?? 0;
  const good = dotsOf(
    seen.trials.filter((trial) => seen.roleOf(trial) === 'below'),
    [x, y],
  );
  const across = good.flatMap((dot) => [dot.x, dot.x, null]);
  const up = good.flatMap((dot) => [level, dot.y, null]);
  const stems = lineTrace('improvements', across, up, { color: palette.below, width: 3 });
  const dots = scatterFigure(seen, [x, y], palette);
  const figure = withExtras(dots, {
    data: [...objectiveTraces(scene, y, palette), stems],
    shapes: [levelLine('cut', level, palette)],
    summary: `The cut is at ${formatNumber(cut, 3)}, and the good trials beat it by ${formatNumber(gain, 3)} on average.`,
  });
  const labels: Label[] = [
    { on: 'improvements', texts: ['improvement'], colour: palette.below, strong: true },
    { on: 'cut', texts: ['the cut'], colour: palette.ink },
    { on: 'above', texts: ['the rest'], colour: palette.aboveText },
    { on: 'objective', texts: ['the objective'], colour: palette.fresh },
  ];
  return { ...figure, legend: undefined, labels };
}

/** The same, over l/g and the expected improvement, with a line through the peak of the latter. */
export function expectedFigure(
  study: Study,
  scene: DecisionScene,
  improvement: Improvement,
  palette: Palette,
): Figure {
  const { data, layout, summary, labels = [] } = improvementFigure(study, scene, improvement, palette);
  const { values = [], ratio = [] } = ofForm('parzen', scene)?.curves ?? {};
  const { expected } = improvement;
  const x = values.map((value) => coordinate(scene.axis, value) ?? null);
  const row = (name: string, y: number[], color: string, yaxis: 'y2' | 'y3'): Trace => ({
    type: 'scatter',
    mode: 'lines',
    name,
    x,
    y,
    yaxis,
    line: { color, width: 2.5 },
    hovertemplate: `${name} = %{y:.3g}<extra></extra>`,
  });
  const peak = expected.indexOf(Math.max(...expected));
  return {
    data: [
      ...data,
      row('l/g', ratio, palette.ratio, 'y2'),
      row('expected improvement', expected, palette.ink, 'y3'),
    ],
    layout: {
      ...layout,
      margin: { l: 56, r: 14, t: 26, b: 42 },
      xaxis: { ...layout.xaxis, anchor: 'y3' },
      yaxis: { ...layout.yaxis, domain: [0.68, 1] },
      yaxis2: { domain: [0.34, 0.63], title: { text: 'l / g' }, rangemode: 'tozero', nticks: 4 },
      yaxis3: { domain: [0, 0.29], title: { text: 'EI' }, rangemode: 'tozero', nticks: 4 },
      shapes: [
        ...(layout.shapes ?? []),
        upright('peak', x[peak] ?? 0, { color: palette.ink, width: 1, dash: 'dot' }),
      ],
      annotations: [heading('both peak here', x[peak] ?? 0, scene.axis.log)],
    },
    summary: `${summary} Expected improvement peaks at ${formatValue(values[peak], 3)}.`,
    labels: [
      {
        on: 'expected improvement',
        texts: ['expected improvement', 'EI'],
        colour: palette.ink,
        strong: true,
      },
      { on: 'l/g', texts: ['l / g'], colour: palette.ratio, strong: true },
      ...labels,
    ],
  };
}
