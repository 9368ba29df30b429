import pLimit from 'p-limit';
import type { PlotlyHTMLElement } from 'plotly.js';
import { useEffect, useLayoutEffect, useRef, useState } from 'react';
import { useErrorBoundary } from 'react-error-boundary';
import type { Figure, Size } from '../../drawing/plot/figure.ts';
import type { Palette } from '../../drawing/plot/palette.ts';
import { draw, firstPlotDrawn, plotly } from './draw.ts';
import type { paint as Paint, PlotlyDrawing } from './motion/paint.ts';

/** Whether the element is on the screen, or within `margin` pixels of it. Undefined until the browser has said. */
export function useInView(element: HTMLElement | null, margin = 0): boolean | undefined {
  const [inView, setInView] = useState<boolean>();
  useEffect(() => {
    if (!element) return;
    const observer = new IntersectionObserver((entries) => setInView(entries.at(-1)?.isIntersecting), {
      rootMargin: `${margin}px`,
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, [element, margin]);
  return inView;
}

// After a drawing, a side plot rests this many times as long as it took, which leaves the page time to answer.
const REST = 2;

/** Each plot draws in a task of its own, so that several together never make one long one. */
const oneAtATime = pLimit(1);

const inTurn = (job: () => Promise<void>): Promise<void> =>
  oneAtATime(() => new Promise((resolve) => setTimeout(resolve)).then(job));

let paint: typeof Paint | undefined;

// Until it has come, or if it never does, Plotly draws gestures too.
firstPlotDrawn
  .then(async () => {
    ({ paint } = await import('./motion/paint.ts'));
  })
  .catch(() => undefined);

/** Undefined while the element is hidden. Reading the size at each drawing would force a layout. */
export function useSize(element: HTMLElement | null): Size | undefined {
  const [size, setSize] = useState<Size>();
  useEffect(() => {
    if (!element) return;
    const observer = new ResizeObserver(([{ contentRect }]) => {
      const { width, height } = contentRect;
      setSize(width > 0 ? { width, height } : undefined);
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, [element]);
  return size;
}

/** Like Plotly's element, the canvas has the `data` and `layout` that it shows. */
function show(canvas: HTMLCanvasElement, figure: Figure | undefined): void {
  Object.assign(canvas, { data: figure?.data, layout: figure?.layout });
  canvas.toggleAttribute('hidden', !figure);
}

type Drawn = PlotlyDrawing & { plot: PlotlyHTMLElement };

interface DrawingOptions {
  figure: Figure | undefined;
  size: Size | undefined;
  palette: Palette;
  main: boolean;
  /** A gesture is under way. The figure is painted on the canvas, which covers Plotly's drawing until that catches up. */
  moving: boolean;
}

/** Keeps the newest figure on show, skipping those that are overtaken. Returns what Plotly has drawn. */
export function useDrawing(
  element: HTMLElement | null,
  canvas: HTMLCanvasElement | null,
  { figure, size, palette, main, moving }: DrawingOptions,
): Drawn | undefined {
  const waits = useInView(element) === false && moving;
  const { showBoundary } = useErrorBoundary();
  const [drawn, setDrawn] = useState<Drawn>();
  const last = useRef<{ drawn?: Drawn; at: number; cost: number }>({ at: 0, cost: 0 });

  useLayoutEffect(() => {
    element?.toggleAttribute('data-waiting', waits);
    if (!element || !canvas || !figure || !size || waits) return;
    const resting = last.current.drawn;
    if (resting?.palette === palette && resting.size === size) {
      if (moving && paint?.(canvas, figure, resting)) return show(canvas, figure);
      if (resting.figure === figure) return show(canvas, undefined);
    }
    let overtaken = false;
    const redraw = async (): Promise<void> => {
      await plotly;
      if (overtaken) return;
      const start = performance.now();
      const done = { plot: await draw(element, figure, palette, size), figure, palette, size };
      last.current = { drawn: done, at: performance.now(), cost: performance.now() - start };
      show(canvas, undefined);
      setDrawn(done);
    };
    const rest = last.current.at + last.current.cost * REST - performance.now();
    // The main plot waits for no other, but making its figure has already taken some of this task.
    const timer = setTimeout(() => (main ? redraw() : inTurn(redraw)).catch(showBoundary), main ? 0 : rest);
    return () => {
      overtaken = true;
      clearTimeout(timer);
    };
  }, [element, canvas, figure, palette, size, moving, waits, main, showBoundary]);

  useEffect(
    () => () => {
      if (element) void plotly.then((Plotly) => Plotly.purge(element));
    },
    [element],
  );
  return drawn;
}
