// The studies that Compare shows. Only their summaries are held, and a tab keeps those through a reload.

import { createStore } from 'zustand/vanilla';
import { MOST_STUDIES } from '../analysis/compare/comparison.ts';
import type { ComparedStudy } from '../analysis/compare/summary.ts';
import { InputError, messageOf } from '../core/errors.ts';
import { perObject } from '../core/records.ts';
import type { Experiment } from '../experiment/experiment.ts';
import { experimentFromJson } from '../experiment/file.ts';
import { EXPERIMENT } from '../formats/following.ts';
import type { StudySummary } from '../formats/optuna/stored-study.ts';
import type { Doc } from './doc.ts';
import { docWithId, open, openDoc, returnTo, setViewState } from './documents.ts';
import { awaitStudy } from './follow.ts';
import { askForStudies } from './following.ts';
import { notify } from './notices.ts';
import { mayStore } from './persist/database.ts';
import { askServer } from './served.ts';
import type { Workspace } from './workspace.ts';

export interface Included {
  study: ComparedStudy;
  /** Its document's id, or its name in the served storage. A later state of it takes its place. */
  keys: string[];
  /** Shows it in Study, for as long as its trials are within reach. */
  open?(): void;
}

/** Where a study that is to be included comes from. */
type Origin = Omit<Included, 'study'> & Pick<ComparedStudy, 'source'>;

/** A file of several studies that was opened in this visit. */
export interface OpenedStorage {
  name: string;
  studies: StudySummary[];
  /** The documents that came from it. */
  docs: string[];
  /** Reads these studies from it. */
  add(names: string[]): Promise<void>;
}

interface Comparing {
  included: Included[];
  sameObjective: boolean;
  storages: OpenedStorage[];
  /** How many studies are on their way. */
  pending: number;
  /** Whether a reload brings the comparison back. */
  isKept: boolean;
}

const LIST_EVERY_MS = 3000;
const STORED = 'parzen-comparison-1';

function restored(): Partial<Comparing> {
  try {
    return JSON.parse(sessionStorage.getItem(STORED) ?? '{}');
  } catch {
    return { isKept: false };
  }
}

function stored({ included, sameObjective }: Comparing): boolean {
  try {
    // If the new one does not fit, the old one must not come back in its place.
    sessionStorage.removeItem(STORED);
    sessionStorage.setItem(STORED, JSON.stringify({ included, sameObjective }));
    return true;
  } catch {
    return false;
  }
}

export const comparingOf = perObject((workspace: Workspace) => {
  const isKept = mayStore(workspace);
  const store = createStore<Comparing>(() => ({
    included: [],
    sameObjective: false,
    storages: [],
    pending: 0,
    isKept,
    ...(isKept && restored()),
  }));
  store.subscribe((state, before) => {
    const hasChanged = state.included !== before.included || state.sameObjective !== before.sameObjective;
    if (isKept && hasChanged) store.setState({ isKept: stored(state) });
  });
  return store;
});

/** Studies that are picked together elsewhere begin a new comparison. In Compare they join the one on show. */
export function beginComparing(workspace: Workspace): void {
  if (workspace.doc.getState().viewState.view === 'compare') return;
  comparingOf(workspace).setState({ included: [], sameObjective: false });
  setViewState(workspace, { view: 'compare' });
}

/** The page counts as busy meanwhile, and a failure is told. */
async function whileAdding(workspace: Workspace, work: () => Promise<void>): Promise<void> {
  const count = (change: number): void =>
    comparingOf(workspace).setState(({ pending }) => ({ pending: pending + change }));
  count(1);
  await work().catch((error: unknown) =>
    notify(workspace, `The study was not added: ${messageOf(error)}`, { tone: 'error' }),
  );
  count(-1);
}

/** False once an edit has set its trials aside. It is then another run, to be compared with the first. */
function grewFrom({ trials: count, results }: ComparedStudy, { trials }: Experiment): boolean {
  return (
    trials.length >= count && results.every(({ best }, at) => trials[best.trial].values?.[at] === best.value)
  );
}

const sharesKey = (one: Included, keys: readonly string[]): boolean =>
  one.keys.some((key) => keys.includes(key));

const contentOf = (study: ComparedStudy): string => JSON.stringify({ ...study, source: undefined });

/** With `isUpdate`, it only takes the place of an earlier state of itself. */
async function take(
  workspace: Workspace,
  experiment: Experiment,
  { source, ...known }: Origin,
  isUpdate = false,
): Promise<void> {
  const comparing = comparingOf(workspace);
  const isEarlier = (one: Included): boolean => sharesKey(one, known.keys) && grewFrom(one.study, experiment);
  const earlier = comparing.getState().included.find(isEarlier);
  if (isUpdate && !earlier) return;
  const study = await workspace.workers.report.about(experiment, (api) =>
    api.summary(earlier?.study.source ?? source),
  );
  const { included } = comparing.getState();
  const twin = included.find(isEarlier) ?? included.find((one) => contentOf(one.study) === contentOf(study));
  if (twin) {
    if (!isEarlier(twin)) notify(workspace, `“${study.name}” is in the comparison already.`);
    const merged = {
      ...known,
      study: { ...study, source: twin.study.source ?? study.source },
      keys: [...new Set([...twin.keys, ...known.keys])],
    };
    comparing.setState({ included: included.map((one) => (one === twin ? merged : one)) });
  } else if (included.length >= MOST_STUDIES) {
    throw new InputError(`a comparison holds up to six studies. Remove one, and add “${study.name}” again.`);
  } else if (!isUpdate) {
    const others = included.map((one) => (sharesKey(one, known.keys) ? { study: one.study, keys: [] } : one));
    comparing.setState({ included: [...others, { ...known, study }] });
  }
}

