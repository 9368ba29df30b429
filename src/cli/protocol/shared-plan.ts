// A plan whose trials another program runs and stores, perhaps in many processes. All that is known of it is read from
// the stored records, so whichever process asks gets the same answer.

import * as z from 'zod/mini';
import { InputError } from '../../core/errors.ts';
import { listed, toJson } from '../../core/format.ts';
import { LIMITS } from '../../core/limits.ts';
import { prunerDefinition } from '../../core/pruners/registry.ts';
import { mapValues, own, sortedNames } from '../../core/records.ts';
import { plannedSize, SAMPLER_DEFAULTS } from '../../core/samplers/options.ts';
import { list } from '../../core/schema/fields.ts';
import { parseWith } from '../../core/schema/refusal.ts';
import { withValuesAsDeclared } from '../../core/schema/study.ts';
import type { Params, Side } from '../../core/space/parameter.ts';
import { plainValue } from '../../core/space/value.ts';
import { standingOf } from '../../core/steps/history.ts';
import { limitReached } from '../../core/steps/schedule.ts';
import { Search } from '../../core/steps/search.ts';
import { type Stage, stageOf } from '../../core/steps/stage.ts';
import { stoppedBounds } from '../../core/steps/widening.ts';
import { withFloats, withoutFloats } from '../../core/study/floats.ts';
import {
  chainsOf,
  firstTrialOf,
  originOf,
  plannedIndex,
  type Step,
  trialsOfStep,
} from '../../core/study/study.ts';
import { bestTrial, hasResult, type Trial } from '../../core/study/trial.ts';
import { isSame } from '../../experiment/compare.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { LIGHTGBM_PRESET, xgboostPreset } from '../../experiment/presets.ts';
import { parseExperiment } from '../../experiment/schema.ts';
import { givenParams } from '../../formats/optuna/sampler-record.ts';
import {
  optunaObjectsSchema,
  readStepRecord,
  readStepsRecord,
  type StepRecord,
  type StepsRecord,
} from '../../formats/optuna/stepwise-record.ts';
import { plannedStepTable } from '../run/report.ts';
import { carriedOn, stepChange } from '../run/resume.ts';
import { table } from '../terminal.ts';
import { givenSchema, trialSchema } from './sent-trials.ts';

const sentTrialSchema = z.object({
  ...z.pick(trialSchema, {
    number: true,
    state: true,
    values: true,
    constraints: true,
    reports: true,
    record: true,
  }).shape,
  end: z.nullish(
    z.object({
      at: z.optional(z.number()),
      lost: z.optional(z.enum(['interrupted', 'raised', 'died'])),
      last: z.optional(z.boolean()),
    }),
  ),
});

const requestSchema = z.strictObject({
  plan: z.unknown(),
  /** For each step, what an experiment cannot say. */
  extras: z.array(z.strictObject({ optuna: optunaObjectsSchema, seed: z.optional(z.int()) })),
  objective: z._default(z.record(z.string(), z.string()), {}),
  saved: z.nullish(z.string()),
  isNew: z.optional(z.boolean()),
  trials: z._default(list(sentTrialSchema, LIMITS.trials, 'trials'), []),
  /** When each worker was last known to be alive. */
  beats: z._default(z.record(z.string(), z.number()), {}),
  queued: givenSchema,
});

type Request = z.output<typeof requestSchema>;

/** A stored trial that the plan made. */
type Attempt = Omit<z.output<typeof sentTrialSchema>, 'record'> & { record: StepRecord };

/** One of the plan's trials: its latest attempt, and how many attempts have ended in an error or a death. */
type Place = Attempt & { losses: number };

/** A point that fails twice is taken to be at fault itself, or it would stop every worker in turn. */
const MOST_LOSSES = 2;

function placesOf(attempts: Iterable<Attempt>): Place[] {
  const places: Place[] = [];
  for (const attempt of attempts) {
    const { place, again } = attempt.record;
    if (place > places.length) continue;
    const isLoss = attempt.state === 'failed' && ['raised', 'died'].includes(attempt.end?.lost ?? '');
    const losses = (again ? (places.at(place)?.losses ?? 0) : 0) + Number(isLoss);
    // A step in which nothing worked may have been changed, and begun again.
    if (!again) places.length = place;
    places[place] = { ...attempt, losses };
  }
  return places;
}

/** Until a step has a result, an exception is far more likely a slip in the code than the fault of one point. */
function isToRepeat({ state, end, losses, record }: Place, places: readonly Place[]): boolean {
  if (state !== 'failed' || !end?.lost) return false;
  const hasWorked = (other: Place): boolean =>
    other.record.step === record.step && ['complete', 'pruned'].includes(other.state);
  return losses < MOST_LOSSES || (end.lost === 'raised' && !places.some(hasWorked));
}

