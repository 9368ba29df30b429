import { memo, type ReactNode } from 'react';
import type { Term } from '../../analysis/glossary.ts';
import type { LegendEntry } from '../../drawing/plot/figure.ts';
import { isSame } from '../../experiment/compare.ts';
import { explained } from '../controls/Explained.tsx';
import { useWorkspace } from '../state/hooks.ts';

/** In the page, not in Plotly, so that it wraps on a phone and never covers the data. */
export const Legend = memo(function Legend({ entries = [] }: { entries?: LegendEntry[] }): ReactNode {
  const workspace = useWorkspace();
  const seen = new Set<Term>();
  return (
    <ul className="legend">
      {entries.map(({ glyph, colour, label }) => (
        <li key={label}>
          <span className="legend-glyph" style={{ color: colour }} aria-hidden="true">
            {glyph}
          </span>
          {explained(workspace, label, seen)}
        </li>
      ))}
    </ul>
  );
}, isSame);
