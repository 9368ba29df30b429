import type { Workspace } from '../../workspace/workspace.ts';

/** `lost`: the browser took the pointer, or another document opened. */
type Ending = 'release' | 'escape' | 'lost';

/** Begins a gesture at a press, and calls `end` once. Returns a function that abandons it. */
export function beginGesture(
  workspace: Workspace,
  pointer: number,
  end: (ending: Ending) => void,
): () => void {
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  const finish = (ending: Ending): void => {
    if (listening.signal.aborted) return;
    listening.abort();
    unsubscribe();
    end(ending);
    workspace.gesture.setState({ moving: false, preview: undefined });
  };
  const unsubscribe = workspace.doc.subscribe(
    ({ opening }, before) => opening !== before.opening && finish('lost'),
  );
  addEventListener('pointerup', ({ pointerId }) => pointerId === pointer && finish('release'), options);
  addEventListener('pointercancel', ({ pointerId }) => pointerId === pointer && finish('lost'), options);
  addEventListener('keydown', ({ key }) => key === 'Escape' && finish('escape'), options);
  // The release may go to another window.
  addEventListener('blur', () => finish('release'), { signal: listening.signal });
  workspace.gesture.setState({ moving: true });
  return () => finish('lost');
}