function trialAt(place: Place, number: number, places: readonly Place[]): Trial {
  const { record, values, constraints, reports } = place;
  const state = isToRepeat(place, places) ? 'running' : place.state;
  const names = sortedNames(constraints);
  return {
    number,
    step: record.step,
    state,
    params: record.params,
    ...(state === 'complete' && values && { values }),
    ...(names.length > 0 && { constraints: names.map((name) => constraints[name]) }),
    ...(reports.length > 0 && { intermediate: reports.toSorted(([a], [b]) => a - b) }),
  };
}

/** The time during which any worker was busy with step `index`. Pauses between runs do not count. */
function elapsedIn(index: number, places: readonly Place[], beats: Request['beats']): number {
  const spans = places
    .filter(({ record }) => record.step === index)
    .map(({ record: { began, worker }, end, state }) => [
      began,
      (state === 'running' ? own(beats, worker) : end?.at) ?? began,
    ])
    .sort(([a], [b]) => a - b);
  let [elapsed, reached] = [0, -Infinity];
  for (const [from, to] of spans) {
    elapsed += Math.max(0, to - Math.max(from, reached));
    reached = Math.max(reached, to);
  }
  return elapsed;
}

/** The saved steps with their trials, up to the planned step that those reach. */
function savedStudy(plan: Experiment, saved: StepsRecord, places: Place[], request: Request): Experiment {
  const reached = plannedIndex(saved.steps, places.at(-1)?.record.step ?? -1);
  const steps = chainsOf(saved.steps)
    .slice(0, reached + 1)
    .flat()
    .map((step, index) => ({ ...step, elapsed: elapsedIn(index, places, request.beats) }));
  return { ...plan, steps, trials: places.map(trialAt) };
}

/** Whether a longer list of steps has taken the study past the end of this one. */
const isBehind = ({ steps }: Experiment, { extras }: Request): boolean =>
  chainsOf(steps).length > extras.length;

/** What keeps the plan from going on with the saved trials, with the fix. */
function changeIn(
  plan: Experiment,
  study: Experiment,
  saved: StepsRecord,
  request: Request,
): string | undefined {
  const undo = 'put it back, or give another study_name to start again';
  for (const [name, digest] of Object.entries({ ...request.objective, ...saved.objective }))
    if (own(request.objective, name) !== digest || own(saved.objective, name) !== digest)
      return `${name} has changed since its trials ran, so new ones would not compare; ${undo}`;
  // A step that is added later brings new defaults with it.
  for (const [name, value] of Object.entries(saved.defaults)) {
    const now = own(plan.defaults, name);
    if (now === undefined ? !isBehind(study, request) : plainValue(now) !== plainValue(value))
      return `its trials ran with a default of ${toJson(value)} for ${name}, which has changed; ${undo}`;
  }
  for (const [index, [first]] of chainsOf(study.steps).slice(0, plan.steps.length).entries()) {
    const [had, has] = [saved.optuna.at(study.steps.indexOf(first)), request.extras[index].optuna];
    const objects = (['sampler', 'pruner'] as const).filter((key) => had?.[key] !== has[key]);
    const parts = [...new Set([...objects, ...stepChange(plan, study, index)])];
    if (parts.length === 0) continue;
    const { name } = plan.steps[index];
    const place = name === first.name ? 'it' : `${toJson(name)}, in its place,`;
    return `step ${index + 1} has already run as ${toJson(first.name)}, and ${place} differs in ${listed(parts, 5)}; put it back and add the change as a new step at the end, or give another study_name to start again`;
  }
  return undefined;
}

/** The plan as far as it has got. If it has been changed, `study` is the saved one. */
interface Progress {
  study: Experiment;
  places: Place[];
  change?: string;
}

function progressOf(plan: Experiment, places: Place[], request: Request): Progress {
  if (places.length === 0) return { study: plan, places };
  const saved = readStepsRecord(request.saved);
  if (!saved || places.some(({ record }) => record.step >= saved.steps.length)) {
    throw new InputError(
      "the study's record of its steps is missing, or comes from a newer Parzen Playground; update, or give another study_name",
    );
  }
  const before = savedStudy(plan, saved, places, request);
  const change = changeIn(plan, before, saved, request);
  const study = change === undefined && carriedOn(plan, before);
  if (study) return { study: withValuesAsDeclared(study), places };
  // A step in which nothing has worked can be fixed, since no result depends on it.
  const first = firstTrialOf(before.trials, originOf(before.steps, before.steps.length - 1));
  if (places.slice(first).every(({ state }) => state === 'failed'))
    return progressOf(plan, places.slice(0, first), request);
  return { study: withValuesAsDeclared(before), places, change };
}

