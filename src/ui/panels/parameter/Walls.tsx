import { MoveHorizontal, MoveVertical } from 'lucide-react';
import {
  type CSSProperties,
  type KeyboardEvent,
  type PointerEvent,
  type ReactNode,
  useEffect,
  useRef,
  useState,
} from 'react';
import type { Axis } from '../../../analysis/axis.ts';
import { shareOf, valueAt } from '../../../analysis/statistics.ts';
import { formatNumber } from '../../../core/format.ts';
import { clamp } from '../../../core/maths.ts';
import { own } from '../../../core/records.ts';
import type { NumericParameter, Side } from '../../../core/space/parameter.ts';
import type { StepChange } from '../../../experiment/edits.ts';
import { MARGIN } from '../../../explain/figure-parts.ts';
import type { DecisionFacts, Scene } from '../../../explain/scene.ts';
import { stepInView } from '../../../workspace/documents.ts';
import { CLICK_SLOP } from '../../plot/geometry.ts';
import { beginGesture } from '../../state/gesture.ts';
import { useMoving, useViewed, useViewState, useWorkspace } from '../../state/hooks.ts';
import { editStep, previewStep } from '../actions.ts';
import { movedBound, nudgedBound } from './move-bound.ts';
import type { SteadyAxis } from './use-steady-axis.ts';

interface WallsProps {
  axis: Axis;
  parameter: NumericParameter;
  /** The side that the best trials press against, which invites a drag. */
  pressed?: Side;
  stopped?: Scene['stopped'];
  steady: SteadyAxis;
  /** The axis runs up the plot, as the second one of a map does. */
  up?: boolean;
  /** How far beyond its bound each wall is drawn, in the parameter's units. */
  outset?: number;
}

/** Beyond this share of the axis, the upper wall's grip turns inwards. */
const AT_EDGE = 0.88;

export const PRESSES = new Map([
  ['ArrowRight', 1],
  ['ArrowUp', 1],
  ['ArrowLeft', -1],
  ['ArrowDown', -1],
  ['PageUp', 5],
  ['PageDown', -5],
]);

interface Grab {
  pointer: number;
  /** Where the press was along the axis, and the axis's length, in pixels. */
  at: number;
  length: number;
  /** The range at the press, and as the drag has it. */
  from: NumericParameter;
  to?: NumericParameter;
  cancel(): void;
}

function Wall({ axis, parameter, side, steady, up, outset = 0 }: WallsProps & { side: Side }): ReactNode {
  const workspace = useWorkspace();
  const keys = useRef(Symbol('keys'));
  const grab = useRef<Grab>(undefined);
  const [dragged, setDragged] = useState<number>();
  const bound = dragged ?? parameter[side];
  const shareAt = (value: number): number => clamp(shareOf(axis, value), 0, 1);
  const share = shareAt(side === 'low' ? bound - outset : bound + outset);
  const along = ({ clientX, clientY }: PointerEvent): number => (up ? -clientY : clientX);
  useEffect(() => () => grab.current?.cancel(), []);

  const withRange =
    (range: NumericParameter): StepChange =>
    (step) => ({ ...step, space: { ...step.space, [axis.name]: range } });
  const start = (event: PointerEvent<HTMLElement>): void => {
    const { currentTarget, pointerId, button } = event;
    if (button !== 0 || workspace.gesture.getState().moving) return;
    currentTarget.setPointerCapture(pointerId);
    const cancel = beginGesture(workspace, pointerId, (ending) => {
      const to =
        ending === 'release' && grab.current?.to?.[side] !== parameter[side] ? grab.current?.to : undefined;
      grab.current = undefined;
      keys.current = Symbol('keys');
      if (to) editStep(workspace, withRange(to));
      setDragged(undefined);
      steady.letGo(to?.[side]);
    });
    const length = currentTarget.parentElement?.[up ? 'clientHeight' : 'clientWidth'] ?? 1;
    grab.current = { pointer: pointerId, at: along(event), length, from: parameter, cancel };
    steady.grab();
  };
  const drag = (event: PointerEvent): void => {
    if (grab.current?.pointer !== event.pointerId) return;
    const { at, length, from, to } = grab.current;
    // A click that trembles must not edit the range.
    if (!to && Math.abs(along(event) - at) <= CLICK_SLOP) return;
    const reached = clamp(shareAt(from[side]) + (along(event) - at) / length, 0, 1);
    const moved = movedBound(from, axis, side, valueAt(axis, reached));
    if (moved[side] === (to ?? from)[side]) return;
    // Back where it began, the release will edit nothing.
    if (moved[side] === from[side]) workspace.gesture.setState({ preview: undefined });
    else if (!previewStep(workspace, withRange(moved))) return;
    grab.current.to = moved;
    setDragged(moved[side]);
  };
  const press = (event: KeyboardEvent): void => {
    const presses = PRESSES.get(event.key);
    if (presses === undefined || grab.current) return;
    event.preventDefault();
    const moved = nudgedBound(parameter, axis, side, event.shiftKey ? 5 * presses : presses);
    if (moved[side] !== bound) editStep(workspace, withRange(moved), { gesture: keys.current });
  };

  return (
    <div
      className={`wall wall-${side} ${share > AT_EDGE ? 'wall-at-edge' : ''}`}
      style={{ [up ? 'bottom' : 'left']: `${100 * share}%` }}
      role="slider"
      tabIndex={0}
      aria-label={`${side === 'low' ? 'Lower' : 'Upper'} wall of ${axis.name}`}
      aria-orientation={up ? 'vertical' : undefined}
      aria-valuenow={bound}
      aria-valuemin={side === 'low' ? axis.low : parameter.low}
      aria-valuemax={side === 'low' ? parameter.high : axis.high}
      onPointerDown={start}
      onPointerMove={drag}
      onKeyDown={press}
    >
      <span className="wall-grip">
        {up ? <MoveVertical size={13} /> : <MoveHorizontal size={13} />}
        {formatNumber(bound, 7)}
      </span>
    </div>
  );
}

