import pLimit from 'p-limit';
import type { PlotlyHTMLElement } from 'plotly.js';
import { useEffect, useLayoutEffect, useRef, useState } from 'react';
import { useErrorBoundary } from 'react-error-boundary';
import type { Figure, Size } from '../../drawing/plot/figure.ts';
import type { Palette } from '../../drawing/plot/palette.ts';
import { draw, firstPlotDrawn, plotly } from './draw.ts';
import type { PlotlyDrawing } from './motion/paint.ts';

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

let motion: typeof import('./motion/paint.ts') | undefined;

// Until it has come, or if it never does, Plotly draws gestures too.
firstPlotDrawn
  .then(async () => {
    motion = await import('./motion/paint.ts');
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

/** Like Plotly's element, the canvas has the `data` and `layout` that it shows, or is on its way to. */
function show(canvas: HTMLCanvasElement, figure: Figure | undefined): void {
  Object.assign(canvas, { data: figure?.data, layout: figure?.layout });
  canvas.toggleAttribute('hidden', !figure);
}

type Drawn = PlotlyDrawing & { plot: PlotlyHTMLElement };

/** As long as `--ease`, with which the handles over a plot move. */
const GLIDE_MS = 320;

/** Calls `frame` with shares of the way, which slow down towards 1, for as long as it returns true. */
async function eased(frame: (share: number) => boolean): Promise<void> {
  const start = performance.now();
  for (let time = 0; time < 1 && frame(1 - (1 - time) ** 3); time = (performance.now() - start) / GLIDE_MS)
    await new Promise(requestAnimationFrame);
}

const wantsMotion = (): boolean =>
  !document.hidden && !matchMedia('(prefers-reduced-motion: reduce)').matches;

interface DrawingOptions {
  figure: Figure | undefined;
  size: Size | undefined;
  palette: Palette;
  main: boolean;
  /** A gesture is under way. The figure is painted on the canvas, which covers Plotly's drawing until that catches up. */
  moving: boolean;
  /** Outside a gesture, the picture moves from each figure to the next. */
  glides: boolean;
}

/** Keeps the newest figure on show, skipping those that are overtaken. Returns what Plotly has drawn. */
export function useDrawing(
  element: HTMLElement | null,
  canvas: HTMLCanvasElement | null,
  { figure, size, palette, main, moving, glides }: DrawingOptions,
): { drawn?: Drawn; gliding: boolean; hasNoRoom: boolean } {
  const isHidden = useInView(element) === false;
  const waits = isHidden && moving;
  const [gliding, setGliding] = useState(false);
  const { showBoundary } = useErrorBoundary();
  const [drawn, setDrawn] = useState<Drawn>();
  const last = useRef<{ drawn?: Drawn; at: number; cost: number }>({ at: 0, cost: 0 });
  /** What the eye last saw, which may be halfway between two figures. */
  const seen = useRef<Figure>(undefined);

  useLayoutEffect(() => {
    element?.toggleAttribute('data-waiting', waits);
    if (!element || !canvas || !figure || !size || waits) return;
    const [resting, from] = [last.current.drawn, seen.current];
    const paint = (picture: Figure): boolean => {
      const { drawn: frame } = last.current;
      if (frame?.palette !== palette || frame.size !== size || !motion?.paint(canvas, picture, frame))
        return false;
      seen.current = picture;
      show(canvas, figure);
      return true;
    };
    const uncover = (): void => {
      seen.current = figure;
      show(canvas, undefined);
    };
    if (moving && paint(figure)) return;
    const way =
      glides &&
      !moving &&
      !isHidden &&
      from &&
      motion?.isPaintable(figure) &&
      motion.canGlide(from, figure) &&
      wantsMotion() &&
      paint(from)
        ? motion.between(from, figure, palette.ink)
        : undefined;
    if (!way && resting?.figure === figure && resting.palette === palette && resting.size === size)
      return uncover();

    let overtaken = false;
    const redraw = async (): Promise<void> => {
      await plotly;
      if (overtaken) return;
      const start = performance.now();
      const done = { plot: await draw(element, figure, palette, size), figure, palette, size };
      last.current = { drawn: done, at: performance.now(), cost: performance.now() - start };
      if (!way) uncover();
      setDrawn(done);
    };
    const glide = async (pictureAt: (share: number) => Figure): Promise<void> => {
      // Only Plotly lays out other rows or margins, which it does under the old picture.
      if (resting && !motion?.isSameFrame(figure, resting.figure)) await redraw();
      await eased((share) => !overtaken && paint(pictureAt(share)));
      if (last.current.drawn?.figure !== figure) await redraw();
      if (overtaken) return;
      uncover();
      setGliding(false);
    };
    setGliding(way !== undefined);
    const rest = last.current.at + last.current.cost * REST - performance.now();
    // The main plot waits for no other, but making its figure has already taken some of this task.
    const timer = setTimeout(
      () => (way ? glide(way) : main ? redraw() : inTurn(redraw)).catch(showBoundary),
      main || way ? 0 : rest,
    );
    return () => {
      overtaken = true;
      clearTimeout(timer);
      setGliding(false);
    };
  }, [element, canvas, figure, palette, size, moving, glides, isHidden, waits, main, showBoundary]);

  useEffect(
    () => () => {
      if (element) void plotly.then((Plotly) => Plotly.purge(element));
    },
    [element],
  );
  // A plot that a narrow layout leaves out is never drawn, so nothing should wait for it.
  return { drawn, gliding, hasNoRoom: isHidden && !size };
}
