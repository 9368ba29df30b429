import type { ReactNode } from 'react';
import type { Objection } from '../../workspace/documents.ts';
import { Field, type FieldProps } from './Field.tsx';
import { useProblem } from './use-problem.ts';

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