/** Beside a wall's grip, above the data: an invitation to drag it, or the reason that it stays. */
function Hint({ axis, parameter, pressed, stopped, steady, up, outset = 0 }: WallsProps): ReactNode {
  const side = stopped?.side ?? pressed;
  if (!side || steady.pulled) return null;
  const [low, high] = [parameter.low - outset, parameter.high + outset].map((bound) =>
    clamp(shareOf(axis, bound), 0, 1),
  );
  const outside = side === 'high' ? [high, 1] : [0, low];
  // The invitation is short enough for little room, and points into it.
  const isOutside = outside[1] - outside[0] - (1 - AT_EDGE) > (stopped ? high - low : 0.25);
  const [from, to] = isOutside ? outside : [low, high];
  const drag =
    side === 'high' ? `Drag\u00a0it\u00a0${up ? '↑' : '→'}` : `${up ? '↓' : '←'}\u00a0Drag\u00a0it`;
  const grip = `${formatNumber(parameter[side], 7).length + 5}ch`;
  const [edge, isIndented] = [
    isOutside === (side === 'high') ? 'Left' : 'Right',
    isOutside || (side === 'high' && high > AT_EDGE),
  ];
  const place = up
    ? { [side === 'high' ? 'bottom' : 'top']: `${100 * (side === 'high' ? high : 1 - low)}%` }
    : {
        left: `${100 * from}%`,
        right: `${100 * (1 - to)}%`,
        [`padding${edge}`]: isIndented ? grip : undefined,
      };
  return (
    <p className={`wall-hint wall-hint-${edge.toLowerCase()}`} style={place}>
      <span>
        <span className="wall-cause">
          {stopped ? 'Widening stops here: ' : 'The best trials press against this wall. '}
        </span>
        {stopped ? stopped.reason : <strong className="text-fresh">{drag}</strong>}
      </span>
    </p>
  );
}

/** The range along a plot's axis, if it has walls that can be moved. */
export function useWallRange(
  { axis, pulled }: SteadyAxis,
  scene?: DecisionFacts,
): NumericParameter | undefined {
  const [embed] = useViewState('embed');
  // Walls follow a scrub from step to step. One that is dragged keeps its own place.
  const step = useViewed(stepInView, !pulled);
  if (embed || !scene || !axis || axis.choices) return undefined;
  // The handles follow the store, which is ahead of the scene after an edit; only `around` needs working out.
  const declared = own(step.space, axis.name);
  const range =
    declared?.type !== 'categorical' && declared?.around !== undefined
      ? own(scene.space, axis.name)
      : declared;
  return range?.type === 'categorical' ? undefined : range;
}

/** Handles on the bounds. They lie over the plot, because a dragged Plotly shape reports nothing until release. */
export function Walls(props: WallsProps): ReactNode {
  const { pulled } = props.steady;
  const { up } = props;
  const moving = useMoving();
  return (
    <div
      className={['walls', up && 'walls-up', !moving && !pulled && 'walls-gliding', pulled && 'walls-pulled']
        .filter(Boolean)
        .join(' ')}
      style={
        { inset: 'var(--plot-inset)', ...(!up && { top: 0 }), '--top': `${MARGIN.t}px` } as CSSProperties
      }
    >
      <Wall {...props} side="low" />
      <Wall {...props} side="high" />
      <Hint {...props} />
    </div>
  );
}
