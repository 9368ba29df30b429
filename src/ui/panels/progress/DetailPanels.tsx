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
  const figure = useMemo(() => {
    if (!shown || shown.experiment.directions.length < 2) return undefined;
    const { experiment, scene } = shown;
    const front = paretoFigure(seenBy(experiment, scene), [x, y], palette, MOST_DOTS.main);
    return withSelected(front, experiment.trials[scene.number]);
  }, [shown, x, y, palette]);
  if (!shown || !figure) return null;
  return (
    <Panel
      className="half"
      title="Trade-offs (Pareto front)"
      actions={<ObjectivePair study={shown.experiment} />}
    >
      <Plot name="pareto" figure={figure} height={260} />
      <Legend entries={figure.legend} />
    </Panel>
  );
}

export function CurvesPanel(): ReactNode {
  const shown = useDecision().data;
  const palette = usePalette();
  const figure = useMemo(() => {
    if (!shown?.experiment.trials.some(({ intermediate }) => intermediate)) return undefined;
    const { experiment, scene } = shown;
    return withSelected(curvesFigure(seenBy(experiment, scene), palette), experiment.trials[scene.number]);
  }, [shown, palette]);
  if (!figure) return null;
  return (
    <Panel className="half" title="Learning curves">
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
