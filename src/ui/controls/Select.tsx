import type { ReactNode } from 'react';
import type { Objection } from '../../workspace/documents.ts';
import { Field, type FieldProps } from './Field.tsx';
import { useProblem } from './use-problem.ts';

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
