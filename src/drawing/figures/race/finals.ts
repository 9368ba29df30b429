import type { Data } from 'plotly.js';
import { spreadAt } from '../../../analysis/race/summary.ts';
import { finalText } from '../../../analysis/race/verdict.ts';
import type { Figure } from '../../plot/figure.ts';
import { rowShapes } from '../../plot/guides.ts';
import { areaTrace, lineTrace } from '../../plot/marks.ts';
import { faded, type Palette } from '../../plot/palette.ts';
import { jitter } from '../trials/trial-set.ts';
import { type RaceData, raceScale } from './scale.ts';
import { laneStyles } from './styles.ts';

const HALF_ROW = 0.25;

/** A row per entrant and a point per seed, whose `customdata` is `[lane, seed]`, over a box of the quartiles. */
export function finalsFigure(data: RaceData, palette: Palette): Figure {
  const { lanes, checkpoints, direction } = data.race;
  const styles = laneStyles(lanes, palette);
  const finals = data.runs.map((runs) => runs.map(({ best }) => best ?? Number.NaN));
  const spreads = data.runs.map((runs) => spreadAt(runs, checkpoints.length - 1, direction));
  const scale = raceScale(data, finals.flat());

  const boxes = spreads.flatMap(({ better, median, worse }, lane): Data[] => {
    const [left, middle, right] = [better, median, worse].map(scale.of);
    const [top, bottom] = [lane - HALF_ROW - 0.05, lane + HALF_ROW + 0.05];
    const { colour } = styles[lane];
    return [
      areaTrace('quartiles', [left, right, right, left], [top, top, bottom, bottom], faded(colour, 0.16)),
      lineTrace('median', [middle, middle], [top, bottom], { color: colour, width: 3 }),
    ];
  });
  const points = lanes.map(({ name }, lane): Data => {
    const { colour, symbol, weight } = styles[lane];
    const values = finals[lane];
    return {
      type: 'scatter',
      name,
      mode: 'markers',
      x: values.map(scale.of),
      y: values.map((_, seed) => lane + 2 * HALF_ROW * jitter(seed)),
      customdata: values.map((_, seed) => [lane, seed]),
      marker: {
        color: faded(colour, 0.8),
        size: (values.length > 200 ? 4 : 7) * weight,
        symbol: values.every(Number.isFinite)
          ? symbol
          : values.map((value) => (Number.isFinite(value) ? symbol : 'x')),
      },
      hoverinfo: 'text',
      hovertext: values.map((value, seed) => {
        const regret = data.optimum === undefined ? '' : `, regret ${scale.text(value)}`;
        const result = Number.isNaN(value) ? 'no feasible value' : `best ${finalText(value)}${regret}`;
        return `${name}, seed ${seed}\n${result}\nClick to open this run`;
      }),
    };
  });

  const captions = lanes.map(({ name }, lane) => {
    const hits = finals[lane].filter(scale.isOptimal).length;
    return `${name} · median ${scale.text(spreads[lane].median)}${hits > 0 ? ` · ${hits} at the optimum` : ''}`;
  });
  const ranges = spreads.map(
    ({ better, worse }, lane) => `${lanes[lane].name} ${scale.text(better)} to ${scale.text(worse)}`,
  );
  return {
    data: [...boxes, ...points],
    layout: {
      margin: { l: 14, r: 14, t: 4, b: 42 },
      xaxis: scale.layout,
      yaxis: { visible: false, range: [lanes.length - 0.6, -0.65] },
      shapes: rowShapes(scale, 'x', palette),
      // Above each row, not beside it, so that a long name takes no room from a phone's plot.
      annotations: captions.map((text, lane) => ({
        text,
        xref: 'paper',
        x: 0,
        xanchor: 'left',
        y: lane - HALF_ROW - 0.05,
        yanchor: 'bottom',
        showarrow: false,
        font: { color: palette.ink },
      })),
    },
    summary: `The middle half of each entrant's seeds ends at: ${ranges.join('; ')}.`,
  };
}
