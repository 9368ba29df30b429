import { SlidersHorizontal, X } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { tally } from '../../../../analysis/statistics.ts';
import { counted, formatCount, formatValue, outcomeText, trialName } from '../../../../core/format.ts';
import type { Value } from '../../../../core/space/parameter.ts';
import { numbersIn } from '../../../../core/space/value.ts';
import { roleLegend } from '../../../../drawing/plot/marks.ts';
import { STATES } from '../../../../experiment/view-state.ts';
import { type Objection, setViewState } from '../../../../workspace/documents.ts';
import { Button } from '../../../controls/buttons.tsx';
import { Checkbox, Select } from '../../../controls/choices.tsx';
import { Popover } from '../../../controls/Popover.tsx';
import { NumberField } from '../../../controls/TextField.tsx';
import { Legend, usePalette } from '../../../plot/Plot.tsx';
import { useDoc, useWorkspace } from '../../../state/hooks.ts';
import { choicesIn, stateOf } from '../columns.ts';
import type { Filter, FilteredTrials } from '../filter.ts';

type Choice = [column: string, value: Value];

/** A column of numbers with more values than this is a range, and one of texts a label for each trial. */
const MOST_CHOICES = { number: 12, text: 50 };

function choiceText({ columns }: FilteredTrials, [column, value]: Choice): string | undefined {
  const title = columns.find(({ id }) => id === column)?.title;
  return title === undefined ? title : `${title} = ${formatValue(value, 6)}`;
}

/** A filter that is on stays in view. */
function Chip({ text, onRemove }: { text: string | undefined; onRemove(): void }): ReactNode {
  return (
    text !== undefined && (
      <Button className="small" aria-label={`Remove the filter ${text}`} onClick={onRemove}>
        {text} <X size={13} aria-hidden="true" />
      </Button>
    )
  );
}

interface ChoiceFilterProps {
  set: FilteredTrials;
  only: Choice[];
  onChange(only: Choice[]): void;
}

/** Keeps the trials with a choice such as "model = rf". Two choices of one column keep the trials of both. */
function ChoiceFilter({ set, only, onChange }: ChoiceFilterProps): ReactNode {
  const { study, columns } = set;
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
  const offered = all.filter(([column, value]) => !only.some((on) => on[0] === column && on[1] === value));
  return (
    offered.length > 0 && (
      <Select
        label="Only with"
        value={-1}
        options={[
          { value: -1, label: 'a choice…' },
          ...offered.map((choice, value) => ({ value, label: choiceText(set, choice) ?? '' })),
        ]}
        onChange={(index) => onChange([...only, ...offered.slice(index, index + 1)])}
      />
    )
  );
}

const SCALES = [
  { value: 'declared', label: 'as declared' },
  { value: 'log', label: 'log' },
  { value: 'linear', label: 'linear' },
] as const;

/** The selected trial; or else the best of those shown, where a filter has made that another than the study's. */
function Selection({ set }: { set: FilteredTrials }): ReactNode {
  const workspace = useWorkspace();
  const selected = useDoc(({ experiment, viewState }) => experiment.trials[viewState.trial ?? -1]);
  const names = useDoc(({ experiment }) => experiment.names);
  const trial = selected ?? (set.chosen.length < set.study.trials.length ? set.ranked.at(0) : undefined);
  if (!trial) return null;
  return (
    <p className="row study-selection">
      <span className={selected ? 'text-ratio' : undefined}>
        {selected ? 'Selected' : 'Best of these'}: {trialName(trial)} ({outcomeText(trial, names)})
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
  const { only = [], top, hidden } = filter;
  const setTop = (count: number | undefined): Objection => {
    if (count !== undefined && !(Number.isInteger(count) && count > 0))
      return 'Give a whole number above 0, or leave it empty.';
    onChange({ top: count });
    return undefined;
  };
  return (
    <section className="row study-filters" aria-label="Filters">
      <span className="study-showing" role="status">
        Showing {formatCount(trials.length)} of {counted(study.trials.length, 'trial')}
      </span>
      {STATES.filter((state) => states.has(state) && (states.size > 1 || hidden.includes(state))).map(
        (state) => (
          <Checkbox
            key={state}
            label={`${state} (${formatCount(states.get(state) ?? 0)})`}
            checked={!hidden.includes(state)}
            onChange={(on) =>
              onChange({ hidden: on ? hidden.filter((other) => other !== state) : [...hidden, state] })
            }
          />
        ),
      )}
      <Popover
        className="small quiet"
        label="Filters and axes"
        face={
          <>
            <SlidersHorizontal size={14} /> Filters and axes
          </>
        }
      >
        <ChoiceFilter set={set} only={only} onChange={(choices) => onChange({ only: choices })} />
        <NumberField
          label="Only the best"
          hint="Keep this many of the best feasible trials (top-k)"
          placeholder="all"
          value={top}
          onChange={setTop}
          onClear={() => setTop(undefined)}
        />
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
      </Popover>
      {only.map((choice) => (
        <Chip
          key={JSON.stringify(choice)}
          text={choiceText(set, choice)}
          onRemove={() => onChange({ only: only.filter((other) => other !== choice) })}
        />
      ))}
      {top !== undefined && <Chip text={`best ${formatCount(top)}`} onRemove={() => setTop(undefined)} />}
      <Legend entries={roleLegend(roles.keys(), palette, labels)} />
      <Selection set={set} />
    </section>
  );
}
