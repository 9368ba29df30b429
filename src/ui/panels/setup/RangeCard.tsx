import { type ReactNode, useCallback } from 'react';
import { shareOf } from '../../../analysis/statistics.ts';
import { choiceTexts, formatNumber } from '../../../core/format.ts';
import { clamp } from '../../../core/maths.ts';
import { isRange, type Parameter, type Side } from '../../../core/space/parameter.ts';
import type { RangeSketch } from '../../../explain/range-sketches.ts';
import { Button } from '../../controls/buttons.tsx';
import { useViewState, useWorkspace } from '../../state/hooks.ts';
import { type Answer, useLatest } from '../../state/use-latest.ts';
import { useDecision } from '../decision-context.tsx';
import { conditionTexts } from '../editors/conversions.ts';

/** The small pictures of the decision on show, by parameter. */
export function useRangeSketches(): Answer<Record<string, RangeSketch>> {
  const workspace = useWorkspace();
  const shown = useDecision().data;
  const [sampler] = useViewState('whatIf');
  const ask = useCallback(async () => {
    if (!shown) return {};
    const { number: cursor, form, space } = shown.scene;
    return workspace.workers.map.about(shown.experiment, (api) =>
      api.rangeSketches({ cursor, sampler, form, space }),
    );
  }, [shown, sampler]);
  return useLatest(ask);
}

/** In a square of side 1, from the top left. `shift` puts l's bars beside g's. */
function outline({ places, bars }: RangeSketch, heights: number[], top: number, shift?: number): string {
  const y = (index: number): string => (1 - heights[index] / top).toFixed(3);
  if (!bars) return `M0 1${places.map((x, index) => `L${x.toFixed(3)} ${y(index)}`).join('')}L1 1`;
  const width = (shift === undefined ? 0.8 : 0.36) / places.length;
  const left = (x: number): number => x + (shift ?? -0.5) * width;
  return places.map((x, index) => `M${left(x).toFixed(3)} 1V${y(index)}h${width.toFixed(3)}V1`).join('');
}

export interface RangeLook {
  name: string;
  parameter: Parameter;
  sketch?: RangeSketch;
  /** The range before this step. */
  before?: Parameter;
  /** The bound that the best trials press on. */
  pressed?: Side;
}

const percent = (share: number): string => `${100 * clamp(share, 0, 1)}%`;

/** The stretches of a range that the one before it lacked. */
function NewGround({ parameter, before }: Pick<RangeLook, 'parameter' | 'before'>): ReactNode {
  if (!isRange(parameter) || !isRange(before)) return null;
  const [low, high] = [before.low, before.high].map((bound) => shareOf(parameter, bound));
  return (
    <>
      {low > 0 && <span className="new-ground" style={{ left: 0, width: percent(low) }} />}
      {high < 1 && <span className="new-ground" style={{ right: 0, width: percent(1 - high) }} />}
    </>
  );
}

export function RangePicture({ parameter, sketch, before, pressed }: RangeLook): ReactNode {
  const layers = Object.entries(sketch?.heights ?? {});
  const top = Math.max(...layers.flatMap(([, heights]) => heights)) || 1;
  return (
    <span className="range-picture" data-pressed={pressed} data-walls={isRange(parameter)} aria-hidden="true">
      <NewGround parameter={parameter} before={before} />
      <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
        {sketch &&
          layers.map(([layer, heights], index) => (
            <path
              key={layer}
              className={layer}
              d={outline(sketch, heights, top, layers.length > 1 ? -index : undefined)}
            />
          ))}
      </svg>
      {sketch?.best !== undefined && <span className="range-best" style={{ left: percent(sketch.best) }} />}
    </span>
  );
}

function RangeWords({ parameter, pressed }: RangeLook): ReactNode {
  if (!isRange(parameter)) return choiceTexts(parameter.choices.slice(0, 8)).join(', ');
  const bound = (side: Side): ReactNode =>
    side === pressed ? <strong>{formatNumber(parameter[side])}</strong> : formatNumber(parameter[side]);
  return (
    <>
      {bound('low')} to {bound('high')}
      {parameter.log && ' log'}
    </>
  );
}

/** Long names often differ only at the end, so it is the middle that gives way. */
const KEPT_END = 5;

/** A range that the main plot is not about. Pressing it makes it the one. */
export function RangeCard({ onChoose, ...look }: RangeLook & { onChoose(): void }): ReactNode {
  const { name, pressed } = look;
  const warning = pressed && `The best trials press on its ${pressed === 'low' ? 'lower' : 'upper'} bound.`;
  return (
    <Button
      className="range-card"
      data-range={name}
      aria-label={name}
      aria-description={warning}
      title={warning ?? name}
      onClick={onChoose}
    >
      <span className="range-name">
        <span className="parameter-name">{name.slice(0, -KEPT_END)}</span>
        {name.slice(-KEPT_END)}
      </span>
      <span className="range-words note">
        <RangeWords {...look} />
        {conditionTexts(look.parameter).map((text) => `; ${text}`)}
      </span>
      <RangePicture {...look} />
    </Button>
  );
}
