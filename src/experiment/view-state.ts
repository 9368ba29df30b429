import * as z from 'zod/mini';
import { LIMITS } from '../core/limits.ts';
import { count, keepingFloats, list, paramsSchema, valueSchema } from '../core/schema/fields.ts';
import { prunerSchema, samplerSchema } from '../core/schema/step.ts';
import { raceSetupSchema } from './race-setup.ts';

export const VIEWS = ['explore', 'steps', 'study', 'race', 'lessons'] as const;

export const LESSON_MODES = ['present', 'notes', 'worksheet'] as const;

const layerSchema = z.enum(['objective', 'fitted', 'below', 'above', 'ratio', 'mean', 'band', 'improvement']);
const objectiveIndex = count(0, LIMITS.objectives - 1);
const namePair = { x: z.optional(z.string()), y: z.optional(z.string()) };

/** What Study's filter tells apart. */
export const STATES = ['complete', 'infeasible', 'pruned', 'failed', 'running'] as const;

const filterSchema = z.object({
  hidden: z.array(z.enum(STATES)),
  /** Keep only this many of the best trials. */
  top: z.optional(count(1, Number.MAX_SAFE_INTEGER)),
  /** Keep only the trials that have one of these values in each column named. */
  only: z.optional(list(keepingFloats(z.tuple([z.string(), valueSchema])), LIMITS.choices, 'choices')),
  objective: objectiveIndex,
  logObjective: z.boolean(),
  parameterScale: z.enum(['declared', 'log', 'linear']),
});

/** Unknown keys are dropped, not refused: a link from a later release should still open its experiment. */
export const viewStateSchema = z.object({
  /** Compare has no tab of its own, and counts as part of Study. */
  view: z.enum([...VIEWS, 'compare']),
  /** Absent: follow the end of the study. */
  trial: z.optional(count(0, LIMITS.trials)),
  parameter: z.optional(z.string()),
  curves: z.optional(z.enum(['marginal', 'slice'])),
  /** The main plot spaces its trials by rank, so that the best stand apart. */
  byRank: z.optional(z.boolean()),
  /** A click on the main plot adds a trial there. */
  placing: z.optional(z.boolean()),
  /** The line that says what this is. */
  welcome: z.optional(z.boolean()),
  /** The move that the decision is built up to. Absent: all of it. */
  phase: z.optional(z.enum(['split', 'fit', 'draw', 'pick'])),
  /** Settings being tried on the selected decision, without changing the study. */
  whatIf: z.optional(samplerSchema),
  /** The stage explains the pruner, and not the sampler. */
  pruning: z.optional(z.boolean()),
  /** A pruner that is replayed on the recorded curves, without changing the study. */
  prunerIf: z.optional(prunerSchema),
  map: z.optional(z.object({ ...namePair, layer: z.optional(layerSchema) })),
  /** The layer of the two maps that compare the step with stock Optuna. */
  compare: z.optional(layerSchema),
  /** How the same trials are drawn under TPE and under a Gaussian process. Absent: only in a step of `gp`. */
  versus: z.optional(z.enum(['along', 'map', 'hidden'])),
  pareto: z.optional(z.tuple([objectiveIndex, objectiveIndex])),
  /** Formulas as they were typed, while they are not yet the experiment's. */
  draft: z.optional(
    z.object({ formula: z.string(), constraints: list(z.string(), LIMITS.parameters, 'constraints') }),
  ),
  /** Results by hand: the suggestions that have been shown, and neither answered nor dropped. The first is on show. */
  suggestions: z.optional(
    list(z.object({ id: z.string(), params: paramsSchema }), LIMITS.trials, 'suggestions'),
  ),
  /** The step that is unfolded in Steps; null for none. */
  step: z.optional(z.nullable(count(0, LIMITS.steps - 1))),
  /** Whether Steps races the plan against joint tuning. */
  joint: z.optional(z.boolean()),
  filter: z.optional(filterSchema),
  /** The columns of Study's trade-off plot, and how many per cent from the best count as nearly as good. */
  against: z.optional(z.object({ ...namePair, within: z.optional(z.number()) })),
  /** What Study measures the best against: a trial, a typed value, or a column of the best trial. */
  baseline: z.optional(
    z.object({
      source: z.string(),
      trial: z.optional(count(0, LIMITS.trials)),
      value: z.optional(z.number()),
    }),
  ),
  contour: z.optional(z.object(namePair)),
  /** The rank of the first parameter among the parallel axes. */
  parallel: z.optional(count(0, LIMITS.parameters)),
  sorting: z.optional(z.object({ id: z.string(), descending: z.boolean() })),
  /** The lists that are shown in full. */
  allFindings: z.optional(z.boolean()),
  allSlices: z.optional(z.boolean()),
  race: z.optional(raceSetupSchema),
  measure: z.optional(z.enum(['regret', 'value'])),
  /** The entrant whose band is shown alone. */
  entrant: z.optional(z.string()),
  /** The lesson that the experiment belongs to. A teacher's own lesson is packed into its id. */
  lesson: z.optional(
    z.object({
      id: z.string(),
      stage: count(0, 99),
      variant: z.optional(count(0, 99)),
      mode: z.optional(z.enum(LESSON_MODES)),
    }),
  ),
  /** The plots and the player without the editor, for an iframe. */
  embed: z.optional(z.boolean()),
});

/** All that the user sees besides the experiment itself. A link carries it beside the experiment. */
export type ViewState = z.output<typeof viewStateSchema>;

export const DEFAULT_VIEW_STATE: ViewState = { view: 'explore' };

/** For an example or a new problem. Only a slice passes through the next trial; a link without `curves` has marginals. */
export const FRESH_VIEW_STATE: ViewState = { ...DEFAULT_VIEW_STATE, curves: 'slice', byRank: true };

export const FIRST_VIEW_STATE: ViewState = { ...FRESH_VIEW_STATE, welcome: true };

export const LESSON_PREFIX = '#lesson';
export const LESSON_LIST = '#lessons';

export function lessonFragment({ id, stage, mode }: NonNullable<ViewState['lesson']>): string {
  return `${LESSON_PREFIX}.${id}${stage > 0 ? `/${stage + 1}` : ''}${mode ? `/${mode}` : ''}`;
}
