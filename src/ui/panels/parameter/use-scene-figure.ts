import { useMemo } from 'react';
import type { Study } from '../../../core/study/study.ts';
import type { Figure } from '../../../drawing/plot/figure.ts';
import { withRanges } from '../../../drawing/plot/ranges.ts';
import type { DecisionScene } from '../../../explain/decision-scene.ts';
import { densitiesFigure } from '../../../explain/parzen/figure.ts';
import { usePalette } from '../../plot/Plot.tsx';
import { useLatest } from '../../state/use-latest.ts';

const loadGpFigure = () => import('../../../explain/gp/figure.ts');

/** A decision along one parameter. The picture of a Gaussian process is fetched when one is first shown. */
export function useSceneFigure(
  study: Study | undefined,
  scene: DecisionScene | undefined,
  mostDots?: number,
): { figure?: Figure; error?: string } {
  const palette = usePalette();
  const { data, error } = useLatest(scene?.gp && loadGpFigure);
  const draw = scene?.gp ? data?.gpFigure : densitiesFigure;
  const figure = useMemo(
    () => study && scene && draw && withRanges(draw(study, scene, palette, mostDots)),
    [draw, study, scene, palette, mostDots],
  );
  return { figure, error };
}
