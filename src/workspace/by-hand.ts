// Results by hand. The user goes away to try a suggestion, and the sampler's choice changes with every edit. So a
// suggestion is written into the view state when it is shown, and its result is stored against what is written there.

import type { Outcome } from '../core/steps/objective.ts';
import { hasTrialsToRun } from '../core/steps/schedule.ts';
import { isWaiting, type Trial } from '../core/study/trial.ts';
import type { Tried } from '../experiment/by-hand.ts';
import { isSame, isSameSearch, withLabelsOf } from '../experiment/compare.ts';
import { fitted, withTrial } from '../experiment/own-trials.ts';
import { stillNeeded } from '../experiment/readiness.ts';
import type { ViewState } from '../experiment/view-state.ts';
import { randomId, type Viewed } from './doc.ts';
import { type Objection, setViewState } from './documents.ts';
import { edit } from './edit.ts';
import { inPageWords } from './page-words.ts';
import type { Workspace } from './workspace.ts';

/** What the next result will be stored against: the suggestion on show, or else a trial of the user's own. */
export function awaitedTrial({ experiment, viewState }: Viewed): (Tried & { number: number }) | undefined {
  const { trials } = experiment;
  const suggestion = viewState.suggestions?.at(0);
  if (!suggestion) return trials.find(isWaiting);
  const params = fitted(experiment, suggestion.params);
  const begun = trials.find(
    (trial) => trial.state === 'running' && !trial.own && isSame(trial.params, params),
  );
  return { params, number: begun?.number ?? trials.length };
}

function suggesting(trial: Trial | undefined): ViewState['suggestions'] {
  return trial && !trial.own ? [{ id: randomId(), params: trial.params }] : undefined;
}

function laterSuggestions({ suggestions = [] }: ViewState): ViewState['suggestions'] {
  return suggestions.length > 1 ? suggestions.slice(1) : undefined;
}

interface Suggested {
  /** The trial that the plan would have next. */
  next?: Trial;
  /** The id of the suggestion on show, if that is another. */
  outdated?: string;
}

/** Makes the plan's next trial the suggestion, unless one is on show. */
export async function suggest(workspace: Workspace): Promise<Suggested> {
  const { id, experiment, viewState } = workspace.doc.getState();
  const [shown, ...later] = viewState.suggestions ?? [];
  // The value that a new parameter is shown with must stay too.
  const params = shown && { ...shown.params, ...fitted(experiment, shown.params) };
  if (shown && !isSame(params, shown.params))
    setViewState(workspace, { suggestions: [{ ...shown, params }, ...later] });
  // An imported study is mostly only looked at, and may be large.
  const canGoOn = hasTrialsToRun(experiment) && !stillNeeded(experiment);
  const next = canGoOn
    ? (await workspace.workers.byHand.about(experiment, (api) => api.nextTurn())).next
    : undefined;
  if (shown)
    return { next, outdated: isSame(next?.params, fitted(experiment, shown.params)) ? undefined : shown.id };
  const now = workspace.doc.getState();
  const suggestions = suggesting(next);
  if (suggestions && now.id === id && now.experiment === experiment && !now.viewState.suggestions?.length)
    setViewState(workspace, { suggestions });
  return { next };
}

/** Stores the outcome of the awaited trial, and shows the one after it. */
export async function record(workspace: Workspace, outcome: Outcome): Promise<Objection> {
  const before = workspace.doc.getState();
  const tried = awaitedTrial(before);
  if (!tried) return 'no trial waits for a result';
  try {
    const { steps, finished, next } = await workspace.workers.byHand.about(before.experiment, (api) =>
      api.recordResult({ params: tried.params, own: tried.own }, outcome),
    );
    const now = workspace.doc.getState();
    if (!isSameSearch(now.experiment, before.experiment) || !isSame(awaitedTrial(now), tried))
      return 'the study has just changed; check the suggestion and record again';
    const recorded = withLabelsOf(withTrial({ ...now.experiment, steps }, finished), now.experiment);
    const suggestions =
      laterSuggestions(now.viewState) ?? (stillNeeded(recorded) ? undefined : suggesting(next));
    return edit(workspace, () => recorded, { viewState: { trial: undefined, suggestions } });
  } catch (error) {
    return inPageWords(error);
  }
}

export function dropSuggestion(workspace: Workspace): void {
  const suggestions = laterSuggestions(workspace.doc.getState().viewState);
  edit(workspace, (same) => same, { viewState: { suggestions }, says: () => 'The suggestion was dropped.' });
}
