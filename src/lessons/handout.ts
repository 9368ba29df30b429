import type { Experiment } from '../experiment/experiment.ts';
import { type Facts, holds } from './facts/facts.ts';
import { pictureFacts } from './facts/picture-facts.ts';
import { panelsOf, type Stage } from './lesson.ts';
import { type Picture, picturesOf } from './pictures/pictures.ts';
import type { PanelName } from './schema.ts';
import { factsAbout, opened, ran, solve } from './solve.ts';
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

/** They have no plot, or the same one for every variant. */
const NOT_COMPARED: PanelName[] = [
  'player',
  'why',
  'compare',
  'objective',
  'ranges',
  'search',
  'hunt',
  'race',
  'held-out',
];

/** From the learner's finished work, or else from the stage's own solution. */
export async function handoutOf(stage: Stage, finished?: Work): Promise<Handout> {
  const work = finished ?? (await solve(stage));
  const { setting } = work;
  const facts = new Map([...factsAbout(stage, setting), ...screenFacts(setting.view, work)]);
  const printedOf = async (
    panel: PanelName,
    study: Experiment,
    variant?: string,
  ): Promise<PrintedPicture[]> => {
    const pictures = await picturesOf(panel, stage, { ...work, setting: { ...setting, experiment: study } });
    for (const [name, value] of pictureFacts(pictures, study.directions)) facts.set(name, value);
    return pictures.map((picture) => ({ picture, study, variant }));
  };
  const panels = panelsOf(stage, true);
  // Paper has no switch, so the first plot is drawn for every variant, in place of the others.
  const compared =
    stage.controls.includes('variants') && panels.find((panel) => !NOT_COMPARED.includes(panel));
  const printed: PrintedPicture[] = [];
  if (compared)
    for (const { name, experiment } of stage.variants)
      printed.push(...(await printedOf(compared, await ran(experiment), name)));
  for (const panel of panels)
    if (!compared || NOT_COMPARED.includes(panel))
      printed.push(...(await printedOf(panel, setting.experiment)));
  const start = { experiment: await opened(stage), view: stage.view };
  const opening = new Map([...facts, ...factsAbout(stage, start), ...screenFacts(stage.view, {})]);
  return { work, opening, facts, printed, done: stage.check.every((condition) => holds(condition, facts)) };
}
