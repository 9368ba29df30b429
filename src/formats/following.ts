import type { Delta } from '../experiment/delta.ts';

// What the page and `parzen FILE` say to each other about a running study.

/** Answers anyone with the text that `proofOf` needs; with null where no file is served. The others need the token. */
export const CHALLENGE = 'challenge.json';
/** With `?study=NAME`, answers with the experiment file. */
export const EXPERIMENT = 'experiment.json';
/** With `?study=NAME&since=REVISION`, answers with an `Update`; with null for a file that is not followed. */
export const UPDATES = 'updates.json';
/** Answers with a list of `StudySummary`. */
export const STUDIES = 'studies.json';

export interface Update {
  /** The file or the server, as named in a sentence. */
  source: string;
  /** Absent while there is no study to follow without asking which. */
  study?: string;
  /** False where `--study` leaves no other study to choose. */
  mayChoose: boolean;
  /** The study that the carry-over code has made of this one, where the search now goes on. */
  copy?: string;
  revision?: string;
  /** Absent if nothing has changed since the revision that was asked about. */
  delta?: Delta;
  /** Why the trials may be behind, as a sentence. */
  problem?: string;
  /** Whether a range that is moved in the page can reach the next trial. Only a notebook's study object says. */
  isFlexible?: boolean;
  /** How often something else has taken the storage's place. */
  replacements: number;
}