export function include(workspace: Workspace, read: () => Promise<Experiment>, about: Origin): Promise<void> {
  return whileAdding(workspace, async () => take(workspace, await read(), about));
}

export const servedKey = (name: string): string => `served ${name}`;

function aboutDoc(workspace: Workspace, doc: Doc, source?: string): Origin {
  const { id, follows, experiment } = doc;
  return {
    keys: follows && experiment.title ? [id, servedKey(experiment.title)] : [id],
    source: follows ? workspace.following.getState().source : source,
    open: () => open(workspace, docWithId(workspace, id) ?? doc, { view: 'study' }),
  };
}

export function includeDoc(workspace: Workspace, doc: Doc, source?: string): Promise<void> {
  return include(workspace, async () => doc.experiment, aboutDoc(workspace, doc, source));
}

/** Brings the open study's column up to date, if it has one. */
export function refreshOpen(workspace: Workspace, experiment: Experiment): Promise<void> {
  const doc = openDoc(workspace.doc.getState());
  return take(workspace, experiment, aboutDoc(workspace, doc), true);
}

export function isOpenIncluded(
  included: readonly Included[],
  { id, experiment }: Pick<Doc, 'id' | 'experiment'>,
): boolean {
  return included.some((one) => one.keys.includes(id) && grewFrom(one.study, experiment));
}

async function servedStudy(name: string): Promise<Experiment> {
  const response = await askServer(`${EXPERIMENT}?${new URLSearchParams({ study: name })}`);
  if (!response) throw new InputError('the command does not answer; start “parzen FILE” again.');
  if (!response.ok) throw new InputError((await response.json()).error);
  return experimentFromJson(await response.text());
}

const servedOrigin = (workspace: Workspace, name: string): Origin => ({
  keys: [servedKey(name)],
  source: workspace.following.getState().source,
  open: () => awaitStudy(workspace, name),
});

/** Studies of the storage that `parzen FILE` serves. */
export async function includeServed(workspace: Workspace, names: readonly string[]): Promise<void> {
  for (const name of names) await include(workspace, () => servedStudy(name), servedOrigin(workspace, name));
}

/** Reads such a study again whenever its line in the storage's list changes, until the returned function is called. */
export function followServed(workspace: Workspace): () => void {
  const lines = new Map<string, string>();
  let isWanted = true;
  const look = async (): Promise<void> => {
    const { included } = comparingOf(workspace).getState();
    const { id } = workspace.doc.getState();
    for (const listed of await askForStudies()) {
      const { name, trials } = listed;
      // The open study follows its document.
      const one = included.find(({ keys }) => keys.includes(servedKey(name)) && !keys.includes(id));
      if (!one) continue;
      const [line, known] = [JSON.stringify(listed), lines.get(name)];
      const isCurrent = known ? known === line : one.open && one.study.trials === trials;
      if (!isCurrent) await take(workspace, await servedStudy(name), servedOrigin(workspace, name), true);
      lines.set(name, line);
    }
  };
  void (async () => {
    while (isWanted) {
      // The bar above the view tells when the command does not answer.
      await look().catch(() => undefined);
      await new Promise((resolve) => setTimeout(resolve, LIST_EVERY_MS));
    }
  })();
  return () => {
    isWanted = false;
  };
}

const storageOf = (workspace: Workspace, { id }: Doc): OpenedStorage | undefined =>
  comparingOf(workspace)
    .getState()
    .storages.find(({ docs }) => docs.includes(id));

/** Shows Compare, with the open study beside any that are there. */
export async function compareOpen(workspace: Workspace): Promise<void> {
  const doc = openDoc(workspace.doc.getState());
  setViewState(workspace, { view: 'compare' });
  if (doc.experiment.trials.length > 0) await includeDoc(workspace, doc, storageOf(workspace, doc)?.name);
}

/** For a copy that the carry-over code made. Its storage knows which study it was made from. */
export function compareWithParent(workspace: Workspace): Promise<void> {
  const doc = openDoc(workspace.doc.getState());
  const storage = storageOf(workspace, doc);
  beginComparing(workspace);
  return whileAdding(workspace, async () => {
    const isServed = doc.follows && workspace.following.getState().mayChoose;
    const studies = isServed ? await askForStudies().catch(() => []) : (storage?.studies ?? []);
    const { copiedFrom } = studies.find(({ name }) => name === doc.experiment.title) ?? {};
    const parent = studies.find(({ name }) => name === copiedFrom)?.name;
    if (parent === undefined) {
      const which = copiedFrom === undefined ? 'Its parent' : `Its parent, “${copiedFrom}”,`;
      notify(workspace, `${which} is not within reach. Add the file of the storage that holds it.`, {
        tone: 'warning',
      });
    } else await (isServed ? includeServed(workspace, [parent]) : storage?.add([parent]));
    await includeDoc(workspace, doc, storage?.name);
  });
}

/** Shows what Python's `show` has summarised. The first is the open study. The function takes their later states. */
export function showCompared(workspace: Workspace, summaries: string[]): (later: string[]) => void {
  const comparing = comparingOf(workspace);
  const { id } = workspace.doc.getState();
  const included = summaries.map((json, at): Included => {
    const study = JSON.parse(json);
    return at > 0
      ? { study, keys: [`shown ${at}`] }
      : { study, keys: ['shown 0', id], open: () => returnTo(workspace, id, 'study') };
  });
  comparing.setState({ included });
  setViewState(workspace, { view: 'compare' });
  return (later) =>
    comparing.setState((state) => ({
      included: state.included.map((one) => {
        const json = later.find((_, at) => one.keys.includes(`shown ${at}`));
        return json ? { ...one, study: JSON.parse(json) } : one;
      }),
    }));
}
