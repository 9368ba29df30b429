import { type ReactNode, useCallback } from 'react';
import type { Importance } from '../../../../analysis/importance.ts';
import { importanceFigure } from '../../../../drawing/figures/importance.ts';
import { frontFigure } from '../../../../drawing/figures/trials/pareto.ts';
import type { Figure } from '../../../../drawing/plot/figure.ts';
import type { Palette } from '../../../../drawing/plot/palette.ts';
import { ProblemText } from '../../../controls/Field.tsx';
import { Panel } from '../../../controls/Panel.tsx';
import { ObjectivePair, useObjectivePair } from '../../../panels/ObjectivePair.tsx';
import type { Answer } from '../../../state/use-latest.ts';
import type { FilteredTrials } from '../filter.ts';
import { type Draw, LazyPlot } from './LazyPlot.tsx';

export function ImportancePanel({
  data: importances,
  error,
}: Omit<Answer<Importance[]>, 'stale'>): ReactNode {
  const draw = useCallback<Draw>((palette) => importanceFigure(importances ?? [], palette), [importances]);
  return (
    <Panel title="Importance">
      <ProblemText problem={error} />
      {importances?.length ? (
        <LazyPlot name="importance" height={importances.length > 8 ? '26rem' : '20rem'} draw={draw} />
      ) : (
        <p className="note">
          {importances ? 'This needs complete trials with different results.' : 'Reading the trials…'}
        </p>
      )}
    </Panel>
  );
}

interface SetPanelProps {
  set: FilteredTrials;
  name: string;
  title: string;
  figureOf(set: FilteredTrials, palette: Palette): Figure;
  marksPointed?: boolean;
}

/** A figure that needs nothing but the trials. */
export function SetPanel({ set, title, figureOf, ...plot }: SetPanelProps): ReactNode {
  const draw = useCallback<Draw>((palette) => figureOf(set, palette), [set, figureOf]);
  return (
    <Panel title={title}>
      <LazyPlot {...plot} height="24rem" draw={draw} />
    </Panel>
  );
}

export function ParetoPanel({ set, front }: { set: FilteredTrials; front: number[] }): ReactNode {
  const [x, y] = useObjectivePair(set.study);
  const draw = useCallback<Draw>((palette) => frontFigure(set, front, [x, y], palette), [set, front, x, y]);
  return (
    <Panel title="Trade-offs (Pareto front)" actions={<ObjectivePair study={set.study} />}>
      <LazyPlot name="pareto" height="24rem" draw={draw} />
    </Panel>
  );
}
