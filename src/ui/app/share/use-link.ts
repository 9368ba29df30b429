import { useEffect, useState } from 'react';
import { messageOf } from '../../../core/errors.ts';
import type { Experiment } from '../../../experiment/experiment.ts';
import type { Place } from '../../../experiment/place.ts';
import type { LinkProgress } from '../../../worker/link.worker.ts';
import { useWorkspace } from '../../state/hooks.ts';

type LinkState = LinkProgress & { problem?: string };

/** Without an experiment, the last answer stays. */
export function useLink(experiment: Experiment | undefined, place: Place): LinkState {
  const workspace = useWorkspace();
  const [state, setState] = useState<LinkState>({});
  useEffect(() => {
    if (!experiment) return;
    let wanted = true;
    const ask = async (): Promise<void> => {
      const answer = await workspace.workers.link.about(experiment, (api) => api.link(place));
      if (!wanted) return;
      setState(answer);
      if (!answer.link) return ask();
    };
    ask().catch((error) => setState({ problem: messageOf(error) }));
    return () => {
      wanted = false;
    };
  }, [experiment, place]);
  return state;
}
