import { Share2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { messageOf } from '../../../core/errors.ts';
import type { Experiment } from '../../../experiment/experiment.ts';
import { experimentToJson } from '../../../experiment/file.ts';
import { isFollowing } from '../../../workspace/doc.ts';
import { notify } from '../../../workspace/notices.ts';
import { download } from '../../../workspace/persist/download.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { Button } from '../../controls/buttons.tsx';
import { lazy } from '../../controls/Lazy.tsx';
import type { MenuItem } from '../../controls/Menu.tsx';

interface Format {
  label: string;
  extension: string;
  write(experiment: Experiment, workspace: Workspace): string | Promise<string>;
}

const FORMATS: Format[] = [
  {
    label: 'One file to send, playground included (HTML)',
    extension: 'html',
    write: async (_, workspace) => (await import('./file-to-send.ts')).fileWithoutText(workspace),
  },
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

export function exportItems(workspace: Workspace): MenuItem[] {
  return FORMATS.map(({ label, extension, write }) => ({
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
}

const ShareDialog = lazy(() => import('./ShareDialog.tsx'));

export function ShareButton(): ReactNode {
  const [isSharing, setSharing] = useState(false);
  return (
    <>
      <Button onClick={() => setSharing(true)}>
        <Share2 size={16} /> <span>Share</span>
      </Button>
      {isSharing && <ShareDialog onClose={() => setSharing(false)} />}
    </>
  );
}
