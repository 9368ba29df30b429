import { Redo2, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { nextIn } from '../../../workspace/documents.ts';
import { redo, undo } from '../../../workspace/edit.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { IconButton } from '../../controls/IconButton.tsx';
import { useDoc, useWorkspace } from '../../state/hooks.ts';
import { usePageEvent } from '../../state/host.ts';

function onShortcut(workspace: Workspace, event: KeyboardEvent): void {
  // A field with text that has not been taken yet has an undo of its own.
  const typing =
    event.target instanceof Element &&
    event.target.closest('[data-typing], textarea, [contenteditable], dialog');
  const key = event.key.toLowerCase();
  if (typing || !(event.ctrlKey || event.metaKey) || (key !== 'z' && key !== 'y')) return;
  event.preventDefault();
  if (key === 'y' || event.shiftKey) redo(workspace);
  else undo(workspace);
}

export function UndoButtons(): ReactNode {
  const workspace = useWorkspace();
  const canUndo = useDoc((state) => nextIn(state, 'past') !== undefined);
  const canRedo = useDoc((state) => nextIn(state, 'future') !== undefined);
  usePageEvent('keydown', (event) => onShortcut(workspace, event));
  return (
    <>
      <IconButton icon={Undo2} label="Undo" disabled={!canUndo} onClick={() => undo(workspace)} />
      <IconButton icon={Redo2} label="Redo" disabled={!canRedo} onClick={() => redo(workspace)} />
    </>
  );
}
