import typeface from '@fontsource-variable/ibm-plex-sans/files/ibm-plex-sans-latin-wght-normal.woff2?url&inline';
import { hasAgreements } from '../analysis/curves.ts';
import {
  FINDING_TITLES,
  type Finding,
  hasEvidence,
  isAboutPruning,
  nothingFound,
} from '../analysis/findings/finding.ts';
import type { Advice } from '../analysis/findings/findings.ts';
import { bestResult, countsLine, declarationText, whyNoResult } from '../analysis/headline.ts';
import { paretoFront } from '../analysis/pareto-front.ts';
import { plainRole } from '../analysis/roles.ts';
import { holdoutText, type Naming, QUESTION, verdictOf } from '../analysis/verdict.ts';
import { counted, formatNumber, formatParams, trialName } from '../core/format.ts';
import { evenSample } from '../core/maths.ts';
import { latestDeclarations } from '../core/steps/holding.ts';
import { isFeasible, type Trial } from '../core/study/trial.ts';
import { agreementFigure } from '../drawing/figures/trials/agreement.ts';
import { historyFigure } from '../drawing/figures/trials/history.ts';
import { holdoutFigure } from '../drawing/figures/trials/holdout.ts';
import { frontFigure } from '../drawing/figures/trials/pareto.ts';
import { evidenceFigure } from '../drawing/figures/trials/slice.ts';
import { highlightPython } from '../drawing/highlight.ts';
import type { Figure } from '../drawing/plot/figure.ts';
import { MARKS } from '../drawing/plot/marks.ts';
import { PALETTES } from '../drawing/plot/palette.ts';
import { type ChangesAhead, changesAhead } from '../experiment/changes-ahead.ts';
import { type Experiment, objectiveName } from '../experiment/experiment.ts';
import { withoutStoragePasswords } from '../formats/passwords.ts';
import { carryOver } from '../formats/python/carry-over.ts';
import { type Content, type Markup, markup } from './markup.ts';
import { toSvg } from './svg.ts';

// The page's scales and light colours.
const RULES = markup`
h1, h2, h3, b, th, .result, .answer { font-weight: 600; }
h1 { margin: 0; font-size: 1.43rem; line-height: 1.25; }
h2 { margin: 2.857rem 0 0.571rem; padding-top: 1.143rem; border-top: 1px solid #e2e6ec; font-size: 1.15rem; }
h3 { margin: 1.714rem 0 0; font-size: 1rem; }
p { margin: 0.286rem 0; }
.eyebrow { margin: 1.714rem 0 0; color: #566274; font-size: 0.9rem; font-weight: 600; }
.answer { margin: 0; font-size: 1.43rem; line-height: 1.25; }
.result { margin: 0; font-size: 2.15rem; line-height: 1.15; }
dl { display: flex; flex-wrap: wrap; gap: 0.571rem 1.714rem; margin: 0.857rem 0; }
dl > div { max-width: 100%; }
dd { margin: 0; font-size: 1.15rem; font-weight: 500; }
.table { overflow-x: auto; }
table { width: 100%; margin: 0.571rem 0; border-collapse: collapse; font-size: 0.9rem; font-variant-numeric: tabular-nums; }
th, td { padding: 0.286rem 1.143rem 0.286rem 0; border-bottom: 1px solid #e2e6ec; text-align: left; vertical-align: top; }
figure { margin: 0.857rem 0; }
figure > svg { display: block; width: 100%; }
figcaption, dt, th, .note { color: #566274; font-size: 0.9rem; }
.key { margin-right: 0.857rem; white-space: nowrap; }
pre { padding: 0.857rem; border-radius: 8px; background: #f4f6f8; font: 0.83rem/1.55 ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace; white-space: pre-wrap; }
.tok-keyword { color: #8a3fb0; }
.tok-string, .tok-string2 { color: #0b6bc2; }
.tok-number, .tok-bool { color: #007552; }
.tok-comment { color: #566274; }
h2, h3 { break-after: avoid; }
article[data-kind], figure, tr { break-inside: avoid; }
`;

// The typeface is inside the file, which may fetch nothing.
const STYLE = markup`
@font-face { font-family: "IBM Plex Sans"; font-weight: 100 700; src: url(${typeface}); }
html { font-size: 93.75%; }
body { max-width: 50rem; margin: 2.857rem auto; padding: 0 1.143rem; color: #16202e; background: #fff; font: 1rem/1.45 "IBM Plex Sans", system-ui, sans-serif; overflow-wrap: break-word; }
${RULES}
@page { margin: 18mm; }
@media print { html { font-size: 10.5pt; } body { max-width: none; margin: 0; padding: 0; } figure > svg { max-width: 15cm; } }
`;

