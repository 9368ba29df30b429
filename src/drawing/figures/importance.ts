import type { Importance } from '../../analysis/importance.ts';
import type { Figure } from '../plot/figure.ts';
import type { Palette } from '../plot/palette.ts';
import { inLines } from './long-names.ts';

const MOST_BARS = 12;

const percent = (share: number): string =>
  share > 0 && share < 0.005 ? '<1%' : `${Math.round(100 * share)}%`;

export function importanceFigure(importances: readonly Importance[], palette: Palette): Figure {
  const bars = importances.slice(0, MOST_BARS);
  const rest = importances.slice(MOST_BARS);
  const others =
    rest.length > 0
      ? ` The other ${rest.length} share ${percent(rest.reduce((sum, { share }) => sum + share, 0))}.`
      : '';
  const labels = bars.map(({ parameter, share }) => `${parameter}: ${percent(share)}`);
  return {
    data: [
      {
        type: 'bar',
        orientation: 'h',
        name: 'importance',
        x: bars.map(({ share }) => share),
        y: bars.map((_, index) => index),
        width: Math.min(0.7, 0.14 * bars.length),
        text: bars.map(({ share }) => percent(share)),
        textposition: 'outside',
        cliponaxis: false,
        hovertext: labels,
        hoverinfo: 'text',
        marker: { color: palette.muted },
      },
    ],
    layout: {
      margin: { l: 10, r: 40, t: 4, b: 8 },
      xaxis: { visible: false, range: [0, bars[0]?.share ?? 1] },
      yaxis: {
        range: [bars.length - 0.5, -0.5],
        tickvals: bars.map((_, index) => index),
        ticktext: bars.map(({ parameter }) => inLines(parameter, 26)),
        tickfont: { color: palette.ink },
        ticklabelstandoff: 6,
        showgrid: false,
        automargin: true,
      },
    },
    summary: `Importance. ${labels.join(', ')}.`,
    caption: `What sets the best tenth of all complete trials apart (PED-ANOVA).${others}`,
  };
}
