import type { LessonInput } from '../schema.ts';
import { CLIMB } from './climb.ts';
import { DEBUG } from './debug.ts';
import { EXPLORE } from './explore.ts';
import { GP } from './gp.ts';
import { IMPROVEMENT } from './improvement.ts';
import { JOINT } from './joint.ts';
import { LUCKY } from './lucky.ts';
import { OPTIMISER } from './optimiser.ts';
import { PRUNING } from './pruning.ts';
import { RANGES } from './ranges.ts';
import { RATIO } from './ratio.ts';
import { REAL_WORLD } from './real-world.ts';
import { SEEDS } from './seeds.ts';
import { SPLIT } from './split.ts';
import { STEPWISE } from './stepwise.ts';

/** In teaching order, by the name that a link gives. Links are out in the world, so a name never changes. */
export const COURSE: ReadonlyMap<string, LessonInput> = new Map([
  ['optimiser', OPTIMISER],
  ['split', SPLIT],
  ['ratio', RATIO],
  ['improvement', IMPROVEMENT],
  ['ranges', RANGES],
  ['seeds', SEEDS],
  ['joint', JOINT],
  ['gp', GP],
  ['pruning', PRUNING],
  ['explore', EXPLORE],
  ['climb', CLIMB],
  ['stepwise', STEPWISE],
  ['real-world', REAL_WORLD],
  ['lucky', LUCKY],
  ['debug', DEBUG],
]);

/** The first six take about twenty minutes. */
export const CORE = [...COURSE.keys()].slice(0, 6);

/** Practice has an address like a lesson's. */
export const PRACTICE = 'practice';
