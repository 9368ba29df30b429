import { type ChangeEvent, type ComponentProps, type ReactNode, useCallback, useId, useState } from 'react';
import type { Objection } from '../../workspace/documents.ts';
import { useDoc, useWorkspace } from '../state/hooks.ts';

export interface FieldProps {
  label: string;
  /** What a screen reader says, where `label` leans on its surroundings ("low" for "lr low"). */
  fullLabel?: string;
  hideLabel?: boolean;
  /** Shown on pointing: what the setting does, or Optuna's term for it. */
  hint?: string;
  disabled?: boolean;
}

interface ControlProps {
  id: string;
  disabled?: boolean;
  'aria-label'?: string;
  'aria-invalid': boolean;
  'aria-describedby'?: string;
}

interface Props extends FieldProps {
  problem: Objection;
  className?: string;
  children(control: ControlProps): ReactNode;
}

export function ProblemText({ problem, id }: { problem: Objection; id?: string }): ReactNode {
  return (
    problem && (
      <p id={id} className="problem" role="alert">
        {problem}
      </p>
    )
  );
}

/** A labelled control. Its message follows it as a sibling, so that in a `.fields` row it takes a full line. */
export function Field({
  label,
  fullLabel,
  hideLabel,
  hint,
  disabled,
  problem,
  className = 'field',
  children,
}: Props): ReactNode {
  const id = useId();
  const problemId = `${id}-problem`;
  return (
    <>
      <div className={className} title={hint}>
        <label htmlFor={id} className={hideLabel ? 'visually-hidden' : undefined}>
          {label}
        </label>
        {children({
          id,
          disabled,
          'aria-label': fullLabel,
          'aria-invalid': Boolean(problem),
          'aria-describedby': problem && problemId,
        })}
      </div>
      <ProblemText id={problemId} problem={problem} />
    </>
  );
}

interface TextInputProps extends ComponentProps<'input'> {
  onText(text: string): void;
  /** It holds text that has not been taken yet, so Ctrl+Z is the field's own and not the page's. */
  typing?: boolean;
}

export function TextInput({ onText, typing, ...input }: TextInputProps): ReactNode {
  return (
    <input
      type="text"
      autoComplete="off"
      autoCapitalize="off"
      spellCheck={false}
      data-typing={typing || undefined}
      onChange={({ target }) => onText(target.value)}
      {...input}
    />
  );
}

/** Goes to the first field whose text was refused, and names it. Going on would quietly use the value before. */
export function focusRefusedField(within: ParentNode | null | undefined): string | undefined {
  const field = within?.querySelector<HTMLInputElement>('input[type="text"][aria-invalid="true"]');
  field?.closest('details')?.setAttribute('open', '');
  field?.focus();
  return field ? (field.ariaLabel ?? field.labels?.[0].textContent) : undefined;
}

/** Why a control's last change was refused. Any edit may have removed the cause, so it lasts until the next. */
export function useProblem(value?: unknown): [Objection, (problem: Objection) => void] {
  const workspace = useWorkspace();
  const [refused, setRefused] = useState<{
    problem: Objection;
    value: unknown;
    past: unknown;
    draft: unknown;
  }>();
  const isCurrent = useDoc(
    ({ past, viewState }) => past === refused?.past && viewState.draft === refused.draft,
  );
  if (refused && !(isCurrent && refused.value === value)) setRefused(undefined);
  const setProblem = useCallback(
    (problem: Objection): void => {
      const { past, viewState } = workspace.doc.getState();
      setRefused(problem ? { problem, value, past, draft: viewState.draft } : undefined);
    },
    [value],
  );
  return [refused?.problem, setProblem];
}

interface FileInputProps extends Pick<ComponentProps<'input'>, 'ref' | 'multiple'> {
  onFiles(files: File[]): void;
}

/** It is hidden, for a button to click. */
export function FileInput({ onFiles, ...input }: FileInputProps): ReactNode {
  const choose = ({ target }: ChangeEvent<HTMLInputElement>): void => {
    if (target.files?.length) onFiles([...target.files]);
    // Or choosing the same file again would not count as a change.
    target.value = '';
  };
  return <input {...input} type="file" hidden onChange={choose} />;
}
