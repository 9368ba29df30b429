import { FINDING_TITLES, type Finding, nothingFound } from '../analysis/findings/finding.ts';
import type { Advice } from '../analysis/findings/findings.ts';
import { paretoFront } from '../analysis/pareto-front.ts';
import { plainRole } from '../analysis/roles.ts';
import {
  counted,
  formatCount,
  formatNumber,
  formatParams,
  formatValue,
  listed,
  outcomeText,
  rangeText,
} from '../core/format.ts';
import { isGuessed, isSinglePoint, type Parameter } from '../core/space/parameter.ts';
import { latestDeclarations } from '../core/steps/holding.ts';
import { withFloats } from '../core/study/floats.ts';
import { isFeasible, leadingTrial, type Trial } from '../core/study/trial.ts';
import { historyFigure } from '../drawing/figures/trials/history.ts';
import { evidenceFigure } from '../drawing/figures/trials/slice.ts';
import type { Figure } from '../drawing/plot/figure.ts';
import { MARKS } from '../drawing/plot/marks.ts';
import { PALETTES } from '../drawing/plot/palette.ts';
import { type ChangesAhead, changesAhead } from '../experiment/changes-ahead.ts';
import { type Experiment, objectiveName } from '../experiment/experiment.ts';
import { carryOver } from '../formats/python/carry-over.ts';
import { type Content, type Markup, markup } from './markup.ts';
import { toSvg } from './svg.ts';

const STYLE = markup`
body { max-width: 46rem; margin: 2rem auto; padding: 0 1rem; color: #16202e; background: #fff; font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin-bottom: 0; font-size: 1.6rem; line-height: 1.25; }
h2 { margin-top: 2rem; border-bottom: 1px solid #cfd6df; font-size: 1.2rem; }
h3 { margin: 1.4rem 0 0; font-size: 1rem; }
p { margin: 0.4rem 0; }
table { margin: 0.6rem 0; border-collapse: collapse; }
th, td { padding: 0.2rem 1.2rem 0.2rem 0; border-bottom: 1px solid #e7ebf0; text-align: left; vertical-align: top; }
figure { margin: 0.6rem 0; }
figure > svg { display: block; width: 100%; }
figcaption, .note { color: #5b6779; font-size: 0.85rem; }
.key { margin-right: 0.8em; }
pre { padding: 0.6rem; border: 1px solid #cfd6df; border-radius: 6px; font-size: 0.78rem; white-space: pre-wrap; }
h2, h3 { break-after: avoid; }
article, figure, tr, pre { break-inside: avoid; }
@page { margin: 18mm; }
@media print { body { max-width: none; margin: 0; padding: 0; font-size: 10.5pt; } figure > svg { max-width: 15cm; } }
`;

const PALETTE = PALETTES.light;
const MOST_ROWS = 20;

const paragraph = (text: string): Markup => markup`<p>${text}</p>\n`;
const note = (text: string): Markup => markup`<p class="note">${text}</p>\n`;

function table(heads: string[], rows: string[][]): Markup {
  const body = rows.map((row) => markup`<tr>${row.map((cell) => markup`<td>${cell}</td>`)}</tr>\n`);
  return markup`<table><thead><tr>${heads.map((head) => markup`<th>${head}</th>`)}</tr></thead><tbody>\n${body}</tbody></table>\n`;
}

function plot(figure: Figure): Markup {
  // The caption says what these two stand for in a finding.
  const explained = [MARKS.below.label, MARKS['left-out'].label];
  const keys = figure.legend
    ?.filter(({ label }) => !explained.includes(label))
    .map(
      ({ glyph, colour, label }) =>
        markup`<span class="key"><span style="color: ${colour}">${glyph}</span> ${label}</span> `,
    );
  return markup`<figure>${toSvg(figure, PALETTE)}<figcaption>${keys}${figure.caption}</figcaption></figure>\n`;
}

function overview(study: Experiment): string {
  const { trials, directions } = study;
  const states = (['complete', 'pruned', 'failed', 'running'] as const).flatMap((state) => {
    const count = trials.filter((trial) => trial.state === state).length;
    return count > 0 ? [`${formatCount(count)} ${state}`] : [];
  });
  const aims = directions.map((direction, index) => `${direction} ${objectiveName(study, index)}`);
  return `${counted(trials.length, 'trial')}${states.length > 0 ? `: ${listed(states)}` : ''}. The aim: ${listed(aims)}.`;
}

