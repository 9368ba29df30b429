import { own } from '../../records.ts';
import { count, paramsSchema } from '../../schema/fields.ts';
import { contains, type Params } from '../../space/parameter.ts';
import type { SamplerDefinition } from '../definition.ts';
import { jointTpe } from '../tpe/settings.ts';
import { type ClimbDecision, Climber } from './climber.ts';
import { climbLattice, MOST_PER_DECADE } from './terrain.ts';

export interface HillClimbOptions {
  kind: 'hill-climb';
  start?: Params;
  /** A log range can have no step, so the climb walks on this many of its values for each factor of ten. */
  perDecade?: number;
}

export const isClimb = (options: { kind: string }): options is HillClimbOptions =>
  options.kind === 'hill-climb';

/** Steepest ascent with random restarts, as in Russell and Norvig, "Artificial Intelligence: A Modern Approach". */
export const hillClimb: SamplerDefinition<HillClimbOptions, ClimbDecision> = {
  name: 'Hill climbing',
  blurb: 'Moves to the best neighbour, and restarts when none is better.',
  look: { light: '#c2410c', dark: '#ff9466', marker: 'triangle-up' },
  defaults: { kind: 'hill-climb' },
  settings: {
    start: { schema: paramsSchema },
    perDecade: {
      schema: count(0, MOST_PER_DECADE),
      label: 'Points per decade',
      hint: 'How many steps cross a factor of ten in a log range',
      unset: 0,
    },
  },
  traits: {
    usesHistory: true,
    needsLattice: true,
    endsByItself: true,
    startsFromBest: true,
    travels: true,
    replays: true,
  },
  create: (stage, { start, perDecade }) => new Climber(stage, start, perDecade),
  canSearch: ({ perDecade }, range) => climbLattice(range, perDecade) !== undefined,
  pointsWeighed: (_, space) =>
    Object.values(space).reduce(
      (sum, one) => sum + (one.type === 'categorical' ? one.choices.length - 1 : 2),
      0,
    ),
  inOptuna: () => jointTpe('Optuna has no hill climbing; this uses its multivariate TPESampler instead.'),
  *problems({ start = {} }, space) {
    for (const [name, value] of Object.entries(start)) {
      const parameter = own(space, name);
      const path = ['start', name];
      if (!parameter)
        yield { path, message: 'this step does not tune that parameter; remove it from the start' };
      else if (!contains(parameter, value))
        yield { path, message: 'the start lies outside the range; move it inside' };
    }
  },
  // Without its start, it goes on from the best trial.
  carriedOn: ({ start: _start, ...options }) => options,
  withParams(options, change) {
    if (!options.start) return options;
    const start = change(options.start);
    return { ...options, start: Object.keys(start).length > 0 ? start : undefined };
  },
  manner: ({ start, perDecade }) =>
    [start && 'from a given start', perDecade && `${perDecade} per decade`].filter(Boolean).join(', '),
};
