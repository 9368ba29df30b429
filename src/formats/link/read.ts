import * as z from 'zod/mini';
import { InputError } from '../../core/errors.ts';
import { LIMITS } from '../../core/limits.ts';
import { count, isPlainObject, list } from '../../core/schema/fields.ts';
import { parseWith } from '../../core/schema/refusal.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { parseExperiment } from '../../experiment/schema.ts';
import { DEFAULT_VIEW_STATE, type ViewState, viewStateSchema } from '../../experiment/view-state.ts';
import { fromFragment } from './fragment.ts';
import { mayReplay } from './known.ts';

const anObject = z.custom<Record<string, unknown>>(isPlainObject, 'must be an object');

const runSchema = z.strictObject({
  replay: count(0, LIMITS.trials),
  carried: list(anObject, LIMITS.trials, 'trials'),
});

const payloadSchema = z.object(
  {
    experiment: anObject,
    runs: z.optional(list(runSchema, LIMITS.steps, 'steps')),
    digest: z.optional(z.string()),
    place: z.catch(viewStateSchema, DEFAULT_VIEW_STATE),
  },
  'this link holds no experiment; make it again with Share',
);

/** Keeps a trial's number until the replay fills it in. */
const NOT_REPLAYED = {
  state: 'failed',
  params: {},
  error: 'replaying the link did not give this trial back',
};

/** A link that has been checked but not replayed. */
export interface LinkContents {
  /** Has a stand-in for each trial that the link leaves out. */
  outline: Experiment;
  /** For each step, how many of its first trials are stand-ins. */
  replays: number[];
  digest?: string;
  viewState: ViewState;
}

function outlineTrials(runs: z.output<typeof runSchema>[]): unknown[] {
  if (runs.reduce((sum, run) => sum + run.replay + run.carried.length, 0) > LIMITS.trials) {
    throw new InputError('this link is over the limit of 100,000 trials');
  }
  let number = 0;
  return runs.flatMap(({ replay, carried }, step) =>
    [...Array.from({ length: replay }, () => NOT_REPLAYED), ...carried].map((trial) => ({
      ...trial,
      number: number++,
      step,
    })),
  );
}

/** Runs nothing, so whatever can be refused is refused quickly. */
export function readLink(link: string): LinkContents {
  const { experiment, runs, digest, place: viewState } = parseWith(payloadSchema, fromFragment(link));
  const outline = parseExperiment(runs ? { ...experiment, trials: outlineTrials(runs) } : experiment);
  const replays = outline.steps.map((_, index) => runs?.[index]?.replay ?? 0);
  const lacking = outline.steps.findIndex((step, index) => replays[index] > 0 && !mayReplay(outline, step));
  if (lacking >= 0) {
    throw new InputError(
      `steps[${lacking}]: this link lacks trials that cannot be replayed; ask for the experiment file`,
    );
  }
  return { outline, replays, digest, viewState };
}
