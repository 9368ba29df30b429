import { type ReactNode, useDeferredValue, useMemo, useState } from 'react';
import type { Trial } from '../../../../core/study/trial.ts';
import { type Figure, withSelected } from '../../../../drawing/plot/figure.ts';
import type { Palette } from '../../../../drawing/plot/palette.ts';
import { Explained } from '../../../controls/Explained.tsx';
import { Plot, usePalette } from '../../../plot/Plot.tsx';
import { useInView } from '../../../plot/use-drawing.ts';
import { useDoc, usePointer } from '../../../state/hooks.ts';

export type Draw = (palette: Palette) => Figure;

interface LazyPlotProps {
  name: string;
  /** Any CSS height. */
  height: string;
  /** Wrap it in `useCallback`: the figure is worked out again whenever it changes. Undefined keeps its room. */
  draw: Draw | undefined;
  /** A narrower screen scrolls sideways. */
  minWidth?: number;
  /** For lines, where the ring that other plots draw would light only one point. */
  marksPointed?: boolean;
}

/** A plot that does no work while it is off the screen: it keeps what it last showed. */
export function LazyPlot({ name, height, draw, minWidth, marksPointed = false }: LazyPlotProps): ReactNode {
  const [element, setElement] = useState<HTMLElement | null>(null);
  const inView = useInView(element, 150);
  const palette = usePalette();
  const pointed = usePointer(({ trial }) => (marksPointed ? trial : undefined));
  const marked = useDoc(({ experiment, viewState }) => experiment.trials[pointed ?? viewState.trial ?? -1]);
  const [shown, setShown] = useState<{ draw?: Draw; marked?: Trial }>();
  if (inView && (shown?.draw !== draw || shown?.marked !== marked)) setShown({ draw, marked });

  // Deferred, so that React can answer a click between one large figure and the next.
  const latest = useDeferredValue(shown?.draw);
  const trial = shown?.marked;
  const base = useMemo(() => latest?.(palette), [latest, palette]);
  const figure = useMemo(() => base && withSelected(base, trial), [base, trial]);
  return (
    <figure
      ref={setElement}
      className="study-plot"
      data-figure={name}
      aria-busy={inView !== false && latest !== draw}
    >
      <div className={minWidth ? 'scroll' : undefined}>
        <div style={{ minWidth, height }}>
          {figure && <Plot name={name} figure={figure} height={height} />}
        </div>
      </div>
      {base?.caption && (
        <figcaption className="note">
          <Explained text={base.caption} />
        </figcaption>
      )}
    </figure>
  );
}
