// What our own sampler leaves on each trial that it makes inside Optuna. See docs/python.md.

import * as z from 'zod/mini';
import { toJson } from '../../core/format.ts';
import { LIMITS } from '../../core/limits.ts';
import { mapValues, own } from '../../core/records.ts';
import type { SamplerOptions } from '../../core/samplers/options.ts';
import { byName, isPlainObject, list, paramsSchema } from '../../core/schema/fields.ts';
import { parameterSchema, samplerSchema } from '../../core/schema/step.ts';
import { trialNumber } from '../../core/schema/study.ts';
import type { Parameter, Params, Space, Value } from '../../core/space/parameter.ts';
import { numberOf, plainJson, structureOf } from '../../core/space/value.ts';
import { asDeclared } from '../../core/study/floats.ts';
import type { Trial } from '../../core/study/trial.ts';
import { isSame } from '../../experiment/compare.ts';
import { asChoice } from './distribution.ts';
import { recordReader } from './own-record.ts';
import { parsePythonJson } from './python-json.ts';
import { SAMPLER_RECORD, type StoredTrial } from './stored-study.ts';
import { type Stretch, stretchesOf } from './stretches.ts';

const recordSchema = z.object({
  /** Optuna copies a trial's attributes to its retry, so a record says whose it is. */
  number: trialNumber,
  sampler: samplerSchema,
  seed: z.int(),
  /** The space that was searched, or the number of an earlier trial whose record spells it out. */
  space: z.union([trialNumber, byName(parameterSchema)]),
  pending: z.optional(list(trialNumber, LIMITS.trials, 'trials')),
  fixed: z.optional(paramsSchema),
  params: paramsSchema,
});

export type SamplerRecord = z.output<typeof recordSchema>;

const recordOn = recordReader(SAMPLER_RECORD, recordSchema);

export function samplerRecordOf(trial: StoredTrial): SamplerRecord | undefined {
  const record = recordOn(trial);
  return record?.number === trial.number ? record : undefined;
}

/** The seed of the first trial that records one. */
export function recordedSeed(trials: readonly StoredTrial[]): number | undefined {
  const first = trials.find(samplerRecordOf);
  return first && samplerRecordOf(first)?.seed;
}

/** What is left of a value in a record of an earlier release, which had no whole floats, and lists only as text. */
function blurred(value: Value): Value {
  const structure = structureOf(value);
  if (!structure) return value;
  if (structure.kind === 'float') return numberOf(value) ?? String(structure.number);
  return toJson(parsePythonJson(plainJson(value)));
}

/** A recorded or queued value as its range has it. They differ in older records, and where storage made a tuple a list. */
function inRange(range: Parameter | undefined, value: Value): Value {
  if (range?.type !== 'categorical') return asDeclared(range, value);
  if (range.choices.includes(value)) return value;
  const wanted = blurred(value);
  return range.choices.find((choice) => blurred(choice) === wanted) ?? value;
}

/** A recorded space, with its choices as the trials' own ranges have them. */
function inRanges(space: Space, ranges: ReadonlyMap<string, Parameter>): Space {
  const spelt = (values: Value[], name: string): Value[] => {
    const range = ranges.get(name);
    return range?.type === 'categorical'
      ? [...new Set(values.map((value) => inRange(range, value)))]
      : values;
  };
  return mapValues(space, (parameter, name) => ({
    ...parameter,
    ...(parameter.type === 'categorical' && { choices: spelt(parameter.choices, name) }),
    ...(parameter.when && { when: mapValues(parameter.when, spelt) }),
  }));
}

/** Values that the user gave, as the ranges of `space` have them. */
export function givenParams(given: unknown, space: Space): Params {
  return mapValues(isPlainObject(given) ? given : {}, (value, name) =>
    inRange(
      own(space, name),
      asChoice(value, () => {}),
    ),
  );
}

/** The values that `enqueue_trial` asked for. */
export function queuedParams({ attributes }: StoredTrial, space: Space): Params {
  return givenParams(attributes.get('fixed_params'), space);
}

/** How the trial differs from what its record proposed, and whether the user queued it. */
export function sampledOf(
  trial: StoredTrial,
  space: Space,
  studySeed?: number,
): Pick<Trial, 'sampled' | 'own'> {
  const record = samplerRecordOf(trial);
  const chosen = Object.keys(queuedParams(trial, space)).length > 0 ? { own: true } : {};
  const seed = trial.planned?.seed;
  if (seed !== undefined && !chosen.own) return { sampled: { seed } };
  if (!record) return chosen;
  const inOwnRanges = (params: Params): Params =>
    mapValues(params, (value, name) => inRange(trial.ranges.get(name) ?? own(space, name), value));
  const proposal = inOwnRanges(record.params);
  const proposed = Object.entries(proposal).filter(([name, value]) => trial.params.get(name) !== value);
  const added = [...trial.params.keys()].filter((name) => own(record.params, name) === undefined);
  const sampled = {
    ...(record.seed !== studySeed && { seed: record.seed }),
    ...(record.fixed && { fixed: inOwnRanges(record.fixed) }),
    ...(proposed.length > 0 && { proposed: Object.fromEntries(proposed) }),
    ...(added.length > 0 && { added }),
  };
  return { sampled, ...chosen };
}

interface Search {
  sampler: SamplerOptions;
  space: Space;
}

/**
 * Trials in a row that one sampler made in one space. Those of other samplers are divided by what they show. A trial
 * from before any parameter was known tells nothing, and joins its neighbours.
 */
export function recordedStretches(trials: readonly StoredTrial[], notes: Set<string>): Stretch[] {
  const spaces = new Map<number, Space>();
  const runs: { search?: Search; trials: StoredTrial[] }[] = [];
  let leading: StoredTrial[] = [];
  let blind: SamplerOptions | undefined;
  const ranges = new Map<string, Parameter>();
  for (const trial of trials) for (const [name, range] of trial.ranges) ranges.set(name, range);
  for (const trial of trials) {
    const record = samplerRecordOf(trial);
    const space =
      typeof record?.space === 'number' ? spaces.get(record.space) : record && inRanges(record.space, ranges);
    if (space) spaces.set(trial.number, space);
    const last = runs.at(-1);
    if (space ? Object.keys(space).length === 0 : trial.params.size === 0) {
      (last?.trials ?? leading).push(trial);
      blind ??= record?.sampler;
      continue;
    }
    const search = record && space && { sampler: record.sampler, space };
    if (last && isSame(last.search, search)) last.trials.push(trial);
    else runs.push({ search, trials: [...leading, trial] });
    leading = [];
  }
  if (runs.length === 0)
    return stretchesOf(leading, notes).map((stretch) => ({ ...stretch, sampler: blind }));
  const stretches = runs.flatMap(({ search, trials }) =>
    search ? [{ ...search, trials }] : stretchesOf(trials, notes),
  );
  if (stretches.length <= LIMITS.steps) return stretches;
  notes.add(
    'The sampler or its space changed more often than the limit of 1,000 steps allows, so the earliest changes share a step.',
  );
  const early = stretches.splice(0, stretches.length - LIMITS.steps + 1);
  return [{ ...early[early.length - 1], trials: early.flatMap(({ trials }) => trials) }, ...stretches];
}
