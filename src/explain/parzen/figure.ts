import type { Layout, Shape } from 'plotly.js';
import { coordinate } from '../../analysis/axis.ts';
import { rolesIn } from '../../analysis/roles.ts';
import { counted, formatValue, rangeText } from '../../core/format.ts';
import { own } from '../../core/records.ts';
import { reachesBeyond } from '../../core/space/parameter.ts';
import type { Study } from '../../core/study/study.ts';
import { dotsOf, dotTrace, MOST_DOTS, scatterFigure } from '../../drawing/figures/trials/scatter.ts';
import { byAxis, seenBy } from '../../drawing/figures/trials/trial-set.ts';
import type { Figure, LegendEntry, Trace } from '../../drawing/plot/figure.ts';
import { band, levelLine, spansOf, subtract, upright } from '../../drawing/plot/guides.ts';
import { legendOf, roleLegend, selectedLabel, selectedMarker } from '../../drawing/plot/marks.ts';
import { faded, type Palette } from '../../drawing/plot/palette.ts';
import type { Scale } from '../../drawing/plot/scale.ts';
import type { DecisionScene } from '../decision-scene.ts';
import type { Curves } from './curves.ts';
import { cutHeight, ROWS, resultScale } from './figure-cut.ts';
import { modelTraces } from './figure-traces.ts';
import { hasReached } from './words.ts';

/** Fixed, because the walls are laid over the plot at these offsets. */
export const MARGIN = { l: 60, r: 16, t: 30, b: 40 };

export function territoryShapes(
  { axis, space, before, held }: DecisionScene,
  palette: Palette,
): Partial<Shape>[] {
  const [parameter, earlier] = [own(space, axis.name), own(before, axis.name)];
  const heldAt = coordinate(axis, own(held, axis.name));
  if (!parameter)
    return heldAt === undefined ? [] : [upright('held', heldAt, { color: palette.ink, width: 2 })];
  const [now, then] = [spansOf(axis, parameter), earlier ? spansOf(axis, earlier) : []];
  const isRange = parameter.type !== 'categorical';
  const outside =
    isRange || axis.choices || axis.rows.length > 0 ? subtract([[axis.low, axis.high]], now) : [];
  return [
    ...outside.map((span) => band('outside', span, faded(palette.muted, 0.1))),
    ...(earlier ? subtract(now, then) : []).map((span) =>
      band('new territory', span, faded(palette.fresh, 0.13)),
    ),
    ...(isRange ? then.flat() : []).map((x) =>
      upright('old bound', x, { color: palette.muted, width: 1, dash: 'dash' }),
    ),
    ...(isRange ? now.flat() : []).map((x) => upright('bound', x, { color: palette.ink, width: 1.5 })),
  ];
}

export function objectiveTraces({ objective }: DecisionScene, scale: Scale, palette: Palette): Trace[] {
  if (!objective) return [];
  return [
    {
      type: 'scatter',
      mode: 'lines',
      name: 'objective',
      x: objective.x,
      y: objective.y.map((value) => (value === null ? null : (scale.place(value) ?? null))),
      line: { color: faded(palette.fresh, 0.6) },
      hoverinfo: 'skip',
    },
  ];
}

const MOST_DECADES_PER_TICK = 33;

/** Whole decades, about three ticks in all: the row is too low for Plotly's 2s and 5s. */
function decadesPerTick({ tpe }: DecisionScene, { ratio }: Curves): number {
  const scores = (tpe?.model?.candidates ?? []).map(
    ({ logBelow, logAbove }) => (logBelow - logAbove) / Math.LN10,
  );
  const decades = [...ratio.map(Math.log10), ...scores].filter(Number.isFinite);
  return Math.max(1, Math.ceil((Math.max(...decades) - Math.min(...decades)) / 2.8));
}

function summaryOf({ axis, space, curves, roles, point, number }: DecisionScene): string {
  const parameter = own(space, axis.name);
  const sentences = [
    `${counted(roles.length, 'trial')} along ${axis.name}, ${parameter ? `whose range is ${rangeText(parameter)}` : 'which is held'}.`,
  ];
  if (curves) {
    const peak = (heights: number[]): string =>
      formatValue(curves.values[heights.indexOf(Math.max(...heights))] ?? null, 3);
    sentences.push(
      `l is highest at ${peak(curves.below)}, g at ${peak(curves.above)}, and l/g at ${peak(curves.ratio)}.`,
    );
  }
  const chosen = point && own(point, axis.name);
  if (chosen !== undefined) sentences.push(`Trial ${number} is at ${formatValue(chosen, 3)}.`);
  return sentences.join(' ');
}

