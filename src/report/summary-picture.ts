import { bestResult, countsLine } from '../analysis/headline.ts';
import { paretoFront } from '../analysis/pareto-front.ts';
import { plainRole } from '../analysis/roles.ts';
import { counted, formatCount, trialName } from '../core/format.ts';
import { historyFigure } from '../drawing/figures/trials/history.ts';
import { frontFigure } from '../drawing/figures/trials/pareto.ts';
import type { Figure, LegendEntry } from '../drawing/plot/figure.ts';
import { PALETTES } from '../drawing/plot/palette.ts';
import type { Experiment } from '../experiment/experiment.ts';
import { markup } from './markup.ts';
import { toSvg } from './svg.ts';

const PALETTE = PALETTES.light;
const [WIDTH, MARGIN, LINE, PLOT_HEIGHT] = [680, 20, 20, 250];
const LETTERS = 88;
const MOST_LINES = 6;
const MOST_DOTS = 500;

/** A notebook saves the picture twice, once in base64, and may grow by 300 kB. */
const MOST_PLOT_CHARACTERS = 110_000;

function thinned<T>(all: readonly T[], most: number): T[] {
  const stride = Math.ceil(all.length / most);
  return all.filter((_, index) => index % stride === 0);
}

/** Broken after a comma or a space, and cut short after a few lines. */
function linesOf(text: string, most: number): string[] {
  const pieces = new RegExp(`.{1,${LETTERS}}$|.{1,${LETTERS}}, |.{1,${LETTERS}} |.{${LETTERS}}`, 'gsu');
  const lines = text.match(pieces) ?? [];
  return lines.length > most ? [...lines.slice(0, most - 1), `${lines[most - 1]}…`] : lines;
}

/** Why a trial failed is the user's own text, so it is not told. */
function resultOf(study: Experiment, front: number[]): string[] {
  const best = bestResult(study);
  if (!best) return ['No trial is complete.'];
  if (front.length > 0) return [`On the Pareto front: ${counted(front.length, 'trial')}`];
  const params = best.params.map(([name, text]) => `${name} = ${text}`);
  return [`${best.label}: ${best.value}, from ${trialName(best.trial)}`, params.join(', ')];
}

/** The result as one small SVG file, and in words, for where the playground cannot run. It has no attributes. */
export function summaryPicture(study: Experiment): { svg: string; text: string } {
  const { trials, directions } = study;
  const best = bestResult(study)?.trial;
  const front = directions.length > 1 ? paretoFront(study) : [];
  const leading = thinned(front, MOST_DOTS / 2).map((number) => trials[number]);
  const drawn = [...new Set([...thinned(trials, MOST_DOTS), ...leading, ...(best ? [best] : [])])];
  const set = { study, trials: drawn, roleOf: plainRole };
  const figure = front.length > 0 ? frontFigure(set, front, [0, 1], PALETTE) : historyFigure(set, PALETTE);
  const share = drawn.length < trials.length ? ` · ${formatCount(drawn.length)} drawn` : '';
  return pictureOf(
    study.title || 'A study',
    (hasPlot) => [countsLine(study) + (hasPlot ? share : ''), ...resultOf(study, front)],
    best && figure,
  );
}

/** A title, a few sentences, and the figure with its keys unless that is too large to save. */
export function pictureOf(
  title: string,
  sentencesOf: (hasPlot: boolean) => string[],
  figure?: Figure,
  keys: LegendEntry[] = [],
): { svg: string; text: string } {
  const plot = figure && toSvg(figure, PALETTE);
  const hasPlot = plot !== undefined && plot.source.length <= MOST_PLOT_CHARACTERS;
  const sentences = sentencesOf(hasPlot);
  const lines = sentences.flatMap((sentence) => linesOf(sentence, MOST_LINES));
  const top = MARGIN + LINE * (lines.length + 1.5);
  const height = top + (hasPlot ? PLOT_HEIGHT + LINE * keys.length : 0) + MARGIN / 2;
  const svg = markup`<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" font-family="system-ui, sans-serif" font-size="13" fill="${PALETTE.ink}">
<rect width="100%" height="100%" rx="8" fill="#fff"/>
<text x="${MARGIN}" y="${MARGIN + 12}" font-size="16" font-weight="600">${title.length > 64 ? `${[...title].slice(0, 64).join('')}…` : title}</text>
${lines.map((line, index) => markup`<text x="${MARGIN}" y="${MARGIN + 16 + LINE * (index + 1)}">${line}</text>`)}
${hasPlot && markup`<svg x="${MARGIN}" y="${top}" width="${WIDTH - 2 * MARGIN}" height="${PLOT_HEIGHT}">${plot}</svg>${keys.map(({ glyph, colour, label }, index) => markup`<text x="${MARGIN}" y="${top + PLOT_HEIGHT + LINE * (index + 0.7)}"><tspan fill="${colour}">${glyph}</tspan> ${label}</text>`)}`}
</svg>`;
  return { svg: svg.source, text: [title.slice(0, 200), ...lines].join('\n') };
}
