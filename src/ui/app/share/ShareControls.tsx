import { History, Share2, TriangleAlert } from 'lucide-react';
import { lazy, type ReactNode, useState } from 'react';
import { useStore } from 'zustand';
import type { SavedWorkspace } from '../../../workspace/persist/saving.ts';
import { hasSaving } from '../../../workspace/persist/saving.ts';
import { Lazy } from '../../controls/Lazy.tsx';
import { useWorkspace } from '../../state/hooks.ts';
import { ExportMenu } from './ExportMenu.tsx';

const ShareDialog = lazy(async () => ({ default: (await import('./ShareDialog.tsx')).ShareDialog }));
const SavedDialog = lazy(async () => ({ default: (await import('../saved/SavedDialog.tsx')).SavedDialog }));

function SavedButton({ saved }: { saved: SavedWorkspace }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const problem = useStore(saved.saving.status, (status) => status.problem);
  return (
    <>
      <button
        type="button"
        className={problem && 'not-saving'}
        title={problem ?? 'The experiments saved in this browser'}
        onClick={() => setOpen(true)}
      >
        {problem ? <TriangleAlert size={16} /> : <History size={16} />} {problem ? 'Not saving' : 'Saved'}
      </button>
      <Lazy>{isOpen && <SavedDialog workspace={saved} onClose={() => setOpen(false)} />}</Lazy>
    </>
  );
}

export function ShareControls(): ReactNode {
  const workspace = useWorkspace();
  const [isSharing, setSharing] = useState(false);
  return (
    <>
      {hasSaving(workspace) && <SavedButton saved={workspace} />}
      <ExportMenu />
      <button type="button" onClick={() => setSharing(true)}>
        <Share2 size={16} /> Share
      </button>
      <Lazy>{isSharing && <ShareDialog onClose={() => setSharing(false)} />}</Lazy>
    </>
  );
}
