import type { Study } from '../core/study/study.ts';
import type { ObjectiveSpec } from '../objectives/registry.ts';

/** Digests of what stands behind an outside objective: a command's files, or a function's code and values. */
export interface Fingerprint {
  /** How the digests were made. Only those of one method compare. */
  method: string;
  /** A digest of the command without the checkout's own path. */
  name?: string;
  /** Null marks a part that the objective itself changes, such as a log or a counter. */
  parts: Record<string, string | null>;
}

/** A study together with what it optimises: the one shape behind the page, files, links and lessons. */
export interface Experiment extends Study {
  version: 1;
  title?: string;
  /** Absent when the values come from outside: an import, `--exec`, or typed in. */
  objective?: ObjectiveSpec;
  /** A digest of the `--exec` command that gave the values, so that no other is taken for it. */
  commandDigest?: string;
  fingerprint?: Fingerprint;
  /** Spares a link the replay of its trials, for as long as they and the plan are as a run left them. */
  seal?: string;
  /** The objectives' names, one per direction. */
  names?: string[];
  /** The attribute that holds each trial's score on data that the search never saw. */
  holdout?: string;
  /** What was assumed, changed or left out when it was imported. */
  notes?: string[];
  /** Formulas; a trial is feasible when all are at most 0. */
  constraints: string[];
}

/** Any study will do: one without names has numbered objectives. */
export type Objectives = Pick<Experiment, 'directions' | 'names'>;

export function objectiveName({ directions, names }: Objectives, objective: number): string {
  return names?.[objective] || (directions.length > 1 ? `objective ${objective + 1}` : 'objective');
}

/** Whether it was read from a search's `cv_results_`, which names its scores so and has no dates. */
export function isFromScikitLearn({ names = [], trials }: Pick<Experiment, 'names' | 'trials'>): boolean {
  return names.some((name) => name.startsWith('mean_test_')) && !trials.some(({ started }) => started);
}
