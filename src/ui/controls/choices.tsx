import { memo, type ReactNode, useCallback, useId, useLayoutEffect, useRef } from 'react';
import type { Objection } from '../../workspace/documents.ts';
import { Field, type FieldProps, useProblem } from './Field.tsx';

export interface Option<T> {
  value: T;
  label: string;
}

interface SelectProps<T> extends FieldProps {
  value: T;
  options: readonly Option<T>[];
  // biome-ignore lint/suspicious/noConfusingVoidType: most choices cannot be refused, and return nothing
  onChange(value: NoInfer<T>): Objection | void;
}

export const asOptions = <T extends string>(values: readonly T[]): Option<T>[] =>
  values.map((value) => ({ value, label: value }));

export function Select<T extends string | number>({
  value,
  options,
  onChange,
  ...field
}: SelectProps<T>): ReactNode {
  const [problem, setProblem] = useProblem(value);
  return (
    <Field {...field} problem={problem}>
      {(control) => (
        <select
          {...control}
          value={value}
          onChange={({ target }) => setProblem(onChange(options[target.selectedIndex].value) ?? undefined)}
        >
          {options.map((option) => (
            <option key={option.value} value={option.value}>
              {option.label}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

interface CheckboxProps extends FieldProps {
  checked: boolean;
  // biome-ignore lint/suspicious/noConfusingVoidType: most switches cannot be refused, and return nothing
  onChange(checked: boolean): Objection | void;
}

export function Checkbox({ checked, onChange, ...field }: CheckboxProps): ReactNode {
  const [problem, setProblem] = useProblem(checked);
  return (
    <Field {...field} className="checkbox" problem={problem}>
      {(control) => (
        <input
          {...control}
          type="checkbox"
          checked={checked}
          onChange={({ target }) => setProblem(onChange(target.checked) ?? undefined)}
        />
      )}
    </Field>
  );
}

interface SegmentedProps<T> {
  label: string;
  value: T;
  options: readonly Option<T>[];
  onChange(value: NoInfer<T>): void;
}

interface ChoiceProps {
  name: string;
  index: number;
  label: string;
  checked: boolean;
  onPick(index: number): void;
}

// React writes to an input whenever it renders one, which a gesture would have it do on every frame.
const Choice = memo(function Choice({ name, index, label, checked, onPick }: ChoiceProps): ReactNode {
  return (
    <label>
      <input type="radio" name={name} checked={checked} onChange={() => onPick(index)} />
      {label}
    </label>
  );
});

/** A few choices side by side. They are radio buttons, so the arrow keys move between them. */
export function Segmented<T extends string | number>({
  label,
  value,
  options,
  onChange,
}: SegmentedProps<T>): ReactNode {
  const name = useId();
  const latest = useRef({ options, onChange });
  useLayoutEffect(() => {
    latest.current = { options, onChange };
  });
  const pick = useCallback(
    (index: number) => latest.current.onChange(latest.current.options[index].value),
    [],
  );
  return (
    <div className="segmented" role="radiogroup" aria-label={label}>
      {options.map((option, index) => (
        <Choice
          key={option.value}
          name={name}
          index={index}
          label={option.label}
          checked={option.value === value}
          onPick={pick}
        />
      ))}
    </div>
  );
}

interface SliderProps {
  label: string;
  value: number;
  /** The values that the slider stops at, ascending. */
  stops: readonly number[];
  onChange(value: number): void;
}

export function Slider({ label, value, stops, onChange }: SliderProps): ReactNode {
  const id = useId();
  const values = stops.includes(value) ? stops : [...stops, value].sort((a, b) => a - b);
  return (
    <div className="field">
      <label htmlFor={id}>
        {label} <strong>{value}</strong>
      </label>
      <input
        id={id}
        type="range"
        min={0}
        max={values.length - 1}
        value={values.indexOf(value)}
        aria-valuetext={String(value)}
        onChange={({ target }) => onChange(values[target.valueAsNumber])}
      />
    </div>
  );
}
