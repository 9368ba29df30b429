import { InputError } from '../../core/errors.ts';
import type { PrunerOptions } from '../../core/pruners/registry.ts';
import type { SamplerOptions } from '../../core/samplers/options.ts';
import type { CategoricalParameter, Limits, Parameter, Space, Value } from '../../core/space/parameter.ts';
import type { Direction, TrialState } from '../../core/study/trial.ts';
import type { StepsRecord } from './stepwise-record.ts';

/** A trial as Optuna keeps it: every parameter has its own range. */
export interface StoredTrial {
  number: number;
  state: TrialState | 'waiting';
  params: Map<string, Value>;
  /** Trials that share a range share the object. */
  ranges: Map<string, Parameter>;
  values?: number[];
  reports: Map<number, number>;
  /** In milliseconds. */
  start?: number;
  end?: number;
  /** Whether the times are known to be UTC. Otherwise they are what some clock on the wall showed. */
  zoned?: boolean;
  /** How long it took, where that is stated and not left to `start` and `end`. */
  seconds?: number;
  /** The user's own attributes. */
  attrs?: Map<string, unknown>;
  /** The system attributes for which `isUsedAttribute` holds. */
  attributes: Map<string, unknown>;
  /** A stepwise tuner made it, in this step. It has a `seed` if one of our samplers chose all its values. */
  planned?: { step: number; seed?: number; pending?: number[] };
}

/** The sampler and pruner of a study object, each with a sentence about it. */
export interface KnownSetup {
  sampler?: { name: string; options: SamplerOptions; note: string };
  pruner?: { options?: PrunerOptions; note: string };
}

/** What every kind of Optuna file is read into. */
export interface StoredStudy {
  name: string;
  directions: Direction[];
  /** The objectives' names, one per direction. */
  names?: string[];
  trials: StoredTrial[];
  /** The major version of the Optuna that began the study, where the file tells. */
  version?: number;
  /** The version is that of a database which was there before the study. */
  mayBeNewer?: boolean;
  setup?: KnownSetup;
  /** The one space of all its trials, with its conditions, where the file declares that. */
  space?: Space;
  /** Rustuna wrote it. */
  rustuna?: boolean;
  /** The choices that Rustuna keeps apart from the trials, by parameter. */
  labels?: Map<string, CategoricalParameter>;
  /** By parameter, the choices as our sampler was given them, where they hold tuples or lists. */
  writtenChoices: Map<string, Value[]>;
  /** The steps, if one of our stepwise tuners ran it. */
  plan?: StepsRecord;
  /** The record of each move that `flexible` has made, by its key. */
  moves?: Map<string, unknown>;
  /** Where earlier fixes cut the ranges. */
  cuts?: ReadonlyMap<string, Limits>;
  /** As in `StudySummary`. Only a journal's reader keeps it here. */
  copiedFrom?: string;
  /** For a copy that the first release made: when its parent's trials began. */
  parentStarts?: ReadonlySet<number>;
  /** Every key among the trials' system attributes. Samplers leave their marks there. */
  systemKeys: Set<string>;
  /** What the reader had to assume, change or leave out. */
  notes: Set<string>;
}

export interface StudySummary {
  name: string;
  trials: number;
  /** The study whose trials the carry-over code copied into this one. It is set once the copy is whole. */
  copiedFrom?: string;
  /** The best feasible value of each objective. Only `studyList` works it out. */
  best?: number[];
}

/** The study's user attribute that holds `copiedFrom`. */
export const COPIED_FROM = 'copied_from';

export const summaryOf = ({ name, trials, copiedFrom }: StudySummary): StudySummary => ({
  name,
  trials,
  ...(copiedFrom !== undefined && { copiedFrom }),
});

/** The newest copy that the carry-over code has made of a study. Storages list their studies oldest first. */
export function latestCopyOf(name: string, studies: readonly StudySummary[]): StudySummary | undefined {
  return studies.findLast(({ copiedFrom }) => copiedFrom === name);
}

/** One study of a file. A database can hold many, so the trials are read only when asked for. */
export interface StudyEntry extends StudySummary {
  /** The study as it stands now: the same object as last time if nothing has changed. May throw `Replaced`. */
  read(): Promise<StoredStudy>;
  /** For a storage that can tell its `best` without reading the trials. */
  readBest?(): Promise<number[]>;
}

/** What a storage holds is no longer what has been read from it, so it has to be opened anew. */
export class Replaced extends InputError {
  constructor() {
    super('the study was replaced while it was being read; try again');
  }
}

export const isFinished = ({ state }: StoredTrial): boolean => state !== 'running' && state !== 'waiting';

/** Told the share of the work that is done, from 0 to 1. */
export type OnProgress = (share: number) => void;

export const TUNER_PARAMS = 'lightgbm_tuner:lgbm_params';
export const TUNER_STEP = 'lightgbm_tuner:step_name';

/** Followed by a rung's index, it holds the trial's value there. */
export const RUNG = 'completed_rung_';

export const SAMPLER_RECORD = 'parzen';

/** A stepwise tuner's records, on the study and on each trial. */
export const STEPS_RECORD = 'parzen:steps';
export const STEP_RECORD = 'parzen:step';

/** The records of `flexible`: one on each trial, and one on the study for each move, whose key begins so. */
export const FLEXIBLE_RECORD = 'parzen:flexible';
export const MOVE_RECORD = 'parzen:move:';

/** On a trial that the carry-over code added: "trial 7" for a copy, or "test …". */
export const ORIGIN = 'parzen:origin';

export function isUsedAttribute(key: string): boolean {
  return (
    /^constraints(:|$)/.test(key) ||
    key.startsWith(RUNG) ||
    [
      TUNER_PARAMS,
      TUNER_STEP,
      SAMPLER_RECORD,
      STEP_RECORD,
      FLEXIBLE_RECORD,
      ORIGIN,
      'fail_reason',
      'fixed_params',
    ].includes(key)
  );
}

/** In the order of the codes that a journal gives them. */
export const OPTUNA_STATES: Record<StoredTrial['state'], string> = {
  running: 'RUNNING',
  complete: 'COMPLETE',
  pruned: 'PRUNED',
  failed: 'FAIL',
  waiting: 'WAITING',
};

export const STATES = Object.keys(OPTUNA_STATES) as StoredTrial['state'][];

export function emptyStudy(name: string, directions: Direction[]): StoredStudy {
  return { name, directions, trials: [], writtenChoices: new Map(), systemKeys: new Set(), notes: new Set() };
}

export function emptyTrial(number: number, state: StoredTrial['state']): StoredTrial {
  return { number, state, params: new Map(), ranges: new Map(), reports: new Map(), attributes: new Map() };
}

/** An open storage, which may grow. After any error it is of no further use. */
export interface Storage {
  studies(): Promise<StudyEntry[]>;
  close(): void;
}

/** A file or a server that Optuna may be writing to. */
export interface Source {
  /** Its name in a sentence. Safe to show. */
  label: string;
  open(): Promise<Storage>;
}
