// A Keras Tuner project is a folder with oracle.json, and a trial.json in a folder for each trial.

import * as z from 'zod/mini';
import { InputError, messageOf } from '../core/errors.ts';
import { mean } from '../core/maths.ts';
import { groupedBy, own } from '../core/records.ts';
import { parseWith } from '../core/schema/refusal.ts';
import { nearestIn, withHighOnGrid } from '../core/space/lattice.ts';
import { type Condition, isActive, type Parameter, type Space, type Value } from '../core/space/parameter.ts';
import { byNumber, floatValue, numberOf, readJson, withFloatsAsWritten } from '../core/space/value.ts';
import { asDeclared } from '../core/study/floats.ts';
import { type Direction, RUN, signOf } from '../core/study/trial.ts';
import { joinedSteps, resultOf, withShortPruned } from './budgets.ts';
import { textOf } from './bytes.ts';
import { parsePythonJson } from './optuna/python-json.ts';
import { setUserAttribute } from './optuna/records.ts';
import { emptyStudy, emptyTrial, type StoredStudy, type StoredTrial } from './optuna/stored-study.ts';
import { covering } from './optuna/stretches.ts';
import { listedNames } from './optuna/wording.ts';

const scalar = z.union([z.string(), z.number(), z.boolean(), z.null()]);
const measure = z.union([z.number(), z.nan(), z.literal([Infinity, -Infinity])]);
const scalars = z.pipe(z.transform(withFloatsAsWritten), z.array(scalar));

const declarationSchema = z.object({
  class_name: z.enum(['Int', 'Float', 'Choice', 'Boolean', 'Fixed']),
  config: z.object({
    name: z.string(),
    conditions: z._default(
      z.array(z.object({ config: z.object({ name: z.string(), values: scalars }) })),
      [],
    ),
    values: z._default(scalars, []),
    value: z._default(scalar, null),
    min_value: z._default(z.number(), 0),
    max_value: z._default(z.number(), 0),
    step: z.nullish(z.number()),
    sampling: z.nullish(z.string()),
  }),
});

const metricSchema = z.object({
  direction: z.enum(['min', 'max']),
  observations: z.array(z.object({ value: z.array(measure), step: z.number() })),
});

const trialSchema = z.object({
  trial_id: z.string(),
  hyperparameters: z.object({ space: z.array(declarationSchema), values: z.record(z.string(), scalar) }),
  metrics: z.object({ metrics: z.record(z.string(), metricSchema) }),
  score: z.nullish(measure),
  status: z.string(),
  message: z.nullish(z.string()),
});

type Declaration = z.output<typeof declarationSchema>;
type KerasTrial = z.output<typeof trialSchema>;
type Metric = z.output<typeof metricSchema>;

/** IDLE and STOPPED mark a trial that was never filled in. */
const STATES: Record<string, StoredTrial['state']> = {
  RUNNING: 'running',
  COMPLETED: 'complete',
  FAILED: 'failed',
  INVALID: 'failed',
};

const isClose = (a: number, b: number): boolean => Math.abs(a - b) <= 1e-9 * Math.abs(b) + 1e-15;
const valueIn = ({ hyperparameters }: KerasTrial, name: string): Value | undefined =>
  own(hyperparameters.values, name);

function rangeOf({ class_name: kind, config }: Declaration, trials: readonly KerasTrial[]): Parameter {
  const { name, values, value, min_value: low, max_value: high, step, sampling } = config;
  if (kind === 'Choice') return { type: 'categorical', choices: [...new Set(values)] };
  if (kind === 'Boolean') return { type: 'categorical', choices: [false, true] };
  if (kind === 'Fixed') return { type: 'categorical', choices: [value] };
  const type = kind === 'Int' ? 'int' : 'float';
  if (!sampling || sampling === 'linear')
    return withHighOnGrid({ type, low, high, ...(step && !(type === 'int' && step === 1) && { step }) });
  if (sampling !== 'log') return { type, low, high };
  // On a log scale the step is a factor. Before version 1.2 it was added, which the trials then show.
  const count = step && step > 1 ? Math.floor(Math.log(high / low) / Math.log(step) + 1e-8) + 1 : 0;
  const points = Array.from({ length: Math.min(count, 100) }, (_, at) =>
    Number((low * Number(step) ** at).toPrecision(12)),
  );
  const tried = trials.flatMap((trial) => numberOf(valueIn(trial, name)) ?? []);
  return count > 0 && tried.every((number) => points.some((point) => isClose(number, point)))
    ? { type: 'categorical', choices: type === 'int' ? points : points.map(floatValue) }
    : { type, low, high, log: true };
}