function frontSection(study: Experiment): Content {
  const front = paretoFront(study).map((number) => study.trials[number]);
  const row = ({ number, values = [], params }: Trial): string[] => [
    String(number),
    ...values.map((value) => formatNumber(value, 6)),
    formatParams(params, 6),
  ];
  const heads = ['Trial', ...study.directions.map((_, index) => objectiveName(study, index)), 'Parameters'];
  return [
    paragraph(`No other trial beats these in every objective: ${counted(front.length, 'trial')}.`),
    table(heads, front.slice(0, MOST_ROWS).map(row)),
    front.length > MOST_ROWS && note(`The best ${MOST_ROWS} by the first objective are shown.`),
  ];
}

function bestSection(study: Experiment): Content {
  const { trials, directions, names } = study;
  const best = leadingTrial(trials, directions);
  if (!best) return paragraph('No trial is complete.');
  const histories = directions.map((_, objective) =>
    plot(historyFigure({ study, trials, roleOf: plainRole, objective }, PALETTE)),
  );
  if (directions.length > 1 && isFeasible(best)) return [frontSection(study), histories];
  const caveat = isFeasible(best) ? '' : ' No trial meets the constraints; this one comes nearest.';
  const params = Object.entries(withFloats(best.params, study.steps, best.step)).map(([name, value]) => [
    name,
    formatValue(value, 6),
  ]);
  return [
    paragraph(`Trial ${best.number}: ${outcomeText(best, names)}.${caveat}`),
    table(['Parameter', 'Value'], params),
    histories,
  ];
}

function findingArticle(study: Experiment, finding: Finding, { mends }: ChangesAhead): Markup {
  const { kind, parameter, message, mend } = finding;
  const isTaken = mends.some(({ reason }) => reason === message);
  return markup`<article data-kind="${kind}"><h3>${FINDING_TITLES[kind]}${parameter !== null && `: ${parameter}`}</h3>
${paragraph(message)}${mend && markup`<p><b>${isTaken ? 'Fix' : 'Fix, not taken'}:</b> ${mend.label}. ${mend.caution}</p>\n`}${plot(evidenceFigure(study, finding, PALETTE))}</article>\n`;
}

function declarationText(range: Parameter): string {
  if (range.type === 'categorical') return rangeText(range);
  if (isSinglePoint(range)) return `held at ${formatNumber(range.low)}`;
  const { log, step } = range;
  return [rangeText(range), log && 'log', step && `step ${formatNumber(step)}`, isGuessed(range) && 'guessed']
    .filter(Boolean)
    .join(', ');
}

function rangesSection({ steps }: Experiment, { ranges }: ChangesAhead): Markup {
  const old = latestDeclarations(steps, steps.length - 1);
  const changed = new Map(ranges.map(({ name, after }) => [name, after]));
  const rows = [...new Set([...changed.keys(), ...old.keys()])].map((name) => {
    const [before, after] = [old.get(name), changed.get(name)];
    return [name, before ? declarationText(before) : 'none', after ? declarationText(after) : 'unchanged'];
  });
  return table(['Parameter', 'Old', 'New'], rows);
}

function codeSection(mended: Experiment): Content {
  const { snippets, notes } = carryOver(mended);
  if (snippets.length + notes.length === 0) return undefined;
  const blocks = snippets.map(
    ({ title, instruction, code }) =>
      markup`<article><h3>${title}</h3>${paragraph(instruction)}<pre>${code}</pre></article>\n`,
  );
  return markup`<h2>Back to your code</h2>\n${blocks}${notes.map(note)}`;
}

/** One HTML file that needs nothing else, and can neither run nor fetch anything. */
export function toReport({ study, findings, mended }: Advice): string {
  const changes = changesAhead(mended);
  const title = study.title || 'A study';
  const earlier = changes.mends.filter(({ reason }) => !findings.some(({ message }) => message === reason));
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${STYLE}</style>
</head>
<body>
<main>
<h1>${title}</h1>
${paragraph(overview(study))}${study.notes?.map(note)}<h2>${study.directions.length > 1 ? 'Best trials' : 'Best trial'}</h2>
${bestSection(study)}<h2>Findings</h2>
${findings.length > 0 ? findings.map((finding) => findingArticle(study, finding, changes)) : paragraph(nothingFound(study))}<h2>Ranges</h2>
${rangesSection(study, changes)}${earlier.map(({ reason, change }) => paragraph(`Also applied: ${change}. ${reason}`))}${codeSection(mended)}${note('Made by Parzen Playground.')}</main>
</body>
</html>
`.source;
}
