import { useEffect, useState } from 'react';
import { messageOf } from '../../../core/errors.ts';
import type { Experiment } from '../../../experiment/experiment.ts';
import type { ViewState } from '../../../experiment/view-state.ts';
import type { LinkProgress } from '../../../worker/link.worker.ts';
import { useWorkspace } from '../../state/hooks.ts';

type LinkState = LinkProgress & { problem?: string };

type Picked = readonly string[] | 'all';

/** Without an experiment, the last answer stays. A link never outlasts the text attributes that were picked for it. */
export function useLink(experiment: Experiment | undefined, viewState: ViewState, picked: Picked): LinkState {
  const workspace = useWorkspace();
  const [state, setState] = useState<LinkState & { picked?: Picked }>({});
  useEffect(() => {
    if (!experiment) return;
    let wanted = true;
    const ask = async (): Promise<void> => {
      const answer = await workspace.workers.link.about(experiment, (api) => api.link(viewState, picked));
      if (!wanted) return;
      setState({ ...answer, picked });
      if (!answer.link) return ask();
    };
    ask().catch((error) => setState({ problem: messageOf(error), picked }));
    return () => {
      wanted = false;
    };
  }, [experiment, viewState, picked]);
  return state.picked === picked ? state : {};
}
