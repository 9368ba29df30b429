import { Download, History, Share2, TriangleAlert } from 'lucide-react';
import { lazy, type ReactNode, useState } from 'react';
import { useStore } from 'zustand';
import { messageOf } from '../../../core/errors.ts';
import type { Experiment } from '../../../experiment/experiment.ts';
import { experimentToJson } from '../../../experiment/file.ts';
import { isFollowing } from '../../../workspace/doc.ts';
import { notify } from '../../../workspace/notices.ts';
import { download } from '../../../workspace/persist/download.ts';
import { hasSaving, type SavedWorkspace } from '../../../workspace/persist/saving.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { Button } from '../../controls/buttons.tsx';
import { Lazy } from '../../controls/Lazy.tsx';
import { Menu } from '../../controls/Menu.tsx';
import { useWorkspace } from '../../state/hooks.ts';

interface Format {
  label: string;
  extension: string;
  write(experiment: Experiment, workspace: Workspace): string | Promise<string>;
}

const FORMATS: Format[] = [
  { label: 'Experiment and trials (JSON)', extension: 'json', write: experimentToJson },
  {
    label: 'Trials (CSV)',
    extension: 'csv',
    write: async (experiment) => (await import('../../../formats/table/write.ts')).trialsToCsv(experiment),
  },
  {
    label: 'Report (HTML)',
    extension: 'html',
    write: (experiment, { workers, doc }) =>
      workers.report.about(experiment, (api) => api.report(isFollowing(doc.getState()))),
  },
  {
    label: 'Optuna script (Python)',
    extension: 'py',
    write: async (experiment) => (await import('../../../formats/python/to-python.ts')).toPython(experiment),
  },
];

function ExportMenu(): ReactNode {
  const workspace = useWorkspace();
  const items = FORMATS.map(({ label, extension, write }) => ({
    label,
    async run() {
      const { experiment } = workspace.doc.getState();
      try {
        download(experiment, extension, await write(experiment, workspace));
      } catch (error) {
        notify(workspace, `Nothing was exported: ${messageOf(error)}`, { tone: 'error' });
      }
    },
  }));
  const trigger = (
    <Button>
      <Download size={16} /> Export
    </Button>
  );
  return <Menu trigger={trigger} items={items} />;
}

const ShareDialog = lazy(() => import('./ShareDialog.tsx'));
const SavedDialog = lazy(() => import('../saved/SavedDialog.tsx'));

function SavedButton({ saved }: { saved: SavedWorkspace }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const problem = useStore(saved.saving.status, (status) => status.problem);
  return (
    <>
      <Button
        className={problem && 'not-saving'}
        title={problem ?? 'The experiments saved in this browser'}
        onClick={() => setOpen(true)}
      >
        {problem ? <TriangleAlert size={16} /> : <History size={16} />} {problem ? 'Not saving' : 'Saved'}
      </Button>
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
      <Button onClick={() => setSharing(true)}>
        <Share2 size={16} /> Share
      </Button>
      <Lazy>{isSharing && <ShareDialog onClose={() => setSharing(false)} />}</Lazy>
    </>
  );
}
