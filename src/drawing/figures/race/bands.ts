import type { Data } from 'plotly.js';
import { stepEnds } from '../../../analysis/race/budgets.ts';
import { budgetText, unitOf } from '../../../analysis/race/race.ts';
import { spreadAt } from '../../../analysis/race/summary.ts';
import { counted } from '../../../core/format.ts';
import type { Figure } from '../../plot/figure.ts';
import { rowShapes, stepGuides } from '../../plot/guides.ts';
import { areaTrace } from '../../plot/marks.ts';
import { faded, type Palette } from '../../plot/palette.ts';
import { type RaceData, raceScale } from './scale.ts';
import { laneStyles } from './styles.ts';

/** Each entrant's median best so far, inside the band of its middle half of seeds. `lit` fades all but one. */
export function bandsFigure(data: RaceData, palette: Palette, lit?: number): Figure {
  const { lanes, checkpoints, direction, epochs } = data.race;
  const budget = checkpoints[checkpoints.length - 1];
  const styles = laneStyles(lanes, palette);
  const spreads = data.runs.map((runs) => checkpoints.map((_, at) => spreadAt(runs, at, direction)));
  const scale = raceScale(
    data,
    spreads.flat().flatMap(({ better, median, worse }) => [better, median, worse]),
  );

  const bands = lanes.map(({ name }, lane): Data => {
    const known = checkpoints.flatMap((x, at) => {
      const spread = spreads[lane][at];
      return Number.isNaN(spread.better) ? [] : [{ x, ...spread }];
    });
    const back = known.toReversed();
    return areaTrace(
      `${name} band`,
      [...known, ...back].map(({ x }) => x),
      [...known.map(({ better }) => better), ...back.map(({ worse }) => worse)].map(scale.of),
      faded(styles[lane].colour, lit === undefined ? 0.11 : lit === lane ? 0.26 : 0),
    );
  });
  const medians = lanes.map(({ name }, lane): Data => {
    const { colour, dash, symbol, weight } = styles[lane];
    return {
      type: 'scatter',
      name,
      mode: 'lines+markers',
      x: checkpoints,
      y: spreads[lane].map(({ median }) => (Number.isNaN(median) ? null : scale.of(median))),
      opacity: lit === undefined || lit === lane ? 1 : 0.3,
      line: { color: colour, width: 2.25, dash },
      marker: { symbol, color: colour, size: 8 * weight, maxdisplayed: 5 },
      hoverinfo: 'text',
      hovertext: spreads[lane].map(
        ({ better, median, worse }) =>
          `${name}: ${scale.text(median)} (${scale.text(better)} to ${scale.text(worse)})`,
      ),
    };
  });

  const ends = lanes.map(
    ({ name }, lane) => `${name} ${scale.text(spreads[lane][checkpoints.length - 1].median)}`,
  );
  const starts = (epochs ?? stepEnds(lanes[0].experiment)).flatMap((end, step, all) => {
    const at = all[step - 1] ?? 0;
    return end > at ? { step, at } : [];
  });
  const steps = stepGuides(starts, budget, palette);
  return {
    data: [...bands, ...medians],
    layout: {
      hovermode: 'x unified',
      margin: { l: 60, r: 14, t: 22, b: 42 },
      xaxis: {
        title: { text: `${unitOf(data.race)}s` },
        range: [0, budget * 1.015],
        showgrid: false,
        spikethickness: 1,
      },
      yaxis: scale.layout,
      shapes: [...steps.shapes, ...rowShapes(scale, 'y', palette)],
      annotations: steps.annotations,
    },
    summary: `Median ${data.optimum === undefined ? 'best value' : 'regret'} over ${counted(data.runs[0].length, 'seed')}, after ${budgetText(data.race)}: ${ends.join('; ')}.`,
  };
}
