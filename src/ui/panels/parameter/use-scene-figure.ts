import { useMemo } from 'react';
import type { Study } from '../../../core/study/study.ts';
import type { Figure } from '../../../drawing/plot/figure.ts';
import { withRanges } from '../../../drawing/plot/ranges.ts';
import { sceneFigure } from '../../../explain/figures.ts';
import type { DecisionScene } from '../../../explain/forms.ts';
import { usePalette } from '../../plot/Plot.tsx';

/** A decision along one parameter. */
export function useSceneFigure(study?: Study, scene?: DecisionScene, mostDots?: number): Figure | undefined {
  const palette = usePalette();
  return useMemo(
    () => study && scene && withRanges(sceneFigure(study, scene, palette, mostDots)),
    [study, scene, palette, mostDots],
  );
}
