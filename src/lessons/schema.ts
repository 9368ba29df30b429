import * as z from 'zod/mini';
import { formatCount } from '../core/format.ts';
import { LIMITS } from '../core/limits.ts';
import { count, isPlainObject, list } from '../core/schema/fields.ts';
import { MOST_EPOCHS } from '../experiment/race-setup.ts';
import type { ExperimentInput } from '../experiment/schema.ts';
import { viewSchema as learnerViewSchema } from './work.ts';

/** Drawn beside the guide. */
const PANELS = [
  'player',
  'densities',
  'kernels',
  'last-step',
  'map',
  'why',
  'best',
  'compare',
  'objective',
  'ranges',
  'search',
  'hunt',
  'guess',
  'race',
  'versus',
  'curves',
  'rungs',
  'tree',
  'improvement',
  'expected',
  'reruns',
  'rows',
  'held-out',
  'findings',
] as const;

/** Small enough to stand under the task. */
const CONTROLS = ['variants', 'run', 'cut', 'candidates', 'liar'] as const;

export type PanelName = (typeof PANELS)[number];
export type ControlName = (typeof CONTROLS)[number];

const text = (most: number): z.ZodMiniString<string> =>
  z
    .string()
    .check(
      z.maxLength(most, `the limit is ${formatCount(most)} characters; shorten it`),
      z.regex(/\S/, 'this is empty; write something'),
    );

const [line, prose] = [text(120), text(3000)];

function some<T extends z.ZodMiniType>(item: T, most: number, noun: string) {
  return list(item, most, noun, 'this list is empty; add at least one');
}

/** Checked as an experiment once a variant's changes are in it. */
const plan = z.custom<ExperimentInput>(isPlainObject, 'must be an experiment, as in an experiment file');

type StepInput = ExperimentInput['steps'][number];

const variantSchema = z.strictObject({
  name: line,
  /** For the last step. */
  sampler: z.optional(z.custom<StepInput['sampler']>()),
  steps: z.optional(z.custom<StepInput[]>()),
  seed: z.optional(z.custom<number>()),
});

const questionSchema = z.strictObject({ text: prose, options: some(line, 6, 'options'), answer: line }).check(
  z.refine(({ options }) => new Set(options).size === options.length, {
    path: ['options'],
    message: 'two options are the same; change or remove one',
  }),
  z.refine(({ options, answer }) => options.includes(answer), {
    path: ['answer'],
    message: 'must be one of the options, word for word',
  }),
);

const conditionSchema = z.strictObject({
  fact: z.string(),
  is: z.optional(z.union([z.number(), z.string(), z.boolean()], 'must be a number, text, true or false')),
  atLeast: z.optional(z.number()),
  atMost: z.optional(z.number()),
  /** Shown while this condition alone keeps the task from being done. */
  hint: z.optional(prose),
});

// JSON reads the start of \frac, \beta, \text, \right and \nu as a control character, without complaint.
const texSchema = text(1000).check(
  z.refine(
    (tex) => !/[\b\f\t\r\n][a-z]/.test(tex),
    String.raw`JSON has swallowed a backslash; write each one twice, as in \\frac`,
  ),
);

const viewSchema = z.strictObject(z.omit(learnerViewSchema, { whatIf: true }).shape);

const panelsSchema = some(z.enum(PANELS), PANELS.length, 'panels');

/** What does the task, besides trying the variants and pressing the buttons. */
const solutionSchema = z.strictObject({
  view: z.optional(viewSchema),
  settings: z.optional(
    z.strictObject({
      gamma: z.optional(z.number().check(z.positive(), z.lte(1))),
      candidates: z.optional(count(1, 200)),
    }),
  ),
  ranges: z.optional(
    z.record(z.string(), z.strictObject({ low: z.optional(z.number()), high: z.optional(z.number()) })),
  ),
  mend: z.optional(z.boolean()),
  run: z.optional(z.boolean()),
});

const stageSchema = z.strictObject({
  title: z.optional(line),
  /** In place of the lesson's own. */
  experiment: z.optional(plan),
  variants: z._default(list(variantSchema, 6, 'variants'), []),
  seeds: z._default(count(1, LIMITS.raceSeeds), 50),
  /** Gives each variant in the race this many epochs, and not its own number of trials. */
  epochs: z.optional(count(1, MOST_EPOCHS)),
  view: z._default(viewSchema, {}),
  panels: panelsSchema,
  /** A button that shows other panels in their place. */
  reveal: z.optional(z.strictObject({ label: line, panels: panelsSchema })),
  controls: z._default(list(z.enum(CONTROLS), CONTROLS.length, 'controls'), []),
  intro: prose,
  question: questionSchema,
  task: prose,
  check: some(conditionSchema, 10, 'conditions'),
  solution: z.optional(solutionSchema),
  /** Shown beside each variant once it has run. */
  tally: z.optional(line),
  explanation: prose,
  formulas: z._default(list(z.strictObject({ tex: texSchema, caption: prose }), 10, 'formulas'), []),
});

export const lessonSchema = z.strictObject({
  version: z.literal(1, 'a lesson needs "version": 1'),
  title: line,
  summary: text(300),
  /** What the list of lessons draws it by. By default, the first plot of the first part. */
  cover: z._default(
    z.strictObject({ part: z.optional(count(1, 20)), panel: z.optional(z.enum(PANELS)) }),
    {},
  ),
  experiment: plan,
  stages: some(stageSchema, 20, 'stages'),
  references: z._default(list(text(500), 20, 'references'), []),
});

/** A lesson as people write it. */
export type LessonInput = z.input<typeof lessonSchema>;

export type WrittenLesson = z.output<typeof lessonSchema>;

export type WrittenStage = z.output<typeof stageSchema>;
