import { trialsLost } from '../experiment/compare.ts';
import { isCheap } from '../experiment/cost.ts';
import type { Experiment } from '../experiment/experiment.ts';
import type { ViewState } from '../experiment/view-state.ts';

/** An experiment as it was before an edit set some of it aside. */
export interface Version {
  id: string;
  at: number;
  /** What it came before, such as "the new seed". */
  before: string;
  experiment: Experiment;
}

/** What ties a document to a study that `parzen FILE` serves as it grows. */
export interface Follows {
  /** The study that the user picked. Without one it is the command's. */
  chosen?: string;
  /** The study as it last came, without the user's changes, and the command's name for that state. */
  base?: Experiment;
  since?: string;
}

/** One experiment as this tab follows it through edits and runs. */
export interface Doc {
  id: string;
  experiment: Experiment;
  viewState: ViewState;
  /** Rises with every change that is worth saving. */
  revision: number;
  /** `no`: only looked at. `arrived`: unchanged, but slow or impossible to make again from a link. `own`: the user's work. */
  keeping: 'no' | 'arrived' | 'own';
  /** Those made in this visit; storage has the older ones. */
  versions: Version[];
  /** The document that a lesson or one run of a race was entered from. */
  parent?: string;
  follows?: Follows;
}

export type Viewed = Pick<Doc, 'experiment' | 'viewState'>;

export const isFollowing = ({ follows }: Doc): boolean => follows !== undefined;

/** It stands in for a followed study that has no trials yet. */
export const isAwaiting = ({ follows, experiment, keeping }: Doc): boolean =>
  follows !== undefined && experiment.trials.length === 0 && keeping !== 'own';

/** `crypto.randomUUID` is missing from pages served over plain HTTP. */
export function randomId(): string {
  return crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
}

/** A lesson's exercise and an embed store nothing, whatever is done in them. */
export const isPassing = ({ lesson, embed }: ViewState): boolean => lesson !== undefined || embed === true;

export function keepingOf(experiment: Experiment, viewState: ViewState): Doc['keeping'] {
  const { trials } = experiment;
  if (trials.length === 0 || isPassing(viewState)) return 'no';
  return !isCheap(experiment, trials.length) || trials.some(({ attrs }) => attrs) ? 'arrived' : 'no';
}

export function newDoc(experiment: Experiment, viewState: ViewState, more: Partial<Doc> = {}): Doc {
  const keeping = keepingOf(experiment, viewState);
  return { id: randomId(), experiment, viewState, revision: 0, keeping, versions: [], ...more };
}

/** The document once the user has changed it. */
export function touched(doc: Doc): Doc {
  const next = { ...doc, revision: doc.revision + 1 };
  return isPassing(doc.viewState) ? next : { ...next, keeping: 'own', parent: undefined };
}

/** Keeps the present state as a version, unless one has it already, as after undoing and redoing. */
export function withVersion(doc: Doc, before: string): Doc {
  const { experiment, versions } = doc;
  const isKept = ({ experiment: kept }: Version): boolean =>
    kept.steps === experiment.steps && trialsLost(experiment, kept).length === 0;
  if (isPassing(doc.viewState) || versions.some(isKept)) return doc;
  return { ...doc, versions: [...versions, { id: randomId(), at: Date.now(), before, experiment }] };
}
