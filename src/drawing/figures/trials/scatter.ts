import { ROLES, type Role } from '../../../analysis/roles.ts';
import { shareOf } from '../../../analysis/statistics.ts';
import { counted, formatCount, sentences } from '../../../core/format.ts';
import { clamp } from '../../../core/maths.ts';
import type { Trial } from '../../../core/study/trial.ts';
import { type Figure, TRIALS, type Trace } from '../../plot/figure.ts';
import { frame } from '../../plot/guides.ts';
import { hoverText, MARKS, markerOf, roleLegend, selectedMarker } from '../../plot/marks.ts';
import type { Palette } from '../../plot/palette.ts';
import type { TrialScale, TrialSet } from './trial-set.ts';

interface Dot {
  trial: Trial;
  x: number;
  y: number;
}

type Sides = [x: TrialScale, y: TrialScale];

/** How many dots to draw: in a plot at rest, and in those that redraw with every decision. */
export const MOST_DOTS = { still: 1200, main: 500, side: 300 };

/** In drawing order, without the roles that do not occur. */
export function byRole<T>(items: readonly T[], roleOf: (item: T) => Role): [Role, T[]][] {
  const groups = new Map(ROLES.map((role): [Role, T[]] => [role, []]));
  for (const item of items) groups.get(roleOf(item))?.push(item);
  return [...groups].filter(([, group]) => group.length > 0);
}

export function dotsOf(trials: readonly Trial[], [across, up]: Sides): Dot[] {
  const dots: Dot[] = [];
  for (const trial of trials) {
    const x = across.of(trial);
    const y = up.of(trial);
    if (x !== undefined && y !== undefined) dots.push({ trial, x, y });
  }
  return dots;
}

/** Points that can be pointed at and picked, since they carry their trials' numbers. */
export function dotTrace(name: string, dots: readonly Dot[], marker: Trace['marker']): Trace {
  return {
    type: 'scatter',
    mode: 'markers',
    name,
    meta: TRIALS,
    x: dots.map(({ x }) => x),
    y: dots.map(({ y }) => y),
    customdata: dots.map(({ trial }) => trial.number),
    hovertext: dots.map(({ trial }) => hoverText(trial)),
    hoverinfo: 'text',
    marker,
  };
}

/** A fixed shuffle. Keeping each cell's last dot would line the dots up along the cells' edges. */
const priority = ({ trial }: Dot): number => Math.imul(trial.number, 2654435761) >>> 0;

const MOST_CELLS = 160;

/** At most about `most` of the dots. It keeps one in each cell of an ever coarser grid, so only crowds lose any. */
function thinned(dots: Dot[], most: number, [across, up]: Sides): Dot[] {
  let left = dots;
  for (let cells = MOST_CELLS; left.length > most && cells >= 3; cells = Math.floor(cells / 1.2)) {
    // What lies off the plot falls into a border of one cell.
    const cellOf = (share: number): number => clamp(Math.round(share * cells) + 1, 0, cells + 2);
    const kept = new Map<number, Dot>();
    for (const dot of left) {
      const cell = cellOf(shareOf(across, dot.x)) * (cells + 3) + cellOf(shareOf(up, dot.y));
      const rival = kept.get(cell);
      if (!rival || priority(dot) > priority(rival)) kept.set(cell, dot);
    }
    left = [...kept.values()];
  }
  return left.sort((a, b) => a.trial.number - b.trial.number);
}

/** Trials as dots, in a trace for each role. A crowd is thinned, but never the best trials or a rare role. */
export function scatterFigure(
  set: TrialSet,
  sides: Sides,
  palette: Palette,
  most = MOST_DOTS.still,
): Omit<Figure, 'data'> & { data: Trace[] } {
  const dots = dotsOf(set.trials, sides);
  const placed = dots.length;
  const groups = byRole(dots, ({ trial }) => set.roleOf(trial)).map(([role, members]) => {
    const allowed = Math.max(Math.min(200, most), Math.ceil((most * members.length) / placed));
    return { role, kept: thinned(members, allowed, sides) };
  });
  const shrink = placed > 400 ? 2 : 0;
  const drawn = groups.reduce((sum, { kept }) => sum + kept.length, 0);
  const absent = set.trials.length - placed;
  return {
    data: groups.map(({ role, kept }) =>
      dotTrace(role, kept, { ...markerOf(role, palette), size: MARKS[role].size - shrink }),
    ),
    layout: frame(...sides, palette),
    summary: `${sides[1].title} against ${sides[0].title}, for ${counted(placed, 'trial')}.`,
    caption: sentences(
      drawn < placed &&
        `${formatCount(drawn)} of ${counted(placed, 'trial')} drawn, thinned where they crowd.`,
      absent > 0 && `Not set in ${counted(absent, 'trial')}.`,
    ),
    legend: roleLegend(
      groups.map(({ role }) => role),
      palette,
    ),
    mark: (trial) => [dotTrace('selected', dotsOf([trial], sides), selectedMarker(palette))],
  };
}