// In a notebook every rule lies within one class, which is doubled to outrank the notebook's rules for its output.
const CELL_STYLE = markup`
.parzen-report.parzen-report {
box-sizing: border-box; max-width: 52rem; padding: 1.143rem; border-radius: 8px; color: #16202e; background: #fff; color-scheme: light; font: 15px/1.45 "IBM Plex Sans", system-ui, sans-serif; overflow-wrap: break-word;
h1, h2, h3, p, dl, dt, dd, table, thead, th, td, pre, code { float: none; color: inherit; background: none; }
dt, dd { width: auto; padding: 0; }
tr { background: none !important; }
${RULES}
}
`;

const PALETTE = PALETTES.light;
const MOST_ROWS = 20;

export const paragraph = (text: string): Markup => markup`<p>${text}</p>\n`;
export const note = (text: string): Markup => markup`<p class="note">${text}</p>\n`;

export function table(heads: string[], rows: string[][]): Markup {
  const body = rows.map((row) => markup`<tr>${row.map((cell) => markup`<td>${cell}</td>`)}</tr>\n`);
  return markup`<div class="table" tabindex="0"><table><thead><tr>${heads.map((head) => markup`<th>${head}</th>`)}</tr></thead><tbody>\n${body}</tbody></table></div>\n`;
}

export function plot(figure: Figure, height?: number): Markup {
  // The caption says what these two stand for in a finding.
  const explained = [MARKS.below.label, MARKS['left-out'].label];
  const keys = figure.legend
    ?.filter(({ label }) => !explained.includes(label))
    .map(
      ({ glyph, colour, label }) =>
        markup`<span class="key"><span style="color: ${colour}">${glyph}</span> ${label}</span> `,
    );
  return markup`<figure>${toSvg(figure, PALETTE, height)}<figcaption>${keys}${figure.caption}</figcaption></figure>\n`;
}

function frontSection(study: Experiment): Content {
  const numbers = paretoFront(study);
  const front = numbers.map((number) => study.trials[number]);
  const set = { study, trials: study.trials, roleOf: plainRole };
  const plots = study.directions
    .slice(1)
    .map((_, index) => plot(frontFigure(set, numbers, [0, index + 1], PALETTE)));
  const row = ({ number, values = [], params }: Trial): string[] => [
    String(number),
    ...values.map((value) => formatNumber(value, 6)),
    formatParams(params, 6),
  ];
  const heads = ['Trial', ...study.directions.map((_, index) => objectiveName(study, index)), 'Parameters'];
  return [
    paragraph(`No other trial beats these in every objective: ${counted(front.length, 'trial')}.`),
    plots,
    table(heads, evenSample(front, MOST_ROWS).map(row)),
    front.length > MOST_ROWS && note(`${MOST_ROWS} are listed, spread along the front.`),
  ];
}

function verdictSection(advice: Advice, naming: Naming): Content {
  const { study, gains } = advice;
  const { hasResult, answer, sentences, winners, holdout } = verdictOf(advice);
  if (!hasResult) return undefined;
  return markup`<section data-verdict><p class="eyebrow">${QUESTION}</p><p class="answer">${answer}</p>
${paragraph(sentences.join(' '))}${winners.map(({ label, params }) => markup`${note(`${label}:`)}<pre>${params}</pre>\n`)}${
  holdout && note(holdoutText(holdout, naming))
}${holdout?.code && markup`<pre>${holdout.code}</pre>\n`}${gains.holdout && plot(holdoutFigure(study, gains.holdout, PALETTE))}</section>\n`;
}

function bestSection(study: Experiment): Content {
  const { trials, directions } = study;
  const best = bestResult(study, 0, 6);
  if (!best) return paragraph(whyNoResult(trials));
  const histories = directions.map((_, objective) =>
    plot(historyFigure({ study, trials, roleOf: plainRole, objective }, PALETTE)),
  );
  if (directions.length > 1 && isFeasible(best.trial))
    return [markup`<h2>Best trials</h2>\n`, frontSection(study), histories];
  const params = best.params.map(([name, text]) => markup`<div><dt>${name}</dt><dd>${text}</dd></div>`);
  return markup`<p class="eyebrow">${best.label}: ${trialName(best.trial)}</p><p class="result">${best.value}</p>
${best.others.map((pair) => note(`with ${pair.join(' ')}`))}<dl>${params}</dl>\n${histories}`;
}

