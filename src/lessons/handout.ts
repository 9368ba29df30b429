import type { Experiment } from '../experiment/experiment.ts';
import { type Facts, holds } from './facts/facts.ts';
import { pictureFacts } from './facts/picture-facts.ts';
import { COMPARED, panelsOf, type Stage } from './lesson.ts';
import { columnsOf, type Picture, picturesOf } from './pictures/pictures.ts';
import { factsAbout, opened, solve } from './solve.ts';
import { screenFacts, type Work } from './work.ts';

export interface PrintedPicture {
  picture: Picture;
  study: Experiment;
  /** The variant's name, where they stand side by side. */
  variant?: string;
}

/** One stage on paper. */
export interface Handout {
  work: Work;
  /** As the stage opens, and once its task is done. */
  opening: Facts;
  facts: Facts;
  printed: PrintedPicture[];
  /** Whether the check holds, without which the explanation need not be true. */
  done: boolean;
}

const isDone = ({ check }: Stage, facts: Facts): boolean =>
  check.every((condition) => holds(condition, facts));

/** A stage as it opens, which gives no answer away. */
export async function worksheetOf(stage: Stage): Promise<Handout> {
  const setting = { experiment: await opened(stage), view: stage.view };
  const facts = new Map([...factsAbout(stage, setting), ...screenFacts(stage.view, {})]);
  const printed: PrintedPicture[] = [];
  for (const panel of panelsOf(stage, false).filter((name) => name !== 'race'))
    for (const picture of await picturesOf(panel, stage, { setting }))
      printed.push({ picture, study: setting.experiment });
  return { work: { setting }, opening: facts, facts, printed, done: isDone(stage, facts) };
}

/** From the learner's finished work, or else from the stage's own solution. */
export async function handoutOf(stage: Stage, finished?: Work): Promise<Handout> {
  const work = finished ?? (await solve(stage));
  const { experiment: study, view } = work.setting;
  const facts = new Map([...factsAbout(stage, work.setting), ...screenFacts(view, work)]);
  const panels = panelsOf(stage, true);
  // Paper has no switch, so these plots are drawn for every variant.
  const compared = stage.controls.includes('variants')
    ? panels.filter((name) => COMPARED.includes(name))
    : [];
  const printed: PrintedPicture[] = [];
  for (const panel of panels) {
    if (compared.includes(panel))
      for (const column of await columnsOf([panel], stage, [...stage.variants.keys()], view)) {
        const variant = stage.variants[column.variant].name;
        printed.push(...column.pictures.map((picture) => ({ picture, study: column.study, variant })));
      }
    else {
      const pictures = await picturesOf(panel, stage, work);
      for (const [name, value] of pictureFacts(pictures, study.directions)) facts.set(name, value);
      printed.push(...pictures.map((picture) => ({ picture, study })));
    }
  }
  const start = { experiment: await opened(stage), view: stage.view };
  const opening = new Map([...facts, ...factsAbout(stage, start), ...screenFacts(stage.view, {})]);
  return { work, opening, facts, printed, done: isDone(stage, facts) };
}