/** A move of bounds names a trial, and the user knows it by the storage's number. */
function withStoredNumbers(step: Step, before: Step | undefined, places: readonly Place[]): Step {
  if (step.widened === undefined || step.widened === before?.widened) return step;
  const stored = (_: string, place: string): string => `: trial ${places[Number(place)].number},`;
  return { ...step, widened: step.widened.replace(/: trial (\d+),/g, stored) };
}

function stepsRecord({ seed, defaults, steps }: Experiment, count: number, request: Request): string {
  const begun = steps.slice(0, count).map(({ elapsed: _elapsed, ...step }) => step);
  const record: StepsRecord = {
    version: 1,
    seed,
    defaults: withFloats(defaults, steps, 0),
    steps: begun,
    optuna: begun.map((_, index) => request.extras[plannedIndex(steps, index)].optuna),
    objective: request.objective,
  };
  return toJson(record);
}

const seedOf = ({ steps, seed }: Experiment, index: number, { extras }: Request): number =>
  extras[plannedIndex(steps, index)].seed ?? seed;

/** All that the other program needs to run the trial and to tell of it. */
function taskOf({ study, places }: Progress, stage: Stage, trial: Trial, request: Request): object {
  const planned = plannedIndex(study.steps, trial.step);
  const first = firstTrialOf(study.trials, stage.origin);
  const isAgain = trial.number < places.length;
  const sent = (params: Params): Params => withFloats(params, study.steps, trial.step);
  const queued = isAgain ? {} : givenParams(request.queued, Object.fromEntries(stage.declared));
  const { pruner, widened } = study.steps[trial.step];
  const size = stage.step.trials ?? plannedSize(stage.step);
  const history = (): [number, Params][] =>
    places.flatMap(({ number }, place) => {
      const standing = standingOf(stage, study.trials[place]);
      return standing.status === 'usable' ? [[number, sent(standing.params)]] : [];
    });
  return {
    planned,
    record: {
      step: trial.step,
      place: trial.number,
      ...(isAgain && { again: true }),
      seed: isAgain ? places[trial.number].record.seed : seedOf(study, trial.step, request),
      params: sent(
        mapValues(trial.params, (value, name) => (Object.hasOwn(queued, name) ? queued[name] : value)),
      ),
      pending: trial.pending?.map((place) => places[place].number),
    },
    space: stage.space,
    declared: Object.fromEntries(stage.declared),
    pruner: pruner && prunerDefinition(pruner).inOptuna(pruner),
    firstNumber: places.at(first)?.number,
    history: request.extras[planned].optuna.sampler && !isAgain ? history() : undefined,
    count: trial.number - first + 1,
    size: size === undefined ? undefined : size + stage.firstTrial - first,
    widened: trial.number === stage.firstTrial ? widened : undefined,
  };
}

const inPython = (side: Side): string =>
  `by writing its range as {"type": …, "low": …, "high": …, "limits": ${side === 'high' ? '[None, MAX]' : '[MIN, None]'}}`;

/** Each move of a bound, and where widening stopped, under the name of the planned step. */
function boundLines(study: Experiment): string[] {
  return study.steps.flatMap(({ widened, ended }, index) => {
    const stops =
      ended === 'widened'
        ? []
        : stoppedBounds(study, index, undefined, inPython).map(({ message }) => message);
    const { name } = study.steps[originOf(study.steps, index)];
    return [...(widened ? [widened] : []), ...stops].map((line) => `${name}: ${line}`);
  });
}

/** A preset's steps, with only the settings that differ from their sampler's defaults. */
export function presetSteps(input: unknown): object {
  const { library } = parseWith(z.strictObject({ library: z.enum(['lightgbm', 'xgboost']) }), input);
  const { steps } = library === 'lightgbm' ? LIGHTGBM_PRESET : xgboostPreset();
  return {
    steps: steps.map(({ name, space, trials, sampler }) => {
      const usual = new Map<string, unknown>(Object.entries(SAMPLER_DEFAULTS[sampler.kind]));
      const changed = Object.entries(sampler).filter(
        ([key, value]) => key === 'kind' || usual.get(key) !== value,
      );
      return { name, space, trials, sampler: Object.fromEntries(changed) };
    }),
  };
}

/** The search of the step that is under way. Building it reads every trial, so it serves for as long as it can. */
interface Ongoing {
  /** All that it was built from, but for the trials. */
  basis: string;
  search: Search<Experiment>;
  places: Place[];
}

const basisOf = ({ plan, extras, objective, saved }: Request): string =>
  toJson([plan, extras, objective, saved]);

