import { type ReactNode, useMemo } from 'react';
import { curvesFigure } from '../../../drawing/figures/trials/curves.ts';
import { paretoFigure } from '../../../drawing/figures/trials/pareto.ts';
import { MOST_DOTS } from '../../../drawing/figures/trials/scatter.ts';
import { seenBy } from '../../../drawing/figures/trials/trial-set.ts';
import { withSelected } from '../../../drawing/plot/figure.ts';
import { Note } from '../../controls/Explained.tsx';
import { Panel } from '../../controls/Panel.tsx';
import { Legend, Plot, usePalette } from '../../plot/Plot.tsx';
import { useDecision } from '../decision-context.tsx';
import { panelsOf } from '../forms/form-panels.tsx';
import { ObjectivePair, useObjectivePair } from '../ObjectivePair.tsx';

// Each of these is there only for a study that has what it shows.

export function ParetoPanel(): ReactNode {
  const shown = useDecision().data;
  const palette = usePalette();
  const [x, y] = useObjectivePair(shown?.experiment);
  const figure = useMemo(
    () =>
      shown && shown.experiment.directions.length > 1
        ? withSelected(
            paretoFigure(seenBy(shown.experiment, shown.scene), [x, y], palette, MOST_DOTS.main),
            shown.experiment.trials[shown.scene.number],
          )
        : undefined,
    [shown, x, y, palette],
  );
  if (!shown || !figure) return null;
  return (
    <Panel title="Trade-offs (Pareto front)" actions={<ObjectivePair study={shown.experiment} />}>
      <Plot name="pareto" figure={figure} height={260} />
      <Legend entries={figure.legend} />
    </Panel>
  );
}

export function CurvesPanel(): ReactNode {
  const shown = useDecision().data;
  const palette = usePalette();
  const figure = useMemo(
    () =>
      shown?.experiment.trials.some(({ intermediate }) => intermediate)
        ? withSelected(
            curvesFigure(seenBy(shown.experiment, shown.scene), palette),
            shown.experiment.trials[shown.scene.number],
          )
        : undefined,
    [shown, palette],
  );
  if (!figure) return null;
  return (
    <Panel title="Learning curves">
      <Plot name="curves" figure={figure} height={260} />
      <Legend entries={figure.legend} />
      {figure.caption && <Note text={figure.caption} />}
    </Panel>
  );
}

export function FormDetailPanel(): ReactNode {
  const shown = useDecision().data;
  const Detail = shown && panelsOf(shown.scene).Detail;
  return shown && Detail && <Detail study={shown.experiment} scene={shown.scene} />;
}
