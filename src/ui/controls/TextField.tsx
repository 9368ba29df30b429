import { type ReactNode, useState } from 'react';
import type { Parameter, Value } from '../../core/space/parameter.ts';
import type { Objection } from '../../workspace/documents.ts';
import { Field, type FieldProps, TextInput } from './Field.tsx';
import { optional, parseNumber, valueFor, valueText } from './parse.ts';

interface TextFieldProps extends FieldProps {
  value: string;
  placeholder?: string;
  /** Called on Enter and on leaving the field. A pause would not do: "5" is on the way to "5e-2". */
  onChange(text: string): Objection;
}

interface Draft {
  text: string;
  /** The value that it stands over. Once that changes from elsewhere, the draft is void. */
  over: string;
  /** `taken`: accepted, and about to be the value. `spelling`: the value, as the user wrote it. */
  state: 'typing' | 'refused' | 'taken' | 'spelling';
  problem?: Objection;
}

/** Keeps what is typed as it was typed, with the reason if it is refused. Escape goes back to the value. */
export function TextField({ value, placeholder, onChange, ...field }: TextFieldProps): ReactNode {
  const [draft, setDraft] = useState<Draft>();
  // Text that left the value as it was may have gone elsewhere, such as into a new step.
  if (draft?.state === 'taken')
    setDraft(draft.over === value ? undefined : { ...draft, over: value, state: 'spelling' });
  else if (draft && draft.over !== value) setDraft(undefined);
  const isOpen = draft?.state === 'typing' || draft?.state === 'refused';

  const submit = (): void => {
    if (!isOpen) return;
    const problem = draft.text === value ? undefined : onChange(draft.text);
    setDraft({ ...draft, state: problem ? 'refused' : 'taken', problem });
  };
  return (
    <Field {...field} problem={draft?.problem}>
      {(control) => (
        <TextInput
          {...control}
          placeholder={placeholder}
          value={draft?.text ?? value}
          typing={isOpen}
          onText={(text) => setDraft({ text, over: value, state: 'typing' })}
          onBlur={submit}
          onKeyDown={(event) => {
            if (event.key === 'Enter') submit();
            if (event.key === 'Escape' && isOpen) {
              event.preventDefault();
              setDraft(undefined);
            }
          }}
        />
      )}
    </Field>
  );
}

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
