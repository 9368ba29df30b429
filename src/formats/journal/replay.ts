import { isPlainObject } from '../../core/schema/fields.ts';
import { sameRange } from '../../core/space/parameter.ts';
import type { Direction } from '../../core/study/trial.ts';
import { readDate } from '../dates.ts';
import { beforeStorage, type Distribution, Distributions } from '../optuna/distribution.ts';
import { setStudyAttribute, setUserAttribute } from '../optuna/records.ts';
import {
  COPIED_FROM,
  emptyStudy,
  emptyTrial,
  isFinished,
  isUsedAttribute,
  STATES,
  type StoredStudy,
  type StoredTrial,
} from '../optuna/stored-study.ts';
import { quoted } from '../optuna/wording.ts';

/** One line of a journal. Its fields are checked by hand: a schema costs seconds over a million lines. */
export type JournalRecord = Record<string, unknown>;

function fault(expected: string): never {
  throw new Error(`expected ${expected}`);
}

/** Rustuna writes these in quotes. */
const NON_FINITE: unknown[] = ['Infinity', '-Infinity', 'NaN'];

const asNumber = (field: unknown): number =>
  typeof field === 'number' || NON_FINITE.includes(field) ? Number(field) : fault('a number');

const asText = (field: unknown): string => (typeof field === 'string' ? field : fault('text'));

export const asRecord = (field: unknown): JournalRecord =>
  isPlainObject(field) ? field : fault('an object');

const asNumbers = (field: unknown): number[] =>
  Array.isArray(field) ? field.map(asNumber) : fault('a list of numbers');

const entriesOf = (field: unknown): [string, unknown][] => Object.entries(asRecord(field ?? {}));

const OPERATION = {
  createStudy: 0,
  deleteStudy: 1,
  studyUserAttribute: 2,
  studyAttribute: 3,
  createTrial: 4,
  parameter: 5,
  stateAndValues: 6,
  report: 7,
  systemAttribute: 9,
  discardTrials: 10,
} as const;

const MAXIMIZE = 2;

export interface JournalStudy {
  study: StoredStudy;
  distributions: Distributions;
  firstDistribution: Map<string, Distribution>;
}

function stateOf(code: unknown): StoredTrial['state'] {
  const state = STATES[asNumber(code)];
  if (!state) throw new Error(`there is no state ${code}`);
  return state;
}

/** Optuna logs a change of type, scale or choices before it refuses it, so readers must refuse it too. */
function isCompatible({ name, parameter: first }: Distribution, next: Distribution): boolean {
  if (name !== next.name) return false;
  return first.type === 'categorical' || next.parameter.type === 'categorical'
    ? sameRange(first, next.parameter)
    : first.log === next.parameter.log;
}

function setAttributes(study: StoredStudy, trial: StoredTrial, user: unknown, system: unknown): void {
  for (const [key, value] of entriesOf(user)) setUserAttribute(trial, key, value);
  for (const [key, value] of entriesOf(system)) {
    study.systemKeys.add(key);
    if (isUsedAttribute(key)) trial.attributes.set(key, value);
  }
}

function setParameter(
  owner: JournalStudy,
  trial: StoredTrial,
  name: string,
  value: unknown,
  json: unknown,
): void {
  const distribution = owner.distributions.read(name, asText(json));
  if (!owner.firstDistribution.has(name)) owner.firstDistribution.set(name, distribution);
  owner.distributions.setParameter(trial, name, asNumber(value), distribution);
}

function suggest(owner: JournalStudy, trial: StoredTrial, record: JournalRecord): void {
  const name = asText(record.param_name);
  const first = owner.firstDistribution.get(name);
  if (
    first &&
    !owner.study.rustuna &&
    !isCompatible(first, owner.distributions.read(name, asText(record.distribution)))
  ) {
    owner.study.notes.add(
      `Optuna refused a change to the type, scale or choices of ${quoted(name)}; those values were left out.`,
    );
  } else {
    setParameter(owner, trial, name, record.param_value_internal, record.distribution);
  }
}

function setStart(trial: StoredTrial, { datetime_start }: JournalRecord): void {
  const started = readDate(datetime_start);
  trial.start = started?.time;
  trial.zoned = started?.zoned;
}

