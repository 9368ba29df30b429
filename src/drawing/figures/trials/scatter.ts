import { shareOf } from '../../../analysis/extent.ts';
import { ROLES, type Role } from '../../../analysis/roles.ts';
import { counted, formatCount } from '../../../core/format.ts';
import { clamp } from '../../../core/maths.ts';
import type { Trial } from '../../../core/study/trial.ts';
import { type Figure, sentences, TRIALS, type Trace } from '../../plot/figure.ts';
import { frame } from '../../plot/guides.ts';
import { hoverText, MARKS, markerOf, roleLegend, selectedMarker } from '../../plot/marks.ts';
import type { Palette } from '../../plot/palette.ts';
import type { TrialScale, TrialSet } from './trial-set.ts';

export interface Dot {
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
const priority = (index: number): number => Math.imul(index, 2654435761) >>> 0;

const MOST_CELLS = 160;

/**
 * At most about `most` of the ascending `indices`, leaving out only those drawn close to one that stays. `xs` and
 * `ys` give each one's place as shares of the plot.
 */
function thinned(indices: Int32Array, most: number, xs: Float32Array, ys: Float32Array): Int32Array {
  let left = indices;
  for (let cells = MOST_CELLS; left.length > most && cells >= 3; cells = Math.floor(cells / 1.2)) {
    // What lies off the plot falls into a border of one cell.
    const side = cells + 3;
    const cellOf = (share: number): number => clamp(Math.round(share * cells) + 1, 0, side - 1) | 0;
    const kept = new Int32Array(side * side).fill(-1);
    for (let place = 0; place < left.length; place++) {
      const index = left[place];
      const cell = cellOf(xs[index]) * side + cellOf(ys[index]);
      if (kept[cell] < 0 || priority(index) > priority(kept[cell])) kept[cell] = index;
    }
    let count = 0;
    for (let cell = 0; cell < kept.length; cell++) if (kept[cell] >= 0) kept[count++] = kept[cell];
    left = kept.subarray(0, count);
  }
  return left.sort();
}

/** Which trials of each role to draw, and how many have a place. Few are drawn, so the rest get no object. */
function crowdOf({ trials, roleOf }: TrialSet, [across, up]: Sides, most: number) {
  const [xs, ys] = [new Float32Array(trials.length), new Float32Array(trials.length)];
  const roles = new Int8Array(trials.length).fill(-1);
  const counts = ROLES.map(() => 0);
  for (let index = 0; index < trials.length; index++) {
    const x = across.of(trials[index]);
    const y = up.of(trials[index]);
    if (x === undefined || y === undefined) continue;
    xs[index] = shareOf(across, x);
    ys[index] = shareOf(up, y);
    roles[index] = ROLES.indexOf(roleOf(trials[index]));
    counts[roles[index]]++;
  }
  const placed = counts.reduce((sum, count) => sum + count);
  const groups = ROLES.flatMap((role, kind) => {
    if (counts[kind] === 0) return [];
    const members = new Int32Array(counts[kind]);
    for (let index = 0, found = 0; found < members.length; index++)
      if (roles[index] === kind) members[found++] = index;
    const allowed = Math.max(Math.min(200, most), Math.ceil((most * members.length) / placed));
    return { role, kept: Array.from(thinned(members, allowed, xs, ys), (index) => trials[index]) };
  });
  return { groups, placed };
}

/** Trials as dots, in a trace for each role. A crowd is thinned, but never the best trials or a rare role. */
export function scatterFigure(
  set: TrialSet,
  sides: Sides,
  palette: Palette,
  most = MOST_DOTS.still,
): Omit<Figure, 'data'> & { data: Trace[] } {
  const { groups, placed } = crowdOf(set, sides, most);
  const shrink = placed > 400 ? 2 : 0;
  const drawn = groups.reduce((sum, { kept }) => sum + kept.length, 0);
  const absent = set.trials.length - placed;
  return {
    data: groups.map(({ role, kept }) =>
      dotTrace(role, dotsOf(kept, sides), { ...markerOf(role, palette), size: MARKS[role].size - shrink }),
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