const CURVE_ENTRIES = {
  below: { glyph: '━●', label: 'l(x): good trials' },
  above: { glyph: '━◆', label: 'g(x): the rest' },
};

/** The entries for the two upper rows. */
export function curvesLegend(scene: DecisionScene, palette: Palette): LegendEntry[] {
  const { curves, objective } = scene;
  const roles = rolesIn(scene);
  return [
    ...(curves && hasReached(scene, 'fit')
      ? roleLegend(['below', 'above', ...roles], palette, CURVE_ENTRIES)
      : roleLegend(roles, palette)),
    ...legendOf([[objective, '━', faded(palette.fresh, 0.6), 'the objective']]),
  ];
}

function choiceLegend(study: Study, scene: DecisionScene, palette: Palette): LegendEntry[] {
  const { curves, ghosts, space, before, tpe, number, differs } = scene;
  const { name } = scene.axis;
  const candidates = hasReached(scene, 'draw') && tpe?.model?.candidates.length;
  const picked = hasReached(scene, 'pick');
  const widened = Object.hasOwn(before, name) && reachesBeyond(space[name], before[name]);
  return legendOf([
    [curves && picked, '━', palette.ratio, 'l/g'],
    [candidates, '△', palette.ratio, counted(Number(candidates), 'candidate')],
    [
      candidates && picked,
      '★',
      palette.ratio,
      differs ? 'pick of a fresh draw' : selectedLabel(study, number),
    ],
    [scene.upTo === 'split' && curves && number > 0, '◯', palette.ink, 'newest'],
    [differs && (picked || !curves), '★', palette.ink, `trial ${number}, as it ran`],
    [ghosts && hasReached(scene, 'fit'), '┅', palette.muted, 'before the change'],
    [widened, '■', faded(palette.fresh, 0.35), 'new territory'],
  ]);
}

/** Three rows over one parameter: the trials, l and g, and l/g with the candidates. Without a model, one row. */
export function densitiesFigure(
  study: Study,
  scene: DecisionScene,
  palette: Palette,
  mostDots = MOST_DOTS.main,
): Figure {
  const { axis, curves, number } = scene;
  const seen = seenBy(study, scene);
  const [x, y] = [byAxis(study, axis), resultScale(study, scene)];
  const dots = scatterFigure(seen, [x, y], palette, mostDots);
  const [fitted, picked] = [hasReached(scene, 'fit'), !curves || hasReached(scene, 'pick')];
  const selected = picked ? dotsOf(study.trials.slice(number, number + 1), [x, y]) : [];
  const newest = curves && scene.upTo === 'split' ? dotsOf(seen.trials.slice(-1), [x, y]) : [];
  const ring = { symbol: 'circle-open', size: 18, color: palette.ink, line: { width: 1.5 } } as const;
  const cut = curves && cutHeight(study, scene, y, scene.tpe?.below.length ?? 0);
  const dtick = curves ? decadesPerTick(scene, curves) : 1;
  const rows: Partial<Layout> = curves
    ? {
        yaxis2: {
          domain: ROWS.densities,
          showticklabels: fitted,
          showgrid: fitted,
          title: { text: curves.bars ? 'probability' : 'density' },
          rangemode: 'tozero',
          nticks: 4,
        },
        yaxis3: {
          domain: ROWS.ratio,
          showticklabels: picked,
          showgrid: picked,
          // Labels such as 1e+150 need the title's room.
          title: { text: dtick > MOST_DECADES_PER_TICK ? '' : 'l / g' },
          type: 'log',
          dtick,
        },
      }
    : {};
  return {
    data: [
      ...objectiveTraces(scene, y, palette),
      ...dots.data,
      dotTrace('selected', selected, selectedMarker(palette, scene.differs)),
      ...(newest.length > 0 ? [{ ...dotTrace('newest', newest, ring), meta: undefined }] : []),
      ...(curves ? modelTraces(scene, curves, palette) : []),
    ],
    layout: {
      margin: { ...MARGIN, autoexpand: false },
      xaxis: { ...x.layout, automargin: false, anchor: curves ? 'y3' : 'y' },
      yaxis: { ...y.layout, automargin: false, domain: curves ? ROWS.trials : [0, 1] },
      ...rows,
      shapes: [
        ...(dots.layout.shapes ?? []),
        ...territoryShapes(scene, palette),
        ...(cut === undefined
          ? []
          : [
              {
                ...levelLine('cut', cut, palette),
                yref: 'paper' as const,
                line: { color: palette.below, width: 1.5, dash: 'dash' as const },
              },
            ]),
      ],
    },
    summary: summaryOf(scene),
    legend: [...curvesLegend(scene, palette), ...choiceLegend(study, scene, palette)],
  };
}
