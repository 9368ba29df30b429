import { type ReactNode, useCallback, useMemo } from 'react';
import { type Column, isMeasured } from '../../../../analysis/attributes.ts';
import { trialName } from '../../../../core/format.ts';
import { scatterFigure } from '../../../../drawing/figures/trials/scatter.ts';
import {
  byColumn,
  byParameter,
  byResult,
  type TrialScale,
} from '../../../../drawing/figures/trials/trial-set.ts';
import { withExtras } from '../../../../drawing/plot/figure.ts';
import { levelLine } from '../../../../drawing/plot/guides.ts';
import { type Objection, selectTrial } from '../../../../workspace/documents.ts';
import { Button } from '../../../controls/buttons.tsx';
import { Select } from '../../../controls/choices.tsx';
import { Panel } from '../../../controls/Panel.tsx';
import { NumberField } from '../../../controls/TextField.tsx';
import { useViewState, useWorkspace } from '../../../state/hooks.ts';
import { nearBestOf } from '../answers.ts';
import { resultId } from '../columns.ts';
import type { FilteredTrials } from '../filter.ts';
import { type Draw, LazyPlot } from './LazyPlot.tsx';

const USUAL_PERCENT = 1;

function scaleFor(set: FilteredTrials, { id, kind, title, read }: Column): TrialScale {
  if (kind === 'parameter') return byParameter(set, title);
  const objective = set.study.directions.findIndex((_, index) => resultId(index) === id);
  return objective < 0 ? byColumn(set, title, read) : byResult({ ...set, objective });
}

/** Any column against any other. At first it is the result against the time that it took. */
export function AgainstPanel({ set }: { set: FilteredTrials }): ReactNode {
  const workspace = useWorkspace();
  const [chosen = {}, setChosen] = useViewState('against');
  const { within = USUAL_PERCENT } = chosen;
  const columns = set.columns.filter(({ kind, id }) => kind !== 'other' || id === 'number');
  const costs = useMemo(
    () =>
      set.columns.filter(
        (column) => ['duration', 'attribute'].includes(column.kind) && isMeasured(set.study.trials, column),
      ),
    [set],
  );
  const named = (id: string | undefined): Column | undefined => columns.find((column) => column.id === id);
  const result = named(resultId(set.objective ?? 0)) ?? columns[0];
  const x = named(chosen.x) ?? costs.at(0) ?? columns.find(({ kind }) => kind === 'attribute') ?? columns[0];
  const y = named(chosen.y) ?? result;
  const asks = y === result && costs.includes(x);
  const nearBest = useMemo(() => (asks ? nearBestOf(set, x, within) : undefined), [asks, set, x, within]);
  const draw = useCallback<Draw>(
    (palette) => {
      const up = scaleFor(set, y);
      const level = nearBest && up.place(nearBest.limit);
      const figure = scatterFigure(set, [scaleFor(set, x), up], palette);
      if (level === undefined) return figure;
      return withExtras(figure, {
        shapes: [levelLine('nearly as good', level, palette)],
        caption: 'The dashed line is the limit of nearly as good.',
      });
    },
    [set, x, y, nearBest],
  );
  const options = columns.map(({ id, title }) => ({ value: id, label: title }));
  const setWithin = (percent: number): Objection =>
    percent >= 0 ? void setChosen({ ...chosen, within: percent }) : 'Give a percentage of 0 or more.';
  return (
    <Panel title="One column against another">
      <div className="row study-question">
        <Select
          label="Up"
          value={y.id}
          options={options}
          onChange={(id) => setChosen({ ...chosen, y: id === result.id ? undefined : id })}
        />
        <Select
          label="Across"
          value={x.id}
          options={options}
          onChange={(id) => setChosen({ ...chosen, x: id })}
        />
      </div>
      <LazyPlot name="against" height="20rem" draw={draw} />
      {asks && (
        <div className="row study-question">
          <NumberField label="Nearly as good: % from the best" value={within} onChange={setWithin} />
          {nearBest && (
            <Button className="small" onClick={() => selectTrial(workspace, nearBest.trial.number)}>
              Select {trialName(nearBest.trial)}
            </Button>
          )}
          <p>{nearBest?.words ?? `No trial that near the best has a ${x.title}.`}</p>
        </div>
      )}
    </Panel>
  );
}