/** Keras Tuner's third step of 0.1 is 0.30000000000000004, and it may write a choice of True as 1. */
function snapped(range: Parameter | undefined, value: Value): Value {
  const number = typeof value === 'boolean' ? Number(value) : numberOf(value);
  if (!range || number === undefined) return value;
  const near = range.type === 'categorical' ? range.choices : [nearestIn(range, number)];
  return (
    near.find((point) =>
      isClose(number, typeof point === 'boolean' ? Number(point) : Number(numberOf(point))),
    ) ?? asDeclared(range, value)
  );
}

/** A name may be declared once under each of several conditions, and with another range each time. */
function spaceOf(declarations: Declaration[], ranges: Map<Declaration, Parameter>): Space {
  const byName = groupedBy(declarations, ({ config }) => config.name);
  const covers = new Map(
    [...byName].map(([name, alike]) => [
      name,
      alike.flatMap((one) => ranges.get(one) ?? []).reduce(covering),
    ]),
  );
  return Object.fromEntries(
    [...covers].map(([name, range]) => {
      const scopes = (byName.get(name) ?? []).map(({ config }) => config.conditions.map((one) => one.config));
      const parents = [...groupedBy(scopes.flat(), (parent) => parent.name)].filter(([parent]) =>
        scopes.every((scope) => scope.some((one) => one.name === parent)),
      );
      const when: Condition = Object.fromEntries(
        parents.map(([parent, uses]) => [
          parent,
          [
            ...new Set(
              uses.flatMap(({ values }) => values.map((value) => snapped(covers.get(parent), value))),
            ),
          ],
        ]),
      );
      return [name, parents.length > 0 ? { ...range, when } : range];
    }),
  );
}

const curveOf = ({ observations }: Metric): [step: number, value: number][] =>
  observations.map(({ step, value }): [number, number] => [step, mean(value)]).sort(([a], [b]) => a - b);

function bestOf(metric: Metric): number {
  const values = curveOf(metric).flatMap(([, value]) => (Number.isNaN(value) ? [] : value));
  return values.length === 0 ? Number.NaN : Math[metric.direction](...values);
}

/** No file names the objective. It is the metric whose best value is each trial's score. */
function objectiveOf(trials: readonly KerasTrial[]): [name: string, direction: Direction] {
  const scored = trials.filter(({ status, score }) => status === 'COMPLETED' && Number.isFinite(score));
  if (scored.length === 0) throw new InputError('no trial of this project has a score yet; let some finish');
  const fitting = Object.entries(scored[0].metrics.metrics).filter(([name]) =>
    scored.every(({ metrics, score }) => {
      const metric = own(metrics.metrics, name);
      return metric && Math.abs(bestOf(metric) - Number(score)) <= 1e-6 * Math.abs(Number(score));
    }),
  );
  if (new Set(fitting.map(([, { direction }]) => direction)).size !== 1)
    throw new InputError(
      "no one metric gives the scores of this project's trials, so they may be of different searches; move the older trials' folders out",
    );
  const [name, { direction }] = fitting.find(([name]) => name.startsWith('val_')) ?? fitting[0];
  return [name, direction === 'max' ? 'maximize' : 'minimize'];
}

function parsed<T>(schema: z.ZodMiniType<T>, path: string, bytes: Uint8Array): T {
  try {
    return parseWith(schema, readJson(textOf(bytes, ''), parsePythonJson));
  } catch (error) {
    throw new InputError(
      `${path} is not as Keras Tuner writes it (${messageOf(error)}); remove that trial's folder`,
    );
  }
}

