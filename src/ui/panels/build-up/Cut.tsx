import { MoveVertical } from 'lucide-react';
import { type KeyboardEvent, type PointerEvent, type ReactNode, useRef } from 'react';
import { clamp } from '../../../core/maths.ts';
import { isParzen } from '../../../core/samplers/options.ts';
import { goodCount } from '../../../core/samplers/tpe/settings.ts';
import type { Figure } from '../../../drawing/plot/figure.ts';
import { cutHeight, topScale } from '../../../explain/parzen/figure-cut.ts';
import type { ParzenScene } from '../../../explain/parzen/form.ts';
import { setViewState, stepInView } from '../../../workspace/documents.ts';
import { CLICK_SLOP } from '../../plot/geometry.ts';
import { beginGesture } from '../../state/gesture.ts';
import { useWorkspace } from '../../state/hooks.ts';
import type { FormProps } from '../forms/form-panels.tsx';
import { tryOut, withGoodCount } from './moves.ts';

const PRESSES = new Map([
  ['ArrowUp', 1],
  ['ArrowRight', 1],
  ['ArrowDown', -1],
  ['ArrowLeft', -1],
]);

/** A handle on the figure's cut. Moving it is a what-if on γ. */
export function Cut({ study, scene, figure }: FormProps<ParzenScene> & { figure: Figure }): ReactNode {
  const workspace = useWorkspace();
  const grab = useRef<{ y: number; from: number; pixels: number; heights: number[]; moved?: boolean }>(
    undefined,
  );
  const height = figure.layout.shapes?.find(({ name }) => name === 'cut')?.y0;
  const { tpe } = scene;
  if (typeof height !== 'number') return null;
  const [count, ranked] = [tpe.below.length, tpe.ranked.length];

  // The store is ahead of the scene while keys repeat.
  const change = (to: (count: number) => number): void => {
    const state = workspace.doc.getState();
    const { sampler } = stepInView(state);
    const tried = state.viewState.whatIf ?? sampler;
    if (!isParzen(sampler) || !isParzen(tried)) return;
    const wanted = clamp(to(goodCount(tried, ranked)), 1, ranked);
    tryOut(workspace, withGoodCount(tried, sampler, wanted, ranked));
  };
  const start = (event: PointerEvent<HTMLElement>): void => {
    const { currentTarget, pointerId, clientY: y } = event;
    event.stopPropagation();
    if (event.button !== 0 || workspace.gesture.getState().moving) return;
    currentTarget.setPointerCapture(pointerId);
    const { whatIf } = workspace.doc.getState().viewState;
    beginGesture(workspace, pointerId, (ending) => {
      grab.current = undefined;
      if (ending === 'escape') setViewState(workspace, { whatIf });
    });
    const scale = topScale(study, scene);
    const heights = tpe.ranked.map((_, index) => cutHeight(study, scene, scale, index + 1) ?? Infinity);
    grab.current = { y, from: height, pixels: currentTarget.parentElement?.clientHeight ?? 1, heights };
  };
  const drag = ({ clientY }: PointerEvent): void => {
    if (!grab.current) return;
    const { y, from, pixels, heights } = grab.current;
    grab.current.moved ||= Math.abs(clientY - y) > CLICK_SLOP;
    const distance = (index: number): number => Math.abs(heights[index] - from - (y - clientY) / pixels);
    const nearest = heights.reduce((best, _, index) => (distance(index) < distance(best) ? index : best), 0);
    if (grab.current.moved) change(() => nearest + 1);
  };
  const press = (event: KeyboardEvent): void => {
    const presses = PRESSES.get(event.key);
    if (presses === undefined) return;
    event.preventDefault();
    // Up and down follow the line, and the good trials are at the top when maximising.
    const isFlipped = study.directions[0] === 'maximize' && /Up|Down/.test(event.key);
    change((now) => now + (isFlipped ? -presses : presses));
  };

  return (
    <div className="over-rows">
      <div
        className="cut-grip"
        style={{ bottom: `${100 * height}%` }}
        role="slider"
        tabIndex={0}
        title="The cut between the good trials and the rest. Drag it to try another γ."
        aria-label="The cut"
        aria-orientation="vertical"
        aria-valuenow={count}
        aria-valuemin={1}
        aria-valuemax={ranked}
        aria-valuetext={`${count} of ${ranked} are good`}
        onPointerDown={start}
        onPointerMove={drag}
        onKeyDown={press}
      >
        <MoveVertical size={18} />
      </div>
    </div>
  );
}
