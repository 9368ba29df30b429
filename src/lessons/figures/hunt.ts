import { formatNumber } from '../../core/format.ts';
import type { Trial } from '../../core/study/trial.ts';
import { resultOf } from '../../drawing/figures/trials/trial-set.ts';
import type { Figure, Trace } from '../../drawing/plot/figure.ts';
import { rowShapes, upright } from '../../drawing/plot/guides.ts';
import type { Palette } from '../../drawing/plot/palette.ts';
import { lineScale, valueScale } from '../../drawing/plot/scale.ts';
import { objectiveName } from '../../experiment/experiment.ts';
import { type Hunt, huntedRange } from '../facts/hunt.ts';
import type { Stage } from '../lesson.ts';

/** Fixed, so that the slider under the plot lines up with its axis. */
export const HUNT_MARGIN = { l: 54, r: 16, t: 16, b: 40 };

/** The learner's numbered trials. With the last comes the curve, and a row for where each rival looked. Paper has no `aim`. */
export function huntFigure(stage: Stage, hunt: Hunt, aim: number | undefined, palette: Palette): Figure {
  const { experiment } = stage;
  const [name, range] = huntedRange(experiment);
  const { yours, curve, rivals = [] } = hunt;
  // From 0, so that the first few trials give no hint of how low the curve goes.
  const scored = [...yours, ...(curve ?? []).filter(({ values }) => values)];
  const options = { title: objectiveName(experiment, 0), direction: experiment.directions[0] };
  const y = valueScale([0, ...scored.map((trial) => resultOf(trial, 0))], options);
  const xOf = ({ params }: Trial): number => Number(params[name]);
  const textOf = (trial: Trial): string =>
    `${name} = ${formatNumber(xOf(trial), 3)} ${trial.values ? `gave ${formatNumber(trial.values[0], 3)}` : 'failed'}`;
  const points = (trials: Trial[]): Trace => ({
    type: 'scatter',
    x: trials.map(xOf),
    y: trials.map((trial) => y.place(resultOf(trial, 0)) ?? null),
    hovertext: trials.map(textOf),
    hoverinfo: 'text',
    cliponaxis: false,
  });
  const numbered = (trials: Trial[], color: string, size: number): Trace => ({
    ...points(trials),
    mode: 'text+markers',
    text: trials.map(({ number }) => String(number + 1)),
    textfont: { color: palette.surface, size: 11 },
    marker: { color, size, line: { color: palette.surface, width: 1 } },
  });
  const rows = rivals.map(({ name: rival, trials }, row): Trace => {
    const { kind } = stage.variants[row].experiment.steps[0].sampler;
    return {
      ...numbered(trials, palette.samplers[kind], 18),
      name: rival,
      y: trials.map(() => row),
      yaxis: 'y2',
    };
  });
  const rowsHeight = Math.min(0.15 * rows.length, 0.5);
  const invitation = {
    text: `Click anywhere to try that ${name}`,
    xref: 'paper',
    yref: 'paper',
    x: 0.5,
    y: 0.75,
  } as const;
  return {
    data: [
      {
        ...points(curve ?? []),
        y: curve?.map(({ values }) => (values ? (y.place(values[0]) ?? null) : null)) ?? [],
        name: 'curve',
        mode: 'lines',
        hoverinfo: 'skip',
        line: { color: palette.muted },
      },
      ...rows,
      { ...numbered(yours, palette.ink, 21), name: 'you' },
    ],
    layout: {
      margin: { ...HUNT_MARGIN, autoexpand: false },
      xaxis: { ...lineScale(name, range).layout, anchor: curve ? 'y2' : 'y' },
      yaxis: {
        ...y.layout,
        automargin: false,
        domain: [rowsHeight && rowsHeight + 0.04, 1],
        showticklabels: yours.length > 0,
      },
      yaxis2: {
        domain: [0, rowsHeight || 0.01],
        range: [rows.length - 0.6, -0.75],
        showticklabels: false,
        dtick: 1,
        visible: rows.length > 0,
      },
      shapes: [
        ...rowShapes(y, 'y', palette),
        ...(curve || aim === undefined
          ? []
          : [upright('aim', aim, { color: palette.muted, width: 1, dash: 'dot' })]),
      ],
      annotations: [
        ...rivals.map(
          ({ name: text }, row) =>
            ({
              text,
              xref: 'paper',
              yref: 'y2',
              x: 0,
              y: row,
              xanchor: 'left',
              yanchor: 'bottom',
              yshift: 10,
            }) as const,
        ),
        ...(yours.length === 0 && aim !== undefined
          ? [{ ...invitation, font: { size: 16 }, bgcolor: palette.surface }]
          : []),
      ].map((annotation) => ({ ...annotation, showarrow: false })),
    },
    summary: `${curve ? 'The whole curve is now drawn.' : 'The curve is hidden.'} Your trials: ${yours.map(textOf).join('; ') || 'none yet'}.`,
  };
}
