import type { Data } from 'plotly.js';
import { extent } from '../analysis/statistics.ts';
import type { Figure } from '../drawing/plot/figure.ts';

const isShaded = (trace: Data): boolean => 'colorscale' in trace;

/** Maps of one layer, in which a colour stands for the same number. */
export function withSharedShades(maps: (Figure | undefined)[]): (Figure | undefined)[] {
  const heights = maps
    .flatMap((map) => map?.data.filter(isShaded) ?? [])
    .flatMap((trace): unknown[] => ('z' in trace && Array.isArray(trace.z) ? trace.z.flat() : []))
    .filter((z): z is number => Number.isFinite(z));
  const [least, most] = extent(heights);
  const zmax = Math.max(-least, most);
  const shared = (trace: Data): Data =>
    isShaded(trace) ? Object.assign({}, trace, { zmin: 'zmid' in trace ? -zmax : 0, zmax }) : trace;
  return maps.map((map) => map && { ...map, data: map.data.map(shared) });
}
