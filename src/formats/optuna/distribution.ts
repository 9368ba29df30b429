import * as z from 'zod/mini';
import { InputError } from '../../core/errors.ts';
import { toJson } from '../../core/format.ts';
import { choicesSchema, keepingFloats } from '../../core/schema/fields.ts';
import type { NumericParameter, Parameter, Value } from '../../core/space/parameter.ts';
import {
  floatValue,
  plainJson,
  readJson,
  sequenceValue,
  structureOf,
  valueFrom,
} from '../../core/space/value.ts';
import { parsePythonJson, withLongIntegersQuoted } from './python-json.ts';
import type { StoredStudy, StoredTrial } from './stored-study.ts';
import { quoted } from './wording.ts';

/** A range, and how to get from the number that Optuna stores to the parameter's value. */
export interface Distribution {
  name: string;
  parameter: Parameter;
  toValue(stored: number): Value | undefined;
}

const NUMERIC_NAME = /^(Float|Int|(Int)?(Log)?Uniform|DiscreteUniform)Distribution$/;

const distributionSchema = z.union([
  z.object({
    name: z.literal('CategoricalDistribution'),
    attributes: z.object({ choices: keepingFloats(z.array(z.unknown())) }),
  }),
  z.object({
    name: z.string().check(z.regex(NUMERIC_NAME)),
    attributes: z.object({
      low: z.number(),
      high: z.number(),
      log: z.optional(z.boolean()),
      step: z.nullish(z.number()),
      q: z.optional(z.number()),
    }),
  }),
]);

type Attributes = z.output<typeof distributionSchema>['attributes'];
type Decoding = Omit<Distribution, 'name'>;
type Remark = (text: string) => void;

export function asChoice(choice: unknown, remark: Remark): Value {
  if (typeof choice === 'number' && !Number.isFinite(choice)) return floatValue(choice);
  const value = valueFrom(choice);
  if (value !== undefined) return value;
  remark('has choices that hold dicts; they became text');
  return toJson(choice);
}

/** Gives a parameter's choices as the user wrote them, from what a file has of them. */
type Restore = (name: string, stored: Value[], remark: Remark) => Value[];

/** The key of a study's attribute in which our sampler keeps a parameter's choices, before the name. */
export const WRITTEN_CHOICES = 'parzen:choices:';

export function setWrittenChoices(study: StoredStudy, key: string, json: unknown): void {
  try {
    study.writtenChoices.set(key.slice(WRITTEN_CHOICES.length), choicesSchema.parse(readJson(String(json))));
  } catch {
    // The choices are then read as those of any other study.
  }
}

/** In Optuna a flat sequence is nearly always a shape, such as (64, 64). */
function asShape(choice: Value): Value {
  const structure = structureOf(choice);
  const isFlat =
    structure?.kind === 'list' && !structure.items.some((item) => structureOf(item)?.kind === 'list');
  return isFlat ? sequenceValue('tuple', structure.items) : choice;
}

/** A storage keeps a tuple as a list. Only the record of our sampler tells which it was. */
export const beforeStorage =
  ({ writtenChoices }: StoredStudy): Restore =>
  (name, stored, remark) => {
    const written = writtenChoices.get(name);
    if (written && written.map(plainJson).join() === stored.map(plainJson).join()) return written;
    const guessed = stored.map(asShape);
    if (guessed.some((choice, index) => choice !== stored[index]))
      remark(
        'has choices that were tuples or lists, which Optuna stores alike; flat ones are read as tuples',
      );
    return guessed;
  };

function readChoices(values: Value[], remark: Remark): Decoding {
  const choices = [...new Set(values)];
  if (choices.length < values.length) remark('lists a choice more than once; each now appears once');
  return { parameter: { type: 'categorical', choices }, toValue: (index) => values[index] };
}

function readRange(
  name: string,
  attributes: Exclude<Attributes, { choices: unknown }>,
  remark: Remark,
): Decoding {
  const { low, high } = attributes;
  const whole = name.startsWith('Int');
  const parameter: NumericParameter = { type: whole ? 'int' : 'float', low, high };
  const step = attributes.q ?? attributes.step;
  if (whole && !(Number.isSafeInteger(low) && Number.isSafeInteger(high))) {
    remark('has integers too large to count exactly; it became a float range');
    parameter.type = 'float';
  } else if (step && !(whole && step === 1)) {
    parameter.step = step;
  }
  if (attributes.log || name.includes('Log')) {
    parameter.log = true;
    delete parameter.step;
  }
  const toValue = (stored: number): number | undefined =>
    Number.isFinite(stored) ? (whole ? Math.trunc(stored) : stored) + 0 : undefined;
  return { parameter, toValue };
}

function readDistribution(
  parameterName: string,
  json: string,
  notes: Set<string>,
  restore: Restore,
): Distribution {
  const remark: Remark = (text) => notes.add(`${quoted(parameterName)} ${text}.`);
  const exact = json.includes('"choices"') ? withLongIntegersQuoted(json) : json;
  if (exact !== json) remark('has choices too large to hold exactly as numbers; they became text');
  const parsed = distributionSchema.safeParse(readJson(exact, parsePythonJson));
  if (!parsed.success) {
    throw new InputError(
      `${quoted(parameterName)} has a range that cannot be searched (${json.slice(0, 200)}); only finite float and int ranges and choices can be opened`,
    );
  }
  const { name, attributes } = parsed.data;
  if (!('choices' in attributes)) return { name, ...readRange(name, attributes, remark) };
  const stored = attributes.choices.map((choice) => asChoice(choice, remark));
  return { name, ...readChoices(restore(parameterName, stored, remark), remark) };
}

/** Reads each distinct distribution of a study once, however many trials repeat it. */
export class Distributions {
  private readonly known = new Map<string, Distribution>();

  constructor(
    private readonly notes: Set<string>,
    private readonly restore: Restore = (_name, stored) => stored,
  ) {}

  read(name: string, json: string): Distribution {
    // Two parameters may have had tuples and lists that are stored alike.
    const key = json.includes('[') ? name + json : json;
    let distribution = this.known.get(key);
    if (!distribution) {
      distribution = readDistribution(name, json, this.notes, this.restore);
      this.known.set(key, distribution);
    }
    return distribution;
  }

  setParameter(trial: StoredTrial, name: string, stored: number, { parameter, toValue }: Distribution): void {
    const value = toValue(stored);
    if (value === undefined) {
      this.notes.add(`Values of ${quoted(name)} that are infinite or not among its choices were left out.`);
      return;
    }
    trial.params.set(name, value);
    trial.ranges.set(name, parameter);
  }
}
