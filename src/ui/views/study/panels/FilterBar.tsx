import { type ReactNode, useMemo } from 'react';
import { tally } from '../../../../analysis/statistics.ts';
import { counted, formatCount, outcomeText } from '../../../../core/format.ts';
import { roleLegend } from '../../../../drawing/plot/marks.ts';
import { STATES } from '../../../../experiment/view-state.ts';
import { type Objection, setViewState } from '../../../../workspace/documents.ts';
import { Checkbox } from '../../../controls/Checkbox.tsx';
import { NumberField } from '../../../controls/NumberField.tsx';
import { Select } from '../../../controls/Select.tsx';
import { objectiveOptions } from '../../../panels/ObjectivePair.tsx';
import { Legend } from '../../../plot/Legend.tsx';
import { usePalette } from '../../../plot/Plot.tsx';
import { useDoc, useWorkspace } from '../../../state/hooks.ts';
import { stateOf } from '../columns.ts';
import type { Filter, Filtered } from '../filter.ts';
import { ChoiceFilter } from './ChoiceFilter.tsx';

const SCALES = [
  { value: 'declared', label: 'as declared' },
  { value: 'log', label: 'log' },
  { value: 'linear', label: 'linear' },
] as const;

function Selection({ set }: { set: Filtered }): ReactNode {
  const workspace = useWorkspace();
  const selected = useDoc(({ experiment, viewState }) => experiment.trials[viewState.trial ?? -1]);
  const names = useDoc(({ experiment }) => experiment.names);
  const trial = selected ?? set.ranked.at(0);
  if (!trial) return null;
  return (
    <p className="row study-selection">
      <span className={selected ? 'text-ratio' : undefined}>
        {selected ? 'Selected' : 'Best'}: trial {trial.number} ({outcomeText(trial, names)})
      </span>
      <button
        type="button"
        className="small"
        onClick={() => setViewState(workspace, { view: 'explore', trial: trial.number })}
      >
        Why this trial?
      </button>
      {selected && (
        <button
          type="button"
          className="small quiet"
          onClick={() => setViewState(workspace, { trial: undefined })}
        >
          Clear
        </button>
      )}
    </p>
  );
}

interface FilterBarProps {
  set: Filtered;
  filter: Filter;
  onChange(change: Partial<Filter>): void;
}

export function FilterBar({ set, filter, onChange }: FilterBarProps): ReactNode {
  const palette = usePalette();
  const { study, trials } = set;
  const states = useMemo(() => tally(study.trials.map(stateOf)), [study]);
  const roles = useMemo(() => tally(set.trials.map(set.roleOf)), [set]);
  const labels = { below: { label: `best ${roles.get('below')}` }, plain: { label: 'complete' } };
  const setTop = (top: number | undefined): Objection => {
    if (top !== undefined && !(Number.isInteger(top) && top > 0))
      return 'Give a whole number above 0, or leave it empty.';
    onChange({ top });
    return undefined;
  };
  return (
    <section className="panel study-filters" aria-label="Filters">
      <div className="row">
        {STATES.filter((state) => states.has(state)).map((state) => (
          <Checkbox
            key={state}
            label={`${state} (${formatCount(states.get(state) ?? 0)})`}
            checked={!filter.hidden.includes(state)}
            onChange={(on) =>
              onChange({
                hidden: on ? filter.hidden.filter((other) => other !== state) : [...filter.hidden, state],
              })
            }
          />
        ))}
        <ChoiceFilter set={set} only={filter.only ?? []} onChange={(only) => onChange({ only })} />
        <NumberField
          label="Only the best"
          hint="Keep this many of the best feasible trials (top-k)"
          placeholder="all"
          value={filter.top}
          onChange={setTop}
          onClear={() => setTop(undefined)}
        />
        {study.directions.length > 1 && (
          <Select
            label="Judge by"
            value={filter.objective}
            options={objectiveOptions(set.study)}
            onChange={(objective) => onChange({ objective })}
          />
        )}
        <Select
          label="Parameter axes"
          value={filter.parameterScale}
          options={SCALES}
          onChange={(parameterScale) => onChange({ parameterScale })}
        />
        <Checkbox
          label="Log objective"
          checked={filter.logObjective}
          onChange={(logObjective) => onChange({ logObjective })}
        />
      </div>
      <div className="row">
        <span className="note" role="status">
          Showing {formatCount(trials.length)} of {counted(study.trials.length, 'trial')}
        </span>
        <Legend entries={roleLegend(roles.keys(), palette, labels)} />
        <Selection set={set} />
      </div>
    </section>
  );
}
