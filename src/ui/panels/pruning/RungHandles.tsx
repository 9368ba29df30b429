import { MoveHorizontal } from 'lucide-react';
import {
  type CSSProperties,
  type KeyboardEvent,
  type PointerEvent,
  type ReactNode,
  useEffect,
  useRef,
} from 'react';
import { clamp } from '../../../core/maths.ts';
import type { PrunerOptions } from '../../../core/pruners/registry.ts';
import { MARGIN } from '../../../explain/figure-parts.ts';
import { epochAxis } from '../../../explain/pruning/figure.ts';
import type { PruningScene } from '../../../explain/pruning/scene.ts';
import { CLICK_SLOP } from '../../plot/geometry.ts';
import { beginGesture } from '../../state/gesture.ts';
import { useWorkspace } from '../../state/hooks.ts';
import { PRESSES } from '../parameter/Walls.tsx';

const MOST_FACTOR = 10;

interface HandleProps {
  label: string;
  /** What its grip says before the value. */
  prefix: string;
  value: number;
  range: [least: number, most: number];
  /** How many epochs each unit of the value stands for. */
  unit: number;
  /** Its grip lies to the left of it, where there is room, to be clear of the next. */
  leansLeft?: boolean;
  scene: PruningScene;
  onChange(value: number): void;
}

function Handle({ label, prefix, value, range, unit, leansLeft, scene, onChange }: HandleProps): ReactNode {
  const workspace = useWorkspace();
  const grab = useRef<{ pointer: number; at: number; share: number; moved?: true; cancel(): void }>(
    undefined,
  );
  useEffect(() => () => grab.current?.cancel(), []);
  const { shareOf, epochAt } = epochAxis(scene);
  const share = shareOf(value * unit);
  const moveTo = (wanted: number): void => {
    const next = clamp(Math.round(wanted), ...range);
    if (next !== value) onChange(next);
  };
  const start = ({ currentTarget, pointerId, button, clientX }: PointerEvent<HTMLElement>): void => {
    if (button !== 0 || workspace.gesture.getState().moving) return;
    currentTarget.setPointerCapture(pointerId);
    const cancel = beginGesture(workspace, pointerId, (ending) => {
      grab.current = undefined;
      if (ending === 'escape') onChange(value);
    });
    grab.current = { pointer: pointerId, at: clientX, share, cancel };
  };
  const drag = ({ pointerId, clientX, currentTarget }: PointerEvent<HTMLElement>): void => {
    const from = grab.current;
    if (from?.pointer !== pointerId || (!from.moved && Math.abs(clientX - from.at) <= CLICK_SLOP)) return;
    from.moved = true;
    const length = currentTarget.parentElement?.clientWidth ?? 1;
    moveTo(epochAt(from.share + (clientX - from.at) / length) / unit);
  };
  const press = (event: KeyboardEvent): void => {
    const presses = PRESSES.get(event.key);
    if (presses === undefined) return;
    event.preventDefault();
    moveTo(value + presses);
  };
  return (
    <div
      className={`wall ${leansLeft ? 'wall-low' : 'wall-high'} ${share > 0.88 ? 'wall-at-edge' : ''}`}
      style={{ left: `${100 * share}%` }}
      role="slider"
      tabIndex={0}
      aria-label={label}
      aria-valuenow={value}
      aria-valuemin={range[0]}
      aria-valuemax={Math.max(range[1], value)}
      onPointerDown={start}
      onPointerMove={drag}
      onKeyDown={press}
    >
      <span className="wall-grip">
        <MoveHorizontal size={13} />
        {prefix} {value}
      </span>
    </div>
  );
}

interface RungHandlesProps {
  scene: PruningScene;
  /** Ahead of the scene's during a drag. */
  pruner: PrunerOptions;
  onChange(pruner: PrunerOptions): void;
}

/** The first rung and the second, which sets the reduction factor; or the end of the median pruner's warm-up. */
export function RungHandles({ scene, pruner, onChange }: RungHandlesProps): ReactNode {
  const last = Math.max(1, Math.floor(scene.span[1]));
  const style = { inset: 'var(--plot-inset)', top: 0, '--top': `${MARGIN.t}px` } as CSSProperties;
  return (
    <div className="walls rung-handles" style={style}>
      {pruner.kind === 'median' ? (
        <Handle
          label="Warm-up"
          prefix="warm-up"
          value={pruner.warmupSteps}
          range={[0, last]}
          unit={1}
          scene={scene}
          onChange={(warmupSteps) => onChange({ ...pruner, warmupSteps })}
        />
      ) : (
        <>
          <Handle
            label="First rung"
            prefix="rung"
            value={pruner.minResource}
            range={[1, Math.min(last, (pruner.kind === 'hyperband' && pruner.maxResource) || last)]}
            unit={1}
            leansLeft
            scene={scene}
            onChange={(minResource) => onChange({ ...pruner, minResource })}
          />
          <Handle
            label="Reduction factor"
            prefix="×"
            value={pruner.reductionFactor}
            range={[2, MOST_FACTOR]}
            unit={pruner.minResource}
            scene={scene}
            onChange={(reductionFactor) => onChange({ ...pruner, reductionFactor })}
          />
        </>
      )}
    </div>
  );
}
