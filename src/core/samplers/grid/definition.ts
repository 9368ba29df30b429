import * as z from 'zod/mini';
import { LIMITS } from '../../limits.ts';
import { count } from '../../schema/fields.ts';
import type { PlainDecision, SamplerDefinition } from '../definition.ts';
import { gridSampler, mostPoints } from './sampler.ts';

export interface GridOptions {
  kind: 'grid';
  /** How many values a continuous range gets. */
  points: number;
  /** Where a bound cuts `around`, the points past it are dropped, and the rest are not moved closer together. */
  centred?: boolean;
}

export const grid: SamplerDefinition<GridOptions, PlainDecision<'grid'>> = {
  name: 'Grid',
  blurb: 'Visits every combination once.',
  look: { light: '#8c7100', dark: '#e0c94f', marker: 'cross' },
  defaults: { kind: 'grid', points: 5 },
  settings: {
    points: { schema: count(2, LIMITS.trials), label: 'Points per continuous range' },
    centred: { schema: z.boolean() },
  },
  traits: { usesHistory: true, endsByItself: true, plansAhead: true, replays: true },
  create: (stage, { points, centred }) => gridSampler(stage, points, centred),
  inOptuna: ({ points, centred }) => ({
    use: 'grid',
    points,
    centred,
    remark:
      "The grid's missing points are queued, since GridSampler cannot skip earlier trials. Any further trials are random.",
  }),
  size: ({ points }, space) => mostPoints(space, points),
};
