import { type ReactNode, useCallback } from 'react';
import type { Importance } from '../../../../analysis/importance.ts';
import { importanceFigure } from '../../../../drawing/figures/importance.ts';
import { curvesFigure } from '../../../../drawing/figures/trials/curves.ts';
import { edfFigure } from '../../../../drawing/figures/trials/edf.ts';
import { frontFigure } from '../../../../drawing/figures/trials/pareto.ts';
import { timelineFigure } from '../../../../drawing/figures/trials/timeline.ts';
import { ProblemText } from '../../../controls/Field.tsx';
import { Panel } from '../../../controls/Panel.tsx';
import { ObjectivePair, useObjectivePair } from '../../../panels/ObjectivePair.tsx';
import type { Filtered } from '../filter.ts';
import { type Draw, LazyPlot } from './LazyPlot.tsx';

export function ImportancePanel({
  importances,
  error,
}: {
  importances?: Importance[];
  error?: string;
}): ReactNode {
  const draw = useCallback<Draw>((palette) => importanceFigure(importances ?? [], palette), [importances]);
  return (
    <Panel title="Importance">
      <ProblemText problem={error} />
      {importances?.length ? (
        <LazyPlot name="importance" height={270} draw={draw} />
      ) : (
        <p className="note">
          {importances ? 'This needs complete trials with different results.' : 'Reading the trials…'}
        </p>
      )}
    </Panel>
  );
}

export function EdfPanel({ set }: { set: Filtered }): ReactNode {
  const draw = useCallback<Draw>((palette) => edfFigure(set, palette), [set]);
  return (
    <Panel title="Spread of results (EDF)">
      <LazyPlot name="edf" height={340} draw={draw} />
    </Panel>
  );
}

export function TimelinePanel({ set }: { set: Filtered }): ReactNode {
  const draw = useCallback<Draw>((palette) => timelineFigure(set, palette), [set]);
  return (
    <Panel title="Timeline">
      <LazyPlot name="timeline" height={340} draw={draw} />
    </Panel>
  );
}

export function CurvesPanel({ set }: { set: Filtered }): ReactNode {
  const draw = useCallback<Draw>((palette) => curvesFigure(set, palette), [set]);
  return (
    <Panel title="Learning curves">
      <LazyPlot name="curves" height={340} draw={draw} marksPointed />
    </Panel>
  );
}

export function ParetoPanel({ set, front }: { set: Filtered; front: number[] }): ReactNode {
  const [x, y] = useObjectivePair(set.study);
  const draw = useCallback<Draw>((palette) => frontFigure(set, front, [x, y], palette), [set, front, x, y]);
  return (
    <Panel title="Trade-offs (Pareto front)" actions={<ObjectivePair study={set.study} />}>
      <LazyPlot name="pareto" height={340} draw={draw} />
    </Panel>
  );
}
