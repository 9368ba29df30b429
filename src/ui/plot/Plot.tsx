import { Download } from 'lucide-react';
import type { PlotDatum, PlotlyHTMLElement } from 'plotly.js';
import {
  type CSSProperties,
  createContext,
  memo,
  type PointerEvent,
  type ReactNode,
  use,
  useEffect,
  useEffectEvent,
  useMemo,
  useRef,
  useState,
} from 'react';
import { type Figure, type LegendEntry, marginOf, TRIALS } from '../../drawing/plot/figure.ts';
import { withLabels } from '../../drawing/plot/labels.ts';
import { PALETTES, type Palette } from '../../drawing/plot/palette.ts';
import { withChoicesFitted } from '../../drawing/plot/text.ts';
import { isSame } from '../../experiment/compare.ts';
import { pointAt, selectTrial } from '../../workspace/documents.ts';
import { IconButton } from '../controls/buttons.tsx';
import { useExplain } from '../controls/Explained.tsx';
import { Menu, type MenuItem } from '../controls/Menu.tsx';
import { useMoving, usePointer, useWorkspace } from '../state/hooks.ts';
import { useTheme } from '../state/theme.ts';
import { plotly } from './draw.ts';
import { CLICK_SLOP, dataAt, dotsOf, type Point, trialAt } from './geometry.ts';
import { useDrawing, useSize } from './use-drawing.ts';
import './plot.css';

interface PlotProps {
  /** Names the exported file, and finds the plot in tests: `[data-plot="name"]`. */
  name: string;
  figure: Figure | undefined;
  /** Any CSS height. Without one the plot fills the room its panel has. */
  height?: number | string;
  /** The plot under the user's hand, which is drawn ahead of the others. */
  main?: boolean;
  /** Whether the picture moves from each figure to the next. By default the main plot does. */
  glides?: boolean;
  /** Its panel offers `saveItems` among other controls. */
  withoutSave?: boolean;
  /** A click on a point. By default a trial is selected. */
  onPick?(point: PlotDatum): void;
  /** A click anywhere between the axes, in data coordinates; points then cannot be picked. */
  onClickAt?(point: Point): void;
  /** Laid over the plot. A click on them still selects the trial beneath. */
  children?: ReactNode;
}

/** Restyles every plot inside it, as for a projector. */
export const FigureLook = createContext<((figure: Figure) => Figure) | undefined>(undefined);

export function usePalette(): Palette {
  return PALETTES[useTheme()];
}

function trialOf(point: PlotDatum | undefined): number | undefined {
  return point?.data.meta === TRIALS && typeof point.customdata === 'number' ? point.customdata : undefined;
}

function LitTrial({ plot }: { plot: PlotlyHTMLElement }): ReactNode {
  const trial = usePointer((pointer) => pointer.trial);
  if (trial === undefined) return null;
  return dotsOf(plot, (other) => other === trial).map(({ x, y }) => (
    <span key={`${x},${y}`} className="plot-ring" style={{ left: x, top: y }} />
  ));
}

interface OverlayProps {
  plot?: PlotlyHTMLElement;
  margin: ReturnType<typeof marginOf>;
  children: ReactNode;
}

/** What lies inside it finds the plot's axes by `inset: var(--plot-inset)`. */
function Overlay({ plot, margin: { l, r, t, b }, children }: OverlayProps): ReactNode {
  const workspace = useWorkspace();
  const pressed = useRef<Point & { trial?: number }>(undefined);
  const press = ({ clientX: x, clientY: y, button }: PointerEvent): void => {
    pressed.current = plot && button === 0 ? { x, y, trial: trialAt(plot, { x, y }) } : undefined;
  };
  const move = ({ clientX, clientY }: PointerEvent): void => {
    const from = pressed.current;
    if (from && Math.hypot(clientX - from.x, clientY - from.y) > CLICK_SLOP) pressed.current = undefined;
  };
  const release = (): void => {
    if (pressed.current?.trial !== undefined) selectTrial(workspace, pressed.current.trial);
    pressed.current = undefined;
  };
  return (
    <div
      style={{ '--plot-inset': `${t}px ${r}px ${b}px ${l}px` } as CSSProperties}
      onPointerDown={press}
      onPointerMove={move}
      onPointerUp={release}
    >
      {children}
    </div>
  );
}

