import type { ReactNode } from 'react';
import type { Parameter, Value } from '../../core/space/parameter.ts';
import type { Objection } from '../../workspace/documents.ts';
import type { FieldProps } from './Field.tsx';
import { optional } from './parse-number.ts';
import { valueFor, valueText } from './parse-values.ts';
import { TextField } from './TextField.tsx';

interface ValueFieldProps extends FieldProps {
  value: Value | undefined;
  /** Whose type the value must have. */
  parameter: Parameter | undefined;
  placeholder?: string;
  /** Undefined when the field is emptied. */
  onChange(value: Value | undefined): Objection;
}

/** One value of any type: a number, a word, True, False or None. */
export function ValueField({ value, parameter, onChange, ...field }: ValueFieldProps): ReactNode {
  const change = (text: string): Objection => {
    const parsed = optional(valueFor(parameter))(text);
    if ('problem' in parsed) return parsed.problem;
    return parsed.value === value ? undefined : onChange(parsed.value);
  };
  return <TextField {...field} value={value === undefined ? '' : valueText(value)} onChange={change} />;
}