function changeState(trial: StoredTrial, record: JournalRecord): void {
  const state = stateOf(record.state);
  if (state === 'running' && trial.state === 'running') return;
  if (state === 'running') setStart(trial, record);
  trial.end = readDate(record.datetime_complete)?.time;
  trial.state = state;
  if (record.values) trial.values = asNumbers(record.values);
}

export function journalStudy(name: string, directions: Direction[]): JournalStudy {
  const study = emptyStudy(name, directions);
  return {
    study,
    distributions: new Distributions(study.notes, beforeStorage(study)),
    firstDistribution: new Map(),
  };
}

/** A trial from the record that creates it, which may hold all of a finished one. */
export function journalTrial(owner: JournalStudy, number: number, record: JournalRecord): StoredTrial {
  const trial = emptyTrial(number, stateOf(record.state ?? 0));
  setStart(trial, record);
  trial.end = readDate(record.datetime_complete)?.time;
  if (record.values) trial.values = asNumbers(record.values);
  else if (typeof record.value === 'number') trial.values = [record.value];
  for (const [name, value] of entriesOf(record.params)) {
    setParameter(owner, trial, name, value, asRecord(record.distributions)[name]);
  }
  for (const [step, value] of entriesOf(record.intermediate_values))
    trial.reports.set(Number(step), asNumber(value));
  setAttributes(owner.study, trial, record.user_attrs, record.system_attrs);
  return trial;
}

/** The studies that a journal's lines build up. Ids are not written: they count up in order of creation. */
export class JournalReplay {
  private readonly byId: (JournalStudy | undefined)[] = [];
  private readonly trials: { owner: JournalStudy; trial: StoredTrial }[] = [];

  get studies(): StoredStudy[] {
    return this.byId.flatMap((replayed) => replayed?.study ?? []);
  }

  apply(record: JournalRecord): void {
    const operation = asNumber(record.op_code);
    if (operation === OPERATION.createStudy) this.createStudy(record);
    else if (operation === OPERATION.deleteStudy) delete this.byId[asNumber(record.study_id)];
    else if (operation === OPERATION.studyUserAttribute || operation === OPERATION.studyAttribute)
      this.changeStudy(record);
    else if (operation === OPERATION.createTrial) this.createTrial(record);
    else if (operation > OPERATION.discardTrials) throw new Error(`op_code ${operation} is unknown`);
    else if (operation >= OPERATION.parameter && operation <= OPERATION.systemAttribute)
      this.changeTrial(record);
  }

  private createStudy(record: JournalRecord): void {
    const name = asText(record.study_name);
    if (this.byId.some((replayed) => replayed?.study.name === name)) return;
    const directions = asNumbers(record.directions).map((code) =>
      code === MAXIMIZE ? 'maximize' : 'minimize',
    );
    const owner = journalStudy(name, directions);
    owner.study.rustuna = /ThreadId\(/.test(String(record.worker_id));
    this.byId.push(owner);
  }

  private changeStudy(record: JournalRecord): void {
    const owner = this.byId[asNumber(record.study_id)];
    if (!owner) return;
    for (const [key, value] of entriesOf(record.system_attr)) setStudyAttribute(owner.study, key, value);
    for (const [key, value] of entriesOf(record.user_attr))
      if (key === COPIED_FROM) owner.study.copiedFrom = String(value);
  }

  private createTrial(record: JournalRecord): void {
    const owner = this.byId[asNumber(record.study_id)];
    if (!owner) return;
    const { study } = owner;
    const trial = journalTrial(owner, study.trials.length, record);
    // Optuna 5 writes times with a zone, and earlier versions without.
    if (trial.start !== undefined) study.version ??= trial.zoned ? 5 : 4;
    study.trials.push(trial);
    this.trials.push({ owner, trial });
  }

  private changeTrial(record: JournalRecord): void {
    const found = this.trials[asNumber(record.trial_id)];
    if (!found || isFinished(found.trial)) return;
    const { owner, trial } = found;
    if (record.op_code === OPERATION.parameter) suggest(owner, trial, record);
    else if (record.op_code === OPERATION.stateAndValues) changeState(trial, record);
    else if (record.op_code === OPERATION.report)
      trial.reports.set(asNumber(record.step), asNumber(record.intermediate_value));
    else setAttributes(owner.study, trial, record.user_attr, record.system_attr);
  }
}
