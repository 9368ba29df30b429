import { type ReactNode, useMemo } from 'react';
import { plainRole } from '../../../../analysis/roles.ts';
import { rangeText } from '../../../../core/format.ts';
import { evidenceFigure, sliceFigure } from '../../../../drawing/figures/trials/slice.ts';
import type { FaultRound } from '../../../../lessons/practice/fault.ts';
import { Panel } from '../../../controls/Panel.tsx';
import { Legend } from '../../../plot/Legend.tsx';
import { Plot, usePalette } from '../../../plot/Plot.tsx';

/** The trials along each parameter. Once the answer is in, the faulty one shows its finding's evidence. */
export function FaultBoard({ round, answered }: { round: FaultRound; answered: boolean }): ReactNode {
  const palette = usePalette();
  const slices = useMemo(() => {
    const { experiment: study, finding } = round;
    // Each on its declared scale, or the plot would mend a missing log scale by itself.
    const set = { study, trials: study.trials, roleOf: plainRole, logParameters: false };
    return Object.entries(study.steps[0].space).map(([name, range]) => {
      const isFaulty = answered && finding?.parameter === name;
      const figure = isFaulty ? evidenceFigure(study, finding, palette) : sliceFigure(set, name, palette);
      return { name, range, figure, isFaulty };
    });
  }, [round, answered, palette]);
  return slices.map(({ name, range, figure, isFaulty }) => (
    <Panel key={name} className="picture-panel" title={`${name} in ${rangeText(range)}`}>
      <Plot name={`slice-${name}`} figure={figure} onPick={() => undefined} />
      {isFaulty ? <p className="note">{figure.caption}</p> : <Legend entries={figure.legend} />}
    </Panel>
  ));
}
