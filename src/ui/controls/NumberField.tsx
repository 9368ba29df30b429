import type { ReactNode } from 'react';
import type { Objection } from '../../workspace/documents.ts';
import type { FieldProps } from './Field.tsx';
import { parseNumber } from './parse-number.ts';
import { TextField } from './TextField.tsx';

interface NumberFieldProps extends FieldProps {
  value: number | undefined;
  placeholder?: string;
  onChange(value: number): Objection;
  /** Given when the field may be left empty. */
  onClear?(): Objection;
}

export function NumberField({ value, onChange, onClear, ...field }: NumberFieldProps): ReactNode {
  const change = (text: string): Objection => {
    if (onClear && text.trim() === '') return value === undefined ? undefined : onClear();
    const parsed = parseNumber(text);
    if ('problem' in parsed) return parsed.problem;
    return parsed.value === value ? undefined : onChange(parsed.value);
  };
  return <TextField {...field} value={value === undefined ? '' : String(value)} onChange={change} />;
}
