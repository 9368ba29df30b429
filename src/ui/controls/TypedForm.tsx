import { createContext, type ReactNode, use, useState } from 'react';
import { InputError } from '../../core/errors.ts';
import type { Objection } from '../../workspace/documents.ts';
import { Field, type FieldProps, ProblemText, TextInput } from './Field.tsx';
import type { Parsed } from './parse.ts';

/** Thrown while a form is read, to put the message at one field. */
export class FieldError extends InputError {
  constructor(
    readonly field: string,
    message: string,
  ) {
    super(message);
  }
}

/** Reads a field's text with `parse`, or throws a `FieldError`. */
export type Read = <T>(field: string, parse: (text: string) => Parsed<T>) => T;

interface TypedTexts {
  texts: ReadonlyMap<string, string>;
  /** Sets these fields, or with none given empties them all. */
  type(texts?: Iterable<[field: string, text: string]>): void;
  refused?: { field?: string; problem: Objection };
  /** Hands `act` the fields, and shows what it or they refuse. If nothing is refused, calls `done`. */
  submit(act: (read: Read) => Objection | Promise<Objection>, done: () => void): Promise<void>;
}

/** The texts of a form that is read only when it is sent, so that they can be typed in any order. */
export function useTyped(initial: Iterable<[string, string]> = []): TypedTexts {
  const [texts, setTexts] = useState(() => new Map(initial));
  const [refused, setRefused] = useState<TypedTexts['refused']>();
  const read: Read = (field, parse) => {
    const parsed = parse(texts.get(field) ?? '');
    if ('problem' in parsed) throw new FieldError(field, parsed.problem);
    return parsed.value;
  };
  return {
    texts,
    refused,
    type(changed) {
      setTexts((before) => new Map(changed && [...before, ...changed]));
      setRefused(undefined);
    },
    async submit(act, done) {
      try {
        const problem = await act(read);
        setRefused({ problem });
        if (!problem) done();
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        setRefused({ field: error instanceof FieldError ? error.field : undefined, problem: error.message });
      }
    },
  };
}

const TypedContext = createContext<TypedTexts | undefined>(undefined);

interface TypedFormProps {
  typed: TypedTexts;
  className?: string;
  busy?: boolean;
  onSubmit(): void;
  children: ReactNode;
}

export function TypedForm({
  typed,
  className = 'stack',
  busy,
  onSubmit,
  children,
}: TypedFormProps): ReactNode {
  return (
    <form
      className={className}
      aria-busy={busy}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      <TypedContext value={typed}>{children}</TypedContext>
      <ProblemText problem={typed.refused?.field === undefined ? typed.refused?.problem : undefined} />
    </form>
  );
}

interface TypedFieldProps extends FieldProps {
  field: string;
  placeholder?: string;
  /** It takes the focus when its dialog opens. */
  first?: boolean;
  suggestions?: readonly string[];
  onText?(text: string): void;
}

export function TypedField({
  field,
  placeholder,
  first,
  suggestions,
  onText,
  ...props
}: TypedFieldProps): ReactNode {
  const typed = use(TypedContext);
  const text = typed?.texts.get(field) ?? '';
  return (
    <Field {...props} problem={typed?.refused?.field === field ? typed.refused.problem : undefined}>
      {(control) => (
        <>
          <TextInput
            {...control}
            placeholder={placeholder}
            data-autofocus={first || undefined}
            list={suggestions && `${control.id}-list`}
            value={text}
            typing={text !== ''}
            onText={(changed) => {
              typed?.type([[field, changed]]);
              onText?.(changed);
            }}
          />
          {suggestions && (
            <datalist id={`${control.id}-list`}>
              {suggestions.map((value) => (
                <option key={value} value={value} />
              ))}
            </datalist>
          )}
        </>
      )}
    </Field>
  );
}
