import { FolderOpen } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useWorkspace } from '../../state/hooks.ts';
import { usePageEvent } from '../../state/host.ts';
import { openFiles } from './opening.ts';

/** Takes files dropped anywhere on the page, and says so while they hover. */
export function DropTarget(): ReactNode {
  const workspace = useWorkspace();
  // Crossing into a child fires dragenter before dragleave, so only a count tells when the page is left.
  const [depth, setDepth] = useState(0);
  const ofFiles = (handle?: (files: File[]) => void) => (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    // Otherwise the formula editor would also paste the file as text.
    event.stopPropagation();
    handle?.([...event.dataTransfer.files]);
  };
  const drop = (files: File[]): void => {
    setDepth(0);
    void openFiles(workspace, files);
  };
  usePageEvent(
    'dragenter',
    ofFiles(() => setDepth((before) => before + 1)),
  );
  usePageEvent(
    'dragleave',
    ofFiles(() => setDepth((before) => Math.max(0, before - 1))),
  );
  usePageEvent('dragover', ofFiles());
  usePageEvent('drop', ofFiles(drop));
  return (
    depth > 0 && (
      <div className="drop-target">
        <FolderOpen size={40} />
        <h2>Drop to open</h2>
        <p>An experiment, an Optuna database or journal, or a table of trials. It stays on this machine.</p>
      </div>
    )
  );
}
