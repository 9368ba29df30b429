import { useEffect, useRef, useState } from 'react';
import { messageOf } from '../../core/errors.ts';
import { Killed } from '../../workspace/bridge.ts';
import { useWorkspace } from './hooks.ts';

export interface Answer<T> {
  /** The newest good answer; it stays while a newer one is on its way. */
  data?: T;
  error?: string;
  /** Whether `data` or `error` answers an older question. */
  stale: boolean;
}

type Question<T> = (() => Promise<T>) | undefined;

/**
 * Asks whenever `ask` changes (wrap it in `useCallback`), one question at a time. Questions that are overtaken
 * while they wait are never asked, so a drag or a scrub computes only its latest position.
 */
export function useLatest<T>(ask: Question<T>): Answer<T> {
  const workspace = useWorkspace();
  const [answer, setAnswer] = useState<{ data?: T; error?: string; question?: Question<T> }>({});
  const asking = useRef<{ wanted: Question<T>; busy: boolean; shown?: Promise<unknown> }>({
    wanted: undefined,
    busy: false,
  });

  useEffect(() => {
    const state = asking.current;
    state.wanted = ask;
    const work = async (): Promise<void> => {
      state.busy = true;
      for (let question = state.wanted; question; question = state.wanted) {
        const asked = question;
        state.wanted = undefined;
        try {
          const data = await asked();
          // In a gesture each answer gets a frame. Of two in one frame, the first would be painted and never seen.
          await state.shown;
          setAnswer({ data, question: asked });
          state.shown = workspace.gesture.getState().moving ? new Promise(requestAnimationFrame) : undefined;
        } catch (error) {
          if (!state.wanted && !(error instanceof Killed))
            setAnswer(({ data }) => ({ data, error: messageOf(error), question: asked }));
        }
      }
      state.busy = false;
    };
    if (!state.busy) void work();
    return () => {
      state.wanted = undefined;
    };
  }, [ask]);

  return { data: answer.data, error: answer.error, stale: answer.question !== ask };
}
