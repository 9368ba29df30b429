import { useEffect, useState } from 'react';
import { messageOf } from '../../../core/errors.ts';
import type { Experiment } from '../../../experiment/experiment.ts';
import type { Place } from '../../../experiment/place.ts';
import type { WrittenLink } from '../../../formats/link/write.ts';
import { askForLink, linkWorker } from '../../state/workers/link.ts';

interface LinkState {
  link?: WrittenLink;
  problem?: string;
  /** While a long study is replayed to see which trials the link can leave out. */
  checked?: number;
}

export function useLink(experiment: Experiment, place: Place): LinkState {
  const [state, setState] = useState<LinkState>({});
  useEffect(() => {
    let wanted = true;
    const ask = async (): Promise<void> => {
      const answer = await askForLink(experiment, place);
      if (!wanted) return;
      if (typeof answer === 'object') return setState({ link: answer });
      setState({ checked: answer });
      return ask();
    };
    ask().catch((error) => setState({ problem: messageOf(error) }));
    return () => {
      wanted = false;
      linkWorker.release();
    };
  }, [experiment, place]);
  return state;
}