/** For a menu. `find` gives the plot's element, whose `data-plot` names the file. */
export function saveItems(find: () => HTMLElement | null | undefined): MenuItem[] {
  return (['svg', 'png'] as const).map((format) => ({
    label: `Save as ${format.toUpperCase()}`,
    async run() {
      const plot = find();
      if (!plot) return;
      const size = { width: plot.clientWidth, height: plot.clientHeight, scale: format === 'png' ? 2 : 1 };
      await (await plotly).downloadImage(plot, { format, filename: String(plot.dataset.plot), ...size });
    },
  }));
}

const SaveMenu = memo(function SaveMenu({
  plot,
  name,
}: {
  plot: PlotlyHTMLElement;
  name: string;
}): ReactNode {
  return (
    <Menu
      trigger={
        <IconButton icon={Download} className="plot-save" label={`Save the ${name} plot as an image`} />
      }
      items={saveItems(() => plot)}
    />
  );
});

/** The one place where Plotly is mounted. */
export function Plot({
  name,
  figure: given,
  height,
  main = false,
  glides = main,
  withoutSave,
  onPick,
  onClickAt,
  children,
}: PlotProps): ReactNode {
  const workspace = useWorkspace();
  const [element, setElement] = useState<HTMLDivElement | null>(null);
  const look = use(FigureLook);
  const size = useSize(element);
  const figure = useMemo(
    () => (given && size ? withLabels(withChoicesFitted(look?.(given) ?? given, size), size) : given),
    [given, look, size],
  );
  const [canvas, setCanvas] = useState<HTMLCanvasElement | null>(null);
  const moving = useMoving();
  const { drawn, gliding, hasNoRoom } = useDrawing(element, canvas, {
    figure,
    size,
    palette: usePalette(),
    main,
    moving,
    glides,
  });
  const plot = drawn?.plot;

  const pick = useEffectEvent((point: PlotDatum): void => {
    const trial = trialOf(point);
    if (onPick) onPick(point);
    else if (trial !== undefined && !onClickAt) selectTrial(workspace, trial);
  });
  const click = useEffectEvent(({ clientX: x, clientY: y }: MouseEvent): void => {
    const point = plot && dataAt(plot, { x, y });
    if (point) onClickAt?.(point);
  });
  useEffect(() => {
    if (!plot) return;
    plot.on('plotly_hover', ({ points }) => pointAt(workspace, trialOf(points[0])));
    plot.on('plotly_unhover', () => pointAt(workspace, undefined));
    plot.on('plotly_click', ({ points }) => pick(points[0]));
    // A tap makes three clicks, one without a position, so each press counts once, where it began.
    let press: MouseEvent | undefined;
    plot.addEventListener('pointerdown', (event) => {
      press = event;
    });
    plot.addEventListener('pointercancel', () => {
      press = undefined;
    });
    plot.addEventListener('click', () => {
      if (press) click(press);
      press = undefined;
    });
    return () => pointAt(workspace, undefined);
  }, [plot]);

  return (
    <div
      className={onClickAt ? 'plot plot-clickable' : 'plot'}
      style={height === undefined ? undefined : { height, flex: 'none' }}
      aria-busy={!hasNoRoom && (!figure || gliding || (!moving && drawn?.figure !== figure))}
    >
      <canvas ref={setCanvas} className="plot-motion" data-motion={name} hidden />
      <div
        ref={setElement}
        className="plot-canvas"
        data-plot={name}
        role="img"
        aria-label={figure?.summary ?? 'Drawing…'}
      />
      {plot && !moving && !gliding && <LitTrial plot={plot} />}
      <Overlay plot={plot} margin={marginOf(figure?.layout ?? {})}>
        {children}
      </Overlay>
      {plot && !withoutSave && <SaveMenu plot={plot} name={name} />}
    </div>
  );
}

/** In the page, not in Plotly, so that it wraps on a phone and never covers the data. */
export const Legend = memo(function Legend({ entries = [] }: { entries?: LegendEntry[] }): ReactNode {
  const explain = useExplain();
  return (
    <ul className="bare-list legend">
      {entries.map(({ glyph, colour, label }) => (
        <li key={label}>
          <span className="legend-glyph" style={{ color: colour }} aria-hidden="true">
            {glyph}
          </span>
          {explain(label)}
        </li>
      ))}
    </ul>
  );
}, isSame);
