import * as z from 'zod/mini';
import { toJson } from '../../core/format.ts';
import { LIMITS } from '../../core/limits.ts';
import { mapValues } from '../../core/records.ts';
import type { Parameter, Space } from '../../core/space/parameter.ts';
import type { Json, Trial } from '../../core/study/trial.ts';
import { withoutStoragePasswords } from '../passwords.ts';
import { setWrittenChoices, WRITTEN_CHOICES } from './distribution.ts';
import { CHOICE_LABELS, setChoiceLabel } from './rustuna.ts';
import { readStepsRecord } from './stepwise-record.ts';
import { MOVE_RECORD, STEPS_RECORD, type StoredStudy, type StoredTrial } from './stored-study.ts';

export const METRIC_NAMES = 'study:metric_names';

/** What JSON or an experiment cannot hold becomes text: NaN, the infinities, and whatever lies too deep. */
function asJson(value: unknown, depth: number): Json {
  if (typeof value === 'number') return Number.isFinite(value) ? value : String(value);
  if (typeof value === 'string') return withoutStoragePasswords(value);
  if (typeof value === 'boolean') return value;
  if (typeof value !== 'object' || value === null) return null;
  if (depth === 0) return toJson(value);
  if (Array.isArray(value)) return value.map((item) => asJson(item, depth - 1));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, asJson(item, depth - 1)]));
}

function isoTime(time: number, zoned = false): string {
  const text = new Date(time).toISOString();
  return zoned ? text : text.slice(0, -1);
}

/** What a trial recorded beside its result. A clock that was set back leaves no duration. */
export function recordsOf(trial: StoredTrial): Pick<Trial, 'attrs' | 'started' | 'seconds'> {
  const { attrs, start, end, zoned } = trial;
  const took = trial.seconds ?? ((end ?? Number.NaN) - (start ?? Number.NaN)) / 1000;
  const entries = [...(attrs ?? [])].map(([key, value]) => [key, asJson(value, LIMITS.attrDepth - 1)]);
  return {
    ...(entries.length > 0 && { attrs: Object.fromEntries(entries) }),
    ...(start !== undefined && { started: isoTime(start, zoned) }),
    ...(took >= 0 && { seconds: Math.round(took * 1e6) / 1e6 }),
  };
}

export function setUserAttribute(trial: StoredTrial, key: string, value: unknown): void {
  trial.attrs ??= new Map();
  trial.attrs.set(key, value);
}

export function setStudyAttribute(study: StoredStudy, key: string, value: unknown): void {
  if (key === METRIC_NAMES && Array.isArray(value) && value.length === study.directions.length) {
    study.names = value.map(String);
  } else if (key === STEPS_RECORD) {
    study.plan = readStepsRecord(value);
  } else if (key.startsWith(MOVE_RECORD)) {
    study.moves = (study.moves ?? new Map()).set(key, value);
  } else if (key === CUT_BOUNDS) {
    study.cuts = new Map(cutsSchema.safeParse(value).data);
  } else if (key.startsWith(WRITTEN_CHOICES)) {
    setWrittenChoices(study, key, value);
  } else if (key.startsWith(CHOICE_LABELS)) {
    setChoiceLabel(study, key, String(value));
  }
}

/**
 * A fixed copy of a study lacks the trials for which a range was cut. So it records the cut in this system attribute,
 * or the next findings would advise going back there.
 */
export const CUT_BOUNDS = 'parzen:cut';

const bound = z.nullable(z.number());
const cutsSchema = z.array(z.tuple([z.string(), z.tuple([bound, bound])]));

/** A cut is a limit until the user moves that bound. */
export function withCuts(space: Space, { cuts }: StoredStudy): Space {
  return mapValues(space, (parameter, name): Parameter => {
    const cut = cuts?.get(name);
    if (!cut || parameter.type === 'categorical') return parameter;
    const [min, max] = [parameter.low, parameter.high].map((at, end) => (at === cut[end] ? at : null));
    return min === null && max === null ? parameter : { ...parameter, limits: [min, max] };
  });
}
