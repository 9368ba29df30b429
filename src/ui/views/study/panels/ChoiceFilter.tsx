import { X } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { formatValue } from '../../../../core/format.ts';
import type { Value } from '../../../../core/space/parameter.ts';
import { numbersIn } from '../../../../core/space/value.ts';
import { Select } from '../../../controls/Select.tsx';
import { choicesIn } from '../columns.ts';
import type { Filtered } from '../filter.ts';

type Choice = [column: string, value: Value];

/** A column of numbers with more values than this is a range, and one of texts a label for each trial. */
const MOST_CHOICES = { number: 12, text: 50 };

interface Props {
  set: Filtered;
  only: Choice[];
  onChange(only: Choice[]): void;
}

/** Keeps the trials with a choice such as "model = rf". Two choices of one column keep the trials of both. */
export function ChoiceFilter({ set: { study, columns }, only, onChange }: Props): ReactNode {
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
          <button
            key={JSON.stringify(choice)}
            type="button"
            className="small"
            aria-label={`Remove the filter ${textOf(choice)}`}
            onClick={() => onChange(only.filter((other) => other !== choice))}
          >
            {textOf(choice)} <X size={13} aria-hidden="true" />
          </button>
        ))}
    </>
  );
}
