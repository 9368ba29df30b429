import { useEffect, useEffectEvent } from 'react';
import type { Workspace } from '../../workspace/workspace.ts';
import { useWorkspace } from './hooks.ts';

// A page may have several workspaces, and each key, paste or drop is meant for one of them.

const MARK = 'data-parzen';

interface Host {
  element: HTMLElement;
  /** The element of the workspace that was last pressed or focused, which may be another. */
  lastUsed?: Element;
}

const hosts = new WeakMap<Workspace, Host>();

const hostAround = (target: EventTarget | null): Element | undefined =>
  (target instanceof Element && target.closest(`[${MARK}]`)) || undefined;

/** Notes the element that a workspace is drawn in, until `signal` ends that. */
export function hostIn(element: HTMLElement, workspace: Workspace, signal: AbortSignal): void {
  const host: Host = { element };
  hosts.set(workspace, host);
  element.toggleAttribute(MARK, true);
  signal.addEventListener('abort', () => element.removeAttribute(MARK));
  const noteUse = ({ target }: Event): void => {
    host.lastUsed = hostAround(target) ?? host.lastUsed;
  };
  for (const type of ['pointerdown', 'focusin']) addEventListener(type, noteUse, { capture: true, signal });
}

export const elementOf = (workspace: Workspace): HTMLElement | undefined => hosts.get(workspace)?.element;

/** An event outside every workspace, as when nothing has the focus, is for the one used last, or else the first. */
function isMeantFor(workspace: Workspace, { target }: Event): boolean {
  const { element, lastUsed } = hosts.get(workspace) ?? {};
  const usual = lastUsed?.hasAttribute(MARK) ? lastUsed : document.querySelector(`[${MARK}]`);
  return (hostAround(target) ?? usual) === element;
}

/** Hears the page's events of one type that are meant for this workspace, ahead of their targets. */
export function usePageEvent<Type extends keyof WindowEventMap>(
  type: Type,
  handle: (event: WindowEventMap[Type]) => void,
): void {
  const workspace = useWorkspace();
  const hear = useEffectEvent((event: WindowEventMap[Type]) => isMeantFor(workspace, event) && handle(event));
  useEffect(() => {
    const listening = new AbortController();
    addEventListener(type, (event) => hear(event), { capture: true, signal: listening.signal });
    return () => listening.abort();
  }, [type]);
}
