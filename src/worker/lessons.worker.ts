import { expose } from 'comlink';
import { huntOf } from '../lessons/facts/hunt.ts';
import { handoutOf, worksheetOf } from '../lessons/handout.ts';
import type { Stage } from '../lessons/lesson.ts';
import { coverOf } from '../lessons/pictures/cover.ts';
import { columnsOf, picturesOf } from '../lessons/pictures/pictures.ts';
import { roundOf } from '../lessons/practice/rounds.ts';
import type { PanelName } from '../lessons/schema.ts';
import { factsAbout, solve } from '../lessons/solve.ts';
import { warningsOf } from '../lessons/warnings.ts';
import type { View } from '../lessons/work.ts';
import { current, sync } from './mirror.ts';

const api = {
  sync,
  huntOf,
  solve,
  handoutOf,
  worksheetOf,
  columnsOf,
  coverOf,
  warningsOf,
  roundOf,
  facts: (stage: Stage, view: View) => factsAbout(stage, { experiment: current(), view }),
  pictures: (panel: PanelName, stage: Stage, view: View) =>
    picturesOf(panel, stage, { setting: { experiment: current(), view } }),
};

export type LessonsApi = typeof api;

expose(api);
