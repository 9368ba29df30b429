import type { ReactNode } from 'react';
import type { Objection } from '../../../workspace/documents.ts';
import { Dialog } from '../../controls/Dialog.tsx';
import type { Parsed } from '../../controls/parse-number.ts';
import { TypedField, TypedForm, useTyped } from '../../controls/TypedForm.tsx';

export const nameOutside =
  (taken: readonly string[]) =>
  (typed: string): Parsed<string> => {
    const value = typed.trim();
    if (value === '') return { problem: 'type a name, such as learning_rate' };
    return taken.includes(value)
      ? { problem: `there is already a parameter named "${value}"; choose another name` }
      : { value };
  };

interface RenameDialogProps {
  name: string;
  taken: readonly string[];
  onName(name: string): Objection;
  onClose(): void;
}

export function RenameDialog({ name, taken, onName, onClose }: RenameDialogProps): ReactNode {
  const typed = useTyped([['name', name]]);
  const others = taken.filter((other) => other !== name);
  const submit = async (): Promise<void> => {
    if (await typed.submit((read) => onName(read('name', nameOutside(others))))) onClose();
  };
  return (
    <Dialog title={`Rename ${name}`} onClose={onClose}>
      <TypedForm typed={typed} className="fields" onSubmit={submit}>
        <TypedField field="name" label="Name" first />
        <button type="submit" className="primary">
          Rename
        </button>
      </TypedForm>
    </Dialog>
  );
}
