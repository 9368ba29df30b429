import { type ReactNode, useCallback, useMemo } from 'react';
import {
  type BaselineChoice,
  baselineColumns,
  baselineOf,
  likelyBaseline,
} from '../../../../analysis/baseline.ts';
import { historyFigure } from '../../../../drawing/figures/trials/history.ts';
import type { Objection } from '../../../../workspace/documents.ts';
import { Select } from '../../../controls/choices.tsx';
import { Panel } from '../../../controls/Panel.tsx';
import { NumberField } from '../../../controls/TextField.tsx';
import { useViewState } from '../../../state/hooks.ts';
import { baselineAnswer } from '../answers.ts';
import type { FilteredTrials } from '../filter.ts';
import { type Draw, LazyPlot } from './LazyPlot.tsx';

export function HistoryPanel({ set }: { set: FilteredTrials }): ReactNode {
  const [stated, setStated] = useViewState('baseline');
  const likely = useMemo(() => likelyBaseline(set), [set]);
  const sources = [
    { value: 'trial', label: 'trial' },
    { value: 'value', label: 'a value' },
    ...baselineColumns(set).map(({ id, title }) => ({ value: id, label: title })),
  ];
  const choice = stated && sources.some(({ value }) => value === stated.source) ? stated : likely;
  const baseline = useMemo(() => baselineOf(set, choice), [set, choice]);
  const answer = useMemo(() => baseline && baselineAnswer(set, baseline), [set, baseline]);
  const draw = useCallback<Draw>(
    (palette) => historyFigure(set, palette, { among: set.chosen, baseline: baseline?.value }),
    [set, baseline],
  );
  const change = (part: Partial<BaselineChoice>): undefined => void setStated({ ...choice, ...part });
  const setTrial = (trial: number): Objection =>
    set.study.trials[trial]?.state === 'complete'
      ? change({ trial })
      : 'Give the number of a complete trial.';
  return (
    <Panel title="History" className="study-wide">
      <LazyPlot name="history" height={set.names.length > 8 ? '23rem' : '20rem'} draw={draw} />
      <div className="row study-question">
        <Select
          label="Baseline"
          value={choice.source}
          options={sources}
          onChange={(source) => change({ source })}
        />
        {choice.source === 'trial' && (
          <NumberField label="Baseline trial" hideLabel value={choice.trial} onChange={setTrial} />
        )}
        {choice.source === 'value' && (
          <NumberField
            label="Baseline value"
            hideLabel
            value={choice.value}
            onChange={(value) => change({ value })}
          />
        )}
        <p>{answer}</p>
      </div>
    </Panel>
  );
}
