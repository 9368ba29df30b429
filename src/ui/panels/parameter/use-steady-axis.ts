import { useEffect, useMemo, useState } from 'react';
import type { Axis } from '../../../analysis/axis.ts';
import { shareOf, valueAt } from '../../../analysis/statistics.ts';
import type { Experiment } from '../../../experiment/experiment.ts';
import { useDoc, useWorkspace } from '../../state/hooks.ts';

const GLIDE_MS = 250;

/** A wall that is let go within this share of an end needs more room. */
const EDGE = 0.03;

interface HeldAxis {
  axis: Axis;
  /** What the drag left. The axis is held for as long as that is open. */
  after?: Experiment;
  caughtUp?: boolean;
  /** How far it has moved towards the scene's own axis, from 0 to 1. */
  glide?: number;
}

export interface SteadyAxis {
  axis?: Axis;
  /** A wall is being dragged, or the scene has yet to catch up with where it was left. */
  pulled: boolean;
  gliding: boolean;
  grab(): void;
  /** `at` is where the wall now is, if it has moved. */
  letGo(at?: number): void;
}

/** The axis holds still under a dragged wall, and after it. It glides to make room for a wall left at its end. */
export function useSteadyAxis(own: Axis | undefined, stale: boolean): SteadyAxis {
  const workspace = useWorkspace();
  const [held, setHeld] = useState<HeldAxis>();
  const isLeft = useDoc(({ experiment }) => held?.after !== undefined && held.after !== experiment);
  if (held && (held.axis.name !== own?.name || (isLeft && !stale))) setHeld(undefined);
  else if (held?.after && !held.caughtUp && !stale) setHeld({ ...held, caughtUp: true });
  const gliding = held?.glide !== undefined;

  useEffect(() => {
    if (!gliding || stale) return;
    const start = performance.now();
    const duration = matchMedia('(prefers-reduced-motion: reduce)').matches ? 0 : GLIDE_MS;
    let frame = requestAnimationFrame(function step() {
      const glide = (performance.now() - start) / duration;
      setHeld((now) => (now && glide < 1 ? { ...now, glide } : undefined));
      frame = requestAnimationFrame(step);
    });
    return () => cancelAnimationFrame(frame);
  }, [gliding, stale]);

  const axis = useMemo(() => {
    if (!held?.glide || !own) return held?.axis ?? own;
    const eased = 1 - (1 - held.glide) ** 2;
    const [low, high] = (['low', 'high'] as const).map((end) =>
      valueAt({ low: held.axis[end], high: own[end], log: own.log }, eased),
    );
    return { ...own, low, high };
  }, [held, own]);

  return {
    axis,
    pulled: held !== undefined && !held.caughtUp,
    gliding,
    grab: () => setHeld(axis && { axis }),
    letGo(at) {
      const after = workspace.doc.getState().experiment;
      setHeld((now) => {
        const isAtEdge = now && at !== undefined && Math.abs(shareOf(now.axis.line, at) - 0.5) > 0.5 - EDGE;
        return now && { axis: now.axis, after, glide: isAtEdge ? 0 : undefined };
      });
    },
  };
}
