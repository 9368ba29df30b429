// The page's side of a notebook's widget (widget.ts).

import { type Remote, wrap } from 'comlink';
import { readJson } from '../../core/space/value.ts';
import { parseDelta } from '../../experiment/delta.ts';
import { FRESH_VIEW_STATE } from '../../experiment/view-state.ts';
import type { Update } from '../../formats/following.ts';
import { showCompared } from '../../workspace/comparing.ts';
import { newDoc } from '../../workspace/doc.ts';
import { open } from '../../workspace/documents.ts';
import { beginFollowing } from '../../workspace/following.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { followTheme, type Theme } from '../state/theme.ts';

export interface News {
  /** Each is the text of an `Update`, oldest first. */
  updates: string[];
  /** Why the kernel could not read the study. */
  problem?: string;
  isFlexible?: boolean;
}

/** The summaries of the studies that `show` compares, and how often they have been sent. */
export interface Compared {
  summaries: string[];
  count: number;
}

export interface NotebookApi {
  theme(): Theme;
  news(since: string | undefined): News;
  /** Undefined if there is nothing newer than the `known` count. */
  compared(known: number): Compared | undefined;
  /** Resolves when the kernel has answered, with its objection if it has one. */
  move(ranges: string): Promise<string | undefined>;
}

const LOOK_EVERY_MS = 400;

/** One update that says all that these two do. */
function joined(earlier: Update, later: Update): Update {
  if (!earlier.delta || !later.delta) return { ...later, delta: later.delta ?? earlier.delta };
  const { changed, count } = later.delta;
  const byNumber = new Map([...earlier.delta.changed, ...changed].map((trial) => [trial.number, trial]));
  const all = [...byNumber.values()].filter(({ number }) => number < count);
  return { ...later, delta: { ...later.delta, changed: all } };
}

/** Another study is another call of `show`, so the page offers none. */
function inNotebook(update: Update, problem = update.problem): Update {
  const several = `There are several studies in ${update.source}. Pick one with show(…, study_name="NAME").`;
  const isUndecided = update.revision === undefined && !problem;
  return { ...update, mayChoose: false, copy: undefined, problem: isUndecided ? several : problem };
}

async function followCompared(
  workspace: Workspace,
  notebook: Remote<NotebookApi>,
  first: Compared,
): Promise<void> {
  const update = showCompared(workspace, first.summaries);
  for (let { count } = first; ; ) {
    await new Promise((resolve) => setTimeout(resolve, LOOK_EVERY_MS));
    const later = await notebook.compared(count);
    if (later) update(later.summaries);
    count = later?.count ?? count;
  }
}

export async function openInNotebook(workspace: Workspace): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  parent.postMessage('parzen', '*', [port2]);
  const notebook = wrap<NotebookApi>(port1);
  followTheme(await notebook.theme());
  setInterval(async () => followTheme(await notebook.theme()), LOOK_EVERY_MS);

  let last: Update = { source: 'Python', mayChoose: false, replacements: 0 };
  const update = async (since?: string): Promise<Update> => {
    const { updates, problem, isFlexible } = await notebook.news(since);
    const news = updates.map((json) => readJson(json) as Update).reduce(joined, last);
    last = { ...news, delta: undefined };
    return inNotebook({ ...news, isFlexible }, problem);
  };
  workspace.kernel = { update, move: (ranges) => notebook.move(ranges) };
  const [first, compared] = await Promise.all([update(), notebook.compared(0)]);
  // A file or a table is no study of a storage, and does not grow.
  if (first.delta && first.study === undefined)
    open(workspace, newDoc(parseDelta([], first.delta), FRESH_VIEW_STATE));
  else beginFollowing(workspace, undefined, FRESH_VIEW_STATE, first);
  if (compared) void followCompared(workspace, notebook, compared);
}