function findingArticle(study: Experiment, finding: Finding, { mends }: ChangesAhead): Markup {
  const { kind, parameter, message, mend } = finding;
  const isTaken = mends.some(({ reason }) => reason === message);
  return markup`<article data-kind="${kind}"><h3>${FINDING_TITLES[kind]}${parameter !== null && `: ${parameter}`}</h3>
${paragraph(message)}${mend && markup`<p><b>${isTaken ? 'Fix' : 'Fix, not taken'}:</b> ${mend.label}. ${mend.caution}</p>\n`}${hasEvidence(finding) && plot(evidenceFigure(study, finding, PALETTE))}</article>\n`;
}

/** Left out where a finding has the same plot as its evidence. */
function reportsSection({ study, findings }: Advice): Content {
  if (!hasAgreements(study.trials, study.directions) || findings.some(isAboutPruning)) return undefined;
  const figure = agreementFigure({ study, trials: study.trials, roleOf: plainRole }, PALETTE);
  return markup`<h2>Do reports predict results?</h2>\n${plot(figure)}`;
}

function rangesSection({ steps }: Experiment, { ranges }: ChangesAhead): Markup {
  const old = latestDeclarations(steps, steps.length - 1);
  const changed = new Map(ranges.map(({ name, after }) => [name, after]));
  const rows = [...new Set([...changed.keys(), ...old.keys()])].map((name) => {
    const [before, after] = [old.get(name), changed.get(name)];
    return [
      name,
      before ? declarationText(before) : 'not tuned',
      after ? declarationText(after) : 'unchanged',
    ];
  });
  return table(['Parameter', 'Old', 'New'], rows);
}

/** A password is looked for in the whole code, since no single token need hold all of its address. */
function highlighted(code: string): Content {
  return highlightPython(withoutStoragePasswords(code))
    .flatMap(({ tokens }) => tokens)
    .map(({ text, classes }) => (classes ? markup`<span class="${classes}">${text}</span>` : text));
}

/** What `report.apply()` does to a study object in Python. It takes the place of the code to paste. */
const APPLYING = {
  copy: 'applies these fixes, and returns the study to go on with.',
  moves: 'gives these ranges to the next trial, with no edit to your code.',
};

type Applies = keyof typeof APPLYING;

function codeSection({ study, mended }: Advice, applies?: Applies): Content {
  const { snippets, notes } = carryOver(mended, study);
  if (snippets.length + notes.length === 0) return undefined;
  // No range can be moved into a call that the objective lacks, or under a condition.
  const needsEdit =
    snippets.some(({ kind }) => kind === 'conditions') ||
    changesAhead(mended).ranges.some(({ before }) => !before);
  const how = applies && needsEdit ? 'copy' : applies;
  const applying = how && markup`<p><code>study = report.apply()</code> ${APPLYING[how]}</p>\n`;
  if (how === 'moves' && snippets.length > 0) return applying;
  const pasted = snippets.filter(({ kind }) => !applying || kind === 'lines' || kind === 'conditions');
  const blocks = pasted.map(
    ({ title, instruction, code }) =>
      markup`<article><h3>${title}</h3>${paragraph(instruction)}<pre>${highlighted(code)}</pre></article>\n`,
  );
  return markup`<h2>Back to your code</h2>\n${blocks}${pasted.length < snippets.length && applying}${notes.map(note)}`;
}

const titleOf = ({ title }: Experiment): string => title || 'A study';

function body(advice: Advice, naming: Naming, applies?: Applies): Markup {
  const { study, findings, mended } = advice;
  const changes = changesAhead(mended, study);
  const earlier = changes.mends.filter(({ reason }) => !findings.some(({ message }) => message === reason));
  return markup`<h1>${titleOf(study)}</h1>
${note(countsLine(study))}${verdictSection(advice, naming)}${bestSection(study)}${study.notes?.map(note)}<h2>Findings</h2>
${findings.length > 0 ? findings.map((finding) => findingArticle(study, finding, changes)) : paragraph(nothingFound(study))}${reportsSection(advice)}<h2>Ranges</h2>
${rangesSection(study, changes)}${earlier.map(({ reason, change }) => paragraph(`Also applied: ${change}. ${reason}`))}${codeSection(advice, applies)}`;
}

/** For a notebook's cell, where it changes nothing round it. The other classes keep "$…$" in a name from being typeset. */
export function toCellReport(advice: Advice, applies?: Applies): string {
  return markup`<div class="parzen-report tex2jax_ignore mathjax_ignore"><style>${CELL_STYLE}</style>
${body(advice, 'keyword', applies)}</div>`.source;
}

/** One HTML file that needs nothing else, and can neither run nor fetch anything. */
export function page(title: string, content: Content): string {
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; font-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${STYLE}</style>
</head>
<body>
<main>
${content}${note('Made by Parzen Playground.')}</main>
</body>
</html>
`.source;
}

export const toReport = (advice: Advice): string => page(titleOf(advice.study), body(advice, 'flag'));
