import { useState } from 'react';
import type { Axis } from '../../../analysis/axis.ts';
import { shareOf } from '../../../analysis/statistics.ts';
import type { Experiment } from '../../../experiment/experiment.ts';
import { useDoc, useWorkspace } from '../../state/hooks.ts';

/** A wall that is let go within this share of an end needs more room. */
const EDGE = 0.03;

interface HeldAxis {
  axis: Axis;
  /** What the drag left. The axis is held for as long as that is open. */
  after?: Experiment;
  caughtUp?: boolean;
  /** The wall was left at an end of the axis. */
  isCramped?: boolean;
}

export interface SteadyAxis {
  axis?: Axis;
  /** A wall is being dragged, or the scene has yet to catch up with where it was left. */
  pulled: boolean;
  grab(): void;
  /** `at` is where the wall now is, if it has moved. */
  letGo(at?: number): void;
}

/** The axis holds still under a dragged wall, and after it. It makes room for a wall that is left at its end. */
export function useSteadyAxis(own: Axis | undefined, stale: boolean): SteadyAxis {
  const workspace = useWorkspace();
  const [held, setHeld] = useState<HeldAxis>();
  const isLeft = useDoc(({ experiment }) => held?.after !== undefined && held.after !== experiment);
  if (held && (held.axis.name !== own?.name || ((isLeft || held.isCramped) && !stale))) setHeld(undefined);
  else if (held?.after && !held.caughtUp && !stale) setHeld({ ...held, caughtUp: true });
  const axis = held?.axis ?? own;

  return {
    axis,
    pulled: held !== undefined && !held.caughtUp,
    grab: () => setHeld(axis && { axis }),
    letGo(at) {
      const after = workspace.doc.getState().experiment;
      setHeld((now) => {
        const isCramped = now && at !== undefined && Math.abs(shareOf(now.axis.line, at) - 0.5) > 0.5 - EDGE;
        return now && { axis: now.axis, after, isCramped };
      });
    },
  };
}
