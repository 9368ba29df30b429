import { createContext, use, useCallback } from 'react';
import { type ExtractState, type StoreApi, useStore } from 'zustand';
import { useShallow } from 'zustand/react/shallow';
import { parameterNames } from '../../core/study/study.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import type { ViewState } from '../../experiment/view-state.ts';
import type { Viewed } from '../../workspace/doc.ts';
import { setViewState } from '../../workspace/documents.ts';
import type { Workspace } from '../../workspace/workspace.ts';

export const WorkspaceContext = createContext<Workspace | undefined>(undefined);

export function useWorkspace(): Workspace {
  const workspace = use(WorkspaceContext);
  if (!workspace) throw new Error('A view was drawn outside `mount`.');
  return workspace;
}

/** A hook that reads a part of one of the workspace's stores, and draws again when that part changes. */
export function hookFor<State>(storeOf: (workspace: Workspace) => StoreApi<State>) {
  return <T>(select: (state: ExtractState<StoreApi<State>>) => T): T =>
    useStore(storeOf(useWorkspace()), select);
}

export const useDoc = hookFor(({ doc }) => doc);
export const useRun = hookFor(({ run }) => run);
export const useGesture = hookFor(({ gesture }) => gesture);
export const usePointer = hookFor(({ pointer }) => pointer);

export const useExperiment = (): Experiment => useDoc(({ experiment }) => experiment);
export const useRunning = (): boolean => useRun(({ run }) => run !== undefined);
export const useMoving = (): boolean => useGesture(({ moving }) => moving);

/** Whether the study has trials. A replay that has yet to deliver counts, so that panels do not flicker. */
export function useBegun(): boolean {
  const running = useRunning();
  return useDoc(({ experiment }) => running || experiment.trials.length > 0);
}

/** The same list for as long as the names are the same. */
export const useParameterNames = (): string[] =>
  useDoc(useShallow(({ experiment }) => parameterNames(experiment)));

/** Like `useState`, for whatever changes the picture: kept here, it travels in a link and survives a reload. */
export function useViewState<Key extends keyof ViewState>(
  key: Key,
): [ViewState[Key], (value: ViewState[Key]) => void] {
  const workspace = useWorkspace();
  const set = useCallback((value: ViewState[Key]) => setViewState(workspace, { [key]: value }), [key]);
  return [useDoc(({ viewState }) => viewState[key]), set];
}

/** Like `useDoc`, for what follows a gesture. With `follows` off, it reads the document itself. */
export function useViewed<T>(select: (viewed: Viewed) => T, follows = true): T {
  const previewed = useGesture(({ preview }) => (follows && preview ? select(preview) : undefined));
  const isPreviewed = useGesture(({ preview }) => follows && preview !== undefined);
  const own = useDoc(select);
  return isPreviewed ? (previewed as T) : own;
}