/** `files` holds each trial.json by its path. Every trial declares its own space, so oracle.json adds nothing. */
export function readKerasTuner(name: string, files: Map<string, Uint8Array>): StoredStudy {
  const written = [...files]
    .map(([path, bytes]) => parsed(trialSchema, path, bytes))
    .filter(({ status }) => Object.hasOwn(STATES, status));
  const isNumbered = written.every(({ trial_id }) => /^\d{1,9}$/.test(trial_id));
  const idOf = ({ trial_id }: KerasTrial): Value => (isNumbered ? Number(trial_id) : trial_id);
  if (isNumbered) written.sort((a, b) => byNumber(idOf(a), idOf(b)));
  const [objective, direction] = objectiveOf(written);
  const { notes, ...study } = emptyStudy(name, [direction]);
  notes.add(
    `Read as a Keras Tuner project, with its own ranges and conditions. Its objective "${objective}" is ${direction === 'maximize' ? 'maximised' : 'minimised'}.`,
  );
  if (!isNumbered)
    notes.add('This version of Keras Tuner did not record the order of the trials, so here it is arbitrary.');

  const keyOf = (declaration: Declaration): string => JSON.stringify(declaration);
  const declarations = new Map(
    written.flatMap(({ hyperparameters }) => hyperparameters.space.map((one) => [keyOf(one), one] as const)),
  );
  const tuned = [...declarations.values()].filter(({ config }) => !config.name.startsWith('tuner/'));
  const ranges = new Map(tuned.map((one) => [one, rangeOf(one, written)]));
  const space = spaceOf(tuned, ranges);
  const reversed = tuned
    .filter(({ config }) => config.sampling === 'reverse_log')
    .map(({ config }) => config.name);
  if (reversed.length > 0)
    notes.add(`The reverse log scale of ${listedNames(reversed)} is shown as a linear one.`);
  const perLayer = Object.keys(space).filter((key) => /\D\d+$/.test(key) && !space[key].when);
  if (perLayer.length > 0 && Object.keys(space).some((key) => /layers|blocks|depth/i.test(key)))
    notes.add(
      `${listedNames(perLayer, 4)} have no conditional_scope, so Keras Tuner records them also for a model that has no such layer.`,
    );

  function storedTrial(source: KerasTrial): StoredTrial {
    const { status, score, message, metrics, hyperparameters } = source;
    const trial = emptyTrial(0, STATES[status]);
    for (const declaration of hyperparameters.space) {
      const { name, conditions } = declaration.config;
      const [value, range] = [
        valueIn(source, name),
        ranges.get(declarations.get(keyOf(declaration)) ?? declaration),
      ];
      const when = Object.fromEntries(
        conditions.map(({ config }) => [
          config.name,
          config.values.map((one) => snapped(own(space, config.name), one)),
        ]),
      );
      if (value === undefined || !range || !isActive(when, Object.fromEntries(trial.params))) continue;
      trial.params.set(name, snapped(range, value));
      trial.ranges.set(name, range);
    }
    if (trial.state === 'complete') trial.values = [score ?? Number.NaN];
    if (message) trial.attributes.set('fail_reason', message.trim().split('\n').at(-1));
    setUserAttribute(trial, RUN, idOf(source));
    for (const [key, metric] of Object.entries(metrics.metrics)) {
      if (key !== objective) setUserAttribute(trial, key, bestOf(metric));
      else if (metric.observations.length > 1) trial.reports = new Map(curveOf(metric));
    }
    return trial;
  }

  let trials = written.map(storedTrial);
  if (written.some((trial) => valueIn(trial, 'tuner/epochs') !== undefined)) {
    trials = withShortPruned(joinedRounds(written, trials, direction), direction, HYPERBAND, notes);
    notes.add(
      "Hyperband's rounds of one model are one trial, with a report for each. Its best round is its result, and names it.",
    );
  }
  if (trials.every(({ attrs }, number) => attrs?.get(RUN) === number))
    for (const { attrs } of trials) attrs?.delete(RUN);
  return {
    ...study,
    names: [objective],
    space,
    notes,
    trials: trials.map((trial, number) => ({ ...trial, number })),
  };
}

const HYPERBAND = { name: 'epochs', isScheduled: true, comparedBy: 'Keras Tuner' };

/** A later round goes on training the model of an earlier one, and a score is that of the best epoch. */
function joinedRounds(written: KerasTrial[], trials: StoredTrial[], direction: Direction): StoredTrial[] {
  const parents = new Map(written.map((trial) => [trial.trial_id, valueIn(trial, 'tuner/trial_id')]));
  const parts = written.map((source, at) => {
    const line = new Set([source.trial_id]);
    for (const id of line) line.add(String(parents.get(id) ?? id));
    return {
      trial: trials[at],
      key: String([...line].at(-1)),
      step: numberOf(valueIn(source, 'tuner/epochs')),
    };
  });
  const rounds = groupedBy(parts, ({ key }) => key);
  const lossOf = (trial: StoredTrial): number => signOf(direction) * resultOf(trial);
  return joinedSteps(parts)
    .map(({ key, trial }) => {
      const ran = (rounds.get(key) ?? []).map((part) => part.trial);
      const best = ran.find(
        (one) => !Number.isNaN(lossOf(one)) && !ran.some((other) => lossOf(other) < lossOf(one)),
      );
      return { place: trials.indexOf(best ?? ran[0]), trial: { ...(best ?? trial), reports: trial.reports } };
    })
    .sort((a, b) => a.place - b.place)
    .map(({ trial }) => trial);
}
