import { aimOf, type Comparison, type Row, tableOf } from '../analysis/compare/comparison.ts';
import { listed, shortened } from '../core/format.ts';
import { HOW_TO_READ, parameterFigure } from '../drawing/figures/compare/parameter.ts';
import { resultPictures } from '../drawing/figures/compare/results.ts';
import { PALETTES } from '../drawing/plot/palette.ts';
import { type Content, markup } from './markup.ts';
import { note, page, paragraph, plot, table } from './report.ts';
import { pictureOf } from './summary-picture.ts';

const PALETTE = PALETTES.light;
const ROW_HEIGHT = 42;

const titleOf = ({ members }: Comparison): string =>
  `${listed(members.map(({ name }) => shortened(name, 40)))} compared`;

function resultSections(comparison: Comparison): Content {
  return resultPictures(comparison).map(({ group, pictures }) => {
    const of = comparison.groups.length > 1 && `: ${aimOf(group.members[0])}`;
    return markup`<h2>Results${of}</h2>\n${pictures.map(({ title, draw }) => markup`<h3>${title}</h3>${plot(draw(PALETTE))}`)}`;
  });
}

/** One HTML file, like the report of a single study. */
export function toComparisonReport(comparison: Comparison): string {
  const { members, answer, sentences, notes, parameters } = comparison;
  const rows = tableOf(comparison);
  const sideBySide = (some: Row[]): Content => table(['Study', ...members.map(({ name }) => name)], some);
  const searches = parameters.map(
    (parameter) =>
      markup`<h3>${parameter.name}</h3>${plot(parameterFigure(comparison, parameter, PALETTE), 66 + ROW_HEIGHT * members.length)}`,
  );
  return page(
    titleOf(comparison),
    markup`<h1>${titleOf(comparison)}</h1>
<section data-verdict><p class="eyebrow">Which is better?</p><p class="answer">${answer}</p>
${paragraph(sentences.join(' '))}${notes.map(note)}</section>
${sideBySide(rows.results)}${resultSections(comparison)}<h2>Best parameters</h2>
${sideBySide(rows.parameters)}<h2>Where each search went</h2>
${note(HOW_TO_READ)}${searches}`,
  );
}

/** For where the playground cannot run. */
export function comparisonPicture(comparison: Comparison): { svg: string; text: string } {
  const figure = resultPictures(comparison).at(0)?.pictures[0].draw(PALETTE);
  return pictureOf(
    titleOf(comparison),
    () => [comparison.answer, ...comparison.sentences],
    figure,
    figure?.legend,
  );
}
