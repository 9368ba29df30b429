import { X } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { tally } from '../../../../analysis/statistics.ts';
import { counted, formatCount, formatValue, outcomeText } from '../../../../core/format.ts';
import type { Value } from '../../../../core/space/parameter.ts';
import { numbersIn } from '../../../../core/space/value.ts';
import { roleLegend } from '../../../../drawing/plot/marks.ts';
import { STATES } from '../../../../experiment/view-state.ts';
import { type Objection, setViewState } from '../../../../workspace/documents.ts';
import { Button } from '../../../controls/buttons.tsx';
import { Checkbox, Select } from '../../../controls/choices.tsx';
import { NumberField } from '../../../controls/TextField.tsx';
import { objectiveOptions } from '../../../panels/ObjectivePair.tsx';
import { Legend, usePalette } from '../../../plot/Plot.tsx';
import { useDoc, useWorkspace } from '../../../state/hooks.ts';
import { choicesIn, stateOf } from '../columns.ts';
import type { Filter, FilteredTrials } from '../filter.ts';

type Choice = [column: string, value: Value];

/** A column of numbers with more values than this is a range, and one of texts a label for each trial. */
const MOST_CHOICES = { number: 12, text: 50 };

interface ChoiceFilterProps {
  set: FilteredTrials;
  only: Choice[];
  onChange(only: Choice[]): void;
}

/** Keeps the trials with a choice such as "model = rf". Two choices of one column keep the trials of both. */
function ChoiceFilter({ set: { study, columns }, only, onChange }: ChoiceFilterProps): ReactNode {
  const all = useMemo(
    () =>
      columns
        .filter(({ kind, id }) => kind === 'parameter' || kind === 'attribute' || id === 'step')
        .flatMap((column) => {
          const values = choicesIn(study.trials, column, MOST_CHOICES.text);
          const isRange = values.length > MOST_CHOICES.number && numbersIn(values);
          return isRange ? [] : values.map((value): Choice => [column.id, value]);
        }),
    [study, columns],
  );
  const titleOf = (column: string): string | undefined => columns.find(({ id }) => id === column)?.title;
  const textOf = ([column, value]: Choice): string => `${titleOf(column)} = ${formatValue(value, 6)}`;
  const offered = all.filter(([column, value]) => !only.some((on) => on[0] === column && on[1] === value));
  return (
    <>
      {offered.length > 0 && (
        <Select
          label="Only with"
          value={-1}
          options={[
            { value: -1, label: 'a choice…' },
            ...offered.map((choice, value) => ({ value, label: textOf(choice) })),
          ]}
          onChange={(index) => onChange([...only, ...offered.slice(index, index + 1)])}
        />
      )}
      {only
        .filter(([column]) => titleOf(column) !== undefined)
        .map((choice) => (
          <Button
            key={JSON.stringify(choice)}
            className="small"
            aria-label={`Remove the filter ${textOf(choice)}`}
            onClick={() => onChange(only.filter((other) => other !== choice))}
          >
            {textOf(choice)} <X size={13} aria-hidden="true" />
          </Button>
        ))}
    </>
  );
}

const SCALES = [
  { value: 'declared', label: 'as declared' },
  { value: 'log', label: 'log' },
  { value: 'linear', label: 'linear' },
] as const;

function Selection({ set }: { set: FilteredTrials }): ReactNode {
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
      <Button
        className="small"
        onClick={() => setViewState(workspace, { view: 'explore', trial: trial.number })}
      >
        Why this trial?
      </Button>
      {selected && (
        <Button className="small quiet" onClick={() => setViewState(workspace, { trial: undefined })}>
          Clear
        </Button>
      )}
    </p>
  );
}

interface FilterBarProps {
  set: FilteredTrials;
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
