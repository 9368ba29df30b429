import { ROLES, type Role } from '../../analysis/roles.ts';
import { formatValue, outcomeText, trialName } from '../../core/format.ts';
import { clamp } from '../../core/maths.ts';
import { perObject } from '../../core/records.ts';
import type { Trial } from '../../core/study/trial.ts';
import type { LegendEntry, Trace } from './figure.ts';
import type { Palette } from './palette.ts';

interface Mark {
  label: string;
  symbol:
    | 'circle'
    | 'circle-open'
    | 'diamond'
    | 'square-open'
    | 'x'
    | 'triangle-up'
    | 'triangle-down-open'
    | 'diamond-open';
  /** The same shape as text, for legends. */
  glyph: string;
  colour: 'below' | 'above' | 'muted' | 'failed';
  size: number;
}

/** Each role keeps one colour and one marker everywhere. */
export const MARKS: Record<Role, Mark> = {
  'left-out': { label: 'left out', symbol: 'circle-open', glyph: '○', colour: 'muted', size: 7 },
  plain: { label: 'trial', symbol: 'circle', glyph: '●', colour: 'muted', size: 7 },
  above: { label: 'the rest', symbol: 'diamond', glyph: '◆', colour: 'above', size: 8 },
  infeasible: { label: 'infeasible', symbol: 'diamond-open', glyph: '◇', colour: 'above', size: 8 },
  pruned: { label: 'pruned', symbol: 'triangle-down-open', glyph: '▽', colour: 'above', size: 8 },
  running: { label: 'running', symbol: 'square-open', glyph: '□', colour: 'above', size: 10 },
  failed: { label: 'failed', symbol: 'x', glyph: '✕', colour: 'failed', size: 8 },
  below: { label: 'good', symbol: 'circle', glyph: '●', colour: 'below', size: 10 },
};

export function markerOf(role: Role, palette: Palette): Trace['marker'] {
  const { symbol, colour, size } = MARKS[role];
  const line = symbol.endsWith('open') ? { width: 1.5 } : { width: 0.75, color: palette.surface };
  // A plain trial has a good one's shape, so it is fainter as well as grey.
  return { symbol, size, color: palette[colour], line, opacity: role === 'plain' ? 0.8 : 1 };
}

/** A trial that is not the winner on show, such as an imported one, does not get the winner's colour. */
export function selectedMarker(palette: Palette, differs = false): Trace['marker'] {
  const color = differs ? palette.ink : palette.ratio;
  return { symbol: 'star', size: 15, color, line: { width: 1, color: palette.surface } };
}

/** A level dash over each of `count` values, so short that neighbours do not overlap on a phone. */
export function dashMarker(count: number, color: string, width: number, longest = 22): Trace['marker'] {
  return { symbol: 'line-ew-open', size: clamp(100 / count, 4, longest), color, line: { width } };
}

/** A line that cannot be pointed at. A null lifts the pen. */
export function lineTrace(name: string, x: Trace['x'], y: Trace['y'], line: Trace['line']): Trace {
  return { type: 'scatter', mode: 'lines', name, x, y, line, hoverinfo: 'skip' };
}

/** The area within these corners, which cannot be pointed at either. */
export function areaTrace(name: string, x: Trace['x'], y: Trace['y'], fillcolor: string): Trace {
  return { type: 'scatter', mode: 'none', name, x, y, fill: 'toself', fillcolor, hoverinfo: 'skip' };
}

/** The roles that occur. `changes` gives some of them other words or another glyph. */
export function roleLegend(
  roles: Iterable<Role>,
  palette: Palette,
  changes: Partial<Record<Role, Partial<LegendEntry>>> = {},
): LegendEntry[] {
  const present = new Set(roles);
  return ROLES.toReversed()
    .filter((role) => present.has(role))
    .map((role) => ({ ...MARKS[role], colour: palette[MARKS[role].colour], ...changes[role] }));
}

/** Those entries whose first item is truthy. */
export function legendOf(
  entries: [shown: unknown, glyph: string, colour: string, label: string][],
): LegendEntry[] {
  return entries.filter(([shown]) => shown).map(([, glyph, colour, label]) => ({ glyph, colour, label }));
}

const HOVER_LINES = 8;

/** Remembered, since every frame of a drag asks again. */
export const hoverText = perObject((trial: Trial): string => {
  const lines = Object.entries(trial.params).map(([name, value]) => `${name} = ${formatValue(value)}`);
  const shown = lines.length > HOVER_LINES ? [...lines.slice(0, HOVER_LINES), '…'] : lines;
  return [`${trialName(trial, 'Trial')}: ${outcomeText(trial)}`, ...shown].join('\n');
});
