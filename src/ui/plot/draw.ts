import type { PlotlyHTMLElement } from 'plotly.js';
import type { Figure, Size } from '../../drawing/plot/figure.ts';
import type { Palette } from '../../drawing/plot/palette.ts';
import { toPlotly } from './to-plotly.ts';

// Loaded beside the rest of the page, so that the controls and the first run need not wait for it.
export const plotly = import('./plotly.ts').then((module) => module.default);

// A view may have nothing to plot, and what waits for the first plot must not wait for ever.
const PATIENCE_MS = 3000;
let announceFirstPlot: () => void;

/** Things that the first plot does not need wait for this before they load. */
export const firstPlotDrawn = new Promise<void>((resolve) => {
  announceFirstPlot = resolve;
  void plotly.then(() => setTimeout(resolve, PATIENCE_MS));
});

export async function draw(
  element: HTMLElement,
  figure: Figure,
  palette: Palette,
  size: Size,
): Promise<PlotlyHTMLElement> {
  const { data, layout, config } = toPlotly(figure, palette);
  const plot = await (await plotly).react(element, data, { ...layout, ...size }, config);
  announceFirstPlot();
  return plot;
}