/** Tells the search of its step's next trial, or of how a running one has fared. It can take no other news. */
function tell({ search, places }: Ongoing, attempt: Attempt): boolean {
  const { place, step, params, again } = attempt.record;
  const before = places.at(place);
  const follows = before
    ? before.number === attempt.number && before.state === 'running' && isSame(before.record.params, params)
    : place === places.length && attempt.number > (places.at(-1)?.number ?? -1);
  if (!follows || again || attempt.end?.lost || attempt.end?.last || step !== search.stage?.index)
    return false;
  places[place] = { ...attempt, losses: 0 };
  const trial = trialAt(places[place], place, places);
  search.tell({ ...trial, params: withoutFloats(params, search.study.steps, step) });
  if (trial.state === 'running') search.reopen(search.study.trials[place]);
  return true;
}

const runningIn = ({ study, places }: Progress): number[] =>
  study.trials.filter(({ state }) => state === 'running').map(({ number }) => places[number].number);

export class SharedPlan {
  /** By the storage's number. A waiting trial may begin after later ones were sent. */
  private attempts: (Attempt | undefined)[] = [];
  private ongoing?: Ongoing;

  /** The table of the steps, and the best trial. */
  results(input: unknown): object {
    const { study, places } = this.progress(this.take(input));
    // Reading opens a step that the budget ended, in case that has been raised.
    const last = study.trials.at(-1);
    const steps = study.steps.map((step, index) =>
      index === last?.step && last.state !== 'running'
        ? { ...step, ended: step.ended ?? limitReached(study, index) }
        : step,
    );
    const rows = plannedStepTable({ ...study, steps });
    const best = bestTrial(study.trials, study.directions);
    return {
      rows,
      text: table(rows),
      bounds: boundLines(study),
      best: best && {
        number: places[best.number].number,
        params: withFloats({ ...study.defaults, ...best.params }, study.steps, best.step),
      },
    };
  }

  /** A trial to run, or running trials to wait for, or neither. `saved` is to be stored first. */
  next(input: unknown): object {
    const request = this.take(input);
    const { ongoing } = this;
    const basis = basisOf(request);
    this.ongoing = undefined;
    // The trial that it last gave out may never have been stored.
    if (ongoing?.basis === basis && ongoing.places.length === ongoing.search.study.trials.length) {
      const { steps, trials } = ongoing.search.study;
      const { step } = trials[trials.length - 1];
      steps[step] = { ...steps[step], elapsed: elapsedIn(step, ongoing.places, request.beats) };
      return this.ask(ongoing, request);
    }

    const progress = this.progress(request);
    const { places, change, study: start } = progress;
    if (change) throw new InputError(`this study cannot go on: ${change}`);
    if (isBehind(start, request)) return { isBehind: true };

    const lost = start.trials.find(({ number }) => isToRepeat(places[number], places));
    if (lost) return { task: taskOf(progress, stageOf(start, lost.step), lost, request) };

    const study = { ...start, steps: [...start.steps], trials: [...start.trials] };
    const reached = study.trials.at(-1)?.step ?? 0;
    if (trialsOfStep(study.trials, reached).some(({ number }) => places[number].end?.last)) {
      const wait = runningIn(progress);
      if (wait.length > 0) return { wait };
      study.steps[reached] = { ...study.steps[reached], ended: 'exhausted' };
    }
    const search = new Search(study, { seedOf: (index) => seedOf(study, index, request) });
    for (const trial of study.trials) if (trial.state === 'running') search.reopen(trial);
    return this.ask({ basis, search, places }, request);
  }

  private ask(ongoing: Ongoing, request: Request): object {
    const { search, places } = ongoing;
    const { study } = search;
    const before = [...study.steps];
    const trial = search.ask();
    study.steps = study.steps.map((step, index) => withStoredNumbers(step, before.at(index), places));
    if (typeof trial === 'object' && search.stage) {
      const saved = stepsRecord(study, trial.step + 1, request);
      const task = taskOf({ study, places }, search.stage, trial, request);
      if (saved !== request.saved) return { saved, task };
      this.ongoing = ongoing;
      return { task };
    }
    const wait = runningIn({ study, places });
    if (wait.length > 0) return { wait };
    const ended = study.steps.findLastIndex((step) => step.ended) + 1;
    return { saved: stepsRecord(study, ended, request), hasResults: study.trials.some(hasResult) };
  }

  private take(input: unknown): Request {
    const request = parseWith(requestSchema, input);
    if (request.isNew) [this.attempts, this.ongoing] = [[], undefined];
    for (const sent of request.trials) {
      const record = readStepRecord(sent.record);
      const attempt = record && { ...sent, record };
      if (this.ongoing && (attempt ? !tell(this.ongoing, attempt) : this.attempts[sent.number]))
        this.ongoing = undefined;
      this.attempts[sent.number] = attempt;
    }
    return request;
  }

  private progress(request: Request): Progress {
    const plan = parseExperiment(request.plan);
    if (request.extras.length !== plan.steps.length) throw new InputError('extras: give one for each step');
    return progressOf(plan, placesOf(this.attempts.filter((attempt) => attempt !== undefined)), request);
  }
}
